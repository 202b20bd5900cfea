/* Which primitives the scene's nodes and their instances show, and where. */
#include "base/intake_rules.h"
#include "base/spelling.h"
#include "io/gltf/gltf.h"

#include <string.h>
#include <strings.h>

enum { NUMBERS_A_PRIMITIVE = 256 };

/* A primitive as it was last read. It serves each further node that would read the same. */
struct cached_primitive {
    const struct primitive *primitive;
    const json_t *morph_weights;
    size_t joint_count;
    bool shares_vertices;
};

struct gathering {
    struct gltf *gltf;
    struct rig *rig;
    struct cached_primitive **cache; /* by mesh and primitive */
    size_t *users;                   /* by accessor; zeros between calls */
    struct placement *first, **end;  /* in file order */
    size_t count;
};

/* What the primitives of one node share. */
struct mesh_node {
    struct entry mesh;
    struct node morph_weights;
    struct placement placement;
    size_t joint_count; /* of its skin, or 0 */
    bool is_hidden;
};

static bool is_wanted(const char *const *parts, const struct submesh *submesh, bool is_hidden)
{
    if (tl_is_listed(submesh->name, parts) || tl_is_listed(submesh->mesh, parts))
        return true;
    return !is_hidden && (!parts || tl_is_listed(submesh->material, parts));
}

static tulle_status name_submesh(const struct gltf *gltf, const struct node *node,
                                 struct placement *placement)
{
    struct submesh *submesh = &placement->submesh;
    struct node reference = tl_gltf_optional(node, "material");
    submesh->name = submesh->mesh;
    submesh->material = "";
    if (reference.json) {
        struct entry material;
        TRY(tl_gltf_follow(gltf, &reference, "materials", &material));
        submesh->material = tl_gltf_name(&material.node, "material");
        placement->material = material.node.index + 1;
    }
    if (json_array_size(node->parent->json) > 1)
        submesh->name = tl_print(gltf->document.pool, "%s/%zu", submesh->mesh, node->index);
    return submesh->name && submesh->material ? TULLE_OK : OUT_OF_MEMORY(gltf->document.error);
}

/* A node without a skin becomes a joint. */
static tulle_status bind_node(const struct gathering *all, const struct node *node,
                              struct mesh_node *own)
{
    struct rig *rig = all->rig;
    struct placement *shared = &own->placement;
    struct node reference = tl_gltf_optional(node, "skin");
    shared->submesh = (struct submesh){.node = (uint32_t)node->index,
                                       .mesh = rig->nodes[node->index].name,
                                       .skinned = reference.json != NULL};
    if (reference.json) {
        struct entry skin;
        TRY(tl_gltf_follow(all->gltf, &reference, "skins", &skin));
        shared->placing = all->gltf->placings[skin.node.index];
        shared->first_joint = rig->skeletons[skin.node.index].first_joint;
        own->joint_count = rig->skeletons[skin.node.index].joint_count;
        return TULLE_OK;
    }
    shared->first_joint = rig->joint_count++;
    struct rig_joint *joint = &rig->joints[shared->first_joint];
    joint->node = shared->submesh.node;
    shared->placing = tl_affine_invert(&all->gltf->worlds[node->index], &joint->unbind)
                          ? all->gltf->sheared[node->index]
                          : AFFINE_IDENTITY;
    return TULLE_OK;
}

/* The count of users of a primitive's positions. Those with a faulty index share the last. */
static size_t *users_of(const struct gathering *all, const struct node *primitives, size_t index)
{
    struct node primitive = item_of(primitives, index);
    json_t *reference = tl_descendant(&primitive, "attributes.POSITION").json;
    double accessor = reference ? json_number_value(reference) : -1;
    size_t count = json_array_size(member_of(&all->gltf->top, "accessors").json);
    return all->users + (accessor >= 0 && accessor < (double)count ? (size_t)accessor : count);
}

/* A mesh's row of the cache. In VRM 0.x all its primitives have the same positions, and each keeps
 * those that it uses. In other files each keeps them all, since stored scenes count on those
 * numbers. */
static struct cached_primitive *start_row(const struct gathering *all,
                                          const struct node *primitives)
{
    size_t count = json_array_size(primitives->json);
    struct cached_primitive *row = TAKE(&all->gltf->scratch, struct cached_primitive, count);
    const char *dot = strrchr(all->gltf->document.path, '.');
    if (!row || !dot || strcasecmp(dot, ".vrm") != 0)
        return row;
    for (size_t i = 0; i < count; i++)
        ++*users_of(all, primitives, i);
    for (size_t i = 0; i < count; i++)
        row[i].shares_vertices = *users_of(all, primitives, i) > 1;
    for (size_t i = 0; i < count; i++)
        *users_of(all, primitives, i) = 0;
    return row;
}

static tulle_status get_primitive(const struct gathering *all, const struct mesh_node *own,
                                  const struct node *node, const struct primitive **primitive)
{
    struct gltf *gltf = all->gltf;
    struct cached_primitive **row = &all->cache[own->mesh.node.index];
    if (!*row)
        *row = start_row(all, node->parent);
    if (!*row)
        return OUT_OF_MEMORY(gltf->document.error);
    struct cached_primitive *cached = *row + node->index;
    const struct primitive *known = cached->primitive;
    if (known && cached->morph_weights == own->morph_weights.json &&
        cached->joint_count == own->joint_count) {
        *primitive = known;
        return tl_gltf_spend(gltf, node,
                             3 * known->positions.count * (1 + known->morph_count) +
                                 known->triangle_count);
    }
    struct primitive *fresh = TAKE(&gltf->scratch, struct primitive, 1);
    if (!fresh)
        return OUT_OF_MEMORY(gltf->document.error);
    struct primitive_use use = {own->morph_weights, own->joint_count, cached->shares_vertices};
    *cached = (struct cached_primitive){fresh, use.morph_weights.json, use.joint_count,
                                        use.shares_vertices};
    *primitive = fresh;
    return tl_gltf_read_primitive(gltf, node, &use, fresh);
}

static tulle_status gather_mesh(struct gathering *all, const struct mesh_node *own,
                                const struct affine *placing)
{
    struct gltf *gltf = all->gltf;
    struct node primitives = member_of(&own->mesh.node, "primitives");
    for (size_t i = 0; i < json_array_size(primitives.json); i++) {
        struct node item = item_of(&primitives, i);
        TRY(tl_gltf_spend(gltf, &item, NUMBERS_A_PRIMITIVE));
        struct placement *placement = TAKE(&gltf->scratch, struct placement, 1);
        if (!placement)
            return OUT_OF_MEMORY(gltf->document.error);
        *placement = own->placement;
        placement->placing = *placing;
        *all->end = placement;
        all->end = &placement->next;
        all->count++;
        TRY(name_submesh(gltf, &item, placement));
        if (!is_wanted(gltf->parts, &placement->submesh, own->is_hidden))
            continue;
        TRY(get_primitive(all, own, &item, &placement->primitive));
        if (placement->primitive->triangle_count == 0)
            placement->primitive = NULL;
    }
    return TULLE_OK;
}

/* EXT_mesh_gpu_instancing. The instances move with their node, and have its name. */
static tulle_status gather_instances(struct gathering *all, const struct mesh_node *own,
                                     const struct node *attributes)
{
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    struct gltf *gltf = all->gltf;
    struct node first =
        member_of(attributes, json_object_iter_key(json_object_iter(attributes->json)));
    struct accessor_form form;
    struct numbers lists[3] = {0};
    if (own->placement.submesh.skinned)
        return REFUSE_AT(attributes, "instances of a skinned mesh are " NOT_SUPPORTED);
    TRY(tl_gltf_form(gltf, &first, 0, &form));
    TRY(tl_gltf_spend(gltf, attributes, form.count));
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        struct node reference = member_of(attributes, names[k]);
        if (reference.json)
            TRY(tl_gltf_numbers(gltf, &reference, k == 1 ? 4 : 3, &gltf->scratch, &lists[k]));
        if (reference.json && lists[k].count != form.count)
            return REFUSE_AT(&reference, "has %zu items for %zu instances", lists[k].count,
                             form.count);
    }
    for (size_t i = 0; i < form.count; i++) {
        struct stance stance = {.scale = {1, 1, 1}};
        double *const parts[] = {stance.translation, stance.rotation, stance.scale};
        for (size_t k = 0; k < COUNT_OF(names); k++)
            for (size_t axis = 0; axis < lists[k].width; axis++)
                parts[k][axis] = lists[k].values[i * lists[k].width + axis];
        tl_quaternion_normalise(stance.rotation);
        struct affine instance = tl_affine_of(&stance);
        struct affine placing = tl_affine_product(&own->placement.placing, &instance);
        TRY(gather_mesh(all, own, &placing));
    }
    return TULLE_OK;
}

static tulle_status gather_node(struct gathering *all, const struct node *node, bool is_hidden)
{
    struct node reference = member_of(node, "mesh");
    struct node instances = tl_descendant(node, "extensions.EXT_mesh_gpu_instancing.attributes");
    struct mesh_node own = {.morph_weights = member_of(node, "weights"), .is_hidden = is_hidden};
    TRY(tl_gltf_follow(all->gltf, &reference, "meshes", &own.mesh));
    TRY(bind_node(all, node, &own));
    if (!json_object_get(node->json, "name"))
        own.placement.submesh.mesh = tl_gltf_name(&own.mesh.node, "mesh");
    if (!own.placement.submesh.mesh)
        return OUT_OF_MEMORY(all->gltf->document.error);
    if (!own.morph_weights.json)
        own.morph_weights = member_of(&own.mesh.node, "weights");
    return json_object_size(instances.json) > 0 && !tl_reads_as_1_0()
               ? gather_instances(all, &own, &instances)
               : gather_mesh(all, &own, &own.placement.placing);
}

/* Marks the nodes of the file's scene, or all where it has none. */
static tulle_status find_shown(const struct gltf *gltf, const struct rig *rig, bool *shown)
{
    struct node reference = member_of(&gltf->top, "scene");
    struct entry scene = {.list = member_of(&gltf->top, "scenes")};
    scene.node = item_of(&scene.list, 0);
    if (reference.json)
        TRY(tl_gltf_follow(gltf, &reference, "scenes", &scene));
    struct node roots = member_of(&scene.node, "nodes");
    for (size_t i = 0; i < json_array_size(roots.json); i++) {
        struct node item = item_of(&roots, i);
        struct entry root;
        TRY(tl_gltf_follow(gltf, &item, "nodes", &root));
        shown[root.node.index] = true;
    }
    for (size_t i = 0; i < rig->node_count; i++) {
        uint32_t node = rig->node_order[i], parent = rig->nodes[node].parent;
        shown[node] |= !roots.json || (parent != NO_NODE && shown[parent]);
    }
    return TULLE_OK;
}

/* Marks the nodes that KHR_node_visibility hides, and all below them. */
static void find_hidden(const struct node *nodes, const struct rig *rig, bool *hidden)
{
    for (size_t i = 0; i < rig->node_count && !tl_reads_as_1_0(); i++) {
        uint32_t index = rig->node_order[i], parent = rig->nodes[index].parent;
        struct node node = item_of(nodes, index);
        hidden[index] =
            json_is_false(tl_descendant(&node, "extensions.KHR_node_visibility.visible").json) ||
            (parent != NO_NODE && hidden[parent]);
    }
}

static tulle_status check_parts(const struct gathering *all)
{
    struct gltf *gltf = all->gltf;
    const char **names = TAKE(&gltf->scratch, const char *, SUBMESH_NAMES * all->count + 1);
    if (!names)
        return OUT_OF_MEMORY(gltf->document.error);
    size_t count = 0;
    for (const struct placement *at = all->first; at; at = at->next) {
        names[count++] = at->submesh.name;
        names[count++] = at->submesh.mesh;
        if (*at->submesh.material)
            names[count++] = at->submesh.material;
    }
    for (const char *const *part = gltf->parts; count > 0 && part && *part; part++)
        if (!tl_is_listed(*part, names))
            return REFUSE_AT(&gltf->top,
                             "no mesh or material is named \"%s\"; the nearest is \"%s\"", *part,
                             tl_nearest_word(*part, names, count));
    return TULLE_OK;
}

tulle_status tl_gltf_read_meshes(struct gltf *gltf, struct rig *rig)
{
    struct gathering all = {.gltf = gltf, .rig = rig, .end = &all.first};
    struct node nodes = member_of(&gltf->top, "nodes"), meshes = member_of(&gltf->top, "meshes");
    bool *shown = TAKE(&gltf->scratch, bool, rig->node_count);
    bool *hidden = TAKE(&gltf->scratch, bool, rig->node_count);
    all.cache = TAKE(&gltf->scratch, struct cached_primitive *, json_array_size(meshes.json));
    all.users =
        TAKE(&gltf->scratch, size_t, json_array_size(member_of(&gltf->top, "accessors").json) + 1);
    if (!shown || !hidden || !all.cache || !all.users)
        return OUT_OF_MEMORY(gltf->document.error);
    TRY(find_shown(gltf, rig, shown));
    find_hidden(&nodes, rig, hidden);
    for (size_t i = 0; i < rig->node_count; i++) {
        struct node node = item_of(&nodes, i);
        if (shown[i] && tl_gltf_optional(&node, "mesh").json)
            TRY(gather_node(&all, &node, hidden[i]));
    }
    TRY(check_parts(&all));
    TRY(tl_gltf_assemble(gltf, all.first, rig));
    return tl_reads_as_1_0() ? TULLE_OK : tl_gltf_read_appearance(gltf, all.first, &rig->mesh);
}
