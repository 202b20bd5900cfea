/* Every force at once: the device against the reference, and against itself. */
#include "tests/solver/constraints/constraint_support.h"
#include "tests/solver/forces/force_support.h"

static void add_influence(tulle_world *world, tulle_object object)
{
    set_number(world, object, "field.magnitude", 3);
    set_number(world, object, "point_field.magnitude", -0.2);
    set_number(world, object, "wind_shadow.distance", 0.3);
    set_number(world, object, "wind_shadow.diffusion", 0.2);
    set_number(world, object, "air_push.distance", 0.1);
    set_number(world, object, "air_push.vorticity", 1);
    set_number(world, object, "bounce", 0.5);
    set_number(world, object, "collide_strength", 0.8);
}

/* A sheet lands on a sealed ball, which lands on a floor. Half of each sticks. */
static tulle_world *make_all_forces(int lanes, int substeps, tulle_object *sheet)
{
    tulle_error error;
    tulle_world_def def = tulle_default_world_def();
    def.lanes = lanes;
    tulle_world *world;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    set_substeps(world, substeps);
    set_world_vector(world, "wind", (v3){2, 1, 0});
    set_number(world, tulle_whole_world(), "gusts.speed", 1);
    struct sheet shapes[] = {
        make_ball(0.1),
        make_grid((struct grid){6, 6, {-0.1, 0.1025, -0.1}, {0.2, 0, 0}, {0, 0, 0.2}, 4})};
    add_influence(world, add_floor(world, -0.1012));
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        *sheet = add_sheet(world, &shapes[i], "cloth");
        add_influence(world, *sheet);
        double stickiness[SHEET_MOST_VERTICES];
        for (size_t v = 0; v < shapes[i].vertex_count; v++)
            stickiness[v] = shapes[i].positions[3 * v] >= 0 ? 2 : 0.2;
        ASSERT_OK(
            tulle_set(world, *sheet, "stickiness", stickiness, shapes[i].vertex_count, &error));
        set_number(world, *sheet, "sealed", 1);
        set_number(world, *sheet, "pressure", 50);
        set_number(world, *sheet, "relative_damping", 30);
        set_number(world, *sheet, "point_field.self_attract", 0.1);
        set_triple(world, *sheet, "local_gravity", (v3){1, 0, 1});
        set_velocity(world, *sheet, (v3){0, -0.3 - 0.3 * (double)i, 0});
    }
    return world;
}

static void assert_forces_agree(const tulle_world *world)
{
    static const char *const names[] = {"wind", "fields", "forces", "restitution", "integrate"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_stage_agrees(world, names[i]);
}

START_TEST(each_stage_of_forces_agrees_and_repeats_its_bits)
{
    tulle_error error;
    tulle_object sheet, twin_sheet;
    tulle_world *world = make_all_forces(0, 20, &sheet),
                *twin = make_all_forces(0, 20, &twin_sheet);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    step_frames(world, 6);
    step_frames(twin, 6);
    assert_forces_agree(world);
    struct snapshot shot = take_snapshot(twin, twin_sheet);
    ck_assert(matches_snapshot(world, sheet, &shot));
    tulle_world_destroy(world);
    tulle_world_destroy(twin);
}
END_TEST

START_TEST(each_stage_of_forces_agrees_in_the_implicit_step)
{
    tulle_error error;
    tulle_world *world = make_world(ON_OPENCL);
    set_world_vector(world, "wind", (v3){5, 1, 0});
    for (int i = 0; i < 2; i++) {
        struct sheet ball = make_ball(0.1);
        for (size_t v = 0; v < ball.vertex_count; v++)
            ball.positions[3 * v] += i;
        tulle_object cloth = add_sheet(world, &ball, "ball");
        set_number(world, cloth, "sealed", i);
        set_number(world, cloth, "air_model", i);
        set_number(world, cloth, "pressure", 50);
        set_number(world, cloth, "target_pull", 10);
        set_number(world, cloth, "max_distance", 0.002);
        set_number(world, cloth, "linear_inertia", 0.5);
        move_steadily(world, cloth, (v3){0, 0, 0.05});
    }
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    step_frames(world, 3);
    assert_stages_agree(world,
                        "force_assembly skin_pre_solve skin_assembly test_pressure gas_pressure");
    tulle_world_destroy(world);
}
END_TEST

START_TEST(the_form_for_a_gpu_agrees)
{
    tulle_error error;
    tulle_object sheet;
    tulle_world *world = make_all_forces(1, 3, &sheet);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    ASSERT_OK(tulle_world_step(world, 0.004, &error));
    assert_forces_agree(world);
    tulle_world_destroy(world);
}
END_TEST

/* Oclgrind looks for races, and is too slow for the repeated launches of validation. */
START_TEST(the_form_for_a_gpu_runs)
{
    tulle_error error;
    tulle_object sheet;
    tulle_world *world = make_all_forces(1, 3, &sheet);
    ASSERT_OK(tulle_world_step(world, 0.004, &error));
    ASSERT_BELOW(top_speed(world, sheet), 10);
    tulle_world_destroy(world);
}
END_TEST

static uint64_t launches_of_a_frame(tulle_world *world)
{
    step_frames(world, 1);
    return tulle_world_last_step(world)->launches;
}

START_TEST(forces_that_are_switched_off_launch_nothing)
{
    tulle_world *world = make_force_free_world(ON_REFERENCE);
    set_substeps(world, 16); /* an implicit step's launches vary with its iterations */
    tulle_object speck = add_speck(world, (v3){0, 0, 0}, 1);
    uint64_t plain = launches_of_a_frame(world);
    static const char *const names[] = {"pressure",         "relative_damping", "bounce",
                                        "stickiness",       "local_wind",       "field.magnitude",
                                        "air_push.distance"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        set_number(world, speck, names[i], 1);
        ck_assert_uint_gt(launches_of_a_frame(world), plain);
        set_number(world, speck, names[i], 0);
        ck_assert_uint_eq(launches_of_a_frame(world), plain);
    }
    tulle_world_destroy(world);
}
END_TEST

static const char *const examples[] = {"field.json", "paint.json", "pressure.json", "wind.json"};

START_TEST(each_example_runs_without_a_crossing)
{
    tulle_error error;
    tulle_scene *scene;
    struct path path = path_in(source_path("examples/forces").text, examples[_i]);
    ASSERT_OK(tulle_scene_load(path.text, NULL, &scene, &error));
    while (tulle_scene_frame(scene) < 10)
        ASSERT_OK(tulle_scene_step(scene, &error));
    ck_assert_uint_eq(tulle_world_last_step(tulle_scene_world(scene))->crossings, 0);
    tulle_scene_destroy(scene);
}
END_TEST

Suite *force_agreement_suite(void)
{
    Suite *suite = suite_create("force_agreement");
    TCase *quick = add_case(suite, "quick", NULL);
    tcase_add_test(quick, each_stage_of_forces_agrees_and_repeats_its_bits);
    tcase_add_test(quick, each_stage_of_forces_agrees_in_the_implicit_step);
    tcase_add_test(quick, forces_that_are_switched_off_launch_nothing);
    tcase_add_test(add_case(suite, "one_lane", "slow"), the_form_for_a_gpu_agrees);
    tcase_add_test(add_case(suite, "races", "oclgrind only_oclgrind slow"),
                   the_form_for_a_gpu_runs);
    tcase_add_loop_test(add_case(suite, "examples", "slow"), each_example_runs_without_a_crossing,
                        0, COUNT_OF(examples));
    return suite;
}
