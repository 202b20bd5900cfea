/* The flat pattern beside the picture, and choosing its edges. */
#include "viewer/draw/shaders.h"
#include "viewer/ui/app.h"

#include <stdio.h>

static const struct ink paper = {0.96F, 0.955F, 0.94F, 1}, dark = {0.13F, 0.14F, 0.16F, 1},
                        faint = {0.13F, 0.14F, 0.16F, 0.35F}, chosen = {1, 0.62F, 0, 1};

/* In lines of text. */
static const float reach = 0.5F;

struct ink seam_ink(size_t seam)
{
    static const struct ink inks[] = {{0.12F, 0.38F, 0.75F, 1}, {0.13F, 0.55F, 0.20F, 1},
                                      {0.56F, 0.27F, 0.72F, 1}, {0.00F, 0.58F, 0.62F, 1},
                                      {0.58F, 0.36F, 0.16F, 1}, {0.80F, 0.28F, 0.62F, 1},
                                      {0.48F, 0.50F, 0.05F, 1}};
    return inks[seam % COUNT_OF(inks)];
}

/* The window's units in a metre. */
static double scale_of(const struct app *app)
{
    const struct pattern_view *view = &app->pattern;
    v3 extent = app->status->pattern.extent;
    return exp(view->zoom) * fmin(view->area.width / extent.x, 0.94 * view->area.height / extent.y);
}

static v3 middle_of(const struct app *app)
{
    return v3_add(v3_scale(app->status->pattern.extent, 0.5), app->pattern.pan);
}

static struct spot flat_spot(const struct app *app, v3 point)
{
    const struct area *area = &app->pattern.area;
    v3 off = v3_scale(v3_sub(point, middle_of(app)), scale_of(app));
    return (struct spot){area->x + area->width / 2 + (float)off.x,
                         area->y + area->height / 2 - (float)off.y};
}

static v3 flat_point(const struct app *app, struct spot spot)
{
    const struct area *area = &app->pattern.area;
    v3 off = {spot.x - area->x - area->width / 2, area->y + area->height / 2 - spot.y, 0};
    return v3_add(middle_of(app), v3_scale(off, 1 / scale_of(app)));
}

bool is_over_pattern(const struct app *app)
{
    const struct area *area = &app->pattern.area;
    return app->status->pattern.panel_count > 0 && app->mouse.x >= area->x &&
           app->mouse.x < area->x + area->width;
}

void pan_pattern(struct app *app, struct spot to)
{
    if (app->status->pattern.panel_count > 0 && app->pattern.area.width > 0)
        app->pattern.pan =
            v3_add(app->pattern.pan, v3_sub(flat_point(app, app->mouse), flat_point(app, to)));
}

void zoom_pattern(struct app *app, double amount)
{
    struct pattern_view *view = &app->pattern;
    v3 under = flat_point(app, app->mouse);
    view->zoom = fmin(5, fmax(-1, view->zoom + 0.14 * amount));
    view->pan = v3_add(view->pan, v3_sub(under, flat_point(app, app->mouse)));
}

/* An outline wins over a line that runs beside it. */
static const struct flat_edge *edge_under_mouse(const struct app *app)
{
    const struct flat_pattern *flat = &app->status->pattern;
    const struct flat_edge *nearest = NULL;
    v3 point = flat_point(app, app->mouse);
    double least = reach * ui_em() / scale_of(app), handicap = least / 4;
    for (const struct flat_edge *edge = flat->edges; edge < flat->edges + flat->edge_count;
         edge++) {
        for (size_t i = 1; i < edge->count; i++) {
            v3 from = edge->points[i - 1], to = edge->points[i];
            double distance =
                v3_distance(v3_between(from, to, v3_share_along(from, to, point)), point) +
                (edge->choice.is_line ? handicap : 0);
            nearest = distance < least ? edge : nearest;
            least = fmin(least, distance);
        }
    }
    return nearest;
}

/* From 1; 0 for none. */
static size_t panel_under_mouse(const struct app *app)
{
    const struct flat_pattern *flat = &app->status->pattern;
    v3 point = flat_point(app, app->mouse);
    for (size_t i = 0; i < flat->panel_count; i++)
        if (boxes_meet(&flat->panels[i].box, &(struct box){point, point}))
            return i + 1;
    return 0;
}

static bool is_chosen(const struct pattern_view *view, struct edge_choice edge)
{
    for (const struct side *side = view->sides; side < view->sides + 2; side++)
        for (const struct edge_choice *own = side->edges; own < side->edges + side->count; own++)
            if (own->panel == edge.panel && own->index == edge.index &&
                own->is_line == edge.is_line)
                return true;
    return false;
}

void click_pattern(struct app *app, bool shifted)
{
    struct pattern_view *view = &app->pattern;
    const struct flat_edge *edge = is_over_pattern(app) ? edge_under_mouse(app) : NULL;
    struct side *side = &view->sides[view->side];
    view->opens_tab = true;
    view->seam = 0;
    if (!edge || edge->seam >= 0 || is_chosen(view, edge->choice)) {
        drop_choices(app);
        view->seam = edge ? (size_t)(edge->seam + 1) : 0;
        view->panel = edge ? 0 : panel_under_mouse(app);
        return;
    }
    side->edges[side->count++] = edge->choice;
    if (shifted && side->count < COUNT_OF(side->edges))
        return;
    if (view->side == 0) {
        view->side = 1;
        return;
    }
    worker_post(app->worker,
                (struct command){VERB_JOIN, .sides = {view->sides[0], view->sides[1]}});
    drop_choices(app);
}

static struct ink ink_of(v3 color)
{
    return (struct ink){(float)color.x, (float)color.y, (float)color.z, 1};
}

/* Most of a map is dark. */
static struct ink lettering_of(const struct flat_pattern *flat)
{
    return flat->is_mapped ? (struct ink){1, 1, 1, 1} : dark;
}

static void draw_cloth(const struct app *app)
{
    const struct flat_pattern *flat = &app->status->pattern;
    bool has_classes = app->status->frame.overlays.map == MAP_CONSTRAINTS;
    for (size_t t = 0; t < flat->triangle_count; t++) {
        const struct flat_triangle *triangle = &flat->triangles[t];
        struct spot spots[3];
        struct ink inks[3];
        for (int k = 0; k < 3; k++) {
            spots[k] = flat_spot(app, triangle->corners[k]);
            inks[k] = ink_of(!flat->is_mapped ? panel_color(triangle->panel)
                             : has_classes    ? class_color((int)triangle->values[k])
                                              : ramp_color(triangle->values[k]));
        }
        ui_triangle(spots, inks);
    }
}

static void draw_edge(const struct app *app, const struct flat_edge *edge, struct ink ink,
                      float ems)
{
    struct spot from = {0, 0};
    for (size_t i = 0; i < edge->count; i++) {
        struct spot to = flat_spot(app, edge->points[i]);
        bool is_due = i + 1 == edge->count || hypotf(to.x - from.x, to.y - from.y) > 3;
        if (i > 0 && is_due)
            ui_line(from, to, ink, ems * ui_em());
        from = i == 0 || is_due ? to : from;
    }
}

static bool is_left_open(const struct status *status, int seam)
{
    for (size_t i = 0; status->is_sewing_shown && status->sewing == SEWING_LEFT_OPEN &&
                       i < status->frame.stitch_count;
         i++)
        if ((int)status->frame.stitches[i].seam == seam)
            return true;
    return false;
}

static void draw_edges(const struct app *app, const struct flat_edge *hovered)
{
    const struct pattern_view *view = &app->pattern;
    const struct flat_pattern *flat = &app->status->pattern;
    float em = ui_em();
    for (const struct flat_edge *edge = flat->edges; edge < flat->edges + flat->edge_count;
         edge++) {
        bool is_sewn = edge->seam >= 0,
             is_mark = edge->choice.is_line && edge->kind == TULLE_LINE_MARK;
        if (edge == hovered || is_chosen(view, edge->choice) ||
            (is_sewn &&
             ((size_t)edge->seam + 1 == view->seam || (hovered && hovered->seam == edge->seam))))
            draw_edge(app, edge, chosen, 0.45F);
        if (is_left_open(app->status, edge->seam))
            draw_edge(app, edge, OPEN_SEAM_INK, 0.36F);
        else
            draw_edge(app, edge,
                      is_sewn   ? seam_ink((size_t)edge->seam)
                      : is_mark ? faint
                                : dark,
                      is_sewn ? 0.2F : 0.08F);
        if (edge->choice.is_line || edge->count == 0)
            continue;
        struct spot corner = flat_spot(app, edge->points[0]), label = flat_spot(app, edge->middle);
        ui_box((struct area){corner.x - 0.13F * em, corner.y - 0.13F * em, 0.26F * em, 0.26F * em},
               dark, dark, 0.13F * em);
        label.x += 0.75F * em * (float)edge->inward.x;
        label.y -= 0.75F * em * (float)edge->inward.y + 0.5F * em;
        if (edge->length * scale_of(app) > 1.3 * em)
            ui_write(label, 0.5F, lettering_of(flat), edge->name);
    }
}

static void draw_names(const struct app *app)
{
    const struct flat_pattern *flat = &app->status->pattern;
    float em = ui_em();
    for (size_t p = 0; p < flat->panel_count; p++) {
        const struct flat_panel *panel = &flat->panels[p];
        struct spot low = flat_spot(app, panel->box.low), high = flat_spot(app, panel->box.high);
        struct area bounds = {low.x, high.y, high.x - low.x, low.y - high.y};
        struct ink tint = {chosen.red, chosen.green, chosen.blue, 0.25F};
        if (p + 1 == app->pattern.panel)
            ui_box(bounds, tint, tint, 0);
        for (size_t i = 0; i < panel->notch_count; i++)
            ui_circle(flat_spot(app, panel->notches[i]), 0.22F * em, dark);
        if (bounds.height > 3.5F * em && ui_text_width(panel->name) < bounds.width)
            ui_write((struct spot){(low.x + high.x) / 2, (low.y + high.y - em) / 2}, 0.5F,
                     lettering_of(flat), panel->name);
    }
}

/* What is under the mouse, or else what to do next. */
static void draw_caption(const struct app *app, const struct flat_edge *hovered, size_t panel)
{
    const struct pattern_view *view = &app->pattern;
    const struct flat_pattern *flat = &app->status->pattern;
    char text[512];
    if (hovered)
        snprintf(text, sizeof text, "%s, %s %s: %.1f cm", flat->panels[hovered->choice.panel].name,
                 hovered->choice.is_line ? "line" : "edge", hovered->name,
                 100 * flat->scale * hovered->length);
    else
        snprintf(text, sizeof text, "%s",
                 view->side == 1            ? "Click the edge to sew it to"
                 : view->sides[0].count > 0 ? "Click this side's last edge"
                 : panel > 0                ? flat->panels[panel - 1].name
                                            : "Click two edges to join them");
    float em = ui_em(), top = view->area.y + view->area.height - 1.7F * em;
    ui_box((struct area){view->area.x, top, view->area.width, 1.7F * em}, paper, paper, 0);
    ui_write((struct spot){view->area.x + 0.7F * em, top + 0.35F * em}, 0, dark, text);
}

void draw_pattern(struct app *app)
{
    struct pattern_view *view = &app->pattern;
    const struct status *status = app->status;
    /* A load may have renumbered the seams, but seldom the panels or their edges. */
    if (view->garment != status->pattern.garment || view->panel > status->pattern.panel_count)
        *view = (struct pattern_view){view->hidden, view->area, .garment = status->pattern.garment};
    view->seam = view->loads == status->loads ? view->seam : 0;
    view->loads = status->loads;
    if (view->area.width == 0)
        return;
    bool is_pointing = is_over_pattern(app) && !ui_wants_mouse();
    const struct flat_edge *hovered = is_pointing ? edge_under_mouse(app) : NULL;
    ui_begin_clip(view->area);
    ui_box(view->area, paper, paper, 0);
    draw_cloth(app);
    draw_names(app);
    draw_edges(app, hovered);
    draw_caption(app, hovered, is_pointing ? panel_under_mouse(app) : 0);
    ui_end_clip();
}
