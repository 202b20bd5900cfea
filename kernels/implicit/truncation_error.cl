/* Estimates BDF2's truncation error, for the controller of the step's length.
 *
 * In a motion of angular frequency ω, the third difference of a position is (ω h)² times the first.
 * BDF2 lengthens the period by the share (ω h)² / 3, and takes (ω h)⁴ / 4 of the amplitude in a
 * step. So this finds the *phase step* ω h of each component of the matrix, from the root mean
 * squares of those two differences. The component's mean displacement is left out, since flight has
 * no error.
 *
 * Those squares are led by flutter, which may err. The motion that leads the first difference, such
 * as a spin, lasts longer and is seen more. Its own phase step is a Rayleigh quotient, and counts
 * double. */
#ifndef TL_KERNELS_IMPLICIT_TRUNCATION_ERROR_CL
#define TL_KERNELS_IMPLICIT_TRUNCATION_ERROR_CL

#include "kernels/linear/rows.h"

/* m/s: the error of slower motion is judged against this speed. */
#define LEAST_SPEED 0.002f
/* The same in contact, where friction and impacts err far more than a small vibration does. It
 * allows about 0.1 mm a step, but on a fine mesh only 1.5% of an edge. */
#define LEAST_CONTACT_SPEED 0.5f
#define LEAST_SPAN_SHARE 0.01f
/* The same for the mean motion of a component in contact, which shows where it starts to slip. */
#define LEAST_SLIP_SPEED 0.02f

enum difference_sum {
    SUM_MASS,
    SUM_SPAN,
    SUM_THIRD_SQUARED,
    SUM_FIRST_SQUARED,
    SUM_FIRST_BY_THIRD,
    SUM_FIRST,
    SUM_THIRD = SUM_FIRST + 3,
    DIFFERENCE_SUMS = SUM_THIRD + 3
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
    sums[SUM_SPAN] += mass * LOAD(arrays->row_span + row);
    sums[SUM_THIRD_SQUARED] += mass * vec3_dot(third, third);
    sums[SUM_FIRST_SQUARED] += mass * vec3_dot(first, first);
    sums[SUM_FIRST_BY_THIRD] += mass * vec3_dot(first, third);
    add_vector(sums + SUM_FIRST, first, mass);
    add_vector(sums + SUM_THIRD, third, mass);
}

KERNEL(sum_differences)
{
    STORE_ROW_SUMS(add_differences, DIFFERENCE_SUMS);
}

INLINE scalar mean_phase_step(const struct launch *launch, const scalar *sums)
{
    scalar least = LEAST_SLIP_SPEED * launch->island.dt, first = least * least, third = 0.0f;
    FOR_UNROLLED (k, 3) {
        scalar mean_first = sums[SUM_FIRST + k] / (sums[SUM_MASS] + TINY);
        scalar mean_third = sums[SUM_THIRD + k] / (sums[SUM_MASS] + TINY);
        first += mean_first * mean_first;
        third += mean_third * mean_third;
    }
    return sqrt(sqrt(third / first));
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
    scalar shared = sums[SUM_FIRST_BY_THIRD];
    FOR_UNROLLED (k, 3) {
        scalar mean = sums[SUM_FIRST + k] / (sums[SUM_MASS] + TINY);
        spread -= mean * sums[SUM_FIRST + k];
        shared -= mean * sums[SUM_THIRD + k];
    }
    scalar in_contact = LEAST_CONTACT_SPEED * launch->island.dt;
    scalar least_spread = sums[SUM_MASS] * least * least;
    bool touches = sum_of_component(arrays, launch, group, SUM_ENTRIES) > 0.0f;
    if (touches)
        least_spread = fmax(least_spread, fmin(sums[SUM_MASS] * in_contact * in_contact,
                                               LEAST_SPAN_SHARE * sums[SUM_SPAN]));
    spread = fmax(spread, 1e-4f * sums[SUM_FIRST_SQUARED]) + least_spread;
    scalar phase_step = fmax(sqrt(sqrt(sums[SUM_THIRD_SQUARED] / (spread + TINY))),
                             2 * sqrt(fmax(-shared, (scalar)0) / (spread + TINY)));
    phase_step = fmax(phase_step, touches ? mean_phase_step(launch, sums) : 0.0f);
    if (LOCAL_ID == 0)
        atomic_max(&FRAME_COUNTERS->phase_step, (int)(fmin(phase_step, (scalar)1) / TURN_UNIT));
}

#endif
