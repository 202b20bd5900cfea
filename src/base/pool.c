#include "base/pool.h"

#include <stdint.h>
#include <stdlib.h>

struct pool_block {
    struct pool_block *previous;
    max_align_t data[];
};

void *tl_pool_take(struct pool *pool, size_t count, size_t size)
{
    bool fits = size == 0 || count <= (SIZE_MAX - sizeof(struct pool_block)) / size;
    struct pool_block *block = fits ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    block->previous = pool->last;
    pool->last = block;
    return block->data;
}

void tl_pool_adopt(struct pool *pool, struct pool *from)
{
    while (from->last) {
        struct pool_block *block = from->last;
        from->last = block->previous;
        block->previous = pool->last;
        pool->last = block;
    }
}

void tl_pool_free(struct pool *pool)
{
    while (pool->last) {
        struct pool_block *previous = pool->last->previous;
        free(pool->last);
        pool->last = previous;
    }
    pool->failed = false;
}
