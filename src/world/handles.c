/* Looking objects up by handle, removing and counting them, and their user data.
 *
 * A handle's generation is its object's first id, which a world never gives twice. Its slot is the
 * index at which the object was added. */
#include "base/check.h"
#include "world/topology/body.h"
#include "world/world.h"

#include <string.h>
#include <tulle/query.h>

struct object *tl_object_with_id(const struct contents *contents, uint64_t id)
{
    size_t low = 0;
    size_t high = contents->object_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        struct object *object = &contents->objects[middle];
        if (object->model.id == id)
            return object;
        if (object->model.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static struct object *object_of_generation(const struct contents *contents, uint32_t generation)
{
    struct object *object = tl_object_with_id(contents, generation);
    if (object && object->handle.generation == generation)
        return object;
    /* Restoring a snapshot gives a body a later id. */
    for (size_t i = contents->object_count; i-- > 0;)
        if (contents->objects[i].handle.generation == generation)
            return &contents->objects[i];
    return NULL;
}

tulle_status tl_find_object(const tulle_world *world, tulle_object handle, struct object **object,
                            tulle_error *error)
{
    REQUIRE(world, error);
    if (is_whole_world(handle))
        return REFUSE(error, "this call takes an object, not the whole world");
    *object = object_of_generation(&world->contents, handle.generation);
    if (!*object || (*object)->handle.slot != handle.slot)
        return FAIL(error, TULLE_STALE_HANDLE,
                    "no object has the handle {%u, %u}: it was removed, or never existed",
                    handle.slot, handle.generation);
    return TULLE_OK;
}

tulle_status tl_find_cloth(const tulle_world *world, tulle_object handle, struct object **cloth,
                           tulle_error *error)
{
    TRY(tl_find_object(world, handle, cloth, error));
    if (!(*cloth)->model.is_cloth)
        return REFUSE(error, "%s: this call takes a cloth", (*cloth)->label);
    return TULLE_OK;
}

tulle_status tl_find_solid(const tulle_world *world, tulle_object handle, struct object **solid,
                           tulle_error *error)
{
    TRY(tl_find_object(world, handle, solid, error));
    if (!(*solid)->model.is_softbody)
        return REFUSE(error, "%s: this call takes a soft body", (*solid)->label);
    return TULLE_OK;
}

tulle_status tl_find_body(const tulle_world *world, tulle_object handle, struct object **body,
                          tulle_error *error)
{
    TRY(tl_find_object(world, handle, body, error));
    if (!is_body(&(*body)->model))
        return REFUSE(error, "%s: this call takes a cloth or a soft body", (*body)->label);
    return TULLE_OK;
}

tulle_status tulle_remove(tulle_world *world, tulle_object object, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    TRY(tl_release_body(world, object, error));
    tl_untie_object(world, found->model.id);
    tl_unexclude_object(world, found->model.id);
    tl_unconstrain_object(world, object);
    tl_detach_all(world, object);
    tl_object_drop(found);
    struct contents *contents = &world->contents;
    size_t later = --contents->object_count - (size_t)(found - contents->objects);
    memmove(found, found + 1, later * sizeof *found);
    world->model_is_current = false;
    tl_world_prune_surfaces(world);
    return TULLE_OK;
}

tulle_status tulle_count(const tulle_world *world, tulle_object object, size_t *vertices,
                         size_t *triangles, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    if (vertices)
        *vertices = vertex_count_of(found);
    if (triangles)
        *triangles = triangle_count_of(found);
    return TULLE_OK;
}

tulle_status tulle_world_count(const tulle_world *world, unsigned kinds, size_t *objects,
                               size_t *vertices, size_t *triangles, tulle_error *error)
{
    REQUIRE(world, error);
    size_t sums[3] = {0}, *outputs[3] = {objects, vertices, triangles};
    for (size_t i = 0; i < world->contents.object_count; i++) {
        const struct object *object = &world->contents.objects[i];
        if (object->is_away || !(object->owner & kinds))
            continue;
        sums[0]++;
        sums[1] += vertex_count_of(object);
        sums[2] += triangle_count_of(object);
    }
    for (int k = 0; k < 3; k++) {
        if (outputs[k])
            *outputs[k] = sums[k];
    }
    return TULLE_OK;
}

tulle_status tulle_set_user_data(tulle_world *world, tulle_object object, void *data,
                                 tulle_error *error)
{
    REQUIRE(world, error);
    struct object *found = &world->contents.whole;
    TRY(is_whole_world(object) ? TULLE_OK : tl_find_object(world, object, &found, error));
    found->user_data = data;
    return TULLE_OK;
}

tulle_status tulle_get_user_data(const tulle_world *world, tulle_object object, void **data,
                                 tulle_error *error)
{
    REQUIRE(world, error);
    REQUIRE(data, error);
    struct object *found = NULL;
    TRY(is_whole_world(object) ? TULLE_OK : tl_find_object(world, object, &found, error));
    *data = found ? found->user_data : world->contents.whole.user_data;
    return TULLE_OK;
}
