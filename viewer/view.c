/* tulle view: the window, and its loop. Nothing is drawn while nothing changes. */
#include "viewer/commands.h"
#include "viewer/draw/painter.h"
#include "viewer/files/disk.h"
#include "viewer/ui/app.h"
#include "viewer/ui/events.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The panels take a few frames to settle after an event. */
enum { SETTLING_FRAMES = 2, REFINING_PASSES = 48 };
static const double idle_seconds = 0.25;

struct view {
    struct settings settings;
    double scale;

    struct session session;
    GLFWwindow *window;
    struct events events;
    bool buttons[3];
    bool begun; /* the scene has been loaded */
    struct app app;
    struct painter painter;
    struct shot shot; /* of the picture in the canvas */
    bool outdated;    /* that picture is of an older frame */
    char title[PATH_MAX];
};

static void lay_out(struct view *view)
{
    int width = 0, height = 0;
    glfwGetWindowSize(view->window, &width, &height);
    struct spot size = {fmaxf(2, (float)width), fmaxf(2, (float)height)};
    ui_begin_frame(size, view->app.mouse, view->buttons);
    draw_window(&view->app, size);
    ui_end_frame();
}

static void handle(struct view *view, const struct event *event)
{
    struct app *app = &view->app;
    bool pressed = event->action != GLFW_RELEASE;
    if (event->kind == EVENT_MOVE)
        move_mouse(app, (struct spot){(float)event->x, (float)event->y});
    else if (event->kind == EVENT_BUTTON)
        view->buttons[event->code] = pressed;
    else if (event->kind == EVENT_SCROLL)
        ui_feed_scroll(view->window, event->y);
    else if (event->kind == EVENT_KEY)
        ui_feed_key(view->window, event->code, event->scancode, event->action, event->modifiers);
    else if (event->kind == EVENT_CHARACTER)
        ui_feed_character(view->window, (unsigned)event->code);
    else if (event->kind == EVENT_CLOSE)
        ask_to_quit(app);
    if (event->kind == EVENT_KEY && pressed)
        press_key(app, event->code, event->scancode, event->modifiers,
                  event->action == GLFW_REPEAT);
    for (int i = 0; i < (event->kind == EVENT_MOVE ? 1 : SETTLING_FRAMES); i++)
        lay_out(view);
    if (event->kind == EVENT_BUTTON && !pressed)
        release_mouse(app, event->code);
    else if (event->kind == EVENT_BUTTON && !ui_wants_mouse())
        press_mouse(app, event->code, event->modifiers & GLFW_MOD_SHIFT);
    else if (event->kind == EVENT_SCROLL && !ui_wants_mouse())
        scroll_mouse(app, event->y);
}

/* The first load is of an empty scene. */
static bool is_loaded(const struct status *status)
{
    return status->loads > 1;
}

static void take_status(struct view *view)
{
    struct app *app = &view->app;
    struct status *status = worker_take(app->worker);
    if (!status)
        return;
    if (!app->status || status->loads != app->status->loads)
        app->recent_bounds = EMPTY_BOX;
    if (app->status && app->follows && app->gesture != GESTURE_TOOL)
        app->camera.target = v3_add(app->camera.target, v3_sub(box_center(status->frame.box),
                                                               box_center(app->status->frame.box)));
    status_destroy(app->status);
    app->status = status;
    app->recent_bounds = recent_bounds_after(app->recent_bounds, &status->frame);
    app->camera.fov = status->frame.fov > 0 ? status->frame.fov : app->camera.fov;
    if (status->message.number != app->message.number) {
        app->message.number = status->message.number;
        app->quit_at_saves = status->message.is_error ? 0 : app->quit_at_saves;
        tell_user(app, status->message.is_error, status->message.text.message);
    }
    app->quitting |= app->quit_at_saves > 0 && status->saves >= app->quit_at_saves;
    app->camera_taken &= view->begun || status->sewing != SEWING_DONE;
    /* The picture is narrower once the pattern is beside it. */
    if (status->pattern.panel_count > 0 && app->pattern.area.width == 0 && !app->pattern.hidden)
        lay_out(view);
    if (!app->camera_taken && (app->gesture == GESTURE_NONE || !view->begun))
        aim_camera(&app->camera, &view->settings, &status->frame, app->recent_bounds);
    if (!view->begun && is_loaded(status)) {
        view->begun = true;
        if (!view->settings.paused && status->sewing == SEWING_DONE)
            order(app, VERB_PLAY);
    }
    tulle_error error;
    if (painter_load(&view->painter, &status->frame, &error) != TULLE_OK)
        tell_user(app, true, error.message);
    view->outdated = true;
}

static bool same_view(const struct camera *one, const struct camera *other)
{
    return v3_distance(one->target, other->target) == 0 && one->yaw == other->yaw &&
           one->pitch == other->pitch && one->distance == other->distance;
}

static void save_picture(struct view *view)
{
    const struct canvas *canvas = &view->painter.canvas;
    char path[PATH_MAX];
    tulle_error error;
    disk_unused_path(view->session.source.path, "png", path, sizeof path);
    report_writing(&view->app, path, write_pixels(path, canvas->width, canvas->height, &error),
                   &error);
    view->app.wants_picture = false;
}

static void show_canvas(const struct view *view, GLuint framebuffer, int left, int bottom)
{
    const struct canvas *canvas = &view->painter.canvas;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(left, bottom, canvas->width, canvas->height);
    canvas_show(canvas, view->painter.programs[PROGRAM_COPY],
                view->shot.pass > 0 ? pow((double)view->shot.pass / view->shot.passes, 2) : 0);
}

/* A picture that keeps still is refined, a pass at a time. */
static tulle_status draw(struct view *view, tulle_error *error)
{
    struct app *app = &view->app;
    struct canvas *canvas = &view->painter.canvas;
    struct shot *shot = &view->shot;
    int pixels = 0, units = 0;
    glfwGetFramebufferSize(view->window, &pixels, NULL);
    glfwGetWindowSize(view->window, &units, NULL);
    double sharpness = (double)pixels / fmax(1, units);
    int width = (int)fmax(1, ceil(sharpness * app->picture.width)),
        height = (int)fmax(1, ceil(sharpness * app->picture.height));
    if (app->pattern.has_shifted)
        TRY(painter_load(&view->painter, &app->status->frame, error));
    view->outdated |= app->pattern.has_shifted;
    app->pattern.has_shifted = false;
    bool resized = width != canvas->width || height != canvas->height;
    bool afresh = view->outdated || resized || !same_view(&shot->camera, &app->camera);
    TRY(canvas_resize(canvas, width, height, error));
    if (afresh || shot->pass < shot->passes) {
        *shot = (struct shot){app->camera, ground_under(app->recent_bounds, &app->status->frame),
                              sharpness * view->scale, afresh ? 0 : shot->pass + 1, shot->passes};
        painter_paint(&view->painter, &app->status->frame, shot);
    }
    view->outdated = resized; /* some drivers resize their buffers only after a swap */
    if (app->wants_picture) {
        show_canvas(view, canvas->targets[TARGET_FILE], 0, 0);
        save_picture(view);
    }
    /* The two bars are of one height. */
    show_canvas(view, 0, (int)(sharpness * app->picture.x), (int)(sharpness * app->picture.y));
    ui_draw();
    glfwSwapBuffers(view->window);
    return TULLE_OK;
}

static void name_window(struct view *view)
{
    const struct status *status = view->app.status;
    char title[sizeof view->title], state[64] = "playing";
    static const char *const sewing[] = {NULL, "sewing", "arranging", "seam open", "sewing"};
    if (status->sewing != SEWING_DONE)
        snprintf(state, sizeof state, "%s", sewing[status->sewing]);
    else if (!view->begun)
        snprintf(state, sizeof state, "loading");
    else if (!status->playing)
        snprintf(state, sizeof state, "frame %u", status->frame.number);
    snprintf(title, sizeof title, "%.255s%s - %s - tulle", base_name(status->path),
             status->unsaved ? "*" : "", state);
    if (strcmp(title, view->title) != 0)
        glfwSetWindowTitle(view->window, title);
    memcpy(view->title, title, sizeof title);
}

static tulle_status run(struct view *view, tulle_error *error)
{
    struct app *app = &view->app;
    take_status(view);
    lay_out(view);
    order(app, VERB_RESTART);
    while (!app->quitting) {
        bool refining = view->shot.pass < view->shot.passes && !app->status->playing;
        glfwWaitEventsTimeout(refining || view->outdated ? 1e-3 : idle_seconds);
        bool stirred = view->events.count > 0, had_message = app->message_shows;
        for (struct event event; events_take(&view->events, &event);)
            handle(view, &event);
        take_status(view);
        for (int i = 0; i < SETTLING_FRAMES; i++)
            lay_out(view);
        if (stirred || refining || view->outdated || had_message != app->message_shows)
            TRY(draw(view, error));
        name_window(view);
    }
    return TULLE_OK;
}

static tulle_status no_window(const char *advice, tulle_error *error)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    return FAIL(error, TULLE_NO_DEVICE,
                "cannot open a window (%s). %s `tulle render SCENE.json -o DIR` draws pictures "
                "without one.",
                cause ? cause : "no reason was given", advice);
}

static tulle_status open_window(struct view *view, tulle_error *error)
{
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    view->window =
        glfwCreateWindow(view->settings.size[0], view->settings.size[1], "tulle", NULL, NULL);
    if (!view->window)
        return no_window("It needs OpenGL 3.3.", error);
    glfwMakeContextCurrent(view->window);
    glfwSwapInterval(1);
    events_listen(&view->events, view->window);
    TRY(painter_open(&view->painter, glfwGetProcAddress, error));
    /* Drawn by the processor, a pass would hold up both the mouse and the solver. */
    view->shot.passes =
        strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") ? 0 : REFINING_PASSES;

    /* A dense screen has more pixels in a unit under Wayland, and more units under X. */
    int pixels = 0, units = 0;
    float density = 1;
    glfwGetFramebufferSize(view->window, &pixels, NULL);
    glfwGetWindowSize(view->window, &units, NULL);
    glfwGetWindowContentScale(view->window, &density, NULL);
    float sharpness = fmaxf(1, (float)pixels / fmaxf(1, (float)units));
    view->scale = fmin(8, fmax(0.5, view->scale > 0 ? view->scale : density / sharpness));
    return ui_open(view->window, (float)view->scale, sharpness)
               ? TULLE_OK
               : FAIL(error, TULLE_NO_DEVICE, "Dear ImGui could not start");
}

static tulle_status start(struct view *view, const char *path, tulle_error *error)
{
    struct settings *settings = &view->settings;
    if (!glfwInit())
        return no_window("Use a desktop, or `ssh -X`.", error);
    TRY(session_open(&view->session, path, &settings->world,
                     settings->overlays.map == MAP_REFERENCE, error));
    TRY(open_window(view, error));
    view->app = (struct app){.overlays = settings->overlays,
                             .camera = default_camera(1),
                             .brush = {.size = 3, .strength = 0.5},
                             .speed = 1};
    TRY(worker_start(&view->session, &settings->overlays, glfwPostEmptyEvent, &view->app.worker,
                     error));
    return run(view, error);
}

static void stop(struct view *view)
{
    if (view->window)
        glfwHideWindow(view->window); /* a step may take a while yet */
    worker_stop(view->app.worker);
    status_destroy(view->app.status);
    editor_close(&view->app.editor);
    ui_close();
    painter_close(&view->painter);
    glfwTerminate();
    session_close(&view->session);
}

int view_source(const char *path, const struct settings *settings)
{
    struct view *view = calloc(1, sizeof *view);
    tulle_error error;
    if (!view)
        return tl_conclude(OUT_OF_MEMORY(&error), &error);
    view->settings = *settings;
    view->settings.world.profile = true;
    view->scale = settings->scale;
    int code = tl_conclude(start(view, path, &error), &error);
    stop(view);
    free(view);
    return code;
}
