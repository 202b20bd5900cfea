/* Step statistics, kernel profiles and validation: the public calls, which forward to the solver.
 */
#include "base/check.h"
#include "world/world.h"

const tulle_step_stats *tulle_world_last_step(const tulle_world *world)
{
    return world ? tl_islands_stats(world->islands) : NULL;
}

const tulle_kernel_time *tulle_kernel_time_at(const tulle_world *world, size_t row)
{
    return world ? tl_solver_kernel_time(world->solver, row) : NULL;
}

const tulle_kernel_event *tulle_kernel_event_at(const tulle_world *world, size_t row)
{
    return world ? tl_solver_kernel_event(world->solver, row) : NULL;
}

tulle_status tulle_world_repeat_kernel(tulle_world *world, const char *name, uint32_t repeats,
                                       tulle_error *error)
{
    REQUIRE(world, error);
    REQUIRE(name, error);
    return tl_solver_repeat_kernel(world->solver, name, repeats, error);
}

tulle_status tulle_device_time_copy(int device, size_t bytes, double *rate, tulle_error *error)
{
    REQUIRE(rate, error);
    if (bytes == 0 || bytes > SIZE_MAX / 4)
        return REFUSE(error, "bytes is %zu; it must be from 1 to %zu", bytes, SIZE_MAX / 4);
    tulle_world_def def = tulle_default_world_def();
    def.device = device;
    tulle_world *world = NULL;
    TRY(tulle_world_create(&def, &world, error));
    tulle_status status = tl_solver_time_copy(world->solver, bytes, rate, error);
    tulle_world_destroy(world);
    return status;
}

tulle_status tulle_world_set_validation(tulle_world *world, bool on, tulle_error *error)
{
    REQUIRE(world, error);
    return tl_solver_set_validation(world->solver, on, error);
}

tulle_status tulle_world_validate_only(tulle_world *world, const char *name, tulle_error *error)
{
    REQUIRE(world, error);
    REQUIRE(name, error);
    return tl_solver_validate_only(world->solver, name, error);
}

const tulle_stage_error *tulle_stage_error_at(const tulle_world *world, size_t row)
{
    return world ? tl_solver_stage_error(world->solver, row) : NULL;
}

const tulle_stage_error *tulle_kernel_error_at(const tulle_world *world, size_t row)
{
    return world ? tl_solver_kernel_error(world->solver, row) : NULL;
}
