/* Laying a pattern's panels out flat, and writing them. */
#include "base/check.h"
#include "base/files/same_file.h"
#include "io/stream/file.h"
#include "sewing/exchange/exchange.h"

/* m */
static const double margin = 0.04, tolerance = 2e-5;

v3 tl_lay_out_boxes(const struct box *boxes, size_t count, v3 *offsets)
{
    double area = 0, x = margin, top = 0, bottom = 0, width = 0;
    for (size_t i = 0; i < count; i++) {
        v3 size = v3_sub(boxes[i].high, boxes[i].low);
        area += (size.x + margin) * (size.y + margin);
    }
    for (size_t i = 0; i < count; i++) {
        v3 size = v3_sub(boxes[i].high, boxes[i].low);
        if (x > margin && x + size.x / 2 > sqrt(area)) {
            x = margin;
            top = bottom;
        }
        offsets[i] = (v3){x - boxes[i].low.x, top - margin - boxes[i].high.y, 0};
        x += size.x + margin;
        width = fmax(width, x);
        bottom = fmin(bottom, top - margin - size.y);
    }
    for (size_t i = 0; i < count; i++)
        offsets[i].y += margin - bottom;
    return (v3){width, margin - bottom, 0};
}

/* The sheet's pool is to be freed even if this fails. */
static tulle_status lay_out(const tulle_pattern *pattern, struct sheet *sheet, tulle_error *error)
{
    sheet->pattern = pattern;
    sheet->boxes = TAKE(&sheet->pool, struct box, pattern->panel_count);
    sheet->offsets = TAKE(&sheet->pool, v3, pattern->panel_count);
    if (!sheet->boxes || !sheet->offsets)
        return OUT_OF_MEMORY(error);
    for (size_t p = 0; p < pattern->panel_count; p++) {
        const struct panel *panel = &pattern->panels[p];
        struct box box =
            panel->edge_points ? v3_bounds(panel->mesh.points, panel->mesh.point_count) : EMPTY_BOX;
        for (int e = 0; e < panel->edge_count; e++)
            box = box_with(box, v3_bounds(panel->edges[e].points, panel->edges[e].count));
        sheet->boxes[p] = box;
    }
    sheet->extent = tl_lay_out_boxes(sheet->boxes, pattern->panel_count, sheet->offsets);
    return TULLE_OK;
}

tulle_status tulle_pattern_lay_out(const tulle_pattern *pattern, double *offsets, double extent[2],
                                   tulle_error *error)
{
    REQUIRE(pattern, error);
    REQUIRE(offsets, error);
    REQUIRE(extent, error);
    struct sheet sheet = {0};
    tulle_status status = lay_out(pattern, &sheet, error);
    for (size_t p = 0; status == TULLE_OK && p < pattern->panel_count; p++) {
        offsets[2 * p] = sheet.offsets[p].x;
        offsets[2 * p + 1] = sheet.offsets[p].y;
    }
    extent[0] = sheet.extent.x;
    extent[1] = sheet.extent.y;
    tl_pool_free(&sheet.pool);
    return status;
}

static bool is_straight(const v3 *points, int last)
{
    for (int i = 1; i < last; i++) {
        double share = v3_share_along(points[0], points[last], points[i]);
        if (v3_distance(v3_between(points[0], points[last], share), points[i]) > tolerance)
            return false;
    }
    return true;
}

void tl_thin_edge(struct pool *pool, const struct polyline *edge, struct dxf_path *path)
{
    int start = 0;
    while (start < edge->count - 1) {
        int reach = 1;
        while (start + reach + 1 < edge->count && is_straight(edge->points + start, reach + 1))
            reach++;
        tl_path_add(pool, path, edge->points[start]);
        start += reach;
    }
}

struct dxf_path tl_thin_line(struct pool *pool, const struct panel *panel, const struct line *line)
{
    struct dxf_path path = {.closed = line->def.closed};
    const struct polyline *edges = panel->edges + line->first_edge;
    for (int e = 0; e < line->edge_count; e++)
        tl_thin_edge(pool, &edges[e], &path);
    if (!path.closed)
        tl_path_add(pool, &path, tl_polyline_point(&edges[line->edge_count - 1], 1));
    return path;
}

void tl_grain_line(const struct sheet *sheet, size_t panel, v3 ends[2])
{
    const struct panel *flat = &sheet->pattern->panels[panel];
    v3 size = v3_sub(sheet->boxes[panel].high, sheet->boxes[panel].low);
    v3 way = flat_rotated((v3){0, 1, 0}, flat->grain);
    double reach = 0.2 / fmax(fabs(way.x) / size.x, fabs(way.y) / size.y);
    ends[0] = v3_sub(flat->centre, v3_scale(way, reach));
    ends[1] = v3_add(flat->centre, v3_scale(way, reach));
}

v3 tl_inward(const struct panel *panel, v3 point)
{
    v3 way = {1, 0, 0};
    double least = INFINITY;
    for (int e = 0; e < panel->edge_count; e++) {
        for (int i = 1; i < panel->edges[e].count; i++) {
            v3 from = panel->edges[e].points[i - 1], to = panel->edges[e].points[i];
            double distance =
                v3_distance(v3_between(from, to, v3_share_along(from, to, point)), point);
            way = distance < least ? v3_sub(to, from) : way;
            least = fmin(least, distance);
        }
    }
    return flat_rotated(v3_unit(way), copysign(M_PI / 2, panel->area));
}

static tulle_status write_sheet(struct sheet *sheet, bool is_dxf, const char *path,
                                tulle_error *error)
{
    struct sink *sink = TAKE(&sheet->pool, struct sink, 1);
    const char *name = base_name(path);
    sheet->name = tl_print(&sheet->pool, "%.*s", (int)(strlen(name) - sizeof "dxf"), name);
    if (!sink || !sheet->name)
        return OUT_OF_MEMORY(error);
    struct temporary_file file;
    TRY(tl_temporary_open(&file, path, error));
    sink->stream = file.stream;
    (is_dxf ? tl_write_dxf : tl_write_svg)(sheet, sink);
    tulle_status status = sheet->pool.failed    ? OUT_OF_MEMORY(error)
                          : tl_sink_flush(sink) ? TULLE_OK
                                                : tl_temporary_failure(&file, error);
    return tl_temporary_close(&file, status, error);
}

tulle_status tulle_pattern_write(const tulle_pattern *pattern, const char *path, tulle_error *error)
{
    REQUIRE(pattern, error);
    REQUIRE(path, error);
    bool is_dxf = has_extension(path, "dxf");
    if (!is_dxf && !has_extension(path, "svg"))
        return REFUSE(error, "%s: a pattern is written as .dxf or .svg", path);
    if (is_same_file(path, pattern->pieces_path))
        return REFUSE(error, "%s holds the pattern's pieces; choose another name", path);
    if (pattern->panel_count == 0)
        return REFUSE(error, "%s: the pattern has no panels", path);
    for (size_t p = 0; p < pattern->panel_count; p++)
        if (pattern->panels[p].edge_count == 0)
            return REFUSE(error, "%s: it comes as triangles without corners, so it has no outline",
                          pattern->panels[p].label);
    struct sheet sheet = {0};
    tulle_status status = lay_out(pattern, &sheet, error);
    if (status == TULLE_OK)
        status = write_sheet(&sheet, is_dxf, path, error);
    tl_pool_free(&sheet.pool);
    return status;
}
