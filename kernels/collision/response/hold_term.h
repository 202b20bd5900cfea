/* Holds: terms of the implicit step's solve that are no contacts. They keep a particle to a sticky
 * surface (kernels/forces/assemble_adhesion.cl), or an intersection from sliding back
 * (untangle/assemble_intersections.cl). They count in the contact force, and never rebound. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_HOLD_TERM_H
#define TL_KERNELS_COLLISION_RESPONSE_HOLD_TERM_H

#include "kernels/collision/response/contact_term.h"

/* The x of a hold's `term_key` is this less a particle. Its `term_source` is its slot of
 * `adhesion_force`, or -1. Adhesion has ADHESION_KEY in y, and in z the object that it sticks to.
 */
enum { HOLD_KEY = -3, ADHESION_KEY = -1 };

INLINE bool is_hold(index4 key)
{
    return key.x <= HOLD_KEY;
}

/* Sets a particle of a hold. It takes no part where its weight is 0, or it is kinematic. */
INLINE void set_held_particle(const struct arrays *arrays, struct contact *hold, int k,
                              const lane_index *particle, real weight)
{
    hold->particle[k] = *particle;
    hold->inverse_mass[k] = INVERSE_MASS(gather(arrays->position, particle));
    hold->weight[k] = hold->inverse_mass[k] > 0.0f ? weight : (real)0.0f;
}

/* `force` is that on the first side at the guess. Along the hold's normal it only ever pushes. */
INLINE struct contact_terms hold_terms(const struct contact *hold,
                                       const struct contact_scale *scale, mask active, vec3 force,
                                       real normal_stiffness, real tangential_stiffness)
{
    struct contact_terms terms;
    real zero = (real)0.0f;
    terms.active = active & has_free_particle(scale);
    terms.guess = vec3_splat(0, 0, 0);
    terms.values[TERM_WEIGHTS] =
        vec4_of(vec(hold->weight[0], hold->weight[1], hold->weight[2]), hold->weight[3]);
    terms.values[TERM_NORMAL] = vec4_of(hold->normal, normal_stiffness);
    terms.values[TERM_FORCE] = vec4_of(
        vec3_select(tangential_stiffness > 0.0f, vec3_tangential(force, hold->normal), terms.guess),
        real_max(tangential_stiffness, LEAST_TANGENTIAL_SHARE * normal_stiffness));
    terms.values[TERM_PUSH] = vec4_of(vec(vec3_dot(force, hold->normal), zero, zero), zero);
    return terms;
}

#endif
