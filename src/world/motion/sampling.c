/* Sampling an object's vertices at a time within the last step, and in its local space. */
#include "base/check.h"
#include "world/world.h"

/* A caller's sum of frames may miss the step's ends by a rounding. */
#define TIME_SLACK 1e-9

struct sampling {
    tulle_world *world;
    const struct object *object;
    size_t first, count;
    double ago;      /* s before now */
    double *scratch; /* room for one quantity */
};

static tulle_status sample(const struct sampling *sampling, enum quantity quantity, double *numbers,
                           tulle_error *error)
{
    tulle_world *world = sampling->world;
    const struct object *object = sampling->object;
    size_t first = sampling->first, count = sampling->count;
    TRY(tl_world_read(world, object, quantity, first, count, numbers, error));
    if (sampling->ago <= 0 || object->is_away)
        return TULLE_OK;
    double *scratch = sampling->scratch;
    struct placement at;
    TRY(tl_world_find(world, object, &at, error));
    if (tl_solver_has_previous_state(at.solver)) {
        double share = fmin(1, sampling->ago / (world->contents.time - world->contents.last_time));
        for (size_t i = 0; i < 3 * count; i++)
            scratch[i] = numbers[i];
        TRY(tl_solver_read_previous(at.solver, at.object, quantity, first, count, scratch, error));
        for (size_t i = 0; i < 3 * count; i++)
            numbers[i] += share * (scratch[i] - numbers[i]);
    } else if (quantity == QUANTITY_POSITION) {
        TRY(tl_world_read(world, object, QUANTITY_VELOCITY, first, count, scratch, error));
        for (size_t i = 0; i < 3 * count; i++)
            numbers[i] -= sampling->ago * scratch[i];
    }
    return TULLE_OK;
}

tulle_status tulle_interpolate(tulle_world *world, tulle_object object, double time, size_t first,
                               size_t count, double *positions, double *velocities,
                               tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    TRY(tl_check_range(found, first, count, error));
    const struct contents *contents = &world->contents;
    if (!(time >= contents->last_time - TIME_SLACK && time <= contents->time + TIME_SLACK))
        return REFUSE(error, "%s: the time is %.9g s, but the last step went from %.9g to %.9g s",
                      found->label, time, contents->last_time, contents->time);
    struct pool pool = {0};
    struct sampling sampling = {
        world, found, first, count, contents->time - time, TAKE(&pool, double, 3 * count)};
    tulle_status status = sampling.scratch ? TULLE_OK : OUT_OF_MEMORY(error);
    if (status == TULLE_OK && positions && count > 0)
        status = sample(&sampling, QUANTITY_POSITION, positions, error);
    if (status == TULLE_OK && velocities && count > 0)
        status = sample(&sampling, QUANTITY_VELOCITY, velocities, error);
    tl_pool_free(&pool);
    return status;
}

tulle_status tulle_get_local_positions(tulle_world *world, tulle_object object, size_t first,
                                       size_t count, double *positions, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    TRY(tulle_get_positions(world, object, first, count, positions, error));
    struct affine transform = tl_transform_at(&found->motion, world->contents.time);
    for (size_t i = 0; i < count; i++)
        v3_put(positions, i, affine_undo(&transform, v3_at(positions, i)));
    return TULLE_OK;
}
