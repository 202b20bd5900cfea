/* Contact response between meshes: one Jacobi pass of thickness and friction over the active pairs.
 *
 * It uses mass splitting (Tonge, Benevolenski and Voroshilov 2012, "Mass Splitting for Jitter-Free
 * Parallel Rigid Body Simulation"), so the corrections can simply be added: they never overshoot,
 * and they conserve momentum. With a pair's distance d, normal n and barycentric weights b
 * (proximity.h), displacements dx, inverse masses w, and the friction correction f (friction.h),
 *
 *     depth = max(gap - d - n . sum(b[k] dx[k]), 0)
 *     dx[k] += b[k] w[k] c (depth n - f) / sum(|b[j]| w[j] W[j])
 *
 * The source splits a mass equally among its contacts. Here each pair has a split weight c, and W
 * is a particle's sum of |b| c. Both come from the substep before, so they need no pass of their
 * own. The gap is the pair's thickness, apart from the ramp and the bias of `next_gap`.
 * apply_contacts.cl applies the summed corrections. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_SOLVE_CONTACTS_CL
#define TL_KERNELS_COLLISION_RESPONSE_SOLVE_CONTACTS_CL

#include "kernels/collision/response/contact_report.h"
#include "kernels/collision/response/friction.h"
#include "kernels/collision/response/touching.h"
#include "kernels/collision/untangle/contour_minimisation.cl"

/* A pair's split weight starts to rise this share of its thickness before it touches, so that a
 * resting contact's stiffness does not flicker. It also looks one substep ahead. */
#define ACTIVATION_MARGIN 0.05f
/* What a fully compressed pair adds to its split weight of 1. */
#define COMPRESSION_WEIGHT 10.0f
/* The contact bias as a multiple of the compression, and its time constant. */
#define CONTACT_BIAS 2.0f
#define CONTACT_BIAS_SECONDS 0.4f

/* Contact bias. One pass acts as a soft spring, so under a lasting load a pair slowly aims past its
 * thickness. That makes it three times as stiff at rest; a faster bias would oscillate. */
INLINE real biased_gap(const struct launch *launch, real gap, real widest, real distance)
{
    real aim = widest + CONTACT_BIAS * real_max(widest - distance, (real)0.0f);
    return gap + (aim - gap) * (launch->island.dt / (launch->island.dt + CONTACT_BIAS_SECONDS));
}

/* A gap that is less than the thickness grows at the speed of the "offset_speed" ramp. It waits
 * until the pair has a split weight, and slows once the sides part faster than it grows, or it
 * would throw them apart. */
INLINE real ramped_gap(const struct arrays *arrays, const struct launch *launch,
                       const struct pair_lanes *pair, real gap, real split_weight, real parting)
{
    real step =
        launch->island.dt * ramp_at(gather_object_row(arrays, pair->object, OBJECT_OFFSET_SPEED).v,
                                    1.0f - gap / (pair->thickness + TINY));
    return gap + (split_weight > 0.0f ? step : (real)0.0f) -
           2.0f * real_min(real_max(parting - step, (real)0.0f), step);
}

/* The distance that the pair aims for in this substep. `kept` is that of the last. */
INLINE real next_gap(const struct arrays *arrays, const struct launch *launch,
                     const struct pair_lanes *pair, real kept, real distance, real split_weight,
                     real parting)
{
    real widest = pair->is_signed ? (real)0.0f : pair->thickness;
    real gap = real_max(kept, real_min(distance, widest));
    /* A pair that a pinch compressed must not spring apart when the other collider leaves. */
    if (FRAME_COUNTERS->pinches || FRAME_COUNTERS->intersections)
        gap = is_pinched_or_tangled(arrays, FRAME_COUNTERS->intersections, pair)
                  ? real_min(gap, distance + 0.05f * pair->thickness)
                  : gap;
    real biased = biased_gap(launch, gap, widest, distance);
    mask ramping = pair->live & (gap < widest);
    if (!bits_of(ramping))
        return biased;
    return ramping ? real_min(ramped_gap(arrays, launch, pair, gap, split_weight, parting), widest)
                   : biased;
}

INLINE void solve_pairs(const struct arrays *arrays, const struct launch *launch, int kind,
                        const struct pair_lanes *pair)
{
    struct proximity closest;
    mask suppressed = !find_touching(arrays, launch, kind, pair, &closest);
    vec4 anchor = gather(arrays->pair_anchor, &pair->index);
    vec3 last_displacement = last_relative_displacement(arrays, launch, pair, &closest);
    real split_weight = gather_reals(arrays->pair_weight, &pair->index);
    real gap =
        next_gap(arrays, launch, pair, suppressed ? (real)-HUGE_LENGTH : anchor_gap(anchor),
                 closest.distance, split_weight, vec3_dot(last_displacement, closest.normal));
    real depth = gap - closest.distance -
                 vec3_dot(closest.normal, weighted(closest.weight, pair->displacement));
    real next_depth = depth + real_max(-vec3_dot(last_displacement, closest.normal), (real)0.0f);
    real activation =
        real_clamp(1.0f + next_depth / (ACTIVATION_MARGIN * pair->thickness + TINY), 0, 1);
    if (kind == PAIR_EDGE_EDGE)
        activation *= parallel_fade(pair);
    mask active = !suppressed & (activation > 0.0f);
    depth = real_max(depth, (real)0.0f);
    vec3 correction = vec3_sub(vec3_scale(closest.normal, depth),
                               pair_friction(pair, &closest, last_displacement, depth, &anchor.v));
    scatter_where(arrays->pair_anchor, &pair->index, vec4_of(anchor.v, gap), pair->live);

    /* A compressed pair takes a larger share of its particles' mass, and so becomes stiffer. */
    real compression = real_clamp(
        (gap - closest.distance) / (pair->is_signed ? pair->thickness : gap + TINY), 0, 1);
    real next_split_weight =
        active ? activation * (1.0f + COMPRESSION_WEIGHT * compression * compression) : (real)0.0f;
    split_weight = real_min(split_weight, next_split_weight);
    scalar split_weights[LANES];
    STORE(split_weights, next_split_weight);
    /* A padding lane repeats a pair but computes another weight, so it must not store it. */
    FOR_EACH_BIT (lane, bits_of(pair->live))
        arrays->pair_weight[pair->index.lane[lane]] = split_weights[lane];
    active = active & pair->live;
    real inverse_effective_mass = (real)TINY;
    FOR_UNROLLED (k, 4)
        inverse_effective_mass +=
            real_abs(closest.weight[k]) * pair->inverse_mass[k] * pair->weight_sum[k];
    correction = vec3_scale(correction, split_weight / inverse_effective_mass);
    FOR_UNROLLED (k, 4) {
        real share = closest.weight[k] * pair->inverse_mass[k];
        add_corrections(launch, own_corrections(arrays, launch), &pair->indices[k],
                        vec3_scale(correction, share),
                        real_abs(closest.weight[k]) * next_split_weight, active & (share != 0.0f));
    }
    note_touching(arrays, launch, kind, pair, &closest, active);
    if (reports_contacts(launch))
        report_contacts(arrays, launch, kind, pair, &closest, active);
}

KERNEL(solve_contacts)
{
    if (FRAME_COUNTERS->overflowed)
        return;
    hold_intersections(arrays, launch);
    FOR_ROLLED (kind, launch->island.is_implicit ? 0 : PAIR_KINDS) {
        int count = SUBSTEP_COUNTERS(launch->island.substep - 1)->active[kind];
        FOR_EACH_BATCH (i, count) {
            struct pair_lanes pair;
            pair.index = load_list(
                arrays->active_pair + (size_t)kind * launch->collision.pair_capacity, i, count);
            if (load_pairs(arrays, kind, count - i, &pair))
                solve_pairs(arrays, launch, kind, &pair);
        }
    }
}

#endif
