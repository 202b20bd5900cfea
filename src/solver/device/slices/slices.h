/* Many solvers on one back end. Each has a slice: a back end of its own, whose arrays are regions
 * of the device's. Slices that run together record their commands, and one launch then serves all
 * that want the same kernel next. A slice's results are the same bits whoever shares its launches.
 */
#ifndef TL_SOLVER_DEVICE_SLICES_SLICES_H
#define TL_SOLVER_DEVICE_SLICES_SLICES_H

#include "solver/device/backend.h"

/* Takes `device` over, even on failure. It is destroyed with the last of its slices. */
tulle_status tl_first_slice(struct backend *device, const struct backend_def *def,
                            struct backend **slice, tulle_error *error);
/* A slice of the same device, with the same work sizes. */
tulle_status tl_further_slice(struct backend *other, struct backend **slice, tulle_error *error);
struct backend *tl_slice_device(const struct backend *slice);
/* Starts the timeline of the device, and so of all its slices, anew. */
void tl_clear_timeline(struct backend *slice);

typedef void task_function(void *context, int index);

/* Calls `run` with each index below `count`. Where one waits for the device that `slice` is of, the
 * next runs on another thread, until all wait. Only one runs at a time, in an order that is the
 * same in every run. A task may call this in turn. */
void tl_run_together(struct backend *slice, int count, task_function *run, void *context);

#endif
