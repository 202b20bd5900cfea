/* Adhesion ("stickiness") in the implicit step: a hold (kernels/collision/response/hold_term.h) at
 * each particle's bond or closest contact. restitution_adhesion.cl has the law.
 *
 * A bond is a stiff spring to its point. Weaker adhesion works as friction does: it keeps its force
 * from step to step, so that it does not creep, and that force is limited. */
#ifndef TL_KERNELS_FORCES_ASSEMBLE_ADHESION_CL
#define TL_KERNELS_FORCES_ASSEMBLE_ADHESION_CL

#include "kernels/collision/response/hold_term.h"
#include "kernels/forces/adhesion.h"

/* 1/s²: a bond's least stiffness over the mass. A pull of 200 times the weight stretches it 10 µm.
 */
#define BOND_STIFFNESS 2e8f

/* `limit` is the most that adhesion can accelerate the particle by, in the lanes without a bond. */
INLINE void assemble_holds(const struct arrays *arrays, const struct launch *launch, int i,
                           const struct contact_corrections *corrections, mask bonded, real limit,
                           vec3 last_force)
{
    lane_index run = lane_index_from(i + LANE_NUMBERS);
    real weight[4] = {(real)1.0f, -corrections->weights.x, -corrections->weights.y,
                      -corrections->weights.z};
    struct contact hold;
    FOR_UNROLLED (k, 4)
        set_held_particle(arrays, &hold, k, k == 0 ? &run : &corrections->corners[k - 1],
                          corrections->live ? weight[k] : (real)0.0f);
    hold.normal = vec3_scale(corrections->normal, (real)-1.0f);
    struct contact_scale scale = scale_of_contact(arrays, launch, &hold, 4);
    real mass = has_free_particle(&scale) ? scale.mass : (real)0.0f;
    real stiffness = has_free_particle(&scale) ? least_penalty(launch, &scale) : (real)0.0f;
    stiffness = bonded ? real_max(stiffness, BOND_STIFFNESS * mass) : stiffness;
    limit *= mass;
    /* A new hold starts with the particle's load, or it would slip for a step. */
    vec3 load =
        holding_part(vec3_scale(load_run(arrays->load + i).v, (real)-1.0f), corrections->normal);
    last_force = vec3_select(vec3_dot(last_force, last_force) > 0.0f, last_force, load);
    vec3 trial = vec3_madd(vec3_clamp_length(last_force, bonded ? (real)0.0f : limit),
                           corrections->change, stiffness);
    vec3 later = vec3_madd(trial, scale.change,
                           vec3_length(last_force) < 0.99f * limit ? (real)0.0f : -stiffness);
    real share = bonded ? (real)1.0f
                        : secant_share(holding_part(trial, corrections->normal),
                                       holding_part(later, corrections->normal), limit);
    stiffness *= real_max(share, (real)LEAST_TANGENTIAL_SHARE);
    struct contact_terms terms = hold_terms(&hold, &scale, corrections->live,
                                            vec3_scale(trial, share), stiffness, stiffness);
    index4 keys[LANES];
    lane_index objects = lane_index_from(corrections->object);
    FOR_EACH_LANE (lane)
        keys[lane] = INDEX4(HOLD_KEY - (i + lane), ADHESION_KEY, (int)objects.lane[lane], 0);
    list_contacts(arrays, &scale, &terms, 1, keys, &run);
}

/* The share of the step before the particle has left the surface. */
INLINE real share_in_reach(const struct closest_contact *closest)
{
    real room = real_max(closest->reach - closest->gap, (real)0.0f);
    return room / (real_max(vec3_dot(closest->displacement, closest->normal), room) + TINY);
}

KERNEL(assemble_adhesion)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        struct closest_contact closest;
        struct contact_corrections corrections = find_bonds(arrays, launch, i, &closest);
        mask bonded = corrections.live;
        real sum = run_restitution_material(arrays, i).stickiness + closest.other.stickiness;
        /* It pulls only beyond the gap, so that it does not work against the contact. */
        add_closest(
            &closest, closest.found & (sum > 0.0f),
            vec3_madd(vec3_scale(closest.displacement, (real)-1.0f), closest.normal, -closest.gap),
            &corrections);
        vec3 none = vec3_splat(0, 0, 0), last_force = launch->collision.has_history
                                                          ? load_run(arrays->adhesion_force + i).v
                                                          : none;
        store_run(arrays->adhesion_force + i, vec4_of(none, (real)0.0f));
        if (bits_of(corrections.live))
            assemble_holds(arrays, launch, i, &corrections, bonded,
                           sticky_acceleration(sum) * share_in_reach(&closest), last_force);
    }
}

#endif
