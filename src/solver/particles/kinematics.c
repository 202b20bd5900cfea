/* Fills and uploads a frame's tables of kinematic poses, kinematic transforms and analytic shapes.
 */
#include "solver/particles/kinematics.h"

#include "base/motion.h"
#include "solver/character/character.h"
#include "solver/particles/particles.h"

#include <limits.h>

void tl_order_pose(const struct topology *topology, const double *pose, v3 origin, scalar4 *ordered)
{
    for (int v = 0; v < topology->surface.vertex_count; v++) {
        v3 place = v3_sub(v3_at(pose, leading_vertex(topology, v)), origin);
        ordered[v] = SCALAR4(place.x, place.y, place.z, 0);
    }
}

int tl_pose_offset(const struct kinematics *kinematics, int index, int pose)
{
    const struct object_range *range = &kinematics->solver->layout.ranges[index];
    int sweep = is_rigged(kinematics->model->objects[index]) ? pose : pose - 1;
    if (sweep < 0)
        return 0;
    return kinematics->first_sweep[index] + sweep * range->count[DOMAIN_POSES] -
           range->first[DOMAIN_POSES];
}

static scalar4 scalar4_row(v3 row, double shift)
{
    return SCALAR4(row.x, row.y, row.z, shift);
}

void tl_put_rows(const struct affine *map, scalar4 *rows)
{
    rows[0] = scalar4_row(affine_row(map, 0), map->shift.x);
    rows[1] = scalar4_row(affine_row(map, 1), map->shift.y);
    rows[2] = scalar4_row(affine_row(map, 2), map->shift.z);
}

/* Where keys have taken an object far, its poses are stored about the point that they take to the
 * device's origin. Otherwise float32 would round the difference of two large numbers. */
static v3 pose_origin_of(const struct kinematics *kinematics, const struct model_object *object)
{
    v3 origin = kinematics->solver->layout.origin;
    int pin = object->pin_motion_count > 0 ? 0 : -1;
    struct affine keys = tl_keyed_transform(object, pin, kinematics->model->time);
    return origin_for(affine_undo(&keys, origin), origin);
}

static tulle_status follow_keys(struct kinematics *kinematics, int index, tulle_error *error)
{
    const struct model_object *object = kinematics->model->objects[index];
    struct object_range *range = &kinematics->solver->layout.ranges[index];
    v3 wanted = range->transform_count ? pose_origin_of(kinematics, object)
                                       : kinematics->solver->layout.origin;
    if (v3_distance(wanted, range->pose_origin) == 0)
        return TULLE_OK;
    range->pose_origin = wanted;
    tulle_status status = tl_pack_poses(
        &(struct packing){kinematics->solver, object, range, index, &kinematics->pool}, error);
    range->packed = status == TULLE_OK;
    return status;
}

static tulle_status send_sweeps(struct kinematics *kinematics, tulle_error *error)
{
    struct solver *solver = kinematics->solver;
    int *used = &solver->extents[DOMAIN_POSES];
    *used = solver->layout.extents[DOMAIN_POSES];
    for (int i = 0; i < solver->layout.count; i++) {
        const struct model_object *object = kinematics->model->objects[i];
        const struct object_range *range = &solver->layout.ranges[i];
        TRY(follow_keys(kinematics, i, error));
        size_t size = range->count[DOMAIN_POSES], count = size * object->sweep_count;
        /* A kernel fills in a rig's poses, the present one too. */
        size_t room = is_rigged(object) ? size * (object->rig.pending + 1) : count;
        if (room > (size_t)(INT_MAX - *used))
            return FAIL(error, TULLE_NO_MEMORY, "\"%s\" has too many poses for one step",
                        object->name);
        scalar4 *poses = TAKE(&kinematics->pool, scalar4, count);
        if (!poses)
            return OUT_OF_MEMORY(error);
        for (int pose = 0; pose < object->sweep_count; pose++)
            tl_order_pose(range->topology,
                          object->sweep + (size_t)pose * 3 * object->mesh.vertex_count,
                          range->pose_origin, poses + pose * size);
        TRY(tl_array_write(solver->backend, ARRAY_pose, *used, count, poses, error));
        kinematics->first_sweep[i] = *used;
        *used += (int)room;
    }
    return TULLE_OK;
}

/* Fills the rows of the object's kinematic transforms, at the end of substep number `substep`. */
static void fill_transforms(const struct kinematics *kinematics, int index, int substep,
                            scalar4 *rows, int *poses)
{
    const struct model_object *object = kinematics->model->objects[index];
    const struct object_range *range = &kinematics->solver->layout.ranges[index];
    v3 origin = kinematics->solver->layout.origin;
    struct blend blend = tl_blend_at(sweeps_of(object), instant_of(kinematics, substep));
    for (int d = 0; d < range->transform_count; d++) {
        size_t row = (size_t)range->first_transform + d;
        struct affine transform =
            tl_keyed_transform(object, d - 1, instant_of(kinematics, substep).time);
        transform.shift = v3_sub(affine_point(&transform, range->pose_origin), origin);
        tl_put_rows(&transform, rows + row * KINEMATIC_ROWS + KINEMATIC_TRANSFORM);
        rows[row * KINEMATIC_ROWS + KINEMATIC_BLEND].w = blend.weight;
        for (int k = 0; k < 2; k++)
            poses[row * 2 + k] = tl_pose_offset(kinematics, index, blend.poses[k]);
    }
}

static tulle_status send_transforms(struct kinematics *kinematics, tulle_error *error)
{
    struct solver *solver = kinematics->solver;
    size_t each = solver->layout.transform_count, count = each * (kinematics->substeps + 1);
    if (count > INT_MAX / KINEMATIC_ROWS)
        return FAIL(error, TULLE_NO_MEMORY, "too many keyed motions for %d substeps",
                    kinematics->substeps);
    scalar4 *rows = TAKE(&kinematics->pool, scalar4, count * KINEMATIC_ROWS);
    int *poses = TAKE(&kinematics->pool, int, count * 2);
    if (!rows || !poses)
        return OUT_OF_MEMORY(error);
    /* Row r holds the end of substep r + 1. The last row holds the frame's start. */
    for (int substep = 0; substep <= kinematics->substeps; substep++) {
        scalar4 *own_rows = rows + substep * each * KINEMATIC_ROWS;
        tl_put_rows(&AFFINE_IDENTITY, own_rows + KINEMATIC_TRANSFORM);
        for (int i = 0; i < solver->layout.count; i++)
            fill_transforms(kinematics, i, (substep + 1) % (kinematics->substeps + 1), own_rows,
                            poses + substep * each * 2);
    }
    solver->extents[DOMAIN_KINEMATIC_TRANSFORMS] = (int)count;
    TRY(tl_array_write(solver->backend, ARRAY_kinematic_transform, 0, count, rows, error));
    return tl_array_write(solver->backend, ARRAY_kinematic_poses, 0, count, poses, error);
}

/* A shape's own axes and centre before it is moved, and its size as a rounded box. */
static scalar4 shape_frame(const struct model_object *object, v3 *axes, v3 *centre)
{
    v3 span = v3_sub(object->end, object->point);
    bool capsule = object->shape == TULLE_SHAPE_CAPSULE && v3_length(span) > 0;
    v3 up = object->shape == TULLE_SHAPE_PLANE ? object->normal
            : capsule                          ? v3_unit(span)
                                               : (v3){0, 1, 0};
    axes[0] = v3_unit(v3_cross(up, fabs(up.z) < 0.9 ? (v3){0, 0, 1} : (v3){1, 0, 0}));
    axes[1] = up;
    axes[2] = v3_cross(axes[0], up);
    *centre = capsule ? v3_add(object->point, v3_scale(span, 0.5)) : object->point;
    if (object->shape == TULLE_SHAPE_BOX)
        return scalar4_row(object->half_size, 0);
    return SCALAR4(0, capsule ? v3_length(span) / 2 : 0, 0, object->radius);
}

scalar4 tl_collider_surface(const struct model_object *object, int index)
{
    return SCALAR4(object_number(object, ATTRIBUTE_COLLIDER_THICKNESS) / 2 +
                       object_number(object, ATTRIBUTE_OFFSET),
                   object_number(object, ATTRIBUTE_FRICTION), object->shape == TULLE_SHAPE_PLANE,
                   index);
}

void tl_place_shape(const struct model_object *object, double time, v3 origin, scalar4 *rows)
{
    v3 axes[3], centre;
    struct affine placed = tl_keyed_transform(object, -1, time);
    rows[SHAPE_SIZE] = shape_frame(object, axes, &centre);
    centre = v3_sub(affine_point(&placed, centre), origin);
    for (int k = 0; k < 3; k++) {
        v3 axis = affine_direction(&placed, axes[k]);
        rows[SHAPE_FRAME + k] = scalar4_row(axis, -v3_dot(axis, centre));
    }
}

static void fill_shape(const struct kinematics *kinematics, int index, int substep, scalar4 *rows)
{
    const struct model_object *object = kinematics->model->objects[index];
    v3 origin = kinematics->solver->layout.origin;
    tl_place_shape(object, instant_of(kinematics, substep).time, origin, rows);
    struct affine start = tl_keyed_transform(object, -1, instant_of(kinematics, substep).time);
    struct affine end = tl_keyed_transform(object, -1, instant_of(kinematics, substep + 1).time);
    /* A point's motion is the change of transform, at where the point lies in the shape. */
    struct affine change = {0}, motion = {0};
    for (int k = 0; k < 3; k++)
        change.axes[k] = v3_sub(end.axes[k], start.axes[k]);
    for (int k = 0; k < 3; k++)
        motion.axes[k] = affine_direction(&change, affine_row(&start, k));
    v3 local_origin = affine_undo(&start, origin);
    motion.shift = v3_sub(affine_point(&end, local_origin), affine_point(&start, local_origin));
    tl_put_rows(&motion, rows + SHAPE_MOTION);
    rows[SHAPE_SURFACE] = tl_collider_surface(object, index);
}

static tulle_status send_shapes(struct kinematics *kinematics, tulle_error *error)
{
    struct solver *solver = kinematics->solver;
    size_t count = (size_t)solver->layout.shape_count * kinematics->substeps;
    scalar4 *rows = count <= INT_MAX ? TAKE(&kinematics->pool, scalar4, count * SHAPE_ROWS) : NULL,
            *next = rows;
    if (!rows)
        return OUT_OF_MEMORY(error);
    for (int substep = 0; count > 0 && substep < kinematics->substeps; substep++) {
        for (int i = 0; i < solver->layout.count; i++) {
            if (kinematics->model->objects[i]->shape == TULLE_SHAPE_MESH)
                continue;
            fill_shape(kinematics, i, substep, next);
            next += SHAPE_ROWS;
        }
    }
    solver->extents[DOMAIN_SHAPES] = (int)count;
    return tl_array_write(solver->backend, ARRAY_shape, 0, count, rows, error);
}

static tulle_status send_frame(struct kinematics *kinematics, tulle_error *error)
{
    kinematics->first_sweep = TAKE(&kinematics->pool, int, kinematics->model->object_count);
    if (!kinematics->first_sweep)
        return OUT_OF_MEMORY(error);
    TRY(send_sweeps(kinematics, error));
    TRY(send_transforms(kinematics, error));
    TRY(tl_send_rigs(kinematics, error));
    TRY(tl_send_capsules(kinematics, error));
    return send_shapes(kinematics, error);
}

tulle_status tl_send_kinematics(struct solver *solver, const struct model *model, double seconds,
                                int substeps, tulle_error *error)
{
    struct kinematics kinematics = {solver, model, seconds, substeps, NULL, {0}};
    tulle_status status = send_frame(&kinematics, error);
    tl_pool_free(&kinematics.pool);
    return status;
}
