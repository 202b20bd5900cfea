#include "viewer/live/change.h"

#include "base/motion.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As it will be saved, so that a saved scene repeats what was seen. */
static double rounded(double number)
{
    char text[32];
    snprintf(text, sizeof text, "%.6g", number);
    return strtod(text, NULL);
}

static double allowed(const tulle_attribute *row, double number)
{
    return fmin(row->maximum, fmax(row->minimum, row->type == TULLE_VALUE_NUMBER ? rounded(number)
                                                                                 : round(number)));
}

/* The brush is a ball, at full strength over its inner half. */
static tulle_status paint(const struct command *command, const tulle_scene *scene,
                          struct change *change, tulle_error *error)
{
    const tulle_attribute *row = &change->row;
    size_t components = (size_t)row->components, count = change->count / components;
    tulle_world *world = tulle_scene_world(scene);
    tulle_object object = handle_of(scene, command->object);
    double *places = calloc(count + 1, 3 * sizeof *places);
    tulle_status status =
        places ? tulle_get_positions(world, object, 0, count, places, error) : OUT_OF_MEMORY(error);
    for (size_t i = 0; status == TULLE_OK && i < count; i++) {
        double *value = change->numbers + i * components;
        double apart = v3_distance(v3_at(places, i), v3_at(command->disc.center, 0));
        double inward = fmin(1, 2 - 2 * apart / command->disc.radius);
        double share = command->amount * inward * inward * (3 - 2 * inward);
        status = tulle_get(world, object, row->name, i, value, error);
        share = is_unlimited(row, value[0]) ? 1 : share;
        for (size_t part = 0; inward > 0 && part < components; part++)
            value[part] = allowed(row, (1 - share) * value[part] + share * command->numbers[part]);
    }
    free(places);
    return status;
}

static tulle_status fill(const struct command *command, const tulle_scene *scene,
                         struct change *change, tulle_error *error)
{
    bool pinned = false;
    switch (command->verb) {
    case VERB_SET:
        for (size_t i = 0; i < change->count; i++)
            change->numbers[i] = allowed(&change->row, command->numbers[i]);
        return TULLE_OK;
    case VERB_PAINT:
        return paint(command, scene, change, error);
    case VERB_PIN:
        TRY(tulle_get_pinned(tulle_scene_world(scene), handle_of(scene, command->object),
                             command->index, 1, &pinned, error));
        change->kind = pinned ? CHANGE_UNPIN : CHANGE_PIN;
        change->vertex = command->index;
        return TULLE_OK;
    default:
        change->kind = CHANGE_CUT;
        change->mode = (tulle_cut_mode)command->index;
        change->incision = command->incision;
        change->disc.radius = rounded(command->disc.radius);
        for (int axis = 0; axis < 3; axis++) {
            change->disc.center[axis] = rounded(command->disc.center[axis]);
            change->disc.normal[axis] = rounded(command->disc.normal[axis]);
        }
        return TULLE_OK;
    }
}

tulle_status change_from(const struct command *command, const tulle_scene *scene,
                         struct change **change, tulle_error *error)
{
    const tulle_attribute *row = NULL;
    size_t elements = 1;
    *change = NULL;
    if (command->verb == VERB_SET || command->verb == VERB_PAINT) {
        for (size_t i = 0; (row = attribute_of(scene, command->object, i)) != NULL; i++)
            if (strcmp(row->name, command->name) == 0)
                break;
        if (!row)
            return FAIL(error, TULLE_BAD_INPUT, "this object has no attribute \"%s\"",
                        command->name);
    }
    if (command->verb == VERB_PAINT)
        TRY(tulle_count(tulle_scene_world(scene), handle_of(scene, command->object), &elements,
                        NULL, error));
    size_t count = row ? elements * (size_t)row->components : 0;
    *change = malloc(sizeof **change + count * sizeof(double));
    if (!*change)
        return OUT_OF_MEMORY(error);
    **change = (struct change){
        .object = command->object, .frame = tulle_scene_frame(scene), .count = count};
    if (row) {
        (*change)->row = *row;
        (*change)->row.name = memcpy((*change)->name, command->name, NAME_SIZE);
    }
    return fill(command, scene, *change, error);
}

/* The shift that takes the wire, as a key turns it, to behind the eye. */
static void withdraw(const struct incision *incision, tulle_key *key)
{
    tulle_motion turn = {.keys = key, .key_count = 1};
    struct affine map = tl_transform_at(&turn, 0);
    v3 back = v3_sub(v3_at(incision->eye, 0), v3_at(incision->edge, 1));
    v3_put(key->translate, 0, v3_scale(affine_direction(&map, back), 2));
}

tulle_motion incision_motion(const struct change *change, double fps,
                             tulle_key keys[MOST_INCISION_KEYS])
{
    const struct incision *incision = &change->incision;
    tulle_motion motion = {.keys = keys, .key_count = incision->count + 2};
    memcpy(motion.pivot, incision->eye, sizeof motion.pivot);
    for (size_t i = 0; i < motion.key_count; i++) {
        size_t point = i == 0 ? 0 : i > incision->count ? incision->count - 1 : i - 1;
        keys[i] =
            (tulle_key){.time = (change->frame + (double)(i + 1) / (MOST_INCISION_KEYS + 2)) / fps};
        memcpy(keys[i].rotate, incision->turns[point], sizeof keys[i].rotate);
        if (i == 0 || i > incision->count)
            withdraw(incision, keys + i);
    }
    return motion;
}

static tulle_status incise(const struct change *change, const tulle_scene *scene,
                           tulle_error *error)
{
    tulle_key keys[MOST_INCISION_KEYS];
    tulle_object body = handle_of(scene, change->object);
    tulle_blade_def def = tulle_default_blade_def();
    tulle_blade blade;
    def.point_count = 2;
    def.edge = change->incision.edge;
    def.bodies = &body;
    def.body_count = 1;
    def.motion = incision_motion(change, tulle_scene_fps(scene), keys);
    return tulle_add_blade(tulle_scene_world(scene), &def, &blade, error);
}

static tulle_status apply(const struct change *change, const tulle_scene *scene, tulle_error *error)
{
    tulle_world *world = tulle_scene_world(scene);
    tulle_object object = handle_of(scene, change->object);
    switch (change->kind) {
    case CHANGE_VALUE:
        return tulle_set(world, object, change->name, change->numbers, change->count, error);
    case CHANGE_PIN:
        return tulle_pin(world, object, &change->vertex, 1, NULL, error);
    case CHANGE_UNPIN:
        return tulle_unpin(world, object, &change->vertex, 1, error);
    default:
        return change->incision.count > 0
                   ? incise(change, scene, error)
                   : tulle_cut(world, object, change->mode, &change->disc, error);
    }
}

tulle_status change_apply(const struct change *change, const struct simulation *simulation,
                          tulle_error *error)
{
    for (int i = 0; i < scene_count(simulation); i++)
        TRY(apply(change, simulation->scenes[i], error));
    return TULLE_OK;
}
