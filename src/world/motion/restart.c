/* Bodies' initial positions and velocities, and restarting from them. */
#include "base/check.h"
#include "solver/character/rig.h"
#include "world/motion/motion.h"
#include "world/shared.h"
#include "world/world.h"

/* Writes the initial value of every vertex. Those that a cut added interpolate their parents. */
static void fill_start(const struct object *body, enum quantity quantity, double *numbers)
{
    const struct model_object *model = &body->model;
    const double *given = body->start[quantity];
    for (size_t vertex = 0; vertex < vertex_count_of(body); vertex++) {
        v3 value = {0, 0, 0};
        if (!given && quantity == QUANTITY_POSITION) {
            value = v3_at(model->mesh.positions, vertex);
        } else if (given && vertex < body->start_count) {
            value = v3_at(given, vertex);
        } else if (given) {
            struct vertex_parents vertex_parents =
                model->vertex_parents[vertex - (size_t)model->original_count];
            v3 one = v3_at(numbers, vertex_parents.ends[0]),
               other = v3_at(numbers, vertex_parents.ends[1]);
            value = v3_add(one, v3_scale(v3_sub(other, one), vertex_parents.weight));
        }
        v3_put(numbers, vertex, value);
    }
}

static tulle_status write_start(tulle_world *world, struct object *body, double *numbers,
                                tulle_error *error)
{
    size_t count = vertex_count_of(body);
    struct model_object starting = body->model;
    fill_start(body, QUANTITY_POSITION, numbers);
    starting.base = numbers;
    starting.rig = (struct model_rig){0};
    bool on_targets = is_rigged(&body->model) && !body->start[QUANTITY_POSITION];
    for (size_t vertex = 0; vertex < count; vertex++) {
        const struct model_object *model =
            on_targets || pin_motion_of(body, vertex) ? &body->model : &starting;
        v3_put(numbers, vertex, tl_placed_vertex(model, vertex, world->contents.time));
    }
    TRY(tl_world_write(world, body, QUANTITY_POSITION, 0, count, numbers, error));
    fill_start(body, QUANTITY_VELOCITY, numbers);
    return tl_world_write(world, body, QUANTITY_VELOCITY, 0, count, numbers, error);
}

static tulle_status start_body(tulle_world *world, struct object *body, tulle_error *error)
{
    struct pool pool = {0};
    double *numbers = TAKE(&pool, double, 3 * vertex_count_of(body));
    tulle_status status = numbers ? write_start(world, body, numbers, error) : OUT_OF_MEMORY(error);
    tl_pool_free(&pool);
    return status;
}

static tulle_status keep_start(struct object *body, enum quantity quantity, const double *numbers,
                               tulle_error *error)
{
    size_t count = body->start_count = vertex_count_of(body);
    if (numbers)
        TRY(tl_check_vertices(body->label,
                              quantity == QUANTITY_POSITION ? "the position" : "the velocity",
                              numbers, 0, count, error));
    REPLACE_SHARED(body->start[quantity],
                   numbers ? tl_shared_copy(numbers, count, 3 * sizeof *numbers) : NULL);
    return numbers && !body->start[quantity] ? OUT_OF_MEMORY(error) : TULLE_OK;
}

static tulle_status replace_start(tulle_world *world, struct object *body, const double *positions,
                                  const double *velocities, tulle_error *error)
{
    bool moves = positions || body->start[QUANTITY_POSITION];
    TRY(keep_start(body, QUANTITY_POSITION, positions, error));
    TRY(keep_start(body, QUANTITY_VELOCITY, velocities, error));
    if (is_stepped(world, body))
        return TULLE_OK;
    if (moves || !velocities)
        return start_body(world, body, error);
    return tl_world_write(world, body, QUANTITY_VELOCITY, 0, body->start_count, velocities, error);
}

tulle_status tulle_set_start(tulle_world *world, tulle_object body, const double *positions,
                             const double *velocities, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_body(world, body, &found, error));
    struct object before = tl_edit_begin(found);
    return tl_edit_end(world, found, &before,
                       replace_start(world, found, positions, velocities, error));
}

static tulle_status start_all(tulle_world *world, tulle_error *error)
{
    struct contents *contents = &world->contents;
    tl_islands_forget(world->islands);
    contents->substep_size = 0;
    contents->last_stepped_id = 0;
    for (size_t i = 0; i < contents->object_count; i++) {
        if (!is_body(&contents->objects[i].model))
            continue;
        tl_unfreeze(world, &contents->objects[i]);
        contents->objects[i].model.frame_velocity = (struct frame_velocity){0};
        world->model_is_current = false;
        TRY(start_body(world, &contents->objects[i], error));
    }
    return TULLE_OK;
}

tulle_status tulle_world_restart(tulle_world *world, double time, tulle_error *error)
{
    return tl_world_jump(world, time, start_all, error);
}
