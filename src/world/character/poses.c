/* A rig's current pose, the poses queued for the next step, and the velocity of its root. */
#include "base/check.h"
#include "world/character/skin.h"
#include "world/shared.h"

#include <stdio.h>
#include <string.h>

/* Interpolated poses are added only up to this total for a step. */
enum { ENOUGH_POSES = 64 };

static tulle_status take_matrix(const char *label, const double *given, int bone, double *matrix,
                                tulle_error *error)
{
    if (!given) {
        tl_affine_write(&AFFINE_IDENTITY, matrix);
        return TULLE_OK;
    }
    for (int i = 0; i < MATRIX_SIZE; i++) {
        matrix[i] = given[i];
        if (fabs(given[i]) <= MOST_METRES)
            continue;
        char what[64];
        (void)snprintf(what, sizeof what,
                       bone < 0 ? "number %d of the frame" : "number %d of bone %d", i, bone);
        return tl_check_number(label, what, given[i], -MOST_METRES, MOST_METRES, error);
    }
    return TULLE_OK;
}

static tulle_status take_pose(const struct object *object, const tulle_pose *pose, double *numbers,
                              tulle_error *error)
{
    const struct model_rig *rig = &object->model.rig;
    for (int bone = 0; bone + 1 < rig->bone_count; bone++, numbers += MATRIX_SIZE)
        TRY(take_matrix(object->label,
                        pose->bones ? pose->bones + (size_t)bone * MATRIX_SIZE : NULL, bone,
                        numbers, error));
    TRY(take_matrix(object->label, pose->frame, -1, numbers, error));
    for (int morph = 0; pose->morph_weights && morph < rig->morph_count; morph++) {
        double weight = numbers[MATRIX_SIZE + morph] = pose->morph_weights[morph];
        if (!(fabs(weight) <= MOST_METRES))
            return REFUSE(error,
                          "%s: the weight of morph %d is %g; it must be finite and within ±%g",
                          object->label, morph, weight, MOST_METRES);
    }
    return TULLE_OK;
}

static void adopt(struct model_rig *rig, const double *poses, size_t pending)
{
    REPLACE_SHARED(rig->poses, poses);
    rig->present = 0;
    rig->pending = (int)pending;
}

tulle_status tl_rig_set_pose(struct object *object, const tulle_pose *pose, tulle_error *error)
{
    struct model_rig *rig = &object->model.rig;
    double *numbers = tl_shared_new(pose_size(rig), sizeof *numbers);
    if (!numbers)
        return OUT_OF_MEMORY(error);
    adopt(rig, numbers, 0);
    return take_pose(object, pose ? pose : &(tulle_pose){0}, numbers, error);
}

static tulle_status halve_intervals(struct model_rig *rig, tulle_error *error)
{
    size_t size = pose_size(rig), count = rig->pending;
    double *doubled = tl_shared_new(2 * count + 1, size * sizeof *doubled);
    if (!doubled)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i <= rig->pending; i++) {
        double *own = doubled + 2 * size * i;
        memcpy(own, rig_pose(rig, i), size * sizeof *own);
        if (i > 0)
            tl_pose_halfway(rig, rig_pose(rig, i - 1), own, own - size);
    }
    adopt(rig, doubled, 2 * count);
    return TULLE_OK;
}

tulle_status tl_rig_smooth_poses(struct model_rig *rig, tulle_error *error)
{
    int halvings = 0;
    for (int i = 0; i < rig->pending; i++) {
        int wanted = tl_halvings_between(rig, rig_pose(rig, i), rig_pose(rig, i + 1));
        halvings = wanted > halvings ? wanted : halvings;
    }
    for (; halvings > 0 && 2 * rig->pending <= ENOUGH_POSES; halvings--)
        TRY(halve_intervals(rig, error));
    return TULLE_OK;
}

static tulle_status queue(struct object *object, const tulle_pose *poses, size_t count,
                          tulle_error *error)
{
    struct model_rig *rig = &object->model.rig;
    size_t size = pose_size(rig);
    double *numbers = tl_shared_new(count + 1, size * sizeof *numbers);
    if (!numbers)
        return OUT_OF_MEMORY(error);
    memcpy(numbers, rig_pose(rig, 0), size * sizeof *numbers);
    adopt(rig, numbers, count);
    for (size_t i = 0; i < count; i++)
        TRY(take_pose(object, &poses[i], numbers + (i + 1) * size, error));
    return tl_rig_smooth_poses(rig, error);
}

tulle_status tulle_animate(tulle_world *world, tulle_object object, const tulle_pose *poses,
                           size_t count, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_rigged(world, object, &found, error));
    REQUIRE(poses, error);
    TRY(tl_check_count(found->label, "count", count, 1, MOST_POSES, error));
    world->model_is_current = false;
    struct object before = tl_edit_begin(found);
    return tl_edit_end(world, found, &before, queue(found, poses, count, error));
}

void tl_record_root_velocities(tulle_world *world, double seconds)
{
    if (world->fast_forwarding)
        return;
    for (size_t i = 0; i < world->contents.object_count; i++) {
        struct model_object *object = &world->contents.objects[i].model;
        const struct frame_velocity *old = &object->frame_velocity;
        bool moved = v3_length(old->linear) + v3_length(old->angular) > 0;
        if (!object->is_cloth || !(moved || is_rigged(object) || object->motion.key_count > 1))
            continue;
        const struct object *own = &world->contents.objects[i];
        int substeps = own->is_away
                           ? (int)tl_islands_stats(world->islands)->substeps
                           : tl_islands_substeps(world->islands, tl_model_index(world, own));
        struct instant last = tl_instant(&world->model, seconds, substeps, substeps - 1);
        struct instant end = tl_instant(&world->model, seconds, substeps, substeps);
        struct affine from = tl_character_frame(object, last), to = tl_character_frame(object, end);
        object->frame_velocity = tl_frame_velocity(&from, &to, seconds / substeps);
        world->model_is_current = false;
    }
}
