/* DXFs as programs and users save them, and damaged ones. */
#include "tests/sewing/exchange/dxf_support.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static tulle_error error;

#define NAMED(name) METRIC(PIECE(name, BOX(1, 0, 0, 200, 300)))
#define CODE_PAGE(name) SECTION("HEADER", "9|$DWGCODEPAGE|3|" name "|")

static const struct {
    const char *text, *line_end, *name;
} savings[] = {
    {NAMED("Ärmel"), "\r\n", "Ärmel"},
    {NAMED("front") "|", "\r", "front"},
    {NAMED("front") "\x1A", "  \r\r\n  ", "front"},
    {"\xEF\xBB\xBF|999|a comment|" NAMED("Ärmel"), "\n", "Ärmel"},
    {NAMED("\xC4rmel"), "\n", "Ärmel"},
    {CODE_PAGE("ANSI_1252") NAMED("Ärmel"), "\n", "Ärmel"},
    {CODE_PAGE("ANSI_1251") NAMED("\xD0\xF3\xEA\xE0\xE2"), "\r\n", "Рукав"},
    {CODE_PAGE("ansi_936") NAMED("\xD0\xE4"), "\n", "袖"},
    {CODE_PAGE("DOS850") NAMED("\x8Ermel"), "\n", "Ärmel"},
    {NAMED("\\U+00C4rmel \\U+8896"), "\n", "Ärmel 袖"},
    {METRIC("0|BLOCK|2|yoke|" LOOP(1, V(0, 0) "0|VERTEX|10|200,0|20|0|" V(2e2, 300)
                                          V(0, +300.)) "0|ENDBLK|"),
     "\n", "yoke"},
    {SECTION("BLOCKS", PIECE("p", BOX(1, 0, 0, 200, 300)))
         SECTION("ENTITIES", TEXT("Units: METRIC")),
     "\n", "p"},
};

START_TEST(line_ends_and_code_pages_change_nothing)
{
    tulle_pattern *pattern = NULL;
    write_dxf(savings[_i].text, savings[_i].line_end);
    ASSERT_OK(tulle_pattern_read("style.dxf", &pattern, &error));
    ck_assert_str_eq(tulle_pattern_panel_at(pattern, 0)->name, savings[_i].name);
    ck_assert_double_eq_tol(outline_of(pattern, 0).area, 600, 1e-6);
    tulle_pattern_destroy(pattern);
}
END_TEST

static void assert_refused(const char *text, const char *cause)
{
    tulle_pattern *pattern = NULL;
    write_dxf(text, "\n");
    ASSERT_FAILS(tulle_pattern_read("style.dxf", &pattern, &error), TULLE_BAD_INPUT, cause);
    ASSERT_CONTAINS(error.message, "style.dxf");
}

START_TEST(a_bad_file_is_refused_by_its_cause)
{
    assert_refused("", "not a DXF");
    assert_refused("<html>|", "not a DXF");
    assert_refused("AutoCAD Binary DXF\r\n\x1A", "save it as ASCII");
    assert_refused("AC1027", "a DWG");
    assert_refused("0|SECTION|2|BLOCKS|BLOCK|2|p|0|EOF|", "style.dxf:5: a group code");
    assert_refused("0|SECTION|2|BLOCKS|0|BLOCK|", "cut short");
    assert_refused(CODE_PAGE("ANSI_9") NAMED("\xC4rmel"), "code page, CP9");
    assert_refused(METRIC(PIECE("p", LINE(1, 0, zero, 1, 1))),
                   "style.dxf:26: group 20 needs a number");
    assert_refused(METRIC(PIECE("p", BOX(1, 0, 0, 1e12, 1))), "reaches further");
    assert_refused(METRIC(PIECE("p", "0|SPLINE|8|1|71|3|10|0|20|0|")), "1 points and 0 knots");
    assert_refused(STYLE(PIECE("p", BOX(1, 0, 0, 1, 1)), ""), "does not give its units");
    assert_refused(METRIC(PIECE("p", BOX(0, 0, 0, 200, 300))), "belongs on layer 1");
    assert_refused(METRIC(PIECE("p", LINE(1, 0, 0, 200, 0))), "has no area");
    assert_refused(METRIC(PIECE("p", OPEN(1, V(0, 0) V(90, 0) V(0, 90) V(0, 3)))), "3 mm apart");
    assert_refused(METRIC(PIECE("p", LOOP(1, V(0, 0) V(90, 0) V(0, 90) V(40, 90)))),
                   "crosses edge");
    char text[8192] = "0|SECTION|";
    memset(text + strlen(text), '7', 600);
    assert_refused(text, "style.dxf:3: this line is too long");
    memset(text + strlen(text), 'z', 5000);
    text[strlen("0|SECTION|")] = 'z';
    assert_refused(text, "style.dxf:3: this line is too long");
}
END_TEST

START_TEST(a_file_cut_short_anywhere_is_refused_without_a_word_printed)
{
    static const char whole[] = METRIC(PIECE("p", LOOP(1, V(0, 0) V(90, 0) V(0, 90))));
    write_dxf(whole, "\n");
    int printed = open("printed", O_WRONLY | O_CREAT, 0600);
    ck_assert(printed >= 0 && dup2(printed, STDOUT_FILENO) >= 0 &&
              dup2(printed, STDERR_FILENO) >= 0);
    for (off_t length = (off_t)(strlen(whole) - strlen("C|0|EOF|")); length >= 0; length--) {
        tulle_pattern *pattern = NULL;
        ck_assert_int_eq(truncate("style.dxf", length), 0);
        ck_assert_int_eq(tulle_pattern_read("style.dxf", &pattern, &error), TULLE_BAD_INPUT);
    }
    fflush(NULL);
    ck_assert_int_eq(lseek(printed, 0, SEEK_END), 0);
    close(printed);
}
END_TEST

Suite *dxf_text_suite(void)
{
    Suite *suite = suite_create("dxf_text");
    TCase *text = add_case(suite, "text", NULL);
    tcase_add_loop_test(text, line_ends_and_code_pages_change_nothing, 0,
                        sizeof savings / sizeof *savings);
    tcase_add_test(text, a_bad_file_is_refused_by_its_cause);
    tcase_add_test(text, a_file_cut_short_anywhere_is_refused_without_a_word_printed);
    return suite;
}
