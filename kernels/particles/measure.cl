/* What the step controller reads at a frame's end: a histogram of residual strain, the greatest
 * speeds along each axis, and whether any particle has diverged.
 *
 * Residual strain is the part of an edge's strain ε that is due to the solver and not the material.
 * The estimate is the project's own. For a constraint of inverse effective mass w = ∇C W ∇Cᵀ and
 * compliance α, and with κ = NUMERICAL_COMPLIANCE:
 *
 *     residual strain = ε κ w / (κ w + α / dt²) */
#ifndef TL_KERNELS_PARTICLES_MEASURE_CL
#define TL_KERNELS_PARTICLES_MEASURE_CL

#include "kernels/elastic/elements.h"
#include "kernels/elastic/tetrahedron_energy.h"

/* A particle has diverged if its position or velocity exceeds this, in m or m/s. */
#define DIVERGENCE_LIMIT 1e12f
#define SLOWEST (-0x7fffffff)

/* The part of a strain that is due to numerical compliance. `compliance` is α / dt². */
INLINE real residual_strain(real strain, real inverse_effective_mass, real compliance)
{
    return strain * (NUMERICAL_COMPLIANCE * inverse_effective_mass /
                     (NUMERICAL_COMPLIANCE * inverse_effective_mass + compliance + TINY));
}

/* Limits an object's strain to the value at which the controller would ask for its substep cap. */
INLINE real capped_strain(const struct arrays *arrays, const struct launch *launch, int particle,
                          real strain)
{
    scalar cap = arrays->strain_cap[PARTICLE_OBJECT(arrays->particle_info[particle])],
           substeps = (scalar)launch->island.substeps;
    return cap > 0.0f ? real_min(strain, (real)(cap / (substeps * substeps))) : strain;
}

INLINE void bin_strain(real strain, int count, LOCAL int *bins)
{
    scalar bound = MIN_BINNED_STRAIN;
    unsigned beyond = bits_of(first_lanes(count));
    for (int bin = 0; bin < STRAIN_BINS && beyond; bin++) {
        GROUP_ADD(bins + bin, COUNT_BITS(beyond));
        beyond &= bits_of(strain > bound);
        bound *= 1.18920712f;
    }
}

INLINE void bin_membrane_strain(const struct arrays *arrays, const struct launch *launch, int flags,
                                int e, int count, LOCAL int *bins)
{
    vec3 point[3];
    real inverse_mass[3];
    FOR_UNROLLED (k, 3) {
        lane_index corner = BLOCK_LANE_INDEX(arrays->membrane_indices, e, k, 3);
        vec4 position = gather(arrays->position, &corner);
        point[k] = position.v;
        inverse_mass[k] = INVERSE_MASS(position);
    }
    struct membrane m;
    vec3 compliance = load_membrane_for_pass(arrays, launch, e, &m);
    membrane_measure(&m, vec3_sub(point[1], point[0]), vec3_sub(point[2], point[0]), inverse_mass);
    struct membrane_curve curve = load_membrane_curve(arrays, flags, e);
    compliance =
        vec3_div(compliance, membrane_secant(membrane_strain(&m), vec3_splat(1, 1, 1), &curve));
    real su = 1.0f + residual_strain(m.stretch_u - 1.0f, m.uu, compliance.x);
    real sv = 1.0f + residual_strain(m.stretch_v - 1.0f, m.vv, compliance.y);
    real shear = residual_strain(m.shear, m.uu + m.vv, compliance.z);
    FOR_UNROLLED (k, 3) {
        /* The side that faces corner k is perpendicular to its shape function's gradient. */
        real u = m.v[k] * su, v = -m.u[k] * sv;
        real ratio2 = (u * u + v * v + 2.0f * u * v * shear) / (m.u[k] * m.u[k] + m.v[k] * m.v[k]);
        bin_strain(capped_strain(arrays, launch, arrays->membrane_indices[BLOCK_INDEX(e, 0, 3)],
                                 real_abs(ratio2 * real_rsqrt(ratio2) - 1.0f)),
                   count, bins);
    }
}

/* Bins one value for each tetrahedron, which approximates its most strained edge. */
INLINE void bin_tet_strain(const struct arrays *arrays, const struct launch *launch, int kind,
                           int e, int count, LOCAL int *bins)
{
    vec3 point[4];
    real inverse_mass[4], field[TET_FIELDS];
    FOR_ROLLED (k, 4) {
        lane_index corner = BLOCK_LANE_INDEX(arrays->tet_indices, e, k, 4);
        vec4 position = gather(arrays->position, &corner);
        point[k] = position.v;
        inverse_mass[k] = INVERSE_MASS(position);
    }
    FOR_UNROLLED (k, TET_FIELDS)
        field[k] = BLOCK_FIELD(arrays->tet, e, k, TET_FIELDS);
    vec3 side[3] = {vec3_sub(point[1], point[0]), vec3_sub(point[2], point[0]),
                    vec3_sub(point[3], point[0])};
    real stiffness = field[TET_MU] * launch->island.dt * launch->island.dt, worst = (real)0.0f;
    if (kind == ELEMENT_NEO_HOOKEAN) {
        struct deformation d = deformation_of(side, field, inverse_mass);
        FOR_UNROLLED (k, 3) {
            real stretch = vec3_length(d.column[k]) - 1.0f,
                 shear = 0.5f * vec3_dot(vec3_normalize(d.column[k]),
                                         vec3_normalize(d.column[(k + 1) % 3]));
            worst = real_max(worst, real_max(real_abs(stretch), real_abs(shear)));
        }
        worst = residual_strain(worst, 2.0f * stiffness * d.inverse_effective_mass, (real)1.0f);
    } else {
        FOR_ROLLED (edge, 6) {
            real length = real_rsqrt(field[TET_INVERSE_SQUARES + edge]),
                 now = vec3_length(vec3_sub(point[EDGE_TO(edge)], point[EDGE_FROM(edge)]));
            real inverse_effective_mass =
                inverse_mass[EDGE_FROM(edge)] + inverse_mass[EDGE_TO(edge)];
            worst = real_max(worst, residual_strain(real_abs(now / length - 1.0f),
                                                    6.0f * stiffness * inverse_effective_mass,
                                                    length * length));
        }
    }
    bin_strain(capped_strain(arrays, launch, arrays->tet_indices[BLOCK_INDEX(e, 0, 4)], worst),
               count, bins);
}

/* The histogram is cumulative: bin b counts the strains above bound b - 1, and bin 0 counts all. */
INLINE void measure_strain(const struct arrays *arrays, const struct launch *launch,
                           LOCAL int *bins)
{
    FOR_EACH_GROUP (c, launch->elastic.colour_count) {
        index4 colour = arrays->colour[c];
        FOR_GROUP_BATCH (i, COLOUR_KIND(colour) == ELEMENT_MEMBRANE ? COLOUR_SIZE(colour) : 0)
            bin_membrane_strain(arrays, launch, COLOUR_FLAGS(colour), COLOUR_FIRST(colour) + i,
                                COLOUR_SIZE(colour) - i, bins);
        FOR_GROUP_BATCH (i, COLOUR_KIND(colour) >= ELEMENT_NEO_HOOKEAN ? COLOUR_SIZE(colour) : 0)
            bin_tet_strain(arrays, launch, COLOUR_KIND(colour), COLOUR_FIRST(colour) + i,
                           COLOUR_SIZE(colour) - i, bins);
    }
}

INLINE void measure_speeds(const struct arrays *arrays, const struct launch *launch,
                           LOCAL int *speeds)
{
    real fastest[6];
    FOR_UNROLLED (k, 6)
        fastest[k] = (real)-1e6f;
    FOR_EACH_BATCH (i, launch->moving_particles) {
        vec4 position = load_run(arrays->position + i), velocity = load_run(arrays->velocity + i);
        mask is_bounded = vec3_dot(position.v, position.v) + vec3_dot(velocity.v, velocity.v) <
                          DIVERGENCE_LIMIT * DIVERGENCE_LIMIT;
        FOR_EACH_BIT (lane, bits_of(!is_bounded))
            atomic_max(&FRAME_COUNTERS->diverged_particle, i + (int)lane + 1);
        /* Padding has a weight sum of 0, and is left out. */
        real part[3] = {velocity.v.x, velocity.v.y, velocity.v.z};
        FOR_UNROLLED (k, 6)
            fastest[k] = (is_bounded & (CONTACT_WEIGHT_SUM(velocity) > 0.0f))
                             ? real_max(fastest[k], k < 3 ? part[k % 3] : -part[k % 3])
                             : fastest[k];
    }
    FOR_UNROLLED (k, 6)
        atomic_max(speeds + k,
                   (int)(-min_over_lanes(-real_clamp(fastest[k], -1e6f, 1e6f)) / SPEED_UNIT));
}

/* Each work-group reduces in local memory first, to avoid contention for the global counters. */
KERNEL(measure)
{
    LOCAL int *bins = arrays->scratch->counts, *speeds = bins + STRAIN_BINS;
    FOR_GROUP (bin, STRAIN_BINS)
        bins[bin] = 0;
    FOR_GROUP (k, 6)
        speeds[k] = SLOWEST;
    GROUP_BARRIER();
    if (!launch->island.is_implicit)
        measure_strain(arrays, launch, bins);
    measure_speeds(arrays, launch, speeds);
    GROUP_BARRIER();
    FOR_GROUP (bin, STRAIN_BINS)
        if (bins[bin])
            atomic_add(&FRAME_COUNTERS->strain[bin], bins[bin]);
    FOR_GROUP (k, 6)
        atomic_max(&FRAME_COUNTERS->fastest[k], speeds[k]);
}

#endif
