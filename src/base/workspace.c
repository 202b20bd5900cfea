#include "base/workspace.h"

#include <stdint.h>
#include <stdlib.h>

void *tl_workspace_take(struct workspace *workspace, size_t count, size_t size)
{
    const size_t unit = _Alignof(max_align_t);
    size_t first = workspace->used;
    if (size > 0 && count > SIZE_MAX / 4 / size)
        return NULL;
    size_t end = first + (count * size + unit - 1) / unit * unit;
    void *list = end < workspace->room ? workspace->block + first
                                       : tl_pool_take_unzeroed(&workspace->overflow, count, size);
    workspace->used = list ? end : first;
    return list;
}

void tl_workspace_reset(struct workspace *workspace)
{
    tl_pool_free(&workspace->overflow);
    if (workspace->used > workspace->room) {
        size_t room = workspace->used + workspace->used / 4;
        free(workspace->block);
        workspace->block = malloc(room);
        workspace->room = workspace->block ? room : 0;
    }
    workspace->used = 0;
}

void tl_workspace_free(struct workspace *workspace)
{
    tl_pool_free(&workspace->overflow);
    free(workspace->block);
    *workspace = (struct workspace){0};
}
