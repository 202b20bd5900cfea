/* What a tool feels: a force, and its torque about the world's origin. */
#ifndef TL_BASE_WRENCH_H
#define TL_BASE_WRENCH_H

#include "base/vector.h"

#include <tulle/wrench.h>

struct reaction {
    v3 force, torque; /* N, and N·m */
};

static inline struct reaction reaction_at(v3 point, v3 force)
{
    return (struct reaction){force, v3_cross(point, force)};
}

static inline struct reaction reaction_sum(struct reaction one, struct reaction other)
{
    return (struct reaction){v3_add(one.force, other.force), v3_add(one.torque, other.torque)};
}

static inline tulle_wrench wrench_about(struct reaction wrench, v3 point)
{
    tulle_wrench made;
    v3_put(made.force, 0, wrench.force);
    v3_put(made.torque, 0, v3_sub(wrench.torque, v3_cross(point, wrench.force)));
    v3_put(made.point, 0, point);
    return made;
}

#endif
