/* The implicit step: its order, what it conserves, its costs, and when "auto" takes it. */
#include "tests/solver/physics_support.h"
#include "tests/world/solid_support.h"

static tulle_error error;

enum { AUTO, PROJECTION, IMPLICIT };

static void set_method(tulle_world *world, int method)
{
    set_number(world, tulle_whole_world(), "solver.method", method);
}

/* Level, and pinned along one side, so that it swings. */
static tulle_object add_swing(tulle_world *world, int side, double x)
{
    struct sheet sheet =
        make_grid((struct grid){side, side, {x, 0, 0}, {0.3, 0, 0}, {0, 0, 0.3}, 5});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "self_collide", 0);
    set_number(world, tulle_whole_world(), "solver.cloth_against_cloth", 0);
    pin_vertices(world, cloth, 0, side, 1);
    return cloth;
}

/* Each vertex hangs from its own soft pin, so it moves by -(g / w²) (1 - cos w t). */
static double oscillator_error(int backend, int substeps)
{
    tulle_world *world = make_world(backend);
    struct sheet sheet = {3, 1, {0, 0, 0, 0, 0, 1, 1, 0, 0}, {0, 1, 2}};
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    const double rate = 20, mass = DENSITY * 0.5 / 3;
    ASSERT_OK(tulle_pin_softly(world, &(tulle_part){cloth, NULL, 0}, NULL, mass * rate * rate, 0,
                               NULL, &error));
    set_method(world, IMPLICIT);
    set_substeps(world, substeps);
    step_frames(world, 24);
    double miss = position_of(world, cloth, 0).y / (GRAVITY / (rate * rate)) + 1 -
                  cos(rate * 24 * FRAME_SECONDS);
    tulle_world_destroy(world);
    return fabs(miss);
}

START_TEST(halving_the_step_quarters_an_oscillators_error)
{
    double coarse = oscillator_error(_i, 4), fine = oscillator_error(_i, 8);
    ASSERT_BELOW(coarse, 0.03);
    ASSERT_ABOUT(coarse / fine, 4, 0.15);
}
END_TEST

START_TEST(a_stiff_sheet_that_tumbles_keeps_its_momentum_and_its_spin)
{
    tulle_world *world = make_weightless_world(_i);
    struct sheet sheet = make_square(6, 0.2, (v3){0, 0, 0}), velocities = sheet;
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "material.bend", 1e-2);
    for (size_t v = 0; v < sheet.vertex_count; v++)
        v3_put(velocities.positions, v,
               v3_add((v3){0.5, 0, 0}, v3_cross((v3){3, 8, 1}, v3_at(sheet.positions, v))));
    ASSERT_OK(
        tulle_set_velocities(world, cloth, 0, sheet.vertex_count, velocities.positions, &error));
    struct bulk before = bulk_of(world, cloth, &sheet);
    step_frames(world, 60);
    struct bulk after = bulk_of(world, cloth, &sheet);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    ASSERT_NEAR(after.velocity, before.velocity, 1e-3);
    ASSERT_NEAR(after.spin, before.spin, 0.02 * v3_length(before.spin));
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_far_body_leaves_a_solve_its_bits)
{
    struct snapshot alone = {0};
    for (int beside = 0; beside < 2; beside++) {
        tulle_world *world = make_world(_i);
        tulle_object cloth = add_swing(world, 6, 0);
        if (beside)
            make_inextensible(world, add_swing(world, 5, 5));
        set_method(world, IMPLICIT);
        set_substeps(world, 4);
        step_frames(world, 3);
        if (beside)
            ck_assert(matches_snapshot(world, cloth, &alone));
        alone = take_snapshot(world, cloth);
        tulle_world_destroy(world);
    }
}
END_TEST

START_TEST(a_restored_state_goes_on_with_the_same_bits)
{
    tulle_world *world = make_world(_i);
    tulle_object cloth = add_swing(world, 6, 0);
    step_frames(world, 3);
    tulle_state *state = NULL;
    ASSERT_OK(tulle_state_save(world, &state, &error));
    step_frames(world, 5);
    struct snapshot first = take_snapshot(world, cloth);
    ASSERT_OK(tulle_state_restore(world, state, &error));
    step_frames(world, 5);
    ck_assert(tulle_world_last_step(world)->is_implicit && matches_snapshot(world, cloth, &first));
    tulle_state_destroy(state);
    tulle_world_destroy(world);
}
END_TEST

/* Launches are enqueued for a few more iterations than a solve turns out to need. */
START_TEST(a_step_takes_two_waits_and_four_launches_an_iteration)
{
    tulle_world *world = make_world(_i);
    add_swing(world, SHEET_MOST_SIDE, 0);
    step_frames(world, 1);
    for (int frame = 0; frame < 6; frame++) {
        step_frames(world, 1);
        const tulle_step_stats *step = tulle_world_last_step(world);
        ck_assert(step->is_implicit && !step->missed_tolerance && step->replays == 0);
        ck_assert(step->residual > 0 && step->residual <= 0.01);
        ck_assert_uint_le(step->host_waits, 2 * (uint64_t)step->substeps);
        ck_assert_uint_le(step->launches,
                          4 * (uint64_t)step->iterations + 80 * (uint64_t)step->substeps);
    }
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_jerk_is_retried_in_shorter_steps_and_told_if_it_cannot_be)
{
    for (int capped = 0; capped < 2; capped++) {
        tulle_world *world = make_weightless_world(_i);
        tulle_object cloth = add_swing(world, 6, 0);
        set_method(world, IMPLICIT);
        set_velocity(world, cloth, (v3){0, 5, 20});
        if (capped)
            set_number(world, tulle_whole_world(), "solver.max_substeps", 2);
        step_frames(world, 1);
        const tulle_step_stats *step = tulle_world_last_step(world);
        ck_assert(step->is_implicit && step->missed_tolerance == capped);
        ck_assert(capped ? step->substeps == 2 : step->substeps > 4 && step->replays > 0);
        tulle_world_destroy(world);
    }
}
END_TEST

START_TEST(auto_takes_projection_for_fixed_substeps_and_not_for_sticky_or_weak_contact)
{
    tulle_world *world = make_world(_i);
    struct sheet sheet = make_square(4, 0.2, (v3){0, 0.05, 0});
    add_sheet(world, &sheet, "sheet");
    tulle_object floor = add_floor(world, 0);
    set_number(world, floor, "stickiness", 0.2);
    set_number(world, floor, "collide_strength", 0.8);
    for (int frame = 0; frame < 15; frame++) {
        step_frames(world, 1);
        ck_assert(tulle_world_last_step(world)->is_implicit);
    }
    set_substeps(world, 10);
    step_frames(world, 1);
    ck_assert(!tulle_world_last_step(world)->is_implicit);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(implicit_steps_let_nothing_through_a_floor)
{
    tulle_world *world = make_world(_i);
    struct sheet sheet =
        make_grid((struct grid){5, 5, {0, 0.1, 0}, {0.2, 0.05, 0}, {0, 0.1, 0.2}, 1});
    tulle_object cloth = add_sheet(world, &sheet, "sheet");
    add_ground(world, GROUND_MESH);
    set_method(world, IMPLICIT);
    step_frames(world, 45);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    for (size_t v = 0; v < sheet.vertex_count; v++) {
        ASSERT_ABOVE(position_of(world, cloth, v).y, 0);
        ASSERT_BELOW(position_of(world, cloth, v).y, 0.02);
    }
    tulle_world_destroy(world);
}
END_TEST

/* Two groups of rows, a solid with stars, a spring and a tie, on a CPU's lanes and in a GPU's form.
 */
START_TEST(every_implicit_stage_agrees_with_the_reference)
{
    tulle_world_def def = tulle_default_world_def();
    def.lanes = _i;
    def.group_size = 8 * _i;
    tulle_world *world = NULL;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    struct brick brick = make_brick(1);
    tulle_object cloth = add_swing(world, SHEET_MOST_SIDE, 0.3), solid = add_brick(world, &brick);
    set_number(world, cloth, "material.stretch", 20);
    set_number(world, solid, "material.poisson", 0.45);
    set_number(world, solid, "self_collide", 0);
    ASSERT_OK(tulle_tie(world, cloth, 40, solid, 0, 0.33, &error));
    ASSERT_OK(tulle_pin_softly(world, &(tulle_part){solid, (const uint32_t[]){7}, 1}, NULL, 100, 1,
                               NULL, &error));
    set_method(world, IMPLICIT);
    set_substeps(world, 2);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    ASSERT_OK(tulle_world_step(world, FRAME_SECONDS / 2, &error));
    assert_stages_agree(
        world,
        "inertia element_assembly spring_assembly preconditioner solve newton_update history");
    tulle_world_destroy(world);
}
END_TEST

Suite *implicit_step_suite(void)
{
    Suite *suite = suite_create("implicit_step");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_ON_BACKENDS(quick, halving_the_step_quarters_an_oscillators_error);
    ADD_ON_BACKENDS(quick, a_stiff_sheet_that_tumbles_keeps_its_momentum_and_its_spin);
    ADD_ON_BACKENDS(quick, a_far_body_leaves_a_solve_its_bits);
    ADD_ON_BACKENDS(quick, a_restored_state_goes_on_with_the_same_bits);
    ADD_ON_BACKENDS(quick, a_step_takes_two_waits_and_four_launches_an_iteration);
    ADD_ON_BACKENDS(quick, a_jerk_is_retried_in_shorter_steps_and_told_if_it_cannot_be);
    ADD_ON_BACKENDS(quick,
                    auto_takes_projection_for_fixed_substeps_and_not_for_sticky_or_weak_contact);
    ADD_ON_BACKENDS(quick, implicit_steps_let_nothing_through_a_floor);
    tcase_add_loop_test(quick, every_implicit_stage_agrees_with_the_reference, 0, 1);
    tcase_add_loop_test(add_case(suite, "own_build", "oclgrind slow"),
                        every_implicit_stage_agrees_with_the_reference, 1, 2);
    return suite;
}
