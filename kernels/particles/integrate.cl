/* Time integration by symplectic Euler, as in Macklin et al. 2019, "Small Steps in Physics
 * Simulation". `integrate` predicts each particle's displacement, the constraints and collisions
 * correct it, and `advance` commits it. `find_normals` computes the vertex normals for drag and
 * contact.
 *
 *     integrate:  v ← v / (1 + d dt + ½ (d dt)²) + g dt,  then drag;  Δx = v dt + c
 *     advance:    v = (Δx − c) / dt,   x' = x + Δx,   c ← Δx − (x' − x)
 *
 * d is the damping rate, and c is the compensation term of Kahan 1965, "Further Remarks on Reducing
 * Truncation Errors". Only `advance` adds to a position, and c keeps what that sum rounds off. So
 * float32 keeps the few nanometres that gravity adds in a substep. */
#ifndef TL_KERNELS_PARTICLES_INTEGRATE_CL
#define TL_KERNELS_PARTICLES_INTEGRATE_CL

#include "kernels/forces/wind.h"
#include "kernels/particles/kinematic_position.h"
#include "kernels/particles/records.h"

KERNEL(find_normals)
{
    /* A collider's normals only tell a pinched particle which side it is on. */
    FOR_EACH_BATCH (i, launch->collision.cluster_count ? launch->all_particles
                                                       : launch->body_particles) {
        lane_index around[4];
        FOR_EACH_LANE (lane) {
            index4 normal_stencil = arrays->normal_stencil[i + lane];
            around[0].lane[lane] = (unsigned)normal_stencil.x;
            around[1].lane[lane] = (unsigned)normal_stencil.y;
            around[2].lane[lane] = (unsigned)normal_stencil.z;
            around[3].lane[lane] = (unsigned)normal_stencil.w;
        }
        vec3 u = vec3_sub(gather(arrays->position, &around[0]).v,
                          gather(arrays->position, &around[1]).v);
        vec3 v = vec3_sub(gather(arrays->position, &around[2]).v,
                          gather(arrays->position, &around[3]).v);
        store_run(arrays->normal + i, vec4_of(vec3_normalize(vec3_cross(u, v)), (real)0.0f));
    }
}

/* The velocity after damping, gravity and drag. Drag acts along the normal n: for a relative wind
 * u, it adds n (u · n) s / (1 + s), with s = PARTICLE_DRAG |u| dt. Damping and drag are implicit,
 * so that neither can overshoot at any strength. Gravity comes after damping, so that cloth at rest
 * bears its whole weight.
 *
 * An implicit step is long, so it leaves damping to `assemble_damping`, and drag to
 * kernels/forces/assemble_drag.cl. */
INLINE vec3 free_velocity(const struct arrays *arrays, const struct launch *launch, int i,
                          vec3 velocity)
{
    real dt = (real)launch->island.dt;
    vec4 damping = load_run(arrays->particle_damping + i);
    real decay = launch->island.is_implicit ? (real)0.0f : PARTICLE_DAMPING_RATE(damping) * dt;
    decay += 0.5f * decay * decay;
    velocity = vec3_madd(velocity, velocity, -decay / (1.0f + decay));
    vec3 gravity =
        vec3_splat(launch->island.gravity[0], launch->island.gravity[1], launch->island.gravity[2]);
    velocity = vec3_madd(velocity, gravity, PARTICLE_GRAVITY_SCALE(damping) * dt);
    if (launch->island.is_implicit || !bits_of(PARTICLE_DRAG(damping) > 0.0f))
        return velocity;
    vec3 normal = load_run(arrays->normal + i).v;
    lane_index run = lane_index_from(i + LANE_NUMBERS);
    vec3 flow =
        vec3_sub(vec3_scale(wind_at(arrays, launch, &run), PARTICLE_WIND_SCALE(damping)), velocity);
    real drag = PARTICLE_DRAG(damping) * vec3_length(flow) * dt;
    return vec3_madd(velocity, normal, vec3_dot(flow, normal) * drag / (1.0f + drag));
}

/* Adds the substep's share of the untangling displacement to the compensation term, which moves a
 * particle and gives it no velocity. */
INLINE vec3 add_untangle_move(const struct arrays *arrays, const struct launch *launch, int i,
                              vec4 position, vec3 compensation)
{
    real share = (real)(1.0f / (scalar)launch->collision.step_substeps);
    compensation = vec3_madd(compensation, load_run(arrays->untangle_move + i).v,
                             INVERSE_MASS(position) > 0.0f ? share : (real)0.0f);
    store_run(arrays->compensation + i, vec4_of(compensation, (real)0.0f));
    return compensation;
}

KERNEL(integrate)
{
    FOR_EACH_BATCH (i, launch->moving_particles) {
        vec4 position = load_run(arrays->position + i), velocity = load_run(arrays->velocity + i);
        vec3 displacement = load_run(arrays->compensation + i).v;
        if (i < launch->body_particles && FRAME_COUNTERS->intersections)
            displacement = add_untangle_move(arrays, launch, i, position, displacement);
        if (i < launch->body_particles)
            displacement = vec3_madd(displacement, free_velocity(arrays, launch, i, velocity.v),
                                     (real)launch->island.dt);
        mask is_kinematic = INVERSE_MASS(position) == 0.0f;
        if (bits_of(is_kinematic))
            displacement = vec3_select(
                is_kinematic,
                vec3_sub(kinematic_position(arrays, launch, i, launch->island.substep), position.v),
                displacement);
        store_run(arrays->displacement + i, vec4_of(displacement, CONTACT_WEIGHT_SUM(velocity)));
        for (int lane = 0; launch->island.substep == 1 && lane < LANES; lane++) {
            arrays->contact_force[i + lane] = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
            arrays->contact_report[i + lane] = INDEX4(0, 0, 0, 0);
        }
    }
}

/* Adds the force −m d v' to the implicit step, where v' is the velocity at the step's end. At the
 * guess, v' is the displacement over dt. It grows by 1 / (√β dt) for each metre from there, and the
 * inertia is m / (β dt²), so the force's stiffness is d √(m inertia). */
KERNEL(assemble_damping)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        real inverse_mass = INVERSE_MASS(load_run(arrays->position + i));
        real mass = inverse_mass > 0.0f ? 1.0f / inverse_mass : (real)0.0f;
        real rate = PARTICLE_DAMPING_RATE(load_run(arrays->particle_damping + i));
        vec3 guess =
            vec3_sub(load_run(arrays->displacement + i).v, load_run(arrays->compensation + i).v);
        vec4 load = load_run(arrays->load + i);
        store_run(arrays->load + i,
                  vec4_of(vec3_madd(load.v, guess, -mass * rate / launch->island.dt),
                          load.w + rate * sqrt(mass * load.w)));
    }
}

KERNEL(advance)
{
    FOR_EACH_BATCH (i, launch->moving_particles) {
        vec4 position = load_run(arrays->position + i),
             displacement = load_run(arrays->displacement + i);
        vec3 motion = vec3_sub(displacement.v, load_run(arrays->compensation + i).v);
        vec3 moved = vec3_add(position.v, displacement.v);
        store_run(arrays->velocity + i,
                  vec4_of(vec3_scale(motion, (real)(1.0f / (scalar)launch->island.dt)),
                          CONTACT_WEIGHT_SUM(displacement)));
        store_run(arrays->compensation + i,
                  vec4_of(vec3_sub(displacement.v, vec3_sub(moved, position.v)), (real)0.0f));
        store_run(arrays->position + i, vec4_of(moved, INVERSE_MASS(position)));
    }
}

#endif
