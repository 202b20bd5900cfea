#include "world/collision/sensors.h"

#include "base/check.h"
#include "solver/sensors/sensors.h"

tulle_status tl_read_sensors(tulle_world *world, struct pool *pool, tulle_error *error)
{
    struct reaction *sums = NULL;
    if (tl_count_sensors(&world->model) > 0) {
        sums = TAKE(pool, struct reaction, world->model.object_count);
        if (!sums)
            return OUT_OF_MEMORY(error);
        TRY(tl_islands_sense(world->islands, sums, error));
    }
    for (size_t i = 0; i < world->contents.object_count; i++) {
        struct object *object = &world->contents.objects[i];
        object->wrench = sums && !object->is_away ? sums[tl_model_index(world, object)]
                                                  : (struct reaction){{0, 0, 0}, {0, 0, 0}};
    }
    return TULLE_OK;
}

static v3 centre_of(const struct model_object *collider)
{
    if (collider->shape == TULLE_SHAPE_MESH)
        return v3_at(collider->motion.pivot, 0);
    return collider->shape == TULLE_SHAPE_CAPSULE ? v3_between(collider->point, collider->end, 0.5)
                                                  : collider->point;
}

tulle_status tulle_get_wrench(const tulle_world *world, tulle_object collider, tulle_wrench *wrench,
                              tulle_error *error)
{
    struct object *found = NULL;
    double is_on[3] = {0};
    REQUIRE(wrench, error);
    TRY(tl_find_object(world, collider, &found, error));
    if (is_body(&found->model))
        return REFUSE(error, "%s: it is no collider; tulle_get_contacts has a body's forces",
                      found->label);
    TRY(tulle_get(world, collider, "force_sensor", 0, is_on, error));
    if (is_on[0] == 0)
        return REFUSE(error, "%s: its \"force_sensor\" is off; turn it on before the step",
                      found->label);
    struct affine keys = tl_transform_at(&found->model.motion, world->contents.time);
    *wrench = wrench_about(found->wrench, affine_point(&keys, centre_of(&found->model)));
    return TULLE_OK;
}

void tulle_move_wrench(tulle_wrench *wrench, const double point[3])
{
    if (!wrench || !point)
        return;
    v3 arm = v3_sub(v3_at(wrench->point, 0), v3_at(point, 0));
    v3_put(wrench->torque, 0,
           v3_add(v3_at(wrench->torque, 0), v3_cross(arm, v3_at(wrench->force, 0))));
    v3_put(wrench->point, 0, v3_at(point, 0));
}
