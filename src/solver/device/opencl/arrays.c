/* The device's arrays: growing them, and moving bytes in, out and between. */
#include "solver/device/opencl/opencl.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SPARE_BYTES = 64,
    ALIGNMENT = 128,             /* of OpenCL's widest type */
    MOST_STAGED_BYTES = 32 << 20 /* past this, waiting is cheaper than holding copies */
};

static void CL_CALLBACK free_lent(cl_mem buffer, void *block)
{
    (void)buffer;
    free(block);
}

/* A CPU works in the zeros themselves, whose pages cost nothing until they are written. So spare
 * room is free, and so are the arrays of untangling and impact zones in a scene that has none. */
static tulle_status create_zeroed(const struct opencl *cl, struct device_array *array,
                                  tulle_error *error)
{
    char *block = calloc(array->capacity + ALIGNMENT, 1);
    if (!block)
        return OUT_OF_MEMORY(error);
    bool lends = cl->device.info.kind == TULLE_DEVICE_KIND_CPU;
    cl_int code;
    array->buffer = clCreateBuffer(
        cl->context, CL_MEM_READ_WRITE | (lends ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR),
        array->capacity, block + ALIGNMENT - (uintptr_t)block % ALIGNMENT, &code);
    if (!lends || code != CL_SUCCESS) {
        free(block);
        TRY_CODE(code, "clCreateBuffer", NULL);
        return TULLE_OK;
    }
    code = clSetMemObjectDestructorCallback(array->buffer, free_lent, block);
    if (code != CL_SUCCESS) {
        clReleaseMemObject(array->buffer);
        free(block);
    }
    TRY_CODE(code, "clSetMemObjectDestructorCallback", NULL);
    return TULLE_OK;
}

static tulle_status move_contents(const struct opencl *cl, const struct device_array *old,
                                  const struct device_array *grown, tulle_error *error)
{
    cl_int code = clEnqueueCopyBuffer(cl->queue, old->buffer, grown->buffer, 0, 0, old->capacity, 0,
                                      NULL, NULL);
    /* The driver keeps a released buffer until the queued commands that use it are done. */
    clReleaseMemObject(code == CL_SUCCESS ? old->buffer : grown->buffer);
    TRY_CODE(code, "clEnqueueCopyBuffer", "a growing array");
    return TULLE_OK;
}

static tulle_status reserve(struct opencl *cl, int array, size_t bytes, bool keeps,
                            tulle_error *error)
{
    struct device_array *old = &cl->arrays[array];
    if (old->buffer && bytes <= old->capacity)
        return TULLE_OK;
    cl_ulong largest = cl->device.largest_allocation;
    size_t limit = largest < SIZE_MAX / 2 ? (size_t)largest : SIZE_MAX / 2;
    if (bytes > limit)
        return FAIL(error, TULLE_NO_MEMORY,
                    "an array of %zu bytes is needed, but %s allows at most %zu in one", bytes,
                    cl->device.info.name, limit);

    size_t roomy = bytes + bytes / SPARE_DIVISOR + LEAST_SPARE_BYTES;
    struct device_array grown = {.capacity = roomy < limit ? roomy : limit};
    TRY(create_zeroed(cl, &grown, error));
    if (old->buffer && keeps)
        TRY(move_contents(cl, old, &grown, error));
    else if (old->buffer)
        clReleaseMemObject(old->buffer);
    *old = grown;
    return TULLE_OK;
}

tulle_status tl_cl_reserve(struct backend *backend, int array, size_t bytes, tulle_error *error)
{
    return reserve(opencl_of(backend), array, bytes, true, error);
}

tulle_status tl_cl_reserve_anew(struct backend *backend, int array, size_t bytes,
                                tulle_error *error)
{
    return reserve(opencl_of(backend), array, bytes, false, error);
}

tulle_status tl_cl_write(struct backend *backend, int array, size_t offset, size_t bytes,
                         const void *data, tulle_error *error)
{
    struct opencl *cl = opencl_of(backend);
    if (bytes == 0)
        return TULLE_OK;
    bool waits = bytes > MOST_STAGED_BYTES - cl->staged_bytes;
    if (!waits) {
        void *copy = BORROW(&cl->staging, char, bytes);
        if (!copy)
            return OUT_OF_MEMORY(error);
        data = memcpy(copy, data, bytes);
        cl->staged_bytes += bytes;
    }
    TRY_CL(NULL, clEnqueueWriteBuffer, cl->queue, cl->arrays[array].buffer, waits, offset, bytes,
           data, 0, NULL, NULL);
    return waits ? tl_cl_finish(backend, error) : TULLE_OK;
}

tulle_status tl_cl_read(struct backend *backend, const struct transfer *list, int count,
                        tulle_error *error)
{
    struct opencl *cl = opencl_of(backend);
    for (int i = 0; i < count; i++) {
        /* The queue is in order, so once the last has arrived, all have. */
        cl_int code =
            clEnqueueReadBuffer(cl->queue, cl->arrays[list[i].array].buffer, i + 1 == count,
                                list[i].offset, list[i].bytes, list[i].data, 0, NULL, NULL);
        if (code != CL_SUCCESS && i > 0)
            clFinish(cl->queue); /* the caller may free what the earlier ones write to */
        TRY_CODE(code, "clEnqueueReadBuffer", NULL);
    }
    return tl_cl_finish(backend, error);
}

tulle_status tl_cl_copy(struct backend *backend, int from, int to, size_t bytes, tulle_error *error)
{
    struct opencl *cl = opencl_of(backend);
    if (bytes > 0 && from != to)
        TRY_CL(NULL, clEnqueueCopyBuffer, cl->queue, cl->arrays[from].buffer, cl->arrays[to].buffer,
               0, 0, bytes, 0, NULL, NULL);
    return TULLE_OK;
}
