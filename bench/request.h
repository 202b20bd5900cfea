/* What `tulle bench` is asked for on its command line. */
#ifndef BENCH_REQUEST_H
#define BENCH_REQUEST_H

#include "bench/measure.h"
#include "cli/options.h"

enum { BENCH_MOST_SCENES = 32, BENCH_MOST_CHOICES = 16 };

struct choices {
    int values[BENCH_MOST_CHOICES];
    size_t count;
};

struct request {
    struct bench_scene scenes[BENCH_MOST_SCENES];
    size_t scene_count;
    struct choices sizes, substeps;
    struct trial shared; /* what all trials have in common */
    const char *json_path, *old_path, *trace_path;
    bool prints_json; /* in place of the tables */
    bool tune;
};

extern const struct command_option tl_bench_options[];
extern const struct value_kind tl_bench_scene_value;

struct request tl_bench_default_request(void);

/* `names` ends with NULL, and may be empty. Prints the cause of a refusal. */
bool tl_bench_choose_scenes(struct request *request, const char *const *names);

/* In vertices along a metre, for one of a request's `sizes`; 0 for a file. */
uint32_t tl_bench_size(const struct bench_scene *scene, int choice);

#endif
