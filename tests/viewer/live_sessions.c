/* Time, edits, undo and saving, with no window. */
#include "bench/shapes/runner.h"
#include "tests/viewer/viewer_support.h"
#include "viewer/files/text.h"
#include "viewer/live/player.h"
#include "viewer/ui/pick.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CORNER = SHEET_VERTICES - 1, MIDDLE = SHEET_VERTICES / 2 };

/* Each test has a process of its own. */
static struct session session;
static struct player player;
static tulle_error error;

#define OBEY(...) player_obey(&player, &(struct command){.verb = __VA_ARGS__})

static void open_path(const char *path, int device)
{
    tulle_world_def def = tulle_default_world_def();
    def.device = device;
    def.allow_plugins = true;
    ASSERT_OK(session_open(&session, path, &def, false, &error));
    ASSERT_OK(session_restart(&session, &error));
    player = (struct player){&session, default_overlays(), .speed = INFINITY};
}

static void open_scene(const char *keys, const char *others)
{
    enter_scene(keys, others);
    open_path("scene.json", TULLE_DEVICE_REFERENCE);
}

static void close_scene(void)
{
    session_close(&session);
}

static void go_to(uint32_t frame)
{
    OBEY(VERB_SEEK, .index = frame);
    while (is_moving(&player))
        player_tick(&player);
    ck_assert_msg(frame_of(&session.simulation) == frame, "%s", player.message.text.message);
}

static tulle_scene *scene(void)
{
    return session.simulation.scenes[0];
}

static v3 place_of(size_t vertex)
{
    double place[3];
    ASSERT_OK(tulle_get_positions(tulle_scene_world(scene()), handle_of(scene(), 0), vertex, 1,
                                  place, &error));
    return v3_at(place, 0);
}

static double distance_to(size_t vertex, v3 place)
{
    return v3_distance(place_of(vertex), place);
}

static size_t vertex_count(void)
{
    size_t count = 0;
    ASSERT_OK(tulle_count(tulle_scene_world(scene()), handle_of(scene(), 0), &count, NULL, &error));
    return count;
}

static void cut_across(void)
{
    OBEY(VERB_CUT, .disc = {{0, 0.46, 0}, {0, 1, 0}, 1});
    OBEY(VERB_FINISH);
}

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
    go_to(8);
    v3 fallen = place_of(CORNER);
    ck_assert_double_eq_tol(fallen.y, 0.2 - 9.81 * 0.1 * 0.1 / 2, 0.005);
    OBEY(VERB_SAVE);
    close_scene();
    open_path("scene.json", TULLE_DEVICE_REFERENCE);
    go_to(8);
    ck_assert_uint_eq(vertex_count(), parted);
    ck_assert_double_lt(distance_to(CORNER, fallen), 1e-4);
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

static void open_runner(void)
{
    enter_scene("", "");
    ck_assert(tl_write_runner("."));
    open_path("runner.gltf", TULLE_DEVICE_REFERENCE);
}

START_TEST(a_bare_figure_plays_its_clip_and_wears_its_painted_part)
{
    open_runner();
    ck_assert(owner_of(scene(), 0) == TULLE_ON_COLLIDER && owner_of(scene(), 1) == TULLE_ON_CLOTH);
    ASSERT_CONTAINS(session.text, "\"parts\": [\"Cape\"]");
    v3 start = place_of(0);
    go_to(4);
    ck_assert_double_gt(distance_to(0, start), 0.01);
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

START_TEST(a_preview_is_no_edit_and_gives_way_where_its_text_is_refused)
{
    open_scene("", "");
    OBEY(VERB_PREVIEW, .text = (char[]){"{\"objects\": []}"});
    ck_assert(object_count_of(scene()) == 0 && session.done == 0);
    OBEY(VERB_REWRITE, .text = (char[]){"{"});
    ck_assert(player.message.is_error && object_count_of(scene()) == 1);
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

START_TEST(a_changed_file_reloads_and_a_broken_one_keeps_the_last_good_scene)
{
    open_scene("", "");
    OBEY(VERB_SET, .name = "friction", .numbers = {0.9});
    OBEY(VERB_FINISH);
    write_text("scene.json",
               "{\"objects\": [{\"name\": \"a\", \"type\": \"cloth\", \"mesh\": \"sheet.obj\"}]}");
    OBEY(VERB_SAVE); /* before the change has been seen */
    ck_assert(player.message.is_error && !file_has("scene.json", "friction"));
    player_tick(&player);
    ck_assert_str_eq(tulle_scene_object_at(scene(), 0)->name, "a");
    write_text("scene.json", "{\n\n\"objects\": [}");
    player_tick(&player);
    ASSERT_CONTAINS(player.message.text.message, "scene.json:3");
    go_to(1);
    OBEY(VERB_SAVE);
    ck_assert(player.message.is_error && file_has("scene.json", "[}"));
    OBEY(VERB_UNDO); /* the reload, so that the unsaved edit is not lost */
    OBEY(VERB_SAVE);
    ck_assert(file_has("scene.json", "\"friction\": 0.9"));
}
END_TEST

START_TEST(saving_keeps_links_and_permissions_and_reports_failure)
{
    enter_scene("", "");
    ck_assert(chmod("scene.json", 0640) == 0 && mkdir("in", 0700) == 0 &&
              symlink("../scene.json", "in/link.json") == 0 &&
              symlink("../sheet.obj", "in/sheet.obj") == 0);
    open_path("in/link.json", TULLE_DEVICE_REFERENCE);
    OBEY(VERB_SET, .name = "friction", .numbers = {0.9});
    OBEY(VERB_SAVE);
    struct stat file;
    ck_assert(file_has("scene.json", "0.9") && stat("scene.json", &file) == 0 &&
              (file.st_mode & 0777) == 0640);
    OBEY(VERB_UNDO);
    ck_assert_int_eq(rename("in", "gone"), 0);
    OBEY(VERB_SAVE);
    ASSERT_CONTAINS(player.message.text.message, "cannot write in/link.json");
    ck_assert_str_ne(session.text, session.saved_text);
}
END_TEST

START_TEST(a_bare_mesh_falls_to_a_floor_and_is_saved_under_a_new_name)
{
    enter_scene("", "");
    write_text("sheet.json", "someone's own");
    open_path("sheet.obj", TULLE_DEVICE_REFERENCE);
    double lowest = INFINITY;
    for (uint32_t frame = 0; frame < 20; frame++) {
        go_to(frame);
        lowest = fmin(lowest, place_of(CORNER).y);
    }
    ck_assert_double_eq_tol(lowest, 0.2 - 0.6 / 4, 0.005);
    OBEY(VERB_SAVE);
    ASSERT_OK(tulle_scene_check("sheet-2.json", NULL, &error));
    ck_assert(file_has("sheet.json", "someone's own"));
}
END_TEST

START_TEST(a_finished_garment_is_shown_without_being_sewn_again)
{
    enter_scene("", "");
    write_text("bib.json", "{\"pattern\": {\"stitches\": [], \"panels\": {\"bib\": {\"vertices\": "
                           "[[0, 0], [9, 0], [0, 9]], "
                           "\"edges\": [{\"endpoints\": [0, 1]}, {\"endpoints\": [1, 2]}, "
                           "{\"endpoints\": [2, 0]}]}}}}");
    write_text(
        "scene.json",
        "{\"frames\": 1, \"objects\": [{\"name\": \"top\", \"type\": \"cloth\", \"pattern\": "
        "\"bib.json\", "
        "\"color\": [0, 0, 1], \"pins\": [{\"group\": \"bib\"}], \"sewing\": {\"settle\": 0}}]}");
    ck_assert_int_eq(run_program(WORDS(command_path(), "run", "scene.json", "-o", "out", "--device",
                                       "reference")),
                     0);
    open_path("out", TULLE_DEVICE_REFERENCE);
    struct status *status = player_status(&player);
    ck_assert_ptr_null(tulle_scene_object_at(scene(), 0)->garment);
    ck_assert(status->frame.figures->triangle_count > 0 && status->frame.figures->color[2] == 1);
    status_destroy(status);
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

static struct status *showing(const char *words)
{
    struct overlays overlays = default_overlays();
    ck_assert(read_overlays(words, &overlays));
    OBEY(VERB_SHOW, .overlays = overlays);
    return player_status(&player);
}

/* The wall's edges cross the sheet along x = 0.01, and the sheet's cross the wall. */
START_TEST(marks_show_pins_contacts_and_crossings)
{
    enter_scene(
        "",
        ",{\"name\": \"wall\", \"type\": \"collider\", \"mesh\": \"wall.obj\", \"collide\": false},"
        "{\"name\": \"floor\", \"type\": \"collider\", \"plane\": {\"point\": [0, 0.2, 0], "
        "\"normal\": [0, 1, 0]}}");
    write_text("wall.obj", "v 0.01 0.41 -1\nv 0.01 0.41 1\nv 0.01 0.51 0.001\nf 1 2 3\n");
    open_path("scene.json", TULLE_DEVICE_REFERENCE);
    go_to(1);
    struct status *status = showing("pins,contacts,crossings");
    const struct marks *marks = status->frame.marks;
    ck_assert_uint_eq(marks[LAYER_PINS].count, SHEET_SIDE);
    ck_assert_uint_eq(marks[LAYER_CONTACTS].count, SHEET_SIDE);
    ck_assert_uint_ge(marks[LAYER_CROSSINGS].count, 4);
    for (size_t i = 0; i < marks[LAYER_CROSSINGS].count; i++) {
        const float *point = marks[LAYER_CROSSINGS].points + 3 * i;
        ck_assert(fabsf(point[0] - 0.01F) < 1e-6F && fabsf(point[1] - 0.46F) < 0.051F &&
                  fabsf(point[2]) < 1e-3F);
    }
    ck_assert(status->frame.has_floor && status->frame.floor == 0.2);
    status_destroy(status);
}
END_TEST

START_TEST(triangles_of_one_constraint_colour_share_no_vertex)
{
    open_scene("", "");
    struct status *status = showing("constraints");
    const struct figure *sheet = status->frame.figures;
    for (size_t i = 0; i < 3 * sheet->triangle_count; i++)
        for (size_t other = 0; other < i; other++)
            if (sheet->triangles[i] == sheet->triangles[other])
                ck_assert(sheet->corners[i].value >= 0 &&
                          sheet->corners[i].value != sheet->corners[other].value);
    status_destroy(status);
}
END_TEST

/* Along a hanging sheet the tension is the weight below: 0.15 × 9.81 × 0.6 N/m at the top. */
START_TEST(the_stress_map_reads_in_the_legends_unit)
{
    open_scene(", \"damping\": 30", "");
    OBEY(VERB_SET, WORLD, .name = "solver.substeps", .numbers = {100});
    go_to(20);
    struct status *status = showing("stress");
    const struct figure *sheet = status->frame.figures;
    ck_assert_str_eq(status->frame.legends[0].unit, "N/m");
    for (size_t i = 0; i < 3 * sheet->triangle_count; i++)
        if (sheet->triangles[i] == MIDDLE)
            ck_assert_double_eq_tol(sheet->corners[i].value * status->frame.legends[0].high,
                                    0.15 * 9.81 * 0.3, 0.05);
    status_destroy(status);
}
END_TEST

START_TEST(the_reference_runs_beside_the_device_and_takes_the_same_edits)
{
    enter_scene(", \"self_collide\": false", "");
    open_path("scene.json", TULLE_DEVICE_CPU);
    status_destroy(showing("reference"));
    OBEY(VERB_SET, WORLD, .name = "gravity", .numbers = {0, -9, 5});
    go_to(4);
    struct status *status = player_status(&player);
    ck_assert_double_gt(place_of(CORNER).z, 0.005);
    ck_assert(status->frame.figures->mapped);
    ck_assert_double_lt(status->frame.legends[0].high, 0.2); /* mm; it is 1 where all are 0 */
    status_destroy(status);
}
END_TEST

Suite *live_sessions_suite(void)
{
    Suite *suite = suite_create("live_sessions");
    TCase *tests = add_case(suite, "sessions", NULL);
    tcase_add_checked_fixture(tests, NULL, close_scene);
    tcase_add_test(tests, playing_stops_at_the_last_frame_and_scrubbing_repeats_it);
    tcase_add_test(tests, a_full_timeline_still_reaches_every_frame);
    tcase_add_test(tests, a_setting_holds_along_the_timeline_until_it_is_undone);
    tcase_add_test(tests, every_attribute_can_be_edited_and_saved);
    tcase_add_test(tests, a_plug_ins_parameters_are_edited_like_any_other);
    tcase_add_test(tests, a_cut_is_undone_redone_and_repeated_by_the_saved_scene);
    tcase_add_test(tests, a_stroke_cuts_only_what_lies_behind_it);
    tcase_add_test(tests, a_drag_leads_cloth_without_overstretching_it);
    tcase_add_test(tests, pins_come_and_go_in_the_text);
    tcase_add_test(tests, the_brush_paints_a_ball_that_is_saved_even_after_a_cut);
    tcase_add_test(tests, an_edit_that_a_scene_cannot_hold_leaves_the_text_whole);
    tcase_add_test(tests, a_vertex_is_freed_from_a_pin_that_chooses_by_place);
    tcase_add_test(tests, a_filled_body_keeps_its_pins_and_paint);
    tcase_add_test(tests, a_bare_figure_plays_its_clip_and_wears_its_painted_part);
    tcase_add_test(tests, a_material_set_for_the_whole_cloth_outlasts_those_of_its_parts);
    tcase_add_test(tests, an_edit_that_would_spoil_the_scene_is_refused_and_is_no_step_to_undo);
    tcase_add_test(tests, a_scene_that_has_run_out_plays_on_once_it_is_poked);
    tcase_add_test(tests, a_preview_is_no_edit_and_gives_way_where_its_text_is_refused);
    tcase_add_test(tests, cloth_behind_a_collider_is_picked_only_through_glass);
    tcase_add_test(tests, a_changed_file_reloads_and_a_broken_one_keeps_the_last_good_scene);
    tcase_add_test(tests, saving_keeps_links_and_permissions_and_reports_failure);
    tcase_add_test(tests, a_bare_mesh_falls_to_a_floor_and_is_saved_under_a_new_name);
    tcase_add_test(tests, a_finished_garment_is_shown_without_being_sewn_again);
    tcase_add_test(tests, a_shake_swings_the_pins_and_brings_them_back);
    tcase_add_test(tests, marks_show_pins_contacts_and_crossings);
    tcase_add_test(tests, triangles_of_one_constraint_colour_share_no_vertex);
    tcase_add_test(tests, the_stress_map_reads_in_the_legends_unit);
    tcase_add_test(tests, the_reference_runs_beside_the_device_and_takes_the_same_edits);
    return suite;
}
