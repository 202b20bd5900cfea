/* A frame as its list of stages. */
#ifndef TL_STAGES_H
#define TL_STAGES_H

#include "solver/core.h"
#include "solver/stage_list.h"

enum stage_id {
#define X(name, ...) STAGE_##name,
    STAGES(X)
#undef X
        STAGE_COUNT
};

/* A frame on its way to the device. */
struct run {
    struct solver *solver;
    const struct attempt *attempt;
    struct launch launch;
    bool checked; /* this substep is compared with the reference */
    tulle_error *error;
};

/* The files stages_*.c have these. Each launches its kernels, or nothing where it has no work. */
#define X(name, ...) tulle_status tl_stage_##name(struct run *run);
STAGES(X)
#undef X

/* Does nothing where `work` is 0. */
tulle_status tl_launch(struct run *run, enum kernel_id kernel, int work);
tulle_status tl_launch_phases(struct run *run, enum kernel_id kernel, struct phases phases);

/* The host does not know how many pairs there are now, only how many there is room for. */
static inline int pair_work(const struct run *run)
{
    return run->launch.cluster_count ? run->launch.pair_capacity : 0;
}

static inline bool has_contact(const struct run *run)
{
    return run->launch.cluster_count > 0 || run->launch.shape_count > 0;
}

/* Enqueues a whole frame, and waits for nothing. `shared` holds what all its launches share.
 * Unless that is `live`, the frame is a rehearsal, which builds its kernels and changes nothing. */
tulle_status tl_enqueue_frame(struct solver *solver, struct launch shared,
                              const struct attempt *attempt, tulle_error *error);

#endif
