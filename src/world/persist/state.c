/* Saving and restoring a world in memory. A state shares the world's blocks, so most of its cost is
 * the copy of the solver's arrays. */
#include "base/check.h"
#include "world/shared.h"
#include "world/topology/body.h"
#include "world/world.h"

#include <stdlib.h>

struct tulle_state {
    const void *identity; /* of the world that saved it */
    struct contents contents;
    struct islands_state *islands;
};

tulle_status tulle_state_save(tulle_world *world, tulle_state **state, tulle_error *error)
{
    REQUIRE(state, error);
    *state = NULL;
    REQUIRE(world, error);
    TRY(tl_world_update_model(world, error));
    tulle_state *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    struct islands_state *islands = NULL;
    tulle_status status = tl_contents_copy(&world->contents, &made->contents, error);
    if (status == TULLE_OK)
        status = tl_islands_save(world->islands, &world->model, &islands, error);
    if (status != TULLE_OK) {
        tulle_state_destroy(made);
        return status;
    }
    tl_shared_keep(world->identity);
    made->identity = world->identity;
    made->islands = islands;
    *state = made;
    return TULLE_OK;
}

static void swap_contents(tulle_world *world, struct contents *other)
{
    struct contents held = world->contents;
    world->contents = *other;
    world->model_is_current = false;
    *other = held;
}

tulle_status tulle_state_restore(tulle_world *world, const tulle_state *state, tulle_error *error)
{
    REQUIRE(world, error);
    REQUIRE(state, error);
    if (state->identity != world->identity)
        return REFUSE(error, "the state was saved by another world");
    struct contents spare;
    TRY(tl_contents_copy(&state->contents, &spare, error));
    swap_contents(world, &spare);
    tulle_status status = tl_world_update_model(world, error);
    if (status == TULLE_OK)
        status = tl_islands_restore(world->islands, &world->model, state->islands, error);
    if (status != TULLE_OK)
        swap_contents(world, &spare);
    tl_contents_free(&spare);
    tl_world_prune_surfaces(world);
    return status;
}

void tulle_state_destroy(tulle_state *state)
{
    if (!state)
        return;
    tl_islands_state_destroy(state->islands);
    tl_contents_free(&state->contents);
    tl_shared_drop(state->identity);
    free(state);
}
