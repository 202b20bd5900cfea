/* Records a slice's commands. Their parameters and data go straight into the table. */
#include "solver/device/slices/shared_device.h"

#include <string.h>

enum { WORD = sizeof(uint32_t) };
/* Past this the commands are submitted, although more might yet have merged with them. */
enum { MOST_TABLE_WORDS = 1 << 24 };

void tl_forget_table(struct slice *slice)
{
    slice->launch_word = 0;
    memset(slice->offset_words, 0, slice->shared->kernel_count * sizeof *slice->offset_words);
}

/* For one more command, and so many words of the table. */
static tulle_status make_room(struct slice *slice, size_t words, tulle_error *error)
{
    struct shared_device *shared = slice->shared;
    if (shared->table_words + words + TABLE_ROW_WORDS * slice->command_count > MOST_TABLE_WORDS)
        TRY(tl_submit_commands(shared, error));
    uint32_t *table =
        with_room_for(shared->table, &shared->table_room, shared->table_words + words, WORD);
    if (!table)
        return OUT_OF_MEMORY(error);
    shared->table = table;
    table[0] = 0; /* not used, so that 0 can stand for none */
    struct command *commands = with_room_for(slice->commands, &slice->command_room,
                                             slice->command_count + 1, sizeof *commands);
    if (!commands)
        return OUT_OF_MEMORY(error);
    slice->commands = commands;
    return TULLE_OK;
}

/* Returns its first word. */
static uint32_t append(struct shared_device *shared, const void *data, size_t bytes)
{
    size_t first = shared->table_words;
    memcpy(shared->table + first, data, bytes);
    shared->table_words += bytes / WORD;
    return (uint32_t)first;
}

static uint32_t append_offsets(struct slice *slice, const struct kernel_info *kernel)
{
    uint32_t offsets[KERNEL_MOST_ARRAYS];
    for (int i = 0; i < kernel->array_count; i++)
        offsets[i] = (uint32_t)(slice->regions[kernel->arrays[i]].offset / TABLE_OFFSET_UNIT);
    return append(slice->shared, offsets, (size_t)kernel->array_count * WORD);
}

tulle_status tl_record_launch(struct slice *slice, int kernel, size_t work,
                              const struct launch *launch, tulle_error *error)
{
    struct shared_device *shared = slice->shared;
    size_t groups = 0;
    TRY(shared->device->calls->count_groups(shared->device, kernel, work, &groups, error));
    TRY(make_room(slice, sizeof *launch / WORD + KERNEL_MOST_ARRAYS, error));
    const void *last = shared->table + slice->launch_word, *now = launch;
    if (slice->launch_word == 0 || memcmp(last, now, sizeof *launch) != 0)
        slice->launch_word = append(shared, launch, sizeof *launch);
    if (slice->offset_words[kernel] == 0)
        slice->offset_words[kernel] = append_offsets(slice, &shared->kernels[kernel]);
    slice->commands[slice->command_count++] =
        (struct command){{kernel, 0, 0},
                         {[TABLE_LAUNCH] = slice->launch_word,
                          [TABLE_OFFSETS] = slice->offset_words[kernel],
                          [TABLE_SIZE] = (uint32_t)groups}};
    return TULLE_OK;
}

static tulle_status check_reach(size_t offset, size_t bytes, tulle_error *error)
{
    if ((offset + bytes) / WORD > UINT32_MAX)
        return FAIL(error, TULLE_NO_MEMORY, "the islands need an array of more than 16 GiB");
    return TULLE_OK;
}

static void add_copy(struct slice *slice, int from, size_t from_offset, int to, size_t to_offset,
                     size_t bytes)
{
    slice->commands[slice->command_count++] =
        (struct command){{COPY, from, to},
                         {[TABLE_FROM] = (uint32_t)(from_offset / WORD),
                          [TABLE_TO] = (uint32_t)(to_offset / WORD),
                          [TABLE_SIZE] = (uint32_t)(bytes / WORD)}};
}

tulle_status tl_record_copy(struct slice *slice, int from, size_t from_offset, int to,
                            size_t to_offset, size_t bytes, tulle_error *error)
{
    TRY(check_reach(from_offset > to_offset ? from_offset : to_offset, bytes, error));
    TRY(make_room(slice, 0, error));
    add_copy(slice, from, from_offset, to, to_offset, bytes);
    return TULLE_OK;
}

tulle_status tl_record_write(struct slice *slice, int array, size_t offset, size_t bytes,
                             const void *data, tulle_error *error)
{
    TRY(check_reach(offset, bytes, error));
    TRY(make_room(slice, bytes / WORD, error));
    size_t first = append(slice->shared, data, bytes);
    add_copy(slice, table_of(slice->shared->device), first * WORD, array, offset, bytes);
    return TULLE_OK;
}
