/* The outline is triangulated by ear clipping. The points of a triangular lattice are then inserted
 * with edge flips (Lawson 1977, "Software for C1 Surface Interpolation"), and smoothed toward the
 * centroid of their triangles. The outline's edges and the lines' segments are never flipped. A
 * segment that is missing is recovered by flips (Sloan 1993, "A Fast Algorithm for Generating
 * Constrained Delaunay Triangulations"), and then the holes are cut out.
 *
 * A flip is made where it raises the lesser `quality` of its two triangles, and not by the
 * in-circle test, so the result is only nearly Delaunay. Side s lies opposite corner s. */
#include "sewing/delaunay.h"

#include "io/polygons.h"
#include "mesh/surface/edges.h"

#include <string.h>

enum { SMOOTHING_PASSES = 12 };

/* In edges: how near the border the lattice comes. */
static const double lattice_margin = 0.55;
/* The least quality of the two triangles that replace a chord. */
static const double least_quality = 0.35;

struct triangulation {
    struct flat_mesh mesh;
    const struct flat_graph *graph;
    struct buckets ends_at; /* of the segments, for each of the graph's points */
    int *across;            /* for each side: its twin, or -1 */
    int *pending;           /* sides to look at; between insertions, a corner at each point */
    bool avoids_chords;
};

static int next(int corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static int previous(int corner)
{
    return next(next(corner));
}

static v3 point_at(const struct triangulation *triangulation, int corner)
{
    return triangulation->mesh.points[triangulation->mesh.corners[corner]];
}

/* Twice the area that a point spans with a side. */
static double turn_to(const struct triangulation *triangulation, int side, v3 point)
{
    return flat_turn(point, point_at(triangulation, next(side)),
                     point_at(triangulation, previous(side)));
}

static void pair(struct triangulation *triangulation, int side, int twin)
{
    triangulation->across[side] = twin;
    if (twin >= 0)
        triangulation->across[twin] = side;
}

/* Whether both corners are joinable. An inner edge between such is a chord. */
static bool are_joinable(const struct triangulation *triangulation, int one, int other)
{
    const struct flat_graph *graph = triangulation->graph;
    int a = triangulation->mesh.corners[one], b = triangulation->mesh.corners[other];
    return a < graph->point_count && b < graph->point_count && graph->is_joinable[a] &&
           graph->is_joinable[b];
}

/* The first of the graph's segments that joins two points, or -1. */
static int segment_between(const struct triangulation *triangulation, int a, int b)
{
    const struct flat_graph *graph = triangulation->graph;
    for (int i = 0; a < graph->point_count && i < bucket_size(&triangulation->ends_at, a); i++) {
        int end = bucket_items(&triangulation->ends_at, a)[i];
        if (graph->segments[end ^ 1] == b)
            return end / 2;
    }
    return -1;
}

static int segment_on(const struct triangulation *triangulation, int side)
{
    const int *corners = triangulation->mesh.corners;
    return segment_between(triangulation, corners[next(side)], corners[previous(side)]);
}

static bool is_fixed(const struct triangulation *triangulation, int side)
{
    return triangulation->across[side] < 0 || segment_on(triangulation, side) >= 0;
}

/* 1 for an equilateral triangle, 0 for a flat one, and negative for one that is turned over. */
static double quality(v3 a, v3 b, v3 c)
{
    v3 x = v3_sub(a, b), y = v3_sub(b, c), z = v3_sub(c, a);
    return 2 * sqrt(3) * flat_turn(a, b, c) / (v3_dot(x, x) + v3_dot(y, y) + v3_dot(z, z));
}

static bool should_flip(const struct triangulation *triangulation, int side)
{
    int twin = triangulation->across[side];
    if (is_fixed(triangulation, side) ||
        (triangulation->avoids_chords && are_joinable(triangulation, side, twin)))
        return false;
    v3 a = point_at(triangulation, side), b = point_at(triangulation, next(side));
    v3 c = point_at(triangulation, previous(side)), d = point_at(triangulation, twin);
    double flipped = fmin(quality(a, b, d), quality(d, c, a));
    if (triangulation->avoids_chords && are_joinable(triangulation, next(side), previous(side)))
        return flipped > least_quality;
    return flipped > fmin(quality(a, b, c), quality(d, c, b)) + 1e-9;
}

/* The corner opposite the side stays, and also takes the place before the twin. */
static void flip(struct triangulation *triangulation, int side)
{
    int twin = triangulation->across[side], *corners = triangulation->mesh.corners;
    int beyond_side = triangulation->across[next(side)],
        beyond_twin = triangulation->across[next(twin)];
    corners[previous(side)] = corners[twin];
    corners[previous(twin)] = corners[side];
    pair(triangulation, side, beyond_twin);
    pair(triangulation, twin, beyond_side);
    pair(triangulation, next(side), next(twin));
}

/* Each flip removes a chord or improves the worse triangle, so this ends. */
static void flip_all(struct triangulation *triangulation)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int side = 0; side < 3 * triangulation->mesh.triangle_count; side++) {
            if (should_flip(triangulation, side)) {
                flip(triangulation, side);
                changed = true;
            }
        }
    }
}

/* Splits the triangle of a side in three, of which the one on that side keeps its place. */
static void insert(struct triangulation *triangulation, int side, v3 point)
{
    struct flat_mesh *mesh = &triangulation->mesh;
    int fan[3] = {side, 3 * mesh->triangle_count, 3 * mesh->triangle_count + 3}, waiting = 3;
    for (int k = 1, old = next(side); k < 3; k++, old = next(old)) {
        mesh->corners[fan[k] + 1] = mesh->corners[next(old)];
        mesh->corners[fan[k] + 2] = mesh->corners[previous(old)];
        pair(triangulation, fan[k], triangulation->across[old]);
    }
    for (int k = 0; k < 3; k++) {
        mesh->corners[fan[k]] = mesh->point_count;
        pair(triangulation, next(fan[k]), previous(fan[(k + 1) % 3]));
        triangulation->pending[k] = fan[k];
    }
    mesh->points[mesh->point_count++] = point;
    mesh->triangle_count += 2;
    while (waiting > 0) {
        int at = triangulation->pending[waiting - 1];
        if (should_flip(triangulation, at)) {
            triangulation->pending[waiting++] = previous(triangulation->across[at]);
            flip(triangulation, at);
        } else {
            waiting--;
        }
    }
}

/* The side that the point is furthest beyond, or nearest to. */
static int side_toward(const struct triangulation *triangulation, int triangle, v3 point)
{
    int best = 3 * triangle;
    for (int side = best + 1; side < 3 * triangle + 3; side++)
        if (turn_to(triangulation, side, point) < turn_to(triangulation, best, point))
            best = side;
    return best;
}

/* Walks from the newest triangle, and tries them all where the border is in the way. */
static int locate(const struct triangulation *triangulation, v3 point, double slack)
{
    int count = triangulation->mesh.triangle_count;
    for (int t = count - 1, steps = 0; steps < triangulation->graph->outline_count; steps++) {
        int side = side_toward(triangulation, t, point);
        if (turn_to(triangulation, side, point) >= -slack)
            return side;
        if (triangulation->across[side] < 0)
            break;
        t = triangulation->across[side] / 3;
    }
    for (int t = count - 1; t >= 0; t--) {
        int side = side_toward(triangulation, t, point);
        if (turn_to(triangulation, side, point) >= -slack)
            return side;
    }
    return -1;
}

static bool is_near(v3 point, v3 a, v3 b, double margin)
{
    return !(a.y < point.y - margin && b.y < point.y - margin) &&
           !(a.y > point.y + margin && b.y > point.y + margin) &&
           v3_distance(point, v3_between(a, b, v3_share_along(a, b, point))) < margin;
}

static bool is_in_hole(const struct flat_graph *graph, v3 point)
{
    bool inside = false;
    for (size_t i = 0; i < (size_t)graph->segment_count; i++)
        inside ^= graph->is_of_hole[i] && ray_meets(point, graph->points[graph->segments[2 * i]],
                                                    graph->points[graph->segments[2 * i + 1]]);
    return inside;
}

bool tl_is_well_inside(const struct flat_graph *graph, v3 point, double margin)
{
    const v3 *points = graph->points;
    bool inside = false;
    for (int i = 0; i < graph->outline_count; i++) {
        v3 a = points[i], b = points[i + 1 < graph->outline_count ? i + 1 : 0];
        if (is_near(point, a, b, margin))
            return false;
        inside ^= ray_meets(point, a, b);
    }
    for (size_t i = 0; inside && i < (size_t)graph->segment_count; i++)
        inside = !is_near(point, points[graph->segments[2 * i]], points[graph->segments[2 * i + 1]],
                          margin);
    for (int i = graph->outline_count; inside && i < graph->point_count; i++)
        inside = !is_near(point, points[i], points[i], margin);
    return inside && !is_in_hole(graph, point);
}

/* Rows run to and fro, so that each point is near the last. */
static void insert_lattice(struct triangulation *triangulation, double edge, int room)
{
    const struct flat_graph *graph = triangulation->graph;
    struct box box = v3_bounds(graph->points, graph->outline_count);
    v3 middle = v3_between(box.low, box.high, 0.5), half = v3_sub(box.high, middle);
    double rise = edge * sqrt(3) / 2;
    int rows = (int)(half.y / rise), columns = (int)(half.x / edge) + 1;
    for (int row = -rows; row <= rows; row++) {
        for (int column = -columns; column <= columns; column++) {
            v3 point =
                v3_add(middle, (v3){edge * (row % 2 ? 0.5 - column : column), row * rise, 0});
            if (triangulation->mesh.point_count == room ||
                !tl_is_well_inside(graph, point, lattice_margin * edge))
                continue;
            int side = locate(triangulation, point, 1e-12 * edge * edge);
            if (side >= 0)
                insert(triangulation, side, point);
        }
    }
}

static void split_chords(struct triangulation *triangulation, int room)
{
    for (int before = -1; before != triangulation->mesh.point_count;) {
        before = triangulation->mesh.point_count;
        for (int side = 0; side < 3 * triangulation->mesh.triangle_count; side++) {
            if (is_fixed(triangulation, side) ||
                !are_joinable(triangulation, next(side), previous(side)) ||
                triangulation->mesh.point_count == room)
                continue;
            /* A point on the chord leaves a flat triangle, which is flipped away at once. */
            triangulation->avoids_chords = false;
            insert(triangulation, side,
                   v3_between(point_at(triangulation, next(side)),
                              point_at(triangulation, previous(side)), 0.5));
        }
    }
    triangulation->avoids_chords = true;
}

/* The next corner round an inner point. */
static int around(const struct triangulation *triangulation, int corner)
{
    return next(triangulation->across[next(corner)]);
}

/* Moves a point to the centroid of its triangles, unless that would invert one. */
static void smooth_point(struct triangulation *triangulation, int first)
{
    v3 point = point_at(triangulation, first), sum = {0, 0, 0};
    double area = 0;
    int corner = first;
    do {
        double weight = turn_to(triangulation, corner, point);
        v3 far = v3_add(point_at(triangulation, next(corner)),
                        point_at(triangulation, previous(corner)));
        sum = v3_add(sum, v3_scale(v3_add(point, far), weight / 3));
        area += weight;
    } while ((corner = around(triangulation, corner)) != first);
    point = v3_scale(sum, 1 / area);
    do {
        if (!(turn_to(triangulation, corner, point) > 1e-3 * area))
            return;
    } while ((corner = around(triangulation, corner)) != first);
    triangulation->mesh.points[triangulation->mesh.corners[first]] = point;
}

static void smooth(struct triangulation *triangulation)
{
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        for (int corner = 0; corner < 3 * triangulation->mesh.triangle_count; corner++)
            triangulation->pending[triangulation->mesh.corners[corner]] = corner;
        for (int point = triangulation->graph->point_count; point < triangulation->mesh.point_count;
             point++)
            smooth_point(triangulation, triangulation->pending[point]);
        flip_all(triangulation);
    }
}

static bool pair_all(struct pool *pool, struct triangulation *triangulation)
{
    const struct flat_mesh *mesh = &triangulation->mesh;
    struct edge_table edges;
    if (!tl_edges_find(
            pool, &(struct faces){mesh->triangle_count, mesh->point_count, mesh->corners}, &edges))
        return false;
    for (int edge = 0; edge < edges.count; edge++) {
        const int *twins = bucket_items(&edges.sides, edge);
        pair(triangulation, twins[0], bucket_size(&edges.sides, edge) == 2 ? twins[1] : -1);
    }
    return true;
}

static tulle_status clip_ears(struct pool *pool, struct triangulation *triangulation,
                              tulle_error *error)
{
    int count = triangulation->graph->outline_count, sides = 3 * (count - 2);
    uint32_t starts[2] = {0, (uint32_t)count}, *corners = TAKE(pool, uint32_t, sides);
    struct polygons polygon = {.face_count = 1,
                               .face_starts = starts,
                               .positions = TAKE(pool, double, 3 * (size_t)count),
                               .corner_vertices = TAKE(pool, uint32_t, count)};
    if (!corners || !polygon.positions || !polygon.corner_vertices)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < count; i++) {
        v3_put(polygon.positions, i, triangulation->mesh.points[i]);
        polygon.corner_vertices[i] = (uint32_t)i;
    }
    TRY(tl_cut_polygons(&polygon, corners, error));
    for (int side = 0; side < sides; side++)
        triangulation->mesh.corners[side] = (int)corners[side];
    triangulation->mesh.triangle_count = count - 2;
    return pair_all(pool, triangulation) ? TULLE_OK : OUT_OF_MEMORY(error);
}

static bool is_sound(const struct triangulation *triangulation)
{
    for (int side = 0; side < 3 * triangulation->mesh.triangle_count; side += 3)
        if (!(turn_to(triangulation, side, point_at(triangulation, side)) > 0))
            return false;
    return true;
}

/* The lattice's cells lie wholly inside the outline, so its area bounds their number. */
static int lattice_room(const v3 *outline, int count, double edge)
{
    double area = 0;
    for (int i = 2; i < count; i++)
        area += flat_turn(outline[0], outline[i - 1], outline[i]) / 2;
    return (int)(fabs(area) / (edge * edge * sqrt(3) / 2)) + count;
}

static bool insert_graph(struct triangulation *triangulation, double edge)
{
    const struct flat_graph *graph = triangulation->graph;
    for (int i = graph->outline_count; i < graph->point_count; i++) {
        int side = locate(triangulation, graph->points[i], 1e-12 * edge * edge);
        if (side < 0)
            return false;
        insert(triangulation, side, graph->points[i]);
    }
    return true;
}

static bool parts(v3 from, v3 to, v3 one, v3 other)
{
    double slack = 1e-9 * v3_dot(v3_sub(to, from), v3_sub(to, from));
    double a = flat_turn(from, to, one), b = flat_turn(from, to, other);
    return a * b < 0 && fmin(fabs(a), fabs(b)) > slack;
}

static bool cross(v3 a, v3 b, v3 c, v3 d)
{
    return parts(a, b, c, d) && parts(c, d, a, b);
}

static int side_joining(const struct triangulation *triangulation, const int *ends)
{
    const int *corners = triangulation->mesh.corners;
    int side = 0;
    while (corners[next(side)] != ends[0] || corners[previous(side)] != ends[1])
        side++;
    return side;
}

/* The edges that cross the segment wait in a ring. One that can be flipped is, and waits again if
 * it still crosses. */
static void recover(struct triangulation *triangulation, const int *segment, int (*ring)[2])
{
    const int *corners = triangulation->mesh.corners;
    v3 from = triangulation->mesh.points[segment[0]], to = triangulation->mesh.points[segment[1]];
    int count = 0;
    for (int side = 0; side < 3 * triangulation->mesh.triangle_count; side++) {
        if (triangulation->across[side] > side && !is_fixed(triangulation, side) &&
            cross(from, to, point_at(triangulation, next(side)),
                  point_at(triangulation, previous(side)))) {
            ring[count][0] = corners[next(side)];
            ring[count++][1] = corners[previous(side)];
        }
    }
    for (long at = 0, most = 16L * count * count; count > 0 && most > 0;
         at = count ? (at + 1) % count : 0, most--) {
        int side = side_joining(triangulation, ring[at]), twin = triangulation->across[side];
        v3 a = point_at(triangulation, side), d = point_at(triangulation, twin);
        if (!parts(a, d, point_at(triangulation, next(side)),
                   point_at(triangulation, previous(side))))
            continue;
        ring[at][0] = corners[side];
        ring[at][1] = corners[twin];
        flip(triangulation, side);
        if (!cross(from, to, a, d))
            memmove(ring[at], ring[--count], sizeof *ring);
    }
}

/* Whether all segments were there. `is_there` has room for a flag each. Those that were not are
 * recovered, unless `ring` is NULL. */
static bool find_segments(struct triangulation *triangulation, bool *is_there, int (*ring)[2])
{
    const struct flat_graph *graph = triangulation->graph;
    memset(is_there, 0, graph->segment_count * sizeof *is_there);
    for (int side = 0; side < 3 * triangulation->mesh.triangle_count; side++)
        if (segment_on(triangulation, side) >= 0)
            is_there[segment_on(triangulation, side)] = true;
    bool all = true;
    for (size_t i = 0; i < (size_t)graph->segment_count; i++) {
        const int *segment = graph->segments + 2 * i;
        if (is_there[segment_between(triangulation, segment[0], segment[1])])
            continue;
        all = false;
        if (ring)
            recover(triangulation, segment, ring);
    }
    return all;
}

static void cut_holes(struct triangulation *triangulation)
{
    struct flat_mesh *mesh = &triangulation->mesh;
    int kept = 0;
    for (int corner = 0; corner < 3 * mesh->triangle_count; corner += 3) {
        v3 sum =
            v3_add(point_at(triangulation, corner), v3_add(point_at(triangulation, corner + 1),
                                                           point_at(triangulation, corner + 2)));
        if (!is_in_hole(triangulation->graph, v3_scale(sum, 1.0 / 3)))
            memmove(mesh->corners + 3 * (size_t)kept++, mesh->corners + corner, sizeof(int[3]));
    }
    mesh->triangle_count = kept;
}

static tulle_status follow_segments(struct pool *pool, struct triangulation *triangulation,
                                    bool *follows, tulle_error *error)
{
    bool *is_there = TAKE(pool, bool, triangulation->graph->segment_count);
    int(*ring)[2] =
        tl_pool_take(pool, 2 * (size_t)triangulation->mesh.triangle_count, sizeof *ring);
    if (!is_there || !ring)
        return OUT_OF_MEMORY(error);
    find_segments(triangulation, is_there, ring);
    flip_all(triangulation);
    cut_holes(triangulation);
    *follows = find_segments(triangulation, is_there, NULL) && is_sound(triangulation);
    return pair_all(pool, triangulation) ? TULLE_OK : OUT_OF_MEMORY(error);
}

tulle_status tl_triangulate(struct pool *pool, const struct flat_graph *graph, double edge_length,
                            struct flat_mesh *mesh, tulle_error *error)
{
    int count = graph->outline_count;
    int lattice_end = graph->point_count + lattice_room(graph->points, count, edge_length);
    size_t room = (size_t)lattice_end + 2 * (size_t)graph->point_count;
    struct triangulation triangulation = {
        .mesh = {count, 0, TAKE(pool, v3, room), TAKE(pool, int, 6 * room)},
        .graph = graph,
        .across = TAKE(pool, int, 6 * room),
        .pending = TAKE(pool, int, room + 3)};
    if (!triangulation.mesh.points || !triangulation.mesh.corners || !triangulation.across ||
        !triangulation.pending ||
        !tl_buckets_fill(pool, graph->segments, 2 * graph->segment_count, graph->point_count,
                         &triangulation.ends_at))
        return OUT_OF_MEMORY(error);
    memcpy(triangulation.mesh.points, graph->points, count * sizeof *graph->points);
    TRY(clip_ears(pool, &triangulation, error));
    flip_all(&triangulation);
    *mesh = (struct flat_mesh){0};
    if (!is_sound(&triangulation) || !insert_graph(&triangulation, edge_length))
        return TULLE_OK;
    insert_lattice(&triangulation, edge_length, lattice_end);
    bool follows = true;
    if (graph->segment_count > 0)
        TRY(follow_segments(pool, &triangulation, &follows, error));
    if (!follows)
        return TULLE_OK;
    smooth(&triangulation);
    triangulation.avoids_chords = true;
    flip_all(&triangulation);
    split_chords(&triangulation, (int)room);
    smooth(&triangulation);
    *mesh = triangulation.mesh;
    return TULLE_OK;
}
