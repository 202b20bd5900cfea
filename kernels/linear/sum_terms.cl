/* Adds the step's terms (terms.h) to the right-hand side and to the matrix. Each row sums its own.
 */
#ifndef TL_KERNELS_LINEAR_SUM_TERMS_CL
#define TL_KERNELS_LINEAR_SUM_TERMS_CL

#include "kernels/linear/terms.h"

KERNEL(clear_terms)
{
    FOR_EACH (i, TERM_COUNTS)
        arrays->term_counts[i] = 0;
    FOR_EACH (i, launch->linear.group_count)
        arrays->is_coupled[i] = 0;
}

INLINE bool entry_precedes(const struct arrays *arrays, int one, int other)
{
    index4 a = arrays->term_key[ENTRY_TERM(one)], b = arrays->term_key[ENTRY_TERM(other)];
    if (a.x != b.x || a.y != b.y)
        return a.x != b.x ? a.x < b.x : a.y < b.y;
    if (a.z != b.z || a.w != b.w)
        return a.z != b.z ? a.z < b.z : a.w < b.w;
    return ENTRY_POINT(one) < ENTRY_POINT(other);
}

/* Moves a linked list to `entry`, from `first` on, by insertion sort. Returns where it ends. */
INLINE int sort_list(const struct arrays *arrays, GLOBAL int *head, int first)
{
    int end = first;
    for (int link = *head; link; link = arrays->next_entry[link - 1], end++) {
        int place = end;
        for (; place > first && entry_precedes(arrays, link - 1, arrays->entry[place - 1]); place--)
            arrays->entry[place] = arrays->entry[place - 1];
        arrays->entry[place] = link - 1;
    }
    *head = 0;
    return end;
}

/* Sorts each row's entries, and adds their forces to its load. */
KERNEL(sort_terms)
{
    FOR_EACH (row, launch->linear.row_count) {
        GLOBAL int *heads = arrays->first_entry + (size_t)row * ENTRY_LISTS;
        int count = 0;
        FOR_UNROLLED (list, ENTRY_LISTS)
            for (int link = heads[list]; link; link = arrays->next_entry[link - 1])
                count++;
        arrays->row_entries[row] = INDEX4(0, 0, 0, 0);
        if (count == 0)
            continue;
        int first = atomic_add(arrays->term_counts + COUNT_ENTRIES, count);
        int end_owned = sort_list(arrays, heads + LIST_OWNED, first);
        int end_remote = sort_list(arrays, heads + LIST_REMOTE, end_owned);
        int end = sort_list(arrays, heads + LIST_LOCAL, end_remote);
        arrays->row_entries[row] = INDEX4(first, end_owned, end_remote, end);
        GLOBAL scalar4 *load = arrays->load + arrays->row_particle[row];
        scalar4 sum = *load;
        for (int e = first; e < end; e++) {
            int term = ENTRY_TERM(arrays->entry[e]);
            arrays->entry_weight[e] = term_weight(arrays, term, ENTRY_POINT(arrays->entry[e]));
            sum = madd4(sum, term_values(arrays, term)[TERM_FORCE], arrays->entry_weight[e]);
        }
        *load = SCALAR4(sum.x, sum.y, sum.z, load->w);
    }
}

/* A symmetric block: xx, yy and zz, and then yz, zx and xy. */
struct symmetric {
    scalar4 on, off;
};

INLINE struct symmetric symmetric_madd(struct symmetric a, struct symmetric b, scalar by)
{
    struct symmetric made = {madd4(a.on, b.on, by), madd4(a.off, b.off, by)};
    return made;
}

INLINE struct symmetric term_stiffness(const struct arrays *arrays, int term)
{
    scalar4 n = term_values(arrays, term)[TERM_NORMAL];
    scalar tangential = term_values(arrays, term)[TERM_FORCE].w;
    scalar4 m = scale4(n, n.w - tangential);
    struct symmetric made = {
        SCALAR4(m.x * n.x + tangential, m.y * n.y + tangential, m.z * n.z + tangential, 0.0f),
        SCALAR4(m.y * n.z, m.z * n.x, m.x * n.y, 0.0f)};
    return made;
}

INLINE void add_to_slot(const struct arrays *arrays, int slot, struct symmetric block, scalar by)
{
    scalar4 on = scale4(block.on, by), off = scale4(block.off, by);
    scalar fields[MATRIX_FIELDS] = {on.x, off.z, off.y, off.z, on.y, off.x, off.y, off.x, on.z};
    FOR_UNROLLED (k, MATRIX_FIELDS)
        arrays->matrix[BLOCK_INDEX(slot, k, MATRIX_FIELDS)] += fields[k];
}

/* Adds a block to a row's slot for a column. Returns false where it has none. */
INLINE bool add_to_column(const struct arrays *arrays, int row, int column, struct symmetric block,
                          scalar by)
{
    FOR_NEIGHBOUR_SLOTS (slot, row) {
        if (arrays->slot_column[slot] == column) {
            add_to_slot(arrays, slot, block, by);
            return true;
        }
    }
    return false;
}

/* A block without a slot is lumped onto the diagonal, which keeps the matrix definite. */
INLINE void add_local_term(const struct arrays *arrays, int row, int entry, struct symmetric *sum,
                           struct symmetric *diagonal)
{
    int term = ENTRY_TERM(entry);
    struct symmetric block = term_stiffness(arrays, term);
    scalar own = term_weight(arrays, term, ENTRY_POINT(entry)), all = 0.0f, lumped = 0.0f;
    FOR_ROLLED (k, 4) {
        int column = term_row(arrays, term, k);
        scalar weight = term_weight(arrays, term, k);
        all += weight;
        if (column == row ||
            (column >= 0 && !add_to_column(arrays, row, column, block, own * weight)))
            lumped += weight;
    }
    *sum = symmetric_madd(*sum, block, own * all);
    *diagonal = symmetric_madd(*diagonal, block, own * lumped);
}

/* For the coarse levels a remote term is lumped too, as if its other side stood still. It counts
 * only in the sets that do not hold that side. */
KERNEL(add_terms)
{
    FOR_EACH (row, launch->linear.row_count) {
        index4 range = arrays->row_entries[row];
        scalar4 zero = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
        struct symmetric sum = {zero, zero}, remote = sum;
        struct symmetric diagonal = {row_plane(arrays, launch, PLANE_DIAGONAL)[row],
                                     row_plane(arrays, launch, PLANE_DIAGONAL + 1)[row]};
        int level = 0;
        for (int e = FIRST_ENTRY(range); e < END_REMOTE(range); e++) {
            int term = ENTRY_TERM(arrays->entry[e]);
            struct symmetric block = term_stiffness(arrays, term);
            scalar weight = arrays->entry_weight[e];
            diagonal = symmetric_madd(diagonal, block, weight * weight);
            remote = symmetric_madd(remote, block, fabs(weight));
            level = max(level, arrays->term_level[term]);
        }
        for (int e = END_REMOTE(range); e < END_ENTRY(range); e++)
            add_local_term(arrays, row, arrays->entry[e], &sum, &diagonal);
        if (END_REMOTE(range) < END_ENTRY(range))
            add_to_slot(arrays, first_slot(arrays, row), sum, 1.0f);
        row_plane(arrays, launch, PLANE_DIAGONAL)[row] = diagonal.on;
        row_plane(arrays, launch, PLANE_DIAGONAL + 1)[row] = diagonal.off;
        row_plane(arrays, launch, PLANE_REMOTE)[row] =
            SCALAR4(remote.on.x, remote.on.y, remote.on.z, (scalar)level);
        row_plane(arrays, launch, PLANE_REMOTE + 1)[row] = remote.off;
    }
}

#endif
