/* Keeps the rebounds of single contacts (contact_rebound.cl) from adding energy.
 *
 * Where cloth lands at a tilt, its edges turn far in a step, and the solve passes some of the
 * impact's energy on to the neighbours. Newton's law would give that energy a second time. So the
 * rebounds' changes of velocity Δv are scaled by the largest α ≤ 1 for which
 *
 *     Σ m |v + α Δv − w|² ≤ Σ m |u − w|²
 *
 * u is the velocity that free flight would have given, and w that of the colliders that are hit.
 * The sums are over all bodies that touch each other, but only over particles that the step has
 * jolted, so that wind or a pin elsewhere does not count. */
#ifndef TL_KERNELS_REBOUND_ENERGY_LIMIT_CL
#define TL_KERNELS_REBOUND_ENERGY_LIMIT_CL

#include "kernels/collision/response/contact_forces.cl"

/* With d = v − u, each is weighed by the mass. */
enum energy_sum {
    SUM_STEP_ENERGY,    /* d · (v + u) / 2 */
    SUM_REBOUND_POWER,  /* Δv · v */
    SUM_REBOUND_ENERGY, /* |Δv|² / 2 */
    SUM_REBOUND_MASS,
    SUM_STEP_MOMENTUM,                            /* three: d */
    SUM_REBOUND_MOMENTUM = SUM_STEP_MOMENTUM + 3, /* three: Δv */
    SUM_FRAME = SUM_REBOUND_MOMENTUM + 3,         /* three: w */
    ENERGY_SUMS = SUM_FRAME + 3
};

INLINE void add_energies(const struct arrays *arrays, const struct launch *launch, int row,
                         real *sums)
{
    lane_index which = particles_of_rows(arrays, row);
    real dt = (real)launch->island.dt,
         inverse_mass = INVERSE_MASS(gather(arrays->position, &which));
    vec3 gravity =
        vec3_splat(launch->island.gravity[0], launch->island.gravity[1], launch->island.gravity[2]);
    vec3 flown = vec3_madd(gather(arrays->start_velocity, &which).v, gravity, dt);
    vec3 rebound = load_run(arrays->rebound_change + row).v;
    vec3 solved = vec3_sub(gather(arrays->velocity, &which).v, rebound);
    vec3 change = vec3_sub(solved, flown);
    mask rebounds = LOAD(arrays->split_inverse_mass + row) > 0.0f;
    mask counts = (LOAD(arrays->row_particle + row) >= 0) & (inverse_mass > 0.0f) &
                  (rebounds | (vec3_length(change) > HARD_IMPACT * dt));
    real mass = counts ? 1.0f / (inverse_mass + TINY) : (real)0.0f;
    sums[SUM_STEP_ENERGY] += 0.5f * mass * vec3_dot(change, vec3_add(solved, flown));
    sums[SUM_REBOUND_POWER] += mass * vec3_dot(rebound, solved);
    sums[SUM_REBOUND_ENERGY] += 0.5f * mass * vec3_dot(rebound, rebound);
    sums[SUM_REBOUND_MASS] += rebounds ? mass : (real)0.0f;
    add_vector(sums + SUM_STEP_MOMENTUM, change, mass);
    add_vector(sums + SUM_REBOUND_MOMENTUM, rebound, mass);
    add_vector(sums + SUM_FRAME, load_run(arrays->rebound_frame + row).v, mass);
}

KERNEL(sum_rebound_energies)
{
    STORE_ROW_SUMS(add_energies, ENERGY_SUMS);
}

/* α, for a gain in energy of a α² + b α + c. Where every α gains, it is the one that gains least.
 */
INLINE scalar allowed_share(const scalar *sums)
{
    scalar a = sums[SUM_REBOUND_ENERGY], b = sums[SUM_REBOUND_POWER], c = sums[SUM_STEP_ENERGY];
    if (a == 0.0f)
        return 1.0f;
    FOR_UNROLLED (k, 3) {
        scalar frame = sums[SUM_FRAME + k] / sums[SUM_REBOUND_MASS];
        b -= frame * sums[SUM_REBOUND_MOMENTUM + k];
        c -= frame * sums[SUM_STEP_MOMENTUM + k];
    }
    b /= a;
    scalar root = 0.5f * (sqrt(fmax(b * b - 4.0f * c / a, (scalar)0)) - b);
    return fmin(fmax(root, (scalar)0), (scalar)1);
}

KERNEL(limit_rebounds)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    scalar sums[ENERGY_SUMS];
    FOR_ROLLED (k, ENERGY_SUMS)
        sums[k] = sum_of_system(arrays, launch, group, SUM_SPARE + k);
    scalar share = allowed_share(sums);
    FOR_GROUP (member, group->members * BLOCK) {
        int row = group->first_block * BLOCK + member, i = arrays->row_particle[row];
        if (arrays->split_inverse_mass[row] == 0.0f)
            continue;
        scalar4 change = arrays->rebound_change[row];
        arrays->velocity[i] = madd4(arrays->velocity[i], change, share - 1.0f);
        arrays->contact_force[i] =
            madd4(arrays->contact_force[i], change,
                  share / (launch->island.dt * (scalar)launch->island.substeps));
    }
}

#endif
