/* The pressure of the gas in a sealed cloth, by Boyle's law: P V is constant.
 *
 * Air is far too stiff for an explicit substep, so the pressure is one linearised backward Euler
 * step on the predicted volume V:
 *
 *     p = (P₀ V₀ / V − P_atm − K ΔV) / (1 + K C), with K = P₀ V₀ / V²
 *
 * P₀ is the absolute pressure at the sealed volume V₀. V follows from the divergence theorem, and
 * its gradient is g. C is the volume that a pascal adds within the substep, and ΔV what the other
 * forces have yet to add. Projection knows only the inverse masses w:
 *
 *     C = dt² Σ w ‖g‖²,   ΔV = 0,   Δx += w p dt² g
 *
 * In the implicit step's system A x = b the gas is the dense term K g gᵀ. It is eliminated by one
 * more solve (Sherman and Morrison 1950, "Adjustment of an Inverse Matrix Corresponding to a Change
 * in One Element of a Given Matrix"):
 *
 *     A y = g,   C = y · g,   ΔV = y · b,   b += p g
 *
 * At rest b = −p g, so Boyle's law holds however roughly y is solved.
 *
 * Where constraints join several sealed cloths, one's pressure changes another's volume. Each then
 * has its own solve, in a *round* of its own, and C is a matrix with C_ij = y_i · g_j. Cloths that
 * are not joined share their rounds. */
#ifndef TL_KERNELS_FORCES_GAS_PRESSURE_CL
#define TL_KERNELS_FORCES_GAS_PRESSURE_CL

#include "kernels/forces/base.h"

#define ATMOSPHERE 101325.0f /* Pa */
/* Compression below this fraction of the sealed volume raises the pressure no further. */
#define MIN_GAS_VOLUME_RATIO 0.05f
/* Pa: y is solved for this multiple of g, which is too small to count as turning an element. */
#define TEST_PRESSURE 1e-3f

/* Stores ∂V/∂x, and the particle's term of the volume after the displacements. Positions are taken
 * relative to the cloth's first particle, for precision. */
INLINE void store_volume_gradient(const struct arrays *arrays, int i, vec3 position,
                                  vec3 displacement, vec3 area)
{
    vec3 centre = splat_xyz(
        arrays
            ->position[arrays->force_range[2 * (size_t)PARTICLE_OBJECT(arrays->particle_info[i])]]);
    store_run(arrays->volume_gradient + i,
              vec4_of(area, vec3_dot(area, vec3_madd(displacement, vec3_sub(position, centre),
                                                     (real)((scalar)1 / 3)))));
}

/* A strip is every GAS_STRIPS-th particle of an object. One work-item sums each in order, so the
 * result is deterministic. */
KERNEL(measure_gas)
{
    bool is_implicit = launch->island.is_implicit;
    scalar dt = launch->island.dt;
    FOR_EACH (strip, arrays->force_settings->objects * GAS_STRIPS) {
        int object = strip / GAS_STRIPS;
        bool is_sealed = arrays->force_parameters[object].sealed_volume > 0.0f;
        bool has_response = is_implicit && arrays->gas_link[object].rounds > 0;
        GLOBAL const int *span = arrays->force_range + 2 * (size_t)object;
        int end = span[0] + (is_sealed || has_response ? span[1] : 0);
        scalar volume = 0.0f, compliance = 0.0f, pending = 0.0f;
        for (int i = span[0] + strip % GAS_STRIPS; i < end; i += GAS_STRIPS) {
            if (is_implicit)
                pending += dot3(arrays->solution[i], arrays->saved_load[i]) / TEST_PRESSURE;
            if (!is_sealed)
                continue;
            scalar4 area = arrays->volume_gradient[i];
            volume += area.w;
            compliance += is_implicit ? dot3(arrays->solution[i], area) / TEST_PRESSURE
                                      : arrays->position[i].w * dot3(area, area) * dt * dt;
        }
        arrays->gas_sum[strip] = SCALAR4(volume, compliance, pending, 0.0f);
    }
}

/* One object's sums, and its gas's law at that volume. Without a gas, the law is all zeros. */
struct gas {
    scalar compliance, pending; /* its terms of C and of ΔV */
    scalar excess, stiffness;   /* Pa above atmospheric, and K */
};

INLINE struct gas gas_of(const struct arrays *arrays, int object)
{
    GLOBAL const struct force_parameters *parameters = arrays->force_parameters + object;
    struct gas gas = {0.0f, 0.0f, 0.0f, 0.0f};
    scalar volume = 0.0f;
    FOR_ROLLED (strip, GAS_STRIPS) {
        volume += arrays->gas_sum[object * GAS_STRIPS + strip].x;
        gas.compliance += arrays->gas_sum[object * GAS_STRIPS + strip].y;
        gas.pending += arrays->gas_sum[object * GAS_STRIPS + strip].z;
    }
    if (parameters->sealed_volume == 0.0f)
        return gas;
    volume = fmax(volume, MIN_GAS_VOLUME_RATIO * parameters->sealed_volume);
    scalar filled = ATMOSPHERE + parameters->pressure;
    gas.excess = parameters->pressure + filled * (parameters->sealed_volume - volume) / volume;
    gas.stiffness = filled * (parameters->sealed_volume / volume) / volume;
    return gas;
}

KERNEL(apply_gas_pressure)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        if (run_force_parameters(arrays, i)->sealed_volume == 0.0f)
            continue;
        struct gas gas = gas_of(arrays, PARTICLE_OBJECT(arrays->particle_info[i]));
        scalar scale = gas.excess / (1.0f + gas.stiffness * gas.compliance) * launch->island.dt *
                       launch->island.dt;
        vec4 displacement = load_run(arrays->displacement + i);
        displacement.v = vec3_madd(displacement.v, load_run(arrays->volume_gradient + i).v,
                                   scale * load_run(arrays->position + i).w);
        store_run(arrays->displacement + i, displacement);
    }
}

/* Sets the load aside, and puts that of the solve for y in its place. */
KERNEL(load_test_pressure)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        vec4 load = load_run(arrays->load + i);
        if (launch->forces.gas_round == 0)
            store_run(arrays->saved_load + i, load);
        load.v = vec3_splat(0, 0, 0);
        if (run_force_parameters(arrays, i)->sealed_volume > 0.0f &&
            arrays->gas_link[PARTICLE_OBJECT(arrays->particle_info[i])].round ==
                launch->forces.gas_round)
            load.v = vec3_scale(load_run(arrays->volume_gradient + i).v, (real)TEST_PRESSURE);
        store_run(arrays->load + i, load);
    }
}

/* A sealed cloth's equation (I + K C) p = excess − K ΔV: its right-hand side, and then its row of
 * the matrix. The solution replaces the right-hand side. */
INLINE GLOBAL scalar *gas_equation(const struct arrays *arrays, const struct launch *launch,
                                   struct gas_link link, int round)
{
    return arrays->gas_system +
           (size_t)(link.first_equation + round) * (launch->forces.gas_rounds + 1);
}

/* By Gauss–Jordan elimination. The matrix is a positive definite one with its rows scaled, so it
 * needs no pivoting. */
INLINE void solve_gas_system(const struct arrays *arrays, const struct launch *launch,
                             struct gas_link link)
{
    for (int k = 0; k < link.rounds; k++) {
        GLOBAL scalar *pivot = gas_equation(arrays, launch, link, k);
        scalar diagonal = pivot[1 + k];
        for (int j = 0; j <= link.rounds; j++)
            pivot[j] /= diagonal;
        for (int i = 0; i < link.rounds; i++) {
            GLOBAL scalar *row = gas_equation(arrays, launch, link, i);
            scalar factor = i == k ? 0.0f : row[1 + k];
            for (int j = 0; j <= link.rounds; j++)
                row[j] -= factor * pivot[j];
        }
    }
}

/* Fills the equation of each cloth whose round it is. The last of those that are joined solves for
 * all their pressures. */
KERNEL(find_gas_pressures)
{
    FOR_EACH (object, arrays->force_settings->objects) {
        struct gas_link link = arrays->gas_link[object];
        if (link.round != launch->forces.gas_round)
            continue;
        GLOBAL scalar *row = gas_equation(arrays, launch, link, link.round);
        struct gas own = gas_of(arrays, object);
        scalar pending = 0.0f;
        for (int other = link.first; other >= 0; other = arrays->gas_link[other].next) {
            struct gas gas = gas_of(arrays, other);
            pending += gas.pending;
            if (arrays->gas_link[other].round >= 0)
                row[1 + arrays->gas_link[other].round] =
                    own.stiffness * gas.compliance + (other == object ? 1.0f : 0.0f);
        }
        row[0] = own.excess - own.stiffness * pending;
        if (link.round + 1 == link.rounds)
            solve_gas_system(arrays, launch, link);
    }
}

KERNEL(load_gas_pressure)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        vec4 load = load_run(arrays->saved_load + i);
        if (run_force_parameters(arrays, i)->sealed_volume > 0.0f) {
            struct gas_link link = arrays->gas_link[PARTICLE_OBJECT(arrays->particle_info[i])];
            load.v = vec3_madd(load.v, load_run(arrays->volume_gradient + i).v,
                               (real)gas_equation(arrays, launch, link, link.round)[0]);
        }
        store_run(arrays->load + i, load);
    }
}

#endif
