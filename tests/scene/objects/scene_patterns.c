#include "tests/scene/scene_support.h"
#include "tests/sewing/pattern_support.h"

#include <stdlib.h>
#include <string.h>

/* A square of 10 cm, with more keys on its first edge. */
#define PANEL(name, keys, edge_keys)                                                               \
    "'" name "': {'vertices': [[0, 0], [10, 0], [10, 10], [0, 10]], 'edges': [{'endpoints': [0, "  \
    "1]" edge_keys "}, {'endpoints': [1, 2]}, {'endpoints': [2, 3]}, {'endpoints': [3, 0]}]" keys  \
    "}"
#define STITCH(one, edge, other, other_edge)                                                       \
    "[{'panel': '" one "', 'edge': " #edge "}, {'panel': '" other "', 'edge': " #other_edge "}]"
#define PATTERN(panels, stitches)                                                                  \
    "{'pattern': {'panels': {" panels "}, 'stitches': [" stitches "]}}"
#define CURVED(curvature) PATTERN(PANEL("bib", "", ", 'curvature': " curvature), "")
#define PAIR                                                                                       \
    PATTERN(PANEL("left side", "", "") "," PANEL("right", ", 'translation': [12, 0, 0]", ""),      \
            STITCH("left side", 1, "right", 3))
#define GARMENT(keys) "{'name': 'top', 'type': 'cloth', 'pattern': 'top.json'" keys "}"

static struct path write_pattern(const char *folder, const char *json)
{
    struct path path = path_in(folder, "top.json");
    char *text = strdup(json);
    ck_assert_ptr_nonnull(text);
    for (char *at = text; (at = strchr(at, '\'')) != NULL;)
        *at = '"';
    write_text(path.text, text);
    free(text);
    return path;
}

static tulle_garment *read_garment(const char *path, double edge_length)
{
    tulle_error error;
    tulle_pattern *pattern = NULL;
    ASSERT_OK(tulle_pattern_read(path, &pattern, &error));
    return make_garment(pattern, edge_length);
}

START_TEST(curves_lie_on_the_side_that_the_file_says)
{
    static const struct {
        const char *json;
        double gain; /* cm² */
    } cases[] = {
        {CURVED("[0.5, 0.3]"), -10},
        {CURVED("{'type': 'quadratic', 'params': [[0.5, -0.3]]}"), 10},
        {CURVED("{'type': 'cubic', 'params': [[0, -0.5], [1, -0.5]]}"), 30},
        {CURVED("{'type': 'circle', 'params': [7.0710678, 0, 0]}"), 25 - 12.5 * M_PI},
        {CURVED("{'type': 'circle', 'params': [7.0710678, true, true]}"), 25 + 37.5 * M_PI},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tulle_garment *garment =
            read_garment(write_pattern(temp_folder().text, cases[i].json).text, 0.005);
        ck_assert_double_eq_tol(1e4 * survey_of(garment).area, 100 + cases[i].gain, 0.2);
        tulle_garment_destroy(garment);
    }
}
END_TEST

START_TEST(a_panel_is_turned_by_x_then_y_then_z_and_then_moved)
{
    const char *json =
        PATTERN(PANEL("bib", ", 'rotation': [90, 90, 180], 'translation': [0, 100, 0]", ""), "");
    tulle_garment *garment = read_garment(write_pattern(temp_folder().text, json).text, 0.1);
    ASSERT_NEAR(v3_at(garment->positions, 1), (v3){0, 1, -0.1}, 1e-9);
    ASSERT_NEAR(v3_at(garment->positions, 3), (v3){-0.1, 1, 0}, 1e-9);
    tulle_garment_destroy(garment);
}
END_TEST

START_TEST(the_example_has_a_neck_two_armholes_and_a_hem)
{
    tulle_garment *garment = read_garment(source_path("examples/sundress.pattern.json").text, 0.02);
    struct survey survey = survey_of(garment);
    ck_assert_int_eq(survey.euler, 2 - 4);
    ck_assert_int_eq(survey.twisted + survey.overfull, 0);
    ck_assert_double_gt(survey.sharpest, 20);
    tulle_garment_destroy(garment);
}
END_TEST

START_TEST(a_bad_pattern_is_refused_by_panel_and_edge)
{
    static const char *const cases[][3] = {
        {SCENE(GARMENT("")), "{}", "top.json: pattern.panels: "},
        {SCENE(GARMENT("")), CURVED("{'type': 'circle', 'params': [4, 0, 0]}"),
         "bib.edges[0].curvature.params: a radius of 4 cannot span"},
        {SCENE(GARMENT("")), CURVED("{'type': 'spiral'}"), "bib.edges[0].curvature.type"},
        {SCENE(GARMENT("")), CURVED("[0.5, 3]"), "panel \"bib\", edge 0: it crosses edge 2"},
        {SCENE(GARMENT("")),
         PATTERN("'bib': {'vertices': [[0, 0], [1, 0], [0, 1]], 'edges': [{'endpoints': [0, 1]}, "
                 "{'endpoints': [1, 2]}]}",
                 ""),
         "bib.edges[1]: ends at vertex 2, but edge 0 starts at vertex 0"},
        {SCENE(GARMENT("")), PATTERN(PANEL("bib", "", ""), STITCH("bib", 0, "bob", 1)),
         "stitches[0][1].panel: no panel is named \"bob\"; the nearest name is \"bib\""},
        {SCENE(GARMENT("")), PATTERN(PANEL("bib", "", ""), STITCH("bib", 0, "bib", 7)),
         "stitches[0]: panel \"bib\", edge 7"},
        {SCENE(GARMENT(", 'scale': [1, 2, 1]")), PAIR, "objects[0].scale"},
        {SCENE(GARMENT(", 'sewing': {'edge': 1}")), PAIR, "sewing.edge: unknown key"},
        {SCENE(GARMENT(", 'sewing': {'around': ['top']}")), PAIR, "not sewn yet"},
        {SCENE(CLOTH(", 'sewing': {}")), PAIR, "applies to a \"pattern\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tulle_error error;
        struct stage stage = stage_scene(cases[i][0]);
        write_pattern(stage.folder.text, cases[i][1]);
        ASSERT_FAILS(tulle_scene_check(stage.scene.text, NULL, &error), TULLE_BAD_INPUT,
                     cases[i][2]);
    }
}
END_TEST

/* Returns the text of one of the files. */
static char *write_start(tulle_scene *scene, const struct stage *stage, const char *name)
{
    tulle_error error;
    tulle_output *output = NULL;
    tulle_output_def def = tulle_default_output_def();
    def.folder = stage->out.text;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    ASSERT_OK(tulle_output_write(output, &error));
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    return read_text(path_in(stage->out.text, name).text, NULL);
}

START_TEST(a_sewn_scene_has_its_panels_materials_and_labels)
{
    tulle_error error;
    struct stage stage = stage_scene(
        SCENE(GARMENT(", 'scale': 2, 'translate': [0, 1, 0], 'sewing': {'edge_length': 0.05}, "
                      "'materials': {'right': {'density': 0.5}}")));
    write_pattern(stage.folder.text, PAIR);
    tulle_scene *scene = load_on_reference(&stage);
    const tulle_scene_object *top = tulle_scene_object_at(scene, 0);
    size_t first = tulle_garment_panel_at(top->garment, 1)->first_triangle;
    double densities[2];
    for (size_t i = 0; i < 2; i++)
        ASSERT_OK(tulle_get(tulle_scene_world(scene), top->handle, "material.density",
                            first - 1 + i, &densities[i], &error));
    ck_assert(densities[0] < 0.5 && densities[1] == 0.5);
    char *obj = write_start(scene, &stage, "top_0000.obj");
    ASSERT_CONTAINS(obj, "\ng left_side\nf ");
    ASSERT_CONTAINS(obj, "\ng right\nf ");
    free(obj);

    json_t *labels = json_load_file(path_in(stage.out.text, "top.labels.json").text, 0, NULL);
    const char *name = NULL;
    int first_face = 0, ends[2] = {0}, edge = 0;
    ck_assert_int_eq(json_unpack(labels, "{s[{}{ss si}] s[{s[i] s[iooo i!]}]}", "panels", "name",
                                 &name, "first_face", &first_face, "seams", "edges", &edge,
                                 "vertices", &ends[0], &(json_t *){0}, &(json_t *){0},
                                 &(json_t *){0}, &ends[1]),
                     0);
    ck_assert(strcmp(name, "right") == 0 && first_face == (int)first && edge == 1);
    for (int i = 0; i < 2; i++) {
        v3 end = position_of(tulle_scene_world(scene), top->handle, ends[i]);
        ASSERT_NEAR((v3){end.x, end.y, 0}, (v3){0.22, 1 + 0.2 * i, 0}, 0.001);
        /* Sewing domes each panel by 3% of its radius. */
        ck_assert_double_eq_tol(end.z, 0, 0.03 * hypot(0.1, 0.1));
    }
    json_decref(labels);
    tulle_scene_destroy(scene);
}
END_TEST

static struct snapshot snapshot_after(const struct stage *stage, int frames)
{
    tulle_scene *scene = load_on_reference(stage);
    step_scene(scene, frames);
    struct snapshot all =
        take_snapshot(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle);
    tulle_scene_destroy(scene);
    return all;
}

static void record(const struct stage *stage, const char *format, uint32_t frames)
{
    tulle_error error;
    tulle_scene *scene = load_on_reference(stage);
    tulle_output *output = NULL;
    tulle_output_def def = tulle_default_output_def();
    def.folder = stage->out.text;
    def.format = format;
    def.last_frame = frames;
    ASSERT_OK(tulle_output_open(scene, &def, &output, &error));
    for (uint32_t frame = 0; frame <= frames; frame++) {
        step_scene(scene, frame > 0);
        ASSERT_OK(tulle_output_write(output, &error));
    }
    ASSERT_OK(tulle_output_close(output, NULL, &error));
    tulle_scene_destroy(scene);
}

static void rewrite_scene(const struct stage *stage, const char *json)
{
    ck_assert_int_eq(rename(stage_scene(json).scene.text, stage->scene.text), 0);
}

#define MOVED(keys)                                                                                \
    GARMENT(", 'scale': 2, 'translate': [0, 1, 0], 'sewing': {'edge_length': 0.05}" keys)

/* The second scene has no gravity, so only the cache can make it fall. */
START_TEST(a_sewn_garment_follows_its_own_point_cache)
{
    struct stage stage = stage_scene("{'units': 'cm', 'up': 'z', 'objects': [" MOVED("") "]}");
    write_pattern(stage.folder.text, PAIR);
    record(&stage, "pc2", 6);
    struct snapshot fallen = snapshot_after(&stage, 6);
    rewrite_scene(&stage, "{'units': 'cm', 'up': 'z', 'gravity': [0, 0, 0], 'objects': [" MOVED(
                              ", 'animation': 'out/top.pc2', 'max_distance': 0") "]}");
    struct snapshot played = snapshot_after(&stage, 6);
    for (size_t v = 0; v < fallen.vertex_count; v++)
        ASSERT_NEAR(v3_at(played.positions, v), v3_at(fallen.positions, v), ROUNDING);
}
END_TEST

#define WEIGHTLESS(cloth) "{'gravity': [0, 0, 0], 'objects': [" cloth "]}"

START_TEST(a_gathered_seam_keeps_its_length_through_an_obj_file)
{
    struct stage stage =
        stage_scene(WEIGHTLESS(GARMENT(", 'sewing': {'edge_length': 0.03}, 'damping': 20")));
    write_pattern(
        stage.folder.text,
        PATTERN(PANEL("band", "",
                      "") ", 'frill': {'vertices': [[-3, -8], [13, -8], [13, -2], [-3, -2]], "
                          "'edges': [{'endpoints': [0, 1]}, {'endpoints': [1, 2]}, {'endpoints': "
                          "[2, 3]}, {'endpoints': [3, 0]}]}",
                STITCH("band", 0, "frill", 2)));
    record(&stage, "obj", 0);
    tulle_garment *garment = read_garment(path_in(stage.folder.text, "top.json").text, 0.03);
    const tulle_garment_seam *seam = tulle_garment_seam_at(garment, 0);
    rewrite_scene(&stage, WEIGHTLESS("{'name': 'top', 'type': 'cloth', 'mesh': 'out/top_0000.obj', "
                                     "'rest': {'uv_unit': 1}, 'damping': 20}"));
    struct snapshot loaded = snapshot_after(&stage, 10);
    double length = 0;
    for (size_t i = 1; i < seam->vertex_count; i++)
        length += v3_distance(v3_at(loaded.positions, seam->vertices[i - 1]),
                              v3_at(loaded.positions, seam->vertices[i]));
    ck_assert_double_eq_tol(length, 0.1, 0.003);
    tulle_garment_destroy(garment);
}
END_TEST

START_TEST(a_stitched_mesh_is_written_with_its_own_faces)
{
    struct stage stage = stage_scene(SCENE(CLOTH(", 'stitch_within': 0.01")));
    write_text(path_in(stage.folder.text, "flag.obj").text,
               "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 1.001 0.25 0\nv 2 0 0\nv 1.001 0.75 0\n"
               "f 1 2 3 4\nf 5 6 7\n");
    tulle_scene *scene = load_on_reference(&stage);
    tulle_error error;
    size_t triangles = 0;
    ASSERT_OK(tulle_count(tulle_scene_world(scene), tulle_scene_object_at(scene, 0)->handle, NULL,
                          &triangles, &error));
    ck_assert_uint_eq(triangles, 5);
    char *obj = write_start(scene, &stage, "cape_0000.obj");
    ASSERT_CONTAINS(obj, "\nf 1 2 3 4\nf 5 6 7\n");
    free(obj);
    tulle_scene_destroy(scene);
}
END_TEST

Suite *scene_patterns_suite(void)
{
    Suite *suite = suite_create("scene_patterns");
    TCase *tests = add_case(suite, "all", NULL);
    tcase_add_test(tests, curves_lie_on_the_side_that_the_file_says);
    tcase_add_test(tests, a_panel_is_turned_by_x_then_y_then_z_and_then_moved);
    tcase_add_test(tests, the_example_has_a_neck_two_armholes_and_a_hem);
    tcase_add_test(tests, a_bad_pattern_is_refused_by_panel_and_edge);
    tcase_add_test(tests, a_sewn_scene_has_its_panels_materials_and_labels);
    tcase_add_test(tests, a_sewn_garment_follows_its_own_point_cache);
    tcase_add_test(tests, a_gathered_seam_keeps_its_length_through_an_obj_file);
    tcase_add_test(tests, a_stitched_mesh_is_written_with_its_own_faces);
    return suite;
}
