/* Patterns written as DXF and SVG. */
#include "tests/sewing/exchange/dxf_support.h"
#include "tests/sewing/pattern_support.h"

#include <stdlib.h>
#include <unistd.h>

static tulle_error error;

static const char awkward_name[] = "<Ärmel> & \"袖\" \\U+0041";

/* A square of 20 cm whose top is a half circle, and which has a corner in the middle of its foot.
 */
static tulle_pattern *make_pattern(void)
{
    const double points[] = {-0.1, 0, 0, 0, 0.1, 0, 0.1, 0.2, -0.1, 0.2}, notch[] = {0.1, 0.05};
    const double hole[] = {0, 0.1, 0.03, 0.1, 0, 0.14};
    const tulle_curve curves[5] = {[3] = {TULLE_CURVE_CIRCULAR, {{0, 0.3}}}};
    tulle_pattern *pattern = new_pattern();
    tulle_panel_def panel = outline_def(awkward_name, points, 5);
    panel.curves = curves;
    panel.grain = 30;
    panel.notch_count = 1;
    panel.notches = notch;
    add_panel(pattern, &panel);
    tulle_line_def line = tulle_default_line_def();
    line.name = "a<b";
    line.point_count = 2;
    line.points = (const double[]){-0.05, 0.05, 0.05, 0.05};
    ASSERT_OK(tulle_pattern_add_line(pattern, 0, &line, &error));
    line.name = "eye";
    line.kind = TULLE_LINE_HOLE;
    line.point_count = 3;
    line.points = hole;
    ASSERT_OK(tulle_pattern_add_line(pattern, 0, &line, &error));
    ck_assert_int_eq(chdir(temp_folder().text), 0);
    return pattern;
}

START_TEST(a_written_dxf_reads_back_with_the_same_edges)
{
    tulle_pattern *pattern = make_pattern(), *back = NULL;
    ASSERT_OK(tulle_pattern_write(pattern, "out.DXF", &error));
    ASSERT_OK(tulle_pattern_read("out.DXF", &back, &error));
    const tulle_panel_def *panel = tulle_pattern_panel_at(back, 0);
    ck_assert_str_eq(panel->name, awkward_name);
    ck_assert_double_eq_tol(panel->grain, 30, 0.01);
    ck_assert_uint_eq(panel->notch_count, 1);
    ck_assert_double_eq_tol(panel->notches[1], -0.1, 1e-4);
    ck_assert_uint_eq(outline_of(back, 0).edge_count, 5);
    ck_assert_double_eq_tol(outline_of(back, 0).area, 400 + 50 * M_PI, 0.1);
    for (size_t edge = 0; edge < 5; edge++)
        ck_assert_double_eq_tol(edge_length(back, 0, edge), edge_length(pattern, 0, edge), 0.005);
    ck_assert_double_eq_tol(line_length(back, 0, 0), 10, 1e-3);
    ck_assert_double_eq_tol(line_length(back, 0, 1), 12, 1e-3);
    ck_assert_int_eq(tulle_pattern_line_at(back, 0, 1, NULL)->kind, TULLE_LINE_HOLE);
    tulle_pattern_destroy(back);
    tulle_pattern_destroy(pattern);
}
END_TEST

START_TEST(an_svg_is_true_to_scale_and_labelled)
{
    tulle_pattern *pattern = make_pattern();
    add_seam(pattern, 0, 2, 0, 4);
    ASSERT_OK(tulle_pattern_write(pattern, "out.svg", &error));
    char *text = read_text("out.svg", NULL);
    ASSERT_CONTAINS(text, "width=\"280mm\" height=\"380mm\" viewBox=\"0 0 280 380\"");
    ASSERT_CONTAINS(text, "d=\"M40,340 L140,340 L240,340 L240,140 ");
    ASSERT_CONTAINS(text, "x=\"231\" y=\"240\">2</text>");
    ASSERT_CONTAINS(text, "x=\"249\" y=\"240\">S0</text>");
    ASSERT_CONTAINS(text, ">&#60;Ärmel&#62; &#38; &#34;袖&#34; \\U+0041</text>");
    ASSERT_CONTAINS(text, ">a&#60;b</text>");
    free(text);
    ASSERT_FAILS(tulle_pattern_write(pattern, "out.pdf", &error), TULLE_BAD_INPUT, ".dxf or .svg");
    ASSERT_FAILS(tulle_pattern_write(pattern, "no/out.svg", &error), TULLE_IO_FAILED, "no/out.svg");
    tulle_pattern_destroy(pattern);
}
END_TEST

START_TEST(an_outlines_corners_must_rise_from_its_first_point)
{
    const double points[] = {0, 0, 1, 0, 1, 1, 0, 1};
    const uint32_t corners[][2] = {{1, 2}, {0, 0}, {0, 4}};
    tulle_pattern *pattern = new_pattern();
    tulle_panel_def panel = outline_def("p", points, 4);
    panel.corner_count = 2;
    panel.corners = corners[_i];
    ASSERT_FAILS(tulle_pattern_add_panel(pattern, &panel, &error), TULLE_BAD_INPUT,
                 "must rise from 0");
    tulle_pattern_destroy(pattern);
}
END_TEST

Suite *pattern_writing_suite(void)
{
    Suite *suite = suite_create("pattern_writing");
    TCase *writing = add_case(suite, "writing", NULL);
    tcase_add_test(writing, a_written_dxf_reads_back_with_the_same_edges);
    tcase_add_test(writing, an_svg_is_true_to_scale_and_labelled);
    tcase_add_loop_test(writing, an_outlines_corners_must_rise_from_its_first_point, 0, 3);
    return suite;
}
