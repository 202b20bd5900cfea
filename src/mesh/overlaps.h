/* Finding where a cloth's borders and triangles lie on other parts of it. */
#ifndef TL_OVERLAPS_H
#define TL_OVERLAPS_H

#include "mesh/edges.h"

struct lying_side {
    int ends[2], sheet;
};

enum triangle_role { TRIANGLE_APART, TRIANGLE_HOSTS, TRIANGLE_LIES_FLAT };

/* A *sheet* is triangles that are joined across edges of just two, and goes by its lowest. */
struct overlaps {
    int *sheets; /* of each triangle */
    enum triangle_role *roles;
    struct lying_side *sides;
    int side_count;
    /* For each vertex, where there are sides. */
    int *host;        /* the triangle of another sheet that it lies on, or -1 */
    double *shortest; /* m: of its sides that lie on other cloth */
};

/* A point lies on another sheet that is within `touching` (m). A border's also lies on a piece
 * within `distance` that no edge joins it to. A side does where both its ends do. False where
 * memory ran out. */
bool tl_find_overlaps(struct pool *pool, const struct faces *faces, const double *positions,
                      double touching, double distance, struct overlaps *overlaps);

#endif
