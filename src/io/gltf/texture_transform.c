/* KHR_texture_transform. UVs that are stored as integers have their offset and scale there. On UVs
 * that are floats it only tiles a picture, and is no part of the mesh. */
#include "io/gltf/gltf.h"

enum { DEEPEST_TEXTURE = 3 }; /* "extensions", an extension's name, the texture */

#define TRANSFORM "extensions.KHR_texture_transform"

static tulle_status apply(const struct node *transform, const struct numbers *uvs)
{
    struct node offset_node = member_of(transform, "offset");
    struct node scale_node = member_of(transform, "scale");
    struct node rotation = member_of(transform, "rotation");
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = 0;
    TRY(tl_gltf_list(&offset_node, 2, offset));
    TRY(tl_gltf_list(&scale_node, 2, scale));
    TRY(tl_node_number(&rotation, -LARGEST_NUMBER, LARGEST_NUMBER, &angle));
    for (double *uv = uvs->values; uv < uvs->values + 2 * uvs->count; uv += 2) {
        double u = scale[0] * uv[0], v = scale[1] * uv[1];
        uv[0] = offset[0] + cos(angle) * u + sin(angle) * v;
        uv[1] = offset[1] - sin(angle) * u + cos(angle) * v;
    }
    return TULLE_OK;
}

/* Whether a texture has a transform, and lies on the first set of UVs. */
static bool transforms_first_set(const struct node *texture)
{
    struct node transform = tl_descendant(texture, TRANSFORM);
    struct node set = member_of(&transform, "texCoord");
    if (!set.json)
        set = member_of(texture, "texCoord");
    return transform.json && json_number_value(set.json) == 0;
}

/* Applies the first such texture's transform, at or below `node`, unless `*done`. */
/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static tulle_status apply_first(const struct node *node, int depth, const struct numbers *uvs,
                                bool *done)
{
    if (!*done && transforms_first_set(node)) {
        struct node transform = tl_descendant(node, TRANSFORM);
        *done = true;
        return apply(&transform, uvs);
    }
    for (void *at = json_object_iter(node->json); at && depth > 0 && !*done;
         at = json_object_iter_next(node->json, at)) {
        struct node member = member_of(node, json_object_iter_key(at));
        TRY(apply_first(&member, depth - 1, uvs, done));
    }
    return TULLE_OK;
}

tulle_status tl_gltf_dequantise_uvs(const struct gltf *gltf, const struct node *primitive,
                                    const struct numbers *uvs)
{
    struct node reference = tl_gltf_optional(primitive, "material");
    struct entry material;
    if (!reference.json)
        return TULLE_OK;
    TRY(tl_gltf_follow(gltf, &reference, "materials", &material));
    /* The base colour comes first, since a normal map is more often tiled as well. */
    struct node colour = tl_descendant(&material.node, "pbrMetallicRoughness.baseColorTexture");
    bool done = false;
    TRY(apply_first(&colour, 0, uvs, &done));
    return apply_first(&material.node, DEEPEST_TEXTURE, uvs, &done);
}
