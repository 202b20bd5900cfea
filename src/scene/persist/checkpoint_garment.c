/* The mesh of a sewing pattern, as the arrays of a checkpoint. */
#include "scene/objects/pattern.h"

#include <string.h>

enum { PANEL_FIRST_TRIANGLE, PANEL_TRIANGLES, PANEL_FIELDS };
enum { SEAM_PANELS, SEAM_EDGES = 2, SEAM_VERTICES = 4, SEAM_FIELDS };

static void list_surface(struct mesh_archive *archive, struct garment *garment)
{
    tulle_garment *shown = &garment->shown;
    double *positions = (double *)shown->positions, *uvs = (double *)shown->uvs;
    double *edge_length = &shown->edge_length;
    uint32_t *triangles = (uint32_t *)shown->triangles;
    tl_mesh_count(archive, "positions", sizeof(double[3]), &shown->vertex_count);
    tl_mesh_count(archive, "triangles", sizeof(uint32_t[3]), &shown->triangle_count);
    tl_mesh_count(archive, "panel_positions", sizeof(double[3]), &garment->loose_count);
    size_t vertices = shown->vertex_count, corners = 3 * shown->triangle_count;
    size_t loose = garment->loose_count;
    tl_mesh_numbers(archive, "positions", &positions, 3 * vertices);
    tl_mesh_indices(archive, "triangles", &triangles, corners, vertices);
    tl_mesh_numbers(archive, "uvs", &uvs, 2 * corners);
    tl_mesh_numbers(archive, "rest", &garment->rest, 2 * corners);
    tl_mesh_numbers(archive, "edge_length", &edge_length, 1);
    tl_mesh_numbers(archive, "panel_positions", &garment->placed, 3 * loose);
    tl_mesh_numbers(archive, "panel_uvs", &garment->flat, 2 * loose);
    tl_mesh_indices(archive, "panel_vertices", &garment->welded_of, loose, vertices);
    tl_mesh_indices(archive, "panel_triangles", &garment->loose_triangles, corners, loose);
    if (!tl_mesh_check(archive, "triangles", corners > 0))
        return;
    shown->positions = positions;
    shown->triangles = triangles;
    shown->uvs = uvs;
    shown->edge_length = *edge_length;
}

static void store_panels(struct mesh_archive *archive, const struct garment *garment)
{
    size_t count = garment->shown.panel_count, size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(garment->panels[i].name) + 1;
    void *names = tl_mesh_take(archive, size, 1);
    uint32_t *records = tl_mesh_take(archive, count, sizeof(uint32_t[PANEL_FIELDS]));
    char *next = names;
    for (size_t i = 0; records && i < count; i++) {
        const tulle_garment_panel *panel = &garment->panels[i];
        next = stpcpy(next, panel->name) + 1;
        records[PANEL_FIELDS * i + PANEL_FIRST_TRIANGLE] = (uint32_t)panel->first_triangle;
        records[PANEL_FIELDS * i + PANEL_TRIANGLES] = (uint32_t)panel->triangle_count;
    }
    tl_mesh_bytes(archive, "panel_names", &names, size);
    tl_mesh_indices(archive, "panels", &records, PANEL_FIELDS * count, SIZE_MAX);
}

static void read_panels(struct mesh_archive *archive, struct garment *garment)
{
    size_t count = 0, size = 0, triangles = garment->shown.triangle_count;
    void *names = NULL;
    uint32_t *record = NULL;
    tl_mesh_count(archive, "panel_names", 1, &size);
    tl_mesh_count(archive, "panels", sizeof(uint32_t[PANEL_FIELDS]), &count);
    tl_mesh_bytes(archive, "panel_names", &names, size);
    tl_mesh_indices(archive, "panels", &record, PANEL_FIELDS * count, triangles + 1);
    garment->panels = tl_mesh_take(archive, count, sizeof *garment->panels);
    garment->shown.panel_count = count;
    const char *name = names;
    for (size_t i = 0; garment->panels && i < count; i++, record += PANEL_FIELDS) {
        size_t length = strnlen(name, size), first = record[PANEL_FIRST_TRIANGLE];
        tl_mesh_check(archive, "panel_names", length < size);
        if (!tl_mesh_check(archive, "panels", first + record[PANEL_TRIANGLES] <= triangles))
            return;
        garment->panels[i] = (tulle_garment_panel){name, first, record[PANEL_TRIANGLES]};
        name += length + 1;
        size -= length + 1;
    }
}

/* The vertices of all seams in turn: welded, and then in the panel on each side. */
static void list_seam_vertices(struct mesh_archive *archive, const struct garment *garment,
                               uint32_t *lists[3], size_t count)
{
    tl_mesh_indices(archive, "seam_vertices", &lists[0], count, garment->shown.vertex_count);
    tl_mesh_indices(archive, "seam_side_0", &lists[1], count, garment->loose_count);
    tl_mesh_indices(archive, "seam_side_1", &lists[2], count, garment->loose_count);
}

static void store_seams(struct mesh_archive *archive, const struct garment *garment)
{
    size_t count = garment->shown.seam_count, total = 0;
    for (size_t i = 0; i < count; i++)
        total += garment->seams[i].vertex_count;
    uint32_t *vertices = tl_mesh_take(archive, total, sizeof(uint32_t[3]));
    uint32_t *records = tl_mesh_take(archive, count, sizeof(uint32_t[SEAM_FIELDS]));
    if (!records)
        return;
    uint32_t *lists[] = {vertices, vertices + total, vertices + 2 * total};
    for (size_t i = 0, first = 0; i < count; i++) {
        const tulle_garment_seam *seam = &garment->seams[i];
        size_t size = seam->vertex_count * sizeof *vertices;
        for (size_t side = 0; side < 2; side++) {
            records[SEAM_FIELDS * i + SEAM_PANELS + side] = seam->panels[side];
            records[SEAM_FIELDS * i + SEAM_EDGES + side] = seam->edges[side];
            memcpy(lists[1 + side] + first, garment->seam_sides[i][side], size);
        }
        records[SEAM_FIELDS * i + SEAM_VERTICES] = (uint32_t)seam->vertex_count;
        memcpy(lists[0] + first, seam->vertices, size);
        first += seam->vertex_count;
    }
    tl_mesh_indices(archive, "seams", &records, SEAM_FIELDS * count, SIZE_MAX);
    list_seam_vertices(archive, garment, lists, total);
}

static void read_seams(struct mesh_archive *archive, struct garment *garment)
{
    size_t count = 0, total = 0, panels = garment->shown.panel_count;
    uint32_t *record = NULL, *lists[3] = {NULL};
    tl_mesh_count(archive, "seams", sizeof(uint32_t[SEAM_FIELDS]), &count);
    tl_mesh_count(archive, "seam_vertices", sizeof(uint32_t), &total);
    tl_mesh_indices(archive, "seams", &record, SEAM_FIELDS * count, SIZE_MAX);
    list_seam_vertices(archive, garment, lists, total);
    garment->seams = tl_mesh_take(archive, count, sizeof *garment->seams);
    garment->seam_sides = tl_mesh_take(archive, count, sizeof *garment->seam_sides);
    garment->shown.seam_count = count;
    for (size_t i = 0, first = 0; garment->seam_sides && i < count; i++, record += SEAM_FIELDS) {
        size_t length = record[SEAM_VERTICES];
        if (!tl_mesh_check(archive, "seams",
                           record[SEAM_PANELS] < panels && record[SEAM_PANELS + 1] < panels &&
                               length > 0 && length <= total - first))
            return;
        tulle_garment_seam *seam = &garment->seams[i];
        for (size_t side = 0; side < 2; side++) {
            seam->panels[side] = record[SEAM_PANELS + side];
            seam->edges[side] = record[SEAM_EDGES + side];
            garment->seam_sides[i][side] = lists[1 + side] + first;
        }
        seam->vertex_count = length;
        seam->vertices = lists[0] + first;
        first += length;
    }
}

/* Each list has a multiple of `group` vertices. */
static void list_vertex_lists(struct mesh_archive *archive, const char *const *arrays, size_t group,
                              size_t vertex_count, struct vertex_lists *lists)
{
    size_t starts = lists->count + 1, items = lists->starts ? lists->starts[lists->count] : 0;
    tl_mesh_count(archive, arrays[0], sizeof(uint32_t), &starts);
    tl_mesh_count(archive, arrays[1], sizeof(uint32_t), &items);
    tl_mesh_indices(archive, arrays[0], &lists->starts, starts, items + 1);
    tl_mesh_indices(archive, arrays[1], &lists->items, items, vertex_count);
    if (!tl_mesh_check(archive, arrays[0], starts > 0))
        return;
    lists->count = starts - 1;
    for (size_t i = 0; i < lists->count; i++)
        tl_mesh_check(archive, arrays[0],
                      lists->starts[i] <= lists->starts[i + 1] && list_size(lists, i) % group == 0);
}

static void list_places(struct mesh_archive *archive, struct garment *garment)
{
    struct construction *made = &garment->construction;
    if (archive->is_reading ? !tl_mesh_has(archive, "panel_points") : !made->points)
        return;
    archive->is_optional = true;
    tl_mesh_numbers(archive, "panel_points", &made->points, 2 * garment->loose_count);
    list_vertex_lists(archive, KEYS("edge_starts", "edge_vertices"), 1, garment->loose_count,
                      &made->edges);
    list_vertex_lists(archive, KEYS("zip_starts", "zip_vertices"), 2, garment->loose_count,
                      &made->zips);
}

void tl_list_garment(struct mesh_archive *archive, struct garment **garment)
{
    if (archive->is_reading)
        *garment = tl_mesh_take(archive, 1, sizeof **garment);
    if (!*garment)
        return;
    list_surface(archive, *garment);
    if (archive->is_reading) {
        read_panels(archive, *garment);
        read_seams(archive, *garment);
    } else {
        store_panels(archive, *garment);
        store_seams(archive, *garment);
    }
    list_places(archive, *garment);
}
