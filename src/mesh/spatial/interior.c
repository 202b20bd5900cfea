#include "mesh/spatial/interior.h"

#include "mesh/spatial/nearest.h"
#include "mesh/union_find.h"

#include <string.h>

/* Of the way to the far side. Under a half, so that the two sides stay apart as a pose thins them.
 */
#define LARGEST_SHARE 0.4
/* The radius over which normals are smoothed, as a share of the thickness. */
#define SMOOTHING_RADIUS 0.06
/* The most that the depths of two neighbours differ, for each metre between them. */
#define STEEPEST_DEPTH 1.0

#define CONE_ANGLE 0.5 /* rad */

enum { CONE_RAYS = 5, SMOOTHING_ROUNDS = 32, SPREADING_ROUNDS = 16, MOST_HITS = 16 };

struct search {
    const struct surface *surface;
    struct raw_mesh mesh;
    struct bvh tree;
    int *pieces, *valences;
    double *volumes; /* at each piece's lowest vertex; negative where it is inside out */
    double *edges;   /* each vertex's mean edge length */
    double *depths;  /* of the far side at first, and then of the interior point; 0 for none */
    v3 *inward, *sums;
    struct interior_point *points;
};

struct far_side {
    struct mesh_point exit;
    int winding;
};

static v3 area_normal(const struct surface *surface, int t)
{
    const int *corners = surface->triangles[t];
    return v3_cross(v3_sub(surface->rest[corners[1]], surface->rest[corners[0]]),
                    v3_sub(surface->rest[corners[2]], surface->rest[corners[0]]));
}

static v3 outward_normal(const struct search *search, int t)
{
    double volume = search->volumes[search->pieces[search->surface->triangles[t][0]]];
    return v3_scale(v3_unit(area_normal(search->surface, t)), volume < 0 ? -1 : 1);
}

/* Volumes are taken about each piece's centroid, which gives an open tube the right sign too. */
static void find_volumes(struct search *search)
{
    const struct surface *surface = search->surface;
    join_triangles(search->mesh.triangles, surface->triangle_count, search->pieces);
    for (int v = 0; v < surface->vertex_count; v++) {
        int piece = search->pieces[v] = lowest_in_set(search->pieces, v);
        search->sums[piece] = v3_add(search->sums[piece], surface->rest[v]);
        search->valences[piece]++;
    }
    for (int t = 0; t < surface->triangle_count; t++) {
        int v = surface->triangles[t][0], piece = search->pieces[v];
        v3 centroid = v3_scale(search->sums[piece], 1.0 / search->valences[piece]);
        search->volumes[piece] +=
            v3_dot(area_normal(surface, t), v3_sub(surface->rest[v], centroid));
    }
    memset(search->valences, 0, surface->vertex_count * sizeof *search->valences);
}

/* Normals are weighted by angle, so that they do not depend on a face's diagonal. */
static void find_normals(struct search *search)
{
    const struct surface *surface = search->surface;
    for (int t = 0; t < surface->triangle_count; t++) {
        const int *corners = surface->triangles[t];
        v3 normal = outward_normal(search, t);
        for (int k = 0; k < 3; k++) {
            v3 one = v3_sub(surface->rest[corners[(k + 1) % 3]], surface->rest[corners[k]]);
            v3 other = v3_sub(surface->rest[corners[(k + 2) % 3]], surface->rest[corners[k]]);
            double angle = atan2(v3_length(v3_cross(one, other)), v3_dot(one, other));
            search->inward[corners[k]] =
                v3_sub(search->inward[corners[k]], v3_scale(normal, angle));
        }
    }
    for (int end = 0; end < 2 * surface->edge_count; end++) {
        const int *edge = surface->edges[end / 2];
        search->edges[edge[end % 2]] += v3_distance(surface->rest[edge[0]], surface->rest[edge[1]]);
        search->valences[edge[end % 2]]++;
    }
    for (int v = 0; v < surface->vertex_count; v++) {
        search->inward[v] = v3_unit(search->inward[v]);
        search->edges[v] /= fmax(search->valences[v], 1);
    }
}

/* A vertex that lies within other parts of the mesh leaves those first. So the far side is the
 * ray's nth exit, where n is the winding number at its start: its exits less its entries.
 * Its distance is 0 where the ray has no exit. */
static struct far_side far_side(const struct search *search, int v, v3 way)
{
    struct mesh_point exits[MOST_HITS] = {{.distance = 0}};
    int exit_count = 0, winding = 0;
    double nudge = 1e-4 * search->edges[v], travelled = nudge;
    for (int hits = 0; hits < MOST_HITS && v3_length(way) > 0; hits++) {
        v3 from = v3_add(search->surface->rest[v], v3_scale(way, travelled));
        struct mesh_point hit =
            tl_first_hit(&search->tree, from, way, &(struct nearest_limits){.distance = INFINITY});
        if (hit.triangle < 0)
            break;
        hit.distance += travelled;
        travelled = hit.distance + nudge;
        bool is_exit = v3_dot(outward_normal(search, hit.triangle), way) > 0;
        winding += is_exit ? 1 : -1;
        if (is_exit)
            exits[exit_count++] = hit;
    }
    return (struct far_side){exits[winding > 1 ? winding - 1 : 0], winding};
}

/* The diameter of the largest ball that touches the vertex and fits within a cone of rays, or 0. */
static double thickness_at(const struct search *search, int v, double along_axis)
{
    v3 axis = search->inward[v];
    v3 first = v3_unit(v3_cross(axis, fabs(axis.x) < 0.5 ? (v3){1, 0, 0} : (v3){0, 1, 0}));
    v3 second = v3_cross(axis, first);
    double thickness = along_axis;
    for (int ray = 0; ray < CONE_RAYS && thickness > 0; ray++) {
        double turn = 2 * M_PI * ray / CONE_RAYS;
        v3 side = v3_add(v3_scale(first, cos(turn)), v3_scale(second, sin(turn)));
        v3 way = v3_add(v3_scale(axis, cos(CONE_ANGLE)), v3_scale(side, sin(CONE_ANGLE)));
        double chord = far_side(search, v, way).exit.distance;
        thickness = chord > 0 ? fmin(thickness, chord / cos(CONE_ANGLE)) : thickness;
    }
    return thickness;
}

/* Explicit diffusion. A round at the rate r adds r edge² / 2 to the square of the radius. */
static void smooth_normals(struct search *search)
{
    const struct surface *surface = search->surface;
    for (int round = 0; round < SMOOTHING_ROUNDS; round++) {
        memset(search->sums, 0, surface->vertex_count * sizeof *search->sums);
        for (int end = 0; end < 2 * surface->edge_count; end++) {
            const int *edge = surface->edges[end / 2];
            v3 *sum = &search->sums[edge[end % 2]];
            *sum = v3_add(*sum, search->inward[edge[1 - end % 2]]);
        }
        for (int v = 0; v < surface->vertex_count; v++) {
            if (search->depths[v] == 0)
                continue;
            double edges = SMOOTHING_RADIUS * search->depths[v] / search->edges[v];
            double rate = fmin(2 * edges * edges / SMOOTHING_ROUNDS, 0.8);
            search->inward[v] =
                v3_unit(v3_add(v3_scale(search->inward[v], 1 - rate),
                               v3_scale(search->sums[v], rate / search->valences[v])));
        }
    }
}

static double far_distance(const struct search *search, int v)
{
    const struct interior_point *point = &search->points[v];
    v3 far = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        far = v3_add(
            far, v3_scale(triangle_corner(&search->mesh, point->triangle, k), point->weights[k]));
    return v3_distance(far, search->surface->rest[v]);
}

/* Limits the depths' slope. A vertex whose ray left by a hole takes a neighbour's far side. */
static void spread_depths(struct search *search)
{
    const struct surface *surface = search->surface;
    for (int round = 0; round < SPREADING_ROUNDS; round++) {
        for (int end = 0; end < 2 * surface->edge_count; end++) {
            int to = surface->edges[end / 2][end % 2], from = surface->edges[end / 2][1 - end % 2];
            if (search->depths[from] == 0)
                continue;
            if (search->depths[to] == 0) {
                search->points[to] = search->points[from];
                search->depths[to] = search->depths[from];
            }
            double apart = v3_distance(surface->rest[from], surface->rest[to]);
            search->depths[to] =
                fmin(search->depths[to], search->depths[from] + STEEPEST_DEPTH * apart);
        }
    }
}

static void find_points(struct search *search)
{
    int count = search->surface->vertex_count;
    memset(search->points, 0, count * sizeof *search->points);
    find_volumes(search);
    find_normals(search);
    for (int v = 0; v < count; v++)
        search->depths[v] = far_side(search, v, search->inward[v]).exit.distance;
    smooth_normals(search);
    for (int v = 0; v < count; v++) {
        struct far_side far = far_side(search, v, search->inward[v]);
        search->points[v].is_buried = far.winding > 1;
        search->points[v].triangle = far.exit.triangle;
        memcpy(search->points[v].weights, far.exit.weights, sizeof far.exit.weights);
        search->depths[v] = LARGEST_SHARE * thickness_at(search, v, far.exit.distance);
    }
    spread_depths(search);
    for (int v = 0; v < count; v++) {
        search->points[v].piece = search->pieces[v];
        if (search->depths[v] > 0)
            search->points[v].share =
                fmin(search->depths[v] / far_distance(search, v), LARGEST_SHARE);
    }
}

bool tl_find_interior_points(const struct surface *surface, struct interior_point *points)
{
    if (surface->triangle_count == 0)
        return true;
    struct pool pool = {0};
    int count = surface->vertex_count;
    struct search search = {.surface = surface,
                            .mesh = {.vertex_count = count,
                                     .triangle_count = surface->triangle_count,
                                     .positions = (const double *)surface->rest,
                                     .triangles = (const uint32_t *)surface->triangles},
                            .pieces = take_sets(&pool, count),
                            .valences = TAKE(&pool, int, count),
                            .volumes = TAKE(&pool, double, count),
                            .edges = TAKE(&pool, double, count),
                            .depths = TAKE(&pool, double, count),
                            .inward = TAKE(&pool, v3, count),
                            .sums = TAKE(&pool, v3, count),
                            .points = points};
    bool has_room =
        search.pieces && !pool.failed && tl_bvh_build(&pool, &search.mesh, &search.tree);
    if (has_room)
        find_points(&search);
    tl_pool_free(&pool);
    return has_room;
}
