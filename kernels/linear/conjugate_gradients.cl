/* Preconditioned conjugate gradients for A x = b (Hestenes and Stiefel 1952, "Methods of conjugate
 * gradients for solving linear systems"), in four launches an iteration:
 *
 *     update_residual    alpha = r.z / p.q;  x += alpha p;  r -= alpha q;  z = M^-1 r within groups
 *     solve_nodes        the terms of M^-1 r above the groups
 *     update_direction   beta = r.z / (r.z)_before;  p = z + beta p
 *     multiply_matrix    q = A p
 *
 * Each connected component has its own alpha and beta, and stops by itself, so no body's solve
 * depends on another's. The kernels return at once for a component that is done, so the host
 * enqueues iterations without waiting for each. matrix.cl and terms.h describe A, and
 * preconditioner.cl describes M. */
#ifndef TL_KERNELS_LINEAR_CONJUGATE_GRADIENTS_CL
#define TL_KERNELS_LINEAR_CONJUGATE_GRADIENTS_CL

#include "kernels/linear/cholesky.h"
#include "kernels/linear/terms.h"

/* Float32 cannot bring r.z much under this share of its first value. */
#define LEAST_REDUCTION 1e-9f

/* Before this one, r.z says too little of the soft modes for a bound to be relieved. */
enum { RELIEVED_ITERATION = 14 };

/* A solve whose r.z grows by this factor has diverged. */
#define MOST_GROWTH 1e6f

/* The directions start afresh after a step whose unforeseen energy is this share of r.z. */
#define RESTART_SHARE 0.02f

/* An aggregate's or a node's twelve numbers. The nodes' follow those of all aggregates. */
#define AFFINE_VALUE(index, unknown)                                                               \
    (arrays->affine_values + BLOCK_INDEX(index, unknown, AFFINE_UNKNOWNS))

/* Adds the aggregates' terms to the sums, and leaves their motions in `affine_values`. */
INLINE void solve_aggregates(const struct arrays *arrays, const struct launch *launch,
                             GLOBAL const struct row_group *group, int aggregate)
{
    vec3 origin = aggregate_origin(arrays, group, aggregate), moments[4];
    real product = (real)0.0f, values[AFFINE_UNKNOWNS];
    FOR_UNROLLED (a, 4)
        moments[a] = vec3_splat(0, 0, 0);
    FOR_MEMBERS (row, group, aggregate) {
        vec3 residual = load_three(ROW_VALUE(row, ROW_RESIDUAL));
        vec3 offset = vec3_sub(load_three(ROW_VALUE(row, ROW_OFFSET)), origin);
        moments[0] = vec3_add(moments[0], residual);
        moments[1] = vec3_madd(moments[1], residual, offset.x);
        moments[2] = vec3_madd(moments[2], residual, offset.y);
        moments[3] = vec3_madd(moments[3], residual, offset.z);
        product += LOAD(ROW_VALUE(row, ROW_TERM));
    }
    real shift[4] = {(real)0.0f, origin.x, origin.y, origin.z};
    FOR_UNROLLED (a, 4) {
        vec3 about_group = vec3_madd(moments[a], moments[0], shift[a]);
        LOCAL scalar *shared = arrays->scratch->sums + (size_t)(1 + 3 * a) * BLOCK + aggregate;
        STORE(shared, about_group.x);
        STORE(shared + BLOCK, about_group.y);
        STORE(shared + (size_t)2 * BLOCK, about_group.z);
        values[3 * a] = moments[a].x;
        values[3 * a + 1] = moments[a].y;
        values[3 * a + 2] = moments[a].z;
    }
    product += cholesky_solve(galerkin_at(arrays, launch, 0, arrays->group) + aggregate,
                              AFFINE_UNKNOWNS, values);
    FOR_UNROLLED (k, AFFINE_UNKNOWNS)
        STORE(AFFINE_VALUE(arrays->group * BLOCK + aggregate, k), values[k]);
    STORE(arrays->scratch->sums + aggregate, product);
}

/* The iteration starts from x = 0. */
INLINE void start_rows(const struct arrays *arrays, int row)
{
    lane_index which = particles_of_rows(arrays, row);
    vec3 zero = vec3_splat(0, 0, 0);
    store_run(arrays->direction + row, vec4_of(zero, (real)0.0f));
    store_three(ROW_VALUE(row, ROW_SOLUTION), zero);
    store_three(ROW_VALUE(row, ROW_RESIDUAL), vec3_select(LOAD(ROW_VALUE(row, ROW_IS_FREE)) > 0.0f,
                                                          gather(arrays->load, &which).v, zero));
}

/* Terms that open or close cost the directions their conjugacy, so that r . p is no longer r . z.
 */
INLINE scalar step_length(const struct arrays *arrays, const struct launch *launch,
                          GLOBAL const struct row_group *group, struct cg_state state)
{
    scalar curvature = sum_of_system(arrays, launch, group, SUM_CURVATURE);
    scalar descent = launch->linear.switches_terms
                         ? sum_of_system(arrays, launch, group, SUM_DESCENT)
                         : state.product;
    if (launch->linear.resumes && launch->linear.iteration == 1)
        return 1.0f;
    return curvature > 0.0f && descent > 0.0f ? descent / curvature : 0.0f;
}

INLINE bool is_relieved(const struct launch *launch)
{
    return launch->linear.switches_terms && launch->linear.iteration >= RELIEVED_ITERATION;
}

INLINE scalar sum_of_motion(const struct arrays *arrays, GLOBAL const struct row_group *group)
{
    FOR_GROUP_BATCH (aggregate, BLOCK) {
        real sum = (real)0.0f;
        FOR_MEMBERS (row, group, aggregate) {
            vec3 solution = load_three(ROW_VALUE(row, ROW_SOLUTION));
            sum += load_run(arrays->row_position + row).w * vec3_dot(solution, solution);
        }
        STORE(arrays->scratch->sums + aggregate, sum);
    }
    return sum_of_scratch(arrays);
}

KERNEL(update_residual)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    struct cg_state state = arrays->cg_state[arrays->group];
    if (state.is_done != 0.0f)
        return;
    bool is_first = launch->linear.iteration == 0;
    scalar step = is_first ? 0.0f : step_length(arrays, launch, group, state);
    FOR_ROWS (row, group) {
        FETCH_BLOCK(arrays->row_values, row, ROW_FIELDS, 2);
        if (is_first)
            start_rows(arrays, row);
        vec3 residual = load_three(ROW_VALUE(row, ROW_RESIDUAL));
        vec4 of_terms = vec4_of(vec3_splat(0, 0, 0), (real)0.0f);
        if (step > 0.0f) {
            if (state.entries > 0.0f)
                of_terms = step_terms(arrays, row, step);
            residual = vec3_madd(vec3_add(residual, of_terms.v),
                                 load_three(ROW_VALUE(row, ROW_PRODUCT)), (real)-step);
            store_three(ROW_VALUE(row, ROW_RESIDUAL), residual);
            store_three(ROW_VALUE(row, ROW_SOLUTION),
                        vec3_madd(load_three(ROW_VALUE(row, ROW_SOLUTION)),
                                  load_run(arrays->direction + row).v, (real)step));
        }
        if (launch->linear.switches_terms)
            STORE(ROW_VALUE(row, ROW_OTHER_TERM), of_terms.w);
        real z[3] = {residual.x, residual.y, residual.z};
        STORE(ROW_VALUE(row, ROW_TERM), cholesky_solve(ROW_VALUE(row, ROW_FACTOR), 3, z));
        store_three(ROW_VALUE(row, ROW_PRECONDITIONED), vec(z[0], z[1], z[2]));
    }
    scalar switched =
        launch->linear.switches_terms ? sum_of_field(arrays, group, ROW_OTHER_TERM) : 0.0f;
    scalar motion = is_relieved(launch) ? sum_of_motion(arrays, group) : 0.0f;
    GROUP_BARRIER();
    if (LOCAL_ID == 0) {
        partial_sums(arrays, launch, SUM_SWITCHED)[arrays->group] = switched;
        partial_sums(arrays, launch, SUM_MOTION)[arrays->group] = motion;
        arrays->cg_state[arrays->group].step = step;
    }
    FOR_GROUP_BATCH (aggregate, BLOCK)
        solve_aggregates(arrays, launch, group, aggregate);
    GROUP_BARRIER();
    FOR_GROUP (k, 1 + AFFINE_UNKNOWNS) {
        scalar sum = 0.0f;
        FOR_UNROLLED (aggregate, BLOCK)
            sum += arrays->scratch->sums[k * BLOCK + aggregate];
        if (k <= 3)
            partial_sums(arrays, launch, SUM_LOCAL_PRODUCT + k)[arrays->group] = sum;
        if (k > 0)
            arrays->group_moments[(size_t)arrays->group * AFFINE_UNKNOWNS + k - 1] = sum;
    }
}

/* Component c of the residual's four moments about a node's origin, from those of its groups. */
INLINE void restrict_to_node(const struct arrays *arrays, const struct launch *launch, int index,
                             int c)
{
    struct tree_node node = arrays->tree_node[index];
    scalar sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int g = node.first_group; g < node.first_group + node.group_count; g++) {
        GLOBAL const scalar *moments = arrays->group_moments + (size_t)g * AFFINE_UNKNOWNS + c;
        scalar4 shift = between_origins(arrays, index, arrays->row_group[g].node[1]);
        sums[0] += moments[0];
        sums[1] += moments[3] + shift.x * moments[0];
        sums[2] += moments[6] + shift.y * moments[0];
        sums[3] += moments[9] + shift.z * moments[0];
    }
    FOR_UNROLLED (a, 4)
        *AFFINE_VALUE(launch->linear.group_count * BLOCK + index, 3 * a + c) = sums[a];
}

/* A work-group for each block of nodes. */
KERNEL(solve_nodes)
{
    int first = arrays->group * BLOCK;
    FOR_GROUP (job, 3 * BLOCK)
        restrict_to_node(arrays, launch, first + job % BLOCK, job / BLOCK);
    GROUP_BARRIER();
    FOR_GROUP_BATCH (lane, BLOCK) {
        int index = launch->linear.group_count * BLOCK + first + lane;
        real values[AFFINE_UNKNOWNS];
        FOR_UNROLLED (k, AFFINE_UNKNOWNS)
            values[k] = LOAD(AFFINE_VALUE(index, k));
        STORE(partial_sums(arrays, launch, SUM_NODE_PRODUCT) + first + lane,
              launch->linear.node_weight *
                  cholesky_solve(galerkin_at(arrays, launch, launch->linear.levels, arrays->group) +
                                     lane,
                                 AFFINE_UNKNOWNS, values));
        FOR_UNROLLED (k, AFFINE_UNKNOWNS)
            STORE(AFFINE_VALUE(index, k), launch->linear.node_weight * values[k]);
    }
}

/* r.z estimates the error's energy. It must fall by the square of the tolerance, and under the
 * energy of moving every particle by `least_displacement`: a stiff element's first residual can
 * hide all the rest. With terms, each of those bounds has a relief (docs/internals/implicit.md). */
INLINE scalar threshold_of(const struct launch *launch, struct cg_state state, scalar motion)
{
    bool has_terms = state.has_terms != 0.0f;
    scalar tolerance = has_terms ? launch->linear.term_tolerance : launch->linear.tolerance;
    scalar least = launch->linear.least_displacement;
    scalar relative = tolerance * tolerance * state.first_product;
    scalar absolute = state.inertia * least * least;
    if (has_terms && launch->linear.iteration >= RELIEVED_ITERATION) {
        scalar negligible = launch->linear.negligible_displacement;
        scalar share = launch->linear.motion_tolerance;
        relative = fmax(relative,
                        fmin(state.inertia * negligible * negligible, 0.1f * state.first_product));
        absolute = fmax(absolute, share * share * motion);
    }
    return fmax(fmin(relative, absolute),
                fmax(LEAST_REDUCTION * state.first_product, (scalar)TINY));
}

INLINE bool has_diverged(struct cg_state state)
{
    return !(state.product < HUGE_LENGTH && state.product / MOST_GROWTH <= state.first_product);
}

INLINE void report_done(const struct arrays *arrays, const struct launch *launch,
                        struct cg_state state)
{
    GLOBAL struct solve_status *status = arrays->solve_status;
    atomic_add(&status->done_groups, 1);
    atomic_max(&status->iterations, launch->linear.iteration);
    if (has_diverged(state) || launch->linear.iteration == MOST_ITERATIONS)
        atomic_or(&status->failed, 1);
    else if (state.product > TINY)
        atomic_max(&status->residual,
                   (int)(sqrt(state.product / state.first_product) / RESIDUAL_UNIT));
}

/* The affine motion of all the group's ancestors together, about the group's origin. */
INLINE void sum_ancestors(const struct arrays *arrays, const struct launch *launch,
                          GLOBAL const struct row_group *group, int c)
{
    scalar sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int level = 1; level < group->levels; level++) {
        scalar4 shift = between_origins(arrays, group->node[level], group->node[1]);
        scalar motion[4];
        FOR_UNROLLED (a, 4) {
            motion[a] =
                *AFFINE_VALUE(launch->linear.group_count * BLOCK + group->node[level], 3 * a + c);
            sums[a] += motion[a];
        }
        sums[0] += shift.x * motion[1] + shift.y * motion[2] + shift.z * motion[3];
    }
    FOR_UNROLLED (a, 4)
        arrays->scratch->sums[3 * a + c] = sums[a];
}

INLINE vec3 prolonged(const struct arrays *arrays, GLOBAL const struct row_group *group, int row)
{
    vec3 offset = load_three(ROW_VALUE(row, ROW_OFFSET)), sum = vec3_splat(0, 0, 0);
    vec3 own = vec3_sub(offset, aggregate_origin(arrays, group, row % BLOCK));
    real of_group[4] = {(real)1.0f, offset.x, offset.y, offset.z};
    real of_aggregate[4] = {(real)1.0f, own.x, own.y, own.z};
    FOR_UNROLLED (a, 4) {
        LOCAL const scalar *above = arrays->scratch->sums + (size_t)3 * a;
        sum = vec3_madd(sum, vec3_splat(above[0], above[1], above[2]), of_group[a]);
        sum = vec3_madd(sum, load_three(AFFINE_VALUE(arrays->group * BLOCK + row % BLOCK, 3 * a)),
                        of_aggregate[a]);
    }
    return vec3_scale(sum, LOAD(ROW_VALUE(row, ROW_IS_FREE)));
}

/* A solve that resumes takes the last one's solution as its first direction, and a whole step along
 * it, which opens and closes the terms on the way. */
INLINE vec3 last_solution(const struct arrays *arrays, int row)
{
    lane_index which = particles_of_rows(arrays, row);
    return vec3_scale(gather(arrays->solution, &which).v, LOAD(ROW_VALUE(row, ROW_IS_FREE)));
}

KERNEL(update_direction)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    struct cg_state state = arrays->cg_state[arrays->group];
    if (state.is_done != 0.0f)
        return;
    bool is_first = launch->linear.iteration == 0;
    scalar product = sum_of_system(arrays, launch, group, SUM_LOCAL_PRODUCT) +
                     sum_of_system(arrays, launch, group, SUM_NODE_PRODUCT);
    bool has_resumed = launch->linear.resumes && launch->linear.iteration == 1;
    if (is_first) {
        state.inertia = sum_of_system(arrays, launch, group, SUM_INERTIA);
        state.has_terms = sum_of_system(arrays, launch, group, SUM_ENTRIES) > 0.0f ? 1.0f : 0.0f;
    }
    scalar switched =
        launch->linear.switches_terms ? sum_of_system(arrays, launch, group, SUM_SWITCHED) : 0.0f;
    bool restarts = state.step == 0.0f || has_resumed || switched > RESTART_SHARE * product;
    real beta = (real)(restarts ? 0.0f : product / state.product);
    if (is_first || has_resumed)
        state.first_product = is_first ? product : fmax(product, state.first_product);
    scalar motion = is_relieved(launch) ? sum_of_system(arrays, launch, group, SUM_MOTION) : 0.0f;
    scalar threshold = threshold_of(launch, state, motion);
    state.product = product;
    bool goes_on = product > threshold && launch->linear.iteration < MOST_ITERATIONS;
    state.is_done = goes_on && !has_diverged(state) ? 0.0f : 1.0f;
    if (LOCAL_ID == 0) {
        arrays->cg_state[arrays->group] = state;
        if (state.is_done != 0.0f)
            report_done(arrays, launch, state);
    }
    FOR_GROUP (c, 3)
        sum_ancestors(arrays, launch, group, c);
    GROUP_BARRIER();
    FOR_ROWS (row, group) {
        fetch_soon(ROW_VALUE(row + 2 * BLOCK, ROW_PRECONDITIONED), 7 * BLOCK * sizeof(scalar));
        vec3 z =
            vec3_add(load_three(ROW_VALUE(row, ROW_PRECONDITIONED)), prolonged(arrays, group, row));
        if (is_first && launch->linear.resumes)
            z = last_solution(arrays, row);
        store_run(arrays->direction + row,
                  vec4_of(vec3_madd(z, load_run(arrays->direction + row).v, beta), (real)0.0f));
    }
}

KERNEL(multiply_matrix)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    struct cg_state state = arrays->cg_state[arrays->group];
    if (state.is_done != 0.0f)
        return;
    FOR_ROWS (row, group) {
        vec3 own = load_run(arrays->direction + row).v;
        fetch_soon(ROW_VALUE(row, ROW_RESIDUAL), 6 * BLOCK * sizeof(scalar));
        fetch_slot(arrays, first_slot(arrays, row));
        vec3 product = mat3_times(load_slot(arrays, first_slot(arrays, row)), own);
        FOR_NEIGHBOUR_SLOTS (slot, row) {
            fetch_slot(arrays, slot);
            lane_index column = lane_index_at(arrays->slot_column + slot);
            product =
                vec3_add(product, mat3_times(load_slot(arrays, slot),
                                             vec3_sub(gather(arrays->direction, &column).v, own)));
        }
        store_three(ROW_VALUE(row, ROW_PRODUCT), product);
        if (launch->linear.switches_terms)
            STORE(ROW_VALUE(row, ROW_OTHER_TERM),
                  vec3_dot(load_three(ROW_VALUE(row, ROW_RESIDUAL)), own));
        STORE(ROW_VALUE(row, ROW_TERM), vec3_dot(product, own));
    }
    scalar curvature = sum_of_rows(arrays, group);
    if (launch->linear.has_terms)
        curvature += multiply_terms(arrays, launch, state.step);
    scalar descent =
        launch->linear.switches_terms ? sum_of_field(arrays, group, ROW_OTHER_TERM) : 0.0f;
    if (LOCAL_ID == 0) {
        partial_sums(arrays, launch, SUM_CURVATURE)[arrays->group] = curvature;
        partial_sums(arrays, launch, SUM_DESCENT)[arrays->group] = descent;
    }
}

#endif
