/* The comparison with the reference passes right kernels, and catches wrong ones. */
#include "solver/step.h"
#include "tests/solver/busy_support.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* `_i` is the lanes. */
START_TEST(every_stage_agrees_with_the_reference)
{
    tulle_error error;
    struct path path = write_busy_scene(10, 16);
    tulle_scene *scene = load_busy_scene(&path, ON_OPENCL, _i);
    tulle_world *world = tulle_scene_world(scene);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    step_frames(world, 6);
    ck_assert_ptr_nonnull(tulle_stage_error_at(world, 0));
    const tulle_stage_error *stage = NULL;
    for (size_t row = 0; (stage = tulle_stage_error_at(world, row)) != NULL; row++) {
        /* Later stages serve features that this scene lacks, and are tested with those. */
        ck_assert_msg(stage->comparisons > 0 || row > STAGE_measure, "%s was not compared",
                      stage->name);
        ck_assert_msg(stage->largest <= stage->tolerance && stage->rms <= stage->rms_tolerance,
                      "%s is off by up to %g, and %g RMS", stage->name, stage->largest, stage->rms);
    }
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(validation_leaves_the_motion_as_it_is)
{
    tulle_error error;
    struct path path = write_busy_scene(6, 8);
    tulle_scene *plain = load_busy_scene(&path, ON_OPENCL, 0);
    tulle_scene *watched = load_busy_scene(&path, ON_OPENCL, 0);
    ASSERT_OK(tulle_world_set_validation(tulle_scene_world(watched), true, &error));
    step_frames(tulle_scene_world(plain), 3);
    step_frames(tulle_scene_world(watched), 3);
    struct snapshot shot =
        take_snapshot(tulle_scene_world(plain), tulle_scene_object_at(plain, 0)->handle);
    ck_assert(matches_snapshot(tulle_scene_world(watched),
                               tulle_scene_object_at(watched, 0)->handle, &shot));
    tulle_scene_destroy(plain);
    tulle_scene_destroy(watched);
}
END_TEST

/* One wrong token each, in a file of its own. They share a build, since builds are slow. */
static const struct fault {
    const char *kernel, *file, *right, *wrong;
} faults[] = {
    {"solve_contacts", "collision/response/solve_contacts.cl",
     "vec3_add(frozen_vector(own, FROZEN_SLIP), contact.moved)", "contact.moved"},
    {"find_ccd_candidates", "collision/ccd/separating_planes.cl", "first_lanes(count) &",
     "first_lanes(min(count, LANES - 1)) &"},
    {"cut_list_edges", "cutting/mesh.h", "(int)cut_fraction(long_abs(height)",
     "CUT_WEIGHT_ONE - (int)cut_fraction(long_abs(height)"},
    {"damp_toward_fit", "damping/rigid_fit.cl", "launch->damping.share",
     "(0.9f * launch->damping.share)"},
};

static const char *const sound_kernels[] = {"find_normals", "project_elements", "find_pairs",
                                            "cut_locate", "sum_moments"};

static void plant_fault(const struct path *folder, const struct fault *fault)
{
    char *text = read_text(path_in(source_path("kernels").text, fault->file).text, NULL);
    const char *place = strstr(text, fault->right);
    ck_assert_msg(place, "%s no longer holds \"%s\"", fault->file, fault->right);
    FILE *file = fopen(path_in(folder->text, fault->file).text, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%.*s%s%s", (int)(place - text), text, fault->wrong,
            place + strlen(fault->right));
    ck_assert_int_eq(fclose(file), 0);
    free(text);
}

/* Returns what it printed on both streams. `words` start with the command's name. */
static char *run_command(const char *const *words, int expected_status)
{
    struct path log = path_in(temp_folder().text, "log");
    pid_t child = fork();
    if (child == 0) {
        int file = open(log.text, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        if (file >= 0 && dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0)
            execv(command_path(), (char *const *)words);
        _exit(127);
    }
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status));
    char *text = read_text(log.text, NULL);
    if (WEXITSTATUS(status) != expected_status)
        fputs(text, stderr);
    ck_assert_int_eq(WEXITSTATUS(status), expected_status);
    return text;
}

static void assert_verdict(const char *table, const char *kernel, const char *verdict)
{
    char start[64];
    snprintf(start, sizeof start, "\n%s ", kernel);
    const char *row = strstr(table, start);
    ck_assert_msg(row, "there is no row for %s", kernel);
    int length = (int)strcspn(++row, "\n");
    const char *found = strstr(row, verdict);
    ck_assert_msg(found && found < row + length, "this is not%s: %.*s", verdict, length, row);
}

START_TEST(the_built_in_scenes_reach_every_kernel_and_pass)
{
    char *table = run_command((const char *[]){"tulle", "validate", NULL}, 0);
    for (int kernel = 0; kernel < KERNEL_COUNT; kernel++)
        assert_verdict(table, tl_kernels[kernel].name, " ok");
    free(table);
}
END_TEST

/* This one reads the contact terms, but not their count. */
START_TEST(a_kernel_passes_when_it_alone_is_compared)
{
    char *table = run_command((const char *[]){"tulle", "validate", "contact-implicit", "--only",
                                               "sum_contact_forces", NULL},
                              0);
    assert_verdict(table, "sum_contact_forces", " ok");
    free(table);
}
END_TEST

START_TEST(the_command_names_each_wrong_kernel_and_those_not_reached)
{
    struct path kernels = temp_folder();
    static const char *const folders[] = {"collision", "collision/response", "collision/ccd",
                                          "cutting", "damping"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        ck_assert_int_eq(mkdir(path_in(kernels.text, folders[i]).text, 0700), 0);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        plant_fault(&kernels, &faults[i]);
    char *table = run_command((const char *[]){"tulle", "validate", "contact-projection",
                                               "cuts-projection", "--kernels", kernels.text, NULL},
                              1);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_verdict(table, faults[i].kernel, " FAILED");
    for (size_t i = 0; i < COUNT_OF(sound_kernels); i++)
        assert_verdict(table, sound_kernels[i], " ok");
    assert_verdict(table, "skin_poses", " not reached");
    free(table);
}
END_TEST

START_TEST(a_kernel_of_the_cutter_is_replayed)
{
    char *text = run_command((const char *[]){"tulle", "bench", "cuts-projection", "--runs=1",
                                              "--replay=cut_subdivide", NULL},
                             0);
    ck_assert_ptr_nonnull(strstr(text, " launches in "));
    ck_assert_ptr_nonnull(strstr(text, "work-groups"));
    free(text);
}
END_TEST

Suite *validation_suite(void)
{
    Suite *suite = suite_create("validation");
    TCase *quick = add_case(suite, "quick", NULL);
    tcase_add_loop_test(quick, every_stage_agrees_with_the_reference, 0, 1);
    tcase_add_test(quick, validation_leaves_the_motion_as_it_is);
    TCase *slow = add_case(suite, "own_builds", "slow");
    tcase_add_loop_test(slow, every_stage_agrees_with_the_reference, 1, 2);
    tcase_add_test(slow, the_built_in_scenes_reach_every_kernel_and_pass);
    tcase_add_test(slow, a_kernel_passes_when_it_alone_is_compared);
    tcase_add_test(slow, the_command_names_each_wrong_kernel_and_those_not_reached);
    tcase_add_test(slow, a_kernel_of_the_cutter_is_replayed);
    return suite;
}
