/* Closest-point, range and ray queries on a triangle mesh, through its BVH. */
#ifndef TL_MESH_SPATIAL_NEAREST_H
#define TL_MESH_SPATIAL_NEAREST_H

#include "mesh/spatial/bvh.h"

struct mesh_point {
    int triangle;
    double weights[3]; /* barycentric */
    double distance;   /* from the point asked about */
};

struct mesh_point tl_nearest_point(const struct bvh *bvh, v3 point);
/* Lists the triangles within the distance, and returns their number. `triangles` has room for all
 * of the mesh's. */
int tl_triangles_near(const struct bvh *bvh, v3 point, double distance, int *triangles);

/* What a query ignores. A query that finds nothing gives the triangle -1. */
struct nearest_limits {
    double distance; /* points at this distance or beyond */
    const uint32_t *excluded;
    size_t excluded_count;
    /* NULL, or a rope's radius at each vertex, and the largest of them. Each triangle then stands
     * for the two halves of a segment, which a ray hits where it passes within the radius. */
    const double *radii;
    double widest;
};

struct mesh_point tl_nearest_within(const struct bvh *bvh, v3 point,
                                    const struct nearest_limits *limits);
/* The ray's first hit. Distances are in lengths of `direction`. */
struct mesh_point tl_first_hit(const struct bvh *bvh, v3 from, v3 direction,
                               const struct nearest_limits *limits);
/* Whether the segment passes through any triangle. */
bool tl_segment_meets(const struct bvh *bvh, v3 from, v3 to);
/* Whether rays from the point meet the mesh in all of six directions. That stands for "inside"
 * where the mesh may be open, inside out, or in pieces that overlap. */
bool tl_is_enclosed(const struct bvh *bvh, v3 point);

struct mesh_point tl_nearest_in_triangle(const struct raw_mesh *mesh, int triangle, v3 point);
/* The projection onto the triangle's plane, which may lie outside the triangle. For a degenerate
 * triangle, the closest point of its sides. */
struct mesh_point tl_nearest_in_plane(const struct raw_mesh *mesh, int triangle, v3 point);

/* Writes the mesh's u and v there. */
void tl_uv_at(const struct raw_mesh *mesh, const struct mesh_point *point, double *uv);

#endif
