/* The narrow phase of the implicit step: makes a term (contact_term.h) of each pair that touches.
 *
 * A step is long, and a normal that is frozen at its start would make a bump of every edge that a
 * vertex slides toward. So a pair is frozen where the guess would end, or else where it first comes
 * much too close. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_ASSEMBLE_CONTACTS_CL
#define TL_KERNELS_COLLISION_RESPONSE_ASSEMBLE_CONTACTS_CL

#include "kernels/collision/ccd/conservative_advancement.h"
#include "kernels/collision/response/contact_cache.cl"
#include "kernels/collision/response/contact_term.h"
#include "kernels/collision/response/stiffness_scale.h"
#include "kernels/collision/response/touching.h"

/* The cosine past which a normal has turned to the other side's back. */
#define TURNED_COSINE 0.2f

INLINE void select_proximity(mask chosen, const struct proximity *from, struct proximity *to)
{
    FOR_UNROLLED (k, 4)
        to->weight[k] = chosen ? from->weight[k] : to->weight[k];
    to->normal = vec3_select(chosen, from->normal, to->normal);
    to->distance = chosen ? from->distance : to->distance;
}

/* Moves `closest` on from the start of the step, in the lanes that are `open`, and sets the frozen
 * distance at the start. Returns the lanes that only pass each other by. */
INLINE mask freeze_pair(int kind, const struct pair_lanes *pair, mask open,
                        struct proximity *closest, real *before)
{
    struct window window;
    struct sweep sweep = sweep_of(kind, pair->point, pair->displacement, closest, &window);
    struct proximity frozen = *closest;
    mask hit = advance_to_impact(kind, &sweep, 0.5f * real_min(pair->thickness, closest->distance),
                                 open, &frozen);
    vec3 end[4];
    points_at(&sweep, (real)1.0f, end);
    struct proximity last = proximity_of(kind, end);
    select_proximity(!hit, &last, &frozen);
    mask moves_on = open & (vec3_dot(frozen.normal, closest->normal) > TURNED_COSINE);
    moves_on = moves_on & ((frozen.distance > TOUCHING * pair->thickness) | !hit);
    *before = moves_on ? vec3_dot(frozen.normal, weighted(frozen.weight, sweep.start))
                       : closest->distance;
    if (bits_of(sweep.in_window))
        leave_window(kind, &window, sweep.in_window & moves_on, frozen.weight);
    select_proximity(moves_on, &frozen, closest);
    return open & !hit & (last.distance > (1.0f + NEAR_SHARE) * pair->thickness);
}

INLINE real strength_of_pair(const struct arrays *arrays, const struct launch *launch, int kind,
                             const struct pair_lanes *pair)
{
    if (!launch->collision.has_weak_contact)
        return (real)1.0f;
    real sums[2] = {(real)0.0f, (real)0.0f};
    FOR_UNROLLED (k, 4) {
        real strength = strength_of(arrays->particle_info, &pair->indices[k]);
        sums[0] += is_first_side(kind, k) ? strength : (real)0.0f;
        sums[1] += is_first_side(kind, k) ? (real)0.0f : strength;
    }
    return real_min(sums[0] * sums[1] / (kind == PAIR_VERTEX_TRIANGLE ? 3.0f : 4.0f), (real)1.0f);
}

/* Sets all but the geometry. */
INLINE void describe_pair(const struct arrays *arrays, const struct launch *launch, int kind,
                          const struct pair_lanes *pair, const struct proximity *closest,
                          struct contact *contact)
{
    vec3 motion[4];
    FOR_UNROLLED (k, 4) {
        real inverse_mass = INVERSE_MASS(gather(arrays->position, &pair->indices[k]));
        contact->particle[k] = pair->indices[k];
        contact->inverse_mass[k] = inverse_mass;
        contact->weight[k] = inverse_mass > 0.0f ? closest->weight[k] : (real)0.0f;
        motion[k] =
            vec3_sub(pair->displacement[k], gather(arrays->compensation, &pair->indices[k]).v);
    }
    contact->motion = weighted(closest->weight, motion);
    contact->gap = pair->is_signed ? (real)0.0f : pair->thickness;
    contact->thickness = real_max(pair->thickness, (real)TINY);
    contact->friction = pair->friction;
    contact->strength = strength_of_pair(arrays, launch, kind, pair);
    contact->recovery_speed =
        ramp_at(gather_object_row(arrays, pair->object, OBJECT_OFFSET_SPEED).v,
                1.0f - contact->start_distance / contact->thickness);
}

/* Leaves the lanes without a force, and with what projection needs should it take over. */
INLINE void reset_pairs(const struct arrays *arrays, const struct pair_lanes *pair, real distance)
{
    vec3 zero = vec3_splat(0, 0, 0);
    scatter_where(arrays->pair_force, &pair->index, vec4_of(zero, (real)0.0f), pair->live);
    scatter_where(arrays->pair_anchor, &pair->index,
                  vec4_of(zero, real_min(distance, pair->thickness)), pair->live);
}

INLINE void assemble_pairs(const struct arrays *arrays, const struct launch *launch, int kind,
                           const struct pair_lanes *pair)
{
    struct contact contact;
    struct proximity closest;
    mask open = find_touching(arrays, launch, kind, pair, &closest);
    contact.history = gather(arrays->pair_force, &pair->index);
    contact.start_distance = closest.distance;
    reset_pairs(arrays, pair, closest.distance);
    open = open & !freeze_pair(kind, pair, open & !pair->is_signed, &closest, &contact.before);
    if (kind == PAIR_EDGE_EDGE)
        open = open & (parallel_fade(pair) > 0.0f);
    contact.normal = closest.normal;
    contact.after =
        contact.before + vec3_dot(closest.normal, weighted(closest.weight, pair->displacement));
    open = open & (contact.after < (1.0f + NEAR_SHARE) * pair->thickness);
    if (!bits_of(open))
        return;

    describe_pair(arrays, launch, kind, pair, &closest, &contact);
    struct contact_scale scale = scale_of_contact(arrays, launch, &contact, 4);
    struct contact_terms terms = linearise_contact(launch, &contact, &scale);
    terms.active = terms.active & open & (scale.mass < 0.1f / TINY);
    index4 keys[LANES];
    FOR_EACH_LANE (lane)
        keys[lane] = contact_key(kind, arrays->pair_indices[pair->index.lane[lane]]);
    list_contacts(arrays, &scale, &terms, kind == PAIR_VERTEX_TRIANGLE ? 1 : 2, keys, &pair->index);
    note_touching(arrays, launch, kind, pair, &closest, terms.active);
}

KERNEL(assemble_contacts)
{
    if (FRAME_COUNTERS->overflowed)
        return;
    FOR_ROLLED (kind, PAIR_KINDS) {
        int count = SUBSTEP_COUNTERS(launch->island.substep - 1)->active[kind];
        FOR_EACH_BATCH (i, count) {
            struct pair_lanes pair;
            pair.index = load_list(
                arrays->active_pair + (size_t)kind * launch->collision.pair_capacity, i, count);
            if (load_pairs(arrays, kind, count - i, &pair))
                assemble_pairs(arrays, launch, kind, &pair);
        }
    }
}

#endif
