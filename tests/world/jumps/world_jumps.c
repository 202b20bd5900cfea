/* Jumps at cuts between shots: what counts as one, and what goes along. */
#include "base/motion.h"
#include "tests/solver/character/character_support.h"
#include "tests/solver/collision/contact_support.h"

#include <tulle/constraint.h>

enum { BEFORE = 6, AFTER = 4 };
enum driver { KEYS, NEW_KEYS, SWEEP, SKIN, DRIVERS };

static tulle_error error;

static const tulle_key jump_keys[] = {{BEFORE * FRAME_SECONDS, {0}, {0}},
                                      {(BEFORE + 1) * FRAME_SECONDS, {0, 180, 0}, {3000, 2, -40}}};
static const tulle_motion jump_motion = {jump_keys, 2, {0}};

static uint32_t jumps_of(const tulle_world *world)
{
    return tulle_world_last_step(world)->jumps;
}

static void sweep_by(tulle_world *world, tulle_object object, struct sheet sheet,
                     const struct affine *map)
{
    for (size_t i = 0; i < sheet.vertex_count; i++)
        v3_put(sheet.positions, i, affine_point(map, v3_at(sheet.positions, i)));
    ASSERT_OK(tulle_sweep(world, object, sheet.positions, 1, &error));
}

/* Steps up to the jump, and over it. */
static void jump_by(enum driver driver, tulle_world *world, tulle_object object,
                    const struct sheet *sheet)
{
    struct affine map = tl_transform_at(&jump_motion, 1);
    struct matrix bone;
    tl_affine_write(&map, bone.at);
    if (driver == KEYS)
        ASSERT_OK(tulle_set_motion(world, object, &jump_motion, &error));
    if (driver == SKIN)
        skin_to_one_bone(world, object);
    step_frames(world, BEFORE);
    ck_assert_uint_eq(jumps_of(world), 0);
    if (driver == NEW_KEYS)
        ASSERT_OK(tulle_set_motion(world, object, &(tulle_motion){jump_keys + 1, 1, {0}}, &error));
    if (driver == SWEEP)
        sweep_by(world, object, *sheet, &map);
    if (driver == SKIN)
        animate(world, object, bone);
    step_frames(world, 1);
    ck_assert_uint_eq(jumps_of(world), 1);
}

/* The cloth is where its twin in a world without the jump is, but for the jump. */
static void assert_carried(tulle_world *world, tulle_object cloth, tulle_world *still,
                           tulle_object twin, double within)
{
    struct affine map = tl_transform_at(&jump_motion, 1);
    for (size_t i = 0; i < take_snapshot(world, cloth).vertex_count; i++)
        ASSERT_NEAR(position_of(world, cloth, i), affine_point(&map, position_of(still, twin, i)),
                    within);
}

static void lay_two_layers(struct rig *rig, int backend)
{
    open_rig(rig, backend);
    switch_gravity_on(rig);
    rig_collider(rig, make_slab(0));
    rig_cloth(rig, make_square(5, 0.1, (v3){0.0537, 0.004, 0.0113}));
    rig_cloth(rig, make_square(3, 0.03, (v3){0.04, 0.009, 0}));
}

START_TEST(layers_go_along_with_the_collider_that_they_lie_on)
{
    struct rig rig, still;
    lay_two_layers(&rig, BACKEND);
    lay_two_layers(&still, BACKEND);
    jump_by(ROW, rig.world, rig.objects[0], &rig.sheets[0]);
    step_frames(rig.world, AFTER);
    ck_assert_uint_eq(jumps_of(rig.world), 0);
    step_frames(still.world, BEFORE + 1 + AFTER);
    for (int i = 1; i < 3; i++)
        assert_carried(rig.world, rig.objects[i], still.world, still.objects[i], 3e-4);
    ck_assert_int_eq(crossings_now(&rig), 0);
    tulle_world_destroy(rig.world);
    tulle_world_destroy(still.world);
}
END_TEST

enum hold { PINS, SOFT_PINS, LOCKS, HOLDS };

/* A level cloth that swings down from two corners. `motion` may be NULL. */
static tulle_object hang(tulle_world *world, enum hold hold, const tulle_motion *motion)
{
    set_substeps(world, 20);
    struct sheet sheet = make_patch(1);
    tulle_object cloth = add_ideal_cloth(world, &sheet);
    const uint32_t corners[] = {0, 4};
    tulle_part part = {.object = cloth, .vertices = corners, .vertex_count = 2};
    if (hold == PINS)
        ASSERT_OK(tulle_pin(world, cloth, corners, 2, motion, &error));
    if (hold == SOFT_PINS)
        ASSERT_OK(tulle_pin_softly(world, &part, motion, 100, 0, NULL, &error));
    if (hold == LOCKS) {
        tulle_object ground = add_ground(world, GROUND_SPHERE);
        ASSERT_OK(tulle_set_motion(world, ground, motion, &error));
        ASSERT_OK(tulle_lock(world, &part, ground, NULL, NULL, &error));
    }
    return cloth;
}

START_TEST(a_swinging_cloth_goes_along_with_what_holds_it_and_swings_on)
{
    tulle_world *world = make_world(BACKEND), *still = make_world(BACKEND);
    tulle_object cloth = hang(world, ROW, &jump_motion), twin = hang(still, ROW, NULL);
    step_frames(world, BEFORE + 1 + AFTER);
    step_frames(still, BEFORE + 1 + AFTER);
    ASSERT_ABOVE(top_speed(still, twin), 1);
    assert_carried(world, cloth, still, twin, 3e-4);
    tulle_world_destroy(world);
    tulle_world_destroy(still);
}
END_TEST

/* It starts on a cloth that lies on the floor, and passes through another. */
START_TEST(cloth_that_a_jump_passes_or_leaves_is_left_alone)
{
    struct rig rig;
    open_rig(&rig, _i);
    add_floor(rig.world, -0.004);
    tulle_object under = rig_cloth(&rig, make_slab(-0.0029)), above = rig_cloth(&rig, make_slab(1));
    tulle_key keys[] = {{0, {0}, {0}}, {FRAME_SECONDS, {0}, {0, 2, 0}}};
    ASSERT_OK(tulle_set_motion(rig.world, rig_collider(&rig, make_patch(0)),
                               &(tulle_motion){keys, 2, {0}}, &error));
    step_frames(rig.world, 2);
    ASSERT_HEIGHTS(rig.world, rig.objects[2], 2 - ROUNDING, 2 + ROUNDING);
    ASSERT_BELOW(farthest_from(rig.world, under, rig.sheets[0].positions), ROUNDING);
    ASSERT_BELOW(farthest_from(rig.world, above, rig.sheets[1].positions), ROUNDING);
    tulle_world_destroy(rig.world);
}
END_TEST

/* Heights in m at the ends of five frames, and a bit for each frame that is a jump. */
static const struct {
    double heights[5];
    unsigned by_keys, by_sweeps;
} paths[] = {
    {{0, 2, 2, 2, 2}, 2, 2},     {{0.1, 0.2, 1.3, 1.4, 1.5}, 4, 4},
    {{0, 0.9, 0.9, 0, 0}, 0, 0}, {{0.2, 0.4, 1.9, 1.9, 1.9}, 0, 0},
    {{2, 4, 6, 8, 8}, 0, 0},     {{2, 2, 2, 0, 0}, 9, 8},
    {{0, 2, 4, 6, 6}, 0, 2},
};

START_TEST(only_a_long_and_sudden_move_is_a_jump)
{
    struct rig rig;
    open_rig(&rig, ON_REFERENCE);
    bool is_keyed = _i % 2;
    const double *heights = paths[_i / 2].heights;
    tulle_object collider = rig_collider(&rig, make_patch(0));
    tulle_key keys[6] = {{0, {0}, {0}}};
    for (int i = 0; i < 5; i++)
        keys[i + 1] = (tulle_key){(i + 1) * FRAME_SECONDS, {0}, {0, heights[i], 0}};
    ASSERT_OK(tulle_set_motion(rig.world, collider, &(tulle_motion){keys, is_keyed ? 6 : 0, {0}},
                               &error));
    unsigned found = 0;
    for (int i = 0; i < 5; i++) {
        if (!is_keyed)
            ASSERT_OK(
                tulle_sweep(rig.world, collider, make_patch(heights[i]).positions, 1, &error));
        step_frames(rig.world, 1);
        found |= jumps_of(rig.world) << i;
        ASSERT_HEIGHTS(rig.world, collider, heights[i] - ROUNDING, heights[i] + ROUNDING);
    }
    ck_assert_uint_eq(found, is_keyed ? paths[_i / 2].by_keys : paths[_i / 2].by_sweeps);
    tulle_world_destroy(rig.world);
}
END_TEST

START_TEST(a_sweep_whose_poses_are_evenly_spaced_is_no_jump)
{
    struct rig rig;
    open_rig(&rig, ON_REFERENCE);
    tulle_object collider = rig_collider(&rig, make_patch(0));
    step_frames(rig.world, 1);
    double poses[2][75];
    for (int i = 0; i < 2 * 75; i++)
        poses[i / 75][i % 75] = make_patch(i < 75 ? 1 : 2).positions[i % 75];
    ASSERT_OK(tulle_sweep(rig.world, collider, poses[0], 2, &error));
    step_frames(rig.world, 1);
    ck_assert_uint_eq(jumps_of(rig.world), 0);
    tulle_world_destroy(rig.world);
}
END_TEST

/* A fiftieth of the jump falls in the frame before, and as much in the frame after. */
START_TEST(keys_that_miss_the_frames_throw_nothing)
{
    struct rig rig;
    lay_two_layers(&rig, _i);
    tulle_key keys[] = {{3.98 * FRAME_SECONDS, {0}, {0}}, {5.02 * FRAME_SECONDS, {0}, {20, 0, 0}}};
    ASSERT_OK(tulle_set_motion(rig.world, rig.objects[0], &(tulle_motion){keys, 2, {0}}, &error));
    uint32_t told = 0;
    for (int frame = 0; frame < 8; frame++) {
        step_frames(rig.world, 1);
        told += jumps_of(rig.world);
        ASSERT_BELOW(top_speed(rig.world, rig.objects[1]), 0.5);
    }
    ck_assert_uint_eq(told, 1);
    ASSERT_NEAR(position_of(rig.world, rig.objects[1], 12), (v3){20.0537, 0.001, 0.0113}, 3e-4);
    tulle_world_destroy(rig.world);
}
END_TEST

/* The slab goes at 2 m/s in one shot, and at 3 m/s across that in the next. */
START_TEST(carried_cloth_takes_the_velocity_of_the_new_shot)
{
    struct rig rig;
    lay_two_layers(&rig, _i);
    double cut = BEFORE * FRAME_SECONDS, next = cut + FRAME_SECONDS;
    tulle_key keys[] = {{0, {0}, {0}},
                        {cut, {0}, {2 * cut, 0, 0}},
                        {next, {0}, {5, 0, 0}},
                        {next + 1, {0}, {5, 0, 3}}};
    ASSERT_OK(tulle_set_motion(rig.world, rig.objects[0], &(tulle_motion){keys, 4, {0}}, &error));
    for (int i = 1; i < 3; i++)
        set_velocity(rig.world, rig.objects[i], (v3){2, 0, 0});
    step_frames(rig.world, BEFORE + 1 + AFTER);
    ASSERT_NEAR(position_of(rig.world, rig.objects[1], 12),
                (v3){5.0537, 0.001, 0.0113 + 3 * AFTER * FRAME_SECONDS}, 1e-3);
    tulle_world_destroy(rig.world);
}
END_TEST

/* The slab lands as a trough, whose middle is 15 cm below its sides. */
START_TEST(a_new_pose_is_reached_without_throwing_the_cloth_or_hurrying_others)
{
    struct rig rig;
    lay_two_layers(&rig, _i);
    struct sheet far = make_patch(9), trough = make_slab(0);
    tulle_object falling = add_ideal_cloth(rig.world, &far);
    step_frames(rig.world, BEFORE);
    for (double *point = trough.positions; point < trough.positions + 3 * trough.vertex_count;
         point += 3)
        v3_put(point, 0, (v3){point[0] + 5, fabs(point[2]) > 0.15 ? 0.15 : 0, point[2]});
    ASSERT_OK(tulle_sweep(rig.world, rig.objects[0], trough.positions, 1, &error));
    step_frames(rig.world, 1);
    ck_assert_int_eq(crossings_now(&rig), 0);
    ASSERT_NEAR(position_of(rig.world, rig.objects[1], 12), (v3){5.0537, 0.001, 0.0113}, 2e-3);
    ASSERT_BELOW(top_speed(rig.world, rig.objects[1]), 0.02);
    ASSERT_ABOUT(velocity_of(rig.world, falling, 0).y, -GRAVITY * (BEFORE + 1) * FRAME_SECONDS,
                 1e-3);
    tulle_world_destroy(rig.world);
}
END_TEST

/* Float32 would round its positions to a quarter of a millimetre by then. */
START_TEST(cloth_that_has_travelled_for_kilometres_keeps_its_gap)
{
    struct rig rig;
    open_rig(&rig, _i);
    rig_collider(&rig, make_slab(0));
    rig_cloth(&rig, make_patch(0.02));
    tulle_key keys[] = {{0, {0}, {0}}, {4, {0}, {0, 4000, 0}}};
    ASSERT_OK(tulle_set_motion(rig.world, rig.objects[0], &(tulle_motion){keys, 2, {0}}, &error));
    set_velocity(rig.world, rig.objects[1], (v3){0, 1000, 0});
    for (int step = 0; step < 4; step++)
        ASSERT_OK(tulle_world_step(rig.world, 1, &error));
    set_velocity(rig.world, rig.objects[1], (v3){0});
    switch_gravity_on(&rig);
    step_frames(rig.world, 20);
    ASSERT_HEIGHTS(rig.world, rig.objects[1], 4000.00095, 4000.00105);
    tulle_world_destroy(rig.world);
}
END_TEST

Suite *world_jumps_suite(void)
{
    Suite *suite = suite_create("world_jumps");
    TCase *quick = add_case(suite, "quick", NULL);
    ADD_FOR_ROWS(quick, layers_go_along_with_the_collider_that_they_lie_on, DRIVERS);
    ADD_FOR_ROWS(quick, a_swinging_cloth_goes_along_with_what_holds_it_and_swings_on, HOLDS);
    ADD_ON_BACKENDS(quick, cloth_that_a_jump_passes_or_leaves_is_left_alone);
    tcase_add_loop_test(quick, only_a_long_and_sudden_move_is_a_jump, 0, 2 * COUNT_OF(paths));
    tcase_add_test(quick, a_sweep_whose_poses_are_evenly_spaced_is_no_jump);
    ADD_ON_BACKENDS(quick, keys_that_miss_the_frames_throw_nothing);
    ADD_ON_BACKENDS(quick, carried_cloth_takes_the_velocity_of_the_new_shot);
    ADD_ON_BACKENDS(quick, a_new_pose_is_reached_without_throwing_the_cloth_or_hurrying_others);
    ADD_ON_BACKENDS(quick, cloth_that_has_travelled_for_kilometres_keeps_its_gap);
    return suite;
}
