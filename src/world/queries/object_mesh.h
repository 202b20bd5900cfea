/* Any object but a plane as a triangle mesh in world space, at the current time. */
#ifndef TL_WORLD_QUERIES_OBJECT_MESH_H
#define TL_WORLD_QUERIES_OBJECT_MESH_H

#include "mesh/surface/surface.h"

#include <tulle/object.h>

/* Capsules and primitives give the same triangles in any pose. A plane or a removed object gives
 * none. With `is_new`, positions are the object's targets, and the solver is not called. The
 * triangles are valid until the world next changes. */
tulle_status tl_take_object_mesh(tulle_world *world, tulle_object handle, bool is_new,
                                 struct pool *pool, struct raw_mesh *mesh, tulle_error *error);

/* A body's rest mesh, with the rules by which the solver welds it. It is valid as long. */
tulle_status tl_view_rest_mesh(const tulle_world *world, tulle_object body, struct raw_mesh *mesh,
                               tulle_error *error);

#endif
