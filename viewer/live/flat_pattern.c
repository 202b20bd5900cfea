#include "viewer/live/flat_pattern.h"

#include "viewer/files/text.h"

#include <stdio.h>
#include <string.h>

/* Fills the edge from `count` of the pattern's. */
static void trace(const tulle_pattern *pattern, size_t first, size_t count, v3 offset,
                  struct pool *pool, struct flat_edge *edge)
{
    size_t total = 0, length = 0, panel = edge->choice.panel;
    for (size_t e = first; e < first + count; e++, total += length)
        tulle_pattern_edge_points(pattern, panel, e, &length);
    edge->seam = seam_of(pattern, panel, first, count);
    edge->points = TAKE(pool, v3, total);
    for (size_t e = first; edge->points && e < first + count; e++) {
        const double *points = tulle_pattern_edge_points(pattern, panel, e, &length);
        for (size_t i = e > first; i < length; i++)
            edge->points[edge->count++] = v3_add(v3_at(points, i), offset);
    }
    for (size_t i = 1; i < edge->count; i++)
        edge->length += v3_distance(edge->points[i - 1], edge->points[i]);
    double left = edge->length / 2;
    for (size_t i = 1; i < edge->count && left >= 0; i++) {
        v3 step = v3_sub(edge->points[i], edge->points[i - 1]), way = v3_unit(step);
        edge->middle = v3_add(edge->points[i - 1], v3_scale(way, left));
        edge->inward = (v3){-way.y, way.x, 0};
        left -= v3_length(step);
    }
}

static size_t outline_count(const tulle_panel_def *def)
{
    return def->corner_count ? def->corner_count : def->point_count;
}

static void add_outline(struct flat_pattern *flat, const tulle_pattern *pattern, uint32_t index,
                        v3 offset, struct pool *pool)
{
    struct flat_edge *edges = flat->edges + flat->edge_count;
    struct box *box = &flat->panels[index].box;
    size_t count = outline_count(tulle_pattern_panel_at(pattern, index));
    double area = 0;
    for (uint32_t e = 0; e < count; e++) {
        char number[16];
        snprintf(number, sizeof number, "%u", e);
        edges[e] = (struct flat_edge){.choice = {index, e, false}, .name = copy_text(pool, number)};
        trace(pattern, e, 1, offset, pool, &edges[e]);
        for (size_t i = 1; i < edges[e].count; i++) {
            area += v3_cross(edges[e].points[i - 1], edges[e].points[i]).z;
            *box = box_with(*box, (struct box){edges[e].points[i], edges[e].points[i]});
        }
    }
    for (size_t e = 0; area < 0 && e < count; e++)
        edges[e].inward = v3_scale(edges[e].inward, -1);
    flat->edge_count += count;
}

static void add_panel(struct flat_pattern *flat, const tulle_pattern *pattern, uint32_t index,
                      v3 offset, struct pool *pool)
{
    const tulle_panel_def *def = tulle_pattern_panel_at(pattern, index);
    struct flat_panel *panel = &flat->panels[flat->panel_count++];
    *panel = (struct flat_panel){copy_text(pool, def->name),
                                 {.curl = def->curl},
                                 EMPTY_BOX,
                                 TAKE(pool, v3, def->notch_count),
                                 0};
    memcpy(panel->placement.translate, def->translate, sizeof def->translate);
    memcpy(panel->placement.rotate, def->rotate, sizeof def->rotate);
    for (size_t i = 0; panel->notches && i < def->notch_count; i++)
        panel->notches[panel->notch_count++] =
            v3_add((v3){def->notches[2 * i], def->notches[2 * i + 1], 0}, offset);
    add_outline(flat, pattern, index, offset, pool);
    const tulle_line_def *line = NULL;
    uint32_t first = 0;
    for (uint32_t i = 0; (line = tulle_pattern_line_at(pattern, index, i, &first)) != NULL; i++) {
        struct flat_edge *edge = &flat->edges[flat->edge_count++];
        *edge = (struct flat_edge){
            .choice = {index, i, true}, .name = copy_text(pool, line->name), .kind = line->kind};
        trace(pattern, first, line->point_count - !line->closed, offset, pool, edge);
    }
}

/* A cloth that has been cut has other triangles, and no map here. */
static const struct figure *mapped_figure(const struct frame *frame, size_t object,
                                          size_t triangles)
{
    const struct figure *figure = frame->figures;
    while (figure && !(figure->simulated && figure->object == object))
        figure = figure->next;
    return figure && figure->mapped && figure->triangle_count == triangles ? figure : NULL;
}

static void add_triangles(struct flat_pattern *flat, const struct panel_triangles *mesh,
                          const double *offsets, struct frame *frame)
{
    size_t count = mesh->ends && mesh->panel_count == flat->panel_count
                       ? mesh->ends[mesh->panel_count - 1]
                       : 0;
    const struct figure *figure = mapped_figure(frame, flat->garment, count);
    flat->triangles = TAKE(&frame->pool, struct flat_triangle, count);
    flat->triangle_count = flat->triangles ? count : 0;
    flat->is_mapped = figure != NULL;
    for (size_t t = 0, panel = 0; t < flat->triangle_count; t++) {
        while (t >= mesh->ends[panel])
            panel++;
        flat->triangles[t].panel = panel;
        for (size_t k = 0; k < 3; k++) {
            const double *place = mesh->places + 2 * (3 * t + k);
            flat->triangles[t].corners[k] =
                (v3){place[0] / flat->scale + offsets[2 * panel],
                     place[1] / flat->scale + offsets[2 * panel + 1], 0};
            flat->triangles[t].values[k] = figure ? figure->corners[3 * t + k].value : 0;
        }
    }
}

static void note_object(struct flat_pattern *flat, const char *text)
{
    char path[PATH_SIZE];
    path_of(flat->garment, "", path);
    const char *object = text_find(text, path);
    if (!text_number(object, "scale", &flat->scale))
        text_number(object, "scale.0", &flat->scale);
    flat->shift = point_in(object, "translate");
}

void flat_pattern_capture(struct flat_pattern *flat, const struct session *session,
                          struct frame *frame)
{
    const tulle_pattern *pattern = session->pattern;
    size_t count = tulle_pattern_panel_count(pattern), edges = 0;
    *flat = (struct flat_pattern){.garment = session->garment, .scale = 1};
    for (size_t p = 0; p < count; p++) {
        edges += outline_count(tulle_pattern_panel_at(pattern, p));
        for (size_t i = 0; tulle_pattern_line_at(pattern, p, i, NULL); i++)
            edges++;
    }
    double *offsets = TAKE(&frame->pool, double, 2 * count), extent[2];
    flat->panels = TAKE(&frame->pool, struct flat_panel, count);
    flat->edges = TAKE(&frame->pool, struct flat_edge, edges);
    if (count == 0 || !offsets || !flat->panels || !flat->edges ||
        tulle_pattern_lay_out(pattern, offsets, extent, NULL) != TULLE_OK)
        return;
    flat->extent = (v3){extent[0], extent[1], 0};
    note_object(flat, session->text);
    for (uint32_t p = 0; p < count; p++)
        add_panel(flat, pattern, p, (v3){offsets[2 * p], offsets[2 * p + 1], 0}, &frame->pool);
    const tulle_scene_object *object =
        tulle_scene_object_at(session->simulation.scenes[0], session->garment);
    struct panel_triangles mesh = {0};
    if (session->sewing.state != SEWING_DONE && session->sewing.is_shown)
        mesh = session->sewing.mesh;
    else if (session->sewing.state == SEWING_DONE && object && object->garment)
        panel_triangles_copy(&mesh, object->garment, &frame->pool);
    if (!frame->pool.failed)
        add_triangles(flat, &mesh, offsets, frame);
}
