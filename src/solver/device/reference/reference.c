/* The reference: the kernels' bodies as plain C, in double precision, one element at a time. */
#include "base/stopwatch.h"
#include "kernels/launch/work.h"
#include "solver/device/arrays.h"

#define TL_SOURCES
#include "kernels/modules.def"

#include <stdlib.h>
#include <string.h>

struct reference {
    struct backend backend;
    const struct kernel_info *kernels;
    struct {
        char *bytes;
        size_t size;
    } arrays[BACKEND_ARRAYS + OWN_ARRAYS];
    union scratch scratch;
};

/* Takes the next of the offsets, if there are any. */
static void *next_array(const struct reference *reference, int array, const uint32_t **offsets)
{
    size_t offset = *offsets ? (size_t) * (*offsets)++ * TABLE_OFFSET_UNIT : 0;
    return offset > 0 ? reference->arrays[array].bytes + offset : reference->arrays[array].bytes;
}

/* A kernel is handed only the arrays that it lists, as on a device. */
#define USE(name) arrays->name = next_array(reference, ARRAY_##name, &offsets);
#define TL_KERNEL(name, spread, uses)                                                              \
    static void run_##name(const struct reference *reference, struct arrays *arrays,               \
                           const struct launch *launch, const uint32_t *offsets)                   \
    {                                                                                              \
        uses;                                                                                      \
        for (arrays->group = 0; arrays->group < arrays->groups; arrays->group++)                   \
            name##_body(arrays, launch);                                                           \
    }
#include "kernels/modules.def"

static void (*const runners[])(const struct reference *, struct arrays *, const struct launch *,
                               const uint32_t *) = {
#define TL_KERNEL(name, ...) run_##name,
#include "kernels/modules.def"
};

static struct reference *reference_of(struct backend *backend)
{
    return (struct reference *)backend;
}

static void destroy(struct backend *backend)
{
    for (int array = 0; array < BACKEND_ARRAYS + OWN_ARRAYS; array++)
        free(reference_of(backend)->arrays[array].bytes);
    free(backend->times);
    free(backend->timeline.events);
    free(backend);
}

static tulle_status reserve(struct backend *backend, int array, size_t bytes, tulle_error *error)
{
    struct reference *reference = reference_of(backend);
    size_t size = reference->arrays[array].size,
           room = size ? bytes + bytes / SPARE_DIVISOR : bytes;
    if (bytes <= size)
        return TULLE_OK;
    char *grown = realloc(reference->arrays[array].bytes, room);
    if (!grown)
        return OUT_OF_MEMORY(error);
    memset(grown + size, 0, room - size);
    reference->arrays[array].bytes = grown;
    reference->arrays[array].size = room;
    return TULLE_OK;
}

static tulle_status write_array(struct backend *backend, int array, size_t offset, size_t bytes,
                                const void *data, tulle_error *error)
{
    (void)error;
    memcpy(reference_of(backend)->arrays[array].bytes + offset, data, bytes);
    return TULLE_OK;
}

static tulle_status finish(struct backend *backend, tulle_error *error)
{
    (void)error;
    backend->waits++;
    return TULLE_OK;
}

static tulle_status read_arrays(struct backend *backend, const struct transfer *list, int count,
                                tulle_error *error)
{
    for (const struct transfer *one = list; one < list + count; one++)
        memcpy(one->data, reference_of(backend)->arrays[one->array].bytes + one->offset,
               one->bytes);
    return finish(backend, error);
}

static tulle_status copy_array(struct backend *backend, int from, int to, size_t bytes,
                               tulle_error *error)
{
    return write_array(backend, to, 0, bytes, reference_of(backend)->arrays[from].bytes, error);
}

static int group_count(struct backend *backend, int kernel, size_t work)
{
    return reference_of(backend)->kernels[kernel].spread == SPREAD_GROUPS ? (int)work : 1;
}

static tulle_status count_groups(struct backend *backend, int kernel, size_t work, size_t *groups,
                                 tulle_error *error)
{
    (void)error;
    *groups = (size_t)group_count(backend, kernel, work);
    return TULLE_OK;
}

static tulle_status count_launch(struct backend *backend, int kernel, uint64_t began,
                                 tulle_error *error)
{
    backend->launches++;
    if (!backend->profile)
        return TULLE_OK;
    backend->times[kernel].launches++;
    return tl_note_launch(backend, kernel, began, nanoseconds_now(), error);
}

static tulle_status launch_kernel(struct backend *backend, int kernel, size_t work,
                                  const struct launch *launch, tulle_error *error)
{
    if (launch->dry_run)
        return TULLE_OK;
    struct reference *reference = reference_of(backend);
    struct arrays arrays = {.scratch = &reference->scratch};
    arrays.groups = group_count(backend, kernel, work);
    uint64_t began = backend->profile ? nanoseconds_now() : 0;
    runners[kernel](reference, &arrays, launch, NULL);
    return count_launch(backend, kernel, began, error);
}

static uint32_t *words_of(struct backend *backend, int array)
{
    return (void *)reference_of(backend)->arrays[array].bytes;
}

static tulle_status launch_rows(struct backend *backend, int kernel, struct rows rows,
                                tulle_error *error)
{
    struct reference *reference = reference_of(backend);
    const uint32_t *table = words_of(backend, table_of(backend)), *row = table + rows.first;
    uint64_t began = backend->profile ? nanoseconds_now() : 0;
    for (size_t i = 0; i < rows.count; i++, row += TABLE_ROW_WORDS) {
        struct arrays arrays = {.scratch = &reference->scratch, .groups = (int)row[TABLE_SIZE]};
        struct launch launch;
        memcpy(&launch, table + row[TABLE_LAUNCH], sizeof launch);
        runners[kernel](reference, &arrays, &launch, table + row[TABLE_OFFSETS]);
    }
    /* The kernel has run, so a launch that cannot be noted is only missing from the timeline. */
    (void)count_launch(backend, kernel, began, error);
    return TULLE_OK;
}

static tulle_status copy_rows(struct backend *backend, int from, int to, struct rows rows,
                              tulle_error *error)
{
    (void)error;
    const uint32_t *row = words_of(backend, table_of(backend)) + rows.first;
    for (size_t i = 0; i < rows.count; i++, row += TABLE_ROW_WORDS)
        memcpy(words_of(backend, to) + row[TABLE_TO], words_of(backend, from) + row[TABLE_FROM],
               row[TABLE_SIZE] * sizeof *row);
    return TULLE_OK;
}

tulle_status tl_reference_create(const struct backend_def *def, struct backend **backend,
                                 tulle_error *error)
{
    static const struct backend_calls calls = {
        destroy,       reserve, reserve, write_array,  read_arrays, copy_array,
        launch_kernel, finish,  NULL,    count_groups, launch_rows, copy_rows};
    tulle_device_info device = {.size = sizeof device};
    TRY(tulle_device_describe(TULLE_DEVICE_REFERENCE, &device, error));
    struct reference *made = calloc(1, sizeof *made);
    tulle_kernel_time *times = calloc(def->kernel_count, sizeof *times);
    if (!made || !times) {
        free(made);
        free(times);
        return OUT_OF_MEMORY(error);
    }
    for (int kernel = 0; kernel < def->kernel_count; kernel++)
        times[kernel].name = def->kernels[kernel].name;
    made->backend = (struct backend){.calls = &calls,
                                     .device = device,
                                     .scalar_size = sizeof(scalar),
                                     .workers = 1,
                                     .array_count = def->array_count,
                                     .times = times,
                                     .profile = def->world->profile};
    made->backend.sizes.group_size = 1;
    made->backend.sizes.patch_size =
        def->world->patch_size ? def->world->patch_size : TULLE_DEFAULT_PATCH_SIZE;
    made->kernels = def->kernels;
    *backend = &made->backend;
    return TULLE_OK;
}
