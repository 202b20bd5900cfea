/* A garment's `fasteners`: how much of each zip and row of buttons is shut, over time. */
#include "base/spelling.h"
#include "scene/constraints/constraints.h"
#include "scene/keys/values.h"
#include "scene/objects/pattern.h"

#include <string.h>

static const tulle_attribute shut_row = {.name = "fasteners",
                                         .unit = "",
                                         .domain = TULLE_PER_OBJECT,
                                         .type = TULLE_VALUE_NUMBER,
                                         .components = 1,
                                         .maximum = 1,
                                         .words = "open|shut"};

static double shut_at(const struct attribute_spec *setting, double time)
{
    size_t key = 0;
    while (setting->times && key + 1 < setting->key_count && setting->times[key + 1] <= time)
        key++;
    if (!setting->times || key + 1 == setting->key_count || time <= setting->times[key])
        return setting->numbers[key];
    double share = (time - setting->times[key]) / (setting->times[key + 1] - setting->times[key]);
    return setting->numbers[key] + share * (setting->numbers[key + 1] - setting->numbers[key]);
}

static tulle_status find_fastener(const struct node *node, const struct construction *made,
                                  size_t *index)
{
    const char **names = TAKE(node->document->pool, const char *, made->fastener_count);
    if (!names)
        return OUT_OF_MEMORY(node->document->error);
    for (*index = 0; *index < made->fastener_count; ++*index) {
        names[*index] = made->fasteners[*index].shown.name;
        if (strcmp(node->key, names[*index]) == 0)
            return TULLE_OK;
    }
    return REFUSE_AT(node, "the pattern has no zip or buttons of that name; the nearest is \"%s\"",
                     tl_nearest_word(node->key, names, made->fastener_count));
}

tulle_status tl_read_fasteners(const struct node *node, const struct object_spec *object)
{
    struct sewing_spec *sewing = object->sewing;
    const struct construction *made = sewing ? &sewing->garment->construction : NULL;
    if (!node->json)
        return TULLE_OK;
    if (!made || made->fastener_count == 0)
        return REFUSE_AT(node, "needs a \"pattern\" that has zips or buttons");
    if (!json_is_object(node->json))
        return EXPECTED(node, "an object that names zips or rows of buttons");
    sewing->fasteners = TAKE(node->document->pool, struct attribute_spec, made->fastener_count);
    if (!sewing->fasteners)
        return OUT_OF_MEMORY(node->document->error);
    for (void *at = json_object_iter(node->json); at; at = json_object_iter_next(node->json, at)) {
        struct node value = member_of(node, json_object_iter_key(at));
        size_t index = 0;
        TRY(find_fastener(&value, made, &index));
        TRY(tl_read_attribute(&value, &shut_row, &sewing->fasteners[index]));
        made->fasteners[index].shown.shut = shut_at(&sewing->fasteners[index], 0);
    }
    return TULLE_OK;
}

/* NULL where the fastener stays as it was sewn. */
static const struct attribute_spec *keys_of(const struct object_spec *object, size_t index)
{
    const struct attribute_spec *settings = object->sewing->fasteners;
    return settings && settings[index].times ? &settings[index] : NULL;
}

static size_t fastener_count(const struct object_spec *object)
{
    return object->sewing ? object->sewing->garment->construction.fastener_count : 0;
}

tulle_status tl_dispatch_fasteners(tulle_world *world, const struct scene_spec *spec,
                                   uint32_t frame, tulle_error *error)
{
    for (const struct object_spec *object = spec->objects;
         object < spec->objects + spec->object_count; object++) {
        bool present = false;
        /* The caller may have removed it from the world. */
        if (fastener_count(object) == 0 ||
            tulle_is_present(world, object->shown.handle, &present, NULL) != TULLE_OK || !present)
            continue;
        struct garment_cloth cloth =
            welded_cloth(world, object->shown.handle, object->sewing->garment);
        for (size_t i = 0; i < fastener_count(object); i++)
            if (keys_of(object, i))
                TRY(tl_fasten(&cloth, i, shut_at(keys_of(object, i), frame / spec->fps),
                              1 / spec->fps, NULL, error));
    }
    return TULLE_OK;
}

double tl_end_of_fasteners(const struct scene_spec *spec)
{
    double end = 0;
    for (const struct object_spec *object = spec->objects;
         object < spec->objects + spec->object_count; object++)
        for (size_t i = 0; i < fastener_count(object); i++)
            if (keys_of(object, i))
                end = fmax(end, keys_of(object, i)->times[keys_of(object, i)->key_count - 1]);
    return end;
}
