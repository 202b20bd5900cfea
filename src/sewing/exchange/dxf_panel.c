/* A piece's shape, as the keys of a panel in a pattern file. */
#include "base/check.h"
#include "io/stream/json.h"
#include "sewing/exchange/exchange.h"

#include <stdio.h>

/* m: how far a line's arc may stray from the points and segments that it stands for */
static const double tolerance = 3e-4;

static json_t *json_of_point(v3 point, v3 scale)
{
    return json_pack("[ff]", point.x * scale.x + 0.0, point.y * scale.y);
}

static json_t *json_of_points(const struct dxf_path *path, v3 scale)
{
    json_t *list = json_array();
    for (int i = 0; i < path->count; i++)
        list = tl_json_append(list, json_of_point(path->points[i], scale));
    return list;
}

static json_t *json_of_edge(int from, int to)
{
    return json_pack("{s[ii]}", "endpoints", from, to);
}

/* Whether one edge can stand for the points from `first` to `last`: a straight one, with a `radius`
 * of 0, or an arc of under half a turn, whose radius is positive where it turns left. */
static bool fit_edge(const struct dxf_path *path, int first, int last, double *radius)
{
    v3 a = path_point(path, first), b = path_point(path, (first + last) / 2);
    v3 c = path_point(path, last), chord = v3_sub(c, a);
    bool is_straight = v3_length(chord) > SAME_POINT, is_arc = is_straight;
    double turn = flat_turn(a, b, c), half = v3_length(chord) / 2;
    double fitted = turn != 0 ? v3_distance(a, b) * v3_distance(b, c) * half / turn : 0;
    is_arc &= fabs(fitted) > 1.1 * half && v3_dot(v3_sub(b, a), v3_sub(c, b)) > 0;
    double height = is_arc ? copysign(sqrt(fitted * fitted - half * half), fitted) : 0;
    v3 centre =
        v3_add(v3_between(a, c, 0.5), v3_scale(flat_rotated(v3_unit(chord), M_PI / 2), height));
    for (int i = 2 * first + 1; i < 2 * last; i++) {
        v3 point = path_at(path, i / 2.0);
        is_straight &=
            v3_distance(v3_between(a, c, v3_share_along(a, c, point)), point) < tolerance / 4;
        is_arc &= fabs(v3_distance(point, centre) - fabs(fitted)) < tolerance;
    }
    if (is_straight || is_arc)
        *radius = is_straight ? 0 : fitted;
    return is_straight || is_arc;
}

/* The mesh has a vertex at each end of each edge, so a finely drawn curve becomes a few arcs. */
static json_t *json_of_line(const struct dxf_path *path, v3 scale)
{
    json_t *vertices = json_array(), *edges = json_array();
    int end = segment_count(path), count = 0, first = 0;
    while (first < end) {
        double radius = 0;
        int last = first + 1, most = path->closed ? first + (end + 2) / 3 : end;
        while (last < end && last < most && fit_edge(path, first, last + 1, &radius))
            last++;
        json_t *edge = json_of_edge(count, path->closed && last == end ? 0 : count + 1);
        if (radius != 0)
            edge = tl_json_set(edge, "curvature",
                               json_pack("{ss s[fbb]}", "type", "circle", "params",
                                         fabs(radius * scale.y), false, radius * scale.x > 0));
        vertices = tl_json_append(vertices, json_of_point(path->points[first], scale));
        edges = tl_json_append(edges, edge);
        first = last;
        count++;
    }
    if (!path->closed)
        vertices = tl_json_append(vertices, json_of_point(path->points[end], scale));
    return tl_json_set(tl_json_set(json_object(), "vertices", vertices), "edges", edges);
}

/* Whether any part of the JSON names that line of that panel. */
/* NOLINTNEXTLINE(misc-no-recursion): the reader bounds the depth */
static bool is_named_in(json_t *json, const char *panel, const char *line)
{
    const char *its_panel = json_string_value(json_object_get(json, "panel"));
    const char *its_line = json_string_value(json_object_get(json, "line"));
    bool found = its_panel && its_line && !strcmp(its_panel, panel) && !strcmp(its_line, line);
    for (size_t i = 0; !found && i < json_array_size(json); i++)
        found = is_named_in(json_array_get(json, i), panel, line);
    for (void *at = json_object_iter(json); !found && at; at = json_object_iter_next(json, at))
        found = strcmp(json_object_iter_key(at), "panels") != 0 &&
                is_named_in(json_object_iter_value(at), panel, line);
    return found;
}

/* Takes the value over. */
static tulle_status set_key(const struct node *node, const char *key, json_t *value)
{
    return json_object_set_new(node->json, key, value) == 0 ? TULLE_OK
                                                            : OUT_OF_MEMORY(node->document->error);
}

static tulle_status set_missing_key(const struct node *node, const char *key, json_t *value)
{
    if (!json_object_get(node->json, key))
        return set_key(node, key, value);
    json_decref(value);
    return TULLE_OK;
}

/* An inner line is only a mark, unless the file lists it or sews to it. */
static tulle_status fill_line(const struct node *all, const char *name, const struct dxf_path *path,
                              v3 scale)
{
    const struct node *panel = all->parent;
    struct node line = member_of(all, name);
    if (line.json && (!json_is_object(line.json) || json_object_get(line.json, "vertices")))
        return TULLE_OK;
    json_t *filled = json_of_line(path, scale);
    if (strcmp(all->key, "lines") == 0) {
        bool is_used = line.json || is_named_in(top_of(all).json, panel->key, name);
        filled = tl_json_set(filled, "closed", json_boolean(path->closed));
        filled = tl_json_set(filled, "mark", json_boolean(!is_used));
    }
    if (filled && line.json && json_object_update(filled, line.json) != 0) {
        json_decref(filled);
        filled = NULL;
    }
    return set_key(all, name, filled);
}

static tulle_status fill_lines(const struct node *panel, const char *key, const char *stem,
                               const struct dxf_path *path, v3 scale)
{
    TRY(set_missing_key(panel, key, json_object()));
    struct node all = member_of(panel, key);
    int count = 0;
    for (; path && json_is_object(all.json); path = path->next) {
        char name[32];
        (void)snprintf(name, sizeof name, "%s_%d", stem, ++count);
        TRY(fill_line(&all, name, path, scale));
    }
    for (void *at = json_object_iter(all.json); at; at = json_object_iter_next(all.json, at)) {
        struct node line = member_of(&all, json_object_iter_key(at));
        if (json_is_object(line.json) && !json_object_get(line.json, "vertices"))
            return REFUSE_AT(&line,
                             "has no \"vertices\", and is none of the piece's %d %s, %s_1 on",
                             count, key, stem);
    }
    return TULLE_OK;
}

tulle_status tl_fill_panel(const struct node *panel, const struct dxf_shape *shape, v3 scale)
{
    json_t *edges = json_array(), *corners = json_array();
    for (int i = 0; i < shape->outline.count; i++) {
        edges = tl_json_append(edges, json_of_edge(i, (i + 1) % shape->outline.count));
        corners = shape->is_corner[i] ? tl_json_append(corners, json_integer(i)) : corners;
    }
    tulle_status status = set_key(panel, "corners", corners);
    TRY(set_key(panel, "edges", edges));
    TRY(status);
    TRY(set_key(panel, "vertices", json_of_points(&shape->outline, scale)));
    TRY(set_missing_key(panel, "notches", json_of_points(&shape->notches, scale)));
    TRY(set_missing_key(panel, "grain", json_real(scale.x < 0 ? 0 - shape->grain : shape->grain)));
    TRY(fill_lines(panel, "lines", "line", shape->lines, scale));
    return fill_lines(panel, "holes", "hole", shape->holes, scale);
}
