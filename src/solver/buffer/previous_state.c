/* The state at the last step's start, which is still in the backups that step rejection uses. */
#include "solver/core.h"

bool tl_solver_has_previous_state(const struct solver *solver)
{
    return solver->has_previous_state;
}

static tulle_status add_backup(struct solver *solver, enum array_id array,
                               const struct object_range *range, size_t first, size_t count,
                               double sign, double *numbers, tulle_error *error)
{
    size_t end = (size_t)range->first[DOMAIN_PARTICLES] + range->count[DOMAIN_PARTICLES];
    struct pool pool = {0};
    scalar4 *items = TAKE(&pool, scalar4, end);
    tulle_status status = items ? tl_array_read_backup(solver->backend, array, end, items, error)
                                : OUT_OF_MEMORY(error);
    for (size_t i = 0; status == TULLE_OK && i < count; i++) {
        int particle = particle_of(range, first + i);
        if (particle >= 0)
            v3_put(numbers, i,
                   v3_add(v3_at(numbers, i),
                          v3_scale((v3){items[particle].x, items[particle].y, items[particle].z},
                                   sign)));
    }
    tl_pool_free(&pool);
    return status;
}

tulle_status tl_solver_read_previous(struct solver *solver, int object, enum quantity quantity,
                                     size_t first, size_t count, double *numbers,
                                     tulle_error *error)
{
    const struct object_range *range = &solver->layout.ranges[object];
    bool places = quantity == QUANTITY_POSITION;
    for (size_t i = 0; i < count; i++)
        if (particle_of(range, first + i) >= 0)
            v3_put(numbers, i, places ? solver->layout.origin : (v3){0, 0, 0});
    if (!places)
        return add_backup(solver, ARRAY_velocity, range, first, count, 1, numbers, error);
    TRY(add_backup(solver, ARRAY_position, range, first, count, 1, numbers, error));
    if (is_yielding(&solver->layout, range->first[DOMAIN_PARTICLES]))
        TRY(add_backup(solver, ARRAY_yield_offset, range, first, count, -1, numbers, error));
    return add_backup(solver, ARRAY_compensation, range, first, count, 1, numbers, error);
}
