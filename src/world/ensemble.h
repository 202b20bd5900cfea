/* One call on each of several worlds that share a device. */
#ifndef TL_WORLD_ENSEMBLE_H
#define TL_WORLD_ENSEMBLE_H

#include <tulle/ensemble.h>

typedef tulle_status member_call(const void *context, size_t index, tulle_error *error);

/* Checks the worlds, and makes the calls with their launches and waits shared. `noun` names a
 * member in messages. A refusal is every member's outcome. */
tulle_status tl_call_together(tulle_world *const *worlds, size_t count, const char *noun,
                              member_call *call, const void *context, tulle_outcome *outcomes,
                              tulle_error *error);

/* Gives each of the outcomes, unless they are NULL, this failure. Returns its status. */
tulle_status tl_fail_together(const tulle_outcome *failure, size_t count, tulle_outcome *outcomes,
                              tulle_error *error);

#endif
