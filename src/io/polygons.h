/* A mesh as a file holds it: faces of any number of corners, in the file's order. */
#ifndef TL_POLYGONS_H
#define TL_POLYGONS_H

#include "base/pool.h"
#include "io/appearance/appearance.h"

#include <tulle/status.h>

#define NO_UV UINT32_MAX

/* A run of faces. Runs may overlap, and several may have one name. */
struct face_group {
    const char *name;
    size_t first_face, end_face;
};

/* A cooked file keeps what tl_read_mesh fills: see cooked_mesh.c. */
struct polygons {
    size_t vertex_count, uv_count, face_count, corner_count, group_count;
    double *positions;         /* 3 a vertex */
    double *uvs;               /* 2 each */
    uint32_t *face_starts;     /* a face's first corner, and then corner_count */
    uint32_t *corner_vertices; /* at least 3 a face */
    uint32_t *corner_uvs;      /* NO_UV at every corner of a face without UVs */
    struct face_group *groups;
    const struct splines *splines; /* whose control points the vertices are, or NULL */
    struct appearance appearance;
};

static inline size_t face_size(const struct polygons *mesh, size_t face)
{
    return mesh->face_starts[face + 1] - mesh->face_starts[face];
}

static inline size_t triangle_total(const struct polygons *mesh)
{
    return mesh->corner_count - 2 * mesh->face_count;
}

/* Cuts each face of n corners into n - 2 triangles that keep its winding and stay inside its
 * outline, face after face. Writes 3 corner indices a triangle. A mesh of triangles needs no
 * positions. */
tulle_status tl_cut_polygons(const struct polygons *mesh, uint32_t *corners, tulle_error *error);

#endif
