/* A panel's shape, from an outline or from a mesh. */
#include "base/check.h"
#include "mesh/surface/edges.h"
#include "sewing/pattern.h"

/* m */
static const double shortest_edge = 1e-6;

/* Until `finish_area`, the centre is the sum of the triangles' moments. */
static void add_area(struct panel *panel, v3 a, v3 b, v3 c)
{
    double area = flat_turn(a, b, c) / 2;
    panel->area += area;
    panel->centre = v3_add(panel->centre, v3_scale(v3_add(a, v3_add(b, c)), area / 3));
}

static tulle_status finish_area(struct panel *panel, tulle_error *error)
{
    if (fabs(panel->area) < shortest_edge * shortest_edge)
        return REFUSE(error, "%s: it has no area", panel->label);
    panel->centre = v3_scale(panel->centre, 1 / panel->area);
    return TULLE_OK;
}

static tulle_status check_curve(const char *label, int edge, v3 start, v3 end,
                                const tulle_curve *curve, tulle_error *error)
{
    if ((unsigned)curve->kind > TULLE_CURVE_CIRCULAR)
        return REFUSE(error, "%s, edge %d: kind is %d, which is no TULLE_CURVE_ value", label, edge,
                      (int)curve->kind);
    int controls = curve->kind == TULLE_CURVE_CUBIC ? 2 : curve->kind != TULLE_CURVE_STRAIGHT;
    for (int i = 0; i < controls; i++)
        if (!(v3_length(flat_at(curve->controls[i], 0)) <= MOST_METRES))
            return REFUSE(error, "%s, edge %d: control point %d must be finite and within %g m",
                          label, edge, i, MOST_METRES);
    v3 through = flat_at(curve->controls[0], 0);
    if (curve->kind == TULLE_CURVE_CIRCULAR &&
        fabs(flat_turn(start, end, through)) < shortest_edge * v3_distance(start, end) &&
        v3_dot(v3_sub(through, start), v3_sub(end, through)) <= 0)
        return REFUSE(error, "%s, edge %d: no arc passes through its control point", label, edge);
    return TULLE_OK;
}

tulle_status tl_trace_edges(struct pool *pool, const char *label, const tulle_line_def *def,
                            int edge_count, struct polyline *edges, tulle_error *error)
{
    for (int edge = 0; edge < edge_count; edge++) {
        v3 start = flat_at(def->points, edge);
        v3 end = flat_at(def->points, (edge + 1) % def->point_count);
        const tulle_curve *curve = def->curves ? &def->curves[edge] : NULL;
        if (v3_distance(start, end) < shortest_edge)
            return REFUSE(error, "%s, edge %d: it ends where it starts", label, edge);
        if (curve)
            TRY(check_curve(label, edge, start, end, curve, error));
        if (!tl_polyline_trace(pool, start, end, curve, &edges[edge]))
            return OUT_OF_MEMORY(error);
    }
    return TULLE_OK;
}

/* Makes one edge of all those from each corner to the next. */
static tulle_status merge_edges(struct pool *pool, const tulle_panel_def *def, struct panel *panel,
                                tulle_error *error)
{
    REQUIRE(def->corners, error);
    TRY(tl_check_count(panel->label, "the number of corners", def->corner_count, 2,
                       def->point_count, error));
    for (size_t e = 0; e < def->corner_count; e++) {
        size_t first = def->corners[e];
        size_t end = e + 1 < def->corner_count ? def->corners[e + 1] : def->point_count;
        if (def->corners[0] != 0 || first >= end || end > def->point_count)
            return REFUSE(error,
                          "%s: an outline's corners must rise from 0, and be among its %zu points",
                          panel->label, def->point_count);
        struct polyline merged;
        int count = 1;
        for (size_t i = first; i < end; i++)
            count += panel->edges[i].count - 1;
        if (!tl_polyline_take(pool, count, &merged))
            return OUT_OF_MEMORY(error);
        count = 0;
        for (size_t i = first; i < end; i++)
            for (int k = i > first; k < panel->edges[i].count; k++)
                merged.points[count++] = panel->edges[i].points[k];
        tl_polyline_measure(&merged);
        panel->edges[e] = merged;
    }
    panel->edge_count = (int)def->corner_count;
    return TULLE_OK;
}

tulle_status tl_take_outline(struct pool *pool, const tulle_panel_def *def, struct panel *panel,
                             tulle_error *error)
{
    panel->edge_count = (int)def->point_count;
    panel->edges = TAKE(pool, struct polyline, panel->edge_count);
    if (!panel->edges)
        return OUT_OF_MEMORY(error);
    tulle_line_def outline = {
        .point_count = def->point_count, .points = def->points, .curves = def->curves};
    TRY(tl_trace_edges(pool, panel->label, &outline, panel->edge_count, panel->edges, error));
    TRY(def->corner_count > 0 ? merge_edges(pool, def, panel, error) : TULLE_OK);
    for (const struct polyline *line = panel->edges; line < panel->edges + panel->edge_count;
         line++)
        for (int i = 1; i < line->count; i++)
            add_area(panel, flat_at(def->points, 0), line->points[i - 1], line->points[i]);
    int crossed[2];
    if (tl_polylines_cross(panel->edges, panel->edge_count, crossed))
        return REFUSE(error, "%s, edge %d: it crosses edge %d", panel->label, crossed[0],
                      crossed[1]);
    return finish_area(panel, error);
}

static tulle_status copy_mesh(struct pool *pool, const tulle_panel_def *def, struct panel *panel,
                              tulle_error *error)
{
    struct flat_mesh *mesh = &panel->mesh;
    *mesh = (struct flat_mesh){(int)def->point_count, (int)def->triangle_count,
                               TAKE(pool, v3, def->point_count),
                               TAKE(pool, int, 3 * def->triangle_count)};
    if (!mesh->points || !mesh->corners)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < def->point_count; i++)
        mesh->points[i] = flat_at(def->points, i);
    for (size_t t = 0; t < def->triangle_count; t++) {
        const uint32_t *given = def->triangles + 3 * t;
        v3 a = mesh->points[given[0]], b = mesh->points[given[1]], c = mesh->points[given[2]];
        double turn = flat_turn(a, b, c);
        if (turn == 0 || turn * panel->area < 0)
            return REFUSE(error, "%s: triangle %zu %s", panel->label, t,
                          turn == 0 ? "has no area" : "winds the other way from triangle 0");
        add_area(panel, a, b, c);
        for (size_t k = 0; k < 3; k++)
            mesh->corners[3 * t + k] = (int)given[turn > 0 ? k : 2 - k];
    }
    return finish_area(panel, error);
}

/* For each point: the next along the border, as the given triangles wind, or -1. */
static int *follow_border(struct pool *pool, const struct panel *panel)
{
    const struct flat_mesh *mesh = &panel->mesh;
    struct faces faces = {mesh->triangle_count, mesh->point_count, mesh->corners};
    struct edge_table edges;
    int *onward = tl_take_unset(pool, mesh->point_count), start = panel->area < 0;
    if (!onward || !tl_edges_find(pool, &faces, &edges))
        return NULL;
    for (int side = 0; side < 3 * faces.count; side++)
        if (bucket_size(&edges.sides, edges.of_side[side]) == 1)
            onward[side_end(faces.corners, side, start)] = side_end(faces.corners, side, !start);
    return onward;
}

/* Uses up the border as it goes, so that no two edges share a piece of it. */
static tulle_status walk_edge(struct pool *pool, const tulle_panel_def *def, struct panel *panel,
                              int edge, int *onward, tulle_error *error)
{
    int start = (int)def->corners[edge], end = (int)def->corners[(edge + 1) % panel->edge_count];
    int count = 1, at = start;
    for (; at >= 0 && at != end && count <= panel->mesh.point_count; at = onward[at])
        count++;
    if (at != end || count < 2)
        return REFUSE(error,
                      "%s, edge %d: no free border leads from point %d to point %d; list the "
                      "corners in the order in which the triangles wind",
                      panel->label, edge, start, end);
    struct polyline *line = &panel->edges[edge];
    int *points = panel->edge_points[edge] = TAKE(pool, int, count);
    if (!points || !tl_polyline_take(pool, count, line))
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < count; i++) {
        points[i] = i == 0 ? start : onward[points[i - 1]];
        line->points[i] = panel->mesh.points[points[i]];
        if (i > 0)
            onward[points[i - 1]] = -1;
    }
    tl_polyline_measure(line);
    return TULLE_OK;
}

tulle_status tl_take_flat_mesh(struct pool *pool, const tulle_panel_def *def, struct panel *panel,
                               tulle_error *error)
{
    const char *label = panel->label;
    if (def->curves)
        return REFUSE(error, "%s: it has both triangles and curves", label);
    TRY(tl_check_count(label, "triangle_count", def->triangle_count, 1,
                       (size_t)2 * MOST_PANEL_POINTS, error));
    TRY(tl_check_count(label, "corner_count", def->corner_count, 0, MOST_PANEL_EDGES, error));
    REQUIRE(def->triangles, error);
    REQUIRE(def->corners || def->corner_count == 0, error);
    TRY(tl_check_triangles(label, def->triangles, def->triangle_count, def->point_count, error));
    TRY(tl_check_indices(label, "corners", def->corners, def->corner_count, def->point_count,
                         error));
    TRY(copy_mesh(pool, def, panel, error));
    panel->edge_count = (int)def->corner_count;
    panel->edges = TAKE(pool, struct polyline, panel->edge_count);
    panel->edge_points = TAKE(pool, int *, panel->edge_count);
    int *onward = follow_border(pool, panel);
    if (!panel->edges || !panel->edge_points || !onward)
        return OUT_OF_MEMORY(error);
    for (int edge = 0; edge < panel->edge_count; edge++)
        TRY(walk_edge(pool, def, panel, edge, onward, error));
    return TULLE_OK;
}
