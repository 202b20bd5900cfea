/* The order of a LIST array depends on timing, so no result may. Here the lists are shuffled,
 * and the stages of CCD's response are divided among its launches in several ways. */
#include "solver/core.h"
#include "tests/solver/busy_support.h"
#include "world/world.h"

#include <stdlib.h>

static const struct backend_calls *plain_calls;
static unsigned seed;

/* `count` items of `width` words each, from word `first`. */
static void shuffle(struct backend *backend, enum array_id array, int first, int count, int width)
{
    tulle_error error;
    size_t items = (size_t)first / width + count;
    int *words = calloc(items + 1, width * sizeof *words);
    ck_assert_ptr_nonnull(words);
    ASSERT_OK(tl_array_read(backend, array, items, words, &error));
    for (int i = count - 1; i > 0; i--) {
        int other = rand_r(&seed) % (i + 1);
        for (int k = first; k < first + width; k++) {
            int held = words[i * width + k];
            words[i * width + k] = words[other * width + k];
            words[other * width + k] = held;
        }
    }
    ASSERT_OK(tl_array_write(backend, array, 0, items, words, &error));
    free(words);
}

static struct substep_counters counters_of(struct backend *backend, int substep)
{
    tulle_error error;
    struct substep_counters tallies[64];
    ck_assert_int_lt(substep, COUNT_OF(tallies));
    ASSERT_OK(tl_array_read(backend, ARRAY_substep_counters, substep + 1, tallies, &error));
    return tallies[substep];
}

static tulle_status shuffle_and_launch(struct backend *backend, int kernel, size_t work,
                                       const struct launch *launch, tulle_error *error)
{
    if (kernel == KERNEL_find_pairs || kernel == KERNEL_find_intersections) {
        int cluster_pairs = counters_of(backend, launch->collision.counters_row).cluster_pairs;
        if (cluster_pairs <= launch->collision.cluster_pair_capacity)
            shuffle(backend, ARRAY_cluster_pair, 0, cluster_pairs, 2);
    }
    for (int kind = 0; kind < PAIR_KINDS; kind++) {
        int first = kind * launch->collision.pair_capacity;
        if (kernel == KERNEL_freeze_contacts)
            shuffle(backend, ARRAY_active_pair, first,
                    counters_of(backend, launch->collision.step - 1).active[kind], 1);
        if (kernel == KERNEL_resolve_impacts)
            shuffle(backend, ARRAY_ccd_candidate, first,
                    counters_of(backend, launch->island.substep).candidates[kind], 1);
    }
    return plain_calls->launch(backend, kernel, work, launch, error);
}

static struct snapshot run_shuffled(const struct path *path, bool tangled, int wide_stages)
{
    tulle_error error;
    tulle_scene *scene = load_busy_scene(path, ON_OPENCL, 0);
    tulle_world *world = tulle_scene_world(scene);
    tulle_object thrown = tulle_scene_object_at(scene, 0)->handle;
    if (tangled) {
        ASSERT_OK(tulle_set_positions(world, thrown, 0, 1, (double[]){0.03, -0.015, 0.02}, &error));
        set_number(world, tulle_scene_object_at(scene, 2)->handle, "depth", 0.02);
        set_number(world, tulle_whole_world(), "solver.self_passes", 3);
    }
    struct backend *backend = world->solver->backend;
    struct backend_calls calls = *backend->calls;
    plain_calls = backend->calls;
    calls.launch = shuffle_and_launch;
    backend->calls = &calls;
    for (int frame = 0; frame < 3; frame++) {
        world->solver->controller.wide_stages = wide_stages;
        step_frames(world, 1);
    }
    struct snapshot shot = take_snapshot(world, thrown);
    tulle_scene_destroy(scene);
    return shot;
}

START_TEST(results_do_not_depend_on_the_order_of_lists)
{
    struct path path = write_busy_scene(8, 16);
    struct snapshot first = run_shuffled(&path, _i, 0);
    for (int run = 0; run < 3; run++) {
        struct snapshot next = run_shuffled(&path, _i, 1 + 7 * run * run);
        ck_assert_mem_eq(next.velocities, first.velocities,
                         3 * first.vertex_count * sizeof(double));
    }
}
END_TEST

Suite *list_order_suite(void)
{
    Suite *suite = suite_create("list_order");
    tcase_add_loop_test(add_case(suite, "quick", NULL), results_do_not_depend_on_the_order_of_lists,
                        0, 2);
    return suite;
}
