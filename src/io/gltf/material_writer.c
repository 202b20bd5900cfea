/* glTF takes only PNG and JPEG, has opacity in the base colour's alpha, and has roughness and metal
 * in one image's green and blue. Textures that are not so are packed into a new PNG. */
#include "io/gltf/material_writer.h"

#include "io/stream/file.h"
#include "io/stream/json.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <tulle/image.h>

struct composer {
    const struct polygons *mesh;
    struct appearance images; /* only its pictures are used */
    json_t *textures, *samplers, *extensions;
    struct pool *pool;
    tulle_status status; /* the first failure */
    tulle_error *error;
};

static void set(struct composer *composer, json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0 && composer->status == TULLE_OK)
        composer->status = OUT_OF_MEMORY(composer->error);
}

/* NULL for one that cannot be decoded, or whose UVs the mesh lacks. */
static const struct map *usable(const struct composer *composer, const struct map *map)
{
    return map && map->picture->channels > 0 && composer->mesh->uv_count > 0 &&
                   map->uv_set <= composer->mesh->appearance.more_uv_sets
               ? map
               : NULL;
}

/* Where a channel of a glTF image comes from. Without a map it is full. */
struct channel_source {
    const struct map *map;
    enum channel_name channel;
};

struct encoding {
    struct composer *composer;
    struct picture *picture;
};

/* stb hands over the whole file at once. */
static void take_png(void *context, void *bytes, int size)
{
    struct encoding *encoding = context;
    struct composer *composer = encoding->composer;
    composer->status =
        tl_add_picture(&composer->images, "a texture", (struct bytes){bytes, (size_t)size},
                       composer->pool, &encoding->picture, composer->error);
}

/* Smaller images are stretched to the largest. */
static void interleave(const struct channel_source sources[4], const tulle_image images[4],
                       size_t width, size_t height, uint8_t *pixels)
{
    for (size_t i = 0; i < 4 * width * height; i++) {
        const tulle_image *image = &images[i % 4];
        size_t x = i / 4 % width * image->width / width, y = i / 4 / width * image->height / height;
        pixels[i] =
            image->pixels
                ? (uint8_t)(image->pixels[4 * (y * image->width + x) + sources[i % 4].channel] >> 8)
                : UINT8_MAX;
    }
}

/* NULL after a failure, and where all of the images are damaged. */
static struct picture *pack(struct composer *composer, const struct channel_source sources[4])
{
    tulle_image images[4] = {0};
    size_t width = 0, height = 0;
    for (size_t i = 0; i < 4; i++) {
        const struct bytes *bytes = sources[i].map ? &sources[i].map->picture->bytes : NULL;
        if (bytes &&
            tulle_image_decode("", bytes->data, bytes->size, &images[i], NULL) == TULLE_NO_MEMORY)
            composer->status = OUT_OF_MEMORY(composer->error);
        width = images[i].width > width ? images[i].width : width;
        height = images[i].height > height ? images[i].height : height;
    }
    struct encoding encoding = {composer, NULL};
    if (composer->status == TULLE_OK && width > 0 && height > 0) {
        uint8_t *pixels = calloc(width * height, 4);
        if (pixels)
            interleave(sources, images, width, height, pixels);
        if (!pixels ||
            !stbi_write_png_to_func(take_png, &encoding, (int)width, (int)height, 4, pixels, 0))
            composer->status = OUT_OF_MEMORY(composer->error);
        free(pixels);
    }
    for (size_t i = 0; i < 4; i++)
        tulle_image_destroy(&images[i]);
    return encoding.picture;
}

static struct picture *image_for(struct composer *composer, const struct map *first,
                                 const struct channel_source sources[4], bool must_pack)
{
    const struct picture *picture = first->picture;
    must_pack |= strcmp(picture->extension, "png") != 0 && strcmp(picture->extension, "jpg") != 0;
    for (size_t i = 0; i < 4; i++)
        must_pack |=
            sources[i].map && (sources[i].map->picture != picture || sources[i].channel != i);
    struct picture *kept = NULL;
    if (must_pack)
        return pack(composer, sources);
    composer->status = tl_add_picture(&composer->images, "a texture", picture->bytes,
                                      composer->pool, &kept, composer->error);
    return kept;
}

/* glTF's v runs down the picture. */
static json_t *transform_of(const struct map *map)
{
    return json_pack("{s{s[ff] sf s[ff]}}", "KHR_texture_transform", "offset",
                     map->offset[0] - sin(map->rotation) * map->scale[1],
                     1 - map->offset[1] - cos(map->rotation) * map->scale[1], "rotation",
                     map->rotation, "scale", map->scale[0], map->scale[1]);
}

/* The texture is placed as its first source is. */
static void set_texture(struct composer *composer, json_t *object, const char *key,
                        const struct channel_source sources[4], bool must_pack)
{
    static const int modes[] = {[WRAP_REPEAT] = 10497, [WRAP_CLAMP] = 33071, [WRAP_MIRROR] = 33648};
    const struct map *map = NULL;
    for (size_t i = 0; !map && i < 4; i++)
        map = sources[i].map;
    const struct picture *image =
        map && composer->status == TULLE_OK ? image_for(composer, map, sources, must_pack) : NULL;
    if (!image)
        return;
    int index = (int)json_array_size(composer->textures);
    composer->samplers =
        tl_json_append(composer->samplers, json_pack("{si si}", "wrapS", modes[map->wraps[0]],
                                                     "wrapT", modes[map->wraps[1]]));
    composer->textures = tl_json_append(
        composer->textures, json_pack("{si si}", "sampler", index, "source", (int)image->number));
    json_t *info = json_pack("{si si}", "index", index, "texCoord", (int)map->uv_set);
    if (map->strength != 1 && map->role >= MAP_NORMAL)
        set(composer, info, map->role == MAP_OCCLUSION ? "strength" : "scale",
            json_real(map->strength));
    if (is_transformed(map)) {
        set(composer, info, "extensions", transform_of(map));
        set(composer, composer->extensions, "KHR_texture_transform", json_true());
    }
    set(composer, object, key, info);
}

static void set_whole(struct composer *composer, json_t *object, const char *key,
                      const struct map *map)
{
    map = usable(composer, map);
    set_texture(
        composer, object, key,
        (const struct channel_source[]){{map, RED}, {map, GREEN}, {map, BLUE}, {map, ALPHA}},
        false);
}

static struct channel_source source_of(const struct composer *composer,
                                       const struct material *material, enum map_role role)
{
    const struct map *map = usable(composer, tl_find_map(material, role));
    return (struct channel_source){map, map ? map->channel : RED};
}

static json_t *base_of(struct composer *composer, const struct material *material)
{
    const double *factor = material->color;
    json_t *base = json_pack("{s[ffff] sf sf}", "baseColorFactor", factor[0], factor[1], factor[2],
                             material->opacity, "metallicFactor", material->metallic,
                             "roughnessFactor", material->roughness);
    const struct map *color = source_of(composer, material, MAP_COLOR).map;
    struct channel_source none = {0}, opacity = source_of(composer, material, MAP_OPACITY);
    struct channel_source rough = source_of(composer, material, MAP_ROUGHNESS);
    struct channel_source metal = source_of(composer, material, MAP_METALLIC);
    set_texture(
        composer, base, "baseColorTexture",
        (const struct channel_source[]){{color, RED}, {color, GREEN}, {color, BLUE}, opacity},
        !color);
    set_texture(composer, base, "metallicRoughnessTexture",
                (const struct channel_source[]){none, rough, metal, none},
                !rough.map || !metal.map);
    return base;
}

static void set_extensions(struct composer *composer, json_t *json, const struct material *material)
{
    json_t *extensions = json_loads(material->gltf_extensions, JSON_ALLOW_NUL, NULL), *value = NULL;
    const char *name = NULL;
    json_object_foreach (extensions, name, value)
        set(composer, composer->extensions, name, json_true());
    for (const struct map *map = material->maps; map; map = map->next)
        if (map->role == MAP_OF_GLTF)
            set_whole(composer, json_object_get(extensions, map->extension), map->key, map);
    set(composer, json, "extensions", extensions);
}

static json_t *material_json(struct composer *composer, const struct material *material)
{
    const double *emission = material->emission;
    json_t *json = json_pack("{so sb s[fff]}", "name", tl_json_text(material->name), "doubleSided",
                             true, "emissiveFactor", emission[0], emission[1], emission[2]);
    set(composer, json, "pbrMetallicRoughness", base_of(composer, material));
    if (material->alpha_mode != ALPHA_OPAQUE)
        set(composer, json, "alphaMode",
            json_string(material->alpha_mode == ALPHA_MASK ? "MASK" : "BLEND"));
    if (material->alpha_mode == ALPHA_MASK)
        set(composer, json, "alphaCutoff", json_real(material->alpha_cutoff));
    set_whole(composer, json, "emissiveTexture", tl_find_map(material, MAP_EMISSION));
    set_whole(composer, json, "normalTexture", tl_find_map(material, MAP_NORMAL));
    set_whole(composer, json, "occlusionTexture", tl_find_map(material, MAP_OCCLUSION));
    if (material->gltf_extensions)
        set_extensions(composer, json, material);
    return json;
}

static void compose(struct composer *composer, json_t *top)
{
    const struct appearance *appearance = &composer->mesh->appearance;
    json_t *materials = json_array(), *used = json_array(), *value = NULL;
    const char *name = NULL;
    for (size_t i = 0; i < appearance->material_count; i++)
        materials = tl_json_append(materials, material_json(composer, &appearance->materials[i]));
    set(composer, top, "materials", materials);
    if (composer->images.pictures) {
        set(composer, top, "textures", json_incref(composer->textures));
        set(composer, top, "samplers", json_incref(composer->samplers));
    }
    json_object_foreach (composer->extensions, name, value)
        used = tl_json_append(used, json_string(name));
    if (json_object_size(composer->extensions) > 0)
        set(composer, top, "extensionsUsed", json_incref(used));
    json_decref(used);
}

tulle_status tl_gltf_compose_materials(const struct polygons *mesh, struct pool *pool,
                                       struct gltf_materials *composed, tulle_error *error)
{
    *composed =
        (struct gltf_materials){.json = "\"materials\":[{\"doubleSided\":true,"
                                        "\"pbrMetallicRoughness\":{\"metallicFactor\":0}}]"};
    if (mesh->appearance.material_count == 0)
        return TULLE_OK;
    struct composer composer = {.mesh = mesh,
                                .textures = json_array(),
                                .samplers = json_array(),
                                .extensions = json_object(),
                                .pool = pool,
                                .error = error};
    json_t *top = json_object();
    compose(&composer, top);
    char *text = json_dumps(top, JSON_EMBED | JSON_COMPACT | JSON_REAL_PRECISION(9));
    *composed =
        (struct gltf_materials){text ? tl_print(pool, "%s", text) : NULL, composer.images.pictures};
    free(text);
    json_decref(top);
    json_decref(composer.textures);
    json_decref(composer.samplers);
    json_decref(composer.extensions);
    TRY(composer.status);
    return composed->json ? TULLE_OK : OUT_OF_MEMORY(error);
}
