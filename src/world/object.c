/* Ownership of an object's shared blocks, and its mesh and element counts. */
#include "world/object.h"

#include "base/check.h"
#include "world/shared.h"

static void visit_blocks(const struct object *object, void (*visit)(const void *block))
{
    const struct model_object *model = &object->model;
    const void *blocks[] = {
        model->name,           model->mesh.positions,  model->mesh.triangles,
        model->mesh.uvs,       model->vertex_parents,  model->pin_of,
        model->pin_motions,    model->motion.keys,     model->base,
        model->sweep,          object->sweep_end,      model->tets,
        object->motion.keys,   object->held[0],        object->held[1],
        object->regions,       object->boundary_sides, object->face_kinds,
        object->vertex_uvs,    object->corner_uvs,     object->start[0],
        object->start[1],      model->mesh.rest,       model->creases,
        model->mesh.welded_to, model->mesh.is_dropped, model->guide,
    };
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        visit(blocks[i]);
    const struct model_rig *rig = &model->rig;
    const void *of_rig[] = {rig->joints, rig->weights, rig->positions,
                            rig->morphs, rig->radii,   rig->poses};
    for (size_t i = 0; i < COUNT_OF(of_rig); i++)
        visit(of_rig[i]);
    for (int id = 0; id < ATTRIBUTE_COUNT; id++) {
        visit(object->settings[id].times);
        visit(object->settings[id].values);
        visit(object->settings[id].now);
    }
}

void tl_object_keep(const struct object *object)
{
    visit_blocks(object, tl_shared_keep);
}

void tl_object_drop(const struct object *object)
{
    visit_blocks(object, tl_shared_drop);
}

tulle_status tl_object_set_mesh(struct object *object, const struct raw_mesh *given,
                                tulle_error *error)
{
    size_t vertices = (size_t)given->vertex_count, triangles = (size_t)given->triangle_count;
    struct raw_mesh *mesh = &object->model.mesh;
    *mesh = *given;
    mesh->weldable = object->model.original_count = mesh->vertex_count;
    mesh->positions = tl_shared_copy(given->positions, vertices, 3 * sizeof(double));
    mesh->triangles = tl_shared_copy(given->triangles, triangles, 3 * sizeof(uint32_t));
    if (given->uvs)
        mesh->uvs = tl_shared_copy(given->uvs, triangles, 6 * sizeof(double));
    if (!mesh->positions || !mesh->triangles || (given->uvs && !mesh->uvs))
        return OUT_OF_MEMORY(error);
    tl_shared_keep(mesh->positions);
    object->model.base = mesh->positions;
    return TULLE_OK;
}

size_t tl_element_count(const struct object *object, tulle_domain domain)
{
    if (domain == TULLE_PER_VERTEX)
        return vertex_count_of(object);
    if (domain == TULLE_PER_TRIANGLE)
        return triangle_count_of(object);
    return domain == TULLE_PER_TET ? tet_count_of(object) : 0;
}

double *tl_object_edit_base(struct object *object, uint64_t revision)
{
    double *base = tl_shared_copy(object->model.base, vertex_count_of(object), 3 * sizeof *base);
    if (!base)
        return NULL;
    tl_shared_drop(object->model.base);
    object->model.base = base;
    object->model.base_revision = revision;
    return base;
}

tulle_status tl_check_range(const struct object *object, size_t first, size_t count,
                            tulle_error *error)
{
    size_t total = vertex_count_of(object);
    if (first > total || count > total - first)
        return REFUSE(error, "%s: %zu vertices from %zu were asked for, but there are only %zu",
                      object->label, count, first, total);
    return TULLE_OK;
}
