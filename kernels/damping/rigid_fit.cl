/* Damping toward each piece's rigid motion, from Müller, Heidelberger, Hennix and Ratcliff 2007,
 * "Position Based Dynamics", section 3.5. Over a time t, at the rate d:
 *
 *     v ← v + (1 − exp(−d t)) (v_c + ω × (x − c) − v),   ω = I⁻¹ L
 *
 * c is the centre of mass and v_c its velocity; I and L are the inertia tensor and the angular
 * momentum about it. So a free piece keeps its momentum and its angular momentum. For a held piece,
 * v_c is the mean velocity of what holds it and ω is 0, so a pendulum comes to rest.
 *
 * The change is an impulse between steps. It shifts BDF2's present and past velocities alike, since
 * the history holds only their differences. */
#ifndef TL_KERNELS_DAMPING_RIGID_FIT_CL
#define TL_KERNELS_DAMPING_RIGID_FIT_CL

#include "kernels/damping/moments.h"
#include "kernels/particles/records.h"

KERNEL(sum_moments)
{
    FOR_EACH (s, launch->damping.strip_count) {
        struct fit_strip strip = arrays->fit_strip[s];
        struct damped_piece piece = arrays->damped_piece[strip.piece];
        scalar4 origin = arrays->position[piece.origin], drift = arrays->velocity[piece.origin];
        struct moments sum = {0};
        for (int member = strip.first; member < strip.first + strip.count; member++) {
            int i = arrays->fit_particle[member];
            scalar4 x = arrays->position[i], u = arrays->velocity[i];
            scalar mass = INVERSE_MASS(x) > 0.0f ? 1.0f / INVERSE_MASS(x) : 0.0f;
            scalar m = piece.is_held ? 1.0f : mass;
            scalar r[3] = {x.x - origin.x, x.y - origin.y, x.z - origin.z};
            scalar v[3] = {u.x - drift.x, u.y - drift.y, u.z - drift.z};
            add_to_moments(&sum, m, r, v);
        }
        arrays->strip_moments[s] = sum;
    }
}

KERNEL(fit_rigid_motion)
{
    FOR_EACH (p, launch->damping.piece_count) {
        struct damped_piece piece = arrays->damped_piece[p];
        struct rigid_fit fit = {0};
        if (piece.strip_count > 0) {
            struct moments mean =
                mean_moments(arrays->strip_moments + piece.first_strip, piece.strip_count);
            scalar4 x = arrays->position[piece.origin], u = arrays->velocity[piece.origin];
            scalar origin[3] = {x.x, x.y, x.z}, drift[3] = {u.x, u.y, u.z};
            FOR_UNROLLED (k, 3) {
                fit.centre[k] = origin[k] + mean.first[k];
                fit.velocity[k] = drift[k] + mean.momentum[k];
            }
            if (!piece.is_held)
                find_spin(&mean, fit.spin);
        }
        arrays->rigid_fit[p] = fit;
    }
}

KERNEL(damp_toward_fit)
{
    FOR_EACH (i, launch->body_particles) {
        scalar4 x = arrays->position[i], u = arrays->velocity[i];
        if (arrays->piece_of[i] < 0 || INVERSE_MASS(x) <= 0.0f)
            continue;
        struct rigid_fit fit = arrays->rigid_fit[arrays->piece_of[i]];
        scalar r[3] = {x.x - fit.centre[0], x.y - fit.centre[1], x.z - fit.centre[2]};
        scalar v[3] = {u.x, u.y, u.z};
        FOR_UNROLLED (k, 3)
            v[k] +=
                launch->damping.share * (fit.velocity[k] - v[k] + cross_component(fit.spin, r, k));
        arrays->velocity[i] = SCALAR4(v[0], v[1], v[2], CONTACT_WEIGHT_SUM(u));
    }
}

#endif
