/* Keeps the upper side of a fastener in front of the lower. Contact keeps two layers in whatever
 * order they met in, so the order is seen to before they overlap. Each vertex of the upper side is
 * measured from the nearest point of the lower: along the mean of their normals, which makes
 * nothing of a curve that both follow, and across it. */
#include "mesh/spatial/nearest.h"
#include "sewing/garment.h"

#include <string.h>

/* m: how far apart the sides are looked at, beyond an edge's length. */
static const double lap_reach = 0.05;

struct lap_point {
    uint32_t vertex, below; /* on the upper side, and the nearest on the lower */
    v3 normal;
    double height, across; /* m */
};

struct lap_survey {
    struct lap_point *points;
    size_t count;
    v3 centres[2];
};

/* Whether the cloth is joined there, so that neither side can be in front. */
static bool is_joined(const struct garment *garment, const uint32_t *one, const uint32_t *other)
{
    bool joined = false;
    for (int k = 0; k < 9; k++)
        joined |= garment->welded_of[one[k / 3]] == garment->welded_of[other[k % 3]];
    return joined;
}

static v3 centre_of(const struct garment *garment, const struct fastener *fastener, int side,
                    const double *loose)
{
    v3 sum = {0, 0, 0};
    for (size_t i = 0; i < fastener->lap_counts[side]; i++)
        sum = v3_add(sum,
                     v3_at(loose, garment->loose_triangles[3 * (size_t)fastener->laps[side][i]]));
    return v3_scale(sum, 1 / (double)fastener->lap_counts[side]);
}

static struct lap_point measure_point(uint32_t vertex, v3 normal, const uint32_t *corners,
                                      const struct mesh_point *near, const double *loose)
{
    struct cloth_point base = {{corners[0], corners[1], corners[2]},
                               {near->weights[0], near->weights[1], near->weights[2]}};
    /* Over a triangle, and not beside it, only that triangle's normal counts. */
    v3 offset = v3_sub(v3_at(loose, vertex), cloth_position(&base, loose));
    v3 lower = cloth_normal(corners, loose);
    normal = v3_length(v3_cross(offset, lower)) <= 0.2 * near->distance
                 ? lower
                 : v3_unit(v3_add(normal, lower));
    return (struct lap_point){vertex, nearest_corner(&base), normal, v3_dot(offset, normal),
                              v3_length(v3_cross(offset, normal))};
}

static bool survey_lap(struct pool *pool, const struct garment *garment,
                       const struct fastener *fastener, const double *loose,
                       struct lap_survey *survey)
{
    *survey = (struct lap_survey){0};
    uint32_t *lower = TAKE(pool, uint32_t, 3 * fastener->lap_counts[1]);
    bool *is_seen = TAKE(pool, bool, garment->loose_count);
    survey->points = TAKE(pool, struct lap_point, 3 * fastener->lap_counts[0]);
    if (!lower || !is_seen || !survey->points)
        return false;
    struct raw_mesh mesh = {
        .vertex_count = (int)garment->loose_count, .positions = loose, .triangles = lower};
    for (size_t i = 0; i < fastener->lap_counts[1]; i++)
        memcpy(lower + 3 * (size_t)mesh.triangle_count++,
               garment->loose_triangles + 3 * (size_t)fastener->laps[1][i], 3 * sizeof *lower);
    struct bvh tree;
    if (mesh.triangle_count == 0 || fastener->lap_counts[0] == 0)
        return true;
    if (!tl_bvh_build(pool, &mesh, &tree))
        return false;
    for (int side = 0; side < 2; side++)
        survey->centres[side] = centre_of(garment, fastener, side, loose);
    const struct nearest_limits limits = {.distance = lap_reach + garment->shown.edge_length};
    for (size_t i = 0; i < 3 * fastener->lap_counts[0]; i++) {
        const uint32_t *upper = garment->loose_triangles + 3 * (size_t)fastener->laps[0][i / 3];
        uint32_t vertex = upper[i % 3];
        if (is_seen[vertex])
            continue;
        is_seen[vertex] = true;
        struct mesh_point near = tl_nearest_within(&tree, v3_at(loose, vertex), &limits);
        if (near.triangle < 0)
            continue;
        const uint32_t *corners = lower + 3 * (size_t)near.triangle;
        v3 normal = cloth_normal(upper, loose);
        if (v3_dot(normal, cloth_normal(corners, loose)) > 0 && !is_joined(garment, upper, corners))
            survey->points[survey->count++] = measure_point(vertex, normal, corners, &near, loose);
    }
    return true;
}

static bool overlaps(const struct lap_point *point)
{
    return point->across <= 0.25 * fabs(point->height);
}

bool tl_measure_lap(struct pool *pool, const struct garment *garment,
                    const struct fastener *fastener, const double *loose, double clearance,
                    struct lap *lap)
{
    struct lap_survey survey;
    if (!survey_lap(pool, garment, fastener, loose, &survey))
        return false;
    *lap = (struct lap){.shifts = TAKE(pool, v3, garment->loose_count)};
    if (!lap->shifts)
        return false;
    const struct lap_point *end = survey.points + survey.count;
    for (const struct lap_point *point = survey.points; point < end; point++) {
        lap->is_behind |= point->height < 0 && overlaps(point);
        lap->is_blocked |= point->height < 0 && point->across < lap_reach / 2;
    }
    v3 apart = v3_sub(survey.centres[0], survey.centres[1]);
    for (const struct lap_point *point = survey.points; point < end; point++) {
        v3 shift = v3_scale(point->normal, fmax(clearance - point->height, 0) / 2);
        if (lap->is_behind)
            shift = v3_scale(
                v3_unit(v3_sub(apart, v3_scale(point->normal, v3_dot(apart, point->normal)))),
                clearance);
        else if (overlaps(point))
            continue;
        lap->shifts[point->vertex] = shift;
        if (v3_length(shift) > v3_length(lap->shifts[point->below]))
            lap->shifts[point->below] = v3_scale(shift, -1);
    }
    return true;
}

/* Each of the upper side's panels moves as a whole. One that holds the lower side too moves less
 * and less toward that. */
static void shift_upper_side(const struct garment *garment, const struct fastener *fastener,
                             v3 shift, double *loose)
{
    for (uint32_t v = 0; v < garment->loose_count; v++) {
        double upper = tl_distance_to_fastener(&garment->construction, fastener, 0, v);
        double lower = tl_distance_to_fastener(&garment->construction, fastener, 1, v);
        double share = isinf(upper)   ? 0
                       : isinf(lower) ? 1
                                      : fmax(0, fmin(3 * lower / (upper + lower) - 1, 1));
        v3_put(loose, v, v3_add(v3_at(loose, v), v3_scale(shift, share)));
    }
}

bool tl_order_laps(struct pool *pool, const struct garment *garment, double clearance,
                   double *loose)
{
    for (size_t f = 0; f < garment->construction.fastener_count; f++) {
        const struct fastener *fastener = &garment->construction.fasteners[f];
        struct lap_survey survey;
        if (!survey_lap(pool, garment, fastener, loose, &survey))
            return false;
        v3 normal = {0, 0, 0};
        double lift = 0;
        for (const struct lap_point *point = survey.points; point < survey.points + survey.count;
             point++) {
            if (point->across > garment->shown.edge_length / 2)
                continue;
            normal = v3_add(normal, point->normal);
            lift = fmax(lift, clearance - point->height);
        }
        if (lift > 0)
            shift_upper_side(garment, fastener, v3_scale(v3_unit(normal), lift), loose);
    }
    return true;
}
