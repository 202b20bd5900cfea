/* The tables that follow from kernels/modules.def, and launching what they list. */
#include "solver/diagnostics/profile.h"
#include "solver/diagnostics/validate.h"
#include "solver/module.h"

const struct module *const tl_modules[MODULE_COUNT] = {
#define TL_MODULE(name) &tl_##name##_module,
#include "kernels/modules.def"
};

const struct kernel_info tl_kernels[KERNEL_COUNT] = {
#define USE(array) ARRAY_##array,
#define TL_KERNEL(name, spread, uses)                                                              \
    {#name, SPREAD_##spread, sizeof(int[]){uses} / sizeof(int), {uses}},
#include "kernels/modules.def"
};

static tulle_status (*const stages[STAGE_COUNT])(struct run *) = {
#define TL_STAGE(name) tl_stage_##name,
#include "kernels/modules.def"
};

tulle_status tl_launch(struct run *run, enum kernel_id kernel, int work)
{
    struct backend *backend = run->solver->backend;
    if (work == 0)
        return TULLE_OK;
    if (backend->profile && !run->launch.dry_run)
        TRY(tl_profile_launch(run->solver, kernel, work, &run->launch, run->error));
    if (run->solver->validator && !run->launch.dry_run)
        return tl_validate_launch(run, kernel, work);
    return backend->calls->launch(backend, (int)kernel, work, &run->launch, run->error);
}

tulle_status tl_launch_phases(struct run *run, enum kernel_id kernel, struct phases phases)
{
    for (int p = 0; p < phases.count; p++) {
        run->launch.first_patch = phases.list[p].first;
        TRY(tl_launch(run, kernel, phases.list[p].count));
    }
    return TULLE_OK;
}

tulle_status tl_run_stage(struct run *run, enum stage_id stage)
{
    if (run->checked)
        tl_validate_begin_stage(run->solver->validator, stage);
    return stages[stage](run);
}
