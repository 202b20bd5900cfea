/* A blade's hold on a body during one step, as the solver sees it. */
#ifndef TL_SOLVER_BLADES_MODEL_H
#define TL_SOLVER_BLADES_MODEL_H

#include "base/vector.h"

#include <stdint.h>

/* A plane that pushes one vertex: see kernels/blades/blade_contacts.cl. */
struct blade_contact {
    uint32_t vertex;
    uint32_t is_flat; /* or else it is the edge's */
    v3 point;         /* where the vertex is at the step's start */
    v3 normal;
    double depth;     /* m: of the vertex under the plane then */
    double advance;   /* m: of the plane in the step */
    double stiffness; /* N/m */
    double limit;     /* N */
    double share;     /* of the edge that is in the tissue */
};

#endif
