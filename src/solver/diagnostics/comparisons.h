/* Ways to measure how far a device's result lies from the reference's. */
#ifndef TL_SOLVER_DIAGNOSTICS_COMPARISONS_H
#define TL_SOLVER_DIAGNOSTICS_COMPARISONS_H

#include "solver/device/arrays.h"

/* One array after a stage. */
struct outcome {
    const struct launch *launch;
    const void *before;
    const scalar4 *position; /* at the stage's start, if it uses them */
    void *device, *reference;
    size_t count;
    double noise; /* what float32's rounding alone may do to a length in this scene, in m */
};

struct errors {
    double largest, squares, samples;
};

struct comparison {
    const char *unit;
    void (*compare)(const struct outcome *outcome, struct errors *errors);
};

extern const struct comparison tl_by_lengths, tl_by_speeds, tl_by_velocities, tl_by_places,
    tl_by_directions, tl_by_inverse_masses, tl_by_sizes, tl_by_shares, tl_by_phase_steps,
    tl_by_sets, tl_by_strains;

#endif
