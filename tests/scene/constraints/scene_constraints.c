#include "tests/scene/scene_support.h"
#include "tests/solver/constraints/constraint_support.h"

#define IDEAL ", 'damping': 0, 'air_drag': 0, 'collide': false, 'self_collide': false"
#define POLE COLLIDER(", 'mesh': 'flag.obj', 'translate': [0, 1, 0]")
#define WITH(constraint)                                                                           \
    "{'objects': [" CLOTH(IDEAL) ", " POLE "], 'constraints': [" constraint "]}"
#define ALL "'object': 'cape', 'vertices': [0, 1, 2, 3, 4]"

static v3 step_to(tulle_scene *scene, uint32_t frame)
{
    tulle_error error;
    while (tulle_scene_frame(scene) < frame)
        ASSERT_OK(tulle_scene_step(scene, &error));
    return velocity_of(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle, 0);
}

/* It falls, is held from 0.1 s to 0.2 s, and falls again from rest: also after a rewind. */
START_TEST(a_constraint_holds_from_its_start_to_its_end)
{
    static const char *const scenes[] = {
        WITH("{'type': 'lock', " ALL ", 'to': 'body', 'start': 0.1, 'end': 0.2}"),
        WITH("{'type': 'pin', " ALL ", 'start': 0.1, 'end': 0.2}"),
        WITH("{'type': 'pin', " ALL ", 'stiffness': 1e9, 'start': 0.1, 'end': 0.2}"),
        WITH("{'type': 'spring', " ALL ", 'to': {'object': 'body', 'vertices': [0, 1, 2, 3, 4]},"
             "'stiffness': 1e9, 'start': 0.1, 'end': 0.2}")};
    tulle_error error;
    struct stage stage = stage_scene(scenes[_i]);
    tulle_scene *scene = load_on_reference(&stage);
    tulle_state *early = NULL, *held = NULL;
    ASSERT_ABOUT(step_to(scene, 6).y, -GRAVITY * 0.1, 1e-6);
    ASSERT_OK(tulle_state_save(tulle_scene_world(scene), &early, &error));
    ASSERT_BELOW(v3_length(step_to(scene, 9)), 1e-4);
    ASSERT_OK(tulle_state_save(tulle_scene_world(scene), &held, &error));
    ASSERT_OK(tulle_state_restore(tulle_scene_world(scene), early, &error));
    step_to(scene, 8);
    ASSERT_OK(tulle_state_restore(tulle_scene_world(scene), held, &error));
    double speed = -step_to(scene, 15).y;
    /* BDF2 spreads the end of a force, as that of a spring, over its next steps: by half of one on
     * average. A vertex that a hard constraint held has no history. */
    double step = 1.0 / 60 / tulle_world_last_step(tulle_scene_world(scene))->substeps;
    ASSERT_ABOUT(speed, GRAVITY * (0.05 - (_i >= 2 ? step / 2 : 0)), 1e-3);
    tulle_state_destroy(early);
    tulle_state_destroy(held);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(the_end_of_a_pin_leaves_what_another_pin_holds)
{
    struct stage stage = stage_scene(WITH("{'type': 'pin', 'object': 'cape', 'vertices': [0]}, "
                                          "{'type': 'pin', " ALL ", 'end': 0.05}"));
    tulle_scene *scene = load_on_reference(&stage);
    ASSERT_BELOW(v3_length(step_to(scene, 6)), 1e-6);
    ASSERT_BELOW(
        velocity_of(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle, 4).y, -0.4);
    tulle_scene_destroy(scene);
}
END_TEST

#define CUT_AND(constraint)                                                                        \
    "{'objects': [" CLOTH(IDEAL) ", " POLE "], 'constraints': [" constraint "], 'events': ["       \
                                 "{'time': 0.02, 'cut': {'object': 'cape', 'center': [0.5, 0, "    \
                                 "0], 'normal': [1, 0, 0], 'radius': 5}}]}"

/* It is held from before the cut, or from after it. */
START_TEST(a_constraint_takes_and_frees_the_vertices_of_a_cut_too)
{
    static const char *const scenes[] = {
        CUT_AND("{'type': 'pin', " ALL ", 'end': 0.1}"),
        CUT_AND("{'type': 'pin', " ALL ", 'start': 0.05, 'end': 0.1}"),
        CUT_AND("{'type': 'lock', " ALL ", 'to': 'body', 'end': 0.1}"),
        CUT_AND("{'type': 'lock', " ALL ", 'to': 'body', 'start': 0.05, 'end': 0.1}")};
    struct stage stage = stage_scene(scenes[_i]);
    tulle_scene *scene = load_on_reference(&stage);
    tulle_object cape = tulle_scene_object_at(scene, 0)->handle;
    for (uint32_t frame = 6; frame <= 12; frame += 6) {
        step_to(scene, frame);
        tulle_world *world = tulle_scene_world(scene);
        ck_assert_uint_gt(count_vertices(world, cape), 5);
        for (size_t vertex = 0; vertex < count_vertices(world, cape); vertex++)
            ck_assert_double_eq_tol(velocity_of(world, cape, vertex).y,
                                    frame == 6 ? 0 : -GRAVITY * 0.1, 1e-3);
    }
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_bad_constraint_is_refused_by_its_path)
{
    static const char *const cases[][2] = {
        {WITH("{'type': 'lock', " ALL ", 'to': 'cape'}"), "constraints[0].to: a lock takes"},
        {WITH("{'type': 'spring', " ALL ", 'to': {'object': 'body', 'vertices': [0]}}"),
         "constraints[0].to.vertices: must be a list of 5"},
        {WITH("{'type': 'spring', " ALL ", 'to': 'cape'}"), "constraints[0]: cloth \"cape\""},
        {WITH("{'type': 'pin', " ALL ", 'start': 2, 'end': 1}"), "constraints[0].end"},
        {WITH("{'type': 'pin', " ALL ", 'length': 1}"), "constraints[0].length"}};
    tulle_error error;
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct stage stage = stage_scene(cases[i][0]);
        tulle_scene *scene = NULL;
        ASSERT_FAILS(tulle_scene_load(stage.scene.text, &def, &scene, &error), TULLE_BAD_INPUT,
                     cases[i][1]);
    }
}
END_TEST

Suite *scene_constraints_suite(void)
{
    Suite *suite = suite_create("scene_constraints");
    TCase *small = add_case(suite, "small", NULL);
    tcase_add_loop_test(small, a_constraint_holds_from_its_start_to_its_end, 0, 4);
    tcase_add_test(small, the_end_of_a_pin_leaves_what_another_pin_holds);
    tcase_add_loop_test(small, a_constraint_takes_and_frees_the_vertices_of_a_cut_too, 0, 4);
    tcase_add_test(small, a_bad_constraint_is_refused_by_its_path);
    return suite;
}
