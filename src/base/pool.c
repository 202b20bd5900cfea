#include "base/pool.h"

#include <stdint.h>
#include <stdlib.h>

struct pool_block {
    struct pool_block *previous;
    max_align_t data[];
};

static bool fits(size_t count, size_t size)
{
    return size == 0 || count <= (SIZE_MAX - sizeof(struct pool_block)) / size;
}

static void *add_block(struct pool *pool, struct pool_block *block)
{
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    block->previous = pool->last;
    pool->last = block;
    return block->data;
}

void *tl_pool_take(struct pool *pool, size_t count, size_t size)
{
    return add_block(pool, fits(count, size) ? calloc(1, sizeof(struct pool_block) + count * size)
                                             : NULL);
}

void *tl_pool_take_unzeroed(struct pool *pool, size_t count, size_t size)
{
    return add_block(pool,
                     fits(count, size) ? malloc(sizeof(struct pool_block) + count * size) : NULL);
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
