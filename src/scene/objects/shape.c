/* An object's shape: a mesh from a file, or one of the primitives. */
#include "base/vector.h"
#include "scene/character/character.h"
#include "scene/keys/values.h"
#include "scene/objects/control_cage.h"
#include "scene/objects/objects.h"
#include "scene/objects/pattern.h"
#include "scene/persist/checkpoint_meshes.h"
#include "scene/timeline/animation.h"

#include <string.h>

static tulle_status read_plane(const struct node *node, struct object_spec *object)
{
    struct node normal = member_of(node, "normal");
    TRY(tl_check_keys(node, (const char *const[]){"point", "normal", NULL}, NULL));
    TRY(tl_require_vector(node, "point", object->def.point));
    TRY(tl_require_vector(node, "normal", object->def.normal));
    return v3_length(v3_at(object->def.normal, 0)) > 0 ? TULLE_OK
                                                       : EXPECTED(&normal, "a direction");
}

static tulle_status read_sphere(const struct node *node, struct object_spec *object)
{
    struct node radius = member_of(node, "radius");
    TRY(tl_check_keys(node, (const char *const[]){"center", "radius", NULL}, NULL));
    TRY(tl_require_vector(node, "center", object->def.point));
    return tl_require_length(&radius, &object->def.radius);
}

static tulle_status read_capsule(const struct node *node, struct object_spec *object)
{
    struct node radius = member_of(node, "radius");
    TRY(tl_check_keys(node, (const char *const[]){"from", "to", "radius", NULL}, NULL));
    TRY(tl_require_vector(node, "from", object->def.point));
    TRY(tl_require_vector(node, "to", object->def.end));
    return tl_require_length(&radius, &object->def.radius);
}

static tulle_status read_box(const struct node *node, struct object_spec *object)
{
    struct node size = member_of(node, "size");
    double sides[3] = {0};
    TRY(tl_check_keys(node, (const char *const[]){"center", "size", NULL}, NULL));
    TRY(tl_require_vector(node, "center", object->def.point));
    TRY(tl_require_vector(node, "size", sides));
    if (fmin(sides[0], fmin(sides[1], sides[2])) < SMALLEST_LENGTH)
        return EXPECTED(&size, "3 lengths above 0");
    v3_put(object->def.half_size, 0, v3_scale(v3_at(sides, 0), 0.5));
    return TULLE_OK;
}

tulle_status tl_read_placement(const struct node *node, struct object_spec *object)
{
    struct node source = tl_placement_node(node);
    struct node scale = member_of(&source, "scale");
    struct node translate = member_of(&source, "translate");
    double uniform = 1;
    if (!json_is_array(scale.json))
        TRY(tl_node_number(&scale, -LARGEST_NUMBER, LARGEST_NUMBER, &uniform));
    v3_put(object->scale, 0, (v3){uniform, uniform, uniform});
    if (json_is_array(scale.json))
        TRY(tl_node_vector(&scale, object->scale));
    if (object->scale[0] * object->scale[1] * object->scale[2] == 0)
        return EXPECTED(&scale, "other than 0 along every axis");
    TRY(tl_node_vector(&translate, object->translate));
    bool shares_file = json_equal(member_of(node, "mesh").json, member_of(&source, "mesh").json);
    TRY(tl_read_object_axes(shares_file ? &source : node, object));
    double *positions = object->mesh.positions;
    for (size_t i = 0; i < object->mesh.vertex_count; i++)
        v3_put(positions, i, placed_by(object, v3_at(positions, i)));
    return TULLE_OK;
}

struct affine tl_placement_of(const struct object_spec *object)
{
    struct affine placement = AFFINE_IDENTITY;
    placement.shift = placed_by(object, (v3){0, 0, 0});
    for (int i = 0; i < 3; i++)
        placement.axes[i] = v3_sub(placed_by(object, placement.axes[i]), placement.shift);
    return placement;
}

static tulle_status read_animation(const struct node *node, struct object_spec *object)
{
    const struct document *document = node->document;
    struct point_cache *animation = &object->animation;
    struct node channel = member_of(node->parent, "channel");
    const struct point_cache *chosen = animation;
    TRY(tl_load_cache(node, &object->animation_path, animation));
    TRY(tl_choose_channel(&channel, animation, 3, object, &chosen));
    *animation = *chosen;
    object->poses =
        TAKE(document->pool, double, 3 * animation->vertex_count * tl_poses_a_frame(animation));
    if (!object->poses)
        return OUT_OF_MEMORY(document->error);
    return TULLE_OK;
}

/* A face without UVs has zeros, which point nowhere. */
tulle_status tl_define_mesh(const struct document *document, struct object_spec *object)
{
    const struct polygons *mesh = &object->mesh;
    size_t count = triangle_total(mesh);
    bool has_uvs = mesh->uv_count > 0;
    uint32_t *triangles = TAKE(document->pool, uint32_t, 3 * count);
    double *uvs = has_uvs ? TAKE(document->pool, double, 6 * count) : NULL;
    if (!triangles || (has_uvs && !uvs))
        return OUT_OF_MEMORY(document->error);
    TRY(tl_cut_polygons(mesh, triangles, document->error));
    /* A mirror image is inside out until its triangles are turned over. */
    bool mirrored = object->scale[0] * object->scale[1] * object->scale[2] < 0;
    for (size_t first = 0; first < 3 * count; first += 3) {
        uint32_t corners[3] = {triangles[first], triangles[first + 1], triangles[first + 2]};
        for (size_t i = 0; i < 3; i++) {
            uint32_t corner = corners[mirrored ? 2 - i : i];
            size_t uv = mesh->corner_uvs[corner];
            triangles[first + i] = mesh->corner_vertices[corner];
            if (uvs && uv != NO_UV)
                memcpy(uvs + 2 * (first + i), mesh->uvs + 2 * uv, 2 * sizeof *uvs);
        }
    }
    object->def.vertex_count = mesh->vertex_count;
    object->def.positions = mesh->positions;
    object->def.triangle_count = count;
    object->def.triangles = triangles;
    object->def.uvs = uvs;
    return TULLE_OK;
}

tulle_status tl_read_placed_mesh(const struct node *node, struct object_spec *object)
{
    const struct document *document = node->document;
    struct node animation = member_of(node->parent, "animation");
    struct node parts = member_of(node->parent, "parts");
    TRY(tl_read_mesh_parts(node, &parts, object));
    TRY(tl_read_placement(node->parent, object));
    if (!tl_is_clip(&animation, object))
        TRY(read_animation(&animation, object));
    return tl_define_mesh(document, object);
}

static tulle_status read_pattern(const struct node *node, struct object_spec *object)
{
    struct node animation = member_of(node->parent, "animation"), top = top_of(node);
    TRY(tl_read_pattern(node, object));
    TRY(tl_read_axes(&top, &object->sewn_axes));
    return tl_is_clip(&animation, object) ? TULLE_OK : read_animation(&animation, object);
}

static const struct shape_reader {
    const char *key;
    tulle_shape shape;
    tulle_status (*read)(const struct node *node, struct object_spec *object); /* or read later */
} readers[] = {
    {"capsules", TULLE_SHAPE_CAPSULE, NULL},
    {"mesh", TULLE_SHAPE_MESH, tl_read_placed_mesh},
    {"pattern", TULLE_SHAPE_MESH, read_pattern},
    {"curves", TULLE_SHAPE_MESH, tl_read_curves},
    {"surfaces", TULLE_SHAPE_MESH, tl_read_surfaces},
    {"plane", TULLE_SHAPE_PLANE, read_plane},
    {"sphere", TULLE_SHAPE_SPHERE, read_sphere},
    {"capsule", TULLE_SHAPE_CAPSULE, read_capsule},
    {"box", TULLE_SHAPE_BOX, read_box},
};

static tulle_status refuse_mesh_keys(const struct node *node, const char *shape)
{
    static const char *const keys[] = {"scale",   "translate", "units",  "up",
                                       "channel", "animation", "output", "parts"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct node member = member_of(node, keys[i]);
        if (member.json && !json_is_false(member.json))
            return REFUSE_AT(&member, "applies to a mesh, not to \"%s\"", shape);
    }
    return TULLE_OK;
}

tulle_status tl_read_shape(const struct node *node, struct object_spec *object)
{
    const struct shape_reader *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (!json_object_get(node->json, readers[i].key))
            continue;
        if (chosen)
            return REFUSE_AT(node, "has both \"%s\" and \"%s\"; an object has one shape",
                             chosen->key, readers[i].key);
        chosen = &readers[i];
    }
    if (!chosen)
        return REFUSE_AT(node, "needs a \"mesh\"%s",
                         object->shown.is_cloth
                             ? " or a \"pattern\""
                             : ", \"plane\", \"sphere\", \"capsule\" or \"box\"");
    if (chosen->shape != TULLE_SHAPE_MESH)
        TRY(refuse_mesh_keys(node, chosen->key));
    object->def.shape = chosen->shape;
    struct node shape = member_of(node, chosen->key);
    const struct input *last = tl_last_input();
    if (chosen->read)
        TRY(chosen->read(&shape, object));
    return tl_keep_triangulation(node, last, object);
}
