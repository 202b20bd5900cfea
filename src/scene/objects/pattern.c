#include "scene/objects/pattern.h"

#include "io/stream/json.h"
#include "scene/keys/values.h"
#include "scene/objects/objects.h"
#include "scene/objects/outfit.h"
#include "sewing/pattern.h"
#include "world/persist/checkpoint.h"

#include <string.h>

enum { LABELS_VERSION = 1 };

/* m */
static const double default_edge_length = 0.015;

static bool list_faces(struct pool *pool, const struct garment *garment, struct polygons *mesh)
{
    const tulle_garment *shown = &garment->shown;
    *mesh = (struct polygons){.vertex_count = shown->vertex_count,
                              .uv_count = garment->loose_count,
                              .face_count = shown->triangle_count,
                              .corner_count = 3 * shown->triangle_count,
                              .group_count = shown->panel_count,
                              .positions = TAKE(pool, double, 3 * shown->vertex_count),
                              .uvs = garment->flat,
                              .face_starts = TAKE(pool, uint32_t, shown->triangle_count + 1),
                              .corner_vertices = (uint32_t *)shown->triangles,
                              .corner_uvs = garment->loose_triangles,
                              .groups = TAKE(pool, struct face_group, shown->panel_count)};
    if (!mesh->positions || !mesh->face_starts || !mesh->groups)
        return false;
    memcpy(mesh->positions, shown->positions, 3 * shown->vertex_count * sizeof(double));
    for (size_t face = 0; face <= mesh->face_count; face++)
        mesh->face_starts[face] = (uint32_t)(3 * face);
    for (size_t p = 0; p < shown->panel_count; p++) {
        const tulle_garment_panel *panel = &garment->panels[p];
        mesh->groups[p] = (struct face_group){panel->name, panel->first_triangle,
                                              panel->first_triangle + panel->triangle_count};
    }
    return true;
}

struct pattern_meshing {
    const struct node *node;
    const tulle_pattern *pattern;
    double edge_length;
    struct sewing_spec *sewing;
};

static tulle_status triangulate(void *work, tulle_error *error)
{
    const struct pattern_meshing *meshing = work;
    return tl_blame(meshing->node, tl_make_garment(meshing->pattern, meshing->edge_length,
                                                   meshing->node->document->pool,
                                                   &meshing->sewing->garment, error));
}

static void list_garment(struct mesh_archive *archive, void *work)
{
    tl_list_garment(archive, &((const struct pattern_meshing *)work)->sewing->garment);
}

static tulle_status read_garment(const struct node *node, struct object_spec *object,
                                 double edge_length)
{
    static const struct mesher mesher = {"garment", triangulate, list_garment};
    tulle_error *error = node->document->error;
    struct node scale = member_of(node->parent, "scale");
    TRY(tl_read_path(node, &object->mesh_path));
    TRY(tl_read_placement(node->parent, object));
    if (object->scale[0] < 0 || object->scale[0] != object->scale[1] ||
        object->scale[0] != object->scale[2])
        return EXPECTED(&scale, "one number above 0, for a pattern");
    const struct input *last = tl_last_input();
    tulle_pattern *pattern = NULL;
    TRY(tl_blame(node, tl_read_garmentcode(object->mesh_path, object->scale[0],
                                           v3_at(object->translate, 0), &pattern, error)));
    struct pool own = pattern->pool;
    tl_pool_adopt(node->document->pool, &own);
    object->sewing->pattern = pattern;
    struct pattern_meshing meshing = {node, pattern, edge_length, object->sewing};
    uint64_t source =
        tl_source_add(tl_source_of_files(last, object), &edge_length, sizeof edge_length);
    TRY(tl_generate_mesh(&mesher, node->parent->index, source, &meshing, error));
    /* One that was read from a checkpoint has only its mesh so far. */
    struct garment *garment = object->sewing->garment;
    return garment->construction.first_edges
               ? TULLE_OK
               : tl_blame(node, tl_construct(pattern, node->document->pool, garment, error));
}

static tulle_status read_sewing(const struct node *node, tulle_sewing_def *def, double *edge_length)
{
    struct node edge = member_of(node, "edge_length"), settle = member_of(node, "settle");
    struct node thickness = member_of(node, "thickness");
    if (node->json)
        TRY(tl_check_keys(node, KEYS("edge_length", "around", "thickness", "settle"), NULL));
    TRY(tl_node_number(&edge, 1e-6, 1e3, edge_length));
    TRY(tl_node_number(&thickness, 0, 10, &def->thickness));
    return tl_node_number(&settle, 0, MOST_SETTLING, &def->settle);
}

tulle_status tl_read_pattern(const struct node *node, struct object_spec *object)
{
    const struct document *document = node->document;
    struct node options = member_of(node->parent, "sewing");
    double edge_length = default_edge_length;
    struct sewing_spec *sewing = object->sewing = TAKE(document->pool, struct sewing_spec, 1);
    if (!sewing)
        return OUT_OF_MEMORY(document->error);
    sewing->def = tulle_default_sewing_def();
    sewing->def.name = object->shown.name;
    TRY(read_sewing(&options, &sewing->def, &edge_length));
    TRY(read_garment(node, object, edge_length));
    const tulle_garment *garment = object->shown.garment = &sewing->garment->shown;
    if (!list_faces(document->pool, sewing->garment, &object->mesh))
        return OUT_OF_MEMORY(document->error);
    object->def.vertex_count = garment->vertex_count;
    object->def.positions = object->mesh.positions;
    object->def.triangle_count = garment->triangle_count;
    object->def.triangles = garment->triangles;
    object->def.uvs = garment->uvs;
    object->rest_panels = sewing->garment->rest;
    return TULLE_OK;
}

static tulle_status read_around(const struct node *list, const struct scene_spec *spec,
                                const struct object_spec *object)
{
    struct sewing_spec *sewing = object->sewing;
    TRY(tl_node_list(list, &sewing->def.obstacle_count));
    sewing->around = TAKE(list->document->pool, size_t, sewing->def.obstacle_count);
    sewing->obstacles = TAKE(list->document->pool, tulle_object, sewing->def.obstacle_count);
    if (!sewing->around || !sewing->obstacles)
        return OUT_OF_MEMORY(list->document->error);
    sewing->def.obstacles = sewing->obstacles;
    for (size_t i = 0; i < sewing->def.obstacle_count; i++) {
        struct node name = item_of(list, i);
        const struct object_spec *other = NULL;
        TRY(tl_find_named(&name, spec, &other));
        if (other->sewing && other >= object)
            return REFUSE_AT(&name, "\"%s\" is not sewn yet; list inner garments first",
                             other->shown.name);
        sewing->around[i] = (size_t)(other - spec->objects);
    }
    return TULLE_OK;
}

tulle_status tl_read_obstacles(const struct node *objects, const struct scene_spec *spec)
{
    for (size_t i = 0; i < spec->object_count; i++) {
        struct node object = item_of(objects, i), sewing = member_of(&object, "sewing");
        struct node around = member_of(&sewing, "around");
        if (sewing.json && !spec->objects[i].sewing)
            return REFUSE_AT(&sewing, "applies to a \"pattern\", not to a mesh");
        if (around.json)
            TRY(read_around(&around, spec, &spec->objects[i]));
    }
    return TULLE_OK;
}

struct sewing_job {
    tulle_world *world;
    const struct scene_spec *spec;
    const struct object_spec *object;
};

static tulle_status sew(void *work, tulle_error *error)
{
    const struct sewing_job *job = work;
    const struct sewing_spec *sewing = job->object->sewing;
    tulle_sewing_def def = sewing->def;
    if (job->object->is_worn)
        TRY(tl_leave_out_outfit(job->world, job->spec, &def, error));
    return tl_sew(job->world, sewing->garment, &def, job->object->mesh.positions, error);
}

static void list_cooked_sewing(struct archive *archive, void *work)
{
    const struct polygons *mesh = &((const struct sewing_job *)work)->object->mesh;
    tl_archive_value(archive, mesh->positions, 3 * mesh->vertex_count * sizeof *mesh->positions);
}

static tulle_status sew_or_take_cooked(void *work, tulle_error *error)
{
    static const struct cook_step step = {sew, list_cooked_sewing};
    const struct sewing_job *job = work;
    struct cook_key key = job->spec->key;
    tl_key_add(&key, job->object->shown.name, strlen(job->object->shown.name), 1);
    tl_key_add_generated_meshes(&key);
    return tl_cook(key, &step, work, error);
}

static void list_sewn(struct mesh_archive *archive, void *work)
{
    const struct polygons *mesh = &((const struct sewing_job *)work)->object->mesh;
    double *positions = mesh->positions;
    tl_mesh_numbers(archive, "positions", &positions, 3 * mesh->vertex_count);
    if (archive->is_reading && positions)
        memcpy(mesh->positions, positions, 3 * mesh->vertex_count * sizeof *positions);
}

tulle_status tl_sew_from_spec(tulle_world *world, const struct scene_spec *spec,
                              const struct object_spec *object, tulle_error *error)
{
    static const struct mesher mesher = {"sewn", sew_or_take_cooked, list_sewn};
    const struct sewing_spec *sewing = object->sewing;
    for (size_t i = 0; i < sewing->def.obstacle_count; i++)
        sewing->obstacles[i] = spec->objects[sewing->around[i]].shown.handle;
    /* Sewing packs the world, which must be left the same where a stored result is used. */
    TRY(tl_world_pack(world, error));
    /* Any of the scene's files may shape an obstacle. */
    const tulle_garment *garment = &sewing->garment->shown;
    uint64_t source = tl_source_add(tl_source_of_files(NULL, object), garment->triangles,
                                    garment->triangle_count * sizeof(uint32_t[3]));
    return tl_generate_mesh(&mesher, (size_t)(object - spec->objects), source,
                            &(struct sewing_job){world, spec, object}, error);
}

static json_t *seam_label(const tulle_garment *garment, const tulle_garment_seam *seam)
{
    json_t *vertices = json_array();
    bool whole = true;
    for (size_t i = 0; i < seam->vertex_count; i++)
        whole &= json_array_append_new(vertices, json_integer(seam->vertices[i])) == 0;
    json_t *label = json_pack(
        "{s[ss] s[ii] sO}", "panels", tulle_garment_panel_at(garment, seam->panels[0])->name,
        tulle_garment_panel_at(garment, seam->panels[1])->name, "edges", (int)seam->edges[0],
        (int)seam->edges[1], "vertices", whole ? vertices : NULL);
    json_decref(vertices);
    return label;
}

static json_t *labels_of(const tulle_garment *garment)
{
    json_t *panels = json_array(), *seams = json_array();
    bool whole = true;
    for (size_t i = 0; i < garment->panel_count; i++) {
        const tulle_garment_panel *panel = tulle_garment_panel_at(garment, i);
        whole &= json_array_append_new(panels, json_pack("{ss si si}", "name", panel->name,
                                                         "first_face", (int)panel->first_triangle,
                                                         "faces", (int)panel->triangle_count)) == 0;
    }
    for (size_t i = 0; i < garment->seam_count; i++)
        whole &= json_array_append_new(seams,
                                       seam_label(garment, tulle_garment_seam_at(garment, i))) == 0;
    json_t *labels =
        whole ? json_pack("{si sO sO}", "tulle", LABELS_VERSION, "panels", panels, "seams", seams)
              : NULL;
    json_decref(panels);
    json_decref(seams);
    return labels;
}

tulle_status tl_write_labels(const struct scene_spec *spec, const char *folder, tulle_error *error)
{
    for (size_t i = 0; i < spec->object_count; i++) {
        const tulle_scene_object *object = &spec->objects[i].shown;
        if (!object->garment || !object->output)
            continue;
        struct pool pool = {0};
        const char *path = tl_print(&pool, "%s/%s" LABELS_SUFFIX, folder, object->name);
        json_t *labels = labels_of(object->garment);
        tulle_status status =
            path && labels ? tl_write_json(labels, path, error) : OUT_OF_MEMORY(error);
        json_decref(labels);
        tl_pool_free(&pool);
        TRY(status);
    }
    return TULLE_OK;
}
