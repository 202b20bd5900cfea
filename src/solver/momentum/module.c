/* The momentum module's hooks and stages. */
#include "solver/damping/damping.h"

struct momentum {
    uint64_t revision; /* of the damping module's pieces, when the free ones were found */
};

static tulle_status configure(struct run *run)
{
    struct solver *solver = run->solver;
    struct momentum *momentum = solver->modules[MODULE_momentum];
    if (!run->settings->is_implicit)
        return TULLE_OK;
    if (momentum->revision != tl_piece_revision(solver))
        TRY(tl_pack_pieces(solver, run->model, PIECES_FREE, run->error));
    momentum->revision = tl_piece_revision(solver);
    run->launch.momentum.piece_count = solver->extents[DOMAIN_FREE_PIECES];
    run->launch.momentum.strip_count = solver->extents[DOMAIN_FREE_STRIPS];
    return TULLE_OK;
}

const struct module tl_momentum_module = {
    .data_size = sizeof(struct momentum),
    .configure = configure,
};

static int balanced_particles(const struct run *run)
{
    return run->launch.momentum.piece_count > 0 ? run->launch.body_particles : 0;
}

tulle_status tl_stage_external_load(struct run *run)
{
    return tl_launch(run, KERNEL_save_external_load, balanced_particles(run));
}

tulle_status tl_stage_spin_balance(struct run *run)
{
    TRY(tl_launch(run, KERNEL_find_touching_pieces, run->launch.momentum.strip_count));
    TRY(tl_launch(run, KERNEL_sum_angular_momenta, run->launch.momentum.strip_count));
    return tl_launch(run, KERNEL_find_missing_spin, run->launch.momentum.piece_count);
}

tulle_status tl_stage_spin_correction(struct run *run)
{
    return tl_launch(run, KERNEL_add_missing_spin, balanced_particles(run));
}
