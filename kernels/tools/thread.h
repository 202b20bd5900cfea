/* A suture is a weightless thread that slips through its points with friction. Span j has the
 * tension T_j ≥ 0, the compliance a_j, and a length that exceeds its thread's by e_j. With s_j the
 * slip into it from span j + 1,
 *
 *     a_j T_j ≥ e_j − s_j + s_(j−1), with equality where it is taut
 *     |T_j − T_(j+1)| ≤ c_j,         with equality where it slips, toward the higher tension
 *     c_j = grip + tanh(μ θ / 2) (T_j + T_(j+1))
 *
 * The last is the capstan law for a turn of θ, with the tensions of the substep before. The rest is
 * solved exactly, by dynamic programming along the thread: each span in turn finds the tension that
 * it would have if the thread were held at its end, and a pass back clamps those to the limits. */
#ifndef TL_KERNELS_TOOLS_THREAD_H
#define TL_KERNELS_TOOLS_THREAD_H

#include "kernels/tools/points.h"

/* m: a span's length is √(|d|² + this²), which is smooth where two bites meet. */
#define SPAN_ROUNDING 1e-5f
/* m: a shorter span is no stiffer. */
#define SHORTEST_SPAN 1e-3f

enum { NEWTON_ITERATIONS = 6, ROOT_ITERATIONS = 32 };

INLINE scalar bounded(scalar value, scalar low, scalar high)
{
    return fmin(fmax(value, low), high);
}

/* Sets each span's direction, excess, compliance and limit, at the present displacements. */
INLINE void measure_spans(const struct arrays *arrays, const struct launch *launch,
                          struct tool_range tool, struct tool_settings settings)
{
    GLOBAL const struct tool_point *points = arrays->tool_point + tool.first;
    GLOBAL struct tool_work *spans = arrays->tool_work + tool.first;
    int count = tool.count - 1;
    struct split_place from = material_place(arrays, tool.first);
    for (int j = 0; j < count; j++) {
        struct split_place to = tool.has_needle && j + 1 == count
                                    ? hand_place(arrays, launch, tool.first + count)
                                    : material_place(arrays, tool.first + j + 1);
        scalar4 way = between_places(from, to);
        scalar length = sqrt(dot3(way, way) + SPAN_ROUNDING * SPAN_ROUNDING);
        spans[j].direction = SCALAR4(way.x / length, way.y / length, way.z / length, length);
        spans[j].excess = length - SPAN_ROUNDING - points[j].length;
        spans[j].compliance = fmax(points[j].length, (scalar)SHORTEST_SPAN) / settings.stiffness;
        from = to;
    }
    for (int j = 0; j + 1 < count; j++) {
        scalar4 one = spans[j].direction, other = spans[j + 1].direction;
        scalar4 apart = difference(one, other), along = madd4(one, other, 1.0f);
        scalar half_turn = atan2(sqrt(dot3(apart, apart)), sqrt(dot3(along, along)) + TINY);
        spans[j].limit = settings.grip + tanh(settings.friction * half_turn) *
                                             (points[j].tension + points[j + 1].tension);
    }
    spans[count - 1].limit = tool.has_needle ? settings.hold : HUGE_LENGTH;
}

INLINE scalar tension_before(GLOBAL const struct tool_work *span, scalar next_tension)
{
    return bounded(span->held_tension, next_tension - span->limit, next_tension + span->limit);
}

/* m: the thread that the spans up to j would give off at this tension of the last. It rises with
 * the tension, and jumps where a slack span starts to be drawn on. */
INLINE scalar thread_to_spare(GLOBAL const struct tool_work *spans, int j, scalar tension,
                              scalar *slope)
{
    scalar sum = 0.0f;
    *slope = 0.0f;
    for (bool slips = true; slips; j--) {
        sum += spans[j].compliance * tension - spans[j].excess;
        *slope += spans[j].compliance;
        tension = j > 0 ? tension_before(spans + j - 1, tension) : 0.0f;
        slips = j > 0 && tension != spans[j - 1].held_tension;
    }
    return sum;
}

/* The root of that, by Newton's method within a bracket. At a jump it is the bracket's lower end.
 */
INLINE scalar find_held_tension(GLOBAL const struct tool_work *spans, int j)
{
    scalar slope, tension = 0.0f, spare = thread_to_spare(spans, j, tension, &slope);
    scalar low = 0.0f, high = -2.0f * spare / spans[j].compliance;
    for (int i = 0; i < ROOT_ITERATIONS && high - low > 1e-6f * fabs(high); i++) {
        scalar next = tension - spare / slope;
        if (fabs(next - tension) <= 1e-6f * tension)
            return next;
        tension = i < NEWTON_ITERATIONS && next > low && next < high ? next : 0.5f * (low + high);
        spare = thread_to_spare(spans, j, tension, &slope);
        low = spare < 0.0f ? tension : low;
        high = spare < 0.0f ? high : tension;
    }
    return low;
}

/* Sets each span's tension and slip. */
INLINE void solve_thread(GLOBAL struct tool_work *spans, int count)
{
    for (int j = 0; j < count; j++)
        spans[j].held_tension = find_held_tension(spans, j);
    scalar next_tension = 0.0f, most_slip = HUGE_LENGTH, slope;
    for (int j = count - 1; j >= 0; j--) {
        scalar tension = tension_before(spans + j, next_tension), slip = 0.0f;
        if (next_tension > 0.0f) {
            slip = fabs(tension - next_tension) < 0.999f * spans[j].limit ? 0.0f : most_slip;
        } else {
            if (tension != spans[j].held_tension)
                slip = -thread_to_spare(spans, j, tension, &slope);
            slip = fmin(slip, most_slip);
        }
        spans[j].tension = next_tension = tension;
        spans[j].slip = slip;
        most_slip = slip - (spans[j].excess - spans[j].compliance * tension);
    }
}

/* Sets the force on each point, from the tensions. */
INLINE void pull_points(GLOBAL struct tool_work *spans, int count)
{
    scalar4 before = NO_VECTOR;
    for (int j = 0; j < count; j++) {
        scalar4 pull = vector_of(scale4(spans[j].direction, spans[j].tension));
        spans[j].force = difference(pull, before);
        before = pull;
    }
    spans[count].force = scale4(before, -1.0f);
}

/* Ends a substep: the thread keeps its slips and its tensions. */
INLINE void commit_thread(const struct arrays *arrays, const struct launch *launch,
                          struct tool_range tool)
{
    GLOBAL struct tool_point *points = arrays->tool_point + tool.first;
    GLOBAL const struct tool_work *spans = arrays->tool_work + tool.first;
    for (int j = 0; j + 1 < tool.count; j++) {
        points[j].length += spans[j].slip - (j > 0 ? spans[j - 1].slip : 0.0f);
        points[j].tension = fmax(spans[j].tension, (scalar)0);
        points[j].slip_speed = fabs(spans[j].slip) / (scalar)launch->island.dt;
    }
}

#endif
