/* A grasp is a damped spring from each of its points to a place in the jaws. With d the offset to
 * that place, and Δd its change in the substep, the force is k (d + τ Δd / dt). */
#ifndef TL_KERNELS_TOOLS_GRASP_H
#define TL_KERNELS_TOOLS_GRASP_H

#include "kernels/tools/points.h"

/* s: τ. It keeps a load from ringing in the jaws. */
#define GRASP_DAMPING_TIME 0.005f

/* N/m: the force's derivative, with the damper's part. */
INLINE scalar grasp_stiffness(const struct launch *launch, struct tool_settings settings)
{
    return settings.stiffness * (1.0f + GRASP_DAMPING_TIME / (scalar)launch->island.dt);
}

INLINE scalar4 grasp_force(const struct arrays *arrays, const struct launch *launch,
                           struct tool_settings settings, int point)
{
    scalar4 offset =
        between_places(material_place(arrays, point), hand_place(arrays, launch, point));
    scalar4 own = difference(value_at_point(arrays, arrays->displacement, point),
                             value_at_point(arrays, arrays->compensation, point));
    scalar4 change = difference(
        scale4(arrays->tool_point[point].move, 1.0f / (scalar)launch->island.substeps), own);
    return scale4(madd4(offset, change, GRASP_DAMPING_TIME / (scalar)launch->island.dt),
                  settings.stiffness);
}

#endif
