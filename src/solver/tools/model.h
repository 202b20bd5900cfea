/* Grasps and sutures as the solver sees them. */
#ifndef TL_SOLVER_TOOLS_MODEL_H
#define TL_SOLVER_TOOLS_MODEL_H

#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

/* The thread from one point of a suture to the next. */
struct span_state {
    double length, tension, slip_speed; /* m, N and m/s */
};

struct model_tool_point {
    uint64_t object; /* a body; that of the point before for a needle */
    uint32_t corners[4];
    double weights[4]; /* all 0 for a needle */
    v3 from, to;       /* m: its place in the jaws, or the needle, at the step's start and end */
    struct span_state span;
};

struct model_tool {
    bool is_suture, has_needle;
    double stiffness, friction, grip, hold; /* as in struct tool_settings */
    const struct model_tool_point *points;
    int point_count;
    int first_outcome; /* of its points, among those of all tools */
};

/* What a step has made of a point. */
struct point_outcome {
    v3 force; /* N on it: the step's mean */
    struct span_state span;
};

/* The revision covers all but the points' `from`, `to` and `span`, which are sent for each step. */
struct model_tools {
    uint64_t revision;
    const struct model_tool *list;
    int count;
};

#endif
