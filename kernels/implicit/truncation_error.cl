/* Estimates BDF2's truncation error, for the controller of the step's length.
 *
 * In a motion of angular frequency ω, the third difference of a position is (ω h)² times the first.
 * BDF2 lengthens the period by the share (ω h)² / 3, and takes (ω h)⁴ / 4 of the amplitude in a
 * step. So this finds the *phase step* ω h of each component of the matrix, from the root mean
 * squares of those two differences. The component's mean displacement is left out, since flight has
 * no error. */
#ifndef TL_KERNELS_IMPLICIT_TRUNCATION_ERROR_CL
#define TL_KERNELS_IMPLICIT_TRUNCATION_ERROR_CL

#include "kernels/linear/rows.h"

/* m/s: the error of slower motion is judged against this speed. */
#define LEAST_SPEED 0.002f

enum difference_sum {
    SUM_MASS,
    SUM_THIRD_SQUARED,
    SUM_FIRST_SQUARED,
    SUM_FIRST,
    DIFFERENCE_SUMS = 6
};

/* The solution is the second difference, and `velocity_lead` holds the last one. */
INLINE void add_differences(const struct arrays *arrays, const struct launch *launch, int row,
                            real *sums)
{
    lane_index which = particles_of_rows(arrays, row);
    real dt = (real)launch->island.dt, mass = load_run(arrays->row_position + row).w;
    vec3 second = load_run(arrays->direction + row).v;
    vec3 first = vec3_add(gather(arrays->displacement, &which).v, second);
    vec3 third = vec3_madd(second, gather(arrays->velocity_lead, &which).v, -2.0f * dt * dt);
    sums[SUM_MASS] += mass;
    sums[SUM_THIRD_SQUARED] += mass * vec3_dot(third, third);
    sums[SUM_FIRST_SQUARED] += mass * vec3_dot(first, first);
    sums[SUM_FIRST] += mass * first.x;
    sums[SUM_FIRST + 1] += mass * first.y;
    sums[SUM_FIRST + 2] += mass * first.z;
}

KERNEL(sum_differences)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    FOR_GROUP_BATCH (aggregate, BLOCK) {
        real sums[DIFFERENCE_SUMS];
        FOR_UNROLLED (k, DIFFERENCE_SUMS)
            sums[k] = (real)0.0f;
        FOR_MEMBERS (row, group, aggregate)
            add_differences(arrays, launch, row, sums);
        FOR_UNROLLED (k, DIFFERENCE_SUMS)
            STORE(arrays->scratch->sums + (size_t)k * BLOCK + aggregate, sums[k]);
    }
    store_partial_sums(arrays, launch, SUM_SPARE, DIFFERENCE_SUMS);
}

KERNEL(measure_phase_step)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    if (arrays->group != group->first_group)
        return;
    scalar sums[DIFFERENCE_SUMS];
    FOR_ROLLED (k, DIFFERENCE_SUMS)
        sums[k] = sum_of_component(arrays, launch, group, SUM_SPARE + k);
    scalar spread = sums[SUM_FIRST_SQUARED], least = LEAST_SPEED * launch->island.dt;
    FOR_UNROLLED (k, 3)
        spread -= sums[SUM_FIRST + k] * sums[SUM_FIRST + k] / (sums[SUM_MASS] + TINY);
    spread = fmax(spread, 1e-4f * sums[SUM_FIRST_SQUARED]) + sums[SUM_MASS] * least * least;
    scalar phase_step = sqrt(sqrt(sums[SUM_THIRD_SQUARED] / (spread + TINY)));
    if (LOCAL_ID == 0)
        atomic_max(&FRAME_COUNTERS->phase_step, (int)(fmin(phase_step, (scalar)1) / TURN_UNIT));
}

#endif
