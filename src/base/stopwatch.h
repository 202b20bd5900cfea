/* The time on a clock that never jumps, from an arbitrary start. */
#ifndef TL_STOPWATCH_H
#define TL_STOPWATCH_H

#include <stdint.h>
#include <time.h>

static inline uint64_t nanoseconds_now(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline double seconds_now(void)
{
    return 1e-9 * (double)nanoseconds_now();
}

#endif
