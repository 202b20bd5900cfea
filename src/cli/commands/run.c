#include "cli/commands/commands.h"
#include "cli/open_seam.h"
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
    for (const char *line = verdict.reasons; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        tl_complain("the drape fails the %s limits: %.*s", verdict.binding ? "scene's" : "default",
                    (int)length, line);
        line += length;
    }
    return verdict.passed || !verdict.binding ? EXIT_DONE : EXIT_FAILED;
}

/* Returns the number of notices so far. */
static size_t print_notices(const tulle_scene *scene, size_t printed)
{
    for (; tulle_scene_notice_at(scene, printed); printed++)
        tl_complain("%s", tulle_scene_notice_at(scene, printed));
    return printed;
}

static int run_scene(tulle_scene *scene, const tulle_output_def *def)
{
    tulle_error error;
    size_t printed = print_notices(scene, 0);
    tulle_device_info device = {.size = sizeof device};
    tulle_status status = tulle_world_device(tulle_scene_world(scene), &device, &error);
    if (status != TULLE_OK)
        return tl_conclude(status, &error);
    int code = record(scene, def);
    print_notices(scene, printed);
    note_crossings(scene);
    if (code != EXIT_DONE)
        return code;
    code = judge(scene);
    uint32_t frames = tulle_scene_frame(scene);
    printf("Simulated %u frame%s on %s%s. The result is in %s\n", frames, frames == 1 ? "" : "s",
           device.name, tulle_scene_is_at_rest(scene) ? ", until it came to rest" : "",
           def->folder);
    return code;
}

static bool read_format(const char *name, void *unused)
{
    (void)unused;
    for (size_t i = 0; tulle_output_format_at(i); i++)
        if (strcasecmp(name, tulle_output_format_at(i)) == 0)
            return true;
    return false;
}

static bool read_formats(const char *text, void *value)
{
    return tl_read_list(text, read_format, NULL) && tl_read_text(text, value);
}

static const struct value_kind formats_value = {read_formats, .word_at = tulle_output_format_at,
                                                .is_list = true};

struct run_request {
    tulle_world_def world;
    tulle_output_def output;
    bool overwrite;
    int frames, every, samples, checkpoint_every, resume_from;
};

#define AT(field) offsetof(struct run_request, field)

static const struct command_option options[] = {
    OUTPUT_OPTION("DIR", &tl_folder_value, AT(output.folder),
                  "The folder to write in, made if it is missing.", true),
    {"--frames", "N", &tl_frame_value, AT(frames), .help = "In place of the scene's count."},
    {"--every", "K", &tl_count_value, AT(every),
     .help = "Write frame 0, each Kth and the last. The default is 1."},
    {"--format", "F", &formats_value, AT(output.format),
     .help = "What to write. The default is obj."},
    {"--samples", "N", &tl_count_value, AT(samples),
     .help = "Samples a frame, for motion blur. The default is 1."},
    {"--velocities", .offset = AT(output.velocities), .help = "Write velocities too."},
    {"--fit", .offset = AT(output.fit), .help = "Write strain, stress and pressure too."},
    {"--measure", .offset = AT(output.measure),
     .help = "Report the crossings and strain of each frame written."},
    {"--checkpoint-every", "K", &tl_count_value, AT(checkpoint_every),
     .help = "Store the whole state every K frames, as Ctrl-C does."},
    {"--resume", .offset = AT(output.resume), .help = "Go on from the folder's checkpoint."},
    {"--keep-checkpoints", .offset = AT(output.keep_checkpoints),
     .help = "Keep every checkpoint, for --resume-from."},
    {"--resume-from", "N", &tl_frames_value, AT(resume_from),
     .help = "Run again from the kept checkpoint of frame N, also with edited settings."},
    {"--overwrite", .offset = AT(overwrite),
     .help = "Also replace files that this scene's earlier run did not write."},
    WORLD_OPTIONS(AT(world)),
    {0}};

static tulle_output_def output_of(const struct run_request *request, const tulle_scene *scene)
{
    tulle_output_def output = request->output;
    output.every = (uint32_t)request->every;
    output.checkpoint_every = (uint32_t)request->checkpoint_every;
    output.overwrite = request->overwrite;
    output.samples = (uint32_t)request->samples;
    output.last_frame = request->frames < 0 ? tulle_scene_frames(scene) : (uint32_t)request->frames;
    return output;
}

static int run_main(int argc, char **argv)
{
    struct run_request request = {tulle_default_world_def(), tulle_default_output_def(),
                                  .frames = -1, .every = 1, .samples = 1};
    const char *path = NULL;
    if (!tl_read_arguments(&tl_run_command, argc, argv, &request, &path))
        return EXIT_BAD_INPUT;
    if (request.output.keep_checkpoints && !request.checkpoint_every && !request.output.resume &&
        !request.resume_from) {
        tl_complain("--keep-checkpoints needs --checkpoint-every K");
        return EXIT_BAD_INPUT;
    }
    tulle_error error;
    tulle_scene *scene = NULL;
    request.output.resume_from = (uint32_t)request.resume_from;
    struct open_seam seam = {0};
    tl_watch_for_open_seam(&request.world, &seam);
    tulle_status status =
        tulle_scene_load_for(path, NULL, &request.world, &request.output, &scene, &error);
    int code = tl_conclude(status, &error);
    if (status == TULLE_OK || seam.obj)
        tl_show_open_seam(&seam, request.output.folder);
    if (status != TULLE_OK)
        return code;
    tulle_output_def output = output_of(&request, scene);
    code = run_scene(scene, &output);
    tulle_scene_destroy(scene);
    if (stop_signal)
        raise(stop_signal); /* so that a shell's loop stops too */
    return code;
}

const struct subcommand tl_run_command = {
    .name = "run",
    .main = run_main,
    .summary = "simulate a scene, and write its frames",
    .description = "Simulates a scene, and writes its frames and report.json. They replace those "
                   "of the same scene's earlier run in the folder, and no other files.",
    .operands = SCENE_OPERAND,
    .options = options,
    .examples = "tulle run scene.json -o frames\n"
                "tulle run scene.json -o frames --format obj,usd --every 2\n"
                "tulle run scene.json -o frames --checkpoint-every 50 --resume\n"};
