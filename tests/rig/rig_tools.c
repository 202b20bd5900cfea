/* Weight transfer, capsules and mapping. */
#include "bench/shapes/character.h"
#include "tests/rig/rig_support.h"
#include "tests/world/world_support.h"

#include <stdlib.h>

enum { SIDE = 21, POINTS = SIDE * SIDE };

static struct shape square_at(double z)
{
    return tl_sheet_shape((v3){0, 0, z}, (v3){1, 0, 0}, (v3){0, 1, 0}, SIDE);
}

/* The body's weight goes from bone 0 to bone 1 between two columns. Returns the garment's largest
 * change in weight from one column to the next. */
static double steepest_step(double gap)
{
    tulle_error error;
    struct shape body = square_at(0), garment = square_at(gap);
    uint32_t bones[POINTS], joints[4 * POINTS];
    double ones[POINTS], weights[4 * POINTS], steepest = 0, before = 0;
    for (size_t v = 0; v < POINTS; v++) {
        bones[v] = body.positions[3 * v] > 0.52;
        ones[v] = 1;
    }
    tulle_skin_def skin = tulle_default_skin_def();
    skin.bone_count = 2;
    skin.influences = 1;
    skin.joints = bones;
    skin.weights = ones;
    tulle_object_def from = def_of_shape(&body), to = def_of_shape(&garment);
    ASSERT_OK(tulle_transfer_weights(&from, &skin, &to, joints, weights, &error));
    for (size_t v = POINTS / 2 - SIDE / 2; v <= POINTS / 2 + SIDE / 2; v++) {
        double sum = 0, second = 0;
        for (size_t i = 4 * v; i < 4 * v + 4; i++) {
            sum += weights[i];
            second += joints[i] * weights[i];
        }
        ck_assert_double_eq_tol(sum, 1, 1e-12);
        ck_assert_double_ge(second, before);
        steepest = fmax(steepest, second - before);
        before = second;
    }
    ck_assert_double_gt(before, 0.98);
    tl_shape_free(&body);
    tl_shape_free(&garment);
    return steepest;
}

/* w - d² w'' = a step has a steepest slope of 1 / (2 d), which is 0.25 a column at d = 0.1 m. */
START_TEST(a_tight_garment_takes_the_bodys_weights_and_a_loose_one_smooths_them)
{
    ck_assert_double_eq_tol(steepest_step(0), 1, 1e-9);
    ck_assert_double_eq_tol(steepest_step(0.1), 0.25, 0.03);
}

/* A tapered tube from (1, 0, 0) to (1, 2, 0), as a strip of triangles on one bone. */
static tulle_rig *load_cone(void)
{
    enum { AROUND = 48 };
    double points[6 * (AROUND + 1)];
    for (size_t i = 0; i <= AROUND; i++) {
        double angle = 2 * M_PI * (double)i / AROUND;
        v3_put(points, 2 * i, (v3){1 + 0.2 * cos(angle), 0, 0.2 * sin(angle)});
        v3_put(points, 2 * i + 1, (v3){1 + 0.1 * cos(angle), 2, 0.1 * sin(angle)});
    }
    struct gltf_builder draft = {0};
    add_items(&draft, FLOATS, 3, points, sizeof points / sizeof *points);
    struct path path = save_gltf(&draft, FORM_GLB, temp_folder().text,
                                 "'nodes':[{'mesh':0,'name':'a\\u0022b'}],'meshes':[{'primitives':"
                                 "[{'mode':5,'attributes':{'POSITION':0}}]}]");
    tulle_error error;
    tulle_rig *rig = NULL;
    ASSERT_OK(tulle_rig_read(path.text, NULL, &rig, &error));
    return rig;
}

START_TEST(a_cone_is_fitted_with_its_own_axis_and_radii_and_comes_back_from_a_file)
{
    tulle_error error;
    tulle_rig *rig = load_cone();
    const tulle_capsules_def *body = NULL;
    struct path path = path_in(temp_folder().text, "body.json");
    ASSERT_OK(tulle_rig_fit_capsules(rig, &body, &error));
    ASSERT_OK(tulle_rig_write_capsules(rig, path.text, body, &error));
    ASSERT_OK(tulle_rig_read_capsules(rig, path.text, &body, &error));
    ck_assert_uint_eq(body->capsule_count, 1);
    const tulle_capsule_end *ends = body->capsules[0].ends;
    ck_assert_double_gt(fabs(ends[0].point[1] - ends[1].point[1]), 1.7);
    for (int i = 0; i < 2; i++) {
        ck_assert_double_lt(hypot(ends[i].point[0] - 1, ends[i].point[2]), 1e-3);
        ck_assert_double_eq_tol(ends[i].radius, 0.2 - 0.05 * ends[i].point[1], 2e-3);
    }
    write_text(path.text, "{\"tulle_capsules\": 2}");
    ASSERT_FAILS(tulle_rig_read_capsules(rig, path.text, &body, &error), TULLE_BAD_INPUT,
                 "tulle_capsules: must be 1");
    tulle_rig_destroy(rig);
}

/* Rolls the plane z = 0 up about an axis along y, at z = -1. */
static v3 rolled(v3 a)
{
    return (v3){(1 + a.z) * sin(a.x), a.y, (1 + a.z) * cos(a.x) - 1};
}

START_TEST(two_sides_keep_their_distance_and_their_normals_as_the_mesh_rolls_up)
{
    tulle_error error;
    struct shape coarse = square_at(0);
    const double made[] = {0.33, 0.52, 0.02, 0.33, 0.52, -0.01}, outward[] = {0, 0, 1, 0, 0, -1};
    double points[6], normals[6];
    tulle_mapping *mapping = NULL;
    tulle_object_def def = def_of_shape(&coarse);
    ASSERT_OK(tulle_mapping_create(&def, made, outward, 2, &mapping, &error));
    for (size_t v = 0; v < POINTS; v++)
        v3_put(coarse.positions, v, rolled(v3_at(coarse.positions, v)));
    ASSERT_OK(tulle_mapping_apply(mapping, coarse.positions, points, normals, &error));
    for (size_t i = 0; i < 2; i++) {
        /* A chord of 0.05 lies 0.3 mm inside the arc. */
        ck_assert_double_lt(v3_distance(v3_at(points, i), rolled(v3_at(made, i))), 4e-4);
        v3 wanted = v3_scale((v3){sin(0.33), 0, cos(0.33)}, outward[3 * i + 2]);
        ck_assert_double_lt(v3_distance(v3_at(normals, i), wanted), 1e-3);
    }
    tulle_mapping_destroy(mapping);
    tl_shape_free(&coarse);
}

START_TEST(the_runners_cape_streams_behind_it)
{
    tulle_error error;
    struct stage stage = stage_scene("{}");
    ck_assert(tl_write_figure(&tl_runner, stage.folder.text));
    char *text = read_text(source_path("examples/runner.json").text, NULL);
    write_text(stage.scene.text, text);
    free(text);
    tulle_scene *scene = load_on_reference(&stage);
    step_scene(scene, 3);
    const tulle_surface *pleats = NULL;
    ASSERT_OK(tulle_scene_get_render(scene, 2, &pleats, &error));
    v3 hem = v3_at(pleats->positions, pleats->vertex_count - 30);
    ck_assert_double_lt(hem.z, tl_cape_point(0, 1, 0).z - 0.2);
    ck_assert_double_gt(hem.y, tl_cape_point(0, 1, 0).y);
    tulle_scene_destroy(scene);
}

Suite *rig_tools_suite(void)
{
    Suite *suite = suite_create("rig_tools");
    TCase *tests = add_case(suite, "tools", NULL);
    tcase_add_test(tests, a_tight_garment_takes_the_bodys_weights_and_a_loose_one_smooths_them);
    tcase_add_test(tests, a_cone_is_fitted_with_its_own_axis_and_radii_and_comes_back_from_a_file);
    tcase_add_test(tests, two_sides_keep_their_distance_and_their_normals_as_the_mesh_rolls_up);
    tcase_add_test(add_case(suite, "example", "slow"), the_runners_cape_streams_behind_it);
    return suite;
}
