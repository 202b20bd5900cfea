/* Cloth against the body's surface, in figure space. False where memory ran out. */
#ifndef TL_DRESSING_CLEARANCE_H
#define TL_DRESSING_CLEARANCE_H

#include "dressing/figure.h"

enum mesh_place {
    MESH_APART, /* little of it is near the body */
    MESH_ABOUT, /* it lies about the body, but partly inside */
    MESH_WORN
};

bool tl_find_mesh_place(const struct body *body, const struct raw_mesh *cloth,
                        enum mesh_place *place);

/* Moves the cloth out of the body. `positions` take the place of the mesh's. */
bool tl_clear_body(const struct body *body, const struct raw_mesh *cloth, double *positions);

#endif
