/* The world's list of constraints: adding, filtering and removing them, and passing them to the
 * solver. */
#include "world/constraints/constraints.h"

#include "base/check.h"
#include "world/constraints/tags.h"
#include "world/shared.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

static void visit_blocks(const struct constraint *constraint, void (*visit)(const void *block))
{
    visit(constraint->model.attachments);
    visit(constraint->model.motion.keys);
}

tulle_status tl_constraints_copy(const struct constraint_list *from, struct constraint_list *to,
                                 tulle_error *error)
{
    *to = (struct constraint_list){.revision = from->revision};
    to->list = tl_make_room(NULL, &to->room, from->count, sizeof *to->list);
    if (!to->list)
        return OUT_OF_MEMORY(error);
    for (; to->count < from->count; to->count++) {
        to->list[to->count] = from->list[to->count];
        visit_blocks(&to->list[to->count], tl_shared_keep);
    }
    return TULLE_OK;
}

void tl_constraints_free(struct constraint_list *constraints)
{
    for (size_t i = 0; i < constraints->count; i++)
        visit_blocks(&constraints->list[i], tl_shared_drop);
    free(constraints->list);
    *constraints = (struct constraint_list){0};
}

tulle_status tl_add_constraint(tulle_world *world, const struct constraint *constraint,
                               tulle_constraint *handle, tulle_error *error)
{
    struct constraint_list *constraints = &world->contents.constraints;
    struct constraint *list =
        tl_make_room(constraints->list, &constraints->room, constraints->count + 1, sizeof *list);
    if (!list)
        return OUT_OF_MEMORY(error);
    constraints->list = list;
    struct constraint made = *constraint;
    tulle_motion *motion = &made.model.motion;
    made.model.attachments = tl_shared_copy(made.model.attachments, made.model.attachment_count,
                                            sizeof *made.model.attachments);
    motion->keys = motion->key_count
                       ? tl_shared_copy(motion->keys, motion->key_count, sizeof *motion->keys)
                       : NULL;
    if (!made.model.attachments || (motion->key_count && !motion->keys)) {
        visit_blocks(&made, tl_shared_drop);
        return OUT_OF_MEMORY(error);
    }
    made.has_handle = handle != NULL;
    made.id = constraints->revision = new_revision(world);
    list[constraints->count++] = made;
    if (handle)
        handle->id = made.id;
    return TULLE_OK;
}

static void remove_at(tulle_world *world, size_t index)
{
    struct constraint_list *constraints = &world->contents.constraints;
    struct constraint *gone = &constraints->list[index];
    visit_blocks(gone, tl_shared_drop);
    memmove(gone, gone + 1, (--constraints->count - index) * sizeof *gone);
    constraints->revision = new_revision(world);
}

tulle_status tulle_remove_constraint(tulle_world *world, tulle_constraint constraint,
                                     tulle_error *error)
{
    REQUIRE(world, error);
    const struct constraint_list *constraints = &world->contents.constraints;
    for (size_t i = constraints->count; i-- > 0;) {
        if (constraints->list[i].id == constraint.id) {
            remove_at(world, i);
            return TULLE_OK;
        }
    }
    return FAIL(error, TULLE_STALE_HANDLE,
                "no constraint has the handle {%llu}: it was removed, or never existed",
                (unsigned long long)constraint.id);
}

void tl_unconstrain_object(tulle_world *world, tulle_object object)
{
    const struct constraint_list *constraints = &world->contents.constraints;
    for (size_t i = constraints->count; i-- > 0;) {
        const tulle_object *handles = constraints->list[i].handles;
        if (handles[0].generation == object.generation ||
            handles[1].generation == object.generation)
            remove_at(world, i);
    }
}

/* False where memory ran out. */
static bool drop_attachments(struct constraint *constraint, attachment_filter *ends,
                             const void *context)
{
    struct model_constraint *model = &constraint->model;
    int count = 0;
    for (int i = 0; i < model->attachment_count; i++)
        count += !ends(constraint, &model->attachments[i], context);
    if (count == model->attachment_count)
        return true;
    struct model_attachment *kept = tl_shared_new(count, sizeof *kept);
    if (!kept)
        return false;
    for (int i = 0, next = 0; i < model->attachment_count; i++)
        if (!ends(constraint, &model->attachments[i], context))
            kept[next++] = model->attachments[i];
    REPLACE_SHARED(model->attachments, kept);
    model->attachment_count = count;
    return true;
}

void tl_drop_empty_constraints(struct constraint_list *constraints)
{
    size_t kept = 0;
    for (size_t i = 0; i < constraints->count; i++) {
        struct constraint each = constraints->list[i];
        if (each.model.attachment_count > 0 || each.has_handle || each.tag || each.frozen_revision)
            constraints->list[kept++] = each;
        else
            visit_blocks(&each, tl_shared_drop);
    }
    constraints->count = kept;
}

tulle_status tl_constraints_without(const struct constraint_list *from, attachment_filter *ends,
                                    const void *context, struct constraint_list *to,
                                    tulle_error *error)
{
    TRY(tl_constraints_copy(from, to, error));
    bool done = true;
    for (size_t i = 0; done && i < to->count; i++)
        done = drop_attachments(&to->list[i], ends, context);
    tl_drop_empty_constraints(to);
    if (!done)
        tl_constraints_free(to);
    return done ? TULLE_OK : OUT_OF_MEMORY(error);
}

void tl_constraints_adopt(tulle_world *world, struct constraint_list *edited)
{
    tl_constraints_free(&world->contents.constraints);
    world->contents.constraints = *edited;
    world->contents.constraints.revision = new_revision(world);
    *edited = (struct constraint_list){0};
}

void tl_tag_last_constraint(tulle_world *world, size_t tag)
{
    struct constraint_list *constraints = &world->contents.constraints;
    constraints->list[constraints->count - 1].tag = tag;
}

const struct model_constraint *tl_find_tagged(const tulle_world *world, size_t tag)
{
    const struct constraint_list *constraints = &world->contents.constraints;
    for (size_t i = 0; i < constraints->count; i++)
        if (constraints->list[i].tag == tag)
            return &constraints->list[i].model;
    return NULL;
}

tulle_status tl_set_tagged(tulle_world *world, const struct constraint *constraint,
                           tulle_error *error)
{
    struct model_constraint *old =
        (struct model_constraint *)tl_find_tagged(world, constraint->tag);
    const struct model_constraint *given = &constraint->model;
    if (!old)
        return tl_add_constraint(world, constraint, NULL, error);
    size_t count = (size_t)given->attachment_count, size = sizeof *given->attachments;
    if (old->attachment_count == given->attachment_count &&
        (count == 0 || memcmp(old->attachments, given->attachments, count * size) == 0))
        return TULLE_OK;
    const struct model_attachment *copy = tl_shared_copy(given->attachments, count, size);
    if (!copy)
        return OUT_OF_MEMORY(error);
    REPLACE_SHARED(old->attachments, copy);
    old->attachment_count = given->attachment_count;
    world->contents.constraints.revision = new_revision(world);
    return TULLE_OK;
}

void tl_remove_tagged(tulle_world *world, size_t tag)
{
    const struct constraint_list *constraints = &world->contents.constraints;
    for (size_t i = constraints->count; i-- > 0;)
        if (constraints->list[i].tag == tag)
            remove_at(world, i);
}

tulle_status tl_list_model_constraints(tulle_world *world, tulle_error *error)
{
    const struct constraint_list *constraints = &world->contents.constraints;
    struct model_constraint *listed =
        TAKE(&world->model_pool, struct model_constraint, constraints->count);
    if (!listed)
        return OUT_OF_MEMORY(error);
    int count = 0;
    /* The last lock on a vertex wins, so freezes are listed first and the user's locks override
     * them. */
    for (size_t turn = 0; turn < 2 * constraints->count; turn++) {
        size_t i = turn % constraints->count;
        if ((constraints->list[i].frozen_revision != 0) != (turn == i) ||
            constraints->list[i].model.attachment_count == 0)
            continue;
        bool present = true;
        listed[count] = constraints->list[i].model;
        for (int side = 0; side < 2; side++) {
            struct object *object = NULL;
            TRY(tl_find_object(world, constraints->list[i].handles[side], &object, error));
            listed[count].objects[side] = object->model.id;
            present &= !object->is_away;
        }
        count += present;
    }
    world->model.constraints = (struct model_constraints){constraints->revision, listed, count};
    return TULLE_OK;
}
