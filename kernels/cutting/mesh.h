/* Adjacency and geometric predicates for cutting. The predicates work in integers on fixed-point
 * coordinates, so that every device makes the same decisions. */
#ifndef TL_KERNELS_CUTTING_MESH_H
#define TL_KERNELS_CUTTING_MESH_H

#include "kernels/cutting/fixed_point.h"
#include "kernels/launch/work.h"

/* Within this many units, about a thousandth of a cell, a vertex lies exactly in the plane. */
#define CUT_PLANE_TOLERANCE 3

/* A value of `cut_near`: a moving disc that removes has passed this vertex, and its leading edge is
 * in none of the vertex's elements. */
#define CUT_PASSED 2

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare their counters */
#define FOR_RING(entry, vertex)                                                                    \
    for (int entry = arrays->cut_ring_start[vertex]; entry < arrays->cut_ring_start[(vertex) + 1]; \
         entry++)
#define FOR_CORNERS(k) for (int k = 0; k < arrays->cut_job->corners; k++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Converts metres to fixed point through a float, so that the reference rounds as a device does. */
INLINE long cut_to_fixed(const struct arrays *arrays, scalar length)
{
    float units = (float)length * arrays->cut_job->scale;
    return units > -2e11f && units < 2e11f ? (long)units : (long)2e11f;
}

INLINE GLOBAL const int *cut_corners(const struct arrays *arrays, int element)
{
    return arrays->cut_element + 4 * (size_t)element;
}

INLINE int cut_corner_of(GLOBAL const int *corners, int node)
{
    return corners[0] == node   ? 0
           : corners[1] == node ? 1
           : corners[2] == node ? 2
           : corners[3] == node ? 3
                                : -1;
}

/* A triangle's padding counts as a shared corner, so that one rule serves both kinds. */
INLINE bool cut_share_a_face(GLOBAL const int *one, GLOBAL const int *other)
{
    int shared = 0;
    for (int k = 0; k < 4; k++)
        shared += (one[k] == other[0]) | (one[k] == other[1]) | (one[k] == other[2]) |
                  (one[k] == other[3]);
    return shared >= 3;
}

/* The first other element on the face opposite a corner, or -1. */
INLINE int cut_neighbour(const struct arrays *arrays, int element, int corner)
{
    GLOBAL const int *own = cut_corners(arrays, element);
    FOR_RING (entry, own[corner == 0]) {
        GLOBAL const int *other = cut_corners(arrays, arrays->cut_ring[entry]);
        if (cut_corner_of(other, own[corner]) < 0 && cut_share_a_face(own, other))
            return arrays->cut_ring[entry];
    }
    return -1;
}

INLINE bool cut_is_near(const struct arrays *arrays, int element)
{
    GLOBAL const int *corners = cut_corners(arrays, element);
    FOR_CORNERS (k) {
        if (corners[k] < 0 || !arrays->cut_near[corners[k]])
            return false;
    }
    return true;
}

INLINE bool cut_within_rim(const struct arrays *arrays, fixed3 point)
{
    long radius = arrays->cut_job->radius;
    return (long)point.x * point.x + (long)point.y * point.y < radius * radius;
}

/* Extremes over a vertex's edges and neighbours. */
struct cut_neighbourhood {
    long shortest, longest; /* squared edge lengths */
    long deepest;           /* the furthest from the cut on its own side, itself included */
    long opposite;          /* the furthest on the other side */
};

INLINE struct cut_neighbourhood cut_no_neighbours(int height)
{
    struct cut_neighbourhood around = {(long)CUT_MAX_COORDINATE * CUT_MAX_COORDINATE, 0,
                                       long_abs(height), 0};
    return around;
}

/* `depth` is the neighbour's distance from the cut, and is positive on the vertex's own side. */
INLINE void cut_add_neighbour(struct cut_neighbourhood *around, fixed3 edge, long depth)
{
    long length = fixed3_dot(edge, edge);
    around->shortest = length < around->shortest ? length : around->shortest;
    around->longest = length > around->longest ? length : around->longest;
    around->deepest = depth > around->deepest ? depth : around->deepest;
    around->opposite = -depth > around->opposite ? -depth : around->opposite;
}

/* Whether a split snaps a vertex that is `height` from the cut. */
INLINE bool cut_is_close(const struct arrays *arrays, struct cut_neighbourhood around, long height)
{
    /* The squared local edge length: the cell, which no cut changes, clamped to this vertex's
     * edges. */
    long cell = arrays->cut_job->cell;
    long size = long_clamp(cell * cell, around.shortest, around.longest);
    bool close = height * height <= size / 25 || 7 * height <= around.opposite;
    /* Only a thin layer would be cut off here, such as the roughness of an earlier cut. */
    bool shallow = around.deepest * around.deepest <= size / 8;
    return close || shallow;
}

/* The weight, from an opening vertex, at which its edge to one beyond a blade's path leaves that
 * path. */
INLINE int sweep_trim_weight(const struct arrays *arrays, int inner, int outer)
{
    GLOBAL const struct cut_job *job = arrays->cut_job;
    fixed3 beside = arrays->sweep_vertex[outer].beside,
           edge = fixed3_sub(arrays->sweep_vertex[outer].place, arrays->sweep_vertex[inner].place);
    long span = fixed3_dot(edge, beside);
    long leaves = span > 0 ? CUT_WEIGHT_ONE - cut_fraction(fixed3_dot(beside, beside), span) : 0;
    long least = cut_fraction(job->least_depth, long_sqrt(fixed3_dot(edge, edge)));
    return (int)long_clamp(leaves > least ? leaves : least, arrays->cut_point[outer].x,
                           CUT_WEIGHT_ONE);
}

/* The weight at which the cut crosses an edge whose ends lie on opposite sides. */
INLINE int cut_weight(const struct arrays *arrays, int from, int to)
{
    long height = arrays->cut_point[from].z;
    if (arrays->cut_job->rule == RULE_TRIM)
        return height > 0 ? sweep_trim_weight(arrays, from, to)
                          : CUT_WEIGHT_ONE - sweep_trim_weight(arrays, to, from);
    return (int)cut_fraction(long_abs(height), long_abs(height - arrays->cut_point[to].z));
}

INLINE fixed3 cut_crossing(const struct arrays *arrays, int from, int to)
{
    return cut_lerp(arrays->cut_point[from], arrays->cut_point[to], cut_weight(arrays, from, to));
}

/* Whether a blade has swept a vertex of the wound, which has not opened there yet. */
INLINE bool sweep_is_due(const struct arrays *arrays, int v)
{
    int flags = arrays->sweep_vertex[v].mark.flags;
    return arrays->cut_side[v] == 0 && (flags & MARK_SWEPT) && (flags & MARK_CORE);
}

/* Whether a blade cuts the face that two elements share. */
INLINE bool sweep_parts(const struct arrays *arrays, int one, int other)
{
    bool opens = false;
    FOR_CORNERS (k) {
        int v = cut_corners(arrays, one)[k];
        opens |= arrays->sweep_vertex[v].opens && cut_corner_of(cut_corners(arrays, other), v) >= 0;
    }
    return opens && (arrays->cut_piece_side[one] < 0) != (arrays->cut_piece_side[other] < 0);
}

/* Whether the edge belongs to an element that a blade has reached. */
INLINE bool sweep_reaches_edge(const struct arrays *arrays, int low, int high)
{
    FOR_RING (entry, low) {
        int element = arrays->cut_ring[entry];
        if (arrays->sweep_flag[element] && cut_corner_of(cut_corners(arrays, element), high) >= 0)
            return true;
    }
    return false;
}

INLINE bool cut_subdivides(const struct arrays *arrays)
{
    int rule = arrays->cut_job->rule;
    return rule == RULE_SPLIT || rule == RULE_SWEEP || rule == RULE_TRIM;
}

OUTLINE bool cut_divides_crossing(const struct arrays *arrays, int low, int high)
{
    if (arrays->cut_job->rule == RULE_SPLIT)
        return cut_within_rim(arrays, cut_crossing(arrays, low, high));
    if (arrays->cut_job->rule == RULE_SWEEP)
        return sweep_reaches_edge(arrays, low, high);
    bool opens = arrays->cut_side[low] > 0;
    return sweep_trim_weight(arrays, opens ? low : high, opens ? high : low) <=
           CUT_WEIGHT_ONE * 4 / 5;
}

/* Whether the edge gets a new vertex. Every element that has the edge finds the same. */
INLINE bool cut_divides(const struct arrays *arrays, int low, int high)
{
    return low < high && arrays->cut_side[low] * arrays->cut_side[high] < 0 &&
           cut_subdivides(arrays) && arrays->cut_near[low] && arrays->cut_near[high] &&
           cut_divides_crossing(arrays, low, high);
}

/* The start of a prefix sum in `cut_offset`. Each has one entry more than it has counts. */
INLINE GLOBAL int *cut_offsets(const struct arrays *arrays, int scan)
{
    return arrays->cut_offset + (scan > CUT_COUNT_EDGES ? arrays->cut_job->vertices + 1 : 0) +
           (scan > CUT_COUNT_PIECES ? arrays->cut_job->elements + 1 : 0);
}

/* Under RULE_REMOVE, a side of 1 marks an element for deletion. */
INLINE bool cut_removes(const struct arrays *arrays, int element)
{
    return arrays->cut_job->rule == RULE_REMOVE &&
           arrays->cut_side[arrays->cut_job->vertices + element];
}

#endif
