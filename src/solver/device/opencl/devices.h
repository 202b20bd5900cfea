/* Finding OpenCL devices, and choosing among them. */
#ifndef TL_SOLVER_DEVICE_OPENCL_DEVICES_H
#define TL_SOLVER_DEVICE_OPENCL_DEVICES_H

#include "solver/device/opencl/drivers.h"

#include <tulle/device.h>

enum { MOST_DEVICES = 64 };

struct device {
    cl_platform_id platform;
    cl_device_id id;
    cl_device_type type;
    bool is_registered; /* the loader lists its platform */
    bool shares_host_memory;
    bool has_large_register_file; /* a mode with twice the registers for half the threads */
    cl_uint float_width;
    cl_ulong largest_allocation, local_bytes;
    tulle_device_info info;
};

/* The index that `choice` selects among `devices`, or -1. */
int tl_pick_device(const struct device *devices, int count, int choice);

/* The OpenCL device that `choice` selects; never the reference. */
tulle_status tl_find_device(int choice, struct device *device, tulle_error *error);

/* Those in which devices were looked for. */
const struct platforms *tl_cl_platforms(void);

/* Why a device cannot be used, such as "has no compiler", or NULL. */
const char *tl_cl_device_fault(cl_device_id id);

/* driver_search.c: the likeliest cause, and what to do. */
const char *tl_cl_cause_of_no_device(void);

#endif
