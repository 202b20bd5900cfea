#include "world/persist/checkpoint.h"

#include "base/check.h"
#include "world/cutting/cutting.h"
#include "world/persist/snapshot_format.h"
#include "world/shared.h"
#include "world/topology/body.h"

#include <stdlib.h>
#include <string.h>

void tl_world_set_fast_forward(tulle_world *world, bool on)
{
    world->fast_forwarding = on;
}

uint64_t tl_world_revision(const tulle_world *world)
{
    return world->last_revision;
}

void tl_world_exchange(tulle_world *world, tulle_world *other)
{
    tulle_world own = *world;
    *world = *other;
    *other = own;
    world->before_step = own.before_step;
    world->after_step = own.after_step;
    world->step_context = own.step_context;
}

/* The names of an object's sections, by enum quantity, while it is away. */
static const char *const away_names[] = {
    [QUANTITY_POSITION] = "away_position", [QUANTITY_VELOCITY] = "away_velocity"};

/* Of 3 doubles for each vertex. */
static size_t vectors_size(const struct object *object)
{
    return 3 * vertex_count_of(object) * sizeof(double);
}

static tulle_status store_object(const struct object *object, size_t index,
                                 struct section_writer *writer, tulle_error *error)
{
    const struct model_object *model = &object->model;
    for (size_t k = 0; k < COUNT_OF(away_names); k++)
        if (object->held[k])
            tl_section_put(writer, object->held[k], vectors_size(object), "state.%s.%zu",
                           away_names[k], index);
    /* A pin that is made during a run holds its vertices where the run has taken them. */
    if (model->pin_of)
        tl_section_put(writer, model->base, vectors_size(object), "state.pin_base.%zu", index);
    if (v3_length(object->wrench.force) + v3_length(object->wrench.torque) > 0)
        tl_section_put(writer, &object->wrench, sizeof object->wrench, "cache.wrench.%zu", index);
    if (model->is_cloth) {
        double velocity[6];
        v3_put(velocity, 0, model->frame_velocity.linear);
        v3_put(velocity, 1, model->frame_velocity.angular);
        tl_section_put(writer, velocity, sizeof velocity, "state.root_velocity.%zu", index);
        TRY(tl_store_weld(object, index, writer, error));
    }
    if (!object->was_cut)
        return TULLE_OK;
    size_t size = tl_snapshot_encode(object, NULL);
    unsigned char *bytes = malloc(size);
    if (!bytes)
        return OUT_OF_MEMORY(error);
    tl_snapshot_encode(object, bytes);
    tl_section_put(writer, bytes, size, "state.snapshot.%zu", index);
    free(bytes);
    return TULLE_OK;
}

tulle_status tl_world_store(tulle_world *world, struct section_writer *writer, tulle_error *error)
{
    for (size_t i = 0; i < world->contents.object_count; i++)
        TRY(store_object(&world->contents.objects[i], i, writer, error));
    TRY(tl_store_attachments(world, writer, error));
    TRY(tl_store_tools(world, writer, error));
    TRY(tl_store_blades(world, writer, error));
    TRY(tl_world_update_model(world, error));
    return tl_islands_store(world->islands, &world->model, writer, error);
}

#define SWAP(type, member)                                                                         \
    do {                                                                                           \
        type own = body->member;                                                                   \
        body->member = cut->member;                                                                \
        cut->member = own;                                                                         \
    } while (0)

static void swap_elements(struct object *body, struct object *cut)
{
    SWAP(struct raw_mesh, model.mesh);
    SWAP(const uint32_t *, model.tets);
    SWAP(int, model.tet_count);
    SWAP(const double *, model.creases);
    SWAP(const int32_t *, regions);
    SWAP(const uint8_t *, boundary_sides);
    SWAP(const uint8_t *, face_kinds);
    SWAP(const double *, corner_uvs);
    for (size_t id = 0; id < ATTRIBUTE_COUNT; id++) {
        const tulle_attribute *row = tulle_attribute_at(id);
        if (row->domain == TULLE_PER_VERTEX || !setting_is_list(&body->settings[id], row))
            continue;
        SWAP(struct attribute_setting, settings[id]);
    }
}

/* Applies all the stored cuts at once. New vertices inherit from their parents, and the elements
 * are replaced. */
static tulle_status take_topology(tulle_world *world, struct object *body, struct object *cut,
                                  tulle_error *error)
{
    size_t kept = vertex_count_of(body), added = vertex_count_of(cut) - kept;
    if (cut->owner != body->owner || cut->model.original_count != (int)kept)
        return REFUSE(error, "%s: the checkpoint holds another body in its place", body->label);
    TRY(tl_body_add_vertices(body, cut->model.vertex_parents, added, error));
    TRY(tl_exclusions_inherit(world, body->model.id, kept, cut->model.vertex_parents, added,
                              error));
    swap_elements(body, cut);
    body->was_cut = true;
    tl_object_revise(world, body);
    return TULLE_OK;
}

static tulle_status load_topology(tulle_world *world, struct object *body, struct section snapshot,
                                  double began, tulle_error *error)
{
    struct object cut = {.label = "a body of the checkpoint"}, before = tl_edit_begin(body);
    tulle_status status = tl_snapshot_decode(snapshot.data, snapshot.size, began, &cut, error);
    if (status == TULLE_OK)
        status = take_topology(world, body, &cut, error);
    tl_object_drop(&cut);
    return tl_edit_end(world, body, &before, status);
}

/* Finds an object's section of 3 finite doubles for each vertex. */
static tulle_status find_vectors(const struct sections *sections, const char *quantity,
                                 const struct object *object, size_t index, const double **numbers,
                                 tulle_error *error)
{
    char name[SECTION_NAME_BYTES];
    snprintf(name, sizeof name, "state.%s.%zu", quantity, index);
    struct section stored = tl_section_find(sections, "%s", name);
    if (!stored.data || stored.size != vectors_size(object))
        return REFUSE(error, "%s: its \"%s\", for %s, " SECTION_BAD_SIZE, sections->path, name,
                      object->label);
    *numbers = stored.data;
    for (size_t i = 0; i < 3 * vertex_count_of(object); i++)
        if (!isfinite((*numbers)[i]))
            return REFUSE_SECTION(sections, name, SECTION_BAD_VALUE, error);
    return TULLE_OK;
}

static tulle_status load_root_velocity(struct model_object *cloth, size_t index,
                                       const struct sections *sections, tulle_error *error)
{
    char name[SECTION_NAME_BYTES];
    snprintf(name, sizeof name, "state.root_velocity.%zu", index);
    double velocity[6] = {0};
    TRY(tl_section_copy_optional(sections, name, velocity, sizeof velocity, error));
    cloth->frame_velocity = (struct frame_velocity){v3_at(velocity, 0), v3_at(velocity, 1)};
    return TULLE_OK;
}

static tulle_status load_wrench(struct object *object, size_t index,
                                const struct sections *sections, tulle_error *error)
{
    char name[SECTION_NAME_BYTES];
    snprintf(name, sizeof name, "cache.wrench.%zu", index);
    return tl_section_copy_optional(sections, name, &object->wrench, sizeof object->wrench, error);
}

static tulle_status load_object(tulle_world *world, size_t index, const struct sections *sections,
                                double began, tulle_error *error)
{
    struct object *object = &world->contents.objects[index];
    struct section snapshot = tl_section_find(sections, "state.snapshot.%zu", index);
    const double *stored = NULL;
    if (snapshot.data)
        TRY(load_topology(world, object, snapshot, began, error));
    TRY(load_wrench(object, index, sections, error));
    if (object->model.pin_of) {
        TRY(find_vectors(sections, "pin_base", object, index, &stored, error));
        double *base = tl_object_edit_base(object, new_revision(world));
        if (!base)
            return OUT_OF_MEMORY(error);
        memcpy(base, stored, vectors_size(object));
    }
    if (object->model.is_cloth) {
        TRY(load_root_velocity(&object->model, index, sections, error));
        TRY(tl_load_weld(world, object, index, sections, error));
    }
    world->model_is_current = false;
    for (size_t k = 0; k < COUNT_OF(away_names) && object->held[k]; k++) {
        TRY(find_vectors(sections, away_names[k], object, index, &stored, error));
        const double *numbers = tl_shared_copy(stored, vectors_size(object), 1);
        if (!numbers)
            return OUT_OF_MEMORY(error);
        REPLACE_SHARED(object->held[k], numbers);
    }
    return TULLE_OK;
}

tulle_status tl_world_load(tulle_world *world, const struct sections *sections, double began,
                           tulle_error *error)
{
    for (size_t i = 0; i < world->contents.object_count; i++)
        TRY(load_object(world, i, sections, began, error));
    TRY(tl_load_attachments(world, sections, error));
    TRY(tl_load_tools(world, sections, error));
    TRY(tl_load_blades(world, sections, error));
    TRY(tl_world_update_model(world, error));
    return tl_islands_load(world->islands, &world->model, sections, error);
}
