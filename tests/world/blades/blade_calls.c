/* A blade as an object of the world: its handle, its motion, and saved states. */
#include "tests/world/blades/stroke_support.h"

static const double upright[] = {0, CELL, 0, 0, -CELL, 0},
                    behind[] = {-CELL, CELL, 0, -CELL, -CELL, 0};
static const double west[] = {-SLAB_WIDTH, 0, 0.005}, east[] = {SLAB_WIDTH, 0, 0.005};

static tulle_blade_def upright_def(const double *back)
{
    tulle_blade_def def = tulle_default_blade_def();
    def.point_count = 2;
    def.edge = upright;
    def.back = back;
    return def;
}

START_TEST(a_blade_cuts_only_edge_first_and_not_when_it_is_placed)
{
    tulle_error error;
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object cloth = add_slab(world, 0, 0), spared = add_slab(world, 0, 0);
    tulle_blade_def def = upright_def(behind);
    tulle_blade blade;
    def.bodies = &cloth;
    def.body_count = 1;
    ASSERT_OK(tulle_add_blade(world, &def, &blade, &error));
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(tulle_place_blade(world, blade, i ? east : west, NULL, &error));
        step_frames(world, 1);
    }
    ASSERT_OK(tulle_move_blade(world, blade, west, NULL, &error));
    step_frames(world, 1);
    ck_assert_int_eq(wounds_of(world, cloth).pieces, 1);
    ASSERT_OK(tulle_move_blade(world, blade, east, NULL, &error));
    step_frames(world, 1);
    ck_assert_int_eq(wounds_of(world, cloth).pieces, 2);
    ck_assert_int_eq(wounds_of(world, spared).pieces, 1);
    double position[3];
    ASSERT_OK(tulle_get_blade_pose(world, blade, position, NULL, &error));
    ASSERT_NEAR(v3_at(position, 0), v3_at(east, 0), 1e-12);
    tulle_world_destroy(world);
}
END_TEST

/* The cloth also drifts sideways, so the wound lies aslant in it. */
START_TEST(a_still_wire_cuts_what_moves_through_it)
{
    tulle_error error;
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    struct sheet sheet = make_square(9, SLAB_WIDTH, (v3){-0.6 * SLAB_WIDTH, 0, -0.2 * SLAB_WIDTH});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_velocity(world, cloth, (v3){0.9, 0, 0.3});
    tulle_blade_def def = upright_def(NULL);
    tulle_blade blade;
    ASSERT_OK(tulle_add_blade(world, &def, &blade, &error));
    step_frames(world, 14);
    struct wounds after = wounds_of(world, cloth);
    ck_assert_int_eq(after.pieces, 2);
    ASSERT_ABOUT((after.boundary - 4 * SLAB_WIDTH) / 2, SLAB_WIDTH * hypot(1, 1.0 / 3), 0.04);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_restored_state_goes_on_with_the_same_wound)
{
    tulle_error error;
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object cloth = add_slab(world, 0, 3);
    struct stroke_path loop = make_arc((v3){0, 0, 0}, 2.5 * CELL, 0, 1.1, 40);
    tulle_state *state = NULL;
    add_wire(world, &loop, CELL, 1);
    step_frames(world, 9);
    ASSERT_OK(tulle_state_save(world, &state, &error));
    step_frames(world, 13);
    struct snapshot first = take_snapshot(world, cloth);
    ASSERT_OK(tulle_state_restore(world, state, &error));
    ck_assert_int_eq(wounds_of(world, cloth).pieces, 1);
    step_frames(world, 13);
    ck_assert(matches_snapshot(world, cloth, &first));
    ck_assert_int_eq(wounds_of(world, cloth).pieces, 2);
    tulle_state_destroy(state);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_snapshot_undoes_a_stroke_that_is_under_way)
{
    tulle_error error;
    tulle_world *world = make_weightless_world(ON_REFERENCE);
    tulle_object cloth = add_slab(world, 0, 3);
    struct stroke_path line = make_arc((v3){0, 0, 0.003}, 0.6 * SLAB_WIDTH, 0, 0.5, 2);
    tulle_snapshot *whole = NULL;
    ASSERT_OK(tulle_snapshot_take(world, cloth, &whole, &error));
    add_wire(world, &line, CELL, 0.1 * SLAB_WIDTH / FRAME_SECONDS);
    step_frames(world, 6);
    ASSERT_OK(tulle_snapshot_restore(world, cloth, whole, &error));
    step_frames(world, 6);
    struct wounds after = wounds_of(world, cloth);
    ck_assert_int_eq(after.pieces, 1);
    ASSERT_ABOUT((after.boundary - 4 * SLAB_WIDTH) / 2, SLAB_WIDTH / 2, 0.15);
    tulle_snapshot_destroy(whole);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(bad_blades_are_refused_with_their_cause)
{
    static const double in_line[] = {0, 1, 0, 0, 2, 0}, point[6] = {0}, zeros[4] = {0};
    tulle_error error;
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object floor = add_floor(world, 0);
    tulle_blade blade;
    tulle_blade_def def = upright_def(in_line);
    ASSERT_FAILS(tulle_add_blade(world, &def, &blade, &error), TULLE_BAD_INPUT, "in line");
    def = upright_def(NULL);
    def.thickness = 1;
    ASSERT_FAILS(tulle_add_blade(world, &def, &blade, &error), TULLE_BAD_INPUT, "no back");
    def = upright_def(NULL);
    def.edge = point;
    ASSERT_FAILS(tulle_add_blade(world, &def, &blade, &error), TULLE_BAD_INPUT, "coincide");
    def = upright_def(NULL);
    def.bodies = &floor;
    def.body_count = 1;
    ASSERT_FAILS(tulle_add_blade(world, &def, &blade, &error), TULLE_BAD_INPUT, "collider");
    def = upright_def(NULL);
    ASSERT_OK(tulle_add_blade(world, &def, &blade, &error));
    ASSERT_FAILS(tulle_move_blade(world, blade, east, zeros, &error), TULLE_BAD_INPUT, "rotation");
    ASSERT_OK(tulle_remove_blade(world, blade, &error));
    ASSERT_FAILS(tulle_move_blade(world, blade, east, NULL, &error), TULLE_STALE_HANDLE, "removed");
    tulle_world_destroy(world);
}
END_TEST

Suite *blade_calls_suite(void)
{
    Suite *suite = suite_create("blade_calls");
    TCase *tcase = add_case(suite, "reference", NULL);
    tcase_add_test(tcase, a_blade_cuts_only_edge_first_and_not_when_it_is_placed);
    tcase_add_test(tcase, a_still_wire_cuts_what_moves_through_it);
    tcase_add_test(tcase, a_restored_state_goes_on_with_the_same_wound);
    tcase_add_test(tcase, a_snapshot_undoes_a_stroke_that_is_under_way);
    tcase_add_test(tcase, bad_blades_are_refused_with_their_cause);
    return suite;
}
