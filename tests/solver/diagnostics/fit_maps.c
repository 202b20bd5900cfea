/* Strain, stress and pressure against figures worked out by hand. */
#include "tests/solver/physics_support.h"
#include "tests/world/solid_support.h"

#include <tulle/tulle.h>

static tulle_error error;

START_TEST(a_sheared_sheet_has_the_principal_strain_and_stress_of_its_shear)
{
    tulle_world *world = make_world(ON_REFERENCE);
    struct sheet sheet = make_sheet(3, 0.2, (v3){0}), sheared = sheet;
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    const double angle = 0.3;
    for (size_t i = 0; i < sheet.vertex_count; i++) {
        v3 at = v3_at(sheet.positions, i);
        v3_put(sheared.positions, i, (v3){at.x + at.z * sin(angle), 0, at.z * cos(angle)});
    }
    set_number(world, cloth, "material.shear", 40);
    set_shape(world, cloth, &sheared);
    double values[9];
    ASSERT_OK(tulle_get_fit(world, cloth, TULLE_FIT_STRAIN, TULLE_PER_TRIANGLE, values, 8, &error));
    ASSERT_ABOUT(values[7], sqrt(1 + sin(angle)) - 1, 1e-9);
    ASSERT_OK(tulle_get_fit(world, cloth, TULLE_FIT_STRESS, TULLE_PER_VERTEX, values, 9, &error));
    ASSERT_ABOUT(values[8], 40 * sin(angle), 1e-9);
    ASSERT_FAILS(tulle_get_fit(world, cloth, TULLE_FIT_STRESS, TULLE_PER_VERTEX, values, 8, &error),
                 TULLE_BAD_INPUT, "has 9 values");
    ASSERT_FAILS(tulle_get_fit(world, cloth, TULLE_FIT_STRESS, TULLE_PER_TET, values, 0, &error),
                 TULLE_BAD_INPUT, "by triangle");
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_hanging_strip_bears_the_weight_below_each_row)
{
    enum { COLUMNS = 3, ROWS = 11, COUNT = COLUMNS * ROWS };
    tulle_world *world = make_world(_i);
    struct sheet strip =
        make_grid((struct grid){COLUMNS, ROWS, {0, 0, 0}, {0.2, 0, 0}, {0, -1, 0}, 0});
    tulle_object cloth = add_ideal_cloth(world, &strip);
    set_number(world, cloth, "material.stretch", 4000);
    set_number(world, cloth, "damping", 70);
    set_number(world, cloth, "self_collide", 0);
    pin_vertices(world, cloth, 0, COLUMNS, 1);
    step_frames(world, 15);
    double stress[COUNT];
    ASSERT_OK(
        tulle_get_fit(world, cloth, TULLE_FIT_STRESS, TULLE_PER_VERTEX, stress, COUNT, &error));
    for (int row = 2; row < 9; row++)
        ASSERT_ABOUT(stress[row * COLUMNS + 1], DENSITY * GRAVITY * (1 - row / 10.0), 0.04);
    tulle_world_destroy(world);
}
END_TEST

/* A fold of 90° along each diagonal in turn. One of them crosses the cells' edges, and shortens
 * them. */
START_TEST(a_fold_across_edges_shows_no_strain_and_does_not_tear)
{
    enum { SIDE = 5, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };
    tulle_world *world = make_weightless_world(BACKEND);
    struct sheet sheet = make_square(SIDE, 0.2, (v3){0}), folded = sheet;
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    v3 across = v3_unit((v3){1, 0, ROW ? 1 : -1});
    for (size_t i = 0; i < sheet.vertex_count; i++) {
        v3 at = v3_at(sheet.positions, i);
        double past = fmax(v3_dot(at, across), 0);
        v3_put(folded.positions, i, v3_add(v3_sub(at, v3_scale(across, past)), (v3){0, past, 0}));
    }
    set_number(world, cloth, "material.stretch", 4000);
    set_number(world, cloth, "material.bend", 0);
    set_number(world, cloth, "material.tear", 0.1);
    set_number(world, cloth, "self_collide", 0);
    set_shape(world, cloth, &folded);
    step_frames(world, 1);
    size_t vertices = 0;
    ASSERT_OK(tulle_count(world, cloth, &vertices, NULL, &error));
    ck_assert_uint_eq(vertices, sheet.vertex_count);
    double values[TRIANGLES];
    for (tulle_fit what = TULLE_FIT_STRAIN; what <= TULLE_FIT_STRESS; what++) {
        ASSERT_OK(tulle_get_fit(world, cloth, what, TULLE_PER_TRIANGLE, values, TRIANGLES, &error));
        for (size_t t = 0; t < TRIANGLES; t++)
            ASSERT_BELOW(fabs(values[t]), what == TULLE_FIT_STRAIN ? 1e-4 : 0.05);
    }
    tulle_world_destroy(world);
}
END_TEST

/* Halfway down, the stress is the weight of the lower half, whatever the Poisson's ratio. The upper
 * half is too strong to tear. */
START_TEST(a_hanging_bar_shows_the_stress_at_which_it_tears)
{
    enum { LAYERS = 21, COUNT = 9 * LAYERS, TETS = 24 * (LAYERS - 1) };
    static const double ratios[] = {0.3, 0.49}, corners[] = {0, 0, 0, 0.1, 1, 0.1};
    tulle_world *world = make_world(BACKEND);
    tulle_lattice *lattice = NULL;
    ASSERT_OK(tulle_lattice_create(corners, 2, (uint32_t[]){3, LAYERS, 3}, &lattice, &error));
    tulle_softbody_def def = tulle_default_softbody_def();
    ASSERT_OK(tulle_lattice_define(lattice, &def, &error));
    tulle_object bar;
    ASSERT_OK(tulle_add_softbody(world, &def, &bar, &error));
    set_number(world, bar, "material.young", 1e7);
    set_number(world, bar, "material.poisson", ratios[ROW]);
    set_number(world, bar, "damping", 60);
    for (int k = 0; k < 3; k++)
        pin_vertices(world, bar, 3 * (LAYERS - 1 + LAYERS * k), 3, 1);
    step_frames(world, 8);
    double stress[TETS], limits[TETS], half = 1000 * GRAVITY / 2;
    ASSERT_OK(tulle_get_fit(world, bar, TULLE_FIT_STRESS, TULLE_PER_VERTEX, stress, COUNT, &error));
    for (int k = 0; k < 9; k++)
        ASSERT_ABOUT(stress[k % 3 + 3 * (LAYERS / 2 + LAYERS * (k / 3))], half, 0.05);
    for (int tears = 0; tears < 2; tears++) {
        for (size_t t = 0; t < TETS; t++) {
            double top = 0;
            for (size_t k = 0; k < 4; k++)
                top = fmax(top, v3_at(def.positions, def.tets[4 * t + k]).y);
            limits[t] = top > 0.51 ? 0 : half * (tears ? 0.9 : 1.1);
        }
        ASSERT_OK(tulle_set(world, bar, "material.tear", limits, TETS, &error));
        step_frames(world, 1);
        size_t vertices = 0;
        ASSERT_OK(tulle_count(world, bar, &vertices, NULL, &error));
        ck_assert_int_eq(vertices > COUNT, tears);
    }
    tulle_lattice_destroy(lattice);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(cloth_on_a_floor_presses_it_with_its_weight)
{
    tulle_world *world = make_world(_i);
    struct sheet sheet = make_square(4, 0.2, (v3){0, 0.001, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "self_collide", 0);
    add_floor(world, 0);
    step_frames(world, 5);
    double values[18];
    ASSERT_OK(
        tulle_get_fit(world, cloth, TULLE_FIT_PRESSURE, TULLE_PER_TRIANGLE, values, 18, &error));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        ASSERT_ABOUT(values[i], DENSITY * GRAVITY, 0.01);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_stretched_tetrahedron_has_the_stress_of_its_moduli)
{
    tulle_world *world = make_world(ON_REFERENCE);
    double positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, value = 0;
    tulle_softbody_def def = tulle_default_softbody_def();
    def.vertex_count = 4;
    def.positions = positions;
    def.tet_count = 1;
    def.tets = (const uint32_t[]){0, 1, 2, 3};
    tulle_object solid;
    ASSERT_OK(tulle_add_softbody(world, &def, &solid, &error));
    set_number(world, solid, "material.young", 1000);
    set_number(world, solid, "material.poisson", 0.25);
    positions[7] = 1.001;
    ASSERT_OK(tulle_set_positions(world, solid, 0, 4, positions, &error));
    ASSERT_OK(tulle_get_fit(world, solid, TULLE_FIT_STRAIN, TULLE_PER_TET, &value, 1, &error));
    ASSERT_ABOUT(value, 0.001, 1e-4);
    ASSERT_OK(tulle_get_fit(world, solid, TULLE_FIT_STRESS, TULLE_PER_TET, &value, 1, &error));
    ASSERT_ABOUT(value, (400 + 2 * 400) * 0.001, 0.002);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(scaled_values_lie_from_0_to_1)
{
    double values[] = {-1, 2, 8};
    ck_assert_double_eq(tulle_scale_fit(values, 3, 0), 8);
    ck_assert(values[0] == 0 && values[1] == 0.25 && values[2] == 1);
    ck_assert_double_eq(tulle_scale_fit(values, 3, 0.5), 0.5);
    ck_assert(values[1] == 0.5 && values[2] == 1);
    ck_assert_double_eq(tulle_scale_fit(values, 1, 0), 0);
    ck_assert_double_eq(values[0], 0);
}
END_TEST

Suite *fit_maps_suite(void)
{
    Suite *suite = suite_create("fit_maps");
    TCase *tests = add_case(suite, "quick", NULL);
    tcase_add_test(tests, a_sheared_sheet_has_the_principal_strain_and_stress_of_its_shear);
    ADD_ON_BACKENDS(tests, a_hanging_strip_bears_the_weight_below_each_row);
    ADD_FOR_ROWS(tests, a_fold_across_edges_shows_no_strain_and_does_not_tear, 2);
    ADD_FOR_ROWS(tests, a_hanging_bar_shows_the_stress_at_which_it_tears, 2);
    ADD_ON_BACKENDS(tests, cloth_on_a_floor_presses_it_with_its_weight);
    tcase_add_test(tests, a_stretched_tetrahedron_has_the_stress_of_its_moduli);
    tcase_add_test(tests, scaled_values_lie_from_0_to_1);
    return suite;
}
