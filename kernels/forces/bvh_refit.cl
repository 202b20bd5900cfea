/* Refits the field sources' BVHs bottom-up, one level in each launch (van den Bergen 1997,
 * "Efficient Collision Detection of Complex Deformable Models using AABB Trees"). A leaf's box
 * bounds its particles' extrapolated positions, and a node's box is the union of its children's.
 * The tree of bvh.h is fixed, and is never rebuilt. */
#ifndef TL_KERNELS_FORCES_BVH_REFIT_CL
#define TL_KERNELS_FORCES_BVH_REFIT_CL

#include "kernels/forces/bvh.h"

/* A share of a leaf's diagonal. Without a margin, the slab test would miss the box of a flat
 * surface. */
#define BVH_MARGIN 0.002f

INLINE void grow_bvh_box(scalar4 *box, scalar4 point, scalar slack)
{
    box[0] = SCALAR4(fmin(box[0].x, point.x - slack), fmin(box[0].y, point.y - slack),
                     fmin(box[0].z, point.z - slack), 0.0f);
    box[1] = SCALAR4(fmax(box[1].x, point.x + slack), fmax(box[1].y, point.y + slack),
                     fmax(box[1].z, point.z + slack), 0.0f);
}

INLINE void refit_bvh_leaf(const struct arrays *arrays, const struct launch *launch,
                           GLOBAL const struct field_source *source, int leaf, scalar4 *box)
{
    int count = source->is_points ? min((int)BLOCK, source->count - leaf * BLOCK) : 3 * BLOCK;
    for (int k = 0; k < count; k++) {
        int particle = source->is_points
                           ? source->first + leaf * BLOCK + k
                           : corner_in_cluster(arrays, source->first + leaf, k % BLOCK, k / BLOCK);
        grow_bvh_box(box, extrapolated_position(arrays, launch, particle), 0.0f);
    }
    scalar4 low = box[0], high = box[1], diagonal = madd4(high, low, -1.0f);
    scalar margin = BVH_MARGIN * sqrt(dot3(diagonal, diagonal));
    grow_bvh_box(box, low, margin);
    grow_bvh_box(box, high, margin);
}

INLINE void refit_bvh_node(const struct arrays *arrays, GLOBAL const struct field_source *source,
                           int level, int node, scalar4 *box)
{
    int end = min((node + 1) << BVH_SHIFT, bvh_nodes_at_level(source->leaves, level - 1));
    for (int child = node << BVH_SHIFT; child < end; child++) {
        grow_bvh_box(box, bvh_box(arrays, source, level - 1, child)[0], 0.0f);
        grow_bvh_box(box, bvh_box(arrays, source, level - 1, child)[1], 0.0f);
    }
}

KERNEL(refit_sources)
{
    int level = launch->forces.bvh_level;
    for (int e = 0; e < arrays->force_settings->field_sources; e++) {
        GLOBAL const struct field_source *source = arrays->field_source + e;
        FOR_EACH (node, bvh_nodes_at_level(source->leaves, level)) {
            scalar4 box[2] = {SCALAR4(UNBOUNDED_RANGE, UNBOUNDED_RANGE, UNBOUNDED_RANGE, 0.0f),
                              SCALAR4(-UNBOUNDED_RANGE, -UNBOUNDED_RANGE, -UNBOUNDED_RANGE, 0.0f)};
            if (level == 0)
                refit_bvh_leaf(arrays, launch, source, node, box);
            else
                refit_bvh_node(arrays, source, level, node, box);
            bvh_box(arrays, source, level, node)[0] = box[0];
            bvh_box(arrays, source, level, node)[1] = box[1];
        }
    }
}

#endif
