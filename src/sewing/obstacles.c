#include "sewing/obstacles.h"

#include "base/check.h"
#include "world/attributes/attributes.h"
#include "world/world.h"

#include <stdlib.h>
#include <tulle/drawing.h>

/* Turns a mesh over that has a negative volume about its first vertex. */
static bool face_outward(struct pool *pool, tulle_object_def *def)
{
    double volume = 0;
    v3 origin = v3_at(def->positions, 0);
    for (const uint32_t *at = def->triangles; at < def->triangles + 3 * def->triangle_count;
         at += 3)
        volume += v3_dot(v3_sub(v3_at(def->positions, at[0]), origin),
                         v3_cross(v3_sub(v3_at(def->positions, at[1]), origin),
                                  v3_sub(v3_at(def->positions, at[2]), origin)));
    if (volume >= 0)
        return true;
    uint32_t *turned = TAKE(pool, uint32_t, 3 * def->triangle_count);
    for (size_t i = 0; turned && i < 3 * def->triangle_count; i++)
        turned[i] = def->triangles[i - i % 3 + 2 - i % 3];
    def->triangles = turned;
    return turned != NULL;
}

/* The def has the mesh at rest, and gets it as it stands. */
static tulle_status pose_mesh(tulle_world *world, tulle_object original, struct pool *pool,
                              tulle_object_def *def, tulle_error *error)
{
    double *positions = TAKE(pool, double, 3 * def->vertex_count);
    if (!positions)
        return OUT_OF_MEMORY(error);
    def->positions = positions;
    def->uvs = NULL;
    TRY(tulle_get_positions(world, original, 0, def->vertex_count, positions, error));
    return face_outward(pool, def) ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status pose_capsules(const tulle_world *world, tulle_object original, size_t count,
                                  struct pool *pool, tulle_object_def *def, tulle_error *error)
{
    tulle_capsule *capsules = TAKE(pool, tulle_capsule, count);
    if (!capsules)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get_capsules(world, original, capsules, count, &count, error));
    return tl_mesh_capsules(pool, capsules, count, def) ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status add_primitive(const tulle_object_def *def, tulle_motion motion, double time,
                                  tulle_world *sewing_world, tulle_object *copy, tulle_error *error)
{
    TRY(tulle_add_collider(sewing_world, def, copy, error));
    if (motion.key_count == 0)
        return TULLE_OK;
    tulle_key key = tl_key_at(&motion, time);
    motion.keys = &key;
    motion.key_count = 1;
    return tulle_set_motion(sewing_world, *copy, &motion, error);
}

/* A body's attribute of the same name, or a collider's. */
static tulle_status copy_attribute(const tulle_world *world, const struct object *original,
                                   const char *name, tulle_world *sewing_world, tulle_object copy,
                                   tulle_error *error)
{
    const tulle_attribute *row = tulle_attribute_find(name, original->owner);
    if (!row)
        return TULLE_OK;
    size_t count = tl_element_count(original, row->domain);
    count += count == 0;
    double *numbers = calloc(count, sizeof *numbers);
    tulle_status status = numbers ? TULLE_OK : OUT_OF_MEMORY(error);
    for (size_t i = 0; status == TULLE_OK && i < count; i++)
        status = tulle_get(world, original->handle, name, i, &numbers[i], error);
    if (status == TULLE_OK)
        status = tulle_set(sewing_world, copy, name, numbers, count, error);
    free(numbers);
    return status;
}

static tulle_status copy_obstacle(tulle_world *world, tulle_object handle,
                                  tulle_world *sewing_world, struct pool *pool, tulle_error *error)
{
    static const char *const kept[] = {"thickness", "offset", "depth"};
    struct object *original = NULL;
    tulle_object_def def = tulle_default_object_def();
    tulle_object copy;
    size_t capsules = 0;
    TRY(tl_find_object(world, handle, &original, error));
    TRY(tulle_get_shape(world, handle, &def, error));
    TRY(tulle_get_capsules(world, handle, NULL, 0, &capsules, error));
    if (capsules > 0)
        TRY(pose_capsules(world, handle, capsules, pool, &def, error));
    else if (def.shape == TULLE_SHAPE_MESH && def.triangle_count == 0)
        return TULLE_OK;
    else if (def.shape == TULLE_SHAPE_MESH)
        TRY(pose_mesh(world, handle, pool, &def, error));
    TRY(def.shape == TULLE_SHAPE_MESH
            ? tulle_add_collider(sewing_world, &def, &copy, error)
            : add_primitive(&def, original->motion, tulle_world_time(world), sewing_world, &copy,
                            error));
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        TRY(copy_attribute(world, original, kept[i], sewing_world, copy, error));
    return tulle_set_number(sewing_world, copy, "friction", 1, error);
}

static bool join_obstacles(struct pool *pool, const struct contents *sewing_world,
                           struct raw_mesh *all)
{
    size_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < sewing_world->object_count; i++) {
        vertices += sewing_world->objects[i].model.mesh.vertex_count;
        triangles += sewing_world->objects[i].model.mesh.triangle_count;
    }
    double *positions = TAKE(pool, double, 3 * vertices);
    uint32_t *corners = TAKE(pool, uint32_t, 3 * triangles);
    if (!positions || !corners)
        return false;
    *all = (struct raw_mesh){.positions = positions, .triangles = corners};
    for (size_t i = 0; i < sewing_world->object_count; i++) {
        const struct raw_mesh *mesh = &sewing_world->objects[i].model.mesh;
        struct affine transform = tl_transform_at(&sewing_world->objects[i].motion, 0);
        for (int corner = 0; corner < 3 * mesh->triangle_count; corner++)
            *corners++ = (uint32_t)all->vertex_count + mesh->triangles[corner];
        for (int v = 0; v < mesh->vertex_count; v++)
            v3_put(positions, all->vertex_count++,
                   affine_point(&transform, v3_at(mesh->positions, v)));
        all->triangle_count += mesh->triangle_count;
    }
    return true;
}

static bool is_among(tulle_object handle, const tulle_object *handles, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (handles[i].slot == handle.slot && handles[i].generation == handle.generation)
            return true;
    return false;
}

tulle_status tl_list_obstacles(const tulle_world *world, const tulle_object *left_out, size_t count,
                               struct pool *pool, tulle_sewing_def *def, tulle_error *error)
{
    const struct object *objects = world->contents.objects;
    size_t candidates = def->obstacles ? def->obstacle_count : world->contents.object_count;
    tulle_object *list = TAKE(pool, tulle_object, candidates);
    if (!list)
        return OUT_OF_MEMORY(error);
    def->obstacle_count = 0;
    for (size_t i = 0; i < candidates; i++) {
        tulle_object handle = def->obstacles ? def->obstacles[i] : objects[i].handle;
        if (!def->obstacles &&
            (objects[i].is_away || tl_number_now(world, &objects[i], ATTRIBUTE_COLLIDE) == 0))
            continue;
        if (!is_among(handle, left_out, count))
            list[def->obstacle_count++] = handle;
    }
    def->obstacles = list;
    return TULLE_OK;
}

tulle_status tl_copy_obstacles(tulle_world *world, const tulle_sewing_def *def,
                               tulle_world *sewing_world, struct pool *pool,
                               struct obstacles *obstacles, tulle_error *error)
{
    tulle_sewing_def listed = *def;
    TRY(tl_list_obstacles(world, NULL, 0, pool, &listed, error));
    for (size_t i = 0; i < listed.obstacle_count; i++)
        TRY(copy_obstacle(world, listed.obstacles[i], sewing_world, pool, error));
    struct raw_mesh *mesh = &obstacles->mesh;
    bool built = join_obstacles(pool, &sewing_world->contents, mesh) &&
                 (mesh->triangle_count == 0 || tl_bvh_build(pool, mesh, &obstacles->tree));
    return built ? TULLE_OK : OUT_OF_MEMORY(error);
}

v3 tl_face_normal(const struct obstacles *obstacles, int triangle)
{
    v3 corner = triangle_corner(&obstacles->mesh, triangle, 0);
    return v3_unit(v3_cross(v3_sub(triangle_corner(&obstacles->mesh, triangle, 1), corner),
                            v3_sub(triangle_corner(&obstacles->mesh, triangle, 2), corner)));
}
