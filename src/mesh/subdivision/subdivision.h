/* A welded mesh whose triangles are split in four, level after level. Each level keeps the vertices
 * of the one before under their numbers, and triangle t becomes 4 t to 4 t + 3. */
#ifndef TL_MESH_SUBDIVISION_SUBDIVISION_H
#define TL_MESH_SUBDIVISION_SUBDIVISION_H

#include "mesh/surface/surface.h"

enum { MOST_LEVELS = 3 };

/* Side 3 t + k leads from corner k of triangle t to the next. */
struct level {
    int vertex_count, triangle_count;
    uint32_t *corners;
    int *twins;   /* of each side: the one that leads back, or -1 on a border */
    int *middles; /* of each side: its vertex in the next level */
};

/* The first level is a manifold. Where three faces meet, or two are wound against each other, each
 * has a border and vertices of its own. */
struct subdivision {
    int depth;
    struct level levels[MOST_LEVELS + 1];
    /* Of the first level. */
    int *user_vertex, *user_triangle;
    bool *is_joint; /* of each vertex: it is on such a seam, or others share its place */
};

static inline int next_side(int side)
{
    return side - side % 3 + (side + 1) % 3;
}

static inline const struct level *finest_level(const struct subdivision *subdivision)
{
    return &subdivision->levels[subdivision->depth];
}

/* False where memory ran out. The finest level must have under INT_MAX / 6 triangles. */
bool tl_subdivide(struct pool *pool, const struct raw_mesh *raw, int depth,
                  struct subdivision *subdivision);

/* `values` has `width` numbers for each of the finest level's vertices. Fills them linearly from
 * those of the first level's. */
void tl_interpolate(const struct subdivision *subdivision, size_t width, double *values);

/* Of a finest triangle's corners: their barycentric coordinates in its first-level triangle, which
 * is returned. */
int tl_place_triangle(const struct subdivision *subdivision, int triangle, float weights[3][3]);

#endif
