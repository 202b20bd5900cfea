/* Takes back as much of a displacement as makes a surface cross itself or another. */
#ifndef TL_MESH_SUBDIVISION_RETRACTION_H
#define TL_MESH_SUBDIVISION_RETRACTION_H

#include "mesh/spatial/bvh.h"

/* Vertex v is displaced from base v % `base_count`. Where the mesh crosses itself, the vertices of
 * one base go back together. So the front and the back of a sheet may meet, but keep their order.
 */
struct displaced_mesh {
    int base_count, vertex_count, triangle_count;
    int first_rim; /* the triangles from here on may lie on each other */
    const double *bases;
    double *positions;
    const uint32_t *triangles;
};

/* Moves vertices toward their bases, until the mesh crosses itself and the obstacles only where the
 * bases do. Unless `shares` is NULL, it gets what each vertex keeps of its displacement. False
 * where memory ran out. */
bool tl_retract(const struct displaced_mesh *mesh, const struct bvh *obstacles, size_t count,
                double *shares);

#endif
