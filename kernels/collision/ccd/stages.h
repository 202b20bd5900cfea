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

/* The STAGE_COUNTS counts that the running stage adds to. */
INLINE GLOBAL int *stage_counts(const struct arrays *arrays, const struct launch *launch)
{
    return arrays->impact_counts + IMPACT_TOTALS +
           (size_t)launch->collision.wide_stage * STAGE_COUNTS;
}

/* Waits for the work-group, and reads the counts of the stage of this number. They are 0 for a wide
 * launch's own. The barriers are under no condition: PoCL copies the code behind each that is, and
 * would take many minutes to compile. */
INLINE void take_counts(const struct arrays *arrays, const struct launch *launch, int number,
                        int *counts)
{
    bool has_ended = number < launch->collision.wide_stage || is_last_launch(launch);
    GLOBAL int *logged = arrays->impact_counts + IMPACT_TOTALS +
                         (size_t)min(number, launch->collision.wide_stage) * STAGE_COUNTS;
    GROUP_BARRIER();
    FOR_UNROLLED (k, STAGE_COUNTS)
        counts[k] = has_ended ? logged[k] : 0;
    GROUP_BARRIER();
    FOR_GROUP (k, is_last_launch(launch) ? STAGE_COUNTS : 0)
        logged[k] = 0;
    GROUP_BARRIER();
}

#endif
