/* Divides the objects into islands. Bodies that may touch, or that a constraint links, form a
 * group, by union-find. A group is an island, with a copy of each collider that it may touch.
 * Groups whose own islands would cost more than they save are pooled, but never so that one takes
 * projection for another's sake. */
#include "mesh/union_find.h"
#include "solver/character/rig.h"
#include "solver/frame.h"
#include "solver/implicit/implicit.h"
#include "solver/islands/inputs.h"
#include "solver/islands/internal.h"

#include <stdlib.h>

/* With more waking groups than the first, those of fewer vertices than the second are pooled. */
enum { FEW_GROUPS = 8, SMALL_GROUP = 1024 };
/* The copies of a still collider may have this many vertices for each of the bodies that need it.
 */
enum { COPIED_VERTICES = 4 };
/* m/s: slower groups are pooled apart from the rest, so that they can fall asleep. */
#define SLOW 0.002

/* A body's island must hold a collider. */
struct need {
    int collider, body;
};

/* Kept at a group's lowest body. */
struct group {
    double vertices, speed;
    double rate; /* the highest that a body asks for */
    bool adapts; /* some body asks for none */
    bool is_asleep, is_pooled, is_unpooled;
    v3 cell; /* pooled groups share an origin, so only those of one cell are pooled */
    int island;
};

struct division {
    const struct islands *islands;
    const struct model *model;
    const struct span *spans;
    bool may_part;
    struct pool *pool;
    int *sets;
    struct group *groups;
    struct need *needs;
    size_t need_count, need_room;
};

static bool is_body_at(const struct division *division, int object)
{
    return is_body(division->model->objects[object]);
}

static const struct host_island *home_of(const struct division *division, int object)
{
    return &division->islands->list[division->islands->objects[object].home];
}

/* A failure shows in the pool. */
static void add_need(struct division *division, struct need need)
{
    if (division->need_count == division->need_room) {
        size_t room = 4 * division->need_room + (size_t)division->model->object_count;
        struct need *needs = TAKE(division->pool, struct need, room);
        if (!needs)
            return;
        for (size_t i = 0; i < division->need_count; i++)
            needs[i] = division->needs[i];
        division->needs = needs;
        division->need_room = room;
    }
    division->needs[division->need_count++] = need;
}

static void link_objects(struct division *division, int one, int other)
{
    if (is_body_at(division, one) && is_body_at(division, other))
        join_sets(division->sets, one, other);
    else if (is_body_at(division, one))
        add_need(division, (struct need){other, one});
    else if (is_body_at(division, other))
        add_need(division, (struct need){one, other});
}

static void link_ids(struct division *division, const uint64_t *ids)
{
    link_objects(division, tl_object_index(division->model, ids[0]),
                 tl_object_index(division->model, ids[1]));
}

static void link_constraints(struct division *division)
{
    const struct model *model = division->model;
    for (int i = 0; i < model->tie_count; i++)
        link_ids(division, model->ties[i].objects);
    for (int i = 0; i < model->constraints.count; i++)
        link_ids(division, model->constraints.list[i].objects);
    for (int i = 0; i < model->tools.count; i++) {
        const struct model_tool *tool = &model->tools.list[i];
        for (int k = 1; k < tool->point_count; k++)
            link_ids(division, (uint64_t[]){tool->points[k - 1].object, tool->points[k].object});
    }
}

/* A sleeping island has no cause to part. */
static void link_present_islands(struct division *division)
{
    for (int k = 0; k < division->islands->count; k++) {
        const struct host_island *island = &division->islands->list[k];
        struct members members = island->members;
        int body = 0;
        while (body < members.count && !is_body_at(division, members.objects[body]))
            body++;
        bool stays = body < members.count && (!division->may_part || island->rest.is_asleep);
        for (int i = 0; stays && i < members.count; i++)
            link_objects(division, members.objects[body], members.objects[i]);
    }
}

static bool may_meet(const struct division *division, int one, int other)
{
    int body = is_body_at(division, one) ? one : other, rest = one + other - body;
    if (!is_body_at(division, body))
        return false;
    const struct span *a = &division->spans[one], *b = &division->spans[other];
    if (!boxes_meet(&a->wide, &b->wide) ||
        !tl_may_interact(division->model, division->model->objects[one],
                         division->model->objects[other]))
        return false;
    return boxes_meet(&a->near, &b->near) ||
           (division->may_part && (!division->islands->has_stepped ||
                                   tl_member_index(home_of(division, body)->members, rest) >= 0));
}

struct start {
    double x;
    int object;
};

static int compare_starts(const void *one, const void *other)
{
    double a = ((const struct start *)one)->x, b = ((const struct start *)other)->x;
    return (a > b) - (a < b);
}

/* Sweep and prune, along x. */
static void link_neighbours(struct division *division)
{
    int count = division->model->object_count;
    struct start *starts = TAKE(division->pool, struct start, count);
    if (!starts)
        return;
    for (int i = 0; i < count; i++)
        starts[i] = (struct start){division->spans[i].wide.low.x, i};
    qsort(starts, count, sizeof *starts, compare_starts);
    for (int i = 0; i < count; i++) {
        double end = division->spans[starts[i].object].wide.high.x;
        for (int k = i + 1; k < count && starts[k].x <= end; k++)
            if (may_meet(division, starts[i].object, starts[k].object))
                link_objects(division, starts[i].object, starts[k].object);
    }
}

static int compare_needs(const void *one, const void *other)
{
    const struct need *a = one, *b = other;
    return a->collider != b->collider ? a->collider - b->collider : a->body - b->body;
}

/* Leaves one need for each collider and group, named by the group's lowest body, in that order. */
static void sort_needs(struct division *division)
{
    struct need *needs = division->needs;
    for (size_t i = 0; i < division->need_count; i++)
        needs[i].body = lowest_in_set(division->sets, needs[i].body);
    if (division->need_count > 0)
        qsort(needs, division->need_count, sizeof *needs, compare_needs);
    size_t kept = 0;
    for (size_t i = 0; i < division->need_count; i++)
        if (kept == 0 || compare_needs(&needs[kept - 1], &needs[i]) != 0)
            needs[kept++] = needs[i];
    division->need_count = kept;
}

/* A mesh that moves gives way to the cloth on it. That is state, so it has no copies. */
static void link_through_moving_meshes(struct division *division)
{
    sort_needs(division);
    for (size_t i = 1; i < division->need_count; i++) {
        const struct need *need = &division->needs[i];
        const struct model_object *collider = division->model->objects[need->collider];
        if (need->collider == need[-1].collider && collider->mesh.triangle_count > 0 &&
            tl_can_move(collider))
            join_sets(division->sets, need->body, need[-1].body);
    }
    sort_needs(division);
}

/* Returns how many are awake. */
static int describe_groups(struct division *division)
{
    int awake = 0;
    for (int i = 0; i < division->model->object_count; i++) {
        if (!is_body_at(division, i))
            continue;
        const struct tracked *record = &division->islands->objects[i];
        struct group *group = &division->groups[lowest_in_set(division->sets, i)];
        if (group == &division->groups[i]) {
            v3 cell = v3_scale(record->box.low, 1 / (2 * ORIGIN_REACH));
            group->cell = (v3){round(cell.x), round(cell.y), round(cell.z)};
            group->is_asleep = home_of(division, i)->rest.is_asleep;
            awake += !group->is_asleep;
        }
        group->vertices += division->model->objects[i]->mesh.vertex_count;
        group->speed = fmax(group->speed, record->speed);
        double rate = tl_asked_rate(division->model->objects[i]);
        group->rate = fmax(group->rate, rate);
        group->adapts |= rate == 0;
        group->is_unpooled |= division->spans[i].is_unpooled;
    }
    return awake;
}

static void pool_around_large_colliders(struct division *division)
{
    const struct need *needs = division->needs, *end = needs + division->need_count, *next;
    for (; needs < end; needs = next) {
        double copies = -1, vertices = 0;
        for (next = needs; next < end && next->collider == needs->collider; next++) {
            const struct group *group = &division->groups[next->body];
            copies += !group->is_asleep;
            vertices += group->is_asleep ? 0 : group->vertices;
        }
        const struct model_object *collider = division->model->objects[needs->collider];
        bool is_large = collider->shape == TULLE_SHAPE_MESH &&
                        copies * collider->mesh.vertex_count > COPIED_VERTICES * vertices;
        for (const struct need *need = needs; is_large && need < next; need++)
            division->groups[need->body].is_pooled = true;
    }
}

/* `pool` is its first group, with the vertices of all. */
static bool fits_pool(const struct group *pool, const struct group *group)
{
    return v3_distance(pool->cell, group->cell) == 0 &&
           (pool->speed < SLOW) == (group->speed < SLOW) && pool->rate == group->rate &&
           pool->adapts == group->adapts && pool->vertices + group->vertices <= MOST_AUTO_VERTICES;
}

static void pool_groups(struct division *division)
{
    int count = division->model->object_count, awake = describe_groups(division), pool_count = 0;
    int *pools = TAKE(division->pool, int, count);
    pool_around_large_colliders(division);
    for (int i = 0; pools && i < count; i++) {
        const struct group *group = &division->groups[i];
        bool is_small = awake > FEW_GROUPS && group->vertices < SMALL_GROUP;
        bool has_fallen_back =
            group->is_unpooled && group->rate == 0 && tl_chooses_method(division->model);
        if (group->vertices == 0 || group->is_asleep || has_fallen_back ||
            !(group->is_pooled || is_small))
            continue;
        int k = 0;
        while (k < pool_count && !fits_pool(&division->groups[pools[k]], group))
            k++;
        if (k == pool_count)
            pools[pool_count++] = i;
        else
            division->groups[pools[k]].vertices += group->vertices;
        join_sets(division->sets, pools[k], i);
    }
    sort_needs(division);
}

bool tl_may_pool(const struct model *model)
{
    int bodies = 0;
    bool has_still_mesh = false;
    for (int i = 0; i < model->object_count; i++) {
        const struct model_object *object = model->objects[i];
        bodies += is_body(object);
        has_still_mesh |=
            !is_body(object) && object->shape == TULLE_SHAPE_MESH && !tl_can_move(object);
    }
    return bodies > (has_still_mesh ? 1 : FEW_GROUPS);
}

/* Numbers the islands that have bodies from 1, and returns the count with the first. */
static int number_islands(struct division *division)
{
    int count = 1;
    for (int i = 0; i < division->model->object_count; i++)
        if (is_body_at(division, i) && lowest_in_set(division->sets, i) == i)
            division->groups[i].island = count++;
    return count;
}

static void add_member(struct members *members, int object)
{
    if (members->objects)
        members->objects[members->count] = object;
    members->count++;
}

/* Only counts them, where the lists have no room yet. */
static void list_members(struct division *division, struct partition partition)
{
    const struct need *need = division->needs, *end = need + division->need_count;
    for (int i = 0; i < division->model->object_count; i++) {
        if (partition.count > 1 && is_body_at(division, i))
            add_member(partition.list + division->groups[lowest_in_set(division->sets, i)].island,
                       i);
        else if (partition.count == 1 || need == end || need->collider != i)
            add_member(partition.list, i);
        for (; partition.count > 1 && need < end && need->collider == i; need++)
            add_member(partition.list + division->groups[need->body].island, i);
    }
}

static void list_islands(struct division *division, int count, struct partition *partition)
{
    *partition = (struct partition){TAKE(division->pool, struct members, count), count};
    int *next = TAKE(division->pool, int, division->model->object_count + division->need_count);
    if (!partition->list || !next)
        return;
    list_members(division, *partition);
    for (int k = 0; k < count; k++) {
        int members = partition->list[k].count;
        partition->list[k] = (struct members){next, 0};
        next += members;
    }
    list_members(division, *partition);
}

static int divide(struct division *division)
{
    link_present_islands(division);
    link_constraints(division);
    link_neighbours(division);
    link_through_moving_meshes(division);
    if (division->may_part)
        pool_groups(division);
    int count = number_islands(division);
    return count > 2 ? count : 1;
}

tulle_status tl_partition(const struct islands *islands, const struct model *model,
                          const struct span *spans, bool may_part, struct pool *pool,
                          struct partition *partition, tulle_error *error)
{
    struct division division = {.islands = islands,
                                .model = model,
                                .spans = spans,
                                .may_part = may_part,
                                .pool = pool,
                                .sets = take_sets(pool, model->object_count),
                                .groups = TAKE(pool, struct group, model->object_count)};
    if (division.sets && division.groups)
        list_islands(&division, spans ? divide(&division) : 1, partition);
    return pool->failed ? OUT_OF_MEMORY(error) : TULLE_OK;
}
