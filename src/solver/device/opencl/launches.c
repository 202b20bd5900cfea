/* Launching kernels, timing them and waiting for them. */
#include "solver/device/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

enum {
    LITTLE_WORK = 256,    /* waking a second core costs more than it saves on fewer elements */
    MOST_ITEMS = 1 << 18, /* enough to fill any GPU; items stride over the rest */
    FLUSH_EVERY = 64,     /* launches; some drivers start nothing until a flush */
    POCL_LARGE_GRID = 1 << 16
};

static size_t round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

static size_t item_count(const struct opencl *cl, const struct device_kernel *kernel, size_t work)
{
    if (kernel->info.spread == SPREAD_GROUPS)
        return work * kernel->group_size;
    if (cl->lanes > 1)
        return work < LITTLE_WORK ? 1 : (size_t)cl->base.workers;
    size_t most = MOST_ITEMS / kernel->group_size * kernel->group_size;
    return work < most ? round_up(work, kernel->group_size) : most;
}

size_t tl_cl_group_count(const struct opencl *cl, const struct device_kernel *kernel, size_t work)
{
    return item_count(cl, kernel, work) / kernel->group_size;
}

static tulle_status set_arguments(const struct opencl *cl, struct device_kernel *kernel,
                                  const struct launch *launch, cl_int first_row, tulle_error *error)
{
    const struct kernel_info *info = &kernel->info;
    for (int i = 0; i < info->array_count; i++) {
        const struct device_array *array = &cl->arrays[info->arrays[i]];
        if (kernel->bound_capacity[i] == array->capacity)
            continue;
        TRY_CL(info->name, clSetKernelArg, kernel->handle, (cl_uint)i, sizeof(cl_mem),
               &array->buffer);
        kernel->bound_capacity[i] = array->capacity;
    }
    TRY_CL(info->name, clSetKernelArg, kernel->handle, (cl_uint)info->array_count, sizeof *launch,
           launch);
    if (!kernel->takes_rows)
        return TULLE_OK;
    const struct device_array *table = &cl->arrays[table_of(&cl->base)];
    if (kernel->bound_table != table->capacity)
        TRY_CL(info->name, clSetKernelArg, kernel->handle, (cl_uint)info->array_count + 1,
               sizeof(cl_mem), &table->buffer);
    kernel->bound_table = table->capacity;
    TRY_CL(info->name, clSetKernelArg, kernel->handle, (cl_uint)info->array_count + 2,
           sizeof first_row, &first_row);
    return TULLE_OK;
}

static tulle_status enqueue(const struct opencl *cl, struct device_kernel *kernel, size_t items,
                            const struct launch *launch, cl_event *event, tulle_error *error)
{
    TRY(set_arguments(cl, kernel, launch, -1, error));
    TRY_CL(kernel->info.name, clEnqueueNDRangeKernel, cl->queue, kernel->handle, 1, NULL, &items,
           &kernel->group_size, 0, NULL, event);
    return TULLE_OK;
}

tulle_status tl_cl_enqueue_rows(const struct opencl *cl, struct device_kernel *kernel,
                                struct rows rows, cl_event *event, tulle_error *error)
{
    static const struct launch unused;
    const size_t items[2] = {rows.largest * kernel->group_size, rows.count},
                 group[2] = {kernel->group_size, 1};
    TRY(set_arguments(cl, kernel, &unused, (cl_int)rows.first, error));
    TRY_CL(kernel->info.name, clEnqueueNDRangeKernel, cl->queue, kernel->handle, 2, NULL, items,
           group, 0, NULL, event);
    return TULLE_OK;
}

static tulle_status make_room_for_event(struct opencl *cl, tulle_error *error)
{
    if (cl->timed_count < cl->timed_capacity)
        return TULLE_OK;
    size_t capacity = 2 * cl->timed_capacity + 256;
    struct timed_launch *timed = realloc(cl->timed, capacity * sizeof *timed);
    if (!timed)
        return OUT_OF_MEMORY(error);
    cl->timed = timed;
    cl->timed_capacity = capacity;
    return TULLE_OK;
}

static void count_launch(struct opencl *cl, int kernel, cl_event event)
{
    if (cl->base.profile)
        cl->timed[cl->timed_count++] = (struct timed_launch){event, kernel};
    cl->base.times[kernel].launches++;
    cl->base.launches++;
}

tulle_status tl_cl_launch(struct backend *backend, int kernel, size_t work,
                          const struct launch *launch, tulle_error *error)
{
    struct opencl *cl = opencl_of(backend);
    struct device_kernel *chosen = &cl->kernels[kernel];
    chosen->is_wanted |= work > 0 && launch->dry_run;
    if (work == 0 || launch->dry_run)
        return TULLE_OK;
    if (!chosen->handle)
        TRY(tl_cl_build(cl, chosen->file, error));
    if (cl->base.profile)
        TRY(make_room_for_event(cl, error));
    cl_event event = NULL;
    TRY(enqueue(cl, chosen, item_count(cl, chosen, work), launch, cl->base.profile ? &event : NULL,
                error));
    count_launch(cl, kernel, event);
    if (backend->launches % FLUSH_EVERY == 0)
        TRY_CL(NULL, clFlush, cl->queue);
    return TULLE_OK;
}

tulle_status tl_cl_count_groups(struct backend *backend, int kernel, size_t work, size_t *groups,
                                tulle_error *error)
{
    struct opencl *cl = opencl_of(backend);
    if (!cl->kernels[kernel].handle)
        TRY(tl_cl_build(cl, cl->kernels[kernel].file, error));
    *groups = tl_cl_group_count(cl, &cl->kernels[kernel], work);
    return TULLE_OK;
}

/* A failure means that nothing was enqueued, so the flush comes first. */
tulle_status tl_cl_launch_rows(struct backend *backend, int kernel, struct rows rows,
                               tulle_error *error)
{
    struct opencl *cl = opencl_of(backend);
    if (backend->launches % FLUSH_EVERY == 0)
        TRY_CL(NULL, clFlush, cl->queue);
    if (backend->profile)
        TRY(make_room_for_event(cl, error));
    cl_event event = NULL;
    TRY(tl_cl_enqueue_rows(cl, &cl->kernels[kernel], rows, backend->profile ? &event : NULL,
                           error));
    count_launch(cl, kernel, event);
    return TULLE_OK;
}

tulle_status tl_cl_launch_untimed(struct opencl *cl, struct device_kernel *kernel, size_t work,
                                  const struct launch *launch, tulle_error *error)
{
    cl->base.launches++;
    return enqueue(cl, kernel, item_count(cl, kernel, work), launch, NULL, error);
}

static tulle_status add_time(struct opencl *cl, struct timed_launch timed, tulle_error *error)
{
    const tulle_kernel_time *row = &cl->base.times[timed.kernel];
    cl_ulong start, end;
    TRY_CL(row->name, clGetEventProfilingInfo, timed.event, CL_PROFILING_COMMAND_START,
           sizeof start, &start, NULL);
    TRY_CL(row->name, clGetEventProfilingInfo, timed.event, CL_PROFILING_COMMAND_END, sizeof end,
           &end, NULL);
    return tl_note_launch(&cl->base, timed.kernel, start, end, error);
}

tulle_status tl_cl_finish(struct backend *backend, tulle_error *error)
{
    struct opencl *cl = opencl_of(backend);
    backend->waits++;
    TRY_CL(NULL, clFinish, cl->queue);
    tl_workspace_reset(&cl->staging);
    cl->staged_bytes = 0;
    tulle_status status = TULLE_OK;
    for (size_t i = 0; i < cl->timed_count; i++) {
        if (status == TULLE_OK)
            status = add_time(cl, cl->timed[i], error);
        clReleaseEvent(cl->timed[i].event);
    }
    cl->timed_count = 0;
    TRY(status);
    return tl_cl_build_wanted(cl, error);
}

/* PoCL compiles a kernel at its first launch, for that group size and for either a small or a
 * large grid. The group size never changes, and the large grid's code serves small grids too. */
static size_t warm_up_items(const struct opencl *cl, const struct device_kernel *kernel)
{
    bool pocl = strstr(cl->device.info.platform, "Portable Computing Language") != NULL;
    bool can_be_large = cl->lanes == 1 || kernel->info.spread == SPREAD_GROUPS;
    return round_up(pocl && can_be_large ? POCL_LARGE_GRID : 1, kernel->group_size);
}

tulle_status tl_cl_warm_up(const struct opencl *cl, struct device_kernel *kernel,
                           tulle_error *error)
{
    static const struct launch idle = {.dry_run = 1};
    kernel->bound_table = 0; /* its handle is new */
    TRY(enqueue(cl, kernel, warm_up_items(cl, kernel), &idle, NULL, error));
    TRY_CL(kernel->info.name, clFinish, cl->queue);
    return TULLE_OK;
}
