/* Derives a garment's construction from its pattern and mesh, and gives it to a cloth. */
#include "base/check.h"
#include "mesh/surface/edges.h"
#include "mesh/union_find.h"
#include "sewing/garment.h"
#include "sewing/pattern.h"
#include "world/world.h"

#include <tulle/tulle.h>

static bool index_places(const struct constructor *constructor)
{
    const tulle_pattern *pattern = constructor->pattern;
    const struct garment *garment = constructor->garment;
    struct construction *made = &constructor->garment->construction;
    size_t items = made->edges.starts[made->edges.count];
    made->first_edges = TAKE(constructor->pool, size_t, pattern->panel_count + 1);
    made->welded_edges = TAKE(constructor->pool, uint32_t, items);
    made->panel_of = TAKE(constructor->pool, uint32_t, garment->loose_count);
    if (!made->first_edges || !made->welded_edges || !made->panel_of)
        return false;
    for (size_t i = 0; i < items; i++)
        made->welded_edges[i] = garment->welded_of[made->edges.items[i]];
    for (uint32_t p = 0; p < pattern->panel_count; p++) {
        const tulle_garment_panel *panel = &garment->panels[p];
        made->first_edges[p + 1] = made->first_edges[p] + pattern->panels[p].all_edge_count;
        for (size_t i = made->edges.starts[made->first_edges[p]];
             i < made->edges.starts[made->first_edges[p + 1]]; i++)
            made->panel_of[made->edges.items[i]] = p;
        for (size_t i = 0; i < 3 * panel->triangle_count; i++)
            made->panel_of[garment->loose_triangles[3 * panel->first_triangle + i]] = p;
    }
    return true;
}

static bool list_elastic(const struct constructor *constructor)
{
    const tulle_pattern *pattern = constructor->pattern;
    const uint32_t *welded_of = constructor->garment->welded_of;
    struct construction *made = &constructor->garment->construction;
    made->elastic = TAKE(constructor->pool, struct elastic_segment,
                         pattern->elastic_count ? made->edges.starts[made->edges.count] : 0);
    for (size_t k = 0; made->elastic && k < pattern->elastic_count; k++) {
        const tulle_elastic_def *def = &pattern->elastics[k];
        size_t edge = made->first_edges[def->panel] + def->edge;
        const uint32_t *along = list_items(&made->edges, edge);
        for (size_t i = 1; i < list_size(&made->edges, edge); i++) {
            double length = def->ratio * v3_distance(flat_at(made->points, along[i - 1]),
                                                     flat_at(made->points, along[i]));
            if (welded_of[along[i - 1]] != welded_of[along[i]])
                made->elastic[made->elastic_count++] = (struct elastic_segment){
                    {along[i - 1], along[i]}, length, def->stiffness / length};
        }
    }
    return made->elastic;
}

static bool find_facets(struct constructor *constructor)
{
    const struct buckets *corners_at = &constructor->corners_at;
    const struct garment *garment = constructor->garment;
    const struct construction *made = &garment->construction;
    const int *corners = (const int *)garment->loose_triangles;
    int count = (int)garment->shown.triangle_count,
        *facets = take_sets(constructor->scratch, count);
    bool *is_folded = TAKE(constructor->scratch, bool, 3 * (size_t)count);
    if (!facets || !is_folded)
        return false;
    for (size_t i = 0; i < made->crease_count; i++) {
        const struct garment_crease *crease = &made->creases[i];
        if (crease->angle != 0)
            is_folded[side_from(corners, corners_at, (int)crease->ends[0], (int)crease->ends[1])] =
                true;
    }
    for (int side = 0; side < 3 * count; side++) {
        int twin =
            side_from(corners, corners_at, side_end(corners, side, 1), side_end(corners, side, 0));
        if (twin >= 0 && !is_folded[side] && !is_folded[twin])
            join_sets(facets, side / 3, twin / 3);
    }
    constructor->facets = facets;
    return true;
}

/* A checkpoint's lists are those of the same pattern, unless the file was damaged. */
static bool fits_pattern(const struct garment *garment, const tulle_pattern *pattern)
{
    size_t edges = 0, zips = 0;
    for (size_t p = 0; p < pattern->panel_count; p++)
        edges += pattern->panels[p].all_edge_count;
    for (size_t s = 0; s < pattern->seam_count; s++)
        zips += pattern->seams[s].zip != NULL;
    bool fits = garment->shown.panel_count == pattern->panel_count &&
                garment->construction.edges.count == edges &&
                garment->construction.zips.count == zips;
    for (size_t s = 0; fits && s < garment->shown.seam_count; s++)
        for (int side = 0; side < 2; side++)
            fits &= garment->seams[s].edges[side] <
                    (uint32_t)pattern->panels[garment->seams[s].panels[side]].all_edge_count;
    return fits;
}

tulle_status tl_construct(const tulle_pattern *pattern, struct pool *pool, struct garment *garment,
                          tulle_error *error)
{
    garment->shown.unit = pattern->unit;
    if (!garment->construction.points)
        return TULLE_OK;
    if (!fits_pattern(garment, pattern))
        return REFUSE(error, "the stored mesh has other panels or edges than its pattern");
    for (size_t p = 0; p < pattern->panel_count; p++)
        if (garment->panels[p].triangle_count == 0)
            return REFUSE(error, "%s: its seams leave it no triangle; use shorter edges",
                          pattern->panels[p].label);
    struct pool scratch = {0};
    struct constructor constructor = {
        .garment = garment, .pattern = pattern, .pool = pool, .scratch = &scratch};
    bool done = tl_buckets_fill(&scratch, (const int *)garment->loose_triangles,
                                3 * (int)garment->shown.triangle_count, (int)garment->loose_count,
                                &constructor.corners_at) &&
                index_places(&constructor) && list_elastic(&constructor) &&
                tl_list_creases(&constructor) && find_facets(&constructor) &&
                tl_find_patches(&constructor) && tl_find_flaps(&constructor) &&
                tl_list_fasteners(&constructor);
    tl_pool_free(&scratch);
    return done ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status set_creases(const struct garment_cloth *to, struct pool *pool, bool stiffens,
                                tulle_error *error)
{
    const struct construction *made = &to->garment->construction;
    tulle_crease *creases = TAKE(pool, tulle_crease, made->crease_count);
    if (!creases)
        return OUT_OF_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < made->crease_count; i++) {
        const struct garment_crease *crease = &made->creases[i];
        if (stiffens || crease->angle != 0)
            creases[count++] = (tulle_crease){
                {cloth_vertex(to, crease->ends[0]), cloth_vertex(to, crease->ends[1])},
                crease->angle,
                crease->angle != 0,
                crease->strength * (stiffens ? crease->stiffening : 1)};
    }
    return count > 0 ? tulle_set_creases(to->world, to->cloth, creases, count, error) : TULLE_OK;
}

static tulle_status add_elastic(const struct garment_cloth *to, struct pool *pool,
                                tulle_error *error)
{
    const struct construction *made = &to->garment->construction;
    struct model_attachment *springs = TAKE(pool, struct model_attachment, made->elastic_count);
    if (!springs)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < made->elastic_count; i++) {
        const struct elastic_segment *segment = &made->elastic[i];
        uint32_t end = cloth_vertex(to, segment->ends[1]);
        springs[i] = (struct model_attachment){.vertex = cloth_vertex(to, segment->ends[0]),
                                               .corners = {end, end, end},
                                               .weights = {1, 0, 0},
                                               .length = segment->length,
                                               .stiffness = segment->stiffness};
    }
    struct constraint band = {
        .handles = {to->cloth, to->cloth},
        .model = {.attachments = springs, .attachment_count = (int)made->elastic_count}};
    return made->elastic_count > 0 ? tl_add_constraint(to->world, &band, NULL, error) : TULLE_OK;
}

tulle_status tl_apply_construction(const struct garment_cloth *to, bool stiffens,
                                   tulle_error *error)
{
    struct pool pool = {0};
    tulle_status status = set_creases(to, &pool, stiffens, error);
    if (status == TULLE_OK)
        status = add_elastic(to, &pool, error);
    tl_pool_free(&pool);
    return status == TULLE_OK && to->vertex_of ? tl_fasten_as_at_start(to, error) : status;
}
