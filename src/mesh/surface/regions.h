/* Covers a surface with overlapping regions, whose smooth weights are a partition of unity. */
#ifndef TL_MESH_SURFACE_REGIONS_H
#define TL_MESH_SURFACE_REGIONS_H

#include "mesh/surface/surface.h"

struct region_member {
    int region, vertex;
    double weight; /* a vertex's add up to 1 */
};

struct regions {
    int count, member_count;
    struct region_member *members; /* region by region */
};

/* A region has what is within `radius` of a vertex at rest, and joined to it there. So layers, and
 * the two sides of a cut, have their own. False where memory ran out. */
bool tl_cover_with_regions(struct pool *pool, const struct surface *surface, double radius,
                           struct regions *regions);

#endif
