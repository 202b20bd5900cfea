/* What a pair of collider primitives demands of its four particles. The method is this project's
 * own.
 *
 * With the pair's weights b (proximity.h) and normal n, its height h = n · Σ b[k] x[k] is negative
 * where the sides overlap. Yielding raises it, at the rates a[k] = b[k] n · inward[k]:
 *
 *     first pass:  f[k] ≥ |b[k]| (gap − h + Σ a f) / Σ a
 *     second:      Δf[k] ≥ a[k] (gap − h) / Σ a²
 *
 * The first is the one fraction at which the sides would be a gap apart, so the result does not
 * drift with its history. The second removes what is left by the least change. Yielding only ever
 * shrinks a collider, so no demand works against another, and a particle takes the largest.
 *
 * A pair counts only if its sides were apart at the interval's start, and would be at f = 1. That
 * leaves out the two sides of one part, and releases a part that has reached another's core. */
#ifndef TL_KERNELS_YIELD_DEMANDS_H
#define TL_KERNELS_YIELD_DEMANDS_H

#include "kernels/collision/filter.h"
#include "kernels/collision/proximity.h"
#include "kernels/yield/bvh.h"

/* The least cosine between the pair's normal and the inward direction of at least one side, and of
 * both. */
#define FACING_COSINE 0.4f
#define GRAZING_COSINE (-0.1f)
/* Within one piece, the sides' normals must be opposed: their sum is no longer than this, plus the
 * NORMAL_SPREAD of each. That is an angle of over 113°, or 74° once both have yielded. */
#define OPPOSED_SUM 1.1f
/* Sides that overlapped by less than this many gaps count as having been apart, so that a pair
 * which was missed is found again. */
#define FORGIVEN_GAPS 0.5f

/* Two points bound the same flesh if each lies inward of the other at rest, by at least this
 * mean cosine, and within this many times the sum of their depths. */
#define SAME_FLESH_COSINE 0.15f
#define SAME_FLESH_DEPTHS 3.0f

struct yield_pair {
    lane_int particle[4]; /* in COLLIDER_PARTICLES */
    real weight[4];
    vec3 normal;  /* either way round */
    real height;  /* along it */
    mask is_over; /* one side lies over the other, so a negative height is an overlap */
    bool is_one_piece;
    real radii; /* the sum of the sides' contact radii */
};

/* Whether an exclusion keeps the cloth from any of the pair's particles. */
INLINE mask spares_cloth(const struct arrays *arrays, const struct launch *launch,
                         const struct yield_pair *pair, int cloth_particle)
{
    lane_index indices[5];
    indices[0] = lane_index_from((lane_int)cloth_particle);
    FOR_UNROLLED (k, 4)
        indices[k + 1] = lane_index_from(pair->particle[k] + launch->body_particles);
    return sides_excluded(arrays, launch, indices, 1, 5);
}

/* The distance at rest between a pair's points in one piece, or 0 if they bound the same flesh. A
 * pose that thins a part may take its two sides through each other as they yield. They would then
 * look like an overlap, and keep each other there. */
INLINE real rest_distance(const struct arrays *arrays, const struct launch *launch,
                          const struct yield_pair *pair, const lane_index *own)
{
    vec3 rests[4], first = vec3_splat(0, 0, 0), second = first;
    FOR_UNROLLED (k, 4) {
        rests[k] = gather(arrays->rest + launch->body_particles, own + k).v;
        vec3 inward = gather(arrays->rest_inward, own + k).v;
        first = vec3_madd(first, inward, real_max(pair->weight[k], (real)0.0f));
        second = vec3_madd(second, inward, real_max(-pair->weight[k], (real)0.0f));
    }
    vec3 apart = weighted(pair->weight, rests);
    real distance = vec3_length(apart), depths[2] = {vec3_length(first), vec3_length(second)};
    mask is_same = (depths[0] * depths[1] > 0.0f) &
                   (vec3_dot(apart, second) * depths[0] - vec3_dot(apart, first) * depths[1] >
                    2.0f * SAME_FLESH_COSINE * distance * depths[0] * depths[1]) &
                   (distance < SAME_FLESH_DEPTHS * (depths[0] + depths[1]));
    return is_same ? (real)0.0f : distance;
}

/* Whether the pair's sides face each other, given their inward vectors along its normal. */
INLINE mask can_part(const real *along, const real *depths)
{
    return (along[0] + along[1] > 0.0f) & (along[0] >= GRAZING_COSINE * depths[0]) &
           (along[1] >= GRAZING_COSINE * depths[1]) &
           ((along[0] > FACING_COSINE * depths[0]) | (along[1] > FACING_COSINE * depths[1]));
}

/* Returns whether any of the `live` lanes holds a pair that counts. Where the second side has no
 * weights, it is an analytic shape. */
OUTLINE bool demand_room(const struct arrays *arrays, const struct launch *launch,
                         const struct yield_pair *pair, struct near_cloth cloth, mask live)
{
    lane_index own[4];
    vec3 first = vec3_splat(0, 0, 0), second = first, starts[4];
    real rate[4], yielded[4];
    mask both_deform = in_all_lanes(true);
    FOR_UNROLLED (k, 4) {
        own[k] = lane_index_from(pair->particle[k]);
        vec4 inward = gather(arrays->yield_inward, &own[k]);
        first = vec3_madd(first, inward.v, real_max(pair->weight[k], (real)0.0f));
        second = vec3_madd(second, inward.v, real_max(-pair->weight[k], (real)0.0f));
        rate[k] = pair->weight[k] * vec3_dot(pair->normal, inward.v);
        yielded[k] = YIELDED(gather(arrays->yield_point, &own[k]));
        starts[k] = gather(arrays->yield_start, &own[k]).v;
        both_deform = both_deform & (DEFORMS(inward) > 0.0f);
    }
    both_deform = both_deform & (vec3_dot(second, second) > 0.0f);
    real turn = (pair->is_over & (vec3_dot(pair->normal, vec3_sub(first, second)) < 0.0f))
                    ? (real)-1.0f
                    : (real)1.0f;
    real along[2] = {turn * vec3_dot(pair->normal, first), -turn * vec3_dot(pair->normal, second)};
    real depths[2] = {vec3_length(first), vec3_length(second)}, height = turn * pair->height;
    real gap = gap_for((real)cloth.thickness, (real)cloth.loose_gap, pair->radii,
                       both_deform ? depths[0] + depths[1] : (real)0.0f);
    real total = (real)TINY, squares = (real)TINY, unyielded = height;
    FOR_UNROLLED (k, 4) {
        rate[k] = real_max(turn * rate[k], (real)0.0f);
        total += rate[k];
        squares += rate[k] * rate[k];
        unyielded -= rate[k] * yielded[k];
    }
    real before = turn * vec3_dot(pair->normal, weighted(pair->weight, starts));
    live = live & can_part(along, depths) & (height < gap + 2.0f * recovery(launch)) &
           (before > -FORGIVEN_GAPS * gap) & (unyielded + total > 0.0f);
    if (bits_of(live) && pair->is_one_piece) {
        /* The two sides of a crease meet at its bottom, where no yielding could part them. */
        gap = real_min(gap, rest_distance(arrays, launch, pair, own));
        live = live & (gap > 0.0f);
    }
    if (!bits_of(live))
        return false;
    if (launch->collision.class_count > 0)
        live = live & !spares_cloth(arrays, launch, pair, cloth.particle);
    real fraction = real_min((gap - unyielded) / total, (real)1.0f);
    FOR_UNROLLED (k, 4) {
        real demand = launch->yield.pass == 0 ? real_abs(pair->weight[k]) * fraction
                                              : rate[k] * (gap - height) / squares;
        lane_index units = lane_index_from(TO_INT(real_clamp(demand, 0, 1) / DEMAND_UNIT));
        FOR_EACH_BIT (lane, bits_of(live & (rate[k] > 0.0f) & (demand > 0.0f)))
            atomic_max(arrays->yield_demand + own[k].lane[lane], (int)units.lane[lane]);
    }
    return true;
}

#endif
