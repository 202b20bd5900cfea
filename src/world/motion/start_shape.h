#ifndef TL_WORLD_MOTION_START_SHAPE_H
#define TL_WORLD_MOTION_START_SHAPE_H

#include <tulle/object.h>

/* Moves a cloth as if it had been added at these positions: with its start, its pins and its
 * targets, but not its rest shape. Where it is there already, nothing changes. */
tulle_status tl_set_start_shape(tulle_world *world, tulle_object cloth, const double *positions,
                                tulle_error *error);

#endif
