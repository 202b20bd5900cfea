/* Jumps, for a scene. It knows the frame after next, and so can tell a jump from a fast start. */
#ifndef TL_WORLD_JUMPS_LOOKAHEAD_H
#define TL_WORLD_JUMPS_LOOKAHEAD_H

#include <tulle/skin.h>

/* Once an object's targets are set for a step: whether they make a jump, unless the step after is
 * fast too. */
bool tl_may_jump(tulle_world *world, tulle_object handle, double seconds);
/* Gives the end of that later step: as `pose`, or where that is NULL as `positions`. */
tulle_status tl_foresee(tulle_world *world, tulle_object handle, double seconds,
                        const double *positions, const tulle_pose *pose, tulle_error *error);
/* m: how far the object jumped in the last step, or 0. */
double tl_last_jump(const tulle_world *world, tulle_object handle);

#endif
