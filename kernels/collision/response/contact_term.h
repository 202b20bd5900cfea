/* A contact as a term of the implicit step's solve (kernels/linear/terms.h), by the method of
 * multipliers (Hestenes 1969, "Multiplier and gradient methods") with one update in each step.
 *
 * The normal n and the weights b are frozen for the step. With d the sides' distance at its end,
 *
 *     f = λ + k (aim − d)
 *
 * is the normal force, and the multiplier λ then moves toward it. So a lasting load is borne
 * whatever the penalty k is. The penalty is a multiple of the matrix's own diagonal at the
 * contact's particles, which suits silk and steel alike.
 *
 * The gap g is compliant, so that a squeeze has a finite force. A load λ compresses it by
 * g λ / (λ + F). The aim is that compressed gap, but sides that are closer part only slowly. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_CONTACT_TERM_H
#define TL_KERNELS_COLLISION_RESPONSE_CONTACT_TERM_H

#include "kernels/collision/response/friction.h"
#include "kernels/linear/add_term.h"

/* The least penalty, over the diagonal and over the mass / dt². */
#define DIAGONAL_PENALTY 2.0f
#define INERTIA_PENALTY 20.0f
/* In a step without a history the penalty alone bears the load, so it is this much higher. */
#define FIRST_STEP_PENALTY 16.0f
/* It is raised until an impact sinks no deeper than this share of the thickness, up to a bound. */
#define IMPACT_SINK 0.25f
#define MOST_IMPACT_PENALTY 100.0f
/* And until the loss of its whole multiplier would move the sides by no more than this share. */
#define LOAD_SINK 0.1f
/* m/s²: F over the mass. For a fabric of 0.2 kg/m², 20 kPa halves the gap. */
#define HALVING_ACCELERATION 1e5f
/* The largest multiplier, over F. */
#define MOST_LOAD 30.0f
/* The share of a shortfall in the gap that one step takes back. */
#define RECOVERY_SHARE 0.3f
/* The share of the change in force that the multiplier takes on in one step. */
#define MULTIPLIER_SHARE 0.5f

/* A contact's history, as kept in `pair_force` and `shape_force`: the force on its first side in N,
 * and in w its multiplier. */
#define MULTIPLIER(history) ((history).w)

/* The contact's own parts of TERM_PUSH. */
#define TERM_FRICTION(push) ((push).y)
#define TERM_IMPACT(push) ((push).z) /* N: as much of its force as may only stop an approach */
#define TERM_MULTIPLIER(push) ((push).w)

struct contact {
    lane_index particle[4];
    real weight[4];       /* b, and 0 for a kinematic particle */
    real inverse_mass[4]; /* likewise */
    vec3 normal;
    real start_distance; /* m: the true one */
    real before, after;  /* m: the frozen one, at the step's start and at the guess */
    vec3 motion;         /* m: of the first side against the second, at the guess */
    real gap, thickness; /* m: the distance at rest, and the scale of what may be lost of it */
    real friction, strength;
    real recovery_speed; /* m/s */
    vec4 history;
};

/* What the particles oppose to a force along the normal. */
struct contact_scale {
    real diagonal; /* N/m */
    real mass;     /* kg */
    real load;     /* N: the mean force of their contacts in the last step */
    vec3 change;   /* m: of their motion, in the last step */
    real trial;    /* m: of their distance, in the solution that the solve resumes from */
    lane_index row[4];
};

/* Beside a pin the free particles' weights may be almost 0, so both are bounded. */
INLINE struct contact_scale scale_of_contact(const struct arrays *arrays,
                                             const struct launch *launch,
                                             const struct contact *contact, int count)
{
    struct contact_scale scale;
    real compliance = (real)TINY, inverse_mass = (real)TINY, load = (real)0.0f, all = (real)TINY;
    scale.change = vec3_splat(0, 0, 0);
    scale.trial = (real)0.0f;
    FOR_UNROLLED (k, 4) {
        mask is_free = contact->weight[k] != 0.0f;
        scale.row[k] = lane_index_from((lane_int)-1);
        if (k >= count || !bits_of(is_free))
            continue;
        lane_index own =
            lane_index_from(is_free ? LOAD((const int *)contact->particle[k].lane) : (lane_int)0);
        lane_int row = gather_ints(arrays->particle_row, &own, 1);
        lane_index rows = lane_index_from(row);
        scale.row[k] = lane_index_from(is_free ? row : (lane_int)-1);
        real share = is_free ? contact->weight[k] * contact->weight[k] + 0.02f : (real)0.0f;
        compliance +=
            share / real_max(diagonal_along(arrays, launch, &rows, contact->normal), (real)TINY);
        inverse_mass += share * contact->inverse_mass[k];
        load += real_abs(contact->weight[k]) * gather_reals(arrays->contact_load, &own);
        scale.change = vec3_madd(scale.change, gather(arrays->velocity_lead, &own).v,
                                 2.0f * launch->island.dt * launch->island.dt * contact->weight[k]);
        all += real_abs(contact->weight[k]);
        if (launch->linear.resumes)
            scale.trial +=
                contact->weight[k] * vec3_dot(gather(arrays->solution, &own).v, contact->normal);
    }
    scale.diagonal = 1.0f / compliance;
    scale.mass = 1.0f / inverse_mass;
    scale.load = launch->collision.has_history ? load / all : (real)0.0f;
    return scale;
}

INLINE mask has_free_particle(const struct contact_scale *scale)
{
    return scale->mass < 0.1f / TINY;
}

/* N/m */
INLINE real inertia_penalty(const struct launch *launch, const struct contact_scale *scale)
{
    scalar dt = fmin((scalar)launch->island.dt, RIGID_STEP);
    return INERTIA_PENALTY * scale->mass / (dt * dt);
}

INLINE real least_penalty(const struct launch *launch, const struct contact_scale *scale)
{
    return real_max(DIAGONAL_PENALTY * scale->diagonal, inertia_penalty(launch, scale));
}

struct contact_terms {
    mask active;
    vec4 values[TERM_VALUES];
    vec3 guess; /* see `term_guess` */
};

/* N: in a run's first step, a vertex that lies on a collider is taken to rest there. */
INLINE real resting_force(const struct launch *launch, const struct contact *contact)
{
    vec3 gravity =
        vec3_splat(launch->island.gravity[0], launch->island.gravity[1], launch->island.gravity[2]);
    mask is_vertex = (contact->weight[0] == 1.0f) & (contact->weight[1] == 0.0f) &
                     (contact->weight[2] == 0.0f) & (contact->weight[3] == 0.0f);
    return is_vertex ? real_max(-vec3_dot(gravity, contact->normal), (real)0.0f) /
                           (contact->inverse_mass[0] + TINY)
                     : (real)0.0f;
}

/* A contact that slides is handed from pair to pair. So a pair that it has just slid onto starts
 * with its particles' load, in the measure that it slides. */
INLINE vec4 starting_history(const struct launch *launch, const struct contact *contact, real load)
{
    real slide = vec3_length(vec3_tangential(contact->motion, contact->normal));
    real slack = 0.02f * contact->thickness;
    real force = contact->start_distance > contact->before + slack
                     ? load * real_min(slide / (0.25f * contact->thickness), (real)1.0f)
                     : (real)0.0f;
    if (!launch->collision.has_history)
        force = resting_force(launch, contact);
    mask is_new = (vec3_dot(contact->history.v, contact->history.v) == 0.0f) &
                  (contact->after < contact->gap + slack) & (force > 0.0f);
    return vec4_of(vec3_select(is_new, vec3_scale(contact->normal, force), contact->history.v),
                   is_new ? force : MULTIPLIER(contact->history));
}

INLINE struct contact_terms linearise_contact(const struct launch *launch,
                                              const struct contact *contact,
                                              const struct contact_scale *scale)
{
    real thickness = contact->thickness, diagonal = scale->diagonal;
    vec4 history = starting_history(launch, contact, scale->load);
    real halving = real_max(HALVING_ACCELERATION * scale->mass, diagonal * thickness);
    real multiplier = real_min(MULTIPLIER(history) * contact->strength, MOST_LOAD * halving);
    real left = halving / (multiplier + halving), gap = contact->gap * left;
    real start = real_max(contact->before,
                          real_min(contact->start_distance, contact->gap) - 0.3f * thickness);
    real recovery =
        real_min(RECOVERY_SHARE * (gap - start), contact->recovery_speed * launch->island.dt);
    real depth = real_min(gap, start + recovery) - contact->after;
    depth = start > gap ? gap - contact->after : depth;
    real pushed = real_max(-scale->trial, (real)0.0f);
    real approach = real_max(real_min(gap, start) - contact->after + pushed, (real)0.0f);
    /* A pair that the trial move has held shows its approach only in its force. */
    if (launch->linear.resumes)
        approach =
            real_max(approach, (vec3_dot(history.v, contact->normal) - multiplier) / diagonal);

    real penalty = real_min(approach / (IMPACT_SINK * thickness), (real)MOST_IMPACT_PENALTY);
    real stiffness = real_max(real_max(penalty * diagonal, multiplier / (LOAD_SINK * thickness)),
                              least_penalty(launch, scale));
    real compliance = contact->gap * left * left / halving;
    real weakened = diagonal * contact->strength / (1.0f - contact->strength + TINY);
    real tangential = real_min(1.0f / (1.0f / stiffness + compliance), weakened);
    if (!launch->collision.has_history)
        stiffness = real_max(stiffness, FIRST_STEP_PENALTY * inertia_penalty(launch, scale));
    stiffness = real_min(1.0f / (1.0f / stiffness + compliance), weakened);

    struct contact_terms terms;
    terms.guess = contact->motion;
    terms.active = depth + pushed > -NEAR_SHARE * thickness;
    vec4 friction = linearise_friction(history.v, contact->normal, contact->motion, scale->change,
                                       contact->friction, tangential);
    terms.values[TERM_WEIGHTS] = vec4_of(
        vec(contact->weight[0], contact->weight[1], contact->weight[2]), contact->weight[3]);
    terms.values[TERM_NORMAL] = vec4_of(contact->normal, stiffness);
    terms.values[TERM_FORCE] =
        vec4_of(friction.v, real_max(friction.w, LEAST_TANGENTIAL_SHARE * stiffness));
    terms.values[TERM_PUSH] = vec4_of(
        vec(multiplier + stiffness * depth, contact->friction, diagonal * approach), multiplier);
    return terms;
}

/* Lists the active lanes. `keys` and `sources` are each lane's `term_key` and `term_source`. */
INLINE void list_contacts(const struct arrays *arrays, const struct contact_scale *scale,
                          const struct contact_terms *terms, int first_side, const index4 *keys,
                          const lane_index *sources)
{
    unsigned bits = bits_of(terms->active);
    if (!bits)
        return;
    scalar4 values[TERM_VALUES][LANES];
    FOR_UNROLLED (k, TERM_VALUES)
        out_of_lanes(terms->values[k], values[k]);
    scalar4 guesses[LANES];
    out_of_lanes(vec4_of(terms->guess, (real)0.0f), guesses);
    int term = take_terms(arrays, COUNT_BITS(bits));
    FOR_EACH_BIT (lane, bits) {
        int rows[4];
        FOR_UNROLLED (k, 4)
            rows[k] = (int)scale->row[k].lane[lane];
        FOR_UNROLLED (k, TERM_VALUES)
            term_values(arrays, term)[k] = values[k][lane];
        arrays->term_guess[term] = guesses[lane];
        arrays->term_source[term] = (int)sources->lane[lane];
        link_term(arrays, term++, keys[lane], rows, first_side);
    }
}

#endif
