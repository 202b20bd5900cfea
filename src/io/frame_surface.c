/* A body's surface as a frame, for topology that no file gave. */
#include "base/error.h"
#include "io/frame.h"

#include <stdlib.h>
#include <string.h>

/* UVs or normals. A vertex's corners share one where they agree, or an editor would see every edge
 * as a seam. */
struct corner_values {
    const double *values; /* NULL where there are none */
    size_t width;
    double *distinct;
    size_t count;
    uint32_t *places; /* of each corner, among the distinct */
};

static bool corners_agree(const struct corner_values *list, size_t one, size_t other)
{
    for (size_t i = 0; i < list->width; i++)
        if (list->values[one * list->width + i] != list->values[other * list->width + i])
            return false;
    return true;
}

static bool share_values(const tulle_surface *surface, struct pool *pool,
                         struct corner_values *list)
{
    if (!list->values)
        return true;
    size_t corners = 3 * surface->triangle_count;
    /* Each vertex has a chain of the corners with a value of their own, each as its index plus 1.
     */
    uint32_t *latest = TAKE(pool, uint32_t, surface->vertex_count);
    uint32_t *earlier = TAKE(pool, uint32_t, corners);
    list->places = TAKE(pool, uint32_t, corners);
    list->distinct = TAKE(pool, double, corners * list->width);
    if (!latest || !earlier || !list->places || !list->distinct)
        return false;
    for (uint32_t corner = 0; corner < corners; corner++) {
        uint32_t *chain = &latest[surface->triangles[corner]];
        uint32_t link = *chain;
        while (link && !corners_agree(list, corner, link - 1))
            link = earlier[link - 1];
        list->places[corner] = link ? list->places[link - 1] : (uint32_t)list->count;
        if (link)
            continue;
        earlier[corner] = *chain;
        *chain = corner + 1;
        memcpy(list->distinct + list->width * list->count++, list->values + corner * list->width,
               list->width * sizeof(double));
    }
    return true;
}

struct face {
    int kind, region;
    uint32_t material;
    size_t index;
};

static int by_material(const void *one, const void *other)
{
    const struct face *a = one, *b = other;
    if (a->kind != b->kind)
        return a->kind - b->kind;
    if (a->region != b->region)
        return a->region < b->region ? -1 : 1;
    if (a->material != b->material)
        return a->material < b->material ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* The frame gets a copy, in its own order of faces. */
static bool lay_appearance(const struct appearance *source, const struct face *faces,
                           struct pool *pool, struct polygons *mesh)
{
    struct appearance *laid = &mesh->appearance;
    size_t width = 3 * values_a_corner(source);
    *laid = *source;
    laid->face_materials = TAKE(pool, uint32_t, mesh->face_count);
    laid->corner_values = TAKE(pool, float, width * mesh->face_count);
    if (!laid->face_materials || !laid->corner_values)
        return false;
    for (size_t i = 0; i < mesh->face_count; i++) {
        laid->face_materials[i] = faces[i].material;
        if (width > 0)
            memcpy(laid->corner_values + width * i, source->corner_values + width * faces[i].index,
                   width * sizeof(float));
    }
    return true;
}

static bool lay_faces(const tulle_surface *surface, struct surface_style style, const uint32_t *uvs,
                      const uint32_t *normals, struct pool *pool, struct frame *frame)
{
    struct polygons *mesh = &frame->mesh;
    struct face *faces = TAKE(pool, struct face, mesh->face_count);
    mesh->face_starts = TAKE(pool, uint32_t, mesh->face_count + 1);
    mesh->corner_vertices = TAKE(pool, uint32_t, mesh->corner_count);
    mesh->corner_uvs = TAKE(pool, uint32_t, mesh->corner_count);
    frame->corner_normals = normals ? TAKE(pool, uint32_t, mesh->corner_count) : NULL;
    if (pool->failed)
        return false;
    for (size_t i = 0; i < mesh->face_count; i++) {
        faces[i] = (struct face){surface->kinds[i], surface->regions[i],
                                 style.appearance ? material_of(style.appearance, i) : 0, i};
        mesh->face_starts[i + 1] = (uint32_t)(3 * i + 3);
    }
    if (style.sorted)
        qsort(faces, mesh->face_count, sizeof *faces, by_material);
    if (style.appearance && !lay_appearance(style.appearance, faces, pool, mesh))
        return false;
    for (size_t i = 0; i < 3 * mesh->face_count; i++) {
        size_t corner = 3 * faces[i / 3].index + i % 3;
        mesh->corner_vertices[i] = surface->triangles[corner];
        mesh->corner_uvs[i] = uvs ? uvs[corner] : NO_UV;
        if (normals)
            frame->corner_normals[i] = normals[corner];
    }
    return true;
}

tulle_status tl_frame_of_surface(const tulle_surface *surface, struct surface_style style,
                                 struct pool *pool, struct frame *frame, tulle_error *error)
{
    struct corner_values uvs = {.values = surface->uvs, .width = 2};
    struct corner_values normals = {.values = style.normals ? surface->normals : NULL, .width = 3};
    if (!share_values(surface, pool, &uvs) || !share_values(surface, pool, &normals))
        return OUT_OF_MEMORY(error);
    *frame = (struct frame){.mesh = {.vertex_count = surface->vertex_count,
                                     .uv_count = uvs.count,
                                     .face_count = surface->triangle_count,
                                     .corner_count = 3 * surface->triangle_count,
                                     .uvs = uvs.distinct},
                            .topology = surface->stamp,
                            .normal_count = normals.count};
    if (!lay_faces(surface, style, uvs.places, normals.places, pool, frame))
        return OUT_OF_MEMORY(error);
    float *in_range = NULL;
    TRY(tl_narrow(uvs.distinct, 2 * uvs.count, pool, &in_range, error));
    TRY(tl_narrow(normals.distinct, 3 * normals.count, pool, &frame->normals, error));
    return tl_narrow(surface->positions, 3 * surface->vertex_count, pool, &frame->points, error);
}
