/* Springs from a body's vertices to the vertices, triangles or tetrahedra of a mesh. */
#include "world/constraints/springs.h"

#include "base/check.h"
#include "world/constraints/attachments.h"

void tulle_init_spring_def(tulle_spring_def *def, size_t size)
{
    tulle_spring_def defaults = {.length = -1, .stiffness = 100};
    tl_give_def(&defaults, sizeof defaults, def, size);
}

static tulle_status target_vertices(struct attachment_builder *builder, const uint32_t *vertices,
                                    tulle_error *error)
{
    TRY(tl_check_indices(builder->other->label, "other_vertices", vertices, builder->count,
                         vertex_count_of(builder->other), error));
    for (size_t i = 0; i < builder->count; i++) {
        struct model_attachment *attachment = &builder->attachments[i];
        attachment->corners[0] = attachment->corners[1] = attachment->corners[2] = vertices[i];
        attachment->weights[0] = 1;
    }
    return TULLE_OK;
}

static tulle_status take_weights(struct attachment_builder *builder, const double *weights,
                                 size_t width, tulle_error *error)
{
    for (size_t i = 0; weights && i < builder->count; i++, weights += width) {
        double sum = 0, least = 0;
        for (size_t k = 0; k < width; k++) {
            sum += weights[k];
            least = fmin(least, weights[k]);
        }
        if (!(fabs(sum - 1) < 1e-3 && least > -1e-3))
            return REFUSE(error,
                          "%s: spring %zu has barycentric coordinates from %g, with a sum of %g; "
                          "they must not be negative, and must sum to 1",
                          builder->body->label, i, least, sum);
        for (size_t k = 0; k < width; k++)
            builder->attachments[i].weights[k] = weights[k] * (1 / sum);
    }
    return TULLE_OK;
}

static tulle_status target_tets(struct attachment_builder *builder, const tulle_spring_def *def,
                                tulle_error *error)
{
    const struct object *solid = builder->other;
    if (!solid->model.is_softbody || !def->barycentric)
        return REFUSE(error, "%s: springs to `tets` need a soft body and barycentric coordinates",
                      solid->label);
    TRY(tl_check_indices(solid->label, "tets", def->tets, builder->count, tet_count_of(solid),
                         error));
    TRY(take_weights(builder, def->barycentric, 4, error));
    for (size_t i = 0; i < builder->count; i++) {
        struct model_attachment *attachment = &builder->attachments[i];
        struct material_point point =
            tl_point_in_element(&solid->model, def->tets[i], attachment->weights);
        set_target(attachment, &point);
    }
    return TULLE_OK;
}

static tulle_status target_triangles(struct attachment_builder *builder,
                                     const tulle_spring_def *def, tulle_error *error)
{
    TRY(tl_target_triangles(builder, def->triangles, tl_nearest_in_triangle, error));
    TRY(take_weights(builder, def->barycentric, 3, error));
    if (builder->numbered &&
        !tl_update_targets(&builder->other->model, builder->attachments, builder->count))
        return OUT_OF_MEMORY(error);
    return TULLE_OK;
}

static tulle_status take_lengths(struct attachment_builder *builder, const tulle_spring_def *def,
                                 tulle_error *error)
{
    const char *label = builder->body->label;
    for (size_t i = 0; i < builder->count; i++) {
        struct model_attachment *attachment = &builder->attachments[i];
        for (int k = 0; builder->body == builder->other && k < 4; k++)
            if (attachment->corners[k] == attachment->vertex && attachment->weights[k] != 0)
                return REFUSE(error, "%s: spring %zu leads from vertex %u back to itself", label, i,
                              attachment->vertex);
        attachment->length = def->lengths ? def->lengths[i] : def->length;
        if (attachment->length < 0)
            attachment->length = v3_length(tl_attachment_offset(builder, attachment));
        TRY(tl_check_number(label, "a spring's length", attachment->length, 0, MOST_METRES, error));
    }
    return TULLE_OK;
}

static tulle_status make_springs(struct attachment_builder *builder, const tulle_spring_def *given,
                                 tulle_error *error)
{
    tulle_spring_def def = tulle_default_spring_def();
    REQUIRE(given, error);
    TRY(tl_take_def("spring_def", given, &def, sizeof def, error));
    TRY(tl_attachment_part(builder, &def.part, error));
    TRY(tl_find_object(builder->world, def.other, &builder->other, error));
    if (vertex_count_of(builder->other) == 0)
        return REFUSE(error, "%s: a spring ends on a mesh", builder->other->label);
    if (!!def.other_vertices + !!def.triangles + !!def.tets > 1 ||
        (def.barycentric && !def.triangles && !def.tets))
        return REFUSE(error,
                      "%s: springs take either other_vertices, or triangles and perhaps their "
                      "barycentric coordinates, or tets and theirs",
                      builder->body->label);
    builder->numbered = builder->other->was_cut ? builder->numbered : NULL;
    TRY(tl_attachment_strength(builder, def.stiffness, def.damping, error));
    TRY(tl_attachment_read_positions(builder, error));
    TRY(def.other_vertices ? target_vertices(builder, def.other_vertices, error)
        : def.tets         ? target_tets(builder, &def, error)
                           : target_triangles(builder, &def, error));
    return take_lengths(builder, &def, error);
}

tulle_status tulle_add_springs(tulle_world *world, const tulle_spring_def *def,
                               tulle_constraint *constraint, tulle_error *error)
{
    struct attachment_builder builder = {.world = world};
    return tl_attachment_finish(&builder, make_springs(&builder, def, error), constraint, error);
}

tulle_status tl_add_springs_as_uncut(tulle_world *world, const tulle_spring_def *def,
                                     const tulle_object_def *uncut, tulle_error *error)
{
    struct raw_mesh numbered = {.triangles = uncut->triangles,
                                .triangle_count = (int)uncut->triangle_count};
    struct attachment_builder builder = {.world = world, .numbered = &numbered};
    return tl_attachment_finish(&builder, make_springs(&builder, def, error), NULL, error);
}
