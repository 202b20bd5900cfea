/* Passes the tools to the solver, and takes back what a step has made of them. */
#include "base/check.h"
#include "world/shared.h"
#include "world/world.h"

static v3 place_in_jaws(struct tool_pose pose, v3 offset)
{
    v3 across = v3_scale(v3_cross(pose.sine, offset), 2);
    return v3_add(v3_add(pose.point, offset),
                  v3_add(v3_scale(across, pose.cosine), v3_cross(pose.sine, across)));
}

static bool is_active(const tulle_world *world, const struct tool *tool)
{
    bool acts = tool->count >= (tool->model.is_suture && !tool->model.has_needle ? 2 : 1);
    for (size_t i = 0; acts && i < tool->count; i++) {
        struct object *body = NULL;
        acts =
            tl_find_object(world, tool->points[i].body, &body, NULL) == TULLE_OK && !body->is_away;
    }
    return acts;
}

static tulle_status list_points(const tulle_world *world, const struct tool *tool,
                                struct model_tool_point *points, tulle_error *error)
{
    for (size_t i = 0; i < tool->count; i++) {
        const struct held_point *held = &tool->points[i];
        struct object *body = NULL;
        TRY(tl_find_object(world, held->body, &body, error));
        points[i] = (struct model_tool_point){.object = body->model.id,
                                              .from = place_in_jaws(tool->pose, held->offset),
                                              .to = place_in_jaws(tool->target, held->offset),
                                              .span = held->span};
        for (int k = 0; k < 4; k++) {
            points[i].corners[k] = held->material.corners[k];
            points[i].weights[k] = held->material.weights[k];
        }
    }
    if (tool->model.has_needle)
        points[tool->count] = (struct model_tool_point){.object = points[tool->count - 1].object,
                                                        .from = tool->pose.point,
                                                        .to = tool->target.point};
    return TULLE_OK;
}

tulle_status tl_list_model_tools(tulle_world *world, tulle_error *error)
{
    const struct tool_list *tools = &world->contents.tools;
    struct model_tool *listed = TAKE(&world->model_pool, struct model_tool, tools->count);
    if (!listed)
        return OUT_OF_MEMORY(error);
    int count = 0, outcomes = 0;
    for (size_t i = 0; i < tools->count; i++) {
        const struct tool *tool = &tools->list[i];
        if (!is_active(world, tool))
            continue;
        struct model_tool_point *points =
            TAKE(&world->model_pool, struct model_tool_point, tool->count + 1);
        if (!points)
            return OUT_OF_MEMORY(error);
        TRY(list_points(world, tool, points, error));
        struct model_tool *own = &listed[count++];
        *own = tool->model;
        own->points = points;
        own->point_count = (int)tool->count + own->has_needle;
        own->first_outcome = outcomes;
        outcomes += own->point_count;
    }
    world->model.tools = (struct model_tools){tools->revision, listed, count};
    return TULLE_OK;
}

/* Each force is taken to act at the middle of its way through the step. */
static struct reaction reaction_of(const struct model_tool *tool,
                                   const struct point_outcome *outcomes)
{
    struct reaction sum = {{0, 0, 0}, {0, 0, 0}};
    if (tool->is_suture) {
        int last = tool->point_count - 1;
        return tool->has_needle ? reaction_at(tool->points[last].to, outcomes[last].force) : sum;
    }
    for (int i = 0; i < tool->point_count; i++)
        sum =
            reaction_sum(sum, reaction_at(v3_between(tool->points[i].from, tool->points[i].to, 0.5),
                                          v3_scale(outcomes[i].force, -1)));
    return sum;
}

static tulle_status keep_outcomes(tulle_world *world, const struct point_outcome *outcomes,
                                  tulle_error *error)
{
    const struct model_tool *stepped = world->model.tools.list;
    for (size_t t = 0; t < world->contents.tools.count; t++) {
        struct tool *tool = &world->contents.tools.list[t];
        tool->reaction = (struct reaction){{0, 0, 0}, {0, 0, 0}};
        if (!is_active(world, tool))
            continue;
        const struct point_outcome *own = outcomes + stepped->first_outcome;
        tool->reaction = reaction_of(stepped++, own);
        if (!tool->model.is_suture)
            continue;
        struct held_point *points = tl_shared_copy(tool->points, tool->count, sizeof *points);
        if (!points)
            return OUT_OF_MEMORY(error);
        for (size_t i = 0; i < tool->count; i++)
            points[i].span = own[i].span;
        REPLACE_SHARED(tool->points, points);
    }
    return TULLE_OK;
}

tulle_status tl_read_tools(tulle_world *world, tulle_error *error)
{
    const struct model_tools *tools = &world->model.tools;
    if (world->contents.tools.count == 0)
        return TULLE_OK;
    size_t count = 0;
    for (int i = 0; i < tools->count; i++)
        count += (size_t)tools->list[i].point_count;
    struct pool pool = {0};
    struct point_outcome *outcomes = TAKE(&pool, struct point_outcome, count);
    tulle_status status =
        outcomes ? tl_islands_read_outcomes(world->islands, &world->model, outcomes, error)
                 : OUT_OF_MEMORY(error);
    if (status == TULLE_OK)
        status = keep_outcomes(world, outcomes, error);
    tl_pool_free(&pool);
    world->model_is_current = false;
    return status;
}

void tl_finish_tool_moves(tulle_world *world)
{
    for (size_t i = 0; i < world->contents.tools.count; i++) {
        world->contents.tools.list[i].pose = world->contents.tools.list[i].target;
        world->model_is_current = false;
    }
}
