#include "bench/scenes.h"
#include "bench/shapes/shape.h"
#include "tests/support.h"

#include <stdlib.h>

static int compare_edges(const void *one, const void *other)
{
    uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

/* Fails the test if two faces run along an edge in the same direction. */
static long count_border_edges(const struct shape *shape)
{
    size_t count = 3 * shape->triangle_count;
    uint64_t *edges = calloc(count, sizeof *edges);
    ck_assert_ptr_nonnull(edges);
    for (size_t i = 0; i < count; i++)
        edges[i] =
            (uint64_t)shape->triangles[i] << 32 | shape->triangles[i % 3 == 2 ? i - 2 : i + 1];
    qsort(edges, count, sizeof *edges, compare_edges);
    long borders = 0, repeats = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t reverse = edges[i] << 32 | edges[i] >> 32;
        repeats += i > 0 && edges[i] == edges[i - 1];
        borders += !bsearch(&reverse, edges, count, sizeof *edges, compare_edges);
    }
    free(edges);
    ck_assert_int_eq(repeats, 0);
    return borders;
}

static long euler_characteristic(const struct shape *shape)
{
    long faces = (long)shape->triangle_count;
    return (long)shape->vertex_count - (3 * faces + count_border_edges(shape)) / 2 + faces;
}

static v3 corner(const struct shape *shape, size_t triangle, size_t index)
{
    return v3_at(shape->positions, shape->triangles[3 * triangle + index % 3]);
}

static double smallest_angle(const struct shape *shape)
{
    double cosine = 0;
    for (size_t i = 0; i < 3 * shape->triangle_count; i++) {
        v3 apex = corner(shape, i / 3, i);
        cosine = fmax(cosine, v3_dot(v3_unit(v3_sub(corner(shape, i / 3, i + 1), apex)),
                                     v3_unit(v3_sub(corner(shape, i / 3, i + 2), apex))));
    }
    return acos(cosine) * 180 / M_PI;
}

static double ball_distance(v3 point)
{
    return v3_length(point) - 0.5;
}

START_TEST(a_balls_surface_faces_outward_and_holds_its_volume)
{
    struct shape ball =
        tl_field_shape(ball_distance, (v3){-0.7, -0.7, -0.7}, (v3){0.7, 0.7, 0.7}, 0.05);
    double volume = 0;
    for (size_t i = 0; i < ball.triangle_count; i++)
        volume +=
            v3_dot(corner(&ball, i, 0), v3_cross(corner(&ball, i, 1), corner(&ball, i, 2))) / 6;
    ck_assert_double_eq_tol(volume, M_PI / 6, 0.005);
    tl_shape_free(&ball);
}
END_TEST

START_TEST(the_figure_is_closed_with_no_handles_or_slivers)
{
    struct shape figure = tl_figure_shape(FIGURE_EDGE);
    ck_assert_int_eq(count_border_edges(&figure), 0);
    ck_assert_int_eq(euler_characteristic(&figure), 2);
    ck_assert_double_gt(smallest_angle(&figure), 10);
    tl_shape_free(&figure);
}
END_TEST

START_TEST(the_dress_is_even_has_four_openings_and_starts_clear_of_the_figure)
{
    static const int sizes[] = {BENCH_LEAST_SIZE, DRESS_EDGES_A_METRE, 110};
    struct shape dress = tl_dress_shape(1.0 / sizes[_i]);
    ck_assert_int_eq(euler_characteristic(&dress), 2 - 4);
    ck_assert_double_gt(smallest_angle(&dress), 20);
    double clearance = INFINITY;
    for (size_t i = 0; i < 3 * dress.triangle_count; i++) {
        v3 from = corner(&dress, i / 3, i), to = corner(&dress, i / 3, i + 1);
        clearance = fmin(clearance, tl_figure_distance(from));
        clearance = fmin(clearance, tl_figure_distance(v3_scale(v3_add(from, to), 0.5)));
    }
    ck_assert_double_gt(clearance, 0.005);
    tl_shape_free(&dress);
}
END_TEST

START_TEST(a_sheet_is_one_grid_between_its_corners)
{
    struct shape sheet = tl_sheet_shape((v3){1, 2, 3}, (v3){2, 0, 0}, (v3){0, 1, 0}, 5);
    ck_assert_int_eq(count_border_edges(&sheet), 16);
    ck_assert_int_eq(euler_characteristic(&sheet), 1);
    ck_assert(v3_distance(v3_at(sheet.positions, 24), (v3){3, 3, 3}) < 1e-12);
    tl_shape_free(&sheet);
}
END_TEST

Suite *bench_shapes_suite(void)
{
    Suite *suite = suite_create("bench_shapes");
    TCase *meshes = add_case(suite, "meshes", NULL);
    tcase_add_test(meshes, a_balls_surface_faces_outward_and_holds_its_volume);
    tcase_add_test(meshes, the_figure_is_closed_with_no_handles_or_slivers);
    tcase_add_loop_test(meshes, the_dress_is_even_has_four_openings_and_starts_clear_of_the_figure,
                        0, 3);
    tcase_add_test(meshes, a_sheet_is_one_grid_between_its_corners);
    return suite;
}
