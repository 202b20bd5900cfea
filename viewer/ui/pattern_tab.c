/* The side panel's tab for the pattern: its garment, the chosen seam, and the chosen panel. */
#include "viewer/ui/app.h"

void arrange_panels(struct app *app, bool arranges)
{
    if (app->status->pattern.panel_count > 0)
        worker_post(app->worker, (struct command){VERB_ARRANGE, .index = arranges});
}

void drop_choices(struct app *app)
{
    struct pattern_view *view = &app->pattern;
    view->sides[0].count = view->sides[1].count = 0;
    view->side = 0;
    view->seam = 0;
}

void part_seam(struct app *app)
{
    if (app->pattern.seam > 0 && !worker_has_edits(app->worker))
        worker_post(app->worker,
                    (struct command){VERB_PART, .index = (uint32_t)app->pattern.seam - 1});
    drop_choices(app);
}

static void choose_garment(struct app *app)
{
    const char *text = app->status->text;
    char name[NAME_SIZE] = "";
    text_string(text, key_of("objects.%zu.name", app->status->pattern.garment).path, name,
                sizeof name);
    ui_label("Garment", true);
    if (!ui_begin_choice("##garment", name))
        return;
    for (size_t i = 0; i < text_count(text, "objects"); i++)
        if (text_find(text, key_of("objects.%zu.pattern", i).path) &&
            text_string(text, key_of("objects.%zu.name", i).path, name, sizeof name) &&
            ui_option(name, i == app->status->pattern.garment))
            worker_post(app->worker, (struct command){VERB_SELECT, .object = i});
    ui_end_choice();
}

static void draw_seam(struct app *app)
{
    const struct flat_pattern *flat = &app->status->pattern;
    ui_header(key_of("Seam %zu###seam", app->pattern.seam - 1).path, true);
    for (const struct flat_edge *edge = flat->edges; edge < flat->edges + flat->edge_count; edge++)
        if ((size_t)edge->seam + 1 == app->pattern.seam)
            ui_text("%s %s: %.1f cm", flat->panels[edge->choice.panel].name, edge->name,
                    100 * flat->scale * edge->length);
    if (ui_button("Part (Delete)", false))
        part_seam(app);
}

static void draw_panel(struct app *app)
{
    const struct pattern_view *view = &app->pattern;
    const struct flat_panel *panel = &app->status->pattern.panels[view->panel - 1];
    struct placement to = view->is_moving ? view->placement : panel->placement;
    double position[3], radius = to.curl != 0 ? 100 / to.curl : 0;
    v3_put(position, 0, v3_scale(v3_at(to.translate, 0), 100));
    ui_text("%s", panel->name);
    ui_label("Position (cm)", true);
    bool is_moved = ui_numbers("##position", position, 3, 0.2, "%.0f");
    ui_label("Rotation (°)", true);
    bool is_turned = ui_numbers("##rotation", to.rotate, 3, 0.5, "%.0f");
    ui_label("Curl radius (cm)", true);
    bool is_curled = ui_numbers("##curl", &radius, 1, 0.2, "%.0f");
    ui_tip("Wraps the panel round a limb. 0 leaves it flat.");
    if (ui_button("Turn to the back", false)) {
        to.rotate[1] = remainder(to.rotate[1] + 180, 360);
        to.rotate[2] = 0 - to.rotate[2];
        is_turned = true;
    }
    ui_tip("Half a turn about the vertical");
    if (is_moved)
        v3_put(to.translate, 0, v3_scale(v3_at(position, 0), 0.01));
    if (is_curled)
        to.curl = fabs(radius) >= 1 ? 100 / radius : 0;
    if (is_moved || is_turned || is_curled)
        show_placement(app, to);
}

void draw_pattern_tab(struct app *app)
{
    struct pattern_view *view = &app->pattern;
    bool is_held = app->status->sewing == SEWING_HELD, shows = !view->hidden;
    choose_garment(app);
    ui_switch("Show the flat pattern (T)", &shows);
    view->hidden = !shows;
    if (ui_button("Arrange", is_held))
        arrange_panels(app, true);
    ui_tip("Show the panels as they are placed, to drag them (A)");
    ui_same_line();
    if (ui_button("Sew", false))
        worker_post(app->worker, (struct command){.verb = is_held ? VERB_ARRANGE : VERB_RESTART});
    if (view->seam > 0)
        draw_seam(app);
    else if (view->panel > 0 && view->panel <= app->status->pattern.panel_count)
        draw_panel(app);
    else
        ui_note(
            "Click two edges of the flat pattern to join them. For a side of several edges, hold "
            "Shift on all but its last.\n\nClick a seam to part it, or a panel to place it.");
}
