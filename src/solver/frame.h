/* Running one frame. */
#ifndef TL_SOLVER_FRAME_H
#define TL_SOLVER_FRAME_H

#include "solver/step.h"

/* The substeps that the model's attributes fix or bound, for a frame of this length. */
struct frame_settings tl_first_settings(const struct solver *solver, const struct model *model,
                                        double seconds);

/* Substeps a second, in projection, that an object's own attributes ask for; or 0. */
double tl_asked_rate(const struct model_object *object);
/* Whether the world's attributes leave the method to "auto". */
bool tl_chooses_method(const struct model *model);

/* Builds the kernels that the next frame, or a cut through a solid, would launch, by a dry run. */
tulle_status tl_ready_kernels(struct solver *solver, const struct model *model, tulle_error *error);

#endif
