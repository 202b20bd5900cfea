#include "solver/stages.h"

#include "solver/validate.h"

/* Drag and contact see normals that are at most this many substeps old. */
enum { NORMALS_EVERY = 4, SEARCH_GROUPS = 2048 };

const struct kernel_info tl_kernels[KERNEL_COUNT] = {
#define ONE(array) +1 /* NOLINT(bugprone-macro-parentheses): a term of a sum */
#define ID(array) ARRAY_##array,
#define X(name, spread) {#name, SPREAD_##spread, name##_USES(ONE), {name##_USES(ID)}},
    KERNELS(X)
#undef X
};

struct run {
    struct solver *solver;
    const struct attempt *attempt;
    struct launch launch;
    bool checked; /* this substep is compared with the reference */
    tulle_error *error;
};

static tulle_status launch(struct run *run, enum kernel_id kernel, int work)
{
    struct backend *backend = run->solver->backend;
    if (work == 0)
        return TULLE_OK;
    if (run->checked)
        TRY(tl_validate_launch(run->solver, kernel, work, &run->launch, run->error));
    if (backend->profile && run->launch.live)
        TRY(tl_profile_launch(run->solver, kernel, work, &run->launch, run->error));
    return backend->calls->launch(backend, (int)kernel, work, &run->launch, run->error);
}

static tulle_status launch_phases(struct run *run, enum kernel_id kernel, struct phases phases)
{
    for (int p = 0; p < phases.count; p++) {
        run->launch.first = phases.list[p].first;
        TRY(launch(run, kernel, phases.list[p].count));
    }
    return TULLE_OK;
}

/* The host does not know how many pairs there are now, only how many there is room for. */
static int pair_work(const struct run *run)
{
    return run->launch.cluster_count ? run->launch.pair_capacity : 0;
}

static tulle_status find_normals(struct run *run)
{
    bool wanted = run->attempt->has_drag || run->solver->plugins.shown.count > 0 ||
                  run->launch.cluster_count > 0;
    return launch(run, KERNEL_find_normals, wanted ? run->launch.cloth_particles : 0);
}

static tulle_status integrate(struct run *run)
{
    return launch(run, KERNEL_integrate, run->launch.moving_particles);
}

static tulle_status resist_motion(struct run *run)
{
    if (!run->attempt->has_losses)
        return TULLE_OK;
    return launch_phases(run, KERNEL_resist_motion, run->solver->layout.element_phases);
}

static tulle_status fit_emitters(struct run *run)
{
    for (run->launch.pass = 0; run->launch.pass < TREE_LEVELS; run->launch.pass++)
        TRY(launch(run, KERNEL_fit_emitters,
                   nodes_at_level(run->solver->extents[EXTENT_EMITTER_BOXES], run->launch.pass)));
    return TULLE_OK;
}

static tulle_status find_wind(struct run *run)
{
    const struct force_uses *uses = &run->solver->forces.uses;
    if (!blows_gale(uses) || (run->launch.slot - 1) % WIND_EVERY != 0)
        return TULLE_OK;
    TRY(uses->air ? fit_emitters(run) : TULLE_OK);
    return launch(run, KERNEL_find_gale, run->launch.cloth_particles);
}

static tulle_status find_fields(struct run *run)
{
    if (!run->solver->forces.uses.fields || (run->launch.slot - 1) % FIELDS_EVERY != 0)
        return TULLE_OK;
    TRY(fit_emitters(run));
    return launch(run, KERNEL_find_field_pull, run->launch.cloth_particles);
}

static tulle_status apply_forces(struct run *run)
{
    const struct force_uses *uses = &run->solver->forces.uses;
    int particles = run->launch.cloth_particles;
    TRY(launch(run, KERNEL_apply_forces,
               uses->local_gravity || uses->fields || uses->fans ? particles : 0));
    TRY(launch(run, KERNEL_weigh_gas, uses->gas ? run->solver->layout.count * GAS_STRIPS : 0));
    return launch(run, KERNEL_press_gas, uses->gas ? particles : 0);
}

static tulle_status resolve_grazes(struct run *run)
{
    if (!run->solver->forces.uses.grazes)
        return TULLE_OK;
    TRY(launch(run, KERNEL_list_grazes, pair_work(run)));
    TRY(launch(run, KERNEL_choose_grazes, run->launch.cloth_particles));
    TRY(launch(run, KERNEL_share_grazes, run->launch.cloth_particles));
    return launch(run, KERNEL_take_grazes, run->launch.cloth_particles);
}

static tulle_status project_links(struct run *run)
{
    TRY(launch_phases(run, KERNEL_project_links, run->solver->layout.link_phases));
    return launch_phases(run, KERNEL_project_links, run->solver->tie_phases);
}

/* Passes go through the phases there and back, so the phase at each turn takes one launch for two.
 */
static tulle_status project_elements(struct run *run)
{
    struct phases phases = run->solver->layout.element_phases;
    struct launch *own = &run->launch;
    for (int pass = 0; pass < own->passes; pass++) {
        for (int step = pass > 0; step < phases.count; step++) {
            struct phase phase = phases.list[pass % 2 ? phases.count - 1 - step : step];
            bool turns = step + 1 == phases.count && pass + 1 < own->passes;
            own->first = phase.first;
            own->pass = pass;
            own->end_pass = phases.count == 1 ? own->passes : pass + 1 + turns;
            TRY(launch(run, KERNEL_project_elements, phase.count));
        }
    }
    return TULLE_OK;
}

static tulle_status hold_locks(struct run *run)
{
    return launch(run, KERNEL_hold_locks, run->solver->bonds.lock_count);
}

static tulle_status return_masses(struct run *run)
{
    return launch(run, KERNEL_return_masses, run->solver->bonds.lock_count);
}

static tulle_status project_springs(struct run *run)
{
    return launch_phases(run, KERNEL_project_springs, run->solver->bonds.springs);
}

static tulle_status calm_down(struct run *run)
{
    int recoiling = run->solver->layout.extents[EXTENT_RECOILING];
    TRY(launch(run, KERNEL_note_strikes, recoiling));
    TRY(launch(run, KERNEL_damp_recoil, recoiling));
    return launch(run, KERNEL_cut_off, run->attempt->cuts_off ? run->launch.cloth_particles : 0);
}

static tulle_status run_plugin(struct run *run)
{
    int count = run->solver->plugins.jobs[run->launch.first].count;
    TRY(launch(run, KERNEL_show_to_plugin, count));
    TRY(tl_run_plugin(run->solver, &run->launch, run->error));
    return launch(run, KERNEL_obey_plugin, count);
}

static tulle_status launch_for_rigs(struct run *run, enum kernel_id kernel, int flags)
{
    return launch(run, kernel, run->attempt->rig_flags & flags ? run->launch.moving_particles : 0);
}

static tulle_status skin_poses(struct run *run)
{
    return launch_for_rigs(run, KERNEL_skin_poses, RIG_SKINNED);
}

static tulle_status find_pose_normals(struct run *run)
{
    return launch_for_rigs(run, KERNEL_find_pose_normals, RIG_BACKSTOP);
}

static tulle_status lead_cloth(struct run *run)
{
    return launch_for_rigs(run, KERNEL_lead_cloth, RIG_LEADS);
}

static tulle_status meet_capsules(struct run *run)
{
    int work = run->attempt->has_capsules ? run->launch.cloth_particles : 0;
    TRY(launch(run, KERNEL_meet_capsules, work));
    return launch(run, KERNEL_leave_capsules, work);
}

static tulle_status keep_reach(struct run *run)
{
    run->launch.pass = 0;
    return launch_for_rigs(run, KERNEL_keep_reach, RIG_LIMITS);
}

static tulle_status overrule_contact(struct run *run)
{
    bool touches = run->launch.cluster_count > 0 || run->launch.shape_count > 0;
    run->launch.pass = 1;
    return launch_for_rigs(run, KERNEL_keep_reach, touches ? RIG_REACH : 0);
}

static tulle_status open_tubes(struct run *run)
{
    return launch(run, KERNEL_open_tubes, run->launch.cluster_count ? run->launch.particles : 0);
}

static tulle_status resolve_contacts(struct run *run)
{
    TRY(launch(run, KERNEL_soften_pairs,
               run->solver->forces.uses.weak_contact ? pair_work(run) : 0));
    TRY(launch(run, KERNEL_repel, pair_work(run)));
    bool touches = run->launch.cluster_count > 0 || run->launch.shape_count > 0;
    return launch(run, KERNEL_respond, touches ? run->launch.moving_particles : 0);
}

static tulle_status search(struct run *run, enum kernel_id finder, int passes)
{
    const struct backend *backend = run->solver->backend;
    int clusters = run->launch.cluster_count;
    int groups =
        backend->device.kind == TULLE_DEVICE_KIND_GPU ? SEARCH_GROUPS : 4 * backend->workers;
    TRY(launch(run, KERNEL_hash_clusters, clusters));
    TRY(launch(run, KERNEL_meet_clusters, clusters));
    for (run->launch.pass = 0; run->launch.pass < passes; run->launch.pass++)
        TRY(launch(run, finder, clusters < groups ? clusters : groups));
    return TULLE_OK;
}

/* These are enqueued every substep, and return at once unless a particle has left its tube. */
static tulle_status search_pairs(struct run *run)
{
    run->launch.tally = run->launch.slot;
    if (run->launch.slot > 0 && run->launch.cluster_count > 0)
        TRY(launch(run, KERNEL_mend_tubes, run->launch.moving_particles));
    return search(run, KERNEL_find_pairs, 1);
}

/* Between horizons, with `slot` substeps done. These too return at once where all is known clear.
 */
static tulle_status search_knots(struct run *run)
{
    struct run tight = *run;
    tight.launch.tight = tight.launch.full = 1;
    tight.launch.tally = run->attempt->substeps + 1 + run->launch.slot;
    tight.launch.insist =
        run->attempt->has_probes || (run->launch.slot == 0 && !run->solver->pace.known_clear);
    TRY(search(&tight, KERNEL_find_knots, run->attempt->has_probes ? 2 : 1));
    return launch(&tight, KERNEL_comb_knots, run->launch.cluster_count > 0);
}

static tulle_status hold_barrier(struct run *run)
{
    TRY(launch(run, KERNEL_check_pairs, pair_work(run)));
    return launch(run, KERNEL_settle, run->launch.cluster_count > 0);
}

static tulle_status advance(struct run *run)
{
    return launch(run, KERNEL_advance, run->launch.moving_particles);
}

static tulle_status keep_anchors(struct run *run)
{
    return launch(run, KERNEL_keep_anchors, pair_work(run));
}

static tulle_status measure(struct run *run)
{
    return launch(run, KERNEL_measure, run->launch.moving_particles);
}

static tulle_status (*const stages[STAGE_COUNT])(struct run *) = {
    [STAGE_NORMALS] = find_normals,    [STAGE_INTEGRATE] = integrate,
    [STAGE_LINKS] = project_links,     [STAGE_ELEMENTS] = project_elements,
    [STAGE_TUBES] = open_tubes,        [STAGE_CONTACT] = resolve_contacts,
    [STAGE_SEARCH] = search_pairs,     [STAGE_BARRIER] = hold_barrier,
    [STAGE_ADVANCE] = advance,         [STAGE_KNOTS] = search_knots,
    [STAGE_ANCHORS] = keep_anchors,    [STAGE_MEASURE] = measure,
    [STAGE_LOSSES] = resist_motion,    [STAGE_LOCKS] = hold_locks,
    [STAGE_SPRINGS] = project_springs, [STAGE_UNLOCK] = return_masses,
    [STAGE_PLUGINS] = run_plugin,      [STAGE_CALM] = calm_down,
    [STAGE_WIND] = find_wind,          [STAGE_FIELDS] = find_fields,
    [STAGE_FORCES] = apply_forces,     [STAGE_GRAZES] = resolve_grazes,
    [STAGE_SKIN] = skin_poses,         [STAGE_TARGET_NORMALS] = find_pose_normals,
    [STAGE_LEAD] = lead_cloth,         [STAGE_CAPSULES] = meet_capsules,
    [STAGE_REACH] = keep_reach,        [STAGE_OVERRULE] = overrule_contact,
};

static const enum stage_id opening[] = {STAGE_SKIN,  STAGE_TARGET_NORMALS, STAGE_NORMALS,
                                        STAGE_TUBES, STAGE_SEARCH,         STAGE_BARRIER};
static const enum stage_id each_round[] = {STAGE_SEARCH, STAGE_BARRIER};
static const enum stage_id closing[] = {STAGE_KNOTS, STAGE_ANCHORS, STAGE_MEASURE, STAGE_UNLOCK};

static tulle_status run_stage(struct run *run, enum stage_id stage)
{
    TRY(stages[stage](run));
    return run->checked ? tl_validate_stage(run->solver, stage, &run->launch, run->error)
                        : TULLE_OK;
}

static tulle_status run_stages(struct run *run, const enum stage_id *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        TRY(run_stage(run, list[i]));
    return TULLE_OK;
}

static tulle_status run_plugins(struct run *run, bool constraints)
{
    const struct model_plugins *plugins = &run->solver->plugins.shown;
    for (run->launch.first = 0; run->launch.first < plugins->count; run->launch.first++)
        if (plugins->list[run->launch.first].constrains == constraints)
            TRY(run_stage(run, STAGE_PLUGINS));
    return TULLE_OK;
}

static tulle_status substep(struct run *run)
{
    if (run->launch.slot % NORMALS_EVERY == 0)
        TRY(run_stage(run, STAGE_NORMALS));
    TRY(run_stage(run, STAGE_WIND));
    TRY(run_stage(run, STAGE_FIELDS));
    TRY(run_stage(run, STAGE_LOSSES));
    TRY(run_stage(run, STAGE_INTEGRATE));
    TRY(run_stage(run, STAGE_FORCES));
    TRY(run_stage(run, STAGE_LOCKS));
    TRY(run_plugins(run, false));
    TRY(run_stage(run, STAGE_LEAD));
    TRY(run_stage(run, STAGE_LINKS));
    TRY(run_stage(run, STAGE_ELEMENTS));
    TRY(run_stage(run, STAGE_SPRINGS));
    TRY(run_plugins(run, true));
    TRY(run_stage(run, STAGE_GRAZES));
    TRY(run_stage(run, STAGE_CAPSULES));
    TRY(run_stage(run, STAGE_REACH));
    TRY(run_stage(run, STAGE_CONTACT));
    for (run->launch.round = 0; run->launch.round < run->launch.rounds; run->launch.round++) {
        TRY(run_stages(run, each_round, COUNT_OF(each_round)));
        run->launch.full = 0;
    }
    TRY(run_stage(run, STAGE_OVERRULE));
    TRY(run_stage(run, STAGE_ADVANCE));
    return run_stage(run, STAGE_CALM);
}

tulle_status tl_enqueue_frame(struct solver *solver, struct launch shared,
                              const struct attempt *attempt, tulle_error *error)
{
    bool validating = solver->validator && shared.live;
    struct run run = {solver, attempt, shared, validating, error};
    if (validating)
        tl_validate_reset(solver->validator);
    run.launch.full = 1;
    run.launch.horizon = attempt->horizon;
    TRY(run_stages(&run, opening, COUNT_OF(opening)));
    for (int done = 0; done < attempt->substeps; done++) {
        run.checked = validating && (done == 0 || done + 1 == attempt->substeps);
        run.launch.age = done % attempt->horizon;
        if (run.launch.age == 0) {
            run.launch.horizon = attempt->substeps - done < attempt->horizon
                                     ? attempt->substeps - done
                                     : attempt->horizon;
            TRY(run_stage(&run, STAGE_KNOTS));
        }
        run.launch.slot = done + 1;
        run.launch.last = done + 1 == attempt->substeps;
        run.launch.full = done > 0 && run.launch.age == 0;
        TRY(substep(&run));
    }
    return run_stages(&run, closing, COUNT_OF(closing));
}
