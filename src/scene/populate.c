/* Adds the objects of a scene's spec to a world, through the public API. */
#include "base/vector.h"
#include "scene/character/character.h"
#include "scene/objects/control_cage.h"
#include "scene/objects/objects.h"
#include "scene/objects/outfit.h"
#include "scene/objects/pattern.h"
#include "scene/objects/render.h"
#include "scene/persist/checkpoint_meshes.h"
#include "scene/timeline/events.h"
#include "scene/timeline/playback.h"
#include "scene/verdict/settling.h"

#include <stdlib.h>

tulle_status tl_apply_attributes(tulle_world *world, tulle_object object,
                                 const struct attribute_spec *setting, tulle_error *error)
{
    for (; setting; setting = setting->next) {
        const char *name = setting->attribute->name;
        if (setting->times)
            TRY(tulle_set_keys(world, object, name, setting->times, setting->key_count,
                               setting->numbers, setting->count, error));
        else
            TRY(tulle_set(world, object, name, setting->numbers, setting->count, error));
    }
    return TULLE_OK;
}

static tulle_status apply_velocity(tulle_world *world, const struct object_spec *cloth,
                                   tulle_error *error)
{
    if (!cloth->velocities)
        return TULLE_OK;
    size_t count = 0, given = cloth->velocity_count;
    TRY(tulle_count(world, cloth->shown.handle, &count, NULL, error));
    double *velocities = calloc(count, 3 * sizeof *velocities);
    if (!velocities)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        v3_put(velocities, i, v3_at(cloth->velocities, i < given ? i : given - 1));
    tulle_status status = tulle_set_start(world, cloth->shown.handle, NULL, velocities, error);
    free(velocities);
    return status;
}

static bool same_corners(const uint32_t *one, const uint32_t *other)
{
    for (int i = 0; i < 4; i++)
        if (one[i] != other[0] && one[i] != other[1] && one[i] != other[2] && one[i] != other[3])
            return false;
    return true;
}

/* The world drops flat tetrahedra, so a list over the file's must lose them too. */
static tulle_status drop_flat_values(tulle_world *world, const struct object_spec *object,
                                     struct attribute_spec *setting, tulle_error *error)
{
    const struct volume_file *volume = &object->solid.volume;
    size_t width = (size_t)setting->attribute->components;
    size_t count = 0, in_file = setting->count / width;
    TRY(tulle_count_tets(world, object->shown.handle, &count, error));
    for (size_t key = 0; count < in_file && key < setting->key_count; key++) {
        for (size_t kept = 0, tet = 0; kept < count && tet < in_file; tet++) {
            uint32_t corners[4];
            TRY(tulle_get_tets(world, object->shown.handle, kept, 1, corners, NULL, error));
            if (same_corners(corners, volume->tets + 4 * tet))
                memmove(setting->numbers + width * (key * count + kept++),
                        setting->numbers + width * (key * in_file + tet), width * sizeof(double));
        }
    }
    setting->count = width * count;
    return TULLE_OK;
}

static tulle_status add_solid(tulle_world *world, struct object_spec *object, tulle_error *error)
{
    const struct solid_spec *solid = &object->solid;
    tulle_softbody_def def = tulle_default_softbody_def();
    def.name = object->shown.name;
    def.vertex_count = solid->volume.vertex_count;
    def.positions = solid->volume.positions;
    def.tet_count = solid->volume.tet_count;
    def.tets = solid->volume.tets;
    def.regions = solid->volume.regions;
    TRY(tulle_add_softbody(world, &def, &object->shown.handle, error));
    for (struct attribute_spec *setting = object->settings; setting; setting = setting->next)
        if (setting->attribute->domain == TULLE_PER_TET &&
            setting->count > (size_t)setting->attribute->components)
            TRY(drop_flat_values(world, object, setting, error));
    if (solid->texture.triangle_count > 0)
        return tulle_transfer_uvs(world, object->shown.handle, &solid->texture,
                                  object->uv_per == UV_PER_CORNER, error);
    return solid->uv_path ? tulle_import_uvs(world, object->shown.handle, solid->uv_path, error)
                          : TULLE_OK;
}

static tulle_status add_object(tulle_world *world, const struct scene_spec *spec,
                               struct object_spec *object, tulle_error *error)
{
    if (object->shown.is_softbody)
        TRY(add_solid(world, object, error));
    else if (is_rope(object))
        TRY(tl_add_rope_from_spec(world, spec->pool, object, error));
    else if (object->shown.is_cloth)
        TRY(tulle_add_cloth(world, &object->def, &object->shown.handle, error));
    else if (object->character && !object->mesh_path)
        TRY(tl_add_capsules(world, object, error));
    else
        TRY(tulle_add_collider(world, &object->def, &object->shown.handle, error));
    tulle_object handle = object->shown.handle;
    if (object->character && object->mesh_path)
        TRY(tl_apply_skin(world, object, error));
    TRY(tl_apply_rest(world, object, error));
    TRY(tl_apply_attributes(world, handle, object->settings, error));
    if (object->sewing) {
        /* What is shut now knows the cloth's own thickness. */
        const struct garment_cloth sewn = welded_cloth(world, handle, object->sewing->garment);
        TRY(tl_fasten_as_at_start(&sewn, error));
    }
    if (object->stitches)
        TRY(tl_stitch_from_spec(world, spec, object, error));
    if (object->motion.key_count > 0)
        TRY(tulle_set_motion(world, handle, &object->motion, error));
    TRY(apply_velocity(world, object, error));
    for (size_t i = 0; i < object->pin_count; i++) {
        const struct pin_spec *pin = &object->pins[i];
        const tulle_motion *motion = pin->motion.key_count > 0 ? &pin->motion : NULL;
        const struct selection *chosen = &pin->selection;
        TRY(pin->frees ? tulle_unpin(world, handle, chosen->vertices, chosen->count, error)
                       : tulle_pin(world, handle, chosen->vertices, chosen->count, motion, error));
    }
    TRY(tl_start_playback(world, object, error));
    return TULLE_OK;
}

static tulle_status add_exclusion(tulle_world *world, const struct part_spec *sides,
                                  tulle_error *error)
{
    tulle_part parts[2];
    for (int i = 0; i < 2; i++)
        parts[i] = (tulle_part){sides[i].object->shown.handle, sides[i].selection.vertices,
                                sides[i].selection.count};
    return tulle_exclude(world, &parts[0], &parts[1], error);
}

tulle_status tl_populate(tulle_world *world, struct scene_spec *spec, tulle_error *error)
{
    struct document document = {.path = spec->path, .error = error};
    struct node top = {.document = &document};
    struct node objects = member_of(&top, "objects");
    TRY(tulle_world_set_frame_size(world, 1 / spec->fps, error));
    TRY(tl_blame(&top, tl_apply_attributes(world, tulle_whole_world(), spec->settings, error)));
    /* Garments come last, since they are sewn around the rest. */
    for (int sewn = 0; sewn < 2; sewn++) {
        for (size_t i = 0; i < spec->object_count; i++) {
            struct node object = item_of(&objects, i);
            if ((spec->objects[i].sewing != NULL) != sewn)
                continue;
            if (sewn)
                TRY(tl_blame(&object, tl_sew_from_spec(world, spec, &spec->objects[i], error)));
            TRY(tl_blame(&object, add_object(world, spec, &spec->objects[i], error)));
            if (spec->objects[i].render)
                TRY(tl_blame(&object, tl_bind_render(spec, &spec->objects[i], error)));
        }
    }
    TRY(tl_blame(&objects, tl_layer_outfit(world, spec, error)));
    for (size_t i = 0; i < spec->exclusion_count; i++)
        TRY(tl_blame(&top, add_exclusion(world, spec->exclusions[i], error)));
    for (size_t i = 0; i < spec->object_count && !spec->as_sewn; i++)
        if (spec->objects[i].sewing)
            TRY(tl_record_poses(world, spec, true, spec->pool, &spec->as_sewn, error));
    return tl_add_blades(world, spec, error);
}
