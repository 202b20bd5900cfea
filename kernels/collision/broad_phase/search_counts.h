/* What the host learns of the broad phase: how its lists grow, and whether they overflowed. */
#ifndef TL_KERNELS_COLLISION_BROAD_PHASE_SEARCH_COUNTS_H
#define TL_KERNELS_COLLISION_BROAD_PHASE_SEARCH_COUNTS_H

#include "kernels/collision/broad_phase/swept_bounds.cl"

/* Adds the substep's counts to the frame's. Only one work-item may call this. */
INLINE void update_frame_counters(const struct arrays *arrays, const struct launch *launch,
                                  bool is_first_ccd)
{
    GLOBAL struct frame_counters *frame = FRAME_COUNTERS;
    GLOBAL const struct substep_counters *counters = SUBSTEP_COUNTERS(launch->island.substep);
    int pairs = frame->pairs[PAIR_VERTEX_TRIANGLE] + frame->pairs[PAIR_EDGE_EDGE];
    frame->searches += search_is_due(arrays, launch);
    frame->initial_pairs += launch->collision.full_rebuild ? pairs / BLOCK : 0;
    frame->final_pairs +=
        launch->collision.since_rebuild + 1 == launch->collision.rebuild_interval && is_first_ccd
            ? pairs / BLOCK
            : 0;
    frame->most_cluster_pairs = max(frame->most_cluster_pairs, counters->cluster_pairs);
    for (int kind = 0; kind < PAIR_KINDS; kind++)
        frame->most_pairs = max(frame->most_pairs, frame->pairs[kind]);
    frame->most_pairs = max(frame->most_pairs, PAIRS_PER_FROZEN * counters->frozen);
    frame->overflowed |= frame->most_pairs > launch->collision.pair_capacity ||
                         frame->most_cluster_pairs > launch->collision.cluster_pair_capacity;
}

#endif
