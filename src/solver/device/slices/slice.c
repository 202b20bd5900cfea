/* A slice as a back end. One that has its device to itself passes each call straight on. */
#include "solver/device/slices/shared_device.h"

#include <string.h>

/* Whether a command may go to the device at once, with none to merge with or to follow. */
static bool is_alone(const struct slice *slice)
{
    return !slice->shared->scheduler && slice->command_count == 0 &&
           slice->shared->merged_count == 0;
}

static size_t offset_of(const struct slice *slice, int array)
{
    return slice->regions[array].offset;
}

static tulle_status write_array(struct backend *backend, int array, size_t offset, size_t bytes,
                                const void *data, tulle_error *error)
{
    struct slice *slice = slice_of(backend);
    struct backend *device = slice->shared->device;
    offset += offset_of(slice, array);
    return is_alone(slice) ? device->calls->write(device, array, offset, bytes, data, error)
                           : tl_record_write(slice, array, offset, bytes, data, error);
}

static tulle_status copy_array(struct backend *backend, int from, int to, size_t bytes,
                               tulle_error *error)
{
    struct slice *slice = slice_of(backend);
    struct backend *device = slice->shared->device;
    if (is_alone(slice) && !slice->has_offsets)
        return device->calls->copy(device, from, to, bytes, error);
    return tl_record_copy(slice, from, offset_of(slice, from), to, offset_of(slice, to), bytes,
                          error);
}

static tulle_status launch_kernel(struct backend *backend, int kernel, size_t work,
                                  const struct launch *launch, tulle_error *error)
{
    struct slice *slice = slice_of(backend);
    struct backend *device = slice->shared->device;
    bool runs = work > 0 && !launch->dry_run;
    backend->launches += runs;
    if (!runs || (is_alone(slice) && !slice->has_offsets))
        return device->calls->launch(device, kernel, work, launch, error);
    return tl_record_launch(slice, kernel, work, launch, error);
}

static tulle_status launch_source(struct backend *backend, const struct kernel_info *info,
                                  const char *source, size_t work, const struct launch *launch,
                                  tulle_error *error)
{
    struct slice *slice = slice_of(backend);
    struct backend *device = slice->shared->device;
    struct launch own = *launch;
    for (int i = 0; i < info->array_count; i++)
        own.plugins.offsets[i] = (int)(offset_of(slice, info->arrays[i]) / TABLE_OFFSET_UNIT);
    backend->launches += !launch->dry_run;
    TRY(tl_submit_commands(slice->shared, error));
    return device->calls->launch_source(device, info, source, work, &own, error);
}

void tl_share_timeline(const struct shared_device *shared)
{
    for (struct slice *slice = shared->slices; slice && shared->device->profile;
         slice = slice->next)
        slice->base.timeline = shared->device->timeline;
}

void tl_clear_timeline(struct backend *slice)
{
    tl_slice_device(slice)->timeline.count = 0;
    tl_share_timeline(slice_of(slice)->shared);
}

/* Copies what the transfers ask for to the array GATHERED, which one read fetches for all tasks. */
static tulle_status gather(struct slice *slice, struct transfer *list, int count,
                           tulle_error *error)
{
    struct shared_device *shared = slice->shared;
    struct backend *device = shared->device;
    for (struct transfer *one = list; one < list + count; one++) {
        size_t offset = shared->gathered_bytes;
        TRY(device->calls->reserve(device, gathered_of(device), offset + one->bytes, error));
        TRY(tl_record_copy(slice, one->array, one->offset, gathered_of(device), offset, one->bytes,
                           error));
        one->offset = offset;
        shared->gathered_bytes += one->bytes;
    }
    return TULLE_OK;
}

/* The offsets are in the device's arrays. */
static tulle_status wait_for(struct slice *slice, struct transfer *list, int count,
                             tulle_error *error)
{
    struct shared_device *shared = slice->shared;
    struct backend *device = shared->device;
    slice->base.waits++;
    if (shared->scheduler) {
        TRY(gather(slice, list, count, error));
        return tl_wait_with_others(shared, list, count, error);
    }
    TRY(tl_submit_commands(shared, error));
    tulle_status status = count > 0 ? device->calls->read(device, list, count, error)
                                    : device->calls->finish(device, error);
    tl_share_timeline(shared);
    return status;
}

static tulle_status read_arrays(struct backend *backend, const struct transfer *list, int count,
                                tulle_error *error)
{
    struct transfer *shifted = malloc(count * sizeof *shifted);
    if (!shifted)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < count; i++) {
        shifted[i] = list[i];
        shifted[i].offset += offset_of(slice_of(backend), list[i].array);
    }
    tulle_status status = wait_for(slice_of(backend), shifted, count, error);
    free(shifted);
    return status;
}

static tulle_status finish(struct backend *backend, tulle_error *error)
{
    return wait_for(slice_of(backend), NULL, 0, error);
}

static void destroy_shared(struct shared_device *shared)
{
    for (int array = 0; shared->arenas && array < shared->device->array_count; array++)
        free(shared->arenas[array].holes.list);
    shared->device->calls->destroy(shared->device);
    free(shared->arenas);
    free(shared->table);
    free(shared->merged);
    free(shared);
}

/* A region that a recorded copy has yet to fill is cleared all the same. */
static void release_regions(struct slice *slice)
{
    for (size_t i = 0; i < slice->left.count; i++)
        tl_release_region(slice->shared, slice->left.list[i]);
    for (int array = 0; array < slice->shared->device->array_count; array++)
        tl_release_region(slice->shared, slice->regions[array]);
}

static void free_slice(struct slice *slice)
{
    free(slice->regions);
    free(slice->left.list);
    free(slice->commands);
    free(slice->offset_words);
    free(slice);
}

static void destroy(struct backend *backend)
{
    struct slice *slice = slice_of(backend);
    struct shared_device *shared = slice->shared;
    struct slice **link = &shared->slices;
    while (*link != slice)
        link = &(*link)->next;
    *link = slice->next;
    if (!shared->slices)
        destroy_shared(shared);
    else if (shared->merged_count == 0)
        release_regions(slice);
    free_slice(slice);
}

static tulle_status add_slice(struct shared_device *shared, const struct backend *like,
                              struct backend **backend, tulle_error *error)
{
#define CALLS                                                                                      \
    .destroy = destroy, .reserve = tl_slice_reserve, .reserve_anew = tl_slice_reserve_anew,        \
    .write = write_array, .read = read_arrays, .copy = copy_array, .launch = launch_kernel,        \
    .finish = finish
    static const struct backend_calls plain = {CALLS},
                                      compiling = {CALLS, .launch_source = launch_source};
    struct slice *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    made->regions = calloc(shared->device->array_count, sizeof *made->regions);
    made->offset_words = calloc(shared->kernel_count, sizeof *made->offset_words);
    if (!made->regions || !made->offset_words) {
        free_slice(made);
        return OUT_OF_MEMORY(error);
    }
    made->base = *like;
    made->base.calls = shared->device->calls->launch_source ? &compiling : &plain;
    made->base.launches = made->base.waits = 0;
    made->shared = shared;
    made->next = shared->slices;
    shared->slices = made;
    *backend = &made->base;
    return TULLE_OK;
}

tulle_status tl_first_slice(struct backend *device, const struct backend_def *def,
                            struct backend **slice, tulle_error *error)
{
    struct shared_device *shared = malloc(sizeof *shared);
    if (!shared) {
        device->calls->destroy(device);
        return OUT_OF_MEMORY(error);
    }
    *shared = (struct shared_device){.device = device,
                                     .kernels = def->kernels,
                                     .kernel_count = def->kernel_count,
                                     .arenas = calloc(device->array_count, sizeof(struct arena)),
                                     .table_words = 1};
    tulle_status status =
        shared->arenas ? add_slice(shared, device, slice, error) : OUT_OF_MEMORY(error);
    if (status != TULLE_OK)
        destroy_shared(shared);
    return status;
}

tulle_status tl_further_slice(struct backend *other, struct backend **slice, tulle_error *error)
{
    return add_slice(slice_of(other)->shared, other, slice, error);
}

struct backend *tl_slice_device(const struct backend *slice)
{
    return slice_of(slice)->shared->device;
}
