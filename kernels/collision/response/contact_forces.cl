/* After the implicit step's solve: each contact's force (contact_term.h) and what follows from it.
 *
 * The part of a force that only stopped an approach is an *impact*. It is left out of the next
 * multiplier, or the sides would rebound. BDF2 would turn it into a rebound too, so what takes a
 * hard one loses its history: the particle, or its whole component where that is stiff enough to
 * stop as one. Where nothing holds the bodies, all of them lose it, which keeps their momentum.
 * So does all of a solid, since a mix of histories would speed one up as it rolls. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_CONTACT_FORCES_CL
#define TL_KERNELS_COLLISION_RESPONSE_CONTACT_FORCES_CL

#include "kernels/character/records.h"
#include "kernels/collision/response/contact_report.h"
#include "kernels/collision/response/term_outcome.h"
#include "kernels/implicit/ground.h"

/* m/s²: an impact over the mass that takes it. */
#define HARD_IMPACT 20.0f

enum impact_sum { SUM_IMPACT, SUM_STRUCK_MASS, SUM_STRUCK_ROWS };

/* u, for the solution in `direction`. */
INLINE scalar4 term_motion(const struct arrays *arrays, int term)
{
    index4 rows = arrays->term_rows[term];
    scalar4 b = term_values(arrays, term)[TERM_WEIGHTS];
    scalar4 sum = madd4(scale4(arrays->direction[rows.x], b.x), arrays->direction[rows.y], b.y);
    return madd4(madd4(sum, arrays->direction[rows.z], b.z), arrays->direction[rows.w], b.w);
}

/* A term's source is its pair, its slot of `capsule_force`, or -1 minus that of `shape_force`. */
INLINE GLOBAL scalar4 *history_of_term(const struct arrays *arrays, int term)
{
    int source = arrays->term_source[term];
    if (arrays->term_key[term].x == CAPSULE_KEY)
        return arrays->capsule_force + source;
    return source < 0 ? arrays->shape_force + (-1 - source) : arrays->pair_force + source;
}

KERNEL(update_multipliers)
{
    scalar share = launch->collision.has_history ? MULTIPLIER_SHARE : 1.0f;
    FOR_EACH (term, arrays->term_counts[COUNT_TERMS]) {
        GLOBAL const scalar4 *values = term_values(arrays, term);
        scalar4 normal = values[TERM_NORMAL], own = values[TERM_PUSH],
                motion = term_motion(arrays, term);
        scalar along = dot3(motion, normal), push = fmax(own.x - normal.w * along, (scalar)0);
        scalar4 friction =
            madd4(values[TERM_FORCE], madd4(motion, normal, -along), -values[TERM_FORCE].w);
        GLOBAL scalar4 *outcome = arrays->term_outcome + (size_t)term * OUTCOMES;
        outcome[OUTCOME_FORCE] = madd4(friction, normal, push);
        if (is_hold(arrays->term_key[term])) {
            outcome[OUTCOME_NORMAL] = SCALAR4(0.0f, 0.0f, HOLD_PUSH, 0.0f);
            if (arrays->term_source[term] >= 0)
                arrays->adhesion_force[arrays->term_source[term]] = outcome[OUTCOME_FORCE];
            continue;
        }
        scalar lasting = fmax(push - TERM_IMPACT(own), fmin(push, TERM_MULTIPLIER(own)));
        scalar4 history = madd4(kept_friction(friction, TERM_FRICTION(own) * push), normal, push);
        MULTIPLIER(history) = TERM_MULTIPLIER(own) + share * (lasting - TERM_MULTIPLIER(own));
        *history_of_term(arrays, term) = history;
        outcome[OUTCOME_NORMAL] = SCALAR4(push, lasting, own.x - normal.w * along, 0.0f);
    }
}

/* The object on the other side of a contact from one of its entries. */
INLINE int other_object(const struct arrays *arrays, int entry)
{
    index4 key = arrays->term_key[ENTRY_TERM(entry)];
    if (key.x < 0)
        return key.y;
    int kind = key.w < 0 ? PAIR_EDGE_EDGE : PAIR_VERTEX_TRIANGLE;
    return object_of_particle(arrays,
                              (unsigned)(is_first_side(kind, ENTRY_POINT(entry)) ? key.z : key.x));
}

/* Sums a row's contacts into its particle's force and load. Returns its impact. */
INLINE scalar sum_row_contacts(const struct arrays *arrays, const struct launch *launch, int row)
{
    int particle = arrays->row_particle[row];
    index4 range = arrays->row_entries[row];
    scalar4 force = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
    scalar impact = 0.0f, load = 0.0f, all = TINY;
    bool is_held = false;
    for (int e = FIRST_ENTRY(range); e < END_ENTRY(range); e++) {
        GLOBAL const scalar4 *outcome =
            arrays->term_outcome + (size_t)ENTRY_TERM(arrays->entry[e]) * OUTCOMES;
        scalar4 normal = outcome[OUTCOME_NORMAL];
        scalar weight = arrays->entry_weight[e];
        force = madd4(force, outcome[OUTCOME_FORCE], weight);
        is_held |= SIGNED_PUSH(normal) == HOLD_PUSH;
        if (WHOLE_PUSH(normal) == 0.0f)
            continue;
        report_contact(arrays, (unsigned)particle, other_object(arrays, arrays->entry[e]));
        impact += fabs(weight) * (WHOLE_PUSH(normal) - LASTING_PUSH(normal));
        load += fabs(weight) * LASTING_PUSH(normal);
        all += fabs(weight);
    }
    if (particle >= 0)
        arrays->contact_load[particle] = load / all;
    if (FIRST_ENTRY(range) == END_ENTRY(range))
        return 0.0f;
    if (is_held) /* or its piece would be taken to spin freely */
        atomic_max((GLOBAL int *)(arrays->contact_report + particle), 1);
    scalar inverse_mass = INVERSE_MASS(arrays->position[particle]);
    force.w = 0.0f;
    arrays->contact_force[particle] = madd4(arrays->contact_force[particle], force,
                                            inverse_mass / (scalar)launch->island.substeps);
    if (impact * inverse_mass > HARD_IMPACT)
        IS_STRUCK(arrays->start_velocity[particle]) = 1.0f;
    return impact;
}

KERNEL(sum_contact_forces)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    FOR_GROUP (i, group->members * BLOCK) {
        int row = group->first_block * BLOCK + i;
        *ROW_VALUE(row, ROW_TERM) = sum_row_contacts(arrays, launch, row);
    }
    scalar impact = sum_of_rows(arrays, group);
    FOR_ROWS (row, group) {
        lane_index which = particles_of_rows(arrays, row);
        real inverse_mass = INVERSE_MASS(gather(arrays->position, &which));
        STORE(ROW_VALUE(row, ROW_OTHER_TERM),
              LOAD(ROW_VALUE(row, ROW_TERM)) * inverse_mass > HARD_IMPACT ? (real)1.0f
                                                                          : (real)0.0f);
        STORE(ROW_VALUE(row, ROW_TERM),
              LOAD(ROW_VALUE(row, ROW_IS_FREE)) / real_max(inverse_mass, (real)TINY));
    }
    scalar mass = sum_of_rows(arrays, group), struck = sum_of_field(arrays, group, ROW_OTHER_TERM);
    if (LOCAL_ID == 0) {
        partial_sums(arrays, launch, SUM_SPARE + SUM_IMPACT)[arrays->group] = impact;
        partial_sums(arrays, launch, SUM_SPARE + SUM_STRUCK_MASS)[arrays->group] = mass;
        partial_sums(arrays, launch, SUM_SPARE + SUM_STRUCK_ROWS)[arrays->group] = struck;
    }
}

KERNEL(mark_struck_components)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    scalar impact = sum_of_component(arrays, launch, group, SUM_SPARE + SUM_IMPACT);
    scalar mass = sum_of_component(arrays, launch, group, SUM_SPARE + SUM_STRUCK_MASS);
    scalar struck = sum_of_system(arrays, launch, group, SUM_SPARE + SUM_STRUCK_ROWS);
    scalar inertia = sum_of_system(arrays, launch, group, SUM_INERTIA);
    bool is_free = sum_of_system(arrays, launch, group, SUM_TRANSLATION) < 2 * inertia;
    bool is_whole = impact > HARD_IMPACT * mass || (is_free && struck > 0.0f);
    bool is_struck = sum_of_component(arrays, launch, group, SUM_SPARE + SUM_STRUCK_ROWS) > 0.0f;
    FOR_GROUP (i, is_whole || is_struck ? group->members * BLOCK : 0) {
        int particle = arrays->row_particle[group->first_block * BLOCK + i];
        if (particle >= 0 &&
            (is_whole ||
             object_flags(arrays, object_of_particle(arrays, (unsigned)particle)) & OBJECT_SOLID))
            IS_STRUCK(arrays->start_velocity[particle]) = 1.0f;
    }
}

#endif
