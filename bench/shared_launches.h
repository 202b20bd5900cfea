/* Islands and ensembles share their launches, which validation makes one by one. */
#ifndef BENCH_SHARED_LAUNCHES_H
#define BENCH_SHARED_LAUNCHES_H

#include "bench/stage.h"

/* Steps two copies of a built-in scene together. They agree if both give `digest`, which is the
 * scene's when it runs alone. */
tulle_status tl_compare_shared_launches(const struct bench_scene *scene, tulle_world_def def,
                                        uint32_t frames, uint64_t digest, bool *agrees,
                                        tulle_error *error);

#endif
