#include "tests/rig/rig_support.h"

#include <stdlib.h>

#define WALKER(type, keys) PUPPET(type, ", 'animation': {'clip': 'Walk'" keys "}")
#define TEN_FPS(keys, objects) "{'fps': 10, " keys "'objects': [" objects "]}"
#define GROWING(keys)                                                                              \
    PUPPET("cloth", ", 'parts': ['Flag'], 'animation': 'Grow', 'max_distance_scale': 100" keys)
#define BENDER PUPPET("collider", ", 'animation': 'Bend', 'collide': false")

static tulle_scene *open_puppet(const char *json, int frames)
{
    struct stage stage = stage_puppet(json);
    tulle_scene *scene = load_on_reference(&stage);
    step_scene(scene, frames);
    return scene;
}

static double max_distance_of(tulle_scene *scene, size_t vertex)
{
    tulle_error error;
    double reach = -1;
    ASSERT_OK(tulle_get(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle,
                        "max_distance", vertex, &reach, &error));
    return reach;
}

/* clang-format off */
static const struct {
    const char *json;
    int frames;
    v3 place; /* of vertex 5, which was made at (1, 2, 0) */
} shots[] = {
    {TEN_FPS("", PUPPET("collider", "")), 1, {1, 2, 0}},
    {TEN_FPS("", PUPPET("collider", ", 'animation': 0")), 5, {1, 1 + M_SQRT1_2, M_SQRT1_2}},
    {TEN_FPS("", PUPPET("collider", ", 'animation': 'Bend', 'scale': [1, 2, 3], 'translate': [0, 0, 1]")), 12, {1, 2, 4}},
    {TEN_FPS("", PUPPET("collider", ", 'animation': 'Puff', 'scale': 2")), 3, {2, 4, 0.6}},
    {TEN_FPS("", WALKER("collider", ", 'from': 0.5, 'speed': 2")), 1, {5.2, 2, 0}},
    {TEN_FPS("", WALKER("collider", ", 'to': 0.5")), 8, {4, 2, 0}},
    {TEN_FPS("", WALKER("collider", ", 'to': 0.5, 'loop': true")), 7, {2.2, 2, 0}},
    {TEN_FPS("", WALKER("collider", ", 'speed': -1")), 1, {6.4, 2, 0}},
    {TEN_FPS("", WALKER("collider", ", 'file': 'model.gltf'")), 1, {1.6, 2, 0}},
    {TEN_FPS("'start_frame': 5, ", WALKER("collider", "")), 0, {4, 2, 0}},
    {TEN_FPS("'start_frame': 5, 'blend': 0.1, 'run_up': 0.1, ", WALKER("collider", "")), 0, {4, 2, 0}},
    {TEN_FPS("'events': [{'time': 0.1, 'teleport': {'object': 'hero', 'rotate': [0, 90, 0], 'translate': [0, 9, 0]}}], ",
             WALKER("collider", "")), 2, {0, 11, -2.2}},
};
/* clang-format on */

START_TEST(a_clip_plays_as_the_scene_says)
{
    tulle_scene *scene = open_puppet(shots[_i].json, shots[_i].frames);
    v3 wanted = shots[_i].place;
    ASSERT_AT(place_in(scene, 0, 5), wanted.x, wanted.y, wanted.z);
    tulle_scene_destroy(scene);
}

START_TEST(max_distance_is_alpha_unless_the_scene_or_a_submesh_says_otherwise)
{
    tulle_scene *scene = open_puppet(SCENE(PUPPET("cloth", "")), 0);
    ASSERT_AT(
        ((v3){max_distance_of(scene, 0), max_distance_of(scene, 4), max_distance_of(scene, 6)}), 0,
        0.5, 1);
    tulle_scene_destroy(scene);
    scene = open_puppet(SCENE(PUPPET("cloth", ", 'submeshes': {'Flag': {'max_distance_scale': 3},"
                                              "'Brass': {'simulate': false}}")),
                        0);
    ASSERT_AT(
        ((v3){max_distance_of(scene, 2), max_distance_of(scene, 4), max_distance_of(scene, 6)}),
        0.3, 1.5, 0);
    tulle_scene_destroy(scene);
    scene = open_puppet(
        SCENE(
            PUPPET("cloth", ", 'max_distance': 0.2, 'submeshes': {'Badge': {'simulate': false}}")),
        0);
    ASSERT_AT(
        ((v3){max_distance_of(scene, 0), max_distance_of(scene, 4), max_distance_of(scene, 6)}),
        0.2, 0.2, 0);
    tulle_scene_destroy(scene);
}

START_TEST(a_submesh_has_its_own_material)
{
    tulle_error error;
    tulle_scene *scene =
        open_puppet(SCENE(PUPPET("cloth", ", 'material': {'density': 0.2},"
                                          "'materials': {'Badge': {'density': 3}}")),
                    0);
    for (size_t triangle = 3; triangle <= 4; triangle++) {
        double density = 0;
        ASSERT_OK(tulle_get(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle,
                            "material.density", triangle, &density, &error));
        ck_assert_double_eq(density, triangle == 4 ? 3 : 0.2);
    }
    tulle_scene_destroy(scene);
}

/* At a steady 6 m/s without air, a looping figure's cloth must do what a straight run's does. */
START_TEST(a_loop_with_root_motion_does_not_jolt_the_cloth)
{
#define CARRIED(keys)                                                                              \
    "{'solver': {'substeps': 8}, 'objects': [" PUPPET(                                             \
        "cloth", ", 'parts': ['Flag'], 'air_drag': 0, 'damping': 0, 'animation': "                 \
                 "{'clip': 'Walk'" keys "}") "]}"
    tulle_scene *straight = open_puppet(CARRIED(""), 10);
    tulle_scene *looped = open_puppet(CARRIED(", 'to': 0.125, 'loop': true"), 10);
    ASSERT_AT(v3_sub(place_in(straight, 0, 5), place_in(looped, 0, 5)), 0.75, 0, 0);
    tulle_scene_destroy(straight);
    tulle_scene_destroy(looped);
}

/* A tray dips and rises to 2 cm below its start. The loop's jump must lift the cloth in that gap.
 */
START_TEST(a_loop_on_the_spot_does_not_take_the_body_through_cloth)
{
    struct stage stage = stage_scene(TEN_FPS(
        "'start_frame': 8, 'gravity': [0, 0, 0], 'solver': {'substeps': 20}, ",
        CLOTH("") "," PUPPET("collider", ", 'animation': {'clip': 0, 'loop': true, 'to': 1}")));
    struct gltf_builder draft = {0};
    add_items(&draft, FLOATS, 3, NUMBERS(-4, 0, -4, 0, 0, 8, 8, 0, -4));
    add_items(&draft, UBYTES, 4, NUMBERS(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    add_items(&draft, FLOATS, 4, NUMBERS(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
    add_items(&draft, FLOATS, 1, NUMBERS(0, 0.1, 0.4, 0.7));
    add_items(&draft, FLOATS, 3, NUMBERS(0, 0.01, 0, 0, 0.01, 0, 0, -0.5, 0, 0, -0.01, 0));
    save_gltf(
        &draft, FORM_SEPARATE, stage.folder.text,
        "'nodes':[{'name':'Root'},{'mesh':0,'skin':0}],'skins':[{'joints':[0]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
        "'animations':[{'samplers':[{'input':3,'output':4}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]");
    tulle_scene *scene = load_on_reference(&stage);
    step_scene(scene, 3);
    ck_assert_double_gt(place_in(scene, 0, 0).y, place_in(scene, 1, 0).y);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(a_garment_takes_its_skeletons_weights_and_placement_and_a_pin_follows_its_bone)
{
    tulle_scene *scene = open_puppet(
        TEN_FPS(
            "",
            CLOTH(
                ", 'skeleton': 'hero', 'max_distance': 0,"
                "'pins': [{'vertices': [4], 'bone': 'Tip'}]") "," PUPPET("collider",
                                                                         ", 'parts': ['Flag'], "
                                                                         "'animation': 'Bend', "
                                                                         "'translate': [0, 0, 5]")),
        10);
    ASSERT_AT(place_in(scene, 0, 1), 1, 0, 5);
    ASSERT_AT(place_in(scene, 0, 4), 2, 0.5, 4);
    tulle_scene_destroy(scene);
}

START_TEST(capsules_follow_their_bones_at_the_figures_scale)
{
    tulle_error error;
    tulle_scene *scene = open_puppet(
        TEN_FPS("",
                PUPPET("collider", ", 'animation': 'Bend', 'scale': 2") "," COLLIDER(
                    ", 'skeleton': 'hero', 'capsules': [{'from': {'bones': 'Tip', 'radius': 0.2},"
                    "'to': {'bones': {'Root': 1, 'Tip': 3}, 'point': [0, 2, 0], 'radius': 0.1}}]")),
        10);
    tulle_capsule capsule;
    size_t count = 0;
    ASSERT_OK(tulle_get_capsules(tulle_scene_world(scene), tulle_scene_object_at(scene, 1)->handle,
                                 &capsule, 1, &count, &error));
    ASSERT_AT(v3_at(capsule.ends[0].point, 0), 0, 2, 0);
    ASSERT_AT(v3_at(capsule.ends[1].point, 0), 0, 2.5, 1.5);
    ck_assert_double_eq_tol(capsule.ends[0].radius, 0.4, 1e-9);
    tulle_scene_destroy(scene);
}

START_TEST(an_attribute_that_capsules_ignore_gets_a_notice)
{
    tulle_scene *scene = open_puppet(
        SCENE(BENDER "," COLLIDER(", 'skeleton': 'hero', 'capsules': 'fit', 'bounce': 1")), 0);
    ASSERT_CONTAINS(tulle_scene_notice_at(scene, 0), "ignore \"bounce\"");
    tulle_scene_destroy(scene);
}

/* The flag is 1 m wide, and only its first row is held. */
START_TEST(a_clip_that_scales_the_figure_scales_its_cloth)
{
    static const char *const scenes[] = {
        TEN_FPS("'gravity': [0, 0, 0], ", GROWING("")),
        TEN_FPS("'gravity': [0, 0, 0], 'blend': 0.2, ", GROWING(", 'rest_scale': 0.9"))};
    tulle_scene *scene = open_puppet(scenes[_i], 5);
    for (int half = 0; half < 2; half++) {
        ck_assert_double_eq_tol(v3_distance(place_in(scene, 0, 4), place_in(scene, 0, 5)),
                                (half ? 2 : 1.75) * (_i ? 0.9 : 1), 0.04);
        step_scene(scene, 6);
    }
    tulle_scene_destroy(scene);
}

START_TEST(a_cloth_follows_a_point_cache_from_the_start_frame)
{
    struct stage stage = stage_scene("{'start_frame': 1, 'objects': [" CLOTH(
        ", 'animation': 'flag.pc2', 'max_distance': 0.001") "]}");
    stage_animation(&stage, 1, (float[]){0, 1, 1.25F}, 3);
    tulle_scene *scene = load_on_reference(&stage);
    ASSERT_AT(place_in(scene, 0, 4), 2, 1, 0.5);
    step_scene(scene, 1);
    ck_assert_double_eq_tol(place_in(scene, 0, 4).y, 1.25, 0.0011);
    tulle_scene_destroy(scene);
}

START_TEST(a_run_up_settles_the_cloth_and_a_reset_puts_it_back)
{
    tulle_scene *scene =
        open_puppet("{'run_up': 0.5, 'events': [{'time': 0, 'reset': 'hero'}], 'objects': [" PUPPET(
                        "cloth", ", 'parts': ['Badge'], 'max_distance': 0.25") "]}",
                    0);
    ck_assert_double_eq_tol(place_in(scene, 0, 0).y, 0.75, 1e-3);
    step_scene(scene, 1);
    ck_assert_double_eq_tol(place_in(scene, 0, 0).y, 1, 2e-3);
    tulle_scene_destroy(scene);
}

/* Without air or gravity, loose cloth keeps pace with a figure that was already at 6 m/s. */
START_TEST(a_shot_that_starts_in_mid_stride_does_not_jerk_the_cloth)
{
#define STRIDING(start, keys)                                                                      \
    TEN_FPS(start "'gravity': [0, 0, 0], ",                                                        \
            PUPPET("cloth", ", 'parts': ['Badge'], 'animation': 'Walk', 'air_drag': 0, "           \
                            "'damping': 0" keys))
    static const char *const scenes[] = {
        STRIDING("'start_frame': 2, ", ""),
        STRIDING("'start_frame': 2, 'run_up': 0.05, ", ", 'linear_inertia': 0.25")};
    tulle_scene *scene = open_puppet(scenes[_i], 1);
    ASSERT_AT(place_in(scene, 0, 0), 1.8, 1, 1);
    tulle_scene_destroy(scene);
}

START_TEST(inactive_cloth_is_plain_skinning_and_wakes_at_the_figures_speed)
{
    tulle_scene *scene = open_puppet(
        TEN_FPS("", PUPPET("cloth", ", 'parts': ['Badge'], 'animation': 'Walk', 'air_drag': 0, "
                                    "'damping': 0, 'active': {'keys': [{'time': 0, 'value': false},"
                                    "{'time': 0.05, 'value': true}]}")),
        1);
    ASSERT_AT(place_in(scene, 0, 0), 0.6, 1, 1);
    step_scene(scene, 1);
    ck_assert_double_eq_tol(place_in(scene, 0, 0).x, 1.2, 1e-4);
    ck_assert_double_eq_tol(place_in(scene, 0, 0).y, 1 - 9.81 * 0.01 / 2, 1e-3);
    tulle_scene_destroy(scene);
}

/* The badge falls. Of the flag that it drives, the row of alpha 0 keeps to its bone. */
START_TEST(a_render_mesh_follows_but_for_its_unpainted_vertices_and_is_written_with_normals)
{
    tulle_error error;
    struct stage stage = stage_puppet(
        TEN_FPS("", PUPPET("cloth", ", 'parts': ['Badge'], 'max_distance': 100, 'air_drag': 0,"
                                    "'animation': 'Walk', 'render': {'parts': ['Flag']}")));
    tulle_scene *scene = load_on_reference(&stage);
    tulle_output_def def = tulle_default_output_def();
    def.folder = stage.out.text;
    tulle_output *output = NULL;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ASSERT_OK(tulle_output_write(output, &error));
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    char *text = read_text(path_in(stage.out.text, "hero_render_0000.obj").text, NULL);
    ASSERT_CONTAINS(text, "vn 0 0 1\nf 1//1 2//2 4//4\n");
    free(text);
    step_scene(scene, 2);
    const tulle_surface *flag = NULL;
    ASSERT_OK(tulle_scene_get_render(scene, 0, &flag, &error));
    ASSERT_AT(v3_at(flag->positions, 1), 2.2, 0, 0);
    ASSERT_AT(v3_sub(v3_at(flag->positions, 2), place_in(scene, 0, 0)), 0, 0, -1);
    ck_assert_double_lt(place_in(scene, 0, 0).y, 0.9);
    tulle_scene_destroy(scene);
}

/* clang-format off */
static const struct {
    const char *json, *message;
} refusals[] = {
    {SCENE(PUPPET("cloth", ", 'animation': 'Wolk'")), "no clip \"Wolk\"; the nearest name is \"Walk\""},
    {SCENE(PUPPET("cloth", ", 'animation': 4")), "animation: must be a whole number from 0 to 3"},
    {SCENE(WALKER("cloth", ", 'from': 2")), "animation.from: must be a number from 0 to 1"},
    {SCENE(CLOTH(", 'animation': 0")), "only a glTF mesh has clips"},
    {SCENE(CLOTH(", 'parts': ['a']")), "parts: applies to a glTF file"},
    {SCENE(CLOTH(", 'skeleton': 'cape'")), "\"cape\" has no skeleton of its own"},
    {SCENE(CLOTH(", 'pins': [{'vertices': [0], 'bone': 'Tip'}]")), "pins[0].bone: needs a cloth with"},
    {SCENE(PUPPET("cloth", ", 'pins': [{'vertices': [0], 'bone': 'Top'}]")), "nearest name is \"Tip\""},
    {SCENE(PUPPET("cloth", ", 'submeshes': {'Bodge': {}}")), "nearest group is \"Badge\""},
    {SCENE(COLLIDER(", 'capsules': 'fit'")), "capsules: needs a \"skeleton\""},
    {SCENE(BENDER "," COLLIDER(", 'skeleton': 'hero', 'capsules': [{'from': {'bones': 'Tip'}}]")), "from.radius: is missing"},
    {SCENE(CLOTH(", 'render': 'flag.obj'") ", {'name': 'Cape_Render', 'type': 'cloth', 'mesh': 'flag.obj'}"), "as are those of objects[1]"},
    {SCENE(CLOTH(", 'render': 'flag.obj', 'material': {'tear': 1}")), "cannot follow a cloth that can tear"},
    {"{'events': [{'time': 0, 'teleport': {'object': 'cape'}}], 'objects': [" CLOTH("") "]}", "has no skeleton to teleport"},
};
/* clang-format on */

START_TEST(a_bad_character_is_refused_by_its_cause)
{
    tulle_error error;
    struct stage stage = stage_puppet(refusals[_i].json);
    ASSERT_FAILS(tulle_scene_check(stage.scene.text, NULL, &error), TULLE_BAD_INPUT,
                 refusals[_i].message);
}

Suite *scene_characters_suite(void)
{
    Suite *suite = suite_create("scene_characters");
    TCase *tests = add_case(suite, "keys", NULL);
    tcase_add_loop_test(tests, a_clip_plays_as_the_scene_says, 0, sizeof shots / sizeof *shots);
    tcase_add_test(tests, max_distance_is_alpha_unless_the_scene_or_a_submesh_says_otherwise);
    tcase_add_test(tests, a_submesh_has_its_own_material);
    tcase_add_test(tests, a_loop_with_root_motion_does_not_jolt_the_cloth);
    tcase_add_test(tests, a_loop_on_the_spot_does_not_take_the_body_through_cloth);
    tcase_add_test(tests,
                   a_garment_takes_its_skeletons_weights_and_placement_and_a_pin_follows_its_bone);
    tcase_add_test(tests, capsules_follow_their_bones_at_the_figures_scale);
    tcase_add_test(tests, an_attribute_that_capsules_ignore_gets_a_notice);
    tcase_add_loop_test(tests, a_clip_that_scales_the_figure_scales_its_cloth, 0, 2);
    tcase_add_test(tests, a_cloth_follows_a_point_cache_from_the_start_frame);
    tcase_add_loop_test(tests, a_shot_that_starts_in_mid_stride_does_not_jerk_the_cloth, 0, 2);
    tcase_add_test(tests, inactive_cloth_is_plain_skinning_and_wakes_at_the_figures_speed);
    tcase_add_test(tests, a_run_up_settles_the_cloth_and_a_reset_puts_it_back);
    tcase_add_test(
        tests, a_render_mesh_follows_but_for_its_unpainted_vertices_and_is_written_with_normals);
    tcase_add_loop_test(tests, a_bad_character_is_refused_by_its_cause, 0,
                        sizeof refusals / sizeof *refusals);
    return suite;
}
