/* Iterative refinement of a pair's closest points, for sides that are far longer than their gap.
 *
 * The vector between the closest points is a small sum of large terms, r = sum(b[k] x[k]). Its
 * rounding error is that of the longest side, a millimetre for a 20 km ground. So r is summed in
 * twice the precision (Ogita, Rump and Oishi 2005, "Accurate Sum and Dot Product"), and the query
 * is solved again for a change in the weights. That change is small, and so is its rounding error.
 * proximity.h describes the weights. */
#ifndef TL_KERNELS_COLLISION_REFINEMENT_H
#define TL_KERNELS_COLLISION_REFINEMENT_H

#include "kernels/collision/records.h"
#include "kernels/simd/vec3.h"

/* The squared sine of the angle below which two sides span no plane. */
#define COLLINEAR_SINE2 1e-13f

struct closest_points {
    real weight[4];
    vec3 apart; /* r */
    mask facing;
};

/* Adds a b to the sum high + low. Each product is in an explicit fma, so that a compiler which
 * contracts expressions cannot change the rounding. */
INLINE void add_product(real *high, real *low, real a, real b)
{
    real sum = fma(a, b, *high);
    real fall = *high - sum, taken = *high - fall;
    *low += fma(a, b, fall) + ((*high - (fall + taken)) + (taken - sum));
    *high = sum;
}

INLINE vec3 compensated_sum(const real *weight, const vec3 *point)
{
    vec3 high = vec3_splat(0, 0, 0), low = high;
    FOR_UNROLLED (k, 4) {
        add_product(&high.x, &low.x, weight[k], point[k].x);
        add_product(&high.y, &low.y, weight[k], point[k].y);
        add_product(&high.z, &low.z, weight[k], point[k].z);
    }
    return vec3_add(high, low);
}

/* Rounds the weights to multiples of the spacing of numbers above 1, so that each side's sum is
 * exact. */
INLINE void round_weights(int kind, real *weight)
{
    weight[3] = (weight[3] - 1.0f) + 1.0f;
    if (kind == PAIR_VERTEX_TRIANGLE) {
        weight[2] = (weight[2] - 1.0f) + 1.0f;
        weight[1] = -1.0f - weight[2] - weight[3];
    } else {
        weight[1] = (weight[1] + 1.0f) - 1.0f;
        weight[0] = 1.0f - weight[1];
        weight[2] = -1.0f - weight[3];
    }
}

/* The multiple of `side` that is nearest to `target`, between two bounds. */
INLINE real step_along(vec3 side, vec3 target, real low, real high)
{
    return real_min(real_max(vec3_dot(side, target) / (vec3_dot(side, side) + TINY), low), high);
}

INLINE void take_lanes(struct closest_points *to, const struct closest_points *from, mask chosen)
{
    FOR_UNROLLED (k, 4)
        to->weight[k] = chosen ? from->weight[k] : to->weight[k];
    to->apart = vec3_select(chosen, from->apart, to->apart);
    to->facing = chosen ? from->facing : to->facing;
}

/* The closest point on the triangle's side that faces point i. */
INLINE struct closest_points refined_on_side(const vec3 *point, const struct closest_points *old,
                                             int i)
{
    int j = i % 3 + 1, k = j % 3 + 1;
    struct closest_points found = *old;
    vec3 side = vec3_sub(point[k], point[j]);
    vec3 apart = vec3_madd(old->apart, vec3_sub(point[j], point[i]), old->weight[i]);
    real joined = old->weight[i] + old->weight[j];
    real step = step_along(side, apart, old->weight[k], -joined);
    found.weight[i] = (real)0.0f;
    found.weight[j] = joined + step;
    found.weight[k] = old->weight[k] - step;
    found.apart = vec3_madd(apart, side, -step);
    found.facing = (mask)0;
    return found;
}

INLINE struct closest_points refined_on_triangle(const vec3 *point,
                                                 const struct closest_points *old)
{
    struct closest_points best = refined_on_side(point, old, 1), next;
    FOR_UNROLLED (i, 2) {
        next = refined_on_side(point, old, i + 2);
        take_lanes(&best, &next,
                   vec3_dot(next.apart, next.apart) < vec3_dot(best.apart, best.apart));
    }
    vec3 ab = vec3_sub(point[2], point[1]), ac = vec3_sub(point[3], point[1]);
    vec3 face = vec3_cross(ab, ac);
    real bb = vec3_dot(ab, ab), cc = vec3_dot(ac, ac), area2 = vec3_dot(face, face);
    vec3 dual = vec3_scale(face, 1.0f / (area2 + TINY));
    real b = vec3_dot(vec3_cross(old->apart, ac), dual),
         c = vec3_dot(vec3_cross(ab, old->apart), dual);
    next.weight[1] = old->weight[1] + (b + c);
    next.weight[2] = old->weight[2] - b;
    next.weight[3] = old->weight[3] - c;
    /* A sliver's cross product may lean along its length. */
    next.apart = vec3_tangential(vec3_scale(face, vec3_dot(old->apart, dual)),
                                 vec3_normalize(vec3_select(bb > cc, ab, ac)));
    next.facing = (next.weight[1] <= 0.0f) & (next.weight[2] <= 0.0f) & (next.weight[3] <= 0.0f) &
                  (area2 > COLLINEAR_SINE2 * bb * cc);
    take_lanes(&best, &next, next.facing);
    return best;
}

INLINE struct closest_points refined_on_edges(const vec3 *point, const struct closest_points *old)
{
    const real *weight = old->weight;
    vec3 one = vec3_sub(point[1], point[0]), other = vec3_sub(point[3], point[2]);
    vec3 across = vec3_cross(one, other);
    real skew = vec3_dot(across, across), lengths = vec3_dot(one, one) * vec3_dot(other, other);
    real s = skew > COLLINEAR_SINE2 * lengths
                 ? vec3_dot(vec3_cross(other, old->apart), across) / (skew + TINY)
                 : (real)0.0f;
    s = real_min(real_max(s, -weight[1]), weight[0]);
    real t = step_along(other, vec3_madd(old->apart, one, s), weight[3], -weight[2]);
    vec3 apart = vec3_madd(old->apart, other, -t);
    s = -step_along(one, apart, -weight[0], weight[1]);
    struct closest_points found;
    found.weight[0] = weight[0] - s;
    found.weight[1] = weight[1] + s;
    found.weight[2] = weight[2] + t;
    found.weight[3] = weight[3] - t;
    found.apart = vec3_madd(apart, one, s);
    found.facing = (skew > 1e-6f * lengths) & (found.weight[0] > 0.0f) & (found.weight[1] > 0.0f) &
                   (found.weight[2] < 0.0f) & (found.weight[3] < 0.0f);
    return found;
}

/* Refines the chosen lanes, and again while the change is long beside the gap. `span2` is the
 * squared size of the pair. */
OUTLINE void refine_closest_points(int kind, const vec3 *point, real span2, mask chosen,
                                   struct closest_points *closest)
{
    FOR_ROLLED (round, 3) {
        struct closest_points old = *closest;
        round_weights(kind, old.weight);
        old.apart = compensated_sum(old.weight, point);
        struct closest_points found = kind == PAIR_VERTEX_TRIANGLE
                                          ? refined_on_triangle(point, &old)
                                          : refined_on_edges(point, &old);
        take_lanes(closest, &found, chosen);
        real change = real_max(real_abs(found.weight[1] - old.weight[1]),
                               real_abs(found.weight[3] - old.weight[3]));
        chosen = chosen & (change * change * span2 > 1024.0f * vec3_dot(found.apart, found.apart));
        if (!bits_of(chosen))
            return;
    }
}

#endif
