/* A seam has a *break* wherever one of its sides has a corner or a junction. Breaks of different
 * sides that nearly agree become one. Between two breaks, all sides take the same even steps. */
#include "sewing/edge_division.h"

#include <stdlib.h>

/* A tight curve gets shorter edges, down to a third, so that none turns by more than this. */
static const double widest_turn = M_PI / 6, most_refinement = 3;
/* In steps: breaks this near each other become one. */
static const double break_slack = 0.35;

double tl_steps_wanted(const struct polyline *edge, double edge_length)
{
    double steps = polyline_length(edge) / edge_length;
    return fmax(steps, fmin(tl_polyline_turning(edge) / widest_turn, most_refinement * steps));
}

struct divider {
    const struct panel_mesher *mesher;
    struct junctions **junctions; /* for each panel and edge */
};

static bool take_points(struct pool *pool, int count, struct meshed_edge *edge)
{
    *edge = (struct meshed_edge){
        .count = count, .shares = TAKE(pool, double, count), .points = TAKE(pool, int, count)};
    return edge->shares && edge->points;
}

static bool is_given_mesh(const struct panel_mesher *mesher, tulle_pattern_edge edge)
{
    return mesher->pattern->panels[edge.panel].edge_points;
}

/* A loop of two edges needs a point on each. */
static int fewest_steps(const struct panel_mesher *mesher, tulle_pattern_edge edge)
{
    const struct panel *panel = &mesher->pattern->panels[edge.panel];
    const struct line *line = line_of(panel, (int)edge.edge);
    return (line ? line->def.closed && line->edge_count == 2 : panel->edge_count == 2) ? 2 : 1;
}

/* An outline's edge is divided evenly, and a mesh's as it is. */
static bool divide_evenly(const struct panel_mesher *mesher, tulle_pattern_edge which, double steps)
{
    const struct polyline *line = polyline_of(mesher->pattern, which);
    struct meshed_edge *edge = meshed_edge_of(mesher->meshed_panels, which);
    bool is_mesh = is_given_mesh(mesher, which);
    int count = 1 + (int)fmax(round(steps), fewest_steps(mesher, which));
    if (!take_points(mesher->pool, is_mesh ? line->count : count, edge))
        return false;
    for (int i = 0; i < edge->count; i++)
        edge->shares[i] =
            is_mesh ? line->along[i] / polyline_length(line) : (double)i / (count - 1);
    return true;
}

/* Of two edges without junctions, one takes the other's points: an outline's those of a mesh, and
 * otherwise the coarser. */
static bool divide_pair(const struct panel_mesher *mesher, const struct laid_side *sides)
{
    struct meshed_edge *edges[2];
    int rank[2];
    double product = 1;
    for (int s = 0; s < 2; s++)
        product *= tl_steps_wanted(polyline_of(mesher->pattern, sides[s].edges->edge),
                                   mesher->edge_length);
    for (int s = 0; s < 2; s++) {
        tulle_pattern_edge edge = sides[s].edges->edge;
        if (!divide_evenly(mesher, edge, sqrt(product)))
            return false;
        edges[s] = meshed_edge_of(mesher->meshed_panels, edge);
        rank[s] = edges[s]->count + (is_given_mesh(mesher, edge) ? MOST_PANEL_POINTS : 0);
    }
    bool reversed = sides[0].edges->edge.direction != sides[1].edges->edge.direction;
    struct meshed_edge *leader = edges[rank[1] > rank[0]], *follower = edges[rank[1] <= rank[0]];
    if (!take_points(mesher->pool, leader->count, follower))
        return false;
    for (int i = 0, last = leader->count - 1; i <= last; i++)
        follower->shares[i] = reversed ? 1 - leader->shares[last - i] : leader->shares[i];
    return true;
}

struct side_break {
    double along;
    int side;
};

static int compare_breaks(const void *first, const void *second)
{
    const struct side_break *a = first, *b = second;
    return a->along != b->along ? (a->along < b->along ? -1 : 1) : a->side - b->side;
}

/* Lists the breaks of one side, or only counts them while `breaks` is NULL. A mesh's given points
 * are breaks too. */
static int list_breaks(const struct divider *divider, const struct laid_side *sides, int s,
                       struct side_break *breaks)
{
    int count = 0;
    for (const struct laid_edge *laid = sides[s].edges; laid < sides[s].edges + sides[s].count;
         laid++) {
        const struct polyline *line = polyline_of(divider->mesher->pattern, laid->edge);
        const struct junctions *junctions = &divider->junctions[laid->edge.panel][laid->edge.edge];
        bool is_mesh = is_given_mesh(divider->mesher, laid->edge);
        int inner = is_mesh ? line->count - 2 : junctions->count;
        for (int i = 0; breaks && i < inner; i++) {
            double share =
                is_mesh ? line->along[i + 1] / polyline_length(line) : junctions->shares[i];
            share = laid->edge.direction == TULLE_EDGE_BACKWARD ? 1 - share : share;
            breaks[count + i] =
                (struct side_break){laid->from + share * (laid->to - laid->from), s};
        }
        count += inner;
        if (breaks && laid > sides[s].edges)
            breaks[count] = (struct side_break){laid->from, s};
        count += laid > sides[s].edges;
    }
    return count;
}

/* The seam's breaks, with its two ends. */
struct break_table {
    int count, side_count;
    double *along; /* for each break: its share of the seam, and then of each side */
    int *points;   /* for each break: how many points come before it */
};

static double *along_at(const struct break_table *table, int index, int side)
{
    return &table->along[(size_t)index * (table->side_count + 1) + 1 + side];
}

/* A side without a break of its own there takes one in proportion between its neighbours. */
static void fill_side(const struct break_table *table, int side)
{
    *along_at(table, table->count - 1, side) = 1;
    for (int from = 0, to = 1; to < table->count; to++) {
        if (*along_at(table, to, side) == 0)
            continue;
        double start = *along_at(table, from, -1), span = *along_at(table, to, -1) - start;
        double own_start = *along_at(table, from, side);
        double own_span = *along_at(table, to, side) - own_start;
        for (int i = from + 1; i < to; i++)
            *along_at(table, i, side) =
                own_start + own_span * (*along_at(table, i, -1) - start) / span;
        from = to;
    }
}

static bool merge_breaks(const struct divider *divider, const struct laid_side *sides,
                         struct break_table *table)
{
    struct pool *pool = divider->mesher->pool;
    int count = 0;
    double steps = 1;
    for (int s = 0; s < table->side_count; s++) {
        int own = list_breaks(divider, sides, s, NULL);
        steps = fmax(steps, fmax(own + 1, sides[s].length / divider->mesher->edge_length));
        count += own;
    }
    struct side_break *breaks = TAKE(pool, struct side_break, count);
    table->along = TAKE(pool, double, (size_t)(count + 2) * (table->side_count + 1));
    table->points = TAKE(pool, int, (size_t)count + 2);
    if (!breaks || !table->along || !table->points)
        return false;
    for (int s = 0, done = 0; s < table->side_count; s++)
        done += list_breaks(divider, sides, s, breaks + done);
    qsort(breaks, count, sizeof *breaks, compare_breaks);
    int last = 0;
    for (const struct side_break *at = breaks; at < breaks + count; at++) {
        if (last == 0 || *along_at(table, last, at->side) > 0 ||
            at->along > *along_at(table, last, -1) + break_slack / steps)
            *along_at(table, ++last, -1) = at->along;
        *along_at(table, last, at->side) = at->along;
    }
    table->count = last + 2;
    *along_at(table, last + 1, -1) = 1;
    for (int s = 0; s < table->side_count; s++)
        fill_side(table, s);
    return true;
}

/* From a break to the next: the geometric mean of what the sides want. A mesh gains no more points
 * than the breaks. */
static int steps_after(const struct panel_mesher *mesher, const struct laid_side *sides,
                       const struct break_table *table, int index)
{
    double product = 1, fewest = 1;
    for (int s = 0; s < table->side_count; s++) {
        double from = *along_at(table, index, s), to = *along_at(table, index + 1, s);
        const struct laid_edge *laid = sides[s].edges;
        while (laid->to < (from + to) / 2)
            laid++;
        if (is_given_mesh(mesher, laid->edge))
            return 1;
        double share = (to - from) / (laid->to - laid->from);
        product *=
            share * tl_steps_wanted(polyline_of(mesher->pattern, laid->edge), mesher->edge_length);
        fewest = fmax(fewest, share * fewest_steps(mesher, laid->edge));
    }
    return (int)round(fmax(pow(product, 1.0 / table->side_count), fewest));
}

static bool divide_side(const struct panel_mesher *mesher, const struct laid_side *side, int s,
                        const struct break_table *table)
{
    int first = 0;
    for (const struct laid_edge *laid = side->edges; laid < side->edges + side->count; laid++) {
        int last = first + 1;
        while (last < table->count - 1 && *along_at(table, last, s) < laid->to)
            last++;
        struct meshed_edge *edge = meshed_edge_of(mesher->meshed_panels, laid->edge);
        if (!take_points(mesher->pool, table->points[last] - table->points[first] + 1, edge))
            return false;
        edge->first_of_seam = table->points[first];
        for (int i = 0, b = first; i < edge->count; i++) {
            b += b + 1 < last && edge->first_of_seam + i == table->points[b + 1];
            double part = (double)(edge->first_of_seam + i - table->points[b]) /
                          (table->points[b + 1] - table->points[b]);
            double along = (1 - part) * *along_at(table, b, s) + part * *along_at(table, b + 1, s);
            edge->shares[index_along(laid, edge, i)] = share_of_edge(laid, along);
        }
        first = last;
    }
    return true;
}

static bool divide_at_breaks(const struct divider *divider, const struct laid_side *sides,
                             int side_count)
{
    struct break_table table = {.side_count = side_count};
    if (!merge_breaks(divider, sides, &table))
        return false;
    for (int i = 1; i < table.count; i++)
        table.points[i] = table.points[i - 1] + steps_after(divider->mesher, sides, &table, i - 1);
    for (int s = 0; s < side_count; s++)
        if (!divide_side(divider->mesher, &sides[s], s, &table))
            return false;
    return true;
}

static bool divide_seam(const struct divider *divider, const struct laid_side *sides, int count)
{
    bool is_pair = count == 2;
    for (int s = 0; s < count; s++) {
        tulle_pattern_edge edge = sides[s].edges->edge;
        is_pair &= sides[s].count == 1 && divider->junctions[edge.panel][edge.edge].count == 0;
    }
    return is_pair ? divide_pair(divider->mesher, sides) : divide_at_breaks(divider, sides, count);
}

static bool divide_free_edge(const struct divider *divider, tulle_pattern_edge edge)
{
    const struct panel_mesher *mesher = divider->mesher;
    const struct polyline *line = polyline_of(mesher->pattern, edge);
    struct laid_side alone = {1, &(struct laid_edge){edge, 0, 1}, polyline_length(line)};
    return divider->junctions[edge.panel][edge.edge].count > 0
               ? divide_at_breaks(divider, &alone, 1)
               : divide_evenly(mesher, edge, tl_steps_wanted(line, mesher->edge_length));
}

tulle_status tl_divide_edges(const struct panel_mesher *mesher)
{
    tulle_error *error = mesher->error;
    const tulle_pattern *pattern = mesher->pattern;
    struct divider divider = {mesher, TAKE(mesher->pool, struct junctions *, pattern->panel_count)};
    if (!divider.junctions)
        return OUT_OF_MEMORY(error);
    for (uint32_t p = 0; p < pattern->panel_count; p++) {
        const struct panel *panel = &pattern->panels[p];
        divider.junctions[p] = TAKE(mesher->pool, struct junctions, panel->all_edge_count);
        mesher->meshed_panels[p].edges =
            TAKE(mesher->pool, struct meshed_edge, panel->all_edge_count);
        if (!divider.junctions[p] || !mesher->meshed_panels[p].edges)
            return OUT_OF_MEMORY(error);
        TRY(tl_find_junctions(mesher->pool, panel, divider.junctions[p], error));
        for (int e = 0; e < panel->all_edge_count; e++)
            if (panel->seam_of[e] < 0 && is_meshed(panel, e) &&
                !divide_free_edge(&divider, (tulle_pattern_edge){p, e, TULLE_EDGE_FORWARD}))
                return OUT_OF_MEMORY(error);
    }
    for (size_t s = 0; s < pattern->seam_count; s++)
        if (!divide_seam(&divider, mesher->orientation->sides[s],
                         (int)pattern->seams[s].side_count))
            return OUT_OF_MEMORY(error);
    return TULLE_OK;
}
