/* Pre-roll (the "run-up"): steps with the clock stopped, before a shot's first frame. */
#include "base/check.h"
#include "world/attributes/attributes.h"
#include "world/character/skin.h"
#include "world/motion/motion.h"

static const double steps_a_second = 60;
static const double most_seconds = 600;

/* Simulates for `seconds`, while the queued poses advance from the fraction `from` to their end. */
static tulle_status run(tulle_world *world, double seconds, double from, tulle_error *error)
{
    int steps = (int)ceil(seconds * steps_a_second - 1e-6);
    for (int step = 0; step < steps && !world->fast_forwarding; step++) {
        TRY(tl_world_update_model(world, error));
        world->model.run_up = (struct run_up){true, from + (1 - from) * step / steps,
                                              from + (1 - from) * (step + 1) / steps};
        TRY(tl_islands_step(world->islands, &world->model, 1 / steps_a_second, error));
        TRY(tl_read_tools(world, error));
        tl_record_root_velocities(world, 1 / steps_a_second);
    }
    return TULLE_OK;
}

static tulle_status run_up(tulle_world *world, double blend, double settle, tulle_error *error)
{
    /* A blend of 0 still takes one step, so that colliders move through the poses and do not
     * teleport. */
    TRY(run(world, fmax(blend, 1 / steps_a_second), 0, error));
    tl_world_finish_targets(world);
    return run(world, settle, 1, error);
}

tulle_status tulle_world_run_up(tulle_world *world, double blend, double settle, tulle_error *error)
{
    REQUIRE(world, error);
    const char *label = world->contents.whole.label;
    TRY(tl_check_number(label, "the blend's length in seconds", blend, 0, most_seconds, error));
    TRY(tl_check_number(label, "the run-up's length in seconds", settle, 0, most_seconds, error));
    TRY(tl_world_evaluate_keys(world, error));
    tulle_state *before = NULL;
    TRY(tulle_state_save(world, &before, error));
    tulle_status status = run_up(world, blend, settle, error);
    world->model.run_up.is_on = false;
    if (status != TULLE_OK)
        (void)tulle_state_restore(world, before, NULL); /* the first failure is the one to report */
    tulle_state_destroy(before);
    return status;
}
