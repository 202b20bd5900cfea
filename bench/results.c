#include "bench/results.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* JSON must be UTF-8, but a path or a driver's name is any bytes. */
static json_t *any_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *json = json_string(text);
    char *plain = json ? NULL : strdup(text);
    if (!plain)
        return json;
    for (char *at = plain; *at; at++)
        if ((unsigned char)*at > 0x7f)
            *at = '?';
    json = json_string(plain);
    free(plain);
    return json;
}

static double ratio(double amount, double unit)
{
    return unit > 0 ? amount / unit : 0;
}

static double spread_of(struct summary summary)
{
    return ratio(summary.most - summary.least, summary.median);
}

json_t *tl_bench_label(const struct trial *trial)
{
    char size[32] = "", substeps[32] = "";
    if (trial->size)
        snprintf(size, sizeof size, " %u", trial->size);
    if (trial->substeps)
        snprintf(substeps, sizeof substeps, " at %d", trial->substeps);
    json_t *name = any_text(trial->scene->name);
    json_t *label = name ? json_sprintf("%s%s%s", json_string_value(name), size, substeps) : NULL;
    json_decref(name);
    return label;
}

/* clang-format off */
json_t *tl_bench_new_results(const tulle_device_info *device, const tulle_world_def *world,
                             double copy_rate)
{
    return json_pack("{si ss ss so so so si so so sf s[]}",
        "format", BENCH_FORMAT,
        "version", tulle_version(),
        "backend", device->kind == TULLE_DEVICE_KIND_REFERENCE ? "reference" : "opencl",
        "device", any_text(device->name),
        "platform", any_text(device->platform),
        "driver", any_text(device->driver),
        "lanes", world->lanes,
        "kernel_folder", any_text(world->kernel_folder),
        "kernel_options", any_text(world->kernel_options),
        "copy_gb_per_s", 1e-9 * copy_rate,
        "scenes");
}

static json_t *kernels_json(const struct trial_result *result)
{
    json_t *kernels = json_array();
    for (size_t i = 0; i < result->kernel_count; i++) {
        const struct kernel_result *kernel = &result->kernels[i];
        json_t *row = json_pack("{ss sf sf sf sf sf sb}",
            "name", kernel->name,
            "ms_per_frame", kernel->ms,
            "launches_per_frame", kernel->launches,
            "work_groups_per_launch", ratio(kernel->work_groups, kernel->launches),
            "bytes_per_launch", ratio(kernel->bytes, kernel->launches),
            "gb_per_s", 1e-6 * ratio(kernel->bytes, kernel->ms),
            "sparse", kernel->is_sparse);
        if (json_array_append_new(kernels, row) != 0) {
            json_decref(kernels);
            return NULL;
        }
    }
    return kernels;
}

static json_t *cut_json(const struct trial_result *result)
{
    return result->cut_ms == 0 ? json_null() : json_pack("{sI sf sf}",
        "tetrahedra", (json_int_t)result->tets,
        "ms", result->cut_ms,
        "frames", ratio(result->cut_ms, result->ms.median));
}

static json_t *blade_json(const struct trial_result *result)
{
    return result->advancing_ms == 0 ? json_null() : json_pack("{sI sf sf sf sf sf}",
        "tetrahedra", (json_int_t)result->tets,
        "advancing_ms", result->advancing_ms,
        "resting_ms", result->resting_ms,
        "ratio", result->advance_ratio.median,
        "least_ratio", result->advance_ratio.least,
        "most_ratio", result->advance_ratio.most);
}

static json_t *replay_json(const char *kernel, const struct trial_result *result)
{
    const struct replay_result *replay = &result->replay;
    return !kernel ? json_null() : json_pack("{ss si si sI sf sf sf sf sf sb}",
        "name", kernel,
        "frame", replay->frame,
        "runs", BENCH_REPEATS,
        "launches_per_frame", (json_int_t)replay->launches,
        "ms_per_frame", replay->ms.median,
        "least_ms", replay->ms.least,
        "most_ms", replay->ms.most,
        "spread", spread_of(replay->ms),
        "gb_per_s", 1e-6 * ratio(replay->bytes, replay->ms.median),
        "sparse", replay->is_sparse);
}

json_t *tl_bench_scene_json(const struct trial *trial, const struct trial_result *result)
{
    return json_pack("{so so sI si si si sI sI  sf sf sf sf sf sf sf  sf sf sI  sf sf sf sf sf sf"
                     "  si si sf sf si  so so so so so}",
        "name", any_text(trial->scene->name),
        "label", tl_bench_label(trial),
        "size", (json_int_t)trial->size,
        "fixed_substeps", trial->substeps,
        "frames", result->frames,
        "runs", trial->runs,
        "vertices", (json_int_t)result->vertices,
        "triangles", (json_int_t)result->triangles,

        "setup_ms", result->setup_ms,
        "ms_per_frame", result->ms.median,
        "least_ms", result->ms.least,
        "most_ms", result->ms.most,
        "spread", spread_of(result->ms),
        "median_frame_ms", result->median_frame_ms,
        "slowest_frame_ms", result->slowest_frame_ms,

        "strain", result->strain,
        "own_stretch", result->own_stretch,
        "crossings", (json_int_t)result->crossings,

        "contact_share", result->contact_share,
        "substeps_per_frame", result->substeps,
        "replays_per_frame", result->replays,
        "launches_per_frame", result->launches,
        "launches_per_substep", ratio(result->launches, result->substeps),
        "host_waits_per_frame", result->host_waits,

        "implicit_frames", result->implicit_frames,
        "projection_frames", result->frames - result->implicit_frames,
        "iterations_per_frame", result->iterations,
        "residual_max", result->residual,
        "frames_over_tolerance", result->frames_over_tolerance,

        "digest", json_sprintf("%016" PRIx64, result->digest),
        "cut", cut_json(result),
        "blade", blade_json(result),
        "replay", replay_json(trial->replayed, result),
        "kernels", kernels_json(result));
}
/* clang-format on */

tulle_status tl_bench_read_results(const char *path, json_t **results, tulle_error *error)
{
    json_error_t fault;
    *results = json_load_file(path, 0, &fault);
    if (!*results && fault.line < 1)
        return FAIL(error, TULLE_BAD_INPUT, "%s", fault.text);
    if (!*results)
        return FAIL(error, TULLE_BAD_INPUT, "%s:%d: %s", path, fault.line, fault.text);
    if (!json_is_array(json_object_get(*results, "scenes")))
        return FAIL(error, TULLE_BAD_INPUT, "%s is not from `tulle bench -o`: it has no scenes",
                    path);
    if (number_in(*results, "format") > BENCH_FORMAT)
        return FAIL(error, TULLE_BAD_INPUT, "%s has format %g, and this tulle reads up to %d", path,
                    number_in(*results, "format"), BENCH_FORMAT);
    return TULLE_OK;
}
