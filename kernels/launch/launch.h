/* The parameters that every kernel is passed by value. Host and device share this layout. */
#ifndef TL_KERNELS_LAUNCH_LAUNCH_H
#define TL_KERNELS_LAUNCH_LAUNCH_H

#include "kernels/launch/island.h"
#include "kernels/launch/table.h"

struct launch {
    int dry_run;     /* the launch only builds its kernel, and touches no array */
    int first_patch; /* of the phase, for a kernel with one work-group for each patch */
    int workers;     /* copies of an accumulator; see `struct backend` */

    /* Particles lie in this order: bodies, colliders that move, colliders that do not. */
    int body_particles, moving_particles, all_particles;

    struct island island;

    /* A block for each module that has TL_PARAMETERS. The host writes them out for OpenCL. */
#ifdef __OPENCL_C_VERSION__
    MODULE_PARAMETERS
#else
#define TL_PARAMETERS(module, ...)                                                                 \
    struct module##_parameters {                                                                   \
        __VA_ARGS__                                                                                \
    } module;
#include <kernels/modules.def>
#endif
};

#endif
