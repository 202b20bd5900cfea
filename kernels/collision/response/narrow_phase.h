/* The narrow phase of both methods. Once a step, it freezes each active pair's normal n and weights
 * b, so that the pair's distance is linear in its particles' displacements:
 *
 *     d = before + n · sum(b[k] dx[k])
 *
 * A step is long, and a normal that is frozen at its start would make a bump of every edge that a
 * vertex slides toward. So a pair is frozen where the guess would end, or else where it first comes
 * much too close. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_NARROW_PHASE_H
#define TL_KERNELS_COLLISION_RESPONSE_NARROW_PHASE_H

#include "kernels/collision/ccd/conservative_advancement.h"
#include "kernels/collision/response/stiffness_scale.h"
#include "kernels/collision/response/suppression.h"

/* The squared sine of the angle below which two edges count as parallel. */
#define PARALLEL_SINE2 0.02f
/* The cosine past which a normal has turned to the other side's back. */
#define TURNED_COSINE 0.2f
/* The share of its gap that a pair loses where neither side lies over the other, at most and for
 * each radian. */
#define MOST_BESIDE_LOSS 0.03f
#define BESIDE_LOSS 0.1f

struct frozen_pair {
    struct proximity closest;
    real start_distance; /* m: the true one */
    real before, after;  /* m: the frozen one, at the step's start and at the guess */
    real gap;            /* m: the distance at rest */
    real fade;           /* see `parallel_fade` */
};

/* Finds the closest points at the start of the step. Returns the lanes that may push. */
INLINE mask find_touching(const struct arrays *arrays, const struct launch *launch, int kind,
                          const struct pair_lanes *pair, struct proximity *closest)
{
    *closest = proximity_of(kind, pair->point);
    mask has_normal = !pair->is_signed & (closest->distance > TOUCHING * pair->thickness);
    if (bits_of(pair->is_signed))
        has_normal =
            has_normal | sign_proximity(arrays, &pair->indices[0], pair->point, pair->thickness,
                                        pair->is_signed, pair->is_lip, closest);
    return pair->live & has_normal & !pairs_suppressed(arrays, launch, kind, pair, closest->normal);
}

INLINE void select_proximity(mask chosen, const struct proximity *from, struct proximity *to)
{
    FOR_UNROLLED (k, 4)
        to->weight[k] = chosen ? from->weight[k] : to->weight[k];
    to->normal = vec3_select(chosen, from->normal, to->normal);
    to->distance = chosen ? from->distance : to->distance;
    to->facing = chosen ? from->facing : to->facing;
}

/* Moves `closest` on from the start of the step, in the lanes that are `open`, and sets the frozen
 * distance at the start. Returns the lanes that only pass each other by. */
INLINE mask follow_guess(int kind, const struct pair_lanes *pair, mask open,
                         struct proximity *closest, real *before)
{
    struct window window;
    struct sweep sweep = sweep_of(kind, pair->point, pair->displacement, closest, &window);
    struct proximity frozen = *closest;
    mask hit = advance_to_impact(kind, &sweep, 0.5f * real_min(pair->thickness, closest->distance),
                                 open, &frozen);
    vec3 end[4];
    points_at(&sweep, (real)1.0f, end);
    struct proximity last = proximity_of(kind, end);
    select_proximity(!hit, &last, &frozen);
    mask moves_on = open & (vec3_dot(frozen.normal, closest->normal) > TURNED_COSINE);
    moves_on = moves_on & ((frozen.distance > TOUCHING * pair->thickness) | !hit);
    *before = moves_on ? vec3_dot(frozen.normal, weighted(frozen.weight, sweep.start))
                       : closest->distance;
    if (bits_of(sweep.in_window))
        leave_window(kind, &window, sweep.in_window & moves_on, frozen.weight);
    select_proximity(moves_on, &frozen, closest);
    closest->facing = closest->facing | hit;
    return open & !hit & (last.distance > (1.0f + NEAR_SHARE) * pair->thickness);
}

/* A factor that fades out a pair of nearly parallel edges, whose closest points jump and would
 * cause jitter. The vertex-triangle pairs of their endpoints hold them instead. */
INLINE real parallel_fade(const struct pair_lanes *pair)
{
    vec3 one = vec3_sub(pair->point[1], pair->point[0]),
         other = vec3_sub(pair->point[3], pair->point[2]);
    vec3 across = vec3_cross(one, other);
    real sine2 = vec3_dot(across, across) / (vec3_dot(one, one) * vec3_dot(other, other) + TINY);
    return real_clamp(sine2 * (1.0f / PARALLEL_SINE2) - 0.1f, 0, 1);
}

/* Whether both sides collide by their faces. Two edges that are closest at an endpoint then repeat
 * a pair of that vertex and a triangle. */
INLINE mask has_faces(const struct arrays *arrays, const struct pair_lanes *pair)
{
    lane_int first = TO_INT(material_object(gather(arrays->contact_material, &pair->indices[0]))),
             second = TO_INT(material_object(gather(arrays->contact_material, &pair->indices[3])));
    lane_index one = lane_index_from(first), other = lane_index_from(second);
    lane_int flags = gather_object_flags(arrays, &one) | gather_object_flags(arrays, &other);
    return ((first == second ? flags >> OBJECT_SELF_MODE_SHIFT : flags >> OBJECT_MODE_SHIFT) & 3) ==
           (lane_int)MODE_FACE;
}

/* A vertex that lies over one triangle is also near the sides of its neighbours, whose normals
 * lean. Were those to bear load, a flat surface would push sideways. So their gap is a little less.
 */
INLINE real gap_beside(int kind, const struct pair_lanes *pair, vec3 normal)
{
    const vec3 *point = pair->point;
    vec3 face = kind == PAIR_VERTEX_TRIANGLE
                    ? triangle_normal(point)
                    : vec3_normalize(
                          vec3_cross(vec3_sub(point[1], point[0]), vec3_sub(point[3], point[2])));
    real sine = vec3_length(vec3_cross(face, normal));
    return pair->thickness * (1.0f - real_min(BESIDE_LOSS * sine, (real)MOST_BESIDE_LOSS));
}

/* Whether the pairs bore nothing in the last step. */
INLINE mask is_idle(const struct arrays *arrays, const struct pair_lanes *pair)
{
    vec3 force = gather(arrays->pair_force, &pair->index).v;
    return vec3_dot(force, force) + gather_reals(arrays->pair_weight, &pair->index) == 0.0f;
}

/* Projection's substeps resolve vibrations, so sides that the guess parts may come back as far. */
INLINE mask may_return(const struct launch *launch, const struct frozen_pair *frozen, real near)
{
    real parting = frozen->after - frozen->start_distance;
    return in_all_lanes(!launch->island.is_implicit) & (parting > 0.0f) &
           (frozen->start_distance - parting < near);
}

/* `pair->displacement` is the guess at the step's whole move. Returns the lanes that may touch. */
INLINE mask freeze_pairs(const struct arrays *arrays, const struct launch *launch, int kind,
                         const struct pair_lanes *pair, struct frozen_pair *frozen)
{
    FOR_EACH_LANE (lane) {
        fetch_soon(arrays->pair_anchor + pair->index.lane[lane], 1);
        fetch_soon(arrays->pair_force + pair->index.lane[lane], 1);
        fetch_soon(arrays->pair_weight + pair->index.lane[lane], 1);
    }
    struct proximity *closest = &frozen->closest;
    mask open = find_touching(arrays, launch, kind, pair, closest), was_facing = closest->facing;
    frozen->start_distance = closest->distance;
    mask passes = follow_guess(kind, pair, open & !pair->is_signed, closest, &frozen->before);
    frozen->after =
        frozen->before + vec3_dot(closest->normal, weighted(closest->weight, pair->displacement));
    frozen->gap = pair->is_signed ? (real)0.0f : pair->thickness;
    frozen->fade = (real)1.0f;
    real near = (1.0f + NEAR_SHARE) * pair->thickness;
    open = open & ((!passes & (frozen->after < near)) | may_return(launch, frozen, near));
    mask is_beside = open & !closest->facing & !pair->is_signed;
    if (bits_of(is_beside))
        frozen->gap = is_beside ? gap_beside(kind, pair, closest->normal) : frozen->gap;
    if (kind == PAIR_VERTEX_TRIANGLE)
        return open;
    mask repeats = is_beside & !was_facing;
    if (bits_of(repeats)) {
        repeats = repeats & is_idle(arrays, pair);
        open = open & !(repeats & has_faces(arrays, pair));
    }
    frozen->fade = parallel_fade(pair);
    return open & (frozen->fade > 0.0f);
}

/* The product of the two sides' mean "collide_strength". */
INLINE real strength_of_pair(const struct arrays *arrays, const struct launch *launch, int kind,
                             const struct pair_lanes *pair)
{
    if (!launch->collision.has_weak_contact)
        return (real)1.0f;
    real sums[2] = {(real)0.0f, (real)0.0f};
    FOR_UNROLLED (k, 4) {
        real strength = strength_of(arrays->particle_info, &pair->indices[k]);
        sums[0] += is_first_side(kind, k) ? strength : (real)0.0f;
        sums[1] += is_first_side(kind, k) ? (real)0.0f : strength;
    }
    return real_min(sums[0] * sums[1] / (kind == PAIR_VERTEX_TRIANGLE ? 3.0f : 4.0f), (real)1.0f);
}

/* A tangle leaves its pairs no room, and a pair that a pinch compressed must not spring apart when
 * the other collider leaves. So their gap is hardly more than their distance. */
INLINE real limited_gap(const struct arrays *arrays, const struct launch *launch,
                        const struct pair_lanes *pair, real gap, real distance)
{
    if (!FRAME_COUNTERS->pinches && !FRAME_COUNTERS->intersections)
        return gap;
    return is_pinched_or_tangled(arrays, FRAME_COUNTERS->intersections, pair)
               ? real_min(gap, distance + 0.05f * pair->thickness)
               : gap;
}

/* m/s: the "offset_speed" at which sides that are `distance` apart regain their gap. */
INLINE real pair_recovery_speed(const struct arrays *arrays, const struct pair_lanes *pair,
                                real distance)
{
    return ramp_at(gather_object_row(arrays, pair->object, OBJECT_OFFSET_SPEED).v,
                   1.0f - distance / (pair->thickness + TINY));
}

/* Leaves the pairs without a force or a slip. They keep the gap that they have. */
INLINE void release_pairs(const struct arrays *arrays, const struct pair_lanes *pair, real distance,
                          mask chosen)
{
    vec3 zero = vec3_splat(0, 0, 0);
    real gap = real_min(distance, pair->is_signed ? (real)0.0f : pair->thickness);
    scatter_where(arrays->pair_anchor, &pair->index, vec4_of(zero, gap), chosen);
    FOR_EACH_BIT (lane, bits_of(chosen)) {
        arrays->pair_force[pair->index.lane[lane]] = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
        arrays->pair_weight[pair->index.lane[lane]] = 0.0f;
    }
}

/* Tells the pinches of the pairs that push. */
INLINE void note_touching(const struct arrays *arrays, const struct launch *launch, int kind,
                          const struct pair_lanes *pair, const struct frozen_pair *frozen,
                          mask active)
{
    if (kind == PAIR_VERTEX_TRIANGLE)
        propose_dominant_normal(
            arrays, launch, &pair->indices[0], frozen->closest.normal, frozen->start_distance,
            active & (pair->inverse_mass[0] > 0.0f) & (pair->inverse_mass[3] == 0.0f));
    if (FRAME_COUNTERS->pinches)
        note_returns(arrays, kind, pair, &frozen->closest, active);
}

#endif
