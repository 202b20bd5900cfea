/* Polylines in a panel's plane, where z is 0. */
#ifndef TL_POLYLINE_H
#define TL_POLYLINE_H

#include "base/box.h"
#include "base/pool.h"

#include <tulle/pattern.h>

struct polyline {
    int count; /* of points; at least 2 */
    v3 *points;
    double *along; /* m from the start to each */
};

static inline v3 flat_at(const double *numbers, size_t index)
{
    return (v3){numbers[2 * index], numbers[2 * index + 1], 0};
}

/* Twice the area of a, b, c; positive where they run anticlockwise. */
static inline double flat_turn(v3 a, v3 b, v3 c)
{
    return v3_cross(v3_sub(b, a), v3_sub(c, a)).z;
}

/* Whether a ray from the point along +x meets the segment. */
static inline bool ray_meets(v3 point, v3 a, v3 b)
{
    return (a.y > point.y) != (b.y > point.y) && (flat_turn(a, b, point) > 0) == (b.y > a.y);
}

/* Anticlockwise about the origin, in radians. */
static inline v3 flat_rotated(v3 a, double angle)
{
    return (v3){a.x * cos(angle) - a.y * sin(angle), a.x * sin(angle) + a.y * cos(angle), 0};
}

static inline double polyline_length(const struct polyline *line)
{
    return line->along[line->count - 1];
}

/* Those that return bool are false where memory ran out. */
bool tl_polyline_take(struct pool *pool, int count, struct polyline *line);
/* Fills `along` from the points. */
void tl_polyline_measure(struct polyline *line);
bool tl_polyline_trace(struct pool *pool, v3 start, v3 end, const tulle_curve *curve,
                       struct polyline *line);

/* The point at a share of the length. */
v3 tl_polyline_point(const struct polyline *line, double share);
/* The distance to a point. `share`, which may be NULL, gets the nearest share of the length. */
double tl_polyline_distance(const struct polyline *line, v3 point, double *share);
/* Whether a point is inside the loop that the lines make. */
bool tl_polylines_enclose(const struct polyline *lines, int count, v3 point);
/* Radians, to either side. */
double tl_polyline_turning(const struct polyline *line);

/* Finds two lines that pass through each other, or one that passes through itself. */
bool tl_polylines_cross(const struct polyline *lines, int count, int crossed[2]);

#endif
