/* For those who work on kernels: the bytes of a launch, repeats of it, and the speed of a copy. */
#ifndef TL_SOLVER_DIAGNOSTICS_PROFILE_H
#define TL_SOLVER_DIAGNOSTICS_PROFILE_H

#include "solver/core.h"

/* Before a launch of a step: counts its bytes, and runs any repeats. */
tulle_status tl_profile_launch(struct solver *solver, enum kernel_id kernel, int work,
                               const struct launch *launch, tulle_error *error);

tulle_status tl_find_kernel(const char *name, enum kernel_id *kernel, tulle_error *error);

#endif
