/* The world's constraints: springs, locks (hard attachments) and soft pins. Their attachments and
 * keys are shared blocks (world/shared.h).
 *
 * A body whose "active" attribute is off is frozen by a lock of the world's own making, which
 * attaches its vertices to its keyed transform. */
#ifndef TL_WORLD_CONSTRAINTS_CONSTRAINTS_H
#define TL_WORLD_CONSTRAINTS_CONSTRAINTS_H

#include "world/object.h"

#include <tulle/constraint.h>

struct constraint {
    uint64_t id;
    size_t tag;               /* see world/constraints/tags.h; 0 for none */
    uint64_t frozen_revision; /* for a freeze: the body's freeze_revision when it was made;
                                 otherwise 0 */
    tulle_object handles[2]; /* the model's ids are looked up from these, since restoring a snapshot
                                changes an id */
    bool has_handle; /* the caller may remove it, so it stays listed even without attachments */
    struct model_constraint model;
};

#define STALE_FREEZE UINT64_MAX

/* A body's freeze is rebuilt when this changes. */
static inline uint64_t freeze_revision(const struct model_object *body)
{
    return body->mesh_revision > body->pin_revision ? body->mesh_revision : body->pin_revision;
}

/* By rising id. All zeros is an empty list. */
struct constraint_list {
    struct constraint *list;
    size_t count, room;
    uint64_t revision;
};

/* constraints.c */

/* Where this fails, `to` is left empty. */
tulle_status tl_constraints_copy(const struct constraint_list *from, struct constraint_list *to,
                                 tulle_error *error);
void tl_constraints_free(struct constraint_list *constraints);

/* Copies the constraint's attachments and keys, and gives it an id. `handle` may be NULL. */
tulle_status tl_add_constraint(tulle_world *world, const struct constraint *constraint,
                               tulle_constraint *handle, tulle_error *error);
void tl_unconstrain_object(tulle_world *world, tulle_object object);

/* Drops those that have no attachments, unless something can still name them. */
void tl_drop_empty_constraints(struct constraint_list *constraints);

typedef bool attachment_filter(const struct constraint *constraint,
                               const struct model_attachment *attachment, const void *context);

/* A copy without the attachments for which `ends` returns true. Where this fails, `to` is left
 * empty. */
tulle_status tl_constraints_without(const struct constraint_list *from, attachment_filter *ends,
                                    const void *context, struct constraint_list *to,
                                    tulle_error *error);
/* Makes such a copy the world's list, and leaves `edited` empty. */
void tl_constraints_adopt(tulle_world *world, struct constraint_list *edited);

/* Adds the constraints whose objects are both present to the world's model. */
tulle_status tl_list_model_constraints(tulle_world *world, tulle_error *error);

/* locks.c */

/* Freezes or unfreezes a body, according to its "active" attribute. */
tulle_status tl_update_freeze(tulle_world *world, const struct object *object, tulle_error *error);
/* Removes a body's freeze. The next step makes a new one if the body is still inactive. */
void tl_unfreeze(tulle_world *world, const struct object *body);

/* pins.c */

/* Copies the motions, followed by their keys, into one shared block. */
tulle_motion *tl_pack_motions(const tulle_motion *motions, size_t count);

/* ties.c */

void tl_untie_object(tulle_world *world, uint64_t id);

#endif
