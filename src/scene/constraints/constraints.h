/* A scene's springs, locks and pins, each of which may start and end at a time. */
#ifndef TL_SCENE_CONSTRAINTS_CONSTRAINTS_H
#define TL_SCENE_CONSTRAINTS_CONSTRAINTS_H

#include "scene/spec.h"

/* An object's `pins`, which hold from the start. Call it once the object has its mesh. */
tulle_status tl_read_pins(const struct node *pins, struct object_spec *cloth);

/* Call once the spec has its objects. */
tulle_status tl_read_constraints(const struct node *list, struct scene_spec *spec);

/* Adds the constraints that hold from the first frame. */
tulle_status tl_add_first_constraints(tulle_world *world, const struct scene_spec *spec,
                                      tulle_error *error);

/* Ends and starts the others whose time the step from `frame` would pass. */
tulle_status tl_dispatch_constraints(tulle_world *world, const struct scene_spec *spec,
                                     uint32_t frame, tulle_error *error);

/* s: the last time at which any starts, ends or has a key. */
double tl_end_of_constraints(const struct scene_spec *spec);

/* spring_group.c: each spring ends on the nearest point of the target. */
tulle_status tl_add_springs_to_group(tulle_world *world, tulle_spring_def def,
                                     const struct part_spec *target, tulle_error *error);

/* fasteners.c */

tulle_status tl_read_fasteners(const struct node *node, const struct object_spec *object);
/* Before the step from `frame`. */
tulle_status tl_dispatch_fasteners(tulle_world *world, const struct scene_spec *spec,
                                   uint32_t frame, tulle_error *error);
/* s: the time of the last key. */
double tl_end_of_fasteners(const struct scene_spec *spec);

#endif
