/* Grasps, against statics, and through cuts and snapshots. */
#include "tests/solver/sensors/tissue_support.h"

static tulle_grasp grasp_at(tulle_world *world, tulle_object body, v3 point, double radius)
{
    tulle_error error;
    tulle_grasp grasp;
    tulle_grasp_def def = tulle_default_grasp_def();
    def.body = body;
    def.radius = radius;
    v3_put(def.point, 0, point);
    ASSERT_OK(tulle_add_grasp(world, &def, &grasp, &error));
    return grasp;
}

static tulle_wrench pull_on(const tulle_world *world, tulle_grasp grasp)
{
    tulle_error error;
    tulle_wrench wrench;
    ASSERT_OK(tulle_get_grasp_wrench(world, grasp, &wrench, &error));
    return wrench;
}

static void carry(tulle_world *world, tulle_grasp grasp, v3 by, int frames)
{
    tulle_error error;
    tulle_wrench start = pull_on(world, grasp);
    for (int frame = 1; frame <= frames; frame++) {
        double point[3];
        v3_put(point, 0, v3_add(v3_at(start.point, 0), v3_scale(by, (double)frame / frames)));
        ASSERT_OK(tulle_move_grasp(world, grasp, point, NULL, &error));
        step_frames(world, 1);
    }
}

/* The jaws hold one end of a bar, and are turned about the vertical. */
START_TEST(a_grasp_bears_the_weight_and_the_moment_of_what_it_holds)
{
    tulle_error error;
    tulle_world *world = make_tool_world(BACKEND, ROW, GRAVITY);
    tulle_object bar =
        add_block(world, (struct block){{0, 0, 0}, {0.04, 0.02, 0.02}, {4, 2, 2}, 0, 0});
    set_number(world, bar, "material.young", 2e5);
    set_number(world, bar, "damping", 30);
    size_t middle = vertex_near(world, bar, (v3){0, -0.01, 0});
    double centre[3] = {-0.02, -0.01, 0}, weight = TISSUE_DENSITY * 0.04 * 0.02 * 0.02 * GRAVITY;
    tulle_grasp grasp = grasp_at(world, bar, v3_at(centre, 0), 0.015);
    for (int frame = 1; frame <= 24; frame++) {
        double half_turn = M_PI / 4 * fmin(frame / 8.0, 1);
        ASSERT_OK(tulle_move_grasp(world, grasp, centre,
                                   (double[]){0, sin(half_turn), 0, cos(half_turn)}, &error));
        step_frames(world, 1);
    }
    ASSERT_NEAR(position_of(world, bar, middle), (v3){-0.02, -0.01, -0.02}, 0.001);
    tulle_wrench wrench = pull_on(world, grasp);
    ASSERT_NEAR(force_of(wrench), (v3){0, -weight, 0}, 0.01 * weight);
    ASSERT_NEAR(torque_of(wrench), (v3){-0.02 * weight, 0, 0}, 0.02 * 0.02 * weight);
    tulle_world_destroy(world);
}
END_TEST

/* The jaws are smaller than the elements, and the cut passes through the one that they hold. */
START_TEST(a_grasp_keeps_hold_through_a_cut_and_a_snapshot)
{
    tulle_error error;
    tulle_snapshot *whole = NULL;
    tulle_world *world = make_tool_world(BACKEND, ROW, 0);
    tulle_object bar =
        add_block(world, (struct block){{0, 0, 0}, {0.02, 0.06, 0.02}, {2, 3, 2}, 0, HELD_BASE});
    set_number(world, bar, "damping", 30);
    size_t top = vertex_near(world, bar, (v3){0, 0, 0});
    tulle_grasp grasp = grasp_at(world, bar, (v3){0.001, -0.005, 0.002}, 0.003);
    ASSERT_OK(tulle_snapshot_take(world, bar, &whole, &error));
    carry(world, grasp, (v3){0, 0.002, 0}, 3);
    carry(world, grasp, (v3){0, 0, 0}, 6);
    double stretched = force_of(pull_on(world, grasp)).y;
    ASSERT_BELOW(stretched, -0.05);
    cut_with(world, bar, TULLE_CUT_SPLIT, (v3){0, -0.01, 0}, (v3){0, 1, 0}, 0.1);
    carry(world, grasp, (v3){0, 0.02, 0}, 5);
    carry(world, grasp, (v3){0, 0, 0}, 12);
    ASSERT_BELOW(v3_length(force_of(pull_on(world, grasp))), -0.01 * stretched);
    ASSERT_NEAR(position_of(world, bar, top), (v3){0, 0.022, 0}, 0.0005);
    carry(world, grasp, (v3){0, -0.02, 0}, 3);
    ASSERT_OK(tulle_snapshot_restore(world, bar, whole, &error));
    step_frames(world, 10);
    ASSERT_ABOUT(force_of(pull_on(world, grasp)).y, stretched, 0.05);
    tulle_snapshot_destroy(whole);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(jaws_at_a_closed_wound_take_only_the_nearer_lip)
{
    tulle_world *world = make_tool_world(ON_REFERENCE, BY_IMPLICIT_STEPS, 0);
    struct sheet sheet = make_square(7, 0.06, (v3){0, 0, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "self_collide", 0);
    cut_with(world, cloth, TULLE_CUT_SPLIT, (v3){0.005, 0, 0}, (v3){1, 0, 0}, 1);
    carry(world, grasp_at(world, cloth, (v3){0.007, 0, 0}, 0.02), (v3){0.01, 0, 0}, 3);
    for (size_t v = 0; v < sheet.vertex_count; v++) {
        v3 start = v3_at(sheet.positions, v);
        ASSERT_NEAR(position_of(world, cloth, v),
                    v3_add(start, (v3){start.x > 0.005 ? 0.01 : 0, 0, 0}), 1e-4);
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(bad_grasps_are_refused_and_one_outlives_its_body)
{
    tulle_error error;
    tulle_grasp grasp;
    tulle_world *world = make_tool_world(ON_REFERENCE, BY_IMPLICIT_STEPS, GRAVITY);
    tulle_grasp_def def = tulle_default_grasp_def();
    def.body = add_floor(world, -1);
    ASSERT_FAILS(tulle_add_grasp(world, &def, &grasp, &error), TULLE_BAD_INPUT, "a soft body");
    def.body = add_block(world, (struct block){{0, -0.01, 0}, {0.02, 0.02, 0.02}, {2, 2, 2}, 0, 0});
    ASSERT_FAILS(tulle_add_grasp(world, &def, &grasp, &error), TULLE_BAD_INPUT, "0.01 m from");
    def.radius = 0.02;
    ASSERT_OK(tulle_add_grasp(world, &def, &grasp, &error));
    ASSERT_FAILS(tulle_move_grasp(world, grasp, (double[]){NAN, 0, 0}, NULL, &error),
                 TULLE_BAD_INPUT, "position");
    ASSERT_FAILS(tulle_move_grasp(world, grasp, def.point, (double[4]){0}, &error), TULLE_BAD_INPUT,
                 "rotation");
    ASSERT_FAILS(tulle_tie_suture(world, (tulle_suture){grasp.id}, &error), TULLE_STALE_HANDLE,
                 "no suture");
    step_frames(world, 1);
    ASSERT_BELOW(force_of(pull_on(world, grasp)).y, 0);
    ASSERT_OK(tulle_remove(world, def.body, &error));
    step_frames(world, 1);
    ck_assert_double_eq(v3_length(force_of(pull_on(world, grasp))), 0);
    ASSERT_OK(tulle_remove_grasp(world, grasp, &error));
    ASSERT_FAILS(tulle_remove_grasp(world, grasp, &error), TULLE_STALE_HANDLE, "removed");
    tulle_world_destroy(world);
}
END_TEST

Suite *grasps_suite(void)
{
    Suite *suite = suite_create("grasps");
    TCase *small = add_case(suite, "small", NULL);
    ADD_FOR_ROWS(small, a_grasp_bears_the_weight_and_the_moment_of_what_it_holds, METHODS);
    ADD_FOR_ROWS(small, a_grasp_keeps_hold_through_a_cut_and_a_snapshot, METHODS);
    tcase_add_test(small, jaws_at_a_closed_wound_take_only_the_nearer_lip);
    tcase_add_test(small, bad_grasps_are_refused_and_one_outlives_its_body);
    return suite;
}
