/* tulle pattern */
#include "tests/cli/command_support.h"
#include "tests/sewing/exchange/dxf_support.h"

static const char tube[] =
    STYLE(PIECE("side", TEXT("Size: M") TEXT("Quantity: 2") BOX(1, 0, 0, 20, 30)), "");

START_TEST(it_lists_a_dxf_and_writes_its_pattern_file)
{
    struct stage stage = {0};
    write_dxf(tube, "\r\n");
    stage.folder = path_in(".", ".");
    assert_ends(&stage, WORDS("pattern", "style.dxf"), plain, 2, "--units");
    assert_ends(&stage, WORDS("pattern", "style.dxf", "--units", "cm"), plain, 0, NULL);
    assert_says(&stage, "stdout", "Size M, of M\nside: 4 edges\n  0          20.0 cm");
    const char **writing = WORDS("pattern", "style.dxf", "--units", "cm", "-o", "style.json");
    assert_ends(&stage, writing, plain, 0, NULL);
    assert_ends(&stage, writing, plain, 2, "style.json exists");
    assert_ends(&stage, WORDS("pattern", "style.json"), plain, 0, NULL);
    assert_says(&stage, "stdout", "side_2: 4 edges");
    assert_ends(&stage, WORDS("pattern", "style.dxf", "-o", "./style.dxf", "--overwrite"), plain, 2,
                "is the input");
    assert_ends(&stage, WORDS("pattern", "style.json", "-o", "style.dxf", "--overwrite"), plain, 2,
                "holds the pattern's pieces");
    assert_ends(&stage, WORDS("pattern", "style.json", "--size", "L"), plain, 2, "are for a DXF");

    write_pattern_file("{'pieces': {'file': 'style.dxf', 'units': 'cm'}, 'pattern': {'stitches': "
                       "[[{'panel': 'side', 'edge': 1}, {'panel': 'side_2', 'edges': [1, 2]}]]}}");
    assert_ends(&stage, WORDS("pattern", "style.json"), plain, 0, NULL);
    assert_says(&stage, "stdout", "(  10.0,   15.0)  sewn to side_2 1 2\n");
}
END_TEST

Suite *pattern_command_suite(void)
{
    Suite *suite = suite_create("pattern_command");
    tcase_add_test(add_case(suite, "pattern", NULL), it_lists_a_dxf_and_writes_its_pattern_file);
    return suite;
}
