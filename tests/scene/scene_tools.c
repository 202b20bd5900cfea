/* A scene's tools, and the forces in its report. */
#include "tests/scene/story_support.h"
#include "tests/world/world_support.h"

static json_t *forces_of_run(const struct stage *stage, uint32_t last, bool resume)
{
    tulle_error error;
    tulle_output *output = NULL;
    tulle_output_def def = tulle_default_output_def();
    def.folder = stage->out.text;
    def.last_frame = last;
    def.checkpoint_every = 4;
    def.resume = resume;
    tulle_scene *scene = load_on_reference(stage);
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ASSERT_OK(tulle_output_write(output, &error));
    while (tulle_scene_frame(scene) < last) {
        ASSERT_OK(tulle_scene_step(scene, &error));
        ASSERT_OK(tulle_output_write(output, &error));
    }
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
    json_t *report = read_report(stage), *forces = json_incref(json_object_get(report, "forces"));
    json_decref(report);
    return forces;
}

static double part_of(const json_t *row, const char *key, size_t axis)
{
    return json_number_value(json_array_get(json_object_get(row, key), axis));
}

/* The flag has an area of 1.5 m², and the jaws hold all of it. */
START_TEST(the_report_has_the_weight_that_a_keyed_grasp_lifts)
{
    struct stage stage =
        stage_scene("{'objects': [" CLOTH(", 'material': {'density': 0.2}, 'air_drag': 0, "
                                          "'damping': 0") "],"
                                                          "'tools': [{'type': 'grasp', 'name': "
                                                          "'hand', 'object': 'cape', 'point': [1, "
                                                          "0, 0.5],"
                                                          " 'radius': 5, 'keys': [{'time': 0}, "
                                                          "{'time': 1, 'translate': [0, 0.06, "
                                                          "0]}]}]}");
    json_t *forces = forces_of_run(&stage, 10, false), *last = json_array_get(forces, 9);
    ck_assert_uint_eq(json_array_size(forces), 10);
    ck_assert_str_eq(json_string_value(json_object_get(last, "name")), "hand");
    ck_assert_double_eq(number_in(last, "frame"), 10);
    ck_assert_double_eq_tol(part_of(last, "point", 1), 0.01, 1e-9);
    ck_assert_double_eq_tol(part_of(last, "force", 1), -1.5 * 0.2 * 9.81, 0.03);
    json_decref(forces);
}
END_TEST

START_TEST(a_resumed_run_reports_the_forces_of_an_unbroken_one)
{
    struct stage stage = stage_story(STORY_TOOLS);
    json_t *unbroken = forces_of_run(&stage, 8, false);
    json_decref(forces_of_run(&stage, 4, false));
    json_t *resumed = forces_of_run(&stage, 8, true);
    ck_assert_uint_gt(json_array_size(unbroken), 16);
    ck_assert(json_equal(unbroken, resumed));
    json_decref(unbroken);
    json_decref(resumed);
}
END_TEST

#define WITH_TOOL(keys) "{'objects': [" CLOTH("") "], 'tools': [{" keys "}]}"

static const char *const refusals[][2] = {
    {WITH_TOOL("'object': 'cape'"), "tools[0].type"},
    {WITH_TOOL("'type': 'grasp', 'object': 'cape'"), "point"},
    {WITH_TOOL("'type': 'grasp', 'object': 'cape', 'point': [0, 0, 0], 'hold': 1"), "hold"},
    {WITH_TOOL("'type': 'grasp', 'object': 'cape', 'point': [0, 0, 0], 'name': 'cape'"), "already"},
    {WITH_TOOL("'type': 'suture', 'object': 'cape', 'bites': []"), "1 to 64 points"},
    {WITH_TOOL("'type': 'suture', 'bites': [{'object': 'cap', 'point': [0, 0, 0]}]"), "cape"}};

START_TEST(a_bad_tool_is_refused_with_its_place)
{
    tulle_error error;
    tulle_scene *scene = NULL;
    struct stage stage = stage_scene(refusals[_i][0]);
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    ASSERT_FAILS(tulle_scene_load(stage.scene.text, &def, &scene, &error), TULLE_BAD_INPUT,
                 refusals[_i][1]);
}
END_TEST

Suite *scene_tools_suite(void)
{
    Suite *suite = suite_create("scene_tools");
    TCase *quick = add_case(suite, "quick", NULL);
    tcase_add_test(quick, the_report_has_the_weight_that_a_keyed_grasp_lifts);
    tcase_add_test(quick, a_resumed_run_reports_the_forces_of_an_unbroken_one);
    tcase_add_loop_test(quick, a_bad_tool_is_refused_with_its_place, 0, COUNT_OF(refusals));
    return suite;
}
