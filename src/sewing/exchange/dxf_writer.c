/* Writes ASTM D6673's layout in the DXF of AutoCAD 12, in millimetres: a block for each panel. */
#include "sewing/exchange/exchange.h"

#include <ctype.h>

/* mm */
static const double text_height = 5, notch_depth = 4;

struct writer {
    struct sink *sink;
    v3 offset;
};

static void put_group(struct sink *sink, int code, const char *value)
{
    tl_put_format(sink, "%3d\r\n%s\r\n", code, value);
}

static void put_real(struct sink *sink, int code, double number)
{
    tl_put_format(sink, "%3d\r\n", code);
    /* Not every reader takes an exponent. */
    tl_put_number(sink, "", round(number * 1000) / 1000 + 0.0);
    tl_put_text(sink, "\r\n");
}

static void put_point(const struct writer *writer, int code, v3 point)
{
    put_real(writer->sink, code, 1000 * (point.x + writer->offset.x));
    put_real(writer->sink, code + 10, 1000 * (point.y + writer->offset.y));
}

static void begin_entity(const struct writer *writer, const char *type, int layer, v3 point)
{
    put_group(writer->sink, 0, type);
    tl_put_format(writer->sink, "  8\r\n%d\r\n", layer);
    put_point(writer, 10, point);
}

/* Letters beyond ASCII become escapes, which need no code page. An escape has only four digits, so
 * the rarest stay in UTF-8. */
static void put_escaped(struct sink *sink, const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    while (*at) {
        unsigned letter = *at;
        int length = letter >= 0xC2 && letter < 0xF0 ? 2 + (letter >= 0xE0) : 1, read = 1;
        letter &= length > 1 ? 0x7FU >> length : 0xFFU;
        for (; read < length && (at[read] & 0xC0) == 0x80; read++)
            letter = letter << 6 | (at[read] & 0x3FU);
        if ((length > 1 && read == length) || *at < ' ' || *at == '\\' || *at == '^')
            tl_put_format(sink, "\\U+%04X", letter);
        else
            tl_put(sink, at, (size_t)read);
        at += read;
    }
}

/* `row` counts lines of text down from the point. */
static void put_text(const struct writer *writer, v3 point, int row, const char *key,
                     const char *value)
{
    point.y -= 0.0015 * text_height * row;
    begin_entity(writer, "TEXT", DXF_BOUNDARY, point);
    put_real(writer->sink, 40, text_height);
    tl_put_format(writer->sink, "  1\r\n%s: ", key);
    put_escaped(writer->sink, value);
    tl_put_text(writer->sink, "\r\n");
}

static void put_polyline(const struct writer *writer, int layer, const struct dxf_path *path)
{
    begin_entity(writer, "POLYLINE", layer, v3_scale(writer->offset, -1));
    put_group(writer->sink, 66, "1");
    put_group(writer->sink, 70, path->closed ? "1" : "0");
    for (int i = 0; i < path->count; i++)
        begin_entity(writer, "VERTEX", layer, path->points[i]);
    put_group(writer->sink, 0, "SEQEND");
}

static void put_outline(const struct writer *writer, struct pool *pool, const struct panel *panel)
{
    struct dxf_path outline = {.closed = true};
    int *starts = TAKE(pool, int, panel->edge_count + 1);
    for (int e = 0; starts && e < panel->edge_count; e++) {
        tl_thin_edge(pool, &panel->edges[e], &outline);
        starts[e + 1] = outline.count;
    }
    put_polyline(writer, DXF_BOUNDARY, &outline);
    for (int e = 0; starts && e < panel->edge_count; e++)
        for (int i = starts[e]; i < starts[e + 1]; i++)
            begin_entity(writer, "POINT", i == starts[e] ? DXF_TURN_POINTS : DXF_CURVE_POINTS,
                         outline.points[i]);
}

/* Its number makes it unique, and it has only the letters that AutoCAD 12 allows. */
static void put_block_name(struct sink *sink, const struct panel *panel, size_t index)
{
    char name[24] = "";
    for (size_t i = 0; i + 1 < sizeof name && panel->name[i]; i++) {
        unsigned char letter = (unsigned char)panel->name[i];
        name[i] = (char)(letter < 0x80 && isalnum(letter) ? letter : '_');
    }
    tl_put_format(sink, "  2\r\n%s-%zu\r\n", name, index + 1);
}

static void put_block(struct sheet *sheet, size_t index, struct sink *sink)
{
    const struct panel *panel = &sheet->pattern->panels[index];
    struct writer writer = {sink, sheet->offsets[index]};
    begin_entity(&writer, "BLOCK", DXF_BOUNDARY, v3_scale(writer.offset, -1));
    put_block_name(sink, panel, index);
    put_group(sink, 70, "0");
    put_text(&writer, panel->centre, 0, "Piece Name", panel->name);
    put_text(&writer, panel->centre, 1, "Quantity", "1,0");
    put_outline(&writer, &sheet->pool, panel);
    for (size_t i = 0; i < panel->def.notch_count; i++) {
        v3 notch = flat_at(panel->def.notches, i), inward = tl_inward(panel, notch);
        begin_entity(&writer, "POINT", DXF_NOTCHES, notch);
        put_real(sink, 30, notch_depth);
        put_real(sink, 50, fmod(360 + atan2(inward.y, inward.x) * 180 / M_PI, 360));
    }
    v3 grain[2];
    tl_grain_line(sheet, index, grain);
    begin_entity(&writer, "LINE", DXF_GRAIN_LINE, grain[0]);
    put_point(&writer, 11, grain[1]);
    for (size_t i = 0; i < panel->line_count; i++) {
        const struct line *line = &panel->lines[i];
        struct dxf_path path = tl_thin_line(&sheet->pool, panel, line);
        put_polyline(&writer, line->def.kind == TULLE_LINE_HOLE ? DXF_CUT_OUTS : DXF_INNER_LINES,
                     &path);
    }
    put_group(sink, 0, "ENDBLK");
}

static void begin_section(struct sink *sink, const char *name)
{
    put_group(sink, 0, "SECTION");
    put_group(sink, 2, name);
}

void tl_write_dxf(struct sheet *sheet, struct sink *sink)
{
    /* The same pattern gives the same bytes, so there is no date. */
    const char *const style[][2] = {
        {"Style Name", sheet->name}, {"Author", "tulle"},
        {"Sample Size", ""},         {"Grade Rule Table", ""},
        {"Units", "METRIC"},         {"ASTM/D13Proposal 1 Version", "D 6673-04"}};
    const struct writer writer = {.sink = sink};
    begin_section(sink, "HEADER");
    put_group(sink, 9, "$ACADVER");
    put_group(sink, 1, "AC1009");
    put_group(sink, 0, "ENDSEC");
    begin_section(sink, "BLOCKS");
    for (size_t p = 0; p < sheet->pattern->panel_count; p++)
        put_block(sheet, p, sink);
    put_group(sink, 0, "ENDSEC");
    begin_section(sink, "ENTITIES");
    for (size_t p = 0; p < sheet->pattern->panel_count; p++) {
        begin_entity(&writer, "INSERT", DXF_BOUNDARY, writer.offset);
        put_block_name(sink, &sheet->pattern->panels[p], p);
    }
    for (size_t i = 0; i < COUNT_OF(style); i++)
        put_text(&writer, writer.offset, (int)i, style[i][0], style[i][1]);
    put_group(sink, 0, "ENDSEC");
    put_group(sink, 0, "EOF");
}
