/* A character's capsules yield where they close on cloth (kernels/yield/implicit_surfaces.h).
 *
 * Two capsules give way by half each, and leave a loose gap unless they are as thin as fingers. To
 * an analytic shape, a capsule gives all of a tight one. */
#ifndef TL_KERNELS_CHARACTER_CAPSULE_YIELDING_H
#define TL_KERNELS_CHARACTER_CAPSULE_YIELDING_H

#include "kernels/character/capsule_points.h"

/* The room for the cloth's flat faces in a curved gap, as a share of the thinner one's radius. */
#define FACET_RADII 0.08f

INLINE real mean_radius(const struct cone *cone)
{
    return 0.5f * (cone->end[0].w + cone->end[1].w);
}

INLINE real loose_gap_of(real thickness, real radius)
{
    return LOOSE_LAYERS * thickness + FACET_RADII * radius;
}

/* A point of the cloth, and one capsule's true contact with it. */
struct capsule_meeting {
    int capsule;
    vec3 place;
    real thickness, radius; /* of the cloth, and of the capsule */
    struct shape_contact contact;
};

INLINE void yield_to_capsule(const struct arrays *arrays, const struct launch *launch,
                             const struct primitives *primitives,
                             const struct capsule_meeting *meeting, int capsule,
                             struct yielded_contact *best)
{
    struct cone cone = load_cone(arrays, launch, capsule, false);
    struct capsule_material own = capsule_material_of(arrays, meeting->capsule),
                            other = capsule_material_of(arrays, capsule);
    struct closing closing;
    closing.own = meeting->contact;
    closing.other = cone_contact(&cone, meeting->place);
    closing.share = 0.5f * opposition_of(&closing, LIMBS_OPPOSED_COSINE);
    real radii = (real)(own.half_thickness + other.half_thickness);
    closing.layer = meeting->thickness + radii;
    closing.gap =
        gap_for(meeting->thickness,
                loose_gap_of(meeting->thickness, real_min(meeting->radius, mean_radius(&cone))),
                radii, meeting->radius + mean_radius(&cone));
    mask pinched = is_closing(&closing);
    if (other.object != own.object)
        pinched = stopped_by(arrays, launch, primitives->indices, other.object, pinched);
    if (bits_of(pinched))
        offer_yielding(&closing, &meeting->contact, pinched, best);
}

INLINE void yield_to_shape(const struct arrays *arrays, const struct launch *launch,
                           const struct primitives *primitives,
                           const struct capsule_meeting *meeting, GLOBAL const scalar4 *shape,
                           struct yielded_contact *best)
{
    struct closing closing;
    closing.own = meeting->contact;
    closing.other = shape_contact_of(shape, meeting->place);
    closing.share = opposition_of(&closing, SHAPES_OPPOSED_COSINE);
    closing.layer = meeting->thickness + shape_half_thickness(shape) +
                    capsule_material_of(arrays, meeting->capsule).half_thickness;
    closing.gap = TIGHT_SHARE * closing.layer;
    mask pinched =
        stopped_by(arrays, launch, primitives->indices, shape_object(shape), is_closing(&closing));
    if (bits_of(pinched))
        offer_yielding(&closing, &meeting->contact, pinched, best);
}

OUTLINE void yield_capsule(const struct arrays *arrays, const struct launch *launch,
                           const struct primitives *primitives, struct capsule_meeting *meeting)
{
    struct yielded_contact best = before_yielding(meeting->contact);
    FOR_ROLLED (n, near_capsule_count(arrays, primitives->cluster)) {
        int other = near_capsule(arrays, primitives->cluster, n);
        if (other != meeting->capsule)
            yield_to_capsule(arrays, launch, primitives, meeting, other, &best);
    }
    FOR_ROLLED (s, launch->collision.shape_count)
        yield_to_shape(arrays, launch, primitives, meeting, shape_now(arrays, launch, s), &best);
    meeting->contact = best.contact;
}

/* The point that is nearest at the substep's start, with the plane that it meets. */
INLINE struct capsule_point starting_point(const struct arrays *arrays, const struct launch *launch,
                                           int capsule, const struct cone *cone,
                                           const struct primitives *primitives, int end)
{
    struct capsule_point point = nearest_point(cone, primitives, primitives->point, end);
    if (near_capsule_count(arrays, primitives->cluster) + launch->collision.shape_count < 2)
        return point;
    real gap = gap_at(primitives, &point, capsule_material_of(arrays, capsule).half_thickness);
    real least = real_min(point.plane.distance, ending_distance(&point.plane, point.displacement));
    if (!bits_of(least < CULLED_GAPS * gap))
        return point;
    struct capsule_meeting meeting = {
        capsule, interpolate_primitives(primitives, primitives->point, point.weight),
        2.0f * gap_at(primitives, &point, 0.0f), mean_radius(cone), point.plane};
    yield_capsule(arrays, launch, primitives, &meeting);
    point.plane = meeting.contact;
    return point;
}

#endif
