/* How a kernel gets its arrays, and the loops that divide its work among work-items.
 *
 * On a CPU device and on the reference, a work-group is one work-item that loops over a contiguous
 * range. On a GPU the work-items interleave, so that their reads coalesce. */
#ifndef TL_KERNELS_LAUNCH_WORK_H
#define TL_KERNELS_LAUNCH_WORK_H

#include "kernels/launch/blocks.h"
#include "kernels/launch/counters.h"
#include "kernels/launch/launch.h"
#include "kernels/simd/gather.h"

/* The mid phase's boxes of a cluster's vertices, triangles and two blocks of edges, as SoA. */
enum {
    LEAF_VERTICES,
    LEAF_TRIANGLES,
    LEAF_EDGES,
    LEAF_BLOCKS = 4,
    BOX_FIELDS = 12,
    BOX_CORNERS = 4
};

struct leaf {
    int box[BOX_CORNERS][LEAF_BLOCKS * BLOCK]; /* see collision/broad_phase/leaf_boxes.h */
    int indices[3][LEAF_BLOCKS * BLOCK];
};

/* A work-group's local memory. */
union scratch {
    struct leaf leaves[2];
    int counts[64];
    scalar sums[16 * BLOCK];
};

/* On the host this has every module's arrays, and in an OpenCL program those that it names. Only
 * the arrays that the running kernel's TL_KERNEL row lists are set. A module's own type goes by its
 * struct tag in its row, since it is defined only after this. */
struct arrays {
#ifdef __OPENCL_C_VERSION__
#define X(name, type) GLOBAL type *name;
    ARRAYS(X)
#undef X
#else
#define TL_ARRAY(name, type, ...) type *name;
#include <kernels/modules.def>
#endif
    LOCAL union scratch *scratch;
    int group, groups;
};

/* The counters of the launch's island. They are macros, since not every program has these arrays.
 */
#define FRAME_COUNTERS ((void)launch, arrays->frame_counters)
#define SUBSTEP_COUNTERS(row) ((void)launch, arrays->substep_counters + (row))

/* PoCL copies an entry point into each of three launchers, and optimises every copy. A body that is
 * not inlined is compiled once. */
#define KERNEL(name)                                                                               \
    OUTLINE void name##_body(const struct arrays *restrict arrays,                                 \
                             const struct launch *restrict launch)

/* Loops over a launch's work. FOR_EACH gives each index to one work-item, FOR_EACH_BATCH does so in
 * steps of LANES, and FOR_EACH_GROUP gives each index to a whole work-group. FOR_EACH_IN_TURN is
 * FOR_EACH for uneven work: a CPU's items take turns at short runs. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name being declared */
#if defined(__OPENCL_C_VERSION__) && LANES == 1
#define LOCAL_ID ((int)get_local_id(0))
#define LOCAL_SIZE ((int)get_local_size(0))
#define GROUP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define ITEM ((int)get_global_id(0))
#define LAUNCH_ITEMS                                                                               \
    (arrays->groups * LOCAL_SIZE) /* the launch may have more, for another island */
#define FOR_EACH(i, count) for (int i = ITEM; i < (count); i += LAUNCH_ITEMS)
#define FOR_EACH_BATCH(i, count) FOR_EACH (i, count)
#define FOR_EACH_IN_TURN(i, count) FOR_EACH (i, count)
#define FOR_EACH_GROUP(i, count) for (int i = arrays->group; i < (count); i += arrays->groups)
#define GROUP_ADD(place, value) atomic_add(place, value)
#define ITEMS_SHARE_CORRECTIONS 1
#else
#define LOCAL_ID 0
#define LOCAL_SIZE 1
#define GROUP_BARRIER() (void)0
#define ITEM (arrays->group)
#define SHARE(count, item) ((int)((long)(count) * (item) / arrays->groups))
#define FOR_EACH(i, count)                                                                         \
    for (int i = SHARE(count, ITEM), end_ = SHARE(count, ITEM + 1); i < end_; i++)
#define FOR_EACH_IN_TURN(i, count)                                                                 \
    for (int i = ITEM * 64; i < (count); i += i % 64 < 63 ? 1 : 1 + (arrays->groups - 1) * 64)
#define BATCHES(count) (((count) + LANES - 1) / LANES)
#define FOR_EACH_BATCH(i, count)                                                                   \
    for (int i = SHARE(BATCHES(count), ITEM) * LANES,                                              \
             end_ = SHARE(BATCHES(count), ITEM + 1) * LANES;                                       \
         i < end_; i += LANES)
#define FOR_EACH_GROUP(i, count) FOR_EACH (i, count)
#define GROUP_ADD(place, value) (*(place) += (value))
#define ITEMS_SHARE_CORRECTIONS 0
#endif

/* As FOR_EACH and FOR_EACH_BATCH, among the work-items of one work-group. */
#define FOR_GROUP(i, count) for (int i = LOCAL_ID; i < (count); i += LOCAL_SIZE)
#define FOR_GROUP_BATCH(i, count)                                                                  \
    for (int i = LOCAL_ID * LANES; i < (count); i += LOCAL_SIZE * LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

#ifndef __OPENCL_C_VERSION__
/* OpenCL's built-ins for the reference. It runs on one thread, so its atomics are plain writes. */
INLINE int min(int a, int b)
{
    return a < b ? a : b;
}

INLINE int max(int a, int b)
{
    return a > b ? a : b;
}

INLINE int atomic_xchg(int *place, int value)
{
    int old = *place;
    *place = value;
    return old;
}

#define atomic_add(place, value) atomic_xchg(place, (int)((unsigned)*(place) + (unsigned)(value)))
#define atomic_or(place, value) atomic_xchg(place, *(place) | (value))
#define atomic_min(place, value) atomic_xchg(place, min(*(place), value))
#define atomic_max(place, value) atomic_xchg(place, max(*(place), value))
#endif

/* Field `field` of the lanes that start at `element`, in an array of blocks. */
#define BLOCK_FIELD(array, element, field, fields)                                                 \
    LOAD((array) + BLOCK_INDEX(element, field, fields))
#define BLOCK_LANE_INDEX(array, element, field, fields)                                            \
    lane_index_at((array) + BLOCK_INDEX(element, field, fields))
/* Prefetches these lanes' share of the block that is `ahead` blocks on. */
#define FETCH_BLOCK(array, element, fields, ahead)                                                 \
    fetch_soon((array) + ((size_t)(element) + (size_t)(ahead)*BLOCK) * (fields),                   \
               (fields)*LANES * (int)sizeof *(array))

#endif
