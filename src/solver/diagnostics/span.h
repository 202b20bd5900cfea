/* A span is some launches in a row, with the device's arrays before and after them. */
#ifndef TL_SOLVER_DIAGNOSTICS_SPAN_H
#define TL_SOLVER_DIAGNOSTICS_SPAN_H

#include "solver/core.h"
#include "solver/diagnostics/comparisons.h"

enum { MOST_SPAN_LAUNCHES = 24 };

struct span {
    struct pool pool;
    struct span_launch {
        enum kernel_id kernel;
        int work;
        struct launch launch;
    } launches[MOST_SPAN_LAUNCHES];
    int count;
    struct span_array {
        size_t items; /* 0 where no launch takes it */
        void *before, *after;
    } arrays[ARRAY_COUNT];
};

struct verdict {
    struct errors errors; /* `count` is 0 where the launches changed nothing */

    bool links_differ; /* an array of LINKS does, which only its readers can judge */
};

/* Launches a kernel on the device, as the whole of an empty span. Of the room for terms, which is
 * mostly empty, it keeps only the first `terms`. */
tulle_status tl_span_record(struct span *span, struct solver *solver,
                            const struct span_launch *launch, size_t terms, tulle_error *error);
bool tl_span_changes_anything(const struct span *span);
/* False where the host has changed an array in between. */
bool tl_span_leads_to(const struct span *span, const struct span *next);
tulle_status tl_span_append(struct span *span, const struct span *next, tulle_error *error);
void tl_span_clear(struct span *span);

/* Repeats the launches on the reference, and compares all that either side wrote. */
tulle_status tl_span_judge(const struct span *span, const struct solver *solver,
                           struct backend *reference, struct verdict *verdict, tulle_error *error);

#endif
