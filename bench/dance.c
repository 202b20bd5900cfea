/* The dress on the mesh figure, which stands still, dances or walks. */
#include "base/affine.h"
#include "base/error.h"
#include "base/pool.h"
#include "bench/scenes.h"
#include "bench/shapes/character.h"

#include <string.h>
#include <tulle/skin.h>

enum { INFLUENCES = 4, MATRIX = 12 };

#define BAR 1.0        /* s for half a turn, with one kick */
#define HOP 0.06       /* m */
#define STRIDE 1.1     /* s for two steps */
#define WALK_START 0.4 /* s in which the figure goes from its bind pose into the walk */

static bool is_bone(int bone, const char *name)
{
    return strcmp(tl_runner.bones[bone].name, name) == 0;
}

static struct affine turn_about(v3 joint, v3 axis, double degrees)
{
    double half = degrees * M_PI / 360;
    struct stance stance = {.rotation[3] = cos(half), .scale = {1, 1, 1}};
    v3_put(stance.rotation, 0, v3_scale(axis, sin(half)));
    struct affine turn = tl_affine_of(&stance);
    turn.shift = v3_sub(joint, affine_direction(&turn, joint));
    return turn;
}

/* A bone's motion in its parent. Each starts from the bind pose, and at rest. */
typedef struct affine bone_motion(int bone, double time);

/* Twirls, hops and kicks. */
static struct affine dance_motion(int bone, double time)
{
    double bars = time / BAR, beat = sin(M_PI * bars), swell = beat * beat;
    v3 joint = tl_runner.bones[bone].joint, across = {1, 0, 0};
    if (is_bone(bone, "Hips")) {
        double turns = (bars - sin(2 * M_PI * bars) / (2 * M_PI)) / 2;
        struct affine twirl = turn_about(joint, (v3){0, 1, 0}, 360 * turns);
        twirl.shift.y += HOP * swell;
        return twirl;
    }
    if (is_bone(bone, "Spine"))
        return turn_about(joint, (v3){0, 0, 1}, 6 * swell * beat);
    if (is_bone(bone, beat > 0 ? "Thigh.L" : "Thigh.R"))
        return turn_about(joint, across, -50 * swell);
    if (is_bone(bone, beat > 0 ? "Shin.L" : "Shin.R"))
        return turn_about(joint, across, 25 * swell);
    return AFFINE_IDENTITY;
}

/* A walk on the spot, as a rig plays it that was made for a slimmer figure: the arms sink into the
 * ribs, the hands brush through the hips, and the thighs pass through each other. */
static struct affine walk_motion(int bone, double time)
{
    const char *name = tl_runner.bones[bone].name;
    v3 joint = tl_runner.bones[bone].joint, across = {1, 0, 0}, ahead = {0, 0, 1};
    double side = joint.x < 0 ? -1 : 1, phase = 2 * M_PI * time / STRIDE;
    double start = (1 - cos(M_PI * fmin(time / WALK_START, 1))) / 2, stride = side * sin(phase);
    double inward = 0, back = 0; /* degrees */
    double narrowing = 0;        /* m */
    if (is_bone(bone, "Hips"))
        return turn_about(joint, (v3){0, 1, 0}, -5 * start * stride);
    if (strncmp(name, "Arm", 3) == 0)
        inward = 38, back = 22 * stride, narrowing = 0.025;
    else if (strncmp(name, "Forearm", 7) == 0)
        inward = -3, back = 6 * stride - 8;
    else if (strncmp(name, "Thigh", 5) == 0)
        inward = 6, back = -22 * stride - 4;
    else if (strncmp(name, "Shin", 4) == 0)
        inward = -6, back = 20 + 20 * side * cos(phase + 0.5);
    struct affine lowered = turn_about(joint, ahead, -side * start * inward);
    struct affine swung = turn_about(joint, across, start * back);
    swung.shift.x -= side * start * narrowing;
    return tl_affine_product(&swung, &lowered);
}

static void fill_matrix(const struct affine *map, double *matrix)
{
    const v3 columns[4] = {map->axes[0], map->axes[1], map->axes[2], map->shift};
    for (int i = 0; i < 4; i++) {
        matrix[i] = columns[i].x;
        matrix[4 + i] = columns[i].y;
        matrix[8 + i] = columns[i].z;
    }
}

static tulle_status pose_figure(const struct stage *stage, bone_motion *motion_of,
                                tulle_error *error)
{
    double time = tulle_world_time(stage->world) + 1.0 / BENCH_FPS;
    struct affine placed[MOST_FIGURE_BONES];
    double matrices[MOST_FIGURE_BONES * MATRIX];
    for (int bone = 0; bone < tl_runner.bone_count; bone++) {
        int parent = tl_runner.bones[bone].parent;
        struct affine own = motion_of(bone, time);
        placed[bone] = parent < 0 ? own : tl_affine_product(&placed[parent], &own);
        fill_matrix(&placed[bone], matrices + MATRIX * bone);
    }
    return tulle_animate(stage->world, stage->figures[0], &(tulle_pose){.bones = matrices}, 1,
                         error);
}

static tulle_status dance_on(const struct stage *stage, tulle_error *error)
{
    return pose_figure(stage, dance_motion, error);
}

static tulle_status walk_on(const struct stage *stage, tulle_error *error)
{
    return pose_figure(stage, walk_motion, error);
}

static tulle_status skin_figure(const struct stage *stage, const struct shape *figure,
                                struct pool *pool, tulle_error *error)
{
    uint32_t *joints = TAKE(pool, uint32_t, INFLUENCES * figure->vertex_count);
    double *weights = TAKE(pool, double, INFLUENCES * figure->vertex_count);
    if (!joints || !weights)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < figure->vertex_count; i++) {
        uint8_t bones[INFLUENCES];
        float shares[INFLUENCES];
        tl_figure_weights(&tl_runner, v3_at(figure->positions, i), bones, shares);
        for (int k = 0; k < INFLUENCES; k++) {
            joints[INFLUENCES * i + k] = bones[k];
            weights[INFLUENCES * i + k] = shares[k];
        }
    }
    tulle_skin_def skin = tulle_default_skin_def();
    skin.bone_count = (size_t)tl_runner.bone_count;
    skin.influences = INFLUENCES;
    skin.joints = joints;
    skin.weights = weights;
    return tulle_set_skin(stage->world, stage->figures[0], &skin, NULL, error);
}

static tulle_status dress_figure(struct stage *stage, bool skinned, tulle_error *error)
{
    struct pool pool = {0};
    struct shape dress = tl_dress_shape(1.0 / stage->size), figure = tl_figure_shape(FIGURE_EDGE);
    tulle_status status = tl_stage_add_cloth(stage, "dress", &dress, error);
    if (status == TULLE_OK)
        status = tl_stage_add_figure(stage, &figure, error);
    if (status == TULLE_OK && skinned)
        status = skin_figure(stage, &figure, &pool, error);
    tl_shape_free(&dress);
    tl_shape_free(&figure);
    tl_pool_free(&pool);
    return status;
}

tulle_status tl_build_dress(struct stage *stage, tulle_error *error)
{
    return dress_figure(stage, false, error);
}

tulle_status tl_build_dance(struct stage *stage, tulle_error *error)
{
    stage->before_step = dance_on;
    return dress_figure(stage, true, error);
}

tulle_status tl_build_walk(struct stage *stage, tulle_error *error)
{
    stage->before_step = walk_on;
    return dress_figure(stage, true, error);
}
