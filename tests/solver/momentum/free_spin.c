/* A free piece's angular momentum changes by external torques alone. */
#include "tests/solver/forces/force_support.h"
#include "tests/world/solid_support.h"

static tulle_error error;

static void set_spin(tulle_world *world, tulle_object body, v3 centre, v3 spin)
{
    struct snapshot shot = take_snapshot(world, body);
    for (size_t v = 0; v < shot.vertex_count; v++)
        v3_put(shot.velocities, v, v3_cross(spin, v3_sub(v3_at(shot.positions, v), centre)));
    ASSERT_OK(tulle_set_velocities(world, body, 0, shot.vertex_count, shot.velocities, &error));
}

/* rad/s: of the line between two vertices, which lies across the axis. */
static double turning_rate(tulle_world *world, tulle_object body, size_t one, size_t other)
{
    v3 line = v3_sub(position_of(world, body, other), position_of(world, body, one));
    v3 change = v3_sub(velocity_of(world, body, other), velocity_of(world, body, one));
    return v3_length(v3_cross(line, change)) / v3_dot(line, line);
}

static tulle_object add_steel_brick(tulle_world *world)
{
    struct brick brick = make_brick(2);
    tulle_object solid = add_brick(world, &brick);
    set_number(world, solid, "material.young", 2e11);
    set_number(world, solid, "material.poisson", 0.3);
    set_number(world, solid, "material.density", 7800);
    set_number(world, solid, "self_collide", 0);
    return solid;
}

/* Its diagonal is a principal axis, though its corners' masses differ. It falls meanwhile. */
START_TEST(a_steel_solid_keeps_its_spin)
{
    const double rate = ROW ? 60 : 20, half = BRICK_SIZE / 2;
    tulle_world *world = make_world(BACKEND);
    tulle_object solid = add_steel_brick(world);
    set_spin(world, solid, (v3){half, half, half}, v3_scale(v3_unit((v3){1, 1, 1}), rate));
    step_frames(world, 30);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    ASSERT_ABOUT(turning_rate(world, solid, 2, 6), rate, 0.02);
    tulle_world_destroy(world);
}
END_TEST

/* BDF2 itself slows it a little. */
START_TEST(a_steel_solid_on_an_axle_gains_no_spin)
{
    const double rate = 30, half = BRICK_SIZE / 2;
    tulle_world *world = make_force_free_world(_i);
    tulle_object solid = add_steel_brick(world);
    set_number(world, solid, "damping", 0);
    pin_vertices(world, solid, 0, 3, 13);
    set_spin(world, solid, (v3){half, half, half}, v3_scale(v3_unit((v3){1, 1, 1}), rate));
    step_frames(world, 60);
    ASSERT_BELOW(turning_rate(world, solid, 2, 6), rate);
    ASSERT_ABOVE(turning_rate(world, solid, 2, 6), 0.93 * rate);
    tulle_world_destroy(world);
}
END_TEST

/* In row 1 it turns about a diagonal, and so through its own plane. */
START_TEST(a_steel_sheet_keeps_its_spin)
{
    tulle_world *world = make_force_free_world(BACKEND);
    struct sheet sheet = make_square(5, 0.2, (v3){0, 0, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "material.density", 7.8);
    set_number(world, cloth, "material.stretch", 2e8);
    set_number(world, cloth, "material.shear", 8e7);
    set_number(world, cloth, "material.bend", 18);
    set_spin(world, cloth, (v3){0, 0, 0},
             v3_scale(v3_unit(ROW ? (v3){1, 0, 1} : (v3){0, 1, 0}), 20));
    step_frames(world, 30);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    ASSERT_ABOUT(turning_rate(world, cloth, 4, 20), 20, 0.01);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_given_damping_slows_a_spin_at_its_rate)
{
    tulle_world *world = make_force_free_world(_i);
    struct sheet sheet = make_square(4, 0.2, (v3){0, 0, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "damping", 5);
    set_spin(world, cloth, (v3){0, 0, 0}, (v3){0, 10, 0});
    step_frames(world, 24);
    ASSERT_ABOUT(turning_rate(world, cloth, 0, 15), 10 * exp(-5 * 24 * FRAME_SECONDS), 0.01);
    tulle_world_destroy(world);
}
END_TEST

/* `_i` is the lanes. */
START_TEST(the_spins_stages_agree_with_the_reference)
{
    tulle_world_def def = tulle_default_world_def();
    def.lanes = _i;
    tulle_world *world = NULL;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    struct sheet sheet = make_square(4, 0.2, (v3){0, 0, 0});
    tulle_object cloth = add_sheet(world, &sheet, "cloth");
    set_number(world, cloth, "self_collide", 0);
    set_spin(world, cloth, (v3){0, 0, 0}, (v3){8, 20, 3});
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    step_frames(world, 1);
    assert_stages_agree(world, "external_load spin_balance spin_correction");
    tulle_world_destroy(world);
}
END_TEST

Suite *free_spin_suite(void)
{
    Suite *suite = suite_create("free_spin");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, a_steel_solid_keeps_its_spin, 2);
    ADD_ON_BACKENDS(quick, a_steel_solid_on_an_axle_gains_no_spin);
    ADD_FOR_ROWS(quick, a_steel_sheet_keeps_its_spin, 2);
    ADD_ON_BACKENDS(quick, a_given_damping_slows_a_spin_at_its_rate);
    tcase_add_loop_test(quick, the_spins_stages_agree_with_the_reference, 0, 1);
    tcase_add_loop_test(add_case(suite, "one_lane", "oclgrind slow"),
                        the_spins_stages_agree_with_the_reference, 1, 2);
    return suite;
}
