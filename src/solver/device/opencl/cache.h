/* Compiled programs, kept in $TULLE_CACHE, $XDG_CACHE_HOME/tulle or ~/.cache/tulle. The cache only
 * saves time, so nothing here fails: an entry that cannot be read or written is a miss. */
#ifndef TL_SOLVER_DEVICE_OPENCL_CACHE_H
#define TL_SOLVER_DEVICE_OPENCL_CACHE_H

#include "base/pool.h"

#include <limits.h>
#include <tulle/device.h>

struct cache_key {
    uint64_t high, low;
};

struct cache_key tl_cache_key(const tulle_device_info *device, const char *options,
                              const char *source);
/* NULL for a miss. */
const unsigned char *tl_cache_load(struct pool *pool, struct cache_key key, size_t *size);
void tl_cache_store(struct cache_key key, const unsigned char *binary, size_t size);

/* Claims the compiling of an entry against other processes, until it is released or this one ends.
 * False only where another has the claim, and this one does not wait. */
bool tl_cache_claim(struct cache_key key, bool waits, int *claim);
void tl_cache_release(int claim);

/* For the folder's other files. Both return whether they could, and a write is whole or absent. */
bool tl_cache_path(struct cache_key key, const char *ending, char path[PATH_MAX]);
bool tl_cache_write(struct cache_key key, const char *ending, const void *head, size_t head_size,
                    const void *body, size_t size);

#endif
