/* A constrained Delaunay triangulation of a panel's outline and lines, with nearly equilateral
 * triangles. */
#ifndef TL_SEWING_DELAUNAY_H
#define TL_SEWING_DELAUNAY_H

#include "sewing/pattern.h"

/* The points and segments that a mesh must have. */
struct flat_graph {
    v3 *points;
    int point_count;
    int outline_count; /* the first points, which run anticlockwise round the outline */
    bool *is_joinable; /* for each point: another panel may come to share it */
    int *segments;     /* 2 points each, beside those of the outline */
    bool *is_of_hole;  /* for each segment */
    int segment_count;
};

/* Whether a point is on the cloth, and at least `margin` (m) from all that the graph has. */
bool tl_is_well_inside(const struct flat_graph *graph, v3 point, double margin);

/* The graph's points become the mesh's first. No other edge than its own joins two joinable points,
 * so that no two panels share an edge but along a seam. The mesh has no triangles where the graph
 * touches or crosses itself. */
tulle_status tl_triangulate(struct pool *pool, const struct flat_graph *graph, double edge_length,
                            struct flat_mesh *mesh, tulle_error *error);

#endif
