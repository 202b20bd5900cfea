/* References, names and sizes in the file's JSON, and the limit on what the file unpacks to. */
#include "io/gltf/gltf.h"

/* A file may unpack to this many numbers, and to this many more for each of its bytes. */
enum { FREE_NUMBERS = 1 << 25, NUMBERS_A_BYTE = 32 };

tulle_status tl_gltf_follow(const struct gltf *gltf, const struct node *reference, const char *list,
                            struct entry *entry)
{
    entry->list = member_of(&gltf->top, list);
    size_t count = json_array_size(entry->list.json);
    if (!reference->json || count == 0)
        return EXPECTED(reference, "the index of one of the file's %zu %s", count, list);
    uint32_t index = 0;
    TRY(tl_node_integer(reference, 0, (uint32_t)(count - 1), &index));
    entry->node = item_of(&entry->list, index);
    return json_is_object(entry->node.json) ? TULLE_OK : EXPECTED(&entry->node, "an object");
}

struct node tl_gltf_optional(const struct node *node, const char *key)
{
    struct node reference = member_of(node, key);
    if (json_number_value(reference.json) == -1)
        reference.json = NULL;
    return reference;
}

const char *tl_gltf_name(const struct node *node, const char *kind)
{
    const char *name = json_string_value(json_object_get(node->json, "name"));
    struct pool *pool = node->document->pool;
    return name && *name ? tl_print(pool, "%.255s", name)
                         : tl_print(pool, "%s%zu", kind, node->index);
}

tulle_status tl_gltf_list(const struct node *node, size_t count, double *numbers)
{
    if (node->json && (!json_is_array(node->json) || json_array_size(node->json) != count))
        return EXPECTED(node, "a list of %zu numbers", count);
    for (size_t i = 0; node->json && i < count; i++) {
        struct node item = item_of(node, i);
        TRY(tl_node_number(&item, -LARGEST_NUMBER, LARGEST_NUMBER, &numbers[i]));
    }
    return TULLE_OK;
}

tulle_status tl_gltf_spend(struct gltf *gltf, const struct node *node, size_t count)
{
    size_t allowed = FREE_NUMBERS + NUMBERS_A_BYTE * gltf->bytes_read;
    if (count > allowed - gltf->numbers_taken)
        return REFUSE_AT(node, "unpacks past %zu numbers, the limit for a file of %zu bytes",
                         allowed, gltf->bytes_read);
    gltf->numbers_taken += count;
    return TULLE_OK;
}

tulle_status tl_gltf_size(const struct node *parent, const char *key, bool required, size_t *size)
{
    struct node node = member_of(parent, key);
    uint32_t value = 0;
    if (required && !node.json)
        return EXPECTED(&node, "a whole number");
    TRY(tl_node_integer(&node, required, UINT32_MAX, &value));
    *size = value;
    return TULLE_OK;
}
