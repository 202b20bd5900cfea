/* Sutures: threading, pulling and tying them. kernels/tools/thread.h has their mechanics. */
#include "base/check.h"
#include "world/shared.h"
#include "world/world.h"

#include <string.h>

#define LABEL "the suture"

void tulle_init_suture_def(tulle_suture_def *def, size_t size)
{
    tulle_suture_def defaults = {.stiffness = 50, .friction = 0.2, .grip = 0.01, .hold = INFINITY};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

static tulle_status check_def(const tulle_suture_def *def, tulle_error *error)
{
    TRY(tl_check_number(LABEL, "the length", def->length, 0, MOST_METRES, error));
    TRY(tl_check_number(LABEL, "the stiffness", def->stiffness, 1e-3, 1e6, error));
    TRY(tl_check_number(LABEL, "the friction", def->friction, 0, 10, error));
    TRY(tl_check_number(LABEL, "the grip", def->grip, 0, 1e6, error));
    return def->hold >= 0
               ? TULLE_OK
               : REFUSE(error, LABEL ": the hold is %g; it must be 0 or more", def->hold);
}

/* Its span reaches to the needle, which is at `point`. */
static tulle_status make_bite(tulle_world *world, tulle_object handle, const double *point,
                              struct held_point *bite, v3 *place, tulle_error *error)
{
    struct object *body = NULL;
    REQUIRE(point, error);
    TRY(tl_check_point(LABEL, "the point", point, error));
    TRY(tl_find_body(world, handle, &body, error));
    struct pool pool = {0};
    struct located found;
    tulle_status status = tl_locate(world, body, v3_at(point, 0), &pool, &found, error);
    tl_pool_free(&pool);
    TRY(status);
    *place = found.place;
    *bite = (struct held_point){.body = handle,
                                .material = found.material,
                                .span = {.length = v3_distance(found.place, v3_at(point, 0))}};
    return TULLE_OK;
}

tulle_status tulle_add_suture(tulle_world *world, const tulle_suture_def *def, tulle_suture *suture,
                              tulle_error *error)
{
    REQUIRE(suture, error);
    *suture = (tulle_suture){0};
    REQUIRE(def, error);
    tulle_suture_def full = tulle_default_suture_def();
    TRY(tl_take_def("suture_def", def, &full, sizeof full, error));
    TRY(check_def(&full, error));
    struct held_point knot;
    v3 place;
    TRY(make_bite(world, full.body, full.point, &knot, &place, error));
    knot.span.length = fmax(knot.span.length, full.length);
    struct tool tool = {.model = {.is_suture = true,
                                  .has_needle = true,
                                  .stiffness = full.stiffness,
                                  .friction = full.friction,
                                  .grip = full.grip,
                                  .hold = full.hold},
                        .points = &knot,
                        .count = 1,
                        .pose = {.point = v3_at(full.point, 0)}};
    return tl_add_tool(world, tool, &suture->id, error);
}

static tulle_status find_untied(const tulle_world *world, tulle_suture suture, struct tool **tool,
                                tulle_error *error)
{
    TRY(tl_find_tool(world, suture.id, true, tool, error));
    return (*tool)->model.has_needle ? TULLE_OK
                                     : REFUSE(error, LABEL ": it is tied, and has no needle");
}

static tulle_status place_of(tulle_world *world, const struct held_point *bite, v3 *place,
                             tulle_error *error)
{
    struct object *body = NULL;
    TRY(tl_find_object(world, bite->body, &body, error));
    *place = (v3){0, 0, 0};
    for (int k = 0; k < 4; k++) {
        double corner[3];
        TRY(tl_world_read(world, body, QUANTITY_POSITION, bite->material.corners[k], 1, corner,
                          error));
        *place = v3_add(*place, v3_scale(v3_at(corner, 0), bite->material.weights[k]));
    }
    return TULLE_OK;
}

tulle_status tulle_add_bite(tulle_world *world, tulle_suture suture, tulle_object body,
                            const double point[3], tulle_error *error)
{
    struct tool *tool = NULL;
    TRY(find_untied(world, suture, &tool, error));
    if (tool->count == TULLE_MAX_BITES)
        return REFUSE(error,
                      LABEL ": it has %d bites, which is the most; tie it, and start another",
                      TULLE_MAX_BITES);
    struct held_point bites[TULLE_MAX_BITES], *bite = bites + tool->count;
    v3 place, last;
    memcpy(bites, tool->points, tool->count * sizeof *bites);
    TRY(make_bite(world, body, point, bite, &place, error));
    if (tool->count > 0) {
        TRY(place_of(world, bite - 1, &last, error));
        bite[-1].span = (struct span_state){
            .length = fmax(bite[-1].span.length - bite->span.length, v3_distance(last, place))};
    }
    const struct held_point *points = tl_shared_copy(bites, tool->count + 1, sizeof *bites);
    if (!points)
        return OUT_OF_MEMORY(error);
    REPLACE_SHARED(tool->points, points);
    tool->count++;
    tool->pose.point = tool->target.point = v3_at(point, 0);
    world->contents.tools.revision = new_revision(world);
    return TULLE_OK;
}

tulle_status tulle_move_needle(tulle_world *world, tulle_suture suture, const double point[3],
                               tulle_error *error)
{
    struct tool *tool = NULL;
    TRY(find_untied(world, suture, &tool, error));
    REQUIRE(point, error);
    TRY(tl_check_point(LABEL, "the point", point, error));
    tool->target.point = v3_at(point, 0);
    new_revision(world);
    return TULLE_OK;
}

tulle_status tulle_tie_suture(tulle_world *world, tulle_suture suture, tulle_error *error)
{
    struct tool *tool = NULL;
    TRY(tl_find_tool(world, suture.id, true, &tool, error));
    if (tool->model.has_needle)
        world->contents.tools.revision = new_revision(world);
    tool->model.has_needle = false;
    return TULLE_OK;
}

tulle_status tulle_get_suture_wrench(const tulle_world *world, tulle_suture suture,
                                     tulle_wrench *wrench, tulle_error *error)
{
    return tl_get_tool_wrench(world, suture.id, true, wrench, error);
}

tulle_status tulle_get_thread(tulle_world *world, tulle_suture suture, tulle_thread *thread,
                              tulle_error *error)
{
    struct tool *tool = NULL;
    REQUIRE(thread, error);
    TRY(tl_find_tool(world, suture.id, true, &tool, error));
    *thread = (tulle_thread){.point_count = tool->count + tool->model.has_needle};
    for (size_t i = 0; i < thread->point_count; i++) {
        v3 place = tool->pose.point;
        TRY(i < tool->count ? place_of(world, &tool->points[i], &place, error) : TULLE_OK);
        v3_put(thread->points, i, place);
        if (i + 1 < thread->point_count) {
            thread->lengths[i] = tool->points[i].span.length;
            thread->tensions[i] = tool->points[i].span.tension;
        }
    }
    return TULLE_OK;
}

tulle_status tulle_remove_suture(tulle_world *world, tulle_suture suture, tulle_error *error)
{
    return tl_remove_tool(world, suture.id, true, error);
}
