/* Finds the edges that intersect triangles, in double precision and with no thickness. Each edge is
 * a query of a BVH, and each candidate is tested by the signs of five volumes. */
#ifndef TL_MESH_SPATIAL_INTERSECTIONS_H
#define TL_MESH_SPATIAL_INTERSECTIONS_H

#include "mesh/surface/surface.h"

struct intersection_count {
    uint64_t count;        /* pairs of an edge and a triangle */
    int edge[2], triangle; /* the pair with the lowest triangle */
};

/* The edges of one mesh against the triangles of another, or of the same. An edge that only touches
 * a triangle, lies in its plane or shares a vertex with it does not cross it. One that passes
 * through the border of two crosses both. False where memory ran out. */
bool tl_count_intersections(const struct raw_mesh *edge_mesh, const struct raw_mesh *triangle_mesh,
                            struct intersection_count *found);

/* Whether a side of either triangle passes through the other, by the same rules. */
bool tl_triangles_cross(const v3 one[3], const v3 other[3]);

struct intersection_points {
    double *points; /* 3 numbers for each of the first `room` */
    size_t room, count;
};

/* Appends the points of the same intersections. */
bool tl_locate_intersections(const struct raw_mesh *edge_mesh, const struct raw_mesh *triangle_mesh,
                             struct intersection_points *places);

#endif
