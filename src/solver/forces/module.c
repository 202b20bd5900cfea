/* The forces module's hooks and stages. */
#include "solver/forces/forces.h"

#include "solver/collision/collision.h"
#include "solver/elastic/elastic.h"
#include "solver/linear/linear.h"

/* The most substeps, and the most seconds, for which the fields and the local wind are held. */
enum { FIELDS_EVERY = 4, WIND_EVERY = 16 };
#define FIELDS_TIME (1.0 / 240)
#define WIND_TIME (1.0 / 60)

static void count_items(const struct layout *layout, const struct model_object *object,
                        struct object_range *range)
{
    (void)object;
    range->count[DOMAIN_ADHERING] = has_adhesion(layout) ? range->count[DOMAIN_BODY_PARTICLES] : 0;
}

static tulle_status pack(struct solver *solver, const struct model *model, int changes,
                         tulle_error *error)
{
    struct forces *forces = forces_of(solver);
    if (changes & CHANGED_LAYOUT)
        *forces = (struct forces){0};
    forces->is_packed &= !(changes & CHANGED_ATTRIBUTES);
    return tl_pack_forces(solver, model, error);
}

/* Projection keeps the count, since games choose its few substeps to save time. */
static int substeps_held(const struct run *run, int most, double seconds)
{
    return run->settings->is_implicit
               ? (int)fmax(1, fmin(seconds / run->launch.island.dt + 1e-3, most))
               : most;
}

static tulle_status configure(struct run *run)
{
    struct forces *forces = forces_of(run->solver);
    forces->has_vertex_drag = forces->has_triangle_drag = false;
    for (int i = 0; i < run->model->object_count; i++) {
        const struct model_object *object = run->model->objects[i];
        if (object->is_cloth && (tl_damping_flags(object) & HAS_AERODYNAMICS))
            forces->has_triangle_drag = true;
        else if (object->is_cloth && may_differ(object, ATTRIBUTE_AIR_DRAG, 0))
            forces->has_vertex_drag = true;
    }
    run->launch.forces.fields_every = substeps_held(run, FIELDS_EVERY, FIELDS_TIME);
    run->launch.forces.wind_every = substeps_held(run, WIND_EVERY, WIND_TIME);
    return tl_link_gases(run);
}

static tulle_status begin_frame(struct run *run)
{
    run->solver->extents[DOMAIN_TOUCHING_PAIRS] =
        forces_of(run->solver)->uses.restitution ? run->launch.collision.pair_capacity : 0;
    return tl_send_gusts(run->solver, run->model, run->error);
}

const struct module tl_forces_module = {
    .data_size = sizeof(struct forces),
    .layout_options = tl_needs_adhesion,
    .count_items = count_items,
    .remap = tl_remap_adhesion,
    .pack = pack,
    .configure = configure,
    .begin_frame = begin_frame,
};

static tulle_status refit_sources(struct run *run)
{
    for (run->launch.forces.bvh_level = 0; run->launch.forces.bvh_level < BVH_LEVELS;
         run->launch.forces.bvh_level++)
        TRY(tl_launch(run, KERNEL_refit_sources,
                      bvh_nodes_at_level(run->solver->extents[DOMAIN_FIELD_SOURCE_BOXES],
                                         run->launch.forces.bvh_level)));
    return TULLE_OK;
}

tulle_status tl_stage_wind(struct run *run)
{
    const struct force_uses *uses = &forces_of(run->solver)->uses;
    if (!uses_local_wind(uses) ||
        (run->launch.island.substep - 1) % run->launch.forces.wind_every != 0)
        return TULLE_OK;
    TRY(uses->wind_obstacles ? refit_sources(run) : TULLE_OK);
    return tl_launch(run, KERNEL_find_local_wind, run->launch.body_particles);
}

tulle_status tl_stage_fields(struct run *run)
{
    if (!forces_of(run->solver)->uses.fields ||
        (run->launch.island.substep - 1) % run->launch.forces.fields_every != 0)
        return TULLE_OK;
    TRY(refit_sources(run));
    return tl_launch(run, KERNEL_find_field_acceleration, run->launch.body_particles);
}

tulle_status tl_stage_forces(struct run *run)
{
    const struct force_uses *uses = &forces_of(run->solver)->uses;
    int particles = run->launch.body_particles;
    TRY(tl_launch(run, KERNEL_apply_forces,
                  uses->local_gravity || uses->fields || uses->one_rings ? particles : 0));
    if (run->settings->is_implicit || run->launch.forces.gas_rounds == 0)
        return TULLE_OK;
    TRY(tl_launch(run, KERNEL_measure_gas, run->solver->layout.count * GAS_STRIPS));
    return tl_launch(run, KERNEL_apply_gas_pressure, particles);
}

tulle_status tl_stage_force_assembly(struct run *run)
{
    const struct forces *forces = forces_of(run->solver);
    int particles = run->launch.body_particles;
    TRY(tl_launch(run, KERNEL_assemble_vertex_drag, forces->has_vertex_drag ? particles : 0));
    if (forces->has_triangle_drag)
        TRY(tl_launch_phases(run, KERNEL_assemble_triangle_drag,
                             run->solver->layout.element_phases));
    return tl_launch(run, KERNEL_assemble_local_forces, forces->uses.one_rings ? particles : 0);
}

/* A step with sealed gas has two kinds of solve. Each is expected to take as long as the last of
 * its own kind, so that one wait is enough for it. */
static void swap_expected_iterations(struct run *run)
{
    int *next = &linear_of(run->solver)->expected_iterations, expected = *next;
    *next = forces_of(run->solver)->other_iterations;
    forces_of(run->solver)->other_iterations = expected;
}

tulle_status tl_stage_test_pressure(struct run *run)
{
    swap_expected_iterations(run);
    return tl_launch(run, KERNEL_load_test_pressure, run->launch.body_particles);
}

tulle_status tl_stage_gas_pressure(struct run *run)
{
    swap_expected_iterations(run);
    TRY(tl_launch(run, KERNEL_measure_gas, run->solver->layout.count * GAS_STRIPS));
    TRY(tl_launch(run, KERNEL_find_gas_pressures, run->solver->layout.count));
    bool is_last = run->launch.forces.gas_round + 1 == run->launch.forces.gas_rounds;
    return tl_launch(run, KERNEL_load_gas_pressure, is_last ? run->launch.body_particles : 0);
}

tulle_status tl_stage_restitution(struct run *run)
{
    if (run->settings->is_implicit || !forces_of(run->solver)->uses.restitution)
        return TULLE_OK;
    TRY(tl_launch(run, KERNEL_list_touching_pairs, pair_work(run)));
    TRY(tl_launch(run, KERNEL_find_restitution, run->launch.body_particles));
    TRY(tl_launch(run, KERNEL_sum_restitution, run->launch.body_particles));
    return tl_launch(run, KERNEL_apply_restitution, run->launch.body_particles);
}

tulle_status tl_assemble_adhesion(struct run *run)
{
    int particles = run->solver->extents[DOMAIN_ADHERING];
    if (particles == 0 || !forces_of(run->solver)->uses.stickiness)
        return TULLE_OK;
    TRY(tl_launch(run, KERNEL_list_touching_pairs, pair_work(run)));
    return tl_launch(run, KERNEL_assemble_adhesion, particles);
}
