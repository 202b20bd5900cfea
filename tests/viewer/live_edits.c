/* Edits and undo, in the world and in the text, with no window. */
#include "tests/viewer/session_support.h"
#include "viewer/files/text.h"
#include "viewer/ui/pick.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static tulle_error error;

START_TEST(a_setting_holds_along_the_timeline_until_it_is_undone)
{
    open_scene(", \"material\": \"silk\"", "");
    double silk = number_of(scene(), 0, "material.density");
    go_to(4);
    OBEY(VERB_SET, .name = "material.density", .numbers = {9});
    OBEY(VERB_SET, .name = "material.density", .numbers = {0.5});
    OBEY(VERB_FINISH);
    ASSERT_CONTAINS(session.text, "\"material\": {\"preset\": \"silk\", \"density\": 0.5}}");
    go_to(1);
    ck_assert(number_of(scene(), 0, "material.density") == 0.5);
    OBEY(VERB_UNDO);
    ck_assert_str_eq(session.text, session.saved_text);
    go_to(1);
    ck_assert(number_of(scene(), 0, "material.density") == silk);
    OBEY(VERB_REDO);
    OBEY(VERB_RESTART);
    ck_assert(number_of(scene(), 0, "material.density") == 0.5);
    OBEY(VERB_UNDO);
    ck_assert(number_of(scene(), 0, "material.density") == silk);
}
END_TEST

/* What the panel can set, a scene can hold. */
START_TEST(every_attribute_can_be_edited_and_saved)
{
    open_scene("", ",{\"name\": \"wall\", \"type\": \"collider\", \"mesh\": \"sheet.obj\", "
                   "\"translate\": [0, 0, 1]}");
    for (size_t object = WORLD; object != 2; object++) {
        const tulle_attribute *row = NULL;
        for (size_t i = 0; (row = attribute_of(scene(), object, i)) != NULL; i++) {
            struct command command = {VERB_SET, .object = object};
            snprintf(command.name, sizeof command.name, "%s", row->name);
            memcpy(command.numbers, row->initial, sizeof command.numbers);
            player_obey(&player, &command);
        }
    }
    OBEY(VERB_RESTART);
    ck_assert_msg(player.message.number == 0, "%s", player.message.text.message);
    ASSERT_CONTAINS(session.text, "\"substeps\": \"auto\"");
    ASSERT_CONTAINS(session.text, "\"collision_mask\": 4294967295");
}
END_TEST

START_TEST(a_plug_ins_parameters_are_edited_like_any_other)
{
    char keys[1200];
    snprintf(keys, sizeof keys, ", \"plugins\": {\"floor\": {\"file\": \"%s\"}}",
             source_path("examples/plugins/floor.cl").text);
    enter_scene(keys, "");
    open_path("scene.json", TULLE_DEVICE_CPU);
    OBEY(VERB_SET, .name = "plugins.floor.height", .numbers = {0.25});
    OBEY(VERB_RESTART);
    struct status *status = player_status(&player);
    const struct attribute_entry *entry = &status->attributes[status->attribute_count - 3];
    ck_assert_str_eq(entry->row.name, "plugins.floor.height");
    ck_assert(entry->numbers[0] == 0.25);
    status_destroy(status);
}
END_TEST

START_TEST(a_cut_is_undone_redone_and_repeated_by_the_saved_scene)
{
    open_scene("", "");
    go_to(2);
    cut_across();
    size_t parted = vertex_count();
    ck_assert_uint_gt(parted, SHEET_VERTICES);
    OBEY(VERB_UNDO);
    ck_assert_uint_eq(vertex_count(), SHEET_VERTICES);
    OBEY(VERB_REDO);
    go_to(1);
    OBEY(VERB_SET, .name = "friction", .numbers = {0.4}); /* forgets the frames that follow */
    /* The sheet still rings when it is cut, so the fall is judged by its acceleration. */
    double heights[3];
    for (uint32_t i = 0; i < 3; i++) {
        go_to(2 + 3 * i);
        heights[i] = place_of(CORNER).y;
    }
    ck_assert_double_eq_tol((heights[0] - 2 * heights[1] + heights[2]) / (0.05 * 0.05), -9.81, 0.5);
    v3 fallen = place_of(CORNER);
    OBEY(VERB_SAVE);
    close_scene();
    open_path("scene.json", TULLE_DEVICE_REFERENCE);
    go_to(8);
    ck_assert_uint_eq(vertex_count(), parted);
    ck_assert_double_lt(distance_to(CORNER, fallen), 1e-4);
}
END_TEST

START_TEST(a_stroke_round_the_middle_frees_it_live_and_in_the_saved_scene)
{
    enum { POINTS = 24 };
    open_scene("", "");
    go_to(1);
    struct status *status = player_status(&player);
    struct camera camera = default_camera(1);
    ck_assert(camera_from_scene(&camera, &status->frame));
    v3 places[POINTS], middle = place_of(MIDDLE);
    for (int i = 0; i < POINTS; i++)
        places[i] = camera_project(
            &camera, v3_add(middle, (v3){0.11 * cos(0.3 * i), 0.11 * sin(0.3 * i), 0}));
    struct command command = {.verb = VERB_CUT};
    ck_assert(incision_behind(status->frame.figures, &camera, places, POINTS, &command.incision));
    status_destroy(status);
    player_obey(&player, &command);
    OBEY(VERB_FINISH);
    go_to(2);
    size_t parted = vertex_count();
    go_to(8);
    /* The sheet hangs on, and its middle falls until it meets the rim of the hole. */
    ck_assert_double_gt(middle.y - place_of(MIDDLE).y, 0.002);
    ck_assert_uint_gt(parted, SHEET_VERTICES + 12);
    ck_assert_uint_eq(vertex_count(), parted);
    v3 fallen = place_of(MIDDLE);
    OBEY(VERB_SAVE);
    OBEY(VERB_UNDO);
    go_to(3);
    ck_assert_uint_eq(vertex_count(), SHEET_VERTICES);
    close_scene();
    open_path("scene.json", TULLE_DEVICE_REFERENCE);
    go_to(8);
    ck_assert_uint_eq(vertex_count(), parted);
    ck_assert_double_lt(distance_to(MIDDLE, fallen), 1e-4);
}
END_TEST

START_TEST(pins_come_and_go_in_the_text)
{
    open_scene("", "");
    OBEY(VERB_PIN, .index = 4);
    OBEY(VERB_PIN, .index = CORNER);
    OBEY(VERB_FINISH);
    ASSERT_CONTAINS(session.text,
                    "[{\"vertices\": [0, 1, 2, 3, 5, 6, 7, 8]}, {\"vertices\": [80]}]}");
    OBEY(VERB_PIN, .index = CORNER);
    OBEY(VERB_FINISH);
    ASSERT_CONTAINS(session.text, "7, 8]}]}");
}
END_TEST

static double painted(const char *name, size_t vertex)
{
    double number = 0;
    ASSERT_OK(tulle_get(tulle_scene_world(scene()), handle_of(scene(), 0), name, vertex, &number,
                        &error));
    return number;
}

START_TEST(the_brush_paints_a_ball_that_is_saved_even_after_a_cut)
{
    open_scene("", "");
    cut_across();
    OBEY(VERB_PAINT, .name = "friction", .amount = 0.5, .numbers = {1},
         .disc = {{0, 0.5, 0}, .radius = 0.1});
    OBEY(VERB_PAINT, .name = "max_distance", .amount = 0.5, .numbers = {0.2},
         .disc = {{0, 0.5, 0}, .radius = 0.1});
    OBEY(VERB_RESTART);
    ck_assert_uint_eq(text_count(session.text, "objects.0.friction"), SHEET_VERTICES);
    /* Neighbours are 0.075 m away, halfway through the brush's soft rim. */
    ck_assert_double_eq_tol(painted("friction", MIDDLE), 0.7, 1e-9);
    ck_assert_double_eq_tol(painted("friction", MIDDLE + 1), 0.55, 1e-6);
    ck_assert(painted("friction", MIDDLE + 2) == 0.4);
    ck_assert(painted("max_distance", MIDDLE + 1) == 0.2 && painted("max_distance", 0) == 1e6);
    OBEY(VERB_UNDO);
    ck_assert(painted("friction", MIDDLE) == 0.4);
}
END_TEST

START_TEST(an_edit_that_a_scene_cannot_hold_leaves_the_text_whole)
{
    open_scene("", "");
    cut_across();
    OBEY(VERB_SAVE);
    OBEY(VERB_PIN, .index = SHEET_VERTICES);
    OBEY(VERB_FINISH);
    ASSERT_CONTAINS(player.message.text.message, "cannot be saved");
    ck_assert_str_eq(session.text, session.saved_text);
}
END_TEST

static bool is_pinned(size_t vertex)
{
    bool pinned = false;
    ASSERT_OK(tulle_get_pinned(tulle_scene_world(scene()), handle_of(scene(), 0), vertex, 1,
                               &pinned, &error));
    return pinned;
}

static void toggle_pin_and_restart(uint32_t vertex)
{
    OBEY(VERB_PIN, .index = vertex);
    OBEY(VERB_RESTART);
    ck_assert_msg(player.message.number == 0, "%s", player.message.text.message);
}

static void rewrite(const char *path, const char *value)
{
    char *text = strdup(session.text);
    ck_assert(text_edit(&text, path, value));
    OBEY(VERB_REWRITE, .text = text);
    ck_assert_str_eq(session.text, text);
    free(text);
}

START_TEST(a_vertex_is_freed_from_a_pin_that_chooses_by_place)
{
    open_scene("", "");
    rewrite("objects.0.pins", "[{\"within\": {\"min\": [-1, 0.79, -1], \"max\": [1, 1, 1]}}]");
    toggle_pin_and_restart(4);
    ck_assert(is_pinned(3) && !is_pinned(4));
    toggle_pin_and_restart(4);
    ck_assert(is_pinned(4) && !strstr(session.text, "free"));
}
END_TEST

START_TEST(a_filled_body_keeps_its_pins_and_paint)
{
    open_scene("", "");
    write_text("tet.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    rewrite("objects.0", "{\"name\": \"a\", \"type\": \"softbody\", \"mesh\": \"tet.obj\", "
                         "\"spacing\": 0.3, \"translate\": [0, 1, 0]}");
    v3 at = place_of(5);
    OBEY(VERB_PAINT, .name = "friction", .amount = 1, .numbers = {1},
         .disc = {{at.x, at.y, at.z}, .radius = 0.001});
    toggle_pin_and_restart(5);
    for (size_t i = 0; i < vertex_count(); i++)
        ck_assert(is_pinned(i) == (i == 5) && painted("friction", i) == (i == 5 ? 1 : 0.4));
    toggle_pin_and_restart(5);
    ASSERT_CONTAINS(session.text, "\"pins\": []");
}
END_TEST

START_TEST(a_material_set_for_the_whole_cloth_outlasts_those_of_its_parts)
{
    open_runner();
    rewrite("objects.1.materials.Cape", "\"denim\"");
    OBEY(VERB_SET, 1, .name = "material.density", .numbers = {0.77});
    OBEY(VERB_RESTART);
    ck_assert(number_of(scene(), 1, "material.density") == 0.77);
    ASSERT_CONTAINS(session.text, "\"preset\": \"denim\"");
}
END_TEST

START_TEST(an_edit_that_would_spoil_the_scene_is_refused_and_is_no_step_to_undo)
{
    open_scene(
        ", \"render\": \"sheet.obj\", \"friction\": {\"keys\": [{\"time\": 0, \"value\": 1}]}", "");
    cut_across();
    ASSERT_CONTAINS(player.message.text.message, "cannot be cut");
    OBEY(VERB_PAINT, .name = "friction", .amount = 1, .disc = {{0, 0.5, 0}, .radius = 0.1});
    ASSERT_CONTAINS(player.message.text.message, "the keys of friction");
    ck_assert(session.done == 0 && vertex_count() == SHEET_VERTICES);
}
END_TEST

START_TEST(a_preview_is_no_edit_and_gives_way_where_its_text_is_refused)
{
    open_scene("", "");
    OBEY(VERB_PREVIEW, .text = (char[]){"{\"objects\": []}"});
    ck_assert(object_count_of(scene()) == 0 && session.done == 0);
    OBEY(VERB_REWRITE, .text = (char[]){"{"});
    ck_assert(player.message.is_error && object_count_of(scene()) == 1);
}
END_TEST

Suite *live_edits_suite(void)
{
    Suite *suite = suite_create("live_edits");
    TCase *tests = add_case(suite, "sessions", NULL);
    tcase_add_checked_fixture(tests, NULL, close_scene);
    tcase_add_test(tests, a_setting_holds_along_the_timeline_until_it_is_undone);
    tcase_add_test(tests, every_attribute_can_be_edited_and_saved);
    tcase_add_test(tests, a_plug_ins_parameters_are_edited_like_any_other);
    tcase_add_test(tests, a_cut_is_undone_redone_and_repeated_by_the_saved_scene);
    tcase_add_test(tests, pins_come_and_go_in_the_text);
    tcase_add_test(tests, a_stroke_round_the_middle_frees_it_live_and_in_the_saved_scene);
    tcase_add_test(tests, the_brush_paints_a_ball_that_is_saved_even_after_a_cut);
    tcase_add_test(tests, an_edit_that_a_scene_cannot_hold_leaves_the_text_whole);
    tcase_add_test(tests, a_vertex_is_freed_from_a_pin_that_chooses_by_place);
    tcase_add_test(tests, a_filled_body_keeps_its_pins_and_paint);
    tcase_add_test(tests, a_material_set_for_the_whole_cloth_outlasts_those_of_its_parts);
    tcase_add_test(tests, an_edit_that_would_spoil_the_scene_is_refused_and_is_no_step_to_undo);
    tcase_add_test(tests, a_preview_is_no_edit_and_gives_way_where_its_text_is_refused);
    return suite;
}
