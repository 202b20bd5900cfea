/* Turns the least yielding into the offsets' targets.
 *
 * The least gap follows every kink of the skin, and has walls and spikes that would snag cloth. So
 * a collider that deforms yields further than it must, comes back slowly, and takes its neighbours
 * along: each depth is at least any other less a slope times their distance along the edges. The
 * soft skin (soft_skin.cl) keeps cloth out of the wider dent. */
#ifndef TL_KERNELS_YIELD_WIDENING_CL
#define TL_KERNELS_YIELD_WIDENING_CL

#include "kernels/yield/bvh.h"

/* The share that is added to the least depth, up to a loose gap. */
#define WIDENING 0.6f
#define STEEPEST_SLOPE 0.8f
#define RETURN_SPEED 0.3f /* m/s */
#define DEPTH_UNIT 1e-6f  /* m: of `yield_depth` */

/* Rounds of `spread_dents` read one half of `yield_depth` and raise the other. */
INLINE GLOBAL int *depths_of_round(const struct arrays *arrays, const struct launch *launch,
                                   int round)
{
    return arrays->yield_depth +
           (size_t)(round % 2) * (launch->all_particles - launch->body_particles);
}

KERNEL(widen_gaps)
{
    FOR_EACH_BATCH (own, launch->all_particles - launch->body_particles) {
        vec4 inward = load_run(arrays->yield_inward + own);
        real depth = YIELDED(load_run(arrays->yield_point + own)) * vec3_length(inward.v);
        real last = vec3_length(load_run(arrays->yield_offset + launch->body_particles + own).v);
        depth = real_max(depth + real_min(WIDENING * depth, (real)launch->yield.widest_gap),
                         last - RETURN_SPEED * launch->yield.seconds);
        lane_int units = TO_INT(real_clamp(depth / DEPTH_UNIT, 0, 1e9f));
        FOR_UNROLLED (round, 2)
            STORE(depths_of_round(arrays, launch, round) + own,
                  DEFORMS(inward) > 0.0f ? units : (lane_int)0);
    }
}

KERNEL(spread_dents)
{
    GLOBAL const int *from = depths_of_round(arrays, launch, launch->yield.pass);
    GLOBAL int *to = depths_of_round(arrays, launch, launch->yield.pass + 1);
    FOR_EACH_BATCH (i, (launch->collision.cluster_count - launch->yield.body_clusters) * BLOCK) {
        lane_index corners[3];
        real depths[3];
        FOR_UNROLLED (k, 3) {
            corners[k] = among_colliders(
                launch, LOAD(cluster_field(arrays, launch->yield.body_clusters + i / BLOCK,
                                           CLUSTER_CORNER + k) +
                             i % BLOCK));
            depths[k] = TO_REAL(gather_ints(from, &corners[k], 1));
        }
        if (!bits_of(depths[0] + depths[1] + depths[2] > 0.0f))
            continue;
        vec3 skin[3];
        FOR_UNROLLED (k, 3)
            skin[k] = gather(arrays->yield_skin, &corners[k]).v;
        real falls[3]; /* along the side opposite each corner */
        FOR_UNROLLED (k, 3)
            falls[k] = vec3_length(vec3_sub(skin[(k + 1) % 3], skin[(k + 2) % 3])) *
                       (STEEPEST_SLOPE / DEPTH_UNIT);
        FOR_UNROLLED (k, 3) {
            int one = (k + 1) % 3, other = (k + 2) % 3;
            real depth = real_max(depths[k],
                                  real_max(depths[one] - falls[other], depths[other] - falls[one]));
            lane_index units = lane_index_from(TO_INT(depth));
            FOR_EACH_BIT (lane, bits_of(depth > 0.0f))
                atomic_max(to + corners[k].lane[lane], (int)units.lane[lane]);
        }
    }
}

KERNEL(aim_offsets)
{
    FOR_EACH_BATCH (own, launch->all_particles - launch->body_particles) {
        vec3 inward = load_run(arrays->yield_inward + own).v;
        real yielded = YIELDED(load_run(arrays->yield_point + own));
        real depth = TO_REAL(LOAD(depths_of_round(arrays, launch, launch->yield.pass) + own));
        store_run(arrays->yield_target + own,
                  vec4_of(vec3_clamp_length(
                              inward, real_max(depth * DEPTH_UNIT, yielded * vec3_length(inward))),
                          yielded));
    }
}

#endif
