/* An implicit BVH over all clusters, in the solver's order, which is spatially coherent. Node n of
 * level l covers the clusters from n·8^l to before (n + 1)·8^l, so traversal needs no stack. */
#ifndef TL_KERNELS_YIELD_BVH_H
#define TL_KERNELS_YIELD_BVH_H

#include "kernels/yield/gaps.h"

/* How far a side can come back in one interval, in m. */
INLINE scalar recovery(const struct launch *launch)
{
    return RECOVERY_SPEED * launch->yield.seconds;
}

/* A box is its low and its high corner. Their w holds, for a collider's leaf, these lengths in m.
 */
#define LEAF_DEPTH(box) ((box)[0].w) /* the most that it can yield */
#define LEAF_LONGEST_EDGE(box) ((box)[1].w)

INLINE GLOBAL scalar4 *yield_box_of(const struct arrays *arrays, const struct launch *launch,
                                    int level, int node)
{
    return arrays->yield_box +
           2 * (size_t)(YIELD_FIRST_NODE(launch->collision.cluster_count, level) + node);
}

INLINE bool yield_boxes_overlap(GLOBAL const scalar4 *one, GLOBAL const scalar4 *other)
{
    return one[0].x <= other[1].x && other[0].x <= one[1].x && one[0].y <= other[1].y &&
           other[0].y <= one[1].y && one[0].z <= other[1].z && other[0].z <= one[1].z;
}

INLINE vec3 splat_of(scalar4 item)
{
    return vec3_splat(item.x, item.y, item.z);
}

INLINE mask reaches_box(vec3 point, real reach, GLOBAL const scalar4 *box)
{
    real zero = (real)0.0f;
    vec3 outside = vec(real_max(real_max(box[0].x - point.x, point.x - box[1].x), zero),
                       real_max(real_max(box[0].y - point.y, point.y - box[1].y), zero),
                       real_max(real_max(box[0].z - point.z, point.z - box[1].z), zero));
    return vec3_dot(outside, outside) <= reach * reach;
}

/* The first cluster from `leaf` on whose box overlaps `box`, or `end` or more if there is none. */
INLINE int next_overlap(const struct arrays *arrays, const struct launch *launch,
                        GLOBAL const scalar4 *box, int leaf, int end)
{
    int level = 0;
    while (leaf < end) {
        int shift = YIELD_BVH_SHIFT * level;
        if (!yield_boxes_overlap(box, yield_box_of(arrays, launch, level, leaf >> shift))) {
            leaf += 1 << shift;
            while (level + 1 < YIELD_BVH_LEVELS &&
                   (leaf & ((1 << YIELD_BVH_SHIFT * (level + 1)) - 1)) == 0)
                level++;
        } else if (level-- == 0) {
            break;
        }
    }
    return leaf;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name being declared */
#define FOR_OVERLAPS(leaf, box, first, end)                                                        \
    for (int leaf = (first)-1; (leaf = next_overlap(arrays, launch, box, leaf + 1, end)) < (end);)
/* NOLINTEND(bugprone-macro-parentheses) */

INLINE GLOBAL const int *cluster_field(const struct arrays *arrays, int cluster, int field)
{
    return arrays->cluster_indices + ((size_t)cluster * CLUSTER_FIELDS + field) * BLOCK;
}

/* A row of `skin_plane`, for a cluster's vertices from `slot` on. */
INLINE GLOBAL scalar4 *skin_plane_row(const struct arrays *arrays, int slot, int row)
{
    return arrays->skin_plane + BLOCK_INDEX(slot, row, SKIN_PLANE_ROWS);
}

/* An analytic shape in the interval's last substep. */
INLINE GLOBAL const scalar4 *last_shape(const struct arrays *arrays, const struct launch *launch,
                                        int s)
{
    return arrays->shape +
           ((size_t)(launch->yield.end_substep - 1) * launch->collision.shape_count + s) *
               SHAPE_ROWS;
}

/* Colliders' particles, as indices of the domain COLLIDER_PARTICLES. */
INLINE lane_index among_colliders(const struct launch *launch, lane_int particles)
{
    return lane_index_from(particles - launch->body_particles);
}

#endif
