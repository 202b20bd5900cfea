/* Dividing every edge into steps, so that the sides of a seam get the same number of points. */
#ifndef TL_SEWING_EDGE_DIVISION_H
#define TL_SEWING_EDGE_DIVISION_H

#include "sewing/panel_meshing.h"

/* The shares of an edge's length, rising, at which it must have a point. Its ends are left out. */
struct junctions {
    int count;
    double *shares;
};

/* junctions.c. Fills one for each of the panel's edges, and refuses a line that leaves the cloth.
 */
tulle_status tl_find_junctions(struct pool *pool, const struct panel *panel,
                               struct junctions *junctions, tulle_error *error);

/* How many steps an edge would take by itself. */
double tl_steps_wanted(const struct polyline *edge, double edge_length);

/* Gives each panel its meshed edges, whose `points` are left to be filled. */
tulle_status tl_divide_edges(const struct panel_mesher *mesher);

#endif
