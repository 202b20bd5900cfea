/* A scene finds the tools that it has made by their tags, as it does its constraints. */
#ifndef TL_WORLD_TOOLS_TAGS_H
#define TL_WORLD_TOOLS_TAGS_H

#include <tulle/tool.h>

/* `tag` is not 0. */
void tl_tag_last_tool(tulle_world *world, size_t tag);
/* The id in its handle, or 0 where there is none. */
uint64_t tl_tagged_tool(const tulle_world *world, size_t tag);

#endif
