/* The islands' life, and passing calls on to the solvers that they concern. */
#include "solver/islands/internal.h"
#include "solver/sensors/sensors.h"
#include "solver/tools/tools.h"

#include <stdlib.h>

tulle_status tl_islands_create(struct solver *first, struct islands **islands, tulle_error *error)
{
    struct islands *made = calloc(1, sizeof *made);
    struct host_island *list = calloc(1, sizeof *list);
    if (!made || !list) {
        free(made);
        free(list);
        return OUT_OF_MEMORY(error);
    }
    list->solver = first;
    made->list = list;
    made->count = 1;
    *islands = made;
    return TULLE_OK;
}

/* Leaves the first island, with no members. */
static void drop_members(struct islands *islands)
{
    for (int k = 0; k < islands->count; k++) {
        if (k > 0)
            tl_island_solver_destroy(islands->list[k].solver);
        tl_island_free(&islands->list[k]);
    }
    islands->list[0] = (struct host_island){.solver = first_solver(islands)};
    islands->count = 1;
    islands->object_count = 0;
}

void tl_islands_destroy(struct islands *islands)
{
    if (!islands)
        return;
    drop_members(islands);
    free(islands->list);
    free(islands->objects);
    free(islands);
}

void tl_islands_forget(struct islands *islands)
{
    drop_members(islands);
    tl_solver_forget(first_solver(islands));
    islands->has_stepped = false;
}

/* A copy, since the first solver gets another slice when its members change. */
const tulle_work_sizes *tl_islands_sizes(struct islands *islands)
{
    islands->sizes = first_solver(islands)->backend->sizes;
    return &islands->sizes;
}

tulle_step_stats *tl_islands_stats(struct islands *islands)
{
    return &islands->stats;
}

tulle_status tl_islands_sense(struct islands *islands, struct reaction *sums, tulle_error *error)
{
    for (int k = 0; k < islands->count; k++) {
        const struct host_island *island = &islands->list[k];
        if (island->was_stepped)
            TRY(tl_add_sensed_wrenches(island->solver, island->members.objects, sums, error));
    }
    return TULLE_OK;
}

tulle_status tl_islands_read_outcomes(struct islands *islands, const struct model *model,
                                      struct point_outcome *outcomes, tulle_error *error)
{
    for (int k = 0; k < islands->count; k++) {
        struct host_island *island = &islands->list[k];
        const struct model *view = NULL;
        if (!island->was_stepped)
            continue;
        TRY(tl_island_model(islands, island, model, &view, error));
        TRY(tl_read_outcomes(island->solver, view, outcomes, error));
    }
    return TULLE_OK;
}

int tl_islands_substeps(const struct islands *islands, int object)
{
    return (int)islands->list[islands->objects[object].home].solver->stats.substeps;
}

tulle_status tl_islands_find(struct islands *islands, const struct model *model, int object,
                             struct placement *placement, tulle_error *error)
{
    TRY(tl_follow_objects(islands, model, error));
    struct host_island *home = &islands->list[islands->objects[object].home];
    *placement = (struct placement){home->solver, NULL, tl_member_index(home->members, object),
                                    home->was_stepped};
    return tl_island_model(islands, home, model, &placement->model, error);
}

typedef tulle_status solver_call(struct solver *, const struct model *, tulle_error *);

static tulle_status call_each(struct islands *islands, const struct model *model, solver_call *call,
                              tulle_error *error)
{
    TRY(tl_follow_objects(islands, model, error));
    for (int k = 0; k < islands->count; k++) {
        const struct model *view = NULL;
        TRY(tl_island_model(islands, &islands->list[k], model, &view, error));
        TRY(call(islands->list[k].solver, view, error));
    }
    return TULLE_OK;
}

tulle_status tl_islands_pack(struct islands *islands, const struct model *model, tulle_error *error)
{
    return call_each(islands, model, tl_solver_pack, error);
}

tulle_status tl_islands_recentre(struct islands *islands, const struct model *model,
                                 tulle_error *error)
{
    TRY(tl_follow_objects(islands, model, error));
    islands->clock = (struct parting_clock){0}; /* some of an island may have been moved far */
    return call_each(islands, model, tl_solver_recentre, error);
}

/* Only before the first step are the islands found here, since only then does the next step's
 * choice not depend on this one. */
tulle_status tl_islands_prepare(struct islands *islands, const struct model *model, double seconds,
                                tulle_error *error)
{
    TRY(tl_follow_objects(islands, model, error));
    if (!islands->has_stepped)
        TRY(tl_find_islands(islands, model, seconds, error));
    return call_each(islands, model, tl_solver_prepare, error);
}

tulle_status tl_islands_read(struct islands *islands, const struct model *model, int object,
                             enum quantity quantity, size_t first, size_t count, double *numbers,
                             tulle_error *error)
{
    struct placement at;
    TRY(tl_islands_find(islands, model, object, &at, error));
    return tl_solver_read(at.solver, at.model, at.object, quantity, first, count, numbers, error);
}

tulle_status tl_islands_write(struct islands *islands, const struct model *model, int object,
                              enum quantity quantity, size_t first, size_t count,
                              const double *numbers, tulle_error *error)
{
    TRY(tl_follow_objects(islands, model, error));
    islands->objects[object].is_measured = false;
    for (struct host_island *island = islands->list; island < islands->list + islands->count;
         island++) {
        int own = tl_member_index(island->members, object);
        if (own < 0)
            continue;
        const struct model *view = NULL;
        TRY(tl_island_model(islands, island, model, &view, error));
        TRY(tl_solver_write(island->solver, view, own, quantity, first, count, numbers, error));
        tl_wake(&island->rest);
    }
    return TULLE_OK;
}
