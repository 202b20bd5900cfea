/* With default settings, contact bears the loads that mechanics says. */
#include "tests/solver/collision/contact_support.h"

#include <tulle/fit.h>

static tulle_error error;

static v3 contact_force_on(tulle_world *world, tulle_object cloth, const struct sheet *sheet)
{
    double forces[3 * SHEET_MOST_VERTICES];
    ASSERT_OK(tulle_get_contacts(world, cloth, 0, sheet->vertex_count, forces, NULL, NULL, &error));
    v3 sum = {0, 0, 0};
    for (size_t v = 0; v < sheet->vertex_count; v++)
        sum = v3_add(sum, v3_at(forces, v));
    return sum;
}

/* The upper sheet is 20 times as dense, and gravity is tilted so that friction bears a part. */
START_TEST(the_forces_on_each_sheet_of_a_stack_add_up_to_its_weight)
{
    tulle_world *world = make_world(BACKEND);
    const v3 gravity = {0.2 * GRAVITY, -GRAVITY, 0};
    set_world_vector(world, "gravity", gravity);
    struct sheet lower = make_square(6, 0.3, (v3){0, 0.001, 0});
    struct sheet upper = make_square(5, 0.2, (v3){0.013, 0.003, 0.021});
    tulle_object under = add_ideal_cloth(world, &lower), over = add_ideal_cloth(world, &upper);
    set_number(world, over, "material.density", 20 * DENSITY);
    add_ground(world, ROW);
    step_frames(world, 20);
    double light = DENSITY * 0.3 * 0.3, heavy = 20 * DENSITY * 0.2 * 0.2;
    ASSERT_NEAR(contact_force_on(world, over, &upper), v3_scale(gravity, -heavy),
                0.005 * heavy * GRAVITY);
    ASSERT_NEAR(contact_force_on(world, under, &lower), v3_scale(gravity, -light),
                0.005 * heavy * GRAVITY);
    ASSERT_HEIGHTS(world, over, 0.0029, 0.0031);
    ASSERT_BELOW(top_speed(world, over), 1e-3);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_stack_without_friction_stays_where_it_lies)
{
    tulle_world *world = make_world(_i);
    struct sheet sheets[2] = {make_square(6, 0.2, (v3){0, 0.001, 0}),
                              make_square(5, 0.11, (v3){0.007, 0.003, 0.004})};
    tulle_object cloths[2];
    for (int k = 0; k < 2; k++) {
        cloths[k] = add_ideal_cloth(world, &sheets[k]);
        set_number(world, cloths[k], "friction", 0);
    }
    add_floor(world, 0);
    step_frames(world, 60);
    for (int k = 0; k < 2; k++)
        ASSERT_BELOW(farthest_from(world, cloths[k], sheets[k].positions), 5e-4);
    tulle_world_destroy(world);
}
END_TEST

/* A band of hoop tension T bears 2 π μ T. The rows load it with 0.8 and 1.25 times that. */
START_TEST(a_band_on_a_post_holds_what_coulomb_says)
{
    const double radius = 0.1, width = 0.04, stretch = 3000, strain = 0.01, friction = 0.4;
    tulle_world *world = make_world(BACKEND);
    set_world_vector(world, "gravity", (v3){0, 0, 0});
    struct sheet rest = make_tube(32, 3, (radius + 0.001) / (1 + strain), width);
    struct sheet worn = make_tube(32, 3, radius + 0.001, width);
    tulle_object band = add_ideal_cloth(world, &rest), post;
    set_number(world, band, "material.stretch", stretch);
    set_shape(world, band, &worn);
    tulle_object_def def = tulle_default_object_def();
    def.shape = TULLE_SHAPE_CAPSULE;
    def.point[1] = -50;
    def.end[1] = 1;
    def.radius = radius;
    ASSERT_OK(tulle_add_collider(world, &def, &post, &error));
    step_frames(world, 5);

    double pressures[SHEET_MOST_VERTICES], tension = stretch * strain;
    ASSERT_OK(tulle_get_fit(world, band, TULLE_FIT_PRESSURE, TULLE_PER_VERTEX, pressures,
                            worn.vertex_count, &error));
    ASSERT_ABOUT(pressures[33 + 5], tension / radius, 0.05);
    double most = 2 * M_PI * friction * tension * width / bulk_of(world, band, &rest).mass;
    set_world_vector(world, "gravity", (v3){0, -(ROW ? 1.25 : 0.8) * most, 0});
    step_frames(world, 3);
    double slid = -bulk_of(world, band, &rest).centre.y;
    ck_assert_msg(ROW ? slid > 0.05 : slid < 0.001, "it slid by %g m", slid);
    tulle_world_destroy(world);
}
END_TEST

static void add_jaw(tulle_world *world, double side)
{
    tulle_object_def def = tulle_default_object_def();
    def.shape = TULLE_SHAPE_BOX;
    v3_put(def.point, 0, (v3){0.004, 0.07, 0.008 * side});
    v3_put(def.half_size, 0, (v3){0.015, 0.015, 0.005});
    tulle_object jaw;
    ASSERT_OK(tulle_add_collider(world, &def, &jaw, &error));
    const tulle_key keys[] = {{.time = 0},
                              {0.05, .translate = {0, 0, -0.0025 * side}},
                              {0.1, .translate = {0, 0, -0.0025 * side}},
                              {0.3, .translate = {0, 0.1, -0.0025 * side}}};
    ASSERT_OK(tulle_set_motion(world, jaw, &(tulle_motion){.keys = keys, .key_count = 4}, &error));
}

START_TEST(jaws_that_halve_a_towels_thickness_lift_it)
{
    tulle_world *world = make_world(_i);
    set_world_vector(world, "gravity", (v3){0, 0, 0});
    struct sheet sheet =
        make_grid((struct grid){7, 11, {-0.06, -0.1, 0}, {0.12, 0, 0}, {0, 0.2, 0}, 0});
    tulle_object towel = add_sheet(world, &sheet, "towel");
    add_jaw(world, -1);
    add_jaw(world, 1);
    step_frames(world, 5);
    set_world_vector(world, "gravity", (v3){0, -GRAVITY, 0});
    step_frames(world, 20);
    const size_t held = 8 * 7 + 3;
    ASSERT_NEAR(position_of(world, towel, held),
                v3_add(v3_at(sheet.positions, held), (v3){0, 0.1, 0}), 3e-4);
    tulle_world_destroy(world);
}
END_TEST

/* Each half hangs straight from the bar, and stretches by ρ g L² / (2 k). */
START_TEST(a_strip_over_a_bar_has_its_own_stretch)
{
    const double length = 1, stretch = 2000, radius = 0.011;
    enum { SIDE = 30, TOP = 6, ROWS = 2 * SIDE + TOP + 1 };
    tulle_world *world = make_world(_i);
    struct sheet sheet = make_grid((struct grid){.columns = 2, .rows = ROWS});
    for (size_t v = 0; v < sheet.vertex_count; v++) {
        int row = (int)v / 2, past = row < SIDE         ? SIDE - row
                                     : row > SIDE + TOP ? row - SIDE - TOP
                                                        : 0;
        double angle = M_PI * fmin(fmax(row - SIDE, 0), TOP) / TOP;
        v3_put(sheet.positions, v,
               (v3){0.03 * (double)(v % 2), radius * sin(angle) - length * past / SIDE,
                    radius * cos(angle)});
    }
    tulle_object strip = add_ideal_cloth(world, &sheet), bar;
    set_number(world, strip, "material.stretch", stretch);
    set_number(world, strip, "damping", 20);
    tulle_object_def def = tulle_default_object_def();
    def.shape = TULLE_SHAPE_CAPSULE;
    def.point[0] = -0.2;
    def.end[0] = 0.2;
    def.radius = radius - 0.001;
    ASSERT_OK(tulle_add_collider(world, &def, &bar, &error));
    step_frames(world, 30);
    ASSERT_ABOUT(
        v3_distance(position_of(world, strip, 0), position_of(world, strip, 2 * (size_t)SIDE)) -
            length,
        DENSITY * GRAVITY * length * length / (2 * stretch), 0.05);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_dropped_sheet_does_not_rebound)
{
    tulle_world *world = make_world(BACKEND);
    struct sheet sheet = make_square(5, 0.2, (v3){0.01, 0.1, 0.02});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    add_ground(world, ROW);
    step_frames(world, 9);
    for (int frame = 0; frame < 6; frame++) {
        step_frames(world, 1);
        ck_assert(tulle_world_last_step(world)->is_implicit);
        ASSERT_HEIGHTS(world, cloth, 0.0005, 0.0013);
    }
    tulle_world_destroy(world);
}
END_TEST

/* `_i` is the count of lanes: the device's own, or a GPU's one. */
START_TEST(the_stages_of_contact_agree_with_the_reference)
{
    tulle_world_def def = tulle_default_world_def();
    def.lanes = _i;
    def.group_size = 8 * _i;
    tulle_world *world = NULL;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    struct sheet lower = make_square(3, 0.1, (v3){0, 0.001, 0});
    struct sheet upper = make_square(3, 0.06, (v3){0.007, 0.0032, 0.004});
    add_ideal_cloth(world, &lower);
    set_velocity(world, add_ideal_cloth(world, &upper), (v3){0.1, -0.05, 0});
    add_floor(world, 0);
    set_number(world, tulle_whole_world(), "solver.method", 2);
    set_substeps(world, 2);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    ASSERT_OK(tulle_world_step(world, FRAME_SECONDS / 2, &error));
    assert_stages_agree(world, "matrix contact_assembly solve contact_forces truncation_error");
    tulle_world_destroy(world);
}
END_TEST

/* The upper sheets are apart when the step starts. Only the solve counts contacts, so the top one
 * would have none had CCD moved it. */
START_TEST(a_blow_goes_through_loose_layers_in_one_step)
{
    const double dt = FRAME_SECONDS / 4, stroke = 0.012, thickness = 0.002;
    tulle_world *world = make_world(_i);
    set_world_vector(world, "gravity", (v3){0, 0, 0});
    set_number(world, tulle_whole_world(), "solver.method", 2);
    set_substeps(world, 1);
    tulle_object layers[3];
    for (int k = 0; k < 3; k++) {
        struct sheet sheet =
            make_square(7, 0.08 - 0.013 * k, (v3){0.002 * k, 0.001 + 0.004 * k, 0.003 * k});
        layers[k] = add_ideal_cloth(world, &sheet);
    }
    move_steadily(world, add_ground(world, GROUND_MESH), (v3){0, stroke / dt, 0});
    ASSERT_OK(tulle_world_step(world, dt, &error));
    double below = stroke;
    for (int k = 0; k < 3; k++) {
        double height = position_of(world, layers[k], 24).y;
        ck_assert(height > below && height < below + 1.05 * thickness);
        below = height;
    }
    uint32_t contacts = 0;
    ASSERT_OK(tulle_get_contacts(world, layers[2], 24, 1, NULL, &contacts, NULL, &error));
    ck_assert_uint_gt(contacts, 0);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_drape_at_rest_takes_the_longest_steps)
{
    tulle_world *world = make_world(_i);
    struct sheet sheet = make_square(9, 0.16, (v3){0.004, 0.002, 0.007});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "damping", 10);
    add_ground(world, GROUND_SPHERE);
    step_frames(world, 30);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    ck_assert_uint_le(tulle_world_last_step(world)->substeps, 2);
    tulle_world_destroy(world);
}
END_TEST

Suite *bearing_loads_suite(void)
{
    Suite *suite = suite_create("bearing_loads");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, the_forces_on_each_sheet_of_a_stack_add_up_to_its_weight, GROUND_MESH + 1);
    ADD_FOR_ROWS(quick, a_band_on_a_post_holds_what_coulomb_says, 2);
    ADD_FOR_ROWS(quick, a_dropped_sheet_does_not_rebound, GROUND_MESH + 1);
    ADD_ON_BACKENDS(quick, a_blow_goes_through_loose_layers_in_one_step);
    ADD_ON_BACKENDS(quick, a_drape_at_rest_takes_the_longest_steps);
    tcase_add_loop_test(quick, the_stages_of_contact_agree_with_the_reference, 0, 1);
    tcase_add_loop_test(add_case(suite, "own_build", "oclgrind only_oclgrind slow"),
                        the_stages_of_contact_agree_with_the_reference, 1, 2);
    TCase *slow = add_case(suite, "slow", "slow");
    ADD_ON_BACKENDS(slow, a_stack_without_friction_stays_where_it_lies);
    ADD_ON_BACKENDS(slow, jaws_that_halve_a_towels_thickness_lift_it);
    ADD_ON_BACKENDS(slow, a_strip_over_a_bar_has_its_own_stretch);
    return suite;
}
