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
        add_corrections(launch, arrays->correction, &pair->indices[k],
                        vec3_scale(vec3_sub(displacement, pair->displacement[k]),
                                   (real)(1.0f / IMPACT_COARSENESS)),
                        (real)1.0f, follows);
        FOR_EACH_BIT (lane, bits_of(follows)) {
            if (atomic_add(zone_field(arrays, pair->indices[k].lane[lane], ZONE_WEIGHT_SUM), 1) ==
                0)
                arrays->ccd_moved[atomic_add(arrays->scratch->counts + COUNT_CORRECTED, 1)] =
                    (int)pair->indices[k].lane[lane];
        }
    }
}

/* Conflicting corrections grow with each pass. They may place a particle but must not throw it, so
 * it takes the mean velocity of the kinematic sides of its pairs. The rest of its displacement goes
 * into the compensation term, which `advance` keeps out of the velocity. */
INLINE void match_kinematic_velocities(const struct arrays *arrays, const struct launch *launch)
{
    FOR_ROLLED (kind, PAIR_KINDS) {
        int count = SUBSTEP_COUNTERS(launch->island.substep)->candidates[kind];
        FOR_GROUP_BATCH (i, count) {
            struct pair_lanes pair;
            pair.index = load_list(
                arrays->ccd_candidate + (size_t)kind * launch->collision.pair_capacity, i, count);
            if (load_pairs(arrays, kind, count - i, &pair))
                sum_kinematic_displacements(arrays, launch, &pair);
        }
    }
    int count = take_count(arrays, COUNT_CORRECTED);
    FOR_GROUP_BATCH (i, count) {
        lane_index which = load_list(arrays->ccd_moved, i, count);
        vec4 sum = take_corrections(arrays, launch, &which, 1);
        scatter(arrays->compensation, &which,
                vec4_of(vec3_scale(sum.v, -IMPACT_COARSENESS / sum.w), (real)0.0f));
        FOR_EACH_LANE (lane)
            *zone_field(arrays, which.lane[lane], ZONE_WEIGHT_SUM) = 0;
    }
    GROUP_BARRIER();
}

/* The remaining hits are listed before any pinch state is set, since that would suppress them. */
INLINE void run_fail_safe(const struct arrays *arrays, const struct launch *launch)
{
    int unresolved[PAIR_KINDS];
    match_kinematic_velocities(arrays, launch);
    list_hits(arrays, launch, PHASE_FAIL_SAFE, unresolved);
    FOR_ROLLED (field, PINCH_LIFE) {
        FOR_ROLLED (kind, PAIR_KINDS) {
            FOR_GROUP_BATCH (i, unresolved[kind]) {
                struct pair_lanes pair;
                pair.index =
                    load_list(arrays->ccd_hit + (size_t)kind * launch->collision.pair_capacity, i,
                              unresolved[kind]);
                if (load_pairs(arrays, kind, unresolved[kind] - i, &pair))
                    set_pinches(arrays, launch, kind, &pair, field);
            }
        }
        GROUP_BARRIER();
    }
    if (LOCAL_ID == 0 && unresolved[PAIR_VERTEX_TRIANGLE] + unresolved[PAIR_EDGE_EDGE] > 0)
        FRAME_COUNTERS->pinches = FRAME_COUNTERS->pinches_remain = 1;
}

#endif
