/* The rest shape along seams of unequal length, and along elastic. Real cloth gathers in folds
 * finer than the mesh, so the triangles on the longer side are narrowed to fit, and that side does
 * not stretch the other. */
#include "mesh/surface/edges.h"
#include "sewing/garment.h"
#include "sewing/polyline.h"

#include <string.h>

struct gathering {
    const struct garment *garment;
    struct buckets corners_at; /* for each welded vertex */
    double *lengths;           /* for each side of a triangle: m, or 0 where it is not gathered */
};

/* Gathers the sides between two loose vertices, and with `all_layers` those welded to them too. */
static void gather(const struct gathering *gathering, const uint32_t *ends, double length,
                   bool all_layers)
{
    const struct garment *garment = gathering->garment;
    const int *corners = (const int *)garment->loose_triangles;
    for (int k = 0; k < 2; k++) {
        int from = (int)garment->welded_of[ends[k]];
        for (int i = 0; i < bucket_size(&gathering->corners_at, from); i++) {
            int corner = bucket_items(&gathering->corners_at, from)[i];
            int side = corner - corner % 3 + (corner + 2) % 3, to = side_end(corners, side, 1);
            bool is_own = corners[corner] == (int)ends[k] && to == (int)ends[!k];
            bool is_longer = all_layers && garment->welded_of[to] == garment->welded_of[ends[!k]] &&
                             v3_distance(flat_at(garment->flat, corners[corner]),
                                         flat_at(garment->flat, to)) > length;
            if ((is_own || is_longer) &&
                (gathering->lengths[side] == 0 || length < gathering->lengths[side]))
                gathering->lengths[side] = length;
        }
    }
}

static void gather_seam(const struct gathering *gathering, size_t seam)
{
    const struct garment *garment = gathering->garment;
    uint32_t *const *sides = garment->seam_sides[seam];
    for (size_t i = 1; i < garment->seams[seam].vertex_count; i++) {
        double lengths[2];
        for (int side = 0; side < 2; side++)
            lengths[side] = v3_distance(flat_at(garment->flat, sides[side][i - 1]),
                                        flat_at(garment->flat, sides[side][i]));
        gather(gathering, sides[lengths[1] > lengths[0]] + i - 1, fmin(lengths[0], lengths[1]),
               false);
    }
}

/* Closes the angle opposite a side, as a fan closes, but leaves the triangle some area. */
static void narrow(double *corners, size_t apex, double length)
{
    size_t ends[2] = {(apex + 1) % 3, (apex + 2) % 3};
    v3 origin = flat_at(corners, apex);
    v3 arms[2] = {v3_sub(flat_at(corners, ends[0]), origin),
                  v3_sub(flat_at(corners, ends[1]), origin)};
    double a = v3_length(arms[0]), b = v3_length(arms[1]);
    double angle = atan2(v3_cross(arms[0], arms[1]).z, v3_dot(arms[0], arms[1]));
    double wanted = acos(fmax(-1, fmin((a * a + b * b - length * length) / (2 * a * b), 1)));
    double closing = angle - copysign(fmax(wanted, fabs(angle) / 8), angle);
    for (int k = 0; k < 2; k++) {
        v3 end = v3_add(origin, flat_rotated(arms[k], k ? -closing / 2 : closing / 2));
        corners[2 * ends[k]] = end.x;
        corners[2 * ends[k] + 1] = end.y;
    }
}

bool tl_garment_gather(struct garment *garment, struct pool *pool, struct pool *scratch)
{
    size_t corners = 3 * garment->shown.triangle_count;
    const struct construction *made = &garment->construction;
    struct gathering gathering = {.garment = garment, .lengths = TAKE(scratch, double, corners)};
    garment->rest = TAKE(pool, double, 2 * corners);
    if (!gathering.lengths || !garment->rest ||
        !tl_buckets_fill(scratch, (const int *)garment->shown.triangles, (int)corners,
                         (int)garment->shown.vertex_count, &gathering.corners_at))
        return false;
    memcpy(garment->rest, garment->shown.uvs, 2 * corners * sizeof *garment->rest);
    for (size_t seam = 0; seam < garment->shown.seam_count; seam++)
        gather_seam(&gathering, seam);
    for (size_t i = 0; i < made->elastic_count; i++)
        gather(&gathering, made->elastic[i].ends, made->elastic[i].length, true);
    for (size_t i = 0; i < corners; i++)
        if (gathering.lengths[i] > 0)
            narrow(garment->rest + 2 * (i - i % 3), i % 3, gathering.lengths[i]);
    return true;
}

static double side_length(const double *panels, int side)
{
    size_t first = (size_t)(side - side % 3);
    return v3_distance(flat_at(panels, first + (side + 1) % 3),
                       flat_at(panels, first + (side + 2) % 3));
}

bool tl_gather_panels(const tulle_object_def *mesh, double *panels)
{
    const double rounding = 1e-4; /* of a length, in a file's UVs */
    struct pool pool = {0};
    struct faces faces = {0, (int)mesh->vertex_count, TAKE(&pool, int, 3 * mesh->triangle_count)};
    double **corners = TAKE(&pool, double *, mesh->triangle_count);
    double *lengths = TAKE(&pool, double, 3 * mesh->triangle_count);
    for (size_t t = 0; !pool.failed && t < mesh->triangle_count; t++) {
        const uint32_t *triangle = mesh->triangles + 3 * t;
        bool is_whole = true;
        for (int k = 0, side = 3 * faces.count; k < 3; k++, side++) {
            faces.corners[side] = (int)triangle[k];
            lengths[side] = side_length(panels + 6 * t, k);
            is_whole &= triangle[k] != triangle[(k + 1) % 3] && lengths[side] > 0;
        }
        corners[faces.count] = panels + 6 * t;
        faces.count += is_whole;
    }
    struct edge_table edges;
    bool listed = !pool.failed && tl_edges_find(&pool, &faces, &edges);
    for (int side = 0; listed && side < 3 * faces.count; side++) {
        int edge = edges.of_side[side];
        double shortest = lengths[side];
        for (int i = 0; i < bucket_size(&edges.sides, edge); i++)
            shortest = fmin(shortest, lengths[bucket_items(&edges.sides, edge)[i]]);
        if (shortest < (1 - rounding) * lengths[side])
            narrow(corners[side / 3], (size_t)side % 3, shortest);
    }
    tl_pool_free(&pool);
    return listed;
}
