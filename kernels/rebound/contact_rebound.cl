/* Restitution ("bounce") of single contacts in the implicit step: Newton's impact law,
 * v_n' = −e v_n, with Coulomb friction, at each contact that the step has closed.
 *
 * The impulses are a few Jacobi iterations with mass splitting, and change only velocities. As a
 * part of the step's move they would kink cloth further than the linearised solve can see, which
 * adds energy. energy_limit.cl then bounds them.
 *
 * A solid stores an impact over many steps. So its contacts with colliders and with other solids
 * are only described here, for solid_rebound.cl. */
#ifndef TL_KERNELS_REBOUND_CONTACT_REBOUND_CL
#define TL_KERNELS_REBOUND_CONTACT_REBOUND_CL

#include "kernels/collision/response/contact_forces.cl"
#include "kernels/forces/records.h"
#include "kernels/rebound/records.h"

/* The share of a step's approach within which the solve leaves a contact's distance in doubt. */
#define CLOSED_SHARE 0.02f

#define ZERO4 SCALAR4(0.0f, 0.0f, 0.0f, 0.0f)
#define REBOUND_APPROACH(sides) ((sides).z) /* m/s, or 0 where it has no rebound of its own */
#define TERM_BOUNCE(kinematic) ((kinematic).w)

/* The free particles' part of a term's relative velocity. */
INLINE scalar4 term_velocity(const struct arrays *arrays, int term)
{
    index4 rows = arrays->term_rows[term];
    scalar4 b = term_values(arrays, term)[TERM_WEIGHTS];
    scalar4 sum = scale4(arrays->velocity[arrays->row_particle[rows.x]], b.x);
    sum = madd4(sum, arrays->velocity[arrays->row_particle[rows.y]], b.y);
    sum = madd4(sum, arrays->velocity[arrays->row_particle[rows.z]], b.z);
    return madd4(sum, arrays->velocity[arrays->row_particle[rows.w]], b.w);
}

struct contact_sides {
    int solid[2];
    scalar bounce[2], stickiness;
    scalar4 free_motion; /* m: the free particles' part of the term's motion, at the guess */
};

INLINE void add_to_side(const struct arrays *arrays, int particle, int side, scalar weight,
                        scalar share, struct contact_sides *sides)
{
    if (arrays->rebound_settings->has_bounce) {
        sides->bounce[side] += share * arrays->surface_material[particle].x;
        sides->stickiness += share * arrays->surface_material[particle].y;
    }
    if (weight == 0.0f)
        return;
    int solid = arrays->rebound_settings->solids > 0 ? arrays->solid_of[particle] : -1;
    sides->solid[side] = solid < 0 ? SIDE_OTHER : solid;
    sides->free_motion =
        madd4(sides->free_motion,
              madd4(arrays->displacement[particle], arrays->compensation[particle], -1.0f), weight);
}

/* A term has no weights for kinematic particles, so a side's material is its particles' mean. */
INLINE struct contact_sides sides_of_term(const struct arrays *arrays, int term)
{
    struct contact_sides sides = {{SIDE_KINEMATIC, SIDE_KINEMATIC}, {0.0f, 0.0f}, 0.0f, ZERO4};
    index4 key = arrays->term_key[term];
    scalar4 b = term_values(arrays, term)[TERM_WEIGHTS];
    if (is_hold(key))
        return sides;
    if (key.x == CAPSULE_KEY) {
        /* A character's capsules have no bounce, so the material's share is 0. */
        index4 rows = arrays->term_rows[term];
        add_to_side(arrays, arrays->row_particle[rows.x], 0, b.x, 0.0f, &sides);
        add_to_side(arrays, arrays->row_particle[rows.y], 0, b.y, 0.0f, &sides);
        add_to_side(arrays, arrays->row_particle[rows.z], 0, b.z, 0.0f, &sides);
        return sides;
    }
    if (key.x < 0) {
        add_to_side(arrays, arrays->row_particle[arrays->term_rows[term].x], 0, b.x, 1.0f, &sides);
        if (arrays->rebound_settings->has_bounce) {
            sides.bounce[1] = arrays->force_parameters[key.y].bounce;
            sides.stickiness += arrays->force_parameters[key.y].stickiness;
        }
        return sides;
    }
    bool is_edges = key.w < 0;
    scalar share = is_edges ? 0.5f : (scalar)1 / 3;
    add_to_side(arrays, key.x, 0, b.x, is_edges ? share : 1.0f, &sides);
    add_to_side(arrays, key.y, is_edges ? 0 : 1, b.y, share, &sides);
    add_to_side(arrays, key.z, 1, b.z, share, &sides);
    add_to_side(arrays, is_edges ? -1 - key.w : key.w, 1, b.w, share, &sides);
    return sides;
}

/* Before the solve, while `displacement` is the guess. */
KERNEL(describe_rebounds)
{
    FOR_EACH (term, arrays->term_counts[COUNT_TERMS]) {
        struct contact_sides sides = sides_of_term(arrays, term);
        GLOBAL const scalar4 *values = term_values(arrays, term);
        scalar bounce = fmax(sides.bounce[0], sides.bounce[1]) *
                        fmax(1.0f - sides.stickiness / BONDING_STICKINESS, (scalar)0);
        scalar4 kinematic = scale4(madd4(arrays->term_guess[term], sides.free_motion, -1.0f),
                                   1.0f / launch->island.dt);
        scalar approach =
            -dot3(madd4(term_velocity(arrays, term), kinematic, 1.0f), values[TERM_NORMAL]);
        bool rebounds = bounce > 0.0f && approach > MIN_BOUNCE_SPEED &&
                        TERM_IMPACT(values[TERM_PUSH]) > 0.0f &&
                        (sides.solid[0] == SIDE_OTHER || sides.solid[1] == SIDE_OTHER);
        kinematic.w = bounce;
        arrays->term_change[term] = ZERO4;
        arrays->term_kinematic[term] = kinematic;
        arrays->term_sides[term] = SCALAR4((scalar)sides.solid[0], (scalar)sides.solid[1],
                                           rebounds ? approach : 0.0f, 0.0f);
    }
}

/* N: a term's force, were it closer by CLOSED_SHARE. */
INLINE scalar closed_force(const struct arrays *arrays, int term)
{
    scalar4 normal = term_values(arrays, term)[TERM_NORMAL];
    scalar slack = CLOSED_SHARE * fmax(-dot3(arrays->term_guess[term], normal), (scalar)0);
    return fmax(SIGNED_PUSH(arrays->term_outcome[(size_t)term * OUTCOMES + OUTCOME_NORMAL]) +
                    normal.w * slack,
                (scalar)0);
}

INLINE bool is_rebounding(const struct arrays *arrays, int term)
{
    return REBOUND_APPROACH(arrays->term_sides[term]) > 0.0f && closed_force(arrays, term) > 0.0f;
}

KERNEL(split_rebound_masses)
{
    FOR_EACH (row, launch->linear.row_count) {
        index4 range = arrays->row_entries[row];
        scalar sum = 0.0f;
        scalar4 frame = ZERO4;
        for (int e = FIRST_ENTRY(range); e < END_ENTRY(range); e++) {
            int term = ENTRY_TERM(arrays->entry[e]);
            if (!is_rebounding(arrays, term))
                continue;
            sum += fabs(arrays->entry_weight[e]);
            frame = madd4(frame, arrays->term_kinematic[term], -arrays->entry_weight[e]);
        }
        arrays->rebound_frame[row] = scale4(frame, 1.0f / (sum + TINY));
        arrays->rebound_change[row] = ZERO4;
        arrays->split_inverse_mass[row] =
            sum > 0.0f ? sum * INVERSE_MASS(arrays->position[arrays->row_particle[row]]) : 0.0f;
    }
}

/* Updates a term's whole change of velocity, and returns the impulse that this adds. The solve had
 * no friction for a new contact, so that of the whole impact acts here. */
INLINE scalar4 rebound_impulse(const struct arrays *arrays, int term)
{
    GLOBAL const scalar4 *values = term_values(arrays, term);
    scalar4 normal = values[TERM_NORMAL], b = values[TERM_WEIGHTS];
    scalar4 kinematic = arrays->term_kinematic[term], old = arrays->term_change[term];
    scalar approach = REBOUND_APPROACH(arrays->term_sides[term]);
    scalar aim = TERM_BOUNCE(kinematic) * approach;
    scalar4 wanted = madd4(old, madd4(term_velocity(arrays, term), kinematic, 1.0f), -1.0f);
    scalar along = dot3(wanted, normal);
    scalar4 change = madd4(kept_friction(madd4(wanted, normal, -along),
                                         TERM_FRICTION(values[TERM_PUSH]) * (approach + aim)),
                           normal, fmax(along + aim, (scalar)0));
    change.w = 0.0f;
    arrays->term_change[term] = change;
    index4 rows = arrays->term_rows[term];
    GLOBAL const scalar *split = arrays->split_inverse_mass;
    return scale4(madd4(change, old, -1.0f),
                  1.0f / (fabs(b.x) * split[rows.x] + fabs(b.y) * split[rows.y] +
                          fabs(b.z) * split[rows.z] + fabs(b.w) * split[rows.w] + TINY));
}

KERNEL(find_rebound_impulses)
{
    (void)launch;
    FOR_EACH (term, arrays->term_counts[COUNT_TERMS])
        arrays->term_impulse[term] =
            is_rebounding(arrays, term) ? rebound_impulse(arrays, term) : ZERO4;
}

/* BDF2's history holds only differences of velocity, so it takes no part in the change. */
KERNEL(apply_rebound_impulses)
{
    FOR_EACH (row, launch->linear.row_count) {
        if (arrays->split_inverse_mass[row] == 0.0f)
            continue;
        index4 range = arrays->row_entries[row];
        int i = arrays->row_particle[row];
        scalar4 impulse = ZERO4;
        for (int e = FIRST_ENTRY(range); e < END_ENTRY(range); e++)
            impulse = madd4(impulse, arrays->term_impulse[ENTRY_TERM(arrays->entry[e])],
                            arrays->entry_weight[e]);
        scalar4 change = scale4(impulse, INVERSE_MASS(arrays->position[i]));
        arrays->velocity[i] = madd4(arrays->velocity[i], change, 1.0f);
        arrays->rebound_change[row] = madd4(arrays->rebound_change[row], change, 1.0f);
    }
}

#endif
