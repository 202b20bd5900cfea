/* A side lists its edges in order, but each may be drawn either way. The directions that leave the
 * least sum of squared gaps, as the panels are placed, are found by dynamic programming. The gaps
 * are those between one edge and the next, and those to the same share of another side. */
#include "sewing/seam_layout.h"

#include "base/check.h"

/* m²: the cost of parting two edges that share a corner, or of a direction that was ruled out. */
static const double corner_cost = 1e15, forbidden_cost = 1e24;

bool tl_is_plain_seam(const tulle_pattern *pattern, const tulle_seam_def *seam)
{
    bool plain = seam->side_count == 2;
    for (size_t s = 0; plain && s < 2; s++) {
        const tulle_pattern_edge *edge = seam->sides[s].edges;
        plain = seam->sides[s].edge_count == 1 && edge->direction == TULLE_EDGE_AS_PLACED &&
                edge->edge < (uint32_t)pattern->panels[edge->panel].edge_count;
    }
    return plain;
}

static v3 placed_point(const tulle_pattern *pattern, tulle_pattern_edge edge, double share)
{
    return tl_panel_place(&pattern->panels[edge.panel],
                          tl_polyline_point(polyline_of(pattern, edge), share));
}

static v3 point_along(const tulle_pattern *pattern, const struct laid_side *side, double along)
{
    const struct laid_edge *laid = side->edges;
    while (laid < side->edges + side->count - 1 && laid->to < along)
        laid++;
    return placed_point(pattern, laid->edge, share_of_edge(laid, along));
}

static double squared(v3 a, v3 b)
{
    return v3_dot(v3_sub(a, b), v3_sub(a, b));
}

/* Of joining one end (0 or 1) of an edge to one of the next. */
static double joint_cost(const tulle_pattern *pattern, tulle_pattern_edge one, int end,
                         tulle_pattern_edge next, int start)
{
    double gap = squared(placed_point(pattern, one, end), placed_point(pattern, next, start));
    bool meet = false;
    for (int k = 0; one.panel == next.panel && k < 4; k++)
        meet |= v3_distance(tl_polyline_point(polyline_of(pattern, one), k & 1),
                            tl_polyline_point(polyline_of(pattern, next), k >> 1)) < LEAST_METRES;
    return meet && gap > LEAST_METRES * LEAST_METRES ? corner_cost : gap;
}

struct side_search {
    const tulle_pattern *pattern;
    const struct laid_side *guide; /* the side to lie along, or NULL */
    bool against;                  /* it runs from the guide's end to its start */
    bool (*came_backward)[2];      /* for each edge and direction: the best of the edge before */
};

static double edge_cost(const struct side_search *search, const struct laid_edge *laid,
                        bool backward)
{
    if (laid->edge.direction == (backward ? TULLE_EDGE_FORWARD : TULLE_EDGE_BACKWARD))
        return forbidden_cost;
    double cost = 0;
    for (int k = 0; search->guide && k <= 4; k++) {
        double share = k / 4.0, along = laid->from + share * (laid->to - laid->from);
        cost += squared(
            placed_point(search->pattern, laid->edge, backward ? 1 - share : share),
            point_along(search->pattern, search->guide, search->against ? 1 - along : along));
    }
    return cost;
}

/* Returns the least cost, and directs the edges for it if `directs`. */
static double search_side(const struct side_search *search, struct laid_side *side, bool directs)
{
    double costs[2] = {0, 0};
    for (int i = 0; i < side->count; i++) {
        const double before[2] = {costs[0], costs[1]};
        for (int way = 0; way < 2; way++) {
            double by[2] = {before[0], before[1]};
            for (int last = 0; i > 0 && last < 2; last++)
                by[last] += joint_cost(search->pattern, side->edges[i - 1].edge, !last,
                                       side->edges[i].edge, way);
            search->came_backward[i][way] = by[1] < by[0];
            costs[way] = fmin(by[0], by[1]) + edge_cost(search, &side->edges[i], way);
        }
    }
    bool backward = costs[1] < costs[0];
    for (int i = side->count - 1; directs && i >= 0; i--) {
        side->edges[i].edge.direction = backward ? TULLE_EDGE_BACKWARD : TULLE_EDGE_FORWARD;
        backward = search->came_backward[i][backward];
    }
    return fmin(costs[0], costs[1]);
}

static void turn_round(struct laid_side *side)
{
    for (int i = 0, j = side->count - 1; i < j; i++, j--) {
        struct laid_edge kept = side->edges[i];
        side->edges[i] = side->edges[j];
        side->edges[j] = kept;
    }
    for (struct laid_edge *laid = side->edges; laid < side->edges + side->count; laid++) {
        bool backward = laid->edge.direction == TULLE_EDGE_BACKWARD;
        *laid = (struct laid_edge){laid->edge, 1 - laid->to, 1 - laid->from};
        laid->edge.direction = backward ? TULLE_EDGE_FORWARD : TULLE_EDGE_BACKWARD;
    }
}

static bool measure_side(struct pool *pool, const tulle_pattern *pattern,
                         const tulle_seam_side *given, struct laid_side *side)
{
    *side = (struct laid_side){(int)given->edge_count,
                               TAKE(pool, struct laid_edge, given->edge_count), 0};
    if (!side->edges)
        return false;
    for (int i = 0; i < side->count; i++) {
        side->edges[i] = (struct laid_edge){given->edges[i], side->length, 0};
        side->edges[i].to = side->length += polyline_length(polyline_of(pattern, given->edges[i]));
    }
    for (int i = 0; i < side->count; i++) {
        side->edges[i].from /= side->length;
        side->edges[i].to /= side->length;
    }
    /* A single edge starts where it is drawn from. */
    if (side->count == 1 && side->edges->edge.direction == TULLE_EDGE_AS_PLACED)
        side->edges->edge.direction = TULLE_EDGE_FORWARD;
    return true;
}

/* The fewer panels a side passes through, the less its directions depend on placement. */
static int changes_of_panel(const struct laid_side *side)
{
    int changes = 0;
    for (int i = 1; i < side->count; i++)
        changes += side->edges[i].edge.panel != side->edges[i - 1].edge.panel;
    return changes;
}

struct laid_side *tl_lay_out_seam(struct pool *pool, const tulle_pattern *pattern,
                                  const tulle_seam_def *seam)
{
    struct laid_side *sides = TAKE(pool, struct laid_side, seam->side_count);
    size_t guide = 0, most = 0;
    for (size_t s = 0; s < seam->side_count; s++) {
        if (!sides || !measure_side(pool, pattern, &seam->sides[s], &sides[s]))
            return NULL;
        guide = changes_of_panel(&sides[s]) < changes_of_panel(&sides[guide]) ? s : guide;
        most += seam->sides[s].edge_count;
    }
    struct side_search search = {.pattern = pattern,
                                 .came_backward = tl_pool_take(pool, most, sizeof(bool[2]))};
    if (!sides || !search.came_backward)
        return NULL;
    search_side(&search, &sides[guide], true);
    search.guide = &sides[guide];
    bool guide_against = false; /* the first side */
    for (size_t s = 0; s < seam->side_count; s++) {
        if (s == guide)
            continue;
        search.against = seam->direction == TULLE_SEAM_START_TO_END && (s == 0 || guide == 0);
        if (seam->direction == TULLE_SEAM_UNTWISTED) {
            double along = search_side(&search, &sides[s], false);
            search.against = true;
            search.against = search_side(&search, &sides[s], false) < along;
        }
        search_side(&search, &sides[s], true);
        guide_against = s == 0 ? search.against : guide_against;
        if (search.against != guide_against)
            turn_round(&sides[s]);
    }
    if (guide_against)
        turn_round(&sides[guide]);
    return sides;
}
