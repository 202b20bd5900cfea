/* Vertex duplication, which opens the cut. The pieces around a node form a graph, with a link for
 * each shared face that is not cut. A flood fill finds its connected components, and each
 * after the first gets a copy of the node. A node writes only its own corners' entries, so the
 * nodes run in parallel without atomics. */
#ifndef TL_KERNELS_CUTTING_VERTEX_DUPLICATION_CL
#define TL_KERNELS_CUTTING_VERTEX_DUPLICATION_CL

#include "kernels/cutting/mesh.h"

INLINE bool cut_is_on_disc(const struct arrays *arrays, int node)
{
    return node >= arrays->cut_job->vertices ||
           (arrays->cut_near[node] && arrays->cut_side[node] == 0 &&
            cut_within_rim(arrays, arrays->cut_point[node]));
}

INLINE bool cut_may_duplicate(const struct arrays *arrays, int node)
{
    if (arrays->cut_job->rule == RULE_OPEN)
        return arrays->cut_near[node] && arrays->cut_side[node] == 0;
    if (arrays->cut_job->rule != RULE_REMOVE)
        return cut_is_on_disc(arrays, node);
    if (!arrays->cut_near[node])
        return false;
    FOR_RING (entry, node) {
        if (cut_removes(arrays, arrays->cut_ring[entry]))
            return true;
    }
    return false;
}

/* Whether two pieces share a face that is not cut. A piece in the plane with no side counts as
 * above. */
INLINE bool cut_stay_joined(const struct arrays *arrays, int one, int other)
{
    GLOBAL const int *first = arrays->cut_piece + 4 * (size_t)one;
    GLOBAL const int *second = arrays->cut_piece + 4 * (size_t)other;
    if (!cut_share_a_face(first, second))
        return false;
    if (arrays->cut_job->rule == RULE_OPEN)
        return !sweep_parts(arrays, one, other) || arrays->sweep_flag[one] ||
               arrays->sweep_flag[other];
    if ((arrays->cut_piece_side[one] < 0) == (arrays->cut_piece_side[other] < 0))
        return true;
    FOR_CORNERS (k) {
        if (cut_corner_of(second, first[k]) >= 0 && !cut_is_on_disc(arrays, first[k]))
            return true;
    }
    return false;
}

/* Links the pieces' corners at a node into a list, and returns the first, or -1. */
INLINE int cut_link_corners(const struct arrays *arrays, int node)
{
    GLOBAL const int *first = cut_offsets(arrays, CUT_COUNT_PIECES);
    int vertices = arrays->cut_job->vertices, head = -1;
    int v = node < vertices ? node : arrays->cut_vertex_parents[node - vertices].from;
    FOR_RING (entry, v) {
        int element = arrays->cut_ring[entry];
        for (int piece = first[element]; piece < first[element + 1]; piece++) {
            int k = cut_corner_of(arrays->cut_piece + 4 * (size_t)piece, node);
            if (k >= 0) {
                arrays->cut_next[4 * piece + k] = head;
                head = 4 * piece + k;
            }
        }
    }
    return head;
}

/* Removes the first corner's connected component from a list, gives it the copy number `copy`, and
 * returns the rest of the list. */
INLINE int cut_take_component(const struct arrays *arrays, int head, int copy)
{
    int left = arrays->cut_next[head], pending = head;
    arrays->cut_next[head] = -1;
    while (pending >= 0) {
        int member = pending, kept = -1;
        pending = arrays->cut_next[member];
        arrays->cut_copy[member] = copy;
        while (left >= 0) {
            int corner = left;
            left = arrays->cut_next[corner];
            bool joins = cut_stay_joined(arrays, member / 4, corner / 4);
            arrays->cut_next[corner] = joins ? pending : kept;
            pending = joins ? corner : pending;
            kept = joins ? kept : corner;
        }
        left = kept;
    }
    return left;
}

KERNEL(cut_count_copies)
{
    (void)launch;
    FOR_EACH (node, arrays->cut_job->vertices + arrays->cut_counters[CUT_COUNT_EDGES]) {
        int components = 0,
            head = cut_may_duplicate(arrays, node) ? cut_link_corners(arrays, node) : -1;
        while (head >= 0)
            head = cut_take_component(arrays, head, components++);
        cut_offsets(arrays, CUT_COUNT_COPIES)[node] = max(components - 1, 0);
    }
}

/* Records each copy's parent, and points the pieces' corners at their copies. */
KERNEL(cut_renumber)
{
    (void)launch;
    GLOBAL const int *first = cut_offsets(arrays, CUT_COUNT_COPIES);
    int edges = arrays->cut_counters[CUT_COUNT_EDGES], nodes = arrays->cut_job->vertices + edges;
    FOR_EACH (node, nodes) {
        for (int copy = first[node]; copy < first[node + 1]; copy++)
            arrays->cut_vertex_parents[edges + copy] = (struct cut_vertex_parents){node, node, 0};
    }
    FOR_EACH (corner, 4 * arrays->cut_counters[CUT_COUNT_PIECES]) {
        if (arrays->cut_copy[corner] > 0)
            arrays->cut_piece[corner] =
                nodes + first[arrays->cut_piece[corner]] + arrays->cut_copy[corner] - 1;
    }
}

#endif
