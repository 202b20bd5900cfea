/* The scenes that compare frames in which a blade advances with those in which it rests. */
#ifndef BENCH_INCISION_H
#define BENCH_INCISION_H

#include "bench/stage.h"

/* The mean of each kind of frame. Both are 0 where a run is too short to have both. */
struct incision_cost {
    double advancing_ms, resting_ms;
};

tulle_status tl_build_incision(struct stage *stage, tulle_error *error);
tulle_status tl_build_slash(struct stage *stage, tulle_error *error);
/* From the time of each frame, in order. */
struct incision_cost tl_incision_cost(const double *ms, int frames);

#endif
