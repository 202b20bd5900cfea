/* `tulle bench`: times scenes and their kernels. */
#include "base/error.h"
#include "base/files/same_file.h"
#include "bench/request.h"
#include "bench/results.h"
#include "bench/tune.h"
#include "cli/commands/commands.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <tulle/diagnostics.h>
#include <unistd.h>

/* The bytes that are copied, which must be well past the device's caches. */
enum { GPU_COPY = 256 << 20, CPU_COPY = 64 << 20 };

struct bench {
    const struct request *request;
    bool has_tables;
    json_t *old, *results;
    struct trace trace;
};

static tulle_status cannot_write(const char *path, tulle_error *error)
{
    return FAIL(error, TULLE_IO_FAILED, "cannot write %s: %s", path, strerror(errno));
}

/* Leaves the file alone, since it may hold the old results. */
static tulle_status check_writable(const char *path, tulle_error *error)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    bool writable =
        access(path, W_OK) == 0 || (errno == ENOENT && access(dirname(copy), W_OK) == 0);
    return writable ? TULLE_OK : cannot_write(path, error);
}

static tulle_status check_outputs(const struct request *request, tulle_error *error)
{
    const char *trace = request->trace_path;
    if (is_same_file(trace, request->old_path))
        return FAIL(error, TULLE_BAD_INPUT, "%s holds the old results; choose another name", trace);
    for (size_t i = 0; i < request->scene_count; i++) {
        const char *scene = request->scenes[i].build ? NULL : request->scenes[i].name;
        if (is_same_file(scene, request->json_path) || is_same_file(scene, trace))
            return FAIL(error, TULLE_BAD_INPUT, "%s is a scene; choose another name", scene);
    }
    return TULLE_OK;
}

static tulle_status close_file(FILE *file, const char *path, tulle_error *error)
{
    bool whole = !ferror(file);
    whole = (file == stdout ? fflush(file) : fclose(file)) == 0 && whole;
    return whole ? TULLE_OK : cannot_write(path, error);
}

static tulle_status write_results(const struct bench *bench, FILE *file, const char *path,
                                  tulle_error *error)
{
    if (!file)
        return cannot_write(path, error);
    int failed = json_dumpf(bench->results, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    fputc('\n', file);
    TRY(close_file(file, path, error));
    return failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}

/* All that can be refused is refused here, before the long part. */
static tulle_status begin(struct bench *bench, tulle_error *error)
{
    const struct request *request = bench->request;
    const tulle_world_def *world = &request->shared.world;
    tulle_device_info device = {.size = sizeof device};
    TRY(tulle_device_describe(world->device, &device, error));
    if (device.kind == TULLE_DEVICE_KIND_REFERENCE &&
        (world->kernel_folder || world->kernel_options))
        return FAIL(error, TULLE_BAD_INPUT, "--kernels and --kernel-options need an OpenCL device");
    TRY(check_outputs(request, error));
    if (request->old_path)
        TRY(tl_bench_read_results(request->old_path, &bench->old, error));
    if (request->json_path)
        TRY(check_writable(request->json_path, error));
    bench->trace.file = request->trace_path ? fopen(request->trace_path, "w") : NULL;
    if (request->trace_path && !bench->trace.file)
        return cannot_write(request->trace_path, error);
    double copy_rate = 0;
    TRY(tulle_device_time_copy(world->device,
                               device.kind == TULLE_DEVICE_KIND_GPU ? GPU_COPY : CPU_COPY,
                               &copy_rate, error));
    bench->results = tl_bench_new_results(&device, world, copy_rate);
    if (!bench->results)
        return OUT_OF_MEMORY(error);
    if (bench->has_tables)
        tl_bench_print_device(stdout, bench->results);
    return TULLE_OK;
}

static tulle_status run_trial(struct bench *bench, struct trial *trial, tulle_error *error)
{
    fflush(stdout);
    if (bench->trace.file) {
        json_t *label = tl_bench_label(trial);
        if (!label)
            return OUT_OF_MEMORY(error);
        trial->trace = &bench->trace;
        tl_trace_scene(trial->trace, label);
        json_decref(label);
    }
    struct trial_result result;
    TRY(tl_bench_measure(trial, &result, error));
    json_t *scene = tl_bench_scene_json(trial, &result);
    if (json_array_append_new(json_object_get(bench->results, "scenes"), scene) != 0)
        return OUT_OF_MEMORY(error);
    if (bench->has_tables)
        tl_bench_print_kernels(stdout, bench->results, scene);
    return TULLE_OK;
}

static tulle_status run_scene(struct bench *bench, const struct bench_scene *scene,
                              tulle_error *error)
{
    const struct request *request = bench->request;
    struct trial trial = request->shared;
    trial.scene = scene;
    for (size_t i = 0; i < (scene->default_size ? request->sizes.count : 1); i++) {
        trial.size = tl_bench_size(scene, request->sizes.values[i]);
        for (size_t k = 0; k < request->substeps.count; k++) {
            trial.substeps = request->substeps.values[k];
            TRY(run_trial(bench, &trial, error));
        }
    }
    return TULLE_OK;
}

/* Gives out what has been measured, also where a later scene failed. */
static tulle_status finish(struct bench *bench, tulle_error *error)
{
    const struct request *request = bench->request;
    tulle_status traced = TULLE_OK;
    if (bench->trace.file) {
        tl_trace_end(&bench->trace);
        traced = close_file(bench->trace.file, request->trace_path, error);
    }
    if (json_array_size(json_object_get(bench->results, "scenes")) == 0)
        return traced;
    if (bench->has_tables)
        tl_bench_print_scenes(stdout, bench->results);
    if (bench->old)
        tl_bench_print_changes(bench->has_tables ? stdout : stderr, bench->old, bench->results);
    if (request->prints_json)
        TRY(write_results(bench, stdout, "to standard output", error));
    if (request->json_path)
        TRY(write_results(bench, fopen(request->json_path, "w"), request->json_path, error));
    return traced;
}

static int run(const struct request *request)
{
    tulle_error error;
    if (request->tune)
        return tl_conclude(tl_bench_tune(request, &error), &error);
    struct bench bench = {.request = request, .has_tables = !request->prints_json};
    tulle_status status = begin(&bench, &error);
    for (size_t i = 0; status == TULLE_OK && i < request->scene_count; i++)
        status = run_scene(&bench, &request->scenes[i], &error);
    tulle_status finished = finish(&bench, status == TULLE_OK ? &error : NULL);
    json_decref(bench.old);
    json_decref(bench.results);
    return tl_conclude(status == TULLE_OK ? finished : status, &error);
}

static int bench_main(int argc, char **argv)
{
    struct request request = tl_bench_default_request();
    const char *names[BENCH_MOST_SCENES + 1] = {0};
    if (!tl_read_arguments(&tl_bench_command, argc, argv, &request, names) ||
        !tl_bench_choose_scenes(&request, names))
        return EXIT_BAD_INPUT;
    tl_tell_fallback(request.shared.world.device);
    return run(&request);
}

const struct subcommand tl_bench_command = {
    .name = "bench",
    .main = bench_main,
    .summary = "time scenes and their kernels",
    .description =
        "Times scenes, and each kernel within them. By default it times all that are built in.",
    .operands = {"[SCENE...]", .kind = &tl_bench_scene_value, .most = BENCH_MOST_SCENES},
    .options = tl_bench_options,
    .examples = "tulle bench swing pile --size small\n"
                "tulle bench dance -o old.json\n"
                "tulle bench dance --compare old.json\n"};
