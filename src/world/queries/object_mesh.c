#include "world/queries/object_mesh.h"

#include "world/character/skin.h"

/* A capsule is rings of latitude, from one pole to the other. */
enum { SPOKES = 16, CAP_RINGS = 5, RINGS = 2 * CAP_RINGS };
enum { CAPSULE_VERTICES = RINGS * SPOKES, CAPSULE_TRIANGLES = 2 * (RINGS - 1) * SPOKES };

struct ball {
    v3 centre; /* in the bind pose */
    double radius;
    struct affine transform; /* from the bind pose to the world */
};

static void place_capsule(const struct ball *ends, double *positions)
{
    v3 made = v3_unit(v3_sub(ends[1].centre, ends[0].centre));
    v3 centres[2] = {affine_point(&ends[0].transform, ends[0].centre),
                     affine_point(&ends[1].transform, ends[1].centre)};
    bool is_ball = v3_length(made) == 0;
    made = is_ball ? (v3){0, 1, 0} : made;
    v3 axis = v3_unit(is_ball ? affine_direction(&ends[0].transform, made)
                              : v3_sub(centres[1], centres[0]));
    v3 aside = v3_cross(made, fabs(made.x) < 0.5 ? (v3){1, 0, 0} : (v3){0, 1, 0});
    v3 second = v3_unit(v3_cross(axis, affine_direction(&ends[0].transform, aside)));
    v3 first = v3_cross(second, axis);
    for (int ring = 0; ring < RINGS; ring++) {
        int end = ring / CAP_RINGS;
        double latitude = (ring - end - (CAP_RINGS - 1)) * M_PI / 2 / (CAP_RINGS - 1);
        for (int spoke = 0; spoke < SPOKES; spoke++) {
            double turn = 2 * M_PI * spoke / SPOKES;
            v3 out = v3_add(v3_scale(first, cos(turn)), v3_scale(second, sin(turn)));
            v3 way = v3_add(v3_scale(out, cos(latitude)), v3_scale(axis, sin(latitude)));
            v3_put(positions, (size_t)ring * SPOKES + spoke,
                   v3_add(centres[end], v3_scale(way, ends[end].radius)));
        }
    }
}

static void list_capsule(uint32_t first, uint32_t *corners)
{
    for (uint32_t at = 0; at < (RINGS - 1) * SPOKES; at++) {
        uint32_t next = at - at % SPOKES + (at + 1) % SPOKES;
        const uint32_t quad[] = {at, next, next + SPOKES, at, next + SPOKES, at + SPOKES};
        for (size_t k = 0; k < COUNT_OF(quad); k++)
            *corners++ = first + quad[k];
    }
}

static struct ball end_of(const struct model_object *model, size_t end, const struct affine *keys)
{
    if (model->shape != TULLE_SHAPE_MESH)
        return (struct ball){end && model->shape == TULLE_SHAPE_CAPSULE ? model->end : model->point,
                             model->radius, *keys};
    struct affine skin = tl_skin_transform(model, end, 0);
    return (struct ball){tl_bind_place(model, end), model->rig.radii[end],
                         tl_affine_product(keys, &skin)};
}

static tulle_status mesh_capsules(const struct model_object *model, size_t count, double time,
                                  struct pool *pool, struct raw_mesh *mesh, tulle_error *error)
{
    double *positions = TAKE(pool, double, 3 * count * CAPSULE_VERTICES);
    uint32_t *corners = TAKE(pool, uint32_t, 3 * count * CAPSULE_TRIANGLES);
    if (!positions || !corners)
        return OUT_OF_MEMORY(error);
    struct affine keys = tl_transform_at(&model->motion, time);
    for (size_t i = 0; i < count; i++) {
        struct ball ends[2] = {end_of(model, 2 * i, &keys), end_of(model, 2 * i + 1, &keys)};
        place_capsule(ends, positions + 3 * i * CAPSULE_VERTICES);
        list_capsule((uint32_t)(i * CAPSULE_VERTICES), corners + 3 * i * CAPSULE_TRIANGLES);
    }
    *mesh = (struct raw_mesh){.vertex_count = (int)(count * CAPSULE_VERTICES),
                              .triangle_count = (int)(count * CAPSULE_TRIANGLES),
                              .positions = positions,
                              .triangles = corners};
    return TULLE_OK;
}

tulle_status tl_take_object_mesh(tulle_world *world, tulle_object handle, bool is_new,
                                 struct pool *pool, struct raw_mesh *mesh, tulle_error *error)
{
    struct object *object = NULL;
    *mesh = (struct raw_mesh){0};
    if (tl_find_object(world, handle, &object, NULL) != TULLE_OK)
        return TULLE_OK;
    const struct model_object *model = &object->model;
    double time = tulle_world_time(world);
    bool is_round = model->shape == TULLE_SHAPE_SPHERE || model->shape == TULLE_SHAPE_CAPSULE;
    if (is_round || capsule_count_of(model) > 0)
        return mesh_capsules(model, is_round ? 1 : (size_t)capsule_count_of(model), time, pool,
                             mesh, error);
    size_t count = (size_t)model->mesh.vertex_count;
    double *positions = TAKE(pool, double, 3 * count);
    if (!positions)
        return OUT_OF_MEMORY(error);
    *mesh = model->mesh;
    mesh->positions = positions;
    if (!is_new && vertex_count_of(object) > 0)
        return tulle_get_positions(world, handle, 0, count, positions, error);
    for (size_t v = 0; v < count; v++)
        v3_put(positions, v, tl_placed_vertex(model, v, time));
    return TULLE_OK;
}

tulle_status tl_view_rest_mesh(const tulle_world *world, tulle_object body, struct raw_mesh *mesh,
                               tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_body(world, body, &found, error));
    *mesh = found->model.mesh;
    return TULLE_OK;
}
