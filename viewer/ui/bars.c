/* The window's layout: tools above the picture, time below it, and the tabs beside it. */
#include "viewer/files/disk.h"
#include "viewer/live/player.h"
#include "viewer/ui/app.h"
#include "viewer/ui/legend.h"

#include <stdio.h>
#include <string.h>

/* In lines of text. */
static const float bar_height = 2.6F, side_width = 23, full_bar_width = 66;
/* Of the width that it shares with the picture. */
static const float pattern_share = 0.45F;
static const double notice_seconds = 3, patience_seconds = 2;

void frame_all(struct app *app)
{
    app->recent_bounds = recent_bounds_after(EMPTY_BOX, &app->status->frame);
    camera_frame(&app->camera, app->recent_bounds);
    app->camera_taken = true;
    app->pattern.zoom = 0;
    app->pattern.pan = (v3){0, 0, 0};
}

static void draw_brush(struct app *app, bool narrow)
{
    struct brush *brush = &app->brush;
    ui_width(9);
    if (ui_begin_choice("##attribute", brush->attribute->name)) {
        const tulle_attribute *row = NULL;
        for (size_t i = 0; (row = tulle_attribute_at(i)) != NULL; i++) {
            const tulle_attribute *cloths = tulle_attribute_find(row->name, TULLE_ON_CLOTH);
            if (row->domain == TULLE_PER_VERTEX && (!cloths || cloths == row) &&
                ui_option(row->name, row == brush->attribute))
                choose_brush(app, row);
        }
        ui_end_choice();
    }
    ui_same_line();
    ui_width(3 + 3 * (float)brush->attribute->components);
    edit_value(brush->attribute, brush->value);
    ui_tip("The value to paint");
    if (!narrow)
        ui_same_line();
    ui_width(5.5F);
    ui_slider("##size", &brush->size, 0.5, 12, "size %.1f");
    ui_same_line();
    ui_width(5.5F);
    ui_slider("##strength", &brush->strength, 0.02, 1, "flow %.2f");
}

/* In a narrow window, these are at the top of the side panel. */
static void draw_tool_options(struct app *app, bool narrow)
{
    if (app->tool == TOOL_BRUSH)
        draw_brush(app, narrow);
    else if (app->tool == TOOL_CUT)
        ui_switch("Take material away", &app->removes);
}

static void draw_deed(struct app *app, const char *label, enum verb verb, bool allowed)
{
    ui_begin_disabled(!allowed);
    if (ui_button(label, false))
        order(app, verb);
    ui_end_disabled();
    ui_same_line();
}

static void draw_tools(struct app *app)
{
    static const char *const tools[TOOL_COUNT][2] = {
        {"Drag", "Pull cloth or a soft body about (D)"},
        {"Pin", "Click to pin a vertex, or to free a pinned one (P)"},
        {"Cut", "Draw a stroke to cut all that lies behind it (C)"},
        {"Brush", "Paint any attribute that vertices have (B)"}};
    draw_deed(app, "Save", VERB_SAVE, !app->status->read_only);
    draw_deed(app, "Undo", VERB_UNDO, app->status->can_undo);
    draw_deed(app, "Redo", VERB_REDO, app->status->can_redo);
    if (ui_button("Frame all", false))
        frame_all(app);
    ui_same_line();
    if (ui_button("Follow", app->follows))
        app->follows = !app->follows;
    app->camera_taken |= app->follows;
    ui_tip("Move the camera along with the scene");
    ui_gap();
    if (app->status->read_only) {
        ui_note("A finished run. Open its scene to change it.");
        return;
    }
    for (int tool = 0; tool < TOOL_COUNT; tool++) {
        if (ui_button(tools[tool][0], (int)app->tool == tool))
            choose_tool(app, (enum tool)tool);
        ui_tip(tools[tool][1]);
        ui_same_line();
    }
    ui_gap();
}

static void draw_speed(struct app *app)
{
    static const double speeds[] = {1, 0.5, 0.25, 0.1, 0.02};
    char label[32];
    snprintf(label, sizeof label, "%g×", app->speed);
    ui_width(5);
    if (!ui_begin_choice("##speed", label)) {
        ui_tip("Slow motion");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        snprintf(label, sizeof label, "%g×", speeds[i]);
        if (ui_option(label, speeds[i] == app->speed)) {
            app->speed = speeds[i];
            worker_post(app->worker, (struct command){VERB_SPEED, .amount = app->speed});
        }
    }
    ui_end_choice();
}

static void draw_time(struct app *app)
{
    const struct status *status = app->status;
    if (ui_button(status->playing ? "Pause###play" : " Play  ###play", !status->playing))
        order(app, VERB_PLAY);
    ui_same_line();
    if (ui_button("Step", false))
        worker_post(app->worker, (struct command){VERB_STEP, .amount = 1});
    ui_same_line();
    draw_deed(app, "Restart", VERB_RESTART, true);
    draw_speed(app);
    ui_same_line();
    int frame = (int)status->frame.number;
    ui_width(-4.5F);
    if (ui_timeline(
            &frame, (int)status->reached,
            (int)(status->reached > status->last_frame ? status->reached : status->last_frame)))
        worker_post(app->worker, (struct command){VERB_SEEK, .index = (uint32_t)frame});
    ui_same_line();
    ui_text("%.2f s", status->frame.number / status->fps);
}

static void draw_tabs(struct app *app)
{
    ui_begin_tabs();
    if (ui_begin_tab("Settings", app->focus_search)) {
        draw_attributes(app);
        ui_end_tab();
    }
    if (!app->status->read_only && ui_begin_tab("Set up", false)) {
        draw_editor(app);
        ui_end_tab();
    }
    if (!app->status->read_only && ui_begin_tab("Dress", app->pattern.opens_tab)) {
        bool has_pattern = app->status->pattern.panel_count > 0;
        ui_begin_scroll("dress");
        if (has_pattern && ui_header("Pattern", true))
            draw_pattern_tab(app);
        if (ui_header("Dress a figure", true))
            draw_dressing(app);
        ui_end_scroll();
        ui_end_tab();
    }
    app->pattern.opens_tab = false;
    if (ui_begin_tab("Show", false)) {
        draw_overlay_choices(app);
        ui_end_tab();
    }
    if (ui_begin_tab("Time", false)) {
        draw_timings(app->status);
        ui_end_tab();
    }
    if (ui_begin_tab("Keys", false)) {
        draw_keys();
        ui_end_tab();
    }
    ui_end_tabs();
}

void tell_user(struct app *app, bool is_error, const char *text)
{
    app->message.is_error = is_error;
    snprintf(app->message.text.message, sizeof app->message.text.message, "%s", text);
    app->message_until = is_error ? INFINITY : seconds_now() + notice_seconds;
}

bool may_save(struct app *app, const char *path)
{
    char *replaceable = app->editor.replaceable;
    bool may = disk_version(path) == 0 || strcmp(path, replaceable) == 0;
    snprintf(replaceable, sizeof app->editor.replaceable, "%s", path);
    tulle_error question;
    tl_describe(&question, "%s exists. Save again to replace it.", base_name(path));
    if (!may)
        tell_user(app, true, question.message);
    return may;
}

void report_writing(struct app *app, const char *path, tulle_status status,
                    const tulle_error *error)
{
    tulle_error done;
    tl_describe(&done, "Wrote %s", base_name(path));
    tell_user(app, status != TULLE_OK, (status == TULLE_OK ? &done : error)->message);
}

/* An error stays until it is closed, or something else is said. */
static void draw_message(struct app *app)
{
    bool waiting = app->status->steps == 0 && app->status->sewing != SEWING_UNDER_WAY &&
                   worker_busy_seconds(app->worker) > patience_seconds;
    app->message_shows = waiting || seconds_now() < app->message_until;
    if (!app->message_shows)
        return;
    float em = ui_em(), width = fminf(app->picture.width - 2 * em,
                                      (app->message.is_error || waiting ? 36.0F : 20.0F) * em);
    ui_begin_panel("message", (struct area){app->picture.x + (app->picture.width - width) / 2,
                                            app->picture.y + em, width, 0});
    if (waiting) {
        ui_note("Setting up. A device's kernels take a while the first time.");
    } else if (app->message.is_error) {
        ui_warning(app->message.text.message);
        if (ui_button("Close", false))
            app->message_until = 0;
    } else {
        ui_note(app->message.text.message);
    }
    ui_end_panel();
}

/* Stays at the foot of the picture for as long as the scene is not sewn. */
static void draw_sewing(struct app *app)
{
    const struct status *status = app->status;
    const struct area *picture = &app->picture;
    if (status->sewing == SEWING_DONE)
        return;
    float em = ui_em(), height = (status->sewing == SEWING_LEFT_OPEN ? 8.5F : 2.7F) * em;
    ui_begin_panel("sewing", (struct area){picture->x, picture->y + picture->height - height,
                                           picture->width, height});
    if (status->sewing == SEWING_HELD && ui_button("Sew", true))
        arrange_panels(app, false);
    else if (status->sewing != SEWING_HELD && ui_button("Arrange", false))
        arrange_panels(app, true);
    ui_same_line();
    if (status->sewing == SEWING_LEFT_OPEN)
        ui_warning(status->sewing_note);
    else
        ui_note(status->sewing == SEWING_HELD ? "Drag the panels into place" : status->sewing_note);
    ui_end_panel();
}

static void draw_question(struct app *app)
{
    if (!ui_begin_dialog("quit", app->asking_to_quit))
        return;
    ui_text("Save the changes to %s?", base_name(app->status->path));
    if (ui_button("Save (Enter)", true))
        answer_quit(app, true, true);
    ui_same_line();
    if (ui_button("Discard (D)", false))
        answer_quit(app, false, true);
    ui_same_line();
    if (ui_button("Cancel (Esc)", false))
        answer_quit(app, false, false);
    ui_end_dialog();
}

void draw_window(struct app *app, struct spot size)
{
    float bar = roundf(bar_height * ui_em()),
          side = roundf(fminf(side_width * ui_em(), size.x / 2));
    bool narrow = size.x < full_bar_width * ui_em();
    bool has_pattern = app->status->pattern.panel_count > 0 && !app->pattern.hidden;
    float flat = has_pattern ? roundf(pattern_share * (size.x - side)) : 0;
    app->picture = (struct area){flat, bar, size.x - side - flat, fmaxf(1, size.y - 2 * bar)};
    app->pattern.area = (struct area){0, bar, flat, app->picture.height};
    app->camera.aspect = app->picture.width / app->picture.height;
    ui_begin_panel("tools", (struct area){0, 0, size.x, bar});
    draw_tools(app);
    if (!narrow)
        draw_tool_options(app, narrow);
    ui_end_panel();
    ui_begin_panel("time", (struct area){0, size.y - bar, size.x, bar});
    draw_time(app);
    ui_end_panel();
    ui_begin_panel("side", (struct area){size.x - side, bar, side, app->picture.height});
    if (narrow)
        draw_tool_options(app, narrow);
    draw_tabs(app);
    ui_end_panel();
    draw_pattern(app);
    draw_stitches(app);
    draw_sewing(app);
    draw_legends(&app->status->frame, app->picture);
    draw_tool(app);
    draw_message(app);
    draw_question(app);
    editor_commit(app);
    if (!ui_is_held() && app->gesture != GESTURE_PANEL)
        finish_moving(app);
    if (app->holding && !ui_is_held()) {
        app->holding = false;
        order(app, VERB_FINISH);
    }
}
