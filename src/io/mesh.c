#include "base/error.h"
#include "io/appearance/mtl.h"
#include "io/appearance/triangles.h"
#include "io/format.h"

#include <stdlib.h>
#include <string.h>
#include <tulle/mesh.h>
#include <tulle/surface.h>

struct owned_mesh {
    tulle_mesh mesh;
    struct pool pool;
    const char *path;
    struct polygons file;
    tulle_appearance appearance; /* without its `materials` until it is asked for */
};

/* A run names a soft body's materials after the kinds of their faces. */
static void mark_cuts(const struct polygons *file, uint8_t *kinds)
{
    for (size_t i = 0; i < file->group_count; i++) {
        const struct face_group *group = &file->groups[i];
        size_t first = file->face_starts[group->first_face] - 2 * group->first_face;
        size_t end = file->face_starts[group->end_face] - 2 * group->end_face;
        if (strncmp(group->name, "cut_", 4) == 0 &&
            !group->name[4 + strspn(group->name + 4, "-0123456789")])
            memset(kinds + first, TULLE_FACE_CUT, end - first);
    }
}

static tulle_status read_triangles(const char *path, struct owned_mesh *owned, tulle_error *error)
{
    struct pool *pool = &owned->pool;
    owned->path = tl_print(pool, "%s", path);
    TRY(tl_read_mesh(path, pool, &owned->file, error));
    const struct polygons file = owned->file;
    size_t count = triangle_total(&file);
    uint32_t *triangles = TAKE(pool, uint32_t, 3 * count);
    uint8_t *kinds = TAKE(pool, uint8_t, count);
    double *uvs = file.uv_count > 0 ? TAKE(pool, double, 6 * count) : NULL;
    if (!triangles || !kinds || pool->failed)
        return OUT_OF_MEMORY(error);
    TRY(tl_cut_polygons(&file, triangles, error));
    for (size_t i = 0; i < 3 * count; i++) {
        size_t uv = file.corner_uvs[triangles[i]];
        triangles[i] = file.corner_vertices[triangles[i]];
        if (uvs && uv != NO_UV)
            memcpy(uvs + 2 * i, file.uvs + 2 * uv, 2 * sizeof *uvs);
    }
    mark_cuts(&file, kinds);
    owned->mesh = (tulle_mesh){file.vertex_count, file.positions, count, triangles, uvs, kinds};
    return TULLE_OK;
}

tulle_status tulle_mesh_read(const char *path, tulle_mesh **mesh, tulle_error *error)
{
    if (!path || !mesh)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_mesh_read needs a path and a mesh to fill");
    *mesh = NULL;
    struct owned_mesh *owned = calloc(1, sizeof *owned);
    if (!owned)
        return OUT_OF_MEMORY(error);
    tulle_status status = read_triangles(path, owned, error);
    if (status == TULLE_OK)
        *mesh = &owned->mesh;
    else
        tulle_mesh_destroy(&owned->mesh);
    return status;
}

tulle_status tulle_mesh_get_appearance(tulle_mesh *mesh, const tulle_appearance **appearance,
                                       tulle_error *error)
{
    struct owned_mesh *owned = (struct owned_mesh *)mesh;
    if (!mesh || !appearance)
        return FAIL(error, TULLE_BAD_INPUT, "tulle_mesh_get_appearance was given NULL");
    *appearance = &owned->appearance;
    if (owned->appearance.materials)
        return TULLE_OK;
    struct pool *pool = &owned->pool;
    struct appearance of_triangles;
    TRY(tl_read_libraries(owned->path, pool, &owned->file.appearance, error));
    return tl_appearance_of_triangles(&owned->file, mesh->triangles, pool, &of_triangles) &&
                   tl_show_appearance(&of_triangles, mesh->uvs, mesh->triangle_count, pool,
                                      &owned->appearance)
               ? TULLE_OK
               : OUT_OF_MEMORY(error);
}

void tulle_mesh_destroy(tulle_mesh *mesh)
{
    struct owned_mesh *owned = (struct owned_mesh *)mesh;
    if (owned)
        tl_pool_free(&owned->pool);
    free(owned);
}
