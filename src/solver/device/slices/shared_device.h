/* What the files of this folder share. */
#ifndef TL_SOLVER_DEVICE_SLICES_SHARED_DEVICE_H
#define TL_SOLVER_DEVICE_SLICES_SHARED_DEVICE_H

#include "base/room.h"
#include "solver/device/slices/slices.h"

#include <stdlib.h>

/* Bytes of a device's array. The first `size` have been reserved, and the rest are zero. */
struct region {
    int array;
    size_t offset, size, room;
};

struct regions {
    struct region *list;
    size_t count, room;
};

/* The use of one of the device's arrays. All that no slice holds is zero. */
struct arena {
    size_t end;
    struct regions holes; /* by rising offset */
};

/* Commands are merged where their operations are equal. */
struct operation {
    int kernel; /* or COPY */
    int from, to;
};

enum { COPY = -1 };

struct command {
    struct operation operation;
    uint32_t row[TABLE_ROW_WORDS];
};

struct merged_command {
    struct operation operation;
    struct rows rows;
};

struct slice {
    struct backend base;
    struct shared_device *shared;
    struct slice *next;
    struct region *regions; /* one an array */
    struct regions left;    /* by arrays that have moved; recorded commands may still use them */
    bool has_offsets;       /* some region does not start at 0 */

    struct command *commands;
    size_t command_count, command_room, merged_count;
    /* Where the table already has its last `struct launch`, and each kernel's offsets; or 0. */
    uint32_t launch_word, *offset_words;
};

struct shared_device {
    struct backend *device;
    const struct kernel_info *kernels;
    int kernel_count;
    struct slice *slices;
    struct arena *arenas;

    uint32_t *table; /* the next content of the device's */
    size_t table_words, table_room;
    struct merged_command *merged; /* those from `submitted` on are left after a failure */
    size_t merged_count, merged_room, submitted;
    size_t gathered_bytes;

    struct scheduler *scheduler; /* while tasks run */
};

static inline struct slice *slice_of(const struct backend *backend)
{
    return (struct slice *)backend;
}

/* regions.c */
tulle_status tl_slice_reserve(struct backend *backend, int array, size_t bytes, tulle_error *error);
tulle_status tl_slice_reserve_anew(struct backend *backend, int array, size_t bytes,
                                   tulle_error *error);
/* No command that is yet to be submitted may use it. On a failure its bytes are never used again.
 */
void tl_release_region(struct shared_device *shared, struct region region);

/* recording.c */
tulle_status tl_record_launch(struct slice *slice, int kernel, size_t work,
                              const struct launch *launch, tulle_error *error);
/* The offsets are in bytes of the device's arrays. */
tulle_status tl_record_copy(struct slice *slice, int from, size_t from_offset, int to,
                            size_t to_offset, size_t bytes, tulle_error *error);
tulle_status tl_record_write(struct slice *slice, int array, size_t offset, size_t bytes,
                             const void *data, tulle_error *error);
void tl_forget_table(struct slice *slice);

/* merging.c: submits all that has been recorded. What fails is submitted again the next time. */
tulle_status tl_submit_commands(struct shared_device *shared, tulle_error *error);

/* tasks.c: lets the other tasks run until all wait. Then submits their commands, and fills these
 * transfers, whose offsets are in the array GATHERED. */
tulle_status tl_wait_with_others(struct shared_device *shared, const struct transfer *list,
                                 int count, tulle_error *error);

/* slice.c: gives each slice the device's timeline, after a wait. */
void tl_share_timeline(const struct shared_device *shared);

#endif
