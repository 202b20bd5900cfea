/* Edge adjacency: which sides of triangles are one edge. Side 3 t + k lies opposite corner k of
 * triangle t. */
#ifndef TL_MESH_SURFACE_EDGES_H
#define TL_MESH_SURFACE_EDGES_H

#include "base/vector.h"
#include "mesh/buckets.h"

struct faces {
    int count, vertex_count;
    int *corners; /* 3 a triangle, all different */
};

struct edge_table {
    int count;
    int *of_side;
    struct buckets sides; /* of each edge */
};

/* The vertex at one end (0 or 1) of a side. */
static inline int side_end(const int *corners, int side, int end)
{
    return corners[side - side % 3 + (side + 1 + end) % 3];
}

/* The side that leads from one vertex to another, or -1. `corners_at` groups the corners by vertex.
 */
static inline int side_from(const int *corners, const struct buckets *corners_at, int from, int to)
{
    for (int i = 0; i < bucket_size(corners_at, from); i++) {
        int corner = bucket_items(corners_at, from)[i],
            side = corner - corner % 3 + (corner + 2) % 3;
        if (side_end(corners, side, 1) == to)
            return side;
    }
    return -1;
}

/* Of the angle between two triangles at their edge: -1 where they are level, and 1 where they are
 * folded onto each other. */
static inline double cosine_between(const int *corners, const double *positions, const int *sides)
{
    v3 origin = v3_at(positions, side_end(corners, sides[0], 0)), normals[2];
    v3 edge = v3_sub(v3_at(positions, side_end(corners, sides[0], 1)), origin);
    for (int i = 0; i < 2; i++)
        normals[i] = v3_unit(v3_cross(edge, v3_sub(v3_at(positions, corners[sides[i]]), origin)));
    return v3_dot(normals[0], normals[1]);
}

bool tl_edges_find(struct pool *pool, const struct faces *faces, struct edge_table *edges);

#endif
