/* Finds where each short span of a blade's edge bears on uncut tissue. */
#ifndef TL_SOLVER_BLADES_TOUCH_H
#define TL_SOLVER_BLADES_TOUCH_H

#include "solver/blades/blades.h"

/* In cells: a span's length, which is also the stride of the search ahead of it. */
#define SPAN_LENGTH 0.25
/* In cells: how far the edge sinks into tissue before the force reaches its limit. */
#define SLACK 0.02

struct search {
    const struct pressing *pressing;
    struct facets facets;
    struct box *boxes; /* of the patch's elements */
    int *near;         /* the elements near the present span */
    int near_count;
    v3 half; /* of that span, from its middle */
};

/* Where a span meets an element. */
struct hit {
    int element;
    double weights[4];
    double limit; /* N for each unit of toughness */
};

/* How a span bears on the tissue. */
struct touch {
    struct hit hit;
    v3 point, normal;
    double distance, advance; /* m along the normal: to the tissue, and in the step */
    double strength;          /* from 0 to 1 */
};

tulle_status tl_prepare_search(const struct pressing *pressing, struct facets facets,
                               struct pool *pool, struct search *search, tulle_error *error);

/* `load` is the force with which the whole edge pressed in the last step. */
struct touch tl_find_touch(struct search *search, const struct edge_span *span, v3 load);

#endif
