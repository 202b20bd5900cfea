/* The skins' joints, and the pose that the meshes were made in. The nodes may stand in another. */
#include "base/intake_rules.h"
#include "io/gltf/gltf.h"

#include <stdlib.h>

struct skin {
    size_t index, joint_count;
    struct rig_joint *joints;
    uint32_t top_rank; /* of its topmost joint */
    size_t first_user; /* the first node that has it, or SIZE_MAX */
};

/* Of each node. */
struct binding {
    uint32_t rank; /* its place in the order of parents before children */
    bool is_bound;
    struct affine world; /* where an inverse bind matrix says that it stood */
};

static tulle_status read_joints(struct gltf *gltf, const struct node *skin,
                                struct rig_joint *joints, size_t count)
{
    struct node list = member_of(skin, "joints"), binds = member_of(skin, "inverseBindMatrices");
    struct numbers matrices = {0};
    if (count == 0)
        return EXPECTED(&list, "a list of one or more nodes");
    if (binds.json)
        TRY(tl_gltf_numbers(gltf, &binds, 16, &gltf->scratch, &matrices));
    if (binds.json && matrices.count < count)
        return REFUSE_AT(&binds, "has %zu matrices for %zu joints", matrices.count, count);
    for (size_t i = 0; i < count; i++) {
        struct node reference = item_of(&list, i);
        struct entry node;
        TRY(tl_gltf_follow(gltf, &reference, "nodes", &node));
        joints[i].node = (uint32_t)node.node.index;
        joints[i].unbind =
            matrices.values ? tl_gltf_matrix(matrices.values + 16 * i) : AFFINE_IDENTITY;
    }
    return TULLE_OK;
}

/* A skin of the whole figure comes before one of a limb, whatever their order in the file. */
static int by_extent(const void *one, const void *other)
{
    const struct skin *a = one, *b = other;
    if (a->top_rank != b->top_rank)
        return a->top_rank < b->top_rank ? -1 : 1;
    if (a->joint_count != b->joint_count)
        return a->joint_count > b->joint_count ? -1 : 1;
    if (a->first_user != b->first_user)
        return a->first_user < b->first_user ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

/* The joint that places a skin: its topmost that an earlier skin has bound, or else its topmost. */
static const struct rig_joint *find_anchor(const struct skin *skin, const struct binding *bindings)
{
    const struct rig_joint *anchor = skin->joints;
    for (const struct rig_joint *at = anchor; at < skin->joints + skin->joint_count; at++) {
        const struct binding *own = &bindings[at->node], *best = &bindings[anchor->node];
        if (own->is_bound == best->is_bound || tl_reads_as_1_0() ? own->rank < best->rank
                                                                 : own->is_bound)
            anchor = at;
    }
    return anchor;
}

/* Where a node stood, as far as the skins placed so far say. */
static tulle_status find_world(struct gltf *gltf, const struct rig *rig,
                               const struct binding *bindings, uint32_t node, struct affine *world)
{
    struct affine below = AFFINE_IDENTITY;
    *world = gltf->worlds[node];
    for (; node != NO_NODE && !tl_reads_as_1_0(); node = rig->nodes[node].parent) {
        if (bindings[node].is_bound) {
            *world = tl_affine_product(&bindings[node].world, &below);
            break;
        }
        TRY(tl_gltf_spend(gltf, &gltf->top, 1));
        struct affine own = tl_affine_of(&rig->nodes[node].still);
        below = tl_affine_product(&own, &below);
    }
    return TULLE_OK;
}

/* A skin's meshes are stored in a space of any unit and orientation. One joint says how that space
 * lies in the world. The skin's joints are then made to start from there. */
static tulle_status place_skin(struct gltf *gltf, const struct rig *rig, const struct skin *skin,
                               struct binding *bindings)
{
    const struct rig_joint *anchor = find_anchor(skin, bindings);
    struct affine world, back, *placing = &gltf->placings[skin->index];
    TRY(find_world(gltf, rig, bindings, anchor->node, &world));
    *placing = tl_affine_product(&world, &anchor->unbind);
    if (!tl_affine_invert(placing, &back))
        *placing = AFFINE_IDENTITY;
    for (struct rig_joint *at = skin->joints; at < skin->joints + skin->joint_count; at++) {
        struct binding *binding = &bindings[at->node];
        at->unbind = tl_affine_product(&at->unbind, &back);
        if (!binding->is_bound)
            binding->is_bound = tl_affine_invert(&at->unbind, &binding->world);
    }
    return TULLE_OK;
}

/* A joint stood where it is bound. Other nodes keep their place in their parent. */
static void find_made_pose(struct gltf *gltf, struct rig *rig, struct binding *bindings)
{
    for (size_t i = 0; i < rig->node_count; i++) {
        uint32_t index = rig->node_order[i];
        struct rig_node *node = &rig->nodes[index];
        bool is_root = node->parent == NO_NODE;
        struct affine above = is_root ? AFFINE_IDENTITY : bindings[node->parent].world;
        struct affine own = tl_affine_of(&node->still), back, *sheared = &gltf->sheared[index];
        bool is_bound = bindings[index].is_bound && tl_affine_invert(&above, &back);
        if (is_bound) {
            own = tl_affine_product(&back, &bindings[index].world);
            node->made = tl_stance_of(&own);
        }
        bindings[index].world = tl_affine_product(&above, &own);
        if (!tl_reads_as_1_0())
            gltf->worlds[index] = bindings[index].world;
        if (is_bound)
            *sheared = gltf->worlds[index];
        else if (!is_root)
            *sheared = tl_affine_product(&gltf->sheared[node->parent], sheared);
    }
}

static size_t count_joints(const struct node *skin)
{
    return json_array_size(json_object_get(skin->json, "joints"));
}

static tulle_status read_skin(struct gltf *gltf, const struct node *node,
                              const struct binding *bindings, struct rig *rig, struct skin *skin)
{
    *skin = (struct skin){node->index, count_joints(node), rig->joints + rig->joint_count,
                          UINT32_MAX, SIZE_MAX};
    rig->skeletons[node->index] =
        (struct rig_skeleton){tl_gltf_name(node, "skin"), rig->joint_count, skin->joint_count};
    rig->joint_count += skin->joint_count;
    TRY(read_joints(gltf, node, skin->joints, skin->joint_count));
    skin->top_rank = bindings[find_anchor(skin, bindings)->node].rank;
    return TULLE_OK;
}

static void sort_skins(const struct gltf *gltf, const struct rig *rig, struct skin *skins)
{
    json_t *nodes = json_object_get(gltf->top.json, "nodes");
    for (size_t i = rig->node_count; i-- > 0;) {
        json_t *reference = json_object_get(json_array_get(nodes, i), "skin");
        double index = json_number_value(reference);
        if (reference && index >= 0 && index < (double)rig->skeleton_count)
            skins[(size_t)index].first_user = i;
    }
    qsort(skins, rig->skeleton_count, sizeof *skins, by_extent);
}

tulle_status tl_gltf_read_skins(struct gltf *gltf, struct rig *rig)
{
    struct node list = member_of(&gltf->top, "skins");
    TRY(tl_node_list(&list, &rig->skeleton_count));
    size_t room = rig->node_count;
    for (size_t i = 0; i < rig->skeleton_count; i++) {
        struct node node = item_of(&list, i);
        room += count_joints(&node);
    }
    rig->joints = TAKE(gltf->document.pool, struct rig_joint, room);
    rig->skeletons = TAKE(gltf->document.pool, struct rig_skeleton, rig->skeleton_count);
    gltf->placings = TAKE(&gltf->scratch, struct affine, rig->skeleton_count);
    struct skin *skins = TAKE(&gltf->scratch, struct skin, rig->skeleton_count);
    struct binding *bindings = TAKE(&gltf->scratch, struct binding, rig->node_count);
    if (!rig->joints || !rig->skeletons || !gltf->placings || !skins || !bindings)
        return OUT_OF_MEMORY(gltf->document.error);
    for (uint32_t i = 0; i < rig->node_count; i++)
        bindings[rig->node_order[i]].rank = i;
    for (size_t i = 0; i < rig->skeleton_count; i++) {
        struct node node = item_of(&list, i);
        TRY(read_skin(gltf, &node, bindings, rig, &skins[i]));
    }
    if (!tl_reads_as_1_0())
        sort_skins(gltf, rig, skins);
    for (size_t i = 0; i < rig->skeleton_count; i++)
        TRY(place_skin(gltf, rig, &skins[i], bindings));
    find_made_pose(gltf, rig, bindings);
    return TULLE_OK;
}
