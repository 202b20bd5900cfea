/* The grasps and sutures of a checkpoint. Fast-forwarding makes the same tools again, and the
 * stored points then replace theirs. */
#include "base/check.h"
#include "world/shared.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

enum { WEIGHTS = 0, OFFSET = 4, LENGTH = 7, TENSION, SLIP_SPEED, STIFFNESS, POINT_NUMBERS };

/* One point in the file. It must not change. */
struct point_record {
    uint32_t body, corners[4], unused; /* `body` is its place in the world */
    double numbers[POINT_NUMBERS];
};

static tulle_status store_points(const tulle_world *world, const struct tool *tool,
                                 struct point_record *records, tulle_error *error)
{
    for (size_t i = 0; i < tool->count; i++) {
        const struct held_point *point = &tool->points[i];
        struct object *body = NULL;
        TRY(tl_find_object(world, point->body, &body, error));
        records[i] = (struct point_record){.body = (uint32_t)(body - world->contents.objects),
                                           .numbers = {[LENGTH] = point->span.length,
                                                       [TENSION] = point->span.tension,
                                                       [SLIP_SPEED] = point->span.slip_speed,
                                                       [STIFFNESS] = tool->model.stiffness}};
        memcpy(records[i].corners, point->material.corners, sizeof records[i].corners);
        memcpy(records[i].numbers, point->material.weights, sizeof point->material.weights);
        v3_put(records[i].numbers + OFFSET, 0, point->offset);
    }
    return TULLE_OK;
}

tulle_status tl_store_tools(const tulle_world *world, struct section_writer *writer,
                            tulle_error *error)
{
    for (size_t t = 0; t < world->contents.tools.count; t++) {
        const struct tool *tool = &world->contents.tools.list[t];
        struct point_record *records = calloc(tool->count + 1, sizeof *records);
        tulle_status status =
            records ? store_points(world, tool, records, error) : OUT_OF_MEMORY(error);
        if (status == TULLE_OK)
            tl_section_put(writer, records, tool->count * sizeof *records, "state.tool.%zu",
                           tool->tag - 1);
        free(records);
        TRY(status);
        tl_section_put(writer, &tool->reaction, sizeof tool->reaction, "cache.tool_wrench.%zu",
                       tool->tag - 1);
    }
    return TULLE_OK;
}

static bool is_sound(const struct contents *contents, const struct point_record *record)
{
    if (record->body >= contents->object_count || !is_body(&contents->objects[record->body].model))
        return false;
    const double *numbers = record->numbers;
    bool fits = numbers[STIFFNESS] > 0 && numbers[TENSION] >= 0 &&
                fabs(numbers[0] + numbers[1] + numbers[2] + numbers[3] - 1) < 1e-6;
    for (int k = 0; k < 4; k++)
        fits &= record->corners[k] < vertex_count_of(&contents->objects[record->body]);
    for (int k = 0; k < POINT_NUMBERS; k++)
        fits &= isfinite(numbers[k]) != 0;
    return fits;
}

static tulle_status load_points(tulle_world *world, struct tool *tool,
                                const struct sections *sections, const char *name,
                                tulle_error *error)
{
    struct section stored = tl_section_find(sections, "%s", name);
    const struct point_record *records = stored.data;
    size_t count = stored.size / sizeof *records;
    if (!records || stored.size % sizeof *records != 0 ||
        count > (tool->model.is_suture ? (size_t)TULLE_MAX_BITES : (size_t)MOST_ELEMENTS))
        return REFUSE_SECTION(sections, name, SECTION_BAD_SIZE, error);
    for (size_t i = 0; i < count; i++)
        if (!is_sound(&world->contents, &records[i]))
            return REFUSE_SECTION(sections, name, SECTION_BAD_VALUE, error);
    struct held_point *points = tl_shared_new(count, sizeof *points);
    if (!points)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        const double *numbers = records[i].numbers;
        points[i] =
            (struct held_point){.body = world->contents.objects[records[i].body].handle,
                                .offset = v3_at(numbers + OFFSET, 0),
                                .span = {numbers[LENGTH], numbers[TENSION], numbers[SLIP_SPEED]}};
        memcpy(points[i].material.corners, records[i].corners, sizeof records[i].corners);
        memcpy(points[i].material.weights, numbers, sizeof points[i].material.weights);
        tool->model.stiffness = numbers[STIFFNESS];
    }
    REPLACE_SHARED(tool->points, points);
    tool->count = count;
    world->contents.tools.revision = new_revision(world);
    return TULLE_OK;
}

tulle_status tl_load_tools(tulle_world *world, const struct sections *sections, tulle_error *error)
{
    for (size_t t = 0; t < world->contents.tools.count; t++) {
        struct tool *tool = &world->contents.tools.list[t];
        char name[SECTION_NAME_BYTES];
        snprintf(name, sizeof name, "state.tool.%zu", tool->tag - 1);
        TRY(load_points(world, tool, sections, name, error));
        snprintf(name, sizeof name, "cache.tool_wrench.%zu", tool->tag - 1);
        TRY(tl_section_copy_optional(sections, name, &tool->reaction, sizeof tool->reaction,
                                     error));
    }
    return TULLE_OK;
}
