#include "solver/diagnostics/profile.h"

#include "base/stopwatch.h"
#include "solver/buffer/allocation.h"
#include "solver/constraints/constraints.h"
#include "solver/elastic/elastic.h"

#include <string.h>

enum { COPY_TRIES = 3, COPIES_A_TRY = 2, ITEMS_A_GROUP = 128 };

static size_t bytes_in_use(const struct solver *solver, enum array_id array)
{
    return tl_device_bytes(solver->backend, array, tl_array_in_use(solver, array));
}

static double patches_of(struct phases phases)
{
    double patches = 0;
    for (int p = 0; p < phases.count; p++)
        patches += phases.list[p].count;
    return patches;
}

/* How much of a pass over its arrays a launch makes. */
static double share_of_pass(const struct solver *solver, enum kernel_id kernel, int work,
                            const struct launch *launch)
{
    const struct layout *layout = &solver->layout;
    switch (kernel) {
    case KERNEL_project_elements:
        return (launch->elastic.end_pass - launch->elastic.pass) * work /
               patches_of(layout->element_phases);
    case KERNEL_damp_elements:
        return work / patches_of(layout->element_phases);
    case KERNEL_project_long_range:
        return work / (patches_of(layout->long_range_phases) +
                       patches_of(elastic_of(solver)->rope_tie_phases) +
                       patches_of(elastic_of(solver)->tie_phases));
    case KERNEL_project_springs:
        return work / patches_of(attachments_of(solver)->springs);
    default:
        return 1;
    }
}

static void count_bytes(struct solver *solver, enum kernel_id kernel, double share)
{
    tulle_kernel_time *row = &solver->backend->times[kernel];
    size_t bytes = 0;
    for (int i = 0; i < tl_kernels[kernel].array_count; i++) {
        enum array_id array = tl_kernels[kernel].arrays[i];
        bytes += bytes_in_use(solver, array);
        /* Such a kernel reads the counters to learn whether it has anything to do. */
        row->is_sparse |=
            tl_arrays[array].lifetime == LIFETIME_LIST || array == ARRAY_substep_counters;
    }
    row->bytes += (uint64_t)(share * (double)bytes);
}

enum direction { TO_SPARES, FROM_SPARES };

static tulle_status copy_arrays(struct solver *solver, enum kernel_id kernel, enum direction way,
                                tulle_error *error)
{
    struct backend *backend = solver->backend;
    for (int i = 0; i < tl_kernels[kernel].array_count; i++) {
        int array = tl_kernels[kernel].arrays[i], spare = FIRST_SPARE + i;
        size_t bytes = bytes_in_use(solver, array);
        if (bytes == 0)
            continue;
        TRY(backend->calls->reserve(backend, spare, bytes, error));
        TRY(way == TO_SPARES ? backend->calls->copy(backend, array, spare, bytes, error)
                             : backend->calls->copy(backend, spare, array, bytes, error));
    }
    return TULLE_OK;
}

static tulle_status repeat_launch(struct solver *solver, enum kernel_id kernel, int work,
                                  const struct launch *launch, tulle_error *error)
{
    struct backend *backend = solver->backend;
    uint64_t launches = backend->launches, waits = backend->waits;
    TRY(copy_arrays(solver, kernel, TO_SPARES, error));
    TRY(backend->calls->finish(backend, error));
    tulle_kernel_time totals = backend->times[kernel];
    size_t first = backend->timeline.count;
    for (uint32_t i = 0; i < solver->repeats; i++) {
        TRY(backend->calls->launch(backend, (int)kernel, work, launch, error));
        TRY(copy_arrays(solver, kernel, FROM_SPARES, error));
    }
    TRY(backend->calls->finish(backend, error));
    for (size_t i = first; i < backend->timeline.count; i++)
        backend->timeline.events[i].repeat = (uint32_t)(i - first + 1);
    backend->times[kernel] = totals;
    backend->launches = launches;
    backend->waits = waits;
    return TULLE_OK;
}

tulle_status tl_profile_launch(struct solver *solver, enum kernel_id kernel, int work,
                               const struct launch *launch, tulle_error *error)
{
    count_bytes(solver, kernel, share_of_pass(solver, kernel, work, launch));
    solver->backend->times[kernel].work_groups += tl_kernels[kernel].spread == SPREAD_GROUPS
                                                      ? work
                                                      : (work + ITEMS_A_GROUP - 1) / ITEMS_A_GROUP;
    bool repeats = solver->repeats > 0 && kernel == solver->repeated;
    return repeats ? repeat_launch(solver, kernel, work, launch, error) : TULLE_OK;
}

const tulle_kernel_event *tl_solver_kernel_event(const struct solver *solver, size_t row)
{
    const struct launch_log *line = &solver->backend->timeline;
    return row < line->count ? &line->events[row] : NULL;
}

tulle_status tl_solver_repeat_kernel(struct solver *solver, const char *name, uint32_t repeats,
                                     tulle_error *error)
{
    if (!solver->backend->profile)
        return FAIL(error, TULLE_BAD_INPUT, "only a world made with `profile` repeats a kernel");
    TRY(tl_find_kernel(name, &solver->repeated, error));
    solver->repeats = repeats;
    return TULLE_OK;
}

tulle_status tl_find_kernel(const char *name, enum kernel_id *kernel, tulle_error *error)
{
    for (enum kernel_id each = 0; each < KERNEL_COUNT; each++) {
        if (strcmp(tl_kernels[each].name, name) == 0) {
            *kernel = each;
            return TULLE_OK;
        }
    }
    return FAIL(error, TULLE_BAD_INPUT, "there is no kernel \"%s\"", name);
}

tulle_status tl_solver_time_copy(struct solver *solver, size_t bytes, double *rate,
                                 tulle_error *error)
{
    struct backend *backend = solver->backend;
    const int spares[2] = {FIRST_SPARE, FIRST_SPARE + 1};
    TRY(backend->calls->reserve(backend, spares[0], bytes, error));
    TRY(backend->calls->reserve(backend, spares[1], bytes, error));
    *rate = 0;
    for (int attempt = 0; attempt < COPY_TRIES; attempt++) {
        uint64_t start = nanoseconds_now();
        for (int i = 0; i < COPIES_A_TRY; i++)
            TRY(backend->calls->copy(backend, spares[i % 2], spares[1 - i % 2], bytes, error));
        TRY(backend->calls->finish(backend, error));
        double seconds = 1e-9 * (double)(nanoseconds_now() - start + 1);
        *rate = fmax(*rate, 2.0 * COPIES_A_TRY * (double)bytes / seconds);
    }
    return TULLE_OK;
}
