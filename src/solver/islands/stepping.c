/* One frame of all islands: find them, step those that are awake, and check that none has come near
 * another. If one has, put them back, join them, and step again. */
#include "solver/device/slices/slices.h"
#include "solver/frame.h"
#include "solver/islands/inputs.h"
#include "solver/islands/internal.h"

/* One island's step. */
struct job {
    struct host_island *island;
    const struct model *model;
    bool has_moved;
    tulle_status status;
    tulle_error error;
};

struct frame {
    struct islands *islands;
    const struct model *model;
    double seconds;
    struct pool pool;
    struct span *spans; /* NULL while there is one island, and no chance that it parts */
    struct job *jobs;
    int job_count, shared_count; /* the first so many run together */
    uint64_t launches, waits;
};

static bool has_several_bodies(const struct model *model)
{
    int bodies = 0;
    for (int i = 0; i < model->object_count; i++)
        bodies += is_body(model->objects[i]);
    return bodies > 1;
}

static bool is_parting_due(const struct islands *islands)
{
    return islands->clock.wait < 1e-9;
}

static tulle_status find_islands(struct frame *frame, tulle_error *error)
{
    struct islands *islands = frame->islands;
    const struct model *model = frame->model;
    bool may_part = is_parting_due(islands);
    bool is_one = world_number(model, ATTRIBUTE_ISLANDS) == 0 || !has_several_bodies(model);
    if (islands->count == 1 && (is_one || !may_part || islands->list->rest.is_asleep))
        return TULLE_OK;
    if (!is_one) {
        frame->spans = TAKE(&frame->pool, struct span, model->object_count);
        if (!frame->spans)
            return OUT_OF_MEMORY(error);
        TRY(tl_predict_spans(islands, model, frame->seconds, frame->spans, error));
    }
    struct partition partition;
    TRY(tl_partition(islands, model, frame->spans, may_part, &frame->pool, &partition, error));
    return tl_regroup(islands, model, partition, error);
}

tulle_status tl_find_islands(struct islands *islands, const struct model *model, double seconds,
                             tulle_error *error)
{
    struct frame frame = {.islands = islands, .model = model, .seconds = seconds};
    tulle_status status = find_islands(&frame, error);
    tl_pool_free(&frame.pool);
    return status;
}

static tulle_status wake_disturbed(struct frame *frame, tulle_error *error)
{
    struct islands *islands = frame->islands;
    for (int k = 0; k < islands->count; k++) {
        struct host_island *island = &islands->list[k];
        const struct model *view = NULL;
        if (!island->rest.is_asleep && island->rest.sample_count == 0)
            continue;
        TRY(tl_island_model(islands, island, frame->model, &view, error));
        tl_wake_if_disturbed(&island->rest, island->solver, view, frame->seconds);
    }
    return TULLE_OK;
}

static bool has_moving_object(const struct model *model, struct members members)
{
    for (int i = 0; i < members.count; i++) {
        const struct model_object *object = model->objects[members.objects[i]];
        if (is_body(object) || object->motion.key_count > 0 || tl_can_move(object))
            return true;
    }
    return false;
}

/* Validation and repeated kernels take one island at a time. A plug-in's function is called on the
 * user's own thread. */
static bool runs_alone(const struct job *job)
{
    const struct solver *solver = job->island->solver;
    return solver->validator || solver->repeats > 0 || job->model->plugins.count > 0;
}

static tulle_status list_jobs(struct frame *frame, tulle_error *error)
{
    struct islands *islands = frame->islands;
    frame->jobs = TAKE(&frame->pool, struct job, islands->count);
    frame->job_count = frame->shared_count = 0;
    if (!frame->jobs)
        return OUT_OF_MEMORY(error);
    for (int k = 0; k < islands->count; k++) {
        struct host_island *island = &islands->list[k];
        island->was_stepped =
            !island->rest.is_asleep &&
            (islands->count == 1 || has_moving_object(frame->model, island->members));
        if (!island->was_stepped)
            continue;
        struct job job = {.island = island};
        TRY(tl_island_model(islands, island, frame->model, &job.model, error));
        frame->jobs[frame->job_count] = job;
        if (!runs_alone(&job)) {
            frame->jobs[frame->job_count] = frame->jobs[frame->shared_count];
            frame->jobs[frame->shared_count++] = job;
        }
        frame->job_count++;
    }
    return TULLE_OK;
}

static tulle_status step_island(const struct frame *frame, struct job *job, tulle_error *error)
{
    struct solver *solver = job->island->solver;
    TRY(tl_solver_step(solver, job->model, frame->seconds, error));
    job->has_moved = true;
    if (frame->islands->count > 1)
        TRY(tl_fetch_motion(solver, error));
    return tl_prepare_to_watch(&job->island->rest, solver, job->model, frame->seconds, error);
}

static void run_job(void *context, int index)
{
    struct frame *frame = context;
    struct job *job = &frame->jobs[index];
    job->status = step_island(frame, job, &job->error);
}

static tulle_status run_jobs(struct frame *frame, tulle_error *error)
{
    struct backend *slice = first_solver(frame->islands)->backend, *device = tl_slice_device(slice);
    uint64_t launches = device->launches, waits = device->waits;
    tl_run_together(slice, frame->shared_count, run_job, frame);
    bool merged = frame->shared_count > 1;
    frame->launches += merged ? device->launches - launches : 0;
    frame->waits += merged ? device->waits - waits : 0;
    for (int i = 0; i < frame->job_count; i++) {
        const struct job *job = &frame->jobs[i];
        if (i >= frame->shared_count)
            run_job(frame, i);
        if (job->status != TULLE_OK)
            return FAIL(error, job->status, "%s", job->error.message);
        if (i >= frame->shared_count || !merged) {
            frame->launches += job->island->solver->stats.launches;
            frame->waits += job->island->solver->stats.host_waits;
        }
    }
    return TULLE_OK;
}

static void forget_boxes(struct islands *islands, struct members members)
{
    for (int i = 0; i < members.count; i++)
        islands->objects[members.objects[i]].is_measured = false;
}

static tulle_status undo_jobs(struct frame *frame, tulle_error *error)
{
    for (struct job *job = frame->jobs; job < frame->jobs + frame->job_count; job++) {
        forget_boxes(frame->islands, job->island->members);
        if (job->has_moved)
            TRY(tl_solver_undo_step(job->island->solver, error));
        job->has_moved = false;
    }
    frame->job_count = 0;
    return TULLE_OK;
}

/* Whether the island has just left the implicit step, perhaps for the sake of one body of a pool.
 */
static bool falls_back(const struct frame *frame, const struct job *job)
{
    const struct solver *solver = job->island->solver;
    return solver->previous_controller.contact_time <= 0 && !solver->stats.is_implicit &&
           has_several_bodies(job->model) &&
           tl_first_settings(solver, job->model, frame->seconds).method == METHOD_AUTO;
}

/* If some islands fell back, puts all back, and gives each group of those an island of its own. */
static tulle_status part_pools(struct frame *frame, bool *has_parted, tulle_error *error)
{
    struct islands *islands = frame->islands;
    const struct model *model = frame->model;
    if (world_number(model, ATTRIBUTE_ISLANDS) == 0 || !tl_may_pool(model))
        return TULLE_OK;
    bool *fell_back = TAKE(&frame->pool, bool, model->object_count);
    if (!frame->spans)
        frame->spans = TAKE(&frame->pool, struct span, model->object_count);
    if (!fell_back || !frame->spans)
        return OUT_OF_MEMORY(error);
    for (const struct job *job = frame->jobs; job < frame->jobs + frame->job_count; job++) {
        if (!falls_back(frame, job))
            continue;
        *has_parted = true;
        for (int i = 0; i < job->island->members.count; i++)
            fell_back[job->island->members.objects[i]] = true;
    }
    if (!*has_parted)
        return TULLE_OK;
    TRY(undo_jobs(frame, error));
    TRY(tl_predict_spans(islands, model, frame->seconds, frame->spans, error));
    for (int i = 0; i < model->object_count; i++)
        frame->spans[i].is_unpooled |= fell_back[i];
    struct partition partition;
    TRY(tl_partition(islands, model, frame->spans, true, &frame->pool, &partition, error));
    TRY(tl_regroup(islands, model, partition, error));
    return tl_measure_bodies(islands, model, error);
}

/* Pools part once at most, and each other try has larger islands, so this ends. */
static tulle_status step_until_apart(struct frame *frame, uint32_t *replays, tulle_error *error)
{
    struct islands *islands = frame->islands;
    for (bool has_parted = false;; ++*replays) {
        TRY(list_jobs(frame, error));
        TRY(run_jobs(frame, error));
        if (!has_parted) {
            TRY(part_pools(frame, &has_parted, error));
            if (has_parted)
                continue;
        }
        if (islands->count == 1) {
            forget_boxes(islands, islands->list->members);
            return TULLE_OK;
        }
        if (!tl_correct_spans(islands, frame->seconds, frame->spans))
            return TULLE_OK;
        struct partition partition;
        TRY(tl_partition(islands, frame->model, frame->spans, false, &frame->pool, &partition,
                         error));
        if (tl_has_partition(islands, partition))
            return TULLE_OK;
        TRY(undo_jobs(frame, error));
        TRY(tl_regroup(islands, frame->model, partition, error));
        TRY(tl_measure_bodies(islands, frame->model, error));
    }
}

static uint32_t larger(uint32_t one, uint32_t other)
{
    return one > other ? one : other;
}

static void add_effort(tulle_step_stats *sum, const tulle_step_stats *own)
{
    sum->is_implicit = own->is_implicit && (sum->is_implicit || sum->substeps == 0);
    sum->substeps = larger(sum->substeps, own->substeps);
    sum->passes = larger(sum->passes, own->passes);
}

static void add_work(tulle_step_stats *sum, const tulle_step_stats *own)
{
    sum->replays = larger(sum->replays, own->replays);
    sum->searches = larger(sum->searches, own->searches);
    sum->forced = larger(sum->forced, own->forced);
    sum->iterations = larger(sum->iterations, own->iterations);
    sum->residual = fmax(sum->residual, own->residual);
    sum->missed_tolerance |= own->missed_tolerance;
    sum->crossings += own->crossings;
}

/* Where all sleep, the method and the substeps are those that they last took. */
static tulle_step_stats sum_stats(const struct islands *islands)
{
    tulle_step_stats sum = {0}, sleeping = {0};
    for (int k = islands->count > 1; k < islands->count; k++) {
        const struct host_island *island = &islands->list[k];
        const tulle_step_stats *own = &island->solver->stats;
        add_effort(island->was_stepped ? &sum : &sleeping, own);
        if (island->was_stepped)
            add_work(&sum, own);
        sum.pairs += own->pairs;
        sum.own_stretch = fmax(sum.own_stretch, own->own_stretch);
        sum.islands++;
        sum.sleeping_islands += !island->was_stepped;
    }
    if (sum.substeps == 0)
        add_effort(&sum, &sleeping);
    return sum;
}

static void keep_frame(struct frame *frame, uint32_t replays)
{
    struct islands *islands = frame->islands;
    for (struct job *job = frame->jobs; job < frame->jobs + frame->job_count; job++) {
        tl_watch(&job->island->rest, job->island->solver, job->model, frame->seconds);
        if (job->island->rest.is_asleep)
            forget_boxes(islands, job->island->members);
    }
    for (int k = 0; k < islands->count; k++)
        islands->list[k].solver->has_previous_state &= islands->list[k].was_stepped;
    struct parting_clock *clock = &islands->clock;
    if (is_parting_due(islands))
        clock->wait = clock->interval =
            fmin(fmax(2 * clock->interval, FIRST_PARTING_INTERVAL), PARTING_INTERVAL);
    clock->wait = fmax(clock->wait - frame->seconds, 0);
    islands->has_stepped = true;
    islands->stats = sum_stats(islands);
    islands->stats.replays += replays;
    islands->stats.launches = frame->launches;
    islands->stats.host_waits = frame->waits;
}

static tulle_status step(struct frame *frame, tulle_error *error)
{
    uint32_t replays = 0;
    TRY(tl_follow_objects(frame->islands, frame->model, error));
    TRY(wake_disturbed(frame, error));
    TRY(find_islands(frame, error));
    TRY(step_until_apart(frame, &replays, error));
    keep_frame(frame, replays);
    return TULLE_OK;
}

tulle_status tl_islands_step(struct islands *islands, const struct model *model, double seconds,
                             tulle_error *error)
{
    tl_clear_timeline(first_solver(islands)->backend);
    struct frame frame = {.islands = islands, .model = model, .seconds = seconds};
    tulle_status status = step(&frame, error);
    if (status != TULLE_OK) /* the first failure is the one to report */
        (void)undo_jobs(&frame, NULL);
    tl_pool_free(&frame.pool);
    return status;
}
