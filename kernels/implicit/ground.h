/* Forces between one particle and the world, for the implicit step. Each is linearised about the
 * guess, and its stiffness goes to the particle's edge to the ground. A force that depends on the
 * velocity has the stiffness −∂f/∂v ∂v/∂x. bdf2.cl gives the formula for v. */
#ifndef TL_KERNELS_IMPLICIT_GROUND_H
#define TL_KERNELS_IMPLICIT_GROUND_H

#include "kernels/linear/edges.h"
#include "kernels/particles/records.h"

/* The w of `velocity_lead`: 1 where the particle has a history, and otherwise 0. */
#define HAS_HISTORY(lead) ((lead).w)

/* The w of `start_velocity`: 1 where an impact ends the history, and otherwise 0. */
#define IS_STRUCK(start) ((start).w)

/* Particles at the step's end, if they follow the guess. */
struct guessed_motion {
    vec3 velocity;
    real velocity_rate; /* ∂v/∂x, in 1/s */
    real mass;          /* 0 for a kinematic particle */
};

INLINE struct guessed_motion guessed_motion_of(const struct arrays *arrays,
                                               const struct launch *launch,
                                               const lane_index *particle)
{
    real rate = (real)(1.0f / (scalar)launch->island.dt);
    real inverse_mass = INVERSE_MASS(gather(arrays->position, particle));
    struct guessed_motion motion = {
        vec3_scale(vec3_sub(gather(arrays->displacement, particle).v,
                            gather(arrays->compensation, particle).v),
                   rate),
        HAS_HISTORY(gather(arrays->velocity_lead, particle)) > 0.0f ? 1.5f * rate : rate,
        inverse_mass > 0.0f ? 1.0f / inverse_mass : (real)0.0f};
    return motion;
}

/* `force` is in N, and `stiffness` is −∂f/∂x in N/m. It must be positive semi-definite. */
INLINE void add_ground_force(const struct arrays *arrays, const lane_index *particle, real mass,
                             vec3 force, mat3 stiffness)
{
    add_force(arrays, particle, mass, force);
    add_to_edge(arrays, mass > 0.0f ? gather_ints(arrays->ground_edges, particle, 1) : (lane_int)0,
                mat3_madd(mat3_diagonal((real)0.0f), stiffness, (real)-1.0f));
}

#endif
