/* Stepping and reading many worlds of one device together. */
#include "world/ensemble.h"

#include "base/check.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>
#include <tulle/query.h>

enum { MOST_MEMBERS = 1 << 20, STATE_NUMBERS = 6 };

struct calls {
    member_call *call;
    const void *context;
    tulle_outcome *outcomes;
};

static tulle_status check_member(tulle_world *const *worlds, size_t index, const char *noun,
                                 tulle_error *error)
{
    const tulle_world *world = worlds[index];
    if (!world)
        return REFUSE(error, "%s %zu is NULL", noun, index);
    if (world->is_listed)
        return REFUSE(error, "%s %zu is in the list twice", noun, index);
    if (world->stepping)
        return REFUSE(error, "%s %zu is in the middle of a step", noun, index);
    if (!tl_solver_is_beside(world->solver, worlds[0]->solver))
        return REFUSE(error, "%s %zu does not share a device with the first; make it with `beside`",
                      noun, index);
    return TULLE_OK;
}

static tulle_status check_members(tulle_world *const *worlds, size_t count, const char *noun,
                                  tulle_error *error)
{
    TRY(tl_check_count("the ensemble", "count", count, 0, MOST_MEMBERS, error));
    if (count > 0)
        REQUIRE(worlds, error);
    size_t checked = 0;
    tulle_status status = TULLE_OK;
    while (checked < count && (status = check_member(worlds, checked, noun, error)) == TULLE_OK)
        worlds[checked++]->is_listed = true;
    while (checked > 0)
        worlds[--checked]->is_listed = false;
    return status;
}

static void make_call(void *context, int index)
{
    const struct calls *calls = context;
    tulle_outcome *outcome = &calls->outcomes[index];
    outcome->error.message[0] = '\0';
    outcome->status = calls->call(calls->context, (size_t)index, &outcome->error);
}

tulle_status tl_fail_together(const tulle_outcome *failure, size_t count, tulle_outcome *outcomes,
                              tulle_error *error)
{
    for (size_t i = 0; outcomes && count <= MOST_MEMBERS && i < count; i++)
        outcomes[i] = *failure;
    return FAIL(error, failure->status, "%s", failure->error.message);
}

tulle_status tl_call_together(tulle_world *const *worlds, size_t count, const char *noun,
                              member_call *call, const void *context, tulle_outcome *outcomes,
                              tulle_error *error)
{
    tulle_outcome failure;
    failure.status = check_members(worlds, count, noun, &failure.error);
    if (failure.status != TULLE_OK)
        return tl_fail_together(&failure, count, outcomes, error);
    if (count == 0)
        return TULLE_OK;
    struct calls calls = {call, context, outcomes ? outcomes : calloc(count, sizeof *outcomes)};
    if (!calls.outcomes)
        return OUT_OF_MEMORY(error);
    tl_solver_run_together(worlds[0]->solver, (int)count, make_call, &calls);
    tulle_status status = TULLE_OK;
    for (size_t i = 0; status == TULLE_OK && i < count; i++)
        if (calls.outcomes[i].status != TULLE_OK)
            status = FAIL(error, calls.outcomes[i].status, "%s %zu: %s", noun, i,
                          calls.outcomes[i].error.message);
    if (!outcomes)
        free(calls.outcomes);
    return status;
}

struct stepping {
    tulle_world *const *worlds;
    double seconds;
};

static tulle_status step_member(const void *context, size_t index, tulle_error *error)
{
    const struct stepping *stepping = context;
    return tulle_world_step(stepping->worlds[index], stepping->seconds, error);
}

tulle_status tulle_ensemble_step(tulle_world *const *worlds, size_t count, double seconds,
                                 tulle_outcome *outcomes, tulle_error *error)
{
    return tl_call_together(worlds, count, "world", step_member,
                            &(struct stepping){worlds, seconds}, outcomes, error);
}

struct reading {
    tulle_world *const *worlds;
    size_t vertices;
    double *state;
};

/* `numbers` has room for one quantity of the whole row. */
static tulle_status read_row(tulle_world *world, double *numbers, double *row, tulle_error *error)
{
    for (size_t i = 0; i < world->contents.object_count; i++) {
        const struct object *body = &world->contents.objects[i];
        size_t count = is_body(&body->model) && !body->is_away ? vertex_count_of(body) : 0;
        for (size_t quantity = 0; count > 0 && quantity < 2; quantity++) {
            TRY(tl_world_read(world, body, quantity, 0, count, numbers, error));
            for (size_t v = 0; v < count; v++)
                v3_put(row, 2 * v + quantity, v3_at(numbers, v));
        }
        row += STATE_NUMBERS * count;
    }
    return TULLE_OK;
}

static tulle_status read_member(const void *context, size_t index, tulle_error *error)
{
    const struct reading *reading = context;
    tulle_world *world = reading->worlds[index];
    size_t needed = 0, size = STATE_NUMBERS * reading->vertices;
    TRY(tulle_world_count(world, TULLE_ON_CLOTH | TULLE_ON_SOFTBODY, NULL, &needed, NULL, error));
    if (needed > reading->vertices)
        return REFUSE(error, "its bodies have %zu vertices, but a row has room for %zu", needed,
                      reading->vertices);
    double *row = reading->state + index * size, *numbers = calloc(3 * needed + 1, sizeof *numbers);
    if (!numbers)
        return OUT_OF_MEMORY(error);
    memset(row, 0, size * sizeof *row);
    tulle_status status = read_row(world, numbers, row, error);
    free(numbers);
    return status;
}

tulle_status tulle_ensemble_get_state(tulle_world *const *worlds, size_t count, size_t vertices,
                                      double *state, tulle_error *error)
{
    REQUIRE(state, error);
    TRY(tl_check_count("the ensemble", "vertices", vertices, 0, INT32_MAX, error));
    struct reading reading = {.worlds = worlds, .vertices = vertices};
    reading.state = state;
    return tl_call_together(worlds, count, "world", read_member, &reading, NULL, error);
}
