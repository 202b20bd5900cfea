/* Self-contact of a solid, by signed distance and without CCD.
 *
 * The two faces of a cut start in the same place, so no plane separates them and CCD cannot apply.
 * But a solid has an outside. So a vertex x is pushed out of a triangle that faces it wherever
 *
 *     -depth < n . (x - closest point) < 0
 *
 * for the triangle's outward normal n. Faces that merely touch are left alone, and pieces rest on
 * each other with no gap. Such a pair is called signed, and its thickness holds that depth. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_SOLID_SELF_CONTACT_H
#define TL_KERNELS_COLLISION_RESPONSE_SOLID_SELF_CONTACT_H

#include "kernels/collision/accessors.h"
#include "kernels/collision/proximity.h"

/* A signed pair has the first in place of its layer bias, or the second if it is a lip pair
 * (broad_phase/lips.h). That acts on the triangle's whole plane, and at any depth. */
#define SIGNED_PAIR 2.0f
#define LIP_PAIR 3.0f
/* In units of MIN_BOUND_RADIUS: the depth to which a vertex is pushed out, and the distance
 * within which a vertex that is behind a triangle at rest belongs to the same piece. */
#define SIGNED_DEPTH 3.0f
#define OWN_DEPTH 10.0f

INLINE bool is_same_solid(const struct arrays *arrays, int one, int other)
{
    return one == other && (object_flags(arrays, one) & OBJECT_SOLID);
}

/* It is 0 for an edge that stands in for a triangle. A fused multiply-add leaves the cross product
 * of a side with itself as noise, and not as 0. */
INLINE vec3 triangle_normal(const vec3 *point)
{
    vec3 one = vec3_sub(point[2], point[1]), other = vec3_sub(point[3], point[1]);
    vec3 face = vec3_cross(one, other);
    real squared = vec3_dot(face, face);
    return vec3_scale(face, squared > COLLINEAR_SINE2 * vec3_dot(one, one) * vec3_dot(other, other)
                                ? real_rsqrt(squared)
                                : (real)0.0f);
}

/* The depth to which the pair acts. It is 0 for a vertex that is behind the triangle at rest, as on
 * the far side of a wedge. */
INLINE real signed_pair_depth(const vec3 *rest, const struct proximity *closest, real radius)
{
    real height = vec3_dot(triangle_normal(rest), closest->normal) * closest->distance;
    return ((height < -0.01f * radius) & (closest->distance < OWN_DEPTH * radius))
               ? (real)0.0f
               : SIGNED_DEPTH * radius;
}

/* How squarely each chosen lane's vertex faces a triangle of this normal, from -1 to 1. */
INLINE real facing_cosine(const struct arrays *arrays, const lane_index *vertices, vec3 normal,
                          mask chosen)
{
    lane_index own = lane_index_from(chosen ? LOAD((const int *)vertices->lane) : (lane_int)0);
    return -vec3_dot(gather(arrays->normal, &own).v, normal);
}

/* Whether the vertex projects onto the triangle and is at it or less than `depth` behind it.
 * `reach` widens the test to the sides and the front. */
INLINE mask is_over(const struct proximity *closest, real height, real depth, real reach)
{
    real aside = 0.14f * depth + reach;
    return (closest->distance * closest->distance - height * height < aside * aside) &
           (height > -depth) & (height < 0.14f * depth + reach);
}

/* Makes the distance and the normal of the `chosen` lanes signed. Returns which of them count:
 * those whose vertex lies over the triangle, and faces it. */
INLINE mask sign_proximity(const struct arrays *arrays, const lane_index *vertices,
                           const vec3 *point, real depth, mask chosen, mask is_lip,
                           struct proximity *closest)
{
    vec3 normal = triangle_normal(point);
    real height = vec3_dot(normal, closest->normal) * closest->distance;
    mask counts = is_over(closest, height, depth, (real)0.0f) &
                  (facing_cosine(arrays, vertices, normal, chosen) > 0.1f);
    closest->normal = vec3_select(chosen, normal, closest->normal);
    closest->distance = chosen ? height : closest->distance;
    return chosen & (counts | (is_lip & (vec3_dot(normal, normal) > 0.0f)));
}

#endif
