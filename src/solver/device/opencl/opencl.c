/* Opening and closing the OpenCL back end. */
#include "solver/device/opencl/opencl.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORKERS = 16 };

static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

void tl_cl_lock(void)
{
    pthread_mutex_lock(&driver_lock);
}

void tl_cl_unlock(void)
{
    pthread_mutex_unlock(&driver_lock);
}

static void release_objects(struct opencl *cl)
{
    tl_cl_lock();
    for (size_t i = 0; i < cl->timed_count; i++)
        clReleaseEvent(cl->timed[i].event);
    for (int i = 0; i < cl->kernel_count; i++)
        if (cl->kernels[i].handle)
            clReleaseKernel(cl->kernels[i].handle);
    for (struct plugin_kernel *plugin_kernel = cl->plugin_kernels; plugin_kernel;
         plugin_kernel = plugin_kernel->next)
        if (plugin_kernel->kernel.handle)
            clReleaseKernel(plugin_kernel->kernel.handle);
    if (cl->copier.handle)
        clReleaseKernel(cl->copier.handle);
    for (int i = 0; i < cl->array_count; i++)
        if (cl->arrays[i].buffer)
            clReleaseMemObject(cl->arrays[i].buffer);
    if (cl->queue)
        clReleaseCommandQueue(cl->queue);
    clReleaseContext(cl->context);
    tl_cl_unlock();
}

static void destroy(struct backend *backend)
{
    struct opencl *cl = opencl_of(backend);
    if (!cl)
        return;
    if (cl->queue)
        clFinish(cl->queue);
    if (cl->context)
        release_objects(cl);
    free(cl->kernel_folder);
    free(cl->kernel_options);
    free(cl->timed);
    free(backend->timeline.events);
    tl_workspace_free(&cl->staging);
    tl_pool_free(&cl->pool);
    free(cl);
}

static const struct backend_calls calls = {.destroy = destroy,
                                           .reserve = tl_cl_reserve,
                                           .reserve_anew = tl_cl_reserve_anew,
                                           .write = tl_cl_write,
                                           .read = tl_cl_read,
                                           .copy = tl_cl_copy,
                                           .launch = tl_cl_launch,
                                           .finish = tl_cl_finish,
                                           .launch_source = tl_cl_launch_source,
                                           .count_groups = tl_cl_count_groups,
                                           .launch_rows = tl_cl_launch_rows,
                                           .copy_rows = tl_cl_copy_rows};

static int suitable_lanes(const struct device *device)
{
    if (device->info.kind != TULLE_DEVICE_KIND_CPU)
        return 1;
    if (device->float_width >= 16)
        return 16;
    return device->float_width >= 8 ? 8 : 4;
}

static tulle_status choose_form(struct opencl *cl, const tulle_world_def *world, tulle_error *error)
{
    int lanes = world->lanes;
    if (lanes != 0 && lanes != 1 && lanes != 4 && lanes != 8 && lanes != 16)
        return FAIL(error, TULLE_BAD_INPUT, "lanes is %d, but must be 0, 1, 4, 8 or 16", lanes);
    cl->lanes = lanes ? lanes : suitable_lanes(&cl->device);
    cl->base.device = cl->device.info;
    uint32_t units = cl->device.info.compute_units;
    cl->base.workers = 1;
    if (cl->lanes > 1 && units > 1)
        cl->base.workers = units < MOST_WORKERS ? (int)units : MOST_WORKERS;
    return tl_cl_choose_sizes(cl, world, error);
}

static tulle_status open_queue(struct opencl *cl, tulle_error *error)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)cl->device.platform, 0};
    cl_int code;
    /* The loader refuses the name of a platform that it does not list. The device implies it. */
    cl->context = clCreateContext(cl->device.is_registered ? properties : NULL, 1, &cl->device.id,
                                  NULL, NULL, &code);
    TRY_CODE(code, "clCreateContext", NULL);
    cl->queue = clCreateCommandQueue(cl->context, cl->device.id,
                                     cl->base.profile ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    TRY_CODE(code, "clCreateCommandQueue", NULL);
    return TULLE_OK;
}

static tulle_status list_kernels(struct opencl *cl, const struct backend_def *def,
                                 tulle_error *error)
{
    cl->kernels = TAKE(&cl->pool, struct device_kernel, (size_t)def->kernel_count);
    cl->base.times = TAKE(&cl->pool, tulle_kernel_time, (size_t)def->kernel_count);
    if (!cl->kernels || !cl->base.times)
        return OUT_OF_MEMORY(error);
    cl->kernel_count = def->kernel_count;
    for (int i = 0; i < def->kernel_count; i++) {
        cl->kernels[i].info = def->kernels[i];
        cl->kernels[i].takes_rows = true;
        cl->base.times[i].name = def->kernels[i].name;
    }
    cl->kernel_options = strdup(def->world->kernel_options ? def->world->kernel_options : "");
    if (!cl->kernel_options)
        return OUT_OF_MEMORY(error);
    const char *folder = def->world->kernel_folder;
    cl->kernel_folder = folder ? strdup(folder) : NULL;
    if (folder && !cl->kernel_folder)
        return OUT_OF_MEMORY(error);
    TRY(tl_cl_find_bodies(cl, error));
    return folder ? tl_cl_check_kernel_folder(cl, error) : TULLE_OK;
}

/* Each starts with a small buffer, so that no driver ever meets a null argument. */
static tulle_status create_arrays(struct opencl *cl, int count, tulle_error *error)
{
    cl->arrays = TAKE(&cl->pool, struct device_array, (size_t)count);
    if (!cl->arrays)
        return OUT_OF_MEMORY(error);
    cl->array_count = count;
    for (int i = 0; i < count; i++)
        TRY(tl_cl_reserve(&cl->base, i, 0, error));
    return TULLE_OK;
}

static tulle_status create_unopened(const struct backend_def *def, const struct device *device,
                                    struct backend **backend, tulle_error *error)
{
    struct opencl *cl = calloc(1, sizeof *cl);
    if (!cl)
        return OUT_OF_MEMORY(error);
    cl->device = *device;
    cl->device_index = def->world->device;
    cl->base.calls = &calls;
    cl->base.scalar_size = sizeof(cl_float);
    cl->base.array_count = def->array_count;
    cl->array_names = def->array_names;
    cl->base.profile = def->world->profile;
    tulle_status status = choose_form(cl, def->world, error);
    if (status == TULLE_OK)
        status = list_kernels(cl, def, error);
    if (status == TULLE_OK)
        *backend = &cl->base;
    else
        destroy(&cl->base);
    return status;
}

tulle_status tl_cl_create_unopened(const struct backend_def *def, struct backend **backend,
                                   tulle_error *error)
{
    /* OpenCL promises 32 KB of local memory, and no program uses more. */
    struct device device = {.info.kind = TULLE_DEVICE_KIND_GPU, .local_bytes = 32 << 10};
    if (def->world->device != TULLE_DEVICE_AUTO || tulle_device_count() > 0)
        TRY(tl_find_device(def->world->device, &device, error));
    return create_unopened(def, &device, backend, error);
}

tulle_status tl_opencl_create(const struct backend_def *def, struct backend **backend,
                              tulle_error *error)
{
    struct device device;
    struct backend *made = NULL;
    TRY(tl_find_device(def->world->device, &device, error));
    TRY(create_unopened(def, &device, &made, error));
    tl_cl_lock();
    tulle_status status = open_queue(opencl_of(made), error);
    tl_cl_unlock();
    if (status == TULLE_OK)
        status = create_arrays(opencl_of(made), def->array_count + OWN_ARRAYS, error);
    if (status == TULLE_OK)
        *backend = made;
    else
        destroy(made);
    return status;
}
