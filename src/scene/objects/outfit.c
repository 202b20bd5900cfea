#include "scene/objects/outfit.h"

#include "base/intake_rules.h"
#include "mesh/surface/edges.h"
#include "scene/objects/control_cage.h"
#include "scene/objects/pattern.h"
#include "sewing/layering.h"
#include "sewing/obstacles.h"
#include "world/motion/start_shape.h"
#include "world/persist/checkpoint.h"

#include <string.h>

static bool starts_off(const struct object_spec *object, const char *attribute)
{
    for (const struct attribute_spec *at = object->settings; at; at = at->next)
        if (strcmp(at->attribute->name, attribute) == 0)
            return at->numbers[0] == 0;
    return false;
}

/* A closed cloth, such as a cushion, has no opening for a body. */
static tulle_status find_border(const tulle_object_def *def, bool *found, tulle_error *error)
{
    struct pool pool = {0};
    struct faces faces = {0, (int)def->vertex_count, TAKE(&pool, int, 3 * def->triangle_count)};
    for (size_t t = 0; faces.corners && t < def->triangle_count; t++) {
        const uint32_t *corners = def->triangles + 3 * t;
        memcpy(faces.corners + 3 * (size_t)faces.count, corners, 3 * sizeof *corners);
        faces.count +=
            corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
    struct edge_table edges = {0};
    bool listed = faces.corners && tl_edges_find(&pool, &faces, &edges);
    *found = false;
    for (int edge = 0; listed && edge < edges.count; edge++)
        *found |= bucket_size(&edges.sides, edge) == 1;
    tl_pool_free(&pool);
    return listed ? TULLE_OK : OUT_OF_MEMORY(error);
}

/* One that every garment's `around` names, if it has one. */
static bool is_sewn_around(const struct scene_spec *spec, size_t index)
{
    for (size_t i = 0; i < spec->object_count; i++) {
        const struct sewing_spec *sewing = spec->objects[i].sewing;
        bool named = !spec->objects[i].is_worn || !sewing || !sewing->around;
        for (size_t k = 0; !named && k < sewing->def.obstacle_count; k++)
            named = sewing->around[k] == index;
        if (!named)
            return false;
    }
    return true;
}

static bool is_part_of_body(const struct scene_spec *spec, size_t index)
{
    const struct object_spec *object = &spec->objects[index];
    return !object->is_worn && !starts_off(object, "collide") && is_sewn_around(spec, index);
}

static bool has_body(const struct scene_spec *spec)
{
    for (size_t i = 0; i < spec->object_count; i++)
        if (!spec->objects[i].shown.is_cloth && spec->objects[i].def.shape != TULLE_SHAPE_PLANE &&
            is_part_of_body(spec, i))
            return true;
    return false;
}

tulle_status tl_read_outfit(const struct node *objects, struct scene_spec *spec)
{
    bool has_pattern = false;
    for (size_t i = 0; i < spec->object_count; i++)
        has_pattern |= spec->objects[i].sewing != NULL;
    for (size_t i = 0; i < spec->object_count; i++) {
        struct object_spec *object = &spec->objects[i];
        struct node node = item_of(objects, i), worn = member_of(&node, "worn");
        bool is_simulated = object->shown.is_cloth && !is_rope(object) && !object->playback &&
                            !object->animation.points && !starts_off(object, "active");
        if (!worn.json && has_pattern && is_simulated && !starts_off(object, "collide"))
            TRY(find_border(&object->def, &object->is_worn, objects->document->error));
        TRY(tl_node_switch(&worn, &object->is_worn));
        if (object->is_worn && is_rope(object))
            return REFUSE_AT(&worn, "applies to a garment, not to a rope");
    }
    bool can_be_worn = has_body(spec) && !tl_reads_as_1_0();
    for (size_t i = 0; i < spec->object_count; i++)
        spec->objects[i].is_worn &= can_be_worn;
    return TULLE_OK;
}

tulle_status tl_leave_out_outfit(const tulle_world *world, const struct scene_spec *spec,
                                 tulle_sewing_def *def, tulle_error *error)
{
    size_t count = 0;
    tulle_object *worn = TAKE(spec->pool, tulle_object, spec->object_count);
    if (!worn)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < spec->object_count; i++)
        if (spec->objects[i].is_worn)
            worn[count++] = spec->objects[i].shown.handle;
    return tl_list_obstacles(world, worn, count, spec->pool, def, error);
}

struct outfit {
    tulle_world *world;
    const struct scene_spec *spec;
    tulle_sewing_def def;
    size_t count, number_count;
    tulle_layer *layers;
    double *numbers; /* all layers' positions, one after the other */
    double **positions;
};

static tulle_status layer(void *work, tulle_error *error)
{
    const struct outfit *outfit = work;
    return tl_find_layered_positions(outfit->world, outfit->layers, outfit->count, &outfit->def,
                                     outfit->positions, error);
}

static void list_cooked(struct archive *archive, void *work)
{
    const struct outfit *outfit = work;
    tl_archive_value(archive, outfit->numbers, outfit->number_count * sizeof *outfit->numbers);
}

static tulle_status layer_or_take_cooked(void *work, tulle_error *error)
{
    static const struct cook_step step = {layer, list_cooked};
    struct cook_key key = ((const struct outfit *)work)->spec->key;
    tl_key_add_generated_meshes(&key);
    tl_key_add(&key, "/layered", strlen("/layered"), 1);
    return tl_cook(key, &step, work, error);
}

static void list_layered(struct mesh_archive *archive, void *work)
{
    const struct outfit *outfit = work;
    double *numbers = outfit->numbers;
    tl_mesh_numbers(archive, "positions", &numbers, outfit->number_count);
    if (archive->is_reading && numbers)
        memcpy(outfit->numbers, numbers, outfit->number_count * sizeof *numbers);
}

static bool list_outfit(struct outfit *outfit)
{
    const struct scene_spec *spec = outfit->spec;
    tulle_object *body = TAKE(spec->pool, tulle_object, spec->object_count);
    outfit->def.obstacles = body;
    outfit->layers = TAKE(spec->pool, tulle_layer, spec->object_count);
    outfit->positions = TAKE(spec->pool, double *, spec->object_count);
    for (size_t i = 0; i < spec->object_count; i++)
        outfit->number_count +=
            spec->objects[i].is_worn ? 3 * spec->objects[i].def.vertex_count : 0;
    double *numbers = outfit->numbers = TAKE(spec->pool, double, outfit->number_count);
    for (size_t i = 0; !spec->pool->failed && i < spec->object_count; i++) {
        const struct object_spec *object = &spec->objects[i];
        if (is_part_of_body(spec, i))
            body[outfit->def.obstacle_count++] = object->shown.handle;
        if (!object->is_worn)
            continue;
        if (object->sewing)
            outfit->def.thickness = fmax(outfit->def.thickness, object->sewing->def.thickness);
        outfit->positions[outfit->count] = numbers;
        outfit->layers[outfit->count++] =
            (tulle_layer){object->shown.name, object->shown.garment, object->shown.handle};
        numbers += 3 * object->def.vertex_count;
    }
    return !spec->pool->failed;
}

tulle_status tl_layer_outfit(tulle_world *world, const struct scene_spec *spec, tulle_error *error)
{
    static const struct mesher mesher = {"layered", layer_or_take_cooked, list_layered};
    const struct object_spec *last = NULL;
    size_t count = 0;
    for (size_t i = 0; i < spec->object_count; i++) {
        count += spec->objects[i].is_worn;
        last = spec->objects[i].is_worn ? &spec->objects[i] : last;
    }
    if (!last || (count == 1 && last->sewing))
        return TULLE_OK;
    struct outfit outfit = {world, spec, .def = tulle_default_sewing_def()};
    if (!list_outfit(&outfit))
        return OUT_OF_MEMORY(error);
    /* Layering packs the world, which must be left the same where a stored result is used. */
    TRY(tl_world_pack(world, error));
    uint64_t source = tl_source_add(tl_source_of_files(NULL, last), &outfit.number_count,
                                    sizeof outfit.number_count);
    TRY(tl_generate_mesh(&mesher, (size_t)(last - spec->objects), source, &outfit, error));
    for (size_t i = 0; i < outfit.count; i++)
        TRY(tl_set_start_shape(world, outfit.layers[i].cloth, outfit.positions[i], error));
    return TULLE_OK;
}
