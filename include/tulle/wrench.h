/* What the bodies do to a tool: the force and torque on it, for haptics and measurement. */
#ifndef TULLE_WRENCH_H
#define TULLE_WRENCH_H

#include <tulle/object.h>

/* Means over the last step, along the world's axes. They are 0 before the first. */
typedef struct tulle_wrench {
    double force[3];  /* N */
    double torque[3]; /* N·m, about `point` */
    double point[3];  /* m */
} tulle_wrench;

/* Of contact, with its friction and adhesion, on a collider whose "force_sensor" is on. The point
 * is the centre of a sphere, capsule or box, a plane's own point, or else the pivot of the
 * collider's keys, and moves with those keys. */
TULLE_API tulle_status tulle_get_wrench(const tulle_world *world, tulle_object collider,
                                        tulle_wrench *wrench, tulle_error *error);

/* Takes the torque about another point, such as the handle of a haptic device. */
TULLE_API void tulle_move_wrench(tulle_wrench *wrench, const double point[3]);

#endif
