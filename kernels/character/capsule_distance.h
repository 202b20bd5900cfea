/* Closest points between a tapered capsule (a round cone) and a point, an edge or a triangle.
 *
 * The capsule is the union of the spheres whose centre c(s) and radius r(s) are linear in s from 0
 * to 1, so its signed distance is the least of ‖x − c(s)‖ − r(s). In closed form, that is at
 * s = clamp((axial + radial · tan θ) / length, 0, 1), where sin θ = (r₁ − r₀) / length. */
#ifndef TL_KERNELS_CHARACTER_CAPSULE_DISTANCE_H
#define TL_KERNELS_CHARACTER_CAPSULE_DISTANCE_H

#include "kernels/collision/shapes/analytic.h"

/* A tapered capsule at the substep's start. The w of each end is its radius. */
struct cone {
    vec4 end[2];
    vec3 displacement[2]; /* of each end in this substep */
    vec3 axis;
    real inverse_length;
    real taper; /* the tangent of the angle at which it widens */
};

INLINE struct cone cone_of(const vec4 *before, const vec4 *after)
{
    struct cone cone;
    FOR_UNROLLED (k, 2) {
        cone.end[k] = before[k];
        cone.displacement[k] = vec3_sub(after[k].v, before[k].v);
    }
    vec3 span = vec3_sub(before[1].v, before[0].v);
    cone.inverse_length = real_rsqrt(vec3_dot(span, span));
    cone.axis = vec3_scale(span, cone.inverse_length);
    real sine = real_clamp((before[1].w - before[0].w) * cone.inverse_length, -0.9999f, 0.9999f);
    cone.taper = sine * real_rsqrt(1.0f - sine * sine);
    return cone;
}

/* The cone after a share `time` of the substep, with the whole substep's displacements. */
INLINE struct cone cone_after(const struct cone *cone, real time)
{
    vec4 ends[2];
    FOR_UNROLLED (k, 2)
        ends[k] = vec4_of(vec3_madd(cone->end[k].v, cone->displacement[k], time), cone->end[k].w);
    struct cone later = cone_of(ends, ends);
    FOR_UNROLLED (k, 2)
        later.displacement[k] = cone->displacement[k];
    return later;
}

INLINE vec3 between(vec3 from, vec3 to, real share)
{
    return vec3_madd(from, vec3_sub(to, from), share);
}

/* The parameter s of the sphere whose surface is nearest. */
INLINE real nearest_sphere(const struct cone *cone, vec3 point)
{
    vec3 off = vec3_sub(point, cone->end[0].v);
    real axial =
        vec3_dot(off, cone->axis) + cone->taper * vec3_length(vec3_tangential(off, cone->axis));
    return real_clamp(axial * cone->inverse_length, 0, 1);
}

INLINE struct shape_contact cone_contact(const struct cone *cone, vec3 point)
{
    real share = nearest_sphere(cone, point);
    vec3 off = vec3_sub(point, between(cone->end[0].v, cone->end[1].v, share));
    struct shape_contact contact;
    contact.normal = vec3_normalize(off);
    contact.distance =
        vec3_dot(off, contact.normal) - cone->end[0].w - share * (cone->end[1].w - cone->end[0].w);
    contact.surface_displacement = between(cone->displacement[0], cone->displacement[1], share);
    contact.is_pinched = (mask)0;
    return contact;
}

/* The closest point's parameter along an edge, from 0 to 1. It first finds the point nearest to the
 * infinite cone, and then the point nearest to that one's sphere. The two differ only at an end
 * sphere. */
INLINE real nearest_on_edge(const struct cone *cone, vec3 from, vec3 edge)
{
    vec3 off = vec3_tangential(vec3_sub(from, cone->end[0].v), cone->axis),
         across = vec3_tangential(edge, cone->axis);
    real width2 = vec3_dot(across, across), passing = -vec3_dot(off, across) / (width2 + TINY);
    real rise = cone->taper * vec3_dot(edge, cone->axis);
    real taper_shift = rise * vec3_length(vec3_madd(off, across, passing)) * real_rsqrt(width2) *
                       real_rsqrt(real_max(width2 - rise * rise, (real)0.0f));
    real share =
        nearest_sphere(cone, vec3_madd(from, edge, real_clamp(passing + taper_shift, 0, 1)));
    vec3 centre = between(cone->end[0].v, cone->end[1].v, share);
    return real_clamp(vec3_dot(vec3_sub(centre, from), edge) / (vec3_dot(edge, edge) + TINY), 0, 1);
}

/* The barycentric coordinates of `centre`, projected onto a triangle's plane. */
INLINE void projected_barycentrics(const vec3 *corner, vec3 centre, real *weight)
{
    vec3 one = vec3_sub(corner[1], corner[0]), other = vec3_sub(corner[2], corner[0]);
    vec3 normal = vec3_cross(one, other), off = vec3_sub(centre, corner[0]);
    normal = vec3_scale(normal, 1.0f / (vec3_dot(normal, normal) + TINY));
    weight[1] = vec3_dot(vec3_cross(off, other), normal);
    weight[2] = vec3_dot(vec3_cross(one, off), normal);
    weight[0] = 1.0f - weight[1] - weight[2];
}

#endif
