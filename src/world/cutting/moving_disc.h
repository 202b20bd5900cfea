/* Cutting with the whole of a disc that moves, for scenes. */
#ifndef TL_WORLD_CUTTING_MOVING_DISC_H
#define TL_WORLD_CUTTING_MOVING_DISC_H

#include "base/vector.h"

#include <tulle/cut.h>

/* As tulle_cut, for a disc that has moved by `travel` within its plane since it last cut. It does
 * not remove what it has passed. */
tulle_status tl_cut_onward(tulle_world *world, tulle_object body, tulle_cut_mode mode,
                           const tulle_disc *disc, v3 travel, tulle_error *error);

#endif
