/* Springs for scenes, whose indices are those of the meshes as they were loaded. */
#ifndef TL_WORLD_CONSTRAINTS_SPRINGS_H
#define TL_WORLD_CONSTRAINTS_SPRINGS_H

#include <tulle/constraint.h>

/* As tulle_add_springs. `uncut` is what the other object was added with, and has the triangles that
 * `def` names, whatever cuts have made of them since. */
tulle_status tl_add_springs_as_uncut(tulle_world *world, const tulle_spring_def *def,
                                     const tulle_object_def *uncut, tulle_error *error);

#endif
