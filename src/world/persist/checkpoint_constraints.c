/* The springs, locks and soft pins of a checkpoint. Their attachments depend on where the objects
 * were when they were made, so they are stored. Fast-forwarding makes the same constraints again,
 * and the stored attachments then replace theirs. */
#include "base/check.h"
#include "world/constraints/attachments.h"
#include "world/persist/checkpoint.h"
#include "world/shared.h"
#include "world/world.h"

#include <stdlib.h>

/* One attachment in the file. It must not change: a further value takes a section of its own. */
struct attachment_record {
    uint32_t vertex, corners[3];
    double weights[3], anchor[3];
    double length, stiffness, damping, fine_stiffness_ratio;
};

_Static_assert(sizeof(struct attachment_record) == 96, "the record has no padding");

/* The fourth corners, for a constraint that has a target inside a tetrahedron. */
struct corner_record {
    uint64_t vertex;
    double weight;
};

static struct attachment_record record_of(const struct model_attachment *from)
{
    return (struct attachment_record){
        .vertex = from->vertex,
        .corners = {from->corners[0], from->corners[1], from->corners[2]},
        .weights = {from->weights[0], from->weights[1], from->weights[2]},
        .anchor = {from->anchor.x, from->anchor.y, from->anchor.z},
        .length = from->length,
        .stiffness = from->stiffness,
        .damping = from->damping,
        .fine_stiffness_ratio = from->fine_stiffness_ratio};
}

static struct model_attachment attachment_of(const struct attachment_record *from)
{
    return (struct model_attachment){
        .vertex = from->vertex,
        .corners = {from->corners[0], from->corners[1], from->corners[2]},
        .weights = {from->weights[0], from->weights[1], from->weights[2]},
        .anchor = v3_at(from->anchor, 0),
        .length = from->length,
        .stiffness = from->stiffness,
        .damping = from->damping,
        .fine_stiffness_ratio = from->fine_stiffness_ratio};
}

/* A constraint is not named by its place in the list: a cut remakes the lock on an inactive body,
 * and nothing is cut while fast-forwarding. `others` counts those of the third kind. */
static void name_section(const struct constraint *constraint, size_t *others,
                         char name[SECTION_NAME_BYTES])
{
    if (constraint->frozen_revision)
        snprintf(name, SECTION_NAME_BYTES, "state.attachments.inactive.%u",
                 constraint->handles[0].generation);
    else if (constraint->tag)
        snprintf(name, SECTION_NAME_BYTES, "state.attachments.scene.%zu", constraint->tag - 1);
    else
        snprintf(name, SECTION_NAME_BYTES, "state.attachments.other.%zu", (*others)++);
}

/* What `freezes` is for a lock that suits its inactive body as that is now. */
static uint64_t current_freeze(const tulle_world *world, const struct constraint *lock)
{
    struct object *body = NULL;
    return tl_find_object(world, lock->handles[0], &body, NULL) == TULLE_OK
               ? freeze_revision(&body->model)
               : STALE_FREEZE;
}

static tulle_status store_corners(const struct model_constraint *constraint, const char *name,
                                  struct section_writer *writer, tulle_error *error)
{
    size_t count = (size_t)constraint->attachment_count;
    struct corner_record *records = calloc(count + 1, sizeof *records);
    if (!records)
        return OUT_OF_MEMORY(error);
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        const struct model_attachment *each = &constraint->attachments[i];
        if (each->weights[3] != 0)
            records[i] = (struct corner_record){each->corners[3], each->weights[3]};
        has_any |= each->weights[3] != 0;
    }
    if (has_any)
        tl_section_put(writer, records, count * sizeof *records, "%s.corner", name);
    free(records);
    return TULLE_OK;
}

tulle_status tl_store_attachments(const tulle_world *world, struct section_writer *writer,
                                  tulle_error *error)
{
    const struct constraint_list *constraints = &world->contents.constraints;
    for (size_t i = 0, others = 0; i < constraints->count; i++) {
        const struct constraint *each = &constraints->list[i];
        char name[SECTION_NAME_BYTES];
        name_section(each, &others, name);
        if (each->frozen_revision && each->frozen_revision != current_freeze(world, each))
            continue;
        size_t count = (size_t)each->model.attachment_count;
        struct attachment_record *records = calloc(count + 1, sizeof *records);
        if (!records)
            return OUT_OF_MEMORY(error);
        for (size_t k = 0; k < count; k++)
            records[k] = record_of(&each->model.attachments[k]);
        tl_section_put(writer, records, count * sizeof *records, "%s", name);
        free(records);
        TRY(store_corners(&each->model, name, writer, error));
    }
    return TULLE_OK;
}

static bool are_in_range(const tulle_world *world, const struct constraint *constraint,
                         const struct attachment_record *records, size_t count)
{
    struct object *body = NULL, *other = NULL;
    bool fit = tl_find_object(world, constraint->handles[0], &body, NULL) == TULLE_OK &&
               tl_find_object(world, constraint->handles[1], &other, NULL) == TULLE_OK;
    for (size_t i = 0; fit && i < count; i++) {
        fit = records[i].vertex < vertex_count_of(body);
        for (int k = 0; !constraint->model.anchored && k < 3; k++)
            fit &= records[i].corners[k] < vertex_count_of(other);
    }
    return fit;
}

/* Release 1.0 stored targets as they were before any cut, and no release stores which are lost. */
static tulle_status load_targets(const tulle_world *world, const struct constraint *constraint,
                                 const struct sections *sections, const char *name,
                                 struct model_attachment *attachments, tulle_error *error)
{
    struct object *other = NULL;
    TRY(tl_find_object(world, constraint->handles[1], &other, error));
    size_t count = (size_t)constraint->model.attachment_count;
    struct section stored = tl_section_find(sections, "%s.corner", name);
    const struct corner_record *records = stored.data;
    if (records && stored.size != count * sizeof *records)
        return REFUSE_SECTION(sections, name, "has another count of corners", error);
    for (size_t i = 0; records && i < count; i++) {
        if (records[i].vertex >= vertex_count_of(other) || !isfinite(records[i].weight))
            return REFUSE_SECTION(sections, name, "has a corner that the scene lacks", error);
        attachments[i].corners[3] = (uint32_t)records[i].vertex;
        attachments[i].weights[3] = records[i].weight;
    }
    if (!other->was_cut || constraint->model.anchored)
        return TULLE_OK;
    return tl_update_targets(&other->model, attachments, count) ? TULLE_OK : OUT_OF_MEMORY(error);
}

static tulle_status load_constraint(tulle_world *world, struct constraint *constraint,
                                    const struct sections *sections, const char *name,
                                    tulle_error *error)
{
    struct section stored = tl_section_find(sections, "%s", name);
    if (constraint->frozen_revision)
        constraint->frozen_revision =
            stored.data ? current_freeze(world, constraint) : STALE_FREEZE;
    if (constraint->frozen_revision == STALE_FREEZE)
        return TULLE_OK;
    const struct attachment_record *records = stored.data;
    size_t count = stored.size / sizeof *records;
    if (!records || stored.size % sizeof *records != 0 || count > MOST_ELEMENTS)
        return REFUSE_SECTION(sections, name, SECTION_BAD_SIZE, error);
    if (!are_in_range(world, constraint, records, count))
        return REFUSE_SECTION(sections, name, "names vertices that the scene lacks", error);
    struct model_attachment *attachments = tl_shared_new(count, sizeof *attachments);
    if (!attachments)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        attachments[i] = attachment_of(&records[i]);
    REPLACE_SHARED(constraint->model.attachments, attachments);
    constraint->model.attachment_count = (int)count;
    world->contents.constraints.revision = new_revision(world);
    return load_targets(world, constraint, sections, name, attachments, error);
}

tulle_status tl_load_attachments(tulle_world *world, const struct sections *sections,
                                 tulle_error *error)
{
    struct constraint_list *constraints = &world->contents.constraints;
    for (size_t i = 0, others = 0; i < constraints->count; i++) {
        char name[SECTION_NAME_BYTES];
        name_section(&constraints->list[i], &others, name);
        TRY(load_constraint(world, &constraints->list[i], sections, name, error));
    }
    return TULLE_OK;
}
