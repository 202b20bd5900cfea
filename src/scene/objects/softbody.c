/* Reads what only a soft body has: its tetrahedra, and the normals and UVs of its surface. */
#include "base/check.h"
#include "base/intake_rules.h"
#include "mesh/cooked.h"
#include "mesh/tets/tetrahedralise.h"
#include "scene/keys/values.h"
#include "scene/objects/control_cage.h"
#include "scene/objects/objects.h"
#include "scene/persist/checkpoint_meshes.h"

#include <stdlib.h>
#include <string.h>

/* An object's surface, and the tetrahedra that fill it. */
struct solid_meshing {
    const struct node *node;
    struct object_spec *object;
    double spacing;
    struct raw_mesh surface;
    struct tetrahedralisation result;
};

static tulle_status tetrahedralise(void *work, tulle_error *error)
{
    struct solid_meshing *meshing = work;
    return tl_tetrahedralise(&meshing->surface, meshing->spacing, meshing->node->document->pool,
                             &meshing->result, error);
}

static void list_cooked_tets(struct archive *archive, void *work)
{
    struct solid_meshing *meshing = work;
    struct tetrahedralisation *result = &meshing->result;
    archive->copies = meshing->node->document->pool;
    ARCHIVE_VALUE(archive, result->vertex_count);
    ARCHIVE_VALUE(archive, result->tet_count);
    ARCHIVE_ARRAY(archive, result->positions, 3 * (size_t)result->vertex_count);
    ARCHIVE_INDICES(archive, result->tets, 4 * (size_t)result->tet_count, 0, result->vertex_count);
}

static tulle_status generate_tets(void *work, tulle_error *error)
{
    static const struct cook_step step = {tetrahedralise, list_cooked_tets};
    struct solid_meshing *meshing = work;
    struct cook_key key = tl_key_of("filling");
    tl_key_add_mesh(&key, &meshing->surface);
    tl_key_add(&key, &meshing->spacing, 1, sizeof meshing->spacing);
    TRY(tl_blame(meshing->node, tl_cook(key, &step, meshing, error)));
    const struct tetrahedralisation *result = &meshing->result;
    struct volume_file *volume = &meshing->object->solid.volume;
    *volume = (struct volume_file){
        (size_t)result->vertex_count, (size_t)result->tet_count, result->positions, result->tets,
        TAKE(meshing->node->document->pool, int32_t, (size_t)result->tet_count)};
    return volume->regions ? TULLE_OK : OUT_OF_MEMORY(error);
}

static void list_tets(struct mesh_archive *archive, void *work)
{
    struct object_spec *object = ((struct solid_meshing *)work)->object;
    struct volume_file *volume = &object->solid.volume;
    void *regions = volume->regions;
    tl_mesh_count(archive, "positions", sizeof(double[3]), &volume->vertex_count);
    tl_mesh_count(archive, "tets", sizeof(uint32_t[4]), &volume->tet_count);
    tl_mesh_numbers(archive, "positions", &volume->positions, 3 * volume->vertex_count);
    tl_mesh_indices(archive, "tets", &volume->tets, 4 * volume->tet_count, volume->vertex_count);
    tl_mesh_bytes(archive, "regions", &regions, volume->tet_count * sizeof *volume->regions);
    volume->regions = regions;
    object->mesh =
        (struct polygons){.vertex_count = volume->vertex_count, .positions = volume->positions};
}

/* With the lattice's vertices and weights that give each point of the embedded mesh. */
static void list_lattice(struct mesh_archive *archive, void *work)
{
    list_tets(archive, work);
    struct object_spec *object = ((struct solid_meshing *)work)->object;
    struct point_blend *blend = &object->control_cage->blend;
    object->def.vertex_count = object->mesh.vertex_count;
    object->def.positions = object->mesh.positions;
    tl_mesh_count(archive, "weights", blend->count * sizeof(double), &blend->each);
    tl_mesh_check(archive, "weights", blend->each > 0);
    size_t count = blend->count * blend->each;
    uint32_t *vertices = tl_mesh_take(archive, count, sizeof *vertices);
    double *weights = tl_mesh_take(archive, count, sizeof *weights);
    for (size_t i = 0; weights && !archive->is_reading && i < count; i++) {
        vertices[i] = blend->terms[i].vertex;
        weights[i] = blend->terms[i].weight;
    }
    tl_mesh_indices(archive, "weighted_vertices", &vertices, count, object->mesh.vertex_count);
    tl_mesh_numbers(archive, "weights", &weights, count);
    if (!archive->is_reading)
        return;
    blend->terms = tl_mesh_take(archive, count, sizeof *blend->terms);
    for (size_t i = 0; blend->terms && i < count; i++)
        blend->terms[i] = (struct blend_term){vertices[i], weights[i]};
}

static tulle_status fill(const struct node *node, struct object_spec *object, uint64_t source)
{
    static const struct mesher mesher = {"filled", generate_tets, list_tets};
    struct solid_meshing meshing = {.node = node, .object = object};
    struct node spacing = member_of(node, "spacing");
    TRY(tl_node_number(&spacing, 1e-9, LARGEST_NUMBER, &meshing.spacing));
    const tulle_object_def *def = &object->def;
    if (def->vertex_count > MOST_ELEMENTS || def->triangle_count > MOST_ELEMENTS)
        return REFUSE_AT(node, "%s has over %d vertices or triangles", object->mesh_path,
                         MOST_ELEMENTS);
    meshing.surface = (struct raw_mesh){.vertex_count = (int)def->vertex_count,
                                        .triangle_count = (int)def->triangle_count,
                                        .weldable = (int)def->vertex_count,
                                        .positions = def->positions,
                                        .triangles = def->triangles};
    source = tl_source_add(source, &meshing.spacing, sizeof meshing.spacing);
    TRY(tl_generate_mesh(&mesher, node->index, source, &meshing, node->document->error));
    const struct volume_file *volume = &object->solid.volume;
    object->solid.filled = true;
    object->mesh =
        (struct polygons){.vertex_count = volume->vertex_count, .positions = volume->positions};
    return TULLE_OK;
}

static tulle_status embed_in_lattice(const struct node *lattice, struct object_spec *object,
                                     uint64_t source)
{
    static const struct mesher mesher = {"lattice", NULL, list_lattice};
    TRY(tl_read_lattice(lattice, object));
    for (size_t axis = 0; axis < 3; axis++) {
        double side = json_number_value(json_array_get(lattice->json, axis));
        source = tl_source_add(source, &side, sizeof side);
    }
    return tl_generate_mesh(&mesher, lattice->parent->index, source,
                            &(struct solid_meshing){.object = object}, lattice->document->error);
}

/* A file's tetrahedra count as generated too, since its other cells are split into them. */
static tulle_status read_volume(const struct node *mesh, struct object_spec *object)
{
    static const struct mesher mesher = {"cells", NULL, list_tets};
    const struct document *document = mesh->document;
    const struct input *last = tl_last_input();
    struct volume_file *volume = &object->solid.volume;
    TRY(tl_blame(mesh, tl_volume_read(object->mesh_path, document->pool, volume, document->error)));
    object->mesh.vertex_count = volume->vertex_count;
    object->mesh.positions = volume->positions;
    TRY(tl_read_placement(mesh->parent, object));
    return tl_generate_mesh(&mesher, mesh->parent->index, tl_source_of_files(last, object),
                            &(struct solid_meshing){.object = object}, document->error);
}

static uint64_t add_parts_to_source(uint64_t source, const json_t *parts)
{
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *name = json_array_get(parts, i);
        size_t size = json_is_string(name) ? json_string_length(name) + 1 : 0;
        source = tl_source_add(source, json_string_value(name), size);
    }
    return source;
}

tulle_status tl_read_tetrahedra(const struct node *node, struct object_spec *object)
{
    struct node mesh = member_of(node, "mesh");
    struct node spacing = member_of(node, "spacing");
    struct node lattice = member_of(node, "lattice");
    TRY(tl_read_path(&mesh, &object->mesh_path));
    TRY(tl_blame(&mesh, tl_check_solid_path(object->mesh_path, node->document->error)));
    bool has_tets = tl_is_volume_path(object->mesh_path);
    if (lattice.json && (spacing.json || has_tets))
        return REFUSE_AT(&lattice, "takes the place of tetrahedra and of their \"spacing\"");
    if (has_tets && spacing.json)
        return REFUSE_AT(&spacing, "applies to a surface to fill, but %s has tetrahedra",
                         object->mesh_path);
    if (has_tets)
        return read_volume(&mesh, object);
    const struct input *last = tl_last_input();
    TRY(tl_read_placed_mesh(&mesh, object));
    object->rig = NULL; /* a glTF's weights are of vertices that the solid does not have */
    uint64_t source =
        add_parts_to_source(tl_source_of_files(last, object), member_of(node, "parts").json);
    if (lattice.json)
        return embed_in_lattice(&lattice, object, source);
    object->solid.surface = object->mesh;
    object->solid.surface_def = object->def;
    return fill(node, object, source);
}

static tulle_status read_texture(const struct node *node, struct solid_spec *solid)
{
    struct object_spec textured = {.def = tulle_default_object_def()};
    TRY(tl_read_placed_mesh(node, &textured));
    if (!textured.def.uvs)
        return REFUSE_AT(node, "%s has no UVs", textured.mesh_path);
    solid->texture = textured.def;
    solid->uv_path = textured.mesh_path;
    const struct appearance *given = &textured.mesh.appearance;
    if (given->material_count > 0 || given->has_colors) {
        solid->surface = textured.mesh;
        solid->surface_def = textured.def;
    }
    return TULLE_OK;
}

tulle_status tl_read_uv_source(const struct node *node, struct solid_spec *solid)
{
    struct node uv_from = member_of(node, "uv_from");
    struct node uv_per = member_of(node, "uv_per");
    struct node corner_uvs = member_of(node, "corner_uvs");
    if (uv_per.json && !uv_from.json)
        return REFUSE_AT(&uv_per, "applies only with \"uv_from\"");
    if (uv_from.json && corner_uvs.json)
        return REFUSE_AT(node, "has both \"uv_from\" and \"corner_uvs\"; it takes one");
    if (corner_uvs.json)
        return tl_read_path(&corner_uvs, &solid->uv_path);
    /* A filled surface's textures need its UVs. */
    if (solid->surface.appearance.pictures && solid->surface_def.uvs && !tl_reads_as_1_0())
        solid->texture = solid->surface_def;
    return uv_from.json ? read_texture(&uv_from, solid) : TULLE_OK;
}
