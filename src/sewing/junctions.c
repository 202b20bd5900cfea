/* Where a panel's lines end on other edges or cross them. The mesh needs a point at each. */
#include "base/check.h"
#include "sewing/edge_division.h"

static bool add_junction(struct pool *pool, const struct polyline *line, double share,
                         struct junctions *junctions)
{
    double slack = LINE_TOLERANCE / polyline_length(line);
    int at = 0;
    while (at < junctions->count && junctions->shares[at] < share - slack)
        at++;
    if (share <= slack || share >= 1 - slack ||
        (at < junctions->count && junctions->shares[at] <= share + slack))
        return true;
    double *shares = junctions->shares;
    /* The room doubles at each power of two. */
    if ((junctions->count & (junctions->count - 1)) == 0)
        shares = TAKE(pool, double, 2 * (size_t)junctions->count + 1);
    if (!shares)
        return false;
    for (int i = junctions->count; i >= 0; i--)
        shares[i] = i == at ? share : junctions->shares[i - (i > at)];
    *junctions = (struct junctions){junctions->count + 1, shares};
    return true;
}

/* Whether the crossing is only an end of the line that overshoots the other. */
static bool overshoots(const struct polyline *line, const struct polyline *other, v3 crossing)
{
    bool near = false;
    for (int end = 0; end < 2; end++) {
        v3 point = line->points[end ? line->count - 1 : 0];
        near |= v3_distance(point, crossing) < 5 * LINE_TOLERANCE &&
                tl_polyline_distance(other, point, NULL) <= LINE_TOLERANCE;
    }
    return near;
}

/* Adds to `line` the places where `other` meets it. */
static bool meet(struct pool *pool, const struct polyline *line, const struct polyline *other,
                 struct junctions *junctions)
{
    if (v3_distance(line->points[0], other->points[0]) >
        polyline_length(line) + polyline_length(other) + LINE_TOLERANCE)
        return true;
    for (int end = 0; end < 2; end++) {
        double share = 0;
        if (tl_polyline_distance(line, other->points[end ? other->count - 1 : 0], &share) <=
                LINE_TOLERANCE &&
            !add_junction(pool, line, share, junctions))
            return false;
    }
    for (int i = 1; i < line->count; i++) {
        v3 a = line->points[i - 1], b = line->points[i];
        for (int j = 1; j < other->count; j++) {
            v3 c = other->points[j - 1], d = other->points[j];
            double from = flat_turn(c, d, a), to = flat_turn(c, d, b);
            if ((from > 0) == (to > 0) || (flat_turn(a, b, c) > 0) == (flat_turn(a, b, d) > 0))
                continue;
            v3 crossing = v3_between(a, b, from / (from - to));
            double along = line->along[i - 1] + v3_distance(a, crossing);
            if (!overshoots(line, other, crossing) && !overshoots(other, line, crossing) &&
                !add_junction(pool, line, along / polyline_length(line), junctions))
                return false;
        }
    }
    return true;
}

/* Looks at the middle of each part of a line's edge between two junctions. */
static tulle_status check_parts(const struct panel *panel, int edge,
                                const struct junctions *junctions, tulle_error *error)
{
    const struct polyline *line = &panel->edges[edge];
    for (int i = 0; i <= junctions->count; i++) {
        double from = i > 0 ? junctions->shares[i - 1] : 0;
        double to = i < junctions->count ? junctions->shares[i] : 1;
        double least = fmin(LINE_TOLERANCE, 0.02 * (to - from) * polyline_length(line));
        bool is_short = (to - from) * polyline_length(line) < 5 * LINE_TOLERANCE;
        v3 middle = tl_polyline_point(line, (from + to) / 2);
        for (int other = 0; !is_short && other < panel->all_edge_count; other++)
            if (other != edge && is_meshed(panel, other) &&
                tl_polyline_distance(&panel->edges[other], middle, NULL) < least)
                return REFUSE(error, "%s: it runs along %s; use that edge itself",
                              tl_edge_label(panel, edge).text, tl_edge_label(panel, other).text);
        if (is_border(panel, edge) ? !tl_polylines_enclose(panel->edges, panel->edge_count, middle)
                                   : !tl_panel_holds(panel, middle))
            return REFUSE(error, "%s: it leaves the panel's cloth, at (%.4g, %.4g) m",
                          tl_edge_label(panel, edge).text, middle.x, middle.y);
    }
    return TULLE_OK;
}

static tulle_status check_holes(const struct panel *panel, tulle_error *error)
{
    for (const struct line *hole = panel->lines; hole < panel->lines + panel->line_count; hole++) {
        const struct polyline *edges = panel->edges + hole->first_edge;
        for (int e = 0; hole->def.kind == TULLE_LINE_HOLE && e < panel->all_edge_count; e++) {
            if (!is_border(panel, e) || line_of(panel, e) == hole)
                continue;
            bool touches = tl_polylines_enclose(edges, hole->edge_count, panel->edges[e].points[0]);
            for (int k = 0, crossed[2]; k < hole->edge_count; k++)
                touches |=
                    tl_polylines_cross((struct polyline[]){edges[k], panel->edges[e]}, 2, crossed);
            if (touches)
                return REFUSE(error, "%s: it overlaps %s", hole->label,
                              tl_edge_label(panel, e).text);
        }
    }
    return TULLE_OK;
}

tulle_status tl_find_junctions(struct pool *pool, const struct panel *panel,
                               struct junctions *junctions, tulle_error *error)
{
    if (panel->line_count == 0)
        return TULLE_OK;
    TRY(check_holes(panel, error));
    for (int e = 0; e < panel->all_edge_count; e++) {
        for (int other = 0; is_meshed(panel, e) && other < panel->all_edge_count; other++)
            if (line_of(panel, e) != line_of(panel, other) && is_meshed(panel, other) &&
                !meet(pool, &panel->edges[e], &panel->edges[other], &junctions[e]))
                return OUT_OF_MEMORY(error);
        if (e >= panel->edge_count && is_meshed(panel, e))
            TRY(check_parts(panel, e, &junctions[e], error));
    }
    return TULLE_OK;
}
