/* Loose panels in the picture: moving them, and the stitches between them. */
#include "viewer/ui/app.h"
#include "viewer/ui/pick.h"

bool grab_panel(struct app *app, v3 place)
{
    struct hit hit = pick_surface(&app->status->frame, &app->camera, place, NULL);
    if (app->status->sewing != SEWING_HELD || !hit.figure || hit.figure->panel == 0 ||
        hit.figure->panel > app->status->pattern.panel_count)
        return false;
    app->pattern.panel = hit.figure->panel;
    app->pattern.depth = camera_project(&app->camera, hit.point).z;
    app->pattern.opens_tab = true;
    return true;
}

/* About X, then Y, then Z; or back again. */
static v3 rotated(v3 point, const double degrees[3], bool back)
{
    double at[3] = {point.x, point.y, point.z};
    for (int i = 0; i < 3; i++) {
        int axis = back ? 2 - i : i, u = (axis + 1) % 3, v = (axis + 2) % 3;
        double angle = (back ? -1 : 1) * degrees[axis] * M_PI / 180, old = at[u];
        at[u] = old * cos(angle) - at[v] * sin(angle);
        at[v] = old * sin(angle) + at[v] * cos(angle);
    }
    return v3_at(at, 0);
}

/* A direction has a `scale` of 0. */
static void move_vector(float vector[3], const struct placement *from, const struct placement *to,
                        double scale, v3 shift)
{
    v3 at = {vector[0], vector[1], vector[2]};
    at = v3_sub(at, v3_add(shift, v3_scale(v3_at(from->translate, 0), scale)));
    at = rotated(rotated(at, from->rotate, true), to->rotate, false);
    at = v3_add(at, v3_add(shift, v3_scale(v3_at(to->translate, 0), scale)));
    vector[0] = (float)at.x;
    vector[1] = (float)at.y;
    vector[2] = (float)at.z;
}

void show_placement(struct app *app, struct placement placement)
{
    struct pattern_view *view = &app->pattern;
    struct flat_pattern *flat = &app->status->pattern;
    struct placement *shown = &flat->panels[view->panel - 1].placement;
    for (struct figure *figure = app->status->frame.figures; figure; figure = figure->next) {
        for (size_t i = 0; app->status->sewing == SEWING_HELD && figure->panel == view->panel &&
                           i < 3 * figure->triangle_count;
             i++) {
            move_vector(figure->corners[i].position, shown, &placement, flat->scale, flat->shift);
            move_vector(figure->corners[i].normal, shown, &placement, 0, (v3){0, 0, 0});
        }
    }
    *shown = view->placement = placement;
    view->is_moving = view->has_shifted = app->camera_taken = true;
}

void shift_panel(struct app *app, v3 by)
{
    const struct pattern_view *view = &app->pattern;
    const struct flat_pattern *flat = &app->status->pattern;
    if (view->panel == 0 || view->panel > flat->panel_count)
        return;
    struct placement to =
        view->is_moving ? view->placement : flat->panels[view->panel - 1].placement;
    v3_put(to.translate, 0, v3_add(v3_at(to.translate, 0), v3_scale(by, 1 / flat->scale)));
    show_placement(app, to);
}

void finish_moving(struct app *app)
{
    struct pattern_view *view = &app->pattern;
    if (view->is_moving && view->panel > 0)
        worker_post(app->worker, (struct command){VERB_PLACE, .index = (uint32_t)view->panel - 1,
                                                  .placement = view->placement});
    view->is_moving = false;
}

/* They are drawn over all else, so that an open seam shows behind the body too. */
void draw_stitches(const struct app *app)
{
    const struct frame *frame = &app->status->frame;
    bool is_open = app->status->sewing == SEWING_LEFT_OPEN;
    bool is_outdated = app->status->sewing == SEWING_HELD &&
                       (app->pattern.is_moving || worker_has_edits(app->worker));
    ui_begin_clip(app->picture);
    for (size_t i = 0; !is_outdated && i < frame->stitch_count; i++) {
        const struct stitch *stitch = &frame->stitches[i];
        bool is_chosen = stitch->seam + 1 == app->pattern.seam;
        bool is_end = i == 0 || i + 1 == frame->stitch_count || stitch[-1].seam != stitch->seam ||
                      stitch[1].seam != stitch->seam;
        if ((!is_open && !is_end && i % 4 != 0) ||
            camera_project(&app->camera, stitch->ends[0]).z <= 0 ||
            camera_project(&app->camera, stitch->ends[1]).z <= 0)
            continue;
        struct ink ink = is_open ? OPEN_SEAM_INK : seam_ink(stitch->seam);
        ink.alpha = is_open || is_chosen ? 1 : 0.55F;
        ui_line(spot_of(app, stitch->ends[0]), spot_of(app, stitch->ends[1]), ink,
                (is_open || is_chosen ? 0.16F : 0.08F) * ui_em());
    }
    ui_end_clip();
}
