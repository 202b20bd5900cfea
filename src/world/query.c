/* Closest points and rays, on a copy of where some objects stood. */
#include "base/check.h"
#include "kernels/character/cone.h"
#include "mesh/nearest.h"
#include "solver/drive.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>
#include <tulle/query.h>

#define LABEL "query"
#define ALL_KINDS (TULLE_ON_CLOTH | TULLE_ON_COLLIDER | TULLE_ON_SOFTBODY)
enum { RAY_STEPS = 100 };

struct subject {
    tulle_object handle;
    bool is_mesh, is_cone;
    struct raw_mesh mesh;
    struct nearest_tree tree;
    double *radii, widest; /* of a rope */
    quad shape[SHAPE_ROWS];
    struct cone cone;
};

struct tulle_query {
    struct pool pool;
    struct subject *subjects;
    size_t count;
};

void tulle_init_query_def(tulle_query_def *def, size_t size)
{
    tulle_query_def defaults = {.kinds = ALL_KINDS};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

/* Each capsule of a collision body is a subject of its own. */
static void add_cones(const struct object *body, double time, tulle_query *query)
{
    struct affine keys = tl_transform_at(&body->model.motion, time);
    for (size_t c = 0; c < (size_t)capsule_count_of(&body->model); c++) {
        v3 points[2];
        for (size_t k = 0; k < 2; k++)
            points[k] = affine_point(&keys, tl_skinned_place(&body->model, 2 * c + k, 0));
        quad ends[2];
        tl_put_capsule(points, body->model.rig.radii + 2 * c, ends, ends + 1);
        const vec4 balls[2] = {into_lanes(ends), into_lanes(ends + 1)};
        query->subjects[query->count++] = (struct subject){
            .handle = body->handle, .is_cone = true, .cone = cone_of(balls, balls)};
    }
}

static bool add_radii(const struct object *rope, double time, struct pool *pool,
                      struct subject *subject)
{
    const struct setting *thickness = &rope->settings[ATTRIBUTE_THICKNESS];
    const tulle_attribute *row = tulle_attribute_at(ATTRIBUTE_THICKNESS);
    subject->radii = TAKE(pool, double, vertex_count_of(rope));
    for (size_t v = 0; subject->radii && v < vertex_count_of(rope); v++) {
        double diameter = 0;
        tl_setting_sample(thickness, row, time, setting_is_list(thickness, row) ? v : 0, 1,
                          &diameter);
        subject->radii[v] = diameter / 2;
        subject->widest = fmax(subject->widest, diameter / 2);
    }
    return subject->radii != NULL;
}

static tulle_status add_subject(tulle_world *world, const struct object *object,
                                const double *given, tulle_query *query, tulle_error *error)
{
    bool has_capsules = capsule_count_of(&object->model) > 0;
    if (given && (has_capsules || object->model.shape != TULLE_SHAPE_MESH))
        return REFUSE(error, "%s: it is no mesh, so it takes no positions", object->label);
    if (has_capsules) {
        add_cones(object, world->contents.time, query);
        return TULLE_OK;
    }
    struct subject *subject = &query->subjects[query->count++];
    subject->handle = object->handle;
    subject->is_mesh = object->model.shape == TULLE_SHAPE_MESH;
    if (!subject->is_mesh) {
        tl_place_shape(&object->model, world->contents.time, (v3){0, 0, 0}, subject->shape);
        subject->shape[SHAPE_SURFACE].z = object->model.shape == TULLE_SHAPE_PLANE;
        return TULLE_OK;
    }
    size_t vertices = vertex_count_of(object), triangles = triangle_count_of(object);
    double *positions = TAKE(&query->pool, double, 3 * vertices);
    uint32_t *corners = TAKE(&query->pool, uint32_t, 3 * triangles);
    if (!positions || !corners ||
        (object->is_rope && !add_radii(object, world->contents.time, &query->pool, subject)))
        return OUT_OF_MEMORY(error);
    if (triangles == 0)
        return TULLE_OK;
    memcpy(corners, object->model.mesh.triangles, 3 * triangles * sizeof *corners);
    if (given)
        memcpy(positions, given, 3 * vertices * sizeof *positions);
    TRY(given ? tl_check_vertices(object->label, "the position", given, 0, vertices, error)
              : tl_world_read(world, object, QUANTITY_POSITION, 0, vertices, positions, error));
    subject->mesh = (struct raw_mesh){.vertex_count = (int)vertices,
                                      .triangle_count = (int)triangles,
                                      .positions = positions,
                                      .triangles = corners};
    return tl_nearest_prepare(&query->pool, &subject->mesh, &subject->tree) ? TULLE_OK
                                                                            : OUT_OF_MEMORY(error);
}

static tulle_status find_listed(tulle_world *world, const tulle_query_def *def, size_t index,
                                struct object **object, tulle_error *error)
{
    if (def->objects)
        return tl_find_object(world, def->objects[index], object, error);
    *object = &world->contents.objects[index];
    return TULLE_OK;
}

static tulle_status add_subjects(tulle_world *world, const tulle_query_def *def, tulle_query *query,
                                 tulle_error *error)
{
    size_t count = def->objects ? def->object_count : world->contents.object_count;
    TRY(tl_check_count(LABEL, "object_count", count, 0, MOST_ELEMENTS, error));
    if (def->positions && (!def->objects || count != 1))
        return REFUSE(error, LABEL ": `positions` takes exactly one object in `objects`");
    size_t room = count;
    for (size_t i = 0; i < count; i++) {
        struct object *object = NULL;
        TRY(find_listed(world, def, i, &object, error));
        room += (size_t)capsule_count_of(&object->model);
    }
    query->subjects = TAKE(&query->pool, struct subject, room);
    if (!query->subjects)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        struct object *object = NULL;
        TRY(find_listed(world, def, i, &object, error));
        if (def->objects || ((object->owner & def->kinds) && !object->is_away))
            TRY(add_subject(world, object, def->positions, query, error));
    }
    return TULLE_OK;
}

tulle_status tulle_query_create(tulle_world *world, const tulle_query_def *def, tulle_query **query,
                                tulle_error *error)
{
    REQUIRE(world, error);
    REQUIRE(query, error);
    *query = NULL;
    tulle_query_def ours = tulle_default_query_def();
    TRY(def ? tl_take_def("tulle_query_def", def, &ours, sizeof ours, error) : TULLE_OK);
    tulle_query *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    tulle_status status = add_subjects(world, &ours, made, error);
    if (status == TULLE_OK)
        *query = made;
    else
        tulle_query_destroy(made);
    return status;
}

void tulle_query_destroy(tulle_query *query)
{
    if (query)
        tl_pool_free(&query->pool);
    free(query);
}

/* Negative inside. */
static double height_over(const struct subject *shape, v3 point, v3 *normal)
{
    vec3 place = vec(point.x, point.y, point.z);
    struct shape_contact contact =
        shape->is_cone ? cone_contact(&shape->cone, place) : shape_contact_of(shape->shape, place);
    *normal = (v3){contact.normal.x, contact.normal.y, contact.normal.z};
    return contact.distance;
}

/* From outside. Newton's method cannot overshoot, because every shape is convex. */
static double ray_entry(const struct subject *shape, v3 from, v3 way)
{
    double gone = 0;
    for (int step = 0; step < RAY_STEPS; step++) {
        v3 normal, point = v3_add(from, v3_scale(way, gone));
        double height = height_over(shape, point, &normal), closing = -v3_dot(normal, way);
        if (height <= 1e-13 * (1 + v3_length(point)))
            return gone;
        if (closing <= 0)
            break;
        gone += height / closing;
    }
    return INFINITY;
}

/* A ray that starts inside leaves where one from beyond the shape would enter. */
static double ray_to_shape(const struct subject *shape, v3 from, v3 way)
{
    v3 normal;
    double height = height_over(shape, from, &normal);
    if (height >= 0)
        return ray_entry(shape, from, way);
    if (shape->shape[SHAPE_SURFACE].z != 0)
        return v3_dot(normal, way) > 0 ? -height / v3_dot(normal, way) : INFINITY;
    quad size = shape->shape[SHAPE_SIZE];
    const vec4 *ends = shape->cone.end;
    double beyond = 2 * (shape->is_cone ? norm(minus(ends[1].v, ends[0].v)) + ends[0].w + ends[1].w
                                        : size.x + size.y + size.z + size.w);
    return fabs(beyond - ray_entry(shape, v3_add(from, v3_scale(way, beyond)), v3_scale(way, -1)));
}

/* `way` is a ray's unit direction, or NULL. These two improve on `hit` where they can. */
static void ask_shape(const struct subject *subject, v3 point, const v3 *way, tulle_hit *hit)
{
    v3 normal;
    double distance =
        way ? ray_to_shape(subject, point, *way) : fabs(height_over(subject, point, &normal));
    if (!(distance < hit->distance))
        return;
    point = way ? v3_add(point, v3_scale(*way, distance)) : point;
    double height = height_over(subject, point, &normal);
    *hit = (tulle_hit){.found = true,
                       .object = subject->handle,
                       .triangle = TULLE_NO_TRIANGLE,
                       .distance = distance};
    v3_put(hit->point, 0, v3_sub(point, v3_scale(normal, height)));
    v3_put(hit->normal, 0, normal);
}

static void ask_mesh(const struct subject *subject, const tulle_probe *probe, const v3 *way,
                     tulle_hit *hit)
{
    bool excludes = probe->excluded && probe->excluded_of.generation == subject->handle.generation;
    struct nearest_limits limits = {hit->distance, probe->excluded,
                                    excludes ? probe->excluded_count : 0, subject->radii,
                                    subject->widest};
    v3 from = v3_at(probe->point, 0), corners[3], point = {0, 0, 0};
    struct mesh_point found = way ? tl_first_hit(&subject->tree, from, *way, &limits)
                                  : tl_nearest_within(&subject->tree, from, &limits);
    if (found.triangle < 0)
        return;
    *hit = (tulle_hit){.found = true,
                       .object = subject->handle,
                       .triangle = (uint32_t)found.triangle,
                       .distance = found.distance};
    for (int k = 0; k < 3; k++) {
        hit->vertices[k] = subject->mesh.triangles[3 * (size_t)found.triangle + k];
        hit->weights[k] = found.weights[k];
        corners[k] = v3_at(subject->mesh.positions, hit->vertices[k]);
        point = v3_add(point, v3_scale(corners[k], found.weights[k]));
    }
    v3_put(hit->point, 0, point);
    if (!subject->radii)
        v3_put(hit->normal, 0,
               v3_unit(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]))));
}

static tulle_hit answer(const tulle_query *query, const tulle_probe *probe, bool is_ray)
{
    v3 direction = v3_unit(v3_at(probe->direction, 0));
    const v3 *way = is_ray ? &direction : NULL;
    tulle_hit hit = {.distance = probe->max_distance > 0 ? probe->max_distance : INFINITY};
    for (size_t i = 0; i < query->count; i++) {
        const struct subject *subject = &query->subjects[i];
        if (!subject->is_mesh)
            ask_shape(subject, v3_at(probe->point, 0), way, &hit);
        else if (subject->mesh.triangle_count > 0)
            ask_mesh(subject, probe, way, &hit);
    }
    return hit.found ? hit : (tulle_hit){0};
}

static tulle_status check_probe(const tulle_probe *probe, size_t index, bool is_ray,
                                tulle_error *error)
{
    double length = v3_length(v3_at(probe->direction, 0));
    if (!(v3_length(v3_at(probe->point, 0)) <= 2 * MOST_METRES))
        return REFUSE(error, "probe %zu: its point (%g, %g, %g) is out of range", index,
                      probe->point[0], probe->point[1], probe->point[2]);
    if (!(probe->max_distance >= 0))
        return REFUSE(error, "probe %zu: max_distance is %g; it must be 0 or more", index,
                      probe->max_distance);
    if (is_ray && !(length > 0 && isfinite(length)))
        return REFUSE(error, "probe %zu: its direction has the length %g", index, length);
    if (probe->excluded && probe->excluded_count > 0 && probe->excluded_of.generation == 0)
        return REFUSE(error, "probe %zu: it excludes triangles, but `excluded_of` names no object",
                      index);
    return TULLE_OK;
}

static tulle_status answer_all(const tulle_query *query, const tulle_probe *probes, size_t count,
                               bool is_ray, tulle_hit *hits, tulle_error *error)
{
    REQUIRE(query, error);
    if (count == 0)
        return TULLE_OK;
    REQUIRE(probes, error);
    REQUIRE(hits, error);
    for (size_t i = 0; i < count; i++)
        TRY(check_probe(&probes[i], i, is_ray, error));
    for (size_t i = 0; i < count; i++)
        hits[i] = answer(query, &probes[i], is_ray);
    return TULLE_OK;
}

tulle_status tulle_query_closest(const tulle_query *query, const tulle_probe *probes, size_t count,
                                 tulle_hit *hits, tulle_error *error)
{
    return answer_all(query, probes, count, false, hits, error);
}

tulle_status tulle_query_rays(const tulle_query *query, const tulle_probe *probes, size_t count,
                              tulle_hit *hits, tulle_error *error)
{
    return answer_all(query, probes, count, true, hits, error);
}
