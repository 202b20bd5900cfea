/* Yielding for analytic shapes and a character's capsules. The method is this project's own.
 *
 * Where a point is between two of them, at the signed distances d and e, they leave it the room
 * d + e. If that is less than a gap g, the first gives way by its share k of what is missing:
 *
 *     d' = d + k (g − d − e),   n' ∝ (1 − k) n − k m
 *
 * for their normals n and m. With shares that add up to 1, the two surfaces are then parallel and
 * g apart, however deep the overlap. This depends on no history. The shares fade where the normals
 * are not opposed, so a crease stays closed. */
#ifndef TL_KERNELS_YIELD_IMPLICIT_SURFACES_H
#define TL_KERNELS_YIELD_IMPLICIT_SURFACES_H

#include "kernels/collision/shapes/analytic.h"
#include "kernels/yield/gaps.h"

/* The normals' cosines at which a share begins, for rigid shapes and for limbs, and the range over
 * which it grows. The rim of a deep overlap is blunt. */
#define SHAPES_OPPOSED_COSINE (-0.1f)
#define LIMBS_OPPOSED_COSINE 0.3f
#define OPPOSITION_RANGE 0.3f
/* The normal turns to n' already where the room is this many times that of a layer at rest. The
 * true ones would squeeze cloth out of a wedge before its sides had yielded. */
#define WEDGE_LAYERS 1.25f

/* One side of a pinch, as it meets another. */
struct closing {
    struct shape_contact own, other;
    real share, gap;
    real layer; /* m: the room that the cloth takes at rest */
};

/* The contact that leaves a point most room, of those offered so far. */
struct yielded_contact {
    struct shape_contact contact;
    real clearance; /* m that it gains on the true one, at the substep's end */
};

INLINE struct yielded_contact before_yielding(struct shape_contact contact)
{
    struct yielded_contact yielded = {contact, (real)-HUGE_LENGTH};
    return yielded;
}

INLINE real ending_distance(const struct shape_contact *contact, vec3 displacement)
{
    return contact->distance +
           vec3_dot(contact->normal, vec3_sub(displacement, contact->surface_displacement));
}

INLINE real opposition_of(const struct closing *closing, scalar first_cosine)
{
    return real_clamp((first_cosine - vec3_dot(closing->own.normal, closing->other.normal)) /
                          OPPOSITION_RANGE,
                      0, 1);
}

/* The lanes that are pinched at the substep's start or end. */
INLINE mask is_closing(const struct closing *closing)
{
    vec3 mean =
        vec3_scale(vec3_add(closing->own.surface_displacement, closing->other.surface_displacement),
                   (real)0.5f);
    real room =
        real_min(closing->own.distance + closing->other.distance,
                 ending_distance(&closing->own, mean) + ending_distance(&closing->other, mean));
    return (closing->share > 0.0f) & (room < real_max(closing->gap, WEDGE_LAYERS * closing->layer));
}

/* `surface` is the true contact, which differs from `closing->own` only on a box. The new plane
 * moves so that the distance is right at both ends of the substep, for a point that moves as the
 * two sides do on average. */
INLINE void offer_yielding(const struct closing *closing, const struct shape_contact *surface,
                           mask chosen, struct yielded_contact *best)
{
    const struct shape_contact *own = &closing->own, *other = &closing->other;
    vec3 mean =
        vec3_scale(vec3_add(own->surface_displacement, other->surface_displacement), (real)0.5f);
    real share = closing->share, zero = (real)0.0f, end = ending_distance(own, mean);
    real start =
        own->distance + share * real_max(closing->gap - own->distance - other->distance, zero);
    start = real_max(start, surface->distance);
    end += share * real_max(closing->gap - end - ending_distance(other, mean), zero);
    real clearance = end - ending_distance(surface, mean);
    chosen = chosen & (clearance > real_max(best->clearance, -0.01f * closing->layer));
    vec3 normal =
        vec3_normalize(vec3_madd(vec3_scale(own->normal, 1.0f - share), other->normal, -share));
    vec3 motion = vec3_madd(vec3_tangential(own->surface_displacement, normal), normal,
                            vec3_dot(normal, mean) + start - end);
    best->contact.distance = chosen ? start : best->contact.distance;
    best->contact.normal = vec3_select(chosen, normal, best->contact.normal);
    best->contact.surface_displacement =
        vec3_select(chosen, motion, best->contact.surface_displacement);
    best->contact.is_pinched = best->contact.is_pinched | chosen;
    best->clearance = chosen ? clearance : best->clearance;
}

#endif
