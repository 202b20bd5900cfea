/* The forces with which cloth starts on capsules, in a step that has no history.
 *
 * Friction takes its limit from the last step, so without them cloth would slide freely for one.
 * Each particle's load is taken to rest on the points (capsule_points.h) that start at their gap,
 * in proportion to its weights in them. `sum_capsule_weights` finds the sum of those. */
#ifndef TL_KERNELS_CHARACTER_CAPSULE_RESTING_CL
#define TL_KERNELS_CHARACTER_CAPSULE_RESTING_CL

#include "kernels/character/capsule_culling.h"

/* A point rests within this many gaps. */
#define RESTING_GAPS 1.05f
#define RESTING_WEIGHT_UNIT (1.0f / 4096)

INLINE void add_resting_weights(const struct arrays *arrays, const struct launch *launch,
                                int capsule, const struct primitives *primitives, int end, mask own)
{
    struct cone cone = load_cone(arrays, launch, capsule, false);
    struct capsule_material surface = capsule_material_of(arrays, capsule);
    struct capsule_point point = starting_point(arrays, launch, capsule, &cone, primitives, end);
    mask rests =
        own & point.is_interior &
        (point.plane.distance < RESTING_GAPS * gap_at(primitives, &point, surface.half_thickness));
    rests = rests & collides_with_capsule(arrays, launch, primitives, surface.object);
    for (int k = 0; k < primitives->corners; k++) {
        lane_index fixed =
            lane_index_from(TO_INT(point.weight[k] * (1.0f / RESTING_WEIGHT_UNIT)) + 1);
        FOR_EACH_BIT (lane, bits_of(rests)) {
            GLOBAL int *fields =
                arrays->capsule_correction +
                (size_t)primitives->indices[k].lane[lane] * CAPSULE_CORRECTION_FIELDS;
            atomic_add(fields + CAPSULE_RESTING_WEIGHT, (int)fixed.lane[lane]);
            atomic_or(fields + CAPSULE_CORRECTED, 1);
        }
    }
}

INLINE void sum_weights_of(const struct arrays *arrays, const struct launch *launch, int cluster,
                           int corners)
{
    int count = count_with_corners(arrays, cluster, corners);
    for (int first = 0; first < count; first += LANES) {
        struct primitives primitives;
        load_primitives(arrays, cluster, corners, first, &primitives);
        for (int n = 0; n < near_capsule_count(arrays, cluster); n++) {
            for (int end = 0; end < points_per_capsule(&primitives); end++)
                add_resting_weights(arrays, launch, near_capsule(arrays, cluster, n), &primitives,
                                    end, first_lanes(count - first));
        }
    }
}

KERNEL(sum_capsule_weights)
{
    FOR_EACH (cluster, capsule_count(arrays, CAPSULE_CLUSTERS)) {
        list_near_capsules(arrays, launch, cluster);
        FOR_ROLLED (k, 3)
            sum_weights_of(arrays, launch, cluster, k + 1);
    }
}

/* N: the part of its corners' loads that a resting point bears. */
INLINE real resting_load(const struct arrays *arrays, const struct primitives *primitives,
                         const real *weight, vec3 normal)
{
    real force = (real)0.0f;
    for (int k = 0; k < primitives->corners; k++) {
        const lane_index *corner = &primitives->indices[k];
        real sum = RESTING_WEIGHT_UNIT *
                   TO_REAL(gather_ints(arrays->capsule_correction + CAPSULE_RESTING_WEIGHT, corner,
                                       CAPSULE_CORRECTION_FIELDS));
        force -= vec3_dot(gather(arrays->load, corner).v, normal) * weight[k] /
                 (real_max(sum, weight[k]) + TINY);
    }
    return real_max(force, (real)0.0f);
}

#endif
