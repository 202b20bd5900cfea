/* A blade's edge in short spans, and the ribbons that those sweep through a moving body. */
#ifndef TL_SOLVER_CUTTING_RIBBONS_H
#define TL_SOLVER_CUTTING_RIBBONS_H

#include "solver/cutting/patch.h"

/* The cosine of the turn of the wound's normal, between two passes, that ends a stroke. */
#define SHARP_TURN 0.5

/* A blade at two times, in the world. Each point moves straight between them. */
struct blade_travel {
    size_t count;
    const v3 *from, *to; /* the edge */
    const v3 *back;      /* at the second time; NULL for a wire */
};

/* A part of one segment of the edge. */
struct edge_span {
    size_t segment;
    v3 from[2], to[2];
    v3 outward; /* a unit vector in the flat, across the edge; 0 for a wire */
};

struct ribbon {
    struct edge_span span;
    v3 travel; /* through the tissue around it */
    v3 normal;
    bool joins_last, joins_next; /* in the list, with no gap and no fold between them */
    double width, margins[2];    /* m: as in `sweep_ribbon`; a margin is at most a cell */
};

struct ribbons {
    struct ribbon *list; /* of the spans that cut */
    int count;
    double most_travel, most_across; /* m through the tissue: of any span, and across its length */
    v3 heading;                      /* the mean direction of the latter */
    v3 course;                       /* and that of the former */
    v3 *normals;                     /* the mean for each segment, or 0 */
    bool turns;                      /* too sharply for one stroke, since the last pass */
};

struct box tl_travel_box(const struct blade_travel *travel);

/* Divides what of the edge may pass through the box into spans of at most `length`. */
tulle_status tl_divide_edge(const struct blade_travel *travel, struct box box, double length,
                            struct pool *pool, struct edge_span **spans, int *count,
                            tulle_error *error);

/* `last_normals` and `last_heading` are the last pass's. The normals may be NULL. */
tulle_status tl_find_ribbons(const struct tissue *tissue, const struct patch *patch,
                             const struct blade_travel *travel, const v3 *last_normals,
                             v3 last_heading, struct pool *pool, struct ribbons *ribbons,
                             tulle_error *error);

static inline v3 span_middle(const v3 ends[2])
{
    return v3_between(ends[0], ends[1], 0.5);
}

/* The part of a vector that lies across a span, as that is at the second time. */
static inline v3 across_span(const struct edge_span *span, v3 vector)
{
    v3 along = v3_unit(v3_sub(span->to[1], span->to[0]));
    return v3_sub(vector, v3_scale(along, v3_dot(vector, along)));
}

#endif
