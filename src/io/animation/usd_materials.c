/* No line here is indented as far as a time sample's, by which usd_writer.c knows those. */
#include "io/animation/usd_materials.h"

#include "io/appearance/mtl.h"

struct network {
    struct sink *sink;
    const char *prim;
    const struct appearance *appearance;
    const struct material *material;
};

static const struct {
    const char *type, *name;
} inputs[MAP_OF_MTL] = {
    [MAP_COLOR] = {"color3f", "diffuseColor"},     [MAP_OPACITY] = {"float", "opacity"},
    [MAP_ROUGHNESS] = {"float", "roughness"},      [MAP_METALLIC] = {"float", "metallic"},
    [MAP_EMISSION] = {"color3f", "emissiveColor"}, [MAP_NORMAL] = {"normal3f", "normal"},
    [MAP_OCCLUSION] = {"float", "occlusion"}};

static void put_path(struct sink *sink, const char *prim, const struct material *material)
{
    tl_put_format(sink, "</%s/%s_materials/%s", prim, prim, material->identifier);
}

void tl_put_usd_binding(struct sink *sink, const char *prim, const struct material *material)
{
    tl_put_text(sink, "    rel material:binding = ");
    put_path(sink, prim, material);
    tl_put_text(sink, ">\n");
}

/* Ends a line that has begun with an attribute. A shader's name is in two parts. */
static void put_connection(const struct network *network, const char *shader, const char *suffix,
                           const char *output)
{
    tl_put_text(network->sink, ".connect = ");
    put_path(network->sink, network->prim, network->material);
    tl_put_format(network->sink, "/%s%s.outputs:%s>\n", shader, suffix, output);
}

static void put_value(struct sink *sink, const char *attribute, const double *numbers, size_t count)
{
    tl_put_format(sink, "%s = %s", attribute, count > 1 ? "(" : "");
    for (size_t i = 0; i < count; i++)
        tl_put_number(sink, i > 0 ? ", " : "", numbers[i]);
    tl_put_text(sink, count > 1 ? ")\n" : "\n");
}

static void open_shader(struct sink *sink, const char *name, const char *suffix, const char *id)
{
    tl_put_format(sink, "def Shader \"%s%s\"\n{\n    uniform token info:id = \"%s\"\n", name,
                  suffix, id);
}

static bool is_scalar(enum map_role role)
{
    return *inputs[role].type == 'f';
}

/* What multiplies the role's map, or stands in for it. */
static void factor_of(const struct material *material, enum map_role role, double factor[4])
{
    for (size_t i = 0; i < 4; i++)
        factor[i] = role == MAP_COLOR && i < 3      ? material->color[i]
                    : role == MAP_EMISSION && i < 3 ? material->emission[i]
                    : role == MAP_ROUGHNESS         ? material->roughness
                    : role == MAP_METALLIC          ? material->metallic
                    : role == MAP_OPACITY           ? material->opacity
                                                    : 1;
}

static void put_coordinates(const struct network *network, const struct map *map)
{
    struct sink *sink = network->sink;
    const char *name = inputs[map->role].name;
    open_shader(sink, name, "_uv", "UsdPrimvarReader_float2");
    tl_put_text(sink, "    string inputs:varname = \"st");
    if (map->uv_set > 0)
        tl_put_integer(sink, "", (uint32_t)map->uv_set);
    tl_put_text(sink, "\"\n    float2 outputs:result\n}\n");
    if (!is_transformed(map))
        return;
    open_shader(sink, name, "_transform", "UsdTransform2d");
    tl_put_text(sink, "    float2 inputs:in");
    put_connection(network, name, "_uv", "result");
    put_value(sink, "    float2 inputs:scale", map->scale, 2);
    put_value(sink, "    float inputs:rotation", &(double){map->rotation * 180 / M_PI}, 1);
    put_value(sink, "    float2 inputs:translation", map->offset, 2);
    tl_put_text(sink, "    float2 outputs:result\n}\n");
}

static void put_texture(const struct network *network, const struct map *map)
{
    static const char *const wraps[] = {"repeat", "clamp", "mirror"};
    struct sink *sink = network->sink;
    const char *name = inputs[map->role].name;
    double scale[4], bias[4] = {0}, strength = map->strength;
    factor_of(network->material, map->role, scale);
    for (size_t i = 0; i < 3 && (map->role == MAP_NORMAL || map->role == MAP_OCCLUSION); i++) {
        scale[i] = map->role == MAP_OCCLUSION ? strength : i < 2 ? 2 * strength : 2;
        bias[i] = map->role == MAP_OCCLUSION ? 1 - strength : -scale[i] / 2;
    }
    put_coordinates(network, map);
    open_shader(sink, name, "_texture", "UsdUVTexture");
    tl_put_format(sink, "    asset inputs:file = @./" PICTURE_NAME "@\n", network->appearance->stem,
                  map->picture->number, map->picture->extension);
    tl_put_format(sink,
                  "    token inputs:sourceColorSpace = \"%s\"\n    token inputs:wrapS = \"%s\"\n"
                  "    token inputs:wrapT = \"%s\"\n    float2 inputs:st",
                  *inputs[map->role].type == 'c' ? "sRGB" : "raw", wraps[map->wraps[0]],
                  wraps[map->wraps[1]]);
    put_connection(network, name, is_transformed(map) ? "_transform" : "_uv", "result");
    put_value(sink, "    float4 inputs:scale", scale, 4);
    put_value(sink, "    float4 inputs:bias", bias, 4);
    if (is_scalar(map->role))
        tl_put_format(sink, "    float outputs:%c\n}\n", "rgba"[map->channel]);
    else
        tl_put_text(sink, "    float3 outputs:rgb\n}\n");
}

static void put_input(const struct network *network, enum map_role role)
{
    const struct map *map = tl_find_map(network->material, role);
    double factor[4];
    if ((!map && role >= MAP_NORMAL) ||
        (role == MAP_OPACITY && network->material->alpha_mode == ALPHA_OPAQUE))
        return;
    tl_put_format(network->sink, "    %s inputs:%s", inputs[role].type, inputs[role].name);
    factor_of(network->material, role, factor);
    if (map)
        put_connection(network, inputs[role].name, "_texture",
                       is_scalar(role) ? (const char[]){"rgba"[map->channel], '\0'} : "rgb");
    else
        put_value(network->sink, "", factor, is_scalar(role) ? 1 : 3);
}

static void put_material(const struct network *network)
{
    struct sink *sink = network->sink;
    const struct material *material = network->material;
    tl_put_format(sink, "def Material \"%s\"\n{\n    token outputs:surface", material->identifier);
    put_connection(network, "surface", "", "surface");
    open_shader(sink, "surface", "", "UsdPreviewSurface");
    for (int role = 0; role < MAP_OF_MTL; role++)
        put_input(network, (enum map_role)role);
    if (material->alpha_mode == ALPHA_MASK)
        put_value(sink, "    float inputs:opacityThreshold", &material->alpha_cutoff, 1);
    tl_put_text(sink, "    token outputs:surface\n}\n");
    for (int role = 0; role < MAP_OF_MTL; role++)
        if (tl_find_map(material, (enum map_role)role))
            put_texture(network, tl_find_map(material, (enum map_role)role));
    tl_put_text(sink, "}\n");
}

void tl_put_usd_materials(struct sink *sink, const char *prim, const struct appearance *appearance)
{
    if (appearance->material_count == 0)
        return;
    tl_put_format(sink, "def Scope \"%s_materials\"\n{\n", prim);
    for (size_t i = 0; i < appearance->material_count; i++)
        put_material(&(struct network){sink, prim, appearance, &appearance->materials[i]});
    tl_put_text(sink, "}\n");
}
