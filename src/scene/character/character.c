/* Reads which objects a skeleton moves, with their capsules, pins on bones and render meshes. */
#include "scene/character/character.h"

#include "io/appearance/mtl.h"
#include "io/cooked_mesh.h"
#include "scene/keys/values.h"
#include "scene/objects/objects.h"
#include "scene/objects/render.h"
#include "scene/timeline/animation.h"

#include <string.h>

static tulle_status read_part_names(const struct node *parts, const char ***names)
{
    size_t count = json_array_size(parts->json);
    if (count == 0)
        return EXPECTED(parts, "a list of one or more names of meshes or materials");
    *names = TAKE(parts->document->pool, const char *, count + 1);
    if (!*names)
        return OUT_OF_MEMORY(parts->document->error);
    for (size_t i = 0; i < count; i++) {
        struct node part = item_of(parts, i);
        (*names)[i] = json_string_value(part.json);
        if (!(*names)[i] || !*(*names)[i])
            return EXPECTED(&part, "the name of a mesh or a material");
    }
    return TULLE_OK;
}

tulle_status tl_read_mesh_parts(const struct node *mesh, const struct node *parts,
                                struct object_spec *object)
{
    const struct document *document = mesh->document;
    TRY(tl_read_path(mesh, &object->mesh_path));
    const char *path = object->mesh_path, **names = NULL;
    if (!tl_is_rig_path(path) && parts->json)
        return REFUSE_AT(parts, "applies to a glTF file, not to %s", path);
    if (!tl_is_rig_path(path)) {
        TRY(tl_blame(mesh,
                     tl_read_cooked_mesh(path, document->pool, &object->mesh, document->error)));
        return tl_read_libraries(path, document->pool, &object->mesh.appearance, document->error);
    }
    if (parts->json)
        TRY(read_part_names(parts, &names));
    object->rig = TAKE(document->pool, struct rig, 1);
    if (!object->rig)
        return OUT_OF_MEMORY(document->error);
    TRY(tl_blame(mesh, tl_read_rig(path, names, document->pool, object->rig, document->error)));
    object->mesh = object->rig->mesh;
    return object->mesh.face_count > 0 ? TULLE_OK : REFUSE_AT(mesh, "%s has no triangles", path);
}

struct node tl_placement_node(const struct node *object)
{
    json_t *skeleton = json_object_get(object->json, "skeleton");
    if (!skeleton || json_object_get(object->json, "scale") ||
        json_object_get(object->json, "translate"))
        return *object;
    for (size_t i = 0; i < json_array_size(object->parent->json); i++) {
        struct node other = item_of(object->parent, i);
        if (json_equal(json_object_get(other.json, "name"), skeleton))
            return other;
    }
    return *object;
}

bool tl_is_clip(const struct node *animation, const struct object_spec *object)
{
    const char *name = json_string_value(animation->json);
    if (!name)
        return true;
    for (size_t i = 0; object->rig && i < object->rig->clip_count; i++)
        if (strcmp(name, object->rig->clips[i].name) == 0)
            return true;
    return object->rig && !strchr(name, '.');
}

static tulle_status read_own_skeleton(const struct node *node, struct object_spec *object)
{
    struct node animation = member_of(node, "animation");
    if (json_object_get(node->json, "skeleton") || object->animation_path)
        return TULLE_OK;
    if (json_is_string(animation.json) && !object->rig)
        return REFUSE_AT(&animation, "applies to a \"mesh\" or a \"pattern\"");
    if (animation.json && !object->rig)
        return EXPECTED(&animation, "the path of a point cache, since only a glTF mesh has clips");
    if (!object->rig || (!animation.json && !is_skinned(object->rig)))
        return TULLE_OK;
    struct animator *animator = NULL;
    TRY(tl_read_animator(&animation, object, &animator));
    return tl_bind_skin(node, animator, object);
}

static tulle_status read_shared_skeleton(const struct node *node, const struct scene_spec *spec,
                                         struct object_spec *object)
{
    struct node skeleton = member_of(node, "skeleton"), animation = member_of(node, "animation");
    const struct object_spec *owner = NULL;
    if (!skeleton.json)
        return TULLE_OK;
    if (!object->mesh_path && !json_object_get(node->json, "capsules"))
        return REFUSE_AT(&skeleton, "moves a mesh or \"capsules\", and no other shape");
    TRY(tl_find_named(&skeleton, spec, &owner));
    if (!owner->character || owner->character->animator->owner != owner)
        return REFUSE_AT(&skeleton,
                         "\"%s\" has no skeleton of its own; name a skinned or animated glTF mesh",
                         owner->shown.name);
    if (animation.json)
        return REFUSE_AT(&animation, "does not apply beside \"skeleton\": \"%s\" has the clip",
                         owner->shown.name);
    if (object->motion.key_count == 0)
        object->motion = owner->motion;
    return tl_bind_skin(&skeleton, owner->character->animator, object);
}

static tulle_status place_capsules(const struct node *node, const struct object_spec *owner,
                                   struct capsules *capsules)
{
    const struct document *document = node->document;
    const char *path = NULL;
    if (json_is_string(node->json)) {
        TRY(tl_read_path(node, &path));
        TRY(tl_blame(node, tl_read_capsule_file(path, owner->rig, document->pool, capsules,
                                                document->error)));
    } else {
        TRY(tl_read_capsule_list(node, owner->rig, capsules));
    }
    struct affine placement = tl_placement_of(owner);
    for (size_t i = 0; i < 2 * capsules->count; i++) {
        tulle_capsule_end *end = &capsules->list[i / 2].ends[i % 2];
        v3_put(end->point, 0, affine_point(&placement, v3_at(end->point, 0)));
        end->radius *= cbrt(fabs(affine_determinant(&placement)));
    }
    return TULLE_OK;
}

/* The listed attributes act through a collider's triangles, and capsules have none. */
static tulle_status warn_of_ignored_attributes(const struct node *node, struct scene_spec *spec,
                                               const struct object_spec *object)
{
    const char *const *ignored =
        KEYS("bounce", "stickiness", "collide_strength", "depth", "push_out", "field.magnitude",
             "point_field.magnitude", "wind_shadow.distance", "air_push.distance");
    struct pool *pool = node->document->pool;
    for (const struct attribute_spec *at = object->settings; at; at = at->next) {
        if (!tl_is_listed(at->attribute->name, ignored))
            continue;
        const char *notice = tl_print(pool, "\"%s\" is capsules, which ignore \"%s\"",
                                      object->shown.name, at->attribute->name);
        if (!tl_add_notice(spec, pool, notice))
            return OUT_OF_MEMORY(node->document->error);
    }
    return TULLE_OK;
}

static tulle_status read_capsules(const struct node *node, struct object_spec *object)
{
    const char *word = json_string_value(node->json);
    if (!node->json)
        return TULLE_OK;
    if (!object->character)
        return REFUSE_AT(node, "needs a \"skeleton\" beside it: the name of a rigged object");
    const struct object_spec *owner = object->character->animator->owner;
    struct capsules *capsules = &object->character->capsules;
    if (!word || strcmp(word, "fit") != 0)
        return place_capsules(node, owner, capsules);
    return tl_blame(node, tl_fit_capsules(owner->rig, owner->mesh.positions, node->document->pool,
                                          capsules, node->document->error));
}

static tulle_status read_pin_bones(const struct node *pins, const struct object_spec *cloth)
{
    for (size_t i = 0; i < cloth->pin_count; i++) {
        struct node item = item_of(pins, i), bone = member_of(&item, "bone");
        struct pin_spec *pin = &cloth->pins[i];
        pin->on_bone = bone.json != NULL;
        if (!pin->on_bone)
            continue;
        if (!cloth->character)
            return REFUSE_AT(&bone, "needs a cloth with a rigged mesh or a \"skeleton\"");
        TRY(tl_read_bone(&bone, cloth->character->rig, &pin->bone));
        if (cloth->character->joints[pin->bone].node == NO_NODE)
            return REFUSE_AT(&bone, "the skeleton has no such bone");
    }
    return TULLE_OK;
}

/* Without a blend, an object starts in its point cache's pose. A cloth's rest shape is still that
 * of its mesh. */
static tulle_status start_on_cache(const struct document *document, const struct scene_spec *spec,
                                   struct object_spec *object)
{
    double *start = TAKE(document->pool, double, 3 * object->mesh.vertex_count);
    if (!start)
        return OUT_OF_MEMORY(document->error);
    tl_pose_at(object, spec->start_frame, start);
    object->def.positions = start;
    if (object->shown.is_cloth && !object->rest_positions && !object->rest_panels)
        object->rest_positions = object->mesh.positions;
    return TULLE_OK;
}

static tulle_status read_dependent_keys(const struct node *node, struct scene_spec *spec,
                                        struct object_spec *object)
{
    struct node capsules = member_of(node, "capsules"), pins = member_of(node, "pins");
    if (object->animation.points && spec->blend == 0)
        TRY(start_on_cache(node->document, spec, object));
    TRY(read_capsules(&capsules, object));
    if (capsules.json)
        TRY(warn_of_ignored_attributes(node, spec, object));
    TRY(read_pin_bones(&pins, object));
    if (object->shown.is_cloth)
        TRY(tl_read_max_distance(node, object));
    return tl_read_render(node, spec, object);
}

tulle_status tl_read_characters(const struct node *top, struct scene_spec *spec)
{
    struct node list = member_of(top, "objects");
    TRY(tl_time_animations(top, spec));
    for (size_t i = 0; i < spec->object_count; i++) {
        struct node node = item_of(&list, i);
        TRY(read_own_skeleton(&node, &spec->objects[i]));
    }
    for (size_t i = 0; i < spec->object_count; i++) {
        struct node node = item_of(&list, i);
        TRY(read_shared_skeleton(&node, spec, &spec->objects[i]));
        TRY(read_dependent_keys(&node, spec, &spec->objects[i]));
    }
    return TULLE_OK;
}
