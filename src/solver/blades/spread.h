/* Shares a load at a point among the vertices around it. */
#ifndef TL_SOLVER_BLADES_SPREAD_H
#define TL_SOLVER_BLADES_SPREAD_H

#include "solver/blades/blades.h"

struct spread {
    /* The last load's vertices, and each patch vertex's share of it. The shares add up to 1. */
    int *vertices, count;
    double *shares;

    const struct pressing *pressing;
    v3 *centroids;   /* of the patch's tetrahedra */
    double *volumes; /* at rest */
    int *waiting;    /* the tetrahedra within reach that have not been joined yet */
};

tulle_status tl_prepare_spread(const struct pressing *pressing, struct pool *pool,
                               struct spread *spread, tulle_error *error);

/* The point lies in or beside `element`, at these barycentric weights. */
void tl_spread_load(struct spread *spread, v3 point, int element, const double weights[4]);

#endif
