/* Contact with analytic shapes in the implicit step, as terms (response/contact_term.h).
 *
 * A particle has SHAPE_SLOTS of these, each with the shape's id and the contact's history. Any
 * further shape that it touches only keeps it out, after the solve (collide_shapes.h). */
#ifndef TL_KERNELS_COLLISION_SHAPES_ASSEMBLE_SHAPES_CL
#define TL_KERNELS_COLLISION_SHAPES_ASSEMBLE_SHAPES_CL

#include "kernels/collision/response/contact_term.h"
#include "kernels/collision/shapes/collide_shapes.h"

/* m: the scale of a contact that has no thickness. */
#define LEAST_SHAPE_THICKNESS 1.5e-4f

/* Some particles' slots, as the last step left them. */
struct shape_slots {
    lane_int id[SHAPE_SLOTS];
    vec4 history[SHAPE_SLOTS];
    lane_int used; /* in this step */
};

INLINE vec4 history_with(const struct shape_slots *slots, int id)
{
    vec4 found = vec4_of(vec3_splat(0, 0, 0), (real)0.0f);
    FOR_UNROLLED (k, SHAPE_SLOTS) {
        mask is_own = slots->id[k] == id;
        found = vec4_of(vec3_select(is_own, slots->history[k].v, found.v),
                        is_own ? slots->history[k].w : found.w);
    }
    return found;
}

/* Returns the lanes that may touch. */
INLINE mask describe_shape_contact(const struct arrays *arrays, const struct launch *launch,
                                   GLOBAL const scalar4 *shape, const lane_index *run,
                                   struct contact *contact)
{
    int i = (int)run->lane[0], object = shape_object(shape);
    vec4 position = load_run(arrays->position + i),
         material = load_run(arrays->contact_material + i);
    vec3 displacement = load_run(arrays->displacement + i).v;
    contact->gap = material_radius(material) + shape_half_thickness(shape);
    contact->thickness = real_max(contact->gap, (real)LEAST_SHAPE_THICKNESS);
    struct shape_contact plane =
        yielding_shape_contact(arrays, launch, shape, run, position.v, displacement, contact->gap);
    contact->start_distance = plane.distance;
    sweep_shape_contact(shape, position.v, displacement, contact->gap, &plane);
    displacement = vec3_sub(displacement, plane.surface_displacement);
    contact->before = plane.distance;
    contact->after = plane.distance + vec3_dot(plane.normal, displacement);
    mask open = (INVERSE_MASS(position) > 0.0f) &
                (contact->after < contact->gap + NEAR_SHARE * contact->thickness);
    if (!bits_of(open))
        return open;
    FOR_UNROLLED (k, 4) {
        contact->particle[k] = *run;
        contact->weight[k] = (open & in_all_lanes(k == 0)) ? (real)1.0f : (real)0.0f;
        contact->inverse_mass[k] = INVERSE_MASS(position);
    }
    contact->normal = plane.normal;
    contact->motion = vec3_sub(displacement, load_run(arrays->compensation + i).v);
    contact->friction = sqrt(material_friction(material) * shape_friction(shape));
    contact->strength =
        object_collide_strength(arrays, object) * strength_of(arrays->particle_info, run);
    contact->recovery_speed =
        shape_recovery_speed(arrays, object, contact->start_distance, contact->gap);
    open = open & (contact->strength > 0.0f);
    return open & collides_with_shape(arrays, launch, run,
                                      PARTICLE_OBJECT(arrays->particle_info[i]), object);
}

INLINE void assemble_shape(const struct arrays *arrays, const struct launch *launch, int s,
                           const lane_index *run, struct shape_slots *slots)
{
    GLOBAL const scalar4 *shape = shape_now(arrays, launch, s);
    struct contact contact;
    mask open = describe_shape_contact(arrays, launch, shape, run, &contact);
    if (!bits_of(open))
        return;
    int id = object_id(arrays, shape_object(shape));
    contact.history = history_with(slots, id);
    struct contact_scale scale = scale_of_contact(arrays, launch, &contact, 1);
    struct contact_terms terms = linearise_contact(launch, &contact, &scale);
    terms.active = terms.active & open & (slots->used < SHAPE_SLOTS);
    lane_int slot = LOAD((const int *)run->lane) * SHAPE_SLOTS + slots->used;
    lane_index own = lane_index_from(slot), sources = lane_index_from(-1 - slot);
    slots->used += terms.active ? (lane_int)1 : (lane_int)0;
    index4 keys[LANES];
    FOR_EACH_LANE (lane)
        keys[lane] = INDEX4(-1, shape_object(shape), 0, 0);
    list_contacts(arrays, &scale, &terms, 1, keys, &sources);
    FOR_EACH_BIT (lane, bits_of(terms.active))
        arrays->shape_touched[own.lane[lane]] = id;
    propose_dominant_normal(arrays, launch, run, contact.normal, contact.start_distance,
                            terms.active);
}

KERNEL(assemble_shapes)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        lane_index run = lane_index_from(i + LANE_NUMBERS);
        struct shape_slots slots;
        slots.used = (lane_int)0;
        FOR_UNROLLED (k, SHAPE_SLOTS) {
            lane_index own = lane_index_from((i + LANE_NUMBERS) * SHAPE_SLOTS + k);
            slots.id[k] = launch->collision.has_history
                              ? gather_ints(arrays->shape_touched, &own, 1)
                              : (lane_int)0;
            slots.history[k] = gather(arrays->shape_force, &own);
            FOR_EACH_LANE (lane)
                arrays->shape_touched[own.lane[lane]] = 0;
        }
        for (int s = 0; s < launch->collision.shape_count; s++)
            assemble_shape(arrays, launch, s, &run, &slots);
    }
}

#endif
