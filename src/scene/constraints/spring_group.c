/* Springs that end on the nearest point of some of an object's vertices, which may be the vertices
 * of the springs' own cloth. */
#include "mesh/spatial/nearest.h"
#include "scene/constraints/constraints.h"
#include "world/constraints/springs.h"

#include <string.h>

struct target_search {
    struct pool *pool;
    tulle_spring_def *def;
    const double *positions[2]; /* of the part's object, and of the other */
    bool *is_target;            /* for each vertex of the other */
    size_t other_count;
};

static tulle_status read_positions(tulle_world *world, tulle_object object, struct pool *pool,
                                   const double **positions, size_t *count, tulle_error *error)
{
    TRY(tulle_count(world, object, count, NULL, error));
    double *read = TAKE(pool, double, 3 * *count);
    *positions = read;
    return read ? tulle_get_positions(world, object, 0, *count, read, error) : OUT_OF_MEMORY(error);
}

static bool aim_at_vertices(const struct target_search *search)
{
    const tulle_part *part = &search->def->part;
    uint32_t *nearest = TAKE(search->pool, uint32_t, part->vertex_count);
    for (size_t i = 0; nearest && i < part->vertex_count; i++) {
        double least = INFINITY;
        nearest[i] = part->vertices[i];
        for (uint32_t v = 0; v < search->other_count; v++) {
            double distance = v3_distance(v3_at(search->positions[0], part->vertices[i]),
                                          v3_at(search->positions[1], v));
            if (search->is_target[v] && distance < least) {
                least = distance;
                nearest[i] = v;
            }
        }
    }
    search->def->other_vertices = nearest;
    return nearest;
}

/* Targets that hold no whole triangle, such as a point or a line, give their nearest vertex. */
static bool aim(const struct target_search *search, const tulle_object_def *other)
{
    const tulle_part *part = &search->def->part;
    uint32_t *corners = TAKE(search->pool, uint32_t, 3 * other->triangle_count);
    uint32_t *indices = TAKE(search->pool, uint32_t, other->triangle_count);
    uint32_t *nearest = TAKE(search->pool, uint32_t, part->vertex_count);
    if (!corners || !indices || !nearest)
        return false;
    struct raw_mesh mesh = {.vertex_count = (int)search->other_count,
                            .positions = search->positions[1],
                            .triangles = corners};
    for (uint32_t t = 0; t < other->triangle_count; t++) {
        const uint32_t *own = other->triangles + 3 * (size_t)t;
        if (!search->is_target[own[0]] || !search->is_target[own[1]] || !search->is_target[own[2]])
            continue;
        memcpy(corners + 3 * (size_t)mesh.triangle_count, own, 3 * sizeof *own);
        indices[mesh.triangle_count++] = t;
    }
    struct bvh tree;
    if (mesh.triangle_count == 0)
        return aim_at_vertices(search);
    if (!tl_bvh_build(search->pool, &mesh, &tree))
        return false;
    for (size_t i = 0; i < part->vertex_count; i++)
        nearest[i] = indices[tl_nearest_point(&tree, v3_at(search->positions[0], part->vertices[i]))
                                 .triangle];
    search->def->triangles = nearest;
    return true;
}

static tulle_status add_springs(tulle_world *world, struct target_search *search,
                                const struct part_spec *target, tulle_error *error)
{
    tulle_spring_def *def = search->def;
    size_t count = 0;
    TRY(read_positions(world, def->part.object, search->pool, &search->positions[0], &count,
                       error));
    TRY(read_positions(world, def->other, search->pool, &search->positions[1], &search->other_count,
                       error));
    search->is_target = TAKE(search->pool, bool, search->other_count);
    if (!search->is_target)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < target->selection.count; i++)
        search->is_target[target->selection.vertices[i]] = true;
    /* Two groups of one cloth may share the vertices of a seam. */
    for (size_t i = 0; def->other.slot == def->part.object.slot && i < def->part.vertex_count; i++)
        search->is_target[def->part.vertices[i]] = false;
    return aim(search, &target->object->def)
               ? tl_add_springs_as_uncut(world, def, &target->object->def, error)
               : OUT_OF_MEMORY(error);
}

tulle_status tl_add_springs_to_group(tulle_world *world, tulle_spring_def def,
                                     const struct part_spec *target, tulle_error *error)
{
    struct pool pool = {0};
    struct target_search search = {.pool = &pool, .def = &def};
    tulle_status status = add_springs(world, &search, target, error);
    tl_pool_free(&pool);
    return status;
}
