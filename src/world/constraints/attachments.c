#include "world/constraints/attachments.h"

#include "base/check.h"

#define MOST_DAMPING 1e12

tulle_status tl_attachment_part(struct attachment_builder *builder, const tulle_part *part,
                                tulle_error *error)
{
    REQUIRE(part, error);
    TRY(tl_find_body(builder->world, part->object, &builder->body, error));
    const char *label = builder->body->label;
    size_t total = vertex_count_of(builder->body);
    if (!part->vertices && part->vertex_count > 0)
        return REFUSE(error, "%s: vertex_count is %zu, but `vertices` is NULL", label,
                      part->vertex_count);
    builder->count = part->vertices ? part->vertex_count : total;
    TRY(tl_check_count(label, "vertex_count", builder->count, 0, MOST_ELEMENTS, error));
    TRY(tl_check_indices(label, "vertices", part->vertices, part->vertex_count, total, error));
    builder->attachments = TAKE(&builder->pool, struct model_attachment, builder->count);
    if (!builder->attachments)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < builder->count; i++)
        builder->attachments[i].vertex = part->vertices ? part->vertices[i] : (uint32_t)i;
    return TULLE_OK;
}

tulle_status tl_attachment_read_positions(struct attachment_builder *builder, tulle_error *error)
{
    const struct object *objects[2] = {builder->body, builder->other};
    for (int side = 0; side < 2; side++) {
        size_t count = vertex_count_of(objects[side]);
        double *places = TAKE(&builder->pool, double, 3 * count);
        if (!places)
            return OUT_OF_MEMORY(error);
        if (count > 0)
            TRY(tl_world_read(builder->world, objects[side], QUANTITY_POSITION, 0, count, places,
                              error));
        builder->places[side] = places;
    }
    return TULLE_OK;
}

v3 tl_attachment_offset(const struct attachment_builder *builder,
                        const struct model_attachment *attachment)
{
    struct material_point target = target_of(attachment);
    return v3_sub(attached_position(builder, attachment),
                  tl_point_position(&target, builder->places[1]));
}

tulle_status tl_target_triangles(struct attachment_builder *builder, const uint32_t *triangles,
                                 projection *project, tulle_error *error)
{
    struct raw_mesh mesh =
        triangles && builder->numbered ? *builder->numbered : builder->other->model.mesh;
    mesh.positions = builder->places[1];
    struct bvh tree;
    if (mesh.triangle_count == 0)
        return REFUSE(error, "%s: it has no triangles", builder->other->label);
    if (!triangles && !tl_bvh_build(&builder->pool, &mesh, &tree))
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < builder->count; i++) {
        struct model_attachment *attachment = &builder->attachments[i];
        v3 place = attached_position(builder, attachment);
        size_t triangle =
            triangles ? triangles[i] : (size_t)tl_nearest_point(&tree, place).triangle;
        TRY(tl_check_count(builder->other->label, "the triangle", triangle, 0,
                           (size_t)mesh.triangle_count - 1, error));
        struct mesh_point point = project(&mesh, (int)triangle, place);
        for (int k = 0; k < 3; k++) {
            attachment->corners[k] = mesh.triangles[3 * triangle + k];
            attachment->weights[k] = point.weights[k];
        }
    }
    return TULLE_OK;
}

bool tl_update_targets(const struct model_object *body, struct model_attachment *attachments,
                       size_t count)
{
    struct topology_change change = {
        .before = body, .after = body, .common = (size_t)body->mesh.vertex_count};
    for (size_t i = 0; i < count; i++) {
        struct material_point point = target_of(&attachments[i]);
        tl_follow_point(&change, &point);
        set_target(&attachments[i], &point);
    }
    bool done = !change.pool.failed;
    tl_pool_free(&change.pool);
    return done;
}

tulle_status tl_attachment_strength(struct attachment_builder *builder, double stiffness,
                                    double damping, tulle_error *error)
{
    const char *label = builder->body->label;
    if (!(stiffness >= 0))
        return REFUSE(error, "%s: the stiffness is %g; it must be 0 or more", label, stiffness);
    TRY(tl_check_number(label, "the damping", damping, 0, MOST_DAMPING, error));
    for (size_t i = 0; i < builder->count; i++) {
        builder->attachments[i].stiffness = stiffness;
        builder->attachments[i].damping = damping;
    }
    return TULLE_OK;
}

tulle_status tl_attachment_finish(struct attachment_builder *builder, tulle_status status,
                                  tulle_constraint *handle, tulle_error *error)
{
    if (handle)
        *handle = (tulle_constraint){0};
    if (status == TULLE_OK) {
        builder->made.handles[0] = builder->body->handle;
        builder->made.handles[1] = builder->other->handle;
        builder->made.model.attachments = builder->attachments;
        builder->made.model.attachment_count = (int)builder->count;
        status = tl_add_constraint(builder->world, &builder->made, handle, error);
    }
    tl_pool_free(&builder->pool);
    return status;
}
