/* What the command prints for a program that hosts it: tetrahedra, and the table of attributes. */
#include "tests/cli/command_support.h"

#include <stdio.h>

START_TEST(printed_tetrahedra_load_as_the_surface_is_filled)
{
    struct stage stage =
        stage_scene(SCENE("{'name': 'filled', 'type': 'softbody', 'mesh': 'solid.obj', "
                          "'spacing': 0.25}, "
                          "{'name': 'read', 'type': 'softbody', 'mesh': 'solid.mesh'}"));
    write_text(path_in(stage.folder.text, "solid.obj").text,
               "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n"
               "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n");
    assert_ends(&stage, WORDS("tetrahedralise", "flag.obj"), plain, 2, "flag.obj");
    assert_ends(&stage, WORDS("tetrahedralise", "solid.obj", "--spacing", "0"), plain, 2,
                "a length");
    assert_ends(&stage, WORDS("tetrahedralise", "solid.obj", "--spacing", "0.25"), plain, 0, NULL);
    ck_assert_int_eq(rename(path_in(stage.folder.text, "stdout").text,
                            path_in(stage.folder.text, "solid.mesh").text),
                     0);
    tulle_scene *scene = load_on_reference(&stage);
    tulle_world *world = tulle_scene_world(scene);
    size_t counts[2];
    uint32_t last[2][4];
    double corners[2][3];
    for (size_t i = 0; i < 2; i++) {
        tulle_object body = tulle_scene_object_at(scene, i)->handle;
        ck_assert_int_eq(tulle_count_tets(world, body, &counts[i], NULL), TULLE_OK);
        ck_assert_int_eq(tulle_get_tets(world, body, counts[i] - 1, 1, last[i], NULL, NULL),
                         TULLE_OK);
        ck_assert_int_eq(tulle_get_positions(world, body, last[i][0], 1, corners[i], NULL),
                         TULLE_OK);
    }
    ck_assert_uint_gt(counts[0], 100);
    ck_assert_uint_eq(counts[0], counts[1]);
    ck_assert_mem_eq(last[0], last[1], sizeof last[0]);
    for (int k = 0; k < 3; k++)
        ck_assert_double_eq_tol(corners[0][k], corners[1][k], 1e-6);
    tulle_scene_destroy(scene);
}
END_TEST

START_TEST(the_json_table_has_every_row_and_preset)
{
    struct stage stage = stage_scene(SCENE(""));
    assert_ends(&stage, WORDS("attributes", "--json"), plain, 0, NULL);
    json_t *tables = json_load_file(path_in(stage.folder.text, "stdout").text, 0, NULL);
    const tulle_attribute *row = NULL;
    for (size_t i = 0; (row = tulle_attribute_at(i)) != NULL; i++) {
        json_t *listed = json_object_get(json_object_get(tables, "cloth"), row->name);
        if (row->owners & TULLE_ON_CLOTH)
            ck_assert_uint_eq(json_array_size(json_object_get(listed, "default")), row->components);
    }
    const char *word = NULL;
    double across = 0;
    ck_assert_int_eq(json_unpack(tables, "{s{s{s[s]}} s{s{s[f]}}}", "world", "solver.method",
                                 "words", &word, "presets", "denim", "material.stretch", &across),
                     0);
    ck_assert_str_eq(word, "auto");
    tulle_fabric denim = tulle_default_fabric();
    ck_assert_int_eq(tulle_fabric_preset("denim", &denim, NULL), TULLE_OK);
    ck_assert_double_eq_tol(across, denim.stretch[0], 1e-6 * across);
    json_decref(tables);
}
END_TEST

Suite *host_commands_suite(void)
{
    Suite *suite = suite_create("host_commands");
    TCase *tests = add_case(suite, "printing", NULL);
    tcase_add_test(tests, printed_tetrahedra_load_as_the_surface_is_filled);
    tcase_add_test(tests, the_json_table_has_every_row_and_preset);
    return suite;
}
