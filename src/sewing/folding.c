/* Folds a panel before it is placed. Its folds divide it into facets, which stay flat. The facet
 * with the most sewn points stays where it is, and each other turns about the chord of the fold
 * that leads to it. */
#include "mesh/surface/edges.h"
#include "mesh/union_find.h"
#include "sewing/panel_meshing.h"

struct folding {
    const struct panel *panel;
    const struct meshed_panel *meshed;
    struct edge_table edges;
    int *fold_of; /* for each edge of the mesh: the line that folds it, or -1 */
    int *facets;  /* sets of triangles */
    bool *is_turned;
    struct affine *turns; /* for each facet's lowest triangle */
};

static v3 rotated(v3 a, v3 axis, double angle)
{
    return v3_add(v3_add(v3_scale(a, cos(angle)), v3_scale(v3_cross(axis, a), sin(angle))),
                  v3_scale(axis, v3_dot(axis, a) * (1 - cos(angle))));
}

static struct affine turn_about(v3 origin, v3 axis, double angle)
{
    struct affine turn = AFFINE_IDENTITY;
    for (int k = 0; k < 3; k++)
        turn.axes[k] = rotated(turn.axes[k], axis, angle);
    turn.shift = v3_sub(origin, affine_direction(&turn, origin));
    return turn;
}

static bool is_open_fold(const struct line *line)
{
    return line && line->def.fold != 0 && !line->def.closed;
}

static bool find_facets(struct pool *pool, struct folding *folding)
{
    const struct flat_mesh *mesh = &folding->meshed->mesh;
    struct buckets corners_at;
    if (!tl_edges_find(pool,
                       &(struct faces){mesh->triangle_count, mesh->point_count, mesh->corners},
                       &folding->edges) ||
        !tl_buckets_fill(pool, mesh->corners, 3 * mesh->triangle_count, mesh->point_count,
                         &corners_at))
        return false;
    folding->fold_of = tl_take_unset(pool, folding->edges.count);
    folding->facets = take_sets(pool, mesh->triangle_count);
    if (!folding->fold_of || !folding->facets)
        return false;
    for (int e = 0; e < folding->panel->all_edge_count; e++) {
        const struct line *line = line_of(folding->panel, e);
        const struct meshed_edge *edge = &folding->meshed->edges[e];
        for (int i = 1; is_open_fold(line) && i < edge->count; i++) {
            int side = side_from(mesh->corners, &corners_at, edge->points[i - 1], edge->points[i]);
            if (side >= 0)
                folding->fold_of[folding->edges.of_side[side]] =
                    (int)(line - folding->panel->lines);
        }
    }
    for (int e = 0; e < folding->edges.count; e++) {
        const int *sides = bucket_items(&folding->edges.sides, e);
        if (bucket_size(&folding->edges.sides, e) == 2 && folding->fold_of[e] < 0)
            join_sets(folding->facets, sides[0] / 3, sides[1] / 3);
    }
    return true;
}

/* -1 where memory ran out. Without seams, it is the facet with the most triangles. */
static int fixed_facet(struct pool *pool, struct folding *folding)
{
    const struct flat_mesh *mesh = &folding->meshed->mesh;
    bool *is_sewn = TAKE(pool, bool, mesh->point_count);
    double *weights = TAKE(pool, double, mesh->triangle_count);
    if (!is_sewn || !weights)
        return -1;
    for (int e = 0; e < folding->panel->all_edge_count; e++)
        for (int i = 0; folding->panel->seam_of[e] >= 0 && i < folding->meshed->edges[e].count; i++)
            is_sewn[folding->meshed->edges[e].points[i]] = true;
    int best = 0;
    for (int corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        int facet = lowest_in_set(folding->facets, corner / 3);
        weights[facet] += is_sewn[mesh->corners[corner]] ? 1 : 1e-7;
        best = weights[facet] > weights[best] ? facet : best;
    }
    return best;
}

/* Turns the facet that a side belongs to, from the facet across that side. */
static bool turn_across(struct folding *folding, int side, int twin, double front)
{
    const struct flat_mesh *mesh = &folding->meshed->mesh;
    int facet = lowest_in_set(folding->facets, side / 3);
    int from = lowest_in_set(folding->facets, twin / 3);
    if (folding->is_turned[facet] || !folding->is_turned[from])
        return false;
    const tulle_line_def *line =
        &folding->panel->lines[folding->fold_of[folding->edges.of_side[side]]].def;
    v3 origin = flat_at(line->points, 0);
    v3 axis = v3_unit(v3_sub(flat_at(line->points, line->point_count - 1), origin));
    /* A triangle lies to the left of its side, and what is to the left of an axis rises. */
    v3 along = v3_sub(mesh->points[side_end(mesh->corners, side, 1)],
                      mesh->points[side_end(mesh->corners, side, 0)]);
    double degrees = fmax(-SHARPEST_PLACED_FOLD, fmin(line->fold, SHARPEST_PLACED_FOLD));
    struct affine turn = turn_about(origin, v3_dot(along, axis) > 0 ? axis : v3_scale(axis, -1),
                                    front * degrees * M_PI / 180);
    folding->turns[facet] = tl_affine_product(&folding->turns[from], &turn);
    return folding->is_turned[facet] = true;
}

/* Pleats that are left open climb like stairs, and draw the panel toward its fixed facet. This
 * lays it level again, about its centre. */
static void level(const struct panel *panel, const struct flat_mesh *mesh, v3 *folded)
{
    v3 normal = {0, 0, 0}, centre = {0, 0, 0};
    for (int t = 0; t < mesh->triangle_count; t++) {
        const int *at = mesh->corners + 3 * (size_t)t;
        v3 a = folded[at[0]], b = folded[at[1]], c = folded[at[2]];
        v3 area = v3_scale(v3_cross(v3_sub(b, a), v3_sub(c, a)), 0.5 / fabs(panel->area));
        normal = v3_add(normal, area);
        centre = v3_add(centre, v3_scale(v3_add(a, v3_add(b, c)), v3_length(area) / 3));
    }
    v3 axis = v3_cross(normal, (v3){0, 0, 1});
    double tilt = atan2(v3_length(axis), normal.z);
    struct affine turn = turn_about(centre, v3_unit(axis), tilt < M_PI / 4 ? tilt : 0);
    for (int i = 0; i < mesh->point_count; i++)
        folded[i] = v3_add(affine_point(&turn, folded[i]), v3_sub(panel->centre, centre));
}

const v3 *tl_fold_panel(struct pool *pool, const struct panel *panel,
                        const struct meshed_panel *meshed, bool face_down)
{
    const struct flat_mesh *mesh = &meshed->mesh;
    bool has_folds = false;
    for (size_t i = 0; i < panel->line_count; i++)
        has_folds |= is_open_fold(&panel->lines[i]);
    if (!has_folds)
        return mesh->points;
    struct folding folding = {.panel = panel,
                              .meshed = meshed,
                              .is_turned = TAKE(pool, bool, mesh->triangle_count),
                              .turns = TAKE(pool, struct affine, mesh->triangle_count)};
    v3 *folded = TAKE(pool, v3, mesh->point_count);
    int fixed = find_facets(pool, &folding) ? fixed_facet(pool, &folding) : -1, count = 1;
    if (fixed < 0 || !folded || !folding.is_turned || !folding.turns)
        return NULL;
    folding.is_turned[fixed] = true;
    folding.turns[fixed] = AFFINE_IDENTITY;
    for (int before = 0; before != count;) {
        before = count;
        for (int e = 0; e < folding.edges.count; e++) {
            const int *sides = bucket_items(&folding.edges.sides, e);
            for (int k = 0;
                 folding.fold_of[e] >= 0 && bucket_size(&folding.edges.sides, e) == 2 && k < 2; k++)
                count += turn_across(&folding, sides[k], sides[1 - k], face_down ? -1 : 1);
        }
    }
    /* The fixed facet comes last, and keeps the points of its folds. */
    for (int pass = 0; pass < 2; pass++) {
        for (int corner = 0; corner < 3 * mesh->triangle_count; corner++) {
            int facet = lowest_in_set(folding.facets, corner / 3), point = mesh->corners[corner];
            if ((facet == fixed) == pass)
                folded[point] = affine_point(&folding.turns[facet], mesh->points[point]);
        }
    }
    if (count > 2)
        level(panel, mesh, folded);
    return folded;
}
