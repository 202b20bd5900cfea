/* A frame as its list of stages. */
#ifndef TL_SOLVER_STEP_H
#define TL_SOLVER_STEP_H

#include "solver/core.h"

enum stage_id {
#define TL_STAGE(name) STAGE_##name,
#include "kernels/modules.def"
    STAGE_COUNT
};

/* A frame on its way to the device. */
struct run {
    struct solver *solver;
    const struct model *model;
    const struct frame_settings *settings;
    struct launch launch;
    bool checked; /* this substep is compared with the reference */
    tulle_error *error;
    struct solves solves; /* of the implicit steps so far */
};

/* What varies slowly, and need only be near, is kept for up to this many implicit steps of a frame.
 */
enum { LAGGED_STEPS = 4 };

static inline bool refreshes_lagged_terms(const struct run *run)
{
    return (run->launch.island.substep - 1) % LAGGED_STEPS == 0;
}

/* The modules define these. Each launches its kernels, or nothing where it has no work. In a dry
 * run it must change nothing. */
#define TL_STAGE(name) tulle_status tl_stage_##name(struct run *run);
#include "kernels/modules.def"

/* Does nothing where `work` is 0. */
tulle_status tl_launch(struct run *run, enum kernel_id kernel, int work);
/* One launch for each phase, with a work-group for each of its patches. */
tulle_status tl_launch_phases(struct run *run, enum kernel_id kernel, struct phases phases);
/* Runs a stage. Its launches are validated where the substep is checked. */
tulle_status tl_run_stage(struct run *run, enum stage_id stage);

/* Enqueues a whole frame, and waits for nothing. */
tulle_status tl_enqueue_frame(struct run *run);

#endif
