/* Reading and setting the time, and advancing by any interval. */
#include "base/check.h"
#include "solver/character/rig.h"
#include "world/motion/motion.h"
#include "world/world.h"

#define MOST_FRAMES 1e9

double tulle_world_last_time(const tulle_world *world)
{
    return world ? world->contents.last_time : 0;
}

double tulle_world_frame_size(const tulle_world *world)
{
    return world ? world->contents.frame_size : 0;
}

double tulle_world_substep_size(const tulle_world *world)
{
    return world ? world->contents.substep_size : 0;
}

tulle_status tulle_world_set_frame_size(tulle_world *world, double seconds, tulle_error *error)
{
    REQUIRE(world, error);
    TRY(tl_check_number(world->contents.whole.label, "the frame size", seconds, SHORTEST_STEP,
                        LONGEST_STEP, error));
    world->contents.frame_size = seconds;
    return TULLE_OK;
}

tulle_status tulle_world_advance(tulle_world *world, double seconds, tulle_error *error)
{
    REQUIRE(world, error);
    double frame = world->contents.frame_size;
    TRY(tl_check_number(world->contents.whole.label, "the interval in seconds", seconds, 0,
                        MOST_FRAMES * frame, error));
    /* A whole number of frames must not gain another from a rounding. */
    long steps = seconds < SHORTEST_STEP ? 0 : lround(fmax(1, ceil(seconds / frame - 1e-6)));
    for (long i = 0; i < steps; i++)
        TRY(tulle_world_step(world, fmax(seconds / (double)steps, SHORTEST_STEP), error));
    return TULLE_OK;
}

tulle_status tulle_world_set_callbacks(tulle_world *world, tulle_step_callback *before,
                                       tulle_step_callback *after, void *context,
                                       tulle_error *error)
{
    REQUIRE(world, error);
    world->before_step = before;
    world->after_step = after;
    world->step_context = context;
    return TULLE_OK;
}

/* Teleports an object's kinematic vertices to their positions at the new time. Otherwise the next
 * substep would move them all the way there. */
static tulle_status place_kinematic(tulle_world *world, struct object *object, tulle_error *error)
{
    if (object->is_away)
        return TULLE_OK;
    TRY(tl_world_update_model(world, error));
    const struct model_object *model = &object->model;
    for (size_t vertex = 0; vertex < vertex_count_of(object); vertex++) {
        if (is_body(model) && !is_fixed(model, vertex))
            continue;
        double place[3];
        v3_put(place, 0, tl_placed_vertex(model, vertex, world->contents.time));
        TRY(tl_world_write(world, object, QUANTITY_POSITION, vertex, 1, place, error));
    }
    return TULLE_OK;
}

static tulle_status place_all_kinematic(tulle_world *world, tulle_error *error)
{
    for (size_t i = 0; i < world->contents.object_count; i++)
        TRY(place_kinematic(world, &world->contents.objects[i], error));
    return TULLE_OK;
}

tulle_status tl_world_jump(tulle_world *world, double time,
                           tulle_status (*place)(tulle_world *world, tulle_error *error),
                           tulle_error *error)
{
    REQUIRE(world, error);
    TRY(tl_check_number(world->contents.whole.label, "the time", time, 0, LATEST_TIME, error));
    tulle_state *before = NULL;
    TRY(tulle_state_save(world, &before, error));
    world->contents.time = world->contents.last_time = time;
    world->contents.time_rounding = 0;
    for (size_t i = 0; i < world->contents.object_count; i++)
        world->contents.objects[i].history = (struct motion_history){0};
    tulle_status status = place(world, error);
    if (status != TULLE_OK)
        (void)tulle_state_restore(world, before, NULL); /* the first failure is the one to report */
    tulle_state_destroy(before);
    return status;
}

tulle_status tulle_world_set_time(tulle_world *world, double time, tulle_error *error)
{
    return tl_world_jump(world, time, place_all_kinematic, error);
}
