/* Taking, restoring and storing snapshots. A snapshot is kept in its encoded form, so restoring one
 * from memory and from a file is the same code. */
#include "base/check.h"
#include "io/stream/file.h"
#include "world/add.h"
#include "world/cutting/cutting.h"
#include "world/persist/snapshot_format.h"
#include "world/shared.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>
#include <tulle/snapshot.h>

struct tulle_snapshot {
    size_t size;
    unsigned char bytes[];
};

static tulle_status allocate(size_t size, tulle_snapshot **snapshot, tulle_error *error)
{
    *snapshot = malloc(sizeof **snapshot + size);
    if (!*snapshot)
        return OUT_OF_MEMORY(error);
    (*snapshot)->size = size;
    return TULLE_OK;
}

tulle_status tulle_snapshot_take(const tulle_world *world, tulle_object body,
                                 tulle_snapshot **snapshot, tulle_error *error)
{
    REQUIRE(snapshot, error);
    *snapshot = NULL;
    struct object *found = NULL;
    TRY(tl_find_body(world, body, &found, error));
    TRY(allocate(tl_snapshot_encode(found, NULL), snapshot, error));
    tl_snapshot_encode(found, (*snapshot)->bytes);
    return TULLE_OK;
}

void tulle_snapshot_destroy(tulle_snapshot *snapshot)
{
    free(snapshot);
}

/* An original vertex is its own parent. */
static struct vertex_parents parents_of(const struct model_object *body, uint32_t vertex)
{
    uint32_t originals = (uint32_t)body->original_count;
    return vertex < originals ? (struct vertex_parents){{vertex, vertex}, 0}
                              : body->vertex_parents[vertex - originals];
}

static bool is_same_vertex(const struct model_object *one, const struct model_object *other,
                           uint32_t vertex)
{
    struct vertex_parents own = parents_of(one, vertex), others = parents_of(other, vertex);
    return own.ends[0] == others.ends[0] && own.ends[1] == others.ends[1] &&
           v3_distance(v3_at(one->mesh.positions, vertex), v3_at(other->mesh.positions, vertex)) ==
               0;
}

/* Cuts only append vertices, so two histories of one body agree up to some index. */
static size_t common_vertices(const struct model_object *one, const struct model_object *other)
{
    uint32_t count = 0;
    while ((int)count < one->mesh.vertex_count && (int)count < other->mesh.vertex_count &&
           is_same_vertex(one, other, count))
        count++;
    return count;
}

/* Shares the body's skin with a snapshot of the same mesh. Vertices that the two do not have in
 * common inherit from their parents. */
static tulle_status inherit_skin(const struct object *body, struct object *restored, size_t common,
                                 tulle_error *error)
{
    const struct model_rig *old = &body->model.rig;
    size_t originals = (size_t)body->model.original_count, count = (size_t)old->vertex_count;
    if (restored->model.original_count != body->model.original_count)
        return TULLE_OK;
    if (count > common && count > originals)
        count = common > originals ? common : originals;
    double *morphs = old->morphs ? tl_shared_new(old->morph_count, count * sizeof(v3)) : NULL;
    if (old->morphs && !morphs)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; morphs && i < (size_t)old->morph_count; i++)
        memcpy(morphs + 3 * i * count, old->morphs + 3 * i * old->vertex_count, count * sizeof(v3));
    const void *shared[] = {old->joints, old->weights, old->positions, old->radii, old->poses};
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        tl_shared_keep(shared[i]);
    restored->model.rig = *old;
    restored->model.rig.vertex_count = (int)count;
    restored->model.rig.morphs = morphs;
    return TULLE_OK;
}

static void replace_id_in_pairs(tulle_world *world, uint64_t old_id, uint64_t id)
{
    struct contents *contents = &world->contents;
    for (size_t i = 0; i < 2 * contents->tie_count; i++)
        if (contents->ties[i / 2].objects[i % 2] == old_id)
            contents->ties[i / 2].objects[i % 2] = id;
    for (size_t i = 0; i < 2 * contents->exclusions.count; i++)
        if (contents->exclusions.list[i / 2].objects[i % 2] == old_id)
            contents->exclusions.list[i / 2].objects[i % 2] = id;
    contents->tie_revision = new_revision(world);
    contents->exclusions.revision = new_revision(world);
}

/* Moves the data that a snapshot does not store from the old body to the restored one. */
static void move_unstored_data(struct object *body, struct object *restored)
{
    restored->handle = body->handle;
    restored->user_data = body->user_data;
    memcpy(restored->label, body->label, sizeof body->label);
    restored->model.name = body->model.name;
    restored->model.motion = body->model.motion;
    restored->motion = body->motion;
    restored->pins_halted = body->pins_halted;
    body->model.name = NULL;
    body->model.motion.keys = body->motion.keys = NULL;
    for (size_t id = 0; id < ATTRIBUTE_COUNT; id++) {
        const tulle_attribute *row = tulle_attribute_at(id);
        struct attribute_setting own = body->settings[id];
        if (setting_is_list(&own, row) || setting_is_list(&restored->settings[id], row))
            continue;
        body->settings[id] = restored->settings[id];
        restored->settings[id] = own;
    }
}

/* A new id makes the solver initialise the body again, and puts it last in the list. On success
 * `restored` holds the old body, for the caller to drop. */
static tulle_status replace_body(tulle_world *world, struct object *body, struct object *restored,
                                 tulle_error *error)
{
    if (restored->owner != body->owner)
        return REFUSE(error, "%s: the snapshot is of a %s", body->label,
                      restored->model.is_softbody ? "soft body" : "cloth");
    TRY(tl_check_free_id(world, error));
    size_t common = common_vertices(&body->model, &restored->model);
    TRY(inherit_skin(body, restored, common, error));
    TRY(tl_follow_topology(world, body, restored, common, error));
    restored->model.id = ++world->last_generation;
    replace_id_in_pairs(world, body->model.id, restored->model.id);
    move_unstored_data(body, restored);
    tl_object_revise(world, restored);

    struct object old = *body, *last = world->contents.objects + world->contents.object_count - 1;
    memmove(body, body + 1, (size_t)(last - body) * sizeof *body);
    *last = *restored;
    *restored = old;
    return TULLE_OK;
}

tulle_status tulle_snapshot_restore(tulle_world *world, tulle_object body,
                                    const tulle_snapshot *snapshot, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_body(world, body, &found, error));
    TRY(tl_check_present(found, error));
    REQUIRE(snapshot, error);
    struct object restored = {.label = "the snapshot"};
    tulle_status status =
        tl_snapshot_decode(snapshot->bytes, snapshot->size, world->contents.time, &restored, error);
    if (status == TULLE_OK)
        status = replace_body(world, found, &restored, error);
    tl_object_drop(&restored);
    return status;
}

const void *tulle_snapshot_bytes(const tulle_snapshot *snapshot, size_t *size)
{
    if (size)
        *size = snapshot ? snapshot->size : 0;
    return snapshot ? snapshot->bytes : NULL;
}

tulle_status tulle_snapshot_from_bytes(const void *bytes, size_t size, tulle_snapshot **snapshot,
                                       tulle_error *error)
{
    REQUIRE(snapshot, error);
    *snapshot = NULL;
    REQUIRE(bytes, error);
    struct object trial = {.label = "the snapshot"};
    tulle_status status = tl_snapshot_decode(bytes, size, 0, &trial, error);
    tl_object_drop(&trial);
    TRY(status);
    TRY(allocate(size, snapshot, error));
    memcpy((*snapshot)->bytes, bytes, size);
    return TULLE_OK;
}

tulle_status tulle_snapshot_write(const tulle_snapshot *snapshot, const char *path,
                                  tulle_error *error)
{
    REQUIRE(snapshot, error);
    REQUIRE(path, error);
    struct temporary_file file = {0};
    TRY(tl_temporary_open(&file, path, error));
    tulle_status status = tl_temporary_write(&file, snapshot->bytes, snapshot->size, error);
    return tl_temporary_close(&file, status, error);
}

static tulle_status read_file(const char *path, struct pool *pool, tulle_snapshot **snapshot,
                              tulle_error *error)
{
    struct bytes bytes;
    TRY(tl_read_file(path, pool, &bytes, error));
    tulle_error cause;
    tulle_status status = tulle_snapshot_from_bytes(bytes.data, bytes.size, snapshot, &cause);
    return status == TULLE_OK ? status : FAIL(error, status, "%s: %s", path, cause.message);
}

tulle_status tulle_snapshot_read(const char *path, tulle_snapshot **snapshot, tulle_error *error)
{
    REQUIRE(snapshot, error);
    *snapshot = NULL;
    REQUIRE(path, error);
    struct pool pool = {0};
    tulle_status status = read_file(path, &pool, snapshot, error);
    tl_pool_free(&pool);
    return status;
}
