/* Routes seams round the obstacles between their two sides. A stitch pulled straight through a
 * shoulder would be as likely to slide down to the armpit as up. */
#ifndef TL_SEWING_SEAM_ROUTING_H
#define TL_SEWING_SEAM_ROUTING_H

#include "mesh/spatial/nearest.h"
#include "sewing/garment.h"
#include "sewing/obstacles.h"

struct seam_routes {
    const struct garment *garment;
    const struct obstacles *obstacles;
    v3 *outward; /* for each loose vertex: away from its panel, as placed */
    v3 *shifts;  /* for each loose vertex: what would clear its stitches */
};

/* False where memory ran out. */
bool tl_seam_routes_prepare(struct pool *pool, const struct obstacles *obstacles,
                            const struct garment *garment, struct seam_routes *routes);

/* The shortest shift along `front`, or against it, that takes a placed panel clear of the
 * obstacles. Zero where it is clear, or where nothing within `furthest` (m) would do. */
v3 tl_clear_panel(const struct seam_routes *routes, const tulle_garment_panel *panel, v3 front,
                  double furthest);

/* Fills the shifts from the loose vertices' positions, and returns the longest, in edges. */
double tl_route_seams(struct seam_routes *routes, const double *loose);

#endif
