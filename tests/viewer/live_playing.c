/* Playing, scrubbing and handling a scene, with no window. */
#include "tests/viewer/session_support.h"
#include "viewer/ui/pick.h"

START_TEST(playing_stops_at_the_last_frame_and_scrubbing_repeats_it)
{
    open_scene(", \"velocity\": [0, 0, 1]", "");
    go_to(3);
    v3 third = place_of(CORNER);
    for (OBEY(VERB_PLAY); is_moving(&player);)
        player_tick(&player);
    ck_assert_uint_eq(frame_of(&session.simulation), SCENE_FRAMES);
    ck_assert_double_gt(distance_to(CORNER, third), 0.01);
    go_to(3);
    ck_assert(distance_to(CORNER, third) == 0);
    ck_assert_uint_eq(session.steps, SCENE_FRAMES);
}
END_TEST

START_TEST(a_full_timeline_still_reaches_every_frame)
{
    open_scene(", \"velocity\": [0, 0, 1], \"self_collide\": false", "");
    OBEY(VERB_SET, WORLD, .name = "solver.substeps", .numbers = {1});
    v3 places[MOST_STOPS + 40];
    for (uint32_t frame = 0; frame < COUNT_OF(places); frame++) {
        go_to(frame);
        places[frame] = place_of(CORNER);
    }
    for (uint32_t frame = 12; frame-- > 0;) {
        go_to(frame);
        ck_assert(distance_to(CORNER, places[frame]) == 0);
    }
    ck_assert_uint_gt(session.steps, COUNT_OF(places));
}
END_TEST

START_TEST(a_scene_that_has_run_out_plays_on_once_it_is_poked)
{
    open_scene("", "");
    for (OBEY(VERB_PLAY); is_moving(&player);)
        player_tick(&player);
    cut_across();
    ck_assert(player.playing);
    go_to(SCENE_FRAMES);
    OBEY(VERB_PIN, .index = CORNER);
    ck_assert(!player.playing);
}
END_TEST

START_TEST(a_stroke_cuts_only_what_lies_behind_it)
{
    open_scene("", "");
    struct status *status = player_status(&player);
    struct camera camera = default_camera(1);
    ck_assert(camera_from_scene(&camera, &status->frame));
    tulle_disc disc;
    v3 beside = camera_project(&camera, (v3){-0.6, 0.46, 0}),
       within = camera_project(&camera, (v3){-0.1, 0.46, 0});
    ck_assert(disc_behind(status->frame.figures, &camera, beside, within, &disc));
    ck_assert_double_lt(v3_distance(v3_at(disc.center, 0), (v3){-0.2, 0.46, 0}), 1e-9);
    ck_assert_double_eq_tol(disc.radius, 0.1, 0.006);
    ck_assert(!disc_behind(status->frame.figures, &camera, beside, (v3){-1, 1, 0}, &disc));
    ck_assert_uint_eq(pick_vertex(&status->frame, &camera, (v3){0.01, 0.01, 0}, 0.001).vertex,
                      MIDDLE);
    status_destroy(status);
}
END_TEST

START_TEST(cloth_behind_a_collider_is_picked_only_through_glass)
{
    open_scene("", ",{\"name\": \"ball\", \"type\": \"collider\", \"sphere\": "
                   "{\"center\": [0, 0.5, 0.5], \"radius\": 0.1}}");
    struct status *status = player_status(&player);
    struct camera camera = default_camera(1);
    ck_assert(camera_from_scene(&camera, &status->frame));
    ck_assert_ptr_null(pick_vertex(&status->frame, &camera, (v3){0.01, 0.01, 0}, 0.02).figure);
    status->frame.overlays.layers[LAYER_SEE_THROUGH] = true;
    ck_assert_uint_eq(pick_vertex(&status->frame, &camera, (v3){0.01, 0.01, 0}, 0.02).vertex,
                      MIDDLE);
    status_destroy(status);
}
END_TEST

static void pull(uint32_t vertex, v3 to, int frames)
{
    OBEY(VERB_GRIP, .index = vertex, .numbers = {to.x, to.y, to.z});
    for (int i = 0; i < frames; i++)
        player_tick(&player);
    OBEY(VERB_FINISH);
}

START_TEST(a_drag_leads_cloth_without_overstretching_it)
{
    open_scene("", "");
    v3 start = place_of(CORNER), near = {0.3, 0.45, 0.3};
    pull(CORNER, near, 30);
    ck_assert_double_lt(distance_to(CORNER, near), 0.03);
    pull(CORNER, (v3){0.3, 0.8, 50}, 30);
    ck_assert_double_eq_tol(distance_to(CORNER, (v3){0.3, 0.8, 0}), 0.6, 0.05);
    go_to(75);
    ck_assert_double_lt(place_of(CORNER).y, 0.7);
    OBEY(VERB_UNDO);
    OBEY(VERB_UNDO);
    ck_assert(distance_to(CORNER, start) == 0);
    ck_assert_str_eq(session.text, session.saved_text);
}
END_TEST

START_TEST(a_shake_swings_the_pins_and_brings_them_back)
{
    open_scene("", "");
    OBEY(VERB_SHAKE, .numbers = {0.1, 0, 0});
    OBEY(VERB_FINISH);
    go_to(40);
    ck_assert_double_eq_tol(place_of(0).x, -0.3 + 0.1 * sin(M_PI * 4 / 9) * sin(M_PI * 24 / 9),
                            0.002);
    go_to(91);
    ck_assert_double_eq_tol(place_of(0).x, -0.3, 1e-6);
}
END_TEST

Suite *live_playing_suite(void)
{
    Suite *suite = suite_create("live_playing");
    TCase *tests = add_case(suite, "sessions", NULL);
    tcase_add_checked_fixture(tests, NULL, close_scene);
    tcase_add_test(tests, playing_stops_at_the_last_frame_and_scrubbing_repeats_it);
    tcase_add_test(tests, a_full_timeline_still_reaches_every_frame);
    tcase_add_test(tests, a_scene_that_has_run_out_plays_on_once_it_is_poked);
    tcase_add_test(tests, a_stroke_cuts_only_what_lies_behind_it);
    tcase_add_test(tests, cloth_behind_a_collider_is_picked_only_through_glass);
    tcase_add_test(tests, a_drag_leads_cloth_without_overstretching_it);
    tcase_add_test(tests, a_shake_swings_the_pins_and_brings_them_back);
    return suite;
}
