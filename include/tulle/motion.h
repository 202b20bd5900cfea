/* Kinematic motion, which the user prescribes: keyed transforms, pins and deforming colliders. */
#ifndef TULLE_MOTION_H
#define TULLE_MOTION_H

#include <tulle/object.h>

/* The start shape is rotated about the pivot by X, then Y, then Z, and then translated. Each number
 * is interpolated linearly, so an angle may exceed 360. The first and last keys are held. */
typedef struct tulle_key {
    double time;         /* s; rising from key to key */
    double rotate[3];    /* degrees */
    double translate[3]; /* m */
} tulle_key;

typedef struct tulle_motion {
    const tulle_key *keys;
    size_t key_count; /* 0 for no motion */
    double pivot[3];  /* m */
} tulle_motion;

/* Sets an object's keyed transform; NULL clears it. It moves a collider whole, and carries a
 * cloth's pins. An object that has not been stepped yet starts where the keys put it. */
TULLE_API tulle_status tulle_set_motion(tulle_world *world, tulle_object object,
                                        const tulle_motion *motion, tulle_error *error);

/* Pins vertices where they are now. They follow `motion`, if it is not NULL, and then the cloth's
 * own. A vertex follows the last pin that names it. */
TULLE_API tulle_status tulle_pin(tulle_world *world, tulle_object cloth, const uint32_t *vertices,
                                 size_t count, const tulle_motion *motion, tulle_error *error);
TULLE_API tulle_status tulle_unpin(tulle_world *world, tulle_object cloth, const uint32_t *vertices,
                                   size_t count, tulle_error *error);

/* Sets kinematic targets: moves a mesh collider, or a cloth's pins and other targets, through
 * `pose_count` poses during the next step. The poses are evenly spaced in time, and the last is
 * reached at the step's end and held. Each has 3 numbers (m) for every vertex of the object, before
 * its keyed transform. */
TULLE_API tulle_status tulle_sweep(tulle_world *world, tulle_object object, const double *poses,
                                   size_t pose_count, tulle_error *error);

/* Guides a cloth through the next step only. Its coarse shape is pulled toward a pose that moves
 * steadily between `from` and `to`, and its wrinkles stay free: see the attributes "guide.pull" and
 * "guide.size". Each has 3 numbers (m) for every vertex, in world space. */
TULLE_API tulle_status tulle_guide(tulle_world *world, tulle_object cloth, const double *from,
                                   const double *to, tulle_error *error);

/* As tulle_get_positions, with the object's keyed transform undone. */
TULLE_API tulle_status tulle_get_local_positions(tulle_world *world, tulle_object object,
                                                 size_t first, size_t count, double *positions,
                                                 tulle_error *error);

#endif
