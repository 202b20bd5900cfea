/* The model of one island: its members, and what ties, holds or acts on them alone. */
#include "solver/islands/internal.h"

static bool has_both(const struct model *view, const uint64_t *ids)
{
    return tl_object_index(view, ids[0]) >= 0 && tl_object_index(view, ids[1]) >= 0;
}

/* Each list's revision stays the whole model's. Its content differs only with the members, and
 * other members make a new layout. */
static bool list_relations(const struct model *model, struct model *view, struct pool *pool)
{
    struct model_tie *ties = TAKE(pool, struct model_tie, model->tie_count);
    struct model_exclusion *exclusions = TAKE(pool, struct model_exclusion, model->exclusion_count);
    struct model_constraint *constraints =
        TAKE(pool, struct model_constraint, model->constraints.count);
    struct model_plugin *plugins = TAKE(pool, struct model_plugin, model->plugins.count);
    if (!ties || !exclusions || !constraints || !plugins)
        return false;
    view->ties = ties;
    view->exclusions = exclusions;
    view->constraints.list = constraints;
    view->plugins.list = plugins;
    view->tie_count = view->exclusion_count = view->constraints.count = view->plugins.count = 0;
    for (int i = 0; i < model->tie_count; i++)
        if (has_both(view, model->ties[i].objects))
            ties[view->tie_count++] = model->ties[i];
    for (int i = 0; i < model->exclusion_count; i++)
        if (has_both(view, model->exclusions[i].objects))
            exclusions[view->exclusion_count++] = model->exclusions[i];
    for (int i = 0; i < model->constraints.count; i++)
        if (has_both(view, model->constraints.list[i].objects))
            constraints[view->constraints.count++] = model->constraints.list[i];
    for (int i = 0; i < model->plugins.count; i++)
        if (tl_object_index(view, model->plugins.list[i].object) >= 0)
            plugins[view->plugins.count++] = model->plugins.list[i];
    return true;
}

static bool list_tools(const struct model *model, struct model *view, struct pool *pool)
{
    struct model_tool *tools = TAKE(pool, struct model_tool, model->tools.count);
    view->tools = (struct model_tools){model->tools.revision, tools, 0};
    for (int i = 0; tools && i < model->tools.count; i++) {
        const struct model_tool *tool = &model->tools.list[i];
        bool has_all = true;
        for (int k = 0; k < tool->point_count; k++)
            has_all &= tl_object_index(view, tool->points[k].object) >= 0;
        if (has_all)
            tools[view->tools.count++] = *tool;
    }
    return tools != NULL;
}

tulle_status tl_island_model(const struct islands *islands, struct host_island *island,
                             const struct model *model, const struct model **view,
                             tulle_error *error)
{
    tl_solver_share_diagnostics(first_solver(islands), island->solver);
    *view = model;
    if (island->members.count == model->object_count)
        return TULLE_OK;
    struct pool *pool = &island->view_pool;
    tl_pool_free(pool);
    struct model *own = TAKE(pool, struct model, 1);
    const struct model_object **objects =
        TAKE(pool, const struct model_object *, island->members.count);
    if (!own || !objects)
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < island->members.count; i++)
        objects[i] = model->objects[island->members.objects[i]];
    *own = *model;
    own->objects = objects;
    own->object_count = island->members.count;
    *view = own;
    return list_relations(model, own, pool) && list_tools(model, own, pool) ? TULLE_OK
                                                                            : OUT_OF_MEMORY(error);
}
