#include "tests/sewing/exchange/dxf_support.h"

#include "base/box.h"

#include <stdio.h>
#include <unistd.h>

static tulle_error error;

static void write_with(const char *path, const char *text, char sign, const char *meaning)
{
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    for (; *text; text++)
        *text == sign ? fputs(meaning, file) : fputc(*text, file);
    ck_assert_int_eq(fclose(file), 0);
}

void write_dxf(const char *text, const char *line_end)
{
    ck_assert_int_eq(chdir(temp_folder().text), 0);
    write_with("style.dxf", text, '|', line_end);
}

tulle_pattern *read_dxf(const char *text)
{
    tulle_pattern *pattern = NULL;
    write_dxf(text, "\n");
    ASSERT_OK(tulle_pattern_read("style.dxf", &pattern, &error));
    return pattern;
}

void write_pattern_file(const char *text)
{
    write_with("style.json", text, '\'', "\"");
}

struct outline outline_of(const tulle_pattern *pattern, size_t panel)
{
    const tulle_panel_def *def = tulle_pattern_panel_at(pattern, panel);
    ck_assert_ptr_nonnull(def);
    struct outline outline = {.edge_count =
                                  def->corner_count ? def->corner_count : def->point_count};
    struct box box = EMPTY_BOX;
    for (size_t edge = 0, count = 0; edge < outline.edge_count; edge++) {
        const double *points = tulle_pattern_edge_points(pattern, panel, edge, &count);
        for (size_t i = 1; i < count; i++) {
            outline.area += 1e4 * v3_cross(v3_at(points, i - 1), v3_at(points, i)).z / 2;
            box = box_with(box, (struct box){v3_at(points, i), v3_at(points, i)});
        }
    }
    outline.size = v3_scale(v3_sub(box.high, box.low), 100);
    return outline;
}

double edge_length(const tulle_pattern *pattern, size_t panel, size_t edge)
{
    size_t count = 0;
    double length = 0;
    const double *points = tulle_pattern_edge_points(pattern, panel, edge, &count);
    ck_assert_ptr_nonnull(points);
    for (size_t i = 1; i < count; i++)
        length += 100 * v3_distance(v3_at(points, i - 1), v3_at(points, i));
    return length;
}

double line_length(const tulle_pattern *pattern, size_t panel, size_t line)
{
    uint32_t first = 0;
    double length = 0;
    const tulle_line_def *def = tulle_pattern_line_at(pattern, panel, line, &first);
    ck_assert_ptr_nonnull(def);
    for (size_t i = 0; i < def->point_count - !def->closed; i++)
        length += edge_length(pattern, panel, first + i);
    return length;
}
