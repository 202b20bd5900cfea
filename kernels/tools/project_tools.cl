/* Grasps (grasp.h) and sutures (thread.h) under projection, by backward Euler.
 *
 * A point that takes the force f moves by dt² w f, with w bounded by mass splitting. A suture's
 * spans share their points, so it takes several Jacobi sweeps. Each solves the whole thread, with
 * the compliance a + W and the excess e + W T, where T is the last sweep's tension and W the bound.
 * `apply_tools` then gathers the forces for each particle. */
#ifndef TL_KERNELS_TOOLS_PROJECT_TOOLS_CL
#define TL_KERNELS_TOOLS_PROJECT_TOOLS_CL

#include "kernels/tools/grasp.h"
#include "kernels/tools/thread.h"

enum { THREAD_SWEEPS = 8 };

/* m/s²: of a point, under its own tool's forces. */
INLINE scalar4 point_acceleration(const struct arrays *arrays, int point)
{
    scalar4 sum = NO_VECTOR;
    for (int entry = 4 * point; entry < 4 * point + 4; entry++) {
        struct held_particle held = held_at(arrays, entry);
        sum = madd4(sum, force_on_held(arrays, held, arrays->point_tool[point]),
                    entry_weight_of(arrays, entry) * split_inverse_mass(arrays, held));
    }
    return sum;
}

/* A span that is short for its tension pulls less, or its ends would pass each other. */
INLINE void add_inertia(const struct arrays *arrays, struct tool_range tool, scalar dt2)
{
    GLOBAL struct tool_work *spans = arrays->tool_work + tool.first;
    scalar before = lumped_inverse_mass(arrays, tool.first);
    for (int j = 0; j + 1 < tool.count; j++) {
        scalar after = lumped_inverse_mass(arrays, tool.first + j + 1);
        scalar closing = dt2 * (before + after) * arrays->tool_point[tool.first + j].tension;
        spans[j].direction =
            scale4(spans[j].direction, spans[j].direction.w / fmax(spans[j].direction.w, closing));
        spans[j].lumped = 2.0f * dt2 * (before + after);
        spans[j].compliance += spans[j].lumped;
        spans[j].load = spans[j].excess;
        before = after;
    }
}

INLINE void update_excesses(const struct arrays *arrays, struct tool_range tool, scalar dt2)
{
    GLOBAL struct tool_work *spans = arrays->tool_work + tool.first;
    scalar4 before = point_acceleration(arrays, tool.first);
    for (int j = 0; j + 1 < tool.count; j++) {
        scalar4 after = point_acceleration(arrays, tool.first + j + 1);
        spans[j].excess = spans[j].load + spans[j].lumped * spans[j].tension +
                          dt2 * dot3(spans[j].direction, difference(after, before));
        before = after;
    }
}

INLINE void project_suture(const struct arrays *arrays, const struct launch *launch,
                           struct tool_range tool, struct tool_settings settings, scalar dt2)
{
    measure_spans(arrays, launch, tool, settings);
    add_inertia(arrays, tool, dt2);
    FOR_ROLLED (sweep, THREAD_SWEEPS) {
        if (sweep > 0)
            update_excesses(arrays, tool, dt2);
        solve_thread(arrays->tool_work + tool.first, tool.count - 1);
        pull_points(arrays->tool_work + tool.first, tool.count - 1);
    }
    commit_thread(arrays, launch, tool);
}

KERNEL(project_tools)
{
    scalar dt2 = (scalar)launch->island.dt * launch->island.dt;
    FOR_EACH (t, launch->tools.tool_count) {
        struct tool_range tool = arrays->tool_range[t];
        struct tool_settings settings = arrays->tool_settings[t];
        if (tool.is_suture)
            project_suture(arrays, launch, tool, settings, dt2);
        for (int point = tool.first; !tool.is_suture && point < tool.first + tool.count; point++)
            arrays->tool_work[point].force =
                scale4(grasp_force(arrays, launch, settings, point),
                       1.0f / (1.0f + grasp_stiffness(launch, settings) * dt2 *
                                          lumped_inverse_mass(arrays, point)));
        add_to_mean_forces(arrays, launch, tool);
    }
}

KERNEL(apply_tools)
{
    scalar dt2 = (scalar)launch->island.dt * launch->island.dt;
    FOR_EACH (i, launch->tools.held_count) {
        struct held_particle held = arrays->held_particle[i];
        arrays->displacement[held.particle] =
            madd4(arrays->displacement[held.particle], force_on_held(arrays, held, -1),
                  dt2 * INVERSE_MASS(arrays->position[held.particle]));
    }
}

#endif
