/* Inertia scales, teleports, resets and run-ups (pre-roll). */
#include "tests/solver/character/character_support.h"

#include <tulle/clock.h>

enum { COLUMNS = 4, ROWS = 5, VERTICES = COLUMNS * ROWS };

struct figure {
    tulle_world *world;
    tulle_object cape, body; /* only a busy figure has a body */
    struct sheet sheet;
};

/* The cape starts level, so that it swings down from its first row. */
static struct figure dress_figure(tulle_world *world)
{
    struct figure figure = {.world = world,
                            .sheet = make_grid((struct grid){
                                COLUMNS, ROWS, {-0.15, 1, 0.1}, {0.3, 0, 0}, {0, 0, 0.4}, 0})};
    figure.cape = add_ideal_cloth(world, &figure.sheet);
    skin_to_one_bone(world, figure.cape);
    paint_max_distance(world, figure.cape, COLUMNS, 2);
    set_number(world, figure.cape, "damping", 3);
    set_number(world, figure.cape, "self_collide", 0);
    set_number(world, figure.cape, "substep_rate", 480);
    return figure;
}

static struct matrix dance(double time)
{
    return turned(1, 40 * time * time, (v3){30 * time * time, 0.2 * sin(20 * time), 0});
}

static void assert_same_but_for(const struct figure *moved, const struct figure *still,
                                struct matrix bone, double tolerance)
{
    for (size_t v = 0; v < VERTICES; v++)
        ASSERT_NEAR(position_of(moved->world, moved->cape, v),
                    applied(&bone, position_of(still->world, still->cape, v)), tolerance);
}

/* Row 0 has the default method, and row 1 projection. */
START_TEST(without_inertia_a_dancers_cape_falls_as_a_statues_does)
{
    struct figure dancer = dress_figure(make_world(BACKEND)),
                  statue = dress_figure(make_world(BACKEND));
    set_number(dancer.world, dancer.cape, "substep_rate", ROW ? 480 : 0);
    set_number(statue.world, statue.cape, "substep_rate", ROW ? 480 : 0);
    set_number(dancer.world, dancer.cape, "linear_inertia", 0);
    set_number(dancer.world, dancer.cape, "angular_inertia", 0);
    for (int frame = 1; frame <= 12; frame++) {
        animate(dancer.world, dancer.cape, dance(frame * FRAME_SECONDS));
        step_frames(dancer.world, 1);
    }
    step_frames(statue.world, 12);
    ck_assert(tulle_world_last_step(dancer.world)->is_implicit == (ROW == 0));
    ASSERT_BELOW(position_of(statue.world, statue.cape, VERTICES - 1).y, 0.9);
    assert_same_but_for(&dancer, &statue, dance(12 * FRAME_SECONDS), 0.002);
    tulle_world_destroy(dancer.world);
    tulle_world_destroy(statue.world);
}
END_TEST

/* Keys are a frame too. The loose sheet is left behind by the share that it feels. */
START_TEST(loose_cloth_lags_by_its_shares_of_the_travel_and_the_turn)
{
    tulle_error error;
    tulle_world *world = make_world(_i);
    struct sheet sheet = make_square(3, 0.2, (v3){1, 0, 0});
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    set_number(world, cloth, "gravity_scale", 0);
    set_number(world, cloth, "self_collide", 0);
    set_number(world, cloth, "linear_inertia", 0.25);
    set_number(world, cloth, "angular_inertia", 0.5);
    tulle_key keys[2] = {{.time = 0}, {0.1, {0, 60, 0}, {0, 0.4, 0}}};
    ASSERT_OK(tulle_set_motion(world, cloth, &(tulle_motion){keys, 2, {0.5, 0, 0}}, &error));
    step_frames(world, 8);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    ASSERT_NEAR(position_of(world, cloth, 4), (v3){0.5 + 0.5 * cos(M_PI / 6), 0.3, -0.25}, 1e-4);
    ASSERT_BELOW(top_speed(world, cloth), 1e-2);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_teleport_does_not_fling_the_cloth)
{
    struct figure jumper = dress_figure(make_world(_i)), statue = dress_figure(make_world(_i));
    set_number(jumper.world, jumper.cape, "linear_inertia", 0.5);
    struct matrix far = turned(1, 2.5, (v3){10, 3, -7});
    step_frames(jumper.world, 6);
    teleport(jumper.world, jumper.cape, far);
    step_frames(jumper.world, 6);
    step_frames(statue.world, 12);
    assert_same_but_for(&jumper, &statue, far, 1e-3);
    tulle_world_destroy(jumper.world);
    tulle_world_destroy(statue.world);
}
END_TEST

START_TEST(a_reset_leaves_the_cloth_on_its_targets_and_running_with_them)
{
    tulle_error error;
    struct figure runner = dress_figure(make_world(_i));
    set_number(runner.world, runner.cape, "damping", 0);
    for (int frame = 1; frame <= 9; frame++) {
        if (frame == 7) {
            ASSERT_OK(tulle_reset_cloth(runner.world, runner.cape, &error));
            set_number(runner.world, runner.cape, "gravity_scale", 0);
        }
        animate(runner.world, runner.cape, shifted((v3){0.1 * frame, 0, 0}));
        step_frames(runner.world, 1);
    }
    for (size_t v = 0; v < VERTICES; v++)
        ASSERT_NEAR(position_of(runner.world, runner.cape, v),
                    v3_add(v3_at(runner.sheet.positions, v), (v3){0.9, 0, 0}), 1e-4);
    tulle_world_destroy(runner.world);
}
END_TEST

START_TEST(a_run_up_blends_to_the_first_pose_and_settles_with_the_clock_stopped)
{
    tulle_error error;
    struct figure figure = dress_figure(make_world(_i));
    set_number(figure.world, figure.cape, "damping", 10);
    set_number(figure.world, figure.cape, "substep_rate", 240);
    move_steadily(figure.world, figure.cape, (v3){5, 0, 0});
    struct matrix first = turned(1, M_PI / 2, (v3){0, 0.5, 0});
    animate(figure.world, figure.cape, first);
    ASSERT_FAILS(tulle_world_run_up(figure.world, -1, 1, &error), TULLE_BAD_INPUT, "blend");
    ASSERT_OK(tulle_world_run_up(figure.world, 0.3, 1.7, &error));
    ck_assert_double_eq(tulle_world_time(figure.world), 0);
    v3 collar = applied(&first, v3_at(figure.sheet.positions, 0));
    ASSERT_NEAR(position_of(figure.world, figure.cape, 0), collar, ROUNDING);
    ASSERT_NEAR(position_of(figure.world, figure.cape, VERTICES - COLUMNS),
                v3_add(collar, (v3){0, -0.4, 0}), 0.01);
    ASSERT_BELOW(top_speed(figure.world, figure.cape), 0.02);
    step_frames(figure.world, 1);
    ASSERT_NEAR(position_of(figure.world, figure.cape, 0),
                v3_add(collar, (v3){5 * FRAME_SECONDS, 0, 0}), ROUNDING);
    tulle_world_destroy(figure.world);
}
END_TEST

START_TEST(setting_the_time_and_restarting_put_fixed_vertices_on_their_targets)
{
    tulle_error error;
    struct figure figure = dress_figure(make_world(ON_REFERENCE));
    set_number(figure.world, figure.cape, "linear_inertia", 0);
    move_steadily(figure.world, figure.cape, (v3){1, 0, 0});
    step_frames(figure.world, 2);
    v3 first = position_of(figure.world, figure.cape, VERTICES - 1);
    ASSERT_OK(tulle_world_set_time(figure.world, 2, &error));
    ASSERT_NEAR(position_of(figure.world, figure.cape, 0),
                v3_add(v3_at(figure.sheet.positions, 0), (v3){2, 0, 0}), ROUNDING);
    ASSERT_OK(tulle_world_restart(figure.world, 0, &error));
    step_frames(figure.world, 2);
    ASSERT_NEAR(position_of(figure.world, figure.cape, VERTICES - 1), first, ROUNDING);
    tulle_world_destroy(figure.world);
}
END_TEST

/* It has work for every kernel of the characters. */
static struct figure busy_figure(tulle_world *world)
{
    struct figure figure = dress_figure(world);
    figure.body = add_capsule(world, (v3){-0.1, 0.97, 0.34}, 0.02, (v3){0.1, 0.95, 0.36}, 0.05);
    add_floor(world, 0.995);
    paint_max_distance(world, figure.cape, COLUMNS, 0.02);
    set_number(world, figure.cape, "backstop", 0.005);
    set_number(world, figure.cape, "target_pull", 5);
    set_number(world, figure.cape, "anchor_stiffness", 0.8);
    set_number(world, figure.cape, "linear_inertia", 0.5);
    set_number(world, figure.cape, "angular_inertia", 0.5);
    set_number(world, figure.cape, "substep_rate", 120);
    return figure;
}

static void take_implicit_steps(tulle_world *world)
{
    set_number(world, tulle_whole_world(), "solver.method", 2);
}

static void play(const struct figure *figure, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        double time = tulle_world_time(figure->world) + FRAME_SECONDS;
        struct matrix bone = turned(0, 20 * time * time, (v3){time, 0, 0});
        animate(figure->world, figure->cape, bone);
        animate(figure->world, figure->body, bone);
        step_frames(figure->world, 1);
    }
}

START_TEST(a_restored_character_repeats_its_bits_whatever_comes_and_goes)
{
    tulle_error error;
    struct figure figure = busy_figure(make_world(BACKEND));
    if (ROW)
        take_implicit_steps(figure.world);
    play(&figure, 3);
    tulle_state *state = NULL;
    ASSERT_OK(tulle_state_save(figure.world, &state, &error));
    play(&figure, 3);
    struct snapshot first = take_snapshot(figure.world, figure.cape);
    ASSERT_OK(tulle_state_restore(figure.world, state, &error));
    tulle_object plugin_kernel = add_capsule(figure.world, (v3){9, 9, 9}, 1, (v3){9, 9, 9}, 1);
    play(&figure, 1);
    ASSERT_OK(tulle_remove(figure.world, plugin_kernel, &error));
    play(&figure, 2);
    ck_assert(matches_snapshot(figure.world, figure.cape, &first));
    tulle_state_destroy(state);
    tulle_world_destroy(figure.world);
}
END_TEST

/* `_i` is the lanes. */
START_TEST(the_characters_stages_agree_with_the_reference)
{
    tulle_error error;
    tulle_world_def def = tulle_default_world_def();
    def.lanes = _i;
    tulle_world *world = NULL;
    ck_assert_int_gt(tulle_device_count(), 0);
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    struct figure figure = busy_figure(world);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    play(&figure, 4);
    assert_stages_agree(world,
                        "skinning backstop skin_pre_solve capsules max_distance skin_post_solve");
    take_implicit_steps(world);
    play(&figure, 2);
    assert_stages_agree(world, "contact_assembly contact_forces capsules");
    tulle_world_destroy(world);
}
END_TEST

Suite *character_frames_suite(void)
{
    Suite *suite = suite_create("character_frames");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, without_inertia_a_dancers_cape_falls_as_a_statues_does, 2);
    ADD_ON_BACKENDS(quick, loose_cloth_lags_by_its_shares_of_the_travel_and_the_turn);
    ADD_ON_BACKENDS(quick, a_teleport_does_not_fling_the_cloth);
    ADD_ON_BACKENDS(quick, a_reset_leaves_the_cloth_on_its_targets_and_running_with_them);
    ADD_ON_BACKENDS(quick, a_run_up_blends_to_the_first_pose_and_settles_with_the_clock_stopped);
    ADD_FOR_ROWS(quick, a_restored_character_repeats_its_bits_whatever_comes_and_goes, 2);
    tcase_add_test(quick, setting_the_time_and_restarting_put_fixed_vertices_on_their_targets);
    tcase_add_loop_test(quick, the_characters_stages_agree_with_the_reference, 0, 1);
    TCase *single = add_case(suite, "one_lane", "oclgrind slow");
    tcase_add_loop_test(single, the_characters_stages_agree_with_the_reference, 1, 2);
    return suite;
}
