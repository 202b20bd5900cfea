/* Finds the arms among a rig's bones, by where the joints lie and how they are linked. Names are
 * not read, since every tool has its own. */
#include "dressing/figure.h"

static v3 joint_of(const tulle_rig *rig, const struct affine *from_file, int32_t bone)
{
    return affine_point(from_file, v3_at(tulle_rig_bone_at(rig, (size_t)bone)->point, 0));
}

/* Of a bone and its ancestors, the one whose distance from a point is nearest to that given. */
static v3 joint_at_distance(const tulle_rig *rig, const struct affine *from_file, int32_t bone,
                            v3 point, double distance)
{
    v3 best = joint_of(rig, from_file, bone);
    for (; bone >= 0; bone = tulle_rig_bone_at(rig, (size_t)bone)->parent) {
        v3 joint = joint_of(rig, from_file, bone);
        if (fabs(v3_distance(joint, point) - distance) < fabs(v3_distance(best, point) - distance))
            best = joint;
        if (distance > 0 && v3_distance(joint, point) < distance / 2)
            break;
    }
    return best;
}

/* The hand is the outermost bone that descends from a joint at the shoulder; -1 for none. */
static int32_t find_hand(const tulle_rig *rig, const struct affine *from_file, v3 shoulder,
                         double height)
{
    int32_t hand = -1;
    double furthest = 0.1 * height;
    for (int32_t bone = 0; tulle_rig_bone_at(rig, (size_t)bone); bone++) {
        v3 joint = joint_of(rig, from_file, bone);
        v3 root = joint_at_distance(rig, from_file, bone, shoulder, 0);
        if (joint.x / shoulder.x > 1 && v3_distance(joint, shoulder) > furthest &&
            v3_distance(root, shoulder) < 0.06 * height) {
            furthest = v3_distance(joint, shoulder);
            hand = bone;
        }
    }
    return hand;
}

/* Riggers differ in where they put a shoulder and how long they make a bone. So the bones give only
 * directions, and the shape gives the lengths, as it does for a body without a rig. */
void tl_take_arms_from_rig(const tulle_rig *rig, const struct affine *from_file,
                           struct figure *figure)
{
    for (int side = 0; side < SIDES; side++) {
        v3 *joints = figure->arms[side].joints, shoulder = joints[LIMB_ROOT];
        int32_t hand = find_hand(rig, from_file, shoulder, figure->height);
        for (int k = LIMB_MIDDLE; hand >= 0 && k < LIMB_JOINTS; k++) {
            double distance = v3_distance(joints[k], shoulder);
            v3 way = v3_sub(joint_at_distance(rig, from_file, hand, shoulder, distance), shoulder);
            if (fabs(v3_length(way) / distance - 1) < 0.25)
                joints[k] = v3_add(shoulder, v3_scale(v3_unit(way), distance));
        }
    }
}
