/* One frame: enqueue it whole, read the counts back once, and replay it if they ask for that. */
#include "solver/drive.h"
#include "solver/stages.h"

#include <limits.h>
#include <stdlib.h>

enum { FAST_RATE = 240 };

/* Only `self_collide` and other meshes that cloth may meet call for pairs. */
static bool needs_pairs(const struct solver *solver, const struct model *model)
{
    int bodies = 0, colliders = 0;
    bool self = false;
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = &model->objects[i];
        const struct placement *placement = &solver->layout.placements[i];
        bool acts = is_body(object) || object_number(object, ATTRIBUTE_COLLIDE) != 0 ||
                    object_number(object, ATTRIBUTE_PUSH_OUT) != 0;
        bool meshed = acts && placement->count[EXTENT_CLUSTERS] > 0 &&
                      !tl_is_broad(object, solver->layout.edge);
        *(is_body(object) ? &bodies : &colliders) += meshed;
        self |= meets_itself(object);
    }
    bool mutual = bodies > 1 && world_number(model, ATTRIBUTE_CLOTH_AGAINST_CLOTH) != 0;
    return solver->extents[EXTENT_BODY_PARTICLES] > 0 && (self || mutual || colliders > 0);
}

static int searched_clusters(const struct solver *solver, const struct model *model)
{
    return needs_pairs(solver, model) ? solver->extents[EXTENT_CLUSTERS] : 0;
}

static bool needs_probes(const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        if (tl_probe_reach(&model->objects[i]) > 0)
            return true;
    }
    return false;
}

static bool needs_drag(const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        struct field drag = model->objects[i].fields[ATTRIBUTE_AIR_DRAG];
        if (model->objects[i].is_cloth && (drag.stride > 0 || field_at(drag, 0, 0) > 0))
            return true;
    }
    return false;
}

static bool needs_losses(const struct model *model)
{
    for (int i = 0; i < model->object_count; i++) {
        if (tl_losses(&model->objects[i]))
            return true;
    }
    return false;
}

static struct launch shared_launch(const struct solver *solver, const struct model *model,
                                   const struct attempt *attempt, int clusters)
{
    const struct layout *layout = &solver->layout;
    double dt = attempt->seconds / attempt->substeps, drift[3];
    struct launch launch = {
        .live = 1,
        .particles = layout->extents[EXTENT_PARTICLES],
        .body_particles = layout->extents[EXTENT_BODY_PARTICLES],
        .moving_particles = layout->moving_particles,
        .colour_count = layout->extents[EXTENT_COLOURS],
        .driver_count = layout->driver_count,
        .shape_count = layout->shape_count,
        .workers = solver->backend->workers,
        .cluster_count = clusters,
        .bucket_count = 1,
        .meeting_capacity = solver->pace.meeting_capacity,
        .pair_capacity = solver->pace.pair_capacity,
        .dt = (float)dt,
        .edge = (float)layout->edge,
        .push_unit = (float)exp2(round(log2(layout->edge)) - 24),
        .knot_capacity = solver->pace.knot_capacity,
        .class_count = solver->class_count,
        .cloth_against_cloth = (int)world_number(model, ATTRIBUTE_CLOTH_AGAINST_CLOTH),
        .self_passes = (int)world_number(model, ATTRIBUTE_SELF_PASSES),
        .pinch_first = (int)world_number(model, ATTRIBUTE_PINCH),
        .layer_range = (float)world_number(model, ATTRIBUTE_LAYER_RANGE),
        .rounds = 1 + solver->pace.extra_rounds,
        .substeps = attempt->substeps,
        .passes = attempt->passes,
    };
    while (launch.bucket_count < 4 * clusters)
        launch.bucket_count *= 2;
    v3_put(drift, 0, v3_scale(solver->pace.drift, dt));
    for (int k = 0; k < 3; k++) {
        launch.gravity[k] = (float)field_at(model->fields[ATTRIBUTE_GRAVITY], 0, k);
        launch.wind[k] = (float)field_at(model->fields[ATTRIBUTE_WIND], 0, k);
        launch.drift[k] = (float)drift[k];
    }
    return launch;
}

static tulle_status reserve_arrays(struct solver *solver, const struct launch *launch, int substeps,
                                   tulle_error *error)
{
    int *extents = solver->extents;
    extents[EXTENT_BUCKETS] = launch->bucket_count;
    extents[EXTENT_MEETINGS] = launch->meeting_capacity;
    extents[EXTENT_PAIRS] = PAIR_KINDS * launch->pair_capacity;
    extents[EXTENT_PUSHES] = launch->cluster_count ? launch->workers * launch->body_particles : 0;
    extents[EXTENT_GRAZES] = solver->forces.uses.grazes ? launch->pair_capacity : 0;
    extents[EXTENT_KNOTS] = launch->knot_capacity;
    extents[EXTENT_SLOTS] = 2 * (substeps + 1);
    return tl_reserve_arrays(solver, error);
}

static tulle_status clear_counts(struct solver *solver, tulle_error *error)
{
    struct control control = {.traps = solver->pace.has_traps};
    for (int k = 0; k < 6; k++)
        control.fastest[k] = -INT_MAX;
    TRY(tl_array_write(solver->backend, ARRAY_control, 0, 1, &control, error));
    struct tally *tallies = calloc(solver->extents[EXTENT_SLOTS], sizeof *tallies);
    if (!tallies)
        return OUT_OF_MEMORY(error);
    tallies[0].anchors = solver->extents[EXTENT_ANCHORS];
    tulle_status status = tl_array_write(solver->backend, ARRAY_tally, 0,
                                         solver->extents[EXTENT_SLOTS], tallies, error);
    free(tallies);
    return status;
}

static tulle_status attempt_frame(struct solver *solver, const struct model *model,
                                  struct attempt *attempt, struct control *control,
                                  tulle_error *error)
{
    int clusters = searched_clusters(solver, model);
    attempt->may_repeat = clusters > 0 && solver->layout.extents[EXTENT_TETS] == 0;
    tl_pace_plan(&solver->pace, attempt, solver->extents[EXTENT_BODY_PARTICLES], clusters);
    struct launch launch = shared_launch(solver, model, attempt, clusters);
    TRY(tl_drive_frame(solver, model, attempt->seconds, attempt->substeps, error));
    TRY(tl_carry_anchors(solver, model, attempt->seconds, attempt->substeps, error));
    TRY(tl_send_gusts(solver, model, error));
    TRY(reserve_arrays(solver, &launch, attempt->substeps, error));
    TRY(clear_counts(solver, error));
    tulle_status status = tl_enqueue_frame(solver, launch, attempt, error);
    if (status != TULLE_OK) {
        tl_note_dirty(solver);
        return status;
    }
    return tl_array_read(solver->backend, ARRAY_control, 1, control, error);
}

typedef tulle_status array_copy(struct backend *, enum array_id, size_t, tulle_error *);

static tulle_status copy_state(struct solver *solver, array_copy *copy, tulle_error *error)
{
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        if (tl_arrays[array].role == ROLE_STATE)
            TRY(copy(solver->backend, array, solver->extents[tl_arrays[array].extent], error));
    }
    return TULLE_OK;
}

static tulle_status report_blow_up(const struct solver *solver, const struct model *model,
                                   int particle, tulle_error *error)
{
    int index = 0;
    for (int i = 0; i < solver->layout.count; i++) {
        const struct placement *placement = &solver->layout.placements[i];
        int own = particle - placement->first[EXTENT_PARTICLES];
        index = own >= 0 && own < placement->count[EXTENT_PARTICLES] ? i : index;
    }
    return FAIL(error, TULLE_NOT_FINITE, "the state of \"%s\" is no longer finite",
                model->objects[index].name);
}

static tulle_status run_until_accepted(struct solver *solver, const struct model *model,
                                       struct attempt *attempt, struct control *control,
                                       tulle_error *error)
{
    for (;; solver->stats.replays++) {
        TRY(attempt_frame(solver, model, attempt, control, error));
        if (control->broken && !control->overflowed)
            return report_blow_up(solver, model, control->broken - 1, error);
        if (control->most_pairs > MOST_PAIRS || control->most_meetings > MOST_PAIRS ||
            control->most_knots > MOST_PAIRS)
            return FAIL(error, TULLE_NO_MEMORY,
                        "more than %d pairs are in contact; is the cloth far thicker than its "
                        "edges are long?",
                        MOST_PAIRS);
        if (tl_pace_review(&solver->pace, attempt, control))
            return TULLE_OK;
        TRY(copy_state(solver, tl_array_roll_back, error));
    }
}

/* Things that could not meet may have crossed, and must be looked at once they can. */
static void note_filters(struct pace *pace, const struct model *model)
{
    static const enum attribute_id filters[] = {ATTRIBUTE_CLOTH_AGAINST_CLOTH,
                                                ATTRIBUTE_LAYER_RANGE};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        double value = world_number(model, filters[i]);
        pace->known_clear &= value == pace->filters[i];
        pace->filters[i] = value;
    }
}

/* All objects share one rate, the highest that any asks for. It is steered only where some body
 * leaves that to "auto". */
static void heed_frequencies(const struct model *model, struct attempt *attempt)
{
    double highest = 0;
    bool steered = false;
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = &model->objects[i];
        double frequency = object_number(object, ATTRIBUTE_SUBSTEP_RATE);
        if (frequency == 0 && is_fast(object) && attempt->fixed_substeps == 0)
            frequency = FAST_RATE;
        steered |= is_body(object) && frequency == 0;
        highest = fmax(highest, frequency);
    }
    if (highest == 0)
        return;
    attempt->least_substeps =
        (int)fmin(fmax(ceil(highest * attempt->seconds - 1e-6), 1), MOST_SUBSTEPS);
    if (!steered && attempt->fixed_substeps == 0)
        attempt->fixed_substeps = attempt->least_substeps;
}

static struct attempt first_attempt(const struct solver *solver, const struct model *model,
                                    double seconds)
{
    struct attempt attempt = {
        .seconds = seconds,
        .fixed_substeps = (int)world_number(model, ATTRIBUTE_SUBSTEPS),
        .most_substeps = (int)world_number(model, ATTRIBUTE_MAX_SUBSTEPS),
        .edge = solver->layout.edge,
        .has_drag = needs_drag(model),
        .has_losses = needs_losses(model),
        .has_probes = needs_probes(model),
        .rig_flags = tl_model_rig_flags(model),
        .has_capsules = tl_model_capsules(model) > 0,
        .cuts_off = tl_cuts_off(model),
    };
    tl_limit_substeps(model, &attempt);
    heed_frequencies(model, &attempt);
    return attempt;
}

tulle_status tl_ready_kernels(struct solver *solver, const struct model *model, tulle_error *error)
{
    struct attempt attempt = first_attempt(solver, model, 1);
    attempt.substeps = attempt.passes = attempt.horizon = 1;
    struct launch idle = shared_launch(solver, model, &attempt, searched_clusters(solver, model));
    idle.live = 0;
    idle.pair_capacity = 1;
    TRY(tl_enqueue_frame(solver, idle, &attempt, error));
    struct backend *backend = solver->backend;
    if (solver->layout.extents[EXTENT_TETS] > 0) {
#define X(name, spread) TRY(backend->calls->launch(backend, KERNEL_##name, 1, &idle, error));
        CUT_KERNELS(X)
#undef X
    }
    return TULLE_OK;
}

tulle_status tl_solver_step(struct solver *solver, const struct model *model, double seconds,
                            tulle_error *error)
{
    uint64_t launches = solver->backend->launches, waits = solver->backend->waits;
    solver->backend->timeline.count = 0;
    TRY(tl_clear_dirty(solver, error));
    TRY(tl_solver_pack(solver, model, error));
    TRY(tl_mirrors_send(solver, error));
    TRY(tl_pack_plugins(solver, model, error));
    TRY(tl_send_calm(solver, model, error));
    solver->recalls = false;
    TRY(copy_state(solver, tl_array_back_up, error));
    tl_mirrors_drop(solver->mirrors);

    struct attempt attempt = first_attempt(solver, model, seconds);
    struct control control = {0};
    note_filters(&solver->pace, model);
    struct pace before = solver->pace;
    solver->stats = (tulle_step_stats){0};
    tulle_status status = run_until_accepted(solver, model, &attempt, &control, error);
    if (status != TULLE_OK) {
        solver->pace = before;
        (void)copy_state(solver, tl_array_roll_back,
                         NULL); /* the first failure is the one to report */
        return status;
    }
    solver->recalls = true;
    solver->extents[EXTENT_ANCHORS] = control.anchors;
    solver->stats.substeps = attempt.substeps;
    solver->stats.passes = attempt.passes;
    solver->stats.launches = solver->backend->launches - launches;
    solver->stats.host_waits = solver->backend->waits - waits;
    solver->stats.searches = control.searches;
    solver->stats.pairs = control.pairs[PAIR_VERTEX_TRIANGLE] + control.pairs[PAIR_EDGE_EDGE];
    solver->stats.forced = control.unsettled;
    solver->stats.crossings = control.crossings;
    solver->stats.own_stretch = tl_own_stretch(&control);
    return TULLE_OK;
}
