/* The dampings of stretch, shear and bending, and the air on each triangle. */
#include "tests/solver/physics_support.h"

#include <string.h>
#include <tulle/tulle.h>

static tulle_error error;

static tulle_object add_lone_cloth(tulle_world *world, const struct sheet *sheet)
{
    tulle_object cloth = add_ideal_cloth(world, sheet);
    set_number(world, cloth, "self_collide", 0);
    set_world_vector(world, "gravity", (v3){0});
    return cloth;
}

static const char *const dampings[] = {"material.stretch_damping", "material.shear_damping",
                                       "material.bend_damping"};

/* One free vertex on a pinned base, which swings in stretch, in shear or in bending. */
static const struct swing {
    v3 offset;
    double stiffness; /* N/m at the vertex */
} swings[] = {
    {{0, 0, 1e-4}, 0.1 * 0.005 / 0.01},    /* stretch * area / height² */
    {{1e-4, 0, 0}, 0.2 * 0.005 / 0.01},    /* shear * area / height² */
    {{0, 1e-4, 0}, 2 * 5e-4 / 0.02 / 1.0}, /* twice bend * side² / (4 area) / height² */
};

/* Under default settings, and then by projection. */
START_TEST(each_damping_makes_its_own_swing_decay_as_a_dashpot_does)
{
    const struct sheet kite = {
        4, 2, {-0.05, 0, 0, 0.05, 0, 0, 0, 0, -0.1, 0, 0, 0.1}, {0, 1, 2, 1, 0, 3}};
    const int row = ROW % 3;
    const double seconds = 0.01, mass = DENSITY * 0.005 / 3;
    double square_rate = swings[row].stiffness / mass, decay = seconds * square_rate / 2;
    double period = 2 * M_PI / sqrt(square_rate - decay * decay);
    for (int damped = 0; damped < 3; damped++) {
        tulle_world *world = make_world(BACKEND);
        tulle_object cloth = add_lone_cloth(world, &kite);
        set_number(world, cloth, "material.stretch", 0.1);
        set_number(world, cloth, "material.shear", 0.2);
        set_number(world, cloth, "material.bend", 5e-4);
        set_number(world, cloth, dampings[damped], seconds);
        if (ROW >= 3)
            set_substeps(world, 400);
        pin_vertices(world, cloth, 0, 3, 1);
        struct sheet drawn = kite;
        v3_put(drawn.positions, 3, v3_add(v3_at(kite.positions, 3), swings[row].offset));
        set_shape(world, cloth, &drawn);
        ASSERT_OK(tulle_world_step(world, period, &error));
        v3 left = v3_sub(position_of(world, cloth, 3), v3_at(kite.positions, 3));
        ASSERT_ABOUT(v3_dot(left, swings[row].offset) / 1e-8,
                     damped == row ? exp(-decay * period) : 1, 0.07);
        tulle_world_destroy(world);
    }
}
END_TEST

START_TEST(the_dampings_leave_a_fall_and_a_spin_alone)
{
    tulle_world *world = make_world(_i);
    struct sheet sheet =
        make_grid((struct grid){5, 5, {-0.1, 0, -0.1}, {0.2, 0, 0}, {0, 0, 0.2}, 3});
    tulle_object cloth = add_lone_cloth(world, &sheet);
    set_world_vector(world, "gravity", (v3){0, -GRAVITY, 0});
    for (size_t i = 0; i < COUNT_OF(dampings); i++)
        set_number(world, cloth, dampings[i], 100);
    double velocities[3 * 25];
    for (size_t i = 0; i < sheet.vertex_count; i++)
        v3_put(velocities, i, v3_cross((v3){0, 3, 0}, v3_at(sheet.positions, i)));
    ASSERT_OK(tulle_set_velocities(world, cloth, 0, sheet.vertex_count, velocities, &error));
    struct bulk before = bulk_of(world, cloth, &sheet);
    step_frames(world, 15);
    struct bulk after = bulk_of(world, cloth, &sheet);
    ASSERT_ABOUT(after.velocity.y, -GRAVITY / 4, 1e-3);
    ASSERT_NEAR(after.spin, before.spin, 0.01 * v3_length(before.spin));
    tulle_world_destroy(world);
}
END_TEST

static const double lifts[] = {0, 1, 2.5};

START_TEST(a_slanted_plate_takes_the_drag_and_lift_of_its_coefficients)
{
    const double angle = 0.5, speed = 2, drag = 1.3, seconds = 1e-4;
    tulle_world *world = make_world(BACKEND);
    struct sheet plate = make_grid(
        (struct grid){3, 3, {0, 0, 0}, {0.2 * cos(angle), -0.2 * sin(angle), 0}, {0, 0, 0.2}, 0});
    tulle_object cloth = add_lone_cloth(world, &plate);
    set_number(world, cloth, "air_drag", drag);
    set_number(world, cloth, "air_lift", lifts[ROW]);
    set_number(world, cloth, "air_model", 1);
    set_world_vector(world, "wind", (v3){speed, 0, 0});
    ASSERT_OK(tulle_world_step(world, seconds, &error));
    double speed_gain = 1.2 / 2 * drag * speed * speed * sin(angle) / DENSITY * seconds;
    ASSERT_NEAR(bulk_of(world, cloth, &plate).velocity,
                (v3){speed_gain * sin(angle), lifts[ROW] * speed_gain * cos(angle), 0},
                0.02 * speed_gain);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_light_flag_with_much_lift_outlasts_a_storm)
{
    tulle_world *world = make_world(_i);
    struct sheet flag = make_grid((struct grid){6, 5, {0, 0, 0}, {0.1, 0, 0.5}, {0, 0.4, 0}, 2});
    tulle_object cloth = add_lone_cloth(world, &flag);
    set_number(world, cloth, "material.density", 0.005);
    set_number(world, cloth, "air_drag", 2);
    set_number(world, cloth, "air_lift", 5);
    set_world_vector(world, "wind", (v3){60, 5, 0});
    pin_vertices(world, cloth, 0, 5, 6);
    for (int frame = 0; frame < 10; frame++) {
        step_frames(world, 1);
        ASSERT_BELOW(top_speed(world, cloth), 2 * 60);
        ASSERT_BELOW(farthest_from(world, cloth, flag.positions), 1.5);
    }
    ASSERT_ABOVE(bulk_of(world, cloth, &flag).centre.x, 0.15);
    tulle_world_destroy(world);
}
END_TEST

/* `_i` is the lanes. */
START_TEST(damping_and_aerodynamics_agree_with_the_reference)
{
    tulle_world_def def = tulle_default_world_def();
    def.lanes = _i;
    tulle_world *world = NULL;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    struct sheet flag = make_grid((struct grid){4, 4, {0, 0, 0}, {0.1, 0, 0.3}, {0, 0.3, 0}, 2});
    tulle_object cloth = add_lone_cloth(world, &flag);
    for (size_t i = 0; i < COUNT_OF(dampings); i++)
        set_number(world, cloth, dampings[i], 0.05);
    set_number(world, cloth, "air_drag", 1);
    set_number(world, cloth, "air_lift", 2);
    set_world_vector(world, "wind", (v3){5, 1, 0});
    set_substeps(world, 4);
    pin_vertices(world, cloth, 0, 4, 4);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    step_frames(world, 2);
    const tulle_stage_error *stage = tulle_stage_error_at(world, 0);
    for (size_t row = 1; strcmp(stage->name, "element_damping") != 0; row++)
        stage = tulle_stage_error_at(world, row);
    ck_assert_uint_gt(stage->comparisons, 0);
    ck_assert_double_le(stage->largest, stage->tolerance);
    tulle_world_destroy(world);
}
END_TEST

Suite *element_damping_suite(void)
{
    Suite *suite = suite_create("element_damping");
    TCase *tests = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(tests, each_damping_makes_its_own_swing_decay_as_a_dashpot_does,
                 2 * COUNT_OF(swings));
    ADD_ON_BACKENDS(tests, the_dampings_leave_a_fall_and_a_spin_alone);
    ADD_FOR_ROWS(tests, a_slanted_plate_takes_the_drag_and_lift_of_its_coefficients,
                 COUNT_OF(lifts));
    ADD_ON_BACKENDS(tests, a_light_flag_with_much_lift_outlasts_a_storm);
    tcase_add_loop_test(tests, damping_and_aerodynamics_agree_with_the_reference, 0, 1);
    TCase *one_lane = add_case(suite, "one lane", "oclgrind slow");
    tcase_add_loop_test(one_lane, damping_and_aerodynamics_agree_with_the_reference, 1, 2);
    return suite;
}
