/* Where an analytic shape yields to another (implicit_surfaces.h), its proxy mesh must too.
 *
 * Both are convex, so the proxy is flattened against one plane. That lies across the axis along
 * which they overlap least, of their own axes and the line between their closest points. */
#ifndef TL_KERNELS_YIELD_PROXIES_CL
#define TL_KERNELS_YIELD_PROXIES_CL

#include "kernels/collision/shapes/analytic.h"
#include "kernels/yield/bvh.h"

/* A proxy is flattened by no more than this share of the way to its centre. Shapes that overlap
 * further are parts of one thing. */
#define DEEPEST_FLATTENING 0.9f

INLINE vec3 shape_axis(GLOBAL const scalar4 *shape, int k)
{
    return splat_of(shape[SHAPE_FRAME + k]);
}

INLINE vec3 shape_centre(GLOBAL const scalar4 *shape)
{
    vec3 centre = vec3_splat(0, 0, 0);
    FOR_UNROLLED (k, 3)
        centre = vec3_madd(centre, shape_axis(shape, k), (real)-shape[SHAPE_FRAME + k].w);
    return centre;
}

/* From the centre. For a plane it holds only along the normal. */
INLINE real extent_along(GLOBAL const scalar4 *shape, vec3 way)
{
    scalar4 size = shape[SHAPE_SIZE];
    if (shape_is_plane(shape))
        return (real)0.0f;
    return size.w + size.x * real_abs(vec3_dot(way, shape_axis(shape, 0))) +
           size.y * real_abs(vec3_dot(way, shape_axis(shape, 1))) +
           size.z * real_abs(vec3_dot(way, shape_axis(shape, 2)));
}

/* The nearest point of the box that is left without the rounding. */
INLINE vec3 nearest_in_core(GLOBAL const scalar4 *shape, vec3 point)
{
    vec3 normal;
    real distance = shape_distance(shape, point, &normal) + shape[SHAPE_SIZE].w;
    return vec3_madd(point, normal, -real_max(distance, (real)0.0f));
}

/* Toward `shape`, at the substep's start. */
INLINE vec3 separating_axis(GLOBAL const scalar4 *shape, GLOBAL const scalar4 *other)
{
    if (shape_is_plane(other))
        return shape_axis(other, 1);
    vec3 own = shape_centre(shape), apart = vec3_sub(own, shape_centre(other)), near = own;
    FOR_ROLLED (round, 8) {
        near = nearest_in_core(other, own);
        own = nearest_in_core(shape, near);
    }
    vec3 best = vec3_normalize(vec3_sub(own, near));
    real least = (real)HUGE_LENGTH;
    FOR_ROLLED (k, 7) {
        vec3 axis = k == 0 ? best : shape_axis(k < 4 ? shape : other, (k - 1) % 3);
        real along = vec3_dot(axis, apart);
        real overlap = extent_along(shape, axis) + extent_along(other, axis) - real_abs(along);
        mask is_less = (overlap < least) & (vec3_dot(axis, axis) > 0.5f);
        best = vec3_select(is_less, vec3_scale(axis, with_sign_of((real)1.0f, along)), best);
        least = is_less ? overlap : least;
    }
    return best;
}

/* A ball in a flatter shape stays convex as both yield, so its rim lies further back. */
INLINE scalar share_of_proxy(const struct arrays *arrays, GLOBAL const scalar4 *shape,
                             GLOBAL const scalar4 *other)
{
    scalar own = shape[SHAPE_SIZE].w, theirs = other[SHAPE_SIZE].w;
    if (!(object_flags(arrays, shape_object(other)) & OBJECT_MOVES))
        return 1.0f;
    if (own == 0.0f)
        return 0.5f;
    return theirs > 0.0f ? fmax(theirs / (own + theirs), (scalar)0.5f) : 1.0f;
}

INLINE vec3 centre_at_end(GLOBAL const scalar4 *shape)
{
    return vec3_add(shape_centre(shape), map_point(shape + SHAPE_MOTION, shape_centre(shape)));
}

/* How far the proxy's particles at `point`, with their contact `radius`, must move. */
INLINE vec3 flattening(const struct arrays *arrays, const struct launch *launch,
                       GLOBAL const scalar4 *shape, GLOBAL const scalar4 *other, vec3 point,
                       real radius)
{
    vec3 axis = separating_axis(shape, other), centre = centre_at_end(shape);
    real extent = extent_along(shape, axis);
    real room =
        vec3_dot(axis, vec3_sub(centre, centre_at_end(other))) - extent - extent_along(other, axis);
    real gap = (real)(TIGHT_SHARE * (launch->yield.thickest + shape_half_thickness(shape) +
                                     shape_half_thickness(other)));
    real depth = share_of_proxy(arrays, shape, other) * (gap - room);
    real past = depth - extent - vec3_dot(axis, vec3_sub(point, centre)) + radius -
                shape_half_thickness(shape);
    return vec3_scale(axis, ((depth > 0.0f) & (depth < DEEPEST_FLATTENING * extent))
                                ? real_max(past, (real)0.0f)
                                : (real)0.0f);
}

KERNEL(flatten_proxies)
{
    FOR_EACH_BATCH (own, launch->moving_particles - launch->body_particles) {
        int i = launch->body_particles + own, object = object_of_particle(arrays, (unsigned)i);
        if (!(object_flags(arrays, object) & OBJECT_SHAPE))
            continue;
        GLOBAL const scalar4 *shape = last_shape(arrays, launch, 0);
        while (shape_object(shape) != object)
            shape += SHAPE_ROWS;
        vec4 target = load_run(arrays->yield_target + own);
        FOR_ROLLED (s, launch->collision.shape_count) {
            GLOBAL const scalar4 *other = last_shape(arrays, launch, s);
            if (other == shape || !(object_flags(arrays, shape_object(other)) & OBJECT_COLLIDES))
                continue;
            target.v = vec3_add(
                target.v, flattening(arrays, launch, shape, other,
                                     vec3_add(load_run(arrays->yield_skin + own).v, target.v),
                                     material_radius(load_run(arrays->contact_material + i))));
        }
        store_run(arrays->yield_target + own, target);
    }
}

#endif
