#include "scene/tools/tools.h"

#include "base/motion.h"
#include "scene/keys/values.h"
#include "scene/timeline/events.h"
#include "scene/timeline/keyframes.h"
#include "world/tools/tags.h"

#include <string.h>

#define COMMON_KEYS "type", "name", "object", "start", "end", "keys", "pivot", "stiffness"

enum { GRASP, SUTURE };

struct bite_spec {
    const struct object_spec *body;
    double point[3];
};

struct tool_spec {
    int type;
    const char *name;
    double start, end, tie; /* s */
    /* A grasp has one. The keys move the last, as the jaws' centre or the needle. */
    struct bite_spec bites[TULLE_MAX_BITES];
    size_t bite_count;
    tulle_grasp_def grasp;
    tulle_suture_def suture;
    tulle_motion motion;
};

static tulle_status read_number(const struct node *node, const char *key, double least, double most,
                                double *number)
{
    struct node member = member_of(node, key);
    return tl_node_number(&member, least, most, number);
}

static tulle_status read_bite(const struct node *node, const struct scene_spec *spec,
                              struct bite_spec *bite)
{
    TRY(tl_find_named_body(node, spec, &bite->body));
    return tl_require_vector(node, "point", bite->point);
}

static tulle_status read_grasp(const struct node *node, const struct scene_spec *spec,
                               struct tool_spec *tool)
{
    TRY(tl_check_keys(node, KEYS(COMMON_KEYS, "point", "radius"), NULL));
    tool->grasp = tulle_default_grasp_def();
    tool->bite_count = 1;
    TRY(read_bite(node, spec, tool->bites));
    TRY(read_number(node, "radius", SMALLEST_LENGTH, 1e6, &tool->grasp.radius));
    return read_number(node, "stiffness", 1e-6, 1e9, &tool->grasp.stiffness);
}

static tulle_status read_suture(const struct node *node, const struct scene_spec *spec,
                                struct tool_spec *tool)
{
    TRY(tl_check_keys(node, KEYS(COMMON_KEYS, "bites", "length", "friction", "grip", "hold", "tie"),
                      NULL));
    struct node bites = member_of(node, "bites");
    TRY(tl_node_list(&bites, &tool->bite_count));
    if (tool->bite_count == 0 || tool->bite_count > TULLE_MAX_BITES)
        return EXPECTED(&bites, "a list of 1 to %d points", TULLE_MAX_BITES);
    for (size_t i = 0; i < tool->bite_count; i++) {
        struct node bite = item_of(&bites, i);
        if (json_is_object(bite.json)) {
            TRY(tl_check_keys(&bite, KEYS("object", "point"), NULL));
            TRY(read_bite(&bite, spec, &tool->bites[i]));
        } else {
            TRY(tl_find_named_body(node, spec, &tool->bites[i].body));
            TRY(tl_node_vector(&bite, tool->bites[i].point));
        }
    }
    tulle_suture_def *def = &tool->suture;
    *def = tulle_default_suture_def();
    TRY(read_number(node, "length", 0, 1e6, &def->length));
    TRY(read_number(node, "stiffness", 1e-3, 1e6, &def->stiffness));
    TRY(read_number(node, "friction", 0, 10, &def->friction));
    TRY(read_number(node, "grip", 0, 1e6, &def->grip));
    TRY(read_number(node, "hold", 0, LARGEST_NUMBER, &def->hold));
    return read_number(node, "tie", tool->start, LARGEST_NUMBER, &tool->tie);
}

static tulle_status read_name(const struct node *node, const struct scene_spec *spec,
                              struct tool_spec *tool)
{
    struct node name = member_of(node, "name");
    const char *given = json_string_value(name.json);
    if (name.json && (!given || !*given))
        return EXPECTED(&name, "a name");
    tool->name =
        given ? tl_print(spec->pool, "%s", given) : tl_print(spec->pool, "tools[%zu]", node->index);
    if (!tool->name)
        return OUT_OF_MEMORY(node->document->error);
    bool is_taken = false;
    for (size_t i = 0; i < spec->object_count; i++)
        is_taken |= strcmp(spec->objects[i].shown.name, tool->name) == 0;
    for (const struct tool_spec *other = spec->tools; other < tool; other++)
        is_taken |= strcmp(other->name, tool->name) == 0;
    return is_taken
               ? REFUSE_AT(&name, "\"%s\" is already the name of an object or a tool", tool->name)
               : TULLE_OK;
}

static tulle_status read_tool(const struct node *node, const struct scene_spec *spec,
                              struct tool_spec *tool)
{
    struct node type = member_of(node, "type");
    if (!type.json)
        return EXPECTED(&type, "\"grasp\" or \"suture\"");
    TRY(tl_node_choice(&type, KEYS("grasp", "suture"), &tool->type));
    tool->end = tool->tie = INFINITY;
    TRY(read_number(node, "start", 0, LARGEST_NUMBER, &tool->start));
    TRY(read_number(node, "end", tool->start, LARGEST_NUMBER, &tool->end));
    TRY((tool->type == GRASP ? read_grasp : read_suture)(node, spec, tool));
    TRY(read_name(node, spec, tool));
    memcpy(tool->motion.pivot, tool->bites[tool->bite_count - 1].point, sizeof tool->motion.pivot);
    return tl_read_motion(node, &tool->motion);
}

tulle_status tl_read_tool_specs(const struct node *list, struct scene_spec *spec)
{
    TRY(tl_node_list(list, &spec->tool_count));
    spec->tools = TAKE(list->document->pool, struct tool_spec, spec->tool_count);
    if (!spec->tools)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < spec->tool_count; i++) {
        struct node item = item_of(list, i);
        TRY(read_tool(&item, spec, &spec->tools[i]));
    }
    return TULLE_OK;
}

static tulle_status begin(tulle_world *world, const struct tool_spec *tool, size_t tag,
                          tulle_error *error)
{
    tulle_grasp_def grasp = tool->grasp;
    tulle_suture_def def = tool->suture;
    tulle_suture suture = {0};
    grasp.body = def.body = tool->bites->body->shown.handle;
    memcpy(grasp.point, tool->bites->point, sizeof grasp.point);
    memcpy(def.point, tool->bites->point, sizeof def.point);
    TRY(tool->type == GRASP ? tulle_add_grasp(world, &grasp, &(tulle_grasp){0}, error)
                            : tulle_add_suture(world, &def, &suture, error));
    tl_tag_last_tool(world, tag);
    for (size_t i = 1; i < tool->bite_count; i++)
        TRY(tulle_add_bite(world, suture, tool->bites[i].body->shown.handle, tool->bites[i].point,
                           error));
    return TULLE_OK;
}

static tulle_status dispatch(tulle_world *world, const struct scene_spec *spec, size_t index,
                             uint32_t frame, tulle_error *error)
{
    const struct tool_spec *tool = &spec->tools[index];
    uint64_t id = tl_tagged_tool(world, index + 1);
    bool starts = frame == tl_frame_of_event(spec, tool->start),
         has_ended = frame >= tl_frame_of_event(spec, tool->end);
    if (id && (starts || has_ended)) /* a step that failed may have made it already */
        TRY(tool->type == GRASP ? tulle_remove_grasp(world, (tulle_grasp){id}, error)
                                : tulle_remove_suture(world, (tulle_suture){id}, error));
    TRY(starts && !has_ended ? begin(world, tool, index + 1, error) : TULLE_OK);
    id = tl_tagged_tool(world, index + 1);
    if (id == 0)
        return TULLE_OK;
    if (frame >= tl_frame_of_event(spec, tool->tie))
        return tulle_tie_suture(world, (tulle_suture){id}, error);
    struct affine keys = tl_transform_at(&tool->motion, (frame + 1.0) / spec->fps);
    double point[3];
    v3_put(point, 0, affine_point(&keys, v3_at(tool->bites[tool->bite_count - 1].point, 0)));
    struct stance stance = tl_stance_of(&keys);
    return tool->type == GRASP
               ? tulle_move_grasp(world, (tulle_grasp){id}, point, stance.rotation, error)
               : tulle_move_needle(world, (tulle_suture){id}, point, error);
}

tulle_status tl_dispatch_tools(tulle_world *world, const struct scene_spec *spec, uint32_t frame,
                               tulle_error *error)
{
    for (size_t i = 0; i < spec->tool_count; i++) {
        tulle_error cause = {""};
        tulle_status status = dispatch(world, spec, i, frame, &cause);
        /* The caller may have removed an object from the world. */
        if (status != TULLE_OK && status != TULLE_STALE_HANDLE)
            return FAIL(error, status, "%s: tools[%zu]: %s", spec->path, i, cause.message);
    }
    return TULLE_OK;
}

double tl_end_of_tools(const struct scene_spec *spec)
{
    double end = 0;
    for (size_t i = 0; i < spec->tool_count; i++) {
        const struct tool_spec *tool = &spec->tools[i];
        end = fmax(end, isfinite(tool->end) ? tool->end : tool->start);
        end = fmax(end, isfinite(tool->tie) ? tool->tie : end_of_motion(&tool->motion));
    }
    return end;
}

const char *tl_scene_tool_wrench(const tulle_world *world, const struct scene_spec *spec,
                                 size_t index, tulle_wrench *wrench)
{
    uint64_t id = tl_tagged_tool(world, index + 1);
    tulle_status status = spec->tools[index].type == GRASP
                              ? tulle_get_grasp_wrench(world, (tulle_grasp){id}, wrench, NULL)
                              : tulle_get_suture_wrench(world, (tulle_suture){id}, wrench, NULL);
    return status == TULLE_OK ? spec->tools[index].name : NULL;
}
