/* Greedy region growing: a group takes the cheapest triangle of its frontier until it is full.
 * Groups that end up half full or less are then merged into a neighbour that has room. */
#include "mesh/surface/clusters.h"

#include "mesh/surface/surface.h"

/* The most triangles examined at a vertex. It bounds the work at vertices of high valence. */
enum { FAN_LIMIT = 16 };

struct growth {
    const struct ordered_faces *ordered;
    struct grouping *groups;
    int *sizes;
    int *latest_group_at; /* for each vertex */
    struct buckets fans;  /* the corners at each vertex */
};

struct growing_group {
    int group;
    v3 centre_sum;
    int frontier_count;
    int frontier[3 * CLUSTER_TRIANGLES]; /* triangles next to it; some have been taken since */
};

static double squared_distance(v3 a, v3 b)
{
    v3 between = v3_sub(a, b);
    return v3_dot(between, between);
}

static void take(struct growth *growth, struct growing_group *growing, int triangle)
{
    const struct ordered_faces *ordered = growth->ordered;
    growth->groups->group_of[triangle] = growing->group;
    growth->sizes[growing->group]++;
    growing->centre_sum = v3_add(growing->centre_sum, ordered->centres[triangle].position);
    for (int side = 3 * triangle; side < 3 * triangle + 3; side++) {
        growth->latest_group_at[ordered->faces.corners[side]] = growing->group;
        int next = ordered->across[side];
        if (next >= 0 && growth->groups->group_of[next] < 0)
            growing->frontier[growing->frontier_count++] = next;
    }
}

/* Near triangles keep the box tight. Those with few free neighbours are favoured, because they
 * would otherwise be left as fragments between full groups. */
static double cost_of(const struct growth *growth, int group, v3 centre, int triangle)
{
    static const double by_free_neighbours[] = {0.1, 0.5, 1, 1};
    const struct ordered_faces *ordered = growth->ordered;
    int free_neighbours = 0;
    bool adds_vertex = false;
    for (int side = 3 * triangle; side < 3 * triangle + 3; side++) {
        int next = ordered->across[side];
        free_neighbours += next >= 0 && growth->groups->group_of[next] < 0;
        adds_vertex |= growth->latest_group_at[ordered->faces.corners[side]] != group;
    }
    return squared_distance(centre, ordered->centres[triangle].position) *
           by_free_neighbours[free_neighbours] * (adds_vertex ? 1 : 0.5);
}

static int cheapest_on_frontier(const struct growth *growth, struct growing_group *growing)
{
    v3 centre = v3_scale(growing->centre_sum, 1.0 / growth->sizes[growing->group]);
    int best = -1, kept = 0;
    double least = 0;
    for (int i = 0; i < growing->frontier_count; i++) {
        int triangle = growing->frontier[i];
        if (growth->groups->group_of[triangle] >= 0)
            continue;
        growing->frontier[kept++] = triangle;
        double cost = cost_of(growth, growing->group, centre, triangle);
        if (best < 0 || cost < least) {
            best = triangle;
            least = cost;
        }
    }
    growing->frontier_count = kept;
    return best;
}

static void grow_from(struct growth *growth, int seed)
{
    struct growing_group growing = {.group = growth->groups->count++};
    for (int next = seed; next >= 0; next = cheapest_on_frontier(growth, &growing)) {
        take(growth, &growing, next);
        if (growth->sizes[growing.group] == CLUSTER_TRIANGLES)
            break;
    }
}

/* The smallest group that shares a vertex with these triangles and has room for them, or -1. */
static int find_host(const struct growth *growth, const int *triangles, int count)
{
    const int *group_of = growth->groups->group_of;
    int own = group_of[triangles[0]], host = -1, room = count - 1;
    for (int i = 0; i < 3 * count; i++) {
        int vertex = growth->ordered->faces.corners[3 * triangles[i / 3] + i % 3];
        const int *fan = bucket_items(&growth->fans, vertex);
        for (int j = 0; j < bucket_size(&growth->fans, vertex) && j < FAN_LIMIT; j++) {
            int other = group_of[fan[j] / 3];
            if (other != own &&
                growth->ordered->kinds[fan[j] / 3] == growth->ordered->kinds[triangles[0]] &&
                CLUSTER_TRIANGLES - growth->sizes[other] > room) {
                host = other;
                room = CLUSTER_TRIANGLES - growth->sizes[other];
            }
        }
    }
    return host;
}

static void absorb_fragments(struct growth *growth)
{
    struct grouping *groups = growth->groups;
    for (int group = 0; group < groups->count; group++) {
        const int *triangles = bucket_items(&groups->members, group);
        int count = bucket_size(&groups->members, group);
        bool is_host = growth->sizes[group] != count;
        if (is_host || count > CLUSTER_TRIANGLES / 2)
            continue;
        int host = find_host(growth, triangles, count);
        if (host < 0)
            continue;
        for (int i = 0; i < count; i++)
            groups->group_of[triangles[i]] = host;
        growth->sizes[host] += count;
        growth->sizes[group] = 0;
    }
}

static void drop_empty_groups(struct growth *growth)
{
    struct grouping *groups = growth->groups;
    int *new_index = growth->sizes, kept = 0;
    for (int group = 0; group < groups->count; group++)
        new_index[group] = growth->sizes[group] > 0 ? kept++ : -1;
    for (int t = 0; t < growth->ordered->faces.count; t++)
        groups->group_of[t] = new_index[groups->group_of[t]];
    groups->count = kept;
}

static bool touches(const struct growth *growth, int triangle, int mark)
{
    const int *corners = &growth->ordered->faces.corners[3 * (size_t)triangle];
    const int *marks = growth->latest_group_at;
    return marks[corners[0]] == mark || marks[corners[1]] == mark || marks[corners[2]] == mark;
}

/* Orders a group's triangles so that it stays connected wherever it has to be cut short. */
static void chain_members(struct growth *growth, int group)
{
    int *triangles = bucket_items(&growth->groups->members, group);
    int count = bucket_size(&growth->groups->members, group);
    int mark = -2 - group; /* unlike any that growth left */
    for (int i = 0; i < count; i++) {
        int next = i;
        while (i > 0 && next + 1 < count && !touches(growth, triangles[next], mark))
            next++;
        int triangle = triangles[next];
        triangles[next] = triangles[i];
        triangles[i] = triangle;
        for (int k = 0; k < 3; k++)
            growth->latest_group_at[growth->ordered->faces.corners[3 * triangle + k]] = mark;
    }
}

static bool grow_all(struct pool *pool, struct pool *scratch, struct growth *growth)
{
    const struct faces *faces = &growth->ordered->faces;
    struct grouping *groups = growth->groups;
    growth->sizes = TAKE(scratch, int, faces->count);
    growth->latest_group_at = tl_take_unset(scratch, faces->vertex_count);
    if (scratch->failed || !tl_buckets_fill(scratch, faces->corners, 3 * faces->count,
                                            faces->vertex_count, &growth->fans))
        return false;

    for (int t = 0; t < faces->count; t++)
        if (groups->group_of[t] < 0)
            grow_from(growth, t);
    if (!tl_buckets_fill(scratch, groups->group_of, faces->count, groups->count, &groups->members))
        return false;
    absorb_fragments(growth);
    drop_empty_groups(growth);
    if (!tl_buckets_fill(pool, groups->group_of, faces->count, groups->count, &groups->members))
        return false;
    for (int group = 0; group < groups->count; group++)
        chain_members(growth, group);
    return true;
}

bool tl_groups_grow(struct pool *pool, const struct ordered_faces *ordered, struct grouping *groups)
{
    *groups = (struct grouping){.group_of = tl_take_unset(pool, ordered->faces.count)};
    struct growth growth = {.ordered = ordered, .groups = groups};
    struct pool scratch = {0};
    bool done = groups->group_of && grow_all(pool, &scratch, &growth);
    tl_pool_free(&scratch);
    return done;
}
