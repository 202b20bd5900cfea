/* The rows of the matrix and the sets of the preconditioner, by recursive coordinate bisection of
 * each connected component's rest shape. kernels/linear/records.h describes the result. */
#include "base/side_job.h"
#include "mesh/buckets.h"
#include "mesh/spatial/kd_order.h"
#include "mesh/union_find.h"
#include "solver/linear/linear.h"

#include <limits.h>

enum { GROUP_ROWS = BLOCK * MOST_MEMBERS };
enum { MANY_SLOTS = 1 << 16 }; /* which are worth a second thread */

struct hierarchy {
    const struct sparsity *sparsity;
    struct kd_point *points; /* the real particles at rest, component by component */
    v3 *rest;                /* of each particle */
    int *row_particle, *row_of;
    unsigned *aggregate_of; /* of each particle, counted from its component's first */
    struct row_group *groups;
    struct tree_node *nodes;
    int block_count, group_count, node_count, levels;
};

/* Splits `count` points into `parts` runs, which is a power of two, and notes where each starts. */
static void bisect(struct kd_point *points, int count, int parts, int *starts)
{
    starts[0] = 0;
    starts[parts] = count;
    for (int width = parts; width > 1; width /= 2) {
        for (int k = 0; k < parts; k += width) {
            int size = starts[k + width] - starts[k];
            if (size > 1)
                tl_kd_split(points + starts[k], size);
            starts[k + width / 2] = starts[k] + size / 2;
        }
    }
}

static int groups_for(int count)
{
    int groups = 1;
    while (count > (int64_t)groups * GROUP_ROWS)
        groups *= 2;
    return groups;
}

static int neighbour_count(const struct sparsity *sparsity, int particle)
{
    return particle < 0 ? 0 : sparsity->first[particle + 1] - sparsity->first[particle];
}

/* A block of rows is as wide as its widest, so each aggregate lists its members by width. */
static void sort_members(const struct sparsity *sparsity, struct kd_point *points, int count)
{
    for (int i = 1; i < count; i++) {
        struct kd_point point = points[i];
        int width = neighbour_count(sparsity, point.index), place = i;
        for (; place > 0 && neighbour_count(sparsity, points[place - 1].index) < width; place--)
            points[place] = points[place - 1];
        points[place] = point;
    }
}

static void add_group(struct hierarchy *h, struct kd_point *points, int count,
                      int place_in_component)
{
    int starts[BLOCK + 1], members = (count + BLOCK - 1) / BLOCK;
    bisect(points, count, BLOCK, starts);
    for (int aggregate = 0; aggregate < BLOCK; aggregate++) {
        int size = starts[aggregate + 1] - starts[aggregate];
        sort_members(h->sparsity, points + starts[aggregate], size);
        for (int member = 0; member < members; member++) {
            int row = (h->block_count + member) * BLOCK + aggregate;
            int place = member < size ? starts[aggregate] + member
                        : size > 0    ? starts[aggregate]
                                      : 0;
            int particle = points[place].index;
            h->row_particle[row] = member < size ? particle : -1 - particle;
            if (member < size) {
                h->row_of[particle] = row;
                h->aggregate_of[particle] = (unsigned)(place_in_component * BLOCK + aggregate);
            }
        }
    }
    h->groups[h->group_count++] =
        (struct row_group){.first_block = h->block_count, .members = members};
    h->block_count += members;
}

static void add_tree(struct hierarchy *h, int first_group)
{
    int count = h->group_count - first_group, first_node = h->node_count, level = 0;
    for (int width = 1; level == 0 || width / 4 < count; width *= 4) {
        int span = width < count ? width : count;
        level++;
        for (int g = first_group; g < h->group_count; g += span) {
            const struct row_group *middle = &h->groups[g + span / 2];
            for (int k = 0; k < span; k++)
                h->groups[g + k].node[level] = h->node_count;
            h->nodes[h->node_count++] = (struct tree_node){
                g, span, level, middle->first_block * BLOCK + (span > 1 ? 0 : BLOCK / 2)};
        }
        if (span == count)
            break;
    }
    for (struct row_group *group = h->groups + first_group; group < h->groups + h->group_count;
         group++) {
        group->first_group = first_group;
        group->group_count = count;
        group->first_node = first_node;
        group->node_count = h->node_count - first_node;
        group->levels = level + 1;
    }
    h->levels = level + 1 > h->levels ? level + 1 : h->levels;
}

/* Padding particles have a component of their own, which is the last and gets no rows. */
static bool find_components(const struct layout *layout, struct hierarchy *h, struct pool *pool,
                            struct buckets *components)
{
    const struct sparsity *sparsity = h->sparsity;
    int *sets = take_sets(pool, sparsity->count), *keys = TAKE(pool, int, sparsity->count);
    v3 *rest = h->rest = TAKE(pool, v3, sparsity->count);
    h->points = TAKE(pool, struct kd_point, sparsity->count);
    if (!sets || !keys || !rest || !h->points)
        return false;
    for (int i = 0; i < sparsity->count; i++)
        keys[i] = sparsity->count;
    for (int e = 0; e < sparsity->edge_count; e++) {
        const int *ends = sparsity->ends[e];
        if (ends[1] < sparsity->count && sets[ends[0]] != sets[ends[1]])
            join_sets(sets, ends[0], ends[1]);
    }
    for (const struct object_range *range = layout->ranges; range < layout->ranges + layout->count;
         range++) {
        for (int v = 0; range->is_body && v < range->topology->surface.vertex_count; v++) {
            int particle = range->first[DOMAIN_PARTICLES] + v;
            keys[particle] = lowest_in_set(sets, particle);
            rest[particle] = range->topology->surface.rest[v];
        }
    }
    if (!tl_buckets_fill(pool, keys, sparsity->count, sparsity->count + 1, components))
        return false;
    const int *particles = bucket_items(components, 0);
    for (int i = 0; i < sparsity->count; i++)
        h->points[i] = (struct kd_point){rest[particles[i]], particles[i]};
    return true;
}

static bool order_rows(const struct layout *layout, struct hierarchy *h, struct pool *pool)
{
    int count = h->sparsity->count, groups = 0;
    struct buckets components;
    if (!find_components(layout, h, pool, &components))
        return false;
    for (int c = 0; c < count; c++)
        groups += bucket_size(&components, c) > 0 ? groups_for(bucket_size(&components, c)) : 0;
    int *starts = TAKE(pool, int, groups + 1);
    h->row_particle = TAKE(pool, int, count + (size_t)groups * BLOCK);
    h->row_of = TAKE(pool, int, count);
    h->aggregate_of = TAKE(pool, unsigned, count);
    h->groups = TAKE(pool, struct row_group, groups);
    h->nodes = TAKE(pool, struct tree_node, 2 * (size_t)groups + BLOCK);
    if (pool->failed)
        return false;
    struct kd_point *points = h->points;
    for (int c = 0; c < count; points += bucket_size(&components, c++)) {
        int size = bucket_size(&components, c), parts = groups_for(size), first = h->group_count;
        if (size == 0)
            continue;
        bisect(points, size, parts, starts);
        for (int k = 0; k < parts; k++)
            add_group(h, points + starts[k], starts[k + 1] - starts[k], k);
        add_tree(h, first);
    }
    return true;
}

/* The lowest level at which two aggregates of a component are in one set. A group has 4 bits of
 * their numbers, and each node above it 2 more. */
static int shared_level(unsigned one, unsigned other)
{
    _Static_assert(BLOCK == 16, "a group's aggregates take 4 bits");
    int bits = 32 - __builtin_clz((one ^ other) | (BLOCK - 1));
    return (bits - 1) / 2 - (one == other);
}

struct slots {
    int *first; /* of each block */
    int *columns, *levels, *edges;
    double *spans; /* of each row */
};

/* The first slot has the edge to the ground. The neighbours follow, by falling level. */
static void fill_slots(const struct hierarchy *h, const struct slots *slots, int row)
{
    const struct sparsity *sparsity = h->sparsity;
    int particle = h->row_particle[row], slot = slots->first[row / BLOCK] + row % BLOCK;
    int count = neighbour_count(sparsity, particle), next[MOST_LEVELS] = {0};
    slots->columns[slot] = row;
    slots->levels[slot] = 0;
    slots->edges[slot] = particle < 0 ? 0 : sparsity->ground_edges[particle];
    for (int k = slot + (1 + count) * BLOCK; k < slots->first[row / BLOCK + 1]; k += BLOCK) {
        slots->columns[k] = row;
        slots->levels[k] = slots->edges[k] = 0;
    }
    if (particle < 0)
        return;
    const struct neighbour *list = sparsity->neighbours + sparsity->first[particle];
    unsigned own = h->aggregate_of[particle];
    double span = 0;
    for (int k = 0; k < count; k++) {
        v3 apart = v3_sub(h->rest[list[k].particle], h->rest[particle]);
        span += v3_dot(apart, apart);
        next[shared_level(own, h->aggregate_of[list[k].particle])] += BLOCK;
    }
    slots->spans[row] = span;
    for (int level = h->levels - 1, place = slot + BLOCK; level >= 0; level--) {
        int size = next[level];
        next[level] = place;
        place += size;
    }
    for (int k = 0; k < count; k++) {
        int level = shared_level(own, h->aggregate_of[list[k].particle]), place = next[level];
        next[level] += BLOCK;
        slots->columns[place] = h->row_of[list[k].particle];
        slots->levels[place] = level;
        slots->edges[place] = list[k].edge;
    }
}

struct filling {
    const struct hierarchy *h;
    const struct slots *slots;
    int first_block, end_block;
};

static void fill_blocks(void *context)
{
    const struct filling *job = context;
    for (int row = job->first_block * BLOCK; row < job->end_block * BLOCK; row++)
        fill_slots(job->h, job->slots, row);
}

static tulle_status send_slots(struct solver *solver, const struct hierarchy *h, struct pool *pool,
                               tulle_error *error)
{
    int *first = TAKE(pool, int, h->block_count + 1);
    if (!first)
        return OUT_OF_MEMORY(error);
    for (int block = 0; block < h->block_count; block++) {
        int widest = 0;
        for (int row = block * BLOCK; row < (block + 1) * BLOCK; row++) {
            int width = neighbour_count(h->sparsity, h->row_particle[row]);
            widest = width > widest ? width : widest;
        }
        if (1 + widest > (INT_MAX - first[block]) / BLOCK)
            return FAIL(error, TULLE_NO_MEMORY,
                        "the world has more elements than the implicit step can index");
        first[block + 1] = first[block] + (1 + widest) * BLOCK;
    }
    int count = first[h->block_count], rows = h->block_count * BLOCK;
    struct workspace *workspace = &linear_of(solver)->workspace;
    struct slots slots = {first, BORROW(workspace, int, count), BORROW(workspace, int, count),
                          BORROW(workspace, int, count), TAKE(pool, double, rows)};
    if (!slots.columns || !slots.levels || !slots.edges || !slots.spans)
        return OUT_OF_MEMORY(error);
    struct filling halves[] = {{h, &slots, 0, h->block_count / 2},
                               {h, &slots, h->block_count / 2, h->block_count}};
    struct side_job side = {.run = fill_blocks, .context = &halves[1]};
    tl_side_job_start(&side, count > MANY_SLOTS);
    fill_blocks(&halves[0]);
    tl_side_job_finish(&side);
    TRY(tl_send_whole(solver, ARRAY_row_span, rows, slots.spans, error));
    TRY(tl_send_whole(solver, ARRAY_block_slots, h->block_count + 1, first, error));
    TRY(tl_send_whole(solver, ARRAY_slot_column, count, slots.columns, error));
    TRY(tl_send_whole(solver, ARRAY_slot_level, count, slots.levels, error));
    return tl_send_whole(solver, ARRAY_slot_edge, count, slots.edges, error);
}

static tulle_status send_block_groups(struct solver *solver, const struct hierarchy *h,
                                      struct pool *pool, tulle_error *error)
{
    int *groups = TAKE(pool, int, h->block_count + 1);
    if (!groups)
        return OUT_OF_MEMORY(error);
    for (int g = 0; g < h->group_count; g++)
        for (int member = 0; member < h->groups[g].members; member++)
            groups[h->groups[g].first_block + member] = g;
    return tl_send_whole(solver, ARRAY_block_group, h->block_count + 1, groups, error);
}

tulle_status tl_build_hierarchy(struct solver *solver, const struct sparsity *sparsity,
                                struct pool *pool, tulle_error *error)
{
    struct hierarchy h = {.sparsity = sparsity};
    if (!order_rows(&solver->layout, &h, pool))
        return OUT_OF_MEMORY(error);
    linear_of(solver)->levels = h.levels;
    TRY(tl_send_whole(solver, ARRAY_row_particle, h.block_count * BLOCK, h.row_particle, error));
    TRY(tl_send_whole(solver, ARRAY_row_group, h.group_count, h.groups, error));
    TRY(tl_send_whole(solver, ARRAY_tree_node, whole_blocks(h.node_count), h.nodes, error));
    TRY(tl_send_whole(solver, ARRAY_particle_row, sparsity->count, h.row_of, error));
    TRY(send_block_groups(solver, &h, pool, error));
    return send_slots(solver, &h, pool, error);
}
