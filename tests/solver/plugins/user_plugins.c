/* Users' plug-ins: loading them, their input and parameters, and their effect. */
#include "tests/scene/scene_support.h"
#include "tests/solver/constraints/constraint_support.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { AS_FUNCTION, AS_SOURCE, FORMS };

static struct path build_library(const char *source)
{
    struct path library = path_in(temp_folder().text, "plugin.so"),
                headers = source_path("include");
    pid_t child = fork();
    if (child == 0) {
        execlp("cc", "cc", "-shared", "-fPIC", "-I", headers.text, source, "-lm", "-o",
               library.text, (char *)NULL);
        _exit(1);
    }
    int status = -1;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    return library;
}

static void attach_example(tulle_world *world, tulle_object body, const char *name, int form)
{
    tulle_error error;
    char file[64];
    snprintf(file, sizeof file, "examples/plugins/%s.%s", name, form == AS_SOURCE ? "cl" : "c");
    struct path path =
        form == AS_SOURCE ? source_path(file) : build_library(source_path(file).text);
    tulle_plugin *plugin = NULL;
    ASSERT_OK(tulle_plugin_load(path.text, &plugin, &error));
    ASSERT_OK(tulle_attach_plugin(world, body, name, plugin, &error));
    tulle_plugin_destroy(plugin);
}

static void attach_def(tulle_world *world, tulle_object body, tulle_plugin_def def)
{
    tulle_error error;
    tulle_plugin *plugin = NULL;
    def.version = TULLE_PLUGIN_VERSION;
    ASSERT_OK(tulle_plugin_create(&def, &plugin, &error));
    ASSERT_OK(tulle_attach_plugin(world, body, "own", plugin, &error));
    tulle_plugin_destroy(plugin);
}

START_TEST(the_floor_bears_a_patch_at_the_depth_of_its_weight_until_it_is_muted)
{
    static const double times[] = {0, 0.5}, muted[] = {0, 1};
    tulle_error error;
    tulle_world *world = make_world(BACKEND);
    tulle_object patch = add_patch(world, (v3){0, 50, 0});
    attach_example(world, patch, "floor", ROW);
    set_number(world, patch, "plugins.floor.height", 50);
    set_number(world, patch, "plugins.floor.stiffness", 2500);
    ASSERT_OK(tulle_set_keys(world, patch, "plugins.floor.mute", times, 2, muted, 1, &error));
    ASSERT_OK(tulle_world_prepare(world, &error));
    step_frames(world, 30);
    ASSERT_ABOUT(position_of(world, patch, 2).y - 50, -GRAVITY / 2500, 5e-3);
    if (BACKEND == ON_OPENCL && ROW == AS_SOURCE)
        ck_assert_uint_le(tulle_world_last_step(world)->host_waits,
                          2 * tulle_world_last_step(world)->substeps);
    step_frames(world, 6);
    /* BDF2 answers a sudden force half a step late. */
    ASSERT_ABOUT(velocity_of(world, patch, 2).y, -GRAVITY * 0.1, 1e-2);
    tulle_world_destroy(world);
}
END_TEST

/* The corners lie on a circle of radius 0.1 / √2, which settles level in the sphere. */
START_TEST(the_bowl_holds_a_patch_where_its_corners_touch)
{
    static const double center[] = {0.05, 0.05, 0.05};
    tulle_error error;
    tulle_world *world = make_world(BACKEND);
    tulle_object patch = add_patch(world, (v3){0, 0, 0});
    set_number(world, patch, "damping", 10);
    make_inextensible(world, patch);
    attach_example(world, patch, "bowl", ROW);
    ASSERT_OK(tulle_set(world, patch, "plugins.bowl.center", center, 3, &error));
    set_number(world, patch, "plugins.bowl.radius", 0.1);
    step_frames(world, 10);
    for (size_t k = 0; k < 3; k++)
        ASSERT_ABOUT(v3_distance(position_of(world, patch, k), v3_at(center, 0)), 0.1, 1e-4);
    tulle_world_destroy(world);
}
END_TEST

/* The floor is as stiff and as damped as its ranges allow. */
START_TEST(the_examples_hold_a_patch_by_either_method)
{
    bool projects = ROW >= FORMS;
    tulle_world *world = make_world(BACKEND);
    set_number(world, tulle_whole_world(), "solver.method", projects);
    tulle_object on_floor = add_patch(world, (v3){5, 0.001, 0}),
                 in_bowl = add_patch(world, (v3){0, 0, 0});
    attach_example(world, on_floor, "floor", ROW % FORMS);
    set_number(world, on_floor, "plugins.floor.stiffness", 1e5);
    set_number(world, on_floor, "plugins.floor.damping", 500);
    attach_example(world, in_bowl, "bowl", ROW % FORMS);
    set_number(world, in_bowl, "plugins.bowl.radius", 0.1);
    step_frames(world, 5);
    ck_assert(tulle_world_last_step(world)->is_implicit != projects);
    ASSERT_ABOUT(position_of(world, on_floor, 2).y, -GRAVITY / 1e5, 5e-3);
    ASSERT_ABOUT(v3_length(position_of(world, in_bowl, 1)), 0.1, 1e-4);
    tulle_world_destroy(world);
}
END_TEST

enum { HUNG_SIDE = 7 };
#define HUNG_SIZE 0.3

static bool hold_top_corners(const tulle_particles *particles, const double *parameters)
{
    (void)parameters;
    v3_put(particles->positions, 0, (v3){0, 0, 0});
    v3_put(particles->positions, HUNG_SIDE - 1, (v3){HUNG_SIZE, 0, 0});
    return true;
}

START_TEST(a_constraint_bears_a_stiff_sheet_as_pins_do)
{
    struct sheet sheet = make_grid(
        (struct grid){HUNG_SIDE, HUNG_SIDE, {0, 0, 0}, {HUNG_SIZE, 0, 0}, {0, -HUNG_SIZE, 0}, 3});
    double sag[2];
    for (int by_plugin = 0; by_plugin < 2; by_plugin++) {
        tulle_world *world = make_world(_i);
        tulle_object cloth = add_ideal_cloth(world, &sheet);
        set_number(world, cloth, "material.stretch", 4000);
        set_number(world, cloth, "material.shear", 1000);
        set_number(world, cloth, "damping", 20);
        if (by_plugin)
            attach_def(
                world, cloth,
                (tulle_plugin_def){.kind = TULLE_PLUGIN_CONSTRAINT, .compute = hold_top_corners});
        else
            pin_vertices(world, cloth, 0, 2, HUNG_SIDE - 1);
        step_frames(world, 10);
        ck_assert(tulle_world_last_step(world)->is_implicit);
        sag[by_plugin] = -HUNG_SIZE - position_of(world, cloth, sheet.vertex_count - 4).y;
        ASSERT_BELOW(top_speed(world, cloth), 1e-3);
        tulle_world_destroy(world);
    }
    ASSERT_ABOUT(sag[1], sag[0], 0.03);
}
END_TEST

static bool drift_along_x(const tulle_particles *particles, const double *parameters)
{
    (void)parameters;
    for (size_t i = 0; i < particles->count; i++)
        particles->positions[3 * i] += 5 * particles->dt * particles->dt;
    return true;
}

START_TEST(a_constraint_that_is_no_projection_acts_once_in_a_step)
{
    tulle_world *world = make_world(_i);
    tulle_object patch = add_patch(world, (v3){0, 0, 0});
    attach_def(world, patch,
               (tulle_plugin_def){.kind = TULLE_PLUGIN_CONSTRAINT, .compute = drift_along_x});
    step_frames(world, 6);
    ASSERT_NEAR(velocity_of(world, patch, 1), (v3){0.5, -0.1 * GRAVITY, 0}, 5e-3);
    tulle_world_destroy(world);
}
END_TEST

static bool expect_weight_alone(const tulle_particles *particles, const double *parameters)
{
    (void)parameters;
    return fabs(particles->forces[4] + CORNER_MASS * GRAVITY) < 1e-4;
}

START_TEST(a_function_sees_no_inertial_force_in_the_implicit_step)
{
    tulle_world *world = make_world(_i);
    attach_def(world, add_patch(world, (v3){0, 2, 0}),
               (tulle_plugin_def){.compute = expect_weight_alone});
    step_frames(world, 1);
    ck_assert(tulle_world_last_step(world)->is_implicit);
    tulle_world_destroy(world);
}
END_TEST

/* Stops the step unless it is shown a patch in free fall from y = 2, with corner 1 first. */
static bool expect_free_fall(const tulle_particles *particles, const double *parameters)
{
    (void)parameters;
    double time = particles->time, fallen = GRAVITY * time * (time + particles->dt) / 2;
    return particles->count == 3 && fabs(particles->positions[4] - 2 + fallen) < 1e-5 &&
           fabs(particles->positions[5] - 0.1) < 1e-5 && fabs(particles->normals[4] - 1) < 1e-4 &&
           fabs(particles->velocities[4] + GRAVITY * time) < 1e-4 &&
           fabs(particles->masses[1] - CORNER_MASS) < 1e-6 &&
           fabs(particles->forces[4] + CORNER_MASS * GRAVITY) < 1e-4;
}

START_TEST(a_function_sees_the_particles_and_may_stop_the_step)
{
    tulle_error error;
    tulle_world *world = make_world(_i);
    set_number(world, tulle_whole_world(), "solver.method", 1);
    tulle_object patch = add_patch(world, (v3){0, 2, 0});
    attach_def(world, patch, (tulle_plugin_def){.compute = expect_free_fall});
    step_frames(world, 2);
    set_velocity(world, patch, (v3){0, 0, 0});
    struct snapshot before = take_snapshot(world, patch);
    ASSERT_FAILS(tulle_world_step(world, FRAME_SECONDS, &error), TULLE_STOPPED, "plug-in \"own\"");
    ck_assert(matches_snapshot(world, patch, &before));
    ASSERT_OK(tulle_detach_plugin(world, patch, "own", &error));
    step_frames(world, 1);
    tulle_world_destroy(world);
}
END_TEST

START_TEST(parameters_are_attributes_and_part_of_a_state)
{
    tulle_error error;
    tulle_world *world = make_world(ON_REFERENCE);
    tulle_object patch = add_patch(world, (v3){0, 0, 0});
    attach_example(world, patch, "bowl", AS_SOURCE);
    const tulle_attribute *row = tulle_plugin_attribute_at(world, patch, 1);
    ck_assert_str_eq(tulle_plugin_attribute_at(world, patch, 0)->name, "plugins.bowl.mute");
    ck_assert(strcmp(row->name, "plugins.bowl.center") == 0 && row->components == 3);
    ck_assert_ptr_null(tulle_plugin_attribute_at(world, patch, 3));
    ASSERT_FAILS(tulle_set_number(world, patch, "plugins.bowl.radius", -1, &error), TULLE_BAD_INPUT,
                 "from 0.001 to 1000 m");
    ASSERT_FAILS(tulle_set_number(world, patch, "plugins.bowl.raduis", 1, &error), TULLE_BAD_INPUT,
                 "plugins.bowl.radius");
    tulle_part whole = all_of(patch);
    ASSERT_FAILS(tulle_paint(world, &whole, "plugins.bowl.radius", (double[]){1}, &error),
                 TULLE_BAD_INPUT, "cannot be painted");
    tulle_state *state = NULL;
    set_number(world, patch, "plugins.bowl.radius", 3);
    ASSERT_OK(tulle_state_save(world, &state, &error));
    ASSERT_OK(tulle_remove(world, patch, &error));
    ASSERT_OK(tulle_state_restore(world, state, &error));
    double radius = 0;
    ASSERT_OK(tulle_get(world, patch, "plugins.bowl.radius", 0, &radius, &error));
    ck_assert_double_eq(radius, 3);
    tulle_world_destroy(world);
    tulle_state_destroy(state);
}
END_TEST

START_TEST(a_faulty_plugin_is_refused_with_the_reason)
{
    static const struct {
        const char *name, *text, *reason;
    } faults[] = {
        {"text.so", "no library", "cannot load the plug-in"},
        {"empty.c", "int other;", "does not define tulle_plugin_entry"},
        {"later.c", "int v = 2; void *tulle_plugin_entry(void) { return &v; }", "version 2"},
        {"bare.cl", "", "tulle-plugin"},
        {"torn.cl", "\n/* tulle-plugin {\n\"version\" */", "torn.cl:3"},
        {"mute.cl",
         "/* tulle-plugin {\"version\": 1, \"kind\": \"force\", \"parameters\": [{\"name\": "
         "\"mute\"}]} */",
         "\"mute\" is taken"},
    };
    tulle_error error;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct path path = path_in(temp_folder().text, faults[i].name);
        write_text(path.text, faults[i].text);
        if (strcmp(strrchr(path.text, '.'), ".c") == 0)
            path = build_library(path.text);
        tulle_plugin *plugin = NULL;
        ASSERT_FAILS(tulle_plugin_load(path.text, &plugin, &error), TULLE_BAD_INPUT,
                     faults[i].reason);
    }
    tulle_world *world = make_world(ON_OPENCL);
    attach_def(world, add_patch(world, (v3){0, 0, 0}),
               (tulle_plugin_def){.source = "\nint broken = missing_name;"});
    ASSERT_FAILS(tulle_world_prepare(world, &error), TULLE_DEVICE_FAILED, "missing_name");
    ASSERT_CONTAINS(error.message, "the plug-in:2:");
    tulle_world_destroy(world);
}
END_TEST

START_TEST(a_scene_loads_plugins_only_where_that_is_allowed)
{
    tulle_error error;
    char json[2048];
    snprintf(json, sizeof json,
             SCENE(CLOTH(", 'plugins': {'pad': {'file': '%s', 'height': 0.25, 'mute': true}}")),
             source_path("examples/plugins/floor.cl").text);
    struct stage stage = stage_scene(json);
    tulle_world_def def = tulle_default_world_def();
    def.device = TULLE_DEVICE_REFERENCE;
    tulle_scene *scene = NULL;
    ASSERT_FAILS(tulle_scene_load(stage.scene.text, &def, &scene, &error), TULLE_BAD_INPUT,
                 "--allow-plugins");
    def.allow_plugins = true;
    ASSERT_OK(tulle_scene_load(stage.scene.text, &def, &scene, &error));
    double height = 0;
    ASSERT_OK(tulle_get(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle,
                        "plugins.pad.height", 0, &height, &error));
    ck_assert_double_eq(height, 0.25);
    tulle_scene_destroy(scene);

    memcpy(strstr(json, "'height'"), "'hieght'", sizeof "'hieght'" - 1);
    stage = stage_scene(json);
    ASSERT_FAILS(tulle_scene_load(stage.scene.text, &def, &scene, &error), TULLE_BAD_INPUT,
                 "objects[0].plugins.pad.hieght");
}
END_TEST

START_TEST(the_device_agrees_with_the_reference_on_plugins)
{
    tulle_error error;
    tulle_world *world = make_world_of_lanes(_i);
    set_substeps(world, 2);
    tulle_object patch = add_patch(world, (v3){0, -0.01, 0});
    attach_example(world, patch, "floor", AS_SOURCE);
    attach_example(world, patch, "bowl", AS_SOURCE);
    set_number(world, patch, "plugins.bowl.radius", 0.09);
    ASSERT_OK(tulle_world_set_validation(world, true, &error));
    step_frames(world, 1);
    assert_stage_agrees(world, "plugins");
    set_number(world, tulle_whole_world(), "solver.method", 2);
    set_velocity(world, patch, (v3){0, -0.5, 0});
    step_frames(world, 1);
    assert_stage_agrees(world, "plugins");
    assert_stage_agrees(world, "plugin_assembly");
    tulle_world_destroy(world);
}
END_TEST

Suite *user_plugins_suite(void)
{
    Suite *suite = suite_create("user_plugins");
    TCase *small = add_case(suite, "small", NULL);
    ADD_FOR_ROWS(small, the_floor_bears_a_patch_at_the_depth_of_its_weight_until_it_is_muted,
                 FORMS);
    ADD_FOR_ROWS(small, the_bowl_holds_a_patch_where_its_corners_touch, FORMS);
    ADD_FOR_ROWS(small, the_examples_hold_a_patch_by_either_method, 2 * FORMS);
    ADD_ON_BACKENDS(small, a_constraint_bears_a_stiff_sheet_as_pins_do);
    ADD_ON_BACKENDS(small, a_constraint_that_is_no_projection_acts_once_in_a_step);
    ADD_ON_BACKENDS(small, a_function_sees_no_inertial_force_in_the_implicit_step);
    ADD_ON_BACKENDS(small, a_function_sees_the_particles_and_may_stop_the_step);
    tcase_add_test(small, parameters_are_attributes_and_part_of_a_state);
    tcase_add_test(small, a_faulty_plugin_is_refused_with_the_reason);
    tcase_add_test(small, a_scene_loads_plugins_only_where_that_is_allowed);
    tcase_add_test(small, the_device_agrees_with_the_reference_on_plugins);
    tcase_add_loop_test(add_case(suite, "one_lane", "oclgrind slow"),
                        the_device_agrees_with_the_reference_on_plugins, 1, 2);
    return suite;
}
