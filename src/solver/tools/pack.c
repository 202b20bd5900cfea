/* Packs the tools' points, the particles that they hold, and the pairs of those that they couple.
 */
#include "solver/tools/tools.h"

#include "mesh/buckets.h"

#include <stdlib.h>

/* Places among the held particles. The second is -1 for the ground. */
struct held_pair {
    int first, second;
};

struct builder {
    struct solver *solver;
    const struct model_tools *tools;
    struct pool pool;
    int point_count, held_count;
    int *point_tool, *corners; /* `corners` are places among the held particles, or -1 */
    double *weights;
    struct held_particle *held;
    struct held_pair *pairs;
    size_t pair_count;
};

int tl_tool_particle(const struct layout *layout, const struct model_tool_point *point, int corner)
{
    return point->weights[corner] != 0
               ? particle_of(tl_layout_find(layout, point->object), point->corners[corner])
               : -1;
}

static void list_point(struct builder *builder, const struct model_tool_point *point, int *place_of)
{
    int next = 4 * builder->point_count++;
    for (int k = 0; k < 4; k++) {
        int particle = tl_tool_particle(&builder->solver->layout, point, k);
        if (particle < 0)
            continue;
        if (place_of[particle] < 0)
            builder->held[place_of[particle] = builder->held_count++].particle = particle;
        builder->corners[next] = place_of[particle];
        builder->weights[next++] = point->weights[k];
    }
}

static tulle_status send_tools(struct builder *builder, tulle_error *error)
{
    struct pool *pool = &builder->pool;
    const struct model_tools *tools = builder->tools;
    int points = 0;
    for (int t = 0; t < tools->count; t++)
        points += tools->list[t].point_count;
    struct tool_range *ranges = TAKE(pool, struct tool_range, tools->count);
    struct tool_settings *settings = TAKE(pool, struct tool_settings, tools->count);
    int *place_of = tl_take_unset(pool, builder->solver->extents[DOMAIN_BODY_PARTICLES]);
    builder->point_tool = TAKE(pool, int, points);
    builder->corners = tl_take_unset(pool, 4 * points);
    builder->weights = TAKE(pool, double, 4 * (size_t)points);
    builder->held = TAKE(pool, struct held_particle, 4 * (size_t)points);
    if (pool->failed)
        return OUT_OF_MEMORY(error);
    for (int t = 0; t < tools->count; t++) {
        const struct model_tool *tool = &tools->list[t];
        ranges[t] = (struct tool_range){builder->point_count, tool->point_count, tool->is_suture,
                                        tool->has_needle};
        settings[t] = (struct tool_settings){tool->stiffness, tool->friction, tool->grip,
                                             fmin(tool->hold, HUGE_LENGTH)};
        for (int i = 0; i < tool->point_count; i++) {
            builder->point_tool[builder->point_count] = t;
            list_point(builder, &tool->points[i], place_of);
        }
    }
    TRY(tl_send_whole(builder->solver, ARRAY_tool_range, tools->count, ranges, error));
    return tl_send_whole(builder->solver, ARRAY_tool_settings, tools->count, settings, error);
}

static tulle_status send_held(struct builder *builder, tulle_error *error)
{
    struct buckets entries;
    if (!tl_buckets_fill(&builder->pool, builder->corners, 4 * builder->point_count,
                         builder->held_count, &entries))
        return OUT_OF_MEMORY(error);
    for (int i = 0; i < builder->held_count; i++) {
        struct held_particle *held = &builder->held[i];
        held->first_entry = entries.start[i];
        held->end_entry = entries.start[i + 1];
        for (int e = held->first_entry, last = -1; e < held->end_entry; e++) {
            held->tool_count += builder->point_tool[entries.items[e] / 4] != last;
            last = builder->point_tool[entries.items[e] / 4];
        }
    }
    TRY(tl_send_whole(builder->solver, ARRAY_held_particle, builder->held_count, builder->held,
                      error));
    return tl_send_whole(builder->solver, ARRAY_held_entry, entries.start[builder->held_count],
                         entries.items, error);
}

/* Only counts them, where the list has no room yet. */
static void add_pair(struct builder *builder, int first, int second)
{
    if (builder->pairs)
        builder->pairs[builder->pair_count] = (struct held_pair){first, second};
    builder->pair_count++;
}

/* A suture couples all of its particles, since a pull at one bite may draw thread through all. */
static void list_pairs(struct builder *builder)
{
    builder->pair_count = 0;
    for (int t = 0, first = 0; t < builder->tools->count; t++) {
        const struct model_tool *tool = &builder->tools->list[t];
        int end = first + 4 * tool->point_count;
        for (int i = first; i < end; i++) {
            int one = builder->corners[i];
            if (one >= 0 && (!tool->is_suture || tool->has_needle))
                add_pair(builder, one, -1);
            int from = tool->is_suture ? first : i - i % 4, to = tool->is_suture ? end : from + 4;
            for (int k = from; one >= 0 && k < to; k++)
                if (builder->corners[k] > one)
                    add_pair(builder, one, builder->corners[k]);
        }
        first = end;
    }
}

static int compare_pairs(const void *one, const void *other)
{
    const struct held_pair *a = one, *b = other;
    return a->first != b->first ? a->first - b->first : a->second - b->second;
}

static tulle_status send_pairs(struct builder *builder, int *count, tulle_error *error)
{
    list_pairs(builder);
    struct held_pair *pairs = builder->pairs =
        TAKE(&builder->pool, struct held_pair, builder->pair_count);
    int *fields = TAKE(&builder->pool, int, (builder->pair_count + BLOCK) * HELD_PAIR_FIELDS);
    if (!pairs || !fields)
        return OUT_OF_MEMORY(error);
    list_pairs(builder);
    qsort(pairs, builder->pair_count, sizeof *pairs, compare_pairs);
    int ground = builder->solver->extents[DOMAIN_BODY_PARTICLES];
    for (size_t i = 0; i < builder->pair_count; i++) {
        if (i > 0 && compare_pairs(&pairs[i - 1], &pairs[i]) == 0)
            continue;
        const int places[2] = {pairs[i].first, pairs[i].second};
        for (int k = 0; k < 2; k++) {
            fields[BLOCK_INDEX(*count, HELD_PAIR_PLACE + k, HELD_PAIR_FIELDS)] = places[k];
            fields[BLOCK_INDEX(*count, HELD_PAIR_PARTICLE + k, HELD_PAIR_FIELDS)] =
                places[k] < 0 ? ground : builder->held[places[k]].particle;
        }
        ++*count;
    }
    return tl_send_whole(builder->solver, ARRAY_held_pair, whole_blocks(*count), fields, error);
}

static tulle_status send_all(struct builder *builder, int *pair_count, tulle_error *error)
{
    struct solver *solver = builder->solver;
    TRY(send_tools(builder, error));
    TRY(send_held(builder, error));
    TRY(send_pairs(builder, pair_count, error));
    int count = builder->point_count;
    for (int i = 0; i < 4 * count; i++)
        builder->corners[i] = builder->corners[i] < 0 ? 0 : builder->corners[i];
    TRY(tl_send_whole(solver, ARRAY_point_tool, count, builder->point_tool, error));
    TRY(tl_send_whole(solver, ARRAY_point_corner, count, builder->corners, error));
    return tl_send_whole(solver, ARRAY_point_weight, count, builder->weights, error);
}

tulle_status tl_pack_tools(struct solver *solver, const struct model_tools *tools, int *pair_count,
                           tulle_error *error)
{
    struct builder builder = {.solver = solver, .tools = tools};
    *pair_count = 0;
    tulle_status status = send_all(&builder, pair_count, error);
    tl_pool_free(&builder.pool);
    return status;
}
