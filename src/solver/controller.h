/* The adaptive step controller. From the counters that a frame reads back, it chooses the count of
 * substeps, the broad phase's rebuild interval and the capacities of the contact lists, and it
 * rejects a frame that must be run again. It is part of a saved state.
 *
 * The residual strain e of projection falls with the square of the substep rate r, so the next rate
 * is r sqrt(e / STRETCH_AIM), with a dead band. The rule is the project's own. */
#ifndef TL_SOLVER_CONTROLLER_H
#define TL_SOLVER_CONTROLLER_H

#include "base/vector.h"
#include "kernels/launch/blocks.h"
#include "kernels/launch/counters.h"

#include <stdbool.h>

/* The residual strain that "auto" aims at. */
#define STRETCH_AIM 0.015

/* Candidate pairs of each kind. */
enum { MOST_PAIRS = 1 << 28 };
/* As many as "solver.substeps" allows. */
enum { MOST_SUBSTEPS = 100000 };

struct controller {
    double rate;              /* substeps a second that "auto" needs with one pass; 0 at first */
    double rebuild_interval;  /* s that swept bounds may last; 0 before the first frame */
    v3 drift;                 /* m/s: the middle of the particles' velocities */
    double spread;            /* m/s: how far they are from it */
    int low_strain_frames;    /* in a row that fewer substeps would have served */
    bool is_tangled;          /* the last frame ended with intersections */
    bool known_clear;         /* the last frame ended without intersections, with no edit since */
    double filters[2];        /* the world's own settings of what collides, when that was so */
    bool was_implicit;        /* the last frame was, so the particles have their history */
    double implicit_rate;     /* implicit steps a second; 0 at first */
    double contact_time;      /* s for which "auto" keeps to projection, unless a frame renews it */
    bool has_pinches;         /* some particle is trapped behind a collider */
    int extra_ccd_iterations; /* further CCD iterations in each substep, after a violent impact */
    int wide_stages; /* of CCD's response, that get a launch each; no result depends on it */
    int pair_capacity, cluster_pair_capacity, intersection_capacity;
};

/* In the order of "solver.method". */
enum method { METHOD_AUTO, METHOD_PROJECTION, METHOD_IMPLICIT };

/* What the linear solves of a frame's implicit steps came to. */
struct solves {
    int iterations;
    double residual; /* the largest, as a share of the first */
    double turn;     /* rad: the largest of an element */
    bool failed;     /* one did not reach the tolerance */
    bool has_terms;  /* the last one had contacts */
    bool overflowed; /* a list ran out of room before the last one */
};

/* The settings of one try at a frame. */
struct frame_settings {
    double seconds;
    enum method method;                /* as asked for; "auto" is left only where either would do */
    bool is_implicit;                  /* of this try */
    int fixed_substeps, most_substeps; /* the user's; the first is 0 for "auto" */
    double edge;                       /* m */
    int particles;                     /* of the bodies */
    int least_substeps;                /* that the cloths' frequencies ask for */
    bool needs_short_steps;            /* for an error that the phase step misses */
    bool judges_every_step;            /* for its phase step, and not only the frame's last */
    bool may_repeat; /* further passes over the membranes would be cheaper than further substeps */
    int substeps, passes;
    int steps;            /* of contact, each of one substep or more */
    int rebuild_interval; /* steps */
    int least_steps;      /* that an earlier try asked for */
    int doublings; /* of the substeps, for this frame alone, because it let something cross */
    int tries;     /* at this frame, this one included; 0 in a dry run */
    struct solves solves;
    bool colliders_only; /* bodies do not collide with bodies; see overload.c */
    int refinements;     /* tries that were rejected for want of substeps */
};

/* Sets the method, the substeps, the passes and the rebuild interval. */
void tl_controller_plan(struct controller *controller, struct frame_settings *settings,
                        int body_particles, int clusters);

/* Of the broad phase and CCD, in each substep. */
int tl_ccd_iterations(const struct controller *controller, const struct frame_settings *settings);

/* Returns whether the frame is accepted. If not, the controller has changed so that the next try
 * does better. */
bool tl_controller_review(struct controller *controller, struct frame_settings *settings,
                          const struct frame_counters *counters);
/* m/s: how far the particles' velocities are from their middle. */
double tl_velocity_spread(const struct frame_counters *counters);

/* Whether the solves so far make it certain that the review will reject the frame. */
bool tl_is_rejected(const struct frame_settings *settings, const struct solves *solves);

/* Whether an accepted frame is outside its method's tolerance, for want of substeps. */
bool tl_missed_tolerance(const struct frame_settings *settings,
                         const struct frame_counters *counters);

/* Whether a controller that was read from a file is one that a run could have had. */
bool tl_controller_is_sound(const struct controller *controller);

/* The residual strain at the 99th percentile: that which is due to the solver, and not the
 * material. */
double tl_residual_strain(const struct frame_counters *counters);

#endif
