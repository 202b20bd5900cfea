/* An object's keyed transform, and its kinematic targets (tulle_sweep). */
#include "world/motion/motion.h"
#include "base/check.h"
#include "solver/character/rig.h"
#include "world/attributes/attributes.h"
#include "world/jumps/jumps.h"
#include "world/shared.h"
#include "world/world.h"

#include <stdio.h>

/* Gives the solver `motion`, or if `halted` only its value at the current time, so that the pins
 * stay put. */
static tulle_status set_model_motion(tulle_world *world, struct object *object, tulle_motion motion,
                                     bool halted, tulle_error *error)
{
    if (halted && motion.key_count > 1) {
        tulle_key key = tl_key_at(&motion, world->contents.time);
        motion.keys = tl_shared_copy(&key, 1, sizeof key);
        motion.key_count = 1;
        if (!motion.keys)
            return OUT_OF_MEMORY(error);
    } else {
        tl_shared_keep(motion.keys);
    }
    if (is_stepped(world, object)) {
        object->history.old_keys = tl_keys_in_force(world, object);
        object->history.has_new_keys = true;
    }
    tl_shared_drop(object->model.motion.keys);
    object->model.motion = motion;
    object->model.pin_revision = new_revision(world);
    object->pins_halted = halted;
    return TULLE_OK;
}

static bool wants_halt(const tulle_world *world, const struct object *object)
{
    return tl_number_now(world, object, ATTRIBUTE_PINS_FOLLOW) == 0;
}

tulle_status tl_update_pins_follow(tulle_world *world, struct object *object, tulle_error *error)
{
    if (wants_halt(world, object) == object->pins_halted)
        return TULLE_OK;
    return set_model_motion(world, object, object->motion, !object->pins_halted, error);
}

static tulle_status replace_motion(tulle_world *world, struct object *object,
                                   const tulle_motion *motion, tulle_error *error)
{
    tulle_motion copy = {0};
    if (motion && motion->key_count > 0) {
        copy = *motion;
        copy.keys = tl_shared_copy(motion->keys, motion->key_count, sizeof(tulle_key));
        if (!copy.keys)
            return OUT_OF_MEMORY(error);
    }
    /* A new transform places a body that has yet to move, but does not drag halted pins. */
    bool stays = is_stepped(world, object) && wants_halt(world, object);
    tulle_status status =
        stays ? tl_update_pins_follow(world, object, error)
              : set_model_motion(world, object, copy, wants_halt(world, object), error);
    if (status != TULLE_OK) {
        tl_shared_drop(copy.keys);
        return status;
    }
    tl_shared_drop(object->motion.keys);
    object->motion = copy;
    return TULLE_OK;
}

/* The solver has placed the object under its old motion. The change of transform is applied to
 * those positions, and not to `base`, so that any which the user has set since are kept. */
static tulle_status restart(tulle_world *world, struct object *object, const tulle_motion *motion,
                            struct pool *scratch, tulle_error *error)
{
    size_t count = vertex_count_of(object);
    double *positions = TAKE(scratch, double, 3 * count);
    if (!positions)
        return OUT_OF_MEMORY(error);
    TRY(tl_world_read(world, object, QUANTITY_POSITION, 0, count, positions, error));
    struct affine from = tl_transform_at(&object->model.motion, world->contents.time);
    TRY(replace_motion(world, object, motion, error));
    struct affine to = tl_transform_at(&object->model.motion, world->contents.time);
    for (size_t i = 0; i < count; i++) {
        v3 unmoved = affine_undo(&from, v3_at(positions, i));
        v3_put(positions, i, affine_point(&to, unmoved));
    }
    return tl_world_write(world, object, QUANTITY_POSITION, 0, count, positions, error);
}

tulle_status tulle_set_motion(tulle_world *world, tulle_object object, const tulle_motion *motion,
                              tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    TRY(tl_check_motion(found->label, "the motion", motion, error));
    if (!is_packed(world, found) || is_stepped(world, found) || vertex_count_of(found) == 0)
        return replace_motion(world, found, motion, error);
    struct pool scratch = {0};
    struct object before = tl_edit_begin(found);
    tulle_status status = restart(world, found, motion, &scratch, error);
    tl_pool_free(&scratch);
    return tl_edit_end(world, found, &before, status);
}

static tulle_status check_poses(const struct object *object, const double *poses, size_t pose_count,
                                tulle_error *error)
{
    size_t count = vertex_count_of(object);
    if (count == 0)
        return REFUSE(error, "%s: only a mesh can be swept", object->label);
    if (is_rigged(&object->model))
        return REFUSE(error, "%s: it has a skin, which tulle_animate moves", object->label);
    TRY(tl_check_count(object->label, "pose_count", pose_count, 1, MOST_POSES, error));
    for (size_t pose = 0; pose < pose_count; pose++) {
        char what[32];
        (void)snprintf(what, sizeof what, "pose %zu", pose);
        TRY(tl_check_vertices(object->label, what, poses + 3 * count * pose, 0, count, error));
    }
    return TULLE_OK;
}

tulle_status tulle_sweep(tulle_world *world, tulle_object object, const double *poses,
                         size_t pose_count, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    REQUIRE(poses, error);
    TRY(check_poses(found, poses, pose_count, error));
    size_t numbers = 3 * vertex_count_of(found);
    double *sweep = tl_shared_copy(poses, pose_count, numbers * sizeof *poses);
    double *end = tl_shared_copy(poses + (pose_count - 1) * numbers, numbers, sizeof *poses);
    if (!sweep || !end) {
        tl_shared_drop(sweep);
        tl_shared_drop(end);
        return OUT_OF_MEMORY(error);
    }
    tl_shared_drop(found->model.sweep);
    tl_shared_drop(found->sweep_end);
    found->model.sweep = sweep;
    found->model.sweep_count = (int)pose_count;
    found->model.deforms = true;
    found->model.base_revision = new_revision(world);
    found->sweep_end = end;
    return TULLE_OK;
}

static void finish_sweep(tulle_world *world, struct object *object)
{
    struct model_object *model = &object->model;
    tl_shared_drop(model->base);
    tl_shared_drop(model->sweep);
    model->base = object->sweep_end;
    model->base_revision = new_revision(world);
    model->sweep = NULL;
    model->sweep_count = 0;
    object->sweep_end = NULL;
}

void tl_world_finish_targets(tulle_world *world)
{
    struct contents *contents = &world->contents;
    contents->last_stepped_id = world->last_generation;
    for (size_t i = 0; i < contents->object_count; i++) {
        struct model_rig *rig = &contents->objects[i].model.rig;
        if (contents->objects[i].model.sweep)
            finish_sweep(world, &contents->objects[i]);
        if (rig->pending > 0 || contents->objects[i].model.guide)
            world->model_is_current = false;
        REPLACE_SHARED(contents->objects[i].model.guide, NULL);
        rig->present += rig->pending;
        rig->pending = 0;
    }
}
