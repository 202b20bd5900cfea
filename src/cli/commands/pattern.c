/* Lists a pattern's panels and edges, or writes it in another format. */
#include "base/error.h"
#include "base/files/disk.h"
#include "base/files/same_file.h"
#include "base/vector.h"
#include "cli/commands/commands.h"

#include <stdio.h>
#include <tulle/pattern_exchange.h>
#include <unistd.h>

struct pattern_request {
    tulle_dxf_def dxf;
    const char *output;
    bool overwrite;
};

/* Whether the edge is on that side. */
static bool is_on(const tulle_seam_side *side, size_t panel, size_t edge)
{
    for (size_t i = 0; i < side->edge_count; i++)
        if (side->edges[i].panel == panel && side->edges[i].edge == edge)
            return true;
    return false;
}

/* A line is named once, for its first edge on the side. */
static void print_side(const tulle_pattern *pattern, const tulle_seam_side *side)
{
    const tulle_line_def *before = NULL;
    for (size_t i = 0; i < side->edge_count; i++) {
        tulle_pattern_edge edge = side->edges[i];
        const tulle_line_def *line = NULL, *next = NULL;
        uint32_t first = 0;
        for (size_t k = 0;
             (next = tulle_pattern_line_at(pattern, edge.panel, k, &first)) && first <= edge.edge;
             k++)
            line = next;
        if (i == 0 || side->edges[i - 1].panel != edge.panel)
            printf("%s%s", i ? ", " : "", tulle_pattern_panel_at(pattern, edge.panel)->name);
        if (!line)
            printf(" %u", edge.edge);
        else if (line != before)
            printf(" %s", line->name);
        before = line;
    }
}

static void print_partners(const tulle_pattern *pattern, size_t panel, size_t edge)
{
    const tulle_seam_def *seam = NULL;
    for (size_t s = 0; (seam = tulle_pattern_seam_at(pattern, s)) != NULL; s++) {
        for (size_t own = 0; own < seam->side_count; own++) {
            for (size_t other = 0;
                 is_on(&seam->sides[own], panel, edge) && other < seam->side_count; other++) {
                if (other == own)
                    continue;
                printf(other == (own == 0) ? "  sewn to " : " and ");
                print_side(pattern, &seam->sides[other]);
            }
        }
    }
}

static void print_edges(const tulle_pattern *pattern, size_t panel, const char *name, size_t first,
                        size_t count)
{
    double length = 0;
    v3 from = {0, 0, 0}, to = from;
    for (size_t edge = first; edge < first + count; edge++) {
        size_t points = 0;
        const double *at = tulle_pattern_edge_points(pattern, panel, edge, &points);
        for (size_t i = 1; i < points; i++)
            length += v3_distance(v3_at(at, i - 1), v3_at(at, i));
        from = edge == first ? v3_at(at, 0) : from;
        to = v3_at(at, points - 1);
    }
    printf("  %-8s %6.1f cm  (%6.1f, %6.1f) to (%6.1f, %6.1f)", name, 100 * length, 100 * from.x,
           100 * from.y, 100 * to.x, 100 * to.y);
    print_partners(pattern, panel, first);
    printf("\n");
}

static void print_panel(const tulle_pattern *pattern, size_t index)
{
    const tulle_panel_def *panel = tulle_pattern_panel_at(pattern, index);
    const tulle_line_def *line = NULL;
    size_t count = panel->corner_count ? panel->corner_count : panel->point_count;
    uint32_t first = 0;
    printf("%s: %zu edges", panel->name, count);
    if (panel->notch_count > 0)
        printf(", %zu notch%s", panel->notch_count, panel->notch_count > 1 ? "es" : "");
    if (fabs(panel->grain) >= 0.05)
        printf(", grain at %.1f°", panel->grain);
    printf("\n");
    for (size_t edge = 0; edge < count; edge++) {
        char name[32];
        snprintf(name, sizeof name, "%zu", edge);
        print_edges(pattern, index, name, edge, 1);
    }
    for (size_t i = 0; (line = tulle_pattern_line_at(pattern, index, i, &first)) != NULL; i++)
        print_edges(pattern, index, line->name, first, line->point_count - !line->closed);
}

static tulle_status print_sizes(const tulle_dxf_def *dxf, tulle_error *error)
{
    char chosen[512], all[sizeof chosen];
    TRY(tulle_dxf_get_sizes(dxf, chosen, all, sizeof all, error));
    if (*all)
        printf("Size %s, of %s\n", chosen, all);
    return TULLE_OK;
}

static tulle_status check_request(const struct pattern_request *request, tulle_error *error)
{
    const char *input = request->dxf.path, *output = request->output;
    if (!has_extension(input, "dxf") && (request->dxf.graded_size || request->dxf.units))
        return FAIL(error, TULLE_BAD_INPUT,
                    "--size and --units are for a DXF; a pattern file gives them under \"pieces\"");
    if (!output)
        return TULLE_OK;
    if (has_extension(output, "json") && !has_extension(input, "dxf"))
        return FAIL(error, TULLE_BAD_INPUT, "%s is a pattern file already; write .dxf or .svg",
                    input);
    if (access(output, F_OK) != 0)
        return TULLE_OK;
    if (is_same_file(input, output))
        return FAIL(error, TULLE_BAD_INPUT, "%s is the input; choose another name", output);
    return request->overwrite
               ? TULLE_OK
               : FAIL(error, TULLE_BAD_INPUT, "%s exists; --overwrite replaces it", output);
}

static tulle_status carry_out(const struct pattern_request *request, tulle_error *error)
{
    const tulle_dxf_def *dxf = &request->dxf;
    bool is_dxf = has_extension(dxf->path, "dxf");
    TRY(check_request(request, error));
    if (request->output && has_extension(request->output, "json"))
        return tulle_dxf_write_pattern(dxf, request->output, error);
    tulle_pattern *pattern = NULL;
    TRY(is_dxf ? tulle_dxf_read(dxf, &pattern, error)
               : tulle_pattern_read(dxf->path, &pattern, error));
    tulle_status status = request->output ? tulle_pattern_write(pattern, request->output, error)
                          : is_dxf        ? print_sizes(dxf, error)
                                          : TULLE_OK;
    for (size_t i = 0; !request->output && i < tulle_pattern_panel_count(pattern); i++)
        print_panel(pattern, i);
    tulle_pattern_destroy(pattern);
    return status;
}

static const char *unit_at(size_t index)
{
    static const char *const units[] = {"mm", "cm", "m", "in"};
    return index < COUNT_OF(units) ? units[index] : NULL;
}

static bool read_unit(const char *text, void *value)
{
    return tl_find_word(unit_at, text) >= 0 && tl_read_text(text, value);
}

static const struct value_kind unit_value = {read_unit, .word_at = unit_at};

static const struct command_option options[] = {
    OUTPUT_OPTION("FILE", &tl_file_value, offsetof(struct pattern_request, output),
                  "A .dxf or an .svg to draw it in; or, for a DXF, a .json to hold its seams and "
                  "placements.",
                  false),
    {"--size", "NAME", &tl_text_value, offsetof(struct pattern_request, dxf.graded_size),
     .help = "One of a graded DXF's sizes. The default is its sample size."},
    {"--units", "UNIT", &unit_value, offsetof(struct pattern_request, dxf.units),
     .help = "Of a DXF that gives none, or the wrong ones."},
    {"--overwrite", .offset = offsetof(struct pattern_request, overwrite),
     .help = "Replace the output if it exists."},
    {0}};

static int pattern_main(int argc, char **argv)
{
    struct pattern_request request = {.dxf = tulle_default_dxf_def()};
    if (!tl_read_arguments(&tl_pattern_command, argc, argv, &request, &request.dxf.path))
        return EXIT_BAD_INPUT;
    tulle_error error;
    tulle_status status = carry_out(&request, &error);
    if (status == TULLE_OK && request.output)
        printf("Wrote %s\n", request.output);
    return tl_conclude(status, &error);
}

const struct subcommand tl_pattern_command = {
    .name = "pattern",
    .main = pattern_main,
    .summary = "list a pattern's panels and edges, or write it as DXF or SVG",
    .description = "Lists the panels of a pattern file or a DXF, with the number, length and seam "
                   "of each edge. With -o, writes them in another format.",
    .operands = {"PATTERN", "a pattern file or a DXF", &tl_file_value, 1, 1},
    .options = options,
    .examples = "tulle pattern shirt.dxf\n"
                "tulle pattern shirt.dxf --size L -o shirt.pattern.json\n"
                "tulle pattern shirt.pattern.json -o shirt.svg\n"};
