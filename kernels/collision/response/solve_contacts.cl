/* Projection's response between meshes: in each substep, one Jacobi pass of thickness and friction
 * over the step's frozen contacts (freeze_contacts.cl). It reads no geometry.
 *
 * It uses mass splitting (Tonge, Benevolenski and Voroshilov 2012, "Mass Splitting for Jitter-Free
 * Parallel Rigid Body Simulation"), so the corrections can simply be added: they never overshoot,
 * and they conserve momentum. With a contact's distance d, normal n and barycentric weights b,
 * displacements dx, inverse masses w, and the friction correction f (friction.h),
 *
 *     depth = max(gap - d - n . sum(b[k] dx[k]), 0)
 *     dx[k] += b[k] w[k] c (depth n - f) / sum(|b[j]| w[j] W[j])
 *
 * The source splits a mass equally among its contacts. Here each contact has a split weight c, and
 * W is a particle's sum of |b| c. Both come from the substep before, so they need no pass of their
 * own. The gap is the pair's thickness, apart from the ramp and the bias of `next_gap`.
 * apply_contacts.cl applies the summed corrections. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_SOLVE_CONTACTS_CL
#define TL_KERNELS_COLLISION_RESPONSE_SOLVE_CONTACTS_CL

#include "kernels/collision/response/contact_report.h"
#include "kernels/collision/response/friction.h"
#include "kernels/collision/untangle/contour_minimisation.cl"
#include "kernels/sensors/wrench.h"

/* A contact's split weight starts to rise this share of its thickness before it touches, so that a
 * resting contact's stiffness does not flicker. It also looks one substep ahead. */
#define ACTIVATION_MARGIN 0.05f
/* What a fully compressed contact adds to its split weight of 1. */
#define COMPRESSION_WEIGHT 10.0f
/* The contact bias as a multiple of the compression, and its time constant. */
#define CONTACT_BIAS 2.0f
#define CONTACT_BIAS_SECONDS 0.4f

#define FROZEN(field) (own + (size_t)(field)*BLOCK)

INLINE vec3 frozen_vector(GLOBAL const scalar *own, int field)
{
    return vec(LOAD(FROZEN(field)), LOAD(FROZEN(field + 1)), LOAD(FROZEN(field + 2)));
}

/* Frozen contacts in SIMD lanes, with their particles' motion. */
struct contact_lanes {
    mask live, is_signed;
    lane_index indices[4];
    real weight[4];
    real share[4];               /* b[k] w[k] */
    real inverse_effective_mass; /* sum(|b[j]| w[j] W[j]) */
    vec3 normal;
    vec3 moved,
        displacement; /* of the first side against the second: in the step so far, and now */
};

INLINE void load_contacts(const struct arrays *arrays, GLOBAL const scalar *own, int first,
                          int count, struct contact_lanes *contact)
{
    real bias = LOAD(FROZEN(FROZEN_LAYER_BIAS));
    contact->live = first_lanes(count - first);
    contact->is_signed = bias == SIGNED_PAIR;
    bias = contact->is_signed ? (real)0.0f : bias;
    contact->normal = frozen_vector(own, FROZEN_NORMAL);
    contact->inverse_effective_mass = (real)TINY;
    vec3 moved[4], displacement[4];
    FOR_UNROLLED (k, 4) {
        contact->indices[k] = lane_index_from(
            contact->live ? BLOCK_FIELD(arrays->frozen_indices, first, k, 4) : (lane_int)0);
        vec4 earlier = gather(arrays->step_move, &contact->indices[k]),
             now = gather(arrays->displacement, &contact->indices[k]);
        real weight = contact->weight[k] = LOAD(FROZEN(FROZEN_WEIGHT + k));
        contact->share[k] =
            weight * INVERSE_MASS(earlier) * layer_share(weight > 0.0f ? bias : -bias);
        contact->inverse_effective_mass += real_abs(contact->share[k]) * CONTACT_WEIGHT_SUM(now);
        moved[k] = earlier.v;
        displacement[k] = now.v;
    }
    contact->moved = weighted(contact->weight, moved);
    contact->displacement = weighted(contact->weight, displacement);
}

/* The distance that a contact aims for in this substep. `widest` is its gap at rest.
 *
 * One pass acts as a soft spring, so under a lasting load a bias slowly aims past that. It makes
 * the contact three times as stiff at rest; a faster bias would oscillate.
 *
 * A gap that is less than `widest` grows at "offset_speed". It waits until the contact has a split
 * weight, and slows once the sides part faster than it grows, or it would throw them apart. */
INLINE real next_gap(const struct launch *launch, GLOBAL const scalar *own, real widest,
                     real distance, real split_weight, real parting)
{
    real gap = real_max(LOAD(FROZEN(FROZEN_GAP)), real_min(distance, widest));
    real aim = widest + CONTACT_BIAS * real_max(widest - distance, (real)0.0f);
    real biased =
        gap + (aim - gap) * (launch->island.dt / (launch->island.dt + CONTACT_BIAS_SECONDS));
    real step = LOAD(FROZEN(FROZEN_RECOVERY));
    real ramped = gap + (split_weight > 0.0f ? step : (real)0.0f) -
                  2.0f * real_min(real_max(parting - step, (real)0.0f), step);
    return gap < widest ? real_min(ramped, widest) : biased;
}

/* m: the sides' distance after a relative move from the step's start. */
INLINE real distance_after(GLOBAL const scalar *own, vec3 normal, vec3 move)
{
    real progress = real_clamp(vec3_dot(frozen_vector(own, FROZEN_PROGRESS), move), 0, 1);
    return LOAD(FROZEN(FROZEN_BEFORE)) + vec3_dot(normal, move) +
           LOAD(FROZEN(FROZEN_OFFSET)) * (1.0f - progress);
}

/* At the step's end, each contact's pair keeps what it needs in the next. */
INLINE void return_to_pairs(const struct arrays *arrays, int first, mask live, vec4 anchor,
                            real split_weight)
{
    lane_index pairs = lane_index_at(arrays->frozen_source + first);
    scalar split_weights[LANES];
    STORE(split_weights, split_weight);
    scatter_where(arrays->pair_anchor, &pairs, anchor, live);
    FOR_EACH_BIT (lane, bits_of(live))
        arrays->pair_weight[pairs.lane[lane]] = split_weights[lane];
}

INLINE void solve_frozen(const struct arrays *arrays, const struct launch *launch, int first,
                         int count)
{
    GLOBAL scalar *own = arrays->frozen + BLOCK_INDEX(first, 0, FROZEN_FIELDS);
    FETCH_BLOCK(arrays->frozen, first, FROZEN_FIELDS, 2);
    FETCH_BLOCK(arrays->frozen_indices, first, 4, 2);
    struct contact_lanes contact;
    load_contacts(arrays, own, first, count, &contact);
    real thickness = LOAD(FROZEN(FROZEN_THICKNESS));
    real distance = distance_after(own, contact.normal, contact.moved);
    real parting = distance - LOAD(FROZEN(FROZEN_LAST_DISTANCE));
    real split_weight = LOAD(FROZEN(FROZEN_SPLIT_WEIGHT));
    if (launch->collision.has_weak_contact)
        split_weight *= LOAD(FROZEN(FROZEN_STRENGTH));
    real gap = next_gap(launch, own, contact.is_signed ? (real)0.0f : thickness, distance,
                        split_weight, parting);
    real depth =
        gap - distance_after(own, contact.normal, vec3_add(contact.moved, contact.displacement));
    real next_depth = depth + real_max(-parting, (real)0.0f);
    real activation = LOAD(FROZEN(FROZEN_FADE)) *
                      real_clamp(1.0f + next_depth / (ACTIVATION_MARGIN * thickness + TINY), 0, 1);
    depth = real_max(depth, (real)0.0f);

    /* A compressed contact takes a larger share of its particles' mass, and so becomes stiffer. */
    real compression =
        real_clamp((gap - distance) / (contact.is_signed ? thickness : gap + TINY), 0, 1);
    real next_split_weight = activation * (1.0f + COMPRESSION_WEIGHT * compression * compression);
    real limit = LOAD(FROZEN(FROZEN_FRICTION)) * depth;
    vec3 slip = coulomb_friction(vec3_add(frozen_vector(own, FROZEN_SLIP), contact.moved),
                                 contact.normal, limit);
    if (ends_step(launch)) {
        return_to_pairs(arrays, first, contact.live, vec4_of(slip, gap), next_split_weight);
    } else {
        STORE(FROZEN(FROZEN_SLIP), slip.x - contact.moved.x);
        STORE(FROZEN(FROZEN_SLIP + 1), slip.y - contact.moved.y);
        STORE(FROZEN(FROZEN_SLIP + 2), slip.z - contact.moved.z);
        STORE(FROZEN(FROZEN_GAP), gap);
        STORE(FROZEN(FROZEN_SPLIT_WEIGHT), next_split_weight);
        STORE(FROZEN(FROZEN_LAST_DISTANCE), distance);
    }

    mask active = contact.live & (activation > 0.0f);
    if (!bits_of(active))
        return;
    vec3 friction = coulomb_friction(vec3_add(slip, contact.displacement), contact.normal, limit);
    vec3 correction =
        vec3_scale(vec3_sub(vec3_scale(contact.normal, depth), friction),
                   real_min(split_weight, next_split_weight) / contact.inverse_effective_mass);
    FOR_UNROLLED (k, 4)
        add_corrections(launch, own_corrections(arrays, launch), &contact.indices[k],
                        vec3_scale(correction, contact.share[k]),
                        real_abs(contact.weight[k]) * next_split_weight,
                        active & (contact.share[k] != 0.0f));
    if (has_sensors(launch))
        sense_pairs(arrays, launch, contact.indices, contact.weight,
                    vec3_scale(correction, force_share(launch)), active);
    if (reports_contacts(launch))
        report_contacts(arrays, launch, contact.indices, contact.weight, active);
}

KERNEL(solve_contacts)
{
    if (FRAME_COUNTERS->overflowed)
        return;
    hold_intersections(arrays, launch);
    int count = min(SUBSTEP_COUNTERS(launch->collision.step)->frozen,
                    FROZEN_CAPACITY(launch->collision.pair_capacity));
    FOR_EACH_BATCH (i, count)
        solve_frozen(arrays, launch, i, count);
}

#undef FROZEN

#endif
