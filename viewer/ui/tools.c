/* What the mouse does over the picture. */
#include "viewer/ui/app.h"
#include "viewer/ui/pick.h"

#include <stdio.h>

enum { LEFT_BUTTON, RIGHT_BUTTON, MIDDLE_BUTTON };

static v3 place_of(const struct app *app, struct spot spot)
{
    const struct area *picture = &app->picture;
    return (v3){2 * (spot.x - picture->x) / picture->width - 1,
                1 - 2 * (spot.y - picture->y) / picture->height, 0};
}

struct spot spot_of(const struct app *app, v3 point)
{
    const struct area *picture = &app->picture;
    v3 place = camera_project(&app->camera, point);
    return (struct spot){picture->x + picture->width * (float)(1 + place.x) / 2,
                         picture->y + picture->height * (float)(1 - place.y) / 2};
}

void keep_view(struct app *app)
{
    struct command position = {VERB_SET, WORLD, .name = "camera.position"},
                   target = {VERB_SET, WORLD, .name = "camera.target"};
    v3_put(position.numbers, 0, camera_eye(&app->camera));
    v3_put(target.numbers, 0, app->camera.target);
    worker_post(app->worker, position);
    worker_post(app->worker, target);
    order(app, VERB_FINISH);
}

void shake_selected(struct app *app)
{
    struct command command = {VERB_SHAKE, .object = app->status->selected};
    v3_put(command.numbers, 0,
           v3_scale(camera_axes(&app->camera).right, 0.15 * box_radius(app->status->frame.box)));
    if (command.object != WORLD)
        worker_post(app->worker, command);
    order(app, VERB_FINISH);
}

/* A length on the screen, as the camera measures it. */
static double span_of(const struct app *app, double ems)
{
    return 2 * ems * ui_em() / app->picture.height;
}

static double ems_between(struct spot one, struct spot other)
{
    return hypotf(one.x - other.x, one.y - other.y) / ui_em();
}

static v3 point_at(const struct app *app, v3 place, double depth)
{
    return v3_add(camera_eye(&app->camera),
                  v3_scale(camera_ray(&app->camera, place.x, place.y), depth));
}

/* One that shows on an object that has the default. */
static double first_paint(const tulle_attribute *row, double usual)
{
    return usual >= row->maximum ? 0 : fmin(row->maximum, usual != 0 ? 2 * usual : 1);
}

void choose_brush(struct app *app, const tulle_attribute *attribute)
{
    for (int i = 0; i < attribute->components && attribute != app->brush.attribute; i++)
        app->brush.value[i] = first_paint(attribute, attribute->initial[i]);
    app->brush.attribute = attribute;
    app->overlays.map = MAP_ATTRIBUTE;
    snprintf(app->overlays.attribute, sizeof app->overlays.attribute, "%s", attribute->name);
    show_overlays(app);
}

void choose_tool(struct app *app, enum tool tool)
{
    if (tool == app->tool || app->gesture == GESTURE_TOOL || app->status->read_only)
        return;
    if (app->tool == TOOL_BRUSH && app->overlays.map == MAP_ATTRIBUTE)
        app->overlays.map =
            app->map_before_brush == MAP_REFERENCE ? MAP_NONE : app->map_before_brush;
    app->map_before_brush = app->overlays.map;
    app->overlays.layers[LAYER_PINS] |= tool == TOOL_PIN;
    app->tool = tool;
    const tulle_attribute *painted = app->brush.attribute
                                         ? app->brush.attribute
                                         : tulle_attribute_find("friction", TULLE_ON_CLOTH);
    if (tool == TOOL_BRUSH && painted)
        choose_brush(app, painted);
    else
        show_overlays(app);
}

static bool has_vertices(const struct figure *figure)
{
    return figure->particles;
}

static bool dab(struct app *app, struct spot at)
{
    v3 place = place_of(app, at);
    app->dabbed_at = at;
    struct hit hit = pick_surface(&app->status->frame, &app->camera, place, has_vertices);
    if (!hit.figure || !tulle_attribute_find(app->brush.attribute->name, hit.figure->owner))
        return false;
    struct command command = {VERB_PAINT, hit.figure->object, .amount = app->brush.strength};
    place.y += span_of(app, app->brush.size);
    v3 rim = point_at(app, place, camera_project(&app->camera, hit.point).z);
    command.disc.radius = v3_distance(rim, hit.point);
    v3_put(command.disc.center, 0, hit.point);
    v3_put(command.numbers, 0, v3_at(app->brush.value, 0));
    snprintf(command.name, sizeof command.name, "%s", app->brush.attribute->name);
    worker_post(app->worker, command);
    return true;
}

/* Evenly, however fast the mouse goes. */
static void dab_along(struct app *app)
{
    struct spot from = app->dabbed_at, to = app->mouse;
    double steps = 3 * ems_between(from, to) / app->brush.size;
    for (int i = 1; i <= steps; i++)
        dab(app, (struct spot){from.x + (to.x - from.x) * (float)(i / steps),
                               from.y + (to.y - from.y) * (float)(i / steps)});
}

static bool take_vertex(struct app *app, enum verb verb)
{
    struct hit hit = pick_vertex(&app->status->frame, &app->camera, place_of(app, app->mouse),
                                 span_of(app, 0.7));
    if (!hit.figure)
        return false;
    app->grip_depth = camera_project(&app->camera, hit.point).z;
    struct command command = {verb, hit.figure->object, hit.figure->particles[hit.vertex],
                              .numbers = {hit.point.x, hit.point.y, hit.point.z}};
    if (verb == VERB_GRIP)
        app->grip = command;
    else
        worker_post(app->worker, command);
    return true;
}

/* Leaves room for the stroke's end. A full stroke drops every other point. */
static void extend_stroke(struct app *app)
{
    if (ems_between(app->stroke[app->stroke_count - 1], app->mouse) < app->stroke_spacing)
        return;
    if (app->stroke_count == MOST_INCISION_POINTS - 1) {
        app->stroke_count = (app->stroke_count + 1) / 2;
        app->stroke_spacing *= 2;
        for (size_t i = 0; i < app->stroke_count; i++)
            app->stroke[i] = app->stroke[2 * i];
    }
    app->stroke[app->stroke_count++] = app->mouse;
}

/* Whether the stroke strays from its chord by more than a hand does. */
static bool is_curved(const struct app *app)
{
    v3 from = {app->pressed_at.x, app->pressed_at.y, 0}, to = {app->mouse.x, app->mouse.y, 0};
    for (size_t i = 0; !app->removes && i < app->stroke_count; i++) {
        v3 point = {app->stroke[i].x, app->stroke[i].y, 0};
        if (v3_distance(point, v3_between(from, to, v3_share_along(from, to, point))) >
            0.3 * ui_em())
            return true;
    }
    return false;
}

static void cut(struct app *app)
{
    v3 places[MOST_INCISION_POINTS] = {{0, 0, 0}};
    size_t count = app->stroke_count;
    for (size_t i = 0; i < count; i++)
        places[i] = place_of(app, app->stroke[i]);
    if (ems_between(app->stroke[count - 1], app->mouse) > 0)
        places[count++] = place_of(app, app->mouse);
    for (const struct figure *figure = app->status->frame.figures; figure; figure = figure->next) {
        struct command command = {VERB_CUT, figure->object,
                                  .index = app->removes ? TULLE_CUT_REMOVE : TULLE_CUT_SPLIT};
        if (figure->simulated &&
            (is_curved(app)
                 ? incision_behind(figure, &app->camera, places, count, &command.incision)
                 : disc_behind(figure, &app->camera, places[0], places[count - 1], &command.disc)))
            worker_post(app->worker, command);
    }
}

/* False where the tool has nothing to work on, so that the same button can orbit. */
static bool start_tool(struct app *app)
{
    if (app->tool == TOOL_BRUSH)
        return dab(app, app->mouse);
    return app->tool == TOOL_CUT || take_vertex(app, app->tool == TOOL_PIN ? VERB_PIN : VERB_GRIP);
}

void press_mouse(struct app *app, int button, bool shifted)
{
    if (app->gesture != GESTURE_NONE)
        return;
    app->pressed_at = app->stroke[0] = app->mouse;
    app->stroke_count = 1;
    app->stroke_spacing = 0.5;
    app->gesture_button = button;
    app->has_moved = false;
    app->is_shifted = shifted;
    if (is_over_pattern(app))
        app->gesture = GESTURE_PATTERN;
    else if (button == MIDDLE_BUTTON || shifted)
        app->gesture = GESTURE_PAN;
    else if (button == LEFT_BUTTON && grab_panel(app, place_of(app, app->mouse)))
        app->gesture = GESTURE_PANEL;
    else
        app->gesture = button == LEFT_BUTTON && start_tool(app) ? GESTURE_TOOL : GESTURE_ORBIT;
}

void move_mouse(struct app *app, struct spot to)
{
    struct camera *camera = &app->camera;
    v3 before = place_of(app, app->mouse), now = place_of(app, to);
    bool sets_out = !app->has_moved && ems_between(app->pressed_at, to) > 0.3;
    if (app->gesture == GESTURE_PATTERN && (app->has_moved || sets_out))
        pan_pattern(app, to);
    app->mouse = to;
    app->has_moved |= sets_out;
    app->camera_taken |= sets_out && app->gesture != GESTURE_NONE &&
                         app->gesture != GESTURE_PATTERN &&
                         (app->gesture != GESTURE_TOOL || app->tool == TOOL_DRAG);
    if (app->gesture == GESTURE_ORBIT) {
        camera->yaw -= 2 * (now.x - before.x) * camera->aspect;
        camera->pitch = fmin(M_PI / 2, fmax(-M_PI / 2, camera->pitch - 2 * (now.y - before.y)));
    } else if (app->gesture == GESTURE_PAN) {
        camera->target = v3_add(camera->target, v3_sub(point_at(app, before, camera->distance),
                                                       point_at(app, now, camera->distance)));
    } else if (app->gesture == GESTURE_PANEL && app->has_moved) {
        before = sets_out ? place_of(app, app->pressed_at) : before;
        shift_panel(app, v3_sub(point_at(app, now, app->pattern.depth),
                                point_at(app, before, app->pattern.depth)));
    } else if (app->gesture == GESTURE_TOOL && app->tool == TOOL_DRAG && app->has_moved) {
        if (sets_out)
            worker_post(app->worker, app->grip);
        v3 pull = point_at(app, now, app->grip_depth);
        worker_post(app->worker, (struct command){VERB_PULL, .numbers = {pull.x, pull.y, pull.z}});
    } else if (app->gesture == GESTURE_TOOL && app->tool == TOOL_BRUSH) {
        dab_along(app);
    } else if (app->gesture == GESTURE_TOOL && app->tool == TOOL_CUT) {
        extend_stroke(app);
    }
}

static bool is_seen_through_glass(const struct figure *figure)
{
    return figure->capsule > 0 || figure->owner != TULLE_ON_COLLIDER;
}

/* A click that moved nothing selects what it was on. */
static void select_clicked(struct app *app)
{
    const struct frame *frame = &app->status->frame;
    v3 place = place_of(app, app->mouse);
    struct hit hit = pick_surface(frame, &app->camera, place, is_seen_through_glass);
    if (!hit.figure || !frame->overlays.layers[LAYER_SEE_THROUGH])
        hit = pick_surface(frame, &app->camera, place, NULL);
    if (!hit.figure)
        return;
    worker_post(app->worker, (struct command){VERB_SELECT, .object = hit.figure->object});
    if (hit.figure->capsule > 0)
        app->editor.capsule = hit.figure->capsule - 1;
}

void release_mouse(struct app *app, int button)
{
    if (app->gesture == GESTURE_NONE || button != app->gesture_button)
        return;
    if (app->gesture == GESTURE_TOOL && app->tool == TOOL_CUT &&
        (ems_between(app->pressed_at, app->mouse) > 0.3 || is_curved(app)))
        cut(app);
    if (app->gesture == GESTURE_TOOL)
        order(app, VERB_FINISH);
    if (app->gesture == GESTURE_PANEL)
        finish_moving(app);
    if (app->gesture == GESTURE_PATTERN && !app->has_moved)
        click_pattern(app, app->is_shifted);
    else if (!app->has_moved && app->status->sewing == SEWING_DONE)
        select_clicked(app);
    app->gesture = GESTURE_NONE;
}

/* Toward the point under the mouse, which stays where it is. */
void scroll_mouse(struct app *app, double amount)
{
    struct camera *camera = &app->camera;
    if (is_over_pattern(app)) {
        zoom_pattern(app, amount);
        return;
    }
    double size = box_radius(app->status->frame.box);
    double distance = fmin(200 * size, fmax(0.002 * size, camera->distance * pow(0.87, amount)));
    v3 under = point_at(app, place_of(app, app->mouse), camera->distance);
    camera->target =
        v3_add(under, v3_scale(v3_sub(camera->target, under), distance / camera->distance));
    camera->distance = distance;
    app->camera_taken = true;
}

static const struct ink dark = {0.1F, 0.1F, 0.12F, 0.9F}, light = {1, 1, 1, 0.9F};

static void draw_line_to_mouse(const struct app *app, struct spot from)
{
    ui_line(from, app->mouse, dark, 0.3F * ui_em());
    ui_line(from, app->mouse, light, 0.1F * ui_em());
}

static void draw_stroke(const struct app *app)
{
    size_t count = is_curved(app) ? app->stroke_count : 1;
    for (size_t i = 0; i < 2 * count; i++) {
        size_t point = i < count ? i : i - count;
        ui_line(app->stroke[point], point + 1 < count ? app->stroke[point + 1] : app->mouse,
                i < count ? dark : light, (i < count ? 0.3F : 0.1F) * ui_em());
    }
}

/* Heavy cloth lags behind the hand, so this shows what is held. */
static void draw_leash(const struct app *app)
{
    for (const struct figure *figure = app->status->frame.figures; figure; figure = figure->next) {
        if (!figure->simulated || figure->object != app->grip.object)
            continue;
        for (size_t i = 0; i < figure->vertex_count; i++) {
            if (figure->particles[i] == app->grip.index) {
                draw_line_to_mouse(app, spot_of(app, v3_at(figure->positions, i)));
                return;
            }
        }
    }
}

void draw_tool(const struct app *app)
{
    float em = ui_em();
    if (app->tool == TOOL_CUT && app->gesture == GESTURE_TOOL) {
        draw_stroke(app);
    } else if (app->tool == TOOL_DRAG && app->gesture == GESTURE_TOOL) {
        draw_leash(app);
    } else if (app->tool == TOOL_BRUSH && !ui_wants_mouse()) {
        ui_circle(app->mouse, (float)app->brush.size * em, dark);
        ui_circle(app->mouse, ((float)app->brush.size - 0.12F) * em, light);
    }
}
