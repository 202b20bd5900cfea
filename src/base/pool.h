/* Allocations that are freed together, so that a function with many needs one way out. */
#ifndef TL_POOL_H
#define TL_POOL_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty pool. */
struct pool {
    struct pool_block *last;
    bool failed; /* some allocation returned NULL */
};

/* Zeroed memory, not NULL for a count of 0. NULL where memory ran out. */
void *tl_pool_take(struct pool *pool, size_t count, size_t size);
/* The same for a long list that the caller fills at once. */
void *tl_pool_take_unzeroed(struct pool *pool, size_t count, size_t size);
/* Gives all that `from` holds to `pool`, and leaves `from` empty. */
void tl_pool_adopt(struct pool *pool, struct pool *from);
void tl_pool_free(struct pool *pool);

#define TAKE(pool, type, count) ((type *)tl_pool_take(pool, count, sizeof(type)))
#define TAKE_UNZEROED(pool, type, count) ((type *)tl_pool_take_unzeroed(pool, count, sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
