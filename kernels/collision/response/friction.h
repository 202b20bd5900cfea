/* Coulomb friction, with a friction anchor for sticking.
 *
 * A pair's anchor is its tangential slip s since it stuck, which acts as a spring and is clamped to
 * the friction cone, as in Cundall and Strack 1979, "A Discrete Numerical Model for Granular
 * Assemblies". Here it works on displacements. With u the sides' relative displacement, T the
 * projection onto the tangent plane, `depth` the normal correction, and clamp a limit on length,
 *
 *     s = clamp(T(s + u of the last substep), mu depth)
 *     f = clamp(s + T(u), mu depth)
 *
 * solve_contacts.cl subtracts f from the pair's correction. One coefficient mu serves for static
 * and kinetic friction. contact_cache.cl keeps the anchors across rebuilds and frames, so cloth
 * does not creep. Projection solves analytic shapes and capsules exactly, so they need no anchor.
 */
#ifndef TL_KERNELS_COLLISION_RESPONSE_FRICTION_H
#define TL_KERNELS_COLLISION_RESPONSE_FRICTION_H

#include "kernels/collision/pairs.h"

/* The geometric mean of the two sides' coefficients, each the mean over that side's particles. */
INLINE real friction_coefficient(int kind, const vec4 *material)
{
    real mu[4];
    FOR_UNROLLED (k, 4)
        mu[k] = material_friction(material[k]);
    return sqrt(kind == PAIR_VERTEX_TRIANGLE ? mu[0] * (mu[1] + mu[2] + mu[3]) * (1.0f / 3)
                                             : (mu[0] + mu[1]) * (mu[2] + mu[3]) * 0.25f);
}

/* Coulomb's law: the tangential part of what would stop all slip, up to `limit`. It serves for
 * forces, impulses and displacements alike. */
INLINE vec3 coulomb_friction(vec3 stopping, vec3 normal, real limit)
{
    return vec3_clamp_length(vec3_tangential(stopping, normal), limit);
}

/* The least tangential stiffness, over the normal one. Any less, and rounding could make the block
 * indefinite. */
#define LEAST_TANGENTIAL_SHARE 1e-6f

/* The share of a spring's force and stiffness that is left under a limit. In a slip that is the
 * secant, with which friction cannot turn the slip back. It is taken where the force would be
 * `later`, so that a steady acceleration is exact. */
INLINE real secant_share(vec3 trial, vec3 later, real limit)
{
    real size = vec3_length(trial);
    real reached =
        real_max(real_min(vec3_length(later), 2.0f * size), real_max(0.5f * size, limit));
    return size < limit ? (real)1.0f : limit / (reached + TINY);
}

/* The implicit step keeps the anchor as a force, and takes the limit from the last step's normal
 * force. Returns the friction at the guess, and in w its stiffness. The motion is expected to
 * `change` as it did in the last step. */
INLINE vec4 linearise_friction(vec3 last_force, vec3 normal, vec3 motion, vec3 change,
                               real friction, real stiffness)
{
    real limit = friction * real_max(vec3_dot(last_force, normal), (real)0.0f);
    vec3 trial = vec3_tangential(vec3_madd(last_force, motion, -stiffness), normal);
    real share =
        secant_share(trial, vec3_madd(trial, vec3_tangential(change, normal), -stiffness), limit);
    return vec4_of(vec3_scale(trial, share), stiffness * share);
}

/* The same for one contact, whose `force` is tangential already. */
INLINE scalar4 kept_friction(scalar4 force, scalar limit)
{
    return scale4(force, fmin(limit / (sqrt(dot3(force, force)) + TINY), (scalar)1));
}

#endif
