/* A cloth's `rest` and `creases`. */
#include "base/intake_rules.h"
#include "scene/keys/values.h"
#include "scene/objects/objects.h"
#include "scene/objects/pattern.h"

static tulle_status read_rest_mesh(const struct node *node, struct object_spec *cloth)
{
    const struct document *document = node->document;
    const char *path = NULL;
    struct polygons mesh;
    TRY(tl_read_path(node, &path));
    TRY(tl_blame(node, tl_read_mesh(path, document->pool, &mesh, document->error)));
    if (mesh.vertex_count != cloth->def.vertex_count)
        return REFUSE_AT(node, "%s has %zu vertices, but the cloth has %zu", path,
                         mesh.vertex_count, cloth->def.vertex_count);
    for (size_t i = 0; i < mesh.vertex_count; i++)
        v3_put(mesh.positions, i, placed_by(cloth, v3_at(mesh.positions, i)));
    cloth->rest_positions = mesh.positions;
    return TULLE_OK;
}

static tulle_status read_rest_uvs(const struct node *node, struct object_spec *cloth)
{
    struct node unit = member_of(node, "uv_unit");
    double metres = 0;
    TRY(tl_check_keys(node, KEYS("uv_unit"), NULL));
    TRY(tl_require_length(&unit, &metres));
    bool mapped = cloth->def.uvs != NULL;
    for (size_t i = 0; mapped && i < cloth->mesh.corner_count; i++)
        mapped = cloth->mesh.corner_uvs[i] != NO_UV;
    if (!mapped)
        return REFUSE_AT(node, "needs UVs on every face of the mesh");
    double *panels = TAKE(node->document->pool, double, 6 * cloth->def.triangle_count);
    if (!panels)
        return OUT_OF_MEMORY(node->document->error);
    for (size_t i = 0; i < 6 * cloth->def.triangle_count; i++)
        panels[i] = metres * cloth->def.uvs[i];
    cloth->rest_panels = panels;
    return tl_reads_as_1_0() || tl_gather_panels(&cloth->def, panels)
               ? TULLE_OK
               : OUT_OF_MEMORY(node->document->error);
}

static tulle_status read_ends(const struct node *node, const struct object_spec *cloth,
                              struct selection *ends)
{
    struct node edges = member_of(node, "edges"), place = member_of(node, "place");
    TRY(tl_check_keys(node, KEYS("edges", "place", "angle", "weight", "resistance"), NULL));
    if (place.json)
        return edges.json ? REFUSE_AT(node, "has both \"edges\" and \"place\"; it takes one")
                          : tl_select_segments(&place, cloth, ends);
    if (!json_is_array(edges.json))
        return EXPECTED(&edges, "a list of edges, such as [[0, 1], [1, 2]]");
    ends->count = 2 * json_array_size(edges.json);
    ends->vertices = TAKE(node->document->pool, uint32_t, ends->count);
    if (!ends->vertices)
        return OUT_OF_MEMORY(node->document->error);
    for (size_t i = 0; i < ends->count; i++) {
        struct node edge = item_of(&edges, i / 2), end = item_of(&edge, i % 2);
        if (json_array_size(edge.json) != 2)
            return EXPECTED(&edge, "a list of an edge's 2 vertices");
        TRY(tl_node_integer(&end, 0, (uint32_t)cloth->def.vertex_count - 1, &ends->vertices[i]));
    }
    return TULLE_OK;
}

static tulle_status read_crease(const struct node *node, const struct selection *ends,
                                struct object_spec *cloth)
{
    struct node angle = member_of(node, "angle");
    struct node weight = member_of(node, "weight"), resistance = member_of(node, "resistance");
    tulle_crease crease = {.weight = angle.json ? 1 : 0, .resistance = 1};
    TRY(tl_node_number(&angle, -180, 180, &crease.angle));
    TRY(tl_node_number(&weight, 0, 1, &crease.weight));
    TRY(tl_node_number(&resistance, 0, 1e6, &crease.resistance));
    for (size_t i = 0; i < ends->count; i += 2) {
        crease.ends[0] = ends->vertices[i];
        crease.ends[1] = ends->vertices[i + 1];
        cloth->creases[cloth->crease_count++] = crease;
    }
    return TULLE_OK;
}

static tulle_status read_creases(const struct node *list, struct object_spec *cloth)
{
    size_t count = 0, edges = 0;
    TRY(tl_node_list(list, &count));
    struct selection *ends = TAKE(list->document->pool, struct selection, count);
    for (size_t i = 0; ends && i < count; i++) {
        struct node crease = item_of(list, i);
        TRY(read_ends(&crease, cloth, &ends[i]));
        edges += ends[i].count / 2;
    }
    cloth->creases = TAKE(list->document->pool, tulle_crease, edges);
    if (!ends || !cloth->creases)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < count; i++) {
        struct node crease = item_of(list, i);
        TRY(read_crease(&crease, &ends[i], cloth));
    }
    return TULLE_OK;
}

tulle_status tl_read_rest(const struct node *node, struct object_spec *cloth)
{
    struct node rest = member_of(node, "rest"), creases = member_of(node, "creases");
    if (rest.json && cloth->rest_panels)
        return REFUSE_AT(&rest, "does not go with a pattern, whose panels are the rest shape");
    if (rest.json)
        TRY(json_is_object(rest.json) ? read_rest_uvs(&rest, cloth) : read_rest_mesh(&rest, cloth));
    return read_creases(&creases, cloth);
}

tulle_status tl_apply_rest(tulle_world *world, const struct object_spec *cloth, tulle_error *error)
{
    tulle_object handle = cloth->shown.handle;
    if (cloth->rest_positions)
        TRY(tulle_set_rest_shape(world, handle, cloth->rest_positions, error));
    if (cloth->rest_panels)
        TRY(tulle_set_rest_panels(world, handle, cloth->rest_panels, error));
    if (cloth->sewing) {
        const struct garment_cloth sewn = welded_cloth(world, handle, cloth->sewing->garment);
        TRY(tl_apply_construction(&sewn, true, error));
    }
    if (cloth->crease_count > 0)
        TRY(tulle_set_creases(world, handle, cloth->creases, cloth->crease_count, error));
    return TULLE_OK;
}
