/* Adds the step's terms (terms.h) to the right-hand side and to the preconditioner. Each row sums
 * its own.
 */
#ifndef TL_KERNELS_LINEAR_SUM_TERMS_CL
#define TL_KERNELS_LINEAR_SUM_TERMS_CL

#include "kernels/linear/terms.h"

/* A solve that resumes takes its earlier terms out of the load too. */
KERNEL(clear_terms)
{
    FOR_EACH (row, launch->linear.resumes ? launch->linear.row_count : 0) {
        if (END_ENTRY(arrays->row_entries[row]) > FIRST_ENTRY(arrays->row_entries[row]))
            arrays->load[arrays->row_particle[row]] = row_plane(arrays, launch, PLANE_LOAD)[row];
    }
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

INLINE int count_entries(const struct arrays *arrays, int first_row)
{
    int count = 0;
    FOR_ROLLED (list, LANES * ENTRY_LISTS)
        for (int link = arrays->first_entry[(size_t)first_row * ENTRY_LISTS + list]; link;
             link = arrays->next_entry[link - 1])
            count++;
    return count;
}

/* Sorts a row's entries, and adds their forces to its load. Returns where they end. */
INLINE int sort_row(const struct arrays *arrays, const struct launch *launch, int row, int first)
{
    GLOBAL int *heads = arrays->first_entry + (size_t)row * ENTRY_LISTS;
    int end_owned = sort_list(arrays, heads + LIST_OWNED, first);
    int end = sort_list(arrays, heads + LIST_OTHERS, end_owned);
    arrays->row_entries[row] = INDEX4(first, end_owned, end, 0);
    if (end == first)
        return end;
    GLOBAL scalar4 *load = arrays->load + arrays->row_particle[row];
    scalar4 sum = row_plane(arrays, launch, PLANE_LOAD)[row] = *load;
    for (int e = first; e < end; e++) {
        GLOBAL const scalar4 *values = term_values(arrays, ENTRY_TERM(arrays->entry[e]));
        arrays->entry_weight[e] =
            ((GLOBAL const scalar *)(values + TERM_WEIGHTS))[ENTRY_POINT(arrays->entry[e])];
        scalar4 force =
            madd4(values[TERM_FORCE], values[TERM_NORMAL], fmax(values[TERM_PUSH].x, (scalar)0));
        sum = madd4(sum, force, arrays->entry_weight[e]);
    }
    *load = SCALAR4(sum.x, sum.y, sum.z, load->w);
    return end;
}

KERNEL(sort_terms)
{
    FOR_EACH_IN_TURN (batch, launch->linear.row_count / LANES) {
        int count = count_entries(arrays, batch * LANES);
        int next = count > 0 ? atomic_add(arrays->term_counts + COUNT_ENTRIES, count) : 0;
        FOR_ROLLED (lane, LANES)
            next = sort_row(arrays, launch, batch * LANES + lane, next);
    }
}

/* Padding is a term of all zeros, on any row. */
INLINE void pack_term(const struct arrays *arrays, int place, index4 rows, const scalar4 *values)
{
    scalar4 b = values[TERM_WEIGHTS], n = values[TERM_NORMAL];
    scalar fields[PACKED_FIELDS] = {
        b.x,  b.y, b.z, b.w, n.x, n.y, n.z, n.w, values[TERM_FORCE].w, values[TERM_PUSH].x,
        0.0f, 0.0f};
    int each[4] = {rows.x, rows.y, rows.z, rows.w};
    FOR_UNROLLED (k, PACKED_FIELDS)
        *PACKED(place, k) = fields[k];
    FOR_UNROLLED (k, 4)
        arrays->packed_rows[BLOCK_INDEX(place, k, 4)] = each[k];
}

INLINE void pack_aggregate(const struct arrays *arrays, GLOBAL const struct row_group *group,
                           int aggregate, int place)
{
    FOR_MEMBERS (row, group, aggregate) {
        index4 range = arrays->row_entries[row];
        for (int e = FIRST_ENTRY(range); e < END_OWNED(range); e++) {
            int term = ENTRY_TERM(arrays->entry[e]);
            scalar4 values[TERM_VALUES];
            FOR_UNROLLED (k, TERM_VALUES)
                values[k] = term_values(arrays, term)[k];
            arrays->term_place[term] = place;
            pack_term(arrays, place++, arrays->term_rows[term], values);
        }
    }
}

/* Each group packs its own terms into whole blocks, aggregate by aggregate. */
KERNEL(pack_terms)
{
    (void)launch;
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    LOCAL int *starts = arrays->scratch->counts;
    FOR_GROUP (aggregate, BLOCK) {
        starts[aggregate + 1] = 0;
        FOR_MEMBERS (row, group, aggregate)
            starts[aggregate + 1] +=
                END_OWNED(arrays->row_entries[row]) - FIRST_ENTRY(arrays->row_entries[row]);
    }
    GROUP_BARRIER();
    if (LOCAL_ID == 0) {
        int count = 0;
        FOR_ROLLED (aggregate, BLOCK)
            count += starts[aggregate + 1];
        count = (count + BLOCK - 1) / BLOCK * BLOCK;
        starts[0] = atomic_add(arrays->term_counts + COUNT_PLACES, count);
        FOR_ROLLED (aggregate, BLOCK)
            starts[aggregate + 1] += starts[aggregate];
        arrays->group_terms[2 * (size_t)arrays->group] = starts[0];
        arrays->group_terms[2 * (size_t)arrays->group + 1] = count;
        scalar4 zero = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f),
                none[TERM_VALUES] = {zero, zero, zero, zero};
        int row = group->first_block * BLOCK;
        for (int place = starts[BLOCK]; place < starts[0] + count; place++)
            pack_term(arrays, place, INDEX4(row, row, row, row), none);
    }
    GROUP_BARRIER();
    FOR_GROUP (aggregate, BLOCK)
        pack_aggregate(arrays, group, aggregate, starts[aggregate]);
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

INLINE void store_symmetric(const struct arrays *arrays, const struct launch *launch, int plane,
                            int row, struct symmetric block)
{
    row_plane(arrays, launch, plane)[row] = block.on;
    row_plane(arrays, launch, plane + 1)[row] = block.off;
}

/* The preconditioner takes every term to be closed. For the coarse levels a term is lumped onto its
 * rows, as if its other side stood still, and counts only in the sets that do not hold that side.
 */
KERNEL(lump_terms)
{
    FOR_EACH_IN_TURN (row, launch->linear.row_count) {
        index4 range = arrays->row_entries[row];
        scalar4 zero = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
        struct symmetric joined = {zero, zero}, held = joined;
        struct symmetric diagonal = {row_plane(arrays, launch, PLANE_DIAGONAL)[row],
                                     row_plane(arrays, launch, PLANE_DIAGONAL + 1)[row]};
        int highest = 0;
        for (int e = FIRST_ENTRY(range); e < END_ENTRY(range); e++) {
            int term = ENTRY_TERM(arrays->entry[e]), level = arrays->term_level[term];
            struct symmetric block = term_stiffness(arrays, term);
            arrays->entry_place[e] =
                (int)((unsigned)arrays->term_place[term] * BLOCK + row % BLOCK);
            scalar weight = fabs(arrays->entry_weight[e]);
            diagonal = symmetric_madd(diagonal, block, weight * weight);
            held = symmetric_madd(held, block, level == ONE_SIDED ? weight : 0.0f);
            joined = symmetric_madd(joined, block, level == ONE_SIDED ? 0.0f : weight);
            highest = max(highest, level == ONE_SIDED ? 0 : level);
        }
        joined.on.w = (scalar)highest;
        store_symmetric(arrays, launch, PLANE_DIAGONAL, row, diagonal);
        store_symmetric(arrays, launch, PLANE_JOINED, row, joined);
        store_symmetric(arrays, launch, PLANE_HELD, row, held);
    }
}

#endif
