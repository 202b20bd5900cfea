#include "tests/scene/scene_support.h"
#include "tests/solver/physics_support.h"

#include <stdio.h>

#define SIDE 0.2 /* m */
enum { SETTLING_FRAMES = 45, VERTICES = 25 };

struct mat {
    tulle_world *world;
    tulle_object cloth, floor;
    struct sheet rest;
};

static bool is_asleep(const tulle_world *world)
{
    const tulle_step_stats *step = tulle_world_last_step(world);
    return step->sleeping_islands == step->islands;
}

static void lay_mat(int backend, struct mat *mat)
{
    mat->world = make_world(backend);
    mat->rest = make_square(5, SIDE, (v3){0, 0.0015, 0});
    mat->cloth = add_sheet(mat->world, &mat->rest, "mat");
    mat->floor = add_floor(mat->world, 0);
}

static void let_sleep(tulle_world *world)
{
    step_frames(world, SETTLING_FRAMES);
    ck_assert(is_asleep(world));
}

START_TEST(a_mat_sleeps_at_no_cost_and_still_reports_its_weight)
{
    static struct mat mat;
    tulle_error error;
    lay_mat(_i, &mat);
    let_sleep(mat.world);
    ck_assert_uint_eq(tulle_world_last_step(mat.world)->launches, 0);
    double forces[3 * VERTICES], weight = 0;
    ASSERT_OK(tulle_get_contacts(mat.world, mat.cloth, 0, VERTICES, forces, NULL, NULL, &error));
    for (size_t v = 0; v < VERTICES; v++)
        weight += v3_at(forces, v).y;
    ASSERT_ABOUT(weight, DENSITY * SIDE * SIDE * GRAVITY, 0.01);
    ASSERT_ABOUT(position_of(mat.world, mat.cloth, 12).y, 0.001, 0.1);
    ck_assert_double_eq(top_speed(mat.world, mat.cloth), 0);
    tulle_world_destroy(mat.world);
}
END_TEST

enum {
    BY_GRAVITY,
    BY_KEYED_GRAVITY,
    BY_WIND,
    BY_GUSTS,
    BY_ATTRIBUTE,
    BY_VELOCITY,
    BY_KEYED_FLOOR,
    BY_KEYED_PIN,
    BY_FIELD,
    BY_NEW_COLLIDER,
    BY_LOST_FLOOR,
    DISTURBANCES
};

#define LATER ((SETTLING_FRAMES + 0.5) * FRAME_SECONDS)

static const tulle_key rise[2] = {{.time = LATER}, {.time = LATER + 1, .translate = {0, 1}}};

/* These are set before it sleeps, and begin afterwards. */
static void plan_disturbance(struct mat *mat, int kind)
{
    tulle_error error;
    const tulle_motion motion = {.keys = rise, .key_count = 2};
    if (kind == BY_KEYED_GRAVITY)
        ASSERT_OK(tulle_set_keys(mat->world, tulle_whole_world(), "gravity",
                                 (double[]){LATER, LATER + 0.01}, 2,
                                 (double[]){0, -GRAVITY, 0, 0, GRAVITY, 0}, 3, &error));
    if (kind == BY_KEYED_FLOOR)
        ASSERT_OK(tulle_set_motion(mat->world, mat->floor, &motion, &error));
    if (kind == BY_KEYED_PIN)
        pin_vertex(mat->world, mat->cloth, 12, &motion);
}

static void disturb(struct mat *mat, int kind)
{
    tulle_error error;
    if (kind == BY_GRAVITY)
        set_world_vector(mat->world, "gravity", (v3){0, GRAVITY, 0});
    if (kind == BY_WIND)
        set_world_vector(mat->world, "wind", (v3){0, 10, 0});
    if (kind == BY_GUSTS)
        set_number(mat->world, tulle_whole_world(), "gusts.speed", 50);
    if (kind == BY_ATTRIBUTE)
        set_number(mat->world, mat->cloth, "gravity_scale", -1);
    if (kind == BY_VELOCITY)
        set_velocity(mat->world, mat->cloth, (v3){0, 1, 0});
    if (kind == BY_FIELD)
        set_number(mat->world, mat->floor, "field.magnitude", -50);
    if (kind == BY_NEW_COLLIDER)
        move_steadily(mat->world, add_floor(mat->world, -LATER), (v3){0, 1, 0});
    if (kind == BY_LOST_FLOOR)
        ASSERT_OK(tulle_remove(mat->world, mat->floor, &error));
}

/* It moves as the same mat does that was never let sleep. */
START_TEST(a_sleeping_mat_wakes_in_the_frame_of_a_disturbance)
{
    static struct mat mats[2];
    for (int sleeps = 0; sleeps < 2; sleeps++) {
        struct mat *mat = &mats[sleeps];
        lay_mat(ON_REFERENCE, mat);
        set_number(mat->world, tulle_whole_world(), "solver.sleep", sleeps);
        plan_disturbance(mat, _i);
        step_frames(mat->world, SETTLING_FRAMES);
        ck_assert_int_eq(is_asleep(mat->world), sleeps);
        disturb(mat, _i);
        step_frames(mat->world, 4);
    }
    double moved = farthest_from(mats[0].world, mats[0].cloth, mats[0].rest.positions);
    ASSERT_ABOVE(moved, 0.003);
    struct snapshot awake = take_snapshot(mats[0].world, mats[0].cloth);
    ASSERT_BELOW(farthest_from(mats[1].world, mats[1].cloth, awake.positions), 0.02 * moved);
    for (int k = 0; k < 2; k++)
        tulle_world_destroy(mats[k].world);
}
END_TEST

START_TEST(a_falling_cloth_wakes_only_the_mat_that_it_lands_on)
{
    static struct mat mat;
    tulle_error error;
    lay_mat(_i, &mat);
    struct sheet far = make_square(5, SIDE, (v3){2, 0.0015, 0});
    struct sheet above = make_square(4, SIDE / 2, (v3){0.003, 0.08, 0.002});
    add_sheet(mat.world, &far, "far");
    let_sleep(mat.world);
    tulle_object falling = add_ideal_cloth(mat.world, &above);
    step_frames(mat.world, 1);
    ck_assert_uint_eq(tulle_world_last_step(mat.world)->sleeping_islands, 2);
    step_frames(mat.world, 14);
    ck_assert_uint_eq(tulle_world_last_step(mat.world)->islands, 2);
    ck_assert_uint_eq(tulle_world_last_step(mat.world)->sleeping_islands, 1);
    ASSERT_ABOUT(position_of(mat.world, falling, 5).y, 0.003, 0.25);
    ASSERT_OK(tulle_remove(mat.world, mat.floor, &error));
    step_frames(mat.world, 1);
    ck_assert_uint_eq(tulle_world_last_step(mat.world)->sleeping_islands, 0);
    tulle_world_destroy(mat.world);
}
END_TEST

/* m/s and m/s²: a steady drift, one from rest, and one that turns at each of three times. */
static const struct {
    double speed, acceleration;
} drifts[] = {{1e-6, 0}, {0, 1e-6}, {2.5e-6, -1e-5}, {3.2e-6, -1e-5}, {3.8e-6, -1e-5}};

START_TEST(a_drift_of_micrometres_is_not_taken_for_rest)
{
    tulle_world *world = make_world(BACKEND);
    struct sheet sheet = make_square(3, SIDE, (v3){0, 0, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_world_vector(world, "gravity", (v3){0, drifts[ROW].acceleration, 0});
    set_velocity(world, cloth, (v3){0, drifts[ROW].speed, 0});
    step_frames(world, 60);
    ck_assert(!is_asleep(world));
    ASSERT_ABOUT(position_of(world, cloth, 4).y, drifts[ROW].speed + drifts[ROW].acceleration / 2,
                 0.05);
    tulle_world_destroy(world);
}
END_TEST

/* Two mats fall asleep at about frame 25, and the first is blown up at frame 40. */
static struct stage stage_mats(double gravity)
{
    char json[1024];
    snprintf(
        json, sizeof json,
        "{'frames': 44, 'gravity': [0, %g, 0], 'objects': ["
        "{'name': 'a', 'type': 'cloth', 'mesh': 'flag.obj', 'translate': [0, 0.0015, 0], "
        "'gravity_scale': {'keys': [{'time': 0.66, 'value': 1}, {'time': 0.67, 'value': -1}]}},"
        "{'name': 'b', 'type': 'cloth', 'mesh': 'flag.obj', 'translate': [9, 0.0015, 0]},"
        "{'name': 'floor', 'type': 'collider', "
        "'plane': {'point': [0, 0, 0], 'normal': [0, 1, 0]}}]}",
        gravity);
    return stage_scene(json);
}

static tulle_scene *run_mats(const struct stage *stage, const char *folder, uint32_t from,
                             uint32_t *sleepers)
{
    tulle_error error;
    tulle_scene *scene = load_on_reference(stage);
    tulle_output_def def = tulle_default_output_def();
    def.folder = folder;
    def.last_frame = def.every = 44;
    def.checkpoint_every = 5;
    def.keep_checkpoints = true;
    def.resume_from = from;
    def.overwrite = true;
    tulle_output *output;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ASSERT_OK(tulle_output_write(output, &error));
    while (tulle_scene_frame(scene) < def.last_frame) {
        step_scene(scene, 1);
        sleepers[tulle_scene_frame(scene)] =
            tulle_world_last_step(tulle_scene_world(scene))->sleeping_islands;
        ASSERT_OK(tulle_output_write(output, &error));
    }
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    return scene;
}

START_TEST(a_resumed_run_sleeps_and_wakes_in_the_same_frames)
{
    struct stage stage = stage_mats(-GRAVITY);
    uint32_t wanted[45] = {0}, from = _i ? 35 : 15, sleepers[45] = {0};
    tulle_scene *whole = run_mats(&stage, stage.out.text, 0, wanted);
    ck_assert(wanted[15] == 0 && wanted[35] == 2 && wanted[44] == 1);
    tulle_scene *resumed = run_mats(&stage, stage.out.text, from, sleepers);
    ck_assert_mem_eq(sleepers + from + 1, wanted + from + 1, (44 - from) * sizeof *wanted);
    for (size_t i = 0; i < 2; i++) {
        tulle_object cloth = tulle_scene_object_at(whole, i)->handle;
        struct snapshot shot = take_snapshot(tulle_scene_world(whole), cloth);
        ck_assert(matches_snapshot(tulle_scene_world(resumed), cloth, &shot));
    }
    tulle_scene_destroy(whole);
    tulle_scene_destroy(resumed);
}
END_TEST

START_TEST(a_scene_that_was_edited_wakes_on_resuming)
{
    struct stage stage = stage_mats(-GRAVITY), edited = stage_mats(GRAVITY);
    uint32_t sleepers[45] = {0};
    tulle_scene_destroy(run_mats(&stage, stage.out.text, 0, sleepers));
    ck_assert_int_eq(rename(edited.scene.text, stage.scene.text), 0);
    tulle_scene *scene = run_mats(&stage, stage.out.text, 35, sleepers);
    ck_assert_uint_eq(sleepers[36], 0);
    ASSERT_ABOVE(
        position_of(tulle_scene_world(scene), tulle_scene_object_at(scene, 1)->handle, 0).y, 0.03);
    tulle_scene_destroy(scene);
}
END_TEST

Suite *sleeping_suite(void)
{
    Suite *suite = suite_create("sleeping");
    TCase *rest = add_case(suite, "rest", NULL);
    ADD_ON_BACKENDS(rest, a_mat_sleeps_at_no_cost_and_still_reports_its_weight);
    ADD_FOR_ROWS(rest, a_drift_of_micrometres_is_not_taken_for_rest, COUNT_OF(drifts));
    TCase *waking = add_case(suite, "waking", NULL);
    tcase_add_loop_test(waking, a_sleeping_mat_wakes_in_the_frame_of_a_disturbance, 0,
                        DISTURBANCES);
    tcase_add_test(waking, a_falling_cloth_wakes_only_the_mat_that_it_lands_on);
    TCase *resuming = add_case(suite, "resuming", NULL);
    tcase_add_loop_test(resuming, a_resumed_run_sleeps_and_wakes_in_the_same_frames, 0, 2);
    tcase_add_test(resuming, a_scene_that_was_edited_wakes_on_resuming);
    return suite;
}
