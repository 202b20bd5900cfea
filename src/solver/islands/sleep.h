/* Deciding that an island is at rest, so that it need not be stepped. */
#ifndef TL_SOLVER_ISLANDS_SLEEP_H
#define TL_SOLVER_ISLANDS_SLEEP_H

#include "base/vector.h"
#include "solver/solver.h"

enum { REST_SAMPLES = 3 };

/* All zeros is an island that has just moved. */
struct rest {
    bool is_asleep;
    uint64_t input_hash, input_stamp; /* of its model, when it became still; see inputs.h */
    /* While it is still but not yet asleep: its bodies' particles, at times a window apart. */
    v3 *samples; /* room for REST_SAMPLES lists of `particles`, the oldest first */
    int sample_count, particles;
    double elapsed; /* s since the last sample */
};

void tl_wake(struct rest *rest);
/* Before a step: wakes it if its model has changed, or will during the step. */
void tl_wake_if_disturbed(struct rest *rest, const struct solver *solver, const struct model *model,
                          double seconds);

/* Gives the host the positions and the velocities. */
tulle_status tl_fetch_motion(struct solver *solver, tulle_error *error);

/* After a step: readies all that the next call needs, which then cannot fail. */
tulle_status tl_prepare_to_watch(struct rest *rest, struct solver *solver,
                                 const struct model *model, double seconds, tulle_error *error);
/* Once that step is kept: follows how still the island is, and puts it to sleep. */
void tl_watch(struct rest *rest, struct solver *solver, const struct model *model, double seconds);

tulle_status tl_rest_copy(const struct rest *from, struct rest *to, tulle_error *error);

#endif
