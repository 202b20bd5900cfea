/* Position corrections, summed for each particle in fixed point.
 *
 * Integer addition is associative, so a sum does not depend on the order of its terms and results
 * are deterministic. Where the work-items do not share the sums, as on a CPU, each has its own
 * copy. */
#ifndef TL_KERNELS_COLLISION_CORRECTIONS_H
#define TL_KERNELS_COLLISION_CORRECTIONS_H

#include "kernels/collision/accessors.h"

/* The fixed-point unit of a correction's weight. */
#define WEIGHT_UNIT (1.0f / 1024)

/* The clamp at 2^26 lets 32 of the largest corrections be added to one particle. Each weight gains
 * one unit, so that it is never 0. */
INLINE void to_fixed_point(const struct launch *launch, vec3 correction, real weight,
                           scalar4 *fixed)
{
    const scalar bound = 67108864.0f;
    correction = vec3_scale(correction, (real)(1.0f / launch->island.correction_unit));
    correction =
        vec(real_clamp(correction.x, -bound, bound), real_clamp(correction.y, -bound, bound),
            real_clamp(correction.z, -bound, bound));
    out_of_lanes(vec4_of(correction, weight * (1.0f / WEIGHT_UNIT) + 1.0f), fixed);
}

INLINE void add_atomically(GLOBAL index4 *sum, scalar4 fixed)
{
    GLOBAL int *words = (GLOBAL int *)sum;
    atomic_add(words, (int)fixed.x);
    atomic_add(words + 1, (int)fixed.y);
    atomic_add(words + 2, (int)fixed.z);
    atomic_add(words + 3, (int)fixed.w);
}

INLINE void add_correction(GLOBAL index4 *sum, scalar4 fixed)
{
#if defined(__OPENCL_C_VERSION__) && !ITEMS_SHARE_CORRECTIONS
    *sum += convert_int4(fixed);
#else
    add_atomically(sum, fixed);
#endif
}

/* The copy of the sums that this work-item adds to. */
INLINE GLOBAL index4 *own_corrections(const struct arrays *arrays, const struct launch *launch)
{
    return arrays->correction +
           (ITEMS_SHARE_CORRECTIONS ? 0 : (size_t)ITEM * launch->body_particles);
}

INLINE void add_corrections(const struct launch *launch, GLOBAL index4 *sums,
                            const lane_index *which, vec3 correction, real weight, mask chosen)
{
    scalar4 fixed[LANES];
    to_fixed_point(launch, correction, weight, fixed);
    FOR_EACH_BIT (lane, bits_of(chosen))
        add_correction(sums + which->lane[lane], fixed[lane]);
}

/* The same, for sums that all work-items share. */
INLINE void share_corrections(const struct launch *launch, GLOBAL index4 *sums,
                              const lane_index *which, vec3 correction, real weight, mask chosen)
{
    scalar4 fixed[LANES];
    to_fixed_point(launch, correction, weight, fixed);
    FOR_EACH_BIT (lane, bits_of(chosen))
        add_atomically(sums + which->lane[lane], fixed[lane]);
}

INLINE vec4 from_fixed_point(const struct launch *launch, const index4 *sums)
{
    scalar4 each[LANES];
    FOR_EACH_LANE (lane)
        each[lane] = SCALAR4((scalar)sums[lane].x, (scalar)sums[lane].y, (scalar)sums[lane].z,
                             (scalar)sums[lane].w);
    vec4 taken = into_lanes(each);
    return vec4_of(vec3_scale(taken.v, (real)launch->island.correction_unit),
                   taken.w * WEIGHT_UNIT);
}

/* Returns the particles' corrections and weights, summed over the first `copies`, and clears them.
 */
INLINE vec4 take_corrections(const struct arrays *arrays, const struct launch *launch,
                             const lane_index *which, int copies)
{
    index4 sums[LANES];
    FOR_EACH_LANE (lane) {
        index4 total = INDEX4(0, 0, 0, 0);
        for (int copy = 0; copy < copies; copy++) {
            index4 part =
                arrays->correction[(size_t)copy * launch->body_particles + which->lane[lane]];
            total = INDEX4(total.x + part.x, total.y + part.y, total.z + part.z, total.w + part.w);
        }
        sums[lane] = total;
    }
    for (int copy = 0; copy < copies; copy++) {
        FOR_EACH_LANE (lane)
            arrays->correction[(size_t)copy * launch->body_particles + which->lane[lane]] =
                INDEX4(0, 0, 0, 0);
    }
    return from_fixed_point(launch, sums);
}

#endif
