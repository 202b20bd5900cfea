/* The cloths of a scene that are worn on its body, in the file's order. */
#ifndef TL_SCENE_OBJECTS_OUTFIT_H
#define TL_SCENE_OBJECTS_OUTFIT_H

#include "scene/spec.h"

/* Sets each object's `is_worn`. Call it once the spec has its objects. */
tulle_status tl_read_outfit(const struct node *objects, struct scene_spec *spec);

/* Takes the worn cloths that are in the world so far out of the def's obstacles. */
tulle_status tl_leave_out_outfit(const tulle_world *world, const struct scene_spec *spec,
                                 tulle_sewing_def *def, tulle_error *error);

/* Puts the worn cloths inside each other, once all objects are in the world. */
tulle_status tl_layer_outfit(tulle_world *world, const struct scene_spec *spec, tulle_error *error);

#endif
