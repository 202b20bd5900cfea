/* Cuts, tears and stitching divide triangles within the rest shape, and filling a surface follows
 * it closely. So each triangle takes its appearance from the file's triangle that it rests on,
 * and the solver carries none. */
#include "scene/objects/appearance.h"

#include "base/check.h"
#include "mesh/buckets.h"
#include "mesh/spatial/nearest.h"
#include "scene/objects/finish.h"
#include "scene/objects/render.h"
#include "scene/scene.h"

struct tracing {
    const struct raw_mesh *source;
    bool shares_vertices;   /* a cloth keeps its file's, under their numbers */
    const double *rest;     /* of the body's vertices */
    struct buckets corners; /* of the source, at each vertex */
    struct bvh tree;
    int *near;
};

/* The source's triangle with these very vertices, or -1. */
static int find_same(const struct tracing *tracing, const uint32_t vertices[3])
{
    if (!tracing->shares_vertices || vertices[0] >= (uint32_t)tracing->source->vertex_count)
        return -1;
    for (int i = 0; i < bucket_size(&tracing->corners, (int)vertices[0]); i++) {
        int triangle = bucket_items(&tracing->corners, (int)vertices[0])[i] / 3;
        if (memcmp(tracing->source->triangles + 3 * (size_t)triangle, vertices,
                   sizeof(uint32_t[3])) == 0)
            return triangle;
    }
    return -1;
}

/* Layers may lie on each other, as a lining or a pocket does. Of the triangles that are nearly as
 * near as the nearest, those that face the same way come first, and then those that share a
 * vertex. */
static int find_under(const struct tracing *tracing, const uint32_t vertices[3],
                      const v3 corners[3])
{
    const struct raw_mesh *source = tracing->source;
    v3 center = v3_scale(v3_add(corners[0], v3_add(corners[1], corners[2])), 1.0 / 3);
    v3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    struct mesh_point nearest = tl_nearest_point(&tracing->tree, center);
    if (!tracing->shares_vertices)
        return nearest.triangle;
    double slack = 0.05 * sqrt(v3_length(normal)), least = INFINITY;
    int count = tl_triangles_near(&tracing->tree, center, nearest.distance + slack, tracing->near);
    for (int i = 0; i < count; i++) {
        int triangle = tracing->near[i];
        bool shares = false;
        for (size_t k = 0; k < 9; k++)
            shares |= source->triangles[3 * (size_t)triangle + k / 3] == vertices[k % 3];
        v3 own = triangle_area_normal(source, triangle);
        double cost = tl_nearest_in_triangle(source, triangle, center).distance +
                      (v3_dot(own, normal) < 0 ? 2 * slack : 0) + (shares ? 0 : 0.01 * slack);
        if (cost < least) {
            least = cost;
            nearest.triangle = triangle;
        }
    }
    return nearest.triangle;
}

static struct origin trace(const struct tracing *tracing, const tulle_surface *surface,
                           size_t index)
{
    uint32_t vertices[3];
    v3 corners[3];
    for (size_t k = 0; k < 3; k++) {
        vertices[k] = surface->body_vertices[surface->triangles[3 * index + k]];
        corners[k] = v3_at(tracing->rest, vertices[k]);
    }
    int triangle = find_same(tracing, vertices);
    if (triangle >= 0)
        return (struct origin){(uint32_t)triangle, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    triangle = find_under(tracing, vertices, corners);
    struct origin origin = {.triangle = (uint32_t)triangle};
    for (size_t k = 0; k < 3; k++) {
        struct mesh_point place = tl_nearest_in_triangle(tracing->source, triangle, corners[k]);
        for (size_t i = 0; i < 3; i++)
            origin.weights[k][i] = (float)place.weights[i];
    }
    return origin;
}

/* A solid's triangle may span many of the file's, so each corner has its own nearest point. */
static void sample_corners(const struct tracing *tracing, const struct appearance *source,
                           const tulle_surface *surface, struct appearance *made)
{
    size_t width = values_a_corner(source);
    for (size_t corner = 0; width > 0 && corner < 3 * surface->triangle_count; corner++) {
        float *values = made->corner_values + corner * width;
        if (!source->has_colors || surface->kinds[corner / 3] != TULLE_FACE_OUTER) {
            for (size_t i = 0; source->has_colors && i < 3; i++)
                values[i] = 1;
            continue;
        }
        struct mesh_point place = tl_nearest_point(
            &tracing->tree,
            v3_at(tracing->rest, surface->body_vertices[surface->triangles[corner]]));
        const float *from = source->corner_values + 3 * width * (size_t)place.triangle;
        for (size_t i = 0; i < 3; i++)
            values[i] = (float)(place.weights[0] * from[i] + place.weights[1] * from[width + i] +
                                place.weights[2] * from[2 * width + i]);
    }
}

static bool follow_source(const struct object_spec *body, const double *rest,
                          const tulle_surface *surface, struct pool *scratch)
{
    struct object_appearance *own = body->appearance;
    const struct raw_mesh *source = &own->source;
    struct origin *origins = TAKE(scratch, struct origin, surface->triangle_count);
    struct tracing tracing = {.source = source,
                              .shares_vertices = body->shown.is_cloth,
                              .rest = rest,
                              .near = TAKE(scratch, int, (size_t)source->triangle_count)};
    bool varies = source->triangle_count > 0 &&
                  (own->of_source.material_count > 1 || values_a_corner(&own->of_source) > 0);
    if (!origins || !tracing.near ||
        (varies &&
         (!tl_bvh_build(scratch, source, &tracing.tree) ||
          !tl_buckets_fill(scratch, (const int *)source->triangles, 3 * source->triangle_count,
                           source->vertex_count, &tracing.corners))))
        return false;
    for (size_t i = 0; varies && i < surface->triangle_count; i++)
        if (surface->kinds[i] == TULLE_FACE_OUTER)
            origins[i] = trace(&tracing, surface, i);
    if (!tl_appearance_at(&own->of_source, origins, surface->triangle_count, &own->pool,
                          &own->of_surface))
        return false;
    if (varies && body->shown.is_softbody)
        sample_corners(&tracing, &own->of_source, surface, &own->of_surface);
    return true;
}

static void follow_regions(struct object_appearance *own, const tulle_surface *surface)
{
    for (size_t i = 0; own->regions && i < surface->triangle_count; i++) {
        if (surface->kinds[i] < own->first_kind)
            continue;
        size_t low = 0;
        for (size_t high = own->region_count; high - low > 1;) {
            size_t middle = (low + high) / 2;
            *(own->regions[middle] <= surface->regions[i] ? &low : &high) = middle;
        }
        size_t kinds = (size_t)(surface->kinds[i] - own->first_kind);
        own->of_surface.face_materials[i] =
            (uint32_t)(own->first_region_material + kinds * own->region_count + low);
    }
}

tulle_status tl_appearance_of_surface(const tulle_world *world, const struct object_spec *body,
                                      const tulle_surface *surface,
                                      const struct appearance **appearance, tulle_error *error)
{
    struct object_appearance *own = body->appearance;
    *appearance = &own->of_surface;
    if (own->revision == surface->revision && own->triangle_count == surface->triangle_count)
        return TULLE_OK;
    tulle_object_def shape = tulle_default_object_def();
    TRY(tulle_get_shape(world, body->shown.handle, &shape, error));
    tl_pool_free(&own->pool);
    own->shown = (tulle_appearance){0};
    own->revision = 0;
    struct pool scratch = {0};
    bool done = follow_source(body, shape.positions, surface, &scratch);
    tl_pool_free(&scratch);
    if (!done)
        return OUT_OF_MEMORY(error);
    follow_regions(own, surface);
    own->revision = surface->revision;
    own->triangle_count = surface->triangle_count;
    return TULLE_OK;
}

static tulle_status show(struct object_appearance *own, const struct appearance *appearance,
                         const double *uvs, size_t count, const tulle_appearance **shown,
                         tulle_error *error)
{
    if (!own->shown.materials &&
        !tl_show_appearance(appearance, uvs, count, &own->pool, &own->shown))
        return OUT_OF_MEMORY(error);
    *shown = &own->shown;
    return TULLE_OK;
}

static tulle_status show_finish(tulle_world *world, const struct object_spec *cloth,
                                const tulle_appearance **shown, tulle_error *error)
{
    struct finish *finish = cloth->render->finish;
    TRY(tl_update_finish(world, cloth, error));
    *shown = &finish->shown;
    return finish->shown.materials ||
                   tl_show_appearance(&finish->appearance, finish->surface.uvs,
                                      finish->surface.triangle_count, &finish->pool, &finish->shown)
               ? TULLE_OK
               : OUT_OF_MEMORY(error);
}

tulle_status tulle_scene_get_appearance(tulle_scene *scene, size_t index, bool of_render,
                                        const tulle_appearance **appearance, tulle_error *error)
{
    REQUIRE(scene, error);
    REQUIRE(appearance, error);
    if (index >= scene->spec.object_count)
        return REFUSE(error, "there is no objects[%zu]", index);
    const struct object_spec *object = &scene->spec.objects[index];
    if (of_render && !object->render)
        return REFUSE(error, "objects[%zu] has no render mesh", index);
    if (of_render && object->render->finish)
        return show_finish(scene->world, object, appearance, error);
    const struct object_spec *meshed = of_render ? &object->render->fine : object;
    struct object_appearance *own = meshed->appearance;
    if (of_render || !is_body(object))
        return show(own, &own->of_source, meshed->def.uvs, meshed->def.triangle_count, appearance,
                    error);
    uint64_t revision = 0;
    TRY(tulle_get_revision(scene->world, object->shown.handle, &revision, error));
    *appearance = &own->shown;
    if (own->shown.materials && own->revision == revision)
        return TULLE_OK;
    const tulle_surface *surface = NULL;
    const struct appearance *of_surface = NULL;
    TRY(tulle_get_surface(scene->world, object->shown.handle, 0, &surface, error));
    TRY(tl_appearance_of_surface(scene->world, object, surface, &of_surface, error));
    return show(own, of_surface, surface->uvs, surface->triangle_count, appearance, error);
}
