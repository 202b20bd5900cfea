/* Reads GarmentCode's JSON specifications. Keys that do not affect the shape are ignored. */
#include "base/check.h"
#include "io/stream/file.h"
#include "sewing/exchange/exchange.h"
#include "sewing/pattern_file.h"

static tulle_status read_numbers(const struct node *list, size_t count, double *numbers)
{
    if (json_array_size(list->json) != count)
        return EXPECTED(list, "a list of %zu numbers", count);
    for (size_t i = 0; i < count; i++) {
        struct node number = item_of(list, i);
        /* An arc's two flags may be written as either. */
        numbers[i] = json_is_true(number.json);
        if (!json_is_boolean(number.json))
            TRY(tl_node_number(&number, -LARGEST_NUMBER, LARGEST_NUMBER, &numbers[i]));
    }
    return TULLE_OK;
}

/* Writes the point that is shares of the edge along it, and to its left. */
static void put_beside(const v3 *ends, double along, double left, double *point)
{
    v3 chord = v3_sub(ends[1], ends[0]);
    point[0] = ends[0].x + along * chord.x - left * chord.y;
    point[1] = ends[0].y + along * chord.y + left * chord.x;
}

static tulle_status read_control(const struct reading *reading, const struct node *node,
                                 const v3 *ends, double *point)
{
    TRY(read_numbers(node, 2, point));
    if (reading->absolute_controls) {
        point[0] *= reading->unit;
        point[1] *= reading->unit;
    } else {
        put_beside(ends, point[0], point[1], point);
    }
    return TULLE_OK;
}

/* [radius, the long way round, to the right] */
static tulle_status read_arc(const struct reading *reading, const struct node *node, const v3 *ends,
                             double *through)
{
    double numbers[3], chord = v3_distance(ends[0], ends[1]);
    TRY(read_numbers(node, 3, numbers));
    double radius = chord > 0 ? numbers[0] * reading->unit / chord : 1;
    if (radius < 0.499)
        return REFUSE_AT(node, "a radius of %g cannot span ends that are %g apart", numbers[0],
                         chord / reading->unit);
    double to_centre = sqrt(fmax(radius * radius - 0.25, 0));
    double height = numbers[1] != 0 ? radius + to_centre : 0.25 / (radius + to_centre);
    put_beside(ends, 0.5, numbers[2] != 0 ? -height : height, through);
    return TULLE_OK;
}

static tulle_status read_curve(const struct reading *reading, const struct node *node,
                               const v3 *ends, tulle_curve *curve)
{
    struct node type = member_of(node, "type"), params = member_of(node, "params");
    if (!node->json)
        return TULLE_OK;
    /* Older files give a quadratic's control point alone. */
    curve->kind = TULLE_CURVE_QUADRATIC;
    if (json_is_array(node->json))
        return read_control(reading, node, ends, curve->controls[0]);
    if (!type.json)
        return EXPECTED(node, "an object with a \"type\" and \"params\"");
    int choice = 0;
    TRY(tl_node_choice(&type, KEYS("quadratic", "cubic", "circle"), &choice));
    curve->kind = (tulle_curve_kind)(TULLE_CURVE_QUADRATIC + choice);
    if (curve->kind == TULLE_CURVE_CIRCULAR)
        return read_arc(reading, &params, ends, curve->controls[0]);
    size_t count = curve->kind == TULLE_CURVE_CUBIC ? 2 : 1;
    if (json_array_size(params.json) != count)
        return EXPECTED(&params, "a list of %s", count == 2 ? "two points" : "one point");
    for (size_t i = 0; i < count; i++) {
        struct node control = item_of(&params, i);
        TRY(read_control(reading, &control, ends, curve->controls[i]));
    }
    return TULLE_OK;
}

static tulle_status read_end(const struct node *edges, size_t index, size_t end,
                             const struct node *vertices, uint32_t *vertex)
{
    struct node edge = item_of(edges, index), ends = member_of(&edge, "endpoints");
    struct node number = item_of(&ends, end);
    if (json_array_size(ends.json) != 2)
        return EXPECTED(&ends, "a list of two vertices");
    return tl_node_integer(&number, 0, (uint32_t)json_array_size(vertices->json) - 1, vertex);
}

static tulle_status read_edge(const struct reading *reading, const struct node *edges, size_t index,
                              bool closed, double *points, tulle_curve *curve)
{
    struct node edge = item_of(edges, index), curvature = member_of(&edge, "curvature");
    struct node vertices = member_of(edges->parent, "vertices");
    size_t next = (index + 1) % json_array_size(edges->json);
    uint32_t at = 0, onward = 0;
    v3 ends[2];
    for (size_t end = 0; end < 2; end++) {
        double point[2];
        TRY(read_end(edges, index, end, &vertices, &at));
        struct node vertex = item_of(&vertices, at);
        TRY(read_numbers(&vertex, 2, point));
        ends[end] = v3_scale(flat_at(point, 0), reading->unit);
    }
    TRY(read_end(edges, next, 0, &vertices, &onward));
    if (onward != at && (closed || next > 0))
        return REFUSE_AT(&edge, "ends at vertex %u, but edge %zu starts at vertex %u", at, next,
                         onward);
    for (size_t end = 0; end < 2; end++) {
        points[2 * end] = ends[end].x;
        points[2 * end + 1] = ends[end].y;
    }
    return read_curve(reading, &curvature, ends, curve);
}

tulle_status tl_read_edges(const struct reading *reading, const struct node *node,
                           tulle_line_def *def)
{
    struct node vertices = member_of(node, "vertices"), edges = member_of(node, "edges");
    size_t count = json_array_size(edges.json);
    def->point_count = count + !def->closed;
    if (json_array_size(vertices.json) < 2)
        return EXPECTED(&vertices, "a list of at least two points");
    if (def->point_count < 2)
        return EXPECTED(&edges, "a list of at least %s", def->closed ? "two edges" : "one edge");
    double *points = TAKE(node->document->pool, double, 2 * (count + 1));
    tulle_curve *curves = TAKE(node->document->pool, tulle_curve, count);
    if (!points || !curves)
        return OUT_OF_MEMORY(node->document->error);
    for (size_t i = 0; i < count; i++)
        TRY(read_edge(reading, &edges, i, def->closed, points + 2 * i, &curves[i]));
    def->points = points;
    def->curves = curves;
    return TULLE_OK;
}

static tulle_status read_corners(const struct node *list, tulle_panel_def *def)
{
    TRY(tl_node_list(list, &def->corner_count));
    uint32_t *corners = TAKE(list->document->pool, uint32_t, def->corner_count);
    if (!corners)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < def->corner_count; i++) {
        struct node corner = item_of(list, i);
        TRY(tl_node_integer(&corner, 0, (uint32_t)def->point_count - 1, &corners[i]));
    }
    def->corners = def->corner_count > 0 ? corners : NULL;
    return TULLE_OK;
}

static tulle_status read_panel(const struct reading *reading, const struct node *node)
{
    struct node rotation = member_of(node, "rotation"), place = member_of(node, "translation");
    struct node corners = member_of(node, "corners");
    tulle_line_def outline = {.closed = true};
    TRY(tl_read_edges(reading, node, &outline));
    tulle_panel_def def = tulle_default_panel_def();
    def.name = node->key;
    def.point_count = outline.point_count;
    def.points = outline.points;
    def.curves = outline.curves;
    TRY(read_corners(&corners, &def));
    TRY(tl_read_panel_options(reading, node, &def));
    TRY(tl_node_vector(&rotation, def.rotate));
    TRY(tl_node_vector(&place, def.translate));
    v3_put(def.translate, 0,
           v3_add(v3_scale(v3_at(def.translate, 0), reading->unit), reading->shift));
    TRY(tl_blame(node->parent,
                 tulle_pattern_add_panel(reading->pattern, &def, node->document->error)));
    return tl_read_lines(reading, node);
}

static tulle_status read_properties(struct reading *reading, const struct node *node)
{
    struct node units = member_of(node, "units_in_meter");
    struct node controls = member_of(node, "curvature_coords");
    double a_metre = 100;
    TRY(tl_node_number(&units, 1 / MOST_METRES, MOST_METRES, &a_metre));
    reading->pattern->unit = reading->unit /= a_metre;
    return tl_node_choice(&controls, KEYS("relative", "absolute"), &reading->absolute_controls);
}

static tulle_status note_pieces(tulle_pattern *pattern, const struct node *top)
{
    struct node pieces = member_of(top, "pieces");
    tulle_dxf_def dxf = {0};
    if (!pieces.json)
        return TULLE_OK;
    TRY(tl_read_pieces(&pieces, &dxf));
    pattern->pieces_path = tl_print(&pattern->pool, "%s", dxf.path);
    return pattern->pieces_path ? TULLE_OK : OUT_OF_MEMORY(top->document->error);
}

static tulle_status read_top(struct reading *reading, const struct node *top)
{
    struct node properties = member_of(top, "properties"), pattern = member_of(top, "pattern");
    struct node panels = member_of(&pattern, "panels");
    if (json_object_size(panels.json) == 0)
        return EXPECTED(&panels, "an object that names each panel of a GarmentCode specification");
    TRY(note_pieces(reading->pattern, top));
    TRY(read_properties(reading, &properties));
    for (void *at = json_object_iter(panels.json); at;
         at = json_object_iter_next(panels.json, at)) {
        struct node panel = member_of(&panels, json_object_iter_key(at));
        TRY(read_panel(reading, &panel));
    }
    return tl_read_joins(reading, &pattern);
}

tulle_status tl_read_pattern_file(const char *path, const tulle_dxf_def *dxf, double scale,
                                  v3 shift, tulle_pattern **pattern, tulle_error *error)
{
    TRY(tulle_pattern_create(pattern, error));
    struct pool pool = {0};
    struct document document = {.path = path, .pool = &pool, .error = error};
    struct node top = {.document = &document};
    struct reading reading = {.pattern = *pattern, .unit = scale, .shift = shift};
    tulle_status status = tl_read_pattern_json(&document, dxf, &top.json);
    if (status == TULLE_OK)
        status = read_top(&reading, &top);
    json_decref(top.json);
    tl_pool_free(&pool);
    if (status != TULLE_OK) {
        tulle_pattern_destroy(*pattern);
        *pattern = NULL;
    }
    return status;
}

tulle_status tl_read_garmentcode(const char *path, double scale, v3 shift, tulle_pattern **pattern,
                                 tulle_error *error)
{
    return tl_read_pattern_file(path, NULL, scale, shift, pattern, error);
}

tulle_status tulle_pattern_read(const char *path, tulle_pattern **pattern, tulle_error *error)
{
    REQUIRE(pattern, error);
    *pattern = NULL;
    REQUIRE(path, error);
    return tl_read_garmentcode(path, 1, (v3){0, 0, 0}, pattern, error);
}
