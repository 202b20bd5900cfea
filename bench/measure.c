#include "bench/measure.h"

#include "base/error.h"
#include "bench/incision.h"

#include <stdlib.h>
#include <tulle/attribute.h>

/* In ms, a run an item. */
struct samples {
    double setup[BENCH_MOST_RUNS], cut[BENCH_MOST_RUNS];
    double mean_frame[BENCH_MOST_RUNS], median_frame[BENCH_MOST_RUNS];
    double slowest_frame[BENCH_MOST_RUNS];
    double advancing[BENCH_MOST_RUNS], resting[BENCH_MOST_RUNS];
    double advance_ratio[BENCH_MOST_RUNS]; /* of those two */
};

static tulle_status open_stage(const struct trial *trial, bool profile, struct stage *stage,
                               tulle_error *error)
{
    tulle_world_def def = trial->world;
    def.profile = profile;
    TRY(tl_stage_open(trial->scene, trial->size, &def, stage, error));
    if (trial->substeps == 0)
        return TULLE_OK;
    TRY(tulle_set_number(stage->world, tulle_whole_world(), "solver.substeps", trial->substeps,
                         error));
    return tulle_world_prepare(stage->world, error);
}

static int frames_of(const struct trial *trial, const struct stage *stage)
{
    int own = stage->file ? (int)tulle_scene_frames(stage->file) : trial->scene->frames;
    return trial->frames ? trial->frames : own ? own : BENCH_FPS;
}

static tulle_status time_cut(const struct stage *stage, double *ms, tulle_error *error)
{
    const tulle_surface *surface = NULL;
    /* A nick first allocates the cutter's arrays, which only a body's first cut does. It changes
     * the body, so the timed cut still has to send every tetrahedron to the device. */
    tulle_disc nick = stage->disc;
    nick.center[0] /= 2;
    nick.radius /= 100;
    TRY(tulle_cut(stage->world, stage->solid, TULLE_CUT_REMOVE, &nick, error));
    TRY(tulle_world_prepare(stage->world, error));
    double start = tl_bench_now_ms();
    TRY(tulle_cut(stage->world, stage->solid, TULLE_CUT_SPLIT, &stage->disc, error));
    TRY(tulle_world_prepare(stage->world, error));
    TRY(tulle_get_surface(stage->world, stage->solid, 0, &surface, error));
    *ms = tl_bench_now_ms() - start;
    return TULLE_OK;
}

static tulle_status time_frames(const struct stage *stage, int frames, struct samples *samples,
                                int run, tulle_error *error)
{
    double *ms = calloc((size_t)frames, sizeof *ms);
    if (!ms)
        return OUT_OF_MEMORY(error);
    tulle_status status = TULLE_OK;
    for (int frame = 0; status == TULLE_OK && frame < frames; frame++) {
        double start = tl_bench_now_ms();
        status = tl_stage_step(stage, error);
        ms[frame] = tl_bench_now_ms() - start;
        samples->mean_frame[run] += ms[frame] / frames;
    }
    if (stage->blade.id) {
        struct incision_cost cost = tl_incision_cost(ms, frames);
        samples->advancing[run] = cost.advancing_ms;
        samples->resting[run] = cost.resting_ms;
        samples->advance_ratio[run] = cost.resting_ms > 0 ? cost.advancing_ms / cost.resting_ms : 0;
    }
    struct summary summary = tl_bench_summarise(ms, (size_t)frames);
    samples->median_frame[run] = summary.median;
    samples->slowest_frame[run] = summary.most;
    free(ms);
    return status;
}

static tulle_status time_run(const struct trial *trial, struct samples *samples, int run,
                             tulle_error *error)
{
    struct stage stage;
    double start = tl_bench_now_ms();
    tulle_status status = open_stage(trial, false, &stage, error);
    samples->setup[run] = tl_bench_now_ms() - start;
    if (status == TULLE_OK)
        status = time_frames(&stage, frames_of(trial, &stage), samples, run, error);
    if (status == TULLE_OK && stage.disc.radius > 0)
        status = time_cut(&stage, &samples->cut[run], error);
    tl_stage_close(&stage);
    return status;
}

static tulle_status profile_run(const struct trial *trial, struct trial_result *result,
                                tulle_error *error)
{
    struct stage stage;
    tulle_status status = open_stage(trial, true, &stage, error);
    *result = (struct trial_result){.frames = frames_of(trial, &stage),
                                    .vertices = stage.vertices,
                                    .triangles = stage.triangles,
                                    .tets = stage.tets};
    if (status == TULLE_OK)
        status = tl_bench_profile(trial, &stage, result, error);
    /* A coverage scene reaches some kernels in only one of its frames, so all are replayed. */
    bool replays_all = trial->replayed && trial->scene->frames > 0;
    if (status == TULLE_OK && replays_all) {
        tl_stage_close(&stage);
        status = open_stage(trial, true, &stage, error);
    }
    result->replay.frame = result->frames + !replays_all;
    if (status == TULLE_OK && trial->replayed)
        status = tl_bench_replay(&stage, trial->replayed, replays_all ? result->frames : 1,
                                 &result->replay, error);
    tl_stage_close(&stage);
    return status;
}

tulle_status tl_bench_time(const struct trial *trial, struct trial_result *result,
                           tulle_error *error)
{
    struct samples samples = {0};
    for (int run = 0; run < trial->runs; run++)
        TRY(time_run(trial, &samples, run, error));
    size_t runs = (size_t)trial->runs;
    result->ms = tl_bench_summarise(samples.mean_frame, runs);
    result->setup_ms = tl_bench_summarise(samples.setup, runs).median;
    result->median_frame_ms = tl_bench_summarise(samples.median_frame, runs).median;
    result->slowest_frame_ms = tl_bench_summarise(samples.slowest_frame, runs).median;
    result->cut_ms = tl_bench_summarise(samples.cut, runs).median;
    result->advancing_ms = tl_bench_summarise(samples.advancing, runs).median;
    result->resting_ms = tl_bench_summarise(samples.resting, runs).median;
    result->advance_ratio = tl_bench_summarise(samples.advance_ratio, runs);
    return TULLE_OK;
}

tulle_status tl_bench_measure(const struct trial *trial, struct trial_result *result,
                              tulle_error *error)
{
    TRY(profile_run(trial, result, error));
    return tl_bench_time(trial, result, error);
}
