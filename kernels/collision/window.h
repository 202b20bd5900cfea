/* A pair's window: the part of its longer side that is within reach of the other.
 *
 * A plane that is tilted by one rounding error misses the far corner of a 20 km triangle by a
 * millimetre. So tests on such a pair use only its window, in coordinates about the closest point.
 * With the side's weights b[k] at that point, and h[k] the height of corner k over the rest of the
 * side, the window is the similar triangle, or the segment, with the corners
 *
 *     x'[k] = sum(c[i] (x[k] - x[i]))        c[i] = min(|b[i]|, reach / h[i])
 *
 * It lies within the side, and holds all of it that is within `reach` of the closest point. */
#ifndef TL_KERNELS_COLLISION_WINDOW_H
#define TL_KERNELS_COLLISION_WINDOW_H

#include "kernels/collision/proximity.h"

struct window {
    real weight[4]; /* b[k] */
    real share[4];  /* c[k] */
    vec3 point[4];  /* x'[k] */
};

/* Interpolates the pair's `values` at the window's corners, relative to the second side's closest
 * point. `apart` is their weighted sum. */
INLINE void window_values(int kind, const struct window *window, const vec3 *values, vec3 apart,
                          vec3 *inner)
{
    const real *share = window->share;
    vec3 last = vec3_sub(values[3], values[2]);
    inner[2] = vec3_scale(last, -share[3]);
    inner[3] = vec3_scale(last, share[2]);
    if (kind == PAIR_EDGE_EDGE) {
        vec3 first = vec3_sub(values[1], values[0]);
        inner[0] = vec3_madd(apart, first, -share[1]);
        inner[1] = vec3_madd(apart, first, share[0]);
        return;
    }
    vec3 ab = vec3_sub(values[2], values[1]), ac = vec3_sub(values[3], values[1]);
    inner[0] = apart;
    inner[1] = vec3_madd(vec3_scale(ab, -share[2]), ac, -share[3]);
    inner[2] = vec3_madd(inner[2], ab, share[1]);
    inner[3] = vec3_madd(inner[3], ac, share[1]);
}

/* An edge's reach is lengthened by the other edge, so the shorter of the two stays whole. */
OUTLINE void open_window(int kind, const vec3 *point, const struct proximity *closest, real reach,
                         struct window *window)
{
    real most[4], last = vec3_length(vec3_sub(point[3], point[2]));
    if (kind == PAIR_EDGE_EDGE) {
        real first = vec3_length(vec3_sub(point[1], point[0]));
        most[0] = most[1] = (reach + last) / (first + TINY);
        most[2] = most[3] = (reach + first) / (last + TINY);
    } else {
        vec3 ab = vec3_sub(point[2], point[1]), ac = vec3_sub(point[3], point[1]);
        real twice_area = vec3_length(vec3_cross(ab, ac));
        real scale = reach / (twice_area + TINY);
        most[0] = (real)1.0f;
        most[1] = twice_area > 0.0f ? scale * last : most[0];
        most[2] = twice_area > 0.0f ? scale * vec3_length(ac) : most[0];
        most[3] = twice_area > 0.0f ? scale * vec3_length(ab) : most[0];
    }
    FOR_UNROLLED (k, 4) {
        window->weight[k] = closest->weight[k];
        window->share[k] = real_min(real_abs(closest->weight[k]), most[k]);
    }
    window_values(kind, window, point, vec3_scale(closest->normal, closest->distance),
                  window->point);
}

/* In the chosen lanes, turns signed weights of the window's corners into those of the pair's. */
INLINE void leave_window(int kind, const struct window *window, mask chosen, real *weight)
{
    const real *share = window->share;
    real first = kind == PAIR_EDGE_EDGE ? share[0] + share[1] : share[0];
    real second = share[2] + share[3] + (kind == PAIR_EDGE_EDGE ? (real)0.0f : share[1]);
    FOR_UNROLLED (k, 4) {
        real whole = k == 0 || (k == 1 && kind == PAIR_EDGE_EDGE)
                         ? (window->weight[k] - share[k]) + first * weight[k]
                         : (window->weight[k] + share[k]) + second * weight[k];
        weight[k] = chosen ? whole : weight[k];
    }
}

#endif
