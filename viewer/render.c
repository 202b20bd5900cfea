/* tulle render: frames to PNG files or a video, with no display. */
#include "cli/progress.h"
#include "viewer/commands.h"
#include "viewer/draw/headless.h"
#include "viewer/draw/painter.h"
#include "viewer/files/disk.h"
#include "viewer/files/pictures.h"
#include "viewer/files/video.h"
#include "viewer/ui/legend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <tulle/output.h>

enum { NARROWEST_VIEW = 16 }; /* pixels */
enum { SMALL_PICTURE = 480 }; /* pixels high; its legend is smaller */

struct job {
    struct settings settings;

    struct source source;
    struct simulation simulation;
    struct manifest manifest; /* of a folder of pictures */
    struct video video;
    void *display;
    struct painter painter;
    uint8_t *pixels; /* of all views, as disk_write_png takes them */
    struct box recent_bounds;
    unsigned written;
};

static bool wants_still(const struct job *job)
{
    return has_extension(job->settings.output, "png");
}

static bool wants_video(const struct job *job)
{
    return is_video_path(job->settings.output);
}

/* The last view is cut off, where the picture's width does not divide. */
static int view_width(const struct job *job)
{
    return (job->settings.size[0] - 1) / job->settings.views + 1;
}

static double density_of(const struct job *job)
{
    return fmax(1, fmin(view_width(job), job->settings.size[1]) / 800);
}

static tulle_status write_picture(struct job *job, uint32_t number, tulle_error *error)
{
    const struct settings *settings = &job->settings;
    if (wants_video(job))
        return video_add(&job->video, job->pixels, error);
    if (wants_still(job))
        return disk_write_png(settings->output, job->pixels, settings->size[0], settings->size[1],
                              error);
    char path[PATH_MAX], draft[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s/frame_%04u.png", settings->output, number);
    snprintf(draft, sizeof draft, "%s.part", path);
    TRY(tl_manifest_claim(&job->manifest, draft, error));
    TRY(disk_write_png(draft, job->pixels, settings->size[0], settings->size[1], error));
    return tl_manifest_publish(&job->manifest, draft, path, error);
}

static void draw_view(struct job *job, const struct frame *frame, int view)
{
    struct painter *painter = &job->painter;
    const int size[2] = {view_width(job), job->settings.size[1]};
    struct shot shot = {default_camera((double)size[0] / size[1]),
                        ground_under(job->recent_bounds, frame), density_of(job),
                        job->settings.passes > 0, job->settings.passes};
    aim_camera(&shot.camera, &job->settings, frame, job->recent_bounds);
    shot.camera.distance /= job->settings.zoom;
    shot.camera.yaw += 2 * M_PI * view / job->settings.views;
    for (; shot.pass <= shot.passes; shot.pass++)
        painter_paint(painter, frame, &shot);
    glBindFramebuffer(GL_FRAMEBUFFER, painter->canvas.targets[TARGET_FILE]);
    canvas_show(&painter->canvas, painter->programs[PROGRAM_COPY], job->settings.passes > 0);
    ui_begin_frame((struct spot){(float)size[0], (float)size[1]}, (struct spot){0, 0},
                   (bool[3]){false});
    if (view == 0)
        draw_legends(frame, (struct area){0, 0, (float)size[0], (float)size[1]});
    ui_end_frame();
    ui_draw();
    int left = view * size[0], row = job->settings.size[0];
    if (left < row)
        read_pixels(job->pixels + 3 * (size_t)left, row,
                    row - left < size[0] ? row - left : size[0], size[1]);
}

static tulle_status draw(struct job *job, const struct frame *frame, tulle_error *error)
{
    job->recent_bounds = recent_bounds_after(job->recent_bounds, frame);
    TRY(painter_load(&job->painter, frame, error));
    for (int view = 0; view < job->settings.views; view++)
        draw_view(job, frame, view);
    job->written++;
    return write_picture(job, frame->number, error);
}

static tulle_status draw_if_due(struct job *job, tulle_error *error)
{
    uint32_t number = frame_of(&job->simulation);
    bool regular = !wants_still(job) && number % (uint32_t)job->settings.every == 0;
    if (number != (uint32_t)job->settings.frames) {
        if (!regular)
            return TULLE_OK;
        /* A video keeps time through the frames that a run did not write. */
        if (!recording_has(&job->source.recording, number))
            return wants_video(job) ? video_add(&job->video, job->pixels, error) : TULLE_OK;
    }
    struct frame frame;
    tulle_status status = frame_capture(&frame, &job->simulation, &job->settings.overlays, error);
    if (status == TULLE_OK)
        status = draw(job, &frame, error);
    frame_free(&frame);
    return status;
}

static tulle_status prepare_output(struct job *job, tulle_error *error)
{
    const char *output = job->settings.output;
    char folder[PATH_MAX];
    bool is_file = wants_still(job) || wants_video(job);
    size_t length = is_file ? (size_t)(base_name(output) - output) : strlen(output);
    snprintf(folder, sizeof folder, "%.*s", (int)length, output);
    if (length > 0)
        TRY(tl_make_folder(folder, error));
    if (tulle_scene_has_input(job->simulation.scenes[0], output))
        return FAIL(error, TULLE_BAD_INPUT, "%s is an input of the scene; choose another name",
                    output);
    if (wants_still(job))
        return TULLE_OK;
    if (wants_video(job))
        return video_open(&job->video, output, job->settings.size,
                          tulle_scene_fps(job->simulation.scenes[0]) / job->settings.every, error);
    return pictures_open(&job->manifest, output, job->source.path, job->simulation.scenes[0],
                         job->settings.overwrite, error);
}

static tulle_status prepare(struct job *job, const char *path, tulle_error *error)
{
    const struct settings *settings = &job->settings;
    if (settings->size[0] / settings->views < NARROWEST_VIEW)
        return FAIL(error, TULLE_BAD_INPUT, "%d views do not fit in %d pixels; each needs %d",
                    settings->views, settings->size[0], NARROWEST_VIEW);
    job->pixels = calloc((size_t)settings->size[0] * (size_t)settings->size[1], 3);
    if (!job->pixels)
        return OUT_OF_MEMORY(error);
    TRY(source_open(&job->source, path, error));
    if (is_finished_run(&job->source) && settings->overlays.map != MAP_NONE)
        return FAIL(error, TULLE_BAD_INPUT,
                    "%s is a finished run, which holds only shapes; render its scene to colour it "
                    "by a quantity",
                    path);
    TRY(simulation_load(&job->simulation, &job->source, job->source.text, &settings->world,
                        settings->overlays.map == MAP_REFERENCE, error));
    for (size_t i = 0; tulle_scene_notice_at(job->simulation.scenes[0], i); i++)
        tl_complain("%s", tulle_scene_notice_at(job->simulation.scenes[0], i));
    TRY(headless_open(&job->display, error));
    TRY(painter_open(&job->painter, headless_loader, error));
    TRY(canvas_resize(&job->painter.canvas, view_width(job), settings->size[1], error));
    if (!ui_open(NULL, settings->size[1] < SMALL_PICTURE ? 0.8F : (float)density_of(job), 1))
        return FAIL(error, TULLE_NO_DEVICE, "Dear ImGui could not load libGL");
    TRY(prepare_output(job, error));
    if (job->settings.frames < 0)
        job->settings.frames = (int)last_frame_of(&job->simulation);
    return TULLE_OK;
}

static tulle_status film(struct job *job, tulle_error *error)
{
    tulle_status status = draw_if_due(job, error);
    struct progress progress = tl_progress_begin((uint32_t)job->settings.frames);
    for (uint32_t done = 1; status == TULLE_OK && done <= (uint32_t)job->settings.frames; done++) {
        status = simulation_step(&job->simulation, NULL, error);
        if (!job->simulation.recording && tulle_scene_is_at_rest(job->simulation.scenes[0]))
            job->settings.frames = (int)done;
        if (status == TULLE_OK)
            status = draw_if_due(job, error);
        tl_progress_show(&progress, done);
    }
    tl_progress_end(&progress);
    return status == TULLE_OK && wants_video(job) ? video_finish(&job->video, error) : status;
}

int render_source(const char *path, const struct settings *settings)
{
    struct job job = {*settings, .recent_bounds = EMPTY_BOX};
    tulle_error error;
    tulle_status status = prepare(&job, path, &error);
    if (status == TULLE_OK)
        status = film(&job, &error);
    if (status == TULLE_OK)
        printf("Wrote %u picture%s to %s\n", job.written, job.written == 1 ? "" : "s",
               job.settings.output);
    free(job.pixels);
    video_close(&job.video);
    tl_manifest_close(&job.manifest);
    ui_close();
    painter_close(&job.painter);
    headless_close(job.display);
    simulation_free(&job.simulation);
    source_close(&job.source);
    return tl_conclude(status, &error);
}
