/* Skinned objects: making a rig, posing it, and interpolating its poses. */
#ifndef TL_WORLD_CHARACTER_SKIN_H
#define TL_WORLD_CHARACTER_SKIN_H

#include "solver/character/rig.h"
#include "world/world.h"

#include <tulle/skin.h>

enum { MOST_BONES = 1 << 16, MOST_MORPHS = 1 << 12 };

/* skin.c */

/* Checks a def for `vertex_count` vertices, and makes it the object's rig, as yet without a pose.
 */
tulle_status tl_rig_take(struct object *object, const tulle_skin_def *def, size_t vertex_count,
                         tulle_error *error);
tulle_status tl_find_rigged(const tulle_world *world, tulle_object handle, struct object **object,
                            tulle_error *error);

/* poses.c */

/* Adds poses between the pending ones where bones turn far. */
tulle_status tl_rig_smooth_poses(struct model_rig *rig, tulle_error *error);
/* Makes `pose` the current one, and drops any queued poses. NULL is the bind pose. */
tulle_status tl_rig_set_pose(struct object *object, const tulle_pose *pose, tulle_error *error);
/* After a solver step of `seconds`: records the velocity of each cloth's root in the last substep.
 */
void tl_record_root_velocities(tulle_world *world, double seconds);

/* teleport.c */

/* Moves an object's vertices to their targets, at rest relative to its root. */
tulle_status tl_put_on_targets(tulle_world *world, struct object *object, tulle_error *error);

/* screw_interpolation.c */

/* How many times to bisect the interval between two poses, so that linear blending stays close to
 * the screw motion. */
int tl_halvings_between(const struct model_rig *rig, const double *from, const double *to);
void tl_pose_halfway(const struct model_rig *rig, const double *from, const double *to,
                     double *middle);

#endif
