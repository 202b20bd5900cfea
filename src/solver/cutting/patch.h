/* The part of a body that lies near a blade. A blade's work is in proportion to that alone, but for
 * the search that finds it. */
#ifndef TL_SOLVER_CUTTING_PATCH_H
#define TL_SOLVER_CUTTING_PATCH_H

#include "base/box.h"
#include "solver/solver.h"

/* A body in its solver, and the motion of its vertices in the world: 3 numbers each. */
struct tissue {
    struct solver *solver;
    const struct model *model;
    int object;
    const double *before, *now;
    double cell; /* m */
};

/* How far within the patch a vertex lies. */
enum patch_depth {
    PATCH_BORDER = 1,
    PATCH_INNER, /* all its elements are in the patch */
    PATCH_CORE   /* and those of its neighbours */
};

/* Vertices and elements are in the body's order. A cloth's welded vertices are one. */
struct patch {
    int corners; /* of an element */
    int vertex_count, element_count;
    uint32_t *vertices; /* the body's index of each */
    uint8_t *depths;
    uint32_t *sources; /* the body's index of each element */
    int *elements;     /* 4 of the patch's vertices each; a triangle's last is -1 */
    struct box core;   /* of the core's motion */
};

tulle_status tl_tissue_cell(const struct tissue *tissue, double *cell, tulle_error *error);

/* The core has the corners of each element whose motion may meet the box. It may be empty. */
tulle_status tl_find_patch(const struct tissue *tissue, struct box box, struct pool *pool,
                           struct patch *patch, tulle_error *error);

#endif
