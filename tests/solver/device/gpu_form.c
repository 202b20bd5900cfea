/* The form that GPUs run: its patches in local memory, and its counts of launches and waits. */
#include "bench/shapes/shape.h"
#include "solver/core.h"
#include "solver/device/slices/slices.h"
#include "tests/solver/physics_support.h"
#include "tests/world/solid_support.h"
#include "world/world.h"

static tulle_error error;

static tulle_world *make_gpu_world(int group_size, int patch_size)
{
    tulle_world_def def = tulle_default_world_def();
    def.lanes = 1;
    def.group_size = group_size;
    def.patch_size = patch_size;
    tulle_world *world = NULL;
    ASSERT_OK(tulle_world_create(&def, &world, &error));
    ck_assert_int_gt(world->solver->backend->tile_size, 0);
    return world;
}

static tulle_object add_flag(tulle_world *world, int side)
{
    struct sheet sheet =
        make_grid((struct grid){side, side, {1, 0, 0}, {0.1, 0, 0.3}, {0, 0.3, 0}, 2});
    tulle_object flag = add_sheet(world, &sheet, "flag");
    set_number(world, flag, "material.stretch_damping", 0.05);
    set_number(world, flag, "material.bend_damping", 0.05);
    set_number(world, flag, "air_lift", 2);
    pin_vertices(world, flag, 0, side, side);
    return flag;
}

enum { BODIES = 3 };

/* Returns the number of tiles. The reference uses no tiles, so it checks them too. */
static int step_in_tiles(int tile_size, int group_size, struct snapshot *shots)
{
    tulle_world *world = make_gpu_world(group_size, TULLE_MIN_PATCH_SIZE);
    if (tile_size > 0)
        world->solver->backend->tile_size = tl_slice_device(world->solver->backend)->tile_size =
            tile_size;
    struct brick brick = make_brick(2);
    tulle_object bodies[BODIES];
    bodies[0] = add_flag(world, 3);
    bodies[1] = add_brick(world, &brick);
    bodies[2] = add_flag(world, 8);
    pin_top(world, bodies[1], &brick);
    for (int i = 0; i < BODIES; i++)
        set_number(world, bodies[i], "self_collide", 0);
    set_number(world, tulle_whole_world(), "solver.cloth_against_cloth", 0);
    set_number(world, tulle_whole_world(), "solver.islands", 0);
    set_world_vector(world, "wind", (v3){5, 1, 0});
    set_substeps(world, 2);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    step_frames(world, 1);
    assert_stages_agree(world, "elements element_damping measure");
    for (int i = 0; i < BODIES; i++)
        shots[i] = take_snapshot(world, bodies[i]);
    ck_assert_int_gt(world->solver->layout.element_phases.count, 1);
    int tiles = world->solver->extents[DOMAIN_TILES];
    tulle_world_destroy(world);
    return tiles;
}

/* A tile of 12 particles holds two bending elements, so that whole colours must be sliced. */
START_TEST(tiles_and_groups_of_any_size_agree_with_the_reference_and_give_the_same_bits)
{
    struct snapshot roomy[BODIES], cramped[BODIES];
    int fewest = step_in_tiles(0, 0, roomy);
    for (int tile_size = 12; tile_size <= 24; tile_size += 12) {
        ck_assert_int_gt(step_in_tiles(tile_size, 3, cramped), 2 * fewest);
        for (int i = 0; i < BODIES; i++) {
            size_t bytes = 3 * roomy[i].vertex_count * sizeof(double);
            ck_assert_mem_eq(cramped[i].positions, roomy[i].positions, bytes);
            ck_assert_mem_eq(cramped[i].velocities, roomy[i].velocities, bytes);
        }
    }
}
END_TEST

static tulle_object add_lone_flag(tulle_world *world, int side)
{
    tulle_object flag = add_flag(world, side);
    set_number(world, flag, "self_collide", 0);
    set_number(world, tulle_whole_world(), "solver.cloth_against_cloth", 0);
    set_substeps(world, 2);
    return flag;
}

/* The smaller flag's rows have work-groups to spare. */
START_TEST(islands_of_unlike_sizes_share_launches_and_give_their_own_bits)
{
    static const int sides[2] = {3, 8};
    tulle_world *world = make_gpu_world(8, TULLE_MIN_PATCH_SIZE);
    tulle_object flags[2] = {add_lone_flag(world, sides[0]), add_lone_flag(world, sides[1])};
    step_frames(world, 1);
    ck_assert_uint_eq(tulle_world_last_step(world)->islands, 2);
    for (int i = 0; i < 2; i++) {
        tulle_world *alone = make_gpu_world(8, TULLE_MIN_PATCH_SIZE);
        tulle_object flag = add_lone_flag(alone, sides[i]);
        step_frames(alone, 1);
        struct snapshot wanted = take_snapshot(alone, flag);
        ck_assert(matches_snapshot(world, flags[i], &wanted));
        tulle_world_destroy(alone);
    }
    tulle_world_destroy(world);
}
END_TEST

typedef tulle_status adder(tulle_world *, const tulle_object_def *, tulle_object *, tulle_error *);

static tulle_object add_shape(tulle_world *world, adder *add, struct shape shape)
{
    tulle_object_def def = def_of_shape(&shape);
    tulle_object object;
    ASSERT_OK(add(world, &def, &object, &error));
    tl_shape_free(&shape);
    return object;
}

/* The patches are small too, and the rate is high, so that it has the phases and passes of a large
 * one. A replay runs all the substeps again. */
START_TEST(the_dress_takes_24_launches_a_substep_and_two_waits_a_frame_at_most)
{
    tulle_world *world = make_gpu_world(0, 256);
    tulle_object dress = add_shape(world, tulle_add_cloth, tl_dress_shape(1.0 / 24));
    add_shape(world, tulle_add_collider, tl_figure_shape(0.04));
    set_number(world, tulle_whole_world(), "solver.method", METHOD_PROJECTION);
    ASSERT_OK(tulle_world_prepare(world, &error));
    ck_assert_int_eq(world->solver->layout.element_phases.count, 3);
    uint32_t replays = 0;
    for (int frame = 0; frame < 4; frame++) {
        world->solver->controller.rate = 2600;
        step_frames(world, 1);
        const tulle_step_stats *step = tulle_world_last_step(world);
        ck_assert_uint_eq(step->passes, 3);
        ck_assert_uint_le(step->launches, 24 * (uint64_t)step->substeps * (1 + step->replays));
        ck_assert_uint_le(step->host_waits, 2);
        replays += step->replays;
        uint64_t waits = world->solver->backend->waits;
        position_of(world, dress, 0);
        ck_assert_uint_eq(world->solver->backend->waits, waits + 1);
    }
    ck_assert_uint_le(replays, 1);
    ck_assert_uint_gt(tulle_world_last_step(world)->pairs, 0);
    tulle_world_destroy(world);
}
END_TEST

Suite *gpu_form_suite(void)
{
    Suite *suite = suite_create("gpu_form");
    tcase_add_test(add_case(suite, "tiny", "oclgrind slow"),
                   tiles_and_groups_of_any_size_agree_with_the_reference_and_give_the_same_bits);
    tcase_add_test(add_case(suite, "islands", "slow"),
                   islands_of_unlike_sizes_share_launches_and_give_their_own_bits);
    tcase_add_test(add_case(suite, "dress", "slow"),
                   the_dress_takes_24_launches_a_substep_and_two_waits_a_frame_at_most);
    return suite;
}
