/* A soft body comes back from an impact with "bounce" times its speed, and no contact adds energy.
 */
#include "tests/solver/forces/force_support.h"
#include "tests/world/solid_support.h"

static tulle_error error;

struct solid {
    tulle_object object;
    double share[BRICK_MOST_VERTICES]; /* of its mass */
};

static struct solid add_cube(tulle_world *world, v3 corner, double young, double bounce,
                             v3 velocity)
{
    struct brick brick = make_brick(2);
    for (size_t v = 0; v < brick.vertex_count; v++)
        v3_put(brick.positions, v, v3_add(v3_at(brick.positions, v), corner));
    struct solid solid = {add_brick(world, &brick), {0}};
    for (size_t k = 0; k < 4 * brick.tet_count; k++)
        solid.share[brick.tets[k]] += 0.25 / (double)brick.tet_count;
    set_number(world, solid.object, "material.young", young);
    set_number(world, solid.object, "bounce", bounce);
    set_velocity(world, solid.object, velocity);
    return solid;
}

struct motion {
    v3 centre, velocity;
    double energy; /* J/kg: kinetic */
};

static struct motion motion_of(tulle_world *world, const struct solid *solid)
{
    struct snapshot shot = take_snapshot(world, solid->object);
    struct motion motion = {{0, 0, 0}, {0, 0, 0}, 0};
    for (size_t v = 0; v < shot.vertex_count; v++) {
        v3 velocity = v3_at(shot.velocities, v);
        motion.centre = v3_add(motion.centre, v3_scale(v3_at(shot.positions, v), solid->share[v]));
        motion.velocity = v3_add(motion.velocity, v3_scale(velocity, solid->share[v]));
        motion.energy += solid->share[v] * v3_dot(velocity, velocity) / 2;
    }
    return motion;
}

static void step_implicitly(tulle_world *world, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        step_frames(world, 1);
        ck_assert(tulle_world_last_step(world)->is_implicit);
    }
}

static const struct {
    enum ground ground;
    double young, speed, own, other;
} landings[] = {
    {GROUND_PLANE, 1e5, 2, 0, 0}, {GROUND_PLANE, 1e5, 0.5, 0.9, 0}, {GROUND_MESH, 1e6, 2, 0.2, 0.5},
    {GROUND_BOX, 1e7, 1, 0, 0.7}, {GROUND_PLANE, 1e9, 5, 1, 0},     {GROUND_MESH, 1e9, 1, 0, 0},
};

START_TEST(a_solid_comes_back_with_the_larger_restitution)
{
    double speed = landings[ROW].speed, bounce = fmax(landings[ROW].own, landings[ROW].other);
    tulle_world *world = make_force_free_world(BACKEND);
    set_number(world, add_ground(world, landings[ROW].ground), "bounce", landings[ROW].other);
    struct solid solid = add_cube(world, (v3){-0.09, 0.01, -0.08}, landings[ROW].young,
                                  landings[ROW].own, (v3){0, -speed, 0});
    set_number(world, solid.object, "damping", 0);
    for (int frame = 0; frame < 14; frame++) {
        step_implicitly(world, 1);
        ASSERT_BELOW(motion_of(world, &solid).energy, 1.005 * speed * speed / 2);
    }
    ck_assert_double_eq_tol(motion_of(world, &solid).velocity.y / speed, bounce, 0.08);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(two_solids_part_with_their_restitution_and_momentum)
{
    double bounce = ROW ? 0.8 : 0;
    tulle_world *world = make_force_free_world(BACKEND);
    struct solid light = add_cube(world, (v3){0, 0, 0}, 1e6, bounce, (v3){0, 0, 0}),
                 heavy = add_cube(world, (v3){0.003, 0.21, 0.002}, 1e6, 0, (v3){0, -1, 0});
    set_number(world, heavy.object, "material.density", 3000);
    step_implicitly(world, 10);
    double one = motion_of(world, &light).velocity.y, other = motion_of(world, &heavy).velocity.y;
    ck_assert_double_eq_tol(one + 3 * other, -3, 0.03);
    ck_assert_double_eq_tol(other - one, bounce, 0.08);
    tulle_world_destroy(world);
}
END_TEST

/* The floor bears it all the while, and is no part of the impact. */
START_TEST(a_solid_that_slides_into_a_moving_wall_comes_back)
{
    tulle_world *world = make_world(BACKEND);
    add_floor(world, 0);
    struct sheet sheet = make_grid((struct grid){2, 2, {0.3, -1, -1}, {0, 2, 0}, {0, 0, 2.1}, 0});
    move_steadily(world, add_sheet_collider(world, &sheet, "wall"), (v3){-0.5, 0, 0});
    struct solid solid = add_cube(world, (v3){0, 0.001, 0}, 1e7, 0.6, (v3){1, 0, 0});
    set_number(world, solid.object, "friction", 0);
    step_implicitly(world, 3);
    ASSERT_NEAR(motion_of(world, &solid).velocity, (v3){1, 0, 0}, 0.01);
    step_implicitly(world, 6);
    ASSERT_NEAR(motion_of(world, &solid).velocity, (v3){-0.5 - 0.6 * 1.5, 0, 0}, 0.1);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_bouncy_solid_comes_to_rest)
{
    tulle_world *world = make_world(BACKEND);
    add_floor(world, 0);
    struct solid solid = add_cube(world, (v3){0, 0.02, 0}, 1e7, 0.5, (v3){0, 0, 0});
    step_implicitly(world, 30);
    ASSERT_BELOW(top_speed(world, solid.object), 0.005);
    ck_assert_double_eq_tol(motion_of(world, &solid).centre.y, BRICK_SIZE / 2, 0.002);
    tulle_world_destroy(world);
}
END_TEST

/* Its first vertices land long before its last. */
START_TEST(a_tilted_cloth_gains_no_energy)
{
    tulle_world *world = make_world(BACKEND);
    add_floor(world, 0);
    struct sheet sheet =
        make_grid((struct grid){6, 6, {0, 0.03, 0}, {0.2, 0.08, 0}, {0, 0, 0.2}, 3});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "bounce", ROW ? 1 : 0);
    double first = GRAVITY * bulk_of(world, cloth, &sheet).centre.y;
    for (int frame = 0; frame < 30; frame++) {
        step_implicitly(world, 1);
        struct bulk bulk = bulk_of(world, cloth, &sheet);
        ASSERT_BELOW(GRAVITY * bulk.centre.y + bulk.stir * bulk.stir / 2, 1.005 * first);
    }
    tulle_world_destroy(world);
}
END_TEST

/* Each row of vertices lands in a step of its own. The second row of the test has a rising floor.
 */
START_TEST(a_cloth_that_is_thrown_down_at_a_tilt_comes_back_no_faster)
{
    tulle_world *world = make_world(BACKEND);
    set_world_vector(world, "gravity", (v3){0, 0, 0});
    const int rise = ROW;
    move_steadily(world, add_floor(world, 0), (v3){0, rise, 0});
    struct sheet sheet =
        make_grid((struct grid){8, 8, {0, 0.012, 0}, {0.19, 0.07, 0}, {0, 0, 0.2}, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "bounce", 1);
    set_number(world, cloth, "friction", 0);
    set_velocity(world, cloth, (v3){0, rise - 2, 0});
    step_implicitly(world, 4);
    double back = bulk_of(world, cloth, &sheet).velocity.y - rise;
    ASSERT_BELOW(back, 2.005);
    ASSERT_ABOVE(back, 1.7);
    tulle_world_destroy(world);
}
END_TEST

/* Friction takes μ (1 + e) times the approach off its slip. */
START_TEST(a_cloth_that_bounces_aslant_is_slowed_by_friction)
{
    tulle_world *world = make_force_free_world(BACKEND);
    set_number(world, add_floor(world, 0), "friction", 0.2);
    struct sheet sheet = make_square(4, 0.15, (v3){0, 0.02, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "friction", 0.2);
    set_number(world, cloth, "bounce", 0.5);
    set_velocity(world, cloth, (v3){1, -1, 0});
    step_implicitly(world, 3);
    ASSERT_NEAR(mean_velocity(world, cloth), (v3){1 - 0.2 * 1.5, 0.5, 0}, 0.03);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(an_impact_goes_on_from_a_saved_state)
{
    tulle_world *world = make_force_free_world(BACKEND);
    add_floor(world, 0);
    struct solid solid = add_cube(world, (v3){0, 0.01, 0}, 1e5, 0.9, (v3){0, -1, 0});
    step_implicitly(world, 1);
    tulle_state *state = NULL;
    ASSERT_OK(tulle_state_save(world, &state, &error));
    step_implicitly(world, 6);
    struct snapshot shot = take_snapshot(world, solid.object);
    ASSERT_OK(tulle_state_restore(world, state, &error));
    step_implicitly(world, 6);
    ck_assert(matches_snapshot(world, solid.object, &shot));
    tulle_state_destroy(state);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(the_rebound_agrees_with_the_reference)
{
    tulle_world_def def = tulle_default_world_def();
    def.lanes = _i;
    tulle_world *world = NULL;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    add_floor(world, 0);
    add_cube(world, (v3){0, 0.002, 0}, 1e7, 0.5, (v3){0, -1, 0});
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    step_implicitly(world, 2);
    assert_stages_agree(world, "rebound");
    tulle_world_destroy(world);
}
END_TEST

Suite *solid_rebound_suite(void)
{
    Suite *suite = suite_create("solid_rebound");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, a_solid_comes_back_with_the_larger_restitution, COUNT_OF(landings));
    ADD_FOR_ROWS(quick, two_solids_part_with_their_restitution_and_momentum, 2);
    ADD_ON_BACKENDS(quick, a_solid_that_slides_into_a_moving_wall_comes_back);
    ADD_ON_BACKENDS(quick, a_bouncy_solid_comes_to_rest);
    ADD_FOR_ROWS(quick, a_tilted_cloth_gains_no_energy, 2);
    ADD_FOR_ROWS(quick, a_cloth_that_is_thrown_down_at_a_tilt_comes_back_no_faster, 2);
    ADD_ON_BACKENDS(quick, a_cloth_that_bounces_aslant_is_slowed_by_friction);
    ADD_ON_BACKENDS(quick, an_impact_goes_on_from_a_saved_state);
    tcase_add_loop_test(quick, the_rebound_agrees_with_the_reference, 0, 1);
    tcase_add_loop_test(add_case(suite, "one_lane", "oclgrind slow"),
                        the_rebound_agrees_with_the_reference, 1, 2);
    return suite;
}
