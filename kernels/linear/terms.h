/* One-sided terms of the system, whose particles change from step to step, as those of contacts do.
 *
 * A term has up to four particles with weights b, and so the motion u = Σ b_j x_j. It adds b_i
 * times
 *
 *     n max(g − k n · u, 0) + f − k_t (I − n nᵀ) u
 *
 * to each one's force. The energy is convex and piecewise quadratic, and conjugate gradients
 * minimise it as they do a quadratic. Terms are in no slot of the matrix. In an iteration,
 *
 *     multiply_matrix    finds t, the change of force along p, in the group that owns the term
 *     update_residual    adds b_i t in each of its rows, and the rest if the step opens or closes
 * it
 *
 * Terms are listed in any order. Each row sorts its own by their keys, and each group packs those
 * that its rows own, so all sums have a fixed order. Components that a term joins are *coupled*,
 * and all those share one iteration. */
#ifndef TL_KERNELS_LINEAR_TERMS_H
#define TL_KERNELS_LINEAR_TERMS_H

#include "kernels/linear/rows.h"

/* An entry names one particle of one term. */
#define ENTRY_TERM(entry) ((entry) >> 2)
#define ENTRY_POINT(entry) ((entry)&3)

/* A row's entries lie together, those that it owns first. So do those of a batch of rows. */
#define FIRST_ENTRY(range) ((range).x)
#define END_OWNED(range) ((range).y)
#define END_ENTRY(range) ((range).z)

#define PACKED(place, field) (arrays->packed_term + BLOCK_INDEX(place, field, PACKED_FIELDS))

INLINE GLOBAL scalar4 *term_values(const struct arrays *arrays, int term)
{
    return arrays->term_value + (size_t)term * TERM_VALUES;
}

/* Leaves t in `term_product`, and in its w the step along p at which the term opens or closes.
 * `last_step` is the one that was taken along the last p. */
INLINE void multiply_packed(const struct arrays *arrays, const struct launch *launch, int place,
                            scalar last_step)
{
    vec3 motion = vec3_splat(0, 0, 0), normal = load_three(PACKED(place, PACKED_NORMAL));
    FOR_UNROLLED (k, 4) {
        lane_index rows = BLOCK_LANE_INDEX(arrays->packed_rows, place, k, 4);
        motion = vec3_madd(motion, gather(arrays->direction, &rows).v,
                           LOAD(PACKED(place, PACKED_WEIGHTS + k)));
    }
    real along = vec3_dot(motion, normal), tangential = LOAD(PACKED(place, PACKED_TANGENTIAL));
    real push = LOAD(PACKED(place, PACKED_PUSH)) - last_step * LOAD(PACKED(place, PACKED_SLOPE));
    real slope = LOAD(PACKED(place, PACKED_STIFFNESS)) * along;
    vec3 product = vec3_madd(vec3_scale(motion, tangential), normal,
                             (push > 0.0f ? slope : (real)0.0f) - tangential * along);
    slope = launch->linear.switches_terms ? slope : (real)0.0f;
    mask nears = push > 0.0f ? slope > 0.0f : slope < 0.0f;
    STORE(PACKED(place, PACKED_PUSH), push);
    STORE(PACKED(place, PACKED_SLOPE), slope);
    STORE(PACKED(place, PACKED_CURVATURE), vec3_dot(motion, product));
    store_run(arrays->term_product + place,
              vec4_of(product, nears ? push / (nears ? slope : (real)1.0f) : (real)HUGE_LENGTH));
}

/* Returns the group's terms' part of p · A p. Every item of the work-group must call it. */
INLINE scalar multiply_terms(const struct arrays *arrays, const struct launch *launch,
                             scalar last_step)
{
    int first = arrays->group_terms[2 * (size_t)arrays->group],
        count = arrays->group_terms[2 * (size_t)arrays->group + 1];
    FOR_GROUP_BATCH (i, count)
        multiply_packed(arrays, launch, first + i, last_step);
    GROUP_BARRIER();
    FOR_GROUP_BATCH (lane, BLOCK) {
        real sum = (real)0.0f;
        for (int i = lane; i < count; i += BLOCK)
            sum += LOAD(PACKED(first + i, PACKED_CURVATURE));
        STORE(arrays->scratch->sums + lane, sum);
    }
    return sum_of_scratch(arrays);
}

/* The force of a term that a step has opened or closed, beyond the linear one. In w is twice its
 * energy. */
INLINE scalar4 switched_force(const struct arrays *arrays, int place, scalar past, scalar weight)
{
    scalar force = past * fabs(*PACKED(place, PACKED_SLOPE)), own = weight * force;
    return SCALAR4(own * *PACKED(place, PACKED_NORMAL), own * *PACKED(place, PACKED_NORMAL + 1),
                   own * *PACKED(place, PACKED_NORMAL + 2),
                   fabs(own) * force / *PACKED(place, PACKED_STIFFNESS));
}

/* The change in the terms' forces on these rows, after a step along p. In w is twice the energy
 * that the step did not foresee. */
INLINE vec4 step_terms(const struct arrays *arrays, int row, scalar step)
{
    scalar4 sums[LANES];
    FOR_EACH_LANE (lane)
        sums[lane] = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
    int end = END_ENTRY(arrays->row_entries[row + LANES - 1]);
    for (int e = FIRST_ENTRY(arrays->row_entries[row]); e < end; e++) {
        unsigned target = (unsigned)arrays->entry_place[e];
        scalar4 product = arrays->term_product[target / BLOCK];
        scalar weight = arrays->entry_weight[e];
        scalar4 change = scale4(SCALAR4(product.x, product.y, product.z, 0.0f), -step * weight);
        if (step > product.w)
            change = madd4(change,
                           switched_force(arrays, (int)(target / BLOCK), step - product.w, weight),
                           1.0f);
        sums[target % LANES] = madd4(sums[target % LANES], change, 1.0f);
    }
    return into_lanes(sums);
}

#endif
