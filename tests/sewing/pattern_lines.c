/* The meshes of panels with lines, holes, folds and seams of many edges. */
#include "sewing/polyline.h"
#include "tests/sewing/pattern_support.h"

static tulle_line_def line_def(const char *name, const double *points, size_t count)
{
    tulle_line_def def = tulle_default_line_def();
    def.name = name;
    def.points = points;
    def.point_count = count;
    return def;
}

static void add_line(tulle_pattern *pattern, size_t panel, tulle_line_def def)
{
    tulle_error error;
    ASSERT_OK(tulle_pattern_add_line(pattern, panel, &def, &error));
}

static void add_sides(tulle_pattern *pattern, const tulle_seam_side *sides, size_t count)
{
    tulle_error error;
    tulle_seam_def def = tulle_default_seam_def();
    def.sides = sides;
    def.side_count = count;
    ASSERT_OK(tulle_pattern_add_seam(pattern, &def, &error));
}

static tulle_pattern *square(void)
{
    tulle_pattern *pattern = new_pattern();
    add_rectangle(pattern, "front", 0.4, 0.4, (v3){0, 0, 0}, 0);
    return pattern;
}

static v3 place_of(const tulle_garment *garment, uint32_t vertex)
{
    tulle_error error;
    tulle_place place;
    ASSERT_OK(tulle_garment_place_of(garment, vertex, &place, &error));
    return flat_at(place.point, 0);
}

static v3 placed_at(const tulle_garment *garment, size_t panel, double x, double y)
{
    tulle_error error;
    uint32_t vertex = 0;
    ASSERT_OK(tulle_garment_vertex_at(garment, &(tulle_place){panel, {x, y}}, &vertex, &error));
    return v3_at(garment->positions, vertex);
}

static int triangles_on(const tulle_garment *garment, uint32_t one, uint32_t other)
{
    int count = 0;
    for (const uint32_t *at = garment->triangles;
         at < garment->triangles + 3 * garment->triangle_count; at += 3)
        count += (at[0] == one || at[1] == one || at[2] == one) &&
                 (at[0] == other || at[1] == other || at[2] == other);
    return count;
}

/* The length of an edge of the first panel, each of whose steps must be a side of so many
 * triangles. */
static double followed_length(const tulle_garment *garment, size_t edge, int triangles)
{
    size_t count = 0;
    const uint32_t *along = tulle_garment_edge_vertices(garment, 0, edge, &count);
    double length = 0;
    for (size_t i = 1; i < count; i++) {
        if (along[i - 1] != along[i])
            ck_assert_int_eq(triangles_on(garment, along[i - 1], along[i]), triangles);
        length += v3_distance(place_of(garment, along[i - 1]), place_of(garment, along[i]));
    }
    return length;
}

static double next_share(uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) / 16777216.0;
}

START_TEST(the_mesh_follows_lines_that_cross_and_end_on_the_outline)
{
    uint32_t seed = 7;
    for (int round = 0; round < 300; round++) {
        double at[6];
        for (size_t k = 0; k < 6; k++)
            at[k] = 0.18 * next_share(&seed) - 0.09;
        /* Across, up, and a loose diagonal. */
        const double lines[3][4] = {{-0.2, at[0], 0.2, at[1]},
                                    {at[2], -0.2, at[3], 0.2},
                                    {at[4] - 0.1, at[5] - 0.1, at[4] + 0.1, at[5] + 0.1}};
        tulle_pattern *pattern = square();
        for (int k = 0; k < 3; k++)
            add_line(pattern, 0, line_def(&"abc"[k], lines[k], 2));
        tulle_garment *garment = make_garment(pattern, 0.02 + 0.1 * next_share(&seed));
        struct survey survey = survey_of(garment);
        ck_assert_double_eq_tol(survey.area, 0.16, 1e-9);
        ck_assert(survey.euler == 1 && survey.twisted == 0 && survey.sharpest > 0);
        for (size_t k = 0; k < 3; k++)
            ck_assert_double_eq_tol(followed_length(garment, 4 + k, 2),
                                    v3_distance(flat_at(lines[k], 0), flat_at(lines[k], 1)), 0.003);
        tulle_garment_destroy(garment);
    }
}
END_TEST

START_TEST(a_hole_takes_its_area_away)
{
    const double points[] = {-0.08, 0, 0.08, 0};
    const tulle_curve arcs[] = {{TULLE_CURVE_CIRCULAR, {{0, -0.08}}},
                                {TULLE_CURVE_CIRCULAR, {{0, 0.08}}}};
    tulle_line_def hole = line_def("neck", points, 2);
    hole.kind = TULLE_LINE_HOLE;
    hole.curves = arcs;
    tulle_pattern *pattern = square();
    add_line(pattern, 0, hole);
    tulle_garment *garment = make_garment(pattern, 0.015);
    struct survey survey = survey_of(garment);
    ck_assert_double_eq_tol(survey.area, 0.16 - M_PI * 0.08 * 0.08, 2e-4);
    ck_assert(survey.euler == 0 && survey.sharpest > 25);
    ck_assert_double_eq_tol(followed_length(garment, 4, 1), M_PI * 0.08, 1e-3);
    tulle_garment_destroy(garment);
}
END_TEST

/* The second of the two small panels is drawn from its back, so that its edge runs the other way.
 */
START_TEST(two_edges_are_sewn_to_one_without_a_twist)
{
    tulle_pattern *pattern = square();
    add_rectangle(pattern, "left", 0.13, 0.1, (v3){-0.135, 0.3, 0}, 0);
    add_rectangle(pattern, "right", 0.27, 0.1, (v3){0.065, 0.3, 0}, 180);
    const tulle_pattern_edge top = {.edge = 2}, hems[] = {{.panel = 1}, {.panel = 2}};
    add_sides(pattern, (tulle_seam_side[]){{1, &top}, {2, hems}}, 2);
    add_seam(pattern, 1, 1, 2, 1);
    tulle_garment *garment = make_garment(pattern, 0.03);
    struct survey survey = survey_of(garment);
    ck_assert(survey.euler == 1 && survey.twisted == 0 && survey.overfull == 0);
    ck_assert_uint_eq(garment->seam_count, 3);
    ck_assert_double_eq_tol(placed_at(garment, 1, 0.065, -0.05).x, -0.07, 1e-6);
    ck_assert_double_eq_tol(placed_at(garment, 2, -0.135, -0.05).x, 0.2, 1e-6);
    tulle_garment_destroy(garment);
}
END_TEST

START_TEST(three_layers_meet_in_one_seam)
{
    tulle_pattern *pattern = square();
    add_rectangle(pattern, "yoke", 0.4, 0.1, (v3){0, 0.3, 0}, 0);
    add_rectangle(pattern, "frill", 0.6, 0.1, (v3){0, 0.15, 0.03}, 0);
    const tulle_pattern_edge edges[] = {{.edge = 2}, {.panel = 1}, {.panel = 2, .edge = 2}};
    add_sides(pattern, (tulle_seam_side[]){{1, edges}, {1, edges + 1}, {1, edges + 2}}, 3);
    tulle_garment *garment = make_garment(pattern, 0.04);
    ck_assert_double_eq_tol(followed_length(garment, 2, 3), 0.4, 1e-9);
    ck_assert_double_gt(placed_at(garment, 2, 0.3, 0.05).x, 0.2);
    ck_assert_int_eq(survey_of(garment).euler, 1);
    tulle_garment_destroy(garment);
}
END_TEST

/* Whichever way the panel faces, and though the pocket is left at the origin. */
START_TEST(a_patch_pocket_starts_on_the_front_of_its_panel)
{
    const double around[] = {0.02, 0.1, 0.02, 0, 0.12, 0, 0.12, 0.1}, facing = _i ? -1 : 1;
    tulle_pattern *pattern = new_pattern();
    add_rectangle(pattern, "front", 0.4, 0.4, (v3){0, 1, 0.2}, _i ? 180 : 0);
    add_rectangle(pattern, "pocket", 0.1, 0.1, (v3){0, 0, 0}, 0);
    add_line(pattern, 0, line_def("pocket", around, 4));
    const tulle_pattern_edge line[] = {{.edge = 4}, {.edge = 5}, {.edge = 6}};
    const tulle_pattern_edge border[] = {
        {.panel = 1, .edge = 3}, {.panel = 1}, {.panel = 1, .edge = 1}};
    add_sides(pattern, (tulle_seam_side[]){{3, line}, {3, border}}, 2);
    tulle_garment *garment = make_garment(pattern, 0.025);
    for (size_t edge = 4; edge < 7; edge++)
        ck_assert_double_eq_tol(followed_length(garment, edge, 3), 0.1, 1e-9);
    ASSERT_NEAR(placed_at(garment, 1, 0, 0.05), (v3){0.07 * facing, 1.1, 0.2 + 0.004 * facing},
                1e-6);
    tulle_garment_destroy(garment);
}
END_TEST

START_TEST(a_panel_is_placed_folded_and_pleats_lie_level)
{
    const double across[] = {-0.2, 0.1, 0.2, 0.1};
    tulle_line_def fold = line_def("roll", across, 2);
    fold.fold = 90;
    tulle_pattern *pattern = square();
    add_line(pattern, 0, fold);
    tulle_garment *garment = make_garment(pattern, 0.05);
    ASSERT_NEAR(placed_at(garment, 0, 0.2, 0.2), (v3){0.2, 0.1, 0.1}, 1e-9);
    tulle_garment_destroy(garment);

    pattern = square();
    for (int k = 0; k < 4; k++) {
        double x = -0.12 + (k < 2 ? 0 : 0.12) + 0.04 * k;
        const double down[] = {x, -0.2, x, 0.2};
        fold = line_def(&"abcd"[k], down, 2);
        fold.fold = k % 2 ? -180 : 180;
        add_line(pattern, 0, fold);
    }
    garment = make_garment(pattern, 0.04);
    /* Each pleat takes in twice its depth. */
    v3 left = placed_at(garment, 0, -0.2, 0.2), right = placed_at(garment, 0, 0.2, 0.2);
    ck_assert_double_eq_tol(right.x - left.x, 0.4 - 4 * 0.04, 0.01);
    ck_assert_double_eq_tol(right.z, left.z, 1e-6);
    tulle_garment_destroy(garment);
}
END_TEST

START_TEST(a_vertex_leads_to_its_place_and_back)
{
    tulle_error error;
    tulle_garment *garment = make_garment(square(), 0.05);
    for (uint32_t v = 0, back = 0; v < garment->vertex_count; v++) {
        tulle_place place;
        ASSERT_OK(tulle_garment_place_of(garment, v, &place, &error));
        ASSERT_NEAR(flat_at(place.point, 0), v3_at(garment->positions, v), 1e-12);
        ASSERT_OK(tulle_garment_vertex_at(garment, &place, &back, &error));
        ck_assert_uint_eq(back, v);
    }
    ASSERT_FAILS(
        tulle_garment_vertex_at(garment, &(tulle_place){0, {1, 0}}, &(uint32_t){0}, &error),
        TULLE_BAD_INPUT, "panel \"front\": the point (1, 0) is not on it");
    tulle_garment_destroy(garment);
}
END_TEST

START_TEST(a_pattern_reads_back_as_it_was_made_and_moved)
{
    tulle_error error;
    const double across[] = {-0.2, 0.1, 0, 0.1, 0.2, 0};
    tulle_pattern *pattern = square();
    add_line(pattern, 0, line_def("yoke", across, 3));
    add_seam(pattern, 0, 1, 0, 3);
    uint32_t first = 0;
    size_t count = 0;
    ck_assert_str_eq(tulle_pattern_line_at(pattern, 0, 0, &first)->name, "yoke");
    ASSERT_NEAR(v3_at(tulle_pattern_edge_points(pattern, 0, first + 1, &count), 1), (v3){0.2, 0, 0},
                1e-12);
    ck_assert_uint_eq(tulle_pattern_seam_at(pattern, 0)->sides[1].edges->edge, 3);
    ck_assert(!tulle_pattern_seam_at(pattern, 1) && !tulle_pattern_panel_at(pattern, 1));
    double position[3];
    ASSERT_OK(
        tulle_pattern_move_panel(pattern, 0, 0, (double[]){0, 90, 0}, (double[]){0, 1, 0}, &error));
    ASSERT_OK(tulle_pattern_position(pattern, &(tulle_place){0, {0.2, 0}}, position, &error));
    ASSERT_NEAR(v3_at(position, 0), (v3){0, 1, -0.2}, 1e-12);
    ck_assert_double_eq(tulle_pattern_panel_at(pattern, 0)->translate[1], 1);
    tulle_pattern_destroy(pattern);
}
END_TEST

START_TEST(a_bad_line_is_refused_by_its_name)
{
    static const struct {
        double points[8];
        size_t count;
        tulle_line_kind kind;
        const char *part;
    } cases[] = {
        {{0, 0, 0.3, 0}, 2, TULLE_LINE_INNER, "panel \"front\", line \"bad\", edge 0: it leaves"},
        {{-0.1, 0.2, 0.1, 0.2},
         2,
         TULLE_LINE_INNER,
         "line \"bad\", edge 0: it runs along panel \"front\", edge 2"},
        {{0, 0, 0.1, 0.1, 0.1, 0, 0, 0.1},
         4,
         TULLE_LINE_INNER,
         "line \"bad\", edge 0: it crosses edge 2"},
        {{0, 0, 0.3, 0, 0, 0.1},
         3,
         TULLE_LINE_HOLE,
         "hole \"bad\": it overlaps panel \"front\", edge 1"},
        {{1, 0, 1.3, 0, 1, 0.1}, 3, TULLE_LINE_HOLE, "hole \"bad\", edge 0: it leaves"},
        {{0, 0, NAN, 0}, 2, TULLE_LINE_MARK, "line \"bad\": point 1 has x"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tulle_error error;
        tulle_garment *garment = NULL;
        tulle_pattern *pattern = square();
        tulle_line_def def = line_def("bad", cases[i].points, cases[i].count);
        def.kind = cases[i].kind;
        tulle_status status = tulle_pattern_add_line(pattern, 0, &def, &error);
        if (status == TULLE_OK)
            status = tulle_garment_create(pattern, 0.05, &garment, &error);
        ASSERT_FAILS(status, TULLE_BAD_INPUT, cases[i].part);
        tulle_pattern_destroy(pattern);
    }
}
END_TEST

START_TEST(the_shirt_is_meshed_at_any_edge_length)
{
    for (int step = 0; step < 8; step++) {
        tulle_error error;
        tulle_pattern *pattern = NULL;
        ASSERT_OK(
            tulle_pattern_read(source_path("examples/shirt.pattern.json").text, &pattern, &error));
        tulle_garment *garment = make_garment(pattern, 0.015 + 0.005 * step);
        struct survey survey = survey_of(garment);
        /* It opens down the front, so only the cuffs are holes in it. */
        ck_assert(survey.twisted == 0 && survey.euler == -1);
        ck_assert_double_gt(survey.sharpest, 5);
        ck_assert_str_eq(tulle_garment_fastener_at(garment, 1)->name, "collar");
        /* The left front has its buttons 9 cm apart, wherever the vertices fall. */
        const tulle_garment_fastener *row = tulle_garment_fastener_at(garment, 0);
        for (size_t i = 0; i < row->count; i++) {
            double x = 0, y = 0;
            for (int k = 0; k < 3; k++) {
                tulle_place place;
                ASSERT_OK(
                    tulle_garment_place_of(garment, row->buttons[i].vertices[k], &place, &error));
                ck_assert_uint_eq(place.panel, 0);
                x += row->buttons[i].weights[k] * place.point[0];
                y += row->buttons[i].weights[k] * place.point[1];
            }
            ck_assert_double_lt(hypot(x, y - 0.1 - 0.09 * (double)i), 1e-6);
        }
        tulle_garment_destroy(garment);
    }
}
END_TEST

Suite *pattern_lines_suite(void)
{
    Suite *suite = suite_create("pattern_lines");
    TCase *tests = add_case(suite, "all", NULL);
    tcase_add_test(tests, the_mesh_follows_lines_that_cross_and_end_on_the_outline);
    tcase_add_test(tests, a_hole_takes_its_area_away);
    tcase_add_test(tests, two_edges_are_sewn_to_one_without_a_twist);
    tcase_add_test(tests, three_layers_meet_in_one_seam);
    tcase_add_loop_test(tests, a_patch_pocket_starts_on_the_front_of_its_panel, 0, 2);
    tcase_add_test(tests, a_panel_is_placed_folded_and_pleats_lie_level);
    tcase_add_test(tests, a_vertex_leads_to_its_place_and_back);
    tcase_add_test(tests, a_pattern_reads_back_as_it_was_made_and_moved);
    tcase_add_test(tests, a_bad_line_is_refused_by_its_name);
    tcase_add_test(tests, the_shirt_is_meshed_at_any_edge_length);
    return suite;
}
