/* Reads a scene's `events`. */
#include "scene/timeline/events.h"
#include "base/check.h"
#include "base/vector.h"
#include "scene/keys/values.h"
#include "scene/timeline/keyframes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DISC_KEYS "mode", "center", "normal", "radius"
/* The spacing of the discs that sample a blade's path, in radii. Their outline is then scalloped by
 * under 1%. */
#define BLADE_STRIDE 0.25
#define MOST_DISCS_A_FRAME 10000

static double largest_part(v3 a)
{
    return fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z)));
}

static double arm_of(const struct event *blade)
{
    return v3_distance(v3_at(blade->disc.center, 0), v3_at(blade->motion.pivot, 0));
}

double tl_blade_discs(const struct event *blade, size_t key, double seconds)
{
    const tulle_key *from = &blade->motion.keys[key], *to = from + 1;
    double degrees = 0;
    for (int axis = 0; axis < 3; axis++)
        degrees += fabs(to->rotate[axis] - from->rotate[axis]);
    /* No point of the disc goes further than this. */
    double way = v3_distance(v3_at(to->translate, 0), v3_at(from->translate, 0)) +
                 (arm_of(blade) + blade->disc.radius) * degrees * M_PI / 180;
    double share = fmin(1, seconds / (to->time - from->time));
    return fmax(1, ceil(way * share / (BLADE_STRIDE * blade->disc.radius)));
}

static tulle_status check_path(const struct node *keys, const struct event *blade, double fps)
{
    for (size_t i = 0; i < blade->motion.key_count; i++) {
        struct node key = item_of(keys, i);
        v3 pivot = v3_add(v3_at(blade->motion.pivot, 0), v3_at(blade->motion.keys[i].translate, 0));
        if (largest_part(pivot) + arm_of(blade) > MOST_METRES)
            return REFUSE_AT(&key, "may take the blade more than %g m from the origin",
                             MOST_METRES);
        double discs = i > 0 ? tl_blade_discs(blade, i - 1, 1 / fps) : 0;
        if (discs > MOST_DISCS_A_FRAME)
            return REFUSE_AT(&key, "the blade moves %g radii in one frame; slow it to %g",
                             discs * BLADE_STRIDE, MOST_DISCS_A_FRAME * BLADE_STRIDE);
    }
    return TULLE_OK;
}

static tulle_status read_disc(const struct node *node, struct event *event)
{
    struct node mode = member_of(node, "mode");
    struct node center = member_of(node, "center");
    struct node normal = member_of(node, "normal");
    struct node radius = member_of(node, "radius");
    TRY(tl_node_choice(&mode, KEYS("split", "remove"), &event->mode));
    TRY(tl_require_vector(node, "center", event->disc.center));
    if (largest_part(v3_at(event->disc.center, 0)) > MOST_METRES)
        return REFUSE_AT(&center, "is more than %g m from the origin", MOST_METRES);
    TRY(tl_require_vector(node, "normal", event->disc.normal));
    if (v3_length(v3_at(event->disc.normal, 0)) == 0)
        return EXPECTED(&normal, "a direction");
    if (!radius.json)
        return EXPECTED(&radius, "a length in m");
    return tl_node_number(&radius, LEAST_METRES, MOST_METRES, &event->disc.radius);
}

static tulle_status read_target(const struct node *name, struct scene_spec *spec,
                                struct event *event, size_t place)
{
    const struct object_spec *found = NULL;
    TRY(tl_find_named(name, spec, &found));
    event->targets[place] = (size_t)(found - spec->objects);
    if (event->kind == EVENT_RESET && !found->shown.is_cloth)
        return REFUSE_AT(name, "\"%s\" is no cloth", found->shown.name);
    if (event->kind == EVENT_TELEPORT && !found->character)
        return REFUSE_AT(name, "\"%s\" has no skeleton to teleport", found->shown.name);
    if (event->kind != EVENT_CUT && event->kind != EVENT_BLADE)
        return TULLE_OK;
    if (!is_body(found))
        return REFUSE_AT(name, "\"%s\" is a collider, which cannot be cut", found->shown.name);
    if (found->render && !found->shown.render_follows_cuts)
        return REFUSE_AT(name, "\"%s\" has a render mesh, which cannot be cut", found->shown.name);
    spec->objects[event->targets[place]].changes = true;
    return TULLE_OK;
}

static tulle_status read_targets(const struct node *names, struct scene_spec *spec,
                                 struct event *event)
{
    bool listed = event->kind == EVENT_BLADE;
    event->target_count = listed ? json_array_size(names->json) : 1;
    if (event->target_count == 0)
        return EXPECTED(names, "a list of one or more objects' names");
    event->targets = TAKE(names->document->pool, size_t, event->target_count);
    if (!event->targets)
        return OUT_OF_MEMORY(names->document->error);
    for (size_t i = 0; i < event->target_count; i++) {
        struct node name = listed ? item_of(names, i) : *names;
        TRY(read_target(&name, spec, event, i));
    }
    return TULLE_OK;
}

static tulle_status read_cut(const struct node *node, struct scene_spec *spec, struct event *event)
{
    struct node name = member_of(node, "object");
    TRY(tl_check_keys(node, KEYS("object", DISC_KEYS), NULL));
    TRY(read_targets(&name, spec, event));
    return read_disc(node, event);
}

static tulle_status read_points(const struct node *list, const double **points, size_t *count)
{
    *count = json_array_size(list->json);
    if (*count < 2)
        return EXPECTED(list, "a list of two or more points");
    double *numbers = TAKE(list->document->pool, double, 3 * *count);
    if (!numbers)
        return OUT_OF_MEMORY(list->document->error);
    *points = numbers;
    for (size_t i = 0; i < *count; i++) {
        struct node point = item_of(list, i);
        TRY(tl_node_vector(&point, numbers + 3 * i));
    }
    return TULLE_OK;
}

static tulle_status read_edge(const struct node *node, tulle_blade_def *shape)
{
    struct node edge = member_of(node, "edge"), back = member_of(node, "back");
    struct node thickness = member_of(node, "thickness");
    size_t back_count = 0;
    *shape = tulle_default_blade_def();
    TRY(read_points(&edge, &shape->edge, &shape->point_count));
    if (back.json)
        TRY(read_points(&back, &shape->back, &back_count));
    if (back.json && back_count != shape->point_count)
        return REFUSE_AT(&back, "has %zu points, and the edge has %zu", back_count,
                         shape->point_count);
    return tl_node_number(&thickness, 0, MOST_METRES, &shape->thickness);
}

static tulle_status read_name(const struct node *node, bool is_disc, struct event *event)
{
    enum { NAME_SIZE = 32 };
    struct node name = member_of(node, "name");
    const char *given = json_string_value(name.json);
    if (name.json && (!given || !*given))
        return EXPECTED(&name, "a name");
    if (!given && is_disc)
        return TULLE_OK;
    size_t size = given ? strlen(given) + 1 : NAME_SIZE;
    char *made = TAKE(node->document->pool, char, size);
    if (!made)
        return OUT_OF_MEMORY(node->document->error);
    if (given)
        memcpy(made, given, size);
    else
        snprintf(made, size, "events[%zu]", event->index);
    event->name = made;
    return TULLE_OK;
}

static tulle_status read_blade(const struct node *node, struct scene_spec *spec,
                               struct event *event)
{
    struct node names = member_of(node, "objects");
    struct node keys = member_of(node, "keys");
    bool is_disc = !json_object_get(node->json, "edge");
    TRY(tl_check_keys(node,
                      is_disc
                          ? KEYS("objects", "name", DISC_KEYS, "keys", "pivot", "edge")
                          : KEYS("objects", "name", "edge", "back", "thickness", "keys", "pivot"),
                      NULL));
    TRY(read_targets(&names, spec, event));
    TRY(tl_read_motion(node, &event->motion));
    if (event->motion.key_count < 2)
        return EXPECTED(&keys, "a list of two or more keys, between which the blade cuts");
    event->time = event->motion.keys[0].time;
    TRY(read_name(node, is_disc, event));
    if (!is_disc)
        return read_edge(node, &event->shape);
    TRY(read_disc(node, event));
    return check_path(&keys, event, spec->fps);
}

static tulle_status read_teleport(const struct node *node, struct scene_spec *spec,
                                  struct event *event)
{
    struct node name = member_of(node, "object"), pivot = member_of(node, "pivot");
    struct node rotate = member_of(node, "rotate"), translate = member_of(node, "translate");
    tulle_key *key = TAKE(node->document->pool, tulle_key, 1);
    if (!key)
        return OUT_OF_MEMORY(node->document->error);
    event->motion = (tulle_motion){.keys = key, .key_count = 1};
    TRY(tl_check_keys(node, KEYS("object", "rotate", "translate", "pivot"), NULL));
    TRY(tl_node_vector(&pivot, event->motion.pivot));
    TRY(tl_node_vector(&rotate, key->rotate));
    TRY(tl_node_vector(&translate, key->translate));
    return read_targets(&name, spec, event);
}

static const struct {
    const char *key;
    tulle_status (*read)(const struct node *node, struct scene_spec *spec, struct event *event);
} readers[] = {[EVENT_CUT] = {"cut", read_cut},
               [EVENT_BLADE] = {"blade", read_blade},
               [EVENT_REMOVE] = {"remove", read_targets},
               [EVENT_RETURN] = {"return", read_targets},
               [EVENT_TELEPORT] = {"teleport", read_teleport},
               [EVENT_RESET] = {"reset", read_targets}};

static tulle_status read_event(const struct node *node, struct scene_spec *spec,
                               struct event *event)
{
    struct node time = member_of(node, "time");
    TRY(tl_check_keys(node, KEYS("time", "cut", "blade", "remove", "return", "teleport", "reset"),
                      NULL));
    if (json_object_size(node->json) != (time.json ? 2 : 1))
        return REFUSE_AT(
            node,
            "needs one of \"cut\", \"blade\", \"remove\", \"return\", \"teleport\" and \"reset\"");
    while (!json_object_get(node->json, readers[event->kind].key))
        event->kind++;
    if (event->kind == EVENT_BLADE && time.json)
        return REFUSE_AT(&time, "does not apply to a blade, whose keys say when it cuts");
    if (event->kind != EVENT_BLADE && !time.json)
        return EXPECTED(&time, "a time in s");
    TRY(tl_node_number(&time, 0, LARGEST_NUMBER, &event->time));
    struct node action = member_of(node, readers[event->kind].key);
    return readers[event->kind].read(&action, spec, event);
}

static int earliest_first(const void *one, const void *other)
{
    const struct event *a = one, *b = other;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

tulle_status tl_read_events(const struct node *list, struct scene_spec *spec)
{
    TRY(tl_node_list(list, &spec->event_count));
    spec->events = TAKE(list->document->pool, struct event, spec->event_count);
    if (!spec->events)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < spec->event_count; i++) {
        struct node event = item_of(list, i);
        spec->events[i].index = i;
        TRY(read_event(&event, spec, &spec->events[i]));
    }
    qsort(spec->events, spec->event_count, sizeof *spec->events, earliest_first);
    return TULLE_OK;
}
