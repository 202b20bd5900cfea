/* DXF's lines and curves, as paths. */
#include "base/check.h"
#include "io/dxf/drawing.h"
#include "io/stream/number.h"

#include <strings.h>

enum { HIGHEST_DEGREE = 11, STEPS_A_SPAN = 16 };

/* Radians. A chord is then within 0.04% of the radius from its arc. */
static const double arc_step = M_PI / 60;

bool tl_dxf_is(const struct dxf_group *entity, const char *type)
{
    return strcasecmp(entity->value, type) == 0;
}

const struct dxf_group *tl_dxf_next(const struct dxf_group *entity)
{
    do
        entity++;
    while (entity->code != 0);
    return entity;
}

const char *tl_dxf_text(const struct dxf_group *entity, int code)
{
    for (const struct dxf_group *group = entity + 1; group->code != 0; group++)
        if (group->code == code)
            return group->value;
    return "";
}

static double number_in(const char *text, double absent)
{
    double number = absent;
    return tl_parse_number(text, text + strlen(text), &number) ? number : absent;
}

double tl_dxf_number(const struct dxf_group *entity, int code, double absent)
{
    return number_in(tl_dxf_text(entity, code), absent);
}

static v3 point_in(const struct dxf_group *entity, int code)
{
    return (v3){tl_dxf_number(entity, code, 0), tl_dxf_number(entity, code + 10, 0), 0};
}

static v3 scaled(v3 point, v3 scale)
{
    return (v3){point.x * scale.x, point.y * scale.y, 0};
}

v3 tl_dxf_point(const struct dxf_entity *entity, int code)
{
    return scaled(point_in(entity->groups, code), entity->scale);
}

/* -1 for an entity that was mirrored by turning its plane over. */
static double facing_of(const struct dxf_group *entity)
{
    return tl_dxf_number(entity, 230, 1) < 0 ? -1 : 1;
}

/* A bulge is the tangent of a quarter of the arc's angle. */
static void add_bulge(struct pool *pool, struct dxf_path *path, v3 end, double bulge)
{
    if (path->count == 0 || bulge == 0)
        return;
    v3 start = path_point(path, -1), chord = v3_sub(end, start);
    double half = 2 * atan(bulge);
    int steps = (int)ceil(2 * fabs(half) / arc_step);
    for (int i = 1; i < steps; i++) {
        double t = (double)i / steps, turn = half * (t - 1), reach = sin(half * t) / sin(half);
        v3 way = {chord.x * cos(turn) - chord.y * sin(turn),
                  chord.x * sin(turn) + chord.y * cos(turn), 0};
        tl_path_add(pool, path, v3_add(start, v3_scale(way, reach)));
    }
}

static void trace_polyline(const struct dxf_entity *entity, struct dxf_path *path)
{
    enum { CLOSED = 1, SPLINE_FRAME = 16 };
    const struct dxf_group *top = entity->groups;
    double bulge = 0;
    for (const struct dxf_group *at = top + 1; at->code != 0 && tl_dxf_is(top, "LWPOLYLINE");
         at++) {
        if (at->code == 10 && at[1].code == 20) {
            v3 point = {number_in(at->value, 0), number_in(at[1].value, 0), 0};
            add_bulge(entity->pool, path, point, bulge);
            tl_path_add(entity->pool, path, point);
            bulge = 0;
        }
        bulge = at->code == 42 ? number_in(at->value, 0) : bulge;
    }
    for (const struct dxf_group *at = tl_dxf_next(top); tl_dxf_is(at, "VERTEX");
         at = tl_dxf_next(at)) {
        if ((long)tl_dxf_number(at, 70, 0) & SPLINE_FRAME)
            continue;
        add_bulge(entity->pool, path, point_in(at, 10), bulge);
        tl_path_add(entity->pool, path, point_in(at, 10));
        bulge = tl_dxf_number(at, 42, 0);
    }
    path->closed = path->count > 1 && (long)tl_dxf_number(top, 70, 0) & CLOSED;
    if (path->closed)
        add_bulge(entity->pool, path, path->points[0], bulge);
}

/* centre + major cos t + minor sin t, for t in radians. */
static void trace_ellipse(const struct dxf_entity *entity, v3 major, v3 minor, double from,
                          double to, struct dxf_path *path)
{
    double sweep = fmod(to - from, 2 * M_PI);
    sweep += sweep < 1e-6 ? 2 * M_PI : 0;
    int steps = (int)ceil(sweep / arc_step);
    for (int i = 0; i <= steps; i++) {
        double t = from + sweep * i / steps;
        tl_path_add(entity->pool, path,
                    v3_add(point_in(entity->groups, 10),
                           v3_add(v3_scale(major, cos(t)), v3_scale(minor, sin(t)))));
    }
}

/* De Boor's algorithm. A control point is (w x, w y, w). */
static v3 spline_point(const v3 *controls, const v3 *knots, int degree, int span, double t)
{
    v3 points[HIGHEST_DEGREE + 1];
    memcpy(points, controls + span - degree, (size_t)(degree + 1) * sizeof *points);
    for (int round = 1; round <= degree; round++) {
        for (int i = degree; i >= round; i--) {
            double low = knots[span - degree + i].x, high = knots[span + 1 + i - round].x;
            points[i] = v3_between(points[i - 1], points[i], (t - low) / (high - low));
        }
    }
    return v3_scale(points[degree], 1 / points[degree].z);
}

/* One that has only fit points goes straight from each to the next. */
static tulle_status trace_spline(const struct dxf_entity *entity, struct dxf_path *path)
{
    struct dxf_path controls = {0}, knots = {0}, fitted = {0};
    double given = tl_dxf_number(entity->groups, 71, 3);
    int degree = (int)fmin(fmax(given, 1), HIGHEST_DEGREE), weighted = 0;
    for (const struct dxf_group *at = entity->groups + 1; at->code != 0; at++) {
        v3 point = {number_in(at->value, 0), number_in(at[1].value, 0), 1};
        if (at->code == 10 || at->code == 11 || at->code == 40)
            tl_path_add(entity->pool,
                        at->code == 10   ? &controls
                        : at->code == 11 ? &fitted
                                         : &knots,
                        point);
    }
    for (const struct dxf_group *at = entity->groups + 1; at->code != 0; at++)
        if (at->code == 41 && weighted < controls.count) {
            controls.points[weighted] =
                v3_scale(controls.points[weighted], number_in(at->value, 1));
            weighted++;
        }
    for (int i = 0; controls.count == 0 && i < fitted.count; i++)
        tl_path_add(entity->pool, path, fitted.points[i]);
    if (controls.count == 0 || entity->pool->failed)
        return TULLE_OK;
    if (degree != given || knots.count != controls.count + degree + 1)
        return REFUSE(entity->error, "%s:%d: a spline of degree %g has %d points and %d knots",
                      entity->path, entity->groups->line, given, controls.count, knots.count);
    for (int span = degree, steps = degree > 1 ? STEPS_A_SPAN : 1; span < controls.count; span++) {
        double low = knots.points[span].x, high = knots.points[span + 1].x;
        for (int i = path->count > 0; high > low && i <= steps; i++)
            tl_path_add(entity->pool, path,
                        spline_point(controls.points, knots.points, degree, span,
                                     low + (high - low) * i / steps));
    }
    return TULLE_OK;
}

tulle_status tl_dxf_trace(const struct dxf_entity *entity, struct dxf_path *path)
{
    const struct dxf_group *top = entity->groups;
    double size = tl_dxf_number(top, 40, 0), degree = M_PI / 180;
    v3 scale = entity->scale, second = point_in(top, 11);
    if (tl_dxf_is(top, "LINE")) {
        tl_path_add(entity->pool, path, point_in(top, 10));
        tl_path_add(entity->pool, path, second);
    } else if (tl_dxf_is(top, "POLYLINE") || tl_dxf_is(top, "LWPOLYLINE")) {
        trace_polyline(entity, path);
        scale.x *= facing_of(top);
    } else if (tl_dxf_is(top, "ARC") || tl_dxf_is(top, "CIRCLE")) {
        trace_ellipse(entity, (v3){size, 0, 0}, (v3){0, size, 0},
                      degree * tl_dxf_number(top, 50, 0), degree * tl_dxf_number(top, 51, 0), path);
        scale.x *= facing_of(top);
    } else if (tl_dxf_is(top, "ELLIPSE")) {
        trace_ellipse(entity, second, v3_scale((v3){-second.y, second.x, 0}, size * facing_of(top)),
                      tl_dxf_number(top, 41, 0), tl_dxf_number(top, 42, 0), path);
    } else if (tl_dxf_is(top, "SPLINE")) {
        TRY(trace_spline(entity, path));
    }
    for (int i = 0; i < path->count; i++) {
        path->points[i] = scaled(path->points[i], scale);
        if (!(v3_length(path->points[i]) <= MOST_METRES))
            return REFUSE(entity->error, "%s:%d: this %s reaches further than %g m", entity->path,
                          top->line, top->value, MOST_METRES);
    }
    return TULLE_OK;
}
