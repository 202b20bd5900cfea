/* The lines and holes of a pattern's panels. */
#include "base/check.h"
#include "io/stream/file.h"
#include "mesh/buckets.h"
#include "sewing/pattern.h"

#include <stdio.h>
#include <string.h>

void tulle_init_line_def(tulle_line_def *def, size_t size)
{
    tulle_line_def defaults = {.fold_strength = 10, .interfacing = 1};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

struct edge_label tl_edge_label(const struct panel *panel, int edge)
{
    const struct line *line = line_of(panel, edge);
    struct edge_label label;
    (void)snprintf(label.text, sizeof label.text, "%s, edge %d", line ? line->label : panel->label,
                   line ? edge - line->first_edge : edge);
    return label;
}

static bool mesh_holds(const struct flat_mesh *mesh, v3 point)
{
    for (int t = 0; t < mesh->triangle_count; t++) {
        bool inside = true;
        for (int k = 0; k < 3; k++) {
            v3 a = mesh->points[mesh->corners[3 * t + k]];
            v3 b = mesh->points[mesh->corners[3 * t + (k + 1) % 3]];
            inside &= flat_turn(a, b, point) >= -LINE_TOLERANCE * v3_distance(a, b);
        }
        if (inside)
            return true;
    }
    return false;
}

bool tl_panel_holds(const struct panel *panel, v3 point)
{
    if (panel->edge_points)
        return mesh_holds(&panel->mesh, point);
    bool inside = tl_polylines_enclose(panel->edges, panel->edge_count, point);
    for (size_t i = 0; inside && i < panel->line_count; i++) {
        const struct line *line = &panel->lines[i];
        inside = line->def.kind != TULLE_LINE_HOLE ||
                 !tl_polylines_enclose(panel->edges + line->first_edge, line->edge_count, point);
    }
    for (int e = 0; !inside && e < panel->all_edge_count; e++)
        inside = is_border(panel, e) &&
                 tl_polyline_distance(&panel->edges[e], point, NULL) <= LINE_TOLERANCE;
    return inside;
}

static tulle_status name_line(struct pool *pool, const struct panel *panel, struct line *line,
                              tulle_error *error)
{
    const char *name = line->def.name;
    const char *owner = tl_print(pool, "%s: line %zu", panel->label, panel->line_count);
    if (!owner)
        return OUT_OF_MEMORY(error);
    TRY(tl_check_pattern_name(owner, name, error));
    line->def.name = tl_print(pool, "%s", name);
    line->label = tl_print(pool, "%s, %s \"%s\"", panel->label,
                           line->def.kind == TULLE_LINE_HOLE ? "hole" : "line", name);
    if (!line->def.name || !line->label)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < panel->line_count; i++)
        if (strcmp(name, panel->lines[i].def.name) == 0)
            return REFUSE(error, "%s: line %zu already has that name", line->label, i);
    return TULLE_OK;
}

static tulle_status check_line(const struct panel *panel, const struct line *line,
                               tulle_error *error)
{
    const tulle_line_def *def = &line->def;
    const char *label = line->label;
    if ((unsigned)def->kind > TULLE_LINE_MARK)
        return REFUSE(error, "%s: kind is %d, which is no TULLE_LINE_ value", label,
                      (int)def->kind);
    if (panel->edge_points && def->kind != TULLE_LINE_MARK)
        return REFUSE(error, "%s: a panel that comes as triangles takes only marks", label);
    TRY(tl_check_count(label, "the number of points", def->point_count,
                       def->closed && !def->curves ? 3 : 2, MOST_PANEL_EDGES, error));
    TRY(tl_check_count(label, "the number of the panel's edges",
                       (size_t)panel->all_edge_count + def->point_count, 0,
                       (size_t)4 * MOST_PANEL_EDGES, error));
    REQUIRE(def->points, error);
    TRY(tl_check_flat_points(label, "point", def->points, def->point_count, error));
    TRY(tl_check_number(label, "the fold", def->fold, -180, 180, error));
    TRY(tl_check_number(label, "the fold's strength", def->fold_strength, 0, 100, error));
    TRY(tl_check_number(label, "the interfacing", def->interfacing, 1, MOST_STIFFENING, error));
    if (def->fold != 0 && def->kind != TULLE_LINE_INNER)
        return REFUSE(error, "%s: a hole or a mark takes no fold", label);
    if (def->interfacing != 1 && (!def->closed || def->kind == TULLE_LINE_HOLE))
        return REFUSE(error, "%s: interfacing needs a closed line round cloth", label);
    return TULLE_OK;
}

static bool make_edge_room(struct pool *pool, struct panel *panel, int count)
{
    if (count <= panel->edge_room)
        return true;
    struct polyline *edges = TAKE(pool, struct polyline, 2 * (size_t)count);
    int *seam_of = tl_take_unset(pool, 2 * count);
    if (!edges || !seam_of)
        return false;
    panel->edges = memcpy(edges, panel->edges, panel->all_edge_count * sizeof *edges);
    panel->seam_of = memcpy(seam_of, panel->seam_of, panel->all_edge_count * sizeof *seam_of);
    panel->edge_room = 2 * count;
    return true;
}

static tulle_status add_line(struct pool *pool, struct panel *panel, struct line line,
                             tulle_error *error)
{
    tulle_line_def *def = &line.def;
    def->closed = def->closed || def->kind == TULLE_LINE_HOLE;
    TRY(name_line(pool, panel, &line, error));
    TRY(check_line(panel, &line, error));
    line.first_edge = panel->all_edge_count;
    line.edge_count = (int)def->point_count - !def->closed;
    def->points = tl_pattern_copy(pool, def->points, def->point_count, sizeof(double[2]));
    def->curves = tl_pattern_copy(pool, def->curves, line.edge_count, sizeof *def->curves);
    if (pool->failed || !make_edge_room(pool, panel, line.first_edge + line.edge_count))
        return OUT_OF_MEMORY(error);
    struct polyline *edges = panel->edges + line.first_edge;
    TRY(tl_trace_edges(pool, line.label, def, line.edge_count, edges, error));
    int crossed[2];
    if (def->kind != TULLE_LINE_MARK && tl_polylines_cross(edges, line.edge_count, crossed))
        return REFUSE(error, "%s, edge %d: it crosses edge %d", line.label, crossed[0], crossed[1]);
    struct line *lines =
        tl_pattern_grow(pool, panel->lines, panel->line_count, &panel->line_room, sizeof line);
    if (!lines)
        return OUT_OF_MEMORY(error);
    panel->lines = lines;
    lines[panel->line_count++] = line;
    panel->all_edge_count += line.edge_count;
    return TULLE_OK;
}

tulle_status tulle_pattern_add_line(tulle_pattern *pattern, size_t panel, const tulle_line_def *def,
                                    tulle_error *error)
{
    REQUIRE(pattern, error);
    REQUIRE(def, error);
    struct line line = {.def = tulle_default_line_def()};
    TRY(tl_take_def("line_def", def, &line.def, sizeof line.def, error));
    TRY(tl_check_panel(pattern, "the line", panel, error));
    return add_line(&pattern->pool, &pattern->panels[panel], line, error);
}

const tulle_line_def *tulle_pattern_line_at(const tulle_pattern *pattern, size_t panel,
                                            size_t index, uint32_t *first_edge)
{
    if (panel >= tulle_pattern_panel_count(pattern) || index >= pattern->panels[panel].line_count)
        return NULL;
    const struct line *line = &pattern->panels[panel].lines[index];
    if (first_edge)
        *first_edge = (uint32_t)line->first_edge;
    return &line->def;
}
