/* Reads a scene file into a spec. Each feature's reader is called from read_top or read_object. */
#include "scene/spec.h"

#include "base/intake_rules.h"
#include "base/spelling.h"
#include "io/stream/json.h"
#include "scene/character/character.h"
#include "scene/constraints/constraints.h"
#include "scene/keys/keys.h"
#include "scene/keys/values.h"
#include "scene/objects/appearance.h"
#include "scene/objects/objects.h"
#include "scene/objects/outfit.h"
#include "scene/objects/pattern.h"
#include "scene/plugins/plugins.h"
#include "scene/timeline/events.h"
#include "scene/timeline/guide.h"
#include "scene/timeline/keyframes.h"
#include "scene/timeline/playback.h"
#include "scene/tools/tools.h"
#include "scene/verdict/settling.h"
#include <string.h>
#include <strings.h>

enum { FORMAT_VERSION = 1, LONGEST_NAME = 200, MOST_OBJECTS = 10000 };

/* Caches are passed between systems, so a name must suit Windows too. */
static bool is_safe_name(const char *name)
{
    if (!name || !*name || strchr(".- ", *name) || strlen(name) > LONGEST_NAME)
        return false;
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("/\\:*?\"<>|\x7F", *at))
            return false;
    return true;
}

static tulle_status read_name(const struct node *node, struct scene_spec *spec, size_t index)
{
    const char *name = json_string_value(node->json);
    if (!is_safe_name(name))
        return EXPECTED(node,
                        "safe as a file name (1 to %d bytes, without / \\ : * ? \" < > | or a "
                        "leading dot, dash or space)",
                        LONGEST_NAME);
    /* Some file systems ignore case. */
    for (size_t other = 0; other < index; other++)
        if (strcasecmp(name, spec->objects[other].shown.name) == 0)
            return REFUSE_AT(node, "\"%s\" is taken: objects[%zu] is named \"%s\"", name, other,
                             spec->objects[other].shown.name);
    struct object_spec *object = &spec->objects[index];
    object->def.name = object->shown.name = tl_print(node->document->pool, "%s", name);
    return object->shown.name ? TULLE_OK : OUT_OF_MEMORY(node->document->error);
}

static tulle_status check_object(const struct node *node, unsigned *owner)
{
    struct node type = member_of(node, "type");
    if (!json_is_object(node->json))
        return EXPECTED(node, "an object with a \"name\", a \"type\" and a shape");
    if (!type.json)
        return EXPECTED(&type, "\"cloth\" or \"collider\" or \"softbody\"");
    int choice = 0;
    TRY(tl_node_choice(&type, tl_object_types, &choice));
    *owner = tl_object_owners[choice];
    return tl_refuse_unknown_keys(node, *owner);
}

static bool can_tear(const struct attribute_spec *setting)
{
    while (setting && strcmp(setting->attribute->name, "material.tear") != 0)
        setting = setting->next;
    for (size_t i = 0; setting && i < setting->key_count * setting->count; i++)
        if (setting->numbers[i] > 0)
            return true;
    return false;
}

static tulle_status read_velocity(const struct node *node, struct object_spec *object)
{
    if (!node->json)
        return TULLE_OK;
    bool listed = json_is_array(json_array_get(node->json, 0));
    size_t count = object->velocity_count = listed ? json_array_size(node->json) : 1;
    if (listed && count != object->mesh.vertex_count)
        return EXPECTED(node, "one velocity, or a list of one for each of the mesh's %zu vertices",
                        object->mesh.vertex_count);
    object->velocities = TAKE(node->document->pool, double, 3 * count);
    if (!object->velocities)
        return OUT_OF_MEMORY(node->document->error);
    for (size_t i = 0; i < count; i++) {
        struct node item = listed ? item_of(node, i) : *node;
        TRY(tl_node_vector(&item, object->velocities + 3 * i));
    }
    return TULLE_OK;
}

static tulle_status read_object(const struct node *node, struct scene_spec *spec, size_t index)
{
    struct object_spec *object = &spec->objects[index];
    struct node name = member_of(node, "name");
    struct node output = member_of(node, "output");
    struct node texture = member_of(node, "texture");
    struct node velocity = member_of(node, "velocity");
    struct node stitch = member_of(node, "stitch_within");
    struct node pins = member_of(node, "pins");
    struct node plugins = member_of(node, "plugins");
    struct node cache = member_of(node, "cache");
    object->def = tulle_default_object_def();
    unsigned owner = 0;
    TRY(check_object(node, &owner));
    object->shown.is_cloth = owner == TULLE_ON_CLOTH;
    object->shown.is_softbody = owner == TULLE_ON_SOFTBODY;
    TRY(read_name(&name, spec, index));
    TRY(tl_read_plain_keys(node, owner, object));
    object->shown.output = is_body(object);
    TRY(tl_node_switch(&output, &object->shown.output));
    TRY(object->shown.is_softbody ? tl_read_tetrahedra(node, object) : tl_read_shape(node, object));
    if (texture.json)
        TRY(tl_read_path(&texture, &object->shown.texture));
    TRY(tl_read_uv_source(node, &object->solid));
    TRY(tl_read_motion(node, &object->motion));
    TRY(read_velocity(&velocity, object));
    object->stitches =
        stitch.json ? object->stitch_within > 0
                    : object->shown.is_cloth && member_of(node, "mesh").json && !tl_reads_as_1_0();
    TRY(tl_read_pins(&pins, object));
    TRY(tl_read_plugins(&plugins, object));
    struct node fasteners = member_of(node, "fasteners");
    TRY(tl_read_fasteners(&fasteners, object));
    TRY(tl_read_rest(node, object));
    TRY(tl_read_attributes(node, owner, object, &object->settings));
    TRY(tl_read_materials(node, object));
    TRY(tl_read_playback(&cache, object));
    TRY(tl_read_guide(node, spec, object));
    TRY(tl_warn_of_units(node, spec, object));
    object->changes = can_tear(object->settings);
    return TULLE_OK;
}

static tulle_status read_objects(const struct node *list, struct scene_spec *spec)
{
    if (!json_is_array(list->json))
        return EXPECTED(list, "a list of cloths and colliders");
    if (json_array_size(list->json) > MOST_OBJECTS)
        return EXPECTED(list, "a list of at most %d objects", MOST_OBJECTS);
    spec->object_count = json_array_size(list->json);
    spec->objects = TAKE(list->document->pool, struct object_spec, spec->object_count);
    if (!spec->objects)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < spec->object_count; i++) {
        struct node object = item_of(list, i);
        TRY(read_object(&object, spec, i));
    }
    TRY(tl_read_obstacles(list, spec));
    return tl_read_outfit(list, spec);
}

double tl_fps_of(const struct node *node)
{
    const json_t *fps = json_object_get(top_of(node).json, "fps");
    return fps ? json_number_value(fps) : DEFAULT_FPS;
}

bool tl_add_notice(struct scene_spec *spec, struct pool *pool, const char *text)
{
    struct notice **last = &spec->notices;
    while (*last)
        last = &(*last)->next;
    const char *copy = text ? tl_print(pool, "%s", text) : NULL;
    *last = copy ? TAKE(pool, struct notice, 1) : NULL;
    if (*last)
        (*last)->text = copy;
    return *last != NULL;
}

tulle_status tl_find_named(const struct node *node, const struct scene_spec *spec,
                           const struct object_spec **object)
{
    const char *name = json_string_value(node->json);
    if (!name || spec->object_count == 0)
        return EXPECTED(node, "the name of an object");
    for (size_t i = 0; i < spec->object_count; i++) {
        *object = &spec->objects[i];
        if (strcmp(name, spec->objects[i].shown.name) == 0)
            return TULLE_OK;
    }
    const char **names = TAKE(node->document->pool, const char *, spec->object_count);
    if (!names)
        return OUT_OF_MEMORY(node->document->error);
    for (size_t i = 0; i < spec->object_count; i++)
        names[i] = spec->objects[i].shown.name;
    return REFUSE_AT(node, "no object is named \"%s\"; the nearest name is \"%s\"", name,
                     tl_nearest_word(name, names, spec->object_count));
}

tulle_status tl_find_named_body(const struct node *node, const struct scene_spec *spec,
                                const struct object_spec **body)
{
    struct node name = member_of(node, "object");
    TRY(tl_find_named(&name, spec, body));
    return is_body(*body) ? TULLE_OK : EXPECTED(&name, "the name of a cloth or a soft body");
}

static tulle_status read_top(const struct node *top, struct scene_spec *spec)
{
    struct node version = member_of(top, "tulle");
    struct node events = member_of(top, "events");
    struct node constraints = member_of(top, "constraints");
    struct node tools = member_of(top, "tools");
    struct node objects = member_of(top, "objects");
    struct node exclusions = member_of(top, "exclusions");
    struct node stop = member_of(top, "stop_at_rest");
    struct node limits = member_of(top, "limits");
    /* The version is checked first, since a later format would explain any unknown key. */
    if (version.json && json_number_value(version.json) != FORMAT_VERSION)
        return EXPECTED(&version, "%d, the scene format that this version reads", FORMAT_VERSION);
    TRY(tl_refuse_unknown_keys(top, TULLE_ON_WORLD));
    TRY(tl_read_plain_keys(top, TULLE_ON_WORLD, spec));
    TRY(tl_read_axes(top, &spec->axes));
    TRY(tl_read_attributes(top, TULLE_ON_WORLD, NULL, &spec->settings));
    TRY(read_objects(&objects, spec));
    TRY(tl_read_characters(top, spec));
    TRY(tl_read_events(&events, spec));
    TRY(tl_read_constraints(&constraints, spec));
    TRY(tl_read_tool_specs(&tools, spec));
    TRY(tl_read_stop(&stop, spec));
    TRY(tl_read_limits(&limits, spec));
    TRY(tl_read_exclusions(&exclusions, spec));
    return tl_prepare_appearances(spec, top->document->error);
}

tulle_status tl_read_spec(const char *path, const char *text, struct pool *pool,
                          struct scene_spec *spec, tulle_error *error)
{
    *spec = (struct scene_spec){.path = tl_print(pool, "%s", path), .pool = pool};
    if (!spec->path)
        return OUT_OF_MEMORY(error);
    struct document document = {spec->path, pool, error};
    struct node top = {.document = &document};
    TRY(tl_read_json(path, text, &top.json, error));
    tulle_status status = read_top(&top, spec);
    json_decref(top.json);
    return status;
}
