/* Selects vertices by index, by a group of faces, by position or by a place on a pattern. */
#include "base/spelling.h"
#include "mesh/painting.h"
#include "scene/keys/values.h"

#include <string.h>

static tulle_status read_indices(const struct node *list, const struct polygons *mesh,
                                 struct selection *selection)
{
    if (!json_is_array(list->json))
        return EXPECTED(list, "a list of vertex indices");
    selection->count = json_array_size(list->json);
    selection->vertices = TAKE(list->document->pool, uint32_t, selection->count);
    if (!selection->vertices)
        return OUT_OF_MEMORY(list->document->error);
    for (size_t i = 0; i < selection->count; i++) {
        struct node vertex = item_of(list, i);
        TRY(tl_node_integer(&vertex, 0, (uint32_t)(mesh->vertex_count - 1),
                            &selection->vertices[i]));
    }
    return TULLE_OK;
}

tulle_status tl_refuse_group(const struct node *node, const char *name,
                             const struct object_spec *object)
{
    const struct polygons *mesh = &object->mesh;
    const char **names = TAKE(node->document->pool, const char *, mesh->group_count);
    if (!names)
        return OUT_OF_MEMORY(node->document->error);
    size_t count = 0;
    for (size_t i = 0; i < mesh->group_count; i++)
        if (mesh->groups[i].first_face < mesh->groups[i].end_face)
            names[count++] = mesh->groups[i].name;
    if (count == 0)
        return REFUSE_AT(node, "%s has no groups of faces, so no \"%s\"", object->mesh_path, name);
    return REFUSE_AT(node, "%s has no faces in a group \"%s\"; the nearest group is \"%s\"",
                     object->mesh_path, name, tl_nearest_word(name, names, count));
}

/* Fills `vertices` with a mark for each vertex, and then packs the marked ones' indices. */
static size_t gather_group(const struct polygons *mesh, const char *name, uint32_t *vertices)
{
    for (size_t i = 0; i < mesh->group_count; i++) {
        const struct face_group *group = &mesh->groups[i];
        if (strcmp(group->name, name) != 0)
            continue;
        for (size_t corner = mesh->face_starts[group->first_face];
             corner < mesh->face_starts[group->end_face]; corner++)
            vertices[mesh->corner_vertices[corner]] = 1;
    }
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (vertices[vertex])
            vertices[count++] = vertex;
    return count;
}

tulle_status tl_select_group(const struct node *node, const char *name,
                             const struct object_spec *object, struct selection *selection)
{
    selection->vertices = TAKE(node->document->pool, uint32_t, object->mesh.vertex_count);
    if (!selection->vertices)
        return OUT_OF_MEMORY(node->document->error);
    selection->count = gather_group(&object->mesh, name, selection->vertices);
    return selection->count > 0 ? TULLE_OK : tl_refuse_group(node, name, object);
}

static tulle_status read_region(const struct node *node, struct rounded_box *box)
{
    struct node radius = member_of(node, "radius");
    bool is_ball = radius.json || member_of(node, "center").json;
    double least[3], most[3];
    TRY(tl_check_keys(node, is_ball ? KEYS("center", "radius") : KEYS("min", "max"), NULL));
    TRY(tl_require_vector(node, is_ball ? "center" : "min", least));
    TRY(tl_require_vector(node, is_ball ? "center" : "max", most));
    *box = (struct rounded_box){v3_at(least, 0), v3_at(most, 0), 0};
    return is_ball ? tl_require_length(&radius, &box->radius) : TULLE_OK;
}

static tulle_status read_within(const struct node *node, const struct polygons *mesh,
                                struct selection *selection)
{
    struct rounded_box box;
    TRY(read_region(node, &box));
    selection->vertices = TAKE(node->document->pool, uint32_t, mesh->vertex_count);
    if (!selection->vertices)
        return OUT_OF_MEMORY(node->document->error);
    selection->count =
        tl_choose_within(box, mesh->positions, mesh->vertex_count, selection->vertices);
    return selection->count > 0 ? TULLE_OK : REFUSE_AT(node, "holds none of the object's vertices");
}

tulle_status tl_read_selection(const struct node *node, const struct object_spec *object,
                               struct selection *selection)
{
    struct node vertices = member_of(node, "vertices");
    struct node group = member_of(node, "group");
    if (!object->mesh_path)
        return REFUSE_AT(node, "\"%s\" is no mesh, so it has no vertices to choose",
                         object->shown.name);
    struct node within = member_of(node, "within"), place = member_of(node, "place");
    if (place.json)
        return within.json || vertices.json || group.json
                   ? REFUSE_AT(node,
                               "takes one of \"vertices\", \"group\", \"within\" and \"place\"")
                   : tl_select_place(&place, object, selection);
    if (within.json && (vertices.json || group.json))
        return REFUSE_AT(node, "takes one of \"vertices\", \"group\" and \"within\"");
    if (within.json)
        return read_within(&within, &object->mesh, selection);
    if (object->solid.filled)
        return REFUSE_AT(node,
                         "\"%s\" is filled with vertices of its own; choose them \"within\" a box",
                         object->shown.name);
    if (!group.json)
        return read_indices(&vertices, &object->mesh, selection);
    if (vertices.json)
        return REFUSE_AT(node, "has both \"vertices\" and \"group\"; it takes one");
    if (!json_is_string(group.json))
        return EXPECTED(&group, "the name of a group in the mesh");
    return tl_select_group(&group, json_string_value(group.json), object, selection);
}
