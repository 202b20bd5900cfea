/* The world's grasps and sutures. The solver keeps nothing of them from step to step. */
#ifndef TL_WORLD_TOOLS_TOOLS_H
#define TL_WORLD_TOOLS_TOOLS_H

#include "base/files/sections.h"
#include "world/cutting/material_point.h"
#include "world/object.h"

#include <tulle/tool.h>

/* A point that a grasp holds, or a suture's bite. */
struct held_point {
    tulle_object body;
    struct material_point material;
    v3 offset;              /* m: from a grasp's centre, as it closed */
    struct span_state span; /* of a suture, to the next bite or the needle */
};

/* Of a grasp's jaws, or a suture's needle. */
struct tool_pose {
    v3 point;
    v3 sine;       /* the x, y and z of a unit quaternion; all 0 for no turn */
    double cosine; /* its w */
};

struct tool {
    uint64_t id;
    size_t tag; /* as in world/constraints/tags.h */
    /* Its points are set only in the model's copy. */
    struct model_tool model;
    const struct held_point *points; /* a shared block */
    size_t count;
    struct tool_pose pose, target; /* now, and after the next step */
    struct reaction reaction;
};

/* All zeros is an empty list. */
struct tool_list {
    struct tool *list;
    size_t count, room;
    uint64_t revision;
};

/* tools.c */

/* Where this fails, `to` is left empty. */
tulle_status tl_tools_copy(const struct tool_list *from, struct tool_list *to, tulle_error *error);
void tl_tools_free(struct tool_list *tools);

/* Copies the tool's points, and gives it an id. */
tulle_status tl_add_tool(tulle_world *world, struct tool tool, uint64_t *id, tulle_error *error);
tulle_status tl_find_tool(const tulle_world *world, uint64_t id, bool is_suture, struct tool **tool,
                          tulle_error *error);
tulle_status tl_remove_tool(tulle_world *world, uint64_t id, bool is_suture, tulle_error *error);
tulle_status tl_get_tool_wrench(const tulle_world *world, uint64_t id, bool is_suture,
                                tulle_wrench *wrench, tulle_error *error);

/* Makes `edited` the world's list. The caller still frees it. */
void tl_tools_adopt(tulle_world *world, struct tool_list *edited);
/* A copy of the world's list with a body's points carried through a change of its topology, or
 * without them where `change` is NULL. The caller frees it, even after a failure. */
tulle_status tl_follow_tools(const tulle_world *world, tulle_object body,
                             struct topology_change *change, struct tool_list *edited,
                             tulle_error *error);
/* Ends all points in a body that is to be removed. */
tulle_status tl_release_body(tulle_world *world, tulle_object body, tulle_error *error);

/* stepping.c */

tulle_status tl_list_model_tools(tulle_world *world, tulle_error *error);
/* Straight after the islands' step: takes the threads' state and the tools' reactions. */
tulle_status tl_read_tools(tulle_world *world, tulle_error *error);
/* After a step: each tool is where it was moved to. */
void tl_finish_tool_moves(tulle_world *world);

/* locate.c */

struct located {
    struct material_point material;
    v3 place;
    const double *positions; /* of all the body's vertices, in the pool */
};

/* The body's nearest material to a point, where it is now. */
tulle_status tl_locate(tulle_world *world, const struct object *body, v3 point, struct pool *pool,
                       struct located *found, tulle_error *error);

/* persist/checkpoint_tools.c */

tulle_status tl_store_tools(const tulle_world *world, struct section_writer *writer,
                            tulle_error *error);
tulle_status tl_load_tools(tulle_world *world, const struct sections *sections, tulle_error *error);

#endif
