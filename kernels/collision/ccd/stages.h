/* The stages of `resolve_impacts`, each a parallel loop that needs the whole of the one before.
 *
 * Their number is known only as they run. So the host launches the kernel `wide_stages` times on
 * the whole device, and each launch runs one stage: it takes the control flow on from the state and
 * the counts that the one before has logged. A last launch, of one work-group, runs any that are
 * left. The result does not depend on where a stage ran. */
#ifndef TL_KERNELS_COLLISION_CCD_STAGES_H
#define TL_KERNELS_COLLISION_CCD_STAGES_H

#include "kernels/launch/work.h"

INLINE bool is_last_launch(const struct launch *launch)
{
    return launch->collision.wide_stage == launch->collision.wide_stages;
}

INLINE GLOBAL int *stage_row(const struct arrays *arrays, int wide_stage)
{
    return arrays->impact_counts + IMPACT_TOTALS + (size_t)wide_stage * STAGE_WORDS;
}

/* The STAGE_COUNTS counts that the running stage adds to. */
INLINE GLOBAL int *stage_counts(const struct arrays *arrays, const struct launch *launch)
{
    return stage_row(arrays, launch->collision.wide_stage);
}

/* In the last launch, waits for the work-group, and takes the counts of the stage that it ran. The
 * barriers are under no condition: PoCL copies the code behind each that is, and would take many
 * minutes to compile. */
INLINE void take_counts(const struct arrays *arrays, const struct launch *launch, int *counts)
{
    GLOBAL int *logged = stage_counts(arrays, launch);
    GROUP_BARRIER();
    FOR_UNROLLED (k, STAGE_COUNTS)
        counts[k] = is_last_launch(launch) ? logged[k] : 0;
    GROUP_BARRIER();
    FOR_GROUP (k, is_last_launch(launch) ? STAGE_COUNTS : 0)
        logged[k] = 0;
    GROUP_BARRIER();
}

#endif
