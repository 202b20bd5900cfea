/* Time integration by the second-order backward differentiation formula (Curtiss and Hirschfelder
 * 1952, "Integration of stiff equations"), with one Newton iteration a step:
 *
 *     x' = x + h (u + 2 v') / 3,   v' = v + dv / 3 + (2/3) h a(x')
 *
 * u is the last step's mean velocity, and dv its change of velocity. For the displacement d:
 *
 *     m (d - d_free) / (beta h²) = f(x + d),   beta = 4/9
 *
 * d_free is where inertia and the external forces alone would lead. The elastic force f is
 * linearised about the guess d = h u. A guess that extrapolates the acceleration too is unstable
 * when the solve stops early.
 *
 * A particle without a history takes a step of backward Euler, with beta = 1. So does one that
 * contact or a limit has just moved, since BDF2 would turn that correction into a rebound. */
#ifndef TL_KERNELS_IMPLICIT_BDF2_CL
#define TL_KERNELS_IMPLICIT_BDF2_CL

#include "kernels/implicit/ground.h"

KERNEL(clear_history)
{
    FOR_EACH (i, launch->body_particles)
        arrays->velocity_lead[i] = arrays->last_acceleration[i] = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
}

/* The earlier stages leave h v + h² a in `displacement`, for the external acceleration a. This
 * replaces it by the guess, and starts the right-hand side with the inertial force there. */
KERNEL(begin_newton)
{
    real dt = (real)launch->island.dt, dt2 = dt * dt;
    FOR_EACH_BATCH (i, launch->body_particles) {
        vec4 position = load_run(arrays->position + i), step = load_run(arrays->displacement + i);
        vec4 lead = load_run(arrays->velocity_lead + i);
        vec3 velocity = load_run(arrays->velocity + i).v;
        vec3 coasting = vec3_madd(load_run(arrays->compensation + i).v, velocity, dt);
        mask is_free = INVERSE_MASS(position) > 0.0f;
        real beta = HAS_HISTORY(lead) > 0.0f ? (real)((scalar)4 / 9) : (real)1.0f;
        real inertia = is_free ? 1.0f / (INVERSE_MASS(position) * beta * dt2) : (real)0.0f;
        vec3 history = vec3_madd(vec3_scale(lead.v, (real)((scalar)2 / 3)),
                                 load_run(arrays->last_acceleration + i).v, (real)((scalar)2 / 9));
        vec3 miss = vec3_madd(vec3_scale(vec3_sub(step.v, coasting), beta), history, dt2);
        store_run(arrays->load + i, vec4_of(vec3_scale(miss, inertia), inertia));
        FOR_EACH_LANE (lane)
            arrays->contact_report[i + lane] = INDEX4(0, 0, 0, 0);
        store_run(arrays->start_velocity + i, vec4_of(velocity, (real)0.0f));
        step.v = vec3_select(is_free, vec3_madd(coasting, lead.v, -dt2), step.v);
        store_run(arrays->displacement + i, step);
    }
}

/* Adds the solve's result to the guess. `solution` then keeps their sum, to show later what else
 * has moved the particle. */
KERNEL(end_newton)
{
    FOR_EACH_BATCH (i, launch->body_particles) {
        vec4 step = load_run(arrays->displacement + i);
        mask is_free = INVERSE_MASS(load_run(arrays->position + i)) > 0.0f;
        step.v = vec3_select(is_free, vec3_add(step.v, load_run(arrays->solution + i).v), step.v);
        store_run(arrays->displacement + i, step);
        store_run(arrays->solution + i, step);
    }
}

/* `advance` leaves the step's mean velocity. This makes it the velocity at the step's end. */
KERNEL(update_history)
{
    real dt = (real)launch->island.dt, rate = 1.0f / dt;
    vec3 zero = vec3_splat(0, 0, 0);
    FOR_EACH_BATCH (i, launch->body_particles) {
        vec4 velocity = load_run(arrays->velocity + i), lead = load_run(arrays->velocity_lead + i);
        vec4 first = load_run(arrays->start_velocity + i);
        vec3 start = first.v;
        vec3 moved =
            vec3_sub(load_run(arrays->displacement + i).v, load_run(arrays->solution + i).v);
        real inverse_mass = INVERSE_MASS(load_run(arrays->position + i));
        mask is_smooth =
            (vec3_dot(moved, moved) == 0.0f) & (inverse_mass > 0.0f) & (IS_STRUCK(first) == 0.0f);
        vec3 half_change =
            vec3_scale(vec3_sub(velocity.v, vec3_madd(start, lead.v, -dt)), (real)0.5f);
        velocity.v = vec3_select(is_smooth & (HAS_HISTORY(lead) > 0.0f),
                                 vec3_add(velocity.v, half_change), velocity.v);
        store_run(arrays->velocity + i, velocity);
        store_run(arrays->velocity_lead + i,
                  vec4_of(vec3_select(is_smooth, vec3_scale(half_change, rate), zero),
                          is_smooth ? (real)1.0f : (real)0.0f));
        store_run(
            arrays->last_acceleration + i,
            vec4_of(vec3_select(is_smooth, vec3_scale(vec3_sub(velocity.v, start), rate), zero),
                    (real)0.0f));
    }
}

#endif
