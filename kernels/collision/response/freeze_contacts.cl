/* Projection lists each frozen pair (narrow_phase.h) in a step's first substep, with all that
 * solve_contacts.cl needs of it. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_FREEZE_CONTACTS_CL
#define TL_KERNELS_COLLISION_RESPONSE_FREEZE_CONTACTS_CL

#include "kernels/collision/response/narrow_phase.h"

/* Turns the substep's displacements into a guess at the step's, and returns the last substep's in
 * `last`. A free particle's displacement has its load in it, which contact is about to take out. */
INLINE void guess_step(const struct arrays *arrays, const struct launch *launch,
                       struct pair_lanes *pair, vec3 *last)
{
    real later = (real)(scalar)(launch->collision.step_substeps - 1);
    FOR_UNROLLED (k, 4) {
        last[k] =
            vec3_scale(gather(arrays->velocity, &pair->indices[k]).v, (real)launch->island.dt);
        pair->displacement[k] = vec3_madd(
            pair->displacement[k],
            vec3_select(pair->inverse_mass[k] > 0.0f, last[k], pair->displacement[k]), later);
    }
}

/* The frozen distance is true where the pair was frozen, and too small before. The difference fades
 * as the sides go that way, and not with time, so a wrong guess pushes nothing. Returns the way
 * over its squared length. */
INLINE vec3 progress_gradient(const struct pair_lanes *pair, const struct frozen_pair *frozen)
{
    real whole = frozen->after - frozen->before, part = frozen->closest.distance - frozen->before;
    real time = real_abs(part) < real_abs(whole) ? real_abs(part / whole) : (real)1.0f;
    vec3 way = vec3_scale(weighted(frozen->closest.weight, pair->displacement), time);
    real least = TOUCHING * pair->thickness;
    return vec3_scale(way, 1.0f / (vec3_dot(way, way) + least * least + TINY));
}

INLINE void set_vector(real *fields, vec3 vector)
{
    fields[0] = vector.x;
    fields[1] = vector.y;
    fields[2] = vector.z;
}

/* Past the capacity they are only counted, and the host repeats the frame with more room. */
INLINE void list_frozen(const struct arrays *arrays, const struct launch *launch,
                        const struct pair_lanes *pair, const real *fields, mask chosen)
{
    scalar values[FROZEN_FIELDS][LANES];
    FOR_UNROLLED (field, FROZEN_FIELDS)
        STORE(values[field], fields[field]);
    int place =
        atomic_add(&SUBSTEP_COUNTERS(launch->collision.step)->frozen, COUNT_BITS(bits_of(chosen)));
    FOR_EACH_BIT (lane, bits_of(chosen)) {
        if (place >= FROZEN_CAPACITY(launch->collision.pair_capacity))
            return;
        GLOBAL scalar *own = arrays->frozen + BLOCK_INDEX(place, 0, FROZEN_FIELDS);
        FOR_UNROLLED (field, FROZEN_FIELDS)
            own[(size_t)field * BLOCK] = values[field][lane];
        FOR_UNROLLED (k, 4)
            arrays->frozen_indices[BLOCK_INDEX(place, k, 4)] = (int)pair->indices[k].lane[lane];
        arrays->frozen_source[place++] = (int)pair->index.lane[lane];
    }
}

INLINE void freeze_listed(const struct arrays *arrays, const struct launch *launch, int kind,
                          struct pair_lanes *pair)
{
    vec3 last[4];
    struct frozen_pair frozen;
    guess_step(arrays, launch, pair, last);
    mask open = freeze_pairs(arrays, launch, kind, pair, &frozen);
    release_pairs(arrays, pair, frozen.start_distance, pair->live & !open);
    if (!bits_of(open))
        return;
    vec4 anchor = gather(arrays->pair_anchor, &pair->index);
    real distance = frozen.start_distance,
         gap = limited_gap(arrays, launch, pair, anchor_gap(anchor), distance);
    vec3 normal = frozen.closest.normal, moved = weighted(frozen.closest.weight, last);
    /* A smaller gap is the same as a larger distance, and the pair's own gap is what it keeps. */
    real spared = pair->is_signed ? (real)0.0f : pair->thickness - frozen.gap;
    real fields[FROZEN_FIELDS];
    FOR_UNROLLED (k, 4)
        fields[FROZEN_WEIGHT + k] = frozen.closest.weight[k];
    set_vector(fields + FROZEN_NORMAL, normal);
    fields[FROZEN_BEFORE] = frozen.before + spared;
    fields[FROZEN_OFFSET] = distance - frozen.before;
    set_vector(fields + FROZEN_PROGRESS, progress_gradient(pair, &frozen));
    fields[FROZEN_THICKNESS] = pair->thickness;
    fields[FROZEN_FRICTION] = pair->friction;
    fields[FROZEN_LAYER_BIAS] = pair->is_signed ? (real)SIGNED_PAIR : pair->layer_bias;
    fields[FROZEN_FADE] = frozen.fade;
    set_vector(fields + FROZEN_SLIP, vec3_add(anchor.v, moved));
    fields[FROZEN_GAP] = gap;
    fields[FROZEN_SPLIT_WEIGHT] = gather_reals(arrays->pair_weight, &pair->index);
    fields[FROZEN_LAST_DISTANCE] = distance + spared - vec3_dot(normal, moved);
    fields[FROZEN_RECOVERY] = launch->island.dt * pair_recovery_speed(arrays, pair, gap);
    fields[FROZEN_STRENGTH] = strength_of_pair(arrays, launch, kind, pair);
    list_frozen(arrays, launch, pair, fields, open);
    note_touching(arrays, launch, kind, pair, &frozen, open);
}

KERNEL(freeze_contacts)
{
    FOR_EACH (i, launch->all_particles)
        arrays->step_move[i] = SCALAR4(0.0f, 0.0f, 0.0f, INVERSE_MASS(arrays->position[i]));
    if (FRAME_COUNTERS->overflowed)
        return;
    struct pair_lanes pair;
    FOR_LISTED_PAIRS (FOR_EACH_BATCH, kind, &pair, arrays->active_pair, ACTIVE_PAIRS)
        freeze_listed(arrays, launch, kind, &pair);
}

#endif
