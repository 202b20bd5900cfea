/* Finding drivers, and what the commands say where there is none. The command inherits each test's
 * environment. OPENCL_VENDOR_PATH stands in for /etc/OpenCL/vendors. */
#include "base/pool.h"
#include "tests/cli/command_support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NVIDIA "libnvidia-opencl.so.1"

/* A stage whose folder is the library path, and holds the mock under NVIDIA's name. */
static struct stage stage_mock(void)
{
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    struct path source = source_path("tests/cli/mock_driver.c");
    struct path library = path_in(stage.folder.text, NVIDIA);
    pid_t child = fork();
    if (child == 0) {
        execlp("cc", "cc", "-shared", "-fPIC", source.text, "-o", library.text, (char *)NULL);
        _exit(1);
    }
    ck_assert_int_eq(finish_command(child), 0);
    setenv("LD_LIBRARY_PATH", stage.folder.text, 1);
    unsetenv("OCL_ICD_VENDORS");
    unsetenv("OCL_ICD_FILENAMES");
    return stage;
}

static int count_in_listing(const struct stage *stage, const char *part)
{
    char *text = read_text(path_in(stage->folder.text, "stdout").text, NULL);
    int count = 0;
    for (const char *at = text; (at = strstr(at, part)) != NULL; at++)
        count++;
    free(text);
    return count;
}

START_TEST(nvidias_library_is_used_once_with_or_without_a_vendor_file)
{
    enum { BESIDE_OTHERS, ALONE, REGISTERED };
    struct stage stage = stage_mock();
    if (_i != BESIDE_OTHERS)
        setenv("OPENCL_VENDOR_PATH", stage.folder.text, 1);
    if (_i == REGISTERED)
        write_text(path_in(stage.folder.text, "nvidia.icd").text, NVIDIA "\n");
    assert_ends(&stage, WORDS("devices"), plain, 0, NULL);
    ck_assert_int_eq(count_in_listing(&stage, "Mock GPU"), 1);
    ck_assert_int_eq(count_in_listing(&stage, "Mock GPU (auto)"), 1);
    ck_assert_int_eq(count_in_listing(&stage, "compute units") > 1, _i == BESIDE_OTHERS);
    assert_ends(&stage, WORDS("devices", "--search"), plain, 0,
                _i == REGISTERED ? "nvidia.icd names " NVIDIA ", which loads" : "no vendor file");
    assert_ends(&stage, RUN("--device", "gpu"), plain, 1,
                "clCreateContext failed on Mock GPU: CL_OUT_OF_RESOURCES");
}
END_TEST

START_TEST(a_users_choice_of_drivers_is_kept_and_the_way_to_add_nvidias_is_told)
{
    struct stage stage = stage_mock();
    assert_ends(&stage, WORDS("devices"), without_opencl, 0, "nvidia.icd with the line " NVIDIA);
    ck_assert_int_eq(count_in_listing(&stage, "Mock"), 0);
}
END_TEST

START_TEST(a_driver_that_gives_no_device_is_explained_alone_and_beside_others)
{
    static const char *const faults[][2] = {
        {"no platform", NVIDIA " loads but offers no platform"},
        {"no device", "the platform Mock has no device"},
        {"no compiler", "Mock GPU, which has no compiler"},
        {"needs the loader", "echo " NVIDIA " > /etc/OpenCL/vendors/nvidia.icd"}};
    struct stage stage = stage_mock();
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        setenv("MOCK_FAULT", faults[i][0], 1);
        unsetenv("OPENCL_VENDOR_PATH");
        assert_ends(&stage, WORDS("devices", "--search"), plain, 0, faults[i][1]);
        setenv("OPENCL_VENDOR_PATH", stage.folder.text, 1);
        assert_ends(&stage, WORDS("cook", "scene.json"), plain, 0, faults[i][1]);
    }
}
END_TEST

START_TEST(without_a_driver_devices_says_what_it_tried_and_what_to_install)
{
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    assert_ends(&stage, WORDS("devices"), without_opencl, 0, "has no .icd file");
    assert_says(&stage, "stdout", "thread (auto)");
    write_text(path_in(stage.folder.text, "gone.icd").text, "libgone.so.1\n");
    write_text(path_in(stage.folder.text, "maths.icd").text, "libm.so.6\n");
    write_text(path_in(stage.folder.text, "blank.icd").text, "");
    assert_ends(&stage, WORDS("devices"), without_opencl, 0, "no OpenCL device");
    const char *parts[] = {"gone.icd names libgone.so.1, which does not load: libgone.so.1",
                           "maths.icd names libm.so.6, which is no OpenCL driver",
                           "blank.icd names no library",
                           "OCL_ICD_VENDORS=/",
                           "pocl-opencl-icd",
                           "NVIDIA_DRIVER_CAPABILITIES"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_says(&stage, "stderr", parts[i]);
}
END_TEST

START_TEST(each_command_tells_of_a_fallback_with_its_cause)
{
    struct stage stage = stage_scene(SCENE(CLOTH("")));
    const char **commands[] = {RUN("--frames", "1"), WORDS("cook", "scene.json"),
                               WORDS("bench", "scene.json", "--frames", "1", "--runs", "1")};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_ends(&stage, commands[i], without_opencl, 0, "runs on the reference");
        assert_says(&stage, "stderr", "has no .icd file");
    }
    assert_ends(&stage, WORDS("cook", "scene.json", ON_REFERENCE), without_opencl, 0, NULL);
    assert_ends(&stage, RUN("--device", "cpu"), without_opencl, 1, "has no .icd file");
    assert_ends(&stage, WORDS("validate", "scene.json"), without_opencl, 1, "has no .icd file");
}
END_TEST

Suite *devices_command_suite(void)
{
    Suite *suite = suite_create("devices_command");
    TCase *tests = add_case(suite, "drivers", NULL);
    tcase_add_loop_test(tests, nvidias_library_is_used_once_with_or_without_a_vendor_file, 0, 3);
    tcase_add_test(tests, a_users_choice_of_drivers_is_kept_and_the_way_to_add_nvidias_is_told);
    tcase_add_test(tests, a_driver_that_gives_no_device_is_explained_alone_and_beside_others);
    tcase_add_test(tests, without_a_driver_devices_says_what_it_tried_and_what_to_install);
    tcase_add_test(tests, each_command_tells_of_a_fallback_with_its_cause);
    return suite;
}
