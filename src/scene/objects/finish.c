#include "scene/objects/finish.h"

#include "base/check.h"
#include "mesh/tets/boundary.h"
#include "scene/objects/clearance.h"
#include "scene/objects/render.h"
#include "world/queries/object_mesh.h"

struct builder {
    const struct subdivision *subdivision;
    uint32_t *triangles;
    struct origin *origins; /* in the cloth's triangles */
    size_t count;
};

/* Each corner is one of a finest triangle's, from 0 to 2 on the front and from 3 to 5 on the back.
 */
static void add_triangle(struct builder *builder, int triangle, const int corners[3])
{
    const struct level *level = finest_level(builder->subdivision);
    struct origin *origin = &builder->origins[builder->count];
    float weights[3][3];
    int first = tl_place_triangle(builder->subdivision, triangle, weights);
    origin->triangle = (uint32_t)builder->subdivision->user_triangle[first];
    for (size_t k = 0; k < 3; k++) {
        builder->triangles[3 * builder->count + k] =
            level->corners[3 * triangle + corners[k] % 3] +
            (uint32_t)(corners[k] / 3 * level->vertex_count);
        memcpy(origin->weights[k], weights[corners[k] % 3], sizeof *weights);
    }
    builder->count++;
}

static size_t first_rim_of(const struct finish *finish)
{
    return (finish->is_solid ? 2 : 1) *
           (size_t)finest_level(&finish->smooth.subdivision)->triangle_count;
}

static bool list_triangles(struct finish *finish, struct pool *scratch, struct builder *builder)
{
    const struct level *level = finest_level(&finish->smooth.subdivision);
    size_t count = first_rim_of(finish);
    for (int side = 0; finish->is_solid && side < 3 * level->triangle_count; side++)
        count += level->twins[side] < 0 ? 2 : 0;
    *builder =
        (struct builder){&finish->smooth.subdivision, TAKE(&finish->pool, uint32_t, 3 * count),
                         TAKE(scratch, struct origin, count), 0};
    if (!builder->triangles || !builder->origins)
        return false;
    for (int t = 0; t < level->triangle_count; t++)
        add_triangle(builder, t, (const int[]){0, 1, 2});
    for (int t = 0; finish->is_solid && t < level->triangle_count; t++)
        add_triangle(builder, t, (const int[]){3, 5, 4});
    for (int side = 0; finish->is_solid && side < 3 * level->triangle_count; side++) {
        int from = side % 3, to = (side + 1) % 3;
        if (level->twins[side] >= 0)
            continue;
        add_triangle(builder, side / 3, (const int[]){to, from, from + 3});
        add_triangle(builder, side / 3, (const int[]){to, from + 3, to + 3});
    }
    return true;
}

static void interpolate_uvs(const double *given, const struct builder *builder, double *uvs)
{
    for (size_t i = 0; i < 6 * builder->count; i++) {
        const struct origin *origin = &builder->origins[i / 6];
        const float *weights = origin->weights[i / 2 % 3];
        const double *from = given + 6 * (size_t)origin->triangle + i % 2;
        uvs[i] = weights[0] * from[0] + weights[1] * from[2] + weights[2] * from[4];
    }
}

static void find_nearest_vertices(const tulle_surface *cloth, const struct builder *builder,
                                  uint32_t *nearest)
{
    for (size_t i = 0; i < 3 * builder->count; i++) {
        const struct origin *origin = &builder->origins[i / 3];
        const float *weights = origin->weights[i % 3];
        size_t best = weights[1] > weights[0];
        best = weights[2] > weights[best] ? 2 : best;
        nearest[builder->triangles[i]] = cloth->triangles[3 * (size_t)origin->triangle + best];
    }
}

static bool build(struct finish *finish, const tulle_surface *cloth,
                  const struct appearance *appearance, struct pool *scratch)
{
    struct pool *pool = &finish->pool;
    struct builder builder;
    if (!list_triangles(finish, scratch, &builder))
        return false;
    size_t count = builder.count,
           vertices =
               (finish->is_solid ? 2 : 1) * (size_t)finest_level(builder.subdivision)->vertex_count;
    uint32_t *nearest = TAKE(pool, uint32_t, vertices);
    double *uvs = cloth->uvs ? TAKE(pool, double, 6 * count) : NULL;
    finish->positions = TAKE(pool, double, 3 * vertices);
    finish->normals = TAKE(pool, double, 9 * count);
    tulle_surface surface = {.revision = cloth->revision,
                             .stamp = cloth->stamp,
                             .vertex_count = vertices,
                             .body_vertices = nearest,
                             .positions = finish->positions,
                             .triangle_count = count,
                             .triangles = builder.triangles,
                             .normals = finish->normals,
                             .uvs = uvs,
                             .regions = TAKE(pool, int32_t, count),
                             .kinds = TAKE(pool, uint8_t, count)};
    if (pool->failed ||
        !tl_appearance_at(appearance, builder.origins, count, pool, &finish->appearance))
        return false;
    if (uvs)
        interpolate_uvs(cloth->uvs, &builder, uvs);
    find_nearest_vertices(cloth, &builder, nearest);
    finish->surface = surface;
    return true;
}

tulle_status tl_update_finish(tulle_world *world, const struct object_spec *cloth,
                              tulle_error *error)
{
    struct finish *finish = cloth->render->finish;
    uint64_t revision = 0;
    TRY(tulle_get_revision(world, cloth->shown.handle, &revision, error));
    if (finish->surface.positions && finish->surface.revision == revision)
        return TULLE_OK;
    struct raw_mesh rest;
    TRY(tl_view_rest_mesh(world, cloth->shown.handle, &rest, error));
    const tulle_surface *surface = NULL;
    const struct appearance *appearance = NULL;
    TRY(tulle_get_surface(world, cloth->shown.handle, 0, &surface, error));
    TRY(tl_appearance_of_surface(world, cloth, surface, &appearance, error));
    if (surface->triangle_count > (size_t)MOST_ELEMENTS >> 2 * cloth->subdivide)
        return REFUSE(error, "\"subdivide\" would make over %d triangles", MOST_ELEMENTS);
    tl_pool_free(&finish->pool);
    *finish = (struct finish){.is_solid = finish->is_solid, .thickness = finish->thickness};
    struct pool scratch = {0};
    bool done =
        tl_smooth_surface_open(&finish->pool, &rest, (int)cloth->subdivide, &finish->smooth) &&
        build(finish, surface, appearance, &scratch);
    tl_pool_free(&scratch);
    return done ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status find_intervals(const struct surroundings *around,
                                   const struct object_spec *cloth, struct pool *scratch,
                                   double **intervals, tulle_error *error)
{
    const struct finish *finish = cloth->render->finish;
    const struct subdivision *subdivision = &finish->smooth.subdivision;
    size_t count = (size_t)finest_level(subdivision)->vertex_count;
    double *thickness = TAKE(scratch, double, count);
    *intervals = TAKE(scratch, double, 2 * count);
    if (!thickness || !*intervals)
        return OUT_OF_MEMORY(error);
    for (int v = 0; finish->is_solid && v < subdivision->levels->vertex_count; v++) {
        thickness[v] = finish->thickness;
        if (finish->thickness == 0)
            TRY(tulle_get(around->world, cloth->shown.handle, "thickness",
                          (size_t)subdivision->user_vertex[v], &thickness[v], error));
    }
    tl_interpolate(subdivision, 1, thickness);
    for (size_t i = 0; i < 2 * count; i++)
        (*intervals)[i] = finish->smooth.heights[i / 2] + (i % 2 ? 0.5 : -0.5) * thickness[i / 2];
    return tl_keep_clear(around, &finish->smooth, NULL, *intervals, error);
}

/* The two sides stand off along the middle surface's own normals, which suit a sharp fold better
 * than the interpolated ones do. */
static tulle_status place_vertices(const struct surroundings *around, const struct finish *finish,
                                   const double *intervals, struct pool *scratch,
                                   tulle_error *error)
{
    const struct smooth_surface *smooth = &finish->smooth;
    const struct level *level = finest_level(&smooth->subdivision);
    size_t count = (size_t)level->vertex_count;
    double *normals = TAKE(scratch, double, 3 * count);
    if (!normals)
        return OUT_OF_MEMORY(error);
    for (size_t v = 0; v < count; v++)
        v3_put(finish->positions, v,
               v3_add(v3_at(smooth->bases, v),
                      v3_scale(v3_at(smooth->normals, v),
                               (intervals[2 * v] + intervals[2 * v + 1]) / 2)));
    if (finish->is_solid)
        tl_level_normals(level, finish->positions, normals);
    for (size_t v = 0; finish->is_solid && v < count; v++) {
        v3 middle = v3_at(finish->positions, v);
        v3 half = v3_scale(v3_at(normals, v), (intervals[2 * v + 1] - intervals[2 * v]) / 2);
        v3_put(finish->positions, v, v3_add(middle, half));
        v3_put(finish->positions, count + v, v3_sub(middle, half));
    }
    const tulle_surface *surface = &finish->surface;
    struct displaced_mesh mesh = {.base_count = level->vertex_count,
                                  .vertex_count = (int)surface->vertex_count,
                                  .triangle_count = (int)surface->triangle_count,
                                  .first_rim = (int)first_rim_of(finish),
                                  .bases = smooth->bases,
                                  .positions = finish->positions,
                                  .triangles = surface->triangles};
    return tl_retract_among(around, &mesh, NULL, error);
}

/* The rims meet the front and the back in hard edges. */
static bool shade(const struct finish *finish, struct pool *scratch)
{
    const tulle_surface *surface = &finish->surface;
    size_t first_rim = first_rim_of(finish);
    v3 *sums = TAKE(scratch, v3, 2 * surface->vertex_count);
    if (!sums)
        return false;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const uint32_t *corners = surface->triangles + 3 * t;
        v3 normal = face_normal(surface->positions, corners);
        for (size_t k = 0; k < 3; k++) {
            v3 *sum = &sums[2 * (size_t)corners[k] + (t >= first_rim)];
            *sum = v3_add(*sum, normal);
        }
    }
    for (size_t i = 0; i < 2 * surface->vertex_count; i++)
        sums[i] = v3_length(sums[i]) > 0 ? v3_unit(sums[i]) : (v3){0, 1, 0};
    for (size_t i = 0; i < 3 * surface->triangle_count; i++)
        v3_put(finish->normals, i, sums[2 * (size_t)surface->triangles[i] + (i / 3 >= first_rim)]);
    return true;
}

/* Those of the cloth under each vertex. */
static void spread_velocities(const struct finish *finish, const double *given, double *velocities)
{
    const struct subdivision *subdivision = &finish->smooth.subdivision;
    size_t count = 3 * (size_t)finest_level(subdivision)->vertex_count;
    for (int v = 0; v < subdivision->levels->vertex_count; v++)
        v3_put(velocities, v, v3_at(given, subdivision->user_vertex[v]));
    tl_interpolate(subdivision, 3, velocities);
    if (finish->is_solid)
        memcpy(velocities + count, velocities, count * sizeof *velocities);
}

static tulle_status shape(const struct surroundings *around, const struct object_spec *cloth,
                          struct pool *scratch, double *velocities, tulle_error *error)
{
    const struct finish *finish = cloth->render->finish;
    tulle_world *world = around->world;
    tulle_object handle = around->cloth;
    size_t count = 0;
    TRY(tulle_count(world, handle, &count, NULL, error));
    double *given = TAKE(scratch, double, 3 * count), *intervals = NULL;
    if (!given)
        return OUT_OF_MEMORY(error);
    TRY(tulle_get_positions(world, handle, 0, count, given, error));
    tl_smooth_surface_shape(&finish->smooth, given);
    TRY(find_intervals(around, cloth, scratch, &intervals, error));
    TRY(place_vertices(around, finish, intervals, scratch, error));
    if (velocities) {
        TRY(tulle_get_velocities(world, handle, 0, count, given, error));
        spread_velocities(finish, given, velocities);
    }
    return shade(finish, scratch) ? TULLE_OK : OUT_OF_MEMORY(error);
}

tulle_status tl_shape_finish(tulle_world *world, const struct object_spec *cloth, struct pool *pool,
                             double **velocities, tulle_error *error)
{
    TRY(tl_update_finish(world, cloth, error));
    if (velocities) {
        *velocities = TAKE(pool, double, 3 * cloth->render->finish->surface.vertex_count);
        if (!*velocities)
            return OUT_OF_MEMORY(error);
    }
    struct pool scratch = {0};
    struct surroundings around = {world, cloth->shown.handle, NULL};
    TRY(tulle_query_create(world, NULL, &around.query, error));
    tulle_status status = shape(&around, cloth, &scratch, velocities ? *velocities : NULL, error);
    tulle_query_destroy(around.query);
    tl_pool_free(&scratch);
    return status;
}
