/* The built command, run as a user runs it. */
#include "tests/cli/command_support.h"
#include "tests/rig/rig_support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

START_TEST(a_run_is_silent_on_standard_error_and_obeys_its_options)
{
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    assert_ends(&stage, RUN(ON_REFERENCE, "--frames=3", "--every", "2"), plain, 0, NULL);
    struct path list = list_folder(stage.out.text);
    ck_assert_str_eq(list.text, "cape_0000.obj cape_0002.obj cape_0003.obj report.json ");
    json_t *report = read_report(&stage);
    ck_assert(number_in(report, "frames") == 3 && json_is_null(json_object_get(report, "failure")));
    ck_assert(number_in(report, "forced_substeps") == 0 && !json_object_get(report, "measures"));
    json_decref(report);
}
END_TEST

START_TEST(bad_usage_exits_2_and_writes_nothing)
{
    const struct {
        const char **words;
        const char *complaint;
    } cases[] = {
        {WORDS("rnu"), "no command \"rnu\"; the nearest is run"},
        {WORDS("help", "drape"), "no command \"drape\""},
        {WORDS("uvs", "scene.json", "--output", "out"), "needs --object NAME"},
        {RUN("--frame=3"), "no option --frame; the nearest is --frames"},
        {RUN("--format", "obj,"), "not \"obj,\""},
        {WORDS("inspect", "--", "--help"), "--help: "},
        {WORDS("run", "-o", "out"), "needs a scene file"},
        {WORDS("run", "scene.json"), "-o DIR"},
        {WORDS("run", "absent.json", "-o", "out"), "absent.json: No such file"},
        {WORDS("run", "scene.json", "-o", "flag.obj", ON_REFERENCE), "flag.obj is not a folder"},
        {RUN("other.json"), "does not expect \"other.json\""},
        {RUN("--fast"), "no option --fast"},
        {RUN("--frames"), "--frames needs"},
        {RUN("--frames", "-1"), "not \"-1\""},
        {RUN("--every", "0"), "not \"0\""},
        {RUN("--format", "abc"), "obj, pc2, mdd"},
        {RUN("--device", "tpu"), "not \"tpu\""},
        {RUN("--lanes", "2"), "not \"2\""},
        {RUN("--measure=yes"), "--measure takes no value"},
        {WORDS("inspect", "--json"), "needs a mesh file"},
        {WORDS("inspect", "absent.obj"), "absent.obj: No such file"},
        {RUN("--checkpoint-every", "0"), "a whole number from 1"},
        {WORDS("validate", "scene.json", ON_REFERENCE), "--device cannot be"},
    };
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_ends(&stage, cases[i].words, plain, 2, cases[i].complaint);
        ck_assert_int_ne(access(stage.out.text, F_OK), 0);
    }
}
END_TEST

START_TEST(a_bad_scene_exits_2_and_writes_nothing)
{
    struct stage stage = stage_scene(SCENE(CLOTH(", 'thickness': 'thin'")));
    assert_ends(&stage, RUN(ON_REFERENCE), plain, 2, "scene.json: objects[0].thickness");
    ck_assert_int_ne(access(stage.out.text, F_OK), 0);
}
END_TEST

#define OVERSTRETCHED CLOTH(", 'rest_scale': 0.5, 'pins': [{'vertices': [0, 1, 2, 3, 4]}]")

START_TEST(a_drape_exits_1_by_the_scenes_own_limits_and_warns_by_the_defaults)
{
    struct stage stage = stage_scene("{'limits': {}, 'objects': [" OVERSTRETCHED "]}");
    assert_ends(&stage, RUN(ON_REFERENCE, "--frames=1"), plain, 1, "fails the scene's limits");
    ASSERT_CONTAINS(list_folder(stage.out.text).text, "cape_0001.obj report.json");
    stage = stage_scene(SCENE(OVERSTRETCHED));
    assert_ends(&stage, RUN(ON_REFERENCE, "--frames=1"), plain, 0, "fails the default limits");
}
END_TEST

START_TEST(a_fit_map_has_scaled_channels_and_says_when_it_is_rough)
{
    struct stage stage = stage_scene("{'solver': {'substeps': 1}, 'objects': [" CLOTH(
        ", 'material': 'canvas', 'velocity': [3, 0, 0], 'pins': [{'vertices': [0, 3]}]") "]}");
    assert_ends(&stage, RUN(ON_REFERENCE, "--frames=1", "--fit", "--format=ply"), plain, 0,
                "the solver's own stretch");
    assert_says(&stage, "out/cape_0001.ply", "property float stress_scaled");
}
END_TEST

START_TEST(a_blow_up_exits_1_names_frame_and_object_and_keeps_the_frames)
{
    struct stage stage = stage_scene(
        "{'fps': 0.001, 'solver': {'substeps': 1}, 'gravity': {'keys': [{'time': 1000, 'value': "
        "[0, 0, 0]}, {'time': 2000, 'value': [0, -1e30, 0]}]}, 'objects': [" CLOTH(
            ", 'damping': 0, 'air_drag': 0") "]}");
    assert_ends(&stage, RUN("--format", "pc2"), plain, 1, "cape");
    json_t *report = read_report(&stage);
    size_t frames = (size_t)number_in(report, "frames");
    char failed[32];
    snprintf(failed, sizeof failed, "frame %zu: ", frames + 1);
    assert_says(&stage, "stderr", failed);
    ASSERT_CONTAINS(json_string_value(json_object_get(report, "failure")), failed);
    size_t size = 0;
    char *cache = read_text(path_in(stage.out.text, "cape.pc2").text, &size);
    ck_assert(frames >= 2 && size == 32 + (frames + 1) * 60 && (size_t)cache[28] == frames + 1);
    free(cache);
    json_decref(report);
}
END_TEST

START_TEST(a_stopped_run_completes_its_cache_and_can_be_resumed)
{
    struct stage stage = stage_scene("{'frames': 999999, 'solver': {'substeps': 1000}, 'objects': "
                                     "[" CLOTH(", 'pins': [{'vertices': [0, 3]}]") "]}");
    pid_t child = start_command(&stage, RUN(ON_REFERENCE, "--format", "mdd"), plain);
    while (access(path_in(stage.out.text, "cape.mdd.part").text, F_OK) != 0) {
        ck_assert_int_eq(waitpid(child, NULL, WNOHANG), 0);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    kill(child, SIGTERM);
    ck_assert_int_eq(finish_command(child), -SIGTERM);
    assert_says(&stage, "stderr", "interrupted after frame");
    json_t *report = read_report(&stage);
    size_t size = 0;
    free(read_text(path_in(stage.out.text, "cape.mdd").text, &size));
    ck_assert_uint_eq(size, 8 + ((size_t)number_in(report, "frames") + 1) * (4 + 60));

    double stopped = number_in(report, "frames");
    char last[16];
    snprintf(last, sizeof last, "%.0f", stopped + 2);
    json_decref(report);
    child = start_command(
        &stage, RUN(ON_REFERENCE, "--format", "mdd", "--resume", "--frames", last), plain);
    ck_assert_int_eq(finish_command(child), 0);
    report = read_report(&stage);
    ck_assert_double_eq(number_in(report, "resumed_from"), stopped);
    ck_assert_double_eq(number_in(report, "frames"), stopped + 2);
    json_decref(report);
}
END_TEST

START_TEST(init_plays_the_clip_of_a_rigged_figure)
{
    struct stage stage = stage_puppet("{}");
    ck_assert_int_eq(remove(stage.scene.text), 0);
    assert_ends(&stage, WORDS("init", "flag.obj", "model.gltf"), plain, 0, NULL);
    tulle_scene *scene = load_on_reference(&stage);
    step_scene(scene, 30);
    ASSERT_AT(place_in(scene, 1, 5), 1, 1 + M_SQRT1_2, M_SQRT1_2);
    tulle_scene_destroy(scene);
}
END_TEST

#define TUBE                                                                                       \
    "{'name': 'tube', 'type': 'cloth', 'pattern': 'tube.json', 'sewing': {'edge_length': 0.05}}"

START_TEST(a_seam_that_stays_open_is_written_until_a_run_closes_it)
{
    struct stage stage = stage_scene(
        SCENE(TUBE "," COLLIDER(", 'box': {'center': [0, 0, 0], 'size': [4, 4, 0.1]}")));
    write_tube_pattern(stage.folder.text, 0.2, 0.1);
    assert_ends(&stage, RUN(ON_REFERENCE), plain, 2, "out/open_seam.obj shows");
    static const char *const parts[] = {"\no body\ng body\nf ", "\ng front\nf ", "\ng back\nf ",
                                        "\ng open_seam_0\nl ", "\ng open_seam_1\nl "};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        assert_says(&stage, "out/open_seam.obj", parts[i]);
    assert_ends(&stage, WORDS("inspect", "out/open_seam.obj"), plain, 0, NULL);
    write_text(stage.scene.text, "{\"objects\": []}");
    assert_ends(&stage, RUN(ON_REFERENCE, "--frames=0"), plain, 0, NULL);
    struct path list = list_folder(stage.out.text);
    ck_assert_str_eq(list.text, "report.json ");
}
END_TEST

START_TEST(init_writes_a_scene_that_runs_and_never_replaces_one)
{
    struct stage stage = stage_scene("{}");
    write_text(path_in(stage.folder.text, "tall.obj").text,
               "v 0 0 0\nv 40 0 0\nv 0 9 170\nf 1 2 3\n");
    assert_ends(&stage, WORDS("init", "flag.obj", "tall.obj"), plain, 2, "scene.json");
    assert_says(&stage, "scene.json", "{}");
    assert_ends(&stage, WORDS("init", "flag.obj"), plain, 2, "a garment and a body");
    assert_ends(&stage, WORDS("init", "flag.obj", "absent.obj"), plain, 2, "absent.obj");
    ck_assert_int_eq(mkdir(stage.out.text, 0700), 0);
    assert_ends(&stage, WORDS("init", "flag.obj", "tall.obj", "-o", "out/a.json"), plain, 0, NULL);
    assert_says(&stage, "stdout", "In cm, the body is 0.40 m wide, 1.70 m high and 0.09 m deep");
    assert_says(&stage, "out/a.json", "\"units\": \"cm\",\n  \"up\": \"z\"");
    assert_says(&stage, "out/a.json", "\"../flag.obj\",\n      \"units\": \"m\"");
    write_text(path_in(stage.folder.text, "far.obj").text, "v 5 0 0\nv 6 0 0\nv 5 1 0\nf 1 2 3\n");
    assert_ends(&stage, WORDS("init", "far.obj", "tall.obj", "-o", "b.json"), plain, 0,
                "not on the body");
    assert_ends(&stage, WORDS("run", "out/a.json", "-o", "out", "--frames", "1", ON_REFERENCE),
                plain, 0, "");
}
END_TEST

START_TEST(the_schema_describes_every_key)
{
    struct stage stage = stage_scene("{}");
    assert_ends(&stage, WORDS("schema"), plain, 0, NULL);
    char *text = read_text(path_in(stage.folder.text, "stdout").text, NULL);
    json_t *schema = json_loads(text, 0, NULL);
    ck_assert_ptr_nonnull(schema);
    for (size_t i = 0; tulle_attribute_at(i); i++) {
        const char *description = tulle_attribute_at(i)->description;
        ck_assert(strchr(description, '"') || strstr(text, description));
    }
    json_decref(schema);
    free(text);
}
END_TEST

START_TEST(a_terminal_shows_progress_and_the_time_left)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    struct surroundings around = {.terminal = ptsname(terminal)};
    ck_assert_int_eq(
        finish_command(start_command(&stage, RUN(ON_REFERENCE, "--frames", "2"), around)), 0);
    char shown[1024] = "";
    size_t used = 0;
    for (ssize_t got; (got = read(terminal, shown + used, sizeof shown - 1 - used)) > 0;)
        used += (size_t)got;
    ASSERT_CONTAINS(shown, "#...............] frame 1/2, ");
    ASSERT_CONTAINS(shown, " left");
    close(terminal);
}
END_TEST

START_TEST(validate_passes_the_built_in_kernels)
{
    struct stage stage = stage_scene(SCENE(CLOTH(", 'pins': [{'vertices': [0, 3]}]")));
    assert_ends(&stage, WORDS("validate", "scene.json", "--frames", "3"), plain, 0, "");
    assert_says(&stage, "stdout", "3 of 3 frames");
    assert_says(&stage, "stdout", "  ok\n");
    assert_says(&stage, "stdout", "  not reached\n");
}
END_TEST

START_TEST(crossings_that_remain_are_measured_and_noticed)
{
    struct stage stage = stage_scene(SCENE(
        CLOTH(", 'pins': [{'vertices': [0, 1, 2, 3]}]") "," COLLIDER(", 'mesh': 'spike.obj'")));
    /* Two of its edges pass through the pinned quad, which cannot get away. */
    write_text(path_in(stage.folder.text, "spike.obj").text,
               "v .5 -1 .1\nv .4 1 .1\nv .6 1 .1\nf 1 2 3\n");
    assert_ends(&stage, RUN(ON_REFERENCE, "--measure", "--frames=3", "--every=2"), plain, 0,
                "still has 2 crossings");
    json_t *report = read_report(&stage);
    ck_assert(number_in(report, "crossings") == 2 && number_in(report, "crossings_max") == 2);
    const json_t *rows = json_object_get(report, "measures"), *last = json_array_get(rows, 2);
    ck_assert(json_array_size(rows) == 3 && number_in(last, "frame") == 3);
    ck_assert(number_in(last, "cloth_crossings") == 0 &&
              number_in(last, "collider_crossings") == 2);
    const json_t *strain = json_object_get(json_object_get(last, "strain"), "cape");
    ck_assert(number_in(strain, "median") == 0 && number_in(strain, "max") > 0);
    json_decref(report);
}
END_TEST

START_TEST(inspect_names_a_fault_in_text_and_in_json)
{
    struct stage stage = stage_scene("");
    write_text(path_in(stage.folder.text, "big.obj").text,
               "v 0 0 0\nv 900 0 0\nv 0 900 0\nv 1 1 1\nf 1 2 3\n");
    assert_ends(&stage, WORDS("inspect", "big.obj"), without_opencl, 0, NULL);
    assert_says(&stage, "stdout", "likely in mm: use \"units\": \"mm\", or \"scale\": 0.001");
    assert_says(&stage, "stdout", "no face uses: 1\n  First: vertex 3.");
    assert_ends(&stage, WORDS("inspect", "--json", "big.obj"), without_opencl, 0, NULL);
    json_t *json = json_load_file(path_in(stage.folder.text, "stdout").text, 0, NULL);
    const json_t *faults = json_object_get(json, "faults");
    ck_assert(number_in(json_object_get(faults, "unused_vertices"), "count") == 1);
    ck_assert(number_in(json, "vertices") == 4 && number_in(json, "scale") == 0.001);
    json_decref(json);
}
END_TEST

START_TEST(help_and_version_go_to_standard_output)
{
    struct stage stage = stage_scene("");
    assert_ends(&stage, WORDS("--help"), plain, 0, NULL);
    assert_says(&stage, "stdout", "\n  validate        compare");
    assert_ends(&stage, WORDS("run", "scene.json", "--help"), plain, 0, NULL);
    assert_says(&stage, "stdout", "Usage: tulle run SCENE.json -o DIR [OPTION...]");
    assert_says(&stage, "stdout", "Examples:\n  tulle run ");
    assert_ends(&stage, WORDS("help", "render"), plain, 0, NULL);
    assert_says(&stage, "stdout", "--passes N");
    assert_ends(&stage, WORDS("--version"), plain, 0, NULL);
    assert_says(&stage, "stdout", tulle_version());
}
END_TEST

START_TEST(batch_hands_its_arguments_to_the_python_program_or_says_where_that_is)
{
    struct stage stage = stage_scene("");
    ck_assert_int_eq(setenv("PATH", stage.folder.text, 1), 0);
    assert_ends(&stage, WORDS("batch", "list.txt"), plain, 1, "`batch` extra");
    struct path program = path_in(stage.folder.text, "tulle-batch");
    write_text(program.text, "#!/bin/sh\nprintf '<%s>' \"$@\"\nexit 7\n");
    ck_assert_int_eq(chmod(program.text, 0700), 0);
    assert_ends(&stage, WORDS("batch", "a b", "--", "-x"), plain, 7, NULL);
    assert_says(&stage, "stdout", "<a b><--><-x>");
    assert_ends(&stage, WORDS("batch", "sweep", "-h"), plain, 7, NULL);
    assert_says(&stage, "stdout", "<sweep><-h>");
    assert_ends(&stage, WORDS("help", "batch"), plain, 7, NULL);
    assert_says(&stage, "stdout", "<--help>");
}
END_TEST

START_TEST(the_page_of_attributes_is_current)
{
    struct stage stage = stage_scene("");
    assert_ends(&stage, WORDS("attributes"), plain, 0, NULL);
    char *printed = read_text(path_in(stage.folder.text, "stdout").text, NULL);
    char *page = read_text(source_path("docs/reference/attributes.md").text, NULL);
    ck_assert_msg(strcmp(printed, page) == 0,
                  "run `tulle attributes > docs/reference/attributes.md`");
    free(printed);
    free(page);
}
END_TEST

Suite *command_line_suite(void)
{
    Suite *suite = suite_create("command_line");
    TCase *tests = add_case(suite, "cli", NULL);
    tcase_add_test(tests, a_run_is_silent_on_standard_error_and_obeys_its_options);
    tcase_add_test(tests, bad_usage_exits_2_and_writes_nothing);
    tcase_add_test(tests, a_bad_scene_exits_2_and_writes_nothing);
    tcase_add_test(tests, a_drape_exits_1_by_the_scenes_own_limits_and_warns_by_the_defaults);
    tcase_add_test(tests, a_fit_map_has_scaled_channels_and_says_when_it_is_rough);
    tcase_add_test(tests, a_blow_up_exits_1_names_frame_and_object_and_keeps_the_frames);
    tcase_add_test(tests, a_stopped_run_completes_its_cache_and_can_be_resumed);
    tcase_add_test(tests, init_plays_the_clip_of_a_rigged_figure);
    tcase_add_test(tests, a_seam_that_stays_open_is_written_until_a_run_closes_it);
    tcase_add_test(tests, init_writes_a_scene_that_runs_and_never_replaces_one);
    tcase_add_test(tests, the_schema_describes_every_key);
    tcase_add_test(tests, a_terminal_shows_progress_and_the_time_left);
    tcase_add_test(tests, validate_passes_the_built_in_kernels);
    tcase_add_test(tests, crossings_that_remain_are_measured_and_noticed);
    tcase_add_test(tests, inspect_names_a_fault_in_text_and_in_json);
    tcase_add_test(tests, help_and_version_go_to_standard_output);
    tcase_add_test(tests, batch_hands_its_arguments_to_the_python_program_or_says_where_that_is);
    tcase_add_test(tests, the_page_of_attributes_is_current);
    return suite;
}
