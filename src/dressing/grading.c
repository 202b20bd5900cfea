/* Sizes and places the panels in a pattern file's JSON. Every other key stays as it is. */
#include "base/files/disk.h"
#include "dressing/outfit.h"
#include "io/stream/json.h"
#include "sewing/exchange/exchange.h"

static double number_at(const json_t *list, size_t index)
{
    const json_t *item = json_array_get(list, index);
    return json_is_true(item) ? 1 : json_number_value(item);
}

static v3 point_of(const json_t *list)
{
    return (v3){number_at(list, 0), number_at(list, 1), 0};
}

/* The sizing of one panel. */
struct grading {
    const struct panel_placement *placement;
    double unit;      /* m */
    bool is_absolute; /* the file's control points are not shares of their chords */
};

static v3 graded(v3 point, const struct grading *grading)
{
    return v3_scale(tl_sized_point(grading->placement, v3_scale(point, grading->unit)),
                    1 / grading->unit);
}

/* Like the functions below, false where memory ran out. */
static bool set_number(json_t *list, size_t index, double number)
{
    return json_array_set_new(list, index, json_real(number)) == 0;
}

static bool set_point(json_t *list, v3 point)
{
    return set_number(list, 0, point.x) && set_number(list, 1, point.y);
}

static bool grade_points(const json_t *list, const struct grading *grading)
{
    bool whole = true;
    for (size_t i = 0; whole && i < json_array_size(list); i++) {
        json_t *point = json_array_get(list, i);
        whole = json_array_size(point) != 2 || set_point(point, graded(point_of(point), grading));
    }
    return whole;
}

/* A point that is given as shares of a chord, along it and to its left. */
static v3 graded_shares(v3 shares, const v3 *ends, const struct grading *grading)
{
    v3 chord = v3_sub(ends[1], ends[0]), start = graded(ends[0], grading);
    v3 offset = {shares.x * chord.x - shares.y * chord.y, shares.x * chord.y + shares.y * chord.x,
                 0};
    v3 point = v3_sub(graded(v3_add(ends[0], offset), grading), start);
    chord = v3_sub(graded(ends[1], grading), start);
    double squared = v3_dot(chord, chord);
    return squared > 0 ? (v3){v3_dot(point, chord) / squared, v3_cross(chord, point).z / squared, 0}
                       : shares;
}

/* It stays an arc, of the height that scaling gives it. */
static bool grade_arc(json_t *params, const v3 *ends, const struct grading *grading)
{
    if (v3_distance(ends[0], ends[1]) == 0)
        return true;
    double radius = number_at(params, 0) / v3_distance(ends[0], ends[1]),
           to_centre = sqrt(fmax(radius * radius - 0.25, 0));
    double height = number_at(params, 1) != 0 ? radius + to_centre : 0.25 / (radius + to_centre);
    height = graded_shares((v3){0.5, height, 0}, ends, grading).y;
    return set_number(params, 0,
                      v3_distance(graded(ends[0], grading), graded(ends[1], grading)) *
                          (height * height + 0.25) / (2 * height)) &&
           json_array_set_new(params, 1, json_integer(height > 0.5)) == 0;
}

static bool grade_curve(json_t *curvature, const v3 *ends, const struct grading *grading)
{
    json_t *params = json_object_get(curvature, "params");
    if (json_is_number(json_array_get(params, 0)))
        return grade_arc(params, ends, grading);
    bool whole = true;
    for (size_t i = 0; whole && i < (params ? json_array_size(params) : json_is_array(curvature));
         i++) {
        json_t *control = params ? json_array_get(params, i) : curvature;
        whole = set_point(control, grading->is_absolute
                                       ? graded(point_of(control), grading)
                                       : graded_shares(point_of(control), ends, grading));
    }
    return whole;
}

/* An outline, a line or a hole. */
static bool grade_shape(const json_t *shape, const struct grading *grading)
{
    const json_t *vertices = json_object_get(shape, "vertices"),
                 *edges = json_object_get(shape, "edges");
    bool whole = true;
    for (size_t i = 0; whole && i < json_array_size(edges); i++) {
        const json_t *edge = json_array_get(edges, i),
                     *indices = json_object_get(edge, "endpoints");
        const v3 ends[2] = {point_of(json_array_get(vertices, (size_t)number_at(indices, 0))),
                            point_of(json_array_get(vertices, (size_t)number_at(indices, 1)))};
        whole = grade_curve(json_object_get(edge, "curvature"), ends, grading);
    }
    return whole && grade_points(vertices, grading);
}

/* Degrees about X, then Y, then Z. */
static v3 euler_angles(const v3 *axes)
{
    double level = hypot(axes[0].x, axes[0].y);
    v3 angles = {atan2(axes[1].z, axes[2].z), atan2(-axes[0].z, level),
                 atan2(axes[0].y, axes[0].x)};
    if (level < 1e-6)
        angles = (v3){atan2(-axes[2].y, axes[1].y), angles.y, 0};
    return v3_scale(angles, 180 / M_PI);
}

static bool grade_panel(json_t *panel, const struct clothing *clothing,
                        const struct grading *grading)
{
    const struct panel_placement *placement = grading->placement;
    struct affine pose = tl_affine_product(&clothing->target->to_scene, &placement->pose);
    double unit = grading->unit;
    bool whole =
        grade_shape(panel, grading) && grade_points(json_object_get(panel, "notches"), grading);
    for (int kind = 0; kind < 2; kind++) {
        json_t *shapes = json_object_get(panel, kind == 0 ? "lines" : "holes");
        for (void *at = json_object_iter(shapes); whole && at;
             at = json_object_iter_next(shapes, at))
            whole = grade_shape(json_object_iter_value(at), grading);
    }
    if (whole && placement->curl != 0)
        whole =
            json_object_set_new(panel, "curl_radius", json_real(1 / (placement->curl * unit))) == 0;
    return whole &&
           json_object_set_new(panel, "rotation", tl_json_vector(euler_angles(pose.axes))) == 0 &&
           json_object_set_new(panel, "translation",
                               tl_json_vector(v3_scale(pose.shift, 1 / unit))) == 0;
}

static bool grade_buttons(json_t *rows, const json_t *panel_name, const struct grading *grading)
{
    bool whole = true;
    for (void *at = json_object_iter(rows); at; at = json_object_iter_next(rows, at)) {
        for (int k = 0; whole && k < 2; k++) {
            const json_t *side =
                json_object_get(json_object_iter_value(at), k == 0 ? "over" : "under");
            if (json_equal(json_object_get(side, "panel"), panel_name))
                whole = grade_points(json_object_get(side, "points"), grading);
        }
    }
    return whole;
}

static bool grade(json_t *top, const struct clothing *clothing)
{
    const json_t *pattern = json_object_get(top, "pattern"),
                 *properties = json_object_get(top, "properties");
    const char *coordinates = json_string_value(json_object_get(properties, "curvature_coords"));
    bool is_absolute = coordinates && strcmp(coordinates, "absolute") == 0, whole = true;
    for (size_t p = 0; whole && p < clothing->pattern->panel_count; p++) {
        const char *name = clothing->pattern->panels[p].name;
        json_t *quoted = json_string(name);
        const struct grading grading = {&clothing->placements[p], clothing->pattern->unit,
                                        is_absolute};
        whole = quoted &&
                grade_panel(json_object_get(json_object_get(pattern, "panels"), name), clothing,
                            &grading) &&
                grade_buttons(json_object_get(pattern, "buttons"), quoted, &grading);
        json_decref(quoted);
    }
    return whole;
}

tulle_status tl_write_graded_pattern(const struct clothing *clothing, tulle_error *error)
{
    json_t *top = NULL;
    struct pool pool = {0};
    struct document document = {clothing->path, &pool, error};
    tulle_status status = tl_read_pattern_json(&document, NULL, &top);
    /* A DXF's pieces are graded too, so the new file holds their shapes itself. */
    json_object_del(top, "pieces");
    if (status == TULLE_OK)
        status = grade(top, clothing) ? tl_write_json(top, clothing->shown.file, error)
                                      : OUT_OF_MEMORY(error);
    tl_pool_free(&pool);
    json_decref(top);
    return status;
}
