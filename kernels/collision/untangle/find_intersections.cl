/* Discrete intersection tests: finds edges that pass through triangles, and the gradient of the
 * intersection contour's length at each. The same kernel runs the tests of depenetration.h.
 *
 * After Volino and Magnenat-Thalmann 2006, "Resolving Surface Collisions through Intersection
 * Contour Minimization". For an edge E through a triangle of normal N, with R the unit direction in
 * which the contour leaves the edge into each face beside it, the contour shortens as the edge
 * moves along
 *
 *     G = sum(R - N (E . R) / (E . N))
 *
 * Two changes are made: the term along N is bounded, and a bias is added near borders.
 * contour_minimisation.cl sums G along each contour. */
#ifndef TL_KERNELS_COLLISION_UNTANGLE_FIND_INTERSECTIONS_CL
#define TL_KERNELS_COLLISION_UNTANGLE_FIND_INTERSECTIONS_CL

#define MANY_REGISTERS
#define RARELY_RUN
#include "kernels/collision/untangle/depenetration.h"
#include "kernels/collision/untangle/piercing.h"

/* Between two searches an intersection moves by this many local edge lengths, but no faster than
 * UNTANGLE_SPEED m/s. "crossover_push" scales both. */
#define UNTANGLE_STEP 0.25f
#define UNTANGLE_SPEED 0.1f

/* G of the equation above. Its part along the normal is limited to twice the length of sum(R), so
 * that a few edges that graze the triangle do not dominate their contour. */
INLINE vec3 contour_gradient(const struct arrays *arrays,
                             const struct intersection_lanes *intersection, vec3 edge, vec3 normal)
{
    vec3 contour = vec3_splat(0, 0, 0);
    real through = vec3_dot(edge, normal);
    FOR_UNROLLED (side, 2) {
        lane_index opposites = edge_lane_index(arrays, intersection->row, CLUSTER_OPPOSITE + side);
        vec3 opposite =
            vec3_sub(gather(arrays->position, &opposites).v, intersection->position[0].v);
        contour = vec3_add(contour, vec3_normalize(vec3_madd(
                                        opposite, edge, -vec3_dot(opposite, normal) / through)));
    }
    real size = vec3_length(contour);
    return vec3_madd(
        contour, normal,
        -real_max(-2.0f * size, real_min(2.0f * size, vec3_dot(edge, contour) / through)));
}

/* Sliding does not shorten the contour of a hem that pokes through a sheet. So near a border the
 * edge is also drawn back toward the rest of its mesh. */
INLINE vec3 border_bias(const struct arrays *arrays, const struct intersection_lanes *intersection,
                        vec3 edge, vec3 normal)
{
    /* PARTICLE_BORDER_HOPS, for each lane. */
    GLOBAL const int *hops = (GLOBAL const int *)arrays->particle_info + 2;
    real from = TO_REAL(gather_ints(hops, &intersection->indices[0], 4)),
         to = TO_REAL(gather_ints(hops, &intersection->indices[1], 4));
    real inward = 0.5f * (to - from) / (1.0f + real_min(from, to));
    return vec3_scale(normal, vec3_dot(edge, normal) < 0.0f ? -inward : inward);
}

OUTLINE void test_edges(const struct arrays *arrays, const struct launch *launch,
                        struct candidates *queue)
{
    struct intersection_lanes intersection;
    load_candidates(arrays, launch, queue, true, &intersection);
    vec3 point[5];
    FOR_UNROLLED (k, 5)
        point[k] = intersection.position[k].v;
    struct piercing piercing = piercing_of(point);
    intersection.live = intersection.live & piercing.is_through;
    if (!bits_of(intersection.live))
        return;

    atomic_add(&SUBSTEP_COUNTERS(launch->collision.counters_row)->edge_intersections,
               COUNT_BITS(bits_of(intersection.live)));
    real first = material_object(gather(arrays->contact_material, &intersection.indices[0])),
         second = material_object(gather(arrays->contact_material, &intersection.indices[2]));
    mask both_free = (INVERSE_MASS(intersection.position[0]) > 0.0f) &
                     (INVERSE_MASS(intersection.position[2]) > 0.0f);
    real bias = both_free ? layer_bias(arrays, first, second) : (real)0.0f;
    real length = finer_edge(arrays, launch, intersection.indices, intersection.indices + 2);
    vec3 edge = vec3_sub(point[1], point[0]), normal = piercing.normal;
    real through = vec3_dot(edge, normal), from = -piercing.place.x * through, to = from + through;
    real step = real_min(UNTANGLE_STEP * length / (scalar)launch->collision.rebuild_interval,
                         (real)(UNTANGLE_SPEED * launch->island.dt));
    vec4 rows[INTERSECTION_ROWS];
    rows[INTERSECTION_PLACE] = vec4_of(piercing.place, 1.5f * length);
    rows[INTERSECTION_DIRECTION] =
        vec4_of(vec3_add(contour_gradient(arrays, &intersection, edge, normal),
                         border_bias(arrays, &intersection, edge, normal)),
                bias);
    real shallowness = 1.0f / (real_min(real_abs(from), real_abs(to)) / length + 0.05f);
    rows[INTERSECTION_EXIT] =
        vec4_of(vec3_scale(normal, from + to < 0.0f ? -shallowness : shallowness), (real)0.0f);
    /* Each side moves by the other side's "crossover_push". */
    rows[INTERSECTION_SPEED] = vec4_of(
        vec(step * gather_object_settings(arrays, second).crossover_push * layer_share(bias),
            step * gather_object_settings(arrays, first).crossover_push * layer_share(-bias),
            (real)0.0f),
        (real)0.0f);
    list_intersections(arrays, launch, &intersection, (lane_int)CAUSE_EDGE, rows);
}

INLINE void test_candidates(const struct arrays *arrays, const struct launch *launch, bool edges,
                            struct candidates *queue)
{
    if (edges)
        test_edges(arrays, launch, queue);
    else
        test_vertices(arrays, launch, queue);
}

INLINE void queue_blocks(const struct arrays *arrays, const struct launch *launch,
                         struct block_test test, int row_cluster, struct candidates *queue)
{
    FOR_EACH_MEMBER (row, test.row_set) {
        FOR_EACH_MEMBER (column, overlapping_columns(&test, (int)row)) {
            queue->row[queue->count] = row_cluster * 2 * BLOCK + (int)row;
            queue->face[queue->count++] = test.column_cluster * BLOCK + (int)column;
            if (queue->count == LANES)
                test_candidates(arrays, launch, test.first_row != LEAF_VERTICES * BLOCK, queue);
        }
    }
}

KERNEL(find_intersections)
{
    if (!search_is_due(arrays, launch))
        return;
    struct candidates queues[2]; /* of vertices, and of edges */
    queues[0].count = queues[1].count = 0;
    int count = min(SUBSTEP_COUNTERS(launch->collision.counters_row)->cluster_pairs,
                    launch->collision.cluster_pair_capacity);
    struct loaded_pair loaded;
    loaded.held = -1;
    for (int cluster_pair = next_cluster_pair(arrays, -1); cluster_pair < count;
         cluster_pair = next_cluster_pair(arrays, cluster_pair)) {
        const int *clusters = loaded.clusters;
        int modes[2];
        bool meet = load_cluster_pair(arrays, launch, cluster_pair, &loaded);
        collide_modes(arrays, clusters, modes);
        for (int turn = 0; meet && turn < (clusters[0] == clusters[1] ? 2 : 4); turn++) {
            int side = turn / 2, edges = turn % 2;
            int own = cluster_object(arrays, clusters[side]),
                other = cluster_object(arrays, clusters[1 - side]);
            bool wanted = edges ? launch->collision.search_pass == 0 && modes[0] == MODE_FACE &&
                                      modes[1] == MODE_FACE &&
                                      objects_collide(arrays, launch, own, other)
                                : depenetrates(arrays, launch, own, other);
            if (wanted)
                queue_blocks(arrays, launch,
                             block_test_of(arrays, &loaded, side,
                                           edges ? LEAF_EDGES : LEAF_VERTICES, LEAF_TRIANGLES),
                             clusters[side], queues + edges);
        }
    }
    for (int edges = 0; edges < 2; edges++) {
        if (queues[edges].count)
            test_candidates(arrays, launch, edges, queues + edges);
    }
    empty_buckets(arrays, launch);
}

#endif
