/* Closest points of a vertex and a triangle, or of two edges, and their separation along a normal.
 *
 * A pair has four points x[k]: the vertex and the triangle's corners, or the endpoints of one edge
 * and then of the other. Its first side is the vertex or the first edge. With the signed
 * barycentric weights b[k] of the closest points, which sum to 0, the distance d and the unit
 * normal n are
 *
 *     d n = sum(b[k] x[k])
 *
 * The queries are the usual ones (Ericson 2004, "Real-Time Collision Detection"), with selects in
 * place of branches so that they run in SIMD lanes. The distance is an upper bound on the true one,
 * and the separation along the normal a lower bound. Where rounding parts the two, as for long or
 * thin sides, the result is refined (refinement.h). */
#ifndef TL_KERNELS_COLLISION_PROXIMITY_H
#define TL_KERNELS_COLLISION_PROXIMITY_H

#include "kernels/collision/refinement.h"

/* Beyond this many times its distance, a pair's size hides its errors from the two bounds. */
#define LONGEST_UNREFINED 4096.0f

struct proximity {
    real weight[4]; /* b[k]: positive on the first side, negative on the second */
    vec3 normal;    /* from the second side to the first */
    real distance;
    mask facing; /* both closest points are interior, so one side lies over the other */
};

INLINE void vertex_triangle_weights(const vec3 *point, struct proximity *closest)
{
    vec3 ab = vec3_sub(point[2], point[1]), ac = vec3_sub(point[3], point[1]);
    vec3 ap = vec3_sub(point[0], point[1]);
    real bb = vec3_dot(ab, ab), cc = vec3_dot(ac, ac), bc = vec3_dot(ab, ac);
    real pb = vec3_dot(ap, ab), pc = vec3_dot(ap, ac);

    /* The closest point on each edge, and its gain in squared distance over corner a. */
    real on_ab = real_clamp(pb / (bb + TINY), 0, 1), on_ac = real_clamp(pc / (cc + TINY), 0, 1);
    real far2 = bb + cc - 2.0f * bc, far_reach = pc - pb - bc + bb;
    real on_bc = real_clamp(far_reach / (real_max(far2, (real)0.0f) + TINY), 0, 1);
    real gain_ab = on_ab * (2.0f * pb - on_ab * bb), gain_ac = on_ac * (2.0f * pc - on_ac * cc);
    real gain_bc = 2.0f * pb - bb + on_bc * (2.0f * far_reach - on_bc * far2);
    mask ab_wins = gain_ab >= gain_ac, bc_wins = gain_bc > real_max(gain_ab, gain_ac);
    real b = bc_wins ? 1.0f - on_bc : (ab_wins ? on_ab : (real)0.0f);
    real c = bc_wins ? on_bc : (ab_wins ? (real)0.0f : on_ac);

    real area2 = bb * cc - bc * bc, inverse = 1.0f / real_max(area2, (real)TINY);
    real inner_b = (cc * pb - bc * pc) * inverse, inner_c = (bb * pc - bc * pb) * inverse;
    closest->facing = (inner_b >= 0.0f) & (inner_c >= 0.0f) & (inner_b + inner_c <= 1.0f) &
                      (area2 > 1e-6f * bb * cc);
    b = closest->facing ? inner_b : b;
    c = closest->facing ? inner_c : c;
    closest->weight[0] = (real)1.0f;
    closest->weight[1] = b + c - 1.0f;
    closest->weight[2] = -b;
    closest->weight[3] = -c;
}

INLINE void edge_edge_weights(const vec3 *point, struct proximity *closest)
{
    vec3 one = vec3_sub(point[1], point[0]), other = vec3_sub(point[3], point[2]);
    vec3 apart = vec3_sub(point[0], point[2]);
    real aa = vec3_dot(one, one) + TINY, bb = vec3_dot(other, other) + TINY,
         ab = vec3_dot(one, other);
    real pa = vec3_dot(one, apart), pb = vec3_dot(other, apart);
    real skew = aa * bb - ab * ab;
    mask is_skew = skew > 1e-6f * aa * bb;
    real s =
        is_skew ? real_clamp((ab * pb - pa * bb) / real_max(skew, (real)TINY), 0, 1) : (real)0.5f;
    real t = real_clamp((ab * s + pb) / bb, 0, 1);
    s = real_clamp((ab * t - pa) / aa, 0, 1);
    closest->facing = is_skew & (s > 0.0f) & (s < 1.0f) & (t > 0.0f) & (t < 1.0f);
    closest->weight[0] = 1.0f - s;
    closest->weight[1] = s;
    closest->weight[2] = t - 1.0f;
    closest->weight[3] = -t;
}

/* sum(weight[k] point[k]). The weights sum to 0, so it is taken over differences, which keeps it
 * precise far from the origin. Of positions it has the rounding error of the longest side, which a
 * proximity's normal and distance have not. */
INLINE vec3 weighted(const real *weight, const vec3 *point)
{
    vec3 sum = vec3_scale(vec3_sub(point[1], point[0]), weight[1]);
    sum = vec3_madd(sum, vec3_sub(point[2], point[0]), weight[2]);
    return vec3_madd(sum, vec3_sub(point[3], point[0]), weight[3]);
}

/* The gap between the sides' projections onto any unit normal. Where it is positive, a plane with
 * that normal separates them. It is concave in time under linear motion, so it is never less during
 * a substep than at the lesser of its start and end. It has the rounding error of the longest side;
 * see window.h. */
INLINE real separation_along(int kind, vec3 normal, const vec3 *point)
{
    real second = vec3_dot(normal, vec3_sub(point[1], point[0]));
    real far = real_max(vec3_dot(normal, vec3_sub(point[2], point[0])),
                        vec3_dot(normal, vec3_sub(point[3], point[0])));
    return kind == PAIR_VERTEX_TRIANGLE ? -real_max(second, far)
                                        : real_min(second, (real)0.0f) - far;
}

/* The squared distance from the first point to the farthest of the others. */
INLINE real squared_span(const vec3 *point)
{
    real span2 = (real)0.0f;
    FOR_UNROLLED (k, 3) {
        vec3 arm = vec3_sub(point[k + 1], point[0]);
        span2 = real_max(span2, vec3_dot(arm, arm));
    }
    return span2;
}

/* It passes copies, so that the caller's values can stay in registers. */
INLINE void refine_proximity(int kind, const vec3 *point, real span2, mask chosen,
                             struct proximity *closest)
{
    vec3 copy[4];
    struct closest_points refined;
    FOR_UNROLLED (k, 4) {
        copy[k] = point[k];
        refined.weight[k] = closest->weight[k];
    }
    refined.apart = closest->normal;
    refined.facing = closest->facing;
    refine_closest_points(kind, copy, span2, chosen, &refined);
    FOR_UNROLLED (k, 4)
        closest->weight[k] = refined.weight[k];
    closest->facing = refined.facing;
    closest->normal = vec3_select(chosen, vec3_normalize(refined.apart), closest->normal);
    closest->distance = chosen ? vec3_dot(refined.apart, closest->normal) : closest->distance;
}

INLINE struct proximity proximity_of(int kind, const vec3 *point)
{
    struct proximity closest;
    if (kind == PAIR_VERTEX_TRIANGLE)
        vertex_triangle_weights(point, &closest);
    else
        edge_edge_weights(point, &closest);
    vec3 apart = weighted(closest.weight, point);
    closest.normal = vec3_normalize(apart);
    closest.distance = vec3_dot(apart, closest.normal);
    real span2 = squared_span(point), longest = LONGEST_UNREFINED * closest.distance,
         separation = separation_along(kind, closest.normal, point);
    mask is_rough = (separation < 0.98f * closest.distance) | (span2 > longest * longest);
    if (bits_of(is_rough))
        refine_proximity(kind, point, span2, is_rough, &closest);
    return closest;
}

/* The largest value on the first side plus the largest on the second. */
INLINE real sum_of_sides(int kind, const real *value)
{
    real far = real_max(value[2], value[3]);
    return kind == PAIR_VERTEX_TRIANGLE ? value[0] + real_max(value[1], far)
                                        : real_max(value[0], value[1]) + far;
}

#endif
