/* The report's `forces`: a row for each frame of each force sensor, tool and blade. */
#include "io/stream/json.h"
#include "scene/output/output.h"
#include "scene/timeline/events.h"
#include "scene/tools/tools.h"

static bool add_row(json_t *rows, uint32_t frame, const char *name, const tulle_wrench *wrench)
{
    const double *f = wrench->force, *t = wrench->torque, *p = wrench->point;
    json_t *row = json_pack("{sI so s[fff] s[fff] s[fff]}", "frame", (json_int_t)frame, "name",
                            tl_json_text(name), "force", f[0], f[1], f[2], "torque", t[0], t[1],
                            t[2], "point", p[0], p[1], p[2]);
    return json_array_append_new(rows, row) == 0;
}

tulle_status tl_record_forces(const tulle_scene *scene, json_t *rows, tulle_error *error)
{
    const struct scene_spec *spec = &scene->spec;
    uint32_t frame = tulle_scene_frame(scene);
    const json_t *last = json_array_get(rows, json_array_size(rows) - 1);
    if (frame <= json_integer_value(json_object_get(last, "frame")))
        return TULLE_OK;
    tulle_wrench wrench;
    bool is_whole = true;
    for (size_t i = 0; i < spec->object_count; i++) {
        const tulle_scene_object *object = &spec->objects[i].shown;
        if (tulle_get_wrench(scene->world, object->handle, &wrench, NULL) == TULLE_OK)
            is_whole &= add_row(rows, frame, object->name, &wrench);
    }
    for (size_t i = 0; i < spec->tool_count; i++) {
        const char *name = tl_scene_tool_wrench(scene->world, spec, i, &wrench);
        is_whole &= !name || add_row(rows, frame, name, &wrench);
    }
    for (size_t i = 0; i < spec->event_count; i++) {
        const struct event *event = &spec->events[i];
        if (event->name &&
            tulle_get_blade_wrench(scene->world, event->blade, &wrench, NULL) == TULLE_OK)
            is_whole &= add_row(rows, frame, event->name, &wrench);
    }
    return is_whole ? TULLE_OK : OUT_OF_MEMORY(error);
}
