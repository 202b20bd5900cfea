/* Restitution ("bounce") and adhesion ("stickiness") at each particle's closest contact.
 *
 * Restitution is Newton's impact law, v_n' = −e v_n, with Coulomb friction. With s the sum of the
 * two sides' stickinesses, e = max(bounce₁, bounce₂) (1 − s / 2). Below s = 2, adhesion resists
 * sliding and separation up to an acceleration of g s / (2 − s), a law that is this project's own.
 * From s = 2 it is a bond (adhesion.h). The implicit step has its restitution in kernels/rebound,
 * and its adhesion in assemble_adhesion.cl.
 *
 * The corrections are one Jacobi iteration with mass splitting (Tonge, Benevolenski and Voroshilov
 * 2012, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation"), so they conserve
 * momentum. They are summed in fixed point, so their order does not matter. They change the
 * displacements before the contact solve and CCD, which therefore guard them too. */
#ifndef TL_KERNELS_FORCES_RESTITUTION_ADHESION_CL
#define TL_KERNELS_FORCES_RESTITUTION_ADHESION_CL

#include "kernels/forces/adhesion.h"
#include "kernels/sensors/wrench.h"

/* Links each touching vertex-triangle pair into its vertex's list. */
KERNEL(list_touching_pairs)
{
    int count = FRAME_COUNTERS->overflowed ? 0 : ACTIVE_PAIRS[PAIR_VERTEX_TRIANGLE];
    FOR_EACH_BATCH (i, count) {
        struct pair_lanes pair;
        pair.index = load_list(arrays->active_pair, i, count);
        if (!load_pairs(arrays, PAIR_VERTEX_TRIANGLE, count - i, &pair))
            continue;
        struct proximity near = proximity_of(PAIR_VERTEX_TRIANGLE, pair.point);
        real gap = near.distance - pair.thickness;
        real edge = LOCAL_EDGE(gather(arrays->rest, &pair.indices[0]));
        mask touching =
            touches_in_substep(launch, gap, touching_reach(pair.thickness, edge),
                               vec3_dot(near.normal, weighted(near.weight, pair.displacement)));
        scalar gaps[LANES];
        STORE(gaps, gap);
        FOR_EACH_BIT (lane, bits_of(touching & pair.live & (pair.is_signed == 0) &
                                    (near.distance > TOUCHING * pair.thickness))) {
            int particle = (int)pair.indices[0].lane[lane], index = (int)pair.index.lane[lane];
            if (particle >= launch->body_particles)
                continue;
            arrays->touching_gap[index] = gaps[lane];
            arrays->touching_next[index] =
                atomic_xchg(arrays->touching_first + particle, index + 1);
        }
    }
}

/* An impact is reflected in the substep that would close its gap. */
INLINE vec3 restitution_displacement(const struct launch *launch,
                                     const struct closest_contact *closest, real bounce)
{
    real approach = -vec3_dot(closest->velocity, closest->normal);
    real separation = vec3_dot(closest->displacement, closest->normal);
    mask lands =
        (bounce > 0.0f) & (approach > MIN_BOUNCE_SPEED) & (closest->gap + separation < 0.0f);
    real normal_change =
        lands ? real_max(bounce * approach * launch->island.dt - separation, (real)0.0f)
              : (real)0.0f;
    return vec3_sub(vec3_scale(closest->normal, normal_change),
                    coulomb_friction(closest->displacement, closest->normal,
                                     closest->friction * normal_change));
}

/* Cancels sliding and separation, up to a limit. */
INLINE vec3 stickiness_displacement(const struct launch *launch,
                                    const struct closest_contact *closest, real sum)
{
    return vec3_clamp_length(
        holding_part(vec3_scale(closest->displacement, (real)-1.0f), closest->normal),
        sticky_acceleration(sum) * launch->island.dt * launch->island.dt);
}

INLINE void add_restitution(const struct launch *launch, const struct closest_contact *closest,
                            struct restitution_material material,
                            struct contact_corrections *corrections)
{
    real sum = material.stickiness + closest->other.stickiness;
    real bounce = real_max(material.bounce, closest->other.bounce) *
                  real_max(1.0f - sum / BONDING_STICKINESS, (real)0.0f);
    vec3 change = vec3_add(restitution_displacement(launch, closest, bounce),
                           stickiness_displacement(launch, closest, sum));
    add_closest(closest, closest->found & (vec3_dot(change, change) > 0.0f), change, corrections);
}

INLINE GLOBAL int *restitution_words(const struct arrays *arrays, int particle)
{
    return (GLOBAL int *)(arrays->restitution_sum + particle);
}

/* Adds to the particle's weight sum, for mass splitting. */
INLINE void add_split_weight(const struct arrays *arrays, int particle, scalar weight)
{
    if (weight != 0.0f && arrays->position[particle].w > 0.0f)
        atomic_add(restitution_words(arrays, particle) + 3,
                   (int)(fabs(weight) / WEIGHT_UNIT + 0.5f));
}

INLINE void store_contact_corrections(const struct arrays *arrays, int i,
                                      const struct contact_corrections *corrections)
{
    store_run(arrays->restitution_weights + i, vec4_of(corrections->weights, (real)0.0f));
    store_run(arrays->restitution_correction + i, vec4_of(corrections->change, (real)0.0f));
    unsigned live = bits_of(corrections->live);
    lane_index objects = lane_index_from(corrections->object);
    FOR_ROLLED (lane, LANES) {
        index4 indices =
            INDEX4(live >> lane & 1 ? 1 + (int)objects.lane[lane] : 0,
                   (int)corrections->corners[0].lane[lane], (int)corrections->corners[1].lane[lane],
                   (int)corrections->corners[2].lane[lane]);
        arrays->restitution_indices[i + lane] = indices;
        if (!indices.x)
            continue;
        scalar4 weights = arrays->restitution_weights[i + lane];
        add_split_weight(arrays, i + lane, 1.0f);
        add_split_weight(arrays, indices.y, weights.x);
        add_split_weight(arrays, indices.z, weights.y);
        add_split_weight(arrays, indices.w, weights.z);
    }
}

KERNEL(find_restitution)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        struct closest_contact closest;
        struct contact_corrections corrections = find_bonds(arrays, launch, i, &closest);
        corrections.change = holding_part(corrections.change, corrections.normal);
        add_restitution(launch, &closest, run_restitution_material(arrays, i), &corrections);
        store_contact_corrections(arrays, i, &corrections);
    }
}

INLINE int length_to_fixed_point(const struct launch *launch, scalar length)
{
    const scalar bound = 67108864.0f;
    return (int)fmin(fmax(length / launch->island.correction_unit, -bound), bound);
}

/* Divides each correction between the particle and the triangle's corners, by split mass.
 */
KERNEL(sum_restitution)
{
    FOR_EACH (i, launch->body_particles) {
        index4 indices = arrays->restitution_indices[i];
        if (!indices.x)
            continue;
        scalar4 blend = arrays->restitution_weights[i],
                correction = arrays->restitution_correction[i];
        int particles[4] = {i, indices.y, indices.z, indices.w};
        scalar shares[4] = {1.0f, -blend.x, -blend.y, -blend.z}, inverse_effective_mass = TINY;
        for (int k = 0; k < 4; k++) {
            shares[k] *= arrays->position[particles[k]].w;
            inverse_effective_mass +=
                fabs(shares[k]) * WEIGHT_UNIT * (scalar)restitution_words(arrays, particles[k])[3];
        }
        scalar squared = (scalar)launch->island.dt * launch->island.dt;
        if (has_sensors(launch))
            sense_particle(arrays, indices.x - 1, (unsigned)i,
                           scale4(correction, shares[0] / inverse_effective_mass /
                                                  (squared * (scalar)launch->island.substeps)));
        for (int k = 0; k < 4; k++) {
            if (shares[k] == 0.0f)
                continue;
            GLOBAL int *words = restitution_words(arrays, particles[k]);
            atomic_add(words, length_to_fixed_point(launch, correction.x * shares[k] /
                                                                inverse_effective_mass));
            atomic_add(words + 1, length_to_fixed_point(launch, correction.y * shares[k] /
                                                                    inverse_effective_mass));
            atomic_add(words + 2, length_to_fixed_point(launch, correction.z * shares[k] /
                                                                    inverse_effective_mass));
        }
    }
}

KERNEL(apply_restitution)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        index4 sums[LANES];
        FOR_EACH_LANE (lane) {
            sums[lane] = arrays->restitution_sum[i + lane];
            arrays->restitution_sum[i + lane] = INDEX4(0, 0, 0, 0);
        }
        vec3 change = from_fixed_point(launch, sums).v;
        vec4 displacement = load_run(arrays->displacement + i),
             force = load_run(arrays->contact_force + i);
        store_run(arrays->displacement + i,
                  vec4_of(vec3_add(displacement.v, change), displacement.w));
        store_run(arrays->contact_force + i,
                  vec4_of(vec3_madd(force.v, change, force_share(launch)), force.w));
    }
}

#endif
