/* One frame: enqueue it whole and read its counters back once. If the controller rejects it,
 * restore the state and try again. */
#include "solver/frame.h"

#include "solver/buffer/allocation.h"
#include "solver/collision/collision.h"
#include "solver/module.h"
#include "solver/overload.h"

#include <limits.h>
#include <stdlib.h>

/* m: about a nanometre, which leaves a fixed-point correction a range of 6 cm. */
#define CORRECTION_UNIT 0x1p-30f

static struct island island_of(const struct run *run)
{
    const struct solver *solver = run->solver;
    double dt = run->settings->seconds / run->settings->substeps, drift[3];
    struct island island = {.is_implicit = run->settings->is_implicit,
                            .substeps = run->settings->substeps,
                            .dt = (float)dt,
                            .edge = (float)solver->layout.edge,
                            .correction_unit = CORRECTION_UNIT};
    v3_put(drift, 0, v3_scale(solver->controller.drift, dt));
    for (int k = 0; k < 3; k++) {
        island.gravity[k] =
            (float)attribute_number(run->model->attributes[ATTRIBUTE_GRAVITY], 0, k);
        island.wind[k] = (float)attribute_number(run->model->attributes[ATTRIBUTE_WIND], 0, k);
        island.drift[k] = (float)drift[k];
    }
    return island;
}

static tulle_status configure(struct run *run)
{
    const struct layout *layout = &run->solver->layout;
    run->launch.workers = run->solver->backend->workers;
    run->launch.body_particles = layout->extents[DOMAIN_BODY_PARTICLES];
    run->launch.moving_particles = layout->moving_particles;
    run->launch.all_particles = layout->extents[DOMAIN_PARTICLES];
    run->launch.island = island_of(run);
    FOR_MODULES_WITH (m, configure)
        TRY(tl_modules[m]->configure(run));
    return TULLE_OK;
}

static tulle_status clear_counters(struct solver *solver, tulle_error *error)
{
    struct frame_counters counters = {.pinches = solver->controller.has_pinches};
    for (int k = 0; k < 6; k++)
        counters.fastest[k] = -INT_MAX;
    TRY(tl_array_write(solver->backend, ARRAY_frame_counters, 0, 1, &counters, error));
    struct substep_counters *rows = calloc(solver->extents[DOMAIN_COUNTER_ROWS], sizeof *rows);
    if (!rows)
        return OUT_OF_MEMORY(error);
    rows[0].cached_contacts = solver->extents[DOMAIN_CACHED_CONTACTS];
    tulle_status status = tl_array_write(solver->backend, ARRAY_substep_counters, 0,
                                         solver->extents[DOMAIN_COUNTER_ROWS], rows, error);
    free(rows);
    return status;
}

static tulle_status try_frame(struct solver *solver, const struct model *model,
                              struct frame_settings *settings, struct frame_counters *counters,
                              tulle_error *error)
{
    int clusters = tl_searched_clusters(solver, model);
    settings->tries++;
    settings->may_repeat = clusters > 0 && solver->layout.extents[DOMAIN_TETS] == 0;
    tl_controller_plan(&solver->controller, settings, solver->extents[DOMAIN_BODY_PARTICLES],
                       clusters);
    struct run run = {.solver = solver, .model = model, .settings = settings, .error = error};
    TRY(configure(&run));
    FOR_MODULES_WITH (m, begin_frame)
        TRY(tl_modules[m]->begin_frame(&run));
    /* A row for each substep and for the frame's start, and as many for searches for intersections.
     */
    solver->extents[DOMAIN_COUNTER_ROWS] = 2 * (settings->substeps + 1);
    TRY(tl_reserve_arrays(solver, error));
    TRY(clear_counters(solver, error));
    tulle_status status = tl_enqueue_frame(&run);
    settings->solves = run.solves;
    if (status != TULLE_OK) {
        tl_note_dirty(solver);
        return status;
    }
    return tl_array_read(solver->backend, ARRAY_frame_counters, 1, counters, error);
}

typedef tulle_status array_copy(struct backend *, enum array_id, size_t, tulle_error *);

static tulle_status copy_state(struct solver *solver, array_copy *copy, tulle_error *error)
{
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        if (tl_arrays[array].lifetime == LIFETIME_STATE)
            TRY(copy(solver->backend, array, solver->extents[tl_arrays[array].domain], error));
    }
    return TULLE_OK;
}

static tulle_status report_blow_up(const struct solver *solver, const struct model *model,
                                   int particle, tulle_error *error)
{
    int index = 0;
    for (int i = 0; i < solver->layout.count; i++) {
        const struct object_range *range = &solver->layout.ranges[i];
        int own = particle - range->first[DOMAIN_PARTICLES];
        index = own >= 0 && own < range->count[DOMAIN_PARTICLES] ? i : index;
    }
    return FAIL(error, TULLE_NOT_FINITE, "the state of \"%s\" is no longer finite",
                model->objects[index]->name);
}

static tulle_status run_until_accepted(struct solver *solver, const struct model *model,
                                       struct frame_settings *settings,
                                       struct frame_counters *counters, tulle_error *error)
{
    for (;; solver->stats.replays++) {
        TRY(try_frame(solver, model, settings, counters, error));
        bool may_project = settings->is_implicit && settings->method == METHOD_AUTO;
        if (counters->diverged_particle && !counters->overflowed && !may_project)
            return report_blow_up(solver, model, counters->diverged_particle - 1, error);
        if (tl_relieve_overload(&solver->controller, settings, counters)) {
            TRY(copy_state(solver, tl_array_roll_back, error));
            continue;
        }
        if (counters->most_pairs > MOST_PAIRS || counters->most_cluster_pairs > MOST_PAIRS ||
            counters->most_intersections > MOST_PAIRS)
            return FAIL(error, TULLE_NO_MEMORY,
                        "more than %d pairs are in contact; is the cloth far thicker than its "
                        "edges are long?",
                        MOST_PAIRS);
        if (tl_controller_review(&solver->controller, settings, counters))
            return TULLE_OK;
        TRY(copy_state(solver, tl_array_roll_back, error));
    }
}

/* Objects that a filter kept from colliding may intersect, so a change of filter calls for a
 * search. */
static void track_filters(struct controller *controller, const struct model *model)
{
    static const enum attribute_id filters[] = {ATTRIBUTE_CLOTH_AGAINST_CLOTH,
                                                ATTRIBUTE_LAYER_RANGE};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        double value = world_number(model, filters[i]);
        controller->known_clear &= value == controller->filters[i];
        controller->filters[i] = value;
    }
}

tulle_status tl_ready_kernels(struct solver *solver, const struct model *model, tulle_error *error)
{
    struct frame_settings settings = tl_first_settings(solver, model, 1);
    settings.substeps = settings.steps = settings.passes = settings.rebuild_interval = 1;
    /* "auto" seldom needs projection, and builds its kernels when it does. */
    settings.is_implicit = settings.method != METHOD_PROJECTION;
    struct run run = {solver, model, &settings, {.dry_run = 1}, .error = error};
    TRY(configure(&run));
    return tl_enqueue_frame(&run);
}

tulle_status tl_solver_undo_step(struct solver *solver, tulle_error *error)
{
    solver->controller = solver->previous_controller;
    solver->extents[DOMAIN_CACHED_CONTACTS] = solver->previous_contacts;
    solver->has_previous_state = false;
    tl_host_copies_drop(solver->host_copies);
    return copy_state(solver, tl_array_roll_back, error);
}

tulle_status tl_solver_step(struct solver *solver, const struct model *model, double seconds,
                            tulle_error *error)
{
    uint64_t launches = solver->backend->launches, waits = solver->backend->waits;
    TRY(tl_clear_dirty(solver, error));
    if (floor(model->time) > fmax(floor(model->time - seconds), 0))
        TRY(tl_solver_recentre(solver, model, error));
    TRY(tl_solver_pack(solver, model, error));
    TRY(tl_host_copies_send(solver, error));
    solver->has_previous_state = false;
    TRY(copy_state(solver, tl_array_back_up, error));
    tl_host_copies_drop(solver->host_copies);

    struct frame_settings settings = tl_first_settings(solver, model, seconds);
    struct frame_counters counters = {0};
    track_filters(&solver->controller, model);
    solver->previous_controller = solver->controller;
    solver->previous_contacts = solver->extents[DOMAIN_CACHED_CONTACTS];
    solver->stats = (tulle_step_stats){0};
    tulle_status status = run_until_accepted(solver, model, &settings, &counters, error);
    if (status != TULLE_OK) {
        (void)tl_solver_undo_step(solver, NULL); /* the first failure is the one to report */
        return status;
    }
    solver->has_previous_state = true;
    solver->extents[DOMAIN_CACHED_CONTACTS] = counters.cached_contacts;
    solver->stats.substeps = settings.substeps;
    solver->stats.is_implicit = settings.is_implicit;
    solver->stats.iterations = settings.solves.iterations;
    solver->stats.residual = settings.solves.residual;
    solver->stats.missed_tolerance = tl_missed_tolerance(&settings, &counters);
    solver->stats.passes = settings.passes;
    solver->stats.launches = solver->backend->launches - launches;
    solver->stats.host_waits = solver->backend->waits - waits;
    solver->stats.searches = counters.searches;
    solver->stats.pairs = counters.pairs[PAIR_VERTEX_TRIANGLE] + counters.pairs[PAIR_EDGE_EDGE];
    solver->stats.forced = settings.colliders_only ? settings.substeps : counters.unresolved;
    solver->controller.known_clear &= !settings.colliders_only;
    solver->stats.crossings = counters.edge_intersections;
    solver->stats.own_stretch = tl_residual_strain(&counters);
    return TULLE_OK;
}
