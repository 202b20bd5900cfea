/* CCD of one pair by conservative advancement (Mirtich 1996, "Impulse-based Dynamic Simulation of
 * Rigid Body Systems"), for points that move linearly over the substep, t from 0 to 1.
 * separating_planes.cl runs it on the pairs that no plane proves clear.
 *
 * The bound on the approach is the separation s along the present normal. With `least` the distance
 * that counts as a hit, the pair is clear if s(1) >= least. Otherwise time advances by
 *
 *     (1 - t) (s(t) - least / 2) / (s(t) - s(1))
 *
 * which cannot skip a collision, and the normal is found again. No cubic is solved. A pair that is
 * undecided after 12 iterations counts as a hit. */
#ifndef TL_KERNELS_COLLISION_CCD_CONSERVATIVE_ADVANCEMENT_H
#define TL_KERNELS_COLLISION_CCD_CONSERVATIVE_ADVANCEMENT_H

#include "kernels/collision/window.h"

/* A pair that is more than this many times as long as its distance is swept in its window. */
#define LONGEST_WHOLE_SWEEP 256.0f

/* A pair's points at the start of the substep and their displacements, in a frame that moves with
 * the pair. */
struct sweep {
    vec3 start[4], motion[4];
    mask in_window;
};

/* What lies outside the window stays further off than the window's separation at the end, so a
 * clearance that is found in the window holds for the whole pair. */
INLINE struct sweep sweep_of(int kind, const vec3 *point, const vec3 *displacement,
                             const struct proximity *closest, struct window *window)
{
    struct sweep sweep;
    FOR_UNROLLED (k, 4) {
        sweep.start[k] = vec3_sub(point[k], point[0]);
        sweep.motion[k] = vec3_sub(displacement[k], displacement[0]);
    }
    real longest = LONGEST_WHOLE_SWEEP * closest->distance, span2 = squared_span(point);
    sweep.in_window = span2 > longest * longest;
    if (!bits_of(sweep.in_window))
        return sweep;
    vec3 copy[4] = {point[0], point[1], point[2], point[3]}, motion[4];
    struct proximity near = *closest;
    open_window(kind, copy, &near, 3.0f * near.distance + 4.0f * sqrt(squared_span(displacement)),
                window);
    window_values(kind, window, displacement, weighted(near.weight, displacement), motion);
    FOR_UNROLLED (k, 4) {
        sweep.start[k] = vec3_select(sweep.in_window, window->point[k], sweep.start[k]);
        sweep.motion[k] = vec3_select(sweep.in_window, motion[k], sweep.motion[k]);
    }
    return sweep;
}

INLINE void points_at(const struct sweep *sweep, real time, vec3 *moved)
{
    FOR_UNROLLED (k, 4)
        moved[k] = vec3_madd(sweep->start[k], sweep->motion[k], time);
}

/* Returns which of the lanes in `open` come closer than `least`. `closest` is passed in for the
 * start of the substep, and is left as at the time of impact, with weights of the sweep's points.
 */
INLINE mask advance_to_impact(int kind, const struct sweep *sweep, real least, mask open,
                              struct proximity *closest)
{
    enum { ITERATIONS = 12 };
    vec3 now[4], end[4];
    points_at(sweep, (real)1.0f, end);
    real time = (real)0.0f, separation = separation_along(kind, closest->normal, sweep->start);
    mask hit = (mask)0;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        real last_separation = separation_along(kind, closest->normal, end);
        open = open & (last_separation < least);
        if (!bits_of(open))
            break;
        real part = real_clamp(
            (separation - 0.5f * least) / real_max(separation - last_separation, (real)TINY), 0, 1);
        time = open ? time + (1.0f - time) * part : time;
        points_at(sweep, time, now);
        *closest = proximity_of(kind, now);
        separation = separation_along(kind, closest->normal, now);
        hit = hit | (open & (closest->distance < least));
        open = open & !hit & (part < 1.0f);
    }
    return hit | open;
}

#endif
