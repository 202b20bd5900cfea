/* Selects a garment's vertices by places on its pattern, in the pattern file's unit. */
#include "scene/keys/values.h"
#include "scene/objects/pattern.h"
#include "sewing/pattern_file.h"

struct place_reader {
    const struct node *node;
    const tulle_pattern *pattern;
    const tulle_garment *garment;
    tulle_region region;
    uint32_t *chosen; /* a mark for each vertex */
    uint32_t *found;  /* room for a list of all */
};

static tulle_status check_pattern(const struct node *node, const struct object_spec *object)
{
    if (!object->sewing || !object->sewing->pattern)
        return REFUSE_AT(node, "\"%s\" has no \"pattern\", so it has no places on one",
                         object->shown.name);
    tulle_place any;
    return tl_blame(node,
                    tulle_garment_place_of(object->shown.garment, 0, &any, node->document->error));
}

static tulle_status choose_region(struct place_reader *reader)
{
    size_t count = 0;
    TRY(tl_blame(reader->node, tulle_garment_select(reader->garment, &reader->region, reader->found,
                                                    &count, reader->node->document->error)));
    for (size_t i = 0; i < count; i++)
        reader->chosen[reader->found[i]] = true;
    return TULLE_OK;
}

/* The edges follow each other. Their own vertices are taken whatever the radius. */
static tulle_status choose_edges(struct place_reader *reader, uint32_t first, int count)
{
    const struct polyline *lines = reader->pattern->panels[reader->region.panel].edges + first;
    size_t total = 0;
    for (int e = 0; e < count; e++)
        total += lines[e].count;
    double *points = TAKE(reader->node->document->pool, double, 2 * total);
    if (!points)
        return OUT_OF_MEMORY(reader->node->document->error);
    reader->region.points = points;
    reader->region.point_count = total;
    for (int e = 0; e < count; e++) {
        size_t length = 0;
        const uint32_t *along =
            tulle_garment_edge_vertices(reader->garment, reader->region.panel, first + e, &length);
        for (size_t i = 0; i < length; i++)
            reader->chosen[along[i]] = true;
        for (int i = 0; i < lines[e].count; i++) {
            *points++ = lines[e].points[i].x;
            *points++ = lines[e].points[i].y;
        }
    }
    return choose_region(reader);
}

static tulle_status read_edges(const struct node *node, const tulle_pattern *pattern,
                               tulle_seam_side *side)
{
    TRY(tl_read_side(pattern, node, side));
    for (size_t i = 0; i < side->edge_count; i++) {
        const struct panel *panel = &pattern->panels[side->edges[i].panel];
        if (side->edges[i].edge >= (uint32_t)panel->all_edge_count)
            return REFUSE_AT(node, "%s has no edge %u", panel->label, side->edges[i].edge);
    }
    return TULLE_OK;
}

static tulle_status choose_side(struct place_reader *reader)
{
    tulle_seam_side side;
    TRY(read_edges(reader->node, reader->pattern, &side));
    for (size_t i = 0; i < side.edge_count; i++)
        TRY(choose_edges(reader, side.edges[i].edge, 1));
    return TULLE_OK;
}

static tulle_status choose_inside(struct place_reader *reader, const struct node *inside)
{
    reader->region.closed = true;
    if (json_is_array(inside->json)) {
        TRY(tl_read_flat_points(inside, reader->pattern->unit, &reader->region.point_count,
                                &reader->region.points));
        return reader->region.point_count >= 3 ? choose_region(reader)
                                               : EXPECTED(inside, "at least three points");
    }
    const struct line *line = NULL;
    TRY(tl_read_line_name(&reader->pattern->panels[reader->region.panel], inside, &line));
    return choose_edges(reader, (uint32_t)line->first_edge, line->edge_count);
}

static tulle_status choose_point(struct place_reader *reader, const struct node *point)
{
    tulle_place place = {.panel = reader->region.panel};
    uint32_t nearest = 0;
    TRY(tl_read_flat_point(point, reader->pattern->unit, place.point));
    TRY(tl_blame(
        point, tulle_garment_vertex_at(reader->garment, &place, &nearest, point->document->error)));
    reader->chosen[nearest] = true;
    struct place_reader near = *reader;
    near.region.points = place.point;
    near.region.point_count = 1;
    return choose_region(&near);
}

static tulle_status choose_place(struct place_reader reader, const struct node *node)
{
    struct node point = member_of(node, "point"), inside = member_of(node, "inside");
    struct node radius = member_of(node, "radius");
    uint32_t panel = 0;
    TRY(tl_check_keys(node,
                      point.json ? KEYS("panel", "point", "radius")
                      : inside.json
                          ? KEYS("panel", "inside", "radius")
                          : KEYS("panel", "point", "inside", "edge", "edges", "line", "radius"),
                      NULL));
    TRY(tl_read_panel_name(reader.pattern, node, &panel));
    TRY(tl_node_number(&radius, 0, LARGEST_NUMBER, &reader.region.radius));
    reader.node = node;
    reader.region.panel = panel;
    reader.region.radius *= reader.pattern->unit;
    if (point.json || inside.json)
        return point.json ? choose_point(&reader, &point) : choose_inside(&reader, &inside);
    if (json_object_size(node->json) > 1)
        return choose_side(&reader);
    const tulle_garment_panel *whole = tulle_garment_panel_at(reader.garment, panel);
    for (size_t i = 0; i < 3 * whole->triangle_count; i++)
        reader.chosen[reader.garment->triangles[3 * whole->first_triangle + i]] = true;
    return TULLE_OK;
}

tulle_status tl_select_place(const struct node *node, const struct object_spec *object,
                             struct selection *selection)
{
    TRY(check_pattern(node, object));
    const tulle_garment *garment = object->shown.garment;
    struct place_reader reader = {
        .pattern = object->sewing->pattern,
        .garment = garment,
        .chosen = TAKE(node->document->pool, uint32_t, garment->vertex_count),
        .found = TAKE(node->document->pool, uint32_t, garment->vertex_count)};
    if (!reader.chosen || !reader.found)
        return OUT_OF_MEMORY(node->document->error);
    if (!json_is_array(node->json))
        TRY(choose_place(reader, node));
    for (size_t i = 0; i < json_array_size(node->json); i++) {
        struct node place = item_of(node, i);
        TRY(choose_place(reader, &place));
    }
    *selection = (struct selection){reader.found, 0};
    for (uint32_t v = 0; v < garment->vertex_count; v++)
        if (reader.chosen[v])
            selection->vertices[selection->count++] = v;
    return selection->count > 0 ? TULLE_OK
                                : REFUSE_AT(node, "holds no vertex; widen it by a \"radius\"");
}

tulle_status tl_select_segments(const struct node *node, const struct object_spec *object,
                                struct selection *ends)
{
    tulle_seam_side side;
    TRY(check_pattern(node, object));
    if (!json_is_array(node->json))
        TRY(tl_check_keys(node, KEYS("panel", "edge", "edges", "line"), NULL));
    TRY(read_edges(node, object->sewing->pattern, &side));
    size_t room = 0, count = 0;
    for (const tulle_pattern_edge *edge = side.edges; edge < side.edges + side.edge_count; edge++) {
        tulle_garment_edge_vertices(object->shown.garment, edge->panel, edge->edge, &count);
        if (count == 0)
            return REFUSE_AT(
                node, "%s: it is a mark, which the mesh does not follow",
                line_of(&object->sewing->pattern->panels[edge->panel], (int)edge->edge)->label);
        room += 2 * count;
    }
    *ends = (struct selection){TAKE(node->document->pool, uint32_t, room), 0};
    if (!ends->vertices)
        return OUT_OF_MEMORY(node->document->error);
    for (const tulle_pattern_edge *edge = side.edges; edge < side.edges + side.edge_count; edge++) {
        const uint32_t *along =
            tulle_garment_edge_vertices(object->shown.garment, edge->panel, edge->edge, &count);
        for (size_t i = 1; i < count; i++) {
            if (along[i - 1] == along[i])
                continue;
            ends->vertices[ends->count++] = along[i - 1];
            ends->vertices[ends->count++] = along[i];
        }
    }
    return TULLE_OK;
}
