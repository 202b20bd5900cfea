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
    return curvature > 0.0f && descent > 0.0f ? descent / curvature : 0.0f;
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
    GROUP_BARRIER();
    if (LOCAL_ID == 0) {
        partial_sums(arrays, launch, SUM_SWITCHED)[arrays->group] = switched;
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
        STORE(
            partial_sums(arrays, launch, SUM_NODE_PRODUCT) + first + lane,
            cholesky_solve(galerkin_at(arrays, launch, launch->linear.levels, arrays->group) + lane,
                           AFFINE_UNKNOWNS, values));
        FOR_UNROLLED (k, AFFINE_UNKNOWNS)
            STORE(AFFINE_VALUE(index, k), values[k]);
    }
}

/* r.z estimates the error's energy. It must fall by the square of the tolerance, and under the
 * energy of moving every particle by `least_displacement`: a stiff element's first residual can
 * hide all the rest. */
INLINE scalar threshold_of(const struct launch *launch, scalar first_product, scalar inertia,
                           bool has_terms)
{
    scalar tolerance = has_terms ? launch->linear.term_tolerance : launch->linear.tolerance;
    scalar relative = tolerance * tolerance * first_product;
    scalar absolute =
        inertia * launch->linear.least_displacement * launch->linear.least_displacement;
    return fmax(fmin(relative, absolute), fmax(LEAST_REDUCTION * first_product, (scalar)TINY));
}

INLINE void report_done(const struct arrays *arrays, const struct launch *launch,
                        struct cg_state state)
{
    GLOBAL struct solve_status *status = arrays->solve_status;
    atomic_add(&status->done_groups, 1);
    atomic_max(&status->iterations, launch->linear.iteration);
    if (!(state.product < HUGE_LENGTH))
        atomic_or(&status->broke_down, 1);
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

KERNEL(update_direction)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    struct cg_state state = arrays->cg_state[arrays->group];
    if (state.is_done != 0.0f)
        return;
    bool is_first = launch->linear.iteration == 0;
    scalar product = sum_of_system(arrays, launch, group, SUM_LOCAL_PRODUCT) +
                     sum_of_system(arrays, launch, group, SUM_NODE_PRODUCT);
    scalar inertia = 0.0f, entries = 0.0f;
    if (is_first) {
        inertia = sum_of_system(arrays, launch, group, SUM_INERTIA);
        entries = sum_of_system(arrays, launch, group, SUM_ENTRIES);
    }
    scalar switched =
        launch->linear.switches_terms ? sum_of_system(arrays, launch, group, SUM_SWITCHED) : 0.0f;
    bool restarts = state.step == 0.0f || switched > RESTART_SHARE * product;
    real beta = (real)(restarts ? 0.0f : product / state.product);
    if (is_first) {
        state.first_product = product;
        state.threshold = threshold_of(launch, product, inertia, entries > 0.0f);
    }
    state.product = product;
    state.is_done = product > state.threshold && product < HUGE_LENGTH ? 0.0f : 1.0f;
    if (LOCAL_ID == 0) {
        arrays->cg_state[arrays->group] = state;
        if (state.is_done != 0.0f)
            report_done(arrays, launch, state);
    }
    FOR_GROUP (c, 3)
        sum_ancestors(arrays, launch, group, c);
    GROUP_BARRIER();
    FOR_ROWS (row, group) {
        vec3 z =
            vec3_add(load_three(ROW_VALUE(row, ROW_PRECONDITIONED)), prolonged(arrays, group, row));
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
        vec3 product = mat3_times(load_slot(arrays, first_slot(arrays, row)), own);
        FOR_NEIGHBOUR_SLOTS (slot, row) {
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

/* Copies each row's solution to its particle, and to `direction` for its neighbours to read. It
 * adds the translation that cancels the residual's net force, so that a free body keeps its
 * momentum however early its solve stops. */
KERNEL(scatter_solution)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    scalar sums[4];
    FOR_ROLLED (k, 4)
        sums[k] = sum_of_system(arrays, launch, group, k < 3 ? SUM_FORCE + k : SUM_TRANSLATION);
    vec3 shift = vec3_scale(vec3_splat(sums[0], sums[1], sums[2]), (real)(1.0f / (sums[3] + TINY)));
    FOR_ROWS (row, group) {
        lane_index which = particles_of_rows(arrays, row);
        vec4 solution = vec4_of(vec3_madd(load_three(ROW_VALUE(row, ROW_SOLUTION)), shift,
                                          LOAD(ROW_VALUE(row, ROW_IS_FREE))),
                                (real)0.0f);
        scatter_where(arrays->solution, &which, solution, LOAD(arrays->row_particle + row) >= 0);
        store_run(arrays->direction + row, solution);
    }
}

/* The solution's largest gradient: about the angle through which it turns an element. The error of
 * having linearised is half its square. */
KERNEL(measure_solution)
{
    real largest = (real)0.0f;
    FOR_EACH_BATCH (row, launch->linear.row_count) {
        vec3 own = load_run(arrays->direction + row).v,
             place = load_run(arrays->row_position + row).v;
        real change = (real)0.0f, length = (real)0.0f;
        FOR_NEIGHBOUR_SLOTS (slot, row) {
            lane_index column = lane_index_at(arrays->slot_column + slot);
            vec3 moved = vec3_sub(gather(arrays->direction, &column).v, own);
            vec3 apart = vec3_sub(gather(arrays->row_position, &column).v, place);
            change += vec3_dot(moved, moved);
            length += vec3_dot(apart, apart);
        }
        length = real_min(length, LOAD(arrays->row_span + row));
        scalar least = 0.1f * launch->island.edge;
        largest = real_max(largest, change / (length + least * least));
    }
    int turn = (int)(sqrt(-min_over_lanes(-real_clamp(largest, 0, 1e6f))) / TURN_UNIT);
    if (turn > 0)
        atomic_max(&FRAME_COUNTERS->largest_turn, turn);
}

#endif
