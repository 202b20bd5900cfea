/* Restitution ("bounce") of whole solids in the implicit step.
 *
 * The solve compresses a solid, and what it gives back depends on the mesh and on the step. So
 * Newton's impact law is applied to the solid's rigid motion. With J the normal impulse so far, and
 * T its moment, the speed of parting is
 *
 *     u = (J · (v₁ − v₂) + T₁ · ω₁ − T₂ · ω₂) / |J|
 *
 * and u₀ is the approach that this gives for the motion before the impact. While the solid expands,
 * u and its vibration are damped in proportion. Once u stops rising, an impulse along J makes it
 * e u₀, and the vibration is removed. Impulses along one line with e ≤ 1 add no energy. Impacts
 * that share a solid split its mass (Tonge, Benevolenski and Voroshilov 2012).
 *
 * Only a sudden contact starts an impact, and a squeeze ends it. So resting, pressing, sliding and
 * rolling are left to the solve. */
#ifndef TL_KERNELS_REBOUND_SOLID_REBOUND_CL
#define TL_KERNELS_REBOUND_SOLID_REBOUND_CL

#define MANY_REGISTERS

#include "kernels/rebound/solid_contacts.cl"

/* A solid may expand at this share of u₀ times that of its peak force, as under critical damping.
 */
#define EXPANSION_SHARE 0.5f
/* It has expanded when u rises at this share of its peak rate. */
#define EXPANDED_SHARE 0.03f
/* Its approach has stopped within this share of u₀. */
#define STOPPED_SHARE 0.15f
/* One that goes on after this many times the impulse that should stop it is no impact. */
#define MOST_IMPULSES 4.0f

INLINE scalar speed_along(const struct wrench *wrench, scalar4 velocity, scalar4 spin,
                          scalar4 partner_spin)
{
    return (dot3(wrench->force, velocity) + dot3(wrench->torque[0], spin) -
            dot3(wrench->torque[1], partner_spin)) /
           wrench->size;
}

INLINE scalar4 spin_of(const struct arrays *arrays, int solid, int when)
{
    return solid < 0 ? ZERO4 : arrays->solid_motion[solid].spin[when];
}

INLINE scalar4 relative_velocity(const struct arrays *arrays, int solid, int partner, int when)
{
    return madd4(arrays->solid_motion[solid].velocity[when],
                 partner < 0 ? ZERO4 : arrays->solid_motion[partner].velocity[when], -1.0f);
}

/* u, but for a kinematic partner's own speed. */
INLINE scalar parting_speed(const struct arrays *arrays, const struct wrench *wrench, int solid,
                            int partner, int when)
{
    return speed_along(wrench, relative_velocity(arrays, solid, partner, when),
                       spin_of(arrays, solid, when), spin_of(arrays, partner, when));
}

INLINE struct solid_impact start_impact(const struct arrays *arrays, int solid, int partner,
                                        const struct wrench *now)
{
    struct solid_impact impact = {
        no_wrench(),
        relative_velocity(arrays, solid, partner, STEP_START),
        {spin_of(arrays, solid, STEP_START), spin_of(arrays, partner, STEP_START)},
        now->speed / now->size,
        0.0f,
        0.0f,
        0.0f,
        {1.0f, 1.0f},
        (scalar)partner,
        (scalar)arrays->solid_piece[solid].origin,
        0.0f,
        {0.0f, 0.0f, 0.0f}};
    impact.first_approach =
        impact.first_speed - parting_speed(arrays, now, solid, partner, STEP_START);
    return impact;
}

/* The sum of a solid's normal forces: all, or only those from kinematic sides. */
INLINE scalar4 support_of(const struct arrays *arrays, int solid, bool only_kinematic)
{
    struct damped_piece piece = arrays->solid_piece[solid];
    scalar4 sum = ZERO4;
    for (int s = piece.first_strip; s < piece.first_strip + piece.strip_count; s++)
        sum = madd4(sum, arrays->strip_support[2 * (size_t)s + (only_kinematic ? 1 : 0)], 1.0f);
    return sum;
}

/* Whether a support lies behind a push along `normal`, and bears half of it. */
INLINE bool bears(scalar4 support, scalar4 normal, scalar push)
{
    scalar against = -dot3(support, normal);
    return against > 0.5f * push && against * against > 0.5f * dot3(support, support);
}

INLINE bool is_squeezed(const struct arrays *arrays, int solid, const struct solid_impact *impact,
                        const struct wrench *now)
{
    scalar4 normal = unit_xyz(impact->impulse.force);
    int partner = (int)impact->partner;
    if (!bears(madd4(support_of(arrays, solid, false), now->force, -1.0f), normal,
               impact->peak_force))
        return false;
    return partner < 0 || bears(madd4(support_of(arrays, partner, false), now->force, 1.0f),
                                scale4(normal, -1.0f), impact->peak_force);
}

/* Sets one side's change for a unit impulse, and returns its part of the change in u. A side that
 * lies against a collider passes the impulse on. */
INLINE scalar respond(const struct arrays *arrays, int solid, int side,
                      const struct solid_impact *impact, scalar push, struct rebound *rebound)
{
    scalar scale = (side ? -1.0f : 1.0f) / impact->impulse.size;
    scalar4 force = scale4(impact->impulse.force, scale),
            torque = scale4(impact->impulse.torque[side], scale);
    if (solid < 0 ||
        (impact->partner >= 0.0f && bears(support_of(arrays, solid, true), unit_xyz(force), push)))
        return 0.0f;
    struct moments moments = arrays->solid_moments[solid];
    scalar inverse_mass = 1.0f / (moments.mass + TINY), spin[3];
    FOR_UNROLLED (k, 3)
        moments.momentum[k] = 0.0f;
    moments.angular_momentum[0] = torque.x * inverse_mass;
    moments.angular_momentum[1] = torque.y * inverse_mass;
    moments.angular_momentum[2] = torque.z * inverse_mass;
    find_spin(&moments, spin);
    rebound->velocity[side] = scale4(force, inverse_mass);
    rebound->spin[side] = packed_xyz(spin);
    return impact->sharing[side] *
           (dot3(rebound->velocity[side], force) + dot3(rebound->spin[side], torque));
}

/* A solid has expanded when it bears only its weight, and must still rise out of that sag. */
INLINE scalar speed_to_leave_at(const struct launch *launch, const struct solid_impact *impact,
                                scalar speed)
{
    scalar4 gravity = SCALAR4(launch->island.gravity[0], launch->island.gravity[1],
                              launch->island.gravity[2], 0.0f);
    scalar weight = fmax(-dot3(gravity, unit_xyz(impact->impulse.force)), (scalar)0);
    return sqrt(speed * speed + fmin(weight * fmax(impact->depth, (scalar)0), speed * speed));
}

/* Sets the step's rebound, and returns whether the impact goes on. A kinematic partner that slows
 * down must not draw the solid back, nor one that speeds up be held off. */
INLINE bool follow_impact(const struct arrays *arrays, const struct launch *launch, int solid,
                          struct solid_impact *impact, const struct wrench *now,
                          struct rebound *rebound)
{
    const struct wrench *impulse = &impact->impulse;
    int partner = (int)impact->partner;
    bool touches = now->size > 0.0f;
    scalar speed = impulse->speed / impulse->size;
    speed = touches ? fmax(speed, now->speed / now->size) : speed;
    scalar approach =
        impact->first_speed -
        speed_along(impulse, impact->first_velocity, impact->first_spin[0], impact->first_spin[1]);
    scalar before = parting_speed(arrays, impulse, solid, partner, STEP_START) - speed,
           parting = parting_speed(arrays, impulse, solid, partner, STEP_END) - speed;
    scalar gain = (parting - before) / launch->island.dt;
    impact->depth -=
        (parting_speed(arrays, impulse, solid, partner, STEP_MEAN) - speed) * launch->island.dt;
    impact->peak_gain = fmax(impact->peak_gain, gain);
    scalar mobility = respond(arrays, solid, 0, impact, now->size, rebound);
    mobility += respond(arrays, partner, 1, impact, now->size, rebound);
    if (approach < MIN_BOUNCE_SPEED || mobility <= 0.0f || is_squeezed(arrays, solid, impact, now))
        return false;
    if (fmax(before, parting) < -STOPPED_SHARE * approach)
        return touches && impulse->size * mobility < MOST_IMPULSES * approach;

    scalar load = touches ? gain / (impact->peak_gain + TINY) : 0.0f;
    bool ends = load < EXPANDED_SHARE;
    scalar aim =
        approach * fmax(impulse->bounce / impulse->size, ends ? 0.0f : EXPANSION_SHARE * load);
    if (!ends && parting <= aim)
        return true;
    if (ends && touches && partner < 0)
        aim = speed_to_leave_at(launch, impact, aim);
    scalar size = (aim - fmax(parting, (scalar)0)) / mobility;
    FOR_UNROLLED (side, 2) {
        rebound->velocity[side] = scale4(rebound->velocity[side], size);
        rebound->spin[side] = scale4(rebound->spin[side], size);
    }
    rebound->damping = ends ? 1.0f : 1.0f - aim / parting;
    return !ends;
}

/* Returns whether the solid has an impact that goes on. */
INLINE bool update_impact(const struct arrays *arrays, const struct launch *launch, int solid,
                          struct rebound *rebound)
{
    struct followed followed = followed_impact(arrays, solid);
    if (!followed.exists)
        return false;
    struct wrench now = sum_of_strips(arrays, solid);
    if (followed.is_new && now.size <= SUDDEN_FACTOR * now.multiplier)
        return false;
    struct solid_impact impact = arrays->impact[solid];
    if (followed.is_new)
        impact = start_impact(arrays, solid, followed.partner, &now);
    add_wrench(&impact.impulse, now, launch->island.dt);
    impact.peak_force = fmax(impact.peak_force, now.size);
    impact.sharing[0] = fmax(impact.sharing[0], (scalar)arrays->impact_count[solid]);
    if (followed.partner >= 0)
        impact.sharing[1] = fmax(impact.sharing[1], (scalar)arrays->impact_count[followed.partner]);
    rebound->partner = impact.partner;
    bool goes_on = follow_impact(arrays, launch, solid, &impact, &now, rebound);
    if (goes_on)
        arrays->impact[solid] = impact;
    return goes_on;
}

KERNEL(find_rebounds)
{
    FOR_EACH (p, arrays->rebound_settings->solids) {
        struct rebound rebound = {{ZERO4, ZERO4}, {ZERO4, ZERO4}, 0.0f, 0.0f, {0.0f, 0.0f}};
        if (!update_impact(arrays, launch, p, &rebound))
            arrays->impact[p].impulse.size = 0.0f;
        arrays->rebound[p] = rebound;
    }
}

/* A rebound ends BDF2's history, which would carry it on. */
KERNEL(apply_rebounds)
{
    (void)launch;
    FOR_EACH (s, arrays->rebound_settings->strips) {
        struct fit_strip strip = arrays->solid_strip[s];
        int solid = strip.piece;
        scalar4 velocity = ZERO4, spin = ZERO4;
        scalar damping = 0.0f;
        for (int p = 0; p <= solid && arrays->impact_count[solid] > 0; p++) {
            GLOBAL const struct rebound *rebound = arrays->rebound + p;
            if (rebound->damping == 0.0f || (p < solid && (int)rebound->partner != solid))
                continue;
            velocity = madd4(velocity, rebound->velocity[p < solid ? 1 : 0], 1.0f);
            spin = madd4(spin, rebound->spin[p < solid ? 1 : 0], 1.0f);
            damping = fmax(damping, rebound->damping);
        }
        for (int member = 0; damping > 0.0f && member < strip.count; member++) {
            int i = arrays->solid_particle[strip.first + member];
            scalar4 old = arrays->velocity[i];
            scalar4 v = madd4(scale4(old, 1.0f - damping),
                              rigid_velocity_at(arrays, solid, i, STEP_END), damping);
            v = madd4(madd4(v, velocity, 1.0f), cross_xyz(spin, arm_to(arrays, solid, i)), 1.0f);
            arrays->velocity[i] = SCALAR4(v.x, v.y, v.z, CONTACT_WEIGHT_SUM(old));
            arrays->velocity_lead[i] = arrays->last_acceleration[i] = ZERO4;
        }
    }
}

#endif
