#include "sewing/panel_meshing.h"

#include "base/check.h"
#include "sewing/delaunay.h"
#include "sewing/edge_division.h"

#include <string.h>

enum { MOST_BORDER_POINTS = 1 << 15 };
/* In edges: a button nearer than this to another point or a line takes a point that is there. */
static const double button_margin = 0.25;

/* Puts a new point on the border between two, and splits the triangle there. */
static int split_border(struct flat_mesh *mesh, int one, int other, double share)
{
    int added = mesh->point_count++;
    mesh->points[added] = v3_between(mesh->points[one], mesh->points[other], share);
    int *fresh = mesh->corners + 3 * (size_t)mesh->triangle_count++;
    for (int *old = fresh - 3; old >= mesh->corners; old -= 3) {
        int found = 0;
        for (int k = 0; k < 3; k++)
            found += old[k] == one || old[k] == other;
        for (int k = 0; found == 2 && k < 3; k++) {
            fresh[k] = old[k] == one ? added : old[k];
            old[k] = old[k] == other ? added : old[k];
        }
        if (found == 2)
            break;
    }
    return added;
}

/* Each given point takes the nearest share that is free, and new points take the rest. */
static void refine_edge(struct flat_mesh *mesh, const struct polyline *line, const int *given,
                        struct meshed_edge *edge)
{
    edge->points[0] = given[0];
    for (int i = 1, from = 0; i < line->count; i++) {
        double share = line->along[i] / polyline_length(line);
        int to = from + 1, latest = edge->count - (line->count - i);
        while (to < latest && edge->shares[to] + edge->shares[to + 1] < 2 * share)
            to++;
        for (int k = from + 1; k < to; k++)
            edge->points[k] = split_border(mesh, edge->points[k - 1], given[i],
                                           (edge->shares[k] - edge->shares[k - 1]) /
                                               (edge->shares[to] - edge->shares[k - 1]));
        edge->points[to] = given[i];
        from = to;
    }
}

static int border_count(const struct panel *panel, const struct meshed_panel *meshed)
{
    int count = 0;
    for (int e = 0; e < panel->edge_count; e++)
        count += meshed->edges[e].count - 1;
    return count;
}

static tulle_status refine_mesh(const struct panel_mesher *mesher, const struct panel *panel,
                                struct meshed_panel *meshed)
{
    const struct flat_mesh *given = &panel->mesh;
    size_t spare = (size_t)border_count(panel, meshed);
    meshed->mesh = (struct flat_mesh){given->point_count, given->triangle_count,
                                      TAKE(mesher->pool, v3, given->point_count + spare),
                                      TAKE(mesher->pool, int, 3 * (given->triangle_count + spare))};
    if (!meshed->mesh.points || !meshed->mesh.corners)
        return OUT_OF_MEMORY(mesher->error);
    memcpy(meshed->mesh.points, given->points, given->point_count * sizeof(v3));
    memcpy(meshed->mesh.corners, given->corners, given->triangle_count * sizeof(int[3]));
    for (int e = 0; e < panel->edge_count; e++)
        refine_edge(&meshed->mesh, &panel->edges[e], panel->edge_points[e], &meshed->edges[e]);
    return TULLE_OK;
}

static tulle_status refuse_graph(const struct panel_mesher *mesher, const struct panel *panel,
                                 const struct meshed_panel *meshed, const v3 *points)
{
    struct polyline *lines = TAKE(mesher->pool, struct polyline, panel->all_edge_count);
    for (int e = 0; e < panel->all_edge_count; e++) {
        if (!lines ||
            !tl_polyline_take(mesher->pool, is_meshed(panel, e) ? meshed->edges[e].count : 1,
                              &lines[e]))
            return OUT_OF_MEMORY(mesher->error);
        for (int i = 0; i < meshed->edges[e].count; i++)
            lines[e].points[i] = points[meshed->edges[e].points[i]];
        tl_polyline_measure(&lines[e]);
    }
    int crossed[2];
    if (!tl_polylines_cross(lines, panel->all_edge_count, crossed))
        return REFUSE(mesher->error, "%s: its outline touches itself%s, at an edge length of %g m",
                      panel->label, panel->line_count ? " or a line" : "", mesher->edge_length);
    /* The second name goes without its panel's. */
    struct edge_label other = tl_edge_label(panel, crossed[1]);
    return REFUSE(mesher->error, "%s: it comes too near %s for an edge length of %g m",
                  tl_edge_label(panel, crossed[0]).text,
                  other.text + strlen(panel->label) + strlen(", "), mesher->edge_length);
}

static void add_outline(const struct panel *panel, struct meshed_panel *meshed,
                        struct flat_graph *graph)
{
    int count = graph->point_count = graph->outline_count = border_count(panel, meshed), done = 0;
    for (int e = 0; e < panel->edge_count; e++) {
        const struct meshed_edge *edge = &meshed->edges[e];
        for (int i = 0; i < edge->count; i++) {
            edge->points[i] = (panel->area > 0 ? done + i : count - done - i) % count;
            graph->points[edge->points[i]] = tl_polyline_point(&panel->edges[e], edge->shares[i]);
            graph->is_joinable[edge->points[i]] = true;
        }
        done += edge->count - 1;
    }
}

/* The nearest of the first `known` points within the distance, or else a new one. */
static int point_for(struct flat_graph *graph, int known, v3 point, double distance)
{
    int found = graph->point_count;
    for (int i = 0; i < known; i++) {
        if (v3_distance(graph->points[i], point) < distance) {
            distance = v3_distance(graph->points[i], point);
            found = i;
        }
    }
    if (found == graph->point_count)
        graph->points[graph->point_count++] = point;
    return found;
}

static void add_line(const struct panel_mesher *mesher, const struct panel *panel,
                     const struct line *line, struct meshed_panel *meshed, struct flat_graph *graph)
{
    double distance = fmin(2 * LINE_TOLERANCE, mesher->edge_length / 3);
    int known = graph->point_count, last = -1, end = line->first_edge + line->edge_count;
    for (int e = line->first_edge; e < end; e++) {
        const struct meshed_edge *edge = &meshed->edges[e];
        for (int i = 0; i < edge->count; i++) {
            int at = last;
            if (line->def.closed && e == end - 1 && i == edge->count - 1)
                at = meshed->edges[line->first_edge].points[0];
            else if (i > 0 || last < 0)
                at = point_for(graph, known, tl_polyline_point(&panel->edges[e], edge->shares[i]),
                               distance);
            if (last >= 0 && at != last) {
                graph->segments[2 * (size_t)graph->segment_count] = last;
                graph->segments[2 * (size_t)graph->segment_count + 1] = at;
                graph->is_of_hole[graph->segment_count++] = line->def.kind == TULLE_LINE_HOLE;
            }
            graph->is_joinable[at] |= panel->seam_of[e] >= 0 || line->def.kind == TULLE_LINE_HOLE;
            last = edge->points[i] = at;
        }
    }
}

/* A button is held by a vertex of the side that laps over. */
static void add_buttons(const struct panel_mesher *mesher, size_t panel, struct flat_graph *graph)
{
    const tulle_pattern *pattern = mesher->pattern;
    for (const tulle_buttons_def *row = pattern->buttons;
         row && row < pattern->buttons + pattern->buttons_count; row++)
        for (const tulle_place *place = row->over; place < row->over + row->count; place++)
            if (place->panel == panel && tl_is_well_inside(graph, flat_at(place->point, 0),
                                                           button_margin * mesher->edge_length))
                graph->points[graph->point_count++] = flat_at(place->point, 0);
}

static tulle_status triangulate_panel(const struct panel_mesher *mesher, size_t index)
{
    const struct panel *panel = &mesher->pattern->panels[index];
    struct meshed_panel *meshed = &mesher->meshed_panels[index];
    size_t room = 0;
    for (int e = 0; e < panel->all_edge_count; e++)
        room += meshed->edges[e].count;
    for (size_t i = 0; i < mesher->pattern->buttons_count; i++)
        room += mesher->pattern->buttons[i].count;
    struct flat_graph graph = {.points = TAKE(mesher->pool, v3, room),
                               .is_joinable = TAKE(mesher->pool, bool, room),
                               .segments = TAKE(mesher->pool, int, 2 * room),
                               .is_of_hole = TAKE(mesher->pool, bool, room)};
    if (!graph.points || !graph.is_joinable || !graph.segments || !graph.is_of_hole)
        return OUT_OF_MEMORY(mesher->error);
    add_outline(panel, meshed, &graph);
    for (size_t i = 0; i < panel->line_count; i++)
        add_line(mesher, panel, &panel->lines[i], meshed, &graph);
    add_buttons(mesher, index, &graph);
    if (graph.outline_count >= 3)
        TRY(tl_triangulate(mesher->pool, &graph, mesher->edge_length, &meshed->mesh,
                           mesher->error));
    return meshed->mesh.triangle_count ? TULLE_OK
                                       : refuse_graph(mesher, panel, meshed, graph.points);
}

static tulle_status check_size(const struct panel_mesher *mesher)
{
    double edge = mesher->edge_length, points = 0;
    for (size_t p = 0; p < mesher->pattern->panel_count; p++) {
        const struct panel *panel = &mesher->pattern->panels[p];
        double border = 0;
        for (int e = 0; e < panel->all_edge_count; e++)
            border += is_meshed(panel, e) ? tl_steps_wanted(&panel->edges[e], edge) : 0;
        points += panel->edge_points ? panel->mesh.point_count
                                     : border + fabs(panel->area) / (edge * edge * sqrt(3) / 2);
        if (points > MOST_PANEL_POINTS || (!panel->edge_points && border > MOST_BORDER_POINTS))
            return REFUSE(mesher->error,
                          "%s: at an edge length of %g m, the pattern passes %d vertices, or the "
                          "panel's border %d; check the unit, or use longer edges",
                          panel->label, edge, MOST_PANEL_POINTS, MOST_BORDER_POINTS);
    }
    return TULLE_OK;
}

tulle_status tl_mesh_panels(const struct panel_mesher *mesher)
{
    TRY(check_size(mesher));
    TRY(tl_divide_edges(mesher));
    for (size_t p = 0; p < mesher->pattern->panel_count; p++) {
        const struct panel *panel = &mesher->pattern->panels[p];
        TRY(panel->edge_points ? refine_mesh(mesher, panel, &mesher->meshed_panels[p])
                               : triangulate_panel(mesher, p));
    }
    return TULLE_OK;
}
