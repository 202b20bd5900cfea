/* Settles each object's list of materials, which no cut changes. */
#include "base/intake_rules.h"
#include "scene/objects/appearance.h"
#include "scene/objects/finish.h"
#include "scene/objects/render.h"

#include <stdlib.h>

/* At the first keyframe. `numbers` has room for 3. */
static void setting_of(const struct object_spec *object, const char *name, unsigned owner,
                       double *numbers)
{
    const tulle_attribute *attribute = tulle_attribute_find(name, owner);
    const double *given = attribute->initial;
    for (const struct attribute_spec *setting = object->settings; setting; setting = setting->next)
        if (strcmp(setting->attribute->name, name) == 0)
            given = setting->numbers;
    memcpy(numbers, given, (size_t)attribute->components * sizeof *numbers);
}

static void paint(struct material *material, const double srgb[3])
{
    for (size_t i = 0; i < 3; i++)
        material->color[i] = linear_of_srgb(srgb[i]);
    material->has_color = true;
    material->mtl_statements = NULL;
}

/* The scene's `color` and `texture`, for a material that has neither. */
static tulle_status apply_keys(const struct object_spec *object, struct appearance *appearance,
                               struct material *material, struct pool *pool, tulle_error *error)
{
    double color[3], repeat[3];
    struct picture *picture = NULL;
    setting_of(object, "color", TULLE_ON_CLOTH, color);
    setting_of(object, "texture_repeat", TULLE_ON_CLOTH, repeat);
    if (material->has_color)
        return TULLE_OK;
    if (color[0] + color[1] + color[2] > 0)
        paint(material, color);
    if (object->shown.texture)
        TRY(tl_excuse(appearance,
                      tl_read_picture(appearance, object->shown.texture, pool, &picture, error),
                      pool, error));
    if (!picture)
        return TULLE_OK;
    struct map map = plain_map(MAP_COLOR);
    map.picture = picture;
    map.scale[0] = map.scale[1] = repeat[0];
    paint(material, (const double[]){1, 1, 1});
    return tl_add_map(material, map, pool) ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status complete(const struct object_spec *object, struct appearance *appearance,
                             struct pool *pool, tulle_error *error)
{
    bool has_own = appearance->material_count > 0;
    if (!has_own) {
        appearance->materials = TAKE(pool, struct material, 1);
        if (!appearance->materials)
            return OUT_OF_MEMORY(error);
        appearance->materials[appearance->material_count++] = plain_material(object->shown.name);
    }
    for (size_t i = 0; i < appearance->material_count; i++)
        TRY(apply_keys(object, appearance, &appearance->materials[i], pool, error));
    if (!has_own && !appearance->materials->has_color)
        appearance->material_count = 0;
    return TULLE_OK;
}

static int by_tag(const void *one, const void *other)
{
    int32_t a = *(const int32_t *)one, b = *(const int32_t *)other;
    return (a > b) - (a < b);
}

static bool list_regions(const struct volume_file *volume, struct pool *pool,
                         struct object_appearance *made)
{
    made->regions = TAKE(pool, int32_t, volume->tet_count + 1);
    if (!made->regions)
        return false;
    if (volume->regions)
        memcpy(made->regions, volume->regions, volume->tet_count * sizeof *made->regions);
    qsort(made->regions, volume->tet_count, sizeof *made->regions, by_tag);
    made->region_count = 1;
    for (size_t i = 1; i < volume->tet_count; i++)
        if (made->regions[i] != made->regions[made->region_count - 1])
            made->regions[made->region_count++] = made->regions[i];
    return true;
}

static tulle_status add_region_materials(const struct object_spec *solid, struct pool *pool,
                                         tulle_error *error)
{
    static const char *const names[] = {
        [TULLE_FACE_OUTER] = "region", [TULLE_FACE_CUT] = "cut", [TULLE_FACE_BETWEEN] = "between"};
    struct object_appearance *made = solid->appearance;
    struct appearance *appearance = &made->of_source;
    size_t count = made->first_region_material = appearance->material_count;
    if (!list_regions(&solid->solid.volume, pool, made))
        return OUT_OF_MEMORY(error);
    struct material *materials = TAKE(pool, struct material, count + 3 * made->region_count);
    if (!materials)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        materials[i] = appearance->materials[i];
    double cut_color[3];
    setting_of(solid, "cut_color", TULLE_ON_SOFTBODY, cut_color);
    made->first_kind = count > 0 ? TULLE_FACE_CUT : TULLE_FACE_OUTER;
    int last_kind = solid->faces_between_regions ? TULLE_FACE_BETWEEN : TULLE_FACE_CUT;
    for (int kind = made->first_kind; kind <= last_kind; kind++) {
        for (size_t i = 0; i < made->region_count; i++, count++) {
            materials[count] =
                plain_material(tl_print(pool, "%s_%d", names[kind], made->regions[i]));
            if (kind == TULLE_FACE_CUT)
                paint(&materials[count], cut_color);
        }
    }
    appearance->materials = materials;
    appearance->material_count = count;
    return pool->failed ? OUT_OF_MEMORY(error) : complete(solid, appearance, pool, error);
}

/* `object` has the keys, and `meshed` is the object itself or its render mesh. */
static tulle_status prepare(struct scene_spec *spec, const struct object_spec *object,
                            struct object_spec *meshed, tulle_error *error)
{
    struct pool *pool = spec->pool;
    bool is_solid = meshed->shown.is_softbody;
    struct polygons *mesh = is_solid ? &meshed->solid.surface : &meshed->mesh;
    const tulle_object_def *def = is_solid ? &meshed->solid.surface_def : &meshed->def;
    struct object_appearance *made = meshed->appearance = TAKE(pool, struct object_appearance, 1);
    if (!made)
        return OUT_OF_MEMORY(error);
    const char *name = meshed->shown.name;
    /* A run that release 1.0 began goes on without its meshes' materials. */
    if (tl_reads_as_1_0() || mesh->face_count == 0 || triangle_total(mesh) != def->triangle_count)
        mesh->appearance = (struct appearance){0};
    else if (!is_solid)
        TRY(complete(object, &mesh->appearance, pool, error));
    if (mesh->appearance.material_count + values_a_corner(&mesh->appearance) > 0) {
        made->source = (struct raw_mesh){.vertex_count = (int)def->vertex_count,
                                         .triangle_count = (int)def->triangle_count,
                                         .positions = def->positions,
                                         .triangles = def->triangles};
        if (!tl_name_materials(&mesh->appearance, name, pool) ||
            !tl_appearance_of_triangles(mesh, def->triangles, pool, &made->of_source))
            return OUT_OF_MEMORY(error);
    }
    if (is_solid)
        TRY(add_region_materials(meshed, pool, error));
    if (is_solid && !tl_name_materials(&made->of_source, name, pool))
        return OUT_OF_MEMORY(error);
    const char *notice = made->of_source.notice;
    if (notice && (object->render || object->shown.output) &&
        !tl_add_notice(
            spec, pool,
            tl_print(pool, "\"%s\" lacks a part of its materials: %s", meshed->shown.name, notice)))
        return OUT_OF_MEMORY(error);
    return TULLE_OK;
}

tulle_status tl_prepare_appearances(struct scene_spec *spec, tulle_error *error)
{
    for (size_t i = 0; i < spec->object_count; i++) {
        struct object_spec *object = &spec->objects[i];
        TRY(prepare(spec, object, object, error));
        if (object->render && !object->render->finish)
            TRY(prepare(spec, object, &object->render->fine, error));
    }
    return TULLE_OK;
}

void tl_free_appearances(const struct scene_spec *spec)
{
    for (size_t i = 0; spec->objects && i < spec->object_count; i++) {
        const struct object_spec *object = &spec->objects[i];
        if (object->appearance)
            tl_pool_free(&object->appearance->pool);
        if (object->render && object->render->fine.appearance)
            tl_pool_free(&object->render->fine.appearance->pool);
        if (object->render && object->render->finish)
            tl_pool_free(&object->render->finish->pool);
    }
}
