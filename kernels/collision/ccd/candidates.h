/* The CCD candidates that `resolve_impacts` works on: finding those that still hit, changing their
 * particles' displacements, and adding the pairs whose proof those changes undo.
 *
 * A particle here is kinematic if its inverse mass is 0, as for a collider or a pin. */
#ifndef TL_KERNELS_COLLISION_CCD_CANDIDATES_H
#define TL_KERNELS_COLLISION_CCD_CANDIDATES_H

#include "kernels/character/keep_out_of_capsules.h"
#include "kernels/collision/broad_phase/swept_bounds.cl"
#include "kernels/collision/ccd/separating_planes.cl"
#include "kernels/collision/ccd/stages.h"
#include "kernels/collision/shapes/collide_shapes.h"
#include "kernels/collision/union_find.h"

/* An impact's corrections use a fixed-point unit this many times the usual, for a range of 1 m. */
#define IMPACT_COARSENESS 16.0f
#define SHIFT_UNIT 1e-6f /* m: of LARGEST_SHIFT */
/* The fail-safe takes a hit for a pinch only within this share of CCD's least distance. One that
 * only grazes, as over a sharp edge, does not cross. */
#define PINCHED_SHARE 0.25f

/* The phases of resolve_impacts.cl, in order. */
enum impact_phase { PHASE_PROJECTION, PHASE_ZONES, PHASE_KINEMATIC, PHASE_FAIL_SAFE };

/* A particle's entries in `zone`. The parent is valid only for a member, and the weight sum only
 * within a pass. */
enum zone_field { ZONE_PARENT, ZONE_MEMBER, ZONE_WEIGHT_SUM, ZONE_FIELDS };

INLINE GLOBAL int *zone_field(const struct arrays *arrays, unsigned particle, int field)
{
    return arrays->zone + (size_t)particle * ZONE_FIELDS + field;
}

/* Makes a particle a zone of its own, unless it is in one already. */
INLINE void add_zone_member(const struct arrays *arrays, unsigned particle)
{
    if (atomic_xchg(zone_field(arrays, particle, ZONE_MEMBER), 1))
        return;
    *zone_field(arrays, particle, ZONE_PARENT) = (int)particle;
    arrays->zone_member[atomic_add(arrays->impact_counts + TOTAL_MEMBERS, 1)] = (int)particle;
}

/* Candidates in SIMD lanes, with their closest points at the time of impact. */
struct impact {
    struct pair_lanes pair;
    struct proximity closest;
    real start_distance, end_gap; /* the second between those points, along their normal */
    mask hit, kinematic;
};

/* Whether resolving a pair would push its particles against their dominant normals. */
INLINE mask opposes_dominant_normal(const struct arrays *arrays, const struct pair_lanes *pair,
                                    const struct proximity *closest)
{
    real agreement = (real)0.0f;
    FOR_UNROLLED (k, 4)
        agreement +=
            closest->weight[k] *
            vec3_dot(gather(arrays->dominant_normal, &pair->indices[k]).v, closest->normal);
    return agreement < -0.3f;
}

OUTLINE bool find_impacts(const struct arrays *arrays, const struct launch *launch,
                          GLOBAL const int *list, int first, int count, int kind,
                          enum impact_phase phase, struct impact *impact)
{
    struct pair_lanes *pair = &impact->pair;
    pair->index = load_list(list, first, count);
    if (!load_pairs(arrays, kind, count - first, pair))
        return false;
    impact->closest = proximity_of(kind, pair->point);
    impact->start_distance = impact->closest.distance;
    impact->kinematic = real_min(real_min(pair->inverse_mass[0], pair->inverse_mass[1]),
                                 real_min(pair->inverse_mass[2], pair->inverse_mass[3])) == 0.0f;
    mask considered =
        pair->live & !pairs_suppressed(arrays, launch, kind, pair, impact->closest.normal);
    if (phase == PHASE_KINEMATIC)
        considered = considered & impact->kinematic &
                     !opposes_dominant_normal(arrays, pair, &impact->closest);
    struct window window;
    struct sweep sweep = sweep_of(kind, pair->point, pair->displacement, &impact->closest, &window);
    real least = ccd_min_distance(launch, kind, &sweep, pair->thickness, impact->closest.normal);
    least *= phase == PHASE_FAIL_SAFE ? PINCHED_SHARE : 1.0f;
    impact->hit = advance_to_impact(kind, &sweep, least, considered, &impact->closest);
    if (!bits_of(impact->hit))
        return false;
    vec3 end[4];
    points_at(&sweep, (real)1.0f, end);
    impact->end_gap = vec3_dot(impact->closest.normal, weighted(impact->closest.weight, end));
    if (bits_of(sweep.in_window))
        leave_window(kind, &window, sweep.in_window, impact->closest.weight);
    return true;
}

/* Lists the dynamic particles of the hits, as members of zones or else with their weight sums. */
INLINE void list_hit_particles(const struct arrays *arrays, const struct launch *launch,
                               const struct impact *impact, enum impact_phase phase)
{
    FOR_ROLLED (k, 4) {
        /* Truncation would make a tie of each weight that is 1 but for rounding. */
        lane_index weight_sum = lane_index_from(
            TO_INT(real_abs(impact->closest.weight[k]) * (1.0f / WEIGHT_UNIT) + 1.5f));
        FOR_EACH_BIT (lane, bits_of(impact->hit & (impact->pair.inverse_mass[k] > 0.0f))) {
            unsigned particle = impact->pair.indices[k].lane[lane];
            if (phase == PHASE_ZONES)
                add_zone_member(arrays, particle);
            else if (atomic_add(zone_field(arrays, particle, ZONE_WEIGHT_SUM),
                                (int)weight_sum.lane[lane]) == 0)
                arrays->ccd_moved[atomic_add(stage_counts(arrays, launch) + COUNT_LISTED, 1)] =
                    (int)particle;
        }
    }
}

/* Copies the candidates that still hit to `ccd_hit`. It counts each kind, and the particles listed.
 */
INLINE void list_hits(const struct arrays *arrays, const struct launch *launch,
                      enum impact_phase phase)
{
    FOR_ROLLED (kind, PAIR_KINDS) {
        int count = CCD_CANDIDATES[kind], part = kind * launch->collision.pair_capacity;
        FOR_EACH_BATCH (i, count) {
            struct impact impact;
            if (!find_impacts(arrays, launch, arrays->ccd_candidate + part, i, count, kind, phase,
                              &impact))
                continue;
            FOR_EACH_BIT (lane, bits_of(impact.hit))
                arrays->ccd_hit[part + atomic_add(stage_counts(arrays, launch) + COUNT_HITS + kind,
                                                  1)] = (int)impact.pair.index.lane[lane];
            if (phase != PHASE_FAIL_SAFE)
                list_hit_particles(arrays, launch, &impact, phase);
        }
    }
}

/* How much further apart the sides must end. The goal is hardly more than their distance at the
 * start, or they would bounce. */
INLINE real impact_depth(const struct impact *impact)
{
    const struct pair_lanes *pair = &impact->pair;
    real goal = real_min(2.0f * CCD_GAP_SHARE * pair->thickness,
                         impact->start_distance + 0.01f * pair->thickness);
    return real_max(goal - impact->end_gap, (real)0.0f);
}

/* Returns the step's displacements, changed just enough to end outside the analytic shapes and the
 * capsules. Those are placed by the substep, so it takes the part that falls in the last. */
OUTLINE vec3 kept_out_of_solids(const struct arrays *arrays, const struct launch *launch,
                                const lane_index *which, vec3 displacement)
{
    struct launch last = *launch;
    last.island.substep = launch->collision.last_substep;
    vec3 earlier = launch->collision.step_substeps > 1 ? gather(arrays->step_move, which).v
                                                       : vec3_splat(0, 0, 0);
    vec3 start = vec3_add(gather(arrays->position, which).v, earlier),
         given = vec3_sub(displacement, earlier);
    vec3 kept = kept_out_of_capsules(arrays, &last, which, start, given);
    kept = kept_out_of_shapes(arrays, &last, which, start, kept, false);
    return vec3_add(displacement, vec3_sub(kept, given));
}

/* Sets the particles' displacements. It adds the change to their contact forces and to `ccd_shift`,
 * and notes whether any now leaves its swept bound. The change took the whole step, so only the
 * last substep's share of it may reach the velocity. */
OUTLINE void set_displacements(const struct arrays *arrays, const struct launch *launch,
                               const lane_index *which, vec3 moved)
{
    vec4 displacement = gather(arrays->displacement, which), bound = gather(arrays->bound, which);
    scatter(arrays->displacement, which, vec4_of(moved, CONTACT_WEIGHT_SUM(displacement)));
    if (launch->collision.step_substeps > 1) {
        real earlier = (real)(1.0f - 1.0f / (scalar)launch->collision.step_substeps);
        vec3 compensation = vec3_madd(gather(arrays->compensation, which).v,
                                      vec3_sub(moved, displacement.v), earlier);
        scatter(arrays->compensation, which, vec4_of(compensation, (real)0.0f));
    }
    vec3 force = vec3_madd(gather(arrays->contact_force, which).v, vec3_sub(moved, displacement.v),
                           force_share(launch));
    scatter(arrays->contact_force, which, vec4_of(force, (real)0.0f));

    vec3 end = vec3_add(gather(arrays->position, which).v, moved);
    vec3 off = vec3_sub(end, bound_axis(bound, gather(arrays->bound_slope, which),
                                        launch->collision.since_rebuild + 1));
    if (bits_of(vec3_length(off) >
                bound_radius(bound) - material_radius(gather(arrays->contact_material, which))))
        atomic_or(arrays->impact_counts + TOTAL_ESCAPED, 1);
    real shift =
        gather_reals(arrays->ccd_shift, which) + vec3_length(vec3_sub(moved, displacement.v));
    scatter_reals(arrays->ccd_shift, which, shift);
    scalar largest = -min_over_lanes(-real_min(shift * (1.0f / SHIFT_UNIT), (real)1e9f));
    atomic_max(arrays->impact_counts + LARGEST_SHIFT, (int)largest + 1);
}

INLINE void candidate_if_shifted(const struct arrays *arrays, const struct launch *launch, int kind,
                                 int pair)
{
    index4 indices = arrays->pair_indices[pair];
    scalar second = arrays->ccd_shift[indices.y], first = arrays->ccd_shift[indices.x],
           far = arrays->ccd_shift[indices.z];
    far = far > arrays->ccd_shift[indices.w] ? far : arrays->ccd_shift[indices.w];
    if (kind == PAIR_VERTEX_TRIANGLE)
        far = far > second ? far : second;
    else
        first = first > second ? first : second;
    if (first + far <= arrays->pair_clearance[pair] || is_retired(indices))
        return;
    arrays->pair_clearance[pair] = NEVER_RETEST;
    arrays->ccd_candidate[kind * launch->collision.pair_capacity +
                          atomic_add(&CCD_CANDIDATES[kind], 1)] = pair;
    atomic_add(stage_counts(arrays, launch) + COUNT_LISTED, 1);
}

/* Makes a candidate of each pair whose particles have shifted by more than its clearance. */
INLINE void add_shifted_candidates(const struct arrays *arrays, const struct launch *launch)
{
    scalar reach = 2.0f * SHIFT_UNIT * (scalar)arrays->impact_counts[LARGEST_SHIFT];
    for (int kind = 0; kind < PAIR_KINDS; kind++) {
        int part = kind * launch->collision.pair_capacity,
            count = pairs_listed(arrays, launch, kind);
        FOR_EACH_BATCH (i, count) {
            FOR_EACH_BIT (lane, bits_of(first_lanes(count - i) &
                                        (LOAD(arrays->pair_clearance + part + i) < reach)))
                candidate_if_shifted(arrays, launch, kind, part + i + (int)lane);
        }
    }
}

#endif
