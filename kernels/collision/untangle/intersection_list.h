/* Loading edge-triangle and vertex-triangle candidates into SIMD lanes, and listing the
 * intersections among them. Each has five particles: an edge's endpoints, or one vertex twice, and
 * a triangle's corners. */
#ifndef TL_KERNELS_COLLISION_UNTANGLE_INTERSECTION_LIST_H
#define TL_KERNELS_COLLISION_UNTANGLE_INTERSECTION_LIST_H

#include "kernels/collision/broad_phase/leaf_boxes.h"
#include "kernels/collision/union_find.h"

/* Candidates that wait to fill the lanes. A row is an edge or a vertex, as its cluster * 2 * BLOCK
 * + its place there, and a face is a triangle, as its cluster * BLOCK + its place. */
struct candidates {
    int count;
    int row[LANES], face[LANES];
};

struct intersection_lanes {
    lane_index indices[5];
    vec4 position[5], material[2]; /* the material of each side's first particle */
    lane_int row, face;
    mask live;
};

OUTLINE lane_index cluster_lane_index(const struct arrays *arrays, lane_int cluster, lane_int field,
                                      lane_int lane)
{
    lane_index places = lane_index_from((cluster * CLUSTER_FIELDS + field) * BLOCK + lane);
    return lane_index_from(gather_ints(arrays->cluster_indices, &places, 1));
}

/* One endpoint or opposite vertex of each row's edge. */
INLINE lane_index edge_lane_index(const struct arrays *arrays, lane_int row, int field)
{
    return cluster_lane_index(arrays, row / (2 * BLOCK), field + 2 * (row / BLOCK & 1),
                              row & (BLOCK - 1));
}

OUTLINE void load_candidates(const struct arrays *arrays, const struct launch *launch,
                             struct candidates *queue, bool edges,
                             struct intersection_lanes *intersection)
{
    for (int lane = queue->count; lane < LANES; lane++) {
        queue->row[lane] = queue->row[0];
        queue->face[lane] = queue->face[0];
    }
    intersection->row = LOAD(queue->row);
    intersection->face = LOAD(queue->face);
    FOR_UNROLLED (k, 5) {
        if (k < 2)
            intersection->indices[k] = edge_lane_index(arrays, intersection->row,
                                                       edges ? CLUSTER_END + k : CLUSTER_VERTEX);
        else
            intersection->indices[k] = cluster_lane_index(arrays, intersection->face / BLOCK,
                                                          (lane_int)(CLUSTER_CORNER + k - 2),
                                                          intersection->face & (BLOCK - 1));
        intersection->position[k] = gather(arrays->position, &intersection->indices[k]);
    }
    intersection->live =
        first_lanes(queue->count) & !sides_excluded(arrays, launch, intersection->indices, 2, 5);
    queue->count = 0;
}

/* The edge's endpoints lie along one side of a contour, and the triangle's corners along the other.
 */
INLINE void join_contour_sides(const struct arrays *arrays, GLOBAL const int *indices)
{
    join_sets(arrays->intersection_mark + MARK_CONTOUR_SIDE, MARK_FIELDS, indices, 2);
    join_sets(arrays->intersection_mark + MARK_CONTOUR_SIDE, MARK_FIELDS, indices + 2, 3);
}

OUTLINE void list_intersections(const struct arrays *arrays, const struct launch *launch,
                                const struct intersection_lanes *intersection, lane_int cause,
                                const vec4 *rows)
{
    unsigned bits = bits_of(intersection->live);
    int place = atomic_add(&SUBSTEP_COUNTERS(launch->collision.counters_row)->intersections,
                           COUNT_BITS(bits));
    lane_index causes = lane_index_from(cause);
    scalar4 values[INTERSECTION_ROWS][LANES];
    FOR_UNROLLED (row, INTERSECTION_ROWS)
        out_of_lanes(rows[row], values[row]);
    FOR_EACH_BIT (lane, bits) {
        if (place >= launch->collision.intersection_capacity)
            return;
        FOR_UNROLLED (k, 6)
            arrays->intersection_indices[(size_t)place * 6 + k] =
                (int)(k < 5 ? intersection->indices[k % 5].lane[lane] : causes.lane[lane]);
        FOR_UNROLLED (row, INTERSECTION_ROWS)
            arrays->intersection[(size_t)place * INTERSECTION_ROWS + row] = values[row][lane];
        if (causes.lane[lane] == CAUSE_EDGE)
            join_contour_sides(arrays, arrays->intersection_indices + (size_t)place * 6);
        place++;
    }
}

#endif
