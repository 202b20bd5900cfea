#include "sewing/polyline.h"

enum { CURVE_SEGMENTS = 128 };

/* m. Curves that leave a corner in one direction overlap by less than this. */
static const double least_overlap = 1e-7;

bool tl_polyline_take(struct pool *pool, int count, struct polyline *line)
{
    *line = (struct polyline){count, TAKE(pool, v3, count), TAKE(pool, double, count)};
    return line->points && line->along;
}

void tl_polyline_measure(struct polyline *line)
{
    for (int i = 1; i < line->count; i++)
        line->along[i] = line->along[i - 1] + v3_distance(line->points[i], line->points[i - 1]);
}

static v3 bezier_point(v3 start, v3 end, const tulle_curve *curve, double t)
{
    int degree = curve->kind == TULLE_CURVE_CUBIC ? 3 : 2;
    v3 points[4] = {start, flat_at(curve->controls[0], 0), flat_at(curve->controls[1], 0)};
    points[degree] = end;
    for (; degree > 0; degree--)
        for (int i = 0; i < degree; i++)
            points[i] = v3_between(points[i], points[i + 1], t);
    return points[0];
}

/* From chords, which need no centre and so stay exact as the arc flattens. */
static v3 arc_point(v3 start, v3 end, v3 through, double t)
{
    v3 first = v3_sub(through, start), second = v3_sub(end, through);
    double half = atan2(v3_cross(first, second).z, v3_dot(first, second));
    double reach = half == 0 ? t : sin(half * t) / sin(half);
    return v3_add(start, v3_scale(flat_rotated(v3_sub(end, start), half * (t - 1)), reach));
}

bool tl_polyline_trace(struct pool *pool, v3 start, v3 end, const tulle_curve *curve,
                       struct polyline *line)
{
    int segments = !curve || curve->kind == TULLE_CURVE_STRAIGHT ? 1 : CURVE_SEGMENTS;
    if (!tl_polyline_take(pool, segments + 1, line))
        return false;
    for (int i = 1; i < segments; i++) {
        double t = (double)i / segments;
        line->points[i] = curve->kind == TULLE_CURVE_CIRCULAR
                              ? arc_point(start, end, flat_at(curve->controls[0], 0), t)
                              : bezier_point(start, end, curve, t);
    }
    line->points[0] = start;
    line->points[segments] = end;
    tl_polyline_measure(line);
    return true;
}

v3 tl_polyline_point(const struct polyline *line, double share)
{
    double along = share * polyline_length(line);
    int i = 1;
    while (i < line->count - 1 && line->along[i] < along)
        i++;
    double segment = line->along[i] - line->along[i - 1];
    return v3_between(line->points[i - 1], line->points[i],
                      segment > 0 ? (along - line->along[i - 1]) / segment : 0);
}

double tl_polyline_distance(const struct polyline *line, v3 point, double *share)
{
    double least = INFINITY;
    for (int i = 1; i < line->count; i++) {
        v3 a = line->points[i - 1], b = line->points[i];
        double t = v3_share_along(a, b, point), distance = v3_distance(point, v3_between(a, b, t));
        if (share && distance < least)
            *share = (line->along[i - 1] + t * v3_distance(a, b)) / polyline_length(line);
        least = fmin(least, distance);
    }
    return least;
}

bool tl_polylines_enclose(const struct polyline *lines, int count, v3 point)
{
    bool inside = false;
    for (const struct polyline *line = lines; line < lines + count; line++)
        for (int i = 1; i < line->count; i++)
            inside ^= ray_meets(point, line->points[i - 1], line->points[i]);
    return inside;
}

double tl_polyline_turning(const struct polyline *line)
{
    double sum = 0;
    for (int i = 2; i < line->count; i++) {
        v3 before = v3_sub(line->points[i - 1], line->points[i - 2]);
        v3 after = v3_sub(line->points[i], line->points[i - 1]);
        sum += fabs(atan2(v3_cross(before, after).z, v3_dot(before, after)));
    }
    return sum;
}

static bool straddles(const v3 *segment, const v3 *other)
{
    double start = flat_turn(segment[0], segment[1], other[0]);
    double end = flat_turn(segment[0], segment[1], other[1]);
    return start * end < 0 &&
           fmin(fabs(start), fabs(end)) > least_overlap * v3_distance(segment[0], segment[1]);
}

static bool two_cross(const struct polyline *one, const struct polyline *other)
{
    if (v3_distance(one->points[0], other->points[0]) >
        polyline_length(one) + polyline_length(other))
        return false;
    for (int i = 0; i + 1 < one->count; i++)
        for (int j = 0; j + 1 < other->count; j++)
            if (straddles(one->points + i, other->points + j) &&
                straddles(other->points + j, one->points + i))
                return true;
    return false;
}

bool tl_polylines_cross(const struct polyline *lines, int count, int crossed[2])
{
    for (crossed[0] = 0; crossed[0] < count; crossed[0]++)
        for (crossed[1] = crossed[0]; crossed[1] < count; crossed[1]++)
            if (two_cross(&lines[crossed[0]], &lines[crossed[1]]))
                return true;
    return false;
}
