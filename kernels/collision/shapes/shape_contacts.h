/* The plane with which an analytic shape meets a particle in a substep. A shape that moves yields
 * where it closes on another (kernels/yield/implicit_surfaces.h). */
#ifndef TL_KERNELS_COLLISION_SHAPES_SHAPE_CONTACTS_H
#define TL_KERNELS_COLLISION_SHAPES_SHAPE_CONTACTS_H

#include "kernels/collision/filter.h"
#include "kernels/yield/implicit_surfaces.h"

INLINE GLOBAL const scalar4 *shape_now(const struct arrays *arrays, const struct launch *launch,
                                       int shape)
{
    return arrays->shape +
           ((size_t)(launch->island.substep - 1) * launch->collision.shape_count + shape) *
               SHAPE_ROWS;
}

/* Which of some particles of one body the filters and exclusions let collide with a shape's object.
 */
INLINE mask collides_with_shape(const struct arrays *arrays, const struct launch *launch,
                                const lane_index *which, int cloth, int shape)
{
    if (!objects_collide(arrays, launch, cloth, shape))
        return (mask)0;
    if (launch->collision.class_count == 0)
        return in_all_lanes(true);
    lane_index classes = lane_index_from(gather_ints(arrays->particle_class, which, 1));
    return gather_ints(arrays->excluded +
                           (size_t)arrays->object_class[shape] * launch->collision.class_count,
                       &classes, 1) == 0;
}

/* Those of the `chosen` particles, of any bodies, that an object stops. */
INLINE mask stopped_by(const struct arrays *arrays, const struct launch *launch,
                       const lane_index *which, int object, mask chosen)
{
    mask stopped = (mask)0;
    FOR_EACH_BIT (lane, object_collide_strength(arrays, object) > 0.0f ? bits_of(chosen) : 0)
        stopped =
            stopped | ((LANE_NUMBERS == (lane_int)(int)lane) &
                       collides_with_shape(arrays, launch, which,
                                           object_of_particle(arrays, which->lane[lane]), object));
    return stopped;
}

INLINE bool shape_moves(const struct arrays *arrays, GLOBAL const scalar4 *shape)
{
    return object_flags(arrays, shape_object(shape)) & OBJECT_MOVES;
}

/* The row of a frame that gives the height over the face of a box that is toward another shape: the
 * one along whose normal they overlap least. */
INLINE scalar4 face_toward(GLOBAL const scalar4 *box, GLOBAL const scalar4 *other)
{
    GLOBAL const scalar4 *axes = other + SHAPE_FRAME;
    scalar4 size = other[SHAPE_SIZE], face = box[SHAPE_FRAME];
    scalar halves[3] = {box[SHAPE_SIZE].x, box[SHAPE_SIZE].y, box[SHAPE_SIZE].z};
    scalar least = HUGE_LENGTH;
    FOR_UNROLLED (k, 3) {
        scalar4 row = box[SHAPE_FRAME + k];
        scalar x = dot3(row, axes[0]), y = dot3(row, axes[1]), z = dot3(row, axes[2]);
        scalar centre = row.w - x * axes[0].w - y * axes[1].w - z * axes[2].w;
        scalar overlap =
            halves[k] + fabs(x) * size.x + fabs(y) * size.y + fabs(z) * size.z - fabs(centre);
        if (shape_is_plane(other))
            overlap = -fabs(y), centre = -y;
        if (overlap < least) {
            scalar sign = centre < 0.0f ? -1.0f : 1.0f;
            face = SCALAR4(sign * row.x, sign * row.y, sign * row.z, sign * row.w - halves[k]);
            least = overlap;
        }
    }
    return face;
}

/* Within a box, the nearest face need not be the one that closes on the other shape. This takes
 * that one in the `chosen` lanes. */
INLINE struct shape_contact facing_contact(GLOBAL const scalar4 *shape, GLOBAL const scalar4 *other,
                                           vec3 point, struct shape_contact contact, mask chosen)
{
    if (shape_is_plane(shape) || shape[SHAPE_SIZE].w > 0.0f)
        return contact;
    scalar4 face = face_toward(shape, other);
    contact.normal = vec3_select(chosen, vec3_splat(face.x, face.y, face.z), contact.normal);
    contact.distance = chosen ? row_times(face, point) : contact.distance;
    return contact;
}

OUTLINE void yield_to_shapes(const struct arrays *arrays, const struct launch *launch,
                             GLOBAL const scalar4 *shape, const lane_index *which,
                             const vec3 *point, struct shape_contact *contact)
{
    real thickness = 2.0f * material_radius(gather(arrays->contact_material, which));
    struct yielded_contact best = before_yielding(*contact);
    FOR_ROLLED (s, launch->collision.shape_count) {
        GLOBAL const scalar4 *other = shape_now(arrays, launch, s);
        if (other == shape)
            continue;
        struct closing closing;
        closing.other = shape_contact_of(other, *point);
        closing.other =
            facing_contact(other, shape, *point, closing.other, closing.other.distance < 0.0f);
        closing.own = facing_contact(shape, other, *point, *contact, in_all_lanes(true));
        closing.share = opposition_of(&closing, SHAPES_OPPOSED_COSINE) *
                        (shape_moves(arrays, other) ? 0.5f : 1.0f);
        closing.layer = thickness + shape_half_thickness(shape) + shape_half_thickness(other);
        closing.gap = TIGHT_SHARE * closing.layer;
        mask pinched = stopped_by(arrays, launch, which, shape_object(other), is_closing(&closing));
        if (bits_of(pinched))
            offer_yielding(&closing, contact, pinched, &best);
    }
    *contact = best.contact;
}

/* For particles at `point` that are to move by `displacement`, and rest at `gap`. */
INLINE struct shape_contact yielding_shape_contact(const struct arrays *arrays,
                                                   const struct launch *launch,
                                                   GLOBAL const scalar4 *shape,
                                                   const lane_index *which, vec3 point,
                                                   vec3 displacement, real gap)
{
    struct shape_contact contact = shape_contact_of(shape, point);
    if (launch->collision.shape_count > 1 && shape_moves(arrays, shape) &&
        bits_of(real_min(contact.distance, ending_distance(&contact, displacement)) < 2.0f * gap)) {
        struct shape_contact copy = contact; /* so that the other can stay in registers */
        vec3 place = point;
        yield_to_shapes(arrays, launch, shape, which, &place, &copy);
        return copy;
    }
    return contact;
}

#endif
