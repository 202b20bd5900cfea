/* The nearest point on a field source's surface, by branch and bound over its BVH: a spherical
 * query shrinks to the least distance found so far. An analytic collider needs no search.
 */
#ifndef TL_KERNELS_FORCES_NEAREST_POINT_H
#define TL_KERNELS_FORCES_NEAREST_POINT_H

#include "kernels/collision/accessors.h"
#include "kernels/collision/proximity.h"
#include "kernels/collision/shapes/analytic.h"
#include "kernels/forces/bvh.h"

/* Among triangles that share the nearest edge, this bias picks the one that most faces the
 * particle. */
#define FACING_BIAS 1e-3f
enum { BOUND_SAMPLES = 32 };

struct nearest_point {
    mask found;
    real distance;
    vec3 away,
        normal; /* unit vectors: from the surface to the particle, and the surface's normal */
    vec3 velocity;
    real magnitude; /* of the field, interpolated there */
};

INLINE GLOBAL const scalar4 *shape_of_object(const struct arrays *arrays,
                                             const struct launch *launch, int object)
{
    GLOBAL const scalar4 *shape = arrays->shape + (size_t)(launch->island.substep - 1) *
                                                      launch->collision.shape_count * SHAPE_ROWS;
    while (shape_object(shape) != object)
        shape += SHAPE_ROWS;
    return shape;
}

INLINE struct nearest_point nearest_point_on_shape(const struct arrays *arrays,
                                                   const struct launch *launch, int object,
                                                   vec3 position, real range)
{
    GLOBAL const scalar4 *shape = shape_of_object(arrays, launch, object);
    struct nearest_point nearest;
    real height = shape_distance(shape, position, &nearest.normal);
    nearest.distance = real_abs(height);
    nearest.found = nearest.distance < range;
    nearest.away = vec3_scale(nearest.normal, with_sign_of((real)1.0f, height));
    nearest.velocity =
        vec3_scale(map_point(shape + SHAPE_MOTION, vec3_madd(position, nearest.normal, -height)),
                   (real)(1.0f / (scalar)launch->island.dt));
    nearest.magnitude = (real)arrays->force_parameters[object].magnitude;
    return nearest;
}

/* An upper bound on the distance, from a few of the surface's vertices, to prune from the start.
 */
INLINE real sampled_distance_bound(const struct arrays *arrays, const struct launch *launch,
                                   GLOBAL const struct field_source *source, vec3 position)
{
    real bound = (real)UNBOUNDED_RANGE;
    for (int leaf = 0; leaf < source->leaves; leaf += 1 + source->leaves / BOUND_SAMPLES) {
        scalar4 sample = extrapolated_position(
            arrays, launch, corner_in_cluster(arrays, source->first + leaf, 0, 0));
        bound = real_min(bound, vec3_length(vec3_sub(position, splat_xyz(sample))));
    }
    return 1.01f * bound + 1e-9f;
}

INLINE void try_nearest_triangle(const struct arrays *arrays, const struct launch *launch,
                                 int cluster, int triangle, struct bvh_query *query, real *best,
                                 struct nearest_point *nearest)
{
    int corners[3];
    vec3 point[4];
    point[0] = query->origin;
    FOR_UNROLLED (k, 3) {
        corners[k] = corner_in_cluster(arrays, cluster, triangle, k);
        point[k + 1] = splat_xyz(extrapolated_position(arrays, launch, corners[k]));
    }
    struct proximity near = proximity_of(PAIR_VERTEX_TRIANGLE, point);
    if (!bits_of(near.distance < query->range))
        return;
    vec3 normal =
        vec3_normalize(vec3_cross(vec3_sub(point[2], point[1]), vec3_sub(point[3], point[1])));
    real score = near.distance * (1.0f - FACING_BIAS * real_abs(vec3_dot(normal, near.normal)));
    mask wins = (near.distance < query->range) & (score < *best);
    vec3 velocity = vec3_splat(0, 0, 0);
    real magnitude = (real)0.0f;
    FOR_UNROLLED (k, 3) {
        velocity =
            vec3_madd(velocity, splat_xyz(arrays->velocity[corners[k]]), -near.weight[k + 1]);
        magnitude -= field_magnitude_at(arrays, corners[k]) * near.weight[k + 1];
    }
    *best = wins ? score : *best;
    query->range = real_min(query->range, near.distance * (1.0f + 2.0f * FACING_BIAS));
    nearest->found = nearest->found | wins;
    nearest->distance = wins ? near.distance : nearest->distance;
    nearest->away = vec3_select(wins, near.normal, nearest->away);
    nearest->normal = vec3_select(wins, normal, nearest->normal);
    nearest->velocity = vec3_select(wins, velocity, nearest->velocity);
    nearest->magnitude = wins ? magnitude : nearest->magnitude;
}

INLINE struct nearest_point nearest_point_on(const struct arrays *arrays,
                                             const struct launch *launch,
                                             GLOBAL const struct field_source *source,
                                             vec3 position, real range)
{
    if (source->leaves == 0)
        return nearest_point_on_shape(arrays, launch, source->object, position, range);
    vec3 none = vec3_splat(0, 0, 0);
    struct nearest_point nearest = {(mask)0, (real)0.0f, none, none, none, (real)0.0f};
    struct bvh_query query = {
        position, none, real_min(range, sampled_distance_bound(arrays, launch, source, position)),
        false};
    real best = (real)UNBOUNDED_RANGE;
    FOR_BVH_LEAVES (leaf, source, &query) {
        FOR_ROLLED (triangle, primitive_count(arrays, source->first + leaf, LEAF_TRIANGLES))
            try_nearest_triangle(arrays, launch, source->first + leaf, triangle, &query, &best,
                                 &nearest);
    }
    return nearest;
}

#endif
