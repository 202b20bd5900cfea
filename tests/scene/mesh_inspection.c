#include "base/pool.h"
#include "tests/support.h"

#include <tulle/inspect.h>

/* A square as one quad, so that a later face's number differs from its triangle's. */
#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"

static tulle_inspection inspect_text(const char *text)
{
    tulle_error error;
    tulle_inspection found = {.size = sizeof found};
    struct path path = path_in(temp_folder().text, "mesh.obj");
    write_text(path.text, text);
    ASSERT_OK(tulle_inspect(path.text, &found, &error));
    return found;
}

static const struct {
    const char *text;
    int count, face;
} faulty[] = {
    [TULLE_FAULT_UNUSED_VERTEX] = {SQUARE "v 9 9 9\nv 8 8 8\n", 2, -1},
    [TULLE_FAULT_COLLAPSED_TRIANGLE] = {"v 0 0 0\nv 1 0 0\nf 1 2 1\n", 1, 0},
    [TULLE_FAULT_DOUBLED_TRIANGLE] = {SQUARE "f 1 2 3 4\n", 2, 1},
    [TULLE_FAULT_FLAT_TRIANGLE] = {SQUARE "v 0.5 -0.001 0\nf 2 1 5\n", 1, 1},
    [TULLE_FAULT_BRANCHING_EDGE] = {SQUARE "v 0 -1 0\nv 0 0 1\nf 2 1 5\nf 2 1 6\n", 1, 2},
    [TULLE_FAULT_FLIPPED_EDGE] = {SQUARE "v 0 -1 0\nf 1 2 5\n", 1, 1},
    [TULLE_FAULT_CROSSING] = {SQUARE "v .5 .1 -1\nv .4 .1 1\nv .6 .1 1\nf 5 6 7\n", 2, 0},
};

START_TEST(each_fault_is_found_alone_with_its_face)
{
    tulle_inspection found = inspect_text(faulty[_i].text);
    for (int kind = 0; kind < (int)COUNT_OF(faulty); kind++)
        ck_assert_int_eq(found.faults[kind].count, kind == _i ? faulty[_i].count : 0);
    ck_assert_int_eq(found.faults[_i].face, faulty[_i].face);
}
END_TEST

START_TEST(size_and_unit_ignore_stray_vertices)
{
    tulle_inspection found = inspect_text("v 9000 0 0\nv 0 0 0\nv 120 0 0\nv 0 50 0\nf 2 3 4\n"
                                          "v 0 0 9\nv 120 0 9\nv 0 50 9\nf 5 6 7\n");
    ck_assert_str_eq(found.unit, "cm");
    ck_assert(found.scale == 0.01 && found.max[0] == 120);
    ck_assert(found.shortest_edge == 50 && found.median_edge == 120 && found.longest_edge == 130);
    ck_assert(found.pieces == 2 && found.borders == 2 && found.border_edges == 6);
    ck_assert_int_eq(found.faults[TULLE_FAULT_UNUSED_VERTEX].vertices[0], 0);
}
END_TEST

START_TEST(a_missing_file_or_size_is_refused)
{
    tulle_error error;
    tulle_inspection found = {0};
    struct path path = path_in(temp_folder().text, "absent.obj");
    ASSERT_FAILS(tulle_inspect(path.text, &found, &error), TULLE_BAD_INPUT, "a size of 0");
    found.size = sizeof found;
    ASSERT_FAILS(tulle_inspect(path.text, &found, &error), TULLE_BAD_INPUT, "absent.obj");
}
END_TEST

Suite *mesh_inspection_suite(void)
{
    Suite *suite = suite_create("mesh_inspection");
    TCase *tests = add_case(suite, "scene", NULL);
    tcase_add_loop_test(tests, each_fault_is_found_alone_with_its_face, 0, COUNT_OF(faulty));
    tcase_add_test(tests, size_and_unit_ignore_stray_vertices);
    tcase_add_test(tests, a_missing_file_or_size_is_refused);
    return suite;
}
