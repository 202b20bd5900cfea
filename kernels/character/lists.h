/* The arrays and kernels of skinning, reach and capsules, for the two main lists. Their extents
 * are 0 in a world that has none of these. */
#ifndef TL_CHARACTER_LISTS_H
#define TL_CHARACTER_LISTS_H

#include "kernels/character/records.h"

/* clang-format off */
#define CHARACTER_ARRAYS(X) \
    X(rig, struct rig_record, INT, RIGS, 1, MODEL) \
    X(bind, scalar4, SCALAR, BINDS, 1, MODEL)            /* an object's places, then each morph's offsets */ \
    X(joint, int, INT, INFLUENCES, 1, MODEL)          /* in blocks: the first row of a bone */ \
    X(joint_weight, scalar, SCALAR, INFLUENCES, 1, MODEL) \
    X(bone, scalar4, SCALAR, BONE_ROWS, 1, MODEL) \
    X(carriage, scalar4, SCALAR, CARRIAGES, 3, MODEL)    /* from a point to how far its frame carries it */ \
    X(guide, scalar4, SCALAR, GUIDES, 1, MODEL)          /* reach, backstop, its radius, pull */ \
    X(tether, scalar4, SCALAR, GUIDES, 1, MODEL)         /* length, stiffness */ \
    X(tether_end, int, INT, GUIDES, 1, MODEL) \
    X(pose_normal, scalar4, SCALAR, POSE_NORMALS, 1, WORK) \
    X(capsule_body, ids, INT, CAPSULE_BODIES, 1, MODEL) \
    X(capsule_bound, scalar4, SCALAR, CAPSULE_BODIES, 1, MODEL) /* a ball about a body, all the frame */ \
    X(capsule_surface, scalar4, SCALAR, CAPSULES, 1, MODEL)     /* half thickness, friction, -, object */ \
    X(capsule_end, scalar4, SCALAR, CAPSULE_ENDS, 1, MODEL)     /* by slot, end and capsule; w: radius */ \
    X(near_capsule, int, INT, CAPSULE_CLUSTERS, NEAR_FIELDS, WORK) \
    X(shove, int, INT, SHOVES, SHOVE_FIELDS, WORK)

#define CHARACTER_KERNELS(X) \
    X(skin_poses, ITEMS) \
    X(find_pose_normals, ITEMS) \
    X(lead_cloth, ITEMS) \
    X(keep_reach, ITEMS) \
    X(meet_capsules, ITEMS) \
    X(leave_capsules, ITEMS)

#define TARGET_USES(X) X(rig) X(trait) X(pose) X(driver) X(driver_poses) X(guide) X(position) \
    X(move) X(carry)
#define CAPSULE_USES(X) FILTER_USES(X) X(object_class) X(position) X(move) X(skin) X(cluster) \
    X(cluster_ends) X(capsule_body) X(capsule_surface) X(capsule_end) X(near_capsule) X(shove)

#define skin_poses_USES(X) X(rig) X(trait) X(bind) X(joint) X(joint_weight) X(bone) X(pose)
#define find_pose_normals_USES(X) X(rig) X(trait) X(compass) X(pose) X(pose_normal)
#define lead_cloth_USES(X) TARGET_USES(X) X(velocity) X(air) X(carriage) X(tether) X(tether_end)
#define keep_reach_USES(X) TARGET_USES(X) X(pose_normal) X(control)
#define meet_capsules_USES(X) CAPSULE_USES(X) X(capsule_bound)
#define leave_capsules_USES(X) CAPSULE_USES(X) X(carry) X(contact_force) X(touch)
/* clang-format on */

#endif
