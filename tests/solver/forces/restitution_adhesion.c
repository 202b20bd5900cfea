/* Restitution ("bounce"), adhesion ("stickiness") and "collide_strength". */
#include "tests/solver/forces/force_support.h"

#define RESTING 0.001 /* m: half of the default thickness */

static tulle_object add_swatch(tulle_world *world, double height)
{
    struct sheet sheet = make_square(4, 0.15, (v3){0.013, height, 0.021});
    return add_ideal_cloth(world, &sheet);
}

/* The second half of a test's rows repeats the first under projection. */
static int take_method(tulle_world *world, int row, int rows)
{
    set_number(world, tulle_whole_world(), "solver.method", row >= rows);
    return row % rows;
}

/* The restitution is scaled by 1 − s / 2, where s is the sum of the stickinesses. */
static const struct {
    enum ground ground;
    double own, other, stickiness, back;
} landings[] = {
    {GROUND_PLANE, 0.5, 0, 0, 0.5}, {GROUND_MESH, 0.2, 0.8, 0, 0.8},
    {GROUND_BOX, 0, 1, 0, 1},       {GROUND_PINNED_CLOTH, 0.5, 0.5, 0, 0.5},
    {GROUND_PLANE, 0.8, 0, 1, 0.4},
};

START_TEST(an_impact_rebounds_by_the_larger_restitution)
{
    tulle_world *world = make_force_free_world(BACKEND);
    set_number(world, add_ground(world, landings[ROW].ground), "bounce", landings[ROW].other);
    tulle_object speck = add_swatch(world, 0.02);
    set_number(world, speck, "bounce", landings[ROW].own);
    set_number(world, speck, "stickiness", landings[ROW].stickiness);
    set_velocity(world, speck, (v3){0, -2, 0});
    step_frames(world, 2);
    ASSERT_NEAR(mean_velocity(world, speck), (v3){0, 2 * landings[ROW].back, 0}, 0.03);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_bouncy_cloth_comes_to_rest)
{
    tulle_world *world = make_world(BACKEND);
    add_ground(world, ROW);
    tulle_object speck = add_swatch(world, 0.005);
    set_number(world, speck, "bounce", 0.5);
    step_frames(world, 20);
    ASSERT_BELOW(top_speed(world, speck), 0.005);
    ck_assert_double_eq_tol(position_of(world, speck, 5).y, RESTING, 1e-4);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(free_cloths_that_bounce_or_stick_keep_their_momentum)
{
    tulle_world *world = make_force_free_world(BACKEND);
    struct sheet lower = make_square(4, 0.15, (v3){0, 0, 0}),
                 upper = make_square(4, 0.15, (v3){0.001, 0.01, 0.002});
    tulle_object still = add_ideal_cloth(world, &lower), thrown = add_ideal_cloth(world, &upper);
    set_number(world, thrown, ROW ? "stickiness" : "bounce", ROW ? 2 : 0.6);
    set_velocity(world, thrown, (v3){0, -1, 0});
    step_frames(world, 3);
    double one = bulk_of(world, still, &lower).velocity.y,
           other = bulk_of(world, thrown, &upper).velocity.y;
    ck_assert_double_eq_tol(one + other, -1, 1e-3);
    ck_assert_double_eq_tol(other - one, ROW ? 0 : 0.6, 0.08);
    tulle_world_destroy(world);
}
END_TEST

/* A sum s holds 9.81·s / (2 - s) m/s², against a pull off the ground or along it. */
static const struct {
    enum ground ground;
    bool holds;
    double sum;
    v3 pull;
} holds[] = {
    {GROUND_PLANE, true, 1, {0, 9.5, 0}},    {GROUND_PLANE, false, 1, {0, 11, 0}},
    {GROUND_MESH, true, 1.5, {0, 28, 0}},    {GROUND_MESH, false, 1.5, {0, 31, 0}},
    {GROUND_MESH, true, 1, {9.5, 0, 0}},     {GROUND_BOX, false, 1, {11, 0, 0}},
    {GROUND_PLANE, true, 2, {300, 2000, 0}}, {GROUND_MESH, true, 2, {300, 2000, 0}},
};

START_TEST(stickiness_holds_up_to_its_sum)
{
    tulle_world *world = make_force_free_world(BACKEND);
    int row = take_method(world, ROW, COUNT_OF(holds));
    set_world_vector(world, "gravity", holds[row].pull);
    set_number(world, add_ground(world, holds[row].ground), "stickiness", 0.25 * holds[row].sum);
    tulle_object speck = add_swatch(world, RESTING);
    set_number(world, speck, "stickiness", 0.75 * holds[row].sum);
    struct snapshot start = take_snapshot(world, speck);
    step_frames(world, 6);
    ck_assert(tulle_world_last_step(world)->is_implicit == (row == ROW));
    double moved = farthest_from(world, speck, start.positions);
    if (holds[row].holds)
        ASSERT_BELOW(moved, 2e-5);
    else
        ASSERT_ABOVE(moved, 4e-3);
    tulle_world_destroy(world);
}
END_TEST

static void turn_over(tulle_world *world, tulle_object ground)
{
    tulle_error error;
    tulle_key keys[2] = {{.time = 0.05},
                         {.time = 0.15, .rotate = {0, 0, 180}, .translate = {0, 0, 0.2}}};
    ASSERT_OK(
        tulle_set_motion(world, ground, &(tulle_motion){.keys = keys, .key_count = 2}, &error));
}

START_TEST(a_bonded_cloth_follows_its_collider_through_a_new_layout_until_it_is_released)
{
    tulle_error error;
    tulle_world *world = make_world(BACKEND);
    int row = take_method(world, ROW, 2);
    tulle_object spare = add_swatch(world, 5), ground = add_ground(world, row),
                 speck = add_swatch(world, 0.002);
    turn_over(world, ground);
    set_number(world, speck, "stickiness", 2);
    v3 start = position_of(world, speck, 5);
    step_frames(world, 6);
    ASSERT_OK(tulle_remove(world, spare, &error));
    step_frames(world, 6);
    ASSERT_NEAR(position_of(world, speck, 5), (v3){-start.x, -RESTING, start.z + 0.2}, 2e-4);
    set_number(world, speck, "stickiness", 0);
    step_frames(world, 6);
    ASSERT_ABOUT(mean_velocity(world, speck).y, -GRAVITY * 6 * FRAME_SECONDS, 0.1);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(only_painted_vertices_stick_and_a_restored_state_repeats_it)
{
    tulle_error error;
    tulle_world *world = make_force_free_world(_i);
    set_world_vector(world, "gravity", (v3){0, GRAVITY, 0});
    add_ground(world, GROUND_MESH);
    tulle_object speck = add_swatch(world, RESTING);
    const double painted[16] = {2, 2, 2, 2};
    ASSERT_OK(tulle_set(world, speck, "stickiness", painted, 16, &error));
    v3 start = position_of(world, speck, 1);
    step_frames(world, 3);
    tulle_state *state;
    ASSERT_OK(tulle_state_save(world, &state, &error));
    step_frames(world, 3);
    ASSERT_NEAR(position_of(world, speck, 1), start, 1e-4);
    ASSERT_ABOVE(position_of(world, speck, 14).y, 0.04);
    struct snapshot end = take_snapshot(world, speck);
    ASSERT_OK(tulle_state_restore(world, state, &error));
    step_frames(world, 3);
    ck_assert(matches_snapshot(world, speck, &end));
    tulle_state_destroy(state);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(vertices_of_no_strength_fall_through_until_it_is_back)
{
    tulle_error error;
    tulle_world *world = make_world(BACKEND);
    add_ground(world, ROW);
    tulle_object speck = add_swatch(world, RESTING), whole = add_swatch(world, 0.08);
    const double painted[16] = {1, 1, 1, 1, 1, 1, 1, 1};
    ASSERT_OK(tulle_set(world, speck, "collide_strength", painted, 16, &error));
    set_number(world, whole, "collide_strength", 0);
    step_frames(world, 5);
    ASSERT_ABOVE(position_of(world, speck, 1).y, 0);
    ASSERT_BELOW(position_of(world, speck, 14).y, -0.025);
    ASSERT_OK(tulle_remove(world, speck, &error));
    step_frames(world, 1);
    set_number(world, whole, "collide_strength", 1);
    step_frames(world, 5);
    ASSERT_ABOVE(position_of(world, whole, 14).y, 0);
    tulle_world_destroy(world);
}
END_TEST

/* Each substep takes the product of the strengths off the speed. */
START_TEST(a_weak_plane_takes_a_share_of_the_speed_in_each_substep)
{
    tulle_world *world = make_force_free_world(_i);
    set_substeps(world, 16);
    tulle_object floor = add_floor(world, 0), speck = add_swatch(world, RESTING);
    set_triple(world, floor, "offset_speed", (v3){0, 0, 0});
    set_number(world, floor, "collide_strength", 0.4);
    set_number(world, speck, "collide_strength", 0.25);
    set_velocity(world, speck, (v3){0, -1, 0});
    step_frames(world, 1);
    ASSERT_ABOUT(mean_velocity(world, speck).y, -pow(0.9, 16), 1e-3);
    tulle_world_destroy(world);
}
END_TEST

static double sinking(int backend, int row, double strength)
{
    tulle_world *world = make_world(backend);
    take_method(world, row, 1);
    set_number(world, add_ground(world, GROUND_MESH), "collide_strength", strength);
    tulle_object speck = add_swatch(world, 0.01);
    set_number(world, speck, "thickness", 0.02);
    set_number(world, speck, "damping", 200);
    step_frames(world, 5);
    double sunk = 0.01 - position_of(world, speck, 5).y;
    tulle_world_destroy(world);
    return sunk;
}

START_TEST(a_mesh_is_a_spring_as_stiff_as_its_strength)
{
    double quarter = sinking(BACKEND, ROW, 0.25);
    ASSERT_ABOUT((sinking(BACKEND, ROW, 0.125) - quarter) / (quarter - sinking(BACKEND, ROW, 0.5)),
                 (8.0 - 4) / (4 - 2), 0.05);
}
END_TEST

Suite *restitution_adhesion_suite(void)
{
    Suite *suite = suite_create("restitution_adhesion");
    TCase *all = add_case(suite, "all", NULL);
    ADD_FOR_ROWS(all, an_impact_rebounds_by_the_larger_restitution, COUNT_OF(landings));
    ADD_FOR_ROWS(add_case(suite, "resting", "slow"), a_bouncy_cloth_comes_to_rest, 2);
    ADD_FOR_ROWS(all, free_cloths_that_bounce_or_stick_keep_their_momentum, 2);
    ADD_FOR_ROWS(add_case(suite, "holds", "slow"), stickiness_holds_up_to_its_sum,
                 2 * COUNT_OF(holds));
    ADD_FOR_ROWS(all, a_bonded_cloth_follows_its_collider_through_a_new_layout_until_it_is_released,
                 4);
    ADD_ON_BACKENDS(all, only_painted_vertices_stick_and_a_restored_state_repeats_it);
    ADD_FOR_ROWS(all, vertices_of_no_strength_fall_through_until_it_is_back, 2);
    ADD_ON_BACKENDS(all, a_weak_plane_takes_a_share_of_the_speed_in_each_substep);
    ADD_FOR_ROWS(all, a_mesh_is_a_spring_as_stiff_as_its_strength, 2);
    return suite;
}
