/* For each vertex of a surface, a point of the interior that it can be drawn toward without the
 * surface passing through itself. The method is the project's own.
 *
 * A ray leaves the vertex along its smoothed inward normal, and meets the far side at a point p.
 * The interior point is x + share (p − x), short of the middle. Since p is barycentric, the same
 * numbers give the interior point in any pose. */
#ifndef TL_MESH_SPATIAL_INTERIOR_H
#define TL_MESH_SPATIAL_INTERIOR_H

#include "mesh/surface/surface.h"

struct interior_point {
    int triangle;      /* of the far side */
    double weights[3]; /* barycentric */
    double share;      /* 0 where there is no far side, as on a sheet */
    bool is_buried;    /* the vertex lies within another part of the surface */
    int piece;         /* the lowest vertex that is connected to this one */
};

/* The surface may be open, inside out, or overlap itself. False where memory ran out. */
bool tl_find_interior_points(const struct surface *surface, struct interior_point *points);

#endif
