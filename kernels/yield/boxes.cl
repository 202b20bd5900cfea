/* Fits the BVH of bvh.h. A body's leaf bounds its motion over the interval. A collider's leaf
 * bounds the stretch of each particle's inward line on which it may meet another collider. */
#ifndef TL_KERNELS_YIELD_BOXES_CL
#define TL_KERNELS_YIELD_BOXES_CL

#include "kernels/yield/bvh.h"

struct lane_box {
    vec3 low, high;
};

INLINE struct lane_box empty_lane_box(void)
{
    struct lane_box box = {vec3_splat(HUGE_LENGTH, HUGE_LENGTH, HUGE_LENGTH),
                           vec3_splat(-HUGE_LENGTH, -HUGE_LENGTH, -HUGE_LENGTH)};
    return box;
}

INLINE void grow_lane_box(struct lane_box *box, vec3 point, real margin)
{
    box->low = vec(real_min(box->low.x, point.x - margin), real_min(box->low.y, point.y - margin),
                   real_min(box->low.z, point.z - margin));
    box->high =
        vec(real_max(box->high.x, point.x + margin), real_max(box->high.y, point.y + margin),
            real_max(box->high.z, point.z + margin));
}

INLINE scalar4 lowest_corner(const struct lane_box *box, scalar fourth)
{
    return SCALAR4(min_over_lanes(box->low.x), min_over_lanes(box->low.y),
                   min_over_lanes(box->low.z), fourth);
}

INLINE scalar4 highest_corner(const struct lane_box *box, scalar fourth)
{
    return SCALAR4(-min_over_lanes(-box->high.x), -min_over_lanes(-box->high.y),
                   -min_over_lanes(-box->high.z), fourth);
}

INLINE void fit_body_leaf(const struct arrays *arrays, const struct launch *launch, int cluster)
{
    struct lane_box box = empty_lane_box();
    for (int k = 0; k < 3 * BLOCK; k += LANES) {
        lane_index corners = lane_index_at(cluster_field(arrays, cluster, CLUSTER_CORNER) + k);
        vec3 point = gather(arrays->position, &corners).v;
        real radius = material_radius(gather(arrays->contact_material, &corners));
        grow_lane_box(&box, point, radius);
        grow_lane_box(
            &box,
            vec3_madd(point, gather(arrays->velocity, &corners).v, (real)launch->yield.seconds),
            radius);
    }
    GLOBAL scalar4 *leaf = yield_box_of(arrays, launch, 0, cluster);
    leaf[0] = lowest_corner(&box, 0.0f);
    leaf[1] = highest_corner(&box, 0.0f);
}

INLINE void fit_collider_leaf(const struct arrays *arrays, const struct launch *launch, int cluster)
{
    struct lane_box box = empty_lane_box(), directions = empty_lane_box();
    real longest = (real)0.0f, spread = longest, deepest = longest;
    for (int lane = 0; lane < BLOCK; lane += LANES) {
        vec3 points[3];
        FOR_UNROLLED (k, 3) {
            GLOBAL const int *corners = cluster_field(arrays, cluster, CLUSTER_CORNER + k) + lane;
            lane_index own = among_colliders(launch, LOAD(corners));
            vec4 point = gather(arrays->yield_point, &own);
            vec3 inward = gather(arrays->yield_inward, &own).v, way = vec3_normalize(inward);
            real depth = vec3_dot(inward, way),
                 margin = 0.5f * launch->yield.widest_gap +
                          material_radius(
                              gather(arrays->contact_material + launch->body_particles, &own));
            real outward = real_min(YIELDED(point) * depth, (real)recovery(launch));
            grow_lane_box(&box, vec3_madd(point.v, way, -outward), margin);
            grow_lane_box(&box, vec3_madd(point.v, way, REACH(gather(arrays->yield_start, &own))),
                          (real)0.0f);
            vec4 normal = gather(arrays->yield_normal, &own);
            grow_lane_box(&directions, normal.v, (real)0.0f);
            spread = real_max(spread, NORMAL_SPREAD(normal));
            deepest = real_max(deepest, depth);
            points[k] = point.v;
        }
        FOR_UNROLLED (k, 3) {
            vec3 side = vec3_sub(points[k], points[(k + 1) % 3]);
            longest = real_max(longest, vec3_dot(side, side));
        }
    }
    GLOBAL scalar4 *leaf = yield_box_of(arrays, launch, 0, cluster);
    leaf[0] = lowest_corner(&box, -min_over_lanes(-deepest));
    leaf[1] = highest_corner(&box, sqrt(-min_over_lanes(-longest)));
    scalar4 low = lowest_corner(&directions, 0.0f), high = highest_corner(&directions, 0.0f);
    scalar x = high.x - low.x, y = high.y - low.y, z = high.z - low.z;
    arrays->yield_cone[cluster] =
        SCALAR4(low.x + 0.5f * x, low.y + 0.5f * y, low.z + 0.5f * z,
                0.5f * sqrt(x * x + y * y + z * z) - min_over_lanes(-spread));
    arrays->yield_is_close[cluster] = 0;
}

KERNEL(fit_yield_leaves)
{
    FOR_EACH (cluster, launch->collision.cluster_count) {
        if (cluster < launch->yield.body_clusters)
            fit_body_leaf(arrays, launch, cluster);
        else
            fit_collider_leaf(arrays, launch, cluster);
    }
}

/* For skin_planes.cl: bounds the skin that has yielded, and what lies between it and its particles.
 */
KERNEL(fit_yielded_leaves)
{
    FOR_EACH (own, launch->collision.cluster_count - launch->yield.body_clusters) {
        int cluster = launch->yield.body_clusters + own;
        struct lane_box box = empty_lane_box();
        real deepest = (real)0.0f;
        for (int k = 0; k < 3 * BLOCK; k += LANES) {
            lane_index corners =
                among_colliders(launch, LOAD(cluster_field(arrays, cluster, CLUSTER_CORNER) + k));
            vec3 skin = gather(arrays->yield_skin, &corners).v,
                 offset = gather(arrays->yield_target, &corners).v;
            grow_lane_box(&box, skin,
                          0.5f * launch->yield.widest_gap +
                              material_radius(gather(
                                  arrays->contact_material + launch->body_particles, &corners)));
            grow_lane_box(&box, vec3_add(skin, offset), (real)(0.5f * launch->yield.widest_gap));
            deepest = real_max(deepest, vec3_dot(offset, offset));
        }
        int first = *cluster_field(arrays, cluster, CLUSTER_CORNER) - launch->body_particles;
        if (!bits_of(deepest * DEFORMS(arrays->yield_inward[first]) > 0.0f))
            box = empty_lane_box();
        GLOBAL scalar4 *leaf = yield_box_of(arrays, launch, 0, cluster);
        leaf[0] = lowest_corner(&box, 0.0f);
        leaf[1] = highest_corner(&box, 0.0f);
    }
}

/* One work-group. */
KERNEL(fit_yield_nodes)
{
    int children = launch->collision.cluster_count;
    FOR_ROLLED (below, YIELD_BVH_LEVELS - 1) {
        int nodes = ((children - 1) >> YIELD_BVH_SHIFT) + 1;
        FOR_GROUP (node, nodes) {
            int first = node << YIELD_BVH_SHIFT,
                count = min(1 << YIELD_BVH_SHIFT, children - first);
            GLOBAL const scalar4 *child = yield_box_of(arrays, launch, below, first);
            scalar4 low = child[0], high = child[1];
            for (int k = 1; k < count; k++) {
                child += 2;
                low = SCALAR4(fmin(low.x, child[0].x), fmin(low.y, child[0].y),
                              fmin(low.z, child[0].z), 0.0f);
                high = SCALAR4(fmax(high.x, child[1].x), fmax(high.y, child[1].y),
                               fmax(high.z, child[1].z), 0.0f);
            }
            yield_box_of(arrays, launch, below + 1, node)[0] = low;
            yield_box_of(arrays, launch, below + 1, node)[1] = high;
        }
        children = nodes;
        GROUP_BARRIER();
    }
}

#endif
