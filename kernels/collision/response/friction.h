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
 * does not creep.
 *
 * Other files apply Coulomb friction, all without an anchor:
 * - against analytic shapes under projection, in kernels/collision/shapes/collide_shapes.h;
 * - against a character's capsules, in kernels/character/capsules.cl;
 * - during a bounce, in kernels/forces/restitution_adhesion.cl and
 *   kernels/rebound/contact_rebound.cl. */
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

/* The first side's displacement relative to the second's in the last substep. */
INLINE vec3 last_relative_displacement(const struct arrays *arrays, const struct launch *launch,
                                       const struct pair_lanes *pair,
                                       const struct proximity *closest)
{
    vec3 velocity[4];
    FOR_UNROLLED (k, 4)
        velocity[k] = gather(arrays->velocity, &pair->indices[k]).v;
    return vec3_scale(weighted(closest->weight, velocity), (real)launch->island.dt);
}

/* Updates the anchor's `slip`, and returns the friction correction f. */
INLINE vec3 pair_friction(const struct pair_lanes *pair, const struct proximity *closest,
                          vec3 last_displacement, real depth, vec3 *slip)
{
    real limit = pair->friction * depth;
    *slip = vec3_clamp_length(vec3_tangential(vec3_add(*slip, last_displacement), closest->normal),
                              limit);
    return vec3_clamp_length(
        vec3_add(*slip,
                 vec3_tangential(weighted(closest->weight, pair->displacement), closest->normal)),
        limit);
}

/* The implicit step keeps the anchor as a force, and takes the limit from the last step's normal
 * force. Returns the friction at the guess, and in w its stiffness. In a slip that is the secant,
 * with which friction cannot turn the slip back. It is taken where the slip would be after another
 * `change` like the last step's, so that a steady acceleration is exact. */
INLINE vec4 linearise_friction(vec3 last_force, vec3 normal, vec3 motion, vec3 change,
                               real friction, real stiffness)
{
    real limit = friction * real_max(vec3_dot(last_force, normal), (real)0.0f);
    vec3 trial = vec3_tangential(vec3_madd(last_force, motion, -stiffness), normal);
    real size = vec3_length(trial),
         later = vec3_length(vec3_madd(trial, vec3_tangential(change, normal), -stiffness));
    later = real_max(real_min(later, 2.0f * size), real_max(0.5f * size, limit));
    real share = size < limit ? (real)1.0f : limit / (later + TINY);
    /* Any less, and rounding in the normal's stiffness could make the block indefinite. */
    return vec4_of(vec3_scale(trial, share), stiffness * real_max(share, (real)1e-6f));
}

INLINE scalar4 kept_friction(scalar4 force, scalar limit)
{
    return scale4(force, fmin(limit / (sqrt(dot3(force, force)) + TINY), (scalar)1));
}

#endif
