#include "io/format.h"
#include "tests/support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static tulle_status read_from(const char *text, struct pool *pool, struct polygons *mesh,
                              tulle_error *error)
{
    struct path path = path_in(temp_folder().text, "mesh.OBJ");
    write_text(path.text, text);
    return tl_read_mesh(path.text, pool, mesh, error);
}

/* Reads the text, and checks what frame 7 of it is written as. */
static void assert_rewritten(const char *text, const char *expected)
{
    tulle_error error;
    struct pool pool = {0};
    struct polygons mesh;
    ASSERT_OK(read_from(text, &pool, &mesh, &error));
    float points[64];
    for (size_t i = 0; i < 3 * mesh.vertex_count; i++)
        points[i] = (float)mesh.positions[i];
    struct path folder = temp_folder();
    struct frame frame = {.mesh = mesh, .points = points};
    ASSERT_OK(tl_write_obj(path_in(folder.text, "cape_0007.obj").text, &frame, &error));
    char *written = read_text(path_in(folder.text, "cape_0007.obj").text, NULL);
    ck_assert_str_eq(written, expected);
    ck_assert_int_ne(access(path_in(folder.text, "cape_0007.obj.part").text, F_OK), 0);
    free(written);
    tl_pool_free(&pool);
}

START_TEST(every_spelling_gives_the_same_triangle)
{
    static const char *const spellings[] = {
        "v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n",
        "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
        "\xEF\xBB\xBF" CORNERS "f 1 2 3",
        "  v\t0  0 0 \n\nv +1.0e0 -0 .0\nv 0 1. 0\n\tf\t1 2 3\t\n",
        "# C:\\meshes\\\n" CORNERS "f 1 2 3# v 9 9 9\n",
        "mtllib my cloth.mtl\no a\ng b\nusemtl c\ns off\n" CORNERS "f 1 2 3\n",
        CORNERS "f 1 \\\n2\\ \r\n3\n",
        CORNERS "f -3 -2 -1\n",
        "# A\nFile from a tool\n# Vertices:\n3\n" CORNERS "# End\nof file\nf 1 2 3\n",
        "f 1 2 3\n" CORNERS,
        CORNERS "f 1/1/1 2/2/2 3/3/3\n",
        "v 0 0 0 nan -nan NaN\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nf 1 2 3\n",
        CORNERS "vn 0 0 1\nf 1//1 2//1 3//1\n",
        CORNERS "l 1 2\np 3\nvp 0.5\ncurv2 1 1\nbmat u 1 \\\n 2 3\nend\nf 1 2 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_rewritten(spellings[i], CORNERS "f 1 2 3\n");
    assert_rewritten("v 0 0 0 1\nv 1 0 0 1 0 0\nv 0 1 0 0 0 0.25 0.5\nf 1 2 3\n",
                     "v 0 0 0 1 1 1\nv 1 0 0 1 0 0\nv 0 1 0 0 0 0.25\nf 1 2 3\n");
}
END_TEST

START_TEST(polygons_loose_vertices_and_partial_uvs_are_kept)
{
    const char *text = CORNERS "v 1 1 0\nv 9 9 9\nvt 0.1 0.2\nvt 1 0\nf 1/2 2/1 4/1 3/2\nf 3 2 1\n";
    assert_rewritten(text, text);
}
END_TEST

START_TEST(negative_indices_count_back_from_their_own_line)
{
    assert_rewritten(CORNERS "vt 0\nf -3/-1 -2/-1 -1/-1\nv 2 2 2\nvt 1 1 1\nf -1/-1 -2/1 -3/-2\n",
                     CORNERS "v 2 2 2\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 4/2 3/1 2/1\n");
}
END_TEST

START_TEST(a_name_may_hold_a_number_sign)
{
    static const char *const names[] = {"Material", "Material #25", "Silk_", "Silk_#2", "hem"};
    tulle_error error;
    struct pool pool = {0};
    struct polygons mesh;
    ASSERT_OK(read_from(
        CORNERS "usemtl Material #25 \r\nf 1 2 3\nusemtl Silk_#2\ng hem # a note\nf 3 2 1\n", &pool,
        &mesh, &error));
    ck_assert_uint_eq(mesh.group_count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ck_assert_str_eq(mesh.groups[i].name, names[i]);
        ck_assert_uint_eq(mesh.groups[i].end_face, i < 2 ? 1 : 2);
    }
    tl_pool_free(&pool);
}
END_TEST

START_TEST(a_refusal_names_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {CORNERS "f 1 2 9\n", "mesh.OBJ:4: there is no vertex 9"},
        {CORNERS "f 0 1 2\n", ":4: there is no vertex 0"},
        {CORNERS "f -4 1 2\n", ":4: there is no vertex -4"},
        {CORNERS "f 1 2 4294967299\n", ":4: there is no vertex 4294967299"},
        {CORNERS "f 1/1 \\\r\n2/1 3/2\nvt 0\n", ":5: there is no texture vertex 2"},
        {CORNERS "vt 0 0\nf 1/1 2 3\n", ":5: a face needs UVs at all"},
        {CORNERS "f 1 2\n", ":4: a face needs at least 3"},
        {CORNERS "f 1 2 3.5\n", ":4: \"3.5\" is not a face's corner"},
        {CORNERS "f 1 2 3/1/1/1\n", ":4: \"3/1/1/1\" is not a face's corner"},
        {CORNERS "l 1 2\n", "holds no faces"},
        {"", "holds no faces"},
        {"v 0 0 0\nv nan 0 0\n", ":2: \"nan\" is not a finite"},
        {"v 0,5 0 0\n", ":1: \"0,5\""},
        {"v 1e39 0 0\n", ":1: \"1e39\" is too large"},
        {"v 0 0 1.#QNAN\n", ":1: \"1.#QNAN\""},
        {"v 0 0\n", ":1: a vertex needs"},
        {"vt\n", ":1: a texture vertex needs"},
        {"V 5 5 5\n" CORNERS "f 1 2 3\n", ":1: \"V\" is not an OBJ statement"},
        {"v5 5 5\n" CORNERS "f 1 2 3\n", ":1: \"v5\" is not an OBJ statement"},
        {"v 0 0 0\n\xC2\xA0v 1 0 0\n", ":2: "},
        {CORNERS "v 1 1 0\nf 1 2 4\n3\n", ":6: \"3\" starts a line"},
        {"\xFF\xFEv", "UTF-16"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tulle_error error;
        struct pool pool = {0};
        struct polygons mesh;
        ASSERT_FAILS(read_from(cases[i][0], &pool, &mesh, &error), TULLE_BAD_INPUT, cases[i][1]);
        tl_pool_free(&pool);
    }
}
END_TEST

START_TEST(one_closing_zero_byte_passes_but_a_zeroed_tail_does_not)
{
    static const char text[] = CORNERS "f 1 2 3\n\0\n\0\0";
    struct path path = path_in(temp_folder().text, "mesh.obj");
    FILE *file = fopen(path.text, "wb");
    ck_assert_ptr_nonnull(file);
    fwrite(text, 1, sizeof text, file);
    ck_assert_int_eq(fclose(file), 0);
    tulle_error error;
    struct pool pool = {0};
    struct polygons mesh;
    ASSERT_FAILS(tl_read_mesh(path.text, &pool, &mesh, &error), TULLE_BAD_INPUT, ":5: a zero byte");
    ck_assert_int_eq(truncate(path.text, sizeof text - 3), 0);
    ASSERT_OK(tl_read_mesh(path.text, &pool, &mesh, &error));
    ck_assert_uint_eq(mesh.face_count, 1);
    tl_pool_free(&pool);
}
END_TEST

Suite *obj_files_suite(void)
{
    Suite *suite = suite_create("obj_files");
    TCase *tests = add_case(suite, "io", NULL);
    tcase_add_test(tests, every_spelling_gives_the_same_triangle);
    tcase_add_test(tests, polygons_loose_vertices_and_partial_uvs_are_kept);
    tcase_add_test(tests, negative_indices_count_back_from_their_own_line);
    tcase_add_test(tests, a_name_may_hold_a_number_sign);
    tcase_add_test(tests, a_refusal_names_the_line_and_the_cause);
    tcase_add_test(tests, one_closing_zero_byte_passes_but_a_zeroed_tail_does_not);
    return suite;
}
