/* An ensemble is many separate worlds on one device, for data sets and robot learning. Make each
 * with `beside` in its tulle_world_def. They share the device's buffers, and the calls below serve
 * them all with the same launches and waits.
 *
 * Each stays a whole world, with its own objects, attributes and clock, and every other call takes
 * it as usual: tulle_state_restore or tulle_world_restart resets one. Objects of different worlds
 * never meet, and a world's results are the same bits as if it ran alone. */
#ifndef TULLE_ENSEMBLE_H
#define TULLE_ENSEMBLE_H

#include <tulle/scene.h>

/* How one world's part of a call ended. */
typedef struct tulle_outcome {
    tulle_status status;
    tulle_error error; /* where `status` is not TULLE_OK */
} tulle_outcome;

/* As tulle_world_step on each of `count` worlds that share a device. One that fails does not hold
 * the others back. The call returns the first failure, and `outcomes`, unless NULL, gets all of
 * them. Callbacks and plug-ins' functions run one at a time, but on any thread, and may use only
 * their own world. */
TULLE_API tulle_status tulle_ensemble_step(tulle_world *const *worlds, size_t count, double seconds,
                                           tulle_outcome *outcomes, tulle_error *error);

/* The same for tulle_scene_step. Each scene advances by a frame of its own length. */
TULLE_API tulle_status tulle_ensemble_step_scenes(tulle_scene *const *scenes, size_t count,
                                                  tulle_outcome *outcomes, tulle_error *error);

/* The state of all their bodies, as one array of `count` × `vertices` × 6 numbers: a position (m)
 * and a velocity (m/s). A world's row has the cloths and soft bodies that are present, in the order
 * of their adding, and then zeros. tulle_world_count gives the `vertices` that a world needs. */
TULLE_API tulle_status tulle_ensemble_get_state(tulle_world *const *worlds, size_t count,
                                                size_t vertices, double *state, tulle_error *error);

#endif
