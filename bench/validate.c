#include "base/error.h"
#include "bench/coverage/coverage.h"
#include "bench/shared_launches.h"
#include "cli/commands/commands.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tulle/tulle.h>

enum { DEFAULT_FRAMES = 20, MOST_SCENES = 32, MOST_KERNELS = 256 };

struct validate_request {
    tulle_world_def world;
    int frames;
    const char *only; /* names of kernels, split by commas; or NULL */
};

/* Of each kernel over the scenes so far: its worst, with the comparisons of all. */
struct findings {
    tulle_stage_error kernels[MOST_KERNELS];
    const char *scenes[MOST_KERNELS];
    size_t count;
    bool sharing_fails;
};

static bool has_failed(const tulle_stage_error *kernel)
{
    return kernel->largest > kernel->tolerance;
}

static void add_findings(const tulle_world *world, const char *scene, struct findings *findings)
{
    const tulle_stage_error *own = NULL;
    for (size_t i = 0; i < MOST_KERNELS && (own = tulle_kernel_error_at(world, i)) != NULL; i++) {
        tulle_stage_error *all = &findings->kernels[i];
        uint64_t comparisons = all->comparisons + own->comparisons,
                 outliers = all->outliers + own->outliers;
        bool is_worse =
            has_failed(own) != has_failed(all) ? has_failed(own) : own->largest > all->largest;
        if (all->comparisons == 0 || is_worse) {
            *all = *own;
            findings->scenes[i] = scene;
        }
        all->comparisons = comparisons;
        all->outliers = outliers;
        findings->count = i + 1;
    }
}

static void print_table(const struct findings *findings)
{
    printf("\n%-28s %8s %9s %9s %9s  %s\n", "kernel", "launches", "rms", "largest", "tolerance",
           "verdict");
    for (size_t i = 0; i < findings->count; i++) {
        const tulle_stage_error *kernel = &findings->kernels[i];
        if (kernel->comparisons == 0) {
            printf("%-28s %8d %9s %9s %9s  not reached\n", kernel->name, 0, "-", "-", "-");
            continue;
        }
        printf("%-28s %8" PRIu64 " %9.2g %9.2g %9.2g  ", kernel->name, kernel->comparisons,
               kernel->rms, kernel->largest, kernel->tolerance);
        if (has_failed(kernel))
            printf("FAILED in `%s`, in %s\n", kernel->array, findings->scenes[i]);
        else if (kernel->outliers > 0)
            printf("ok, with an outlier in %" PRIu64 "\n", kernel->outliers);
        else
            puts("ok");
    }
}

static int judge(const struct findings *findings, bool must_reach_all)
{
    size_t reached = 0, failed = 0;
    for (size_t i = 0; i < findings->count; i++) {
        reached += findings->kernels[i].comparisons > 0;
        failed += has_failed(&findings->kernels[i]);
    }
    print_table(findings);
    printf("\n%zu of %zu kernels were reached.\n", reached, findings->count);
    fflush(stdout);
    if (failed > 0)
        tl_complain("%zu of %zu kernels are past their tolerance", failed, reached);
    else if (findings->sharing_fails)
        tl_complain("launches that islands share give wrong results");
    else if (reached == 0)
        tl_complain("the scene ran no kernel, so nothing was compared");
    else if (must_reach_all && reached < findings->count)
        tl_complain("the built-in scenes should reach every kernel, but missed %zu",
                    findings->count - reached);
    else
        return EXIT_DONE;
    return EXIT_FAILED;
}

static tulle_status step_frames(const struct stage *stage, const char *name, uint32_t frames,
                                uint64_t *digest, tulle_error *error)
{
    tulle_status status = TULLE_OK;
    struct progress progress = tl_progress_begin(frames);
    uint32_t done = 0;
    while (status == TULLE_OK && done < frames) {
        status = tl_stage_step(stage, error);
        if (status == TULLE_OK)
            status = tl_stage_digest(stage, digest, error);
        done += status == TULLE_OK;
        tl_progress_show(&progress, done);
    }
    tl_progress_end(&progress);
    printf("%s: %u of %u frames, with results that hash to %016" PRIx64 "\n", name, done, frames,
           *digest);
    fflush(stdout);
    return status;
}

static tulle_status begin_validation(tulle_world *world, const char *only, tulle_error *error)
{
    TRY(tulle_world_set_validation(world, true, error));
    for (const char *next = only; next; next = strchr(next, ',') ? strchr(next, ',') + 1 : NULL) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(next, ","), next);
        TRY(tulle_world_validate_only(world, name, error));
    }
    return TULLE_OK;
}

static tulle_status validate_scene(const struct validate_request *request,
                                   const struct bench_scene *scene, struct findings *findings,
                                   tulle_error *error)
{
    struct stage stage;
    uint64_t digest = 0;
    uint32_t frames = (uint32_t)request->frames;
    tulle_status status = tl_stage_open(scene, 0, &request->world, &stage, error);
    if (status == TULLE_OK)
        status = begin_validation(stage.world, request->only, error);
    if (status == TULLE_OK) {
        uint32_t own = scene->build ? (uint32_t)scene->frames : tulle_scene_frames(stage.file);
        if (frames == 0)
            frames = own < DEFAULT_FRAMES ? own : DEFAULT_FRAMES;
        status = step_frames(&stage, scene->name, frames, &digest, error);
        add_findings(stage.world, scene->name, findings);
    }
    tl_stage_close(&stage);
    if (status != TULLE_OK || !scene->build || request->only)
        return status;
    bool agrees = false;
    TRY(tl_compare_shared_launches(scene, request->world, frames, digest, &agrees, error));
    if (!agrees)
        printf("%s has other results where it shares its launches\n", scene->name);
    findings->sharing_fails |= !agrees;
    return TULLE_OK;
}

/* `names` ends with NULL, and is empty for all built-in scenes. */
static int validate(const struct validate_request *request, const char *const *names)
{
    tulle_error error;
    tulle_device_info device = {.size = sizeof device};
    tulle_status status = tulle_device_describe(request->world.device, &device, &error);
    if (status == TULLE_OK)
        printf("%s against the reference\n", device.name);
    struct findings findings = {0};
    for (size_t i = 0;
         status == TULLE_OK && (names[0] ? names[i] != NULL : tl_coverage_scene_at(i) != NULL);
         i++) {
        const struct bench_scene *built_in =
            names[0] ? tl_find_coverage_scene(names[i]) : tl_coverage_scene_at(i);
        status =
            validate_scene(request, built_in ? built_in : &(struct bench_scene){.name = names[i]},
                           &findings, &error);
    }
    /* The table matters most when a wrong kernel has blown the step up. */
    int code = findings.count > 0 ? judge(&findings, !names[0] && status == TULLE_OK &&
                                                         request->frames == 0 && !request->only)
                                  : EXIT_FAILED;
    if (status == TULLE_OK)
        return code;
    int stopped = tl_conclude(status, &error);
    return names[0] || findings.count == 0 ? stopped : EXIT_FAILED;
}

static const struct command_option options[] = {
    {"--frames", "N", &tl_frames_value, offsetof(struct validate_request, frames),
     .help = "In place of each scene's count, of which at most 20 are run."},
    {"--only", "KERNEL[,...]", &tl_text_value, offsetof(struct validate_request, only),
     .help = "Compare only these kernels, which is faster."},
    WORLD_OPTIONS(offsetof(struct validate_request, world)),
    KERNEL_OPTIONS(offsetof(struct validate_request, world)),
    {0}};

static int validate_main(int argc, char **argv)
{
    struct validate_request request = {.world = tulle_default_world_def()};
    const char *names[MOST_SCENES + 1] = {0};
    if (!tl_read_arguments(&tl_validate_command, argc, argv, &request, names))
        return EXIT_BAD_INPUT;
    if (request.world.device == TULLE_DEVICE_REFERENCE) {
        tl_complain("validate compares an OpenCL device with the reference, so --device cannot be "
                    "\"reference\"");
        return EXIT_BAD_INPUT;
    }
    if (tulle_device_fallback(request.world.device)) {
        tl_complain("there is no OpenCL device to compare with the reference");
        fputs(tulle_device_search(), stderr);
        return EXIT_FAILED;
    }
    return validate(&request, names);
}

const struct subcommand tl_validate_command = {
    .name = "validate",
    .main = validate_main,
    .summary = "compare a device with the reference, kernel by kernel",
    .description =
        "Steps scenes on an OpenCL device, repeats launches on the reference, and prints "
        "each kernel's differences. It fails where one is more than rounding explains. By default "
        "it runs built-in scenes that reach every kernel.",
    .operands = {"[SCENE...]", "scene files", &tl_file_value, 0, MOST_SCENES},
    .options = options,
    .examples = "tulle validate --device gpu\n"
                "tulle validate scene.json --frames 3\n"};
