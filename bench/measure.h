/* Measuring one scene at one size. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "bench/stage.h"
#include "bench/timing.h"
#include "bench/trace.h"

enum { BENCH_MOST_KERNELS = 256, BENCH_MOST_RUNS = 100, BENCH_REPEATS = 15 };

struct trial {
    const struct bench_scene *scene;
    uint32_t size; /* 0 for a file */
    int substeps;  /* a frame; 0 for the scene's own */
    int frames;    /* 0 for the scene's own */
    int runs;
    tulle_world_def world;
    const char *replayed; /* a kernel's name, or NULL */
    struct trace *trace;  /* or NULL */
};

/* Times and counts are means over the frames, unless they say otherwise. */
struct kernel_result {
    char name[64];
    double ms, launches, work_groups, bytes;
    bool is_sparse;
};

/* Of the replayed launches of a kernel together, over BENCH_REPEATS repeats of each. */
struct replay_result {
    struct summary ms;
    int frame; /* the last that is replayed */
    size_t launches;
    double bytes;
    bool is_sparse;
};

struct trial_result {
    int frames;
    size_t vertices, triangles;
    struct summary ms;                                  /* over the runs */
    double setup_ms, median_frame_ms, slowest_frame_ms; /* medians over the runs */
    size_t tets;                                        /* 0 where nothing is cut */
    double cut_ms; /* one cut, with repacking and the new surface; the median over the runs */
    double advancing_ms, resting_ms; /* a blade's frames, likewise; or 0 */
    struct summary advance_ratio;    /* of the two, over the runs */
    double substeps, replays, launches, host_waits;
    int implicit_frames, frames_over_tolerance;
    double iterations;
    double residual;            /* the worst frame's */
    double strain, own_stretch; /* the worst frame's, as fractions */
    uint32_t crossings;         /* likewise */
    double contact_share;       /* of the kernels' time, as a fraction */
    uint64_t digest;            /* of the last frame's results */
    size_t kernel_count;
    struct kernel_result kernels[BENCH_MOST_KERNELS]; /* those that ran, the slowest first */
    struct replay_result replay;
};

/* profile.c: one run with profiling, for the counts, the quality and the kernels. */
tulle_status tl_bench_profile(const struct trial *trial, const struct stage *stage,
                              struct trial_result *result, tulle_error *error);

/* The replay of a kernel in the next frames, and in the cut where there is one. */
tulle_status tl_bench_replay(const struct stage *stage, const char *kernel, int frames,
                             struct replay_result *replay, tulle_error *error);

/* The runs against the clock, which set only the wall times. */
tulle_status tl_bench_time(const struct trial *trial, struct trial_result *result,
                           tulle_error *error);

/* Both, since profiling slows the launches. Its run comes first, and so compiles the kernels. */
tulle_status tl_bench_measure(const struct trial *trial, struct trial_result *result,
                              tulle_error *error);

#endif
