/* Signed distance from a point to an analytic shape: a plane, or a rounded box, which also stands
 * for spheres and capsules. For a box of half size h and rounding radius r, with q = |p| - h on
 * each axis,
 *
 *     d = length(max(q, 0)) + min(max(q.x, q.y, q.z), 0) - r */
#ifndef TL_KERNELS_COLLISION_SHAPES_ANALYTIC_H
#define TL_KERNELS_COLLISION_SHAPES_ANALYTIC_H

#include "kernels/collision/records.h"
#include "kernels/simd/gather.h"

/* The values of the row SHAPE_SURFACE. */

INLINE scalar shape_half_thickness(GLOBAL const scalar4 *shape)
{
    return shape[SHAPE_SURFACE].x;
}

INLINE scalar shape_friction(GLOBAL const scalar4 *shape)
{
    return shape[SHAPE_SURFACE].y;
}

INLINE bool shape_is_plane(GLOBAL const scalar4 *shape)
{
    return shape[SHAPE_SURFACE].z != 0.0f;
}

INLINE int shape_object(GLOBAL const scalar4 *shape)
{
    return (int)shape[SHAPE_SURFACE].w;
}

INLINE real with_sign_of(real size, real sign)
{
    return sign < 0.0f ? -size : size;
}

/* The signed distance from a box about the origin, and the outward normal. */
INLINE real box_distance(vec3 point, scalar4 half_size, vec3 *normal)
{
    vec3 past = vec(real_abs(point.x) - half_size.x, real_abs(point.y) - half_size.y,
                    real_abs(point.z) - half_size.z);
    real zero = (real)0.0f, deepest = real_max(past.y, real_max(past.x, past.z));
    vec3 outside = vec(real_max(past.x, zero), real_max(past.y, zero), real_max(past.z, zero));
    vec3 nearest_face =
        vec3_select(past.y >= deepest, vec3_splat(0, 1, 0),
                    vec3_select(past.x >= deepest, vec3_splat(1, 0, 0), vec3_splat(0, 0, 1)));
    vec3 direction = vec3_select(deepest > 0.0f, vec3_normalize(outside), nearest_face);
    *normal = vec(with_sign_of(direction.x, point.x), with_sign_of(direction.y, point.y),
                  with_sign_of(direction.z, point.z));
    return deepest > 0.0f ? vec3_length(outside) : deepest;
}

INLINE vec3 map_point(GLOBAL const scalar4 *rows, vec3 point)
{
    return vec(row_times(rows[0], point), row_times(rows[1], point), row_times(rows[2], point));
}

/* The signed distance at the substep's start, and the outward normal. */
INLINE real shape_distance(GLOBAL const scalar4 *shape, vec3 point, vec3 *normal)
{
    GLOBAL const scalar4 *frame = shape + SHAPE_FRAME;
    vec3 own = map_point(frame, point), direction = vec3_splat(0, 1, 0);
    real distance = own.y;
    if (!shape_is_plane(shape))
        distance = box_distance(own, shape[SHAPE_SIZE], &direction) - shape[SHAPE_SIZE].w;
    *normal = vec3_scale(vec3_splat(frame[0].x, frame[0].y, frame[0].z), direction.x);
    *normal = vec3_madd(*normal, vec3_splat(frame[1].x, frame[1].y, frame[1].z), direction.y);
    *normal = vec3_madd(*normal, vec3_splat(frame[2].x, frame[2].y, frame[2].z), direction.z);
    return distance;
}

struct shape_contact {
    vec3 normal;
    real distance;
    vec3 surface_displacement;
    mask is_pinched; /* see kernels/yield/implicit_surfaces.h */
};

INLINE struct shape_contact shape_contact_of(GLOBAL const scalar4 *shape, vec3 point)
{
    struct shape_contact contact;
    contact.distance = shape_distance(shape, point, &contact.normal);
    contact.surface_displacement = map_point(shape + SHAPE_MOTION, point);
    contact.is_pinched = (mask)0;
    return contact;
}

/* For a long step: moves the tangent plane on to where the point would end, or would first come
 * within half its gap, by conservative advancement. The plane of the start would stop a point that
 * only passes by. The distance becomes that of the start from the new plane. A pinch keeps its
 * plane, which is parallel to the other side's. */
INLINE void sweep_shape_contact(GLOBAL const scalar4 *shape, vec3 point, vec3 displacement,
                                real gap, struct shape_contact *contact)
{
    vec3 motion = vec3_sub(displacement, contact->surface_displacement);
    real time = (real)0.0f, now = contact->distance, least = 0.5f * real_min(gap, now);
    if (shape_is_plane(shape) || !bits_of(now - vec3_length(motion) < 2.0f * gap))
        return;
    vec3 normal = contact->normal;
    FOR_ROLLED (i, 3) {
        real closing = real_max(-vec3_dot(normal, motion), (real)TINY);
        time += real_min(real_max(now - least, (real)0.0f) / closing, 1.0f - time);
        now = shape_distance(shape, vec3_madd(point, motion, time), &normal);
    }
    contact->normal = vec3_select(contact->is_pinched, contact->normal, normal);
    contact->distance =
        contact->is_pinched ? contact->distance : now - time * vec3_dot(normal, motion);
}

/* How far `displacement` would end short of `gap` from the shape's tangent plane. The plane is that
 * of the substep's start, so nothing tunnels at any speed. A point that starts within the gap need
 * only move out by `recovery`. */
INLINE real shape_depth(const struct shape_contact *contact, vec3 displacement, real gap,
                        real recovery)
{
    real gain = vec3_dot(contact->normal, vec3_sub(displacement, contact->surface_displacement));
    return real_max(real_min(gap - contact->distance, recovery) - gain, (real)0.0f);
}

#endif
