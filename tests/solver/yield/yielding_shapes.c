/* Analytic shapes and a character's capsules leave room for the cloth that they close on. */
#include "tests/solver/character/character_support.h"
#include "tests/solver/collision/contact_support.h"

static tulle_error error;

static void step_unforced(tulle_world *world, int frames)
{
    for (; frames > 0; frames--) {
        step_frames(world, 1);
        ck_assert_uint_eq(tulle_world_last_step(world)->forced, 0);
    }
}

/* A sphere where `size` is its radius, or a cube of that half size. */
static tulle_object add_press(tulle_world *world, bool is_box, v3 centre, double size)
{
    tulle_object_def def = tulle_default_object_def();
    def.shape = is_box ? TULLE_SHAPE_BOX : TULLE_SHAPE_SPHERE;
    v3_put(def.point, 0, centre);
    v3_put(def.half_size, 0, (v3){size, size, size});
    def.radius = size;
    tulle_object press;
    ASSERT_OK(tulle_add_collider(world, &def, &press, &error));
    return press;
}

/* It takes 4 frames, and goes back from frame 8 to frame 12. */
static void press_by(tulle_world *world, tulle_object press, double rise)
{
    tulle_key keys[] = {{.time = 0},
                        {.time = 4 * FRAME_SECONDS, .translate = {0, rise, 0}},
                        {.time = 8 * FRAME_SECONDS, .translate = {0, rise, 0}},
                        {.time = 12 * FRAME_SECONDS}};
    ASSERT_OK(tulle_set_motion(world, press, &(tulle_motion){keys, 4, {0}}, &error));
}

/* The rows are a sphere and a box, which go 12 mm into the floor. */
START_TEST(a_shape_that_is_pressed_into_the_floor_leaves_the_cloth_lying)
{
    tulle_world *world = make_world(BACKEND);
    struct sheet rest = make_square(9, 0.12, (v3){0.003, 0.001, 0.002});
    tulle_object cloth = add_ideal_cloth(world, &rest);
    add_floor(world, 0);
    press_by(world, add_press(world, ROW, (v3){0, 0.045, 0}, 0.04), -0.017);
    step_unforced(world, 8);
    ASSERT_HEIGHTS(world, cloth, 0, 0.002);
    ASSERT_BELOW(top_speed(world, cloth), 0.02);
    step_unforced(world, 5);
    ASSERT_BELOW(farthest_from(world, cloth, rest.positions), 0.001);
    tulle_world_destroy(world);
}
END_TEST

static tulle_object shut_jaws(tulle_world *world, const struct sheet *rest)
{
    set_world_vector(world, "gravity", (v3){0, 0, 0});
    for (int side = -1; side <= 1; side += 2)
        press_by(world, add_press(world, true, (v3){0, 0.023 * side, 0}, 0.02), -0.006 * side);
    return add_ideal_cloth(world, rest);
}

START_TEST(boxes_that_shut_past_each_other_grip_the_cloth_in_the_middle)
{
    tulle_world *world = make_world(_i);
    struct sheet rest = make_patch(0);
    tulle_object cloth = shut_jaws(world, &rest);
    step_unforced(world, 5);
    set_world_vector(world, "gravity", (v3){5 * GRAVITY, 0, 0});
    step_unforced(world, 3);
    ASSERT_NEAR(position_of(world, cloth, 12), v3_at(rest.positions, 12), 0.0005);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(shapes_yield_as_on_the_reference)
{
    tulle_world *world = make_world(ON_OPENCL);
    struct sheet rest = make_patch(0);
    shut_jaws(world, &rest);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    step_frames(world, 4);
    assert_stages_agree(world, "yield_search contact_assembly");
    tulle_world_destroy(world);
}
END_TEST

/* They overlap by 3 cm, and the upper one slides by 3 cm. The rows are the methods. */
START_TEST(capsules_that_sink_into_each_other_neither_cross_nor_drag_the_cloth_between)
{
    enum { MIDDLE = 40 };
    tulle_world *world = make_world(BACKEND);
    set_world_vector(world, "gravity", (v3){0, 0, 0});
    set_number(world, tulle_whole_world(), "solver.method", ROW ? 2 : 1);
    struct sheet rest = make_square(9, 0.16, (v3){0.003, 0, 0.002});
    tulle_object cloth = add_ideal_cloth(world, &rest);
    tulle_object upper = add_capsule(world, (v3){-0.3, 0.07, 0}, 0.06, (v3){0.3, 0.07, 0}, 0.06);
    tulle_object lower = add_capsule(world, (v3){-0.3, -0.07, 0}, 0.06, (v3){0.3, -0.07, 0}, 0.06);
    for (int frame = 1; frame <= 12; frame++) {
        double closed = 0.025 * fmin(fmin(frame, 12 - frame) / 4.0, 1);
        double slid = 0.01 * fmin(fmax(frame - 4, 0), 3);
        animate(world, upper, shifted((v3){slid, -closed, 0}));
        animate(world, lower, shifted((v3){0, closed, 0}));
        step_unforced(world, 1);
        ASSERT_NEAR(position_of(world, cloth, MIDDLE), v3_at(rest.positions, MIDDLE), 0.002);
        ASSERT_BELOW(strain_within(world, cloth, &rest, 1), 0.01);
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_capsule_that_is_pressed_into_the_floor_leaves_the_cloth_lying)
{
    tulle_world *world = make_world(_i);
    struct sheet rest = make_square(9, 0.12, (v3){0.003, 0.001, 0.002});
    tulle_object cloth = add_ideal_cloth(world, &rest);
    add_floor(world, 0);
    tulle_object foot = add_capsule(world, (v3){-0.03, 0.045, 0}, 0.04, (v3){0.03, 0.045, 0}, 0.04);
    for (int frame = 1; frame <= 10; frame++) {
        animate(world, foot, shifted((v3){0, -0.004 * fmin(fmin(frame, 10 - frame), 4), 0}));
        step_unforced(world, 1);
        ASSERT_HEIGHTS(world, cloth, 0, 0.003);
    }
    ASSERT_BELOW(farthest_from(world, cloth, rest.positions), 0.001);
    tulle_world_destroy(world);
}
END_TEST

Suite *yielding_shapes_suite(void)
{
    Suite *suite = suite_create("yielding_shapes");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, a_shape_that_is_pressed_into_the_floor_leaves_the_cloth_lying, 2);
    ADD_ON_BACKENDS(quick, boxes_that_shut_past_each_other_grip_the_cloth_in_the_middle);
    tcase_add_test(quick, shapes_yield_as_on_the_reference);
    ADD_FOR_ROWS(quick, capsules_that_sink_into_each_other_neither_cross_nor_drag_the_cloth_between,
                 2);
    ADD_ON_BACKENDS(quick, a_capsule_that_is_pressed_into_the_floor_leaves_the_cloth_lying);
    return suite;
}
