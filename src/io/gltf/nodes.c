/* The tree of nodes. */
#include "base/intake_rules.h"
#include "io/gltf/gltf.h"

struct affine tl_gltf_matrix(const double *columns)
{
    return (struct affine){{v3_at(columns, 0), v3_at(columns + 4, 0), v3_at(columns + 8, 0)},
                           v3_at(columns + 12, 0)};
}

/* `map` is the stance, with any shear that a matrix has. */
static tulle_status read_stance(const struct node *node, struct stance *stance, struct affine *map)
{
    struct node matrix = member_of(node, "matrix"), translation = member_of(node, "translation");
    struct node rotation = member_of(node, "rotation"), scale = member_of(node, "scale");
    *stance = (struct stance){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    if (matrix.json) {
        double numbers[16] = {0};
        TRY(tl_gltf_list(&matrix, 16, numbers));
        *map = tl_gltf_matrix(numbers);
        *stance = tl_stance_of(map);
    }
    TRY(tl_gltf_list(&translation, 3, stance->translation));
    TRY(tl_gltf_list(&rotation, 4, stance->rotation));
    tl_quaternion_normalise(stance->rotation);
    TRY(tl_gltf_list(&scale, 3, stance->scale));
    if (!matrix.json || translation.json || rotation.json || scale.json || tl_reads_as_1_0())
        *map = tl_affine_of(stance);
    return TULLE_OK;
}

static tulle_status read_node(const struct gltf *gltf, const struct node *node, struct rig *rig)
{
    struct rig_node *own = &rig->nodes[node->index];
    struct node children = member_of(node, "children");
    own->name = tl_gltf_name(node, "node");
    if (!own->name)
        return OUT_OF_MEMORY(gltf->document.error);
    TRY(read_stance(node, &own->still, &gltf->sheared[node->index]));
    own->made = own->still;
    size_t count = 0;
    TRY(tl_node_list(&children, &count));
    for (size_t i = 0; i < count; i++) {
        struct node reference = item_of(&children, i);
        struct entry child;
        TRY(tl_gltf_follow(gltf, &reference, "nodes", &child));
        uint32_t *parent = &rig->nodes[child.node.index].parent;
        if (*parent != NO_NODE)
            return REFUSE_AT(&reference, "node %zu is already a child of node %u", child.node.index,
                             *parent);
        *parent = (uint32_t)node->index;
    }
    return TULLE_OK;
}

/* No node has two parents, so those that the roots do not lead to hang from a ring. */
static tulle_status order_nodes(const struct node *list, struct rig *rig)
{
    size_t count = 0;
    for (uint32_t i = 0; i < rig->node_count; i++)
        if (rig->nodes[i].parent == NO_NODE)
            rig->node_order[count++] = i;
    for (size_t i = 0; i < count; i++) {
        json_t *children = json_object_get(item_of(list, rig->node_order[i]).json, "children");
        for (size_t k = 0; k < json_array_size(children); k++)
            rig->node_order[count++] = (uint32_t)json_number_value(json_array_get(children, k));
    }
    return count == rig->node_count ? TULLE_OK : REFUSE_AT(list, "a node is its own ancestor");
}

tulle_status tl_gltf_read_nodes(struct gltf *gltf, struct rig *rig)
{
    struct node list = member_of(&gltf->top, "nodes");
    TRY(tl_node_list(&list, &rig->node_count));
    if (rig->node_count > MOST_GLTF_NODES)
        return EXPECTED(&list, "a list of at most %d", MOST_GLTF_NODES);
    rig->nodes = TAKE(gltf->document.pool, struct rig_node, rig->node_count);
    rig->node_order = TAKE(gltf->document.pool, uint32_t, rig->node_count);
    gltf->worlds = TAKE(&gltf->scratch, struct affine, rig->node_count);
    gltf->sheared = TAKE(&gltf->scratch, struct affine, rig->node_count);
    if (!rig->nodes || !rig->node_order || !gltf->worlds || !gltf->sheared)
        return OUT_OF_MEMORY(gltf->document.error);
    for (size_t i = 0; i < rig->node_count; i++)
        rig->nodes[i].parent = NO_NODE;
    for (size_t i = 0; i < rig->node_count; i++) {
        struct node node = item_of(&list, i);
        TRY(read_node(gltf, &node, rig));
    }
    TRY(order_nodes(&list, rig));
    for (size_t i = 0; i < rig->node_count; i++) {
        const struct rig_node *node = &rig->nodes[rig->node_order[i]];
        struct affine own = tl_affine_of(&node->still);
        gltf->worlds[rig->node_order[i]] =
            node->parent == NO_NODE ? own : tl_affine_product(&gltf->worlds[node->parent], &own);
    }
    return TULLE_OK;
}
