/* The stages of `resolve_impacts`, each a parallel loop that needs the whole of the one before.
 *
 * Their number is known only as they run. So the host launches the kernel `wide_stages` times on
 * the whole device, and each launch runs one stage: it repeats the control flow up to there from
 * the counts that the earlier stages logged. A last launch, of one work-group, runs any that are
 * left. The result does not depend on where a stage ran. */
#ifndef TL_KERNELS_COLLISION_CCD_STAGES_H
#define TL_KERNELS_COLLISION_CCD_STAGES_H

#include "kernels/launch/work.h"

INLINE bool is_last_launch(const struct launch *launch)
{
    return launch->collision.wide_stage == launch->collision.wide_stages;
}

/* Goes on to the next stage. Returns whether this launch runs it. */
INLINE bool runs_next(const struct launch *launch, int *stage)
{
    ++*stage;
    if (!is_last_launch(launch))
        return *stage == launch->collision.wide_stage;
    GROUP_BARRIER();
    return *stage >= launch->collision.wide_stages;
}

/* The STAGE_COUNTS counts that the running stage adds to. */
INLINE GLOBAL int *stage_counts(const struct arrays *arrays, const struct launch *launch)
{
    return arrays->impact_counts + IMPACT_TOTALS +
           (size_t)launch->collision.wide_stage * STAGE_COUNTS;
}

/* Reads the counts of the stage just passed. They are 0 if it has yet to end, which ends the loops.
 */
INLINE void take_counts(const struct arrays *arrays, const struct launch *launch, int stage,
                        int *counts)
{
    bool has_run = stage < launch->collision.wide_stage;
    GLOBAL int *logged = arrays->impact_counts + IMPACT_TOTALS +
                         (size_t)min(stage, launch->collision.wide_stage) * STAGE_COUNTS;
    if (is_last_launch(launch))
        GROUP_BARRIER();
    FOR_UNROLLED (k, STAGE_COUNTS)
        counts[k] = has_run || is_last_launch(launch) ? logged[k] : 0;
    if (!is_last_launch(launch))
        return;
    GROUP_BARRIER();
    FOR_GROUP (k, STAGE_COUNTS)
        logged[k] = 0;
}

#endif
