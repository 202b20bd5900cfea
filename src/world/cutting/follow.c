/* Carries all that names a body's vertices through a change of its topology. */
#include "world/cutting/cutting.h"

#include <string.h>

static tulle_status follow_constraints(tulle_world *world, tulle_object body,
                                       struct topology_change *change,
                                       struct constraint_list *edited, tulle_error *error)
{
    TRY(tl_constraints_copy(&world->contents.constraints, edited, error));
    for (size_t i = 0; i < edited->count; i++)
        TRY(tl_follow_attachments(world, body, change, &edited->list[i], error));
    tl_drop_empty_constraints(edited);
    return TULLE_OK;
}

/* A tie that passes to another vertex grows by the way there. Returns how many remain. */
static size_t follow_ties(const struct contents *contents, struct topology_change *change,
                          struct model_tie *ties)
{
    size_t kept = 0;
    for (size_t i = 0; i < contents->tie_count; i++) {
        struct model_tie tie = contents->ties[i];
        bool holds = true;
        for (int end = 0; end < 2; end++) {
            uint32_t vertex = (uint32_t)tie.vertices[end];
            if (tie.objects[end] != change->before->id)
                continue;
            v3 old = v3_at(change->before->mesh.positions, vertex);
            holds = holds && tl_follow_vertex(change, &vertex);
            tie.length += holds && (size_t)tie.vertices[end] >= change->common
                              ? v3_distance(old, v3_at(change->after->mesh.positions, vertex))
                              : 0;
            tie.vertices[end] = (int)vertex;
        }
        if (holds && (tie.objects[0] != tie.objects[1] || tie.vertices[0] != tie.vertices[1]))
            ties[kept++] = tie;
    }
    return kept;
}

static tulle_status follow_exclusions(tulle_world *world, const struct topology_change *change,
                                      tulle_error *error)
{
    const struct model_object *after = change->after;
    size_t original = (size_t)after->original_count, count = (size_t)after->mesh.vertex_count;
    size_t added = change->common < original ? 0 : count - change->common;
    return tl_exclusions_inherit(
        world, change->before->id, change->common,
        added > 0 ? after->vertex_parents + (change->common - original) : NULL, added, error);
}

static tulle_status follow(tulle_world *world, tulle_object body, struct topology_change *change,
                           struct constraint_list *constraints, struct tool_list *tools,
                           tulle_error *error)
{
    struct contents *contents = &world->contents;
    TRY(follow_constraints(world, body, change, constraints, error));
    TRY(tl_follow_tools(world, body, change, tools, error));
    struct model_tie *ties = TAKE(&change->pool, struct model_tie, contents->tie_count);
    size_t tie_count = ties ? follow_ties(contents, change, ties) : 0;
    if (!ties || change->pool.failed)
        return OUT_OF_MEMORY(error);
    /* This is the first change to the world, and the last call that can fail. */
    TRY(follow_exclusions(world, change, error));
    tl_constraints_adopt(world, constraints);
    tl_tools_adopt(world, tools);
    if (tie_count > 0)
        memcpy(contents->ties, ties, tie_count * sizeof *ties);
    contents->tie_count = tie_count;
    contents->tie_revision = new_revision(world);
    return TULLE_OK;
}

tulle_status tl_follow_topology(tulle_world *world, const struct object *before,
                                const struct object *after, size_t common, tulle_error *error)
{
    struct topology_change change = {
        .before = &before->model, .after = &after->model, .common = common};
    struct constraint_list constraints = {0};
    struct tool_list tools = {0};
    tulle_status status = follow(world, before->handle, &change, &constraints, &tools, error);
    tl_tools_free(&tools);
    tl_constraints_free(&constraints);
    tl_pool_free(&change.pool);
    return status;
}
