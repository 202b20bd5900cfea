#include "solver/buffer/allocation.h"

#include <stdlib.h>

#define MEGABYTE 1e6

static double bytes_needed(const struct solver *solver)
{
    double bytes = 0;
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        const struct array_info *info = &tl_arrays[array];
        size_t backup =
            info->lifetime == LIFETIME_STATE ? (size_t)solver->extents[info->domain] : 0;
        bytes +=
            (double)tl_device_bytes(solver->backend, array, tl_array_room(solver, array) + backup);
    }
    return bytes + bytes / SPARE_DIVISOR;
}

tulle_status tl_reserve_arrays(struct solver *solver, tulle_error *error)
{
    const tulle_device_info *device = &solver->backend->device;
    double needed = bytes_needed(solver);
    if (device->memory > 0 && needed > (double)device->memory)
        return FAIL(
            error, TULLE_NO_MEMORY,
            "the scene needs at least %.0f MB on the device, for %d particles and %d contact "
            "pairs, but %s has %.0f MB",
            ceil(needed / MEGABYTE), solver->extents[DOMAIN_PARTICLES],
            solver->extents[DOMAIN_PAIRS], device->name, floor((double)device->memory / MEGABYTE));
    struct backend *backend = solver->backend;
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        size_t items = tl_array_room(solver, array);
        TRY(tl_arrays[array].lifetime == LIFETIME_LIST && items > 0
                ? backend->calls->reserve_anew(backend, (int)array,
                                               tl_device_bytes(backend, array, items), error)
                : tl_array_reserve(backend, array, items, error));
    }
    return TULLE_OK;
}

void tl_note_dirty(struct solver *solver)
{
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        enum array_lifetime lifetime = tl_arrays[array].lifetime;
        if (lifetime == LIFETIME_WORK || lifetime == LIFETIME_LIST)
            solver->dirty[array] = tl_array_room(solver, array);
    }
}

tulle_status tl_clear_dirty(struct solver *solver, tulle_error *error)
{
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        size_t items = solver->dirty[array];
        if (items == 0)
            continue;
        TRY(tl_array_reserve(solver->backend, array, items, error));
        void *zeros = calloc(items, tl_arrays[array].item_size);
        tulle_status status = zeros ? tl_array_write(solver->backend, array, 0, items, zeros, error)
                                    : OUT_OF_MEMORY(error);
        free(zeros);
        TRY(status);
        solver->dirty[array] = 0;
    }
    return TULLE_OK;
}
