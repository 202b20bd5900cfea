/* `tulle render`, with no display. */
#include "tests/viewer/viewer_support.h"
#include "viewer/files/disk.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <tulle/image.h>
#include <unistd.h>

enum { WIDTH = 320, HEIGHT = 240 };

#define TULLE(...) run_program(WORDS(command_path(), __VA_ARGS__))
#define RENDER(...) TULLE("render", "--device", "reference", "--size", "320x240", __VA_ARGS__)

/* The pixel that shows a place in the sheet's plane. */
static struct color color_at(const char *path, double x, double y)
{
    tulle_error error;
    tulle_image image;
    ASSERT_OK(tulle_image_read(path, &image, &error));
    ck_assert(image.width == WIDTH && image.height == HEIGHT);
    size_t column = (size_t)(WIDTH / 2.0 + x * SHEET_SCALE * HEIGHT),
           row = (size_t)(HEIGHT / 2.0 - (y - 0.5) * SHEET_SCALE * HEIGHT);
    const uint16_t *pixel = image.pixels + 4 * (row * WIDTH + column);
    struct color color = {pixel[0] >> 8, pixel[1] >> 8, pixel[2] >> 8};
    tulle_image_destroy(&image);
    return color;
}

static void forget_the_display(void)
{
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("XDG_RUNTIME_DIR");
}

START_TEST(frames_are_drawn_from_the_scenes_camera_and_replace_older_ones)
{
    enter_scene("", ",{\"name\": \"ball\", \"type\": \"collider\", \"color\": [0, 0, 1], "
                    "\"sphere\": {\"center\": [0, 0.5, 0], \"radius\": 0.1},"
                    "\"keys\": [{\"time\": 0, \"translate\": [-0.6, 0, 0]}, {\"time\": 0.1, "
                    "\"translate\": [-0.6, 0.3, 0]}]}");
    ck_assert_int_eq(RENDER("scene.json", "-o", "a/b", "--frames", "1"), 0);
    write_text("a/b/frame_notes.png", "");
    ck_assert_int_eq(RENDER("scene.json", "-o", "a/b", "--every", "4"), 0);
    ck_assert(file_has("log", "Wrote 3 pictures") && access("a/b/frame_0001.png", F_OK) != 0 &&
              access("a/b/frame_notes.png", F_OK) == 0);
    const char *first = "a/b/frame_0000.png", *last = "a/b/frame_0006.png";
    ck_assert(is_red(color_at(first, 0.28, 0.78)) && is_red(color_at(first, -0.28, 0.22)));
    ck_assert(is_pale(color_at(first, 0.32, 0.78)) && is_pale(color_at(first, 0.28, 0.82)));
    ck_assert(is_blue(color_at(first, -0.6, 0.5)) && is_pale(color_at(first, -0.6, 0.8)));
    ck_assert(is_pale(color_at(last, -0.6, 0.5)) && is_blue(color_at(last, -0.6, 0.8)));
}
END_TEST

START_TEST(pictures_that_are_not_this_scenes_go_only_when_asked)
{
    enter_scene("", "");
    ck_assert_int_eq(tl_make_folder("x", NULL), TULLE_OK);
    write_text("x/frame_0500.png", "mine");
    ck_assert(RENDER("scene.json", "-o", "x") == 2 && file_has("log", "x/frame_0500.png") &&
              file_has("x/frame_0500.png", "mine") && access("x/frame_0000.png", F_OK) != 0);
    ck_assert(RENDER("scene.json", "-o", "x", "--frames", "0", "--overwrite") == 0 &&
              access("x/frame_0500.png", F_OK) != 0);
    ck_assert(RENDER("sheet.obj", "-o", "x") == 2 && file_has("log", "another scene"));
    write_text("x/frame_0000.png", "retouched");
    ck_assert(RENDER("scene.json", "-o", "x") == 2 && file_has("log", "has been changed") &&
              file_has("x/frame_0000.png", "retouched"));
}
END_TEST

START_TEST(a_texture_follows_the_uvs_and_both_sides_are_lit)
{
    enter_scene(", \"texture\": \"print.png\"", "");
    ck_assert_int_eq(RENDER("scene.json", "-o", "x.png"), 2);
    ck_assert(file_has("log", "print.png"));
    const uint8_t blue_below_red[] = {0, 0, 255, 255, 0, 0};
    ck_assert_int_eq(disk_write_png("print.png", blue_below_red, 1, 2, NULL), TULLE_OK);
    ck_assert_int_eq(RENDER("scene.json", "-o", "back.png", "--frames", "0", "--orbit", "180,0",
                            "--zoom", "0.6", "--passes", "4"),
                     0);
    ck_assert(is_red(color_at("back.png", 0, 0.72)) && is_blue(color_at("back.png", 0, 0.28)));
    ck_assert_int_eq(RENDER("scene.json", "-o", "front.png", "--frames", "0"), 0);
    ck_assert(is_red(color_at("front.png", 0, 0.65)) && is_blue(color_at("front.png", 0, 0.35)));
}
END_TEST

START_TEST(views_stand_side_by_side_and_go_round_the_scene)
{
    enter_scene(", \"texture\": \"print.png\"", "");
    const uint8_t blue_beside_red[] = {0, 0, 255, 255, 0, 0};
    ck_assert_int_eq(disk_write_png("print.png", blue_beside_red, 2, 1, NULL), TULLE_OK);
    ck_assert_int_eq(RENDER("scene.json", "-o", "x.png", "--frames", "0", "--views", "2"), 0);
    double middle = WIDTH / (4 * SHEET_SCALE * HEIGHT);
    ck_assert(is_blue(color_at("x.png", -middle - 0.15, 0.5)) &&
              is_red(color_at("x.png", -middle + 0.15, 0.5)));
    ck_assert(is_red(color_at("x.png", middle - 0.15, 0.5)) &&
              is_blue(color_at("x.png", middle + 0.15, 0.5)));
    ck_assert(RENDER("scene.json", "-o", "x.png", "--views", "21") == 2 &&
              file_has("log", "do not fit"));
}
END_TEST

START_TEST(a_files_materials_are_shown_live_and_in_a_run)
{
    enter_scene("", "");
    const uint8_t blue_below_red[] = {0, 0, 255, 255, 0, 0};
    ck_assert_int_eq(disk_write_png("print.png", blue_below_red, 1, 2, NULL), TULLE_OK);
    write_text("a.mtl", "newmtl plain\nKd 0 0 1\nnewmtl printed\nmap_Kd print.png\n");
    write_text("a.obj", "mtllib a.mtl\nv -.3 .2 0\nv 0 .2 0\nv 0 .8 0\nv -.3 .8 0\nv .3 .2 0\n"
                        "v .3 .8 0\nvt 0 0\nvt 0 1\nusemtl plain\nf 1 2 3 4\nusemtl printed\n"
                        "f 2/1 5/1 6/2 3/2\n");
    write_text("scene.json", "{\"frames\": 0, \"objects\": [{\"name\": \"a\", \"type\": \"cloth\", "
                             "\"mesh\": \"a.obj\"}], \"camera\": {\"position\": [0, 0.5, 3], "
                             "\"target\": [0, 0.5, 0]}}");
    ck_assert_int_eq(TULLE("run", "scene.json", "-o", "out", "--device", "reference"), 0);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(RENDER(i ? "out" : "scene.json", "-o", "x.png"), 0);
        ck_assert(is_blue(color_at("x.png", -0.15, 0.65)) &&
                  is_red(color_at("x.png", 0.15, 0.65)) && is_blue(color_at("x.png", 0.15, 0.35)));
    }
}
END_TEST

/* The key light comes over the camera's left shoulder: 0.8 rad around, and 0.8 rad up. */
START_TEST(a_collider_casts_its_shadow_on_cloth)
{
    enter_scene("", ",{\"name\": \"ball\", \"type\": \"collider\", \"sphere\": {\"center\": "
                    "[-0.15, 0.715, 0.146], \"radius\": 0.06}}");
    ck_assert_int_eq(RENDER("scene.json", "-o", "x.png", "--frames", "0"), 0);
    ck_assert_int_lt(color_at("x.png", 0, 0.5).red, color_at("x.png", -0.2, 0.3).red - 30);
}
END_TEST

/* The pixels across the shadow's edge that are neither in full shade nor in full light. */
static int penumbra_of(double distance)
{
    char box[256];
    snprintf(box, sizeof box,
             ",{\"name\": \"box\", \"type\": \"collider\", \"box\": {\"center\": [%g, %g, %g], "
             "\"size\": [0.3, 0.3, 0.001]}}",
             -0.15 - 0.5 * distance, 0.5 + 0.717 * distance, 0.485 * distance);
    enter_scene("", box);
    ck_assert_int_eq(RENDER("scene.json", "-o", "x.png", "--frames", "0"), 0);
    int shade = color_at("x.png", -0.06, 0.38).red, light = color_at("x.png", 0.12, 0.38).red;
    ck_assert_int_lt(shade, light - 30);
    int count = 0;
    for (int pixel = -8; pixel <= 8; pixel++) {
        int red = color_at("x.png", pixel / (SHEET_SCALE * HEIGHT), 0.38).red;
        count += red > shade + 6 && red < light - 6;
    }
    return count;
}

START_TEST(a_shadow_is_softer_further_from_what_casts_it)
{
    ck_assert_int_gt(penumbra_of(0.8), penumbra_of(0.1));
}
END_TEST

/* The shelf is below the sheet's middle and the key light above, so it casts no shadow there. */
START_TEST(a_corner_is_darker_than_the_open_cloth)
{
    enter_scene("", ",{\"name\": \"shelf\", \"type\": \"collider\", \"box\": {\"center\": "
                    "[0, 0.45, 0.03], \"size\": [0.3, 0.1, 0.05]}}");
    ck_assert_int_eq(RENDER("scene.json", "-o", "x.png", "--frames", "0"), 0);
    ck_assert_int_lt(color_at("x.png", 0, 0.515).red, color_at("x.png", 0, 0.7).red - 8);
}
END_TEST

START_TEST(a_map_runs_from_blue_to_red_and_has_a_legend)
{
    enter_scene(", \"damping\": 30", "");
    ck_assert_int_eq(
        RENDER("scene.json", "-o", "x.png", "--show", "stress,no-legend", "--legend-max", "0.7"),
        0);
    ck_assert(is_red(color_at("x.png", 0, 0.78)) && is_blue(color_at("x.png", 0, 0.21)));
    ck_assert_int_eq(RENDER("scene.json", "-o", "y.png", "--show", "stress"), 0);
    ck_assert(is_pale(color_at("x.png", -0.92, -0.09)) && is_blue(color_at("y.png", -0.92, -0.09)));
}
END_TEST

static const char *const formats[] = {"obj", "pc2", "mdd"};

START_TEST(a_finished_run_looks_as_its_scene_does)
{
    enter_scene(", \"color\": [0, 0, 1], \"keys\": [{\"time\": 0}, {\"time\": 0.1, \"translate\": "
                "[0, 0.2, 0]}]",
                ",{\"name\": \"box\", \"type\": \"collider\", \"color\": [1, 0, 0], \"box\": "
                "{\"center\": [0.6, 0.5, 0], \"size\": [0.1, 0.1, 0.1]}}");
    ck_assert_int_eq(TULLE("run", "scene.json", "-o", "out", "--device", "reference", "--format",
                           formats[_i], "--every", "3"),
                     0);
    ck_assert_int_eq(RENDER("out", "-o", "x.png"), 0);
    ck_assert(is_blue(color_at("x.png", 0, 0.97)) && is_pale(color_at("x.png", 0, 0.25)) &&
              is_red(color_at("x.png", 0.6, 0.5)));
    ck_assert_int_eq(remove("scene.json"), 0);
    ck_assert_int_eq(RENDER("out", "-o", "y.png", "--orbit", "0,0"), _i == 0 ? 0 : 2);
    ck_assert(_i == 0 ? is_blue(color_at("y.png", 0, 0.5)) : file_has("log", "holds no frames"));
}
END_TEST

START_TEST(cut_faces_have_their_own_colour_live_and_in_a_run)
{
    enter_scene("", "");
    write_text("tet.mesh", "MeshVersionFormatted 1\nDimension 3\nVertices\n4\n-0.5 0.1 0 0\n0.5 "
                           "0.1 0 0\n0 1 0 0\n0 0.5 0.6 0\nTetrahedra\n1\n1 2 3 4 0\nEnd\n");
    /* The tip is cut off and carried away, and the base stays where it is. */
    write_text("scene.json",
               "{\"frames\": 6, \"gravity\": [0, 0, 0],"
               "\"camera\": {\"position\": [0, 0.5, 3], \"target\": [0, 0.5, 0]},"
               "\"objects\": [{\"name\": \"tet\", \"type\": \"softbody\", \"mesh\": \"tet.mesh\","
               "  \"cut_color\": [0, 0, 1], \"self_collide\": false, \"pins\": [{\"vertices\": [3],"
               "  \"keys\": [{\"time\": 0}, {\"time\": 0.05, \"translate\": [3, 0, 0]}]}]}],"
               "\"events\": [{\"time\": 0, \"cut\": {\"object\": \"tet\","
               "  \"center\": [0, 0.5, 0.3], \"normal\": [0, 0, 1], \"radius\": 1}}]}");
    ck_assert_int_eq(TULLE("run", "scene.json", "-o", "out", "--device", "reference"), 0);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(RENDER(i ? "out" : "scene.json", "-o", "x.png"), 0);
        ck_assert(is_blue(color_at("x.png", 0, 0.5)) && is_red(color_at("x.png", -0.25, 0.45)));
    }
}
END_TEST

/* A stand-in for ffmpeg, alone on the PATH. $last is the file that it is to write. */
static void install_encoder(const char *script)
{
    char text[512];
    snprintf(text, sizeof text,
             "#!/bin/sh\nPATH=/usr/bin:/bin\nfor last; do :; done\nlast=${last#file:}\n%s\n",
             script);
    write_text("ffmpeg", text);
    ck_assert_int_eq(chmod("ffmpeg", 0700), 0);
}

START_TEST(a_video_keeps_time_and_replaces_the_old_one_only_when_whole)
{
    const char *name = "a; $(b) c.mp4";
    struct stat video;
    enter_scene("", "");
    ck_assert_int_eq(
        TULLE("run", "scene.json", "-o", "out", "--device", "reference", "--every", "6"), 0);
    write_text(name, "old");
    setenv("PATH", ".", 1);
    ck_assert(RENDER("out", "-o", name) == 1 && file_has("log", "needs ffmpeg"));
    install_encoder("exit 1");
    ck_assert(RENDER("out", "-o", name) == 1 && file_has("log", "ffmpeg failed") &&
              file_has(name, "old"));
    install_encoder("echo \"$@\" > words; cat > \"$last\"");
    ck_assert_int_eq(RENDER("out", "-o", name, "--every", "2"), 0);
    ck_assert(file_has("words", "320x240 -framerate 30000000/1000000"));
    ck_assert(stat(name, &video) == 0 && video.st_size == (off_t)4 * 3 * WIDTH * HEIGHT);
}
END_TEST

START_TEST(refusals_name_their_cause)
{
    enter_scene(", \"colour\": 1", "");
    ck_assert(RENDER("scene.json", "-o", "x") == 2 && file_has("log", "colour") &&
              access("x", F_OK) != 0);
    ck_assert(RENDER("none.json", "-o", "x") == 2 && file_has("log", "none.json"));
    ck_assert(RENDER("sheet.obj") == 2 && file_has("log", "-o DIR"));
    ck_assert(RENDER("sheet.obj", "-o", "x", "--show", "strian") == 2 && file_has("log", "strian"));
    ck_assert(RENDER("sheet.obj", "-o", "x", "--size", "9x99999") == 2 &&
              file_has("log", "--size"));
    ck_assert(RENDER("sheet.obj", "-o", "sheet.obj/x.png", "--frames", "0") == 2 &&
              file_has("log", "sheet.obj is not a folder"));
    ck_assert_int_eq(mkdir("taken.png", 0700), 0);
    ck_assert(RENDER("sheet.obj", "-o", "taken.png", "--frames", "0") == 1 &&
              file_has("log", "cannot write taken.png"));
    ck_assert(TULLE("view", "sheet.obj") == 1 && file_has("log", "tulle render"));
}
END_TEST

Suite *rendered_pictures_suite(void)
{
    Suite *suite = suite_create("rendered_pictures");
    TCase *tests = add_case(suite, "pictures", "slow");
    tcase_add_checked_fixture(tests, forget_the_display, NULL);
    tcase_add_test(tests, frames_are_drawn_from_the_scenes_camera_and_replace_older_ones);
    tcase_add_test(tests, pictures_that_are_not_this_scenes_go_only_when_asked);
    tcase_add_test(tests, a_texture_follows_the_uvs_and_both_sides_are_lit);
    tcase_add_test(tests, views_stand_side_by_side_and_go_round_the_scene);
    tcase_add_test(tests, a_files_materials_are_shown_live_and_in_a_run);
    tcase_add_test(tests, a_collider_casts_its_shadow_on_cloth);
    tcase_add_test(tests, a_shadow_is_softer_further_from_what_casts_it);
    tcase_add_test(tests, a_corner_is_darker_than_the_open_cloth);
    tcase_add_test(tests, a_map_runs_from_blue_to_red_and_has_a_legend);
    tcase_add_loop_test(tests, a_finished_run_looks_as_its_scene_does, 0,
                        sizeof formats / sizeof *formats);
    tcase_add_test(tests, cut_faces_have_their_own_colour_live_and_in_a_run);
    tcase_add_test(tests, a_video_keeps_time_and_replaces_the_old_one_only_when_whole);
    tcase_add_test(tests, refusals_name_their_cause);
    return suite;
}
