/* Meshes a pattern's panels, packs them in UV space, and welds their seams into one mesh. */
#include "sewing/garment.h"

#include "base/check.h"
#include "io/stream/file.h"
#include "mesh/union_find.h"
#include "sewing/panel_meshing.h"

#include <stdlib.h>

/* m between the panels' UVs. */
static const double flat_margin = 0.02;
/* m. Panels that are placed in one plane are parted by multiples of this, since two that touch
 * have no side of each other to keep to. */
static const double placing_step = 1e-4;
enum { PLACING_LEVELS = 16 };
/* m over the panel that it is sewn onto. */
static const double patch_height = 0.004;

struct garment_builder {
    struct garment *garment;
    const tulle_pattern *pattern;
    struct pool *pool, scratch;
    struct panel_orientation orientation;
    struct meshed_panel *meshed_panels;
    int *first_loose; /* of each piece */
};

static bool place_panel(struct garment_builder *builder, size_t p)
{
    const struct panel *panel = &builder->pattern->panels[p];
    const struct flat_mesh *mesh = &builder->meshed_panels[p].mesh;
    const v3 *folded = tl_fold_panel(&builder->scratch, panel, &builder->meshed_panels[p],
                                     builder->orientation.face_down[p]);
    v3 lift = {0, 0, placing_step * (double)(p % PLACING_LEVELS)};
    for (int i = 0; folded && i < mesh->point_count; i++) {
        size_t loose = (size_t)builder->first_loose[p] + i;
        v3_put(builder->garment->placed, loose, tl_panel_place(panel, v3_add(folded[i], lift)));
        builder->garment->construction.points[2 * loose] = mesh->points[i].x;
        builder->garment->construction.points[2 * loose + 1] = mesh->points[i].y;
    }
    return folded;
}

/* Turns the panel face up, with its grain along the axes. Returns its bounds. */
static struct box align_panel(struct garment_builder *builder, size_t p)
{
    const struct flat_mesh *mesh = &builder->meshed_panels[p].mesh;
    for (int i = 0; i < mesh->point_count; i++) {
        mesh->points[i] = flat_rotated(mesh->points[i], -builder->pattern->panels[p].grain);
        mesh->points[i].x *= builder->orientation.face_down[p] ? -1 : 1;
    }
    return v3_bounds(mesh->points, mesh->point_count);
}

/* Packs the panels' UVs in rows, which make about a square. */
static void lay_out(struct garment_builder *builder)
{
    const tulle_pattern *pattern = builder->pattern;
    double area = 0, row_height = 0;
    v3 corner = {0, 0, 0};
    for (size_t p = 0; p < pattern->panel_count; p++)
        area += fabs(pattern->panels[p].area);
    for (size_t p = 0; p < pattern->panel_count; p++) {
        const struct flat_mesh *mesh = &builder->meshed_panels[p].mesh;
        struct box box = align_panel(builder, p);
        double *flat = builder->garment->flat + 2 * (size_t)builder->first_loose[p];
        for (size_t i = 0; i < (size_t)mesh->point_count; i++) {
            flat[2 * i] = mesh->points[i].x - box.low.x + corner.x;
            flat[2 * i + 1] = mesh->points[i].y - box.low.y + corner.y;
        }
        corner.x += box.high.x - box.low.x + flat_margin;
        row_height = fmax(row_height, box.high.y - box.low.y + flat_margin);
        if (corner.x > sqrt(1.5 * area)) {
            corner = (v3){0, corner.y + row_height, 0};
            row_height = 0;
        }
    }
}

static bool gather_panels(struct garment_builder *builder)
{
    struct garment *garment = builder->garment;
    for (size_t p = 0; p < builder->pattern->panel_count; p++) {
        builder->first_loose[p] = (int)garment->loose_count;
        garment->loose_count += builder->meshed_panels[p].mesh.point_count;
        garment->shown.triangle_count += builder->meshed_panels[p].mesh.triangle_count;
    }
    garment->flat = TAKE(builder->pool, double, 2 * garment->loose_count);
    garment->placed = TAKE(builder->pool, double, 3 * garment->loose_count);
    garment->construction.points = TAKE(builder->pool, double, 2 * garment->loose_count);
    if (!garment->flat || !garment->placed || !garment->construction.points)
        return false;
    for (size_t p = 0; p < builder->pattern->panel_count; p++)
        if (!place_panel(builder, p))
            return false;
    lay_out(builder);
    return true;
}

static bool list_edges(const struct garment_builder *builder)
{
    const tulle_pattern *pattern = builder->pattern;
    struct vertex_lists *lists = &builder->garment->construction.edges;
    size_t edges = 0, items = 0;
    for (size_t p = 0; p < pattern->panel_count; p++)
        for (int e = 0; e < pattern->panels[p].all_edge_count; e++, edges++)
            items += builder->meshed_panels[p].edges[e].count;
    lists->starts = TAKE(builder->pool, uint32_t, edges + 1);
    lists->items = TAKE(builder->pool, uint32_t, items);
    if (!lists->starts || !lists->items)
        return false;
    for (uint32_t p = 0, done = 0; p < pattern->panel_count; p++) {
        for (int e = 0; e < pattern->panels[p].all_edge_count; e++) {
            const struct meshed_edge *edge = &builder->meshed_panels[p].edges[e];
            for (int i = 0; i < edge->count; i++)
                lists->items[done++] = builder->first_loose[p] + edge->points[i];
            lists->starts[++lists->count] = done;
        }
    }
    return true;
}

/* The loose vertex of an edge at one of its seam's points. */
static uint32_t vertex_at(const struct garment_builder *builder, const struct laid_edge *laid,
                          int point)
{
    const struct meshed_edge *edge = meshed_edge_of(builder->meshed_panels, laid->edge);
    return builder->first_loose[laid->edge.panel] +
           edge->points[index_along(laid, edge, point - edge->first_of_seam)];
}

static int last_point(const struct garment_builder *builder, const struct laid_edge *laid)
{
    const struct meshed_edge *edge = meshed_edge_of(builder->meshed_panels, laid->edge);
    return edge->first_of_seam + edge->count - 1;
}

/* Adds the part of a seam that two edges share, from one of its points to another. */
static bool add_piece(struct garment_builder *builder, const struct laid_edge *const *edges,
                      int from, int to)
{
    struct garment *garment = builder->garment;
    tulle_garment_seam *seam = &garment->seams[garment->shown.seam_count];
    uint32_t **sides = garment->seam_sides[garment->shown.seam_count++];
    bool backward = edges[0]->edge.direction == TULLE_EDGE_BACKWARD;
    seam->vertex_count = (size_t)(to - from) + 1;
    for (int side = 0; side < 2; side++) {
        seam->panels[side] = edges[side]->edge.panel;
        seam->edges[side] = edges[side]->edge.edge;
        sides[side] = TAKE(builder->pool, uint32_t, seam->vertex_count);
        for (int i = 0; sides[side] && i <= to - from; i++)
            sides[side][i] = vertex_at(builder, edges[side], backward ? to - i : from + i);
    }
    return sides[0] && sides[1];
}

static bool pair_sides(struct garment_builder *builder, const struct laid_side *one,
                       const struct laid_side *other)
{
    const struct laid_edge *edges[2] = {one->edges, other->edges};
    for (int from = 0; edges[0] < one->edges + one->count;) {
        const int ends[2] = {last_point(builder, edges[0]), last_point(builder, edges[1])};
        int to = ends[0] < ends[1] ? ends[0] : ends[1];
        if (!add_piece(builder, edges, from, to))
            return false;
        edges[0] += ends[0] == to;
        edges[1] += ends[1] == to;
        from = to;
    }
    return true;
}

/* Of more than two layers, each is paired with the shortest, to which it is gathered. */
static bool pair_layers(struct garment_builder *builder, size_t seam)
{
    const struct laid_side *sides = builder->orientation.sides[seam];
    size_t count = builder->pattern->seams[seam].side_count, base = 0;
    for (size_t s = 1; count > 2 && s < count; s++)
        base = sides[s].length < sides[base].length ? s : base;
    for (size_t s = 0; s < count; s++)
        if (s != base && !pair_sides(builder, &sides[base], &sides[s]))
            return false;
    return true;
}

static bool list_zips(const struct garment_builder *builder)
{
    const tulle_pattern *pattern = builder->pattern;
    struct vertex_lists *zips = &builder->garment->construction.zips;
    const struct vertex_lists *edges = &builder->garment->construction.edges;
    zips->starts = TAKE(builder->pool, uint32_t, pattern->seam_count + 1);
    zips->items = TAKE(builder->pool, uint32_t, edges->starts[edges->count]);
    if (!zips->starts || !zips->items)
        return false;
    for (uint32_t s = 0, done = 0; s < pattern->seam_count; s++) {
        if (!pattern->seams[s].zip)
            continue;
        const struct laid_side *sides = builder->orientation.sides[s];
        const struct laid_edge *at[2] = {sides[0].edges, sides[1].edges};
        for (int point = 0; point <= last_point(builder, &sides->edges[sides->count - 1]);
             point++) {
            for (int side = 0; side < 2; side++) {
                at[side] += point > last_point(builder, at[side]);
                zips->items[done++] = vertex_at(builder, at[side], point);
            }
        }
        zips->starts[++zips->count] = done;
    }
    return true;
}

static bool weld_seams(struct garment_builder *builder)
{
    const tulle_pattern *pattern = builder->pattern;
    struct garment *garment = builder->garment;
    size_t room = 0;
    for (const tulle_seam_def *seam = pattern->seams;
         seam && seam < pattern->seams + pattern->seam_count; seam++)
        for (size_t s = 0; s < seam->side_count; s++)
            room += seam->sides[s].edge_count * (seam->side_count - 1);
    int *sets = take_sets(&builder->scratch, (int)garment->loose_count);
    garment->seams = TAKE(builder->pool, tulle_garment_seam, room);
    garment->seam_sides = tl_pool_take(builder->pool, room, sizeof *garment->seam_sides);
    garment->welded_of = TAKE(builder->pool, uint32_t, garment->loose_count);
    if (!sets || !garment->seams || !garment->seam_sides || !garment->welded_of)
        return false;
    for (size_t s = 0; s < pattern->seam_count; s++)
        if (!pattern->seams[s].zip && !pair_layers(builder, s))
            return false;
    size_t count = garment->shown.seam_count;
    for (size_t s = 0; s < count; s++)
        for (size_t i = 0; i < garment->seams[s].vertex_count; i++)
            join_sets(sets, (int)garment->seam_sides[s][0][i], (int)garment->seam_sides[s][1][i]);
    for (int v = 0; v < (int)garment->loose_count; v++) {
        int lowest = lowest_in_set(sets, v);
        garment->welded_of[v] =
            lowest == v ? (uint32_t)garment->shown.vertex_count++ : garment->welded_of[lowest];
    }
    for (size_t s = 0; s < count; s++) {
        uint32_t *vertices = TAKE(builder->pool, uint32_t, garment->seams[s].vertex_count);
        for (size_t i = 0; vertices && i < garment->seams[s].vertex_count; i++)
            vertices[i] = garment->welded_of[garment->seam_sides[s][0][i]];
        garment->seams[s].vertices = vertices;
    }
    return !builder->pool->failed;
}

/* Leaves out the triangles that the seams collapse to a line, and returns how many are left. */
static size_t list_triangles(const struct garment_builder *builder, size_t p, uint32_t *loose)
{
    const struct flat_mesh *mesh = &builder->meshed_panels[p].mesh;
    const uint32_t *welded = builder->garment->welded_of;
    size_t count = 0;
    for (int t = 0; t < mesh->triangle_count; t++) {
        uint32_t *corners = loose + 3 * count;
        for (int k = 0; k < 3; k++)
            corners[k] = builder->first_loose[p] +
                         mesh->corners[3 * t + (builder->orientation.face_down[p] ? 2 - k : k)];
        count += welded[corners[0]] != welded[corners[1]] &&
                 welded[corners[1]] != welded[corners[2]] &&
                 welded[corners[2]] != welded[corners[0]];
    }
    return count;
}

static bool list_panels(struct garment_builder *builder)
{
    struct garment *garment = builder->garment;
    garment->panels = TAKE(builder->pool, tulle_garment_panel, garment->shown.panel_count);
    garment->loose_triangles = TAKE(builder->pool, uint32_t, 3 * garment->shown.triangle_count);
    if (!garment->panels || !garment->loose_triangles)
        return false;
    size_t done = 0;
    for (size_t p = 0; p < garment->shown.panel_count; p++) {
        garment->panels[p] = (tulle_garment_panel){
            tl_print(builder->pool, "%s", builder->pattern->panels[p].name), done,
            list_triangles(builder, p, garment->loose_triangles + 3 * done)};
        done += garment->panels[p].triangle_count;
    }
    garment->shown.triangle_count = done;
    return !builder->pool->failed;
}

bool tl_garment_weld(const struct garment *garment, const double *loose, double *welded)
{
    int *counts = calloc(garment->shown.vertex_count, sizeof *counts);
    if (!counts)
        return false;
    for (size_t v = 0; v < garment->loose_count; v++) {
        uint32_t to = garment->welded_of[v];
        v3 before = counts[to] ? v3_at(welded, to) : v3_at(loose, v);
        v3_put(welded, to, v3_between(before, v3_at(loose, v), 1.0 / ++counts[to]));
    }
    free(counts);
    return true;
}

static bool show_mesh(const struct garment_builder *builder)
{
    struct garment *garment = builder->garment;
    tulle_garment *shown = &garment->shown;
    size_t corners = 3 * shown->triangle_count;
    double *positions = TAKE(builder->pool, double, 3 * shown->vertex_count);
    uint32_t *triangles = TAKE(builder->pool, uint32_t, corners);
    double *uvs = TAKE(builder->pool, double, 2 * corners);
    if (!positions || !triangles || !uvs)
        return false;
    for (size_t i = 0; i < corners; i++) {
        size_t loose = garment->loose_triangles[i];
        size_t next = garment->loose_triangles[i - i % 3 + (i + 1) % 3];
        triangles[i] = garment->welded_of[loose];
        uvs[2 * i] = garment->flat[2 * loose];
        uvs[2 * i + 1] = garment->flat[2 * loose + 1];
        shown->edge_length +=
            v3_distance(flat_at(garment->flat, loose), flat_at(garment->flat, next)) /
            (double)corners;
    }
    shown->positions = positions;
    shown->triangles = triangles;
    shown->uvs = uvs;
    return true;
}

static tulle_status make(struct garment_builder *builder, double edge_length, tulle_error *error)
{
    const tulle_pattern *pattern = builder->pattern;
    struct garment *garment = builder->garment;
    garment->shown.panel_count = pattern->panel_count;
    builder->meshed_panels = TAKE(&builder->scratch, struct meshed_panel, pattern->panel_count);
    builder->first_loose = TAKE(&builder->scratch, int, pattern->panel_count);
    if (!builder->meshed_panels || !builder->first_loose ||
        !tl_orient_panels(&builder->scratch, pattern, &builder->orientation))
        return OUT_OF_MEMORY(error);
    TRY(tl_mesh_panels(&(struct panel_mesher){&builder->scratch, pattern, &builder->orientation,
                                              edge_length, builder->meshed_panels, error}));
    if (!gather_panels(builder) || !list_edges(builder) || !list_zips(builder) ||
        !weld_seams(builder) || !list_panels(builder) || !show_mesh(builder))
        return OUT_OF_MEMORY(error);
    TRY(tl_construct(pattern, builder->pool, garment, error));
    tl_lay_patches(garment, patch_height, garment->placed);
    return tl_garment_weld(garment, garment->placed, (double *)garment->shown.positions) &&
                   tl_garment_gather(garment, builder->pool, &builder->scratch)
               ? TULLE_OK
               : OUT_OF_MEMORY(error);
}

tulle_status tl_make_garment(const tulle_pattern *pattern, double edge_length, struct pool *pool,
                             struct garment **garment, tulle_error *error)
{
    TRY(tl_check_number("the pattern", "the edge length", edge_length, 1e-6, MOST_METRES, error));
    if (pattern->panel_count == 0)
        return REFUSE(error, "the pattern has no panel");
    *garment = TAKE(pool, struct garment, 1);
    struct garment_builder builder = {.garment = *garment, .pattern = pattern, .pool = pool};
    tulle_status status = *garment ? make(&builder, edge_length, error) : OUT_OF_MEMORY(error);
    tl_pool_free(&builder.scratch);
    return status;
}

tulle_status tulle_garment_create(const tulle_pattern *pattern, double edge_length,
                                  tulle_garment **garment, tulle_error *error)
{
    REQUIRE(garment, error);
    *garment = NULL;
    REQUIRE(pattern, error);
    struct pool pool = {0};
    struct garment *made = NULL;
    tulle_status status = tl_make_garment(pattern, edge_length, &pool, &made, error);
    if (status != TULLE_OK) {
        tl_pool_free(&pool);
        return status;
    }
    made->pool = pool;
    *garment = &made->shown;
    return TULLE_OK;
}

void tulle_garment_destroy(tulle_garment *garment)
{
    struct pool pool = garment ? inside_of(garment)->pool : (struct pool){0};
    tl_pool_free(&pool);
}

const tulle_garment_panel *tulle_garment_panel_at(const tulle_garment *garment, size_t index)
{
    return garment && index < garment->panel_count ? &inside_of(garment)->panels[index] : NULL;
}

const tulle_garment_seam *tulle_garment_seam_at(const tulle_garment *garment, size_t index)
{
    return garment && index < garment->seam_count ? &inside_of(garment)->seams[index] : NULL;
}
