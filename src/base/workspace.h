/* Memory for the long lists of a job that recurs. It is kept from one round to the next, since an
 * allocator would give it back to the system, and new pages cost more than filling them. */
#ifndef TL_BASE_WORKSPACE_H
#define TL_BASE_WORKSPACE_H

#include "base/pool.h"

/* All zeros is an empty one. */
struct workspace {
    char *block;
    size_t room;
    size_t used;          /* bytes in this round, with those of `overflow` */
    struct pool overflow; /* what did not fit in the block */
};

/* Not zeroed, and not NULL for a count of 0. NULL where memory ran out. */
void *tl_workspace_take(struct workspace *workspace, size_t count, size_t size);
/* Ends a round, and all that was taken in it. The block grows to hold another such round. */
void tl_workspace_reset(struct workspace *workspace);
void tl_workspace_free(struct workspace *workspace);

#define BORROW(workspace, type, count) ((type *)tl_workspace_take(workspace, count, sizeof(type)))

#endif
