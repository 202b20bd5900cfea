/* Candidate pairs: reading them into SIMD lanes, and listing them.
 *
 * A pair is a vertex and a triangle, or two edges. Each kind has its own half of every pair array.
 * A pair that the broad phase removes is retired: it stays as a hole until the next full rebuild.
 */
#ifndef TL_KERNELS_COLLISION_PAIRS_H
#define TL_KERNELS_COLLISION_PAIRS_H

#include "kernels/collision/corrections.h"
#include "kernels/collision/filter.h"
#include "kernels/collision/response/solid_self_contact.h"

/* A share of a pair's thickness. Sides that are closer than this have no reliable normal. */
#define TOUCHING 5e-4f
/* Sides that would end a step within this share of the thickness from their gap make a contact. */
#define NEAR_SHARE 0.2f

/* Each kind's count of the pairs that may touch in this step, and of its CCD candidates. */
#define ACTIVE_PAIRS (SUBSTEP_COUNTERS(launch->collision.step - 1)->active)
#define CCD_CANDIDATES (SUBSTEP_COUNTERS(launch->collision.step)->candidates)

struct pair_lanes {
    lane_index index, indices[4];
    mask live;              /* the lane holds a pair that is not retired */
    mask is_signed, is_lip; /* see solid_self_contact.h */
    vec3 point[4], displacement[4];
    real inverse_mass[4];
    real thickness, friction, layer_bias;
    real object; /* whose offset_speed applies */
};

INLINE int pairs_listed(const struct arrays *arrays, const struct launch *launch, int kind)
{
    return min(FRAME_COUNTERS->pairs[kind], launch->collision.pair_capacity);
}

INLINE bool is_retired(index4 indices)
{
    return indices.x == indices.w;
}

INLINE bool is_first_side(int kind, int point)
{
    return point < (kind == PAIR_VERTEX_TRIANGLE ? 1 : 2);
}

/* Reads a list from `first` on. Lanes past its end repeat its last entry. */
INLINE lane_index load_list(GLOBAL const int *list, int first, int count)
{
    lane_index index;
    FOR_EACH_LANE (lane)
        index.lane[lane] = (unsigned)list[min(first + lane, count - 1)];
    return index;
}

/* Loads the pairs at `pair->index`. Returns whether any of the first `count` lanes is live. */
INLINE bool load_pairs(const struct arrays *arrays, int kind, int count, struct pair_lanes *pair)
{
    struct pair_material material =
        unpack_pair_material(gather(arrays->pair_material, &pair->index));
    pair->thickness = material.thickness;
    pair->friction = material.friction;
    pair->object = material.object;
    pair->is_signed = material.layer_bias >= SIGNED_PAIR;
    pair->is_lip = material.layer_bias == LIP_PAIR;
    real bias = pair->layer_bias = pair->is_signed ? (real)0.0f : material.layer_bias;
    pair->live = first_lanes(count) & (pair->thickness > 0.0f);
    if (!bits_of(pair->live))
        return false;
    FOR_EACH_LANE (lane) {
        GLOBAL const int *indices =
            (GLOBAL const int *)(arrays->pair_indices + pair->index.lane[lane]);
        FOR_UNROLLED (k, 4)
            pair->indices[k].lane[lane] = (unsigned)indices[k];
    }
    FOR_UNROLLED (k, 4) {
        vec4 position = gather(arrays->position, &pair->indices[k]),
             displacement = gather(arrays->displacement, &pair->indices[k]);
        pair->point[k] = position.v;
        pair->inverse_mass[k] =
            INVERSE_MASS(position) * layer_share(is_first_side(kind, k) ? bias : -bias);
        pair->displacement[k] = displacement.v;
    }
    return true;
}

INLINE bool load_listed_pairs(const struct arrays *arrays, const struct launch *launch, int kind,
                              GLOBAL const int *list, int first, int count, struct pair_lanes *pair)
{
    list += (size_t)kind * launch->collision.pair_capacity;
    lane_index next = load_list(list, first + LANES, count);
    FOR_EACH_LANE (lane) {
        fetch_soon(arrays->pair_indices + next.lane[lane], 1);
        fetch_soon(arrays->pair_material + next.lane[lane], 1);
    }
    pair->index = load_list(list, first, count);
    return load_pairs(arrays, kind, count - first, pair);
}

/* Loads each batch of a list's live pairs into `pair`. `counts` has each kind's, and BATCH_LOOP is
 * one of the loops over batches in kernels/launch/work.h. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `kind` is a name being declared */
#define FOR_LISTED_PAIRS(BATCH_LOOP, kind, pair, list, counts)                                     \
    FOR_ROLLED (kind, PAIR_KINDS)                                                                  \
        BATCH_LOOP(first_, (counts)[kind])                                                         \
    if (load_listed_pairs(arrays, launch, kind, list, first_, (counts)[kind], pair))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether this substep is the last of its step. */
INLINE bool ends_step(const struct launch *launch)
{
    return launch->collision.step_done + 1 == launch->collision.step_substeps;
}

/* Pairs that wait to be appended to a list. A CPU's core appends many at once, or two would contend
 * for the counter and for the list's cache lines. */
enum { MOST_WAITING = LANES > 1 ? 32 * LANES : 1 };

struct appender {
    GLOBAL int *list, *count;
    int waiting, pairs[MOST_WAITING];
};

INLINE void start_appender(struct appender *appender, GLOBAL int *list, GLOBAL int *count)
{
    appender->list = list;
    appender->count = count;
    appender->waiting = 0;
}

INLINE void flush_appender(struct appender *appender)
{
    int place = appender->waiting > 0 ? atomic_add(appender->count, appender->waiting) : 0;
    for (int i = 0; i < MOST_WAITING && i < appender->waiting; i++)
        appender->list[place + i] = appender->pairs[i];
    appender->waiting = 0;
}

INLINE void append_lanes(struct appender *appender, const lane_index *index, mask chosen)
{
    FOR_EACH_BIT (lane, bits_of(chosen))
        appender->pairs[appender->waiting++ % MOST_WAITING] = (int)index->lane[lane];
    if (appender->waiting + LANES > MOST_WAITING)
        flush_appender(appender);
}

#endif
