/* What the solver asks of a device: arrays, and kernels launched on them, in order. */
#ifndef TL_SOLVER_DEVICE_BACKEND_H
#define TL_SOLVER_DEVICE_BACKEND_H

#include "base/error.h"
#include "kernels/launch/launch.h"
#include "kernels/launch/table.h"

#include <tulle/diagnostics.h>
#include <tulle/tuning.h>

enum { KERNEL_MOST_ARRAYS = 44 };
enum { SPARE_DIVISOR = 4 }; /* an array that grows takes its size over this as spare room */

/* How a kernel's work is spread. A CPU device gets work-groups of one item throughout. */
enum spread {
    /* Items share `work` elements among themselves, however many items there are. A CPU device
     * gets one for each of its `workers`, or a single one for little work; a GPU about one an
     * element, up to a bound. */
    SPREAD_ITEMS,
    /* Exactly `work` work-groups, of any one size. */
    SPREAD_GROUPS
};

/* A kernel's parameters are its arrays, a `struct launch` by value, the table, and the first of
 * its rows there, or -1 for none. */
struct kernel_info {
    const char *name;
    enum spread spread;
    int array_count;
    int arrays[KERNEL_MOST_ARRAYS];
};

/* As kernel source spells them. */
struct array_name {
    const char *name, *type;
};

struct backend_def {
    const tulle_world_def *world;
    const struct kernel_info *kernels;
    int kernel_count;
    int array_count;
    const struct array_name *array_names; /* of those that kernels take, and then NULLs */
};

struct transfer {
    int array;
    size_t offset, bytes;
    void *data;
};

/* Rows of the table (kernels/launch/table.h). */
struct rows {
    size_t first; /* word */
    size_t count;
    size_t largest; /* TABLE_SIZE */
};

struct backend;

/* All but `read` and `finish` may return before the device has done the work. */
struct backend_calls {
    void (*destroy)(struct backend *backend);
    /* Makes an array hold at least `bytes`. One that must grow gets spare room, keeps its
     * contents, and is zero beyond them. An array that was never reserved may be passed to a
     * kernel, which will not touch it. */
    tulle_status (*reserve)(struct backend *backend, int array, size_t bytes, tulle_error *error);
    /* The same, but one that must grow may become all zero. That spares a CPU the pages of a long
     * list that were never written. */
    tulle_status (*reserve_anew)(struct backend *backend, int array, size_t bytes,
                                 tulle_error *error);
    /* `data` is free for reuse on return. */
    tulle_status (*write)(struct backend *backend, int array, size_t offset, size_t bytes,
                          const void *data, tulle_error *error);
    /* All with one wait. None is empty. */
    tulle_status (*read)(struct backend *backend, const struct transfer *list, int count,
                         tulle_error *error);
    tulle_status (*copy)(struct backend *backend, int from, int to, size_t bytes,
                         tulle_error *error);
    /* Builds the kernel if this is its first use. A dry run only has the next wait build it. */
    tulle_status (*launch)(struct backend *backend, int kernel, size_t work,
                           const struct launch *launch, tulle_error *error);
    tulle_status (*finish)(struct backend *backend, tulle_error *error);
    /* As `launch`, for a plug-in's OpenCL source. NULL where the back end cannot compile any. */
    tulle_status (*launch_source)(struct backend *backend, const struct kernel_info *info,
                                  const char *source, size_t work, const struct launch *launch,
                                  tulle_error *error);

    /* The rest are for slices/, and a slice itself has none of them. */
    /* Builds the kernel if this is its first use. */
    tulle_status (*count_groups)(struct backend *backend, int kernel, size_t work, size_t *groups,
                                 tulle_error *error);
    tulle_status (*launch_rows)(struct backend *backend, int kernel, struct rows rows,
                                tulle_error *error);
    tulle_status (*copy_rows)(struct backend *backend, int from, int to, struct rows rows,
                              tulle_error *error);
};

/* The launches that were timed since `count` was last set to 0. */
struct launch_log {
    tulle_kernel_event *events;
    size_t count, room;
    uint64_t origin; /* ns: the first launch's start */
};

struct backend {
    const struct backend_calls *calls;
    tulle_device_info device;
    size_t scalar_size; /* of the kernels' `scalar`: 4 on OpenCL, 8 on the reference */
    /* The most items that a SPREAD_ITEMS launch has where lanes are more than 1, so that each can
     * own an accumulator; otherwise 1, and all items share one through atomics. */
    int workers;
    int array_count; /* the def's; two of its own follow them */
    tulle_work_sizes sizes;
    int tile_size; /* particles that a work-group holds in local memory; 0 outside the GPU's form */
    uint64_t launches, waits; /* so far */
    tulle_kernel_time *times; /* a row a kernel; up to date after `read` or `finish` */
    bool profile;
    struct launch_log timeline; /* likewise; the back end frees its events */
};

/* A back end's own arrays: the table, and one in which small reads are gathered. */
enum { OWN_ARRAYS = 2 };

static inline int table_of(const struct backend *backend)
{
    return backend->array_count;
}

static inline int gathered_of(const struct backend *backend)
{
    return backend->array_count + 1;
}

/* timeline.c: adds a launch to its kernel's time and to the timeline. Both instants are in ns. */
tulle_status tl_note_launch(struct backend *backend, int kernel, uint64_t start, uint64_t end,
                            tulle_error *error);

/* opencl/sizes.c */
tulle_status tl_store_sizes(const struct backend *backend, tulle_error *error);

/* opencl/listing.c: as tulle_visit_programs. `plugin` is a plug-in's source, or NULL. */
tulle_status tl_opencl_visit(const struct backend_def *def, const char *plugin,
                             tulle_program_visitor *visit, void *context, tulle_error *error);

/* opencl/build_ahead.c: as tulle_compile_programs. */
tulle_status tl_opencl_compile(const struct backend_def *def, const char *const *names,
                               tulle_error *error);

tulle_status tl_opencl_create(const struct backend_def *def, struct backend **backend,
                              tulle_error *error);
tulle_status tl_reference_create(const struct backend_def *def, struct backend **backend,
                                 tulle_error *error);

#endif
