/* Broad phase, step 1: a swept bound for each particle, which says how long candidate pairs last.
 *
 * This is the margin of a Verlet list (Verlet 1967, "Computer 'Experiments' on Classical Fluids"),
 * but about a predicted straight path, the axis, and not a fixed point. After k substeps,
 *
 *     |x(k) - (origin + k slope)| <= margin
 *
 * Pairs are found between these bounds, so they stay complete while every particle is inside its
 * own. A particle that drifts too far from its axis gets a new bound, and only its pairs are found
 * again. Cloth that travels together therefore needs no updates at any speed. All bounds are
 * computed anew at a full rebuild, which comes once in each rebuild interval. */
#ifndef TL_KERNELS_COLLISION_BROAD_PHASE_SWEPT_BOUNDS_CL
#define TL_KERNELS_COLLISION_BROAD_PHASE_SWEPT_BOUNDS_CL

#include "kernels/collision/accessors.h"
#include "kernels/particles/kinematic_position.h"

/* Shares of the margin. A particle that drifts past the first triggers an update, which leaves the
 * rest for CCD's corrections. That update also renews the bounds of those past the second, which
 * would otherwise trigger the next. */
#define MARGIN_TRIGGER 0.75f
#define MARGIN_RENEW 0.4f

/* The local edge length of two sets of particles, in m: the shorter of the two, or the body's where
 * the other is a collider's. */
INLINE real finer_edge(const struct arrays *arrays, const struct launch *launch,
                       const lane_index *one, const lane_index *other)
{
    real margin = (real)HUGE_LENGTH;
    FOR_UNROLLED (side, 2) {
        const lane_index *which = side ? other : one;
        real own = MIN_BOUND_RADIUS(gather(arrays->rest, which));
        margin = LOAD((const int *)which->lane) < launch->body_particles ? real_min(margin, own)
                                                                         : margin;
    }
    return margin * (1.0f / BOUND_EDGES);
}

INLINE vec3 bound_axis(vec4 bound, vec4 slope, int since_rebuild)
{
    return vec3_madd(bound.v, slope.v, (real)(scalar)since_rebuild);
}

/* A slow particle cannot stray far before the next rebuild, so its margin is narrower. */
INLINE real base_margin(const struct arrays *arrays, const struct launch *launch, int i,
                        vec3 displacement)
{
    real widest = MIN_BOUND_RADIUS(load_run(arrays->rest + i));
    real least = real_max(launch->collision.least_margin * widest,
                          0.3f * material_radius(load_run(arrays->contact_material + i)));
    return real_min(widest,
                    least + (scalar)launch->collision.rebuild_interval * vec3_length(displacement));
}

/* An animation changes its velocity where a frame starts, so a kinematic particle's last velocity
 * says little. Without its new one, the first step would miss the contacts that it makes. */
KERNEL(init_bounds)
{
    FOR_EACH_BATCH (i, launch->all_particles) {
        vec4 velocity = load_run(arrays->velocity + i);
        vec3 displacement = vec3_scale(velocity.v, (real)launch->island.dt);
        mask is_kinematic = INVERSE_MASS(load_run(arrays->position + i)) == 0.0f;
        if (i < launch->moving_particles && launch->island.substeps > 1 && bits_of(is_kinematic))
            displacement = vec3_select(
                is_kinematic,
                vec3_sub(kinematic_position(arrays, launch, i, 1 + launch->collision.step_substeps),
                         kinematic_position(arrays, launch, i, 1)),
                displacement);
        real radius = base_margin(arrays, launch, i, displacement) +
                      material_radius(load_run(arrays->contact_material + i));
        store_run(arrays->displacement + i, vec4_of(displacement, CONTACT_WEIGHT_SUM(velocity)));
        store_run(arrays->bound + i, vec4_of(load_run(arrays->position + i).v, radius));
        store_run(arrays->bound_slope + i, vec4_of(displacement, (real)0.0f));
        STORE(arrays->ccd_shift + i, (real)0.0f);
        STORE(arrays->drift + i, (real)0.0f);
    }
}

/* Returns the share of its margin that a particle uses in this substep. It also stores that drift
 * in metres, plus what two more substeps like this one would add. */
INLINE real margin_used(const struct arrays *arrays, const struct launch *launch, int i,
                        vec3 position, vec3 displacement)
{
    vec4 bound = load_run(arrays->bound + i), slope = load_run(arrays->bound_slope + i);
    vec3 off = vec3_sub(position, bound_axis(bound, slope, launch->collision.since_rebuild));
    vec3 divergence = vec3_sub(displacement, slope.v), end_off = vec3_add(off, divergence);
    real farthest = real_max(vec3_dot(off, off), vec3_dot(end_off, end_off));
    farthest *= real_rsqrt(farthest);
    STORE(arrays->drift + i, farthest + 2.0f * vec3_length(divergence));
    return farthest /
           (bound_radius(bound) - material_radius(load_run(arrays->contact_material + i)) + TINY);
}

/* Whether the broad phase runs in this launch. The discrete search for intersections runs only
 * while there are some, or where CCD may have let one form. */
INLINE bool search_is_due(const struct arrays *arrays, const struct launch *launch)
{
    GLOBAL const struct frame_counters *frame = FRAME_COUNTERS;
    if (frame->overflowed)
        return false;
    if (launch->collision.discrete)
        return launch->collision.force_search || frame->edge_intersections || frame->unresolved ||
               frame->pinches || frame->has_touching_pairs;
    GLOBAL const struct substep_counters *counters = SUBSTEP_COUNTERS(launch->island.substep);
    return launch->collision.full_rebuild ||
           (counters->left_bounds && counters->ccd_iteration == launch->collision.ccd_iteration);
}

/* The slope of a new bound is the present displacement. For a particle that is vibrating, the mean
 * displacement since its old bound was computed predicts better. */
INLINE vec3 new_slope(const struct launch *launch, vec4 bound, vec4 slope, vec3 end,
                      vec3 displacement, real jump, real radius)
{
    real since_rebuild = real_min((scalar)launch->island.substep - bound_substep(slope),
                                  (real)(scalar)launch->collision.since_rebuild);
    vec3 origin =
        vec3_madd(bound.v, slope.v, (scalar)launch->collision.since_rebuild - since_rebuild);
    vec3 mean = vec3_scale(vec3_sub(end, origin), 1.0f / (since_rebuild + 1.0f));
    real deviation = vec3_length(vec3_sub(displacement, mean));
    return vec3_select((since_rebuild > 0.0f) & (jump > 0.2f * deviation) &
                           (deviation < MARGIN_RENEW * radius),
                       mean, displacement);
}

KERNEL(update_bounds)
{
    if (!search_is_due(arrays, launch))
        return;
    FOR_EACH_BATCH (i, launch->moving_particles) {
        vec3 position = load_run(arrays->position + i).v,
             displacement = load_run(arrays->displacement + i).v;
        mask renewed = (margin_used(arrays, launch, i, position, displacement) > MARGIN_RENEW) |
                       in_all_lanes(launch->collision.full_rebuild);
        if (!bits_of(renewed))
            continue;
        vec4 bound = load_run(arrays->bound + i), slope = load_run(arrays->bound_slope + i);
        /* One impact is likely to be followed by more, so it widens the margin. Implicit steps are
         * too long for any margin to outlast, so there it need only serve CCD's corrections. */
        scalar widening = launch->island.is_implicit ? 0.3f : 1.0f;
        real jump = vec3_length(
            vec3_madd(displacement, load_run(arrays->velocity + i).v, (real)-launch->island.dt));
        real widest = (1.0f + widening) * MIN_BOUND_RADIUS(load_run(arrays->rest + i)),
             radius = real_min(base_margin(arrays, launch, i, displacement) + 2.0f * jump, widest);
        vec3 end = vec3_add(position, displacement),
             chosen_slope = new_slope(launch, bound, slope, end, displacement, jump, radius);
        vec3 start =
            vec3_madd(end, chosen_slope, (real)(scalar)(-1 - launch->collision.since_rebuild));
        radius += material_radius(load_run(arrays->contact_material + i));
        STORE(arrays->drift + i, renewed ? (real)HUGE_LENGTH : LOAD(arrays->drift + i));
        store_run(arrays->bound + i, vec4_of(vec3_select(renewed, start, bound.v),
                                             renewed ? radius : bound_radius(bound)));
        store_run(arrays->bound_slope + i,
                  vec4_of(vec3_select(renewed, chosen_slope, slope.v),
                          renewed ? (real)(scalar)launch->island.substep : bound_substep(slope)));
    }
}

/* Whether a bound that was computed in `substep` is new, so that its pairs must be found. */
INLINE mask is_new_bound(const struct launch *launch, real substep)
{
    return substep >= (real)(scalar)(launch->collision.full_rebuild ? 0 : launch->island.substep);
}

/* Grows a swept box by the particles' bounds, and returns which of those are new. A swept box is
 * two AABBs, each a low and a high corner: now, and at the end of the rebuild interval. The bounds
 * move linearly, so they stay inside the interpolation of the two. */
INLINE mask grow_box(const struct arrays *arrays, const struct launch *launch, int object,
                     const lane_index *which, real *box)
{
    vec4 bound = gather(launch->collision.discrete ? arrays->position : arrays->bound, which),
         slope = vec4_of(vec3_splat(0, 0, 0), (real)0.0f);
    if (launch->collision.discrete)
        bound = vec4_of(bound.v, (real)object_depenetration_range(arrays, object));
    else
        slope = gather(arrays->bound_slope, which);
    FOR_UNROLLED (end, 2) {
        vec3 axis =
            bound_axis(bound, slope,
                       end ? launch->collision.rebuild_interval : launch->collision.since_rebuild);
        real part[3] = {axis.x, axis.y, axis.z};
        FOR_UNROLLED (k, 3) {
            box[6 * end + k] = real_min(box[6 * end + k], part[k] - bound_radius(bound));
            box[6 * end + 3 + k] = real_max(box[6 * end + 3 + k], part[k] + bound_radius(bound));
        }
    }
    return is_new_bound(launch, bound_substep(slope));
}

INLINE void empty_box(real *box)
{
    FOR_UNROLLED (k, BOX_FIELDS)
        box[k] = (real)(k % 6 < 3 ? HUGE_LENGTH : -HUGE_LENGTH);
}

#endif
