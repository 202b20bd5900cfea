/* Taking an object out of the simulation and putting it back. The model omits an object that is
 * away, so the world stores its positions and velocities meanwhile. */
#include "base/check.h"
#include "world/character/skin.h"
#include "world/shared.h"

#include <tulle/softbody.h>

static const enum quantity quantities[] = {QUANTITY_POSITION, QUANTITY_VELOCITY};

tulle_status tl_check_present(const struct object *object, tulle_error *error)
{
    if (object->is_away)
        return REFUSE(error, "%s: it is away from the world; see tulle_set_present", object->label);
    return TULLE_OK;
}

static void set_presence(tulle_world *world, struct object *object, bool present)
{
    object->is_away = !present;
    object->history.has_new_keys = false;
    world->contents.tie_revision = new_revision(world);
    world->contents.exclusions.revision = new_revision(world);
}

static tulle_status leave(tulle_world *world, struct object *object, tulle_error *error)
{
    size_t count = vertex_count_of(object);
    for (size_t i = 0; count > 0 && i < COUNT_OF(quantities); i++) {
        double *numbers = tl_shared_new(count, 3 * sizeof *numbers);
        object->held[quantities[i]] = numbers;
        if (!numbers)
            return OUT_OF_MEMORY(error);
        TRY(tl_world_read(world, object, quantities[i], 0, count, numbers, error));
    }
    set_presence(world, object, false);
    return TULLE_OK;
}

/* Whether a cloth's skeleton moved so far while it was away that its pins or its maximum distances
 * would snap it back. */
static bool was_left_behind(const tulle_world *world, struct object *cloth)
{
    const double slack = 1.02, rounding = 1e-3;
    if (!cloth->model.is_cloth || !is_rigged(&cloth->model))
        return false;
    tl_object_update_attributes(cloth);
    const struct model_object *model = &cloth->model;
    for (size_t v = 0; v < vertex_count_of(cloth); v++) {
        v3 miss = v3_sub(v3_at(cloth->held[QUANTITY_POSITION], v),
                         tl_placed_vertex(model, v, world->contents.time));
        if (v3_length(miss) >
            (is_pinned(model, v) ? 0 : slack * tl_max_distance_of(model, v)) + rounding)
            return true;
    }
    return false;
}

/* A collider needs no write: its base positions and keyed transform place it. */
static tulle_status reenter(tulle_world *world, struct object *object, tulle_error *error)
{
    bool left_behind = was_left_behind(world, object);
    set_presence(world, object, true);
    for (size_t i = 0; i < COUNT_OF(quantities); i++) {
        if (is_body(&object->model))
            TRY(tl_world_write(world, object, quantities[i], 0, vertex_count_of(object),
                               object->held[quantities[i]], error));
        REPLACE_SHARED(object->held[quantities[i]], NULL);
    }
    return left_behind ? tl_put_on_targets(world, object, error) : TULLE_OK;
}

tulle_status tulle_set_present(tulle_world *world, tulle_object object, bool present,
                               tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    if (present != found->is_away)
        return TULLE_OK;
    struct object before = tl_edit_begin(found);
    return tl_edit_end(world, found, &before,
                       present ? reenter(world, found, error) : leave(world, found, error));
}

tulle_status tulle_is_present(const tulle_world *world, tulle_object object, bool *present,
                              tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_object(world, object, &found, error));
    REQUIRE(present, error);
    *present = !found->is_away;
    return TULLE_OK;
}
