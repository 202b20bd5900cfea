/* Merges the slices' lists of commands into one, and submits it.
 *
 * The shortest merge is a shortest common supersequence. It is found greedily: the slice with the
 * most commands left chooses the next operation, and every slice that wants the same joins it. */
#include "solver/device/slices/shared_device.h"

#include <string.h>

static size_t commands_left(const struct slice *slice)
{
    return slice->command_count - slice->merged_count;
}

static bool is_same(struct operation one, struct operation other)
{
    return one.kernel == other.kernel && one.from == other.from && one.to == other.to;
}

/* Returns the slice that then has the most left. */
static struct slice *merge_next(struct shared_device *shared, struct slice *leader)
{
    struct merged_command merged = {leader->commands[leader->merged_count].operation,
                                    {.first = shared->table_words}};
    leader = shared->slices;
    for (struct slice *slice = shared->slices; slice; slice = slice->next) {
        if (commands_left(slice) > 0 &&
            is_same(slice->commands[slice->merged_count].operation, merged.operation)) {
            const uint32_t *row = slice->commands[slice->merged_count++].row;
            memcpy(shared->table + shared->table_words, row, TABLE_ROW_WORDS * sizeof *row);
            shared->table_words += TABLE_ROW_WORDS;
            merged.rows.count++;
            if (row[TABLE_SIZE] > merged.rows.largest)
                merged.rows.largest = row[TABLE_SIZE];
        }
        leader = commands_left(slice) > commands_left(leader) ? slice : leader;
    }
    shared->merged[shared->merged_count++] = merged;
    return leader;
}

static tulle_status merge(struct shared_device *shared, tulle_error *error)
{
    size_t total = 0;
    struct slice *leader = NULL;
    for (struct slice *slice = shared->slices; slice; slice = slice->next) {
        total += slice->command_count;
        leader = slice->command_count > (leader ? leader->command_count : 0) ? slice : leader;
    }
    if (!leader)
        return TULLE_OK;
    uint32_t *table = with_room_for(shared->table, &shared->table_room,
                                    shared->table_words + TABLE_ROW_WORDS * total, sizeof *table);
    shared->table = table ? table : shared->table;
    struct merged_command *merged = with_room_for(shared->merged, &shared->merged_room,
                                                  shared->merged_count + total, sizeof *merged);
    shared->merged = merged ? merged : shared->merged;
    if (!table || !merged)
        return OUT_OF_MEMORY(error);
    while (commands_left(leader) > 0)
        leader = merge_next(shared, leader);
    for (struct slice *slice = shared->slices; slice; slice = slice->next) {
        if (slice->command_count > 0)
            tl_forget_table(slice);
        slice->command_count = slice->merged_count = 0;
    }
    return TULLE_OK;
}

static tulle_status submit_merged(struct shared_device *shared, tulle_error *error)
{
    struct backend *device = shared->device;
    size_t bytes = shared->table_words * sizeof *shared->table;
    TRY(device->calls->reserve(device, table_of(device), bytes, error));
    TRY(device->calls->write(device, table_of(device), 0, bytes, shared->table, error));
    for (; shared->submitted < shared->merged_count; shared->submitted++) {
        struct operation operation = shared->merged[shared->submitted].operation;
        struct rows rows = shared->merged[shared->submitted].rows;
        TRY(operation.kernel == COPY
                ? device->calls->copy_rows(device, operation.from, operation.to, rows, error)
                : device->calls->launch_rows(device, operation.kernel, rows, error));
    }
    return TULLE_OK;
}

tulle_status tl_submit_commands(struct shared_device *shared, tulle_error *error)
{
    TRY(merge(shared, error));
    if (shared->merged_count == 0)
        return TULLE_OK;
    TRY(submit_merged(shared, error));
    shared->merged_count = shared->submitted = 0;
    shared->table_words = 1;
    for (struct slice *slice = shared->slices; slice; slice = slice->next)
        while (slice->left.count > 0)
            tl_release_region(shared, slice->left.list[--slice->left.count]);
    return TULLE_OK;
}
