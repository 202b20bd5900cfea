#include "tests/scene/story_support.h"
#include "tests/solver/physics_support.h"

enum { WORLDS = 4, SIDE = 6, VERTICES = SIDE * SIDE, FRAMES = 6 };

static tulle_world *make_beside(tulle_world *other)
{
    tulle_error error;
    tulle_world_def def = tulle_default_world_def();
    tulle_world *world;
    def.beside = other;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    return world;
}

/* All are in one place. They differ in their gravity and their method, and one has two islands. */
static tulle_object furnish(tulle_world *world, int kind)
{
    struct sheet sheet = make_square(SIDE, 0.3, (v3){0.01, 0.005, 0});
    tulle_object cloth = add_sheet(world, &sheet, "sheet");
    add_ground(world, GROUND_SPHERE);
    set_world_vector(world, "gravity", (v3){0, -5.0 - 3 * kind, 0});
    if (kind == 1)
        set_substeps(world, 9);
    if (kind == 2) {
        sheet = make_square(3, 0.3, (v3){4, 0, 0});
        add_sheet(world, &sheet, "far");
    }
    return cloth;
}

static void step_together(tulle_world **worlds, size_t count, int frames)
{
    tulle_error error;
    while (frames-- > 0)
        ASSERT_OK(tulle_ensemble_step(worlds, count, FRAME_SECONDS, NULL, &error));
}

static void make_ensemble(int backend, tulle_world **worlds)
{
    for (int k = 0; k < WORLDS; k++)
        worlds[k] = k ? make_beside(worlds[k - 1]) : make_world(backend);
}

static void destroy_ensemble(tulle_world **worlds)
{
    for (int k = 0; k < WORLDS; k++)
        tulle_world_destroy(worlds[k]);
}

START_TEST(each_world_gives_the_bits_that_it_does_alone_and_resets_alone)
{
    tulle_error error;
    tulle_world *worlds[WORLDS];
    tulle_object cloths[WORLDS];
    tulle_state *start;
    make_ensemble(_i, worlds);
    for (int k = 0; k < WORLDS; k++)
        cloths[k] = furnish(worlds[k], k);
    ASSERT_OK(tulle_state_save(worlds[2], &start, &error));
    step_together(worlds, WORLDS, 2);
    ASSERT_OK(tulle_state_restore(worlds[2], start, &error));
    step_together(worlds, WORLDS, FRAMES - 2);
    for (int k = 0; k < WORLDS; k++) {
        tulle_world *alone = make_world(_i);
        tulle_object cloth = furnish(alone, k);
        step_frames(alone, k == 2 ? FRAMES - 2 : FRAMES);
        struct snapshot wanted = take_snapshot(alone, cloth);
        ck_assert(matches_snapshot(worlds[k], cloths[k], &wanted));
        tulle_world_destroy(alone);
    }
    tulle_state_destroy(start);
    destroy_ensemble(worlds);
}
END_TEST

/* They start in one place, and so would be tangled if they met. */
START_TEST(the_state_is_one_array_in_which_each_falls_by_its_own_gravity)
{
    static double state[WORLDS][VERTICES + 1][6];
    tulle_error error;
    tulle_world *worlds[WORLDS];
    make_ensemble(_i, worlds);
    struct sheet sheet = make_square(SIDE, 0.3, (v3){0, 0, 0});
    for (int k = 0; k < WORLDS; k++) {
        add_ideal_cloth(worlds[k], &sheet);
        set_world_vector(worlds[k], "gravity", (v3){0, 2.0 * k - 3, 0});
        state[k][VERTICES][0] = 1;
    }
    step_together(worlds, WORLDS, FRAMES);
    ASSERT_OK(tulle_ensemble_get_state(worlds, WORLDS, VERTICES + 1, (double *)state, &error));
    double time = FRAMES * FRAME_SECONDS;
    for (int k = 0; k < WORLDS; k++) {
        ASSERT_ABOUT(state[k][7][1], (2.0 * k - 3) * time * time / 2, 0.03);
        ASSERT_ABOUT(state[k][7][4], (2.0 * k - 3) * time, 0.01);
        ck_assert_double_eq(state[k][VERTICES][0], 0);
    }
    ASSERT_FAILS(tulle_ensemble_get_state(worlds, WORLDS, VERTICES - 1, (double *)state, &error),
                 TULLE_BAD_INPUT, "world 0: its bodies have 36 vertices");
    destroy_ensemble(worlds);
}
END_TEST

static bool refuse(tulle_world *world, double seconds, void *context)
{
    (void)world, (void)seconds, (void)context;
    return false;
}

START_TEST(a_world_that_fails_holds_no_other_back)
{
    tulle_error error;
    tulle_outcome outcomes[WORLDS];
    tulle_world *worlds[WORLDS];
    make_ensemble(ON_REFERENCE, worlds);
    for (int k = 0; k < WORLDS; k++)
        furnish(worlds[k], k);
    ASSERT_OK(tulle_world_set_callbacks(worlds[1], refuse, NULL, NULL, &error));
    ASSERT_FAILS(tulle_ensemble_step(worlds, WORLDS, 0.01, outcomes, &error), TULLE_STOPPED,
                 "world 1: the callback");
    for (int k = 0; k < WORLDS; k++) {
        ck_assert_int_eq(outcomes[k].status, k == 1 ? TULLE_STOPPED : TULLE_OK);
        ck_assert_double_eq(tulle_world_time(worlds[k]), k == 1 ? 0 : 0.01);
    }
    destroy_ensemble(worlds);
}
END_TEST

START_TEST(a_bad_list_is_refused)
{
    tulle_error error;
    tulle_world *one = make_world(ON_REFERENCE), *stranger = make_world(ON_REFERENCE);
    ASSERT_FAILS(tulle_ensemble_step((tulle_world *[]){one, one}, 2, 0.01, NULL, &error),
                 TULLE_BAD_INPUT, "world 1 is in the list twice");
    ASSERT_FAILS(tulle_ensemble_step((tulle_world *[]){one, stranger}, 2, 0.01, NULL, &error),
                 TULLE_BAD_INPUT, "does not share a device");
    ASSERT_FAILS(tulle_ensemble_step_scenes((tulle_scene *[]){NULL}, 1, NULL, &error),
                 TULLE_BAD_INPUT, "scene 0 is NULL");
    ASSERT_FAILS(tulle_ensemble_step(NULL, 1, 0.01, NULL, &error), TULLE_BAD_INPUT, "`worlds`");
    ck_assert_double_eq(tulle_world_time(one), 0);
    ASSERT_OK(tulle_ensemble_step(&one, 1, 0.01, NULL, &error));
    tulle_world_destroy(one);
    tulle_world_destroy(stranger);
}
END_TEST

static void assert_same_bodies(tulle_scene *one, tulle_scene *other)
{
    tulle_error error;
    struct pool pool = {0};
    tulle_world *worlds[2] = {tulle_scene_world(one), tulle_scene_world(other)};
    size_t vertices;
    ASSERT_OK(tulle_world_count(worlds[0], TULLE_ON_CLOTH | TULLE_ON_SOFTBODY, NULL, &vertices,
                                NULL, &error));
    double *states = TAKE(&pool, double, 12 * vertices);
    for (size_t k = 0; k < 2; k++)
        ASSERT_OK(
            tulle_ensemble_get_state(&worlds[k], 1, vertices, states + 6 * k * vertices, &error));
    ck_assert_mem_eq(states, states + 6 * vertices, 6 * vertices * sizeof *states);
    tl_pool_free(&pool);
}

START_TEST(scenes_with_every_feature_run_together_as_they_do_alone)
{
    tulle_error error;
    static struct stage stages[STORY_COUNT];
    tulle_scene *scenes[STORY_COUNT];
    tulle_world_def def = tulle_default_world_def();
    def.beside = make_world(_i);
    def.allow_plugins = true;
    for (int story = 0; story < STORY_COUNT; story++) {
        stages[story] = stage_story(story);
        ASSERT_OK(tulle_scene_load(stages[story].scene.text, &def, &scenes[story], &error));
    }
    tulle_world_destroy(def.beside);
    for (int frame = 0; frame < 8; frame++)
        ASSERT_OK(tulle_ensemble_step_scenes(scenes, STORY_COUNT, NULL, &error));
    for (int story = 0; story < STORY_COUNT; story++) {
        tulle_scene *alone = load_on(&stages[story], _i);
        step_scene(alone, 8);
        assert_same_bodies(scenes[story], alone);
        tulle_scene_destroy(alone);
        tulle_scene_destroy(scenes[story]);
    }
}
END_TEST

Suite *ensembles_suite(void)
{
    Suite *suite = suite_create("ensembles");
    TCase *worlds = add_case(suite, "worlds", NULL);
    ADD_ON_BACKENDS(worlds, each_world_gives_the_bits_that_it_does_alone_and_resets_alone);
    ADD_ON_BACKENDS(worlds, the_state_is_one_array_in_which_each_falls_by_its_own_gravity);
    tcase_add_test(worlds, a_world_that_fails_holds_no_other_back);
    tcase_add_test(worlds, a_bad_list_is_refused);
    TCase *scenes = add_case(suite, "scenes", "slow");
    ADD_ON_BACKENDS(scenes, scenes_with_every_feature_run_together_as_they_do_alone);
    return suite;
}
