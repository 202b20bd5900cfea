#include "bench/tune.h"

#include "base/error.h"
#include "base/pool.h"

#include <math.h>
#include <stdio.h>
#include <tulle/tuning.h>

/* A smaller gain may be noise, and is not worth a change of bits. */
#define LEAST_GAIN 0.05

enum { USUAL_FRAMES = 20 };

static const int patch_sizes[] = {256, 512, 768, 1024, 1280, 2048, 4096};
static const int group_sizes[] = {32, 64, 128, 256, 512};

struct candidate {
    int group_size, patch_size;
    double ms; /* a frame: the geometric mean over the scenes of their best runs */
};

static tulle_world_def def_of(const struct request *request, const struct candidate *candidate)
{
    tulle_world_def def = request->shared.world;
    def.group_size = candidate->group_size;
    def.patch_size = candidate->patch_size;
    return def;
}

static tulle_status time_candidate(const struct request *request, struct candidate *candidate,
                                   tulle_error *error)
{
    struct trial trial = request->shared;
    trial.world = def_of(request, candidate);
    trial.frames = trial.frames ? trial.frames : USUAL_FRAMES;
    trial.substeps = request->substeps.values[0];
    double logs = 0, count = 0;
    for (size_t s = 0; s < request->scene_count; s++) {
        trial.scene = &request->scenes[s];
        for (size_t i = 0; i < (trial.scene->build ? request->sizes.count : 1); i++) {
            struct trial_result result = {0};
            trial.size = tl_bench_size(trial.scene, request->sizes.values[i]);
            TRY(tl_bench_time(&trial, &result, error));
            logs += log(result.ms.least);
            count++;
        }
    }
    candidate->ms = exp(logs / count);
    char group[16] = "its own";
    if (candidate->group_size)
        snprintf(group, sizeof group, "%d", candidate->group_size);
    printf("%10d %10s %10.3f\n", candidate->patch_size, group, candidate->ms);
    fflush(stdout);
    return TULLE_OK;
}

static bool are_alike(const struct candidate *one, const struct candidate *other)
{
    return one->group_size == other->group_size && one->patch_size == other->patch_size;
}

static bool beats(const struct candidate *one, const struct candidate *other)
{
    return one->ms < (1 - LEAST_GAIN) * other->ms;
}

/* Patches first, and then groups for the best of them. */
static tulle_status search(const struct request *request, bool has_groups, struct candidate *best,
                           tulle_error *error)
{
    const struct candidate present = *best;
    size_t patches = COUNT_OF(patch_sizes);
    for (size_t i = 0; i < patches + (has_groups ? COUNT_OF(group_sizes) : 0); i++) {
        struct candidate tried = *best;
        if (i < patches)
            tried.patch_size = patch_sizes[i];
        else
            tried.group_size = group_sizes[i - patches];
        if (are_alike(&tried, &present) || are_alike(&tried, best))
            continue;
        TRY(time_candidate(request, &tried, error));
        if (tried.ms < best->ms && beats(&tried, &present))
            *best = tried;
    }
    return TULLE_OK;
}

static tulle_status store(const struct request *request, const struct candidate *best,
                          const struct candidate *present, tulle_error *error)
{
    tulle_world_def def = def_of(request, best);
    tulle_world *world = NULL;
    TRY(tulle_world_create(&def, &world, error));
    tulle_status status = tulle_world_store_sizes(world, error);
    if (status == TULLE_OK) {
        printf("Stored the last, which takes %.0f%% less time. To undo it, delete\n  %s\n",
               100 * (1 - best->ms / present->ms), tulle_world_sizes(world)->file);
        if (best->patch_size != present->patch_size)
            puts("With another patch size, new runs differ slightly from earlier ones.");
    }
    tulle_world_destroy(world);
    return status;
}

static tulle_status tune(const struct request *request, const tulle_world *world,
                         tulle_error *error)
{
    const tulle_work_sizes *sizes = tulle_world_sizes(world);
    tulle_device_info device = {.size = sizeof device};
    TRY(tulle_world_device(world, &device, error));
    if (device.kind == TULLE_DEVICE_KIND_REFERENCE)
        return FAIL(error, TULLE_BAD_INPUT, "--tune needs an OpenCL device");
    if (!sizes->file)
        return FAIL(error, TULLE_BAD_INPUT, "--tune needs a cache folder; set TULLE_CACHE");
    printf("%s, --lanes %d\n%10s %10s %10s\n", device.name, sizes->lanes, "patch", "group",
           "ms a frame");
    struct candidate present = {sizes->group_size, sizes->patch_size, 0};
    TRY(time_candidate(request, &present, error));
    struct candidate best = present;
    TRY(search(request, sizes->lanes == 1, &best, error));
    if (!are_alike(&best, &present)) {
        puts("The present and the fastest again, since the fastest of many may have been lucky:");
        TRY(time_candidate(request, &present, error));
        TRY(time_candidate(request, &best, error));
    }
    if (beats(&best, &present))
        return store(request, &best, &present, error);
    printf("Kept the present sizes: none took %.0f%% less time.\n", 100 * LEAST_GAIN);
    return TULLE_OK;
}

tulle_status tl_bench_tune(const struct request *request, tulle_error *error)
{
    if (request->json_path || request->prints_json || request->old_path || request->trace_path ||
        request->shared.replayed || request->substeps.count > 1)
        return FAIL(
            error, TULLE_BAD_INPUT,
            "--tune takes no -o, --json, --compare, --replay, --trace or list of --substeps");
    tulle_world *world = NULL;
    TRY(tulle_world_create(&request->shared.world, &world, error));
    tulle_status status = tune(request, world, error);
    tulle_world_destroy(world);
    return status;
}
