/* Puts garments that were each fitted to the bare body inside each other. */
#ifndef TL_SEWING_LAYERING_H
#define TL_SEWING_LAYERING_H

#include "base/error.h"

#include <tulle/sewing.h>

/* Writes where each layer's cloth is to be, in `positions`, which has a list for each. The world is
 * left as it is, and the def lists its obstacles. */
tulle_status tl_find_layered_positions(tulle_world *world, const tulle_layer *layers, size_t count,
                                       const tulle_sewing_def *def, double *const *positions,
                                       tulle_error *error);

#endif
