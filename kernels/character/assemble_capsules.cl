/* Contact with tapered capsules in the implicit step, as terms (collision/response/contact_term.h).
 *
 * Each vertex, edge and face keeps the CAPSULE_SLOTS points (capsule_points.h) that would end
 * deepest, each with a name and the contact's history. Any further capsule that it touches only
 * keeps it out, after the solve (capsules.cl). */
#ifndef TL_KERNELS_CHARACTER_ASSEMBLE_CAPSULES_CL
#define TL_KERNELS_CHARACTER_ASSEMBLE_CAPSULES_CL

#define MANY_REGISTERS

#include "kernels/character/capsule_resting.cl"
#include "kernels/collision/response/contact_term.h"

/* m: the scale of a contact that has no thickness. */
#define LEAST_CAPSULE_THICKNESS 1.5e-4f

struct capsule_candidate {
    real clearance; /* m past the gap at the guess; HUGE_LENGTH where there is no candidate */
    lane_int capsule, name;
    real weight[3];
    vec3 normal, motion;
    real start_distance, before, gap;
};

INLINE void select_candidate(mask chosen, const struct capsule_candidate *from,
                             struct capsule_candidate *to)
{
    to->clearance = chosen ? from->clearance : to->clearance;
    to->capsule = chosen ? from->capsule : to->capsule;
    to->name = chosen ? from->name : to->name;
    FOR_UNROLLED (k, 3)
        to->weight[k] = chosen ? from->weight[k] : to->weight[k];
    to->normal = vec3_select(chosen, from->normal, to->normal);
    to->motion = vec3_select(chosen, from->motion, to->motion);
    to->start_distance = chosen ? from->start_distance : to->start_distance;
    to->before = chosen ? from->before : to->before;
    to->gap = chosen ? from->gap : to->gap;
}

INLINE struct capsule_candidate no_candidate(void)
{
    struct capsule_candidate none;
    none.clearance = (real)HUGE_LENGTH;
    none.capsule = none.name = (lane_int)0;
    FOR_UNROLLED (k, 3)
        none.weight[k] = (real)0.0f;
    none.normal = none.motion = vec3_splat(0, 0, 0);
    none.start_distance = none.before = none.gap = (real)0.0f;
    return none;
}

/* Never 0, and the same whatever other objects come and go. Two points that share a name could
 * only trade their histories. */
INLINE int name_of_point(const struct arrays *arrays, int capsule, int end)
{
    int id = object_id(arrays, capsule_material_of(arrays, capsule).object);
    int place = (int)arrays->capsule_surface[capsule].z;
    return 1 + (id % 0x4000 * 0x4000 + place % 0x4000) * 2 + end;
}

/* Puts a point among the `deepest`, in the lanes of `own` where it is near its gap. */
INLINE void offer_point(const struct arrays *arrays, const struct launch *launch, int capsule,
                        const struct cone *cone, const struct primitives *primitives, int end,
                        mask own, struct capsule_candidate *deepest)
{
    struct capsule_material surface = capsule_material_of(arrays, capsule);
    struct capsule_point point = starting_point(arrays, launch, capsule, cone, primitives, end);
    struct capsule_candidate found;
    found.start_distance = point.plane.distance;
    found.gap = gap_at(primitives, &point, surface.half_thickness);
    sweep_capsule_point(cone, primitives, end, &found.gap, &point);
    found.gap = gap_at(primitives, &point, surface.half_thickness);
    found.normal = point.plane.normal;
    found.motion = relative_motion(&point);
    found.before = point.plane.distance;
    found.clearance = found.before + vec3_dot(found.normal, found.motion) - found.gap;
    mask open = own & point.is_interior &
                (found.clearance < NEAR_SHARE * real_max(found.gap, (real)LEAST_CAPSULE_THICKNESS));
    if (!bits_of(open))
        return;
    open = open & collides_with_capsule(arrays, launch, primitives, surface.object);
    found.capsule = (lane_int)capsule;
    found.name = (lane_int)name_of_point(arrays, capsule, end);
    FOR_UNROLLED (k, 3)
        found.weight[k] = point.weight[k];
    FOR_UNROLLED (k, CAPSULE_SLOTS) {
        struct capsule_candidate displaced = deepest[k];
        mask is_deeper = open & (found.clearance < displaced.clearance);
        select_candidate(is_deeper, &found, &deepest[k]);
        select_candidate(is_deeper, &displaced, &found);
    }
}

/* Sets all but the history. A vertex that starts inside is only kept from going deeper here, so
 * that its way out (capsules.cl) gives it no velocity. */
INLINE void describe_capsule_contact(const struct arrays *arrays,
                                     const struct primitives *primitives,
                                     const struct capsule_candidate *found, vec4 surface,
                                     struct contact *contact)
{
    real friction = (real)0.0f;
    contact->motion = found->motion;
    FOR_UNROLLED (k, 4) {
        contact->particle[k] = primitives->indices[0];
        contact->weight[k] = contact->inverse_mass[k] = (real)0.0f;
    }
    for (int k = 0; k < primitives->corners; k++) {
        contact->particle[k] = primitives->indices[k];
        contact->inverse_mass[k] = primitives->inverse_mass[k];
        contact->weight[k] = primitives->inverse_mass[k] > 0.0f ? found->weight[k] : (real)0.0f;
        contact->motion =
            vec3_madd(contact->motion, gather(arrays->compensation, &primitives->indices[k]).v,
                      -found->weight[k]);
        friction += material_friction(primitives->material[k]) * found->weight[k];
    }
    contact->normal = found->normal;
    contact->start_distance = found->start_distance;
    contact->before = found->before;
    contact->after = found->before + vec3_dot(found->normal, found->motion);
    contact->gap = found->gap;
    contact->thickness = real_max(found->gap, (real)LEAST_CAPSULE_THICKNESS);
    contact->friction = sqrt(friction * surface.v.y);
    contact->strength = (real)1.0f;
    real speed = ramp_at(gather_object_row(arrays, surface.w, OBJECT_OFFSET_SPEED).v,
                         1.0f - found->start_distance / contact->thickness);
    mask is_inside = in_all_lanes(primitives->corners == 1) & (found->start_distance < 0.0f);
    contact->recovery_speed = is_inside ? (real)0.0f : speed;
}

/* Lists the candidates as terms whose histories go to the slots from `first_slot` on. */
INLINE void list_capsule_contacts(const struct arrays *arrays, const struct launch *launch,
                                  const struct primitives *primitives,
                                  const struct capsule_candidate *found, vec4 history,
                                  int first_slot)
{
    lane_index capsules = lane_index_from(found->capsule);
    vec4 surface = gather(arrays->capsule_surface, &capsules);
    struct contact contact;
    describe_capsule_contact(arrays, primitives, found, surface, &contact);
    contact.history = history;
    if (!launch->collision.has_history) {
        real force = found->start_distance < RESTING_GAPS * found->gap
                         ? resting_load(arrays, primitives, contact.weight, contact.normal)
                         : (real)0.0f;
        contact.history = vec4_of(vec3_scale(contact.normal, force), force);
    }
    struct contact_scale scale = scale_of_contact(arrays, launch, &contact, primitives->corners);
    struct contact_terms terms = linearise_contact(launch, &contact, &scale);
    terms.active =
        terms.active & (contact.weight[0] + contact.weight[1] + contact.weight[2] > 0.0f);
    lane_index slots = lane_index_from(first_slot + LANE_NUMBERS),
               objects = lane_index_from(TO_INT(surface.w));
    index4 keys[LANES];
    FOR_EACH_LANE (lane)
        keys[lane] = INDEX4(CAPSULE_KEY, (int)objects.lane[lane], (int)slots.lane[lane], 0);
    list_contacts(arrays, &scale, &terms, 4, keys, &slots);
    STORE(arrays->capsule_touched + first_slot, terms.active ? found->name : (lane_int)0);
}

INLINE void assemble_primitives(const struct arrays *arrays, const struct launch *launch,
                                int cluster, int corners, int first, mask own)
{
    /* Within a slot of a cluster lie its vertices, its faces and then its edges. */
    int place = cluster * CLUSTER_CAPSULE_SLOTS + first +
                BLOCK * (corners == 1   ? 0
                         : corners == 3 ? 1
                                        : 2);
    lane_int names[CAPSULE_SLOTS];
    vec4 histories[CAPSULE_SLOTS];
    struct capsule_candidate deepest[CAPSULE_SLOTS];
    FOR_UNROLLED (k, CAPSULE_SLOTS) {
        int slot = place + k * CLUSTER_PRIMITIVES;
        names[k] =
            launch->collision.has_history ? LOAD(arrays->capsule_touched + slot) : (lane_int)0;
        STORE(arrays->capsule_touched + slot, (lane_int)0);
    }
    if (near_capsule_count(arrays, cluster) == 0)
        return;
    FOR_UNROLLED (k, CAPSULE_SLOTS) {
        histories[k] = load_run(arrays->capsule_force + place + (size_t)k * CLUSTER_PRIMITIVES);
        deepest[k] = no_candidate();
    }
    struct primitives primitives;
    load_primitives(arrays, cluster, corners, first, &primitives);
    for (int n = 0; n < near_capsule_count(arrays, cluster); n++) {
        int capsule = near_capsule(arrays, cluster, n);
        struct cone cone = load_cone(arrays, launch, capsule, false);
        for (int end = 0; end < points_per_capsule(&primitives); end++)
            offer_point(arrays, launch, capsule, &cone, &primitives, end, own, deepest);
    }
    FOR_ROLLED (k, CAPSULE_SLOTS) {
        if (!bits_of(deepest[k].name != 0))
            break;
        vec4 history = vec4_of(vec3_splat(0, 0, 0), (real)0.0f);
        FOR_UNROLLED (old, CAPSULE_SLOTS) {
            mask is_own = names[old] == deepest[k].name;
            history = vec4_of(vec3_select(is_own, histories[old].v, history.v),
                              is_own ? histories[old].w : history.w);
        }
        list_capsule_contacts(arrays, launch, &primitives, &deepest[k], history,
                              place + k * CLUSTER_PRIMITIVES);
    }
}

KERNEL(assemble_capsules)
{
    FOR_EACH (cluster, capsule_count(arrays, CAPSULE_CLUSTERS)) {
        list_near_capsules(arrays, launch, cluster);
        FOR_ROLLED (k, 3) {
            int count = count_with_corners(arrays, cluster, k + 1);
            for (int first = 0; first < count; first += LANES)
                assemble_primitives(arrays, launch, cluster, k + 1, first,
                                    first_lanes(count - first));
        }
    }
}

#endif
