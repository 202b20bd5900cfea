/* What a result was made from: the files that were read, and every setting as it was resolved. */
#include "io/stream/json.h"
#include "scene/keys/values.h"
#include "scene/scene.h"

json_t *tl_list_inputs(const tulle_scene *scene)
{
    json_t *list = json_array();
    for (const struct input *input = scene->inputs.first; input; input = input->next)
        list = tl_json_append(list,
                              json_pack("{s:o, s:I, s:s}", "path", tl_json_text(input->path),
                                        "bytes", (json_int_t)input->size, "xxh128", input->hash));
    return list;
}

/* A list over a mesh is summarised by its range. Its values are in the input files. */
static json_t *value_of(const tulle_attribute *row, const double *numbers, size_t count)
{
    if (count == (size_t)row->components)
        return tl_json_constant(row, numbers);
    if (row->domain == TULLE_PER_STOP)
        return tl_json_scalars(row, numbers, count);
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, numbers[i]);
        most = fmax(most, numbers[i]);
    }
    return json_pack("{s:I, s:f, s:f}", "values", (json_int_t)(count / row->components), "min",
                     least, "max", most);
}

static json_t *resolve(const tulle_attribute *row, const struct attribute_spec *settings)
{
    const struct attribute_spec *given = NULL;
    for (; settings; settings = settings->next)
        given = settings->attribute == row ? settings : given;
    /* No value stands for the default "damping", which spares a fall and a spin. */
    if (!given && row == tulle_attribute_find("damping", row->owners))
        return json_null();
    if (!given)
        return tl_json_constant(row, row->initial);
    if (!given->times)
        return value_of(row, given->numbers, given->count);
    json_t *keys = json_array();
    for (size_t key = 0; key < given->key_count; key++)
        keys = tl_json_append(
            keys, json_pack("{s:f, s:o}", "time", given->times[key], "value",
                            value_of(row, given->numbers + key * given->count, given->count)));
    return json_pack("{s:o}", "keys", keys);
}

static json_t *resolve_all(unsigned owner, const struct attribute_spec *settings)
{
    json_t *all = json_object();
    const tulle_attribute *row = NULL;
    for (size_t i = 0; (row = tulle_attribute_at(i)) != NULL; i++)
        if (row->owners & owner)
            all = tl_json_set(all, row->name, resolve(row, settings));
    return all;
}

static json_t *vector_of(const double *numbers)
{
    return json_pack("[f, f, f]", numbers[0], numbers[1], numbers[2]);
}

static json_t *resolve_object(const struct object_spec *object)
{
    unsigned owner = object->shown.is_cloth      ? TULLE_ON_CLOTH
                     : object->shown.is_softbody ? TULLE_ON_SOFTBODY
                                                 : TULLE_ON_COLLIDER;
    json_t *all = resolve_all(owner, object->settings);
    if (!object->mesh_path)
        return all;
    all = tl_json_set(all, "scale", vector_of(object->scale));
    all = tl_json_set(all, "translate", vector_of(object->translate));
    return tl_json_set(all, "up", json_string(object->z_up ? "z" : "y"));
}

static json_t *resolve_world(const struct scene_spec *spec)
{
    json_t *all = resolve_all(TULLE_ON_WORLD, spec->settings);
    all = tl_json_set(all, "units", json_real(metres_of(spec->axes)));
    all = tl_json_set(all, "up", json_string(spec->axes.z_up ? "z" : "y"));
    all = tl_json_set(all, "start_frame", json_integer(spec->start_frame));
    all = tl_json_set(all, "blend", json_real(spec->blend));
    return tl_json_set(all, "run_up", json_real(spec->run_up));
}

json_t *tl_list_settings(const struct scene_spec *spec)
{
    json_t *objects = json_object();
    for (size_t i = 0; i < spec->object_count; i++)
        objects =
            tl_json_set(objects, spec->objects[i].shown.name, resolve_object(&spec->objects[i]));
    return json_pack("{s:o, s:o}", "world", resolve_world(spec), "objects", objects);
}
