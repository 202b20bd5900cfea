#include "mesh/schedule/patches.h"

#include "mesh/union_find.h"

#include <limits.h>
#include <string.h>

enum { MOST_CONSTRAINTS = INT_MAX / (SCHEDULE_KINDS * MOST_ARITY), CHAIN_DIRECTIONS = 2 };

static tulle_status check_set(const struct constraint_set *set, int vertex_count,
                              tulle_error *error)
{
    if (set->count < 0 || set->count > MOST_CONSTRAINTS)
        return FAIL(error, TULLE_BAD_INPUT, "cannot schedule %d constraints of one kind",
                    set->count);
    if (set->count > 0 && (set->arity < 1 || set->arity > MOST_ARITY))
        return FAIL(error, TULLE_BAD_INPUT, "a constraint's arity is %d, not 1 to %d", set->arity,
                    MOST_ARITY);
    for (int i = 0; i < set->count * set->arity; i++)
        if (set->vertices[i] >= vertex_count)
            return FAIL(error, TULLE_BAD_INPUT, "constraint %d uses vertex %d of %d",
                        i / set->arity, set->vertices[i], vertex_count);
    return TULLE_OK;
}

static tulle_status check_patch_size(int patch_size, tulle_error *error)
{
    if (patch_size < 1)
        return FAIL(error, TULLE_BAD_INPUT, "the patch size is %d, not 1 or more", patch_size);
    return TULLE_OK;
}

static bool allocate(struct schedule *schedule, int phases, int patches, int colours,
                     const int *member_counts)
{
    schedule->phase_patches = TAKE(&schedule->pool, int, (size_t)phases + 1);
    schedule->patch_colours = TAKE(&schedule->pool, int, (size_t)patches + 1);
    schedule->colours = TAKE(&schedule->pool, struct colour, colours);
    for (int kind = 0; kind < SCHEDULE_KINDS; kind++)
        schedule->members[kind] = TAKE(&schedule->pool, int, member_counts[kind]);
    return !schedule->pool.failed;
}

static void append_colours(struct schedule *schedule, struct colour_workspace *workspace,
                           const struct constraint_set *set, struct colour whole)
{
    int *members = schedule->members[whole.kind] + whole.first;
    int count = tl_colour_members(workspace, set, members, whole.count), first = whole.first;
    for (int i = 0; i < count; i++) {
        schedule->colours[schedule->colour_count++] =
            (struct colour){whole.kind, first, workspace->sizes[i]};
        first += workspace->sizes[i];
    }
}

static bool colour_patches(struct pool *scratch, const struct constraint_graph *graph,
                           const struct partition *partition, struct schedule *schedule)
{
    struct buckets by_patch[SCHEDULE_KINDS];
    int counts[SCHEDULE_KINDS] = {0}, total = 0;
    for (int kind = 0; kind < graph->set_count; kind++) {
        counts[kind] = graph->sets[kind].count;
        total += counts[kind];
        if (!tl_buckets_fill(scratch, partition->patch_of[kind], counts[kind],
                             partition->patch_count, &by_patch[kind]))
            return false;
    }
    struct colour_workspace workspace;
    if (!tl_colour_workspace_prepare(scratch, graph->vertex_count, total, &workspace) ||
        !allocate(schedule, partition->phase_count, partition->patch_count, total, counts))
        return false;

    schedule->phase_count = partition->phase_count;
    schedule->patch_count = partition->patch_count;
    for (int phase = 0; phase <= partition->phase_count; phase++)
        schedule->phase_patches[phase] = partition->phase_patches[phase];
    for (int kind = 0; kind < graph->set_count; kind++)
        memcpy(schedule->members[kind], by_patch[kind].items, counts[kind] * sizeof(int));
    for (int patch = 0; patch < partition->patch_count; patch++) {
        for (int kind = 0; kind < graph->set_count; kind++) {
            const struct buckets *members = &by_patch[kind];
            struct colour whole = {kind, members->start[patch], bucket_size(members, patch)};
            append_colours(schedule, &workspace, &graph->sets[kind], whole);
        }
        schedule->patch_colours[patch + 1] = schedule->colour_count;
    }
    return true;
}

static tulle_status finish(bool done, struct pool *scratch, struct schedule *schedule,
                           tulle_error *error)
{
    tl_pool_free(scratch);
    if (done)
        return TULLE_OK;
    tl_schedule_free(schedule);
    return OUT_OF_MEMORY(error);
}

tulle_status tl_schedule_patches(const struct constraint_set *sets, int set_count, int vertex_count,
                                 int patch_size, struct schedule *schedule, tulle_error *error)
{
    *schedule = (struct schedule){0};
    TRY(check_patch_size(patch_size, error));
    if (set_count < 0 || set_count > SCHEDULE_KINDS)
        return FAIL(error, TULLE_BAD_INPUT, "a schedule holds up to %d kinds, not %d",
                    SCHEDULE_KINDS, set_count);
    for (int kind = 0; kind < set_count; kind++)
        TRY(check_set(&sets[kind], vertex_count, error));

    const struct constraint_graph graph = {sets, set_count, vertex_count};
    struct partition partition;
    struct pool scratch = {0};
    bool done = tl_partition_constraints(&scratch, &graph, patch_size, &partition) &&
                colour_patches(&scratch, &graph, &partition, schedule);
    return finish(done, &scratch, schedule, error);
}

/* Each link's group: the set of links that its free vertices join it to, in its own direction. */
static void find_groups(const struct constraint_set *links, const int *colour_of, int vertex_count,
                        int *sets, int *group_of)
{
    for (int i = 0; i < links->count; i++) {
        const int *ends = constraint_vertices(links, i);
        int first = colour_of[i] / 2 * vertex_count;
        group_of[i] = first + (ends[0] >= 0 ? ends[0] : ends[1] >= 0 ? ends[1] : 0);
        if (ends[1] >= 0)
            join_sets(sets, group_of[i], first + ends[1]);
    }
    for (int i = 0; i < links->count; i++)
        group_of[i] = lowest_in_set(sets, group_of[i]);
}

/* Gives whole groups to patches, and ends each phase. `sizes` of the groups become their patches.
 */
static void deal_groups(struct schedule *schedule, int *sizes, int vertex_count, int patch_size)
{
    for (int phase = 0; phase < CHAIN_DIRECTIONS; phase++, sizes += vertex_count) {
        int first = schedule->patch_count, filled = patch_size;
        for (int group = 0; group < vertex_count; group++) {
            if (sizes[group] > 0 && filled >= patch_size) {
                schedule->patch_count++;
                filled = 0;
            }
            filled += sizes[group];
            sizes[group] = schedule->patch_count - 1;
        }
        if (schedule->patch_count > first)
            schedule->phase_patches[++schedule->phase_count] = schedule->patch_count;
    }
}

static bool phase_chains(struct pool *scratch, const struct constraint_set *links,
                         const int *colour_of, int vertex_count, int patch_size,
                         struct schedule *schedule)
{
    int count = links->count, *sets = take_sets(scratch, CHAIN_DIRECTIONS * vertex_count);
    int *sizes = TAKE(scratch, int, CHAIN_DIRECTIONS *(size_t)vertex_count),
        *keys = TAKE(scratch, int, count);
    const int counts[SCHEDULE_KINDS] = {count};
    if (scratch->failed || !allocate(schedule, CHAIN_DIRECTIONS, count, count, counts))
        return false;
    find_groups(links, colour_of, vertex_count, sets, keys);
    for (int i = 0; i < count; i++)
        sizes[keys[i]]++;
    deal_groups(schedule, sizes, vertex_count, patch_size);
    for (int i = 0; i < count; i++)
        keys[i] = 2 * sizes[keys[i]] + colour_of[i] % 2;
    struct buckets by_colour;
    if (!tl_buckets_fill(scratch, keys, count, 2 * schedule->patch_count, &by_colour))
        return false;
    memcpy(schedule->members[0], by_colour.items, count * sizeof(int));
    for (int key = 0; key < 2 * schedule->patch_count; key++) {
        if (bucket_size(&by_colour, key) > 0)
            schedule->colours[schedule->colour_count++] =
                (struct colour){0, by_colour.start[key], bucket_size(&by_colour, key)};
        schedule->patch_colours[key / 2 + 1] = schedule->colour_count;
    }
    return true;
}

tulle_status tl_schedule_chains(const struct constraint_set *links, const int *colour_of,
                                int vertex_count, int patch_size, struct schedule *schedule,
                                tulle_error *error)
{
    *schedule = (struct schedule){0};
    TRY(check_patch_size(patch_size, error));
    TRY(check_set(links, vertex_count, error));
    for (int i = 0; i < links->count; i++)
        if (colour_of[i] < 0 || colour_of[i] >= 2 * CHAIN_DIRECTIONS)
            return FAIL(error, TULLE_BAD_INPUT, "constraint %d has colour %d, not 0 to %d", i,
                        colour_of[i], 2 * CHAIN_DIRECTIONS - 1);
    struct pool scratch = {0};
    bool done = phase_chains(&scratch, links, colour_of, vertex_count, patch_size, schedule);
    return finish(done, &scratch, schedule, error);
}

void tl_schedule_free(struct schedule *schedule)
{
    tl_pool_free(&schedule->pool);
    *schedule = (struct schedule){0};
}
