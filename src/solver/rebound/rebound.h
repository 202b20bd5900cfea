/* The rebound module: restitution in the implicit step. */
#ifndef TL_SOLVER_REBOUND_REBOUND_H
#define TL_SOLVER_REBOUND_REBOUND_H

#include "solver/module.h"

/* Gives the step's contacts their restitution, as a part of the stage `contact_assembly`. */
tulle_status tl_describe_rebounds(struct run *run);

#endif
