/* The world's list of tools: adding, finding and removing them, and following their bodies. */
#include "world/tools/tools.h"

#include "base/check.h"
#include "world/shared.h"
#include "world/tools/tags.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

tulle_status tl_tools_copy(const struct tool_list *from, struct tool_list *to, tulle_error *error)
{
    *to = (struct tool_list){.revision = from->revision};
    to->list = tl_make_room(NULL, &to->room, from->count, sizeof *to->list);
    if (!to->list)
        return OUT_OF_MEMORY(error);
    for (; to->count < from->count; to->count++) {
        to->list[to->count] = from->list[to->count];
        tl_shared_keep(to->list[to->count].points);
    }
    return TULLE_OK;
}

void tl_tools_free(struct tool_list *tools)
{
    for (size_t i = 0; i < tools->count; i++)
        tl_shared_drop(tools->list[i].points);
    free(tools->list);
    *tools = (struct tool_list){0};
}

tulle_status tl_add_tool(tulle_world *world, struct tool tool, uint64_t *id, tulle_error *error)
{
    struct tool_list *tools = &world->contents.tools;
    struct tool *list = tl_make_room(tools->list, &tools->room, tools->count + 1, sizeof *list);
    if (!list)
        return OUT_OF_MEMORY(error);
    tools->list = list;
    tool.points = tl_shared_copy(tool.points, tool.count, sizeof *tool.points);
    if (!tool.points)
        return OUT_OF_MEMORY(error);
    tool.target = tool.pose;
    *id = tool.id = tools->revision = new_revision(world);
    list[tools->count++] = tool;
    return TULLE_OK;
}

tulle_status tl_find_tool(const tulle_world *world, uint64_t id, bool is_suture, struct tool **tool,
                          tulle_error *error)
{
    REQUIRE(world, error);
    const struct tool_list *tools = &world->contents.tools;
    for (size_t i = 0; i < tools->count; i++) {
        *tool = &tools->list[i];
        if ((*tool)->id == id && (*tool)->model.is_suture == is_suture)
            return TULLE_OK;
    }
    return FAIL(error, TULLE_STALE_HANDLE,
                "no %s has the handle {%llu}: it was removed, or never existed",
                is_suture ? "suture" : "grasp", (unsigned long long)id);
}

tulle_status tl_remove_tool(tulle_world *world, uint64_t id, bool is_suture, tulle_error *error)
{
    struct tool *gone = NULL;
    TRY(tl_find_tool(world, id, is_suture, &gone, error));
    struct tool_list *tools = &world->contents.tools;
    tl_shared_drop(gone->points);
    memmove(gone, gone + 1, (--tools->count - (size_t)(gone - tools->list)) * sizeof *gone);
    tools->revision = new_revision(world);
    return TULLE_OK;
}

tulle_status tl_get_tool_wrench(const tulle_world *world, uint64_t id, bool is_suture,
                                tulle_wrench *wrench, tulle_error *error)
{
    struct tool *tool = NULL;
    REQUIRE(wrench, error);
    TRY(tl_find_tool(world, id, is_suture, &tool, error));
    *wrench = wrench_about(tool->reaction, tool->pose.point);
    return TULLE_OK;
}

void tl_tag_last_tool(tulle_world *world, size_t tag)
{
    world->contents.tools.list[world->contents.tools.count - 1].tag = tag;
}

uint64_t tl_tagged_tool(const tulle_world *world, size_t tag)
{
    const struct tool_list *tools = &world->contents.tools;
    for (size_t i = 0; i < tools->count; i++)
        if (tools->list[i].tag == tag)
            return tools->list[i].id;
    return 0;
}

void tl_tools_adopt(tulle_world *world, struct tool_list *edited)
{
    if (edited->count == 0)
        return;
    tl_tools_free(&world->contents.tools);
    world->contents.tools = *edited;
    world->contents.tools.revision = new_revision(world);
    *edited = (struct tool_list){0};
}

/* Thread that comes free of a bite joins the span before. False where memory ran out. */
static bool follow_tool(struct tool *tool, tulle_object body, struct topology_change *change)
{
    struct held_point *points = tl_shared_new(tool->count, sizeof *points);
    if (!points)
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < tool->count; i++) {
        struct held_point point = tool->points[i];
        if (point.body.generation != body.generation ||
            (change && tl_follow_point(change, &point.material) && !point.material.is_lost))
            points[kept++] = point;
        else if (kept > 0)
            points[kept - 1].span.length += point.span.length;
    }
    REPLACE_SHARED(tool->points, points);
    tool->count = kept;
    return true;
}

tulle_status tl_follow_tools(const tulle_world *world, tulle_object body,
                             struct topology_change *change, struct tool_list *edited,
                             tulle_error *error)
{
    TRY(tl_tools_copy(&world->contents.tools, edited, error));
    for (size_t i = 0; i < edited->count; i++)
        if (!follow_tool(&edited->list[i], body, change))
            return OUT_OF_MEMORY(error);
    return TULLE_OK;
}

tulle_status tl_release_body(tulle_world *world, tulle_object body, tulle_error *error)
{
    struct tool_list edited;
    tulle_status status = tl_follow_tools(world, body, NULL, &edited, error);
    if (status == TULLE_OK)
        tl_tools_adopt(world, &edited);
    tl_tools_free(&edited);
    return status;
}
