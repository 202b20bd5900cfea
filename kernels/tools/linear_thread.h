/* The thread (thread.h), linearised for the implicit step. Friction becomes its secant, as at a
 * contact: the slip is s_j = γ_j (T_j − T_(j+1)), where γ_j is the slip that is expected over the
 * limit. Then the tensions solve a tridiagonal system,
 *
 *     a_j T_j + γ_j (T_j − T_(j+1)) + γ_(j−1) (T_j − T_(j−1)) = e_j
 *
 * whose inverse S is the stiffness of each span against each other. So a thread that slides is as
 * soft as its whole length, and one that sticks is a spring for each span. Elimination condenses
 * the spans up to j into one compliance Y_j, and subtracts nothing, so any γ is safe in float32:
 *
 *     t_j = γ_j / (Y_j + γ_j),   Y_(j+1) = a_(j+1) + t_j Y_j,   S_jk = t_j … t_(k−1) S_kk */
#ifndef TL_KERNELS_TOOLS_LINEAR_THREAD_H
#define TL_KERNELS_TOOLS_LINEAR_THREAD_H

#include "kernels/tools/thread.h"

/* m/N */
#define SLACK_COMPLIANCE 1e12f
#define MOST_SLIP_COMPLIANCE 1e6f
/* m/s²: the guess errs by about the acceleration times dt². A span that was taut stays in the
 * system unless it is slacker than that, or a light tension would come and go. */
#define GUESS_ACCELERATION 5.0f

/* After solve_thread at the guess. */
INLINE void factor_thread(const struct arrays *arrays, const struct launch *launch,
                          struct tool_range tool)
{
    GLOBAL const struct tool_point *points = arrays->tool_point + tool.first;
    GLOBAL struct tool_work *spans = arrays->tool_work + tool.first;
    scalar dt = launch->island.dt, carried = 0.0f;
    for (int j = 0; j + 1 < tool.count; j++) {
        scalar slack = spans[j].slip - (j > 0 ? spans[j - 1].slip : 0.0f) - spans[j].excess;
        scalar margin =
            points[j].tension > 1e-6f ? GUESS_ACCELERATION * dt * dt : 1e-6f * spans[j].direction.w;
        bool is_taut = spans[j].tension > 0.0f || slack < margin;
        scalar expected = fmax(fabs(spans[j].slip), 0.5f * points[j].slip_speed * dt);
        scalar give =
            fmin((expected + 1e-12f) / (spans[j].limit + 1e-18f), (scalar)MOST_SLIP_COMPLIANCE);
        spans[j].condensed = (is_taut ? spans[j].compliance : SLACK_COMPLIANCE) + carried;
        spans[j].diagonal = spans[j].pivot = 1.0f / (spans[j].condensed + give);
        spans[j].transfer = give * spans[j].diagonal;
        carried = spans[j].transfer * spans[j].condensed;
    }
    for (int j = tool.count - 3; j >= 0; j--)
        spans[j].diagonal += spans[j].transfer * spans[j].transfer * spans[j + 1].diagonal;
}

/* Sets each span's tension and slip, for its excess. */
INLINE void solve_linear_thread(GLOBAL struct tool_work *spans, int count)
{
    for (int j = 0; j < count; j++)
        spans[j].load =
            spans[j].excess + (j > 0 ? spans[j - 1].transfer * spans[j - 1].load : 0.0f);
    scalar next_tension = 0.0f;
    for (int j = count - 1; j >= 0; j--) {
        scalar transfer = spans[j].transfer;
        spans[j].slip = transfer * (spans[j].load - spans[j].condensed * next_tension);
        next_tension = spans[j].tension = spans[j].load * spans[j].pivot + transfer * next_tension;
    }
}

/* N/m: S_jk. */
INLINE scalar span_stiffness(GLOBAL const struct tool_work *spans, int j, int k)
{
    scalar stiffness = spans[max(j, k)].diagonal;
    for (int i = min(j, k); i < max(j, k); i++)
        stiffness *= spans[i].transfer;
    return stiffness;
}

/* Adds `by` times the energy's second derivative by points a and b of a thread to a 3 × 3 block. */
INLINE void add_thread_block(GLOBAL const struct tool_work *spans, int count, int a, int b,
                             scalar by, scalar4 *block)
{
    for (int j = max(a - 1, 0); j <= min(a, count - 1); j++) {
        for (int k = max(b - 1, 0); k <= min(b, count - 1); k++) {
            scalar sign = (j == a) == (k == b) ? by : -by;
            scalar across = j == k ? sign * spans[j].geometric : 0.0f;
            scalar4 u = spans[j].direction,
                    v = vector_of(
                        scale4(spans[k].direction, sign * span_stiffness(spans, j, k) - across));
            block[0] = madd4(madd4(block[0], v, u.x), SCALAR4(1.0f, 0.0f, 0.0f, 0.0f), across);
            block[1] = madd4(madd4(block[1], v, u.y), SCALAR4(0.0f, 1.0f, 0.0f, 0.0f), across);
            block[2] = madd4(madd4(block[2], v, u.z), SCALAR4(0.0f, 0.0f, 1.0f, 0.0f), across);
        }
    }
}

#endif
