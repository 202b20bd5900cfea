/* Union-find over particles, run by any number of work-items at once, without locks.
 *
 * A particle's parent is a lower index in its set, or itself. Parents only decrease, by atomic
 * minimum, so every root ends as its set's lowest index, whatever the order of the unions. */
#ifndef TL_KERNELS_COLLISION_UNION_FIND_H
#define TL_KERNELS_COLLISION_UNION_FIND_H

#include "kernels/launch/work.h"

/* It halves the path on the way. */
INLINE int set_root(GLOBAL int *parents, int stride, int particle)
{
    for (;;) {
        int parent = atomic_or(parents + (size_t)particle * stride, 0);
        int above = atomic_or(parents + (size_t)parent * stride, 0);
        if (above == parent)
            return parent;
        atomic_min(parents + (size_t)particle * stride, above);
        particle = above;
    }
}

/* Where another item has just given a root a parent, this takes over the union with that parent. */
INLINE void join_two(GLOBAL int *parents, int stride, int one, int other)
{
    while (one != other) {
        int first = set_root(parents, stride, one), second = set_root(parents, stride, other);
        int high = max(first, second);
        one = min(first, second);
        other = atomic_min(parents + (size_t)high * stride, one);
        other = other == high ? one : other;
    }
}

INLINE void join_sets(GLOBAL int *parents, int stride, GLOBAL const int *particles, int count)
{
    for (int k = 1; k < count; k++)
        join_two(parents, stride, particles[0], particles[k]);
}

#endif
