/* Each call is made again after a fault, so one run meets a fault at every place. Under the
 * sanitizers this also shows that no way out leaks. */
#include "tests/faults/injection_support.h"
#include "tests/scene/story_support.h"
#include "tests/world/world_support.h"

#include <stdlib.h>

enum { FRAMES = 8 };

static int faults_reported;

/* Whether a call failed, which only a fault may make it do, and then it must say so. */
static bool struck(tulle_status status, const tulle_error *error)
{
    disarm_fault();
    if (status == TULLE_OK)
        return false;
    ck_assert_msg(faults_injected() > faults_reported, "without a fault: %s", error->message);
    faults_reported = faults_injected();
    ck_assert_msg(
        status != TULLE_BAD_INPUT && status != TULLE_NOT_FINITE &&
            (strstr(error->message, "memory") || strstr(error->message, "CL_OUT_OF_RESOURCES")),
        "status %d: %s", (int)status, error->message);
    return true;
}

#define FAILS(call) (arm_fault(), struck(call, &error))
#define UNTIL_DONE(call) while (FAILS(call))

static tulle_scene *load(const struct stage *stage, int backend)
{
    tulle_error error;
    tulle_world_def def = tulle_default_world_def();
    def.device = backend == ON_REFERENCE ? TULLE_DEVICE_REFERENCE : TULLE_DEVICE_AUTO;
    tulle_scene *scene = NULL;
    UNTIL_DONE(tulle_scene_load(stage->scene.text, &def, &scene, &error))
    ck_assert_ptr_null(scene);
    UNTIL_DONE(tulle_world_prepare(tulle_scene_world(scene), &error))
    {
    }
    return scene;
}

static v3 first_vertex(tulle_scene *scene)
{
    return position_of(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle, 1);
}

static v3 play(const struct stage *stage, int backend)
{
    tulle_error error;
    tulle_scene *scene = load(stage, backend);
    tulle_state *state = NULL;
    UNTIL_DONE(tulle_state_save(tulle_scene_world(scene), &state, &error))
    {
    }
    while (tulle_scene_frame(scene) < FRAMES)
        (void)FAILS(tulle_scene_step(scene, &error));
    v3 end = first_vertex(scene);
    UNTIL_DONE(tulle_state_restore(tulle_scene_world(scene), state, &error))
    {
    }
    tulle_state_destroy(state);
    tulle_scene_destroy(scene);
    return end;
}

static void play_until_calm(int story, int backend)
{
    struct stage stage = stage_story(story);
    v3 struck_end = play(&stage, backend), end = struck_end;
    for (int before = -1; before != faults_injected();) {
        before = faults_injected();
        end = play(&stage, backend);
    }
    /* A step that failed among its events, cuts or tears has done some of them. So a sheet may
     * still be whole, where the other run's has torn and fallen. One that failed to read its tools
     * has lost that frame's slip of a thread. */
    bool whole_steps = story != STORY_CUTS && story != STORY_TEARS && story != STORY_BLADES &&
                       story != STORY_TOOLS;
    ASSERT_NEAR(struck_end, end, whole_steps ? 0 : 0.1);
}

START_TEST(a_world_stays_usable_after_any_failed_allocation)
{
    for (int story = 0; story < STORY_COUNT; story++)
        play_until_calm(story, ON_REFERENCE);
    ck_assert_int_gt(faults_reported, 300);
}
END_TEST

START_TEST(a_world_stays_usable_after_any_failed_opencl_call)
{
    play_until_calm(STORY_CONTACT, ON_REFERENCE); /* where allocations are cheaper to retry */
    int before = faults_injected();
    play_until_calm(STORY_CONTACT, ON_OPENCL);
    ck_assert_int_gt(faults_injected() - before, 30);
}
END_TEST

/* Returns whether the run got to its end. */
static bool record(const struct stage *stage, const tulle_output_def *def)
{
    tulle_error error;
    tulle_scene *scene = load_on_reference(stage);
    tulle_output *output = NULL;
    bool failed = FAILS(tulle_output_open(scene, def, &output, &error)) ||
                  FAILS(tulle_output_write(output, &error));
    while (!failed && tulle_scene_frame(scene) < def->last_frame) {
        ASSERT_OK(tulle_scene_step(scene, &error));
        failed = FAILS(tulle_output_write(output, &error));
    }
    if (failed)
        (void)tulle_output_close(output, error.message, NULL);
    else
        failed = FAILS(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
    return !failed;
}

START_TEST(output_that_meets_a_failed_allocation_can_be_resumed)
{
    struct stage stage = stage_story(STORY_CONTACT);
    tulle_output_def def = tulle_default_output_def();
    def.folder = stage.out.text;
    char formats[128] = "pc2";
    const char *name = NULL;
    for (size_t i = 0; (name = tulle_output_format_at(i)) != NULL; i++)
        if (strcmp(name, "mc") != 0) /* which shares a file with mcx */
            snprintf(formats + strlen(formats), sizeof formats - strlen(formats), ",%s", name);
    def.format = formats;
    def.measure = def.resume = true;
    def.checkpoint_every = 1;
    for (def.last_frame = 1; def.last_frame <= 2; def.last_frame++)
        while (!record(&stage, &def)) {
        }
    size_t size = 0;
    free(read_text(path_in(stage.out.text, "low.pc2").text, &size));
    ck_assert_uint_eq(size, 32 + 3 * 25 * 12);
    ck_assert_int_gt(faults_reported, 30);
}
END_TEST

START_TEST(a_lost_device_ends_the_run_and_leaves_its_frames_whole)
{
    tulle_error error;
    struct stage stage = stage_story(STORY_CONTACT);
    tulle_scene *scene = load_on(&stage, ON_OPENCL);
    tulle_output_def def = tulle_default_output_def();
    def.folder = stage.out.text;
    def.format = "pc2";
    def.last_frame = FRAMES;
    tulle_output *output = NULL;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ASSERT_OK(tulle_output_write(output, &error));
    ASSERT_OK(tulle_scene_step(scene, &error));
    ASSERT_OK(tulle_output_write(output, &error));
    lose_device(true);
    ASSERT_FAILS(tulle_scene_step(scene, &error), TULLE_DEVICE_FAILED, "CL_OUT_OF_RESOURCES");
    ck_assert_int_eq(tulle_output_close(output, error.message, NULL), TULLE_OK);
    lose_device(false);
    tulle_scene_destroy(scene);
    size_t size = 0;
    free(read_text(path_in(stage.out.text, "low.pc2").text, &size));
    ck_assert_uint_eq(size, 32 + 2 * 25 * 12);
    json_t *report = read_report(&stage);
    ASSERT_CONTAINS(json_string_value(json_object_get(report, "failure")), "frame 2");
    json_decref(report);
}
END_TEST

Suite *injected_faults_suite(void)
{
    Suite *suite = suite_create("injected_faults");
    TCase *quick = add_case(suite, "quick", NULL);
    tcase_add_test(quick, a_world_stays_usable_after_any_failed_allocation);
    tcase_add_test(quick, a_world_stays_usable_after_any_failed_opencl_call);
    tcase_add_test(quick, output_that_meets_a_failed_allocation_can_be_resumed);
    tcase_add_test(quick, a_lost_device_ends_the_run_and_leaves_its_frames_whole);
    return suite;
}
