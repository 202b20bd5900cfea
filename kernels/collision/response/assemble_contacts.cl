/* The implicit step makes a term (contact_term.h) of each frozen pair (narrow_phase.h). */
#ifndef TL_KERNELS_COLLISION_RESPONSE_ASSEMBLE_CONTACTS_CL
#define TL_KERNELS_COLLISION_RESPONSE_ASSEMBLE_CONTACTS_CL

#include "kernels/collision/response/contact_cache.cl"
#include "kernels/collision/response/contact_term.h"
#include "kernels/collision/response/narrow_phase.h"

/* Sets all but the history. */
INLINE void describe_pair(const struct arrays *arrays, const struct launch *launch, int kind,
                          const struct pair_lanes *pair, const struct frozen_pair *frozen,
                          struct contact *contact)
{
    vec3 motion[4];
    FOR_UNROLLED (k, 4) {
        real inverse_mass = INVERSE_MASS(gather(arrays->position, &pair->indices[k]));
        contact->particle[k] = pair->indices[k];
        contact->inverse_mass[k] = inverse_mass;
        contact->weight[k] = inverse_mass > 0.0f ? frozen->closest.weight[k] : (real)0.0f;
        motion[k] =
            vec3_sub(pair->displacement[k], gather(arrays->compensation, &pair->indices[k]).v);
    }
    contact->normal = frozen->closest.normal;
    contact->start_distance = frozen->start_distance;
    contact->before = frozen->before;
    contact->after = frozen->after;
    contact->motion = weighted(frozen->closest.weight, motion);
    contact->gap = real_max(limited_gap(arrays, launch, pair, frozen->gap, frozen->start_distance),
                            (real)0.0f);
    contact->thickness = real_max(pair->thickness, (real)TINY);
    contact->friction = pair->friction;
    contact->strength = strength_of_pair(arrays, launch, kind, pair);
    contact->recovery_speed = pair_recovery_speed(arrays, pair, frozen->start_distance);
}

/* A solve that resumes (trial_move.cl) knows the step's move better than the guess does. */
INLINE mask freeze_along_move(const struct arrays *arrays, const struct launch *launch, int kind,
                              const struct pair_lanes *pair, struct frozen_pair *frozen)
{
    struct pair_lanes moved = *pair;
    FOR_UNROLLED (k, 4) {
        if (!launch->linear.resumes)
            continue;
        mask is_body = LOAD((const int *)pair->indices[k].lane) < launch->body_particles;
        moved.displacement[k] =
            vec3_add(pair->displacement[k],
                     vec3_select(is_body, gather(arrays->solution, &pair->indices[k]).v,
                                 vec3_splat(0, 0, 0)));
    }
    mask open = freeze_pairs(arrays, launch, kind, &moved, frozen);
    frozen->after = frozen->before + vec3_dot(frozen->closest.normal,
                                              weighted(frozen->closest.weight, pair->displacement));
    return open;
}

INLINE void assemble_pairs(const struct arrays *arrays, const struct launch *launch, int kind,
                           const struct pair_lanes *pair)
{
    struct contact contact;
    struct frozen_pair frozen;
    mask open = freeze_along_move(arrays, launch, kind, pair, &frozen);
    contact.history = gather(arrays->pair_force, &pair->index);
    release_pairs(arrays, pair, frozen.start_distance, pair->live);
    if (!bits_of(open))
        return;

    describe_pair(arrays, launch, kind, pair, &frozen, &contact);
    struct contact_scale scale = scale_of_contact(arrays, launch, &contact, 4);
    struct contact_terms terms = linearise_contact(launch, &contact, &scale);
    terms.active = terms.active & open & has_free_particle(&scale);
    index4 keys[LANES];
    FOR_EACH_LANE (lane)
        keys[lane] = contact_key(kind, arrays->pair_indices[pair->index.lane[lane]]);
    list_contacts(arrays, &scale, &terms, kind == PAIR_VERTEX_TRIANGLE ? 1 : 2, keys, &pair->index);
    note_touching(arrays, launch, kind, pair, &frozen, terms.active);
}

KERNEL(assemble_contacts)
{
    if (FRAME_COUNTERS->overflowed)
        return;
    struct pair_lanes pair;
    FOR_LISTED_PAIRS (FOR_EACH_BATCH, kind, &pair, arrays->active_pair, ACTIVE_PAIRS)
        assemble_pairs(arrays, launch, kind, &pair);
}

#endif
