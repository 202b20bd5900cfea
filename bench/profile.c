/* The run with profiling: all that is measured of a scene but its wall time. */
#include "base/error.h"
#include "base/pool.h"
#include "bench/measure.h"

#include <stdlib.h>
#include <string.h>
#include <tulle/diagnostics.h>

/* Finding the strain reads every position back, which can cost more than a frame. */
enum { FRAMES_BETWEEN_STRAINS = 5 };

/* Adds `weight` times the world's totals to each kernel's row. */
static void add_kernel_totals(const tulle_world *world, double weight, struct kernel_result *rows)
{
    for (size_t i = 0; i < BENCH_MOST_KERNELS && tulle_kernel_time_at(world, i); i++) {
        const tulle_kernel_time *total = tulle_kernel_time_at(world, i);
        snprintf(rows[i].name, sizeof rows[i].name, "%s", total->name);
        rows[i].ms += weight * 1e3 * total->seconds;
        rows[i].launches += weight * (double)total->launches;
        rows[i].work_groups += weight * (double)total->work_groups;
        rows[i].bytes += weight * (double)total->bytes;
        rows[i].is_sparse = total->is_sparse;
    }
}

static int slowest_first(const void *one, const void *other)
{
    const struct kernel_result *a = one, *b = other;
    return (a->ms < b->ms) - (a->ms > b->ms);
}

static bool is_contact(const char *kernel)
{
    static const char *const words[] = {"bounds",   "contacts",        "clusters",      "pairs",
                                        "ccd",      "resolve_impacts", "intersections", "untangle",
                                        "contours", "capsule"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(kernel, words[i]))
            return true;
    return false;
}

static void rank_kernels(struct trial_result *result)
{
    double all_ms = 0, contact_ms = 0;
    for (size_t i = 0; i < BENCH_MOST_KERNELS; i++) {
        struct kernel_result kernel = result->kernels[i];
        if (kernel.launches <= 0)
            continue;
        result->kernels[result->kernel_count++] = kernel;
        all_ms += kernel.ms;
        contact_ms += is_contact(kernel.name) ? kernel.ms : 0;
    }
    qsort(result->kernels, result->kernel_count, sizeof *result->kernels, slowest_first);
    result->contact_share = all_ms > 0 ? contact_ms / all_ms : 0;
}

static tulle_status note_frame(const struct stage *stage, int frame, struct trial_result *result,
                               tulle_error *error)
{
    const tulle_step_stats *step = tulle_world_last_step(stage->world);
    result->substeps += (double)step->substeps / result->frames;
    result->replays += (double)step->replays / result->frames;
    result->launches += (double)step->launches / result->frames;
    result->host_waits += (double)step->host_waits / result->frames;
    result->implicit_frames += step->is_implicit;
    result->frames_over_tolerance += step->missed_tolerance;
    result->iterations += (double)step->iterations / result->frames;
    result->residual = fmax(result->residual, step->residual);
    result->own_stretch = fmax(result->own_stretch, step->own_stretch);
    if (step->crossings > result->crossings)
        result->crossings = step->crossings;
    double strain = 0;
    if (frame % FRAMES_BETWEEN_STRAINS == 0 || frame == result->frames)
        TRY(tl_stage_strain(stage, &strain, error));
    result->strain = fmax(result->strain, strain);
    return TULLE_OK;
}

static const tulle_kernel_time *totals_of(const tulle_world *world, const char *kernel)
{
    size_t row = 0;
    while (strcmp(tulle_kernel_time_at(world, row)->name, kernel) != 0)
        row++;
    return tulle_kernel_time_at(world, row);
}

/* Adds the repeats among the events, from `*row` on. */
static void add_repeats(const tulle_world *world, size_t *row, double *ms,
                        struct replay_result *replay)
{
    for (const tulle_kernel_event *event; (event = tulle_kernel_event_at(world, *row)) != NULL;
         ++*row) {
        if (event->repeat > 0)
            ms[event->repeat - 1] += 1e3 * event->seconds;
        replay->launches += event->repeat == 1;
    }
}

tulle_status tl_bench_replay(const struct stage *stage, const char *kernel, int frames,
                             struct replay_result *replay, tulle_error *error)
{
    double ms[BENCH_REPEATS] = {0};
    size_t row = 0;
    while (tulle_kernel_event_at(stage->world, row))
        row++;
    TRY(tulle_world_repeat_kernel(stage->world, kernel, BENCH_REPEATS, error));
    uint64_t bytes_before = totals_of(stage->world, kernel)->bytes;
    for (int frame = 0; frame < frames; frame++) {
        /* A step starts the list of events anew, and so would drop those of a cut before it. */
        TRY(stage->before_step ? stage->before_step(stage, error) : TULLE_OK);
        add_repeats(stage->world, &row, ms, replay);
        TRY(tl_stage_step_alone(stage, error));
        row = 0;
        add_repeats(stage->world, &row, ms, replay);
    }
    if (stage->disc.radius > 0)
        TRY(tulle_cut(stage->world, stage->solid, TULLE_CUT_SPLIT, &stage->disc, error));
    add_repeats(stage->world, &row, ms, replay);
    const tulle_kernel_time *totals = totals_of(stage->world, kernel);
    replay->ms = tl_bench_summarise(ms, BENCH_REPEATS);
    replay->bytes = (double)(totals->bytes - bytes_before);
    replay->is_sparse = totals->is_sparse;
    return TULLE_OK;
}

tulle_status tl_bench_profile(const struct trial *trial, const struct stage *stage,
                              struct trial_result *result, tulle_error *error)
{
    if (trial->replayed) /* a wrong name is refused before the frames */
        TRY(tulle_world_repeat_kernel(stage->world, trial->replayed, 0, error));
    add_kernel_totals(stage->world, -1.0 / result->frames, result->kernels); /* the set-up's */
    for (int frame = 1; frame <= result->frames; frame++) {
        TRY(tl_stage_step(stage, error));
        if (trial->trace)
            tl_trace_frame(trial->trace, stage->world, frame);
        TRY(note_frame(stage, frame, result, error));
    }
    add_kernel_totals(stage->world, 1.0 / result->frames, result->kernels);
    rank_kernels(result);
    return tl_stage_digest(stage, &result->digest, error);
}
