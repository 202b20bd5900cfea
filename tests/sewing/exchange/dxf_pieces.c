/* What a DXF's layers and texts become. */
#include "tests/sewing/exchange/dxf_support.h"

#include <stdio.h>
#include <string.h>

static tulle_error error;

#define ASSERT_NEAR(got, wanted) ck_assert_double_eq_tol(got, wanted, 1e-6)

/* 20 cm by 30, all of them. */
static const char *const rectangles[] = {
    METRIC(PIECE("p", BOX(1, 0, 0, 200, 300))),
    /* In paths that are out of order, and run both ways */
    METRIC(PIECE("p", OPEN(1, V(0, 0) V(200, 0) V(200, 0)) LINE(1, 0, 0, 0, 300)
                          OPEN(1, V(0, 300) V(200, 300) V(200, 0)))),
    /* With a point that steps back by a hair */
    METRIC(PIECE(
        "p", LOOP(1, V(0, 0) V(200, 0) V(200.05, 0.03) V(199.97, -0.02) V(200, 300) V(0, 300)))),
    /* On a whole seam line, and one drawn within a boundary that is the seam line */
    METRIC(PIECE("p", BOX(1, -10, -40, 210, 310) BOX(14, 0, 0, 200, 300))),
    METRIC(PIECE("p", BOX(14, -10, -40, 210, 310) BOX(1, 0, 0, 200, 300))),
    /* With allowances on two sides only */
    METRIC(PIECE("p", BOX(1, -10, 0, 210, 300) LINE(14, 0, 0, 0, 300) LINE(14, 200, 0, 200, 300))),
    /* Lying along its grain */
    METRIC(PIECE("p", LOOP(1, V(0, 200) V(0, 0) V(300, 0) V(300, 200)) LINE(7, 10, 50, 90, 50))),
    /* Whole, though it has a mirror line */
    METRIC(PIECE("p", BOX(1, 0, 0, 200, 300) LINE(6, 100, 0, 100, 300))),
    /* In other units */
    STYLE(PIECE("p", BOX(1, 0, 0, 7.874015748, 11.811023622)), TEXT("UNITS:English")),
    SECTION("HEADER", "9|$INSUNITS|70|5|") STYLE(PIECE("p", BOX(1, 0, 0, 20, 30)), ""),
    STYLE(PIECE("p", BOX(1, 0, 0, 100, 100)), TEXT("Units: METRIC") "0|INSERT|2|block|41|2|42|3|"),
    /* In no block, and as a light polyline */
    STYLE("", TEXT("Units: METRIC") "0|LWPOLYLINE|8|1|70|1|10|0|20|0|10|200|20|0|10|200|20|300|10|"
                                    "0|20|300|"),
};

START_TEST(each_way_to_draw_a_rectangle_gives_it)
{
    tulle_pattern *pattern = read_dxf(rectangles[_i]);
    struct outline outline = outline_of(pattern, 0);
    ck_assert_uint_eq(tulle_pattern_panel_count(pattern), 1);
    ck_assert_uint_eq(outline.edge_count, 4);
    ASSERT_NEAR(outline.size.x, 20);
    ASSERT_NEAR(outline.size.y, 30);
    ASSERT_NEAR(fabs(outline.area), 600);
    ck_assert_ptr_null(tulle_pattern_line_at(pattern, 0, 0, NULL));
    tulle_pattern_destroy(pattern);
}
END_TEST

START_TEST(turn_points_are_corners_and_curve_points_are_not)
{
    /* The line's end on the outline has a turn point of its own, which is no corner. */
    tulle_pattern *pattern = read_dxf(METRIC(
        PIECE("p", LOOP(1, V(0, 0) V(50, 0) V(200, 0) V(200, 100) V(200, 300) V(120, 360) V(40, 300)
                               V(0, 300)) LINE(84, 0, 0, 200, 0) POINT(2, 0, 0) POINT(2, 50, 0)
                       POINT(2, 200, 0) POINT(2, 200, 300) POINT(2, 0, 300) POINT(3, 120, 360)
                           POINT(3, 40, 300) LINE(8, 200, 100, 100, 100) POINT(2, 200, 100))));
    const double lengths[] = {5, 15, 30, 24, 30};
    ck_assert_uint_eq(outline_of(pattern, 0).edge_count, 5);
    for (size_t i = 0; i < 5; i++)
        ASSERT_NEAR(edge_length(pattern, 0, i), lengths[i]);
    tulle_pattern_destroy(pattern);
}
END_TEST

/* Discs with a radius of 10 cm. */
static const char *const discs[] = {
    "0|CIRCLE|8|1|10|5|20|5|40|100|",
    "0|ARC|8|1|40|100|50|30|51|200|0|ARC|8|1|40|100|50|200|51|30|",
    "0|ARC|8|1|10|-7|40|100|50|90|51|270|0|ARC|8|1|10|7|40|100|50|90|51|270|230|-1|",
    "0|LWPOLYLINE|8|1|70|1|10|0|20|0|42|1|10|200|20|0|42|1|",
    LOOP(1, V(0, 0) "42|-1|" V(200, 0) "42|-1|"),
    "0|ELLIPSE|8|1|11|60|21|80|40|1|41|0|42|6.283185307|",
    "0|SPLINE|8|1|71|2|40|0|40|0|40|0|40|1|40|1|40|2|40|2|40|3|40|3|40|3|"
    "41|1|41|.5|41|1|41|.5|41|1|41|.5|41|1|10|0|20|-100|10|173.205|20|-100|10|86.603|20|50|"
    "10|0|20|200|10|-86.603|20|50|10|-173.205|20|-100|10|0|20|-100|",
};

START_TEST(each_kind_of_curve_draws_a_disc)
{
    char text[1024];
    snprintf(text, sizeof text, METRIC(PIECE("p", "%s")), discs[_i]);
    tulle_pattern *pattern = read_dxf(text);
    ck_assert_double_eq_tol(fabs(outline_of(pattern, 0).area), 100 * M_PI, 1.2);
    ck_assert_uint_eq(outline_of(pattern, 0).edge_count, 2);
    tulle_pattern_destroy(pattern);
}
END_TEST

START_TEST(a_half_is_unfolded_with_all_that_is_on_it)
{
    tulle_pattern *pattern = read_dxf(METRIC(PIECE(
        "p", BOX(1, 0, -10, 110, 310) OPEN(14, V(0, 0) V(100, 0) V(100, 300) V(0, 300)) LINE(
                 6, 0, 0, 0, 300) POINT(4, 110, 200) POINT(80, 100, 200) LINE(8, 0, 50, 110, 50)
                 LINE(8, 20, 80, 60, 80) "0|TEXT|8|8|10|20|20|80|1|NM|" BOX(11, 0, 200, 10, 220)
                     BOX(11, 40, 200, 50, 210))));
    const tulle_panel_def *panel = tulle_pattern_panel_at(pattern, 0);
    ASSERT_NEAR(fabs(outline_of(pattern, 0).area), 600);
    ck_assert_uint_eq(panel->notch_count, 2);
    ASSERT_NEAR(panel->notches[0], 0.1);
    ASSERT_NEAR(panel->notches[1], 0.05);
    ASSERT_NEAR(panel->notches[2], -0.1);
    /* The first line ends at the seam line, and the first hole lies across the fold. */
    const double lengths[] = {20, 4, 8, 4, 4};
    for (size_t i = 0; i < 5; i++) {
        ASSERT_NEAR(line_length(pattern, 0, i), lengths[i]);
        ck_assert_int_eq(tulle_pattern_line_at(pattern, 0, i, NULL)->kind,
                         i < 2 ? TULLE_LINE_MARK : TULLE_LINE_HOLE);
    }
    ck_assert_ptr_null(tulle_pattern_line_at(pattern, 0, 5, NULL));
    tulle_pattern_destroy(pattern);
}
END_TEST

#define WEDGE LOOP(1, V(0, 0) V(200, 0) V(0, 300)) LINE(7, 50, 50, 0, 100)

START_TEST(quantities_give_copies_and_mirrored_pairs)
{
    tulle_pattern *pattern = read_dxf(
        METRIC(PIECE("a", TEXT("Quantity: 2") WEDGE) PIECE("b", TEXT("QUANTITY: 2,1") WEDGE)
                   PIECE("a_2", TEXT("Quantity: 0") WEDGE) PIECE("b", WEDGE)));
    const char *names[] = {"a", "a_3", "b", "b_2", "b_3", "a_2", "b-2"};
    ck_assert_uint_eq(tulle_pattern_panel_count(pattern), 7);
    for (size_t i = 0; i < 7; i++) {
        double hand = i == 1 || i == 3 ? -1 : 1;
        ck_assert_str_eq(tulle_pattern_panel_at(pattern, i)->name, names[i]);
        ASSERT_NEAR(outline_of(pattern, i).area, 300 * hand);
        ASSERT_NEAR(tulle_pattern_panel_at(pattern, i)->grain, 45 * hand);
        ASSERT_NEAR(edge_length(pattern, i, 0), 20);
        for (size_t k = 0; k < i; k++) {
            v3 apart = v3_sub(v3_at(tulle_pattern_panel_at(pattern, i)->translate, 0),
                              v3_at(tulle_pattern_panel_at(pattern, k)->translate, 0));
            ck_assert(fabs(apart.x) > 0.2 || fabs(apart.y) > 0.3);
        }
    }
    tulle_pattern_destroy(pattern);
}
END_TEST

static const char nest[] = STYLE(
    PIECE("p", TEXT("SIZE: S") LOOP(1, V(0, 0) V(40, 0) V(100, 0) V(100, 200) V(0, 200)))
        PIECE("p", TEXT("SIZE: M") TEXT("Quantity: 1,1")
                       LOOP(1, V(0, 0) V(50, 0) V(200, 0) V(200, 300) V(0, 300)) POINT(2, 50, 0)
                           POINT(4, 200, 75)) PIECE("label", TEXT("SIZE: M") BOX(1, 0, 0, 20, 20)),
    TEXT("Units: METRIC") TEXT("Sample Size: M"));

START_TEST(each_size_has_the_sample_sizes_corners_notches_and_quantities)
{
    tulle_pattern *pattern = read_dxf(nest);
    ASSERT_NEAR(outline_of(pattern, 0).area, 600);
    tulle_pattern_destroy(pattern);
    tulle_dxf_def def = tulle_default_dxf_def();
    char chosen[16], all[16];
    def.path = "style.dxf";
    ASSERT_OK(tulle_dxf_get_sizes(&def, chosen, all, sizeof all, &error));
    ck_assert_str_eq(chosen, "M");
    ck_assert_str_eq(all, "S, M");
    def.graded_size = "XL";
    ASSERT_FAILS(tulle_dxf_read(&def, &pattern, &error), TULLE_BAD_INPUT, "its sizes are S, M");
    def.graded_size = "S";
    ASSERT_OK(tulle_dxf_write_pattern(&def, "style.json", &error));
    ASSERT_OK(tulle_pattern_read("style.json", &pattern, &error));
    ck_assert_uint_eq(tulle_pattern_panel_count(pattern), 3);
    ck_assert_uint_eq(outline_of(pattern, 0).edge_count, 5);
    ASSERT_NEAR(edge_length(pattern, 0, 0), 4);
    ASSERT_NEAR(tulle_pattern_panel_at(pattern, 0)->notches[1], -0.05);
    tulle_pattern_destroy(pattern);
}
END_TEST

START_TEST(a_pattern_file_chooses_places_and_sews_the_pieces)
{
    write_dxf(METRIC(PIECE("body", BOX(1, 0, 0, 200, 300) LINE(8, 50, 100, 150, 100) LINE(8, 0, 250,
                                                                                          200, 250)
                                       LINE(8, 0, 20, 200, 20) "0|CIRCLE|8|11|10|100|20|200|40|20|")
                         PIECE("broken", OPEN(1, V(0, 0) V(100, 0) V(100, 100)))),
              "\n");
    write_pattern_file(
        "{'pieces': 'style.dxf', 'pattern': {'panels': {"
        "'body': {'translation': [0, 100, 10], 'lines': {'line_2': {'fold': 90}}},"
        "'back': {'piece': 'body', 'mirror': true}},"
        "'stitches': [[{'panel': 'body', 'line': 'line_1'}, {'panel': 'back', 'edge': 0}]]}}");
    tulle_pattern *pattern = NULL;
    ASSERT_OK(tulle_pattern_read("style.json", &pattern, &error));
    ASSERT_NEAR(tulle_pattern_panel_at(pattern, 0)->translate[1], 1);
    ASSERT_NEAR(outline_of(pattern, 1).area, -600);
    ck_assert_ptr_nonnull(tulle_pattern_seam_at(pattern, 0));
    for (size_t i = 0; i < 3; i++) {
        const tulle_line_def *line = tulle_pattern_line_at(pattern, 0, i, NULL);
        ck_assert_int_eq(line->kind,
                         strcmp(line->name, "line_3") ? TULLE_LINE_INNER : TULLE_LINE_MARK);
        ASSERT_NEAR(line->fold, strcmp(line->name, "line_2") ? 0 : 90);
    }
    for (size_t panel = 0; panel < 2; panel++) {
        uint32_t first = 0;
        size_t count = 0;
        ck_assert_uint_le(tulle_pattern_line_at(pattern, panel, 3, &first)->point_count, 4);
        const double *arc = tulle_pattern_edge_points(pattern, panel, first, &count);
        ck_assert_double_eq_tol(v3_distance(v3_at(arc, count / 2), (v3){0, 0.05, 0}), 0.02, 1e-5);
    }
    tulle_pattern_destroy(pattern);

    const char *refusals[][2] = {
        {"{'pieces': 'style.dxf'}", "piece \"broken\": its boundary is open"},
        {"{'pieces': 'gone.dxf'}", "gone.dxf"},
        {"{'pieces': {'file': 'style.dxf', 'units': 'yd'}}", "must be mm, cm, m or in"},
        {"{'pieces': 'style.dxf', 'pattern': {'panels': {'bodi': {}}}}",
         "nearest name is \"body\""},
        {"{'pieces': 'style.dxf', 'pattern': {'panels': {'body': {'lines': {'line_9': {}}}}}}",
         "none of the piece's 3 lines"}};
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        write_pattern_file(refusals[i][0]);
        ck_assert_int_ne(tulle_pattern_read("style.json", &pattern, &error), TULLE_OK);
        ASSERT_CONTAINS(error.message, refusals[i][1]);
    }
}
END_TEST

Suite *dxf_pieces_suite(void)
{
    Suite *suite = suite_create("dxf_pieces");
    TCase *pieces = add_case(suite, "pieces", NULL);
    tcase_add_loop_test(pieces, each_way_to_draw_a_rectangle_gives_it, 0,
                        sizeof rectangles / sizeof *rectangles);
    tcase_add_test(pieces, turn_points_are_corners_and_curve_points_are_not);
    tcase_add_loop_test(pieces, each_kind_of_curve_draws_a_disc, 0, sizeof discs / sizeof *discs);
    tcase_add_test(pieces, a_half_is_unfolded_with_all_that_is_on_it);
    tcase_add_test(pieces, quantities_give_copies_and_mirrored_pairs);
    tcase_add_test(pieces, each_size_has_the_sample_sizes_corners_notches_and_quantities);
    tcase_add_test(pieces, a_pattern_file_chooses_places_and_sews_the_pieces);
    return suite;
}
