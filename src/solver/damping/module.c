/* The damping module's hooks and its stage. */
#include "solver/damping/damping.h"

#include "solver/character/rig.h"

#include <stdlib.h>

/* s: the longest time between two applications, unless a substep is longer. */
#define LONGEST_INTERVAL (1.0 / 60)

/* What the pieces on the device were found from. */
struct damping {
    uint64_t revision, tie_revision, constraint_revision, tool_revision;
    int *roles; /* for each object */
};

static struct damping *damping_of(const struct solver *solver)
{
    return solver->modules[MODULE_damping];
}

/* Under root motion, the default acts as a given value does: relative to the character. */
int tl_damping_role(const struct model_object *object)
{
    if (!is_body(object))
        return 0;
    int flags = tl_rig_flags(object);
    return (object->has_default_damping && !(flags & RIG_ROOT_MOTION) ? DAMPED_BY_PIECE : 0) |
           (flags & (RIG_MAX_DISTANCE | RIG_PULL | RIG_ROOT_MOTION) ? HELD_BY_SKIN : 0);
}

uint64_t tl_piece_revision(const struct solver *solver)
{
    return damping_of(solver)->revision;
}

static bool is_current(const struct damping *damping, const struct model *model)
{
    for (int i = 0; i < model->object_count; i++)
        if (damping->roles[i] != tl_damping_role(model->objects[i]))
            return false;
    return damping->tie_revision == model->tie_revision &&
           damping->constraint_revision == model->constraints.revision &&
           damping->tool_revision == model->tools.revision;
}

static tulle_status pack(struct solver *solver, const struct model *model, int changes,
                         tulle_error *error)
{
    struct damping *damping = damping_of(solver);
    if (!(changes & CHANGED_LAYOUT) && damping->roles && is_current(damping, model))
        return TULLE_OK;
    free(damping->roles);
    *damping = (struct damping){damping->revision + 1, model->tie_revision,
                                model->constraints.revision, model->tools.revision,
                                calloc((size_t)model->object_count + 1, sizeof(int))};
    if (!damping->roles)
        return OUT_OF_MEMORY(error);
    int all_roles = 0;
    for (int i = 0; i < model->object_count; i++) {
        damping->roles[i] = tl_damping_role(model->objects[i]);
        all_roles |= damping->roles[i];
    }
    int *extents = solver->extents;
    extents[DOMAIN_DAMPED_PARTICLES] = extents[DOMAIN_DAMPED_PIECES] = 0;
    extents[DOMAIN_FIT_STRIPS] = extents[DOMAIN_FIT_PARTICLES] = 0;
    return all_roles & DAMPED_BY_PIECE ? tl_pack_pieces(solver, model, PIECES_DAMPED, error)
                                       : TULLE_OK;
}

static tulle_status configure(struct run *run)
{
    run->launch.damping.piece_count = run->solver->extents[DOMAIN_DAMPED_PIECES];
    run->launch.damping.strip_count = run->solver->extents[DOMAIN_FIT_STRIPS];
    return TULLE_OK;
}

static void free_data(struct solver *solver)
{
    free(damping_of(solver)->roles);
}

const struct module tl_damping_module = {
    .data_size = sizeof(struct damping),
    .pack = pack,
    .configure = configure,
    .free = free_data,
};

/* It runs after every few substeps and after the last, for the time since it last ran. */
tulle_status tl_stage_default_damping(struct run *run)
{
    const struct island *island = &run->launch.island;
    int every = (int)fmin(fmax(LONGEST_INTERVAL / island->dt + 1e-2, 1), island->substeps);
    int substeps = (island->substep - 1) % every + 1;
    if (run->launch.damping.piece_count == 0 || (substeps < every && !island->is_last_substep))
        return TULLE_OK;
    run->launch.damping.share = (float)-expm1(-DEFAULT_DAMPING * substeps * island->dt);
    TRY(tl_launch(run, KERNEL_sum_moments, run->launch.damping.strip_count));
    TRY(tl_launch(run, KERNEL_fit_rigid_motion, run->launch.damping.piece_count));
    return tl_launch(run, KERNEL_damp_toward_fit, run->launch.body_particles);
}
