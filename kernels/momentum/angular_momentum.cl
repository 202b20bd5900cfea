/* Keeps a free piece's angular momentum L in the implicit step, by projection (Hairer, Lubich and
 * Wanner 2006, "Geometric Numerical Integration", section IV.4).
 *
 * BDF2, one Newton iteration and a solve that stops early each change L, the more so for a stiff
 * body or a fast spin. So L is integrated by itself, from the external torque τ alone:
 *
 *     L' = L + (L − L_past) / 3 + (2/3) h τ,   or L + h τ in a step of backward Euler
 *
 * The velocities then get the rigid spin that makes up the difference. All moments are about the
 * centre of mass. A piece in contact is left as it is, and so are the impulses of CCD. */
#ifndef TL_KERNELS_MOMENTUM_ANGULAR_MOMENTUM_CL
#define TL_KERNELS_MOMENTUM_ANGULAR_MOMENTUM_CL

#include "kernels/damping/moments.h"
#include "kernels/implicit/ground.h"
#include "kernels/momentum/records.h"

KERNEL(save_external_load)
{
    FOR_EACH (i, launch->body_particles)
        arrays->external_load[i] = arrays->load[i];
    FOR_EACH (p, launch->momentum.piece_count)
        arrays->piece_touches[p] = 0;
}

KERNEL(find_touching_pieces)
{
    FOR_EACH (s, launch->momentum.strip_count) {
        struct fit_strip strip = arrays->free_strip[s];
        bool touches = false;
        for (int member = strip.first; !touches && member < strip.first + strip.count; member++)
            touches = arrays->contact_report[arrays->free_particle[member]].x > 0;
        if (touches)
            atomic_or(arrays->piece_touches + strip.piece, 1);
    }
}

INLINE void unpack_xyz(scalar *parts, scalar4 value)
{
    parts[0] = value.x;
    parts[1] = value.y;
    parts[2] = value.z;
}

/* N: the external force at the step's end, less the terms of BDF2's history that the load has too.
 * Returns the trace of its stiffness over that of the inertia. */
INLINE scalar external_force(const struct arrays *arrays, int i, scalar mass, scalar inertia,
                             scalar *force)
{
    scalar solution[3], lead[3], acceleration[3];
    unpack_xyz(solution, arrays->solution[i]);
    unpack_xyz(lead, arrays->velocity_lead[i]);
    unpack_xyz(acceleration, arrays->last_acceleration[i]);
    unpack_xyz(force, arrays->external_load[i]);
    scalar damping = arrays->external_load[i].w - inertia, trace = damping;
    FOR_UNROLLED (k, 3) {
        scalar row[3];
        unpack_xyz(row, arrays->edge_block[(size_t)arrays->ground_edges[i] * EDGE_ROWS + k]);
        force[k] += row[0] * solution[0] + row[1] * solution[1] + row[2] * solution[2] -
                    damping * solution[k] - mass * (1.5f * lead[k] + 0.5f * acceleration[k]);
        trace -= row[k];
    }
    return trace / inertia;
}

/* Positions are from `origin` at the same instant, and velocities are relative to it. */
INLINE void add_to_balance(const struct arrays *arrays, const struct launch *launch, int i,
                           int origin, struct spin_sums *sums)
{
    scalar h = launch->island.dt, mass = 1.0f / INVERSE_MASS(arrays->position[i]);
    bool has_history = HAS_HISTORY(arrays->velocity_lead[i]) > 0.0f;
    scalar gamma = has_history ? (scalar)2 / 3 : 1.0f, force[3];
    sums->stiffness +=
        mass * external_force(arrays, i, mass, mass / (gamma * gamma * h * h), force);
    sums->with_history += has_history ? 1.0f : 0.0f;
    sums->particles += 1.0f;

    scalar x[3], error[3], guess[3], solution[3], v[3], lead[3], acceleration[3], other[3];
#define RELATIVE(parts, array)                                                                     \
    unpack_xyz(parts, arrays->array[i]);                                                           \
    unpack_xyz(other, arrays->array[origin]);                                                      \
    FOR_UNROLLED (k, 3)                                                                            \
        (parts)[k] -= other[k];
    RELATIVE(x, position)
    RELATIVE(error, compensation)
    RELATIVE(guess, displacement)
    RELATIVE(solution, solution)
    RELATIVE(v, velocity)
    RELATIVE(lead, velocity_lead)
    RELATIVE(acceleration, last_acceleration)
#undef RELATIVE
    scalar place[SPIN_INSTANTS][3], velocity[SPIN_INSTANTS][3];
    FOR_UNROLLED (k, 3) {
        scalar last_mean = v[k] - h * lead[k], mean = (guess[k] - error[k] + solution[k]) / h;
        place[SPIN_START][k] = x[k] + error[k];
        velocity[SPIN_START][k] = v[k];
        place[SPIN_PAST][k] = place[SPIN_START][k] - h * last_mean;
        velocity[SPIN_PAST][k] = v[k] - h * acceleration[k];
        place[SPIN_GUESS][k] = x[k] + guess[k];
        velocity[SPIN_GUESS][k] = gamma * h * force[k] / mass;
        place[SPIN_END][k] = place[SPIN_GUESS][k] + solution[k];
        velocity[SPIN_END][k] = has_history ? 1.5f * mean - 0.5f * last_mean : mean;
    }
    FOR_UNROLLED (instant, SPIN_INSTANTS)
        add_to_moments(&sums->at[instant], mass, place[instant], velocity[instant]);
}

KERNEL(sum_angular_momenta)
{
    int strips = launch->momentum.strip_count;
    FOR_EACH (s, strips) {
        struct fit_strip strip = arrays->free_strip[s];
        struct spin_sums sums = {0};
        int count = arrays->piece_touches[strip.piece] ? 1 : strip.count;
        for (int member = strip.first; member < strip.first + count; member++)
            add_to_balance(arrays, launch, arrays->free_particle[member],
                           arrays->free_piece[strip.piece].origin, &sums);
        FOR_UNROLLED (instant, SPIN_INSTANTS)
            arrays->spin_moments[(size_t)instant * strips + s] = sums.at[instant];
        arrays->spin_counts[s] = SCALAR4(sums.particles, sums.with_history, sums.stiffness, 0.0f);
    }
}

/* Where only some particles have a history, their steps weigh the forces between them unequally,
 * and the piece is left as it is. Drag and damping would take back a part of the spin. */
KERNEL(find_missing_spin)
{
    FOR_EACH (p, launch->momentum.piece_count) {
        struct damped_piece piece = arrays->free_piece[p];
        struct moments at[SPIN_INSTANTS];
        FOR_UNROLLED (instant, SPIN_INSTANTS)
            at[instant] = mean_moments(arrays->spin_moments + piece.first_strip +
                                           (size_t)instant * launch->momentum.strip_count,
                                       piece.strip_count);
        scalar particles = 0.0f, with_history = 0.0f, stiffness = 0.0f;
        for (int s = piece.first_strip; s < piece.first_strip + piece.strip_count; s++) {
            particles += arrays->spin_counts[s].x;
            with_history += arrays->spin_counts[s].y;
            stiffness += arrays->spin_counts[s].z / at[SPIN_END].mass;
        }
        scalar share =
            !arrays->piece_touches[p] && (with_history == 0.0f || with_history == particles)
                ? 1.0f / (1.0f + fmax(stiffness, (scalar)0))
                : 0.0f;
        struct moments missing = at[SPIN_END];
        scalar spin[3], centre[3];
        FOR_UNROLLED (k, 3) {
            scalar start = central_angular_momentum(&at[SPIN_START], k),
                   past = central_angular_momentum(&at[SPIN_PAST], k);
            missing.momentum[k] = 0.0f;
            missing.angular_momentum[k] =
                share * ((start - central_angular_momentum(&at[SPIN_END], k)) +
                         (with_history > 0.0f ? (start - past) / 3 : 0.0f) +
                         central_angular_momentum(&at[SPIN_GUESS], k));
            centre[k] = missing.first[k];
        }
        find_spin(&missing, spin);
        arrays->missing_spin[p] = SCALAR4(spin[0], spin[1], spin[2], 0.0f);
        arrays->spin_centre[p] = SCALAR4(centre[0], centre[1], centre[2], 0.0f);
    }
}

INLINE void add_xyz(GLOBAL scalar4 *sum, const scalar *parts, scalar by)
{
    scalar4 old = *sum;
    *sum = SCALAR4(old.x + parts[0] * by, old.y + parts[1] * by, old.z + parts[2] * by, old.w);
}

/* The spin is a part of this step's change of velocity, so the history takes it too. */
KERNEL(add_missing_spin)
{
    FOR_EACH (i, launch->body_particles) {
        int p = arrays->free_piece_of[i];
        if (p < 0)
            continue;
        scalar r[3], origin[3], centre[3], spin[3], change[3];
        unpack_xyz(r, arrays->position[i]);
        unpack_xyz(origin, arrays->position[arrays->free_piece[p].origin]);
        unpack_xyz(centre, arrays->spin_centre[p]);
        unpack_xyz(spin, arrays->missing_spin[p]);
        FOR_UNROLLED (k, 3)
            r[k] = (r[k] - origin[k]) - centre[k];
        FOR_UNROLLED (k, 3)
            change[k] = cross_component(spin, r, k);
        scalar rate =
            HAS_HISTORY(arrays->velocity_lead[i]) > 0.0f ? 1.0f / launch->island.dt : 0.0f;
        add_xyz(arrays->velocity + i, change, 1.0f);
        add_xyz(arrays->velocity_lead + i, change, rate);
        add_xyz(arrays->last_acceleration + i, change, rate);
    }
}

#endif
