/* Repeating a device's launches on the reference, each from the device's own state, and keeping
 * the errors by kernel and by stage. */
#ifndef TL_SOLVER_DIAGNOSTICS_VALIDATE_H
#define TL_SOLVER_DIAGNOSTICS_VALIDATE_H

#include "solver/step.h"

/* Launches a kernel on the device, and compares it unless the stage has launched it often. */
tulle_status tl_validate_launch(struct run *run, enum kernel_id kernel, int work);
/* STAGE_COUNT stands for work between frames, such as a cut. */
void tl_validate_begin_stage(struct validator *validator, enum stage_id stage);
/* Around each try at a frame. */
void tl_validate_begin_frame(struct validator *validator);
tulle_status tl_validate_end_frame(struct run *run);
void tl_validator_destroy(struct validator *validator);

#endif
