/* What the host does around a frame: its one wait, and its replays. */
#include "solver/core.h"
#include "tests/solver/busy_support.h"
#include "world/world.h"

#include <stdlib.h>

START_TEST(the_host_waits_once_a_frame)
{
    struct path path = write_busy_scene(8, 16);
    tulle_scene *scene = load_busy_scene(&path, ON_OPENCL, 0);
    tulle_world *world = tulle_scene_world(scene);
    int plain_frames = 0;
    for (int frame = 0; frame < 8; frame++) {
        step_frames(world, 1);
        const tulle_step_stats *stats = tulle_world_last_step(world);
        if (frame == 0 || stats->replays > 0)
            continue;
        ck_assert_uint_eq(stats->host_waits, 1);
        ck_assert_uint_gt(stats->launches, stats->substeps);
        plain_frames++;
    }
    ck_assert_int_ge(plain_frames, 4);
    tulle_scene_destroy(scene);
}
END_TEST

/* Returns the replays that the run took. `room` is the lists' at the start, or 0 for the usual. */
static uint32_t run_with_room(int backend, int room, struct snapshot *shots)
{
    tulle_error error;
    struct path path = write_busy_scene(10, 16);
    tulle_scene *scene = load_busy_scene(&path, backend, 0);
    tulle_world *world = tulle_scene_world(scene);
    ASSERT_OK(tulle_world_prepare(world, &error));
    world->solver->controller.pair_capacity = world->solver->controller.cluster_pair_capacity =
        room;
    uint32_t replays = 0;
    for (int frame = 0; frame < 4; frame++) {
        step_frames(world, 1);
        replays += tulle_world_last_step(world)->replays;
    }
    for (int i = 0; i < BUSY_CLOTHS; i++)
        shots[i] = take_snapshot(world, tulle_scene_object_at(scene, i)->handle);
    tulle_scene_destroy(scene);
    return replays;
}

START_TEST(lists_that_overflow_are_grown_and_give_the_same_bits)
{
    struct snapshot roomy[BUSY_CLOTHS], cramped[BUSY_CLOTHS];
    ck_assert_uint_eq(run_with_room(_i, 4096 * BLOCK, roomy), 0);
    ck_assert_uint_gt(run_with_room(_i, 0, cramped), 0);
    for (int i = 0; i < BUSY_CLOTHS; i++) {
        size_t bytes = 3 * roomy[i].vertex_count * sizeof(double);
        ck_assert_mem_eq(cramped[i].positions, roomy[i].positions, bytes);
        ck_assert_mem_eq(cramped[i].velocities, roomy[i].velocities, bytes);
    }
}
END_TEST

/* The pairs that the barrier had to settle. */
static int candidates_in_last_step(tulle_world *world)
{
    tulle_error error;
    int slots = world->solver->extents[DOMAIN_COUNTER_ROWS], candidates = 0;
    struct substep_counters *tallies = calloc(slots, sizeof *tallies);
    ck_assert_ptr_nonnull(tallies);
    ASSERT_OK(
        tl_array_read(world->solver->backend, ARRAY_substep_counters, slots, tallies, &error));
    for (int substep = 1; substep <= (int)world->solver->stats.substeps; substep++)
        for (int kind = 0; kind < PAIR_KINDS; kind++)
            candidates += tallies[substep].candidates[kind];
    free(tallies);
    return candidates;
}

START_TEST(a_tiny_scene_runs_every_kernel_of_a_step_in_the_form_that_gpus_do)
{
    tulle_error error;
    struct path path = write_busy_scene(6, 3);
    tulle_scene *scene = load_busy_scene(&path, ON_OPENCL, 1);
    tulle_world *world = tulle_scene_world(scene);
    for (int frame = 0; frame < 2; frame++)
        ASSERT_OK(tulle_world_step(world, FRAME_SECONDS / 3, &error));
    for (size_t row = 0; row <= KERNEL_measure; row++) {
        const tulle_kernel_time *kernel = tulle_kernel_time_at(world, row);
        ck_assert_msg(kernel->launches > 0, "%s never ran", kernel->name);
    }

    /* The contact kernels return at once unless they have work. */
    struct frame_counters control;
    ASSERT_OK(tl_array_read(world->solver->backend, ARRAY_frame_counters, 1, &control, &error));
    ck_assert_int_gt(control.pairs[PAIR_VERTEX_TRIANGLE], 0);
    ck_assert_int_gt(control.pairs[PAIR_EDGE_EDGE], 0);
    ck_assert_int_gt(candidates_in_last_step(world), 0);
    ck_assert_int_gt(control.cached_contacts, 0);
    tulle_scene_destroy(scene);
}
END_TEST

/* The thrown sheet starts through the others, and is too fast for pushes alone to settle. */
START_TEST(a_tiny_tangle_runs_intersections_and_zones_in_the_form_that_gpus_do)
{
    tulle_error error;
    struct path path = write_busy_scene(5, 2);
    tulle_scene *scene = load_busy_scene(&path, ON_OPENCL, 1);
    tulle_world *world = tulle_scene_world(scene);
    tulle_object thrown = tulle_scene_object_at(scene, 0)->handle;
    ASSERT_OK(tulle_set_positions(world, thrown, 0, 1, (double[]){0.03, -0.015, 0.02}, &error));
    set_number(world, tulle_scene_object_at(scene, 2)->handle, "depth", 0.02);
    set_number(world, tulle_whole_world(), "solver.self_passes", 3);
    set_velocity(world, thrown, (v3){0.3, -12, 0});
    ASSERT_OK(tulle_world_step(world, FRAME_SECONDS / 2, &error));

    struct frame_counters control;
    ASSERT_OK(tl_array_read(world->solver->backend, ARRAY_frame_counters, 1, &control, &error));
    ck_assert_int_gt(control.first_edge_intersections, 0);
    ck_assert_int_gt(control.most_intersections, control.first_edge_intersections);
    ck_assert_int_gt(control.unresolved, 0);
    tulle_scene_destroy(scene);
}
END_TEST

Suite *frame_control_suite(void)
{
    Suite *suite = suite_create("frame_control");
    TCase *quick = add_case(suite, "quick", NULL);
    tcase_add_test(quick, the_host_waits_once_a_frame);
    ADD_ON_BACKENDS(quick, lists_that_overflow_are_grown_and_give_the_same_bits);
    TCase *tiny = add_case(suite, "tiny", "oclgrind slow");
    tcase_add_test(tiny, a_tiny_scene_runs_every_kernel_of_a_step_in_the_form_that_gpus_do);
    tcase_add_test(tiny, a_tiny_tangle_runs_intersections_and_zones_in_the_form_that_gpus_do);
    return suite;
}
