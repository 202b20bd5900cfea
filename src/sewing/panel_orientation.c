/* Which side of each panel is its front, and so which way each seam runs.
 *
 * Seen from the front, every outline runs anticlockwise, so the two edges of a seam run against
 * each other. Choosing a front for each panel, and not a direction for each seam, leaves no twist.
 * Panels join into groups, most certain seams first, and a whole group turns over when it must.
 * Other seams than plain ones have their directions already, and those decide the fronts. */
#include "mesh/union_find.h"
#include "sewing/seam_layout.h"

/* Outlines are taken as they were drawn unless their seams, as placed, run within 60° of the same
 * way. */
static const double trust_in_winding = 0.5;
/* The share of a group's spread that must lie along its normals for it to have an outside. */
static const double least_roundness = 0.1;
/* A side that bulges less than this is straight. */
static const double least_bulge = 0.02;
/* m²: buttons decide only what no seam does. */
static const double button_vote = 1e-9;

/* What a seam says of two panels. */
struct link {
    uint32_t panels[2];
    double vote; /* m²: in favour of turning both or neither */
};

struct groups {
    const tulle_pattern *pattern;
    struct link *links;
    size_t link_count;
    int *sets;
    bool *turned;  /* each panel, from the way that it was drawn */
    double *votes; /* for each group: in favour of joining it as it is */
};

static v3 placed_chord(const tulle_pattern *pattern, const tulle_seam_def *seam, int side)
{
    const struct panel *panel = &pattern->panels[seam->panels[side]];
    const struct polyline *edge = seam_edge(pattern, seam, side);
    return v3_sub(tl_panel_place(panel, edge->points[edge->count - 1]),
                  tl_panel_place(panel, edge->points[0]));
}

static void add_link(struct groups *groups, size_t one, size_t other, double vote)
{
    if (groups->links)
        groups->links[groups->link_count] = (struct link){{(uint32_t)one, (uint32_t)other}, vote};
    groups->link_count++;
}

/* For two panels whose fronts are both on the side of +z, or of -z, where `vote` is positive. */
static void link_faces(struct groups *groups, size_t one, size_t other, double vote)
{
    const struct panel *panels = groups->pattern->panels;
    add_link(groups, one, other, (panels[one].area < 0) == (panels[other].area < 0) ? vote : -vote);
}

static v3 placed_up(const struct panel *panel, v3 point)
{
    return v3_sub(tl_panel_place(panel, v3_add(point, (v3){0, 0, 1})),
                  tl_panel_place(panel, point));
}

/* Twice the area that edges enclose with their chord; positive where they run anticlockwise. */
static double swept_area(const struct polyline *line, v3 origin)
{
    double area = 0;
    for (int i = 1; i < line->count; i++)
        area += flat_turn(origin, line->points[i - 1], line->points[i]);
    return area;
}

/* Over the side's length squared; 0 for a side in several panels. */
static double bulge_of(const tulle_pattern *pattern, const struct laid_side *side)
{
    v3 origin =
        tl_polyline_point(polyline_of(pattern, side->edges->edge), share_of_edge(side->edges, 0));
    double area = 0;
    for (const struct laid_edge *laid = side->edges; laid < side->edges + side->count; laid++) {
        if (laid->edge.panel != side->edges->edge.panel)
            return 0;
        double own = swept_area(polyline_of(pattern, laid->edge), origin);
        area += laid->edge.direction == TULLE_EDGE_BACKWARD ? -own : own;
    }
    return area / (side->length * side->length);
}

/* Whether a border runs along its seam with the cloth on the same hand as its outline has it. */
static bool runs_as_drawn(const tulle_pattern *pattern, tulle_pattern_edge edge)
{
    const struct panel *panel = &pattern->panels[edge.panel];
    const struct line *hole = line_of(panel, (int)edge.edge);
    double area = 0;
    for (int e = 0; hole && e < hole->edge_count; e++)
        area += swept_area(&panel->edges[hole->first_edge + e], flat_at(hole->def.points, 0));
    return (edge.direction == TULLE_EDGE_FORWARD) != (area * panel->area > 0);
}

/* Two borders continue each other. A further layer, or a panel on a line, faces as what it lies on:
 * by the bulge of both sides, or, where they are straight, as they are placed. */
static void link_sides(struct groups *groups, const struct laid_side *first,
                       const struct laid_side *side)
{
    const tulle_pattern *pattern = groups->pattern;
    double bulges = bulge_of(pattern, first) * bulge_of(pattern, side);
    for (const struct laid_edge *a = first->edges; a < first->edges + first->count; a++) {
        for (const struct laid_edge *b = side->edges; b < side->edges + side->count; b++) {
            double shared = (fmin(a->to, b->to) - fmax(a->from, b->from)) * first->length;
            const struct panel *one = &pattern->panels[a->edge.panel],
                               *other = &pattern->panels[b->edge.panel];
            if (shared <= 0)
                continue;
            bool borders = is_border(one, (int)a->edge.edge) && is_border(other, (int)b->edge.edge);
            double facing =
                v3_dot(placed_up(one, tl_polyline_point(polyline_of(pattern, a->edge), 0.5)),
                       placed_up(other, tl_polyline_point(polyline_of(pattern, b->edge), 0.5)));
            if (borders && side == first + 1)
                add_link(groups, a->edge.panel, b->edge.panel,
                         shared *
                             (runs_as_drawn(pattern, a->edge) != runs_as_drawn(pattern, b->edge)
                                  ? shared
                                  : -shared));
            else
                link_faces(groups, a->edge.panel, b->edge.panel,
                           shared * shared *
                               (!borders && fabs(bulges) > least_bulge * least_bulge
                                    ? copysign(1, bulges)
                                    : facing));
        }
    }
}

/* Only counts them while `links` is NULL. */
static void list_links(struct groups *groups, struct laid_side *const *sides)
{
    const tulle_pattern *pattern = groups->pattern;
    groups->link_count = 0;
    for (size_t i = 0; i < pattern->seam_count; i++) {
        const tulle_seam_def *seam = &pattern->seams[i];
        v3 one = placed_chord(pattern, seam, 0), other = placed_chord(pattern, seam, 1);
        for (size_t s = 1; sides[i] && s < seam->side_count; s++)
            link_sides(groups, sides[i], &sides[i][s]);
        if (!sides[i] && seam->direction == TULLE_SEAM_UNTWISTED)
            add_link(groups, seam->panels[0], seam->panels[1],
                     trust_in_winding * v3_length(one) * v3_length(other) - v3_dot(one, other));
    }
    for (size_t i = 0; i < pattern->buttons_count; i++) {
        const tulle_place *over = pattern->buttons[i].over, *under = pattern->buttons[i].under;
        link_faces(groups, over->panel, under->panel,
                   button_vote *
                       v3_dot(placed_up(&pattern->panels[over->panel], flat_at(over->point, 0)),
                              placed_up(&pattern->panels[under->panel], flat_at(under->point, 0))));
    }
}

/* In favour of the panels' present fronts. */
static double vote_of(const struct groups *groups, const struct link *link)
{
    return groups->turned[link->panels[0]] == groups->turned[link->panels[1]] ? link->vote
                                                                              : -link->vote;
}

static void turn_over(struct groups *groups, int group)
{
    for (int p = 0; p < (int)groups->pattern->panel_count; p++)
        groups->turned[p] ^= lowest_in_set(groups->sets, p) == group;
}

/* The group that a link leads to from this one, or -1. */
static int group_across(struct groups *groups, int group, const struct link *link)
{
    int one = lowest_in_set(groups->sets, (int)link->panels[0]);
    int other = lowest_in_set(groups->sets, (int)link->panels[1]);
    if ((one == group) == (other == group))
        return -1;
    return one == group ? other : one;
}

/* Joins the neighbour whose seams with the group are surest. False where it has none. */
static bool grow(struct groups *groups, int group)
{
    const tulle_pattern *pattern = groups->pattern;
    int best = -1;
    for (size_t p = 0; p < pattern->panel_count; p++)
        groups->votes[p] = 0;
    for (size_t i = 0; i < groups->link_count; i++) {
        int neighbour = group_across(groups, group, &groups->links[i]);
        if (neighbour >= 0)
            groups->votes[neighbour] += vote_of(groups, &groups->links[i]);
    }
    for (size_t i = 0; i < groups->link_count; i++) {
        int neighbour = group_across(groups, group, &groups->links[i]);
        if (neighbour >= 0 &&
            (best < 0 || fabs(groups->votes[neighbour]) > fabs(groups->votes[best])))
            best = neighbour;
    }
    if (best < 0)
        return false;
    if (groups->votes[best] < 0)
        turn_over(groups, best);
    join_sets(groups->sets, group, best);
    return true;
}

static bool faces_inward(struct groups *groups, int group)
{
    const tulle_pattern *pattern = groups->pattern;
    v3 middle = {0, 0, 0};
    double area = 0, outward = 0, spread = 0;
    for (int p = 0; p < (int)pattern->panel_count; p++) {
        const struct panel *panel = &pattern->panels[p];
        double weight = lowest_in_set(groups->sets, p) == group ? fabs(panel->area) : 0;
        middle = v3_add(middle, v3_scale(tl_panel_place(panel, panel->centre), weight));
        area += weight;
    }
    for (int p = 0; p < (int)pattern->panel_count; p++) {
        const struct panel *panel = &pattern->panels[p];
        if (lowest_in_set(groups->sets, p) != group)
            continue;
        v3 centre = tl_panel_place(panel, panel->centre);
        v3 up = placed_up(panel, panel->centre);
        v3 arm = v3_sub(centre, v3_scale(middle, 1 / area));
        outward += (groups->turned[p] ? -panel->area : panel->area) * v3_dot(up, arm);
        spread += fabs(panel->area) * (v3_length(arm) + 1e-6);
    }
    return outward < -least_roundness * spread;
}

bool tl_orient_panels(struct pool *pool, const tulle_pattern *pattern,
                      struct panel_orientation *orientation)
{
    int count = (int)pattern->panel_count;
    struct groups groups = {.pattern = pattern,
                            .sets = take_sets(pool, count),
                            .turned = TAKE(pool, bool, count),
                            .votes = TAKE(pool, double, count)};
    *orientation = (struct panel_orientation){TAKE(pool, bool, count),
                                              TAKE(pool, struct laid_side *, pattern->seam_count)};
    if (!groups.sets || pool->failed)
        return false;
    for (size_t i = 0; i < pattern->seam_count; i++)
        if (!tl_is_plain_seam(pattern, &pattern->seams[i]))
            orientation->sides[i] = tl_lay_out_seam(pool, pattern, &pattern->seams[i]);
    list_links(&groups, orientation->sides);
    groups.links = TAKE(pool, struct link, groups.link_count);
    if (pool->failed)
        return false;
    list_links(&groups, orientation->sides);
    for (int p = 0; p < count; p++) {
        if (lowest_in_set(groups.sets, p) == p) {
            while (grow(&groups, p))
                continue;
            if (faces_inward(&groups, p))
                turn_over(&groups, p);
        }
        orientation->face_down[p] = (pattern->panels[p].area < 0) != groups.turned[p];
    }
    for (size_t i = 0; i < pattern->seam_count; i++) {
        tulle_seam_def seam = pattern->seams[i];
        if (seam.direction == TULLE_SEAM_UNTWISTED)
            seam.direction = groups.turned[seam.panels[0]] == groups.turned[seam.panels[1]]
                                 ? TULLE_SEAM_START_TO_END
                                 : TULLE_SEAM_START_TO_START;
        if (!orientation->sides[i])
            orientation->sides[i] = tl_lay_out_seam(pool, pattern, &seam);
    }
    return !pool->failed;
}
