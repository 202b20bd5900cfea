/* A scene's grasps and sutures, which keys move. */
#ifndef TL_SCENE_TOOLS_TOOLS_H
#define TL_SCENE_TOOLS_TOOLS_H

#include "scene/spec.h"

#include <tulle/wrench.h>

/* Call once the spec has its objects. */
tulle_status tl_read_tool_specs(const struct node *list, struct scene_spec *spec);

/* Before the step from `frame`: starts, moves, ties and ends them. */
tulle_status tl_dispatch_tools(tulle_world *world, const struct scene_spec *spec, uint32_t frame,
                               tulle_error *error);

/* s: the last time at which any starts, ends, is tied or has a key. */
double tl_end_of_tools(const struct scene_spec *spec);

/* Returns the tool's name, or NULL where it is not in the world now. */
const char *tl_scene_tool_wrench(const tulle_world *world, const struct scene_spec *spec,
                                 size_t index, tulle_wrench *wrench);

#endif
