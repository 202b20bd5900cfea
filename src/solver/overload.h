/* Keeps violent motion from filling the memory with pairs, as a controller that only made room for
 * them would. */
#ifndef TL_SOLVER_OVERLOAD_H
#define TL_SOLVER_OVERLOAD_H

#include "solver/controller.h"

/* Returns whether the frame is to be tried again, with settings that give fewer pairs. */
bool tl_relieve_overload(struct controller *controller, struct frame_settings *settings,
                         const struct frame_counters *counters);

#endif
