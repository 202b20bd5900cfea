/* glTF's materials in, with the vertices' colours and further UVs. A faulty material or texture is
 * a notice, since the mesh can be simulated without it. */
#include "io/gltf/gltf.h"

#include <stdlib.h>

enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

struct material_reader {
    struct gltf *gltf;
    struct appearance *appearance;
    struct picture **pictures; /* by image; NULL until one is used */
    struct material *material;
    bool has_baked_transform; /* the first UVs already hold it: see texture_transform.c */
};

/* glTF's v runs down the picture, which moves the offset and keeps the angle. */
static tulle_status read_transform(const struct node *info, struct map *map)
{
    struct node transform = tl_descendant(info, "extensions.KHR_texture_transform");
    struct node offset = member_of(&transform, "offset"), scale = member_of(&transform, "scale");
    struct node rotation = member_of(&transform, "rotation");
    struct node set =
        member_of(json_object_get(transform.json, "texCoord") ? &transform : info, "texCoord");
    uint32_t index = 0;
    TRY(tl_node_integer(&set, 0, MOST_UV_SETS - 1, &index));
    map->uv_set = index;
    TRY(tl_gltf_list(&offset, 2, map->offset));
    TRY(tl_gltf_list(&scale, 2, map->scale));
    TRY(tl_node_number(&rotation, -LARGEST_NUMBER, LARGEST_NUMBER, &map->rotation));
    map->offset[0] += sin(map->rotation) * map->scale[1];
    map->offset[1] = 1 - map->offset[1] - cos(map->rotation) * map->scale[1];
    return TULLE_OK;
}

static tulle_status read_texture(struct material_reader *reader, const struct node *info,
                                 struct map *map)
{
    struct gltf *gltf = reader->gltf;
    struct node index = member_of(info, "index");
    struct entry texture, image, sampler;
    TRY(tl_gltf_follow(gltf, &index, "textures", &texture));
    struct node source = member_of(&texture.node, "source");
    if (!source.json)
        source = tl_descendant(&texture.node, "extensions.EXT_texture_webp.source");
    TRY(tl_gltf_follow(gltf, &source, "images", &image));
    struct picture *picture = reader->pictures[image.node.index];
    if (!picture)
        TRY(tl_gltf_image(gltf, &image.node, reader->appearance, &picture));
    map->picture = reader->pictures[image.node.index] = picture;
    struct node reference = tl_gltf_optional(&texture.node, "sampler");
    if (!reference.json)
        return TULLE_OK;
    TRY(tl_gltf_follow(gltf, &reference, "samplers", &sampler));
    for (size_t i = 0; i < 2; i++) {
        double mode = json_number_value(json_object_get(sampler.node.json, i ? "wrapT" : "wrapS"));
        map->wraps[i] = mode == CLAMP_TO_EDGE     ? WRAP_CLAMP
                        : mode == MIRRORED_REPEAT ? WRAP_MIRROR
                                                  : WRAP_REPEAT;
    }
    return TULLE_OK;
}

static tulle_status read_map(struct material_reader *reader, const struct node *info,
                             struct map map)
{
    const struct document *document = &reader->gltf->document;
    struct node strength = member_of(info, map.role == MAP_OCCLUSION ? "strength" : "scale");
    TRY(tl_node_number(&strength, -LARGEST_NUMBER, LARGEST_NUMBER, &map.strength));
    TRY(read_transform(info, &map));
    if (reader->has_baked_transform && map.uv_set == 0) {
        map.scale[0] = map.scale[1] = 1;
        map.offset[0] = map.offset[1] = map.rotation = 0;
    }
    TRY(read_texture(reader, info, &map));
    return tl_add_map(reader->material, map, document->pool) ? TULLE_OK
                                                             : OUT_OF_MEMORY(document->error);
}

static tulle_status try_map(struct material_reader *reader, const struct node *info, struct map map)
{
    const struct document *document = &reader->gltf->document;
    return info->json ? tl_excuse(reader->appearance, read_map(reader, info, map), document->pool,
                                  document->error)
                      : TULLE_OK;
}

/* Copies an extension's members to `kept`, but for its textures, which become maps. */
static tulle_status read_extension(struct material_reader *reader, const struct node *extension,
                                   json_t *kept)
{
    const struct document *document = &reader->gltf->document;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (extension->json, key, value) {
        struct node member = member_of(extension, key);
        if (!json_is_object(value)) {
            if (json_object_set(kept, key, value) != 0)
                return OUT_OF_MEMORY(document->error);
        } else if (json_object_get(value, "index")) {
            struct map map = plain_map(MAP_OF_GLTF);
            map.key = tl_print(document->pool, "%s", key);
            map.extension = tl_print(document->pool, "%s", extension->key);
            TRY(map.key && map.extension ? try_map(reader, &member, map)
                                         : OUT_OF_MEMORY(document->error));
        }
    }
    return TULLE_OK;
}

static tulle_status read_extensions(struct material_reader *reader, const struct node *material,
                                    json_t *kept)
{
    const struct document *document = &reader->gltf->document;
    struct node extensions = member_of(material, "extensions");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (extensions.json, key, value) {
        struct node extension = member_of(&extensions, key);
        if (strncmp(key, "KHR_materials_", strlen("KHR_materials_")) != 0)
            continue;
        if (json_object_set_new(kept, key, json_object()) != 0)
            return OUT_OF_MEMORY(document->error);
        TRY(read_extension(reader, &extension, json_object_get(kept, key)));
    }
    if (json_object_size(kept) == 0)
        return TULLE_OK;
    char *text = json_dumps(kept, JSON_COMPACT);
    reader->material->gltf_extensions = text ? tl_print(document->pool, "%s", text) : NULL;
    free(text);
    return reader->material->gltf_extensions ? TULLE_OK : OUT_OF_MEMORY(document->error);
}

static tulle_status read_numbers(const struct node *node, struct material *material)
{
    struct node color = tl_descendant(node, "pbrMetallicRoughness.baseColorFactor");
    struct node roughness = tl_descendant(node, "pbrMetallicRoughness.roughnessFactor");
    struct node metallic = tl_descendant(node, "pbrMetallicRoughness.metallicFactor");
    struct node emission = member_of(node, "emissiveFactor");
    struct node mode = member_of(node, "alphaMode"), cutoff = member_of(node, "alphaCutoff");
    double factor[4] = {1, 1, 1, 1};
    int alpha_mode = ALPHA_OPAQUE;
    TRY(tl_gltf_list(&color, 4, factor));
    for (size_t i = 0; i < 4; i++)
        *(i < 3 ? &material->color[i] : &material->opacity) = fmin(fmax(factor[i], 0), 1);
    material->has_color = true;
    material->metallic = 1;
    TRY(tl_node_number(&metallic, 0, 1, &material->metallic));
    TRY(tl_node_number(&roughness, 0, 1, &material->roughness));
    TRY(tl_gltf_list(&emission, 3, material->emission));
    TRY(tl_node_number(&cutoff, 0, LARGEST_NUMBER, &material->alpha_cutoff));
    TRY(tl_node_choice(&mode, KEYS("OPAQUE", "MASK", "BLEND"), &alpha_mode));
    material->alpha_mode = (enum alpha_mode)alpha_mode;
    return TULLE_OK;
}

static tulle_status read_material(struct material_reader *reader, const struct node *node)
{
    static const struct {
        const char *path;
        enum map_role role;
        enum channel_name channel;
    } maps[] = {{"pbrMetallicRoughness.baseColorTexture", MAP_COLOR, RED},
                {"pbrMetallicRoughness.baseColorTexture", MAP_OPACITY, ALPHA},
                {"pbrMetallicRoughness.metallicRoughnessTexture", MAP_ROUGHNESS, GREEN},
                {"pbrMetallicRoughness.metallicRoughnessTexture", MAP_METALLIC, BLUE},
                {"emissiveTexture", MAP_EMISSION, RED},
                {"normalTexture", MAP_NORMAL, RED},
                {"occlusionTexture", MAP_OCCLUSION, RED}};
    const struct document *document = &reader->gltf->document;
    TRY(tl_excuse(reader->appearance, read_numbers(node, reader->material), document->pool,
                  document->error));
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        struct node info = tl_descendant(node, maps[i].path);
        struct map map = plain_map(maps[i].role);
        map.channel = maps[i].channel;
        if (map.role != MAP_OPACITY || reader->material->alpha_mode != ALPHA_OPAQUE)
            TRY(try_map(reader, &info, map));
    }
    json_t *kept = json_object();
    tulle_status status =
        kept ? read_extensions(reader, node, kept) : OUT_OF_MEMORY(document->error);
    json_decref(kept);
    return status;
}

/* Those in use, in the order of their first use. */
static tulle_status read_materials(struct gltf *gltf, const struct placement *first,
                                   struct polygons *mesh)
{
    struct appearance *appearance = &mesh->appearance;
    struct node list = member_of(&gltf->top, "materials");
    size_t room = json_array_size(list.json) + 1;
    uint32_t *numbers = TAKE(&gltf->scratch, uint32_t, room); /* from 1, by a placement's */
    struct material_reader reader = {
        .gltf = gltf,
        .appearance = appearance,
        .pictures = TAKE(&gltf->scratch, struct picture *,
                         json_array_size(member_of(&gltf->top, "images").json))};
    appearance->materials = TAKE(gltf->document.pool, struct material, room);
    appearance->face_materials = TAKE(gltf->document.pool, uint32_t, mesh->face_count);
    if (!numbers || !reader.pictures || !appearance->materials || !appearance->face_materials)
        return OUT_OF_MEMORY(gltf->document.error);
    for (const struct placement *at = first; at; at = at->next) {
        if (at->primitive && !numbers[at->material]) {
            struct node node = item_of(&list, at->material - 1);
            reader.material = &appearance->materials[appearance->material_count++];
            reader.has_baked_transform = at->primitive->uvs.quantised;
            *reader.material = plain_material(at->material ? at->submesh.material : "default");
            numbers[at->material] = (uint32_t)appearance->material_count;
            if (at->material)
                TRY(read_material(&reader, &node));
        }
        for (size_t i = 0; i < at->submesh.face_count; i++)
            appearance->face_materials[at->submesh.first_face + i] = numbers[at->material] - 1;
    }
    return TULLE_OK;
}

/* White colours only carry an alpha, which is paint for the solver. */
static bool is_colored(const struct numbers *colors)
{
    for (size_t i = 0; colors->width >= 3 && i < 3 * colors->count; i++)
        if (colors->values[i / 3 * colors->width + i % 3] != 1)
            return true;
    return false;
}

static void copy_corner_values(const struct placement *placement, struct polygons *mesh)
{
    const struct primitive *primitive = placement->primitive;
    const struct submesh *submesh = &placement->submesh;
    const struct appearance *appearance = &mesh->appearance;
    const struct numbers *colors = &primitive->colours;
    for (size_t i = 0; i < 3 * submesh->face_count; i++) {
        size_t corner = 3 * submesh->first_face + i;
        size_t vertex = mesh->corner_vertices[corner] - submesh->first_vertex;
        float *values = appearance->corner_values + corner * values_a_corner(appearance);
        for (size_t k = 0; appearance->has_colors && k < 3; k++)
            values[k] = colors->width < 3
                            ? 1
                            : (float)fmin(fmax(colors->values[vertex * colors->width + k], 0), 1);
        for (size_t set = 1; set <= primitive->more_uv_sets; set++) {
            const double *uv = primitive->more_uvs[set - 1].values + 2 * vertex;
            values[place_of_uv_set(appearance, set)] = (float)uv[0];
            values[place_of_uv_set(appearance, set) + 1] = (float)(1 - uv[1]);
        }
    }
}

tulle_status tl_gltf_read_appearance(struct gltf *gltf, const struct placement *first,
                                     struct polygons *mesh)
{
    struct appearance *appearance = &mesh->appearance;
    bool has_materials = false;
    for (const struct placement *at = first; at; at = at->next) {
        if (!at->primitive)
            continue;
        has_materials |= at->material > 0;
        appearance->has_colors = appearance->has_colors || is_colored(&at->primitive->colours);
        if (at->primitive->more_uv_sets > appearance->more_uv_sets)
            appearance->more_uv_sets = at->primitive->more_uv_sets;
    }
    size_t count = mesh->corner_count * values_a_corner(appearance);
    TRY(tl_gltf_spend(gltf, &gltf->top, count / 2)); /* they are floats */
    appearance->corner_values = TAKE(gltf->document.pool, float, count);
    if (!appearance->corner_values)
        return OUT_OF_MEMORY(gltf->document.error);
    for (const struct placement *at = first; at && count > 0; at = at->next)
        if (at->primitive)
            copy_corner_values(at, mesh);
    return has_materials ? read_materials(gltf, first, mesh) : TULLE_OK;
}
