/* Writes SVG whose unit is the millimetre. The sides of a seam share a colour. */
#include "sewing/exchange/exchange.h"

/* m */
static const double label_distance = 0.009, notch_depth = 0.006, arrow_size = 0.008;

struct writer {
    struct sheet *sheet;
    struct sink *sink;
    const struct panel *panel;
    v3 offset;
};

/* The length of the UTF-8 sequence at the start, or 0 where there is none that XML allows. */
static int letter_length(const unsigned char *at)
{
    int length = *at < 0x80 ? 1 : *at < 0xC2 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : 4;
    unsigned letter = length > 1 ? *at & 0x7FU >> length : *at;
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        letter = letter << 6 | (at[i] & 0x3FU);
    }
    static const unsigned least[] = {0, ' ', 0x80, 0x800, 0x10000};
    bool is_barred = (letter >= 0xD800 && letter < 0xE000) || letter == 0xFFFE || letter == 0xFFFF;
    return letter < least[length] || letter > 0x10FFFF || is_barred || *at > 0xF4 ? 0 : length;
}

static void put_escaped(struct sink *sink, const char *text)
{
    while (*text) {
        int length = letter_length((const unsigned char *)text);
        if (strchr("<>&\"'", *text))
            tl_put_format(sink, "&#%d;", *text);
        else
            tl_put(sink, length ? text : "?", length ? (size_t)length : 1);
        text += length ? length : 1;
    }
}

static void put_length(struct sink *sink, const char *before, double metres)
{
    tl_put_number(sink, before, round(1e6 * metres) / 1000 + 0.0);
}

/* SVG's y points down. */
static void put_point(const struct writer *writer, const char *before, const char *between,
                      v3 point)
{
    put_length(writer->sink, before, point.x + writer->offset.x);
    put_length(writer->sink, between, writer->sheet->extent.y - point.y - writer->offset.y);
}

/* Leaves the tag open. */
static void begin_path(const struct writer *writer, const char *class, const struct dxf_path *path)
{
    tl_put_format(writer->sink, "<path class=\"%s\" d=\"", class);
    for (int i = 0; i < path->count; i++)
        put_point(writer, i == 0 ? "M" : " L", ",", path->points[i]);
    tl_put_text(writer->sink, path->closed ? " Z\"" : "\"");
}

static void put_path(const struct writer *writer, const char *class, const struct dxf_path *path)
{
    begin_path(writer, class, path);
    tl_put_text(writer->sink, "/>\n");
}

static void put_label(const struct writer *writer, const char *class, v3 point, const char *text)
{
    tl_put_format(writer->sink, "<text class=\"%s\" dy=\".35em\"", class);
    put_point(writer, " x=\"", "\" y=\"", point);
    tl_put_text(writer->sink, "\">");
    put_escaped(writer->sink, text);
    tl_put_text(writer->sink, "</text>\n");
}

static void put_seam(const struct writer *writer, int edge)
{
    static const char *const colors[] = {"#d62728", "#1f77b4", "#2ca02c", "#ff7f0e",
                                         "#9467bd", "#17becf", "#8c564b", "#e377c2"};
    const struct polyline *line = &writer->panel->edges[edge];
    int seam = writer->panel->seam_of[edge];
    struct dxf_path path = {0};
    if (seam < 0)
        return;
    tl_thin_edge(&writer->sheet->pool, line, &path);
    tl_path_add(&writer->sheet->pool, &path, line->points[line->count - 1]);
    begin_path(writer, "seam", &path);
    tl_put_format(writer->sink, " stroke=\"%s\"><title>seam %d</title></path>\n",
                  colors[(size_t)seam % COUNT_OF(colors)], seam);
}

static void put_edges(const struct writer *writer)
{
    const struct panel *panel = writer->panel;
    for (int e = 0; e < panel->all_edge_count; e++)
        put_seam(writer, e);
    for (int e = 0; e < panel->edge_count; e++) {
        char text[32];
        v3 middle = tl_polyline_point(&panel->edges[e], 0.5), corner = panel->edges[e].points[0];
        v3 inward = v3_scale(tl_inward(panel, middle), label_distance);
        (void)snprintf(text, sizeof text, "%d", e);
        put_label(writer, "edge", v3_add(middle, inward), text);
        (void)snprintf(text, sizeof text, "S%d", panel->seam_of[e]);
        if (panel->seam_of[e] >= 0)
            put_label(writer, "note", v3_sub(middle, inward), text);
        put_point(writer, "<circle r=\"1.2\" cx=\"", "\" cy=\"", corner);
        tl_put_text(writer->sink, "\"/>\n");
    }
}

static void put_marks(const struct writer *writer, size_t index)
{
    const struct panel *panel = writer->panel;
    for (size_t i = 0; i < panel->def.notch_count; i++) {
        v3 at = flat_at(panel->def.notches, i);
        v3 ends[] = {at, v3_add(at, v3_scale(tl_inward(panel, at), notch_depth))};
        put_path(writer, "notch", &(struct dxf_path){.count = 2, .points = ends});
    }
    v3 arrow[5];
    tl_grain_line(writer->sheet, index, arrow);
    v3 back = v3_scale(v3_unit(v3_sub(arrow[0], arrow[1])), arrow_size);
    arrow[2] = v3_add(arrow[1], flat_rotated(back, 0.4));
    arrow[3] = arrow[1];
    arrow[4] = v3_add(arrow[1], flat_rotated(back, -0.4));
    put_path(writer, "grain", &(struct dxf_path){.count = COUNT_OF(arrow), .points = arrow});
}

static void put_panel(struct sheet *sheet, size_t index, struct sink *sink)
{
    const struct panel *panel = &sheet->pattern->panels[index];
    const struct writer writer = {sheet, sink, panel, sheet->offsets[index]};
    struct dxf_path outline = {.closed = true};
    for (int e = 0; e < panel->edge_count; e++)
        tl_thin_edge(&sheet->pool, &panel->edges[e], &outline);
    tl_put_text(sink, "<g>\n<title>");
    put_escaped(sink, panel->name);
    tl_put_text(sink, "</title>\n");
    put_path(&writer, "outline", &outline);
    for (size_t i = 0; i < panel->line_count; i++) {
        const struct line *line = &panel->lines[i];
        struct dxf_path path = tl_thin_line(&sheet->pool, panel, line);
        put_path(&writer, line->def.kind == TULLE_LINE_HOLE ? "hole" : "line", &path);
        put_label(&writer, "note", tl_polyline_point(&panel->edges[line->first_edge], 0.35),
                  line->def.name);
    }
    put_marks(&writer, index);
    put_edges(&writer);
    const struct box *box = &sheet->boxes[index];
    put_label(&writer, "name",
              (v3){(box->low.x + box->high.x) / 2, box->high.y + 2.4 * label_distance, 0},
              panel->name);
    tl_put_text(sink, "</g>\n");
}

void tl_write_svg(struct sheet *sheet, struct sink *sink)
{
    tl_put_text(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                      "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    put_length(sink, " width=\"", sheet->extent.x);
    put_length(sink, "mm\" height=\"", sheet->extent.y);
    put_length(sink, "mm\" viewBox=\"0 0 ", sheet->extent.x);
    put_length(sink, " ", sheet->extent.y);
    tl_put_text(sink, "\">\n<title>");
    put_escaped(sink, sheet->name);
    tl_put_text(sink, "</title>\n<style>\n"
                      "path { fill: none; stroke-width: .5 }\n"
                      "text { font-family: sans-serif; text-anchor: middle }\n"
                      ".outline, .hole, .notch { stroke: #000 }\n"
                      ".outline { fill: #f5f1e8 }\n"
                      ".hole { fill: #fff }\n"
                      ".line { stroke: #777; stroke-dasharray: 4 3 }\n"
                      ".grain { stroke: #777 }\n"
                      ".seam { stroke-width: 1.5; stroke-opacity: .8 }\n"
                      ".name { font-size: 12px }\n"
                      ".edge { font-size: 10px }\n"
                      ".note { font-size: 7px; fill: #555 }\n"
                      "</style>\n");
    for (size_t p = 0; p < sheet->pattern->panel_count; p++)
        put_panel(sheet, p, sink);
    tl_put_text(sink, "</svg>\n");
}
