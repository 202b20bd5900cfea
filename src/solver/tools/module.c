/* The tools module's hooks and stages. */
#include "solver/tools/tools.h"

#include <stdlib.h>

struct packed_tools {
    uint64_t revision;
    int pair_count;
};

static struct packed_tools *packed_of(const struct solver *solver)
{
    return solver->modules[MODULE_tools];
}

static tulle_status pack(struct solver *solver, const struct model *model, int changes,
                         tulle_error *error)
{
    struct packed_tools *packed = packed_of(solver);
    if (!(changes & CHANGED_LAYOUT) && packed->revision == model->tools.revision)
        return TULLE_OK;
    solver->couplings_changed |= model->tools.count > 0 || packed->pair_count > 0;
    packed->revision = model->tools.revision;
    return tl_pack_tools(solver, &model->tools, &packed->pair_count, error);
}

static tulle_status configure(struct run *run)
{
    const int *extents = run->solver->extents;
    run->launch.tools = (struct tools_parameters){
        extents[DOMAIN_TOOLS], extents[DOMAIN_HELD_PARTICLES], packed_of(run->solver)->pair_count};
    return TULLE_OK;
}

static scalar4 vector4(v3 a)
{
    return SCALAR4(a.x, a.y, a.z, 0);
}

/* The jaws and the needles stand still in a pre-roll. */
static tulle_status begin_frame(struct run *run)
{
    const struct model_tools *tools = &run->model->tools;
    size_t count = (size_t)run->solver->extents[DOMAIN_TOOL_POINTS];
    if (count == 0)
        return TULLE_OK;
    struct tool_point *records = calloc(count, sizeof *records), *next = records;
    if (!records)
        return OUT_OF_MEMORY(run->error);
    for (int t = 0; t < tools->count; t++) {
        for (int i = 0; i < tools->list[t].point_count; i++) {
            const struct model_tool_point *point = &tools->list[t].points[i];
            v3 to = run->model->run_up.is_on ? point->from : point->to;
            *next++ = (struct tool_point){
                .start = vector4(v3_sub(point->from, run->solver->layout.origin)),
                .move = vector4(v3_sub(to, point->from)),
                .length = point->span.length,
                .tension = point->span.tension,
                .slip_speed = point->span.slip_speed};
        }
    }
    tulle_status status =
        tl_array_write(run->solver->backend, ARRAY_tool_point, 0, count, records, run->error);
    free(records);
    return status;
}

tulle_status tl_read_outcomes(struct solver *solver, const struct model *model,
                              struct point_outcome *outcomes, tulle_error *error)
{
    size_t count = (size_t)solver->extents[DOMAIN_TOOL_POINTS];
    if (count == 0)
        return TULLE_OK;
    struct tool_point *records = calloc(count, sizeof *records), *next = records;
    if (!records)
        return OUT_OF_MEMORY(error);
    tulle_status status = tl_array_read(solver->backend, ARRAY_tool_point, count, records, error);
    for (int t = 0; t < model->tools.count; t++) {
        const struct model_tool *tool = &model->tools.list[t];
        for (int i = 0; i < tool->point_count; i++, next++)
            outcomes[tool->first_outcome + i] =
                (struct point_outcome){{next->mean_force.x, next->mean_force.y, next->mean_force.z},
                                       {next->length, next->tension, next->slip_speed}};
    }
    free(records);
    return status;
}

static int list_couplings(const struct solver *solver, struct coupling *list)
{
    static const int pairs[1][2] = {{HELD_PAIR_PARTICLE, HELD_PAIR_PARTICLE + 1}};
    *list = (struct coupling){
        ARRAY_held_pair, ARRAY_held_pair_edge, 0, solver->extents[DOMAIN_HELD_PAIRS], 1, pairs};
    return list->count > 0;
}

const struct module tl_tools_module = {
    .data_size = sizeof(struct packed_tools),
    .pack = pack,
    .configure = configure,
    .begin_frame = begin_frame,
    .list_couplings = list_couplings,
};

tulle_status tl_stage_tool_assembly(struct run *run)
{
    const struct tools_parameters *own = &run->launch.tools;
    TRY(tl_launch(run, KERNEL_linearise_tools, own->tool_count));
    return tl_launch(run, KERNEL_assemble_tools,
                     own->pair_count > own->held_count ? own->pair_count : own->held_count);
}

tulle_status tl_stage_tool_forces(struct run *run)
{
    return tl_launch(run, KERNEL_finish_tools, run->launch.tools.tool_count);
}

tulle_status tl_stage_tools(struct run *run)
{
    TRY(tl_launch(run, KERNEL_project_tools, run->launch.tools.tool_count));
    return tl_launch(run, KERNEL_apply_tools, run->launch.tools.held_count);
}
