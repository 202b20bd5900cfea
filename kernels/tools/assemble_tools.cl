/* Grasps (grasp.h) and sutures (linear_thread.h) in the implicit step.
 *
 * `linearise_tools` finds each point's force at the guess. `assemble_tools` gathers those for each
 * particle, and the stiffness for each pair of particles, so no two work-items write to one place.
 * After the solve, `finish_tools` finds the forces and slips that belong to its solution. */
#ifndef TL_KERNELS_TOOLS_ASSEMBLE_TOOLS_CL
#define TL_KERNELS_TOOLS_ASSEMBLE_TOOLS_CL

#include "kernels/linear/edges.h"
#include "kernels/tools/grasp.h"
#include "kernels/tools/linear_thread.h"

INLINE void linearise_suture(const struct arrays *arrays, const struct launch *launch,
                             struct tool_range tool, struct tool_settings settings)
{
    GLOBAL struct tool_work *spans = arrays->tool_work + tool.first;
    int count = tool.count - 1;
    measure_spans(arrays, launch, tool, settings);
    solve_thread(spans, count);
    factor_thread(arrays, launch, tool);
    solve_linear_thread(spans, count);
    pull_points(spans, count);
    for (int j = 0; j < count; j++)
        spans[j].geometric = fmax(spans[j].tension, arrays->tool_point[tool.first + j].tension) /
                             spans[j].direction.w;
}

KERNEL(linearise_tools)
{
    FOR_EACH (t, launch->tools.tool_count) {
        struct tool_range tool = arrays->tool_range[t];
        if (tool.is_suture) {
            linearise_suture(arrays, launch, tool, arrays->tool_settings[t]);
            continue;
        }
        for (int point = tool.first; point < tool.first + tool.count; point++)
            arrays->tool_work[point].force =
                grasp_force(arrays, launch, arrays->tool_settings[t], point);
    }
}

/* Adds `by` times the energy's second derivative by two points. The second is -1 for the jaws or
 * the needle of the first one's tool. */
INLINE void add_point_block(const struct arrays *arrays, const struct launch *launch, int a, int b,
                            scalar by, scalar4 *block)
{
    int t = arrays->point_tool[a];
    struct tool_range tool = arrays->tool_range[t];
    if (tool.is_suture && (b < 0 ? tool.has_needle : arrays->point_tool[b] == t)) {
        add_thread_block(arrays->tool_work + tool.first, tool.count - 1, a - tool.first,
                         b < 0 ? tool.count - 1 : b - tool.first, by, block);
    } else if (!tool.is_suture && (b < 0 || b == a)) {
        scalar stiffness = (b < 0 ? -by : by) * grasp_stiffness(launch, arrays->tool_settings[t]);
        block[0].x += stiffness;
        block[1].y += stiffness;
        block[2].z += stiffness;
    }
}

INLINE void assemble_held_pair(const struct arrays *arrays, const struct launch *launch, int pair)
{
    int edge = arrays->held_pair_edge[pair];
    int first = arrays->held_pair[BLOCK_INDEX(pair, HELD_PAIR_PLACE, HELD_PAIR_FIELDS)],
        second = arrays->held_pair[BLOCK_INDEX(pair, HELD_PAIR_PLACE + 1, HELD_PAIR_FIELDS)];
    struct held_particle one = arrays->held_particle[first],
                         other = arrays->held_particle[max(second, 0)];
    scalar4 block[EDGE_ROWS] = {NO_VECTOR, NO_VECTOR, NO_VECTOR};
    for (int i = one.first_entry; i < one.end_entry; i++) {
        int a = arrays->held_entry[i];
        for (int k = 0; k < (second < 0 ? 1 : other.end_entry - other.first_entry); k++) {
            int b = arrays->held_entry[other.first_entry + k];
            add_point_block(arrays, launch, a / 4, second < 0 ? -1 : b / 4,
                            entry_weight_of(arrays, a) *
                                (second < 0 ? 1.0f : entry_weight_of(arrays, b)),
                            block);
        }
    }
    scalar4 turned[EDGE_ROWS] = {SCALAR4(block[0].x, block[1].x, block[2].x, 0.0f),
                                 SCALAR4(block[0].y, block[1].y, block[2].y, 0.0f),
                                 SCALAR4(block[0].z, block[1].z, block[2].z, 0.0f)};
    GLOBAL scalar4 *rows =
        arrays->edge_block + (size_t)(edge * (edge < 0 ? -EDGE_ROWS : EDGE_ROWS));
    FOR_UNROLLED (k, EDGE_ROWS)
        rows[k] = madd4(rows[k], edge < 0 ? turned[k] : block[k], 1.0f);
}

KERNEL(assemble_tools)
{
    FOR_EACH (i, launch->tools.held_count) {
        struct held_particle held = arrays->held_particle[i];
        if (INVERSE_MASS(arrays->position[held.particle]) > 0.0f)
            arrays->load[held.particle] =
                madd4(arrays->load[held.particle], force_on_held(arrays, held, -1), 1.0f);
    }
    FOR_EACH (pair, launch->tools.pair_count)
        assemble_held_pair(arrays, launch, pair);
}

INLINE void finish_suture(const struct arrays *arrays, const struct launch *launch,
                          struct tool_range tool)
{
    GLOBAL struct tool_work *spans = arrays->tool_work + tool.first;
    int count = tool.count - 1;
    for (int j = 0; j < count; j++)
        spans[j].excess +=
            dot3(spans[j].direction,
                 difference(value_at_point(arrays, arrays->solution, tool.first + j + 1),
                            value_at_point(arrays, arrays->solution, tool.first + j)));
    solve_linear_thread(spans, count);
    pull_points(spans, count);
    commit_thread(arrays, launch, tool);
}

KERNEL(finish_tools)
{
    FOR_EACH (t, launch->tools.tool_count) {
        struct tool_range tool = arrays->tool_range[t];
        if (tool.is_suture)
            finish_suture(arrays, launch, tool);
        for (int point = tool.first; !tool.is_suture && point < tool.first + tool.count; point++)
            arrays->tool_work[point].force = madd4(
                arrays->tool_work[point].force, value_at_point(arrays, arrays->solution, point),
                -grasp_stiffness(launch, arrays->tool_settings[t]));
        add_to_mean_forces(arrays, launch, tool);
    }
}

#endif
