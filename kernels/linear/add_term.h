/* Adding a term (terms.h) to the step's list. */
#ifndef TL_KERNELS_LINEAR_ADD_TERM_H
#define TL_KERNELS_LINEAR_ADD_TERM_H

#include "kernels/linear/terms.h"

/* n · D n, for the diagonal blocks D of some rows. */
INLINE real diagonal_along(const struct arrays *arrays, const struct launch *launch,
                           const lane_index *rows, vec3 n)
{
    return vec3_dot(gather(row_plane(arrays, launch, PLANE_DIAGONAL), rows).v, vec3_mul(n, n)) +
           2.0f * vec3_dot(gather(row_plane(arrays, launch, PLANE_DIAGONAL + 1), rows).v,
                           vec(n.y * n.z, n.z * n.x, n.x * n.y));
}

/* The lowest level at which one set holds both rows, or MOST_LEVELS. Where they are of two
 * components, it marks those as coupled. */
INLINE int join_rows(const struct arrays *arrays, int one, int other)
{
    GLOBAL const struct row_group *a = arrays->row_group + arrays->block_group[one / BLOCK],
                                  *b = arrays->row_group + arrays->block_group[other / BLOCK];
    if (a->first_group != b->first_group) {
        atomic_or(arrays->is_coupled + a->first_group, 1);
        atomic_or(arrays->is_coupled + b->first_group, 1);
        return MOST_LEVELS;
    }
    if (a == b && one % BLOCK == other % BLOCK)
        return 0;
    int level = 1;
    while (a->node[level] != b->node[level])
        level++;
    return level;
}

/* Returns the first of `count` new terms. */
INLINE int take_terms(const struct arrays *arrays, int count)
{
    return atomic_add(arrays->term_counts + COUNT_TERMS, count);
}

/* Puts a term in its rows' lists. The caller sets its values. `key` must be unique to it, and the
 * same in every run. `rows` has -1 for each particle that is kinematic or has no weight. Its first
 * `first_side` must be of one component, and so must the rest. */
INLINE void link_term(const struct arrays *arrays, int term, index4 key, const int *rows,
                      int first_side)
{
    int ends[2] = {-1, -1}, list = LIST_OWNED;
    FOR_UNROLLED (k, 4) {
        if (rows[k] < 0)
            continue;
        ends[0] = k < first_side ? rows[k] : ends[0];
        ends[1] = k < first_side ? ends[1] : rows[k];
        int entry = 4 * term + k;
        arrays->next_entry[entry] =
            atomic_xchg(arrays->first_entry + (size_t)rows[k] * ENTRY_LISTS + list, entry + 1);
        list = LIST_OTHERS;
    }
    int any = max(ends[0], ends[1]);
    arrays->term_key[term] = key;
    arrays->term_rows[term] = INDEX4(rows[0] < 0 ? any : rows[0], rows[1] < 0 ? any : rows[1],
                                     rows[2] < 0 ? any : rows[2], rows[3] < 0 ? any : rows[3]);
    arrays->term_level[term] =
        min(ends[0], ends[1]) >= 0 ? join_rows(arrays, ends[0], ends[1]) : ONE_SIDED;
}

#endif
