/* The CCD fail-safe, for a substep with unresolved impacts. The method is this project's own.
 *
 * Corrected particles take the velocity of the colliders or pins that they hit, and those that a
 * collider will pass through get a pinch state (response/pinch.h), so that they can return. */
#ifndef TL_KERNELS_COLLISION_CCD_FAIL_SAFE_H
#define TL_KERNELS_COLLISION_CCD_FAIL_SAFE_H

#include "kernels/collision/ccd/candidates.h"

/* For each corrected particle of a pair with a kinematic side, sums that side's displacement
 * relative to the particle's own. */
INLINE void sum_kinematic_displacements(const struct arrays *arrays, const struct launch *launch,
                                        const struct pair_lanes *pair)
{
    mask first = pair->inverse_mass[0] == 0.0f,
         kinematic = pair->live & (first | (pair->inverse_mass[3] == 0.0f));
    vec3 displacement = vec3_select(first, pair->displacement[0], pair->displacement[3]);
    FOR_ROLLED (k, 4) {
        mask follows = kinematic & (pair->inverse_mass[k] > 0.0f) &
                       (gather_reals(arrays->ccd_shift, &pair->indices[k]) > 0.0f);
        add_corrections(launch, own_corrections(arrays, launch), &pair->indices[k],
                        vec3_scale(vec3_sub(displacement, pair->displacement[k]),
                                   (real)(1.0f / IMPACT_COARSENESS)),
                        (real)1.0f, follows);
        FOR_EACH_BIT (lane, bits_of(follows)) {
            if (atomic_add(zone_field(arrays, pair->indices[k].lane[lane], ZONE_WEIGHT_SUM), 1) ==
                0)
                arrays->ccd_moved[atomic_add(stage_counts(arrays, launch) + COUNT_LISTED, 1)] =
                    (int)pair->indices[k].lane[lane];
        }
    }
}

/* Conflicting corrections grow with each pass. They may place a particle but must not throw it, so
 * it takes the mean velocity of the kinematic sides of its pairs. The rest of its displacement goes
 * into the compensation term, which `advance` keeps out of the velocity. */
INLINE void match_kinematic_velocities(const struct arrays *arrays, const struct launch *launch,
                                       int count)
{
    FOR_EACH_BATCH (i, count) {
        lane_index which = load_list(arrays->ccd_moved, i, count);
        vec4 sum = take_corrections(arrays, launch, &which, launch->workers);
        vec3 own = gather(arrays->displacement, &which).v;
        vec3 matched = vec3_madd(own, sum.v, IMPACT_COARSENESS / sum.w);
        real share = (real)(1.0f / (scalar)launch->collision.step_substeps);
        scatter(arrays->compensation, &which, vec4_of(vec3_madd(own, matched, -share), (real)0.0f));
        FOR_EACH_LANE (lane)
            *zone_field(arrays, which.lane[lane], ZONE_WEIGHT_SUM) = 0;
    }
}

INLINE void pinch_unresolved(const struct arrays *arrays, const struct launch *launch,
                             const int *hits, int field)
{
    struct pair_lanes pair;
    FOR_LISTED_PAIRS (FOR_EACH_BATCH, kind, &pair, arrays->ccd_hit, hits)
        set_pinches(arrays, launch, kind, &pair, field);
    if (ITEM == 0 && hits[PAIR_VERTEX_TRIANGLE] + hits[PAIR_EDGE_EDGE] > 0)
        FRAME_COUNTERS->pinches = FRAME_COUNTERS->pinches_remain = 1;
}

#endif
