/* The blades' strokes in a checkpoint. The blades themselves come back with the calls that made and
 * moved them. docs/internals/layouts.md has the records. */
#include "base/check.h"
#include "world/persist/checkpoint.h"
#include "world/shared.h"
#include "world/world.h"

#include <string.h>

struct stroke_head {
    double cell, travelled, slip;
    v3 heading, course;
    struct affine pose;
};

/* What a stroke needs of its last step's contacts. */
struct stored_contact {
    uint32_t vertex, is_flat;
    v3 normal;
    double depth, limit;
};

/* The sections of one blade's stroke in one object. */
struct stroke_sections {
    const struct sections *sections;
    size_t blade, object;
    char name[SECTION_NAME_BYTES]; /* of the last that was looked for */
    tulle_error *error;
};

#define STROKE_SECTION "state.stroke.%zu.%zu.%s"

static tulle_status store_stroke(const struct blade *blade, const struct stroke *stroke,
                                 size_t index, size_t object, struct section_writer *writer,
                                 tulle_error *error)
{
    struct pool pool = {0};
    struct stored_contact *contacts = TAKE(&pool, struct stored_contact, stroke->contact_count);
    if (!contacts)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < stroke->contact_count; i++) {
        const struct blade_contact *own = stroke->contacts + i;
        contacts[i] =
            (struct stored_contact){own->vertex, own->is_flat, own->normal, own->depth, own->limit};
    }
    const struct stroke_head head = {stroke->cell,    stroke->travelled, stroke->slip,
                                     stroke->heading, stroke->course,    stroke->pose};
    const struct {
        const char *name;
        const void *data;
        size_t size;
    } parts[] = {
        {"head", &head, sizeof head},
        {"moved", stroke->moved, stroke->moved_count * sizeof(v3)},
        {"marks", stroke->marks, stroke->mark_count * sizeof *stroke->marks},
        {"normals", stroke->normals, stroke->normals ? blade->point_count * sizeof(v3) : 0},
        {"contacts", contacts, stroke->contact_count * sizeof *contacts}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].size > 0)
            tl_section_put(writer, parts[i].data, parts[i].size, STROKE_SECTION, index, object,
                           parts[i].name);
    tl_pool_free(&pool);
    return TULLE_OK;
}

tulle_status tl_store_blades(const tulle_world *world, struct section_writer *writer,
                             tulle_error *error)
{
    const struct contents *contents = &world->contents;
    for (size_t i = 0; i < contents->blades.count; i++) {
        const struct blade *blade = contents->blades.list + i;
        tl_section_put(writer, &blade->wrench, sizeof blade->wrench, "cache.blade_wrench.%zu", i);
        for (size_t k = 0; k < blade->stroke_count; k++) {
            const struct object *body = tl_object_with_id(contents, blade->strokes[k].body);
            if (body)
                TRY(store_stroke(blade, blade->strokes + k, i, (size_t)(body - contents->objects),
                                 writer, error));
        }
    }
    return TULLE_OK;
}

static bool are_bounded(const void *doubles, size_t size)
{
    for (size_t i = 0; i < size / sizeof(double); i++)
        if (!(fabs(((const double *)doubles)[i]) <= 1e30))
            return false;
    return true;
}

static tulle_status check_values(struct stroke_sections *from, bool are_valid)
{
    return are_valid ? TULLE_OK
                     : REFUSE_SECTION(from->sections, from->name, SECTION_BAD_VALUE, from->error);
}

/* Finds a list of from `least` to `most` records. One that is absent is empty. */
static tulle_status find_part(struct stroke_sections *from, const char *part, size_t size,
                              size_t least, size_t most, struct section *found)
{
    snprintf(from->name, sizeof from->name, STROKE_SECTION, from->blade, from->object, part);
    *found = tl_section_find(from->sections, "%s", from->name);
    if (found->data &&
        (found->size % size || found->size / size < least || found->size / size > most))
        return REFUSE_SECTION(from->sections, from->name, SECTION_BAD_SIZE, from->error);
    return TULLE_OK;
}

static tulle_status copy_part(struct stroke_sections *from, struct section part, const void **block)
{
    *block = part.data ? tl_shared_copy(part.data, part.size, 1) : NULL;
    return part.data && !*block ? OUT_OF_MEMORY(from->error) : TULLE_OK;
}

static tulle_status load_vectors(struct stroke_sections *from, const struct blade *blade,
                                 const struct object *body, struct stroke *stroke)
{
    struct section part;
    const void *block = NULL;
    TRY(find_part(from, "moved", sizeof(v3), (size_t)body->model.original_count,
                  vertex_count_of(body), &part));
    TRY(check_values(from, are_bounded(part.data, part.size)));
    TRY(copy_part(from, part, &block));
    stroke->moved = block;
    stroke->moved_count = part.size / sizeof(v3);

    TRY(find_part(from, "normals", sizeof(v3), blade->point_count, blade->point_count, &part));
    TRY(check_values(from, are_bounded(part.data, part.size)));
    TRY(copy_part(from, part, &block));
    stroke->normals = block;
    return TULLE_OK;
}

static tulle_status load_marks(struct stroke_sections *from, const struct object *body,
                               struct stroke *stroke)
{
    struct section part;
    const void *block = NULL;
    TRY(find_part(from, "marks", sizeof *stroke->marks, 1, vertex_count_of(body), &part));
    const struct sweep_mark *marks = part.data;
    for (size_t v = 0; v < part.size / sizeof *marks; v++)
        TRY(check_values(from, marks[v].distance >= 0 && marks[v].distance <= CUT_MAX_COORDINATE &&
                                   fabs((double)marks[v].height) <= CUT_MAX_COORDINATE &&
                                   (marks[v].flags & ~MARK_KEPT) == 0));
    TRY(copy_part(from, part, &block));
    stroke->marks = block;
    stroke->mark_count = part.size / sizeof *marks;
    return TULLE_OK;
}

static tulle_status load_contacts(struct stroke_sections *from, const struct object *body,
                                  struct stroke *stroke)
{
    struct section part;
    TRY(find_part(from, "contacts", sizeof(struct stored_contact), 1, 2 * vertex_count_of(body),
                  &part));
    const struct stored_contact *stored = part.data;
    size_t count = part.size / sizeof *stored;
    struct blade_contact *contacts = tl_shared_new(count, sizeof *contacts);
    if (!contacts)
        return OUT_OF_MEMORY(from->error);
    stroke->contacts = contacts;
    stroke->contact_count = count;
    for (size_t i = 0; i < count; i++) {
        const struct stored_contact *own = stored + i;
        const double numbers[] = {own->normal.x, own->normal.y, own->normal.z, own->depth,
                                  own->limit};
        TRY(check_values(from, are_bounded(numbers, sizeof numbers) && own->limit >= 0));
        contacts[i] = (struct blade_contact){.vertex = own->vertex,
                                             .is_flat = own->is_flat,
                                             .normal = own->normal,
                                             .depth = own->depth,
                                             .limit = own->limit};
    }
    return TULLE_OK;
}

static tulle_status load_stroke(struct stroke_sections *from, struct blade *blade,
                                const struct object *body)
{
    struct section part;
    struct stroke_head head;
    TRY(find_part(from, "head", sizeof head, 1, 1, &part));
    if (!part.data)
        return TULLE_OK;
    memcpy(&head, part.data, sizeof head);
    TRY(check_values(from, are_bounded(&head, sizeof head) && head.cell >= LEAST_METRES &&
                               head.cell <= MOST_METRES));
    struct stroke *stroke = tl_add_stroke(blade, body->model.id);
    if (!stroke)
        return OUT_OF_MEMORY(from->error);
    *stroke = (struct stroke){.body = stroke->body,
                              .cell = head.cell,
                              .pose = head.pose,
                              .heading = head.heading,
                              .course = head.course,
                              .travelled = head.travelled,
                              .slip = head.slip};
    TRY(load_vectors(from, blade, body, stroke));
    TRY(load_marks(from, body, stroke));
    return load_contacts(from, body, stroke);
}

tulle_status tl_load_blades(tulle_world *world, const struct sections *sections, tulle_error *error)
{
    struct contents *contents = &world->contents;
    struct stroke_sections from = {.sections = sections, .error = error};
    for (; from.blade < contents->blades.count; from.blade++) {
        struct blade *blade = contents->blades.list + from.blade;
        tl_end_strokes(blade);
        snprintf(from.name, sizeof from.name, "cache.blade_wrench.%zu", from.blade);
        TRY(tl_section_copy_optional(sections, from.name, &blade->wrench, sizeof blade->wrench,
                                     error));
        for (from.object = 0; from.object < contents->object_count; from.object++)
            TRY(load_stroke(&from, blade, contents->objects + from.object));
    }
    return TULLE_OK;
}
