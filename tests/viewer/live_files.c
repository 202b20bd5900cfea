/* Opening, reloading and saving, with no window. */
#include "tests/viewer/session_support.h"
#include "viewer/files/disk.h"

#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static tulle_error error;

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

/* The scene in each encoding that has a byte order mark, with one text in place of another. */
static size_t encode_scene(int row, const char *friction, char bytes[1024])
{
    char text[512], *in = text, *out = bytes;
    size_t room = 1024;
    size_t left = (size_t)snprintf(
        text, sizeof text,
        "\uFEFF// Größe 😀\r\n{\"objects\": [{\"name\": \"Ärmel\", \"type\": \"cloth\",\r\n"
        "\"mesh\": \"sheet.obj\", \"fri\\u0063tion\": %s}]}\r\n",
        friction);
    iconv_t converter = iconv_open((const char *[]){"UTF-8", "UTF-16LE", "UTF-16BE"}[row], "UTF-8");
    ck_assert_uint_eq(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    return (size_t)(out - bytes);
}

START_TEST(any_scene_that_the_library_reads_opens_and_is_saved_as_it_was_written)
{
    const char *path = _i == 0 ? "shot.scene" : "scene.json";
    char bytes[1024];
    enter_scene("", "");
    ASSERT_OK(disk_write(path, bytes, encode_scene(_i, "0.1", bytes), &error));
    open_path(path, TULLE_DEVICE_REFERENCE);
    ck_assert_str_eq(tulle_scene_object_at(scene(), 0)->name, "Ärmel");
    OBEY(VERB_SET, .name = "friction", .numbers = {0.9});
    OBEY(VERB_SAVE);
    size_t size = 0;
    char *saved = read_text(path, &size);
    ck_assert_uint_eq(size, encode_scene(_i, "0.9", bytes));
    ck_assert_mem_eq(saved, bytes, size);
    free(saved);
}
END_TEST

START_TEST(a_file_that_has_become_unreadable_is_not_saved_over_unasked)
{
    open_scene("", "");
    ASSERT_OK(disk_write("scene.json", "{\0}\0", 4, &error));
    OBEY(VERB_SAVE);
    ASSERT_CONTAINS(player.message.text.message, "changed elsewhere");
    ck_assert(!file_has("scene.json", "objects"));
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

Suite *live_files_suite(void)
{
    Suite *suite = suite_create("live_files");
    TCase *tests = add_case(suite, "sessions", NULL);
    tcase_add_checked_fixture(tests, NULL, close_scene);
    tcase_add_test(tests, a_changed_file_reloads_and_a_broken_one_keeps_the_last_good_scene);
    tcase_add_test(tests, saving_keeps_links_and_permissions_and_reports_failure);
    tcase_add_loop_test(
        tests, any_scene_that_the_library_reads_opens_and_is_saved_as_it_was_written, 0, 3);
    tcase_add_test(tests, a_file_that_has_become_unreadable_is_not_saved_over_unasked);
    tcase_add_test(tests, a_bare_mesh_falls_to_a_floor_and_is_saved_under_a_new_name);
    tcase_add_test(tests, a_finished_garment_is_shown_without_being_sewn_again);
    tcase_add_test(tests, a_bare_figure_plays_its_clip_and_wears_its_painted_part);
    return suite;
}
