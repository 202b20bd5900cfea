/* A point p with closest point c on the coarse mesh moves to p' = c' + F (p - c). F is the mesh's
 * deformation gradient, averaged at each vertex and interpolated between them. That is exact for
 * any rigid motion, and leaves no crack or crease along the coarse edges. */
#include "rig/mapping.h"

#include "base/check.h"
#include "mesh/cooked.h"
#include "mesh/intake.h"
#include "mesh/spatial/nearest.h"
#include "mesh/surface/weld.h"

#include <stdlib.h>
#include <string.h>

static bool find_embeddings(const struct mapping *mapping, struct pool *scratch)
{
    const struct raw_mesh *coarse = &mapping->coarse;
    struct bvh tree;
    struct welded welded;
    if (!tl_bvh_build(scratch, coarse, &tree) || !tl_weld(scratch, coarse, &welded))
        return false;
    memcpy(mapping->lowest, welded.lowest, (size_t)coarse->vertex_count * sizeof *welded.lowest);
    for (size_t i = 0; i < mapping->count; i++) {
        struct mesh_point place = tl_nearest_point(&tree, v3_at(mapping->points, i));
        for (size_t k = 0; k < 3; k++) {
            mapping->embeddings[i].corners[k] =
                welded.lowest[coarse->triangles[3 * (size_t)place.triangle + k]];
            mapping->embeddings[i].weights[k] = (float)place.weights[k];
        }
    }
    return true;
}

struct binding {
    struct mapping *mapping;
    struct pool *pool;
};

static tulle_status make_embeddings(void *work, tulle_error *error)
{
    const struct binding *binding = work;
    struct mapping *mapping = binding->mapping;
    struct pool scratch = {0};
    mapping->lowest = TAKE(binding->pool, int, mapping->coarse.vertex_count);
    mapping->embeddings = TAKE(binding->pool, struct embedding, mapping->count);
    bool done = mapping->lowest && mapping->embeddings && find_embeddings(mapping, &scratch);
    tl_pool_free(&scratch);
    return done ? TULLE_OK : OUT_OF_MEMORY(error);
}

static void list_embeddings(struct archive *archive, void *work)
{
    struct mapping *mapping = ((const struct binding *)work)->mapping;
    int vertices = mapping->coarse.vertex_count;
    ARCHIVE_INDICES(archive, mapping->lowest, vertices, 0, vertices);
    ARCHIVE_ARRAY(archive, mapping->embeddings, mapping->count);
    for (size_t i = 0; !archive->failed && i < 3 * mapping->count; i++)
        archive->failed = (unsigned)mapping->embeddings[i / 3].corners[i % 3] >= (unsigned)vertices;
}

tulle_status tl_mapping_bind(struct mapping *mapping, struct pool *pool, tulle_error *error)
{
    static const struct cook_step step = {make_embeddings, list_embeddings};
    int vertices = mapping->coarse.weldable = mapping->coarse.vertex_count;
    mapping->gradients = TAKE(pool, struct affine, vertices);
    mapping->areas = TAKE(pool, double, vertices);
    if (!mapping->gradients || !mapping->areas)
        return OUT_OF_MEMORY(error);
    struct cook_key key = tl_key_of("mapping");
    tl_key_add_mesh(&key, &mapping->coarse);
    tl_key_add(&key, mapping->points, 3 * mapping->count, sizeof *mapping->points);
    return tl_cook(key, &step, &(struct binding){mapping, pool}, error);
}

/* Two sides and the unit normal. */
static struct affine frame_of(const double *positions, const uint32_t *corners)
{
    v3 origin = v3_at(positions, corners[0]);
    v3 one = v3_sub(v3_at(positions, corners[1]), origin);
    v3 two = v3_sub(v3_at(positions, corners[2]), origin);
    return (struct affine){.axes = {one, two, v3_unit(v3_cross(one, two))}};
}

static void find_gradients(const struct mapping *mapping, const double *positions)
{
    const struct raw_mesh *coarse = &mapping->coarse;
    memset(mapping->gradients, 0, (size_t)coarse->vertex_count * sizeof *mapping->gradients);
    memset(mapping->areas, 0, (size_t)coarse->vertex_count * sizeof *mapping->areas);
    for (size_t t = 0; t < (size_t)coarse->triangle_count; t++) {
        const uint32_t *corners = coarse->triangles + 3 * t;
        struct affine rest = frame_of(coarse->positions, corners), back;
        struct affine now = frame_of(positions, corners);
        if (!tl_affine_invert(&rest, &back))
            continue;
        struct affine gradient = tl_affine_product(&now, &back);
        double area = affine_determinant(&rest);
        for (size_t k = 0; k < 3; k++) {
            tl_affine_add(&mapping->gradients[mapping->lowest[corners[k]]], &gradient, area);
            mapping->areas[mapping->lowest[corners[k]]] += area;
        }
    }
}

/* They add up to 1 in double precision. */
static double weight_of(const struct embedding *embedding, size_t corner)
{
    return corner > 0 ? embedding->weights[corner]
                      : 1.0 - embedding->weights[1] - embedding->weights[2];
}

v3 tl_mapping_offset(const struct mapping *mapping, size_t point)
{
    const struct embedding *embedding = &mapping->embeddings[point];
    v3 offset = v3_at(mapping->points, point);
    for (size_t k = 0; k < 3; k++)
        offset = v3_sub(offset, v3_scale(v3_at(mapping->coarse.positions, embedding->corners[k]),
                                         weight_of(embedding, k)));
    return offset;
}

void tl_mapping_apply(const struct mapping *mapping, const double *positions, double *points,
                      double *normals)
{
    find_gradients(mapping, positions);
    for (size_t i = 0; i < mapping->count; i++) {
        const struct embedding *embedding = &mapping->embeddings[i];
        struct affine gradient = {0};
        for (size_t k = 0; k < 3; k++) {
            size_t v = (size_t)embedding->corners[k];
            double weight = weight_of(embedding, k);
            if (mapping->areas[v] > 0)
                tl_affine_add(&gradient, &mapping->gradients[v], weight / mapping->areas[v]);
            else
                tl_affine_add(&gradient, &AFFINE_IDENTITY, weight);
            gradient.shift = v3_add(gradient.shift, v3_scale(v3_at(positions, v), weight));
        }
        v3_put(points, i, affine_point(&gradient, tl_mapping_offset(mapping, i)));
        if (normals)
            v3_put(normals, i, tl_affine_normal(&gradient, v3_at(mapping->normals, i)));
    }
}

uint32_t tl_mapping_nearest(const struct mapping *mapping, size_t point)
{
    const struct embedding *embedding = &mapping->embeddings[point];
    int best = embedding->weights[1] > embedding->weights[0];
    return (uint32_t)
        embedding->corners[embedding->weights[2] > embedding->weights[best] ? 2 : best];
}

struct tulle_mapping {
    struct pool pool;
    struct mapping mapping;
};

static const void *keep(struct pool *pool, const void *items, size_t count, size_t size)
{
    void *copy = items ? tl_pool_take(pool, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static tulle_status bind_copy(tulle_mapping *made, struct mapping given, tulle_error *error)
{
    struct pool *pool = &made->pool;
    struct raw_mesh *coarse = &given.coarse;
    coarse->positions = keep(pool, coarse->positions, coarse->vertex_count, 3 * sizeof(double));
    coarse->triangles = keep(pool, coarse->triangles, coarse->triangle_count, 3 * sizeof(uint32_t));
    coarse->uvs = NULL;
    given.points = keep(pool, given.points, given.count, 3 * sizeof(double));
    given.normals = keep(pool, given.normals, given.count, 3 * sizeof(double));
    made->mapping = given;
    return pool->failed ? OUT_OF_MEMORY(error) : tl_mapping_bind(&made->mapping, pool, error);
}

tulle_status tulle_mapping_create(const tulle_object_def *coarse, const double *points,
                                  const double *normals, size_t count, tulle_mapping **mapping,
                                  tulle_error *error)
{
    REQUIRE(mapping, error);
    *mapping = NULL;
    REQUIRE(coarse, error);
    REQUIRE(points, error);
    tulle_object_def full = tulle_default_object_def();
    struct mapping given = {.points = points, .normals = normals, .count = count};
    TRY(tl_take_def("object_def", coarse, &full, sizeof full, error));
    TRY(tl_take_mesh("the coarse mesh", &full, &given.coarse, error));
    TRY(tl_check_count("the fine mesh", "count", count, 1, MOST_ELEMENTS, error));
    TRY(tl_check_vertices("the fine mesh", "the position", points, 0, count, error));
    tulle_mapping *made = calloc(1, sizeof *made);
    tulle_status status = made ? bind_copy(made, given, error) : OUT_OF_MEMORY(error);
    if (status == TULLE_OK)
        *mapping = made;
    else
        tulle_mapping_destroy(made);
    return status;
}

void tulle_mapping_destroy(tulle_mapping *mapping)
{
    if (mapping)
        tl_pool_free(&mapping->pool);
    free(mapping);
}

tulle_status tulle_mapping_apply(tulle_mapping *mapping, const double *positions, double *points,
                                 double *normals, tulle_error *error)
{
    REQUIRE(mapping, error);
    REQUIRE(positions, error);
    REQUIRE(points, error);
    if (normals && !mapping->mapping.normals)
        return REFUSE(error, "the mapping was made without normals");
    tl_mapping_apply(&mapping->mapping, positions, points, normals);
    return TULLE_OK;
}
