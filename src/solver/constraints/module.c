/* The constraints module's hooks and stages. */
#include "solver/constraints/constraints.h"

static bool limits_velocities(const struct model *model)
{
    return world_number(model, ATTRIBUTE_CUTOFF_MIN) > 0 ||
           world_number(model, ATTRIBUTE_CUTOFF_MAX) > 0;
}

static int wants_impact_damping(const struct model *model)
{
    return world_number(model, ATTRIBUTE_RECOIL_WIDTH) > 0;
}

static void count_items(const struct layout *layout, const struct model_object *object,
                        struct object_range *range)
{
    (void)object;
    range->count[DOMAIN_IMPACT_DAMPED] =
        damps_impacts(layout) ? range->count[DOMAIN_BODY_PARTICLES] : 0;
}

static tulle_status remap_impact_damping(struct remap *remap, tulle_error *error)
{
    (void)error;
    int count = damps_impacts(remap->layout) ? remap->from_extents[DOMAIN_IMPACT_DAMPED] : 0;
    for (int i = 0; i < count; i++)
        if (remap->new_particle[i] >= 0)
            tl_remap_item(remap, DOMAIN_IMPACT_DAMPED, i, remap->new_particle[i]);
    return TULLE_OK;
}

static tulle_status pack(struct solver *solver, const struct model *model, int changes,
                         tulle_error *error)
{
    bool is_stale =
        changes & CHANGED_LAYOUT || attachments_of(solver)->revision != model->constraints.revision;
    solver->couplings_changed |= is_stale;
    return is_stale ? tl_pack_attachments(solver, model, error) : TULLE_OK;
}

static tulle_status send_limits(struct solver *solver, const struct model *model,
                                tulle_error *error)
{
    if (!limits_velocities(model) && !wants_impact_damping(model))
        return TULLE_OK;
    struct velocity_limits limits = {.min_speed = world_number(model, ATTRIBUTE_CUTOFF_MIN),
                                     .slow_damping = world_number(model, ATTRIBUTE_CUTOFF_DAMPING),
                                     .max_speed = world_number(model, ATTRIBUTE_CUTOFF_MAX),
                                     .impact_width = world_number(model, ATTRIBUTE_RECOIL_WIDTH),
                                     .impact_duration =
                                         world_number(model, ATTRIBUTE_RECOIL_DURATION)};
    return tl_array_write(solver->backend, ARRAY_velocity_limits, 0, 1, &limits, error);
}

static tulle_status begin_frame(struct run *run)
{
    TRY(send_limits(run->solver, run->model, run->error));
    return tl_send_target_transforms(run->solver, run->model, run->settings->seconds,
                                     run->settings->substeps, run->error);
}

static int list_couplings(const struct solver *solver, struct coupling *list)
{
    static const int pairs[SPRING_PAIRS][2] = {{0, 1},
                                               {0, 2},
                                               {0, 3},
                                               {0, 4},
                                               {1, 2},
                                               {1, 3},
                                               {1, 4},
                                               {2, 3},
                                               {2, 4},
                                               {3, 4},
                                               {0, COUPLED_TO_GROUND}};
    const struct attachments *attachments = attachments_of(solver);
    int springs = solver->extents[DOMAIN_ATTACHMENTS] - whole_blocks(attachments->lock_count);
    *list = (struct coupling){
        ARRAY_attachment_indices, ARRAY_spring_edges, 0, springs, SPRING_PAIRS, pairs};
    return attachments->springs.count > 0;
}

static void free_data(struct solver *solver)
{
    tl_pool_free(&attachments_of(solver)->pool);
}

const struct module tl_constraints_module = {
    .data_size = sizeof(struct attachments),
    .layout_options = wants_impact_damping,
    .count_items = count_items,
    .remap = remap_impact_damping,
    .pack = pack,
    .begin_frame = begin_frame,
    .list_couplings = list_couplings,
    .free = free_data,
};

tulle_status tl_stage_locks(struct run *run)
{
    return tl_launch(run, KERNEL_project_locks, attachments_of(run->solver)->lock_count);
}

tulle_status tl_stage_unlock(struct run *run)
{
    return tl_launch(run, KERNEL_restore_locked_masses, attachments_of(run->solver)->lock_count);
}

tulle_status tl_stage_spring_assembly(struct run *run)
{
    return tl_launch_phases(run, KERNEL_assemble_springs, attachments_of(run->solver)->springs);
}

tulle_status tl_stage_springs(struct run *run)
{
    return tl_launch_phases(run, KERNEL_project_springs, attachments_of(run->solver)->springs);
}

tulle_status tl_stage_velocity_limits(struct run *run)
{
    int damped_count = run->solver->layout.extents[DOMAIN_IMPACT_DAMPED];
    TRY(tl_launch(run, KERNEL_detect_impacts, damped_count));
    TRY(tl_launch(run, KERNEL_damp_impacts, damped_count));
    return tl_launch(run, KERNEL_limit_velocities,
                     limits_velocities(run->model) ? run->launch.body_particles : 0);
}
