/* Gas pressure, relative damping and painted mass. */
#include "tests/solver/forces/force_support.h"
#include "tests/world/solid_support.h"

#define ATMOSPHERE 101325.0

static tulle_object add_balloon(tulle_world *world, const struct sheet *ball, double stretch)
{
    tulle_object cloth = add_ideal_cloth(world, ball);
    set_number(world, cloth, "material.stretch", stretch);
    set_number(world, cloth, "material.shear", stretch / 2);
    set_number(world, cloth, "self_collide", 0);
    set_number(world, cloth, "damping", 100);
    return cloth;
}

static double swelling(tulle_world *world, tulle_object cloth, const struct sheet *ball)
{
    return volume_inside(ball, take_snapshot(world, cloth).positions) /
           volume_inside(ball, ball->positions);
}

START_TEST(pressure_pushes_an_open_sheet_to_its_front_by_its_mass)
{
    tulle_world *world = make_force_free_world(BACKEND);
    struct sheet sheet = make_grid((struct grid){6, 5, {0, 0, 0}, {0.3, 0, 0}, {0, 0, 0.2}, 3});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "pressure", 3);
    set_number(world, cloth, "mass_scale", ROW ? 2 : 1);
    step_frames(world, 1);
    for (size_t i = 0; i < sheet.vertex_count; i++)
        ASSERT_NEAR(velocity_of(world, cloth, i),
                    (v3){0, 3 / DENSITY / (ROW ? 2 : 1) * FRAME_SECONDS, 0}, 1e-3);
    tulle_world_destroy(world);
}
END_TEST

/* Stretched evenly by s, a membrane of stiffness k holds k·A·(s - 1)², so 3·p·V·s² = 2·k·A·(s - 1).
 * For a sphere that is Laplace's p·r / 2. In row 1 the faces point inward. */
START_TEST(a_balloon_swells_by_the_law_of_laplace)
{
    const double pressure = 8, stretch = 20, radius = 0.25;
    tulle_world *world = make_force_free_world(BACKEND);
    struct sheet ball = make_ball(radius);
    for (size_t i = 0; ROW && i < ball.vertex_count; i++)
        ball.positions[3 * i] *= -1;
    tulle_object cloth = add_balloon(world, &ball, stretch);
    set_number(world, cloth, "pressure", pressure);
    step_frames(world, 20);
    double scale = cbrt(swelling(world, cloth, &ball));
    /* The facets lie at 0.97 of the radius. */
    ASSERT_ABOUT((scale - 1) / (scale * scale), pressure * 0.97 * radius / (2 * stretch), 0.06);
    ASSERT_BELOW(v3_length(bulk_of(world, cloth, &ball).velocity), 1e-4);
    tulle_world_destroy(world);
}
END_TEST

/* A limp skin holds next to nothing, so the gas comes to the air's pressure. */
static const struct {
    double pressure, volume, swelling;
} fills[] = {{0.2 * ATMOSPHERE, 0, 1.2}, {0, 1.5, 1.5}, {0.5 * ATMOSPHERE, 0.8, 1.2}};

START_TEST(sealed_gas_follows_the_law_of_boyle)
{
    tulle_world *world = make_force_free_world(BACKEND);
    struct sheet ball = make_ball(0.25);
    tulle_object cloth = add_balloon(world, &ball, 20);
    set_number(world, cloth, "sealed", 1);
    set_number(world, cloth, "pressure", fills[ROW].pressure);
    set_number(world, cloth, "sealed_volume",
               fills[ROW].volume * volume_inside(&ball, ball.positions));
    step_frames(world, 10);
    ASSERT_ABOUT(swelling(world, cloth, &ball), fills[ROW].swelling, 0.005);
    tulle_world_destroy(world);
}
END_TEST

/* The skin holds the gas at an overpressure of 2 k (s - 1) / (r s²), where r = 3 V / A at rest. */
START_TEST(sealed_gas_in_a_stiff_skin_obeys_both_boyle_and_laplace)
{
    const double filled = 5000, stretch = ROW ? 1e5 : 3000, radius = 0.1;
    tulle_world *world = make_force_free_world(BACKEND);
    struct sheet ball = make_ball(radius);
    tulle_object cloth = add_balloon(world, &ball, stretch);
    set_number(world, cloth, "sealed", 1);
    set_number(world, cloth, "pressure", filled);
    step_frames(world, 8);
    double volume = swelling(world, cloth, &ball), scale = cbrt(volume);
    double pressure = (ATMOSPHERE + filled) / volume - ATMOSPHERE;
    ASSERT_ABOUT((scale - 1) / (scale * scale), pressure * 0.97 * radius / (2 * stretch), 0.06);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    ck_assert_uint_le(tulle_world_last_step(world)->host_waits,
                      3 * tulle_world_last_step(world)->substeps + 1);
    tulle_world_destroy(world);
}
END_TEST

/* Two skins in one place, joined at every vertex, are one skin of twice the stiffness. It bears
 * both gases' pressures, which here are far apart. Row 1 joins them by ties. */
START_TEST(joined_sealed_cloths_bear_each_others_pressure)
{
    const double filled[] = {9000, 1000}, stretch = 3000, radius = 0.1;
    tulle_error error;
    tulle_world *world = make_force_free_world(BACKEND);
    set_number(world, tulle_whole_world(), "solver.cloth_against_cloth", 0);
    struct sheet ball = make_ball(radius);
    tulle_object skins[2];
    for (int k = 0; k < 2; k++) {
        skins[k] = add_balloon(world, &ball, stretch);
        set_number(world, skins[k], "sealed", 1);
        set_number(world, skins[k], "pressure", filled[k]);
    }
    tulle_spring_def def = tulle_default_spring_def();
    def.part.object = skins[0];
    def.other = skins[1];
    def.stiffness = 1e6;
    def.length = 0;
    if (ROW == 0)
        ASSERT_OK(tulle_add_springs(world, &def, NULL, &error));
    for (uint32_t v = 0; ROW == 1 && v < ball.vertex_count; v++)
        ASSERT_OK(tulle_tie(world, skins[0], v, skins[1], v, 1e-5, &error));
    step_frames(world, 8);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    double inner = swelling(world, skins[1], &ball), outer = swelling(world, skins[0], &ball);
    double volume = (inner + outer) / 2, scale = cbrt(volume);
    ASSERT_ABOUT(inner, outer, 2e-3);
    double pressure = (ATMOSPHERE + (filled[0] + filled[1]) / 2) / volume - ATMOSPHERE;
    ASSERT_ABOUT((scale - 1) / (scale * scale), pressure * 0.97 * radius / (2 * stretch), 0.06);
    ASSERT_BELOW(top_speed(world, skins[0]), 1e-3);
    tulle_world_destroy(world);
}
END_TEST

/* The ball is lopsided, so that no symmetry cancels an error. Its gas is sealed in row 1. */
START_TEST(a_hard_ball_in_free_space_neither_drifts_nor_spins_up_nor_shakes)
{
    tulle_world *world = make_force_free_world(BACKEND);
    struct sheet ball = make_ball(0.1);
    uint32_t seed = 5;
    for (size_t v = 0; v < ball.vertex_count; v++)
        v3_put(ball.positions, v, v3_add(v3_at(ball.positions, v), draw_vector(&seed, 0.002)));
    tulle_object cloth = add_balloon(world, &ball, 1e4);
    set_number(world, cloth, "damping", 0);
    set_number(world, cloth, "sealed", ROW == 1);
    set_number(world, cloth, "pressure", 2000);
    step_frames(world, 10);
    double volume = swelling(world, cloth, &ball);
    step_frames(world, 20);
    ASSERT_ABOVE(volume, 1.005);
    ASSERT_ABOUT(swelling(world, cloth, &ball), volume, 1e-5);
    ASSERT_BELOW(top_speed(world, cloth), 2e-4);
    ASSERT_BELOW(v3_length(bulk_of(world, cloth, &ball).velocity), 1e-3);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_sealed_ball_keeps_its_volume_on_a_floor_unless_it_has_a_hole)
{
    tulle_world *world = make_world(BACKEND);
    struct sheet ball = make_ball(0.1), holed = ball;
    holed.triangle_count -= ROW;
    tulle_object cloth = add_balloon(world, &holed, 0.5);
    set_number(world, cloth, "damping", 1);
    set_number(world, cloth, "material.bend", 0);
    set_number(world, cloth, "sealed", 1);
    add_floor(world, -0.11);
    step_frames(world, 20);
    if (ROW == 0)
        ASSERT_ABOUT(swelling(world, cloth, &ball), 1, 0.01);
    else
        ASSERT_BELOW(swelling(world, cloth, &ball), 0.9);
    tulle_world_destroy(world);
}
END_TEST

/* A corner nears the mean of the other two at the rate, so the triangle's own mean at 3/2 of it. */
START_TEST(relative_damping_averages_velocities_and_keeps_momentum)
{
    static const double rates[] = {20, 1e6};
    tulle_error error;
    tulle_world *world = make_force_free_world(BACKEND);
    set_substeps(world, 200);
    struct sheet sheet = {3, 1, {0, 0, 0, 1, 0, 0.5, 1, 0, -0.5}, {0, 1, 2}};
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "relative_damping", rates[ROW]);
    const double velocity[] = {0, 0.03, 0};
    ASSERT_OK(tulle_set_velocities(world, cloth, 0, 1, velocity, &error));
    step_frames(world, 2);
    ck_assert_double_eq_tol(velocity_of(world, cloth, 0).y,
                            0.01 + 0.02 * exp(-1.5 * rates[ROW] * 2 * FRAME_SECONDS), 5e-5);
    ck_assert_double_eq_tol(mean_velocity(world, cloth).y, 0.01, 1e-6);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(relative_damping_keeps_its_rate_in_long_steps)
{
    const double rate = 5, velocity[] = {0, 0.03, 0};
    tulle_error error;
    tulle_world *world = make_force_free_world(_i);
    struct sheet sheet = {3, 1, {0, 0, 0, 1, 0, 0.5, 1, 0, -0.5}, {0, 1, 2}};
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "relative_damping", rate);
    ASSERT_OK(tulle_set_velocities(world, cloth, 0, 1, velocity, &error));
    step_frames(world, 8);
    ASSERT_ABOUT(log(0.02 / (velocity_of(world, cloth, 0).y - 0.01)),
                 1.5 * rate * 8 * FRAME_SECONDS, 0.05);
    tulle_world_destroy(world);
}
END_TEST

/* A limp tetrahedron's corners weigh the same, so all end at a quarter of the one's speed. */
START_TEST(relative_damping_stills_a_soft_body_and_leaves_its_fall_alone)
{
    tulle_error error;
    tulle_world *world = make_world(_i);
    set_substeps(world, 32);
    struct brick tet = {4, 1, {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 1, 2, 3}, {0}};
    tulle_object solid = add_brick(world, &tet);
    set_number(world, solid, "material.young", 0.1);
    set_number(world, solid, "damping", 0);
    set_number(world, solid, "self_collide", 0);
    set_number(world, solid, "relative_damping", 1e4);
    ASSERT_OK(tulle_set_velocities(world, solid, 0, 1, (double[]){0.04, 0, 0}, &error));
    step_frames(world, 2);
    for (size_t v = 0; v < 4; v++)
        ASSERT_NEAR(velocity_of(world, solid, v), (v3){0.01, -GRAVITY * 2 * FRAME_SECONDS, 0},
                    1e-4);
    tulle_world_destroy(world);
}
END_TEST

/* One corner of twice the mass has half of the triangle's, so all end at half its speed. */
START_TEST(painted_mass_weighs_in_the_momentum)
{
    tulle_error error;
    tulle_world *world = make_force_free_world(_i);
    struct sheet sheet = {3, 1, {0, 0, 0, 1, 0, 0.5, 1, 0, -0.5}, {0, 1, 2}};
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    const double scales[] = {2, 1, 1}, velocity[] = {0, 0.03, 0};
    ASSERT_OK(tulle_set(world, cloth, "mass_scale", scales, 3, &error));
    set_number(world, cloth, "relative_damping", 1e4);
    ASSERT_OK(tulle_set_velocities(world, cloth, 0, 1, velocity, &error));
    step_frames(world, 4);
    ck_assert_double_eq_tol(velocity_of(world, cloth, 1).y, 0.015, 1e-5);
    tulle_world_destroy(world);
}
END_TEST

Suite *gas_and_damp_suite(void)
{
    Suite *suite = suite_create("gas_and_damp");
    TCase *all = add_case(suite, "all", NULL);
    ADD_FOR_ROWS(all, pressure_pushes_an_open_sheet_to_its_front_by_its_mass, 2);
    ADD_FOR_ROWS(all, a_balloon_swells_by_the_law_of_laplace, 2);
    ADD_FOR_ROWS(all, sealed_gas_follows_the_law_of_boyle, COUNT_OF(fills));
    ADD_FOR_ROWS(all, sealed_gas_in_a_stiff_skin_obeys_both_boyle_and_laplace, 2);
    ADD_FOR_ROWS(all, joined_sealed_cloths_bear_each_others_pressure, 2);
    ADD_FOR_ROWS(all, a_hard_ball_in_free_space_neither_drifts_nor_spins_up_nor_shakes, 2);
    ADD_FOR_ROWS(all, a_sealed_ball_keeps_its_volume_on_a_floor_unless_it_has_a_hole, 2);
    ADD_FOR_ROWS(all, relative_damping_averages_velocities_and_keeps_momentum, 2);
    ADD_ON_BACKENDS(all, relative_damping_keeps_its_rate_in_long_steps);
    ADD_ON_BACKENDS(all, relative_damping_stills_a_soft_body_and_leaves_its_fall_alone);
    ADD_ON_BACKENDS(all, painted_mass_weighs_in_the_momentum);
    return suite;
}
