/* The plug-ins module's hooks and stages. */
#include "solver/plugins/plugins.h"

static tulle_status configure(struct run *run)
{
    if (run->settings->tries > 1)
        return TULLE_OK;
    return tl_pack_plugins(run->solver, run->model, run->error);
}

static void free_data(struct solver *solver)
{
    struct plugin_jobs *plugins = plugins_of(solver);
    if (plugins->opencl)
        plugins->opencl->calls->destroy(plugins->opencl);
    tl_pool_free(&plugins->pool);
}

const struct module tl_plugins_module = {
    .data_size = sizeof(struct plugin_jobs),
    .configure = configure,
    .free = free_data,
};

tulle_status tl_stage_plugins(struct run *run)
{
    int count = plugins_of(run->solver)->jobs[run->launch.plugins.job].count;
    TRY(tl_launch(run, KERNEL_gather_plugin_input, count));
    TRY(tl_run_plugin(run->solver, &run->launch, run->error));
    bool is_penalty = run->settings->is_implicit &&
                      plugins_of(run->solver)->jobs[run->launch.plugins.job].constrains;
    return tl_launch(
        run, is_penalty ? KERNEL_assemble_plugin_constraint : KERNEL_apply_plugin_output, count);
}

tulle_status tl_stage_plugin_assembly(struct run *run)
{
    return tl_stage_plugins(run);
}

tulle_status tl_run_plugins(struct run *run, enum plugin_kind kind)
{
    const struct model_plugins *plugins = &run->model->plugins;
    bool is_assembled = run->settings->is_implicit && kind == PLUGIN_FORCES;
    for (int job = 0; job < plugins->count; job++) {
        run->launch.plugins.job = job;
        if (plugins->list[job].constrains == (kind == PLUGIN_CONSTRAINTS))
            TRY(tl_run_stage(run, is_assembled ? STAGE_plugin_assembly : STAGE_plugins));
    }
    return TULLE_OK;
}

static bool has_constraints(const struct model_plugins *plugins)
{
    for (int job = 0; job < plugins->count; job++)
        if (plugins->list[job].constrains)
            return true;
    return false;
}

tulle_status tl_run_constraint_round(struct run *run, int round, bool *holds)
{
    if (!has_constraints(&run->model->plugins))
        return TULLE_OK;
    run->launch.plugins.round = round;
    run->launch.linear.keeps_lagged = 1; /* the next solve has the same elements */
    TRY(tl_launch(run, KERNEL_begin_constraint_round, run->launch.body_particles));
    TRY(tl_run_plugins(run, PLUGIN_CONSTRAINTS));
    int held = 0;
    if (round < PLUGIN_SOLVES && !run->launch.dry_run)
        TRY(tl_array_read(run->solver->backend, ARRAY_plugin_holds, 1, &held, run->error));
    *holds = held != 0;
    return TULLE_OK;
}
