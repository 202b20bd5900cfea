/* Builds the model, which is the solver's view of the world's contents, and reads and writes
 * vertices through it. */
#include "world/shared.h"
#include "world/world.h"

#include <string.h>

void tl_object_update_attributes(struct object *object)
{
    for (size_t id = 0; id < ATTRIBUTE_COUNT; id++)
        object->model.attributes[id] =
            tl_setting_value(&object->settings[id], tulle_attribute_at(id));
    object->model.has_default_damping = object->settings[ATTRIBUTE_DAMPING].key_count == 0;
}

static bool are_present(const struct contents *contents, const uint64_t *ids)
{
    return !tl_object_with_id(contents, ids[0])->is_away &&
           !tl_object_with_id(contents, ids[1])->is_away;
}

/* Leaves out the ties and exclusions that name an object which is away. */
static tulle_status omit_absent_pairs(tulle_world *world, tulle_error *error)
{
    const struct contents *contents = &world->contents;
    struct model *model = &world->model;
    struct model_tie *ties = TAKE(&world->model_pool, struct model_tie, contents->tie_count);
    struct model_exclusion *exclusions =
        TAKE(&world->model_pool, struct model_exclusion, contents->exclusions.count);
    if (!ties || !exclusions)
        return OUT_OF_MEMORY(error);
    model->ties = ties;
    model->exclusions = exclusions;
    model->tie_count = model->exclusion_count = 0;
    for (size_t i = 0; i < contents->tie_count; i++)
        if (are_present(contents, contents->ties[i].objects))
            ties[model->tie_count++] = contents->ties[i];
    for (size_t i = 0; i < contents->exclusions.count; i++)
        if (are_present(contents, contents->exclusions.list[i].objects))
            exclusions[model->exclusion_count++] = contents->exclusions.list[i];
    return TULLE_OK;
}

tulle_status tl_world_update_model(tulle_world *world, tulle_error *error)
{
    struct contents *contents = &world->contents;
    world->model.time = contents->time;
    if (world->model_is_current)
        return TULLE_OK;
    const struct model_object **objects =
        tl_make_room(world->model_objects, &world->model_room, contents->object_count,
                     sizeof(const struct model_object *));
    if (!objects)
        return OUT_OF_MEMORY(error);
    world->model_objects = objects;
    size_t count = 0;
    for (size_t i = 0; i < contents->object_count; i++) {
        if (contents->objects[i].is_away)
            continue;
        tl_object_update_attributes(&contents->objects[i]);
        objects[count++] = &contents->objects[i].model;
    }
    tl_object_update_attributes(&contents->whole);
    memcpy(world->model.attributes, contents->whole.model.attributes,
           sizeof world->model.attributes);
    world->model.objects = objects;
    world->model.object_count = (int)count;
    world->model.tie_revision = contents->tie_revision;
    world->model.ties = contents->ties;
    world->model.tie_count = (int)contents->tie_count;
    world->model.exclusion_revision = contents->exclusions.revision;
    world->model.exclusions = contents->exclusions.list;
    world->model.exclusion_count = (int)contents->exclusions.count;
    tl_pool_free(&world->model_pool);
    if (count < contents->object_count)
        TRY(omit_absent_pairs(world, error));
    TRY(tl_list_model_constraints(world, error));
    TRY(tl_list_model_plugins(world, error));
    TRY(tl_list_model_tools(world, error));
    world->model_is_current = true;
    contents->last_packed_id = world->last_generation;
    return TULLE_OK;
}

int tl_model_index(const tulle_world *world, const struct object *object)
{
    /* The model omits objects that are away, so the index is at most that in the contents. */
    int index = (int)(object - world->contents.objects);
    if (index >= world->model.object_count)
        index = world->model.object_count - 1;
    while (world->model.objects[index]->id != object->model.id)
        index--;
    return index;
}

tulle_status tl_world_find(tulle_world *world, const struct object *object,
                           struct placement *placement, tulle_error *error)
{
    TRY(tl_world_update_model(world, error));
    return tl_islands_find(world->islands, &world->model, tl_model_index(world, object), placement,
                           error);
}

tulle_status tl_world_read(tulle_world *world, const struct object *object, enum quantity quantity,
                           size_t first, size_t count, double *numbers, tulle_error *error)
{
    if (object->is_away) {
        memcpy(numbers, object->held[quantity] + 3 * first, 3 * count * sizeof *numbers);
        return TULLE_OK;
    }
    TRY(tl_world_update_model(world, error));
    return tl_islands_read(world->islands, &world->model, tl_model_index(world, object), quantity,
                           first, count, numbers, error);
}

tulle_status tl_world_write(tulle_world *world, struct object *object, enum quantity quantity,
                            size_t first, size_t count, const double *numbers, tulle_error *error)
{
    object->history.has_new_keys &= quantity != QUANTITY_POSITION;
    if (object->is_away) {
        double *held =
            tl_shared_copy(object->held[quantity], vertex_count_of(object), 3 * sizeof *held);
        if (!held)
            return OUT_OF_MEMORY(error);
        memcpy(held + 3 * first, numbers, 3 * count * sizeof *numbers);
        REPLACE_SHARED(object->held[quantity], held);
        return TULLE_OK;
    }
    TRY(tl_world_update_model(world, error));
    return tl_islands_write(world->islands, &world->model, tl_model_index(world, object), quantity,
                            first, count, numbers, error);
}
