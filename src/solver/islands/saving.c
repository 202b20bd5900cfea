/* Saving the islands in memory, and restoring them. */
#include "solver/islands/internal.h"

#include <stdlib.h>
#include <string.h>

struct saved_island {
    struct solver_state *solver;
    struct rest rest;
    tulle_step_stats stats; /* a sleeping island goes on reporting them */
};

struct islands_state {
    struct pool pool;
    struct partition partition;
    struct saved_island *list;
    struct parting_clock clock;
    bool has_stepped;
};

static tulle_status save(struct islands *islands, const struct model *model,
                         struct islands_state *state, tulle_error *error)
{
    TRY(tl_follow_objects(islands, model, error));
    state->list = TAKE(&state->pool, struct saved_island, islands->count);
    state->partition.list = TAKE(&state->pool, struct members, islands->count);
    if (!state->list || !state->partition.list)
        return OUT_OF_MEMORY(error);
    state->partition.count = islands->count;
    state->clock = islands->clock;
    state->has_stepped = islands->has_stepped;
    for (int k = 0; k < islands->count; k++) {
        struct host_island *island = &islands->list[k];
        struct members members = {TAKE(&state->pool, int, island->members.count),
                                  island->members.count};
        if (!members.objects)
            return OUT_OF_MEMORY(error);
        for (int i = 0; i < members.count; i++)
            members.objects[i] = island->members.objects[i];
        state->partition.list[k] = members;
        state->list[k].stats = island->solver->stats;
        const struct model *view = NULL;
        TRY(tl_island_model(islands, island, model, &view, error));
        TRY(tl_solver_save(island->solver, view, &state->list[k].solver, error));
        TRY(tl_rest_copy(&island->rest, &state->list[k].rest, error));
    }
    return TULLE_OK;
}

tulle_status tl_islands_save(struct islands *islands, const struct model *model,
                             struct islands_state **state, tulle_error *error)
{
    struct islands_state *made = calloc(1, sizeof *made);
    tulle_status status = made ? save(islands, model, made, error) : OUT_OF_MEMORY(error);
    if (status == TULLE_OK)
        *state = made;
    else
        tl_islands_state_destroy(made);
    return status;
}

static tulle_status restore(const struct islands *islands, const struct model *model,
                            const struct islands_state *state, struct regrouping *regrouping,
                            tulle_error *error)
{
    TRY(tl_begin_afresh(islands, model, state->partition, regrouping, error));
    for (int k = 0; k < regrouping->count; k++) {
        struct host_island *island = &regrouping->list[k];
        const struct model *view = NULL;
        TRY(tl_island_model(islands, island, model, &view, error));
        TRY(tl_rest_copy(&state->list[k].rest, &island->rest, error));
        TRY(tl_solver_restore(island->solver, view, state->list[k].solver, error));
        island->solver->stats = state->list[k].stats;
    }
    return TULLE_OK;
}

tulle_status tl_islands_restore(struct islands *islands, const struct model *model,
                                const struct islands_state *state, tulle_error *error)
{
    struct regrouping regrouping = {0};
    tulle_status status = restore(islands, model, state, &regrouping, error);
    TRY(tl_end_regrouping(islands, &regrouping, status));
    islands->clock = state->clock;
    islands->has_stepped = state->has_stepped;
    return TULLE_OK;
}

void tl_islands_state_destroy(struct islands_state *state)
{
    if (!state)
        return;
    for (int k = 0; k < state->partition.count; k++) {
        tl_solver_state_destroy(state->list[k].solver);
        tl_wake(&state->list[k].rest);
    }
    tl_pool_free(&state->pool);
    free(state);
}
