/* Each collider particle's place on the line from its skin to its interior point:
 *
 *     x = skin + f inward,   0 ≤ f ≤ 1
 *
 * The fraction f is found for the end of an interval of a few substeps, from the demands of
 * separation.cl. The substeps interpolate the offset f inward. */
#ifndef TL_KERNELS_YIELD_OFFSETS_CL
#define TL_KERNELS_YIELD_OFFSETS_CL

#include "kernels/particles/kinematic_position.h"
#include "kernels/yield/bvh.h"

KERNEL(pose_skins)
{
    FOR_EACH_BATCH (own, launch->all_particles - launch->body_particles) {
        int i = launch->body_particles + own;
        vec3 skin = i < launch->moving_particles
                        ? kinematic_position(arrays, launch, i, launch->yield.end_substep)
                        : load_run(arrays->position + i).v;
        store_run(arrays->yield_skin + own, vec4_of(skin, (real)0.0f));
    }
}

/* Sides that have yielded stay a pair at a wider angle, as at the rim of a deep overlap. */
#define YIELDED_SPREAD 0.25f

/* One of four neighbours of each particle from `i` on, in COLLIDER_PARTICLES. */
INLINE lane_index neighbours_of(const struct arrays *arrays, const struct launch *launch, int i,
                                int k)
{
    lane_index run = lane_index_from(i + LANE_NUMBERS);
    lane_int particles = gather_ints((GLOBAL const int *)arrays->normal_stencil + k, &run, 4);
    return among_colliders(launch, particles > 0 ? particles : (lane_int)i); /* padding has 0 */
}

/* By central differences, for the particles from `i` on, with their NORMAL_SPREAD. */
INLINE vec4 skin_normal(const struct arrays *arrays, const struct launch *launch, int i)
{
    vec3 around[4];
    real yielded = YIELDED(load_run(arrays->yield_offset + i));
    FOR_UNROLLED (k, 4) {
        lane_index neighbour = neighbours_of(arrays, launch, i, k);
        around[k] = gather(arrays->yield_skin, &neighbour).v;
        yielded += YIELDED(gather(arrays->yield_offset + launch->body_particles, &neighbour));
    }
    vec3 normal = vec3_cross(vec3_sub(around[0], around[1]), vec3_sub(around[2], around[3]));
    return vec4_of(vec3_normalize(normal), yielded > 0.0f ? (real)YIELDED_SPREAD : (real)0.0f);
}

/* A rigid collider yields only a little, since its faces may be large, and would recede far from
 * the pinch. */
INLINE vec4 inward_of(const struct arrays *arrays, int own, vec3 skin, real rigid_depth)
{
    vec4 far = load_run(arrays->far_weights + own);
    real weights[3] = {far.v.x, far.v.y, far.v.z};
    vec3 inward = vec3_splat(0, 0, 0);
    lane_index run = lane_index_from(own + LANE_NUMBERS);
    FOR_UNROLLED (k, 3) {
        lane_index corner =
            lane_index_from(gather_ints((GLOBAL const int *)arrays->far_corners + k, &run, 4));
        inward =
            vec3_madd(inward, vec3_sub(gather(arrays->yield_skin, &corner).v, skin), weights[k]);
    }
    return vec4_of(vec3_select(DEFORMS(far) > 0.0f, inward, vec3_clamp_length(inward, rigid_depth)),
                   DEFORMS(far));
}

/* The search starts from the last interval's fractions, without what widening.cl added. */
KERNEL(start_yield)
{
    FOR_EACH_BATCH (own, launch->all_particles - launch->body_particles) {
        int i = launch->body_particles + own;
        real margin = 0.5f * launch->yield.widest_gap +
                      material_radius(load_run(arrays->contact_material + i));
        vec3 skin = load_run(arrays->yield_skin + own).v;
        vec4 inward = inward_of(arrays, own, skin, margin);
        vec4 offset = load_run(arrays->yield_offset + i);
        real depth = YIELDED(offset) * vec3_length(inward.v);
        vec3 start = vec3_add(load_run(arrays->position + i).v,
                              vec3_sub(vec3_clamp_length(offset.v, depth), offset.v));
        vec3 point = vec3_madd(skin, inward.v, YIELDED(offset));
        real advance = real_min(vec3_dot(vec3_sub(start, point), vec3_normalize(inward.v)),
                                (real)(CLOSING_SPEED * launch->yield.seconds));
        real reach = margin + real_max(advance, real_min(depth, (real)recovery(launch)));
        store_run(arrays->yield_inward + own, inward);
        store_run(arrays->yield_normal + own, skin_normal(arrays, launch, i));
        store_run(arrays->yield_start + own, vec4_of(start, reach));
        store_run(arrays->yield_point + own, vec4_of(point, YIELDED(offset)));
        STORE(arrays->yield_demand + own, (lane_int)0);
    }
}

/* The first pass demands fractions, and later ones additions to them. */
KERNEL(meet_demands)
{
    FOR_EACH_BATCH (own, launch->moving_particles - launch->body_particles) {
        real demand = TO_REAL(LOAD(arrays->yield_demand + own)) * DEMAND_UNIT;
        real yielded = YIELDED(load_run(arrays->yield_point + own));
        if (!bits_of(demand + yielded > 0.0f))
            continue;
        vec3 inward = load_run(arrays->yield_inward + own).v;
        yielded = launch->yield.pass > 0
                      ? real_min(yielded + demand, (real)1.0f)
                      : real_max(demand,
                                 yielded - recovery(launch) * real_rsqrt(vec3_dot(inward, inward)));
        store_run(
            arrays->yield_point + own,
            vec4_of(vec3_madd(load_run(arrays->yield_skin + own).v, inward, yielded), yielded));
        STORE(arrays->yield_demand + own, (lane_int)0);
    }
}

/* `integrate` has aimed the displacement at the skin. */
KERNEL(offset_colliders)
{
    scalar later = (scalar)(launch->yield.end_substep - launch->island.substep);
    FOR_EACH_BATCH (own, launch->moving_particles - launch->body_particles) {
        int i = launch->body_particles + own;
        vec4 offset = load_run(arrays->yield_offset + i);
        vec4 target = load_run(arrays->yield_target + own);
        if (!bits_of(vec3_dot(target.v, target.v) + vec3_dot(offset.v, offset.v) > 0.0f))
            continue;
        offset.v =
            vec3_madd(target.v, vec3_sub(offset.v, target.v), (real)(later / (later + 1.0f)));
        store_run(arrays->yield_offset + i, vec4_of(offset.v, YIELDED(target)));
        vec4 displacement = load_run(arrays->displacement + i);
        store_run(arrays->displacement + i,
                  vec4_of(vec3_add(displacement.v, offset.v), CONTACT_WEIGHT_SUM(displacement)));
    }
}

#endif
