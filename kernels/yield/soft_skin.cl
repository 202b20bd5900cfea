/* A soft push that keeps cloth outside the true skin where a collider has yielded. The method is
 * this project's own.
 *
 * A vertex has up to two planes (skin_planes.cl), one for each side of a pinch. With its depths
 * d₁ ≥ d₂ under them, and c = max(−n₁ · n₂, 0), it falls short by
 *
 *     s = min(d₁, (d₁ − d₂) / (1 + c))
 *
 * of the open air or, within an overlap, of the middle. It is pushed along n₁ with the acceleration
 * A (s / L)², up to a limit. That has no friction, and no jump in stiffness to cause jitter. Layers
 * that meet in the middle hardly press each other, and a taut cloth may stay under the skin. */
#ifndef TL_KERNELS_YIELD_SOFT_SKIN_CL
#define TL_KERNELS_YIELD_SOFT_SKIN_CL

#include "kernels/implicit/ground.h"
#include "kernels/yield/bvh.h"

/* m/s²: A, and the limit. For a fabric of 0.2 kg/m² the limit is 1.6 kPa. */
#define SKIN_ACCELERATION 2000.0f
#define MOST_SKIN_ACCELERATION 8000.0f

/* For each kilogram. */
struct skin_push {
    lane_index particles;
    vec3 normal;
    real acceleration; /* m/s²; 0 in the lanes that are not pushed */
    real stiffness;    /* 1/s² */
};

/* Of the bodies' clusters' vertices from `slot` on, at their present displacements. Returns whether
 * any is pushed. */
INLINE bool find_skin_push(const struct arrays *arrays, const struct launch *launch, int slot,
                           struct skin_push *push)
{
    vec4 motion = load_run(skin_plane_row(arrays, slot, PLANES_MOTION));
    if (!bits_of(SOFTNESS(motion) > 0.0f))
        return false;
    push->particles =
        lane_index_at(cluster_field(arrays, slot / BLOCK, CLUSTER_VERTEX) + slot % BLOCK);
    vec4 position = gather(arrays->position, &push->particles);
    vec3 end = vec3_add(position.v, gather(arrays->displacement, &push->particles).v);
    scalar early = (scalar)(launch->yield.end_substep - launch->island.substep) * launch->island.dt;
    vec4 one = load_run(skin_plane_row(arrays, slot, PLANE_NEAREST)),
         other = load_run(skin_plane_row(arrays, slot, PLANE_OPPOSED));
    real first = one.w - early * motion.v.x - vec3_dot(one.v, end),
         second = other.w - early * motion.v.y - vec3_dot(other.v, end);
    real opposition = real_max(-vec3_dot(one.v, other.v), (real)0.0f);
    real shortfall =
        real_min(real_max(first, second), real_abs(first - second) / (1.0f + opposition));
    mask is_pushed =
        (SOFTNESS(motion) > 0.0f) & (shortfall > 0.0f) & (INVERSE_MASS(position) > 0.0f);
    shortfall = is_pushed ? shortfall : (real)1.0f;
    real share = shortfall / (is_pushed ? SOFTNESS(motion) : (real)1.0f);
    push->normal = vec3_select(first > second, one.v, other.v);
    push->acceleration =
        is_pushed ? real_min(SKIN_ACCELERATION * share * share, (real)MOST_SKIN_ACCELERATION)
                  : (real)0.0f;
    push->stiffness = 2.0f * push->acceleration / shortfall;
    return bits_of(is_pushed) != 0;
}

/* Adds to the frame's mean contact force. */
INLINE void report_skin_push(const struct arrays *arrays, const struct launch *launch,
                             const struct skin_push *push)
{
    add_where(arrays->contact_force, &push->particles,
              vec3_scale(push->normal, push->acceleration / (scalar)launch->island.substeps),
              push->acceleration > 0.0f);
}

KERNEL(assemble_soft_skin)
{
    FOR_EACH_BATCH (slot, launch->yield.body_clusters * BLOCK) {
        struct skin_push push;
        if (!find_skin_push(arrays, launch, slot, &push))
            continue;
        real mass = push.acceleration > 0.0f
                        ? 1.0f / INVERSE_MASS(gather(arrays->position, &push.particles))
                        : (real)0.0f;
        add_ground_force(arrays, &push.particles, mass,
                         vec3_scale(push.normal, mass * push.acceleration),
                         mat3_add_outer(mat3_diagonal((real)0.0f), push.normal,
                                        vec3_scale(push.normal, mass * push.stiffness)));
        report_skin_push(arrays, launch, &push);
    }
}

/* By backward Euler. */
KERNEL(project_soft_skin)
{
    scalar dt2 = (scalar)launch->island.dt * launch->island.dt;
    FOR_EACH_BATCH (slot, launch->yield.body_clusters * BLOCK) {
        struct skin_push push;
        if (!find_skin_push(arrays, launch, slot, &push))
            continue;
        push.acceleration /= 1.0f + push.stiffness * dt2;
        add_where(arrays->displacement, &push.particles,
                  vec3_scale(push.normal, push.acceleration * dt2), push.acceleration > 0.0f);
        report_skin_push(arrays, launch, &push);
    }
}

#endif
