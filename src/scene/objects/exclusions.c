/* Reads `exclusions`: pairs of objects, or of parts of them, that do not collide. */
#include "scene/keys/values.h"
#include "scene/objects/objects.h"

static tulle_status read_part(const struct node *node, const struct scene_spec *spec,
                              struct part_spec *part)
{
    if (!json_is_object(node->json))
        return tl_find_named(node, spec, &part->object);
    struct node name = member_of(node, "object");
    TRY(tl_check_keys(
        node, (const char *const[]){"object", "vertices", "group", "within", "place", NULL}, NULL));
    TRY(tl_find_named(&name, spec, &part->object));
    bool whole = json_object_size(node->json) == 1;
    return whole ? TULLE_OK : tl_read_selection(node, part->object, &part->selection);
}

tulle_status tl_read_exclusions(const struct node *list, struct scene_spec *spec)
{
    TRY(tl_node_list(list, &spec->exclusion_count));
    spec->exclusions =
        tl_pool_take(list->document->pool, spec->exclusion_count, sizeof *spec->exclusions);
    if (!spec->exclusions)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < spec->exclusion_count; i++) {
        struct node pair = item_of(list, i);
        if (json_array_size(pair.json) != 2)
            return EXPECTED(&pair, "a list of two, such as [\"skirt\", \"body\"]");
        for (size_t side = 0; side < 2; side++) {
            struct node part = item_of(&pair, side);
            TRY(read_part(&part, spec, &spec->exclusions[i][side]));
        }
    }
    return TULLE_OK;
}
