#include "tests/scene/output/recording_support.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void run(const struct stage *stage, tulle_output_def def, uint32_t steps,
                const char *failure)
{
    tulle_error error;
    tulle_scene *scene = load_on_reference(stage);
    tulle_output *output = NULL;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ASSERT_OK(tulle_output_write(output, &error));
    for (uint32_t i = 0; i < steps; i++) {
        ASSERT_OK(tulle_scene_step(scene, &error));
        ASSERT_OK(tulle_output_write(output, &error));
    }
    ASSERT_OK(tulle_output_close(output, failure, &error));
    tulle_scene_destroy(scene);
}

static void assert_holds(const char *folder, const char *names)
{
    struct path list = list_folder(folder);
    ck_assert_str_eq(list.text, names);
}

START_TEST(the_start_each_multiple_and_the_last_frame_are_written)
{
    struct stage stage =
        stage_scene(SCENE(CLOTH("") "," COLLIDER(", 'mesh': 'flag.obj', 'translate': [0, 9, 0]")));
    struct path deep = path_in(stage.out.text, "a/b/");
    tulle_output_def def = output_to(deep.text, "obj", 3);
    def.every = 2;
    run(&stage, def, 5, NULL);
    assert_holds(deep.text, "cape_0000.obj cape_0002.obj cape_0003.obj report.json ");
    char *input = read_text(path_in(stage.folder.text, "flag.obj").text, NULL);
    char *start = read_text(path_in(deep.text, "cape_0000.obj").text, NULL);
    ck_assert_str_eq(start, input);
    free(input);
    free(start);
}
END_TEST

START_TEST(a_scene_without_cloth_writes_the_collider_that_asks)
{
    struct stage stage = stage_scene("{'fps': 1, 'objects': [" COLLIDER(
        ", 'mesh': 'flag.obj', 'output': true,"
        "'keys': [{'time': 0}, {'time': 2, 'translate': [0, 3, 0]}]") "]}");
    run(&stage, output_to(stage.out.text, "obj", 1), 1, NULL);
    char *frame = read_text(path_in(stage.out.text, "body_0001.obj").text, NULL);
    ASSERT_CONTAINS(frame, "v 2 1.5 0.5\n");
    free(frame);
}
END_TEST

START_TEST(a_new_run_removes_the_old_frames_and_nothing_else)
{
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    run(&stage, output_to(stage.out.text, "obj", 3), 3, NULL);
    static const char *const others[] = {"cape.obj", "cape.pc2", "cape_01.obj", "cape_20240131.obj",
                                         "hat_0002.obj"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        write_text(path_in(stage.out.text, others[i]).text, "");
    run(&stage, output_to(stage.out.text, "obj", 0), 0, NULL);
    assert_holds(stage.out.text, "cape.obj cape.pc2 cape_0000.obj cape_01.obj cape_20240131.obj "
                                 "hat_0002.obj report.json ");
}
END_TEST

START_TEST(an_earlier_runs_other_objects_and_formats_go_too_even_after_a_kill)
{
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    run(&stage, output_to(stage.out.text, "obj,mc", 1), 1, NULL);
    write_text(stage.scene.text, "{\"objects\": [{\"name\": \"hat\", \"type\": \"cloth\", "
                                 "\"mesh\": \"flag.obj\"}]}");
    pid_t child = fork();
    if (child == 0) {
        tulle_output *output =
            record_until(load_on_reference(&stage), output_to(stage.out.text, "ply,usd", 9), 1);
        _exit((int)tulle_output_sync(output, NULL));
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    assert_holds(stage.out.text, "hat.usd.part hat_0000.ply hat_0001.ply ");
    run(&stage, output_to(stage.out.text, "pc2", 0), 0, NULL);
    assert_holds(stage.out.text, "hat.pc2 report.json ");
}
END_TEST

START_TEST(output_never_replaces_an_input)
{
    tulle_error error;
    struct stage stage = stage_scene(SCENE("{'name': 'flag', 'type': 'collider', 'output': true,"
                                           "'mesh': 'flag.obj', 'animation': 'flag.pc2'}"));
    stage_animation(&stage, 1, (float[]){0}, 1);
    tulle_scene *scene = load_on_reference(&stage);
    tulle_output *output = NULL;
    tulle_output_def def = output_to(stage.folder.text, "pc2", 1);
    def.overwrite = true;
    ASSERT_FAILS(tulle_output_open(scene, &def, &output, &error), TULLE_BAD_INPUT,
                 "flag.pc2 is an input");
    assert_holds(stage.folder.text, "flag.obj flag.pc2 scene.json ");
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_frame_that_was_skipped_is_an_error)
{
    tulle_error error;
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    tulle_scene *scene = load_on_reference(&stage);
    tulle_output *output = NULL;
    tulle_output_def def = output_to(stage.out.text, "mdd", 3);
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ASSERT_OK(tulle_scene_step(scene, &error));
    ASSERT_FAILS(tulle_output_write(output, &error), TULLE_BAD_INPUT, "frame 0 was due");
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(the_report_counts_what_ran_and_says_why_it_stopped)
{
    struct stage stage = stage_scene("{'solver': {'substeps': 7}, 'objects': [" CLOTH("") "]}");
    run(&stage, output_to(stage.out.text, "pc2", 9), 2, "bad \xFF byte");
    assert_holds(stage.out.text, "cape.pc2 report.json ");
    json_t *report = read_report(&stage);
    ck_assert_str_eq(json_string_value(json_object_get(report, "backend")), "reference");
    ck_assert_str_eq(json_string_value(json_object_get(report, "failure")), "bad ? byte");
    ck_assert(number_in(report, "tulle") == 1 && number_in(report, "frames") == 2);
    ck_assert(number_in(report, "substeps") == 7 && number_in(report, "substeps_min") == 7);
    ck_assert(number_in(report, "setup_ms") > 0 && number_in(report, "solve_ms_per_frame") > 0);
    json_decref(report);
}
END_TEST

START_TEST(the_report_has_the_notices_and_the_files)
{
    struct stage stage = stage_scene("{'units': 'mm', 'objects': [" CLOTH("") "]}");
    run(&stage, output_to(stage.out.text, "pc2", 0), 0, NULL);
    json_t *report = read_report(&stage);
    const char *notice = NULL, *name = NULL;
    int bytes = 0;
    ck_assert_int_eq(json_unpack(report, "{s:[s!], s:[{s:s, s:i}!]}", "notices", &notice, "files",
                                 "name", &name, "bytes", &bytes),
                     0);
    ASSERT_CONTAINS(notice, "\"cape\" is 2 mm across");
    ck_assert(strcmp(name, "cape.pc2") == 0 && bytes == 32 + 5 * 12);
    json_decref(report);
}
END_TEST

#define HUNG CLOTH(", 'pins': [{'vertices': [0]}]")
#define FLOOR COLLIDER(", 'plane': {'point': [0, -0.03, 0], 'normal': [0, 1, 0]}")

static const struct {
    const char *scene;
    int implicit_frames;
    const char *notice; /* or NULL */
} methods[] = {
    {SCENE(HUNG), 8, NULL},
    {"{'solver': {'method': 'projection'}, 'objects': [" HUNG "]}", 0, NULL},
    {SCENE(FLOOR), 0, NULL},
    {SCENE(CLOTH("") "," FLOOR), 8, NULL},
    {SCENE(CLOTH(", 'stickiness': 0.5") "," FLOOR), 8, NULL},
    {"{'solver': {'substeps': 7}, 'objects': [" HUNG "]}", 0, "used projection in 8 of 8 frames"},
};

START_TEST(the_report_counts_each_methods_frames_and_tells_when_auto_used_projection)
{
    struct stage stage = stage_scene(methods[_i].scene);
    run(&stage, output_to(stage.out.text, "pc2", 8), 8, NULL);
    json_t *report = read_report(&stage), *notices = json_object_get(report, "notices");
    ck_assert_double_eq(number_in(report, "implicit_frames"), methods[_i].implicit_frames);
    ck_assert_double_eq(number_in(report, "projection_frames"), 8 - methods[_i].implicit_frames);
    ck_assert_double_eq(number_in(report, "frames_over_tolerance"), 0);
    ck_assert_uint_eq(json_array_size(notices), methods[_i].notice != NULL);
    if (methods[_i].notice)
        ASSERT_CONTAINS(json_string_value(json_array_get(notices, 0)), methods[_i].notice);
    json_decref(report);
}
END_TEST

static json_t *report_of_legs(const struct stage *stage, uint32_t leg, uint32_t frames)
{
    tulle_error error;
    tulle_output_def def = output_to(stage->out.text, "obj", frames);
    def.checkpoint_every = leg;
    for (uint32_t last = leg; last <= frames; last += leg) {
        tulle_scene *scene = load_on_reference(stage);
        ASSERT_OK(tulle_output_close(record_until(scene, def, last), NULL, &error));
        tulle_scene_destroy(scene);
        def.resume = true;
    }
    return read_report(stage);
}

START_TEST(a_missed_tolerance_is_told_and_a_resumed_run_reports_the_same)
{
    static const char *const scenes[] = {
        "{'fps': 1, 'solver': {'method': 'implicit', 'max_substeps': 1}, 'objects': [" HUNG "]}",
        "{'fps': 1, 'solver': {'method': 'projection', 'max_substeps': 1}, 'objects': [" HUNG "]}"};
    static const char *const keys[] = {"implicit_frames",       "projection_frames",
                                       "iterations_per_frame",  "residual_max",
                                       "frames_over_tolerance", "notices"};
    struct stage stage = stage_scene(scenes[_i]);
    json_t *whole = report_of_legs(&stage, 4, 4), *resumed = report_of_legs(&stage, 1, 4);
    ck_assert_double_eq(number_in(resumed, "resumed_from"), 3);
    ck_assert_double_gt(number_in(whole, "frames_over_tolerance"), 0);
    ck_assert_int_eq(number_in(whole, "residual_max") > 0, _i == 0);
    ck_assert_int_eq(number_in(whole, "iterations_per_frame") > 0, _i == 0);
    ASSERT_CONTAINS(json_string_value(json_array_get(json_object_get(whole, "notices"), 0)),
                    "did not reach its tolerance");
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        ck_assert_msg(
            json_equal(json_object_get(whole, keys[i]), json_object_get(resumed, keys[i])),
            "%s differs", keys[i]);
    json_decref(whole);
    json_decref(resumed);
}
END_TEST

Suite *scene_output_suite(void)
{
    Suite *suite = suite_create("scene_output");
    TCase *tests = add_case(suite, "scene", NULL);
    tcase_add_test(tests, the_start_each_multiple_and_the_last_frame_are_written);
    tcase_add_test(tests, a_scene_without_cloth_writes_the_collider_that_asks);
    tcase_add_test(tests, a_new_run_removes_the_old_frames_and_nothing_else);
    tcase_add_test(tests, an_earlier_runs_other_objects_and_formats_go_too_even_after_a_kill);
    tcase_add_test(tests, output_never_replaces_an_input);
    tcase_add_test(tests, a_frame_that_was_skipped_is_an_error);
    tcase_add_test(tests, the_report_counts_what_ran_and_says_why_it_stopped);
    tcase_add_test(tests, the_report_has_the_notices_and_the_files);
    tcase_add_loop_test(tests,
                        the_report_counts_each_methods_frames_and_tells_when_auto_used_projection,
                        0, sizeof methods / sizeof *methods);
    tcase_add_loop_test(tests, a_missed_tolerance_is_told_and_a_resumed_run_reports_the_same, 0, 2);
    return suite;
}
