/* Continuous collision detection (CCD): proves that no pair passes through itself in this substep.
 *
 * Particles move linearly, so a pair is clear if the plane between its closest points at the start
 * still separates its sides at the end. With s the separation along that plane's normal, the test
 * is
 *
 *     s(end) >= min(CCD_GAP_SHARE thickness, 0.97 s(start))
 *
 * The plane moves with the pair, so no speed is limited. Most pairs are proved clear more cheaply,
 * by their swept bounds. Those that fail the plane go through conservative advancement (after
 * Mirtich 1996; see conservative_advancement.h), and the few that still hit are listed as CCD
 * candidates for resolve_impacts.cl.
 *
 * The same pass lists the active pairs for the next step. */
#ifndef TL_KERNELS_COLLISION_CCD_SEPARATING_PLANES_CL
#define TL_KERNELS_COLLISION_CCD_SEPARATING_PLANES_CL

#include "kernels/collision/broad_phase/swept_bounds.cl"
#include "kernels/collision/ccd/conservative_advancement.h"
#include "kernels/collision/response/suppression.h"

/* A pair is active if it may come within this many thicknesses in the next two substeps. */
#define ACTIVE_MARGIN 1.25f
/* CCD keeps a pair's sides this share of its thickness apart. */
#define CCD_GAP_SHARE 0.15f
/* In edges: a hit that is deeper strains the cloth visibly where CCD undoes it. One that is deeper
 * than its sides were apart counts as deep too, since pressed layers leave no room to undo it. */
#define DEEP_HIT 0.05f
/* The clearance of a pair that is a candidate already, or that CCD does not apply to. */
#define NEVER_RETEST HUGE_LENGTH

/* The least distance that CCD allows. It is below the pair's separation at the start, so a common
 * translation always passes. A pair that is already compressed may lose only 3% of its separation
 * in a step, and one that is compressed far only 0.1%.
 *
 * The implicit solve wins a lost gap back by itself, so there a pair may lose 40%. Without that
 * room, pressed layers end in impact zones in every step, and can never slide free. */
INLINE real ccd_min_distance(const struct launch *launch, int kind, const struct sweep *sweep,
                             real thickness, vec3 normal)
{
    real gap = CCD_GAP_SHARE * thickness, separation = separation_along(kind, normal, sweep->start);
    real kept = launch->island.is_implicit ? (separation > 0.1f * gap ? (real)0.6f : (real)0.999f)
                                           : (separation > 0.4f * gap ? (real)0.97f : (real)0.999f);
    return real_min(gap, separation * kept);
}

struct checked_lists {
    struct appender active, candidates;
};

/* Lists the pairs that are active and those that hit. For the others it stores the clearance: how
 * far their particles may still be corrected before the proof fails. */
INLINE void check_lanes(const struct arrays *arrays, const struct launch *launch, int kind,
                        const struct pair_lanes *pair, struct checked_lists *lists)
{
    struct proximity closest = proximity_of(kind, pair->point);
    real start_distance = closest.distance;
    real rise = vec3_dot(closest.normal, weighted(closest.weight, pair->displacement));
    /* Within a step of projection, sides that part may come back. */
    real closing = launch->island.is_implicit ? real_min(rise, (real)0.0f) : -real_abs(rise);
    mask is_active = closest.distance + 3.0f * closing < ACTIVE_MARGIN * pair->thickness;
    if (bits_of(pair->is_signed)) {
        real height = vec3_dot(triangle_normal(pair->point), closest.normal) * closest.distance;
        real reach = 3.0f * vec3_length(weighted(closest.weight, pair->displacement));
        is_active = pair->is_signed ? is_over(&closest, height, pair->thickness, reach) : is_active;
        is_active = is_active | pair->is_lip;
    }
    append_lanes(&lists->active, &pair->index, pair->live & is_active);

    struct window window;
    struct sweep sweep = sweep_of(kind, pair->point, pair->displacement, &closest, &window);
    vec3 end[4];
    points_at(&sweep, (real)1.0f, end);
    real least = ccd_min_distance(launch, kind, &sweep, pair->thickness, closest.normal);
    real clearance = separation_along(kind, closest.normal, end) - least;
    mask needs_ccd = pair->live & !pair->is_signed;
    mask has_normal = needs_ccd & (closest.distance > TOUCHING * pair->thickness) & (least > 0.0f);
    if (bits_of(needs_ccd & !has_normal))
        atomic_or(&FRAME_COUNTERS->has_touching_pairs, 1);
    mask hit = has_normal & (clearance < 0.0f);
    if (bits_of(hit))
        hit = hit & !pairs_suppressed(arrays, launch, kind, pair, closest.normal);
    if (bits_of(hit))
        hit = advance_to_impact(kind, &sweep, least, hit, &closest);
    if (bits_of(hit)) {
        real depth = -vec3_dot(closest.normal, weighted(closest.weight, end));
        real edge = finer_edge(arrays, launch, pair->indices, pair->indices + 3);
        if (bits_of(hit & (depth > real_min(DEEP_HIT * edge, start_distance))))
            atomic_or(&FRAME_COUNTERS->has_deep_hits, 1);
    }
    append_lanes(&lists->candidates, &pair->index, hit);
    scalar clearances[LANES];
    STORE(clearances, (has_normal & !hit) ? real_max(clearance, (real)0.0f) : (real)NEVER_RETEST);
    FOR_EACH_BIT (lane, bits_of(pair->live))
        arrays->pair_clearance[pair->index.lane[lane]] = clearances[lane];
}

OUTLINE void check_queued(const struct arrays *arrays, const struct launch *launch, int kind,
                          const int *queue, int count, struct checked_lists *lists)
{
    struct pair_lanes pair;
    FOR_EACH_LANE (lane)
        pair.index.lane[lane] = (unsigned)queue[min(lane, count - 1)];
    if (load_pairs(arrays, kind, count, &pair))
        check_lanes(arrays, launch, kind, &pair, lists);
}

/* Returns a bit for each pair that its swept bounds do not prove far apart. The bounds say nothing
 * of a step after the rebuild interval, or of particles that an earlier CCD iteration has
 * corrected, so then all pairs are returned. */
INLINE unsigned pairs_to_check(const struct arrays *arrays, const struct launch *launch, int kind,
                               int first, int count)
{
    scalar drifts[4][LANES], thicknesses[LANES];
    FOR_EACH_LANE (lane) {
        int pair = first + min(lane, count - 1);
        GLOBAL const int *indices = (GLOBAL const int *)(arrays->pair_indices + pair);
        FOR_UNROLLED (k, 4)
            drifts[k][lane] = arrays->drift[indices[k]];
        thicknesses[lane] = thickness_of_pair(arrays, pair);
    }
    real drift[4] = {LOAD(drifts[0]), LOAD(drifts[1]), LOAD(drifts[2]), LOAD(drifts[3])};
    real thickness = LOAD(thicknesses),
         apart = LOAD(arrays->pair_separation + first) - sum_of_sides(kind, drift);
    bool trusted = launch->collision.ccd_iteration == 0 &&
                   (launch->collision.since_rebuild + 1 < launch->collision.rebuild_interval ||
                    launch->island.is_last_substep);
    STORE(arrays->pair_clearance + first,
          thickness > 0.0f ? apart - CCD_GAP_SHARE * thickness : (real)NEVER_RETEST);
    return bits_of(first_lanes(count) & (thickness > 0.0f) &
                   ((apart < ACTIVE_MARGIN * thickness) | in_all_lanes(!trusted)));
}

KERNEL(find_ccd_candidates)
{
    GLOBAL struct substep_counters *counters = SUBSTEP_COUNTERS(launch->island.substep);
    if (FRAME_COUNTERS->overflowed || counters->ccd_iteration != launch->collision.ccd_iteration)
        return;
    FOR_ROLLED (kind, PAIR_KINDS) {
        int count = pairs_listed(arrays, launch, kind),
            part = kind * launch->collision.pair_capacity;
        int queue[2 * LANES], queued = 0;
        struct checked_lists lists;
        start_appender(&lists.active, arrays->active_pair + part, &counters->active[kind]);
        start_appender(&lists.candidates, arrays->ccd_candidate + part,
                       &counters->candidates[kind]);
        FOR_EACH_BATCH (i, count) {
            FOR_EACH_BIT (lane, pairs_to_check(arrays, launch, kind, part + i, count - i))
                queue[queued++] = part + i + (int)lane;
            if (queued >= LANES) {
                queued -= LANES;
                check_queued(arrays, launch, kind, queue + queued, LANES, &lists);
            }
        }
        if (queued > 0)
            check_queued(arrays, launch, kind, queue, queued, &lists);
        flush_appender(&lists.active);
        flush_appender(&lists.candidates);
    }
}

#endif
