/* Copying and freeing a world's contents. The world and each saved state own their lists, and share
 * the blocks that those point to. */
#include "world/world.h"

#include <stdlib.h>

void *tl_make_room(void *list, size_t *room, size_t count, size_t size)
{
    if (list && count <= *room)
        return list;
    /* Doubling keeps a long run of additions linear. */
    size_t wanted = count > 2 * *room ? count : 2 * *room;
    if (wanted == 0)
        wanted = 1;
    void *grown = wanted <= SIZE_MAX / size ? realloc(list, wanted * size) : NULL;
    if (grown)
        *room = wanted;
    return grown;
}

tulle_status tl_contents_copy(const struct contents *from, struct contents *to, tulle_error *error)
{
    struct contents copy = *from;
    copy.object_room = 0;
    copy.tie_room = 0;
    copy.blades = (struct blade_list){0};
    copy.instances = (struct plugin_instances){0};
    copy.tools = (struct tool_list){0};
    TRY(tl_constraints_copy(&from->constraints, &copy.constraints, error));
    copy.objects = tl_make_room(NULL, &copy.object_room, copy.object_count, sizeof *copy.objects);
    copy.ties = tl_make_room(NULL, &copy.tie_room, copy.tie_count, sizeof *copy.ties);
    if (!copy.objects || !copy.ties ||
        tl_tools_copy(&from->tools, &copy.tools, error) != TULLE_OK ||
        tl_plugin_instances_copy(&from->instances, &copy.instances, error) != TULLE_OK ||
        tl_blades_copy(&from->blades, &copy.blades, error) != TULLE_OK ||
        tl_exclusions_copy(&from->exclusions, &copy.exclusions, error) != TULLE_OK) {
        free(copy.objects);
        free(copy.ties);
        tl_constraints_free(&copy.constraints);
        tl_blades_free(&copy.blades);
        tl_plugin_instances_free(&copy.instances);
        tl_tools_free(&copy.tools);
        return OUT_OF_MEMORY(error);
    }
    tl_object_keep(&copy.whole);
    for (size_t i = 0; i < copy.object_count; i++) {
        copy.objects[i] = from->objects[i];
        tl_object_keep(&copy.objects[i]);
    }
    for (size_t i = 0; i < copy.tie_count; i++)
        copy.ties[i] = from->ties[i];
    *to = copy;
    return TULLE_OK;
}

void tl_contents_free(struct contents *contents)
{
    tl_object_drop(&contents->whole);
    for (size_t i = 0; i < contents->object_count; i++)
        tl_object_drop(&contents->objects[i]);
    free(contents->objects);
    free(contents->ties);
    tl_exclusions_free(&contents->exclusions);
    tl_constraints_free(&contents->constraints);
    tl_blades_free(&contents->blades);
    tl_plugin_instances_free(&contents->instances);
    tl_tools_free(&contents->tools);
}
