/* Finds which sealed cloths are joined, by union-find over the objects, for
 * kernels/forces/gas_pressure.cl. */
#include "mesh/union_find.h"
#include "solver/forces/forces.h"

#include <limits.h>

static bool is_sealed(const struct model_object *object)
{
    return may_differ(object, ATTRIBUTE_SEALED, 0);
}

/* A collider joins nothing, since no force moves it. */
static void join_bodies(const struct layout *layout, const uint64_t *objects, int *sets)
{
    const struct object_range *one = tl_layout_find(layout, objects[0]),
                              *other = tl_layout_find(layout, objects[1]);
    if (one && other && one->is_body && other->is_body)
        join_sets(sets, (int)(one - layout->ranges), (int)(other - layout->ranges));
}

static tulle_status send_links(struct run *run, struct pool *pool)
{
    const struct model *model = run->model;
    int count = model->object_count, equations = 0, rounds = 0;
    int *sets = take_sets(pool, count);
    struct gas_link *links = TAKE(pool, struct gas_link, count);
    if (!sets || !links)
        return OUT_OF_MEMORY(run->error);
    for (int i = 0; i < model->constraints.count; i++)
        if (!model->constraints.list[i].anchored)
            join_bodies(&run->solver->layout, model->constraints.list[i].objects, sets);
    for (int i = 0; i < model->tie_count; i++)
        join_bodies(&run->solver->layout, model->ties[i].objects, sets);
    for (int i = 0; i < count; i++) {
        struct gas_link *first = &links[lowest_in_set(sets, i)];
        links[i] = (struct gas_link){.first = (int)(first - links), .next = -1};
        links[i].round = is_sealed(model->objects[i]) ? first->rounds++ : -1;
        if (first != &links[i]) {
            links[i].next = first->next;
            first->next = i;
        }
    }
    for (int i = 0; i < count; i++) {
        bool is_first = links[i].first == i;
        links[i].rounds = links[links[i].first].rounds;
        links[i].first_equation = is_first ? equations : links[links[i].first].first_equation;
        equations += is_first ? links[i].rounds : 0;
        rounds = links[i].rounds > rounds ? links[i].rounds : rounds;
    }
    if (equations > INT_MAX / (rounds + 1))
        return OUT_OF_MEMORY(run->error);
    run->launch.forces.gas_rounds = rounds;
    run->solver->extents[DOMAIN_GAS_PARTICLES] = run->launch.body_particles;
    run->solver->extents[DOMAIN_GAS_TERMS] = equations * (rounds + 1);
    return tl_send_whole(run->solver, ARRAY_gas_link, count, links, run->error);
}

tulle_status tl_link_gases(struct run *run)
{
    int *extents = run->solver->extents;
    extents[DOMAIN_GAS_PARTICLES] = extents[DOMAIN_GAS_OBJECTS] = extents[DOMAIN_GAS_TERMS] = 0;
    run->launch.forces.gas_rounds = 0;
    for (int i = 0; i < run->model->object_count; i++)
        run->launch.forces.gas_rounds |= is_sealed(run->model->objects[i]);
    if (!run->settings->is_implicit || run->launch.forces.gas_rounds == 0)
        return TULLE_OK;
    struct pool pool = {0};
    tulle_status status = send_links(run, &pool);
    tl_pool_free(&pool);
    return status;
}
