/* The real window, driven by real input events, and judged by its title, pixels and files. */
#include "bench/shapes/character.h"
#include "tests/viewer/screen_support.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* At a scale of 1 the bars are 39 pixels high, and the side panel is 345 wide. */
enum { BAR = 39, SIDE = 345, WIDTH = 900, HEIGHT = 800, PANEL = WIDTH - SIDE };

static int column_of(double x)
{
    return (int)(PANEL / 2.0 + x * SHEET_SCALE * (HEIGHT - 2 * BAR));
}

static int row_of(double y)
{
    return (int)(HEIGHT / 2.0 - (y - 0.5) * SHEET_SCALE * (HEIGHT - 2 * BAR));
}

#define AT(x, y) column_of(x), row_of(y)

static bool is_dark(struct color color)
{
    return color.red < 70 && color.green < 70 && color.blue < 70;
}

static void play_and_scrub(void)
{
    AWAIT(is_red(pixel_at(AT(0.28, 0.22))) && is_pale(pixel_at(AT(0.32, 0.22))));
    act("key space");
    AWAIT(title_has("scene.json - frame 6"));
    act("key Left Left");
    AWAIT(title_has("frame 4"));
    act("mousemove %d %d mousedown 1 mousemove 0 %d mouseup 1", WIDTH / 2, HEIGHT - BAR / 2,
        HEIGHT - BAR / 2);
    AWAIT(title_has("frame 0"));
    act("key End");
    AWAIT(title_has("frame 6"));
}

static void drag_and_undo(void)
{
    act("mousemove %d %d mousedown 1 sleep 0.2 mouseup 1 key Left", AT(0, 0.4));
    AWAIT(title_has("frame 5")); /* a click has simulated nothing */
    act("key End");
    act("mousemove %d %d mousedown 1 mousemove %d %d", AT(0.29, 0.21), AT(0.6, 0.45));
    AWAIT(is_red(pixel_at(AT(0.32, 0.3))));
    act("mouseup 1 key ctrl+z");
    AWAIT(title_has("scene.json - frame 6") && is_pale(pixel_at(AT(0.32, 0.3))));
}

static void cut_along_a_bend_and_undo(void)
{
    act("key c mousemove %d %d mousedown 1 mousemove %d %d mousemove %d %d mouseup 1",
        AT(-0.4, 0.3), AT(0, 0.6), AT(0.4, 0.3));
    act("key --repeat 10 Right");
    AWAIT(title_has("scene.json* - frame 16") && is_pale(pixel_at(AT(0, 0.53))) &&
          is_red(pixel_at(AT(0.25, 0.5))));
    act("key ctrl+z");
    AWAIT(title_has("scene.json - frame 6") && is_red(pixel_at(AT(0, 0.53))));
}

static void cut_undo_and_redo(void)
{
    act("key c mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", AT(-0.4, 0.46),
        AT(0.4, 0.46));
    act("key --repeat 10 Right");
    AWAIT(title_has("scene.json* - frame 16") && is_pale(pixel_at(AT(0, 0.4))) &&
          is_red(pixel_at(AT(0, 0.25))));
    act("key ctrl+z");
    AWAIT(title_has("scene.json - frame 6") && is_red(pixel_at(AT(0, 0.4))));
    act("key ctrl+y");
    AWAIT(title_has("scene.json* - frame 16") && is_pale(pixel_at(AT(0, 0.4))));
}

static void edit_paint_and_save(void)
{
    act("key ctrl+f type thickness");
    act("key Tab type 0.004");
    act("key Return key b");
    AWAIT(is_blue(pixel_at(20, HEIGHT - BAR - 44))); /* the legend */
    act("mousemove %d %d click 1 key d key ctrl+s", AT(0, 0.7));
    AWAIT(title_has("scene.json - "));
    ck_assert(file_has("scene.json", "\"frames\": 6, // a comment\n"));
    ck_assert(file_has("scene.json", "\"thickness\": 0.004") &&
              file_has("scene.json", "\"friction\": [0.4, 0.4"));
    ck_assert(file_has("scene.json", "{\"time\": 0.1, \"cut\": {\"object\": \"sheet\""));
}

static void reload(void)
{
    write_text("scene.json", "{\"objects\": [{\"name\": \"sheet\", \"type\": \"cloth\", \"mesh\": "
                             "\"sheet.obj\", \"color\": [0, 0, 1]}]}");
    AWAIT(title_has("frame 0") && is_blue(pixel_at(AT(0, 0.4))));
    write_text("scene.json", "{\"objects\": [");
    AWAIT(is_dark(pixel_at(30, BAR + 18))); /* the error's panel */
    ck_assert(is_blue(pixel_at(AT(0, 0.4))));
    act("key ctrl+z");
    AWAIT(title_has("scene.json* - ") && is_red(pixel_at(AT(0, 0.4))));
    act("key ctrl+s key ctrl+s");
    AWAIT(file_has("scene.json", "// a comment"));
}

static void quit_with_an_edit(pid_t viewer)
{
    act("key p mousemove %d %d click 1", AT(0.29, 0.21));
    AWAIT(title_has("scene.json* - "));
    act("key ctrl+q");
    AWAIT(!is_pale(pixel_at(AT(0.5, 0)))); /* dimmed behind the question */
    act("key Escape");
    AWAIT(is_pale(pixel_at(AT(0.5, 0))));
    ck_assert(waitpid(viewer, NULL, WNOHANG) == 0 && !file_has("scene.json", "[80]"));
    act("key ctrl+q key Return");
    ck_assert_int_eq(await_program(viewer), 0);
    ck_assert(file_has("scene.json", "{\"vertices\": [80]}"));
}

START_TEST(a_scene_is_played_dragged_cut_edited_saved_and_reloaded)
{
    enter_scene("", "");
    pid_t viewer = open_window(WORDS("scene.json", "--show", "no-grid,no-shadows"));
    play_and_scrub();
    drag_and_undo();
    cut_along_a_bend_and_undo();
    cut_undo_and_redo();
    edit_paint_and_save();
    reload();
    quit_with_an_edit(viewer);
}
END_TEST

/* At a scale of 2 and 1190 by 556 pixels, the picture is 595 by 400: 249 pixels a metre. */
START_TEST(the_camera_and_the_mouse_keep_true_in_a_dense_resized_window)
{
    enter_scene("", "");
    pid_t viewer =
        open_window(WORDS("scene.json", "--ui-scale", "2", "--show", "no-grid,no-shadows,no-pins"));
    act("search --name tulle windowsize 1190 556");
    AWAIT(is_red(pixel_at(297 + 70, 278 + 70)) && is_pale(pixel_at(297 + 80, 278)) &&
          is_pale(pixel_at(297, 278 - 80)));
    ck_assert(is_dark(pixel_at(590, 2 * BAR - 3)));
    act("mousemove 100 150 mousedown 2 mousemove 200 150 mouseup 2");
    AWAIT(is_red(pixel_at(397 + 70, 278)) && is_pale(pixel_at(397 - 80, 278)));
    act("mousemove 397 278 click --repeat 2 --delay 1 5");
    AWAIT(is_red(pixel_at(397 + 52, 278)) && is_pale(pixel_at(397 + 62, 278)));
    act("key f");
    AWAIT(is_red(pixel_at(297 - 170, 278)) && is_red(pixel_at(297 + 170, 278)));
    act("mousedown 3 mousemove 554 278 mouseup 3"); /* a quarter turn */
    AWAIT(is_pale(pixel_at(297 - 40, 278)) && is_pale(pixel_at(297 + 40, 278)));
    act("key F12");
    AWAIT(access("scene.png", F_OK) == 0);
    act("key ctrl+q");
    ck_assert_int_eq(await_program(viewer), 0);
}
END_TEST

START_TEST(a_camera_that_is_left_alone_keeps_falling_cloth_in_sight)
{
    enter_scene("", "");
    write_text("scene.json", "{\"fps\": 2, \"objects\": [{\"name\": \"a\", \"type\": \"cloth\", "
                             "\"mesh\": \"sheet.obj\", \"self_collide\": false}]}");
    pid_t viewer =
        open_window(WORDS("scene.json", "--orbit", "0,0", "--show", "no-grid,no-shadows"));
    act("key Right");
    AWAIT(title_has("frame 1") && is_red(pixel_at(PANEL / 2, 650)) &&
          is_pale(pixel_at(PANEL / 2, 300)));
    act("key ctrl+q");
    ck_assert_int_eq(await_program(viewer), 0);
}
END_TEST

START_TEST(a_number_counts_only_once_it_has_been_typed_whole)
{
    enter_scene("", "");
    pid_t viewer = open_window(WORDS("scene.json", "--show", "no-grid,no-shadows"));
    act("key ctrl+f type density");
    act("key Tab type 0.2");
    act("key ctrl+s type 5");
    act("key Return");
    AWAIT(title_has("scene.json* - "));
    ck_assert(!file_has("scene.json", "density"));
    act("key ctrl+q key Return");
    ck_assert_int_eq(await_program(viewer), 0);
    ck_assert(file_has("scene.json", "\"density\": 0.25"));
}
END_TEST

/* The side panel's lines are 28 pixels apart, from the list of objects at line 0. */
static void click(int x, int line)
{
    act("mousemove %d %d click 1", PANEL + x, 87 + 28 * line);
}

/* A list opens under its line, with 20 pixels an option. */
static void choose(int line, int option)
{
    click(200, line);
    act("mousemove %d %d click 1", PANEL + 200, 87 + 28 * line + 27 + 20 * option);
}

static void save_and_await(const char *part)
{
    AWAIT(title_has("scene.json* - "));
    act("key ctrl+s");
    AWAIT(title_has("scene.json - "));
    ck_assert_msg(file_has("scene.json", part), "%s was not saved", part);
}

START_TEST(the_editor_sets_a_character_up)
{
    enter_scene("", "");
    ck_assert(tl_write_figure(&tl_runner, "."));
    write_text("scene.json", "{\"objects\": [\n"
                             "{\"name\": \"hero\", \"type\": \"collider\", \"mesh\": "
                             "\"runner.gltf\", \"parts\": [\"Body\"], \"collide\": false},\n"
                             "{\"name\": \"cape\", \"type\": \"cloth\", \"mesh\": \"runner.gltf\", "
                             "\"parts\": [\"Cape\"]}]}");
    pid_t viewer = open_window(WORDS("scene.json", "--show", "no-grid,no-shadows"));
    click(112, -1);
    choose(9, 1);
    save_and_await("\"animation\": {\"clip\": \"Run\"}");
    choose(0, 2);
    AWAIT(!is_dark(pixel_at(WIDTH - 16, 300))); /* only a cloth needs the scroll bar */
    choose(9, 1);
    save_and_await("\"skeleton\": \"hero\"");
    click(20, 13);
    save_and_await("\"submeshes\": {\"Cape\": {\"simulate\": false}}");
    act("key ctrl+z");
    save_and_await("\"skeleton\": \"hero\"}");
    choose(17, 1);
    click(200, 18);
    act("key ctrl+a type mine");
    act("key Return mousemove %d 700 click --repeat 12 --delay 1 5", PANEL + 20);
    act("mousemove %d %d click 1", PANEL + 220, HEIGHT - BAR - 20);
    AWAIT(file_has("mine.fabric.json", "density"));
    act("mousemove %d %d click 1", PANEL + 60, HEIGHT - BAR - 20);
    save_and_await("\"material\": {\"density\": ");
    act("mousemove %d 700 click --repeat 12 --delay 1 4", PANEL + 20);
    click(100, 1);
    click(40, 5);
    save_and_await("\"capsules\": \"fit\", \"skeleton\": \"hero\"");
    click(100, 1);
    click(60, 8);
    save_and_await("{\"from\": {\"bones\": \"Hips\"");
    act("key ctrl+q");
    ck_assert_int_eq(await_program(viewer), 0);
}
END_TEST

/* The flat pattern is 250 pixels wide, for 0.28 m, and has the front above the back. */
enum { FLAT = 250, LEFT_EDGE = 36, RIGHT_EDGE = 214, FRONT_ROW = 293, BACK_ROW = 507 };

START_TEST(a_patterns_edges_are_joined_and_its_panel_is_dragged)
{
    enter_tube("", "");
    pid_t viewer = open_window(WORDS("scene.json"));
    act("mousemove %d %d click 1 mousemove %d %d click 1", LEFT_EDGE, FRONT_ROW, RIGHT_EDGE,
        BACK_ROW);
    AWAIT(title_has("scene.json* - arranging"));
    int middle = (FLAT + PANEL) / 2, shift = (int)(0.2 * SHEET_SCALE * (HEIGHT - 2 * BAR));
    act("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1 key ctrl+s", middle, HEIGHT / 2,
        middle, HEIGHT / 2 - shift);
    AWAIT(title_has("scene.json - arranging") && file_has("tube.json", "[0, 69."));
    ck_assert(file_has("tube.json",
                       "{\"panel\": \"front\", \"edge\": 3}, {\"panel\": \"back\", \"edge\": 1}"));
    act("key ctrl+z key a");
    AWAIT(title_has("scene.json* - frame 0"));
    act("mousemove %d %d click 1 key Delete key ctrl+s", LEFT_EDGE, FRONT_ROW);
    AWAIT(file_has("tube.json", "\"stitches\": []") && file_has("tube.json", "[0, 50, 3]"));
    act("key ctrl+q");
    ck_assert_int_eq(await_program(viewer), 0);
}
END_TEST

Suite *real_window_suite(void)
{
    Suite *suite = suite_create("real_window");
    TCase *tests = add_case(suite, "window", "slow");
    tcase_add_test(tests, a_scene_is_played_dragged_cut_edited_saved_and_reloaded);
    tcase_add_test(tests, the_camera_and_the_mouse_keep_true_in_a_dense_resized_window);
    tcase_add_test(tests, a_camera_that_is_left_alone_keeps_falling_cloth_in_sight);
    tcase_add_test(tests, a_number_counts_only_once_it_has_been_typed_whole);
    tcase_add_test(tests, the_editor_sets_a_character_up);
    tcase_add_test(add_case(suite, "pattern", "slow"),
                   a_patterns_edges_are_joined_and_its_panel_is_dragged);
    return suite;
}
