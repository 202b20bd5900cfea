/* What solid_rebound.cl needs of a step: each solid's rigid motion, and the sum of the contacts
 * that are a part of its impact. Those have one partner, and normals that lie close together, so a
 * floor is no part of an impact on a wall. */
#ifndef TL_KERNELS_REBOUND_SOLID_CONTACTS_CL
#define TL_KERNELS_REBOUND_SOLID_CONTACTS_CL

#include "kernels/damping/moments.h"
#include "kernels/rebound/contact_rebound.cl"

/* An impact starts with forces this many times those that its contacts bore before. */
#define SUDDEN_FACTOR 4.0f
/* The least cosine between an impact's normal and that of one of its contacts. */
#define SAME_IMPACT_COSINE 0.4f

INLINE scalar4 cross_xyz(scalar4 a, scalar4 b)
{
    return SCALAR4(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x, 0.0f);
}

INLINE scalar4 unit_xyz(scalar4 a)
{
    return scale4(a, 1.0f / (sqrt(dot3(a, a)) + TINY));
}

INLINE scalar4 packed_xyz(const scalar *parts)
{
    return SCALAR4(parts[0], parts[1], parts[2], 0.0f);
}

/* From a solid's centre to a particle. */
INLINE scalar4 arm_to(const struct arrays *arrays, int solid, int particle)
{
    scalar4 origin = arrays->position[arrays->solid_piece[solid].origin];
    return madd4(madd4(arrays->position[particle], origin, -1.0f),
                 arrays->solid_motion[solid].centre, -1.0f);
}

INLINE scalar4 rigid_velocity_at(const struct arrays *arrays, int solid, int particle, int when)
{
    GLOBAL const struct solid_motion *motion = arrays->solid_motion + solid;
    return madd4(motion->velocity[when],
                 cross_xyz(motion->spin[when], arm_to(arrays, solid, particle)), 1.0f);
}

KERNEL(sum_solid_moments)
{
    int strips = arrays->rebound_settings->strips;
    FOR_EACH (s, strips) {
        struct fit_strip strip = arrays->solid_strip[s];
        scalar4 origin = arrays->position[arrays->solid_piece[strip.piece].origin];
        struct moments start = {0}, mean = {0}, end = {0};
        for (int member = strip.first; member < strip.first + strip.count; member++) {
            int i = arrays->solid_particle[member];
            scalar4 x = arrays->position[i], u = arrays->start_velocity[i], v = arrays->velocity[i];
            scalar mass = INVERSE_MASS(x) > 0.0f ? 1.0f / INVERSE_MASS(x) : 0.0f;
            scalar r[3] = {x.x - origin.x, x.y - origin.y, x.z - origin.z};
            scalar before[3] = {u.x, u.y, u.z}, after[3] = {v.x, v.y, v.z};
            add_to_moments(&start, mass, r, before);
            scalar4 d = scale4(arrays->displacement[i], 1.0f / launch->island.dt);
            scalar during[3] = {d.x, d.y, d.z};
            add_to_moments(&mean, mass, r, during);
            add_to_moments(&end, mass, r, after);
        }
        arrays->solid_strip_moments[STEP_START * strips + s] = start;
        arrays->solid_strip_moments[STEP_MEAN * strips + s] = mean;
        arrays->solid_strip_moments[STEP_END * strips + s] = end;
    }
}

/* Also drops the impacts that projection has taken over. */
KERNEL(fit_solids)
{
    FOR_EACH (p, arrays->rebound_settings->solids) {
        struct damped_piece piece = arrays->solid_piece[p];
        FOR_ROLLED (when, STEP_VELOCITIES) {
            struct moments mean = mean_moments(arrays->solid_strip_moments + piece.first_strip +
                                                   (size_t)when * arrays->rebound_settings->strips,
                                               piece.strip_count);
            scalar spin[3];
            find_spin(&mean, spin);
            arrays->solid_moments[p] = mean;
            arrays->solid_motion[p].centre = packed_xyz(mean.first);
            arrays->solid_motion[p].velocity[when] = packed_xyz(mean.momentum);
            arrays->solid_motion[p].spin[when] = packed_xyz(spin);
        }
        arrays->impact_count[p] = 0;
        if (!launch->collision.has_history)
            arrays->impact[p].impulse.size = 0.0f;
    }
}

/* One particle's share of a contact. */
struct solid_contact {
    scalar4 normal; /* toward the particle */
    scalar force, multiplier, speed, bounce;
    int partner;
    scalar weight; /* N: see `closed_force` */
};

INLINE struct solid_contact solid_contact_at(const struct arrays *arrays, int solid, int e)
{
    int term = ENTRY_TERM(arrays->entry[e]);
    GLOBAL const scalar4 *values = term_values(arrays, term);
    scalar4 sides = arrays->term_sides[term], kinematic = arrays->term_kinematic[term];
    scalar weight = arrays->entry_weight[e], sign = weight < 0.0f ? -1.0f : 1.0f;
    struct solid_contact contact = {
        scale4(values[TERM_NORMAL], sign),
        fabs(weight) * WHOLE_PUSH(arrays->term_outcome[(size_t)term * OUTCOMES + OUTCOME_NORMAL]),
        fabs(weight) * TERM_MULTIPLIER(values[TERM_PUSH]),
        -dot3(kinematic, values[TERM_NORMAL]),
        TERM_BOUNCE(kinematic),
        (int)sides.x == solid ? (int)sides.y : (int)sides.x,
        fabs(weight) * closed_force(arrays, term)};
    contact.normal.w = 0.0f;
    return contact;
}

INLINE void consider_onset(const struct arrays *arrays, int solid, int particle,
                           const struct solid_contact *contact, struct onset *onset)
{
    if (contact->partner != SIDE_KINEMATIC && contact->partner <= solid)
        return;
    scalar approach = (contact->partner < 0
                           ? contact->speed
                           : dot3(rigid_velocity_at(arrays, contact->partner, particle, STEP_START),
                                  contact->normal)) -
                      dot3(rigid_velocity_at(arrays, solid, particle, STEP_START), contact->normal);
    scalar power = (contact->force - SUDDEN_FACTOR * contact->multiplier) * approach;
    if (approach < MIN_BOUNCE_SPEED || power <= onset->power)
        return;
    onset->normal = contact->normal;
    onset->power = power;
    onset->approach = approach;
    onset->partner = (scalar)contact->partner;
}

/* Also sums each strip's normal forces: all, and those from kinematic sides. */
KERNEL(find_onsets)
{
    (void)launch;
    FOR_EACH (s, arrays->rebound_settings->strips) {
        struct fit_strip strip = arrays->solid_strip[s];
        struct onset onset = {ZERO4, 0.0f, 0.0f, 0.0f, 0.0f};
        scalar4 all = ZERO4, kinematic = ZERO4;
        for (int member = strip.first; member < strip.first + strip.count; member++) {
            int i = arrays->solid_particle[member];
            index4 range = arrays->row_entries[arrays->particle_row[i]];
            for (int e = FIRST_ENTRY(range); e < END_ENTRY(range); e++) {
                struct solid_contact contact = solid_contact_at(arrays, strip.piece, e);
                all = madd4(all, contact.normal, contact.force);
                if (contact.partner == SIDE_KINEMATIC)
                    kinematic = madd4(kinematic, contact.normal, contact.force);
                consider_onset(arrays, strip.piece, i, &contact, &onset);
            }
        }
        arrays->strip_onset[s] = onset;
        arrays->strip_support[2 * (size_t)s] = all;
        arrays->strip_support[2 * (size_t)s + 1] = kinematic;
    }
}

/* The impact that a solid follows in this step. */
struct followed {
    bool exists, is_new;
    int partner;
    scalar4 normal;
};

/* It keeps to the one under way, unless another starts at twice its speed. */
INLINE struct followed followed_impact(const struct arrays *arrays, int solid)
{
    struct damped_piece piece = arrays->solid_piece[solid];
    struct onset onset = arrays->strip_onset[piece.first_strip];
    for (int s = piece.first_strip + 1; s < piece.first_strip + piece.strip_count; s++)
        if (arrays->strip_onset[s].power > onset.power)
            onset = arrays->strip_onset[s];
    GLOBAL const struct solid_impact *impact = arrays->impact + solid;
    scalar4 normal = unit_xyz(impact->impulse.force);
    bool lasts = impact->impulse.size > 0.0f && impact->origin == (scalar)piece.origin &&
                 impact->partner >= (scalar)SIDE_KINEMATIC &&
                 impact->partner < (scalar)arrays->rebound_settings->solids;
    bool is_same =
        onset.partner == impact->partner && dot3(onset.normal, normal) > SAME_IMPACT_COSINE;
    bool is_new = onset.power > 0.0f &&
                  (!lasts || (!is_same && onset.approach > 2.0f * impact->first_approach));
    struct followed followed = {lasts || is_new, is_new, SIDE_KINEMATIC, normal};
    if (is_new)
        followed.normal = onset.normal;
    if (followed.exists)
        followed.partner = (int)(is_new ? onset.partner : impact->partner);
    return followed;
}

INLINE void add_wrench(struct wrench *sum, struct wrench part, scalar by)
{
    sum->force = madd4(sum->force, part.force, by);
    FOR_UNROLLED (side, 2)
        sum->torque[side] = madd4(sum->torque[side], part.torque[side], by);
    sum->size += by * part.size;
    sum->speed += by * part.speed;
    sum->bounce += by * part.bounce;
    sum->multiplier += by * part.multiplier;
}

INLINE struct wrench no_wrench(void)
{
    struct wrench none = {ZERO4, {ZERO4, ZERO4}, 0.0f, 0.0f, 0.0f, 0.0f};
    return none;
}

/* How a stiff solid's load is spread over its contacts is below the solve's tolerance. So they
 * count by their weights, whose sum is in the force's w, and `sum_of_strips` scales that to the
 * size. */
INLINE void add_impact_contacts(const struct arrays *arrays, int solid, int particle,
                                const struct followed *followed, struct wrench *sum)
{
    index4 range = arrays->row_entries[arrays->particle_row[particle]];
    for (int e = FIRST_ENTRY(range); e < END_ENTRY(range); e++) {
        struct solid_contact contact = solid_contact_at(arrays, solid, e);
        if (contact.partner != followed->partner ||
            dot3(contact.normal, followed->normal) < SAME_IMPACT_COSINE)
            continue;
        struct wrench unit = no_wrench();
        unit.force = contact.normal;
        unit.torque[0] = cross_xyz(arm_to(arrays, solid, particle), contact.normal);
        if (contact.partner >= 0)
            unit.torque[1] = cross_xyz(arm_to(arrays, contact.partner, particle), contact.normal);
        unit.force.w = 1.0f;
        unit.speed = contact.partner < 0 ? contact.speed : 0.0f;
        unit.bounce = contact.bounce;
        add_wrench(sum, unit, contact.weight);
        sum->size += contact.force;
        sum->multiplier += contact.multiplier;
    }
}

INLINE struct wrench sum_of_strips(const struct arrays *arrays, int solid)
{
    struct damped_piece piece = arrays->solid_piece[solid];
    struct wrench weighted = no_wrench(), sum = no_wrench();
    for (int s = piece.first_strip; s < piece.first_strip + piece.strip_count; s++)
        add_wrench(&weighted, arrays->strip_wrench[s], 1.0f);
    add_wrench(&sum, weighted, weighted.size / (weighted.force.w + TINY));
    sum.size = weighted.size;
    sum.multiplier = weighted.multiplier;
    return sum;
}

KERNEL(sum_impact_contacts)
{
    (void)launch;
    FOR_EACH (s, arrays->rebound_settings->strips) {
        struct fit_strip strip = arrays->solid_strip[s];
        struct followed followed = followed_impact(arrays, strip.piece);
        if (!followed.exists)
            continue;
        struct wrench sum = no_wrench();
        for (int member = strip.first; member < strip.first + strip.count; member++)
            add_impact_contacts(arrays, strip.piece, arrays->solid_particle[member], &followed,
                                &sum);
        arrays->strip_wrench[s] = sum;
        if (s != arrays->solid_piece[strip.piece].first_strip)
            continue;
        atomic_add(arrays->impact_count + strip.piece, 1);
        if (followed.partner >= 0)
            atomic_add(arrays->impact_count + followed.partner, 1);
    }
}

#endif
