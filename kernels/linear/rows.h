/* Reading the matrix and its vectors, and summing over a group or a component. Sums are taken in a
 * fixed order, so a solve gives the same bits in every run. */
#ifndef TL_KERNELS_LINEAR_ROWS_H
#define TL_KERNELS_LINEAR_ROWS_H

#include "kernels/linear/edges.h"

#define ROW_VALUE(row, field) (arrays->row_values + BLOCK_INDEX(row, field, ROW_FIELDS))

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name being declared */
#define FOR_ROWS(row, group)                                                                       \
    for (int row = (group)->first_block * BLOCK + LOCAL_ID * LANES;                                \
         row < ((group)->first_block + (group)->members) * BLOCK; row += LOCAL_SIZE * LANES)
#define FOR_MEMBERS(row, group, aggregate)                                                         \
    for (int row = (group)->first_block * BLOCK + (aggregate);                                     \
         row < ((group)->first_block + (group)->members) * BLOCK; row += BLOCK)
/* The rows of a block have equally many slots, each of which holds one 3 x 3 block of the matrix.
 * The first is the row's sum, and this loops over the others. Their levels never rise. */
#define FOR_NEIGHBOUR_SLOTS(slot, row)                                                             \
    for (int slot = first_slot(arrays, row) + BLOCK,                                               \
             end_slot_ = arrays->block_slots[(row) / BLOCK + 1];                                   \
         slot < end_slot_; slot += BLOCK)
/* NOLINTEND(bugprone-macro-parentheses) */

INLINE int first_slot(const struct arrays *arrays, int row)
{
    return arrays->block_slots[row / BLOCK] + row % BLOCK;
}

/* Padding gets another particle of its group. */
INLINE lane_index particles_of_rows(const struct arrays *arrays, int row)
{
    lane_int particle = LOAD(arrays->row_particle + row);
    return lane_index_from(particle < 0 ? -1 - particle : particle);
}

INLINE GLOBAL scalar4 *row_plane(const struct arrays *arrays, const struct launch *launch,
                                 int plane)
{
    return arrays->row_planes + (size_t)plane * launch->linear.row_count;
}

/* Three consecutive fields of a block. */
INLINE vec3 load_three(GLOBAL const scalar *first)
{
    return vec(LOAD(first), LOAD(first + BLOCK), LOAD(first + (size_t)2 * BLOCK));
}

INLINE void store_three(GLOBAL scalar *first, vec3 value)
{
    STORE(first, value.x);
    STORE(first + BLOCK, value.y);
    STORE(first + (size_t)2 * BLOCK, value.z);
}

INLINE mat3 load_mat3(GLOBAL const scalar *first)
{
    mat3 block;
    FOR_UNROLLED (k, 3)
        block.row[k] = load_three(first + (size_t)3 * k * BLOCK);
    return block;
}

INLINE void store_mat3(GLOBAL scalar *first, mat3 block)
{
    FOR_UNROLLED (k, 3)
        store_three(first + (size_t)3 * k * BLOCK, block.row[k]);
}

INLINE mat3 load_slot(const struct arrays *arrays, int slot)
{
    return load_mat3(arrays->matrix + BLOCK_INDEX(slot, 0, MATRIX_FIELDS));
}

/* Prefetches for the next block of rows, if it is about as wide as cloth's. */
INLINE void fetch_slot(const struct arrays *arrays, int slot)
{
    FETCH_BLOCK(arrays->matrix, slot, MATRIX_FIELDS, 16);
}

INLINE void store_slot(const struct arrays *arrays, int slot, mat3 block)
{
    store_mat3(arrays->matrix + BLOCK_INDEX(slot, 0, MATRIX_FIELDS), block);
}

INLINE scalar4 origin_of(const struct arrays *arrays, int node)
{
    return arrays->row_position[arrays->tree_node[node].origin_row];
}

/* From one node's origin to another's. */
INLINE scalar4 between_origins(const struct arrays *arrays, int from, int to)
{
    scalar4 a = origin_of(arrays, from), b = origin_of(arrays, to);
    return SCALAR4(b.x - a.x, b.y - a.y, b.z - a.z, 0.0f);
}

/* From the group's origin to that of each lane's aggregate, which is its middle member. */
INLINE vec3 aggregate_origin(const struct arrays *arrays, GLOBAL const struct row_group *group,
                             int aggregate)
{
    int middle = (group->first_block + (group->members - 1) / 2) * BLOCK + aggregate;
    return load_three(ROW_VALUE(middle, ROW_OFFSET));
}

/* The matrices of a level lie together, a block for each group. Those of the nodes come last. */
INLINE GLOBAL scalar *galerkin_at(const struct arrays *arrays, const struct launch *launch,
                                  int level, int group)
{
    return arrays->galerkin +
           ((size_t)level * launch->linear.group_count + group) * FACTOR_FIELDS * BLOCK;
}

INLINE GLOBAL scalar *partial_sums(const struct arrays *arrays, const struct launch *launch,
                                   int kind)
{
    return arrays->partial_sum + (size_t)kind * launch->linear.sum_stride;
}

/* The sum of the BLOCK values that the work-group has put in `scratch->sums`. */
INLINE scalar sum_of_scratch(const struct arrays *arrays)
{
    GROUP_BARRIER();
    scalar sum = 0.0f;
    FOR_UNROLLED (k, BLOCK)
        sum += arrays->scratch->sums[k];
    GROUP_BARRIER();
    return sum;
}

/* The sum of a field over a group. Every item of the work-group must call it. */
INLINE scalar sum_of_field(const struct arrays *arrays, GLOBAL const struct row_group *group,
                           int field)
{
    GROUP_BARRIER();
    FOR_GROUP_BATCH (aggregate, BLOCK) {
        real sum = (real)0.0f;
        FOR_MEMBERS (row, group, aggregate)
            sum += LOAD(ROW_VALUE(row, field));
        STORE(arrays->scratch->sums + aggregate, sum);
    }
    return sum_of_scratch(arrays);
}

INLINE scalar sum_of_rows(const struct arrays *arrays, GLOBAL const struct row_group *group)
{
    return sum_of_field(arrays, group, ROW_TERM);
}

/* Stores the sums of `count` rows of BLOCK values in `scratch->sums`, from SUM_SPARE on. */
INLINE void store_partial_sums(const struct arrays *arrays, const struct launch *launch, int count)
{
    GROUP_BARRIER();
    FOR_GROUP (k, count) {
        scalar sum = 0.0f;
        FOR_UNROLLED (aggregate, BLOCK)
            sum += arrays->scratch->sums[k * BLOCK + aggregate];
        partial_sums(arrays, launch, SUM_SPARE + k)[arrays->group] = sum;
    }
}

INLINE void add_vector(real *sums, vec3 vector, real weight)
{
    sums[0] += weight * vector.x;
    sums[1] += weight * vector.y;
    sums[2] += weight * vector.z;
}

/* Stores `count` sums over the group's rows, to which `add(arrays, launch, row, sums)` adds. */
#define STORE_ROW_SUMS(add, count)                                                                 \
    FOR_GROUP_BATCH (aggregate, BLOCK) {                                                           \
        real sums[count];                                                                          \
        FOR_UNROLLED (k, count)                                                                    \
            sums[k] = (real)0.0f;                                                                  \
        FOR_MEMBERS (row, arrays->row_group + arrays->group, aggregate)                            \
            add(arrays, launch, row, sums);                                                        \
        FOR_UNROLLED (k, count)                                                                    \
            STORE(arrays->scratch->sums + (size_t)k * BLOCK + aggregate, sums[k]);                 \
    }                                                                                              \
    store_partial_sums(arrays, launch, count)

/* The sum of `count` partial sums of a kind: all, or those that are coupled. Every item of the
 * work-group must call this, and the two functions below. */
INLINE scalar sum_of_values(const struct arrays *arrays, const struct launch *launch, int kind,
                            int first, int count, bool only_coupled)
{
    GLOBAL const scalar *values = partial_sums(arrays, launch, kind) + first;
    GLOBAL const scalar *is_coupled = partial_sums(
        arrays, launch, kind == SUM_NODE_PRODUCT ? SUM_NODE_IS_COUPLED : SUM_IS_COUPLED);
    FOR_GROUP_BATCH (lane, BLOCK) {
        real sum = (real)0.0f;
        for (int i = lane; i < count; i += BLOCK) {
            mask counts = first_lanes(count - i);
            if (only_coupled)
                counts = counts & (LOAD(is_coupled + first + i) > 0.0f);
            sum += counts ? LOAD(values + i) : (real)0.0f;
        }
        STORE(arrays->scratch->sums + lane, sum);
    }
    return sum_of_scratch(arrays);
}

INLINE scalar sum_of_component(const struct arrays *arrays, const struct launch *launch,
                               GLOBAL const struct row_group *group, int kind)
{
    return sum_of_values(arrays, launch, kind, group->first_group, group->group_count, false);
}

/* The sum over all that shares the group's iteration: its component, or all coupled ones. */
INLINE scalar sum_of_system(const struct arrays *arrays, const struct launch *launch,
                            GLOBAL const struct row_group *group, int kind)
{
    bool is_coupled = partial_sums(arrays, launch, SUM_IS_COUPLED)[arrays->group] > 0.0f;
    bool of_nodes = kind == SUM_NODE_PRODUCT;
    int first = of_nodes ? group->first_node : group->first_group;
    int own = of_nodes ? group->node_count : group->group_count;
    int all = of_nodes ? launch->linear.node_count : launch->linear.group_count;
    return sum_of_values(arrays, launch, kind, is_coupled ? 0 : first, is_coupled ? all : own,
                         is_coupled);
}

#endif
