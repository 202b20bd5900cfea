/* The force on a blade, against the work of cutting. */
#include "tests/world/blades/stroke_support.h"

#define TOUGHNESS 30.0 /* J/m² */
#define DEPTH 0.02     /* m, of the block */

static tulle_object add_tissue(tulle_world *world, double toughness)
{
    tulle_object body = add_block(
        world,
        (struct block){.size = {0.06, DEPTH, 0.04}, .cells = {6, 2, 4}, .held = HELD_Z_ENDS});
    set_number(world, body, "material.toughness", toughness);
    set_number(world, body, "damping", 20);
    return body;
}

static tulle_blade add_blade(tulle_world *world, const double *edge, const double *back,
                             double thickness)
{
    tulle_error error;
    tulle_blade_def def = tulle_default_blade_def();
    def.point_count = 2;
    def.edge = edge;
    def.back = back;
    def.thickness = thickness;
    tulle_blade blade;
    ASSERT_OK(tulle_add_blade(world, &def, &blade, &error));
    return blade;
}

/* Moves the blade evenly to a position, and returns its mean wrench about the world's origin. */
static tulle_wrench drive(tulle_world *world, tulle_blade blade, v3 to, int frames)
{
    tulle_error error;
    tulle_wrench mean = {0}, now;
    double from[3], position[3];
    ASSERT_OK(tulle_get_blade_pose(world, blade, from, NULL, &error));
    for (int i = 1; i <= frames; i++) {
        v3_put(position, 0, v3_between(v3_at(from, 0), to, (double)i / frames));
        ASSERT_OK(tulle_move_blade(world, blade, position, NULL, &error));
        step_frames(world, 1);
        ASSERT_OK(tulle_get_blade_wrench(world, blade, &now, &error));
        tulle_move_wrench(&now, mean.point);
        for (int k = 0; k < 3; k++) {
            mean.force[k] += now.force[k] / frames;
            mean.torque[k] += now.torque[k] / frames;
        }
    }
    return mean;
}

static const double upright[] = {-0.02, 0.01, 0.003, -0.02, -0.03, 0.003},
                    behind[] = {-0.04, 0.01, 0.003, -0.04, -0.03, 0.003};

START_TEST(steady_cutting_takes_the_toughness_times_the_length_of_the_edge)
{
    tulle_world *world = make_tool_world(BACKEND, ROW % METHODS, 0);
    tulle_object body = add_tissue(world, TOUGHNESS);
    size_t whole = count_vertices(world, body);
    tulle_blade blade = add_blade(world, upright, NULL, 0);
    drive(world, blade, (v3){0.012, 0, 0}, 6);
    tulle_wrench mean = drive(world, blade, (v3){0.032, 0, 0}, 10);
    double force = TOUGHNESS * DEPTH;
    ASSERT_NEAR(force_of(mean), (v3){-force, 0, 0}, 0.08 * force);
    ASSERT_ABOUT(mean.torque[2], -force * DEPTH / 2, 0.1);
    ck_assert_uint_gt(count_vertices(world, body), whole);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(the_force_does_not_jump_as_the_edge_passes_from_element_to_element)
{
    tulle_world *world = make_tool_world(BACKEND, BY_IMPLICIT_STEPS, 0);
    add_tissue(world, TOUGHNESS);
    tulle_blade blade = add_blade(world, upright, NULL, 0);
    drive(world, blade, (v3){0.012, 0, 0}, 8);
    double last = drive(world, blade, (v3){0.013, 0, 0}, 1).force[0];
    for (int mm = 14; mm <= 30; mm++) {
        double force = drive(world, blade, (v3){0.001 * mm, 0, 0}, 1).force[0];
        ASSERT_ABOUT(force, last, 0.03);
        ASSERT_ABOUT(force, -TOUGHNESS * DEPTH, 0.08);
        last = force;
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_blade_dents_tough_tissue_and_cuts_it_only_when_pressed_harder)
{
    static const double level[] = {-0.01, 0.001, 0.003, 0.01, 0.001, 0.003},
                        above[] = {-0.01, 0.011, 0.003, 0.01, 0.011, 0.003};
    tulle_world *world = make_tool_world(BACKEND, BY_IMPLICIT_STEPS, 0);
    tulle_object body = add_tissue(world, 2 * TOUGHNESS);
    size_t whole = count_vertices(world, body), middle = vertex_near(world, body, (v3){0, 0, 0});
    tulle_blade blade = add_blade(world, level, above, 0);
    drive(world, blade, (v3){0, -0.003, 0}, 4);
    double force = drive(world, blade, (v3){0, -0.003, 0}, 3).force[1],
           limit = 2 * TOUGHNESS * 0.02;
    ASSERT_ABOVE(force, 0.1 * limit);
    ASSERT_BELOW(force, 0.9 * limit);
    ASSERT_ABOUT(position_of(world, body, middle).y, -0.002, 0.25);
    drive(world, blade, (v3){0, 0.002, 0}, 4);
    ck_assert_double_eq(drive(world, blade, (v3){0, 0.002, 0}, 1).force[1], 0);
    ck_assert_uint_eq(count_vertices(world, body), whole);
    drive(world, blade, (v3){0, -0.014, 0}, 8);
    ck_assert_uint_gt(count_vertices(world, body), whole);
    tulle_world_destroy(world);
}
END_TEST

/* It is as stiff as card, or it would buckle ahead of the wire and give way in jerks. */
START_TEST(cloth_resists_with_its_toughness)
{
    static const double toughness = 0.3;
    tulle_world *world = make_tool_world(BACKEND, BY_IMPLICIT_STEPS, 0);
    struct sheet sheet = make_square(9, 0.08, (v3){0.025, -0.012, 0});
    tulle_object cloth = add_sheet(world, &sheet, "drape");
    pin_vertices(world, cloth, 0, 9, 1);
    pin_vertices(world, cloth, 72, 9, 1);
    set_number(world, cloth, "material.toughness", toughness);
    set_number(world, cloth, "material.bend", 0.01);
    tulle_blade blade = add_blade(world, upright, NULL, 0);
    drive(world, blade, (v3){0.02, 0, 0}, 8);
    ASSERT_ABOUT(drive(world, blade, (v3){0.05, 0, 0}, 12).force[0], -toughness, 0.1);
    tulle_world_destroy(world);
}
END_TEST

/* The spread along z of the vertices that a cut in a plane across z has made. */
static double widest_gape(tulle_world *world, tulle_object body, size_t whole)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t v = whole; v < count_vertices(world, body); v++) {
        low = fmin(low, position_of(world, body, v).z);
        high = fmax(high, position_of(world, body, v).z);
    }
    return high - low;
}

START_TEST(the_flat_parts_the_lips_by_its_thickness)
{
    tulle_world *world = make_tool_world(BACKEND, ROW % METHODS, 0);
    tulle_object body = add_tissue(world, 0);
    size_t whole = count_vertices(world, body);
    tulle_blade blade = add_blade(world, upright, behind, 0.004);
    drive(world, blade, (v3){0.03, 0, 0}, 12);
    tulle_wrench held = drive(world, blade, (v3){0.03, 0, 0}, 6);
    ASSERT_ABOUT(widest_gape(world, body, whole), 0.004, 0.25);
    ASSERT_BELOW(held.force[0], 0);
    tulle_world_destroy(world);
}
END_TEST

Suite *blade_forces_suite(void)
{
    Suite *suite = suite_create("blade_forces");
    TCase *tcase = add_case(suite, "physics", NULL);
    ADD_FOR_ROWS(tcase, steady_cutting_takes_the_toughness_times_the_length_of_the_edge, METHODS);
    ADD_ON_BACKENDS(tcase, the_force_does_not_jump_as_the_edge_passes_from_element_to_element);
    ADD_ON_BACKENDS(tcase, a_blade_dents_tough_tissue_and_cuts_it_only_when_pressed_harder);
    ADD_ON_BACKENDS(tcase, cloth_resists_with_its_toughness);
    ADD_FOR_ROWS(tcase, the_flat_parts_the_lips_by_its_thickness, 1);
    return suite;
}
