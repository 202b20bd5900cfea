/* Reads a guide, and finds each vertex's place on the preview: on the flat panels for a pattern,
 * and else on the preview's mesh as it was modelled. */
#include "scene/timeline/guide.h"

#include "base/box.h"
#include "mesh/intake.h"
#include "mesh/union_find.h"
#include "scene/character/character.h"
#include "scene/keys/values.h"
#include "scene/objects/objects.h"
#include "scene/timeline/animation.h"

#include <strings.h>

/* In the preview's mean edges: a "guide.size" of "auto", and the furthest that a vertex may be. */
static const double edges_a_region = 2, furthest_edges = 3;

/* Centres each panel, as its place among the UVs depends on the mesh, and gives it a z of its own.
 * Returns 3 numbers for each UV, or NULL where memory ran out. */
static double *stack_panels(const struct polygons *mesh, double spacing, struct pool *pool,
                            int *panel_count)
{
    int count = (int)mesh->uv_count, *sets = take_sets(pool, count);
    double *points = TAKE(pool, double, 3 * (size_t)count);
    struct box *boxes = TAKE(pool, struct box, count);
    int *panels = TAKE(pool, int, count); /* of each set, from 1 */
    if (!sets || !points || !boxes || !panels)
        return NULL;
    for (size_t i = 0; i < mesh->corner_count; i++)
        join_sets(sets, (int)mesh->corner_uvs[i], (int)mesh->corner_uvs[i - i % 3]);
    for (size_t i = 0; i < mesh->corner_count; i++) {
        size_t uv = mesh->corner_uvs[i];
        int set = lowest_in_set(sets, (int)uv);
        v3 point = {mesh->uvs[2 * uv], mesh->uvs[2 * uv + 1], 0};
        if (panels[set] == 0) {
            panels[set] = ++*panel_count;
            boxes[set] = EMPTY_BOX;
        }
        boxes[set] = box_with(boxes[set], (struct box){point, point});
    }
    for (int uv = 0; uv < count; uv++) {
        int set = lowest_in_set(sets, uv);
        v3 point = {mesh->uvs[2 * (size_t)uv], mesh->uvs[2 * (size_t)uv + 1],
                    spacing * panels[set]};
        v3_put(points, uv, v3_sub(point, v3_between(boxes[set].low, boxes[set].high, 0.5)));
    }
    return points;
}

static tulle_status match_panels(const struct node *node, const struct polygons *preview,
                                 const struct polygons *own, struct guide_spec *guide)
{
    const double spacing = 100; /* m */
    struct pool *pool = node->document->pool;
    bool is_garment = preview->corner_count == 3 * preview->face_count;
    for (size_t i = 0; is_garment && i < preview->corner_count; i++)
        is_garment = preview->corner_uvs[i] != NO_UV;
    if (!is_garment)
        return EXPECTED(node,
                        "an OBJ that a run of this pattern wrote, with its flat panels as UVs");
    int counts[2] = {0, 0};
    const double *coarse = stack_panels(preview, spacing, pool, &counts[0]);
    const double *loose = stack_panels(own, spacing, pool, &counts[1]);
    double *points = TAKE(pool, double, 3 * own->vertex_count);
    guide->cached_vertex = TAKE(pool, uint32_t, preview->uv_count);
    if (!coarse || !loose || !points || !guide->cached_vertex)
        return OUT_OF_MEMORY(node->document->error);
    if (counts[0] != counts[1])
        return REFUSE_AT(node, "the preview has %d panels, but the pattern has %d", counts[0],
                         counts[1]);
    for (size_t i = 0; i < preview->corner_count; i++)
        guide->cached_vertex[preview->corner_uvs[i]] = preview->corner_vertices[i];
    for (size_t i = 0; i < own->corner_count; i++)
        v3_put(points, own->corner_vertices[i], v3_at(loose, own->corner_uvs[i]));
    guide->mapping = (struct mapping){.coarse = {.vertex_count = (int)preview->uv_count,
                                                 .triangle_count = (int)preview->face_count,
                                                 .positions = coarse,
                                                 .triangles = preview->corner_uvs},
                                      .points = points,
                                      .count = own->vertex_count};
    return TULLE_OK;
}

static tulle_status match_meshes(const struct node *node, struct object_spec *preview,
                                 const struct polygons *own, struct guide_spec *guide)
{
    const struct document *document = node->document;
    TRY(tl_read_placement(node->parent->parent, preview));
    TRY(tl_define_mesh(document, preview));
    double *points = TAKE(document->pool, double, 3 * own->vertex_count);
    guide->cached_vertex = TAKE(document->pool, uint32_t, preview->mesh.vertex_count);
    if (!points || !guide->cached_vertex)
        return OUT_OF_MEMORY(document->error);
    memcpy(points, own->positions, 3 * own->vertex_count * sizeof *points);
    for (uint32_t v = 0; v < preview->mesh.vertex_count; v++)
        guide->cached_vertex[v] = v;
    guide->mapping = (struct mapping){.points = points, .count = own->vertex_count};
    return tl_blame(
        node, tl_take_mesh("the preview", &preview->def, &guide->mapping.coarse, document->error));
}

/* A vertex that no face uses is not simulated, and may lie anywhere. */
static tulle_status check_near(const struct node *node, const struct polygons *own,
                               const struct mapping *mapping, double edge)
{
    for (size_t i = 0; i < own->corner_count; i++) {
        uint32_t v = own->corner_vertices[i];
        double distance = v3_length(tl_mapping_offset(mapping, v));
        if (!(distance <= furthest_edges * edge))
            return REFUSE_AT(node,
                             "is not the same cloth: vertex %u is %.3g m from the preview, whose "
                             "edges are %.3g m long",
                             v, distance, edge);
    }
    return TULLE_OK;
}

static bool settle_size(struct object_spec *cloth, double size, struct pool *pool)
{
    const tulle_attribute *row = tulle_attribute_find("guide.size", TULLE_ON_CLOTH);
    struct attribute_spec **at = &cloth->settings;
    while (*at && (*at)->attribute != row)
        at = &(*at)->next;
    if (!*at) {
        double *number = TAKE(pool, double, 1);
        *at = TAKE(pool, struct attribute_spec, 1);
        if (!number || !*at)
            return false;
        **at = (struct attribute_spec){
            .attribute = row, .key_count = 1, .numbers = number, .count = 1};
    }
    for (size_t key = 0; key < (*at)->key_count; key++)
        if ((*at)->numbers[key] == 0)
            (*at)->numbers[key] = fmin(size, row->maximum);
    return true;
}

static tulle_status read_preview(const struct node *node, struct object_spec *cloth, double *edge)
{
    struct guide_spec *guide = cloth->guide;
    struct node cache = member_of(node, "cache"), mesh = member_of(node, "mesh");
    struct node channel = member_of(node, "channel"), parts = member_of(node, "parts");
    struct object_spec preview = {.shown = cloth->shown, .def = tulle_default_object_def()};
    struct point_cache *channels = TAKE(node->document->pool, struct point_cache, 1);
    if (!channels)
        return OUT_OF_MEMORY(node->document->error);
    if (!mesh.json && !cloth->sewing)
        return EXPECTED(&mesh, "the coarse mesh that the preview was run with");
    TRY(tl_load_cache(&cache, &preview.cache_path, channels));
    const char *ending = strrchr(preview.cache_path, '.');
    if (!mesh.json && (!ending || strcasecmp(ending, ".obj") != 0 || ending[-1] == '#'))
        return EXPECTED(&mesh, "one of the preview's frames as OBJ, unless \"cache\" names one");
    mesh = mesh.json ? mesh : cache;
    TRY(tl_read_mesh_parts(&mesh, &parts, &preview));
    TRY(tl_choose_channel(&channel, channels, 3, &preview, &guide->cache));
    TRY(cloth->sewing ? match_panels(&mesh, &preview.mesh, &cloth->mesh, guide)
                      : match_meshes(&mesh, &preview, &cloth->mesh, guide));
    if (guide->mapping.coarse.triangle_count == 0)
        return REFUSE_AT(&mesh, "%s has no faces", preview.mesh_path);
    TRY(tl_mapping_bind(&guide->mapping, node->document->pool, node->document->error));
    *edge = tl_mean_side(&guide->mapping.coarse);
    return check_near(&mesh, &cloth->mesh, &guide->mapping, *edge);
}

tulle_status tl_read_guide(const struct node *node, struct scene_spec *spec,
                           struct object_spec *cloth)
{
    struct node group = member_of(node, "guide"), cache = member_of(&group, "cache");
    struct node top = top_of(node);
    struct pool *pool = spec->pool;
    tulle_error *error = node->document->error;
    /* The attributes alone are for a program that calls tulle_guide. */
    if (!cache.json && !member_of(&group, "mesh").json)
        return TULLE_OK;
    if (cloth->control_cage)
        return REFUSE_AT(&group, "applies to a mesh or a pattern, not to control points");
    struct guide_spec *guide = cloth->guide = TAKE(pool, struct guide_spec, 1);
    if (!guide)
        return OUT_OF_MEMORY(error);
    double edge = 0;
    TRY(tl_read_axes(&top, &guide->axes));
    TRY(read_preview(&group, cloth, &edge));
    for (int i = 0; i < 2; i++) {
        guide->cached[i] = TAKE(pool, double, 3 * guide->cache->vertex_count);
        guide->targets[i] = TAKE(pool, double, 3 * guide->mapping.count);
    }
    guide->first = TAKE(pool, double, 3 * guide->mapping.count);
    guide->coarse = TAKE(pool, double, 3 * (size_t)guide->mapping.coarse.vertex_count);
    if (pool->failed || !settle_size(cloth, edges_a_region * edge, pool))
        return OUT_OF_MEMORY(error);
    double last = tl_last_cached_frame(guide->cache);
    if (last + 0.5 < spec->frames &&
        !tl_add_notice(
            spec, pool,
            tl_print(pool, "the preview of \"%s\" ends at frame %.7g, and guides it no further",
                     cloth->shown.name, last)))
        return OUT_OF_MEMORY(error);
    return TULLE_OK;
}
