/* The disc of a scene's `blade` event. */
#ifndef TL_WORLD_BLADES_DISC_H
#define TL_WORLD_BLADES_DISC_H

#include <tulle/blade.h>
#include <tulle/cut.h>

/* Adds a blade whose edge is the disc's rim. `def` gives its bodies and its keys, of which it has
 * two or more. It is there from the first to the last, and starts by cutting all that it overlaps.
 */
tulle_status tl_add_disc_blade(tulle_world *world, const tulle_disc *disc, tulle_blade_def def,
                               tulle_blade *blade, tulle_error *error);

#endif
