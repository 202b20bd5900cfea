#include "solver/islands/inputs.h"

#include "solver/character/rig.h"
#include "solver/forces/forces.h"

#include <xxhash.h>

static const struct attribute_shape {
    tulle_domain domain;
    size_t components;
} shapes[ATTRIBUTE_COUNT] = {
#define X(id, name, owners, domain, type, components, ...) {TULLE_PER_##domain, components},
    ATTRIBUTES(X)
#undef X
};

size_t tl_value_count(const struct model_object *object, enum attribute_id id)
{
    size_t stride = object->attributes[id].stride;
    if (stride == 0)
        return shapes[id].components;
    switch (shapes[id].domain) {
    case TULLE_PER_VERTEX:
        return stride * object->mesh.vertex_count;
    case TULLE_PER_TRIANGLE:
        return stride * object->mesh.triangle_count;
    case TULLE_PER_TET:
        return stride * object->tet_count;
    default:
        return stride;
    }
}

bool tl_can_move(const struct model_object *collider)
{
    return collider->motion.key_count > 1 || collider->deforms || is_rigged(collider);
}

bool tl_acts_afar(const struct model_object *object)
{
    struct force_uses uses = {0};
    tl_note_force_uses(object, &uses);
    return uses.fields || uses.wind_obstacles;
}

static bool is_in_mask(const struct model_object *object, const struct model_object *other)
{
    return (uint32_t)object_number(object, ATTRIBUTE_COLLISION_GROUP) &
           (uint32_t)object_number(other, ATTRIBUTE_COLLISION_MASK);
}

static bool ignores_filters(const struct model_object *object)
{
    return tl_acts_afar(object) || object_number(object, ATTRIBUTE_PUSH_OUT) != 0;
}

bool tl_may_interact(const struct model *model, const struct model_object *one,
                     const struct model_object *other)
{
    bool collide = object_number(one, ATTRIBUTE_COLLIDE) != 0 &&
                   object_number(other, ATTRIBUTE_COLLIDE) != 0 && is_in_mask(one, other) &&
                   is_in_mask(other, one) &&
                   (!is_body(one) || !is_body(other) ||
                    world_number(model, ATTRIBUTE_CLOTH_AGAINST_CLOTH) != 0);
    return collide || ignores_filters(one) || ignores_filters(other);
}

double tl_keyed_travel(const tulle_motion *motion, double time, double seconds, double radius)
{
    if (motion->key_count < 2)
        return 0;
    double path = 0, degrees = 0;
    tulle_key last = tl_key_at(motion, time), end = tl_key_at(motion, time + seconds);
    for (size_t i = 0; i <= motion->key_count; i++) {
        const tulle_key *key = i < motion->key_count ? &motion->keys[i] : &end;
        if (key != &end && (key->time <= time || key->time >= time + seconds))
            continue;
        path += v3_distance(v3_at(last.translate, 0), v3_at(key->translate, 0));
        for (int k = 0; k < 3; k++)
            degrees += fabs(key->rotate[k] - last.rotate[k]);
        last = *key;
    }
    return path + radius * fmin(degrees * M_PI / 180, 2);
}

static bool moves(const tulle_motion *motion, const struct model *model, double seconds)
{
    return tl_keyed_travel(motion, model->time, seconds, 1) > 0;
}

static bool is_object_driven(const struct model *model, const struct model_object *object,
                             double seconds)
{
    bool feels_gusts = object->is_cloth && world_number(model, ATTRIBUTE_GUST_SPEED) > 0 &&
                       may_differ(object, ATTRIBUTE_AIR_DRAG, 0) &&
                       may_differ(object, ATTRIBUTE_WIND_SCALE, 0);
    bool is_driven = feels_gusts || sweeps_of(object) > 0 || object->blade_contact_count > 0 ||
                     object->guide || moves(&object->motion, model, seconds) ||
                     v3_length(object->frame_velocity.linear) > 0 ||
                     v3_length(object->frame_velocity.angular) > 0;
    for (int pin = 0; !is_driven && pin < object->pin_motion_count; pin++)
        is_driven = moves(&object->pin_motions[pin], model, seconds);
    return is_driven;
}

bool tl_is_driven(const struct model *model, double seconds)
{
    bool is_driven = model->run_up.is_on || model->plugins.count > 0;
    for (int i = 0; !is_driven && i < model->object_count; i++)
        is_driven = is_object_driven(model, model->objects[i], seconds);
    for (int i = 0; !is_driven && i < model->constraints.count; i++)
        is_driven = moves(&model->constraints.list[i].motion, model, seconds);
    return is_driven;
}

static void add(uint64_t *hash, const void *data, size_t count, size_t size)
{
    *hash = XXH64(data, data ? count * size : 0, *hash);
}

#define ADD(hash, value) add(hash, &(value), 1, sizeof(value))

static void add_motion(uint64_t *hash, const tulle_motion *motion, double time)
{
    struct affine map = tl_transform_at(motion, time);
    ADD(hash, map);
}

static bool is_only_drawn(enum attribute_id id)
{
    return id == ATTRIBUTE_COLOR || id == ATTRIBUTE_CUT_COLOR || id == ATTRIBUTE_TEXTURE_REPEAT ||
           id == ATTRIBUTE_VISIBLE || id == ATTRIBUTE_CAMERA_POSITION ||
           id == ATTRIBUTE_CAMERA_TARGET || id == ATTRIBUTE_CAMERA_FOV;
}

/* What has no revision. */
static uint64_t hash_of_unrevised(const struct model *model)
{
    uint64_t hash = 0;
    for (enum attribute_id id = 0; id < ATTRIBUTE_COUNT; id++)
        if (!is_only_drawn(id))
            add(&hash, model->attributes[id].numbers, shapes[id].components, sizeof(double));
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        add_motion(&hash, &object->motion, model->time);
        for (int pin = 0; pin < object->pin_motion_count; pin++)
            add_motion(&hash, &object->pin_motions[pin], model->time);
        if (is_rigged(object))
            add(&hash, rig_pose(&object->rig, 0), pose_size(&object->rig), sizeof(double));
    }
    for (int i = 0; i < model->constraints.count; i++)
        add_motion(&hash, &model->constraints.list[i].motion, model->time);
    return hash;
}

uint64_t tl_input_stamp(const struct model *model)
{
    uint64_t hash = hash_of_unrevised(model);
    const uint64_t own[] = {model->tie_revision, model->constraints.revision,
                            model->exclusion_revision};
    ADD(&hash, own);
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        const uint64_t revisions[] = {object->id, object->mesh_revision, object->pin_revision,
                                      object->base_revision, object->attribute_revision};
        ADD(&hash, revisions);
    }
    return hash;
}

static void add_shape(uint64_t *hash, const struct model_object *object)
{
    const struct raw_mesh *mesh = &object->mesh;
    const v3 sizes[] = {object->point, object->normal, object->end, object->half_size,
                        (v3){object->radius, object->shape, object->has_default_damping}};
    ADD(hash, sizes);
    add(hash, mesh->positions, mesh->vertex_count, 3 * sizeof(double));
    add(hash, mesh->triangles, mesh->triangle_count, 3 * sizeof(uint32_t));
    add(hash, mesh->uvs, mesh->triangle_count, 6 * sizeof(double));
    add(hash, mesh->rest, mesh->triangle_count, 9 * sizeof(double));
    add(hash, object->creases, mesh->triangle_count, 3 * sizeof(double[CREASE_FIELDS]));
    add(hash, object->tets, object->tet_count, 4 * sizeof(uint32_t));
}

/* Only a vertex with a target is moved by its base. */
static void add_targets(uint64_t *hash, const struct model_object *object, double time)
{
    bool has_targets = !is_body(object) || tl_rig_flags(object) != 0;
    for (int v = 0; v < object->mesh.vertex_count; v++) {
        if (!has_targets && !is_pinned(object, v))
            continue;
        const v3 target[] = {tl_placed_vertex(object, v, time), {v, is_pinned(object, v), 0}};
        ADD(hash, target);
    }
    if (object->rig.radii) {
        add(hash, object->rig.radii, object->rig.vertex_count, sizeof(double));
        add(hash, object->rig.positions, object->rig.vertex_count, 3 * sizeof(double));
    }
}

static void add_relations(uint64_t *hash, const struct model *model)
{
    add(hash, model->ties, model->tie_count, sizeof *model->ties);
    for (int i = 0; i < model->constraints.count; i++) {
        const struct model_constraint *constraint = &model->constraints.list[i];
        const uint64_t kind[] = {constraint->objects[0], constraint->objects[1], constraint->locks,
                                 constraint->anchored};
        ADD(hash, kind);
        add(hash, constraint->attachments, constraint->attachment_count,
            sizeof *constraint->attachments);
    }
    for (int i = 0; i < model->exclusion_count; i++) {
        const struct model_exclusion *exclusion = &model->exclusions[i];
        ADD(hash, exclusion->objects);
        for (int side = 0; side < 2; side++)
            add(hash, exclusion->vertices[side], exclusion->counts[side], sizeof(uint32_t));
    }
}

uint64_t tl_input_hash(const struct model *model)
{
    uint64_t hash = hash_of_unrevised(model);
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        ADD(&hash, object->id);
        add_shape(&hash, object);
        add_targets(&hash, object, model->time);
        for (enum attribute_id id = 0; id < ATTRIBUTE_COUNT; id++)
            if (!is_only_drawn(id))
                add(&hash, object->attributes[id].numbers, tl_value_count(object, id),
                    sizeof(double));
    }
    add_relations(&hash, model);
    return hash;
}
