/* The linear module's hooks and stages. */
#include "solver/linear/linear.h"

/* Of the residual, as a share of the first. At 10% a swinging sheet is visibly off. */
#define TOLERANCE 0.01
/* The same in contact. There the last 4% take as long as the rest, and are soft modes that the
 * bound below holds anyway. */
#define TERM_TOLERANCE 0.05
/* m/s²: the root mean square error in acceleration that a solve may leave. */
#define LEAST_ACCELERATION 0.2
/* In contact it may be this share of the acceleration itself. And a residual whose error is under
 * NEGLIGIBLE_ACCELERATION need only fall to a third, so a drape that is nearly at rest is cheap. */
#define MOTION_TOLERANCE 0.03
#define NEGLIGIBLE_ACCELERATION 0.05

/* Each level of nodes corrects the same smooth error again. That suits a flat sheet, but at this
 * weight a draped garment takes a sixth fewer iterations to the same error. */
#define CONTACT_NODE_WEIGHT 0.35f

enum { FIRST_EXPECTED_ITERATIONS = 32 };

/* One that has been cut will be cut again. */
static bool has_cut_solid(const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        if (object->is_softbody && object->mesh.vertex_count > object->original_count)
            return true;
    }
    return false;
}

static tulle_status build(struct solver *solver, const struct model *model, tulle_error *error)
{
    struct pool pool = {0};
    struct sparsity sparsity;
    tulle_status status = tl_find_sparsity(solver, &pool, &sparsity, error);
    if (status == TULLE_OK)
        status = tl_build_hierarchy(solver, &sparsity, &pool, error);
    tl_pool_free(&pool);
    if (has_cut_solid(model))
        tl_workspace_reset(&linear_of(solver)->workspace);
    else
        tl_workspace_free(&linear_of(solver)->workspace);
    solver->couplings_changed = status != TULLE_OK;
    return status;
}

static tulle_status configure(struct run *run)
{
    struct linear *linear = linear_of(run->solver);
    if (!run->settings->is_implicit)
        return TULLE_OK;
    if (run->solver->couplings_changed)
        TRY(build(run->solver, run->model, run->error));
    int *extents = run->solver->extents;
    int groups = extents[DOMAIN_ROW_GROUPS], node_blocks = extents[DOMAIN_TREE_NODES] / BLOCK;
    double dt = run->launch.island.dt;
    run->launch.linear = (struct linear_parameters){
        .edge_count = linear->edge_count,
        .row_count = extents[DOMAIN_ROWS],
        .group_count = groups,
        .node_count = extents[DOMAIN_TREE_NODES],
        .levels = linear->levels,
        /* Every group is a node too, and a sum reads up to a block past its end. */
        .sum_stride = (node_blocks + 1) * BLOCK,
        .tolerance = (float)TOLERANCE,
        .term_tolerance = (float)TERM_TOLERANCE,
        .motion_tolerance = (float)MOTION_TOLERANCE,
        .negligible_displacement = (float)(NEGLIGIBLE_ACCELERATION * 4 / 9 * dt * dt),
        .least_displacement = (float)(LEAST_ACCELERATION * 4 / 9 * dt * dt)};
    extents[DOMAIN_SOLVED_PARTICLES] = extents[DOMAIN_PARTICLES];
    extents[DOMAIN_EDGE_ROWS] = EDGE_ROWS * linear->edge_count;
    extents[DOMAIN_ROW_PLANES] = PLANES * extents[DOMAIN_ROWS];
    extents[DOMAIN_GALERKIN_BLOCKS] = linear->levels * groups + node_blocks;
    extents[DOMAIN_AFFINE_BLOCKS] = groups + node_blocks;
    extents[DOMAIN_PARTIAL_SUMS] = SUM_KINDS * run->launch.linear.sum_stride;
    return TULLE_OK;
}

static void free_data(struct solver *solver)
{
    tl_workspace_free(&linear_of(solver)->workspace);
}

const struct module tl_linear_module = {
    .data_size = sizeof(struct linear),
    .configure = configure,
    .free = free_data,
};

static tulle_status find_direction(struct run *run)
{
    int groups = run->launch.linear.group_count;
    TRY(tl_launch(run, KERNEL_update_residual, groups));
    TRY(tl_launch(run, KERNEL_solve_nodes, run->solver->extents[DOMAIN_TREE_NODES] / BLOCK));
    return tl_launch(run, KERNEL_update_direction, groups);
}

tulle_status tl_stage_matrix(struct run *run)
{
    struct linear_parameters *own = &run->launch.linear;
    TRY(tl_launch(run, KERNEL_add_lagged_edges,
                  own->keeps_lagged ? 0 : run->solver->extents[DOMAIN_EDGE_ROWS]));
    own->keeps_lagged = own->has_rows = 1;
    TRY(tl_launch(run, KERNEL_gather_rows, own->row_count));
    return tl_launch(run, KERNEL_build_rows, own->group_count);
}

tulle_status tl_stage_preconditioner(struct run *run)
{
    struct linear_parameters *own = &run->launch.linear;
    TRY(own->has_rows ? TULLE_OK : tl_stage_matrix(run));
    own->has_rows = 0;
    if (!run->launch.dry_run)
        TRY(tl_array_write(run->solver->backend, ARRAY_solve_status, 0, 1,
                           &(struct solve_status){0}, run->error));
    own->iteration = 0;
    own->node_weight = own->has_terms ? CONTACT_NODE_WEIGHT : 1;
    TRY(tl_launch(run, KERNEL_lump_terms, own->has_terms ? own->row_count : 0));
    TRY(tl_launch(run, KERNEL_factor_groups, own->group_count));
    TRY(tl_launch(run, KERNEL_factor_nodes, run->solver->extents[DOMAIN_TREE_NODES] / BLOCK));
    return find_direction(run);
}

/* Enqueues iterations up to a count, and waits to see whether they were enough. */
static tulle_status iterate_until(struct run *run, int count)
{
    struct linear_parameters *own = &run->launch.linear;
    while (own->iteration < count && own->iteration < MOST_ITERATIONS) {
        own->iteration++;
        TRY(tl_launch(run, KERNEL_multiply_matrix, own->group_count));
        TRY(find_direction(run));
    }
    TRY(tl_launch(run, KERNEL_scatter_solution, own->group_count));
    TRY(tl_launch(run, KERNEL_measure_solution, own->group_count));
    if (run->launch.dry_run)
        return TULLE_OK;
    struct frame_counters counters;
    int terms[TERM_COUNTS];
    struct transfer reads[] = {
        {ARRAY_solve_status, 0, sizeof(struct solve_status), &linear_of(run->solver)->status},
        {ARRAY_frame_counters, 0, sizeof counters, &counters},
        {ARRAY_term_counts, 0, sizeof terms, terms}};
    TRY(tl_arrays_read(run->solver->backend, reads, COUNT_OF(reads), run->error));
    run->solves.overflowed = counters.overflowed;
    run->solves.has_terms = own->has_terms && terms[COUNT_TERMS] > 0;
    return TULLE_OK;
}

/* The first batch is a little longer than the last solve. The second adds half, and any further
 * one, which is needed only after a sudden change, doubles the count. */
tulle_status tl_stage_solve(struct run *run)
{
    struct linear *linear = linear_of(run->solver);
    const struct solve_status *status = &linear->status;
    int count =
        linear->expected_iterations > 0 ? linear->expected_iterations : FIRST_EXPECTED_ITERATIONS;
    TRY(iterate_until(run, run->launch.dry_run ? 1 : count));
    if (run->launch.dry_run)
        return TULLE_OK;
    for (int more = count / 2 + 16; status->done_groups < run->launch.linear.group_count;
         more = count) {
        count += more;
        TRY(iterate_until(run, count));
    }
    int taken = status->iterations;
    if (!status->failed)
        linear->expected_iterations = taken + taken / 8 + 2;
    run->solves.iterations += taken;
    run->solves.residual =
        fmax(run->solves.residual, status->failed ? 1 : RESIDUAL_UNIT * (double)status->residual);
    run->solves.failed |= status->failed;
    return TULLE_OK;
}
