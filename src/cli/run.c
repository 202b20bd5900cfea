#include "cli/commands.h"
#include "cli/options.h"
#include "cli/progress.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <tulle/tulle.h>

/* A signal handler has nowhere else to leave word. */
static volatile sig_atomic_t stop_signal;

static void note_stop(int number)
{
    stop_signal = number;
}

/* The first signal lets the frame finish, so that the run can be resumed. A second ends at once. */
static void catch_stops(void)
{
    static const int signals[] = {SIGINT, SIGTERM};
    struct sigaction action = {.sa_handler = note_stop,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a limit on files' size is then reported as a full disk is */
}

static bool is_format(const char *name, size_t length)
{
    const char *known = NULL;
    for (size_t i = 0; (known = tulle_output_format_at(i)) != NULL; i++)
        if (strlen(known) == length && strncasecmp(name, known, length) == 0)
            return true;
    return false;
}

static bool read_format(const char *text, void *value)
{
    const char *name = text;
    do {
        size_t length = strcspn(name, ",");
        if (!is_format(name, length))
            return false;
        name += length;
    } while (*name++);
    return tl_read_text(text, value);
}

static void list_formats(char *text, size_t size)
{
    snprintf(text, size, "one or more, joined by commas, of");
    for (size_t i = 0; tulle_output_format_at(i); i++) {
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s %s", i ? "," : "", tulle_output_format_at(i));
    }
}

static tulle_status simulate(tulle_scene *scene, tulle_output *output, uint32_t frames,
                             tulle_error *error)
{
    tulle_status status = tulle_output_write(output, error);
    uint32_t left = frames - tulle_scene_frame(scene);
    struct progress progress = tl_progress_begin(left);
    for (uint32_t done = 1; status == TULLE_OK && done <= left && !stop_signal; done++) {
        if (tulle_scene_is_at_rest(scene))
            break;
        status = tulle_scene_step(scene, error);
        if (status == TULLE_OK)
            status = tulle_output_write(output, error);
        tl_progress_show(&progress, done);
    }
    tl_progress_end(&progress);
    return status;
}

static int record(tulle_scene *scene, const tulle_output_def *def)
{
    tulle_error error;
    tulle_output *output = NULL;
    tulle_status status = tulle_world_prepare(tulle_scene_world(scene), &error);
    catch_stops();
    if (status == TULLE_OK)
        status = tulle_output_open(scene, def, &output, &error);
    if (status != TULLE_OK)
        return tl_conclude(status, &error);
    if (def->resume && tulle_scene_frame(scene) == 0)
        tl_complain("%s has no checkpoint, so the run starts from frame 0", def->folder);

    bool failed = simulate(scene, output, def->last_frame, &error) != TULLE_OK;
    if (!failed && tulle_scene_frame(scene) < def->last_frame && !tulle_scene_is_at_rest(scene)) {
        failed = true;
        if (tulle_output_checkpoint(output, &error) == TULLE_OK)
            snprintf(error.message, sizeof error.message,
                     "interrupted after frame %u; --resume goes on from there",
                     tulle_scene_frame(scene));
    }
    if (failed)
        tl_complain("%s", error.message);
    tulle_error closing;
    status = tulle_output_close(output, failed ? error.message : NULL, &closing);
    if (status != TULLE_OK && (!failed || strcmp(closing.message, error.message) != 0))
        tl_complain("%s", closing.message);
    return failed || status != TULLE_OK ? EXIT_FAILED : EXIT_DONE;
}

static void note_crossings(const tulle_scene *scene)
{
    uint32_t count = tulle_world_last_step(tulle_scene_world(scene))->crossings;
    if (count > 0)
        tl_complain("the last frame still has %u crossing%s of an edge through a triangle; "
                    "`tulle inspect MESH` and --measure show whether the input was tangled",
                    count, count == 1 ? "" : "s");
}

/* Limits that the scene did not set only warn, since not every scene is a drape. */
static int judge(const tulle_scene *scene)
{
    tulle_error error;
    tulle_verdict verdict = {.size = sizeof verdict};
    tulle_status status = tulle_scene_judge(scene, &verdict, &error);
    if (status != TULLE_OK)
        return tl_conclude(status, &error);
    if (!verdict.passed)
        tl_complain("the drape fails the %s limits: %s", verdict.binding ? "scene's" : "default",
                    verdict.reason);
    return verdict.passed || !verdict.binding ? EXIT_DONE : EXIT_FAILED;
}

static void note_own_stretch(const tulle_scene *scene)
{
    static const double negligible = 0.002;
    double stretch = tulle_world_last_step(tulle_scene_world(scene))->own_stretch;
    if (stretch > negligible)
        tl_complain("the fit map includes the solver's own stretch of about %.1f%%, so its stress "
                    "and pressure are rough; raise solver.substeps for figures",
                    100 * stretch);
}

static int run_scene(tulle_scene *scene, int device_choice, const tulle_output_def *def)
{
    tulle_error error;
    tulle_device_info device = {.size = sizeof device};
    tulle_status status = tulle_world_device(tulle_scene_world(scene), &device, &error);
    if (status != TULLE_OK)
        return tl_conclude(status, &error);
    if (device_choice == TULLE_DEVICE_AUTO && device.kind == TULLE_DEVICE_KIND_REFERENCE)
        tl_complain("no OpenCL device was found, so this runs on the reference, which is slow");
    int code = record(scene, def);
    note_crossings(scene);
    if (code != EXIT_DONE)
        return code;
    if (def->fit)
        note_own_stretch(scene);
    code = judge(scene);
    uint32_t frames = tulle_scene_frame(scene);
    printf("Simulated %u frame%s on %s%s. The result is in %s\n", frames, frames == 1 ? "" : "s",
           device.name, tulle_scene_is_at_rest(scene) ? ", until it came to rest" : "",
           def->folder);
    return code;
}

int tl_run_main(int argc, char **argv)
{
    tulle_world_def world = tulle_default_world_def();
    tulle_output_def output = tulle_default_output_def();
    int frames = -1;
    int every = 1, samples = 1, checkpoint_every = 0, resume_from = 0;
    char formats[128];
    list_formats(formats, sizeof formats);
    const struct command_option options[] = {
        {"-o", tl_read_text, &output.folder, "a folder"},
        {"--output", tl_read_text, &output.folder, "a folder"},
        {"--frames", tl_read_frames, &frames, "a whole number from 0 to 999999"},
        {"--every", tl_read_count, &every, "a whole number from 1"},
        {"--format", read_format, &output.format, formats},
        {"--samples", tl_read_count, &samples, "a whole number from 1"},
        {"--velocities", tl_read_flag, &output.velocities, NULL},
        {"--fit", tl_read_flag, &output.fit, NULL},
        {"--measure", tl_read_flag, &output.measure, NULL},
        {"--device", tl_read_device, &world.device, DEVICE_CHOICES},
        {"--lanes", tl_read_lanes, &world.lanes, LANE_CHOICES},
        {"--checkpoint-every", tl_read_count, &checkpoint_every, "a whole number from 1"},
        {"--keep-checkpoints", tl_read_flag, &output.keep_checkpoints, NULL},
        {"--resume-from", tl_read_count, &resume_from, "a frame from 1"},
        {"--resume", tl_read_flag, &output.resume, NULL},
        {"--allow-plugins", tl_read_flag, &world.allow_plugins, NULL},
        {0},
    };
    const char *path = NULL;
    if (!tl_read_options(argc, argv, options, "a scene file", &path))
        return EXIT_BAD_INPUT;
    if (!output.folder) {
        tl_complain("run needs an output folder: -o DIR");
        return EXIT_BAD_INPUT;
    }
    if (output.keep_checkpoints && !checkpoint_every && !output.resume && !resume_from) {
        tl_complain("--keep-checkpoints needs --checkpoint-every K");
        return EXIT_BAD_INPUT;
    }
    tulle_error error;
    tulle_scene *scene = NULL;
    tulle_status status = tulle_scene_load(path, &world, &scene, &error);
    if (status != TULLE_OK)
        return tl_conclude(status, &error);
    for (size_t i = 0; tulle_scene_notice_at(scene, i); i++)
        tl_complain("%s", tulle_scene_notice_at(scene, i));
    output.every = (uint32_t)every;
    output.checkpoint_every = (uint32_t)checkpoint_every;
    output.resume_from = (uint32_t)resume_from;
    output.samples = (uint32_t)samples;
    output.last_frame = frames < 0 ? tulle_scene_frames(scene) : (uint32_t)frames;
    int code = run_scene(scene, world.device, &output);
    tulle_scene_destroy(scene);
    if (stop_signal)
        raise(stop_signal); /* so that a shell's loop stops too */
    return code;
}
