/* The tools module: grasps and sutures. */
#ifndef TL_SOLVER_TOOLS_TOOLS_H
#define TL_SOLVER_TOOLS_TOOLS_H

#include "solver/module.h"

/* The particle of a point's corner, or -1 where it has no weight. */
int tl_tool_particle(const struct layout *layout, const struct model_tool_point *point, int corner);

/* pack.c: uploads the MODEL arrays, and counts the pairs without their padding. */
tulle_status tl_pack_tools(struct solver *solver, const struct model_tools *tools, int *pair_count,
                           tulle_error *error);

/* Straight after a step of this model: fills in the outcomes of its tools' points. */
tulle_status tl_read_outcomes(struct solver *solver, const struct model *model,
                              struct point_outcome *outcomes, tulle_error *error);

#endif
