/* Checks an implicit step's solution for contacts that its solve did not have.
 *
 * Terms are made for the pairs that touch at the guess. A blow drives cloth past its guess, and
 * into layers that were apart. CCD would stop that by moving single vertices, whose strain then
 * throws the cloth about in the next step. So the solution is first taken as a *trial move*: the
 * broad phase and the search for CCD candidates run on it. If they find deep hits, the pairs are
 * frozen anew along that move, and the solve resumes with them. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_TRIAL_MOVE_CL
#define TL_KERNELS_COLLISION_RESPONSE_TRIAL_MOVE_CL

#include "kernels/collision/broad_phase/search_counts.h"

INLINE vec3 add_solution(const struct arrays *arrays, const struct launch *launch, int i,
                         scalar sign)
{
    vec4 displacement = load_run(arrays->displacement + i);
    if (i >= launch->body_particles)
        return displacement.v;
    displacement.v = vec3_madd(displacement.v, load_run(arrays->solution + i).v, (real)sign);
    store_run(arrays->displacement + i, displacement);
    return displacement.v;
}

KERNEL(begin_trial_move)
{
    bool left_bound = false;
    FOR_EACH_BATCH (i, launch->moving_particles) {
        real used = margin_used(arrays, launch, i, load_run(arrays->position + i).v,
                                add_solution(arrays, launch, i, 1.0f));
        left_bound |= bits_of(used > MARGIN_TRIGGER) != 0;
    }
    if (left_bound)
        atomic_or(&SUBSTEP_COUNTERS(launch->island.substep)->left_bounds, 1);
    if (ITEM == 0)
        FRAME_COUNTERS->has_deep_hits = 0;
}

/* The active pairs take the place of those that the last step listed for this one. */
KERNEL(end_trial_move)
{
    FOR_EACH_BATCH (i, launch->body_particles)
        add_solution(arrays, launch, i, -1.0f);
    if (ITEM != 0)
        return;
    update_frame_counters(arrays, launch, false);
    GLOBAL struct substep_counters *counters = SUBSTEP_COUNTERS(launch->island.substep);
    for (int kind = 0; kind < PAIR_KINDS; kind++)
        counters[-1].active[kind] = counters->active[kind];
    struct substep_counters none = {0};
    *counters = none;
}

#endif
