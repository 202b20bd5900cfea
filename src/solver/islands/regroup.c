/* Replaces the islands by others. An island whose members stay the same keeps its solver. Any other
 * gets a new one, which takes its members' state and topologies from the old. */
#include "solver/buffer/relayout.h"
#include "solver/islands/inputs.h"
#include "solver/islands/internal.h"

#include <stdlib.h>
#include <string.h>

void tl_island_free(struct host_island *island)
{
    free(island->members.objects);
    tl_wake(&island->rest);
    tl_pool_free(&island->view_pool);
}

void tl_island_solver_destroy(struct solver *solver)
{
    if (solver)
        solver->validator = NULL;
    tl_solver_destroy(solver);
}

static int compare_ranges(const void *one, const void *other)
{
    uint64_t a = ((const struct object_range *)one)->topology->id,
             b = ((const struct object_range *)other)->topology->id;
    return (a > b) - (a < b);
}

/* A layout in name only, which offers the topologies of all the present islands. */
static tulle_status list_topologies(const struct islands *islands, struct pool *pool,
                                    struct layout *lender, tulle_error *error)
{
    size_t count = 0;
    for (int k = 0; k < islands->count; k++)
        count += (size_t)islands->list[k].solver->layout.count;
    *lender = (struct layout){.ranges = TAKE(pool, struct object_range, count)};
    if (!lender->ranges)
        return OUT_OF_MEMORY(error);
    for (int k = 0; k < islands->count; k++) {
        const struct layout *layout = &islands->list[k].solver->layout;
        for (int i = 0; i < layout->count; i++)
            lender->ranges[lender->count++].topology = layout->ranges[i].topology;
    }
    qsort(lender->ranges, count, sizeof *lender->ranges, compare_ranges);
    return TULLE_OK;
}

static tulle_status make_island(const struct islands *islands, const struct model *model,
                                struct members members, struct host_island *island,
                                const struct model **view, tulle_error *error)
{
    island->members =
        (struct members){calloc((size_t)members.count + 1, sizeof(int)), members.count};
    if (!island->members.objects)
        return OUT_OF_MEMORY(error);
    memcpy(island->members.objects, members.objects, members.count * sizeof(int));
    if (!island->solver)
        TRY(tl_solver_create_beside(first_solver(islands), &island->solver, error));
    return tl_island_model(islands, island, model, view, error);
}

static tulle_status open_regrouping(const struct islands *islands, struct partition partition,
                                    struct regrouping *regrouping, struct pool *pool,
                                    struct layout *lender, tulle_error *error)
{
    *regrouping = (struct regrouping){.list = calloc(partition.count, sizeof *regrouping->list)};
    if (!regrouping->list)
        return OUT_OF_MEMORY(error);
    regrouping->count = partition.count;
    return list_topologies(islands, pool, lender, error);
}

static tulle_status make_afresh(const struct islands *islands, const struct model *model,
                                struct partition partition, struct regrouping *regrouping,
                                struct pool *pool, tulle_error *error)
{
    struct layout lender;
    TRY(open_regrouping(islands, partition, regrouping, pool, &lender, error));
    regrouping->objects = tl_track_objects(model);
    regrouping->object_count = model->object_count;
    if (!regrouping->objects)
        return OUT_OF_MEMORY(error);
    for (int k = 0; k < partition.count; k++) {
        struct host_island *island = &regrouping->list[k];
        const struct model *view = NULL;
        bool is_kept = islands->count == 1 && partition.count == 1;
        island->solver = is_kept ? first_solver(islands) : NULL;
        TRY(make_island(islands, model, partition.list[k], island, &view, error));
        if (!is_kept)
            TRY(tl_inherit(island->solver, view, &lender, NULL, 0, error));
    }
    return TULLE_OK;
}

tulle_status tl_begin_afresh(const struct islands *islands, const struct model *model,
                             struct partition partition, struct regrouping *regrouping,
                             tulle_error *error)
{
    struct pool pool = {0};
    tulle_status status = make_afresh(islands, model, partition, regrouping, &pool, error);
    tl_pool_free(&pool);
    return status;
}

/* The present island that has just these members, and may be the kth; or NULL. */
static struct host_island *island_with(const struct islands *islands, struct members members, int k)
{
    for (int i = 0; k > 0 && i < members.count; i++) {
        int home = islands->objects[members.objects[i]].home;
        if (home > 0 && tl_same_members(islands->list[home].members, members))
            return &islands->list[home];
    }
    return k == 0 && tl_same_members(islands->list->members, members) ? islands->list : NULL;
}

bool tl_has_partition(const struct islands *islands, struct partition partition)
{
    bool same = islands->count == partition.count;
    for (int k = 0; same && k < partition.count; k++)
        same = tl_same_members(islands->list[k].members, partition.list[k]);
    return same;
}

/* The world holds the first solver's address, so the new one moves there. */
static void move_first_solver(struct solver *first, struct host_island *island)
{
    struct solver made = *island->solver;
    *island->solver = *first;
    *first = made;
    tl_solver_share_diagnostics(island->solver, first);
    tl_island_solver_destroy(island->solver);
    island->solver = first;
}

static void replace_islands(struct islands *islands, struct regrouping *regrouping)
{
    struct solver *first = first_solver(islands);
    for (int k = 0; k < regrouping->count; k++) {
        struct host_island *island = &regrouping->list[k], *same = island->stands_for;
        if (same) {
            *island = *same;
            *same = (struct host_island){0};
        }
    }
    if (regrouping->list[0].solver && regrouping->list[0].solver != first)
        move_first_solver(first, regrouping->list);
    islands->list[0].solver = NULL;
    struct regrouping old = {.list = islands->list, .count = islands->count};
    islands->list = regrouping->list;
    islands->count = regrouping->count;
    if (regrouping->objects) {
        old.objects = islands->objects;
        islands->objects = regrouping->objects;
        islands->object_count = regrouping->object_count;
    }
    *regrouping = old;
    tl_find_homes(islands);
}

tulle_status tl_end_regrouping(struct islands *islands, struct regrouping *regrouping,
                               tulle_status status)
{
    if (status == TULLE_OK)
        replace_islands(islands, regrouping);
    for (int k = 0; k < regrouping->count; k++) {
        if (regrouping->list[k].solver != first_solver(islands))
            tl_island_solver_destroy(regrouping->list[k].solver);
        tl_island_free(&regrouping->list[k]);
    }
    free(regrouping->list);
    free(regrouping->objects);
    return status;
}

/* Lists the solvers that hold these members' state: the first island's, if it is among them, and
 * then the others. A still collider has no state. Returns their count. */
static int list_sources(const struct islands *islands, const struct model *model,
                        struct members members, bool *is_source, struct solver **sources)
{
    memset(is_source, 0, islands->count * sizeof *is_source);
    for (int i = 0; i < members.count; i++) {
        const struct model_object *object = model->objects[members.objects[i]];
        is_source[islands->objects[members.objects[i]].home] |=
            is_body(object) || (tl_can_move(object) && object->mesh.triangle_count > 0);
    }
    int count = 0;
    for (int k = 0; k < islands->count; k++)
        if (is_source[k])
            sources[count++] = islands->list[k].solver;
    return count;
}

/* The particles of a source's bodies that go to this model. */
static int particles_from(const struct solver *source, const struct model *model)
{
    int particles = 0;
    for (int i = 0; i < model->object_count; i++) {
        const struct object_range *range = tl_layout_find(&source->layout, model->objects[i]->id);
        particles += range ? range->count[DOMAIN_BODY_PARTICLES] : 0;
    }
    return particles;
}

static int grown_capacity(int capacity, double more)
{
    return whole_blocks((int)fmin(capacity + ceil(more), MOST_PAIRS));
}

/* The joined bodies take the shortest step that any needed, and their share of its lists. */
static void join_controller(struct controller *joined, const struct controller *own, double share)
{
    joined->rate = fmax(joined->rate, own->rate);
    joined->implicit_rate = fmax(joined->implicit_rate, own->implicit_rate);
    joined->contact_time = fmax(joined->contact_time, own->contact_time);
    joined->spread = fmax(joined->spread, own->spread + v3_distance(own->drift, joined->drift));
    joined->has_pinches |= own->has_pinches;
    joined->was_implicit &= own->was_implicit;
    joined->pair_capacity = grown_capacity(joined->pair_capacity, share * own->pair_capacity);
    joined->cluster_pair_capacity =
        grown_capacity(joined->cluster_pair_capacity, share * own->cluster_pair_capacity);
}

/* The origin, and the rest of the controller, are those of the source that gives most. */
static tulle_status inherit(struct solver *solver, const struct model *model, struct layout lender,
                            struct solver *const *sources, int count, tulle_error *error)
{
    struct controller *controller = &solver->controller;
    for (int k = 0, most = 0; k < count; k++) {
        int particles = particles_from(sources[k], model);
        if (particles <= most)
            continue;
        most = particles;
        lender.origin = sources[k]->layout.origin;
        *controller = sources[k]->controller;
    }
    controller->pair_capacity = controller->cluster_pair_capacity = 0;
    for (int k = 0; k < count; k++) {
        double particles = particles_from(sources[k], model);
        if (particles > 0)
            join_controller(controller, &sources[k]->controller,
                            particles / sources[k]->extents[DOMAIN_BODY_PARTICLES]);
    }
    TRY(tl_inherit(solver, model, &lender, sources, count, error));
    /* The contact cache shares its room with the pair list. */
    if (controller->pair_capacity < solver->extents[DOMAIN_CACHED_CONTACTS])
        controller->pair_capacity = grown_capacity(0, solver->extents[DOMAIN_CACHED_CONTACTS]);
    return tl_move_origin(solver, ORIGIN_STEP, error);
}

static tulle_status move_members(struct islands *islands, const struct model *model,
                                 struct partition partition, struct regrouping *regrouping,
                                 struct pool *pool, tulle_error *error)
{
    struct layout lender;
    TRY(open_regrouping(islands, partition, regrouping, pool, &lender, error));
    bool *is_source = TAKE(pool, bool, islands->count);
    struct solver **sources = TAKE(pool, struct solver *, islands->count);
    if (!is_source || !sources)
        return OUT_OF_MEMORY(error);
    for (int k = 0; k < partition.count; k++) {
        struct host_island *island = &regrouping->list[k];
        island->stands_for = island_with(islands, partition.list[k], k);
        if (island->stands_for)
            continue;
        const struct model *view = NULL;
        TRY(make_island(islands, model, partition.list[k], island, &view, error));
        int count = list_sources(islands, model, partition.list[k], is_source, sources);
        TRY(inherit(island->solver, view, lender, sources, count, error));
    }
    return TULLE_OK;
}

tulle_status tl_regroup(struct islands *islands, const struct model *model,
                        struct partition partition, tulle_error *error)
{
    if (tl_has_partition(islands, partition))
        return TULLE_OK;
    /* So that no solver still holds an object that has left its island. */
    TRY(tl_islands_pack(islands, model, error));
    struct pool pool = {0};
    struct regrouping regrouping = {0};
    tulle_status status = move_members(islands, model, partition, &regrouping, &pool, error);
    tl_pool_free(&pool);
    return tl_end_regrouping(islands, &regrouping, status);
}
