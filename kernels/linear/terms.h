/* Terms of the matrix whose particles change from step to step, as those of contacts do.
 *
 * A term has up to four particles, with weights b. It adds the force b_i f and the blocks b_i b_j
 * K, where K = k_n n nᵀ + k_t (I − n nᵀ). Where its free particles are neighbours it is *local*,
 * and is added to the matrix's own slots. Otherwise it is *remote*, and the matrix product applies
 * it:
 *
 *     multiply_matrix    t = K Σ b_j p_j, in the row that owns the term
 *     update_residual    q_i += b_i t, in each of its rows
 *
 * Terms are listed in any order. Each row sorts its own by their keys, so its sums have a fixed
 * order. Components that a remote term joins are *coupled*, and all those share one iteration. */
#ifndef TL_KERNELS_LINEAR_TERMS_H
#define TL_KERNELS_LINEAR_TERMS_H

#include "kernels/linear/rows.h"

/* An entry names one particle of one term. */
#define ENTRY_TERM(entry) ((entry) >> 2)
#define ENTRY_POINT(entry) ((entry)&3)

/* A row's entries lie together: those that it owns, the other remote ones, and then the local. */
#define FIRST_ENTRY(range) ((range).x)
#define END_OWNED(range) ((range).y)
#define END_REMOTE(range) ((range).z)
#define END_ENTRY(range) ((range).w)

INLINE GLOBAL scalar4 *term_values(const struct arrays *arrays, int term)
{
    return arrays->term_value + (size_t)term * TERM_VALUES;
}

INLINE scalar term_weight(const struct arrays *arrays, int term, int point)
{
    return ((GLOBAL const scalar *)(term_values(arrays, term) + TERM_WEIGHTS))[point];
}

/* -1 for a particle that is kinematic, or has no weight. */
INLINE int term_row(const struct arrays *arrays, int term, int point)
{
    return ((GLOBAL const int *)(arrays->term_rows + term))[point];
}

/* Σ b_j p_j, for the vector p in `direction`. */
INLINE scalar4 term_motion(const struct arrays *arrays, int term)
{
    scalar4 sum = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
    FOR_UNROLLED (k, 4)
        sum = madd4(sum, arrays->direction[max(term_row(arrays, term, k), 0)],
                    term_weight(arrays, term, k));
    return sum;
}

/* K times a motion. */
INLINE scalar4 term_reaction(const struct arrays *arrays, int term, scalar4 motion)
{
    scalar4 normal = term_values(arrays, term)[TERM_NORMAL];
    scalar tangential = term_values(arrays, term)[TERM_FORCE].w;
    return madd4(scale4(motion, tangential), normal,
                 (normal.w - tangential) * dot3(normal, motion));
}

/* Leaves t for the terms that these rows own. Returns each row's part of p · A p. */
INLINE real multiply_terms(const struct arrays *arrays, int row)
{
    scalar curvature[LANES];
    FOR_ROLLED (lane, LANES) {
        index4 range = arrays->row_entries[row + lane];
        scalar sum = 0.0f;
        for (int e = FIRST_ENTRY(range); e < END_OWNED(range); e++) {
            int term = ENTRY_TERM(arrays->entry[e]);
            scalar4 motion = term_motion(arrays, term),
                    reaction = term_reaction(arrays, term, motion);
            arrays->term_product[term] = reaction;
            sum += dot3(motion, reaction);
        }
        curvature[lane] = sum;
    }
    return LOAD(curvature);
}

/* These rows' part of the remote terms' product. */
INLINE vec3 sum_term_products(const struct arrays *arrays, int row)
{
    scalar4 sums[LANES];
    FOR_ROLLED (lane, LANES) {
        index4 range = arrays->row_entries[row + lane];
        scalar4 sum = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
        for (int e = FIRST_ENTRY(range); e < END_REMOTE(range); e++)
            sum = madd4(sum, arrays->term_product[ENTRY_TERM(arrays->entry[e])],
                        arrays->entry_weight[e]);
        sums[lane] = sum;
    }
    return into_lanes(sums).v;
}

#endif
