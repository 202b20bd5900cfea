/* Where tulle_dress puts panels and vertices, before anything is simulated. */
#include "base/pool.h"
#include "dressing/depth_map.h"
#include "mesh/spatial/intersections.h"
#include "tests/cli/command_support.h"
#include "tests/dressing/figure_support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Three quarters of the size, in a T pose, turned round and away from the origin. */
static const struct variant child = {45, 0.75, {0, 180, 0}, {2, 0.5, -1}};

static tulle_dress_def shirt_on(const char *folder, struct variant variant, region *kept)
{
    tulle_dress_def def = dress_in(folder, source_path("examples/shirt.pattern.json").text);
    write_variant(def.body, variant, kept, 0);
    return def;
}

static tulle_pattern *read_worn_pattern(const char *folder)
{
    tulle_error error;
    tulle_pattern *pattern = NULL;
    ASSERT_OK(tulle_pattern_read(path_in(folder, "scene.garment.json").text, &pattern, &error));
    return pattern;
}

/* The mean of a panel's corners, as placed; for a curled one, at that height on its axis. */
static v3 middle_of(const tulle_pattern *pattern, size_t index)
{
    tulle_error error;
    const tulle_panel_def *panel = tulle_pattern_panel_at(pattern, index);
    v3 sum = {0, 0, 0};
    for (size_t i = 0; i < 2 * panel->point_count; i++) {
        double at[3],
            x = panel->curl != 0 ? (double)(i % 2) * M_PI / panel->curl : panel->points[i / 2 * 2];
        ASSERT_OK(tulle_pattern_position(
            pattern, &(tulle_place){index, {x, panel->points[i / 2 * 2 + 1]}}, at, &error));
        sum = v3_add(sum, v3_at(at, 0));
    }
    return v3_scale(sum, 0.5 / (double)panel->point_count);
}

/* 0 names the body that it was made for, and 1 leaves that to be inferred. */
START_TEST(each_panel_goes_where_its_part_of_the_figure_went)
{
    tulle_error error;
    struct path folder = temp_folder(), other = path_in(folder.text, "other.obj");
    tulle_dress_def def = shirt_on(folder.text, child, NULL);
    write_variant(other.text, AS_MADE, NULL, 0);
    def.made_for = _i == 0 ? other.text : NULL;
    ASSERT_OK(tulle_dress(&def, NULL, &error));
    tulle_pattern *made = NULL, *worn = read_worn_pattern(folder.text);
    ASSERT_OK(tulle_pattern_read(def.garments[0], &made, &error));
    for (size_t p = 0; p < tulle_pattern_panel_count(made); p++) {
        ck_assert_double_lt(v3_distance(middle_of(worn, p), varied(child, middle_of(made, p))),
                            0.04);
        const tulle_line_def *line = NULL;
        for (size_t i = 0; (line = tulle_pattern_line_at(made, p, i, NULL)) != NULL; i++) {
            const tulle_line_def *graded = tulle_pattern_line_at(worn, p, i, NULL);
            ck_assert_double_eq(graded->fold, line->fold);
            for (size_t k = 0; k < 2 * line->point_count; k++)
                ck_assert_double_le(fabs(graded->points[k] - 0.75 * line->points[k]),
                                    0.06 * fabs(line->points[k]));
        }
    }
    ck_assert_double_eq_tol(tulle_pattern_buttons_at(worn, 0)->over[0].point[1] /
                                tulle_pattern_buttons_at(made, 0)->over[0].point[1],
                            0.75, 0.04);
    tulle_pattern_destroy(made);
    tulle_pattern_destroy(worn);
}

/* 0 is on its own figure, and 1 on a smaller one, at its own size. */
START_TEST(a_pattern_keeps_its_size_where_it_fits_or_on_request)
{
    tulle_error error;
    struct path folder = temp_folder();
    tulle_dress_def def = shirt_on(folder.text, _i == 0 ? AS_MADE : child, NULL);
    def.keep_size = _i == 1;
    tulle_dressing *dressing = NULL;
    ASSERT_OK(tulle_dress(&def, &dressing, &error));
    ck_assert_double_gt(tulle_dressing_garment_at(dressing, 0)->ease, _i == 0 ? 0 : 0.2);
    ck_assert_ptr_null(tulle_dressing_garment_at(dressing, 1));
    tulle_dressing_destroy(dressing);
    tulle_pattern *made = NULL, *worn = read_worn_pattern(folder.text);
    ASSERT_OK(tulle_pattern_read(def.garments[0], &made, &error));
    for (size_t p = 0; p < tulle_pattern_panel_count(made); p++) {
        const tulle_panel_def *before = tulle_pattern_panel_at(made, p),
                              *after = tulle_pattern_panel_at(worn, p);
        for (size_t k = 0; k < 2 * before->point_count; k++)
            ck_assert_double_eq_tol(after->points[k], before->points[k], 1e-6);
        if (_i == 0)
            ck_assert_double_lt(v3_distance(middle_of(worn, p), middle_of(made, p)), 1e-5);
    }
    tulle_pattern_destroy(made);
    tulle_pattern_destroy(worn);
}

/* The mannequin's wrist is over 15 cm round, and this figure is 2.5 cm thicker all over. */
START_TEST(a_sleeve_and_its_cuff_go_round_a_thick_wrist)
{
    tulle_error error;
    struct path folder = temp_folder();
    tulle_dress_def def = dress_in(folder.text, source_path("examples/shirt.pattern.json").text);
    write_variant(def.body, AS_MADE, NULL, 0.025);
    ASSERT_OK(tulle_dress(&def, NULL, &error));
    tulle_pattern *worn = read_worn_pattern(folder.text);
    int count = 0;
    for (size_t p = 0; p < tulle_pattern_panel_count(worn); p++) {
        const tulle_panel_def *panel = tulle_pattern_panel_at(worn, p);
        if (strncmp(panel->name, "cuff", 4) != 0 && strncmp(panel->name, "sleeve", 6) != 0)
            continue;
        double hem = panel->points[2] - panel->points[0];
        ck_assert_double_gt(hem, 0.15 + 2 * M_PI * 0.025);
        ck_assert_double_lt(hem * fabs(panel->curl), 2 * M_PI);
        /* The sleeve's head, of 41 cm, is sized with its armhole alone. */
        if (*panel->name == 's')
            ck_assert_double_lt(2 * panel->points[4], 1.3 * 0.41);
        count++;
    }
    ck_assert_int_eq(count, 4);
    tulle_pattern_destroy(worn);
}

/* The collar buttons at 40 cm. The mannequin's neck is 31 cm round, and the second's 47 cm. */
START_TEST(a_collar_that_is_too_short_is_worn_open)
{
    tulle_error error;
    struct path folder = temp_folder();
    tulle_dress_def def = dress_in(folder.text, source_path("examples/shirt.pattern.json").text);
    write_variant(def.body, AS_MADE, NULL, _i * 0.025);
    def.keep_size = true;
    ASSERT_OK(tulle_dress(&def, NULL, &error));
    char *scene = read_text(def.scene, &(size_t){0});
    ck_assert_int_eq(strstr(scene, "\"fasteners\": {\"collar\": \"open\"}") != NULL, _i);
    free(scene);
}

/* They are placed for a figure whose soles are 12 cm above their hems. 1 keeps their size. */
START_TEST(trousers_that_are_placed_too_low_end_above_the_feet)
{
    tulle_error error;
    struct path folder = temp_folder(), other = path_in(folder.text, "other.obj");
    tulle_dress_def def = dress_in(folder.text, source_path("examples/trousers.pattern.json").text);
    write_variant(def.body, AS_MADE, NULL, 0);
    write_variant(other.text, (struct variant){.scale = 1, .shift = {0, 0.12, 0}}, NULL, 0);
    def.made_for = other.text;
    def.keep_size = _i == 1;
    ASSERT_OK(tulle_dress(&def, NULL, &error));
    tulle_pattern *worn = read_worn_pattern(folder.text);
    const double *hem = tulle_pattern_panel_at(worn, 0)->points;
    double at[3];
    ASSERT_OK(tulle_pattern_position(worn, &(tulle_place){0, {hem[0], hem[1]}}, at, &error));
    ck_assert_double_eq_tol(at[1], 0.07, 0.035);
    tulle_pattern_destroy(worn);
}

START_TEST(beside_low_arms_the_side_seams_start_inside_them)
{
    tulle_error error;
    struct path folder = temp_folder();
    tulle_dress_def def = shirt_on(folder.text, (struct variant){.raised = -25, .scale = 1}, NULL);
    ASSERT_OK(tulle_dress(&def, NULL, &error));
    tulle_pattern *worn = read_worn_pattern(folder.text);
    const double *underarm = tulle_pattern_panel_at(worn, 0)->points + 4;
    double at[3];
    ASSERT_OK(
        tulle_pattern_position(worn, &(tulle_place){0, {underarm[0], underarm[1]}}, at, &error));
    /* The ribs are 0.16 m from the middle, and a flat front ends at 0.25 m. */
    ck_assert_double_eq_tol(at[0], 0.18, 0.02);
    ck_assert_double_gt(at[2], 0.1);
    tulle_pattern_destroy(worn);
}

static bool is_top(v3 point)
{
    return point.y > 1.02 && point.y < 1.5 && fabs(point.x) - point.y < -0.75;
}

static bool is_trousers(v3 point)
{
    return point.y > 0.2 && point.y < 1.06 && fabs(point.x) < 0.3;
}

static struct raw_mesh raw_of(const tulle_mesh *mesh)
{
    return (struct raw_mesh){.vertex_count = (int)mesh->vertex_count,
                             .triangle_count = (int)mesh->triangle_count,
                             .positions = mesh->positions,
                             .triangles = mesh->triangles};
}

/* The garment is the figure's own skin, 12 mm out, so where each vertex belongs is known. It is
 * made in a T pose and in cm. Even cases are a top and odd ones trousers; the last two infer the
 * source. */
START_TEST(a_mesh_comes_over_with_its_uvs_and_clear_of_the_body)
{
    tulle_error error;
    const struct variant source = {45, 100, {0, 0, 0}, {0, 0, 0}},
                         target = {0, 0.9, {0, 90, 0}, {1, 0, 0}};
    struct path folder = temp_folder(), other = path_in(folder.text, "other.obj");
    tulle_dress_def def = dress_in(folder.text, path_in(folder.text, "made.obj").text);
    write_variant(def.body, target, NULL, 0);
    write_variant(other.text, source, NULL, 0);
    write_variant(def.garments[0], source, _i % 2 ? is_trousers : is_top, 0.012);
    def.made_for = _i < 2 ? other.text : NULL;
    ASSERT_OK(tulle_dress(&def, NULL, &error));
    tulle_mesh *made = NULL, *worn = NULL, *body = NULL;
    ASSERT_OK(tulle_mesh_read(def.garments[0], &made, &error));
    ASSERT_OK(tulle_mesh_read(path_in(folder.text, "scene.garment.obj").text, &worn, &error));
    ASSERT_OK(tulle_mesh_read(def.body, &body, &error));
    ck_assert_uint_eq(worn->triangle_count, made->triangle_count);
    ck_assert_mem_eq(worn->triangles, made->triangles, made->triangle_count * sizeof(uint32_t[3]));
    double furthest = 0, uv_error = 0;
    for (size_t i = 0; i < 3 * worn->triangle_count; i++) {
        furthest = fmax(furthest, v3_distance(v3_at(worn->positions, worn->triangles[i]),
                                              v3_at(body->positions, worn->triangles[i])));
        uv_error = fmax(uv_error, hypot(worn->uvs[2 * i] - made->uvs[2 * i],
                                        worn->uvs[2 * i + 1] - made->uvs[2 * i + 1]));
    }
    ck_assert_double_lt(furthest, 0.06);
    ck_assert_double_lt(uv_error, 1e-6);
    struct raw_mesh cloth = raw_of(worn), skin = raw_of(body);
    struct intersection_count crossings = {0};
    ck_assert(tl_count_intersections(&cloth, &skin, &crossings));
    ck_assert_uint_eq(crossings.count, 0);
    tulle_mesh_destroy(made);
    tulle_mesh_destroy(worn);
    tulle_mesh_destroy(body);
}

static bool has_long_sleeves(v3 point)
{
    return point.y > 1.04 && point.y < 1.5;
}

/* The source is inferred. The mesh is in no known unit, and high above its floor. */
START_TEST(hanging_sleeves_come_onto_the_arms)
{
    tulle_error error;
    struct path folder = temp_folder();
    tulle_dress_def def = dress_in(folder.text, path_in(folder.text, "made.obj").text);
    write_variant(def.body, AS_MADE, NULL, 0);
    write_variant(def.garments[0], (struct variant){-28, 30, {0, 0, 0}, {0, 12, 0}},
                  has_long_sleeves, 0.012);
    ASSERT_OK(tulle_dress(&def, NULL, &error));
    tulle_mesh *worn = NULL;
    ASSERT_OK(tulle_mesh_read(path_in(folder.text, "scene.garment.obj").text, &worn, &error));
    const v3 shoulder = {0.188, 1.392, -0.012}, fingers = {0.672, 0.884, 0.01};
    double furthest = 0;
    for (size_t i = 0; i < 3 * worn->triangle_count; i++) {
        v3 at = v3_at(worn->positions, worn->triangles[i]);
        v3 on_arm = v3_between(shoulder, fingers, v3_share_along(shoulder, fingers, at));
        if (worn->uvs[2 * i] > 0.32)
            furthest = fmax(furthest, v3_distance(at, on_arm));
    }
    /* As it was made, the sleeve is up to 7 cm from that line. */
    ck_assert_double_eq_tol(furthest, 0.07, 0.02);
    tulle_mesh_destroy(worn);
}

/* The source is inferred, and the straps must not be taken for the chest. */
START_TEST(a_dress_on_straps_keeps_about_its_size)
{
    tulle_error error;
    struct path folder = temp_folder();
    tulle_dress_def def = dress_in(folder.text, BUILD_FOLDER "/examples/dress.obj");
    write_variant(def.body, AS_MADE, NULL, 0);
    ASSERT_OK(tulle_dress(&def, NULL, &error));
    tulle_mesh *worn = NULL;
    ASSERT_OK(tulle_mesh_read(path_in(folder.text, "scene.garment.obj").text, &worn, &error));
    struct raw_mesh cloth = raw_of(worn);
    struct box box = tl_mesh_bounds(&cloth);
    /* It is 0.94 m long and 0.85 m wide, for a figure of 1.72 m. */
    ck_assert_double_eq_tol(box.high.y - box.low.y, 0.94, 0.08);
    ck_assert_double_eq_tol(box.high.x - box.low.x, 0.85, 0.15);
    tulle_mesh_destroy(worn);
}

/* A mesh in another unit, a mesh that is inside the body, and a pattern for a much taller figure.
 */
START_TEST(a_garment_that_is_not_on_its_named_body_is_refused)
{
    tulle_error error;
    struct path folder = temp_folder(), other = path_in(folder.text, "other.obj"),
                mesh = path_in(folder.text, "made.obj");
    tulle_dress_def def =
        dress_in(folder.text, _i < 2 ? mesh.text : source_path("examples/shirt.pattern.json").text);
    write_variant(def.body, AS_MADE, NULL, 0);
    write_variant(other.text, (struct variant){.scale = _i < 2 ? 1 : 0.7}, NULL, 0);
    write_variant(mesh.text, (struct variant){.scale = _i == 0 ? 10 : 0.8}, is_top, 0.012);
    def.made_for = other.text;
    ASSERT_FAILS(tulle_dress(&def, NULL, &error), TULLE_BAD_INPUT, "said to be made for");
    ck_assert_int_ne(access(def.scene, F_OK), 0);
}

START_TEST(an_arm_that_lies_against_the_ribs_takes_no_sleeve)
{
    tulle_error error;
    struct path folder = temp_folder();
    tulle_dress_def def = dress_in(folder.text, source_path("examples/shirt.pattern.json").text);
    write_variant(def.body, (struct variant){.raised = -36, .scale = 1}, NULL, 0.025);
    ASSERT_FAILS(tulle_dress(&def, NULL, &error), TULLE_BAD_INPUT, "with its arms out");
}

static bool lacks_right_arm(v3 point)
{
    return point.x > -0.17 || (point.y < 1.1 && point.x > -0.25);
}

START_TEST(a_sleeve_without_an_arm_is_refused_by_panel_with_a_picture)
{
    tulle_error error;
    struct path folder = temp_folder();
    tulle_dress_def def = shirt_on(folder.text, AS_MADE, lacks_right_arm);
    ASSERT_FAILS(tulle_dress(&def, NULL, &error), TULLE_BAD_INPUT, "cannot place panels");
    ck_assert(strstr(error.message, "right") && !strstr(error.message, "left"));
    ck_assert_str_eq(list_folder(folder.text).text, "body.obj scene.refused.png ");
    tulle_image picture;
    ASSERT_OK(tulle_image_read(path_in(folder.text, "scene.refused.png").text, &picture, &error));
    size_t red = 0;
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++)
        red += picture.pixels[4 * i] > 1.5 * picture.pixels[4 * i + 2];
    ck_assert_uint_gt(red, 1000);
    tulle_image_destroy(&picture);
}

#define SQUARE                                                                                     \
    "\"vertices\": [[-20, 0], [20, 0], [20, 40], [-20, 40]], \"edges\": [{\"endpoints\": [0, "     \
    "1]}, "                                                                                        \
    "{\"endpoints\": [1, 2]}, {\"endpoints\": [2, 3]}, {\"endpoints\": [3, 0]}]"

START_TEST(a_bare_dxf_and_a_loose_panel_are_refused)
{
    tulle_error error;
    struct path folder = temp_folder(), skirt = path_in(folder.text, "skirt.json"),
                dxf = path_in(folder.text, "skirt.dxf");
    write_text(skirt.text,
               "{\"pattern\": {\"panels\": {"
               "\"front\": {" SQUARE ", \"translation\": [0, 65, 20]},"
               "\"back\": {" SQUARE ", \"translation\": [0, 65, -20]},"
               "\"facing\": {" SQUARE ", \"translation\": [0, 65, 25]}}, \"stitches\": ["
               "[{\"panel\": \"front\", \"edge\": 1}, {\"panel\": \"back\", \"edge\": 1}],"
               "[{\"panel\": \"front\", \"edge\": 3}, {\"panel\": \"back\", \"edge\": 3}]]}}");
    tulle_pattern *pattern = NULL;
    ASSERT_OK(tulle_pattern_read(skirt.text, &pattern, &error));
    ASSERT_OK(tulle_pattern_write(pattern, dxf.text, &error));
    tulle_pattern_destroy(pattern);
    tulle_dress_def def = dress_in(folder.text, _i ? dxf.text : skirt.text);
    write_variant(def.body, AS_MADE, NULL, 0);
    ASSERT_FAILS(tulle_dress(&def, NULL, &error), TULLE_BAD_INPUT,
                 _i ? "the pattern lies flat" : "panel \"facing\": no seam");
    ck_assert_int_ne(access(def.scene, F_OK), 0);
}

START_TEST(the_command_names_its_objects_and_replaces_no_file_unasked)
{
    struct stage stage = stage_scene("mine");
    struct path shirt = source_path("examples/shirt.pattern.json");
    write_variant(path_in(stage.folder.text, "body.obj").text,
                  (struct variant){0, 100, {90, 0, 0}, {0, 0, 0}}, NULL, 0);
    write_variant(path_in(stage.folder.text, "jeäns.obj").text, AS_MADE, is_trousers, 0.012);
    assert_ends(&stage, WORDS("dress", shirt.text, "body.obj"), plain, 2, "scene.json exists");
    assert_ends(&stage, WORDS("dress", shirt.text, "body.obj", "--overwrite", "-o", "body.obj"),
                plain, 2, "must end in .json");
    assert_ends(&stage,
                WORDS("dress", shirt.text, "body.obj", "--overwrite", "--fabric", "scene.json"),
                plain, 2, "one of the inputs");
    assert_ends(&stage, WORDS("dress", shirt.text, "body.obj", "--overwrite", "--fabric", "denin"),
                plain, 2, "denim");
    assert_ends(&stage, WORDS("dress", shirt.text, "jeans.obj", "body.obj", "--color", "3366ff"),
                plain, 2, "once for each");
    assert_says(&stage, "scene.json", "mine");
    ck_assert_int_ne(access(path_in(stage.folder.text, "scene.garment.json").text, F_OK), 0);
    assert_ends(&stage,
                WORDS("dress", shirt.text, "jeäns.obj", "body.obj", "--overwrite", "--fabric",
                      "cotton", "--fabric", "denim", "--color", "ffffff", "--color", "3366ff"),
                plain, 0, NULL);
    assert_says(&stage, "scene.json", "\"denim\", \"color\": [0.2, 0.4, 1.0]");
    assert_says(&stage, "stdout", "Up is +Z, and it faces -Y");
    assert_says(&stage, "scene.json", "\"mesh\": \"body.obj\", \"units\": \"cm\", \"up\": \"z\"");
    assert_says(&stage, "scene.json", "\"name\": \"shirt\"");
    assert_says(&stage, "scene.json",
                "\"scene.jeäns.obj\", \"worn\": true, \"material\": \"denim\"");
}

Suite *garment_placing_suite(void)
{
    Suite *suite = suite_create("garment_placing");
    TCase *tests = add_case(suite, "placing", NULL);
    tcase_add_loop_test(tests, each_panel_goes_where_its_part_of_the_figure_went, 0, 2);
    tcase_add_loop_test(tests, a_pattern_keeps_its_size_where_it_fits_or_on_request, 0, 2);
    tcase_add_loop_test(tests, a_mesh_comes_over_with_its_uvs_and_clear_of_the_body, 0, 4);
    tcase_add_test(tests, a_sleeve_and_its_cuff_go_round_a_thick_wrist);
    tcase_add_loop_test(tests, trousers_that_are_placed_too_low_end_above_the_feet, 0, 2);
    tcase_add_loop_test(tests, a_collar_that_is_too_short_is_worn_open, 0, 2);
    tcase_add_test(tests, hanging_sleeves_come_onto_the_arms);
    tcase_add_test(tests, a_dress_on_straps_keeps_about_its_size);
    tcase_add_loop_test(tests, a_garment_that_is_not_on_its_named_body_is_refused, 0, 3);
    tcase_add_test(tests, an_arm_that_lies_against_the_ribs_takes_no_sleeve);
    tcase_add_test(tests, beside_low_arms_the_side_seams_start_inside_them);
    tcase_add_test(tests, a_sleeve_without_an_arm_is_refused_by_panel_with_a_picture);
    tcase_add_loop_test(tests, a_bare_dxf_and_a_loose_panel_are_refused, 0, 2);
    tcase_add_test(add_case(suite, "command", "slow"),
                   the_command_names_its_objects_and_replaces_no_file_unasked);
    return suite;
}
