/* The layers that are drawn from the bodies' own state: pins, contacts, crossings and thickness. */
#include "viewer/live/frame.h"

enum { MOST_CROSSINGS = 20000 };

static void add_mark(struct marks *marks, const double *point)
{
    for (size_t axis = 0; axis < 3; axis++)
        marks->points[3 * marks->count + axis] = (float)point[axis];
    marks->count++;
}

static tulle_status mark_body(struct frame *frame, struct figure *figure, const tulle_scene *scene,
                              tulle_error *error)
{
    tulle_world *world = tulle_scene_world(scene);
    tulle_object body = handle_of(scene, figure->object);
    size_t count = 0;
    TRY(tulle_count(world, body, &count, NULL, error));
    bool *pinned = figure->pinned = TAKE(&frame->pool, bool, count);
    uint32_t *contacts = TAKE(&frame->pool, uint32_t, count);
    if (!pinned || !contacts)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get_pinned(world, body, 0, count, pinned, error));
    if (frame->overlays.layers[LAYER_CONTACTS])
        TRY(tulle_get_contacts(world, body, 0, count, NULL, contacts, NULL, error));
    for (size_t i = 0; i < figure->vertex_count; i++) {
        if (frame->overlays.layers[LAYER_PINS] && pinned[figure->particles[i]])
            add_mark(&frame->marks[LAYER_PINS], figure->positions + 3 * i);
        if (contacts[figure->particles[i]])
            add_mark(&frame->marks[LAYER_CONTACTS], figure->positions + 3 * i);
    }
    return TULLE_OK;
}

static tulle_status mark_crossings(struct frame *frame, tulle_world *world, tulle_error *error)
{
    struct marks *marks = &frame->marks[LAYER_CROSSINGS];
    double *points = TAKE(&frame->pool, double, 3 * MOST_CROSSINGS);
    marks->points = TAKE(&frame->pool, float, 3 * MOST_CROSSINGS);
    if (!points || !marks->points)
        return OUT_OF_MEMORY(error);
    size_t count = 0;
    TRY(tulle_world_find_crossings(world, points, MOST_CROSSINGS, &count, error));
    for (size_t i = 0; i < count && i < MOST_CROSSINGS; i++)
        add_mark(marks, points + 3 * i);
    return TULLE_OK;
}

static void note_thickness(struct figure *figure, const tulle_scene *scene)
{
    for (size_t i = 0; i < 3 * figure->triangle_count; i++) {
        double thickness = 0;
        tulle_get(tulle_scene_world(scene), handle_of(scene, figure->object), "thickness",
                  figure->particles ? figure->particles[figure->triangles[i]] : 0, &thickness,
                  NULL);
        figure->corners[i].thickness = (float)thickness;
    }
}

tulle_status frame_mark(struct frame *frame, const tulle_scene *scene, tulle_error *error)
{
    const bool *layers = frame->overlays.layers;
    size_t room = 0;
    for (const struct figure *figure = frame->figures; figure; figure = figure->next)
        room += figure->simulated ? figure->vertex_count : 0;
    frame->marks[LAYER_PINS].points = TAKE(&frame->pool, float, 3 * room);
    frame->marks[LAYER_CONTACTS].points = TAKE(&frame->pool, float, 3 * room);
    if (frame->pool.failed)
        return OUT_OF_MEMORY(error);
    for (struct figure *figure = frame->figures; figure; figure = figure->next) {
        if (figure->simulated)
            TRY(mark_body(frame, figure, scene, error));
        if (layers[LAYER_THICKNESS] && (figure->simulated || figure->owner == TULLE_ON_COLLIDER))
            note_thickness(figure, scene);
    }
    return layers[LAYER_CROSSINGS] ? mark_crossings(frame, tulle_scene_world(scene), error)
                                   : TULLE_OK;
}
