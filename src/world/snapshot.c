/* A snapshot is its own bytes, so one that is restored from a file takes no other path. */
#include "base/check.h"
#include "io/file.h"
#include "world/shared.h"
#include "world/snapshot_format.h"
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

/* Cuts only append vertices, so two histories of one body agree up to some index. */
static size_t common_vertices(const struct raw_mesh *one, const struct raw_mesh *other)
{
    size_t count = 0;
    while ((int)count < one->vertex_count && (int)count < other->vertex_count &&
           v3_distance(v3_at(one->positions, count), v3_at(other->positions, count)) == 0)
        count++;
    return count;
}

static tulle_status carry_exclusions(tulle_world *world, uint64_t id, const struct object *restored,
                                     size_t common, tulle_error *error)
{
    size_t original = (size_t)restored->model.original_count;
    if (common < original)
        return tl_exclusions_inherit(world, id, common, NULL, 0, error);
    return tl_exclusions_inherit(world, id, common, restored->model.lineage + (common - original),
                                 vertex_count_of(restored) - common, error);
}

static void rename_in_links(tulle_world *world, uint64_t old_id, uint64_t id, size_t common)
{
    struct contents *contents = &world->contents;
    size_t kept = 0;
    for (size_t i = 0; i < contents->tie_count; i++) {
        struct model_tie tie = contents->ties[i];
        bool holds = true;
        for (int end = 0; end < 2; end++) {
            if (tie.objects[end] == old_id) {
                tie.objects[end] = id;
                holds &= (size_t)tie.vertices[end] < common;
            }
        }
        if (holds)
            contents->ties[kept++] = tie;
    }
    contents->tie_count = kept;
    for (size_t i = 0; i < 2 * contents->exclusions.count; i++)
        if (contents->exclusions.list[i / 2].objects[i % 2] == old_id)
            contents->exclusions.list[i / 2].objects[i % 2] = id;
    contents->tie_stamp = new_stamp(world);
    contents->exclusions.stamp = new_stamp(world);
}

/* Moves what no snapshot holds from the body to its successor. */
static void hand_over(struct object *body, struct object *restored)
{
    restored->handle = body->handle;
    restored->user_data = body->user_data;
    memcpy(restored->label, body->label, sizeof body->label);
    restored->model.name = body->model.name;
    restored->model.motion = body->model.motion;
    restored->motion = body->motion;
    restored->pins_halted = body->pins_halted;
    if (restored->model.original_count == body->model.original_count &&
        restored->model.mesh.vertex_count >= body->model.rig.vertex_count) {
        restored->model.rig = body->model.rig;
        body->model.rig = (struct model_rig){0};
    }
    body->model.name = NULL;
    body->model.motion.keys = body->motion.keys = NULL;
    for (size_t id = 0; id < ATTRIBUTE_COUNT; id++) {
        const tulle_attribute *row = tulle_attribute_at(id);
        struct setting own = body->settings[id];
        if (setting_is_list(&own, row) || setting_is_list(&restored->settings[id], row))
            continue;
        body->settings[id] = restored->settings[id];
        restored->settings[id] = own;
    }
}

/* A fresh id makes the solver start the body anew, and puts it last in the list. On success
 * `restored` is left with the old body, to be dropped. */
static tulle_status succeed(tulle_world *world, struct object *body, struct object *restored,
                            tulle_error *error)
{
    if (restored->owner != body->owner)
        return REFUSE(error, "%s: the snapshot is of a %s", body->label,
                      restored->model.is_softbody ? "soft body" : "cloth");
    TRY(tl_check_spare_id(world, error));
    size_t common = common_vertices(&body->model.mesh, &restored->model.mesh);
    TRY(carry_exclusions(world, body->model.id, restored, common, error));
    restored->model.id = ++world->last_generation;
    rename_in_links(world, body->model.id, restored->model.id, common);
    hand_over(body, restored);
    tl_object_restamp(world, restored);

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
        status = succeed(world, found, &restored, error);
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
    struct draft draft = {0};
    TRY(tl_draft_open(&draft, path, error));
    tulle_status status = tl_draft_write(&draft, snapshot->bytes, snapshot->size, error);
    return tl_draft_close(&draft, status, error);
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
