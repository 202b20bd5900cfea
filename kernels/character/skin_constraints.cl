/* Skin constraints, which keep simulated cloth near its skinned targets. With x the predicted
 * position and t the target, these act before the elements are solved:
 *
 * - Root motion. The character's frame moves the cloth directly, by 1 − its inertia scale.
 * - Target pull. A critically damped spring of angular frequency ω, by backward Euler: with
 *   r = ω dt, Δx += (r² (t − x) + 2 r (Δt − Δx)) / (1 + r)².
 * - Tethers. ‖x − x_pin‖ ≤ the geodesic distance at rest (Kim, Chentanez and Müller-Fischer 2012,
 *   "Long Range Attachments - A Method to Simulate Inextensible Clothing in Computer Games").
 *   Unlike the source's, a tether may be compliant, by an amount that does not depend on dt.
 *
 * These are projected after the elements, as is usual in cloth solvers for games:
 *
 * - Backstop. ‖x − c‖ ≥ R, with c = t − (b + R) n: a sphere that lies b behind the target along its
 *   normal n. R = 0 stands for a plane.
 * - Maximum distance. ‖x − t‖ ≤ d. It is projected again after CCD, and so overrides collision.
 *
 * The implicit step takes root motion as a change of velocity between steps. It has the others in
 * its solve, as springs to the ground. A tether or a limit is a penalty there while it is taut. The
 * projections follow it as a guarantee. */
#ifndef TL_KERNELS_CHARACTER_SKIN_CONSTRAINTS_CL
#define TL_KERNELS_CHARACTER_SKIN_CONSTRAINTS_CL

#include "kernels/character/rig.h"
#include "kernels/implicit/ground.h"

/* 1/s: the natural frequency of a tether whose stiffness is a half. */
#define TETHER_FREQUENCY 100.0f
/* The post-solve lets contact press a particle to this multiple of its maximum distance. */
#define MAX_DISTANCE_SLACK 1.01f
/* A rigid tether's and a limit's stiffness in the implicit step, in units of mass / dt². Under a
 * greater one, float32 could not tell from the excess whether it pulls or pushes. */
#define TETHER_PENALTY 3e2f
#define LIMIT_PENALTY 1e3f

/* The transforms for the frame's start are stored after those for its last substep. */
INLINE size_t kinematic_row(const struct launch *launch, GLOBAL const struct rig_record *rig,
                            int substep)
{
    return (size_t)(substep > 0 ? substep - 1 : launch->island.substeps) *
               launch->particles.transform_count +
           rig->transform;
}

struct skin_constraint {
    real max_distance, backstop, backstop_radius, pull_rate;
};

INLINE struct skin_constraint run_skin_constraint(const struct arrays *arrays, int i)
{
    vec4 row = load_run(arrays->skin_constraint + i);
    struct skin_constraint constraint = {row.v.x, row.v.y, row.v.z, row.w};
    return constraint;
}

struct skin_tether {
    real length, stiffness;
};

INLINE struct skin_tether run_tether(const struct arrays *arrays, int i)
{
    vec3 row = load_run(arrays->tether + i).v;
    struct skin_tether tether = {row.x, row.y};
    return tether;
}

INLINE vec3 blend_poses(const struct arrays *arrays, GLOBAL const scalar4 *poses, size_t row)
{
    vec3 from = load_run(poses + arrays->kinematic_poses[row * 2]).v;
    vec3 to = load_run(poses + arrays->kinematic_poses[row * 2 + 1]).v;
    return vec3_madd(from, vec3_sub(to, from),
                     (real)arrays->kinematic_transform[row * KINEMATIC_ROWS + KINEMATIC_BLEND].w);
}

/* A run's targets at the end of substep number `substep`. */
INLINE vec3 skin_target(const struct arrays *arrays, const struct launch *launch, int i,
                        int substep)
{
    size_t row = kinematic_row(launch, rig_of(arrays, i), substep);
    return map_point(arrays->kinematic_transform + row * KINEMATIC_ROWS + KINEMATIC_TRANSFORM,
                     blend_poses(arrays, arrays->pose + i, row));
}

/* As `map_point`, without the translation. */
INLINE vec3 map_direction(GLOBAL const scalar4 *rows, vec3 direction)
{
    return vec(vec3_dot(vec3_splat(rows[0].x, rows[0].y, rows[0].z), direction),
               vec3_dot(vec3_splat(rows[1].x, rows[1].y, rows[1].z), direction),
               vec3_dot(vec3_splat(rows[2].x, rows[2].y, rows[2].z), direction));
}

INLINE vec3 skin_target_normal(const struct arrays *arrays, const struct launch *launch, int i,
                               int substep)
{
    size_t row = kinematic_row(launch, rig_of(arrays, i), substep);
    return vec3_normalize(
        map_direction(arrays->kinematic_transform + row * KINEMATIC_ROWS + KINEMATIC_TRANSFORM,
                      blend_poses(arrays, arrays->pose_normal + i, row)));
}

INLINE GLOBAL const scalar4 *root_motion_of(const struct arrays *arrays,
                                            const struct launch *launch, int i)
{
    return arrays->root_motion +
           (size_t)3 * (rig_of(arrays, i)->first_root_motion + launch->island.substep);
}

/* The displacements that root motion gave a particle in the last substep, and gives it in this one.
 * The particle keeps its velocity relative to the character's frame. */
struct carried {
    vec3 before, after;
};

INLINE struct carried carried_by(GLOBAL const scalar4 *now, vec3 position, vec3 last_displacement)
{
    struct carried carried;
    carried.before = map_point(now - 3, vec3_sub(position, last_displacement));
    carried.after = map_point(now, vec3_add(position, vec3_sub(last_displacement, carried.before)));
    return carried;
}

/* Only the velocity relative to the character's frame is damped. */
INLINE vec3 apply_root_motion(const struct arrays *arrays, const struct launch *launch, int i,
                              vec3 position, vec3 displacement)
{
    struct carried carried =
        carried_by(root_motion_of(arrays, launch, i), position,
                   vec3_scale(load_run(arrays->velocity + i).v, (real)launch->island.dt));
    real decay = PARTICLE_DAMPING_RATE(load_run(arrays->particle_damping + i)) * launch->island.dt;
    decay += 0.5f * decay * decay;
    return vec3_madd(vec3_add(displacement, carried.after), carried.before, -1.0f / (1.0f + decay));
}

/* Turns a run of BDF2's history with the character's frame, and returns it as it was. */
INLINE vec3 turn_history(GLOBAL const scalar4 *now, GLOBAL scalar4 *history)
{
    vec4 old = load_run(history);
    store_run(history, vec4_of(vec3_add(old.v, map_direction(now, old.v)), old.w));
    return old.v;
}

/* The implicit step's root motion. BDF2's history holds only the motion relative to the character's
 * frame, so the step is that of a figure at rest. `assemble_damping` slows the whole velocity, and
 * the carried part is given back here. */
KERNEL(carry_with_root)
{
    real dt = (real)launch->island.dt;
    FOR_EACH_BATCH (i, launch->body_particles) {
        if (!(rig_of(arrays, i)->flags & RIG_ROOT_MOTION))
            continue;
        GLOBAL const scalar4 *now = root_motion_of(arrays, launch, i);
        vec4 position = load_run(arrays->position + i), velocity = load_run(arrays->velocity + i);
        vec4 displacement = load_run(arrays->displacement + i);
        vec3 lead = vec3_scale(turn_history(now, arrays->velocity_lead + i), dt);
        turn_history(now, arrays->last_acceleration + i);
        struct carried carried =
            carried_by(now, position.v, vec3_scale(vec3_sub(velocity.v, lead), dt));
        real is_free = position.w > 0.0f ? (real)1.0f : (real)0.0f;
        vec3 shift = vec3_scale(
            vec3_madd(vec3_sub(carried.after, carried.before), map_direction(now, lead), dt),
            is_free);
        real decay = PARTICLE_DAMPING_RATE(load_run(arrays->particle_damping + i)) * dt;
        velocity.v = vec3_madd(velocity.v, shift, 1.0f / dt);
        displacement.v = vec3_madd(vec3_add(displacement.v, shift), carried.after, decay * is_free);
        store_run(arrays->velocity + i, velocity);
        store_run(arrays->displacement + i, displacement);
    }
}

/* The spring is implicit, so it cannot overshoot at any strength. */
INLINE vec3 apply_target_pull(const struct arrays *arrays, const struct launch *launch, int i,
                              vec3 position, vec3 displacement)
{
    real rate = run_skin_constraint(arrays, i).pull_rate * launch->island.dt;
    vec3 target = skin_target(arrays, launch, i, launch->island.substep);
    vec3 target_displacement =
        vec3_sub(target, skin_target(arrays, launch, i, launch->island.substep - 1));
    vec3 relative_displacement =
        vec3_sub(vec3_add(target_displacement, load_run(arrays->compensation + i).v), displacement);
    vec3 offset = vec3_sub(vec3_sub(target, position), displacement);
    real share = rate / ((1.0f + rate) * (1.0f + rate));
    return vec3_madd(vec3_madd(displacement, offset, share * rate), relative_displacement,
                     2.0f * share);
}

/* The other end is a fixed particle, whose displacement is already final. */
INLINE vec3 apply_tether(const struct arrays *arrays, const struct launch *launch, int i,
                         vec3 position, vec3 displacement)
{
    struct skin_tether tether = run_tether(arrays, i);
    lane_index end = lane_index_at(arrays->tether_index + i);
    vec3 apart = vec3_add(vec3_sub(position, gather(arrays->position, &end).v),
                          vec3_sub(displacement, gather(arrays->displacement, &end).v));
    real excess = real_max(vec3_length(apart) - tether.length, (real)0.0f);
    real firm = tether.stiffness * (TETHER_FREQUENCY * launch->island.dt),
         soft = 1.0f - tether.stiffness;
    return vec3_madd(displacement, vec3_normalize(apart),
                     -excess * firm * firm / (firm * firm + soft * soft));
}

KERNEL(pre_solve_skin)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        int flags = rig_of(arrays, i)->flags;
        vec4 position = load_run(arrays->position + i);
        if (!(flags & RIG_PRE_SOLVE) || !bits_of(position.w > 0.0f))
            continue;
        vec4 displacement = load_run(arrays->displacement + i);
        vec3 corrected = displacement.v;
        if (flags & RIG_ROOT_MOTION)
            corrected = apply_root_motion(arrays, launch, i, position.v, corrected);
        if (flags & RIG_PULL)
            corrected = apply_target_pull(arrays, launch, i, position.v, corrected);
        if (flags & RIG_TETHERS)
            corrected = apply_tether(arrays, launch, i, position.v, corrected);
        store_run(
            arrays->displacement + i,
            vec4_of(vec3_select(position.w > 0.0f, corrected, displacement.v), displacement.w));
    }
}

/* The signed depth in the backstop, at an offset `off` from the target. `normal` is the
 * target's on entry, and the backstop's on return. */
INLINE real backstop_depth(vec3 off, real distance, real radius, vec3 *normal)
{
    vec3 past = vec3_madd(off, *normal, distance), from_centre = vec3_madd(past, *normal, radius);
    /* radius − ‖from_centre‖, in a form that keeps its precision for a large sphere */
    real height = vec3_dot(past, *normal);
    real depth = -(vec3_dot(past, past) + 2.0f * radius * height) /
                 (radius + vec3_length(from_centre) + TINY);
    mask sided = vec3_dot(*normal, *normal) > 0.5f;
    *normal = vec3_select(radius > 0.0f, vec3_normalize(from_centre), *normal);
    return sided ? (radius > 0.0f ? depth : -height) : (real)-HUGE_LENGTH;
}

/* Returns whether any particle had to be moved. */
INLINE bool limit_run_to_skin(const struct arrays *arrays, const struct launch *launch, int i,
                              int flags)
{
    vec4 position = load_run(arrays->position + i),
         displacement = load_run(arrays->displacement + i);
    struct skin_constraint constraint = run_skin_constraint(arrays, i);
    vec3 target = skin_target(arrays, launch, i, launch->island.substep);
    vec3 start = vec3_sub(position.v, target), normal = vec3_splat(0, 0, 0);
    real max_distance = launch->character.is_post_solve
                            ? constraint.max_distance * MAX_DISTANCE_SLACK
                            : constraint.max_distance,
         depth = (real)0.0f;
    if (flags & RIG_BACKSTOP) {
        normal = skin_target_normal(arrays, launch, i, launch->island.substep);
        depth = backstop_depth(vec3_add(start, displacement.v), constraint.backstop,
                               constraint.backstop_radius, &normal);
    }
    mask violated =
        (position.w > 0.0f) &
        ((depth > 0.0f) | (vec3_length(vec3_add(start, displacement.v)) > max_distance));
    if (!bits_of(violated))
        return false;
    vec3 target_displacement =
        vec3_sub(target, skin_target(arrays, launch, i, launch->island.substep - 1));
    struct particle_motion motion = {displacement.v, load_run(arrays->compensation + i).v};
    stop_at_surface(&motion, normal, violated ? real_max(depth, (real)0.0f) : (real)0.0f,
                    target_displacement);
    vec3 back = vec3_scale(vec3_add(start, motion.displacement), (real)-1.0f);
    real excess = real_max(vec3_length(back) - max_distance, (real)0.0f);
    stop_at_surface(&motion, vec3_normalize(back), violated ? excess : (real)0.0f,
                    target_displacement);
    store_run(arrays->displacement + i, vec4_of(motion.displacement, displacement.w));
    store_run(arrays->compensation + i, vec4_of(motion.compensation, (real)0.0f));
    return true;
}

/* Before contact it projects backstops and maximum distances. After CCD it projects only the
 * latter, and flags the frame if that moves a particle, since CCD has not checked that
 * displacement. */
KERNEL(limit_to_skin)
{
    bool moved = false;
    FOR_EACH_BATCH (i, launch->body_particles) {
        int flags = rig_of(arrays, i)->flags &
                    (launch->character.is_post_solve ? RIG_MAX_DISTANCE : RIG_LIMITS);
        if (flags)
            moved |= limit_run_to_skin(arrays, launch, i, flags);
    }
    if (moved && launch->character.is_post_solve)
        atomic_or(&FRAME_COUNTERS->has_touching_pairs, 1);
}

/* A run's springs to the ground, for a unit of mass. */
struct ground_springs {
    vec3 force;
    mat3 stiffness;
};

/* A spring that is `excess` too long in the direction `outward`. `geometric` is its tension over
 * its length, which resists motion across it. */
INLINE void add_penalty(struct ground_springs *springs, real stiffness, vec3 outward, real excess,
                        real geometric)
{
    springs->force = vec3_madd(springs->force, outward, -stiffness * excess);
    springs->stiffness =
        mat3_add_outer(mat3_madd(springs->stiffness, mat3_diagonal(geometric), (real)1.0f), outward,
                       vec3_scale(outward, stiffness - geometric));
}

INLINE void assemble_tether(const struct arrays *arrays, const struct launch *launch, int i,
                            struct ground_springs *springs)
{
    struct skin_tether tether = run_tether(arrays, i);
    lane_index end = lane_index_at(arrays->tether_index + i);
    vec3 apart = vec3_sub(load_run(arrays->position + i).v, gather(arrays->position, &end).v);
    vec3 guess = vec3_add(apart, vec3_sub(load_run(arrays->displacement + i).v,
                                          gather(arrays->displacement, &end).v));
    real start = vec3_length(vec3_add(apart, vec3_sub(load_run(arrays->compensation + i).v,
                                                      gather(arrays->compensation, &end).v)));
    real excess = vec3_length(guess) - tether.length;
    real firm = tether.stiffness * TETHER_FREQUENCY, soft = 1.0f - tether.stiffness;
    real stiffness =
        firm * firm /
        real_max(soft * soft,
                 firm * firm * (launch->island.dt * launch->island.dt / TETHER_PENALTY));
    stiffness = real_max(excess, start - tether.length) > 0.0f ? stiffness : (real)0.0f;
    add_penalty(springs, stiffness, vec3_normalize(guess), excess,
                stiffness * real_max(start - tether.length, (real)0.0f) / (start + TINY));
}

/* A limit acts where the guess passes it, and where the particle was projected on to it in the last
 * step. It allows the excess of the step's start, which projection removes without a velocity. */
INLINE void add_limit(const struct launch *launch, mask was_moved, vec3 outward, real start_excess,
                      real excess, struct ground_springs *springs)
{
    mask acts = (excess > 0.0f) | (was_moved & (start_excess > -1e-3f * launch->island.edge));
    add_penalty(springs,
                acts ? (real)(LIMIT_PENALTY / (launch->island.dt * launch->island.dt)) : (real)0.0f,
                outward, acts ? excess - real_max(start_excess, (real)0.0f) : (real)0.0f,
                (real)0.0f);
}

INLINE void assemble_targets(const struct arrays *arrays, const struct launch *launch, int i,
                             struct guessed_motion motion, struct ground_springs *springs)
{
    int flags = rig_of(arrays, i)->flags, substep = launch->island.substep;
    struct skin_constraint constraint = run_skin_constraint(arrays, i);
    vec3 position = load_run(arrays->position + i).v;
    vec3 target = skin_target(arrays, launch, i, substep),
         before = skin_target(arrays, launch, i, substep - 1);
    vec3 start = vec3_add(vec3_sub(position, before), load_run(arrays->compensation + i).v);
    vec3 guess = vec3_add(vec3_sub(position, target), load_run(arrays->displacement + i).v);
    mask was_moved = HAS_HISTORY(load_run(arrays->velocity_lead + i)) == 0.0f;
    if (flags & RIG_PULL) {
        real rate = constraint.pull_rate;
        vec3 slip = vec3_madd(motion.velocity, vec3_sub(target, before),
                              (real)(-1.0f / (scalar)launch->island.dt));
        springs->force =
            vec3_madd(vec3_madd(springs->force, guess, -rate * rate), slip, -2.0f * rate);
        springs->stiffness =
            mat3_madd(springs->stiffness, mat3_diagonal(rate), rate + 2.0f * motion.velocity_rate);
    }
    if (flags & RIG_MAX_DISTANCE)
        add_limit(launch, was_moved, vec3_normalize(guess),
                  vec3_length(start) - constraint.max_distance,
                  vec3_length(guess) - constraint.max_distance, springs);
    if (flags & RIG_BACKSTOP) {
        vec3 normal = skin_target_normal(arrays, launch, i, substep - 1);
        real start_depth =
            backstop_depth(start, constraint.backstop, constraint.backstop_radius, &normal);
        normal = skin_target_normal(arrays, launch, i, substep);
        real depth =
            backstop_depth(guess, constraint.backstop, constraint.backstop_radius, &normal);
        add_limit(launch, was_moved, vec3_scale(normal, (real)-1.0f), start_depth, depth, springs);
    }
}

KERNEL(assemble_skin)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        int flags = rig_of(arrays, i)->flags;
        if (!(flags & RIG_ASSEMBLED))
            continue;
        lane_index run = lane_index_from(i + LANE_NUMBERS);
        struct guessed_motion motion = guessed_motion_of(arrays, launch, &run);
        struct ground_springs springs = {vec3_splat(0, 0, 0), mat3_diagonal((real)0.0f)};
        if (flags & RIG_TETHERS)
            assemble_tether(arrays, launch, i, &springs);
        if (flags & (RIG_PULL | RIG_LIMITS))
            assemble_targets(arrays, launch, i, motion, &springs);
        add_ground_force(arrays, &run, motion.mass, vec3_scale(springs.force, motion.mass),
                         mat3_madd(mat3_diagonal((real)0.0f), springs.stiffness, motion.mass));
    }
}

#endif
