#include "bench/scenes.h"
#include "tests/support.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <tulle/tuning.h>
#include <unistd.h>

/* Runs `tulle bench` with `words`, which end with NULL. Returns all that it printed. */
static char *bench(int wanted_exit, const char *const *words)
{
    const char *argv[24] = {command_path(), "bench"};
    for (size_t i = 0; words[i]; i++)
        argv[2 + i] = words[i];
    struct path log = path_in(temp_folder().text, "printed");
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        if (freopen(log.text, "w", stdout) && dup2(STDOUT_FILENO, STDERR_FILENO) >= 0)
            execv(argv[0], (char *const *)argv);
        _exit(127);
    }
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child);
    char *printed = read_text(log.text, NULL);
    ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == wanted_exit, "status %#x: %.1000s",
                  (unsigned)status, printed);
    return printed;
}

#define BENCH(wanted_exit, ...) bench(wanted_exit, (const char *const[]){__VA_ARGS__, NULL})

static double number(const json_t *object, const char *key)
{
    ck_assert_msg(json_is_number(json_object_get(object, key)), "no number %s", key);
    return json_number_value(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key)
{
    ck_assert_msg(json_is_string(json_object_get(object, key)), "no string %s", key);
    return json_string_value(json_object_get(object, key));
}

static void assert_kernels_account_for_launches(const json_t *scene)
{
    const json_t *kernels = json_object_get(scene, "kernels");
    double launches = 0, ms = 0;
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        launches += number(json_array_get(kernels, i), "launches_per_frame");
        ck_assert_double_ge(number(json_array_get(kernels, i), "gb_per_s"), 0);
        ms += number(json_array_get(kernels, i), "ms_per_frame");
    }
    ck_assert(launches > 0 && ms > 0);
    ck_assert_double_eq_tol(launches, number(scene, "launches_per_frame"), 1e-4 * launches);
}

START_TEST(every_scene_reports_kernels_that_account_for_its_launches)
{
    char *printed = BENCH(0, "--frames", "2", "--size=24", "--runs=1", "--json");
    json_t *json = json_loads(printed, 0, NULL);
    ck_assert_msg(json, "not JSON: %.1000s", printed);
    ck_assert_str_eq(text(json, "backend"), "opencl");
    const json_t *scenes = json_object_get(json, "scenes");
    ck_assert_uint_eq(json_array_size(scenes), BENCH_SCENE_COUNT);
    for (size_t i = 0; i < BENCH_SCENE_COUNT; i++) {
        const json_t *scene = json_array_get(scenes, i);
        ck_assert_double_gt(number(scene, "ms_per_frame"), 0);
        ck_assert_double_ge(number(scene, "host_waits_per_frame"), 1);
        ck_assert_double_eq_tol(number(scene, "launches_per_substep") *
                                    number(scene, "substeps_per_frame") /
                                    number(scene, "launches_per_frame"),
                                1, 1e-4);
        ck_assert_double_eq(number(scene, "crossings"), 0);
        assert_kernels_account_for_launches(scene);
        if (strcmp(text(scene, "name"), "cut") == 0)
            ck_assert_double_eq(number(json_object_get(scene, "cut"), "tetrahedra"), 6 * 5 * 5 * 5);
    }
    json_decref(json);
    free(printed);
}
END_TEST

START_TEST(a_blades_frames_are_compared_once_it_has_both_advanced_and_rested)
{
    char *printed = BENCH(0, "slash", "--frames", _i ? "8" : "7", "--size=24", "--runs=1",
                          "--device=reference", "--json");
    json_t *json = json_loads(printed, 0, NULL);
    const json_t *blade =
        json_object_get(json_array_get(json_object_get(json, "scenes"), 0), "blade");
    ck_assert(_i ? json_is_object(blade) : json_is_null(blade));
    if (_i) {
        ck_assert_double_eq(number(blade, "tetrahedra"), 6 * 5 * 5);
        ck_assert_double_eq_tol(number(blade, "ratio") * number(blade, "resting_ms") /
                                    number(blade, "advancing_ms"),
                                1, 1e-4);
    }
    json_decref(json);
    free(printed);
}
END_TEST

START_TEST(the_table_and_the_file_name_the_device_and_only_the_chosen_scene)
{
    struct path file = path_in(temp_folder().text, "bench.json");
    char *printed = BENCH(0, "--frames", "1", "--runs=1", "drape", "--size", "24", "--device",
                          "reference", "-o", file.text);
    json_t *json = json_load_file(file.text, 0, NULL);
    ck_assert_str_eq(text(json, "backend"), "reference");
    const json_t *scenes = json_object_get(json, "scenes");
    ck_assert_uint_eq(json_array_size(scenes), 1);
    ck_assert_str_eq(text(json_array_get(scenes, 0), "name"), "drape");
    ck_assert(number(json_array_get(scenes, 0), "vertices") == 24 * 24);
    ASSERT_CONTAINS(printed, text(json, "device"));
    ASSERT_CONTAINS(printed, "host waits");
    json_decref(json);
    free(printed);
}
END_TEST

START_TEST(a_scene_file_runs_its_own_frames_and_gives_its_share_of_contact)
{
    struct path folder = temp_folder(), file = path_in(folder.text, "scene.json");
    write_text(path_in(folder.text, "rag.obj").text, "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    write_text(file.text, "{\"frames\": 3, \"objects\": [{\"name\": \"rag\", \"type\": \"cloth\", "
                          "\"mesh\": \"rag.obj\"}]}");
    char *printed = BENCH(0, file.text, "--device", "reference", "--json");
    json_t *json = json_loads(printed, 0, NULL);
    const json_t *scene = json_array_get(json_object_get(json, "scenes"), 0);
    ck_assert(number(scene, "frames") == 3 && number(scene, "vertices") == 3);
    ck_assert(number(scene, "contact_share") > 0 && number(scene, "contact_share") < 1);
    assert_kernels_account_for_launches(scene);
    json_decref(json);
    free(printed);
}
END_TEST

static const json_t *item(const json_t *object, const char *key, size_t index)
{
    const json_t *found = json_array_get(json_object_get(object, key), index);
    ck_assert_msg(found, "no %s[%zu]", key, index);
    return found;
}

START_TEST(swing_measures_projection_and_cotton_the_implicit_step)
{
    char *printed = BENCH(0, "swing", "cotton", "--size=24", "--frames=5", "--runs=1", "--device",
                          "reference", "--json");
    json_t *json = json_loads(printed, 0, NULL);
    const json_t *swing = item(json, "scenes", 0), *cotton = item(json, "scenes", 1);
    ck_assert(number(swing, "projection_frames") == 5 && number(swing, "implicit_frames") == 0);
    ck_assert(number(cotton, "implicit_frames") == 5 && number(cotton, "projection_frames") == 0);
    ck_assert(number(cotton, "iterations_per_frame") > 0 && number(cotton, "residual_max") > 0);
    ck_assert_double_eq(number(cotton, "frames_over_tolerance"), 0);
    json_decref(json);
    free(printed);
}
END_TEST

START_TEST(each_size_runs_at_each_count_of_substeps_and_more_substeps_stretch_less)
{
    char *printed = BENCH(0, "swing", "--size", "24,25", "--substeps", "1,6", "--frames", "10",
                          "--runs", "2", "--device", "reference", "--json");
    json_t *json = json_loads(printed, 0, NULL);
    ck_assert_double_gt(number(json, "copy_gb_per_s"), 0);
    for (size_t i = 0; i < 2; i++) {
        const json_t *few = item(json, "scenes", 2 * i), *many = item(json, "scenes", 2 * i + 1);
        ck_assert(number(few, "vertices") == (i ? 625 : 576));
        ck_assert(number(few, "substeps_per_frame") == 1 &&
                  number(many, "substeps_per_frame") == 6);
        ck_assert_double_gt(number(few, "strain"), 2 * number(many, "strain"));
        ck_assert_double_gt(number(many, "strain"), 0);
        double least = number(few, "least_ms"), most = number(few, "most_ms");
        ck_assert_double_eq_tol(number(few, "ms_per_frame") / (least + most), 0.5, 1e-4);
        ck_assert_double_eq_tol(number(few, "spread"), 2 * (most - least) / (least + most), 1e-4);
    }
    json_decref(json);
    free(printed);
}
END_TEST

START_TEST(a_comparison_judges_the_time_and_lists_what_differs)
{
    struct path file = path_in(temp_folder().text, "old.json");
    write_text(file.text,
               "{\"scenes\": [{\"name\": \"swing\", \"size\": 24, \"fixed_substeps\": 2, "
               "\"frames\": 1, \"runs\": 3, \"ms_per_frame\": 1e9, \"least_ms\": 1e9, "
               "\"crossings\": 7, \"vertices\": 576, "
               "\"kernels\": [{\"name\": \"gone\", \"ms_per_frame\": 5e8}]}]}");
    char *printed = BENCH(0, "swing", "--size=24", "--substeps=2,3", "--frames=1", "--compare",
                          file.text, "-o", file.text, "--device=reference");
    const char *changes = strstr(printed, "From the old");
    ck_assert_ptr_nonnull(changes);
    ASSERT_CONTAINS(changes, "(-100.0%), faster");
    ASSERT_CONTAINS(changes, "7 -> 0");
    ASSERT_CONTAINS(changes, "gone");
    ASSERT_CONTAINS(changes, "swing 24 at 3: no old result");
    ck_assert_ptr_null(strstr(changes, "vertices"));
    free(printed);
}
END_TEST

START_TEST(a_trace_holds_each_launch_and_a_replay_those_of_one_kernel)
{
    struct path file = path_in(temp_folder().text, "trace.json");
    char *printed = BENCH(0, "swing", "--size=24", "--substeps=3", "--frames=2", "--runs=1",
                          "--replay=advance", "--trace", file.text, "--json");
    json_t *json = json_loads(printed, 0, NULL), *trace = json_load_file(file.text, 0, NULL);
    const json_t *scene = item(json, "scenes", 0), *replay = json_object_get(scene, "replay");
    ck_assert(number(replay, "launches_per_frame") == 3 && number(replay, "frame") == 3);
    ck_assert(number(replay, "least_ms") > 0 && number(replay, "gb_per_s") > 0);
    ck_assert_str_eq(text(json_object_get(item(trace, "traceEvents", 0), "args"), "name"),
                     "swing 24 at 3");
    double spans[2] = {0}; /* frames, and launches */
    for (size_t i = 1; i < json_array_size(json_object_get(trace, "traceEvents")); i++)
        spans[number(item(trace, "traceEvents", i), "tid") > 0]++;
    ck_assert(spans[0] == 2 && spans[1] == 2 * number(scene, "launches_per_frame"));
    json_decref(json);
    json_decref(trace);
    free(printed);
}
END_TEST

START_TEST(kernels_come_from_the_folder_and_see_the_options)
{
    struct path folder = temp_folder();
    ck_assert_int_eq(mkdir(path_in(folder.text, "launch").text, 0700), 0);
    write_text(path_in(folder.text, "launch/entries.cl").text,
               "#if CHOICE == 7\n#include \"kernels/seven.h\"\n#endif\n");
    write_text(path_in(folder.text, "seven.h").text, "#error it chose seven\n");
    char *printed =
        BENCH(1, "swing", "--size=24", "--kernels", folder.text, "--kernel-options", "-DCHOICE=7");
    ASSERT_CONTAINS(printed, "it chose seven");
    free(printed);
}
END_TEST

START_TEST(a_wrong_argument_exits_2_and_names_the_cause)
{
    static const char *const cases[][3] = {
        {"swing", "toga", "swing, drape, pile, dress"},
        {"--size", "3", "24 to 1024"},
        {"--size", "small,", "not \"small,\""},
        {"--frames", "0", "--frames"},
        {"--sise", "24", "no option --sise"},
        {"--compare", "absent.json", "absent.json"},
        {"--replay=toga", "swing", "no kernel \"toga\""},
        {"--kernels=.", "--device=reference", "need an OpenCL device"},
        {"swing", "-o", "--output needs"}};
    char *printed = BENCH(2, cases[_i][0], cases[_i][1]);
    ASSERT_CONTAINS(printed, cases[_i][2]);
    free(printed);
}
END_TEST

/* Which is the fastest is up to the clock, but the next run must start from what was said. */
START_TEST(tuning_tries_each_patch_size_and_stores_what_it_says)
{
    ck_assert_int_eq(setenv("TULLE_CACHE", temp_folder().text, 1), 0);
    char *printed = BENCH(0, "--tune", "swing", "--size=24", "--frames=1", "--runs=1");
    ASSERT_CONTAINS(printed, " 256 ");
    ASSERT_CONTAINS(printed, " 4096 ");
    tulle_error error;
    tulle_world *world = NULL;
    ASSERT_OK(tulle_world_create(NULL, &world, &error));
    const tulle_work_sizes *sizes = tulle_world_sizes(world);
    ASSERT_CONTAINS(printed, sizes->patch_size == TULLE_DEFAULT_PATCH_SIZE ? "Kept" : sizes->file);
    tulle_world_destroy(world);
    free(printed);
}
END_TEST

Suite *bench_command_suite(void)
{
    Suite *suite = suite_create("bench_command");
    TCase *runs = add_case(suite, "runs", NULL);
    tcase_add_test(runs, every_scene_reports_kernels_that_account_for_its_launches);
    tcase_add_loop_test(runs, a_blades_frames_are_compared_once_it_has_both_advanced_and_rested, 0,
                        2);
    tcase_add_test(runs, the_table_and_the_file_name_the_device_and_only_the_chosen_scene);
    tcase_add_test(runs, a_scene_file_runs_its_own_frames_and_gives_its_share_of_contact);
    tcase_add_test(runs, swing_measures_projection_and_cotton_the_implicit_step);
    tcase_add_test(runs, each_size_runs_at_each_count_of_substeps_and_more_substeps_stretch_less);
    tcase_add_test(runs, a_comparison_judges_the_time_and_lists_what_differs);
    tcase_add_test(runs, a_trace_holds_each_launch_and_a_replay_those_of_one_kernel);
    tcase_add_test(runs, kernels_come_from_the_folder_and_see_the_options);
    tcase_add_loop_test(runs, a_wrong_argument_exits_2_and_names_the_cause, 0, 9);
    tcase_add_test(add_case(suite, "own_builds", "slow"),
                   tuning_tries_each_patch_size_and_stores_what_it_says);
    return suite;
}
