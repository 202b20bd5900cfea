/* Reads a pattern file's stitches, and the keys that tulle adds to GarmentCode's. */
#include "base/check.h"
#include "base/spelling.h"
#include "sewing/pattern_file.h"

#include <string.h>

tulle_status tl_read_flat_point(const struct node *node, double unit, double *point)
{
    if (json_array_size(node->json) != 2)
        return EXPECTED(node, "a point, [x, y]");
    for (size_t k = 0; k < 2; k++) {
        struct node number = item_of(node, k);
        TRY(tl_node_number(&number, -LARGEST_NUMBER, LARGEST_NUMBER, &point[k]));
        point[k] *= unit;
    }
    return TULLE_OK;
}

tulle_status tl_read_flat_points(const struct node *list, double unit, size_t *count,
                                 const double **points)
{
    TRY(tl_node_list(list, count));
    double *read = TAKE(list->document->pool, double, 2 * *count);
    if (!read)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < *count; i++) {
        struct node point = item_of(list, i);
        TRY(tl_read_flat_point(&point, unit, read + 2 * i));
    }
    *points = read;
    return TULLE_OK;
}

/* GarmentCode's objects may hold any key, so only one that is nearly tulle's own is refused. */
static tulle_status check_spelling(const struct node *node, const char *const *known)
{
    for (void *at = json_object_iter(node->json); at; at = json_object_iter_next(node->json, at)) {
        struct node member = member_of(node, json_object_iter_key(at));
        for (const char *const *word = known; *word; word++)
            if (tl_is_misspelling(member.key, *word))
                return REFUSE_AT(&member, "unknown key; the nearest known one is \"%s\"", *word);
    }
    return TULLE_OK;
}

tulle_status tl_read_panel_options(const struct reading *reading, const struct node *node,
                                   tulle_panel_def *def)
{
    struct node grain = member_of(node, "grain"), curl = member_of(node, "curl_radius");
    struct node notches = member_of(node, "notches"), inside = member_of(node, "inside");
    struct node interfacing = member_of(node, "interfacing");
    double radius = 0;
    bool is_inside = false;
    TRY(check_spelling(node, KEYS("lines", "holes", "grain", "notches", "curl_radius",
                                  "interfacing", "inside", "corners", "piece", "mirror")));
    TRY(tl_node_number(&grain, -360, 360, &def->grain));
    TRY(tl_node_number(&curl, -LARGEST_NUMBER, LARGEST_NUMBER, &radius));
    TRY(tl_node_number(&interfacing, 1, MOST_STIFFENING, &def->interfacing));
    TRY(tl_node_switch(&inside, &is_inside));
    def->curl = radius != 0 ? 1 / (radius * reading->unit) : 0;
    def->inside = is_inside;
    return notches.json
               ? tl_read_flat_points(&notches, reading->unit, &def->notch_count, &def->notches)
               : TULLE_OK;
}

typedef tulle_status entry_reader(const struct reading *reading, const struct node *node);

/* Reads each member of the object under `key`. */
static tulle_status read_named(const struct reading *reading, const struct node *node,
                               const char *key, entry_reader *read)
{
    struct node all = member_of(node, key);
    if (all.json && !json_is_object(all.json))
        return EXPECTED(&all, "an object that names each of them");
    for (void *at = json_object_iter(all.json); at; at = json_object_iter_next(all.json, at)) {
        struct node entry = member_of(&all, json_object_iter_key(at));
        TRY(read(reading, &entry));
    }
    return TULLE_OK;
}

static tulle_status read_each(const struct reading *reading, const struct node *node,
                              const char *key, entry_reader *read)
{
    struct node list = member_of(node, key);
    size_t count = 0;
    TRY(tl_node_list(&list, &count));
    for (size_t i = 0; i < count; i++) {
        struct node entry = item_of(&list, i);
        TRY(read(reading, &entry));
    }
    return TULLE_OK;
}

static tulle_status add_line(const struct reading *reading, const struct node *node,
                             tulle_line_def *def)
{
    struct node vertices = member_of(node, "vertices");
    def->name = node->key;
    TRY(member_of(node, "edges").json
            ? tl_read_edges(reading, node, def)
            : tl_read_flat_points(&vertices, reading->unit, &def->point_count, &def->points));
    /* Many programs close a loop by repeating its first point. */
    if (def->point_count > 3 && !(def->closed && def->curves) &&
        v3_distance(flat_at(def->points, 0), flat_at(def->points, def->point_count - 1)) == 0) {
        def->point_count--;
        def->closed = true;
    }
    return tl_blame(node,
                    tulle_pattern_add_line(reading->pattern, reading->pattern->panel_count - 1, def,
                                           node->document->error));
}

static tulle_status read_line(const struct reading *reading, const struct node *node)
{
    struct node closed = member_of(node, "closed"), mark = member_of(node, "mark");
    struct node fold = member_of(node, "fold"), strength = member_of(node, "fold_strength");
    struct node interfacing = member_of(node, "interfacing");
    tulle_line_def def = tulle_default_line_def();
    bool is_closed = false, is_mark = false;
    TRY(tl_check_keys(
        node, KEYS("vertices", "edges", "closed", "mark", "fold", "fold_strength", "interfacing"),
        NULL));
    TRY(tl_node_switch(&closed, &is_closed));
    TRY(tl_node_switch(&mark, &is_mark));
    TRY(tl_node_number(&fold, -180, 180, &def.fold));
    TRY(tl_node_number(&strength, 0, 100, &def.fold_strength));
    TRY(tl_node_number(&interfacing, 1, MOST_STIFFENING, &def.interfacing));
    def.closed = is_closed;
    def.kind = is_mark ? TULLE_LINE_MARK : TULLE_LINE_INNER;
    return add_line(reading, node, &def);
}

static tulle_status read_hole(const struct reading *reading, const struct node *node)
{
    tulle_line_def def = tulle_default_line_def();
    def.kind = TULLE_LINE_HOLE;
    def.closed = true;
    TRY(tl_check_keys(node, KEYS("vertices", "edges"), NULL));
    return add_line(reading, node, &def);
}

tulle_status tl_read_lines(const struct reading *reading, const struct node *node)
{
    TRY(read_named(reading, node, "lines", read_line));
    return read_named(reading, node, "holes", read_hole);
}

tulle_status tl_read_panel_name(const tulle_pattern *pattern, const struct node *node,
                                uint32_t *panel)
{
    struct node given = member_of(node, "panel");
    const char *name = json_string_value(given.json);
    if (!name)
        return EXPECTED(&given, "the name of a panel");
    for (*panel = 0; *panel < pattern->panel_count; ++*panel)
        if (strcmp(name, pattern->panels[*panel].name) == 0)
            return TULLE_OK;
    const char **names = TAKE(node->document->pool, const char *, pattern->panel_count);
    if (!names)
        return OUT_OF_MEMORY(node->document->error);
    for (size_t i = 0; i < pattern->panel_count; i++)
        names[i] = pattern->panels[i].name;
    return REFUSE_AT(&given, "no panel is named \"%s\"; the nearest name is \"%s\"", name,
                     tl_nearest_word(name, names, pattern->panel_count));
}

tulle_status tl_read_line_name(const struct panel *panel, const struct node *name,
                               const struct line **line)
{
    const char *text = json_string_value(name->json);
    if (!text)
        return EXPECTED(name, "the name of a line or a hole");
    if (panel->line_count == 0)
        return REFUSE_AT(name, "%s has no lines, so no \"%s\"", panel->label, text);
    const char **names = TAKE(name->document->pool, const char *, panel->line_count);
    if (!names)
        return OUT_OF_MEMORY(name->document->error);
    for (size_t i = 0; i < panel->line_count; i++) {
        *line = &panel->lines[i];
        names[i] = (*line)->def.name;
        if (strcmp(text, names[i]) == 0)
            return TULLE_OK;
    }
    return REFUSE_AT(name, "%s has no line \"%s\"; the nearest name is \"%s\"", panel->label, text,
                     tl_nearest_word(text, names, panel->line_count));
}

/* Reads the `count` edges of one panel, or only counts them while `edges` is NULL. */
static tulle_status read_run(const tulle_pattern *pattern, const struct node *node,
                             tulle_pattern_edge *edges, size_t *count)
{
    struct node one = member_of(node, "edge"), list = member_of(node, "edges");
    struct node name = member_of(node, "line"), reverse = member_of(node, "reverse");
    if (!member_of(node, "panel").json || (!one.json && !list.json && !name.json) ||
        (one.json && list.json))
        return EXPECTED(node, "an object with a \"panel\" and an \"edge\", \"edges\" or \"line\"");
    tulle_pattern_edge edge = {0};
    const struct line *line = NULL;
    bool backward = false;
    TRY(check_spelling(node, KEYS("line", "reverse")));
    TRY(tl_read_panel_name(pattern, node, &edge.panel));
    TRY(name.json ? tl_read_line_name(&pattern->panels[edge.panel], &name, &line) : TULLE_OK);
    TRY(tl_node_switch(&reverse, &backward));
    TRY(tl_node_list(&list, count));
    if (reverse.json)
        edge.direction = backward ? TULLE_EDGE_BACKWARD : TULLE_EDGE_FORWARD;
    if (!list.json)
        *count = line && !one.json ? (size_t)line->edge_count : 1;
    for (size_t i = 0; edges && i < *count; i++) {
        struct node number = list.json ? item_of(&list, i) : one;
        edge.edge = (uint32_t)(backward ? *count - 1 - i : i);
        TRY(tl_node_integer(&number, 0, line ? (uint32_t)line->edge_count - 1 : UINT32_MAX,
                            &edge.edge));
        edge.edge += line ? (uint32_t)line->first_edge : 0;
        edges[i] = edge;
    }
    return TULLE_OK;
}

static tulle_status read_runs(const tulle_pattern *pattern, const struct node *node,
                              tulle_pattern_edge *edges, size_t *total)
{
    if (!json_is_array(node->json))
        return read_run(pattern, node, edges, total);
    *total = 0;
    for (size_t i = 0, count = 0; i < json_array_size(node->json); i++) {
        struct node run = item_of(node, i);
        TRY(read_run(pattern, &run, edges ? edges + *total : NULL, &count));
        *total += count;
    }
    return TULLE_OK;
}

tulle_status tl_read_side(const tulle_pattern *pattern, const struct node *node,
                          tulle_seam_side *side)
{
    TRY(read_runs(pattern, node, NULL, &side->edge_count));
    if (side->edge_count == 0)
        return EXPECTED(node, "at least one edge");
    tulle_pattern_edge *edges = TAKE(node->document->pool, tulle_pattern_edge, side->edge_count);
    side->edges = edges;
    return edges ? read_runs(pattern, node, edges, &side->edge_count)
                 : OUT_OF_MEMORY(node->document->error);
}

static tulle_status read_seam_options(const struct node *node, tulle_seam_def *def)
{
    struct node stiffening = member_of(node, "stiffening"), fold = member_of(node, "fold");
    struct node strength = member_of(node, "fold_strength");
    TRY(tl_check_keys(node, KEYS("stiffening", "fold", "fold_strength"), NULL));
    TRY(tl_node_number(&stiffening, 1, MOST_STIFFENING, &def->stiffening));
    TRY(tl_node_number(&fold, -180, 180, &def->fold));
    return tl_node_number(&strength, 0, 100, &def->fold_strength);
}

/* The list has the sides, and perhaps "right_wrong" and an object of options. */
static tulle_status add_seam(const struct reading *reading, const struct node *list,
                             tulle_seam_def def)
{
    size_t count = json_array_size(list->json);
    tulle_seam_side *sides = TAKE(list->document->pool, tulle_seam_side, count);
    if (!sides)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < count; i++) {
        struct node item = item_of(list, i);
        if (i >= 2 && json_is_object(item.json) && !member_of(&item, "panel").json) {
            TRY(read_seam_options(&item, &def));
        } else if (i >= 2 && !json_is_object(item.json) && !json_is_array(item.json)) {
            TRY(tl_node_choice(&item, KEYS("right_wrong"), &(int){0}));
            def.direction = TULLE_SEAM_START_TO_START;
        } else {
            TRY(tl_read_side(reading->pattern, &item, &sides[def.side_count++]));
        }
    }
    if (count < 2)
        return EXPECTED(list, "a list of two edges, or of more layers");
    def.sides = sides;
    return tl_blame(list, tulle_pattern_add_seam(reading->pattern, &def, list->document->error));
}

static tulle_status read_stitch(const struct reading *reading, const struct node *node)
{
    return add_seam(reading, node, tulle_default_seam_def());
}

static tulle_status read_shut(const struct node *node, double *share)
{
    struct node shut = member_of(node, "shut");
    if (!json_is_boolean(shut.json))
        return tl_node_number(&shut, 0, 1, share);
    *share = json_is_true(shut.json);
    return TULLE_OK;
}

static tulle_status read_zip(const struct reading *reading, const struct node *node)
{
    struct node sides = member_of(node, "sides");
    tulle_seam_def def = tulle_default_seam_def();
    def.zip = node->key;
    TRY(tl_check_keys(node, KEYS("sides", "shut"), NULL));
    TRY(read_shut(node, &def.shut));
    return add_seam(reading, &sides, def);
}

static tulle_status read_elastic(const struct reading *reading, const struct node *node)
{
    struct node ratio = member_of(node, "ratio"), stiffness = member_of(node, "stiffness");
    tulle_elastic_def def = tulle_default_elastic_def();
    tulle_seam_side side;
    TRY(tl_check_keys(node, KEYS("panel", "edge", "edges", "line", "ratio", "stiffness"), NULL));
    TRY(tl_read_side(reading->pattern, node, &side));
    TRY(tl_node_number(&ratio, 0.2, 1, &def.ratio));
    TRY(tl_node_number(&stiffness, 0, 1e6, &def.stiffness));
    for (size_t i = 0; i < side.edge_count; i++) {
        def.panel = side.edges[i].panel;
        def.edge = side.edges[i].edge;
        TRY(tl_blame(node,
                     tulle_pattern_add_elastic(reading->pattern, &def, node->document->error)));
    }
    return TULLE_OK;
}

static tulle_status read_places(const struct reading *reading, const struct node *node,
                                size_t *count, const tulle_place **places)
{
    struct node list = member_of(node, "points");
    const double *points = NULL;
    uint32_t panel = 0;
    TRY(tl_check_keys(node, KEYS("panel", "points"), NULL));
    TRY(tl_read_panel_name(reading->pattern, node, &panel));
    TRY(tl_read_flat_points(&list, reading->unit, count, &points));
    tulle_place *read = TAKE(node->document->pool, tulle_place, *count);
    for (size_t i = 0; read && i < *count; i++)
        read[i] = (tulle_place){panel, {points[2 * i], points[2 * i + 1]}};
    *places = read;
    return read ? TULLE_OK : OUT_OF_MEMORY(node->document->error);
}

static tulle_status read_buttons(const struct reading *reading, const struct node *node)
{
    struct node over = member_of(node, "over"), under = member_of(node, "under");
    tulle_buttons_def def = tulle_default_buttons_def();
    size_t count = 0;
    def.name = node->key;
    TRY(tl_check_keys(node, KEYS("over", "under", "shut"), NULL));
    TRY(read_shut(node, &def.shut));
    TRY(read_places(reading, &over, &def.count, &def.over));
    TRY(read_places(reading, &under, &count, &def.under));
    if (count != def.count)
        return REFUSE_AT(node, "has %zu points over, but %zu under", def.count, count);
    return tl_blame(node, tulle_pattern_add_buttons(reading->pattern, &def, node->document->error));
}

tulle_status tl_read_joins(const struct reading *reading, const struct node *node)
{
    TRY(check_spelling(node, KEYS("zips", "elastics", "buttons")));
    TRY(read_each(reading, node, "stitches", read_stitch));
    TRY(read_named(reading, node, "zips", read_zip));
    TRY(read_each(reading, node, "elastics", read_elastic));
    return read_named(reading, node, "buttons", read_buttons);
}
