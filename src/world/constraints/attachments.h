/* Building the attachments of springs, locks and soft pins from the current positions. An
 * attachment holds one vertex to a target: a point in an element, or a point that a keyed transform
 * moves. */
#ifndef TL_WORLD_CONSTRAINTS_ATTACHMENTS_H
#define TL_WORLD_CONSTRAINTS_ATTACHMENTS_H

#include "mesh/spatial/nearest.h"
#include "world/cutting/material_point.h"
#include "world/world.h"

#include <string.h>

/* A constraint under construction. */
struct attachment_builder {
    tulle_world *world;
    struct pool pool;
    struct object *body, *other;
    struct constraint made;
    struct model_attachment *attachments;
    size_t count;
    const double *places[2]; /* the current vertex positions of `body` and of `other` */
    const struct raw_mesh
        *numbered; /* NULL, or the triangles that indices name: `other`'s before its cuts */
};

static inline v3 attached_position(const struct attachment_builder *builder,
                                   const struct model_attachment *attachment)
{
    return v3_at(builder->places[0], attachment->vertex);
}

static inline struct material_point target_of(const struct model_attachment *attachment)
{
    struct material_point point = {.is_lost = attachment->is_lost};
    memcpy(point.corners, attachment->corners, sizeof point.corners);
    memcpy(point.weights, attachment->weights, sizeof point.weights);
    return point;
}

static inline void set_target(struct model_attachment *attachment,
                              const struct material_point *point)
{
    memcpy(attachment->corners, point->corners, sizeof point->corners);
    memcpy(attachment->weights, point->weights, sizeof point->weights);
    attachment->is_lost = point->is_lost;
}

typedef struct mesh_point projection(const struct raw_mesh *mesh, int triangle, v3 point);

/* Checks the part, and allocates an attachment for each of its vertices. */
tulle_status tl_attachment_part(struct attachment_builder *builder, const tulle_part *part,
                                tulle_error *error);
tulle_status tl_attachment_strength(struct attachment_builder *builder, double stiffness,
                                    double damping, tulle_error *error);
/* Reads the current positions of both objects. */
tulle_status tl_attachment_read_positions(struct attachment_builder *builder, tulle_error *error);
/* The vector from the attachment's target to its vertex. */
v3 tl_attachment_offset(const struct attachment_builder *builder,
                        const struct model_attachment *attachment);
/* Sets each target to the projection of its vertex onto its entry of `triangles`, or onto the
 * nearest triangle where that is NULL. */
tulle_status tl_target_triangles(struct attachment_builder *builder, const uint32_t *triangles,
                                 projection *project, tulle_error *error);
/* Puts targets that name elements from before some cuts into the body's present ones. False where
 * memory ran out. */
bool tl_update_targets(const struct model_object *body, struct model_attachment *attachments,
                       size_t count);
/* Adds the constraint where `status` is TULLE_OK, and frees the builder's memory in any case. */
tulle_status tl_attachment_finish(struct attachment_builder *builder, tulle_status status,
                                  tulle_constraint *handle, tulle_error *error);

#endif
