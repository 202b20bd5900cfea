#include "solver/device/opencl/source.h"
#include "tests/solver/device/probe_support.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

static tulle_status create_from(const char *folder, tulle_error *error)
{
    tulle_world_def world = {.device = TULLE_DEVICE_AUTO, .kernel_folder = folder};
    struct backend *backend;
    TRY(probe_create(&world, &backend, error));
    tulle_status status =
        backend->calls->launch(backend, PROBE_ADD, 1, &(struct launch){.dry_run = 1}, error);
    if (status == TULLE_OK)
        status = backend->calls->finish(backend, error);
    backend->calls->destroy(backend);
    return status;
}

START_TEST(each_file_is_included_once_and_keeps_its_line_numbers)
{
    struct path folder =
        folder_with_program("#include \"kernels/a.h\"\n # include \"kernels/a.h\"\nend");
    write_text(path_in(folder.text, "a.h").text, "#include \"kernels/modules.def\"\nmiddle\n");
    tulle_error error;
    char *source;
    ASSERT_OK(tl_kernel_source(folder.text, "kernels/modules.def", &source, &error));
    ck_assert_str_eq(source, "#line 1 \"kernels/modules.def\"\n#line 1 \"kernels/a.h\"\n\nmiddle\n"
                             "#line 2 \"kernels/modules.def\"\n\nend\n");
    free(source);
}
END_TEST

START_TEST(a_missing_folder_or_file_is_bad_input)
{
    struct path folder = folder_with_program("\n#include \"kernels/absent.h\"\n");
    tulle_error error;
    ASSERT_FAILS(create_from(folder.text, &error), TULLE_BAD_INPUT,
                 "kernels/modules.def:2: there is no kernels/absent.h");
    ASSERT_FAILS(create_from(path_in(folder.text, "nowhere").text, &error), TULLE_BAD_INPUT,
                 "nowhere");
}
END_TEST

#define OTHER_KERNELS "\nKERNEL(item_shape) {}\nKERNEL(group_shape) {}\n"

START_TEST(a_kernel_without_a_body_is_bad_input)
{
    tulle_error error;
    ASSERT_FAILS(create_from(folder_with_program("KERNEL(addition) {}" OTHER_KERNELS).text, &error),
                 TULLE_BAD_INPUT, "KERNEL(add)");
}
END_TEST

START_TEST(only_the_file_of_a_launched_kernel_is_compiled)
{
    struct path folder =
        folder_with_program("#include \"kernels/a.cl\"\n#error unused" OTHER_KERNELS);
    write_text(path_in(folder.text, "a.cl").text,
               "#include \"kernels/launch/work.h\"\nKERNEL(add) {}\n");
    tulle_error error;
    ASSERT_OK(create_from(folder.text, &error));
}
END_TEST

START_TEST(a_build_failure_carries_the_compilers_log)
{
    struct path folder = folder_with_program(
        "#include \"kernels/launch/work.h\"\nKERNEL(add) { oops; }" OTHER_KERNELS);
    tulle_error error;
    ASSERT_FAILS(create_from(folder.text, &error), TULLE_DEVICE_FAILED, "oops");
    ASSERT_CONTAINS(error.message, "kernels/modules.def");
}
END_TEST

START_TEST(a_failed_call_names_itself_the_kernel_and_the_device)
{
    tulle_error error;
    tulle_device_info device = {.size = sizeof device};
    ASSERT_OK(tulle_device_describe(TULLE_DEVICE_AUTO, &device, &error));
    struct path folder = probe_folder();
    ck_assert_int_eq(mkdir(path_in(folder.text, "launch").text, 0700), 0);
    write_text(path_in(folder.text, "launch/entries.cl").text, "kernel void other(int a) {}");
    ASSERT_FAILS(create_from(folder.text, &error), TULLE_DEVICE_FAILED,
                 "clCreateKernel failed for add");
    ASSERT_CONTAINS(error.message, device.name);
    ASSERT_CONTAINS(error.message, "CL_INVALID_KERNEL_NAME");
}
END_TEST

static bool is_cached(const tulle_program *program, void *context)
{
    const tulle_device_info *device = &((struct backend *)context)->device;
    struct pool pool = {0};
    size_t size;
    bool was_built =
        tl_cache_load(&pool, tl_cache_key(device, program->options, program->source), &size);
    tl_pool_free(&pool);
    return was_built;
}

START_TEST(a_listed_program_has_the_text_and_options_that_the_device_built)
{
    setenv("TULLE_CACHE", temp_folder().text, 1);
    struct path folder = probe_folder();
    tulle_world_def world = {
        .device = TULLE_DEVICE_AUTO, .lanes = _i, .kernel_folder = folder.text};
    struct backend_def def = probe_def(&world);
    struct backend *backend = probe_open(_i, false);
    tulle_error error;
    ASSERT_FAILS(tl_opencl_visit(&def, NULL, is_cached, backend, &error), TULLE_STOPPED, "modules");
    probe_exercise(backend);
    ASSERT_OK(tl_opencl_visit(&def, NULL, is_cached, backend, &error));
    backend->calls->destroy(backend);
}
END_TEST

START_TEST(programs_that_two_processes_compiled_ahead_are_cached)
{
    static const char *const names[] = {"linear-solution",
                                        "cutting-prefix_sum",
                                        "implicit-bdf2",
                                        "linear-matrix",
                                        "constraints-velocity_limits",
                                        "collision-response-contact_cache",
                                        NULL};
    setenv("TULLE_CACHE", temp_folder().text, 1);
    setenv("TULLE_COMPILER", BUILD_FOLDER "/tulle", 1);
    tulle_error error;
    ASSERT_OK(tulle_compile_programs(NULL, names, &error));
    glob_t found;
    ck_assert_int_eq(glob(path_in(getenv("TULLE_CACHE"), "*.bin").text, 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, COUNT_OF(names) - 1);
    globfree(&found);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
    ASSERT_FAILS(tulle_compile_programs(NULL, (const char *[]){"nothing", NULL}, &error),
                 TULLE_BAD_INPUT, "nothing");
}
END_TEST

static bool opens_from_cache(int lanes)
{
    struct backend *backend = probe_open(lanes, false);
    probe_exercise(backend);
    bool cached = opencl_of(backend)->compiled == 0;
    backend->calls->destroy(backend);
    return cached;
}

static struct path only_file_in(const char *folder)
{
    glob_t found;
    ck_assert_int_eq(glob(path_in(folder, "*").text, 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    struct path path = path_in(folder, strrchr(found.gl_pathv[0], '/') + 1);
    globfree(&found);
    return path;
}

START_TEST(a_second_build_comes_from_the_cache_unless_its_options_differ)
{
    setenv("TULLE_CACHE", temp_folder().text, 1);
    ck_assert(!opens_from_cache(1));
    ck_assert(opens_from_cache(1));
    ck_assert(!opens_from_cache(4));
}
END_TEST

START_TEST(a_damaged_entry_is_rebuilt_and_replaced)
{
    struct path cache = temp_folder();
    setenv("TULLE_CACHE", cache.text, 1);
    ck_assert(!opens_from_cache(4));
    write_text(only_file_in(cache.text).text, "this was once a binary");
    ck_assert(!opens_from_cache(4));
    ck_assert(opens_from_cache(4));
}
END_TEST

START_TEST(a_cache_that_cannot_be_written_is_ignored)
{
    struct path file = path_in(temp_folder().text, "file");
    write_text(file.text, "");
    setenv("TULLE_CACHE", path_in(file.text, "cache").text, 1);
    ck_assert(!opens_from_cache(4));
    ck_assert(!opens_from_cache(4));
}
END_TEST

START_TEST(the_key_follows_the_device_the_driver_and_the_source)
{
    tulle_device_info device = {.name = "a", .driver = "1"};
    tulle_device_info other = {.name = "b", .driver = "1"}, newer = {.name = "a", .driver = "2"};
    uint64_t key = tl_cache_key(&device, "-DA", "source").low;
    ck_assert(key == tl_cache_key(&device, "-DA", "source").low);
    ck_assert(key != tl_cache_key(&other, "-DA", "source").low);
    ck_assert(key != tl_cache_key(&newer, "-DA", "source").low);
    ck_assert(key != tl_cache_key(&device, "-DA", "source;").low);
}
END_TEST

START_TEST(the_cache_falls_back_to_the_xdg_folder_and_then_the_home_folder)
{
    struct path xdg = temp_folder(), home = temp_folder();
    const unsigned char binary[] = "binary";
    unsetenv("TULLE_CACHE");
    setenv("XDG_CACHE_HOME", xdg.text, 1);
    setenv("HOME", home.text, 1);
    tl_cache_store((struct cache_key){1, 2}, binary, sizeof binary);
    ASSERT_CONTAINS(only_file_in(path_in(xdg.text, "tulle").text).text, "2.bin");
    setenv("XDG_CACHE_HOME", "", 1);
    tl_cache_store((struct cache_key){1, 3}, binary, sizeof binary);
    ASSERT_CONTAINS(only_file_in(path_in(home.text, ".cache/tulle").text).text, "3.bin");
}
END_TEST

START_TEST(only_a_marked_program_on_a_device_that_has_them_asks_for_more_registers)
{
    bool has_them = _i & 1, is_marked = _i & 2;
    struct opencl cl = {.device.has_large_register_file = has_them, .kernel_options = ""};
    char options[MOST_OPTIONS];
    tulle_error error;
    ASSERT_OK(tl_cl_options(&cl, is_marked ? "#define MANY_REGISTERS\n" : "", options, &error));
    ck_assert((strstr(options, "256-GRF") != NULL) == (has_them && is_marked));
}
END_TEST

Suite *opencl_program_suite(void)
{
    Suite *suite = suite_create("opencl_program");
    TCase *source = add_case(suite, "source", NULL);
    tcase_add_test(source, each_file_is_included_once_and_keeps_its_line_numbers);
    tcase_add_test(source, a_missing_folder_or_file_is_bad_input);
    tcase_add_test(source, a_kernel_without_a_body_is_bad_input);
    tcase_add_test(source, only_the_file_of_a_launched_kernel_is_compiled);
    tcase_add_test(source, a_build_failure_carries_the_compilers_log);
    tcase_add_test(source, a_failed_call_names_itself_the_kernel_and_the_device);
    tcase_add_loop_test(
        source, only_a_marked_program_on_a_device_that_has_them_asks_for_more_registers, 0, 4);
    TCase *cache = add_case(suite, "cache", NULL);
    tcase_add_loop_test(cache, a_listed_program_has_the_text_and_options_that_the_device_built, 0,
                        2);
    tcase_add_test(cache, a_second_build_comes_from_the_cache_unless_its_options_differ);
    tcase_add_test(add_case(suite, "ahead", "slow"),
                   programs_that_two_processes_compiled_ahead_are_cached);
    tcase_add_test(cache, a_damaged_entry_is_rebuilt_and_replaced);
    tcase_add_test(cache, a_cache_that_cannot_be_written_is_ignored);
    tcase_add_test(cache, the_key_follows_the_device_the_driver_and_the_source);
    tcase_add_test(cache, the_cache_falls_back_to_the_xdg_folder_and_then_the_home_folder);
    return suite;
}
