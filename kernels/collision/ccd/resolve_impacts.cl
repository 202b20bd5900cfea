/* CCD response: changes the candidates' displacements until every pair is proved clear.
 *
 * The order follows Bridson, Fedkiw and Anderson 2002, "Robust Treatment of Collisions, Contact and
 * Friction for Cloth Animation", but on displacements, and with all hits of a pass solved at once:
 *
 * 1. Projection, for up to 8 passes or, in an implicit step, 16: a Jacobi step with mass splitting
 * pushes the hits apart along their normals. With C from `impact_depth`, normal n, barycentric
 * weights b, inverse masses w, and W each particle's sum of |b| over its hits,
 *
 *        dx[k] += b[k] w[k] C n / sum(|b[j]| w[j] W[j])
 *
 * 2. Impact zones (impact_zones.h), until "solver.self_passes" passes are used. In the last
 *    quarter of them, zones are anchored.
 * 3. Projection against colliders and pins alone, for up to 8 more. Of two that pinch a particle,
 *    only the one that agrees with its dominant normal acts.
 * 4. The fail-safe (fail_safe.h), whenever phase 3 was reached.
 *
 * Pairs that these changes disturb become candidates too. */
#ifndef TL_KERNELS_COLLISION_CCD_RESOLVE_IMPACTS_CL
#define TL_KERNELS_COLLISION_CCD_RESOLVE_IMPACTS_CL

#define RARELY_RUN
#include "kernels/collision/broad_phase/search_counts.h"
#include "kernels/collision/ccd/fail_safe.h"
#include "kernels/collision/ccd/impact_zones.h"

enum { PROJECTION_PASSES = 8, KINEMATIC_PASSES = 8, PASSES_PER_RETEST = 4 };

/* Each particle's mass is split among its hits, so the corrections can be added and conserve
 * momentum. */
INLINE void project_impacts(const struct arrays *arrays, const struct launch *launch,
                            const struct impact *impact)
{
    const struct pair_lanes *pair = &impact->pair;
    real inverse_effective_mass = (real)TINY, largest_term = (real)0.0f;
    FOR_ROLLED (k, 4) {
        lane_index own = lane_index_from(
            pair->inverse_mass[k] > 0.0f ? LOAD((const int *)pair->indices[k].lane) : (lane_int)0);
        real weight_sum =
            TO_REAL(gather_ints(arrays->zone + ZONE_WEIGHT_SUM, &own, ZONE_FIELDS)) * WEIGHT_UNIT;
        inverse_effective_mass +=
            real_abs(impact->closest.weight[k]) * pair->inverse_mass[k] * weight_sum;
        largest_term =
            real_max(largest_term, real_abs(impact->closest.weight[k]) * pair->inverse_mass[k]);
    }
    /* Next to a pin the dynamic particles' weights may be almost 0, so the correction is bounded.
     */
    vec3 correction =
        vec3_scale(impact->closest.normal,
                   impact_depth(impact) / (IMPACT_COARSENESS *
                                           real_max(inverse_effective_mass, 0.25f * largest_term)));
    FOR_ROLLED (k, 4)
        add_corrections(launch, own_corrections(arrays, launch), &pair->indices[k],
                        vec3_scale(correction, impact->closest.weight[k] * pair->inverse_mass[k]),
                        (real)0.0f, impact->hit & (pair->inverse_mass[k] > 0.0f));
}

INLINE void project_hits(const struct arrays *arrays, const struct launch *launch,
                         enum impact_phase phase, const int *hits)
{
    FOR_ROLLED (kind, PAIR_KINDS) {
        FOR_EACH_BATCH (i, hits[kind]) {
            struct impact impact;
            if (!find_impacts(arrays, launch,
                              arrays->ccd_hit + (size_t)kind * launch->collision.pair_capacity, i,
                              hits[kind], kind, phase, &impact))
                continue;
            if (phase == PHASE_ZONES)
                push_zones(arrays, launch, &impact);
            else
                project_impacts(arrays, launch, &impact);
        }
    }
}

INLINE void apply_corrections(const struct arrays *arrays, const struct launch *launch, int count)
{
    FOR_EACH_BATCH (i, count) {
        lane_index which = load_list(arrays->ccd_moved, i, count);
        vec3 moved = vec3_madd(gather(arrays->displacement, &which).v,
                               take_corrections(arrays, launch, &which, launch->workers).v,
                               (real)IMPACT_COARSENESS);
        set_displacements(arrays, launch, &which,
                          kept_out_of_solids(arrays, launch, &which, moved));
        FOR_EACH_LANE (lane)
            *zone_field(arrays, which.lane[lane], ZONE_WEIGHT_SUM) = 0;
    }
}

INLINE void resolve_with_zones(const struct arrays *arrays, const struct launch *launch, int *stage,
                               const int *hits, bool anchors)
{
    if (runs_next(launch, stage))
        merge_zones(arrays, launch, hits);
    if (runs_next(launch, stage))
        sum_zone_displacements(arrays, launch);
    move_zones(arrays, launch, stage, ZONE_COARSENESS);
    if (anchors) {
        if (runs_next(launch, stage))
            sum_anchors(arrays, launch);
        move_zones(arrays, launch, stage, ZONE_CORRECTION_COARSENESS);
    }
    if (runs_next(launch, stage)) {
        push_zones_out_of_shapes(arrays, launch);
        project_hits(arrays, launch, PHASE_ZONES, hits);
    }
    move_zones(arrays, launch, stage, ZONE_CORRECTION_COARSENESS);
}

INLINE enum impact_phase phase_of(const struct launch *launch, int pass)
{
    if (pass >= launch->collision.self_passes)
        return PHASE_KINEMATIC;
    /* A zone stops all sliding for the step, which strains cloth badly in a long one. */
    int most = launch->island.is_implicit ? 2 * PROJECTION_PASSES : PROJECTION_PASSES;
    return pass < min(most, launch->collision.self_passes / 2) ? PHASE_PROJECTION : PHASE_ZONES;
}

/* Returns whether every pair was proved clear. */
INLINE bool resolve_candidates(const struct arrays *arrays, const struct launch *launch, int *stage)
{
    int pass = 0, counts[STAGE_COUNTS];
    bool busy = true;
    while (busy && pass < launch->collision.self_passes + KINEMATIC_PASSES) {
        enum impact_phase phase = phase_of(launch, pass);
        if (runs_next(launch, stage))
            list_hits(arrays, launch, phase);
        take_counts(arrays, launch, *stage, counts);
        busy = counts[PAIR_VERTEX_TRIANGLE] + counts[PAIR_EDGE_EDGE] > 0;
        if (busy && phase == PHASE_ZONES) {
            resolve_with_zones(arrays, launch, stage, counts,
                               4 * pass >= 3 * launch->collision.self_passes);
        } else if (busy) {
            if (runs_next(launch, stage))
                project_hits(arrays, launch, phase, counts);
            if (runs_next(launch, stage))
                apply_corrections(arrays, launch, counts[COUNT_LISTED]);
        }
        pass += busy;
        if (busy && phase != PHASE_ZONES && pass % PASSES_PER_RETEST != 0)
            continue;
        if (runs_next(launch, stage))
            add_shifted_candidates(arrays, launch);
        take_counts(arrays, launch, *stage, counts);
        busy |= counts[COUNT_LISTED] > 0;
    }
    if (pass >= launch->collision.self_passes)
        run_fail_safe(arrays, launch, stage);
    return pass < launch->collision.self_passes;
}

/* A particle that was corrected out of its swept bound may hit something that it has no pair with.
 * So the broad phase and CCD take another iteration, or the host is asked to repeat the frame with
 * more. */
INLINE void end_ccd_iteration(const struct arrays *arrays, const struct launch *launch,
                              bool resolved)
{
    GLOBAL struct frame_counters *frame = FRAME_COUNTERS;
    bool escaped = arrays->impact_counts[TOTAL_ESCAPED];
    if (escaped)
        frame->ccd_iterations_wanted =
            max(frame->ccd_iterations_wanted, launch->collision.ccd_iteration + 2);
    if (escaped && launch->collision.ccd_iteration + 1 < launch->collision.ccd_iterations) {
        struct substep_counters next = {0};
        next.left_bounds = 1;
        next.ccd_iteration = launch->collision.ccd_iteration + 1;
        *SUBSTEP_COUNTERS(launch->island.substep) = next;
    } else {
        frame->unresolved += escaped || !resolved;
    }
}

KERNEL(resolve_impacts)
{
    GLOBAL const struct substep_counters *counters = SUBSTEP_COUNTERS(launch->island.substep);
    if (counters->ccd_iteration != launch->collision.ccd_iteration)
        return;
    if (is_last_launch(launch) && ITEM == 0)
        update_frame_counters(arrays, launch, launch->collision.ccd_iteration == 0);
    if (launch->island.substep == 0 ||
        counters->candidates[PAIR_VERTEX_TRIANGLE] + counters->candidates[PAIR_EDGE_EDGE] == 0)
        return;
    int stage = -1;
    bool resolved = resolve_candidates(arrays, launch, &stage);
    if (!is_last_launch(launch))
        return;
    GROUP_BARRIER();
    dissolve_zones(arrays);
    GROUP_BARRIER();
    if (ITEM != 0)
        return;
    FRAME_COUNTERS->impact_stages += launch->collision.ccd_iteration == 0 ? stage + 1 : 0;
    end_ccd_iteration(arrays, launch, resolved);
    for (int total = 0; total < IMPACT_TOTALS; total++)
        arrays->impact_counts[total] = 0;
}

#endif
