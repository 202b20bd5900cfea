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

#define MANY_REGISTERS
#define RARELY_RUN
#include "kernels/collision/broad_phase/search_counts.h"
#include "kernels/collision/ccd/fail_safe.h"
#include "kernels/collision/ccd/impact_zones.h"
#include "kernels/sensors/wrench.h"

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
    if (has_sensors(launch))
        sense_pairs(arrays, launch, pair->indices, impact->closest.weight,
                    vec3_scale(correction, IMPACT_COARSENESS * force_share(launch)), impact->hit);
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

INLINE enum impact_phase phase_of(const struct launch *launch, int pass)
{
    if (pass >= launch->collision.self_passes)
        return PHASE_KINEMATIC;
    /* A zone stops all sliding for the step, which strains cloth badly in a long one. */
    int most = launch->island.is_implicit ? 2 * PROJECTION_PASSES : PROJECTION_PASSES;
    return pass < min(most, launch->collision.self_passes / 2) ? PHASE_PROJECTION : PHASE_ZONES;
}

enum impact_stage {
    IMPACT_LIST_HITS,
    IMPACT_PROJECT,
    IMPACT_APPLY,
    IMPACT_MERGE_ZONES,
    IMPACT_SUM_ZONES,
    IMPACT_ANCHOR_ZONES,
    IMPACT_AVERAGE_ZONES,
    IMPACT_MOVE_ZONES,
    IMPACT_RETEST,
    IMPACT_SUM_KINEMATIC,
    IMPACT_MATCH_KINEMATIC,
    IMPACT_PINCH_OBJECTS,
    IMPACT_PINCH_SIDES,
    IMPACT_DISSOLVE_ZONES,
    IMPACT_DONE
};

struct impact_progress {
    enum impact_stage stage;
    enum impact_stage summed; /* the last to add to the zones' sums */
    enum impact_phase phase;
    int pass, stages;         /* that are done */
    int counts[STAGE_COUNTS]; /* of the hits and the particles that were last listed */
};

INLINE void run_impact_stage(const struct arrays *arrays, const struct launch *launch,
                             const struct impact_progress *now)
{
    enum impact_stage stage = now->stage;
    struct pair_lanes pair;
    if (stage == IMPACT_LIST_HITS) {
        list_hits(arrays, launch, now->phase);
    } else if (stage == IMPACT_PROJECT) {
        if (now->phase == PHASE_ZONES)
            push_zones_out_of_shapes(arrays, launch);
        project_hits(arrays, launch, now->phase, now->counts);
    } else if (stage == IMPACT_APPLY) {
        apply_corrections(arrays, launch, now->counts[COUNT_LISTED]);
    } else if (stage == IMPACT_MERGE_ZONES) {
        merge_zones(arrays, launch, now->counts);
    } else if (stage == IMPACT_SUM_ZONES) {
        sum_zone_displacements(arrays, launch);
    } else if (stage == IMPACT_ANCHOR_ZONES) {
        sum_anchors(arrays, launch);
    } else if (stage == IMPACT_AVERAGE_ZONES) {
        average_zone_displacements(arrays, launch,
                                   now->summed == IMPACT_SUM_ZONES ? ZONE_COARSENESS
                                                                   : ZONE_CORRECTION_COARSENESS);
    } else if (stage == IMPACT_MOVE_ZONES) {
        move_zones(arrays, launch);
    } else if (stage == IMPACT_RETEST) {
        add_shifted_candidates(arrays, launch);
    } else if (stage == IMPACT_SUM_KINEMATIC) {
        FOR_LISTED_PAIRS (FOR_EACH_BATCH, kind, &pair, arrays->ccd_candidate, CCD_CANDIDATES)
            sum_kinematic_displacements(arrays, launch, &pair);
    } else if (stage == IMPACT_MATCH_KINEMATIC) {
        match_kinematic_velocities(arrays, launch, now->counts[COUNT_LISTED]);
    } else if (stage == IMPACT_DISSOLVE_ZONES) {
        dissolve_zones(arrays);
    } else {
        pinch_unresolved(arrays, launch, now->counts,
                         stage == IMPACT_PINCH_OBJECTS ? PINCH_OBJECT : PINCH_SIDE);
    }
}

INLINE bool has_hits(const struct impact_progress *now)
{
    return now->counts[PAIR_VERTEX_TRIANGLE] + now->counts[PAIR_EDGE_EDGE] > 0;
}

/* Starts a pass, if any pair may still hit and any pass is left. */
INLINE enum impact_stage next_pass(const struct launch *launch, struct impact_progress *now,
                                   bool is_busy)
{
    now->phase = phase_of(launch, now->pass);
    if (is_busy && now->pass < launch->collision.self_passes + KINEMATIC_PASSES)
        return IMPACT_LIST_HITS;
    return now->pass < launch->collision.self_passes ? IMPACT_DISSOLVE_ZONES : IMPACT_SUM_KINEMATIC;
}

INLINE enum impact_stage after_moving_zones(const struct launch *launch,
                                            struct impact_progress *now)
{
    if (now->summed == IMPACT_PROJECT) {
        now->pass++;
        return IMPACT_RETEST;
    }
    bool anchors = 4 * now->pass >= 3 * launch->collision.self_passes;
    return now->summed == IMPACT_SUM_ZONES && anchors ? IMPACT_ANCHOR_ZONES : IMPACT_PROJECT;
}

/* `counts` are those of the stage that has just run. The fail-safe lists the remaining hits before
 * it sets any pinch state, since that would suppress them. */
INLINE enum impact_stage next_impact_stage(const struct launch *launch, struct impact_progress *now,
                                           const int *counts)
{
    enum impact_stage stage = now->stage;
    now->stages++;
    bool has_listed = stage == IMPACT_LIST_HITS || stage == IMPACT_SUM_KINEMATIC;
    FOR_UNROLLED (k, STAGE_COUNTS)
        now->counts[k] = has_listed ? counts[k] : now->counts[k];
    if (stage == IMPACT_LIST_HITS && now->phase == PHASE_FAIL_SAFE)
        return IMPACT_PINCH_OBJECTS;
    if (stage == IMPACT_LIST_HITS && !has_hits(now))
        return IMPACT_RETEST;
    if (stage == IMPACT_LIST_HITS)
        return now->phase == PHASE_ZONES ? IMPACT_MERGE_ZONES : IMPACT_PROJECT;
    if (stage == IMPACT_SUM_ZONES || stage == IMPACT_ANCHOR_ZONES ||
        (stage == IMPACT_PROJECT && now->phase == PHASE_ZONES)) {
        now->summed = stage;
        return IMPACT_AVERAGE_ZONES;
    }
    if (stage == IMPACT_APPLY)
        return ++now->pass % PASSES_PER_RETEST == 0 ? IMPACT_RETEST : next_pass(launch, now, true);
    if (stage == IMPACT_MOVE_ZONES)
        return after_moving_zones(launch, now);
    if (stage == IMPACT_RETEST)
        return next_pass(launch, now, has_hits(now) || counts[COUNT_LISTED] > 0);
    if (stage == IMPACT_MATCH_KINEMATIC) {
        now->phase = PHASE_FAIL_SAFE;
        return IMPACT_LIST_HITS;
    }
    return (enum impact_stage)(stage + 1);
}

INLINE void log_progress(GLOBAL int *words, const struct impact_progress *now)
{
    int own[] = {(int)now->stage, (int)now->summed, (int)now->phase, now->pass, now->stages};
    FOR_UNROLLED (k, STAGE_WORDS - STAGE_COUNTS)
        words[k] = k < STAGE_COUNTS ? now->counts[k % STAGE_COUNTS] : own[max(k - STAGE_COUNTS, 0)];
}

/* The state in which this launch starts. */
INLINE struct impact_progress logged_progress(const struct arrays *arrays,
                                              const struct launch *launch)
{
    struct impact_progress now = {IMPACT_LIST_HITS, IMPACT_DONE, phase_of(launch, 0), 0, 0, {0}};
    if (launch->collision.wide_stage == 0)
        return now;
    GLOBAL const int *row = stage_row(arrays, launch->collision.wide_stage - 1),
                     *own = row + (size_t)2 * STAGE_COUNTS;
    int counts[STAGE_COUNTS];
    FOR_UNROLLED (k, STAGE_COUNTS) {
        counts[k] = row[k];
        now.counts[k] = row[STAGE_COUNTS + k];
    }
    now.stage = (enum impact_stage)own[0];
    now.summed = (enum impact_stage)own[1];
    now.phase = (enum impact_phase)own[2];
    now.pass = own[3];
    now.stages = own[4];
    if (now.stage != IMPACT_DONE)
        now.stage = next_impact_stage(launch, &now, counts);
    return now;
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
    struct impact_progress now = logged_progress(arrays, launch);
    if (ITEM == 0)
        log_progress(stage_counts(arrays, launch) + STAGE_COUNTS, &now);
    GROUP_BARRIER();
    for (bool goes_on = now.stage != IMPACT_DONE; goes_on;) {
        int counts[STAGE_COUNTS];
        run_impact_stage(arrays, launch, &now);
        take_counts(arrays, launch, counts);
        now.stage = next_impact_stage(launch, &now, counts);
        goes_on = is_last_launch(launch) && now.stage != IMPACT_DONE;
    }
    if (!is_last_launch(launch) || ITEM != 0)
        return;
    FRAME_COUNTERS->impact_stages += launch->collision.ccd_iteration == 0 ? now.stages : 0;
    end_ccd_iteration(arrays, launch, now.pass < launch->collision.self_passes);
    for (int total = 0; total < IMPACT_TOTALS; total++)
        arrays->impact_counts[total] = 0;
    for (int i = 0; i < launch->collision.wide_stages * STAGE_COUNTS; i++)
        stage_row(arrays, i / STAGE_COUNTS)[i % STAGE_COUNTS] = 0;
}

#endif
