/* Impact zones: particles whose impacts projection cannot resolve move as one for a substep.
 *
 * After Provot 1997, "Collision and Self-Collision Handling in Cloth Model Dedicated to Design
 * Garments", and Bridson et al. 2002 (see resolve_impacts.cl). Theirs also rotate. These only
 * translate, each member by the zone's mean displacement:
 *
 *     dx = sum(m[i] dx[i]) / sum(m[i])
 *
 * Distances within a zone then stay as they are, so nothing in it crosses, and linear momentum is
 * conserved. Kinematic particles join no zone. They and the analytic shapes push zones whole.
 *
 * Pushes need not converge, as about a spike. So in the last passes a zone is anchored: it takes
 * the displacement of the colliders and pins that it meets. Against one that translates, that
 * clears every pair. */
#ifndef TL_KERNELS_COLLISION_CCD_IMPACT_ZONES_H
#define TL_KERNELS_COLLISION_CCD_IMPACT_ZONES_H

#include "kernels/collision/ccd/candidates.h"

/* Sums over a zone use a fixed-point unit this many times the usual, so that they do not overflow.
 */
#define ZONE_COARSENESS 256.0f
#define ZONE_CORRECTION_COARSENESS 32.0f

#define ZONE_MEMBERS (arrays->impact_counts[TOTAL_MEMBERS])

INLINE lane_index zone_roots(const struct arrays *arrays, const lane_index *particles)
{
    lane_index roots;
    FOR_EACH_LANE (lane)
        roots.lane[lane] =
            (unsigned)set_root(arrays->zone, ZONE_FIELDS, (int)particles->lane[lane]);
    return roots;
}

/* Sums the members' mass-weighted displacements at their root. Both mass and displacement are
 * relative to the root's. */
INLINE void sum_zone_displacements(const struct arrays *arrays, const struct launch *launch)
{
    FOR_EACH_BATCH (i, ZONE_MEMBERS) {
        lane_index which = load_list(arrays->zone_member, i, ZONE_MEMBERS),
                   roots = zone_roots(arrays, &which);
        real mass = real_clamp(INVERSE_MASS(gather(arrays->position, &roots)) /
                                   INVERSE_MASS(gather(arrays->position, &which)),
                               1e-3f, 1e3f);
        vec3 relative = vec3_sub(gather(arrays->displacement, &which).v,
                                 gather(arrays->displacement, &roots).v);
        add_corrections(launch, own_corrections(arrays, launch), &roots,
                        vec3_scale(relative, mass * (1.0f / ZONE_COARSENESS)), mass,
                        first_lanes(ZONE_MEMBERS - i));
    }
}

/* Sets each root's `zone_displacement` to its own displacement plus the weighted mean of what was
 * summed there: the members' relative displacements, or the corrections from colliders. */
INLINE void average_zone_displacements(const struct arrays *arrays, const struct launch *launch,
                                       scalar coarseness)
{
    FOR_EACH_BATCH (i, ZONE_MEMBERS) {
        lane_index which = load_list(arrays->zone_member, i, ZONE_MEMBERS);
        vec4 sum = take_corrections(arrays, launch, &which, launch->workers);
        vec3 displacement =
            vec3_madd(gather(arrays->displacement, &which).v, sum.v, coarseness / (sum.w + TINY));
        scatter(arrays->zone_displacement, &which, vec4_of(displacement, (real)0.0f));
    }
}

/* A hit with a kinematic side pushes the zones of its dynamic particles clear. If it is clear at
 * the end of the substep but not proved so on the way, it cancels their relative motion instead. */
INLINE void push_zones(const struct arrays *arrays, const struct launch *launch,
                       const struct impact *impact)
{
    const struct pair_lanes *pair = &impact->pair;
    real depth = impact_depth(impact);
    vec3 sliding = weighted(impact->closest.weight, pair->displacement);
    vec3 correction = vec3_select(depth > 0.0f, vec3_scale(impact->closest.normal, depth),
                                  vec3_scale(sliding, (real)-1.0f));
    FOR_ROLLED (k, 4) {
        mask moved = impact->hit & impact->kinematic & (pair->inverse_mass[k] > 0.0f) &
                     (impact->closest.weight[k] != 0.0f);
        lane_index roots = pair->indices[k];
        FOR_EACH_BIT (lane, bits_of(moved))
            roots.lane[lane] = (unsigned)set_root(arrays->zone, ZONE_FIELDS, (int)roots.lane[lane]);
        real weight = impact->closest.weight[k];
        add_corrections(launch, own_corrections(arrays, launch), &roots,
                        vec3_scale(correction, weight * (1.0f / ZONE_CORRECTION_COARSENESS)),
                        real_abs(weight), moved);
    }
}

/* The displacement of a pair's kinematic particles, at the closest point. */
INLINE vec3 kinematic_displacement(int kind, const struct pair_lanes *pair, mask *has_kinematic)
{
    struct proximity closest = proximity_of(kind, pair->point);
    vec3 sum = vec3_splat(0, 0, 0);
    real total = (real)0.0f;
    FOR_ROLLED (k, 4) {
        real weight =
            pair->inverse_mass[k] > 0.0f ? (real)0.0f : real_abs(closest.weight[k]) + 1e-9f;
        sum = vec3_madd(sum, pair->displacement[k], weight);
        total += weight;
    }
    *has_kinematic = pair->live & (total > 0.0f);
    return vec3_scale(sum, 1.0f / (total + TINY));
}

OUTLINE void anchor_to_pairs(const struct arrays *arrays, const struct launch *launch, int kind,
                             const struct pair_lanes *pair)
{
    mask has_kinematic;
    vec3 target = kinematic_displacement(kind, pair, &has_kinematic);
    FOR_ROLLED (k, 4) {
        mask is_dynamic = has_kinematic & (pair->inverse_mass[k] > 0.0f);
        lane_index roots =
            lane_index_from(is_dynamic ? LOAD((const int *)pair->indices[k].lane) : (lane_int)0);
        mask is_member =
            is_dynamic & (gather_ints(arrays->zone + ZONE_MEMBER, &roots, ZONE_FIELDS) != 0);
        FOR_EACH_BIT (lane, bits_of(is_member))
            roots.lane[lane] = (unsigned)set_root(arrays->zone, ZONE_FIELDS, (int)roots.lane[lane]);
        /* The weight gains a unit in fixed point, and must come to 1 exactly. */
        add_corrections(launch, own_corrections(arrays, launch), &roots,
                        vec3_scale(vec3_sub(target, pair->displacement[k]),
                                   (real)(1.0f / ZONE_CORRECTION_COARSENESS)),
                        (real)(1.0f - WEIGHT_UNIT), is_member);
    }
}

/* It takes all candidates, and not only the hits, so that a zone stays anchored as it grows. */
INLINE void sum_anchors(const struct arrays *arrays, const struct launch *launch)
{
    struct pair_lanes pair;
    FOR_LISTED_PAIRS (FOR_EACH_BATCH, kind, &pair, arrays->ccd_candidate, CCD_CANDIDATES)
        anchor_to_pairs(arrays, launch, kind, &pair);
}

/* Unites the zones of each hit's particles. A pair joins nothing if it has a kinematic particle, or
 * if its layer bias makes one side immovable. */
INLINE void merge_zones(const struct arrays *arrays, const struct launch *launch, const int *hits)
{
    for (int kind = 0; kind < PAIR_KINDS; kind++) {
        FOR_EACH (i, hits[kind]) {
            int pair = arrays->ccd_hit[kind * launch->collision.pair_capacity + i];
            index4 indices = arrays->pair_indices[pair];
            bool can_merge = INVERSE_MASS(arrays->position[indices.x]) > 0.0f &&
                             INVERSE_MASS(arrays->position[indices.y]) > 0.0f &&
                             INVERSE_MASS(arrays->position[indices.z]) > 0.0f &&
                             INVERSE_MASS(arrays->position[indices.w]) > 0.0f &&
                             fabs(layer_bias_of_pair(arrays, pair)) < 1.0f;
            if (can_merge)
                join_sets(arrays->zone, ZONE_FIELDS,
                          (GLOBAL const int *)(arrays->pair_indices + pair), 4);
        }
    }
}

INLINE void move_zones(const struct arrays *arrays, const struct launch *launch)
{
    FOR_EACH_BATCH (i, ZONE_MEMBERS) {
        lane_index which = load_list(arrays->zone_member, i, ZONE_MEMBERS),
                   roots = zone_roots(arrays, &which);
        set_displacements(arrays, launch, &which, gather(arrays->zone_displacement, &roots).v);
    }
}

/* An analytic shape or a capsule that one member would enter pushes the whole zone. */
INLINE void push_zones_out_of_shapes(const struct arrays *arrays, const struct launch *launch)
{
    bool has_any = launch->collision.shape_count > 0 || capsule_count(arrays, CAPSULE_BODIES) > 0;
    FOR_EACH_BATCH (i, has_any ? ZONE_MEMBERS : 0) {
        lane_index which = load_list(arrays->zone_member, i, ZONE_MEMBERS),
                   roots = zone_roots(arrays, &which);
        vec3 displacement = gather(arrays->displacement, &which).v;
        vec3 correction =
            vec3_sub(kept_out_of_solids(arrays, launch, &which, displacement), displacement);
        add_corrections(launch, own_corrections(arrays, launch), &roots,
                        vec3_scale(correction, (real)(1.5f / ZONE_CORRECTION_COARSENESS)),
                        (real)1.0f,
                        first_lanes(ZONE_MEMBERS - i) & (vec3_dot(correction, correction) > 0.0f));
    }
}

INLINE void dissolve_zones(const struct arrays *arrays)
{
    FOR_EACH (i, ZONE_MEMBERS)
        *zone_field(arrays, arrays->zone_member[i], ZONE_MEMBER) = 0;
}

#endif
