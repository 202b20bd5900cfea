/* The built-in scenes, made through the public API. */
#ifndef BENCH_SCENES_H
#define BENCH_SCENES_H

#include "bench/stage.h"

enum { BENCH_SCENE_COUNT = 12, BENCH_LEAST_SIZE = 24, BENCH_MOST_SIZE = 1024 };

extern const struct bench_scene tl_bench_scenes[BENCH_SCENE_COUNT];

/* NULL where there is none of that name. */
const struct bench_scene *tl_bench_find_scene(const char *name);

/* dance.c */
tulle_status tl_build_dress(struct stage *stage, tulle_error *error);
tulle_status tl_build_dance(struct stage *stage, tulle_error *error);
tulle_status tl_build_walk(struct stage *stage, tulle_error *error);

/* crowd.c */
tulle_status tl_build_crowd(struct stage *stage, tulle_error *error);
tulle_status tl_build_cloak(struct stage *stage, tulle_error *error);

#endif
