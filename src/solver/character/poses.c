/* Uploads a frame's tables for skinning and skin constraints: each object's rig record, its bone
 * matrices and its root motion. */
#include "kernels/character/records.h"
#include "solver/character/character.h"
#include "solver/character/rig.h"
#include "solver/particles/kinematics.h"

#include <limits.h>

static size_t bone_rows(const struct model_rig *rig)
{
    return (size_t)(rig->pending + 1) * (3 * rig->bone_count + rig->morph_count);
}

static void fill_bones(const struct model_rig *rig, v3 origin, scalar4 *rows)
{
    const double shift[3] = {origin.x, origin.y, origin.z}, *number = rig_pose(rig, 0);
    for (int pose = 0; pose <= rig->pending; pose++) {
        for (int row = 0; row < 3 * rig->bone_count; row++, number += 4)
            *rows++ = SCALAR4(number[0], number[1], number[2], number[3] - shift[row % 3]);
        for (int morph = 0; morph < rig->morph_count; morph++)
            *rows++ = SCALAR4(*number++, 0, 0, 0);
    }
}

/* The displacement of a point under a rotation vector, by Rodrigues' formula. */
static v3 rotation_displacement(v3 rotation, v3 point)
{
    double angle = v3_length(rotation), half = sin(angle / 2);
    v3 axis = v3_unit(rotation), side = v3_cross(axis, point);
    return v3_add(v3_scale(side, sin(angle)), v3_scale(v3_cross(axis, side), 2 * half * half));
}

/* The part of a substep's root motion about `centre` that moves the cloth directly, without
 * inertia. */
static void fill_root_motion(const struct model_object *object, struct frame_velocity velocity,
                             v3 centre, double dt, scalar4 *rows)
{
    double linear = 1 - object_number(object, ATTRIBUTE_LINEAR_INERTIA);
    double angular = 1 - object_number(object, ATTRIBUTE_ANGULAR_INERTIA);
    v3 rotation = v3_scale(velocity.angular, angular * dt);
    v3 shift =
        v3_sub(v3_scale(velocity.linear, linear * dt), rotation_displacement(rotation, centre));
    v3 x = rotation_displacement(rotation, (v3){1, 0, 0}),
       y = rotation_displacement(rotation, (v3){0, 1, 0}),
       z = rotation_displacement(rotation, (v3){0, 0, 1});
    rows[0] = SCALAR4(x.x, y.x, z.x, shift.x);
    rows[1] = SCALAR4(x.y, y.y, z.y, shift.y);
    rows[2] = SCALAR4(x.z, y.z, z.z, shift.z);
}

/* The first matrix is for the substep before the frame. */
static void fill_root_motions(const struct kinematics *kinematics,
                              const struct model_object *object, scalar4 *rows)
{
    double dt = kinematics->seconds / kinematics->substeps;
    v3 origin = kinematics->solver->layout.origin;
    struct affine from = tl_character_frame(object, instant_of(kinematics, 0));
    v3 earlier = v3_sub(from.shift, v3_scale(object->frame_velocity.linear, dt));
    fill_root_motion(object, object->frame_velocity, v3_sub(earlier, origin), dt, rows);
    for (int substep = 1; substep <= kinematics->substeps; substep++) {
        struct affine to = tl_character_frame(object, instant_of(kinematics, substep));
        fill_root_motion(object, tl_frame_velocity(&from, &to, dt), v3_sub(from.shift, origin), dt,
                         rows + (size_t)3 * substep);
        from = to;
    }
}

static struct rig_record record_of(const struct kinematics *kinematics, int index)
{
    const struct model_object *object = kinematics->model->objects[index];
    const struct object_range *range = &kinematics->solver->layout.ranges[index];
    return (struct rig_record){
        .flags = tl_rig_flags(object),
        .first_particle = range->first[DOMAIN_PARTICLES],
        .particles = range->count[DOMAIN_PARTICLES],
        .transform = range->first_transform,
        .start_pose = tl_pose_offset(kinematics, index, 0),
        .next_pose = tl_pose_offset(kinematics, index, 1),
        .sweeps = sweeps_of(object),
        .first_bind = range->first[DOMAIN_BINDS],
        .morphs = object->rig.morph_count,
        .first_influence = range->first[DOMAIN_INFLUENCES],
        .influences = object->rig.influences,
        .bones = object->rig.bone_count,
    };
}

static tulle_status send_tables(struct kinematics *kinematics, const struct rig_record *records,
                                tulle_error *error)
{
    struct solver *solver = kinematics->solver;
    const int *extents = solver->extents;
    scalar4 *bones = TAKE(&kinematics->pool, scalar4, extents[DOMAIN_BONE_ROWS]);
    scalar4 *root_motions =
        TAKE(&kinematics->pool, scalar4, (size_t)3 * extents[DOMAIN_ROOT_MOTIONS]);
    if (!bones || !root_motions)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < extents[DOMAIN_RIGS]; i++) {
        const struct model_object *object = kinematics->model->objects[i];
        if (records[i].flags & RIG_SKINNED)
            fill_bones(&object->rig, solver->layout.ranges[i].pose_origin,
                       bones + records[i].first_bone);
        if (records[i].flags & RIG_ROOT_MOTION)
            fill_root_motions(kinematics, object,
                              root_motions + (size_t)3 * records[i].first_root_motion);
    }
    TRY(tl_array_write(solver->backend, ARRAY_rig, 0, extents[DOMAIN_RIGS], records, error));
    TRY(tl_array_write(solver->backend, ARRAY_bone, 0, extents[DOMAIN_BONE_ROWS], bones, error));
    return tl_array_write(solver->backend, ARRAY_root_motion, 0, extents[DOMAIN_ROOT_MOTIONS],
                          root_motions, error);
}

int tl_model_rig_flags(const struct model *model)
{
    int flags = 0;
    for (int i = 0; i < model->object_count; i++)
        flags |= tl_rig_flags(model->objects[i]);
    return flags;
}

tulle_status tl_send_rigs(struct kinematics *kinematics, tulle_error *error)
{
    int flags = tl_model_rig_flags(kinematics->model), *extents = kinematics->solver->extents;
    extents[DOMAIN_RIGS] = flags ? kinematics->model->object_count : 0;
    extents[DOMAIN_SKIN_CONSTRAINTS] = flags & ~RIG_SKINNED ? extents[DOMAIN_BODY_PARTICLES] : 0;
    extents[DOMAIN_POSE_NORMALS] = flags & RIG_BACKSTOP ? extents[DOMAIN_POSES] : 0;
    if (!flags)
        return TULLE_OK;
    struct rig_record *records = TAKE(&kinematics->pool, struct rig_record, extents[DOMAIN_RIGS]);
    if (!records)
        return OUT_OF_MEMORY(error);
    size_t bones = 0, root_motions = 0;
    for (int i = 0; i < extents[DOMAIN_RIGS]; i++) {
        const struct model_object *object = kinematics->model->objects[i];
        records[i] = record_of(kinematics, i);
        records[i].first_bone = (int)bones;
        records[i].first_root_motion = (int)root_motions;
        bones += records[i].flags & RIG_SKINNED ? bone_rows(&object->rig) : 0;
        root_motions += records[i].flags & RIG_ROOT_MOTION ? kinematics->substeps + 1 : 0;
        if (bones > INT_MAX || root_motions > INT_MAX)
            return FAIL(error, TULLE_NO_MEMORY, "\"%s\" has too many poses for one step",
                        object->name);
    }
    extents[DOMAIN_BONE_ROWS] = (int)bones;
    extents[DOMAIN_ROOT_MOTIONS] = (int)root_motions;
    return send_tables(kinematics, records, error);
}
