/* A caller's mesh, on its way in. */
#ifndef TL_INTAKE_H
#define TL_INTAKE_H

#include "mesh/surface.h"

#include <tulle/object.h>

/* Checks the mesh of a def, and points `mesh` into it. */
tulle_status tl_take_mesh(const char *label, const tulle_object_def *def, struct raw_mesh *mesh,
                          tulle_error *error);

#endif
