/* Data for a viewer's overlays: shapes, transforms, pins, the graph colouring and intersections. */
#include "base/check.h"
#include "mesh/spatial/intersections.h"
#include "solver/diagnostics/colours.h"
#include "world/world.h"

#include <tulle/drawing.h>

tulle_status tulle_get_shape(const tulle_world *world, tulle_object object, tulle_object_def *def,
                             tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    REQUIRE(def, error);
    tulle_object_def shape = tulle_default_object_def();
    TRY(tl_take_def("object_def", def, &shape, sizeof shape, error));
    const struct model_object *model = &found->model;
    shape = (tulle_object_def){.name = model->name, .shape = model->shape, .radius = model->radius};
    if (model->shape == TULLE_SHAPE_MESH) {
        shape.vertex_count = vertex_count_of(found);
        shape.positions = model->mesh.positions;
        shape.triangle_count = triangle_count_of(found);
        shape.triangles = model->mesh.triangles;
        shape.uvs = model->mesh.uvs;
    }
    v3_put(shape.point, 0, model->point);
    v3_put(shape.normal, 0, model->normal);
    v3_put(shape.end, 0, model->end);
    v3_put(shape.half_size, 0, model->half_size);
    tl_give_def(&shape, sizeof shape, def, def->size);
    return TULLE_OK;
}

tulle_status tulle_get_transform(const tulle_world *world, tulle_object object, double rows[12],
                                 tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    REQUIRE(rows, error);
    struct affine now = tl_transform_at(&found->model.motion, world->contents.time);
    tl_affine_write(&now, rows);
    return TULLE_OK;
}

tulle_status tulle_get_pinned(const tulle_world *world, tulle_object body, size_t first,
                              size_t count, bool *pinned, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_body(world, body, &found, error));
    TRY(tl_check_range(found, first, count, error));
    REQUIRE(pinned, error);
    for (size_t i = 0; i < count; i++)
        pinned[i] = pin_motion_of(found, first + i) != NULL;
    return TULLE_OK;
}

static tulle_status colour_boundary(struct placement at, const struct object *solid,
                                    struct pool *scratch, int32_t *colors, tulle_error *error)
{
    int32_t *of_tets = TAKE(scratch, int32_t, tet_count_of(solid));
    if (!of_tets)
        return OUT_OF_MEMORY(error);
    TRY(tl_solver_colours(at.solver, at.model, at.object, of_tets, error));
    for (size_t tet = 0; tet < tet_count_of(solid); tet++)
        for (unsigned sides = solid->boundary_sides[tet]; sides; sides &= sides - 1)
            *colors++ = of_tets[tet];
    return TULLE_OK;
}

tulle_status tulle_get_constraint_colors(tulle_world *world, tulle_object body, int32_t *colors,
                                         tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_body(world, body, &found, error));
    TRY(tl_check_present(found, error));
    REQUIRE(colors, error);
    struct placement at;
    TRY(tl_world_find(world, found, &at, error));
    for (size_t i = 0; i < triangle_count_of(found); i++)
        colors[i] = -1;
    if (found->model.is_cloth)
        return tl_solver_colours(at.solver, at.model, at.object, colors, error);
    struct pool scratch = {0};
    tulle_status status = colour_boundary(at, found, &scratch, colors, error);
    tl_pool_free(&scratch);
    return status;
}

/* All the bodies that are present, or all such mesh colliders, as one mesh. */
static tulle_status join(tulle_world *world, bool bodies, struct pool *pool, struct raw_mesh *mesh,
                         tulle_error *error)
{
    const struct contents *contents = &world->contents;
    size_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < contents->object_count; i++) {
        vertices += vertex_count_of(&contents->objects[i]);
        triangles += triangle_count_of(&contents->objects[i]);
    }
    TRY(tl_check_count("the world", "its count of triangles", triangles, 0, MOST_ELEMENTS, error));
    double *positions = TAKE(pool, double, 3 * vertices);
    uint32_t *corners = TAKE(pool, uint32_t, 3 * triangles);
    if (!positions || !corners)
        return OUT_OF_MEMORY(error);
    *mesh = (struct raw_mesh){.positions = positions, .triangles = corners};
    for (size_t i = 0; i < contents->object_count; i++) {
        const struct object *object = &contents->objects[i];
        if (object->is_away || is_body(&object->model) != bodies || !vertex_count_of(object))
            continue;
        TRY(tl_world_read(world, object, QUANTITY_POSITION, 0, vertex_count_of(object),
                          positions + 3 * (size_t)mesh->vertex_count, error));
        for (size_t corner = 0; corner < 3 * triangle_count_of(object); corner++)
            *corners++ = (uint32_t)mesh->vertex_count + object->model.mesh.triangles[corner];
        mesh->vertex_count += object->model.mesh.vertex_count;
        mesh->triangle_count += object->model.mesh.triangle_count;
    }
    return TULLE_OK;
}

static tulle_status find_intersections(tulle_world *world, struct pool *pool,
                                       struct intersection_points *found, tulle_error *error)
{
    struct raw_mesh bodies, colliders;
    TRY(join(world, true, pool, &bodies, error));
    TRY(join(world, false, pool, &colliders, error));
    bool done = tl_locate_intersections(&bodies, &bodies, found) &&
                tl_locate_intersections(&bodies, &colliders, found) &&
                tl_locate_intersections(&colliders, &bodies, found);
    return done ? TULLE_OK : OUT_OF_MEMORY(error);
}

tulle_status tulle_world_find_crossings(tulle_world *world, double *points, size_t room,
                                        size_t *count, tulle_error *error)
{
    REQUIRE(world, error);
    REQUIRE(count, error);
    if (room > 0)
        REQUIRE(points, error);
    struct pool pool = {0};
    struct intersection_points found = {points, room, 0};
    tulle_status status = find_intersections(world, &pool, &found, error);
    tl_pool_free(&pool);
    *count = found.count;
    return status;
}
