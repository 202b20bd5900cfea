/* The particles module's hooks and stages. */
#include "solver/particles/particles.h"

#include "solver/damping/damping.h"
#include "solver/particles/kinematics.h"

static void count_items(const struct layout *layout, const struct model_object *object,
                        struct object_range *range)
{
    (void)layout, (void)object;
    int *count = range->count;
    count[DOMAIN_PARTICLES] = count[DOMAIN_POSES] =
        whole_blocks(range->topology->surface.vertex_count);
    count[DOMAIN_BODY_PARTICLES] = range->is_body ? count[DOMAIN_PARTICLES] : 0;
}

/* "auto" steers residual strain toward STRETCH_AIM, and that strain falls with the square of the
 * substeps. So a strain of STRETCH_AIM (cap / substeps)² makes it ask for exactly the cap. */
static tulle_status pack_substep_cap(const struct packing *packing, tulle_error *error)
{
    double cap = object_number(packing->object, ATTRIBUTE_SUBSTEP_CAP),
           most = STRETCH_AIM * cap * cap;
    return tl_array_write(packing->solver->backend, ARRAY_strain_cap, packing->index, 1, &most,
                          error);
}

static const struct packer packers[] = {
    {tl_pack_particles, CHANGED_ATTRIBUTES},
    {tl_pack_masses, CHANGED_ATTRIBUTES},
    {pack_substep_cap, CHANGED_ATTRIBUTES},
    {tl_pack_poses, CHANGED_BASE},
    {tl_pack_normal_stencil, 0},
    {0},
};

struct particles {
    bool has_drag; /* some cloth needs normals for it */
    bool assembles_damping;
};

static struct particles *particles_of(const struct solver *solver)
{
    return solver->modules[MODULE_particles];
}

static bool needs_drag(const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        struct attribute_value drag = model->objects[i]->attributes[ATTRIBUTE_AIR_DRAG];
        if (model->objects[i]->is_cloth && (drag.stride > 0 || attribute_number(drag, 0, 0) > 0))
            return true;
    }
    return false;
}

static bool needs_damping_assembly(const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        if (is_body(object) && !(tl_damping_role(object) & DAMPED_BY_PIECE) &&
            may_differ(object, ATTRIBUTE_DAMPING, 0))
            return true;
    }
    return false;
}

static tulle_status configure(struct run *run)
{
    particles_of(run->solver)->has_drag = needs_drag(run->model);
    particles_of(run->solver)->assembles_damping = needs_damping_assembly(run->model);
    run->launch.particles.transform_count = run->solver->layout.transform_count;
    return TULLE_OK;
}

static tulle_status begin_frame(struct run *run)
{
    return tl_send_kinematics(run->solver, run->model, run->settings->seconds,
                              run->settings->substeps, run->error);
}

const struct module tl_particles_module = {
    .data_size = sizeof(struct particles),
    .count_items = count_items,
    .packers = packers,
    .configure = configure,
    .begin_frame = begin_frame,
};

tulle_status tl_stage_normals(struct run *run)
{
    bool wanted = particles_of(run->solver)->has_drag || run->model->plugins.count > 0 ||
                  run->launch.collision.cluster_count > 0;
    return tl_launch(run, KERNEL_find_normals, wanted ? run->launch.body_particles : 0);
}

tulle_status tl_stage_integrate(struct run *run)
{
    return tl_launch(run, KERNEL_integrate, run->launch.moving_particles);
}

tulle_status tl_stage_damping_assembly(struct run *run)
{
    bool wanted = particles_of(run->solver)->assembles_damping;
    return tl_launch(run, KERNEL_assemble_damping, wanted ? run->launch.body_particles : 0);
}

tulle_status tl_stage_advance(struct run *run)
{
    return tl_launch(run, KERNEL_advance, run->launch.moving_particles);
}

tulle_status tl_stage_measure(struct run *run)
{
    return tl_launch(run, KERNEL_measure, run->launch.moving_particles);
}
