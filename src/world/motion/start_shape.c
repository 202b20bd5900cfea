#include "world/motion/start_shape.h"

#include "base/affine.h"
#include "solver/character/rig.h"
#include "world/shared.h"
#include "world/world.h"

#include <string.h>

/* Targets come from the base, or from the bind positions of a skin. A pin's base follows
 * tulle_set_positions. */
static tulle_status move_targets(tulle_world *world, struct object *cloth, const double *start,
                                 tulle_error *error)
{
    struct model_rig *rig = &cloth->model.rig;
    double *base = tl_object_edit_base(cloth, new_revision(world));
    if (!base)
        return OUT_OF_MEMORY(error);
    for (size_t v = 0; v < vertex_count_of(cloth); v++)
        if (!pin_motion_of(cloth, v))
            v3_put(base, v, tl_unskinned_place(&cloth->model, v, v3_at(start, v)));
    if (!rig->positions)
        return TULLE_OK;
    const double *bound = tl_shared_copy(base, (size_t)rig->vertex_count, 3 * sizeof *base);
    if (!bound)
        return OUT_OF_MEMORY(error);
    REPLACE_SHARED(rig->positions, bound);
    cloth->model.pin_revision = new_revision(world);
    return TULLE_OK;
}

static tulle_status move(tulle_world *world, struct object *cloth, const double *positions,
                         double *start, tulle_error *error)
{
    size_t count = vertex_count_of(cloth);
    TRY(tulle_get_positions(world, cloth->handle, 0, count, start, error));
    if (memcmp(start, positions, 3 * count * sizeof *start) == 0)
        return TULLE_OK;
    struct affine keyed = tl_transform_at(&cloth->model.motion, world->contents.time);
    for (size_t v = 0; v < count; v++)
        v3_put(start, v, affine_undo(&keyed, v3_at(positions, v)));
    struct object before = tl_edit_begin(cloth);
    TRY(tl_edit_end(world, cloth, &before, move_targets(world, cloth, start, error)));
    TRY(tulle_set_positions(world, cloth->handle, 0, count, positions, error));
    if (is_rigged(&cloth->model) && !cloth->start[QUANTITY_POSITION])
        return TULLE_OK; /* it starts on its targets */
    const double *velocities = cloth->start_count == count ? cloth->start[QUANTITY_VELOCITY] : NULL;
    return tulle_set_start(world, cloth->handle, start, velocities, error);
}

tulle_status tl_set_start_shape(tulle_world *world, tulle_object cloth, const double *positions,
                                tulle_error *error)
{
    struct object *found = NULL;
    struct pool pool = {0};
    TRY(tl_find_cloth(world, cloth, &found, error));
    double *start = TAKE(&pool, double, 3 * vertex_count_of(found));
    tulle_status status =
        start ? move(world, found, positions, start, error) : OUT_OF_MEMORY(error);
    tl_pool_free(&pool);
    return status;
}
