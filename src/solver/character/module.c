/* The character module's hooks and stages. */
#include "solver/character/character.h"

#include "solver/collision/collision.h"
#include "solver/implicit/implicit.h"

#include <limits.h>

struct character {
    int rig_flags; /* of all objects together */
    bool has_capsules;
};

static struct character *character_of(const struct solver *solver)
{
    return solver->modules[MODULE_character];
}

static int times_particles(const int *count, int each)
{
    return (int)fmin((double)count[DOMAIN_PARTICLES] * each, INT_MAX);
}

/* Whether there are capsules. */
static int layout_options(const struct model *model)
{
    return tl_model_capsules(model) > 0;
}

static void count_items(const struct layout *layout, const struct model_object *object,
                        struct object_range *range)
{
    int *count = range->count;
    if (layout->options[MODULE_character] && allows_implicit(layout) && range->is_body)
        count[DOMAIN_CAPSULE_HISTORIES] = range->topology->surface.cluster_count;
    if (is_rigged(object)) {
        count[DOMAIN_BINDS] = times_particles(count, 1 + object->rig.morph_count);
        count[DOMAIN_INFLUENCES] = times_particles(count, object->rig.influences);
    }
}

static tulle_status remap_histories(struct remap *remap, tulle_error *error)
{
    (void)error;
    tl_remap_objects(remap, DOMAIN_CAPSULE_HISTORIES);
    return TULLE_OK;
}

static const struct packer packers[] = {
    {tl_pack_skin, CHANGED_BASE},
    {tl_pack_skin_constraints, CHANGED_ATTRIBUTES},
    {0},
};

/* Contact and CCD read the capsules' counts in every scene. */
static tulle_status pack(struct solver *solver, const struct model *model, int changes,
                         tulle_error *error)
{
    (void)model;
    if (!(changes & CHANGED_LAYOUT))
        return TULLE_OK;
    index4 none = INDEX4(0, 0, 0, 0);
    solver->extents[DOMAIN_CAPSULE_BODIES] = 1;
    return tl_array_write(solver->backend, ARRAY_capsule_body, 0, 1, &none, error);
}

static tulle_status configure(struct run *run)
{
    *character_of(run->solver) =
        (struct character){tl_model_rig_flags(run->model), tl_model_capsules(run->model) > 0};
    return TULLE_OK;
}

const struct module tl_character_module = {
    .data_size = sizeof(struct character),
    .layout_options = layout_options,
    .count_items = count_items,
    .remap = remap_histories,
    .packers = packers,
    .pack = pack,
    .configure = configure,
};

static tulle_status launch_for_rigs(struct run *run, enum kernel_id kernel, int flags)
{
    return tl_launch(run, kernel,
                     character_of(run->solver)->rig_flags & flags ? run->launch.moving_particles
                                                                  : 0);
}

tulle_status tl_stage_skinning(struct run *run)
{
    return launch_for_rigs(run, KERNEL_skin_poses, RIG_SKINNED);
}

tulle_status tl_stage_backstop(struct run *run)
{
    return launch_for_rigs(run, KERNEL_find_pose_normals, RIG_BACKSTOP);
}

tulle_status tl_stage_skin_pre_solve(struct run *run)
{
    return run->settings->is_implicit
               ? launch_for_rigs(run, KERNEL_carry_with_root, RIG_ROOT_MOTION)
               : launch_for_rigs(run, KERNEL_pre_solve_skin, RIG_PRE_SOLVE);
}

tulle_status tl_stage_skin_assembly(struct run *run)
{
    return launch_for_rigs(run, KERNEL_assemble_skin, RIG_ASSEMBLED);
}

tulle_status tl_assemble_capsules(struct run *run)
{
    int work = run->solver->extents[DOMAIN_CAPSULE_HISTORIES] > 0 ? run->launch.body_particles : 0;
    TRY(tl_launch(run, KERNEL_sum_capsule_weights, run->launch.collision.has_history ? 0 : work));
    return tl_launch(run, KERNEL_assemble_capsules, work);
}

tulle_status tl_stage_capsules(struct run *run)
{
    int work = character_of(run->solver)->has_capsules ? run->launch.body_particles : 0;
    TRY(tl_launch(run, KERNEL_collide_capsules, work));
    return tl_launch(run, KERNEL_apply_capsule_corrections, work);
}

tulle_status tl_stage_max_distance(struct run *run)
{
    run->launch.character.is_post_solve = 0;
    return launch_for_rigs(run, KERNEL_limit_to_skin, RIG_LIMITS);
}

tulle_status tl_stage_skin_post_solve(struct run *run)
{
    run->launch.character.is_post_solve = 1;
    return launch_for_rigs(run, KERNEL_limit_to_skin, has_contact(run) ? RIG_MAX_DISTANCE : 0);
}
