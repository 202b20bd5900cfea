/* The collision module's stages. */
#include "solver/collision/collision.h"

#include "solver/character/character.h"
#include "solver/forces/forces.h"
#include "solver/linear/linear.h"
#include "solver/rebound/rebound.h"

enum { SEARCH_GROUPS = 2048 };
/* Few pairs hit, so CCD's response gets a work-item for this many. */
enum { PAIRS_A_HIT = 16 };

/* In edges: a solution that moves no particle this far from its guess can make no deep hit. */
#define LEAST_TRIAL_REACH 0.05

tulle_status tl_stage_bounds(struct run *run)
{
    return tl_launch(run, KERNEL_init_bounds,
                     run->launch.collision.cluster_count ? run->launch.all_particles : 0);
}

static int intersection_work(const struct run *run)
{
    const struct collision_parameters *own = &run->launch.collision;
    return own->cluster_count ? own->intersection_capacity + run->launch.dry_run : 0;
}

static bool has_contact_terms(const struct run *run)
{
    return has_contact(run) || run->solver->extents[DOMAIN_CAPSULE_HISTORIES] > 0;
}

tulle_status tl_stage_contact_assembly(struct run *run)
{
    struct launch *launch = &run->launch;
    launch->linear.has_terms = has_contact_terms(run);
    if (!has_contact_terms(run))
        return TULLE_OK;
    launch->collision.has_history =
        launch->island.substep > 1 || run->solver->controller.was_implicit;
    TRY(tl_launch(run, KERNEL_clear_terms, launch->linear.resumes ? launch->linear.row_count : 1));
    TRY(tl_launch(run, KERNEL_assemble_contacts, pair_work(run)));
    TRY(tl_launch(run, KERNEL_assemble_shapes, run->solver->extents[DOMAIN_SHAPED_PARTICLES]));
    TRY(tl_assemble_capsules(run));
    TRY(tl_assemble_adhesion(run));
    TRY(tl_launch(run, KERNEL_assemble_intersections, intersection_work(run)));
    TRY(tl_describe_rebounds(run));
    TRY(tl_launch(run, KERNEL_sort_terms, launch->linear.row_count));
    return tl_launch(run, KERNEL_pack_terms, launch->linear.group_count);
}

tulle_status tl_stage_multipliers(struct run *run)
{
    return tl_launch(run, KERNEL_update_multipliers,
                     has_contact_terms(run) ? run->launch.body_particles : 0);
}

tulle_status tl_stage_trial_move(struct run *run)
{
    run->launch.collision.ccd_iteration = 0;
    TRY(tl_launch(run, KERNEL_begin_trial_move, run->launch.moving_particles));
    TRY(tl_stage_broad_phase(run));
    TRY(tl_launch(run, KERNEL_find_ccd_candidates, pair_work(run)));
    return tl_launch(run, KERNEL_end_trial_move, run->launch.body_particles);
}

tulle_status tl_find_missed_contacts(struct run *run, bool *found)
{
    double reach = TURN_UNIT * (double)linear_of(run->solver)->status.reach;
    *found = false;
    if (run->launch.collision.cluster_count == 0 ||
        (reach < LEAST_TRIAL_REACH && !run->launch.dry_run))
        return TULLE_OK;
    TRY(tl_run_stage(run, STAGE_trial_move));
    if (run->launch.dry_run)
        return TULLE_OK;
    run->launch.collision.full_rebuild = 0;
    struct frame_counters counters;
    TRY(tl_array_read(run->solver->backend, ARRAY_frame_counters, 1, &counters, run->error));
    run->solves.overflowed = counters.overflowed;
    *found = counters.has_deep_hits && !counters.overflowed;
    return TULLE_OK;
}

tulle_status tl_stage_contact_forces(struct run *run)
{
    int groups = has_contact_terms(run) ? run->launch.linear.group_count : 0;
    TRY(tl_launch(run, KERNEL_sum_contact_forces, groups));
    return tl_launch(run, KERNEL_mark_struck_components, groups);
}

tulle_status tl_stage_contact(struct run *run)
{
    int pairs = run->settings->is_implicit ? 0 : pair_work(run);
    TRY(tl_launch(run, KERNEL_freeze_contacts, run->launch.collision.step_done == 0 ? pairs : 0));
    TRY(tl_launch(run, KERNEL_solve_contacts, pairs));
    return tl_launch(run, KERNEL_apply_contacts,
                     has_contact(run) ? run->launch.moving_particles : 0);
}

static tulle_status search(struct run *run, enum kernel_id finder, int passes)
{
    const struct backend *backend = run->solver->backend;
    int clusters = run->launch.collision.cluster_count;
    int groups =
        backend->device.kind == TULLE_DEVICE_KIND_GPU ? SEARCH_GROUPS : 4 * backend->workers;
    TRY(tl_launch(run, KERNEL_hash_clusters, clusters));
    TRY(tl_launch(run, KERNEL_find_cluster_pairs, clusters));
    for (run->launch.collision.search_pass = 0; run->launch.collision.search_pass < passes;
         run->launch.collision.search_pass++)
        TRY(tl_launch(run, finder, clusters < groups ? clusters : groups));
    return TULLE_OK;
}

/* These kernels are enqueued in every step. They return at once unless it is a full rebuild or a
 * particle is leaving its swept bound. */
tulle_status tl_stage_broad_phase(struct run *run)
{
    run->launch.collision.counters_row = run->launch.island.substep;
    if (run->launch.island.substep > 0 && run->launch.collision.cluster_count > 0)
        TRY(tl_launch(run, KERNEL_update_bounds, run->launch.moving_particles));
    return search(run, KERNEL_find_pairs, 1);
}

/* Runs between rebuild intervals, with `substep` steps done. These kernels too return at once
 * where the meshes are known not to intersect. */
tulle_status tl_stage_untangle(struct run *run)
{
    struct run discrete = *run;
    discrete.launch.collision.discrete = discrete.launch.collision.full_rebuild = 1;
    discrete.launch.collision.counters_row = run->settings->steps + 1 + run->launch.island.substep;
    discrete.launch.collision.force_search =
        collision_of(run->solver)->depenetrates ||
        (run->launch.island.substep == 0 && !run->solver->controller.known_clear);
    if (run->launch.island.substep == 0 && !discrete.launch.collision.force_search &&
        !run->solver->controller.has_pinches && !run->launch.dry_run)
        return TULLE_OK;
    TRY(search(&discrete, KERNEL_find_intersections,
               collision_of(run->solver)->depenetrates ? 2 : 1));
    TRY(tl_launch(&discrete, KERNEL_sum_contours, intersection_work(run)));
    TRY(tl_launch(&discrete, KERNEL_find_untangle_moves, intersection_work(run)));
    return tl_launch(&discrete, KERNEL_average_untangle_moves,
                     run->launch.collision.cluster_count ? run->launch.all_particles : 0);
}

tulle_status tl_stage_ccd(struct run *run)
{
    TRY(tl_launch(run, KERNEL_find_ccd_candidates, pair_work(run)));
    struct collision_parameters *own = &run->launch.collision;
    bool is_wide = own->step > 0 && own->ccd_iteration == 0;
    own->wide_stages = is_wide ? run->solver->controller.wide_stages : 0;
    for (own->wide_stage = 0; own->wide_stage < own->wide_stages; own->wide_stage++)
        TRY(tl_launch(run, KERNEL_resolve_impacts,
                      (pair_work(run) + PAIRS_A_HIT - 1) / PAIRS_A_HIT));
    return tl_launch(run, KERNEL_resolve_impacts, own->cluster_count > 0);
}

tulle_status tl_stage_contact_cache(struct run *run)
{
    return tl_launch(run, KERNEL_cache_contacts, pair_work(run));
}
