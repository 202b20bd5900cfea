/* The wrench on a collider, against statics, momentum and Hertz's law. */
#include "tests/solver/character/character_support.h"
#include "tests/solver/sensors/tissue_support.h"

#define SIDE 0.04
#define MASS (TISSUE_DENSITY * SIDE * SIDE * SIDE)

static tulle_wrench wrench_on(const tulle_world *world, tulle_object collider, v3 point)
{
    tulle_error error;
    tulle_wrench wrench;
    ASSERT_OK(tulle_get_wrench(world, collider, &wrench, &error));
    tulle_move_wrench(&wrench, (double[]){point.x, point.y, point.z});
    return wrench;
}

static tulle_object add_cube(tulle_world *world, v3 base)
{
    v3 top = v3_add(base, (v3){0, SIDE + 0.001, 0});
    tulle_object cube = add_block(world, (struct block){top, {SIDE, SIDE, SIDE}, {2, 2, 2}, 0, 0});
    set_number(world, cube, "friction", 1);
    return cube;
}

static tulle_object add_support(tulle_world *world, int kind)
{
    static const enum ground grounds[] = {GROUND_MESH, GROUND_PLANE, GROUND_BOX};
    tulle_object support = kind < 3
                               ? add_ground(world, grounds[kind])
                               : add_capsule(world, (v3){-1, -0.5, 0}, 0.5, (v3){1, -0.5, 0}, 0.5);
    set_number(world, support, "force_sensor", 1);
    set_number(world, support, "friction", 1);
    return support;
}

/* Gravity leans, so friction bears a part. The two cubes are islands of their own. */
START_TEST(a_collider_bears_the_weight_that_rests_on_it)
{
    tulle_world *world = make_tool_world(BACKEND, ROW % METHODS, 0);
    v3 gravity = {2, -9, 0}, torque = {0, 0, 0};
    set_world_vector(world, "gravity", gravity);
    tulle_object support = add_support(world, ROW / METHODS);
    tulle_object cubes[] = {add_cube(world, (v3){0.1, 0, 0}), add_cube(world, (v3){0.5, 0, 0})};
    for (int i = 0; i < 2; i++)
        set_number(world, cubes[i], "damping", 40);
    step_frames(world, 20);
    for (int i = 0; i < 2; i++)
        torque =
            v3_add(torque, v3_cross(position_of(world, cubes[i], 13), v3_scale(gravity, MASS)));
    tulle_wrench wrench = wrench_on(world, support, (v3){0, 0, 0});
    ASSERT_NEAR(force_of(wrench), v3_scale(gravity, 2 * MASS), 0.01 * 2 * MASS * 9);
    ASSERT_NEAR(torque_of(wrench), torque, 0.01 * v3_length(torque));
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_blow_gives_a_collider_the_momentum_that_the_body_loses)
{
    tulle_world *world = make_tool_world(BACKEND, ROW % METHODS, 0);
    tulle_object support = add_support(world, ROW / METHODS);
    struct sheet sheet = make_square(5, 0.1, (v3){0, 0.02, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    v3 thrown = {0.3, -2, 0}, impulse = {0, 0, 0};
    set_velocity(world, cloth, thrown);
    for (int frame = 0; frame < 6; frame++) {
        step_frames(world, 1);
        v3 force = force_of(wrench_on(world, support, (v3){0, 0, 0}));
        impulse = v3_add(impulse, v3_scale(force, FRAME_SECONDS));
    }
    struct bulk after = bulk_of(world, cloth, &sheet);
    ASSERT_NEAR(impulse, v3_scale(v3_sub(thrown, after.velocity), after.mass), 0.06 * after.mass);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_sticky_collider_bears_what_hangs_from_it)
{
    tulle_world *world = make_tool_world(BACKEND, ROW % METHODS, GRAVITY);
    tulle_object support = add_support(world, ROW / METHODS);
    struct sheet sheet = make_square(3, 0.04, (v3){0.1, 0.002, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, support, "stickiness", 2);
    step_frames(world, 4);
    set_world_vector(world, "gravity", (v3){0, GRAVITY, 0});
    step_frames(world, 4);
    ASSERT_ABOUT(force_of(wrench_on(world, support, (v3){0, 0, 0})).y,
                 bulk_of(world, cloth, &sheet).mass * GRAVITY, 0.02);
    tulle_world_destroy(world);
}
END_TEST

/* F = 4/3 E* √R d^(3/2). The contact has a radius of 9 mm, or under three cells. */
START_TEST(a_ball_that_dents_tissue_feels_the_force_of_hertz_steadily)
{
    tulle_error error;
    const double radius = 0.08, depth = 0.001, gap = 2e-4;
    tulle_world *world = make_tool_world(ON_REFERENCE, BY_IMPLICIT_STEPS, 0);
    tulle_object tissue = add_block(
                     world,
                     (struct block){{0, 0, 0}, {0.2, 0.1, 0.2}, {14, 7, 14}, 1.6, HELD_BASE}),
                 ball;
    set_number(world, tissue, "thickness", 2 * gap);
    set_number(world, tissue, "friction", 0);
    set_number(world, tissue, "damping", 60);
    tulle_object_def def = tulle_default_object_def();
    def.shape = TULLE_SHAPE_SPHERE;
    def.radius = radius - gap;
    def.point[1] = radius;
    ASSERT_OK(tulle_add_collider(world, &def, &ball, &error));
    set_number(world, ball, "force_sensor", 1);
    const tulle_key keys[] = {{.time = 0}, {.time = 0.05, .translate = {0, -depth, 0}}};
    ASSERT_OK(tulle_set_motion(world, ball, &(tulle_motion){keys, 2, {0}}, &error));
    step_frames(world, 9);
    double last = force_of(wrench_on(world, ball, (v3){0, 0, 0})).y;
    double modulus = TISSUE_YOUNG / (1 - TISSUE_POISSON * TISSUE_POISSON);
    ASSERT_ABOUT(last, 4.0 / 3 * modulus * sqrt(radius) * pow(depth, 1.5), 0.03);
    for (int frame = 0; frame < 3; frame++) {
        step_frames(world, 1);
        ASSERT_ABOUT(force_of(wrench_on(world, ball, (v3){0, 0, 0})).y, last, 0.005);
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_sensor_moves_nothing_and_its_reading_is_in_a_saved_state)
{
    tulle_error error;
    tulle_wrench wrench;
    tulle_state *start = NULL, *end = NULL;
    tulle_world *world = make_tool_world(ON_REFERENCE, BY_IMPLICIT_STEPS, GRAVITY);
    tulle_object floor = add_ground(world, GROUND_MESH), cube = add_cube(world, (v3){0, 0, 0});
    ASSERT_FAILS(tulle_get_wrench(world, floor, &wrench, &error), TULLE_BAD_INPUT, "force_sensor");
    ASSERT_FAILS(tulle_get_wrench(world, cube, &wrench, &error), TULLE_BAD_INPUT, "no collider");
    ASSERT_OK(tulle_state_save(world, &start, &error));
    step_frames(world, 3);
    struct snapshot unsensed = take_snapshot(world, cube);
    ASSERT_OK(tulle_state_restore(world, start, &error));
    set_number(world, floor, "force_sensor", 1);
    step_frames(world, 3);
    ck_assert(matches_snapshot(world, cube, &unsensed));
    v3 force = force_of(wrench_on(world, floor, (v3){0, 0, 0}));
    ASSERT_BELOW(force.y, 0);
    ASSERT_OK(tulle_state_save(world, &end, &error));
    step_frames(world, 1);
    ASSERT_OK(tulle_state_restore(world, end, &error));
    ck_assert_double_eq(force_of(wrench_on(world, floor, (v3){0, 0, 0})).y, force.y);
    tulle_state_destroy(start);
    tulle_state_destroy(end);
    tulle_world_destroy(world);
}
END_TEST

Suite *force_sensors_suite(void)
{
    Suite *suite = suite_create("force_sensors");
    TCase *small = add_case(suite, "small", NULL), *hertz = add_case(suite, "hertz", "slow");
    add_rows(small, a_collider_bears_the_weight_that_rests_on_it, 4 * METHODS, 2 * METHODS);
    add_rows(small, a_blow_gives_a_collider_the_momentum_that_the_body_loses, 2 * METHODS, 1);
    add_rows(small, a_sticky_collider_bears_what_hangs_from_it, 2 * METHODS, 0);
    tcase_add_test(small, a_sensor_moves_nothing_and_its_reading_is_in_a_saved_state);
    tcase_add_test(hertz, a_ball_that_dents_tissue_feels_the_force_of_hertz_steadily);
    return suite;
}
