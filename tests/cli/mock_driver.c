/* An OpenCL driver with one GPU that can be listed and never opened. devices_command.c builds it.
 * $MOCK_FAULT names a way for it to fail. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>

struct object {
    const cl_icd_dispatch *dispatch;
};

static struct object platform, device;

static int has_fault(const char *name)
{
    const char *fault = getenv("MOCK_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static cl_int answer(const void *value, size_t size, size_t room, void *to, size_t *size_out)
{
    if (to && room < size)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id id, cl_platform_info name, size_t room, void *to,
                            size_t *size)
{
    (void)id;
    const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 mock"
                                                      : "Mock";
    return answer(text, strlen(text) + 1, room, to, size);
}

static cl_int list_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids,
                           cl_uint *count)
{
    (void)id;
    if (has_fault("no device") || !(type & CL_DEVICE_TYPE_GPU))
        return CL_DEVICE_NOT_FOUND;
    if (room > 0)
        ids[0] = (cl_device_id)&device;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int device_info(cl_device_id id, cl_device_info name, size_t room, void *to, size_t *size)
{
    (void)id;
    cl_device_type type = CL_DEVICE_TYPE_GPU;
    cl_bool truth = name == CL_DEVICE_AVAILABLE || !has_fault("no compiler");
    switch (name) {
    case CL_DEVICE_TYPE:
        return answer(&type, sizeof type, room, to, size);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
        return answer(&truth, sizeof truth, room, to, size);
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer("OpenCL C 1.2 ", sizeof "OpenCL C 1.2 ", room, to, size);
    case CL_DEVICE_NAME:
        return answer("Mock GPU", sizeof "Mock GPU", room, to, size);
    default:
        return CL_INVALID_VALUE;
    }
}

/* No loader gives this code, so it shows that the call came here. */
static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *context, cl_int *code)
{
    (void)properties, (void)count, (void)devices, (void)notify, (void)context;
    *code = CL_OUT_OF_RESOURCES;
    return NULL;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count)
{
    static const cl_icd_dispatch dispatch = {.clGetPlatformInfo = platform_info,
                                             .clGetDeviceIDs = list_devices,
                                             .clGetDeviceInfo = device_info,
                                             .clCreateContext = create_context};
    if (has_fault("no platform"))
        return CL_PLATFORM_NOT_FOUND_KHR;
    platform.dispatch = device.dispatch = &dispatch;
    if (room > 0)
        ids[0] = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)list_platforms;
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)platform_info;
    int is_dispatched = has_fault("needs the loader");
    return is_dispatched && strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0 ? &platform : NULL;
}
