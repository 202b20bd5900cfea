/* The implicit module's hooks and stages. */
#include "solver/implicit/implicit.h"

#include "solver/linear/linear.h"

#include <stdlib.h>

static int layout_options(const struct model *model)
{
    double vertices = 0;
    for (int i = 0; i < model->object_count; i++)
        vertices += is_body(model->objects[i]) ? model->objects[i]->mesh.vertex_count : 0;
    enum method method = (enum method)world_number(model, ATTRIBUTE_METHOD);
    return method == METHOD_IMPLICIT || (method == METHOD_AUTO && vertices <= MOST_AUTO_VERTICES);
}

static void count_items(const struct layout *layout, const struct model_object *object,
                        struct object_range *range)
{
    (void)object;
    range->count[DOMAIN_HISTORY_PARTICLES] =
        allows_implicit(layout) ? range->count[DOMAIN_BODY_PARTICLES] : 0;
}

static tulle_status remap_history(struct remap *remap, tulle_error *error)
{
    (void)error;
    tl_remap_particles(remap, DOMAIN_HISTORY_PARTICLES);
    return TULLE_OK;
}

/* Gives each of the bodies' vertices an edge to the ground. Padding names the ground itself, and so
 * gets none. */
static tulle_status configure(struct run *run)
{
    struct solver *solver = run->solver;
    int count = solver->extents[DOMAIN_BODY_PARTICLES];
    if (!run->settings->is_implicit || !solver->couplings_changed)
        return TULLE_OK;
    int *indices = malloc(count * sizeof *indices);
    if (!indices)
        return OUT_OF_MEMORY(run->error);
    for (int i = 0; i < count; i++)
        indices[i] = count;
    for (int object = 0; object < solver->layout.count; object++) {
        const struct object_range *range = &solver->layout.ranges[object];
        int first = range->first[DOMAIN_PARTICLES];
        for (int v = 0; range->is_body && v < range->topology->surface.vertex_count; v++)
            indices[first + v] = first + v;
    }
    tulle_status status = tl_send_whole(solver, ARRAY_ground_indices, count, indices, run->error);
    free(indices);
    return status;
}

static int list_couplings(const struct solver *solver, struct coupling *list)
{
    static const int to_ground[][2] = {{0, COUPLED_TO_GROUND}};
    list[0] = (struct coupling){.indices = ARRAY_ground_indices,
                                .edges = ARRAY_ground_edges,
                                .count = solver->extents[DOMAIN_GROUNDED_PARTICLES],
                                .pair_count = 1,
                                .pairs = to_ground};
    return 1;
}

const struct module tl_implicit_module = {
    .layout_options = layout_options,
    .count_items = count_items,
    .remap = remap_history,
    .configure = configure,
    .list_couplings = list_couplings,
};

tulle_status tl_stage_history_reset(struct run *run)
{
    bool is_stale = run->settings->is_implicit && !run->solver->controller.was_implicit;
    return tl_launch(run, KERNEL_clear_history, is_stale ? run->launch.body_particles : 0);
}

tulle_status tl_stage_inertia(struct run *run)
{
    run->launch.linear.keeps_lagged = !refreshes_lagged_terms(run);
    TRY(tl_launch(run, KERNEL_start_edges, run->solver->extents[DOMAIN_EDGE_ROWS]));
    return tl_launch(run, KERNEL_begin_newton, run->launch.body_particles);
}

tulle_status tl_stage_truncation_error(struct run *run)
{
    if (!run->settings->judges_every_step && !run->launch.island.is_last_substep)
        return TULLE_OK;
    TRY(tl_launch(run, KERNEL_sum_differences, run->launch.linear.group_count));
    return tl_launch(run, KERNEL_measure_phase_step, run->launch.linear.group_count);
}

tulle_status tl_stage_newton_update(struct run *run)
{
    run->solves.turn =
        fmax(run->solves.turn, TURN_UNIT * (double)linear_of(run->solver)->status.turn);
    return tl_launch(run, KERNEL_end_newton, run->launch.body_particles);
}

tulle_status tl_stage_history(struct run *run)
{
    return tl_launch(run, KERNEL_update_history, run->launch.body_particles);
}
