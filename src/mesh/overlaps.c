#include "mesh/overlaps.h"

#include "mesh/nearest.h"
#include "mesh/sets.h"

struct search {
    struct pool *pool;
    const struct faces *faces;
    struct raw_mesh surface;
    double touching, distance;
    struct overlaps *found;
    struct edge_table edges;
    int *pieces;   /* of each triangle; a piece is joined across any edge */
    double *areas; /* of each sheet, doubled */
    int sheet_count;
    struct nearest_tree tree;
    int *nearby;
};

static v3 corner_place(const struct search *search, int corner)
{
    return v3_at(search->surface.positions, search->faces->corners[corner]);
}

static bool find_sheets(struct search *search)
{
    int count = search->faces->count;
    int *sheets = search->found->sheets = take_sets(search->pool, count);
    search->pieces = take_sets(search->pool, count);
    search->areas = TAKE(search->pool, double, count);
    if (!sheets || !search->pieces || !search->areas ||
        !tl_edges_find(search->pool, search->faces, &search->edges))
        return false;
    for (int edge = 0; edge < search->edges.count; edge++) {
        const int *sides = bucket_items(&search->edges.sides, edge);
        int around = bucket_size(&search->edges.sides, edge);
        for (int i = 1; i < around; i++)
            join_sets(search->pieces, sides[0] / 3, sides[i] / 3);
        if (around == 2)
            join_sets(sheets, sides[0] / 3, sides[1] / 3);
    }
    for (int t = 0; t < count; t++) {
        sheets[t] = lowest_in_set(sheets, t);
        search->pieces[t] = lowest_in_set(search->pieces, t);
        search->sheet_count += sheets[t] == t;
        v3 origin = corner_place(search, 3 * t);
        search->areas[sheets[t]] +=
            v3_length(v3_cross(v3_sub(corner_place(search, 3 * t + 1), origin),
                               v3_sub(corner_place(search, 3 * t + 2), origin)));
    }
    return true;
}

/* The nearest triangle that a point of triangle `own` lies on, or -1. */
static int find_host(const struct search *search, int own, v3 point, double distance)
{
    const struct overlaps *found = search->found;
    int count =
        tl_triangles_near(&search->tree, point, fmax(search->touching, distance), search->nearby);
    int host = -1;
    double nearest = INFINITY;
    for (int i = 0; i < count; i++) {
        int other = search->nearby[i];
        double gap = tl_nearest_in_triangle(&search->surface, other, point).distance;
        bool may_host = search->pieces[other] != search->pieces[own] ||
                        (found->sheets[other] != found->sheets[own] && gap <= search->touching);
        if (may_host && found->roles[other] != TRIANGLE_LIES_FLAT && gap < nearest) {
            nearest = gap;
            host = other;
        }
    }
    return host;
}

static int triangles_on(const struct search *search, int side)
{
    return bucket_size(&search->edges.sides, search->edges.of_side[side]);
}

static void add_side(const struct search *search, int side, const int *hosts)
{
    struct overlaps *found = search->found;
    const double *positions = search->surface.positions;
    struct lying_side *lying = &found->sides[found->side_count++];
    *lying = (struct lying_side){
        {side_end(search->faces->corners, side, 0), side_end(search->faces->corners, side, 1)},
        found->sheets[side / 3]};
    double length = v3_distance(v3_at(positions, lying->ends[0]), v3_at(positions, lying->ends[1]));
    for (int k = 0; k < 2; k++) {
        int end = lying->ends[k];
        found->shortest[end] = found->host[end] < 0 ? length : fmin(found->shortest[end], length);
        found->host[end] = hosts[k];
        found->roles[hosts[k]] = TRIANGLE_HOSTS;
    }
}

static void find_lying_borders(const struct search *search)
{
    for (int side = 0; side < 3 * search->faces->count; side++) {
        if (triangles_on(search, side) > 1)
            continue;
        int hosts[2];
        for (int k = 0; k < 2; k++) {
            int end = side_end(search->faces->corners, side, k);
            hosts[k] = find_host(search, side / 3, v3_at(search->surface.positions, end),
                                 search->distance);
        }
        if (hosts[0] >= 0 && hosts[1] >= 0)
            add_side(search, side, hosts);
    }
}

/* Notes a triangle whose corners and centre all lie on other cloth, which is the larger. */
static bool try_lying_flat(const struct search *search, int t)
{
    struct overlaps *found = search->found;
    int hosts[3];
    v3 centre = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        v3 place = corner_place(search, 3 * t + k);
        bool is_stitched = found->host[search->faces->corners[3 * t + k]] >= 0;
        hosts[k] = find_host(search, t, place, is_stitched ? search->distance : 0);
        centre = v3_add(centre, v3_scale(place, 1.0 / 3));
        if (hosts[k] < 0)
            return false;
    }
    int beneath = find_host(search, t, centre, search->distance);
    if (found->roles[t] != TRIANGLE_APART || beneath < 0 ||
        search->areas[found->sheets[beneath]] < search->areas[found->sheets[t]])
        return false;
    found->roles[t] = TRIANGLE_LIES_FLAT;
    for (int k = 0; k < 3; k++)
        add_side(search, 3 * t + k, (int[]){hosts[(k + 1) % 3], hosts[(k + 2) % 3]});
    return true;
}

/* Spreads inward from the sheets' outlines. */
static bool find_flat_triangles(const struct search *search)
{
    int count = search->faces->count, queued = 0;
    int *queue = TAKE(search->pool, int, count);
    bool *seen = TAKE(search->pool, bool, count);
    if (!queue || !seen)
        return false;
    for (int side = 3 * count - 1; side >= 0; side--) {
        int t = side / 3;
        if (triangles_on(search, side) != 2 && !seen[t])
            seen[queue[queued++] = t] = true;
    }
    for (int i = 0; i < queued; i++) {
        if (!try_lying_flat(search, queue[i]))
            continue;
        for (int side = 3 * queue[i]; side < 3 * queue[i] + 3; side++) {
            const int *sides = bucket_items(&search->edges.sides, search->edges.of_side[side]);
            int across =
                triangles_on(search, side) == 2 ? (sides[0] + sides[1] - side) / 3 : queue[i];
            if (!seen[across])
                seen[queue[queued++] = across] = true;
        }
    }
    return true;
}

bool tl_find_overlaps(struct pool *pool, const struct faces *faces, const double *positions,
                      double touching, double distance, struct overlaps *overlaps)
{
    struct search search = {pool, faces, .touching = touching, .distance = distance,
                            .found = overlaps};
    search.surface = (struct raw_mesh){.triangle_count = faces->count,
                                       .positions = positions,
                                       .triangles = (const uint32_t *)faces->corners};
    *overlaps = (struct overlaps){0};
    if (!find_sheets(&search))
        return false;
    if (search.sheet_count < 2)
        return true;
    search.nearby = TAKE(pool, int, faces->count);
    overlaps->roles = TAKE(pool, enum triangle_role, faces->count);
    overlaps->sides = TAKE(pool, struct lying_side, 6 * (size_t)faces->count);
    overlaps->host = tl_take_unset(pool, faces->vertex_count);
    overlaps->shortest = TAKE(pool, double, faces->vertex_count);
    if (pool->failed || !tl_nearest_prepare(pool, &search.surface, &search.tree))
        return false;
    find_lying_borders(&search);
    return find_flat_triangles(&search);
}
