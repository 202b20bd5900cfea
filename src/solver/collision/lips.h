/* The lips of a solid's wounds: the vertices and faces that lie on each other at rest, because a
 * cut made them so. kernels/collision/broad_phase/lips.h has their use. */
#ifndef TL_SOLVER_COLLISION_LIPS_H
#define TL_SOLVER_COLLISION_LIPS_H

#include "solver/model.h"

/* A vertex, and a triangle of the other lip that has its twin as a corner. */
struct lip_contact {
    int vertex, twin, triangle;
};

/* In the user's numbering. All zeros for a body without any. */
struct lips {
    struct lip_contact *contacts;
    int count;
    uint8_t *is_lip; /* for each triangle of the boundary */
};

/* False where memory ran out. */
bool tl_find_lips(const struct model_object *solid, struct pool *pool, struct lips *lips);

#endif
