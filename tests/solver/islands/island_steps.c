#include "tests/solver/intersection_support.h"
#include "tests/solver/physics_support.h"

#include <tulle/clock.h>
#include <tulle/contact.h>

static uint32_t islands_of(const tulle_world *world)
{
    return tulle_world_last_step(world)->islands;
}

static tulle_object add_swinging(tulle_world *world, v3 centre)
{
    struct sheet sheet = make_square(6, 0.3, centre);
    tulle_object cloth = add_sheet(world, &sheet, "swinging");
    pin_vertices(world, cloth, 0, 2, 5);
    return cloth;
}

START_TEST(a_far_body_that_needs_short_steps_changes_no_bit)
{
    tulle_world *alone = make_world(_i), *world = make_world(_i);
    tulle_object own = add_swinging(alone, (v3){0, 0, 0}),
                 same = add_swinging(world, (v3){0, 0, 0});
    set_number(world, add_swinging(world, (v3){5, 0, 0}), "substep_rate", 3000);
    step_frames(alone, 8);
    step_frames(world, 8);
    struct snapshot wanted = take_snapshot(alone, own);
    ck_assert(matches_snapshot(world, same, &wanted));
    ck_assert(tulle_world_last_step(alone)->is_implicit);
    ck_assert_uint_eq(tulle_world_last_step(world)->substeps, 50);
    ck_assert_uint_eq(islands_of(world), 2);
    tulle_world_destroy(alone);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(like_islands_take_the_launches_and_waits_of_one)
{
    tulle_step_stats steps[2];
    for (int many = 0; many < 2; many++) {
        tulle_world *world = make_world(_i);
        set_substeps(world, 6);
        for (int i = 0; i < (many ? 5 : 1); i++)
            add_swinging(world, (v3){2.0 * i, 0, 0});
        step_frames(world, 3);
        steps[many] = *tulle_world_last_step(world);
        tulle_world_destroy(world);
    }
    ck_assert_uint_eq(steps[1].islands, 5);
    ck_assert_uint_eq(steps[1].launches, steps[0].launches);
    ck_assert_uint_eq(steps[1].host_waits, steps[0].host_waits + 1); /* for the boxes */
}
END_TEST

/* About one origin, float32 would hold the far one only to 8 mm. */
START_TEST(each_island_has_its_own_origin)
{
    tulle_world *world = make_world(_i);
    v3 far = {65536, 0, 0};
    tulle_object near_one = add_swinging(world, (v3){0, 0, 0}), far_one = add_swinging(world, far);
    step_frames(world, 10);
    for (size_t v = 0; v < 36; v++)
        ASSERT_NEAR(v3_sub(position_of(world, far_one, v), far), position_of(world, near_one, v),
                    2e-3);
    ASSERT_BELOW(position_of(world, far_one, 35).y, -0.05);
    tulle_world_destroy(world);
}
END_TEST

/* Two squares that face each other along y, without gravity. */
struct pair {
    tulle_world *world;
    struct sheet rest[2];
    tulle_object cloths[2];
};

static void make_pair(int backend, double gap, struct pair *pair)
{
    pair->world = make_world(backend);
    set_world_vector(pair->world, "gravity", (v3){0, 0, 0});
    for (int k = 0; k < 2; k++) {
        pair->rest[k] = make_square(5, 0.2, (v3){0.013 * k, gap * k, 0.007 * k});
        pair->cloths[k] = add_ideal_cloth(pair->world, &pair->rest[k]);
    }
}

static struct bulk bulk_in(const struct pair *pair, int k)
{
    return bulk_of(pair->world, pair->cloths[k], &pair->rest[k]);
}

static void assert_not_through(const struct pair *pair)
{
    struct sheet now[2] = {pair->rest[0], pair->rest[1]};
    for (int k = 0; k < 2; k++)
        follow_object(pair->world, pair->cloths[k], &now[k]);
    ck_assert_int_eq(count_crossings(now, 2), 0);
    ASSERT_BELOW(bulk_in(pair, 0).centre.y, bulk_in(pair, 1).centre.y);
}

START_TEST(islands_join_to_collide_and_keep_their_momentum)
{
    static struct pair pair;
    make_pair(_i, 0.4, &pair);
    set_velocity(pair.world, pair.cloths[0], (v3){0, 2, 0});
    step_frames(pair.world, 1);
    ck_assert_uint_eq(islands_of(pair.world), 2);
    step_frames(pair.world, 17);
    ck_assert_uint_eq(islands_of(pair.world), 1);
    assert_not_through(&pair);
    ASSERT_ABOUT(bulk_in(&pair, 0).velocity.y + bulk_in(&pair, 1).velocity.y, 2, 0.02);
    ASSERT_ABOVE(bulk_in(&pair, 1).velocity.y, 0.7);
    tulle_world_destroy(pair.world);
}
END_TEST

/* Its speed gives no warning: the pins start within the frame. */
START_TEST(a_step_in_which_islands_meet_unforeseen_is_taken_again)
{
    static struct pair pair;
    make_pair(_i, 0.15, &pair);
    step_frames(pair.world, 1);
    ck_assert_uint_eq(islands_of(pair.world), 2);
    tulle_key keys[2] = {{.time = FRAME_SECONDS},
                         {.time = 2 * FRAME_SECONDS, .translate = {0, 0.2}}};
    for (uint32_t v = 0; v < 25; v++)
        pin_vertex(pair.world, pair.cloths[0], v, &(tulle_motion){.keys = keys, .key_count = 2});
    step_frames(pair.world, 1);
    ck_assert_uint_eq(islands_of(pair.world), 1);
    ck_assert_uint_ge(tulle_world_last_step(pair.world)->replays, 1);
    ASSERT_ABOUT(position_of(pair.world, pair.cloths[0], 12).y, 0.2, 1e-4);
    assert_not_through(&pair);
    tulle_world_destroy(pair.world);
}
END_TEST

START_TEST(bodies_that_fly_apart_part_and_keep_their_course)
{
    static struct pair pair;
    make_pair(_i, 0.02, &pair);
    set_velocity(pair.world, pair.cloths[1], (v3){0, 3, 0});
    step_frames(pair.world, 1);
    ck_assert_uint_eq(islands_of(pair.world), 1);
    step_frames(pair.world, 11);
    ck_assert_uint_eq(islands_of(pair.world), 2);
    ASSERT_ABOUT(bulk_in(&pair, 1).centre.y, 0.02 + 3 * 12 * FRAME_SECONDS, 1e-4);
    ASSERT_BELOW(fabs(bulk_in(&pair, 0).centre.y), ROUNDING);
    tulle_world_destroy(pair.world);
}
END_TEST

START_TEST(a_tie_or_a_field_joins_far_bodies)
{
    static struct pair pair;
    tulle_error error;
    make_pair(ON_REFERENCE, 2, &pair);
    step_frames(pair.world, 1);
    ck_assert_uint_eq(islands_of(pair.world), 2);
    if (_i == 0) {
        ASSERT_OK(tulle_tie(pair.world, pair.cloths[0], 12, pair.cloths[1], 12, 2.01, &error));
        set_velocity(pair.world, pair.cloths[0], (v3){0, -1, 0});
    } else {
        set_number(pair.world, pair.cloths[0], "field.magnitude", 5);
        set_number(pair.world, pair.cloths[0], "field.ramp", 1);
    }
    step_frames(pair.world, 12);
    ck_assert_uint_eq(islands_of(pair.world), 1);
    ASSERT_BELOW(bulk_in(&pair, 1).velocity.y, -0.2);
    tulle_world_destroy(pair.world);
}
END_TEST

/* The plate starts in no island, and then lifts the square. */
START_TEST(a_moving_collider_reaches_an_island_from_afar)
{
    static struct pair pair;
    make_pair(_i, 1, &pair);
    tulle_error error;
    ASSERT_OK(tulle_remove(pair.world, pair.cloths[0], &error));
    add_swinging(pair.world, (v3){3, 0, 0});
    struct sheet plate = make_square(3, 0.4, (v3){0, 0.5, 0});
    tulle_object lift = add_sheet_collider(pair.world, &plate, "lift");
    move_steadily(pair.world, lift, (v3){0, 3, 0});
    step_frames(pair.world, 2);
    ASSERT_NEAR(velocity_of(pair.world, lift, 4), (v3){0, 3, 0}, 1e-3);
    step_frames(pair.world, 12);
    ASSERT_ABOUT(position_of(pair.world, lift, 4).y, 1.2, 1e-4);
    ASSERT_ABOVE(bulk_in(&pair, 1).centre.y, 1.2);
    tulle_world_destroy(pair.world);
}
END_TEST

START_TEST(a_restored_state_repeats_a_join_bit_for_bit)
{
    static struct pair pair;
    tulle_error error;
    tulle_state *state;
    make_pair(_i, 0.2, &pair);
    add_swinging(pair.world, (v3){3, 0, 0});
    set_velocity(pair.world, pair.cloths[0], (v3){0, 2, 0});
    step_frames(pair.world, 1);
    ck_assert_uint_eq(islands_of(pair.world), 3);
    ASSERT_OK(tulle_state_save(pair.world, &state, &error));
    step_frames(pair.world, 8);
    ck_assert_uint_eq(islands_of(pair.world), 2);
    struct snapshot wanted = take_snapshot(pair.world, pair.cloths[1]);
    ASSERT_OK(tulle_state_restore(pair.world, state, &error));
    step_frames(pair.world, 8);
    ck_assert(matches_snapshot(pair.world, pair.cloths[1], &wanted));
    tulle_state_destroy(state);
    tulle_world_destroy(pair.world);
}
END_TEST

START_TEST(many_small_bodies_are_pooled_and_the_still_ones_sleep)
{
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object last = {0};
    set_world_vector(world, "gravity", (v3){0, 0, 0});
    for (int i = 0; i < 20; i++) {
        struct sheet scrap = make_square(2, 0.1, (v3){i, 0, 0});
        last = add_ideal_cloth(world, &scrap);
        if (i % 2)
            set_velocity(world, last, (v3){0, 1, 0});
    }
    step_frames(world, 30);
    ck_assert_uint_eq(islands_of(world), 2);
    ck_assert_uint_eq(tulle_world_last_step(world)->sleeping_islands, 1);
    ASSERT_ABOUT(position_of(world, last, 0).y, 0.5, 1e-6);
    tulle_world_destroy(world);
}
END_TEST

/* A card whose first two rows are clamped, which projection would let droop much further. */
static tulle_object add_card(tulle_world *world)
{
    struct sheet sheet = make_square(10, 0.1, (v3){0, 0, 0});
    tulle_object card = add_sheet(world, &sheet, "card");
    set_number(world, card, "material.bend", 0.01);
    pin_vertices(world, card, 0, 20, 1);
    return card;
}

/* Two plates close on a place, and pass through each other. */
static void pinch(tulle_world *world, v3 centre)
{
    for (int side = -1; side <= 1; side += 2) {
        tulle_error error;
        struct sheet plate =
            make_square(3, 0.2, v3_add(centre, (v3){0.011 * side, 0.004 * side, 0.007}));
        tulle_key keys[] = {{.time = 0}, {.time = 0.2, .translate = {0, -0.02 * side, 0}}};
        ASSERT_OK(tulle_set_motion(world, add_sheet_collider(world, &plate, "plate"),
                                   &(tulle_motion){keys, 2, {0}}, &error));
    }
}

/* `_i`: one of the scraps asks for projection, or is pinched and falls back to it. */
START_TEST(a_pooled_body_keeps_its_method_beside_one_that_takes_projection)
{
    tulle_world *alone = make_world(ON_REFERENCE), *world = make_world(ON_REFERENCE);
    tulle_object own = add_card(alone), same = add_card(world), scrap = {0};
    for (int i = 1; i <= 9; i++) {
        struct sheet sheet = make_square(3, 0.05, (v3){0.6 * i, 0, 0});
        scrap = add_sheet(world, &sheet, "scrap");
    }
    if (_i == 0)
        set_number(world, scrap, "substep_rate", 240);
    else
        pinch(world, (v3){0.6 * 9, 0, 0});
    step_frames(alone, 7);
    step_frames(world, 7);
    ck_assert(!tulle_world_last_step(world)->is_implicit);
    ASSERT_NEAR(position_of(world, same, 99), position_of(alone, own, 99), 3e-4);
    tulle_world_destroy(alone);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(the_switch_makes_one_island)
{
    static struct pair pair;
    make_pair(ON_REFERENCE, 2, &pair);
    set_velocity(pair.world, pair.cloths[1], (v3){1, 0, 0});
    step_frames(pair.world, 1);
    set_number(pair.world, tulle_whole_world(), "solver.islands", 0);
    step_frames(pair.world, 11);
    ck_assert_uint_eq(islands_of(pair.world), 1);
    ASSERT_ABOUT(bulk_in(&pair, 1).centre.x, 0.013 + 0.2, 1e-6);
    tulle_world_destroy(pair.world);
}
END_TEST

Suite *island_steps_suite(void)
{
    Suite *suite = suite_create("island_steps");
    TCase *apart = add_case(suite, "apart", NULL);
    ADD_ON_BACKENDS(apart, a_far_body_that_needs_short_steps_changes_no_bit);
    ADD_ON_BACKENDS(apart, like_islands_take_the_launches_and_waits_of_one);
    ADD_ON_BACKENDS(apart, each_island_has_its_own_origin);
    tcase_add_test(apart, many_small_bodies_are_pooled_and_the_still_ones_sleep);
    tcase_add_loop_test(apart, a_pooled_body_keeps_its_method_beside_one_that_takes_projection, 0,
                        2);
    TCase *meeting = add_case(suite, "meeting", NULL);
    ADD_ON_BACKENDS(meeting, islands_join_to_collide_and_keep_their_momentum);
    tcase_add_test(meeting, a_step_in_which_islands_meet_unforeseen_is_taken_again);
    tcase_add_test(meeting, bodies_that_fly_apart_part_and_keep_their_course);
    tcase_add_loop_test(meeting, a_tie_or_a_field_joins_far_bodies, 0, 2);
    tcase_add_test(meeting, a_moving_collider_reaches_an_island_from_afar);
    ADD_ON_BACKENDS(meeting, a_restored_state_repeats_a_join_bit_for_bit);
    tcase_add_test(meeting, the_switch_makes_one_island);
    return suite;
}
