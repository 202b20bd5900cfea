/* Copies many ranges between two buffers in one launch. */
#include "solver/device/opencl/opencl.h"

#include <stdio.h>

_Static_assert(TABLE_FROM == 0 && TABLE_TO == 1 && TABLE_SIZE == 2 && TABLE_ROW_WORDS == 3,
               "as in the text");

/* It has the parameters of any other kernel. The text is here, and not in kernels/, because it is
 * no part of a step: it stands in for the driver's copy. */
#define TEXT                                                                                       \
    "struct launch { int dry_run, rest[%zu]; };\n"                                                 \
    "__kernel void copy_rows(__global const uint *from, __global uint *to,\n"                      \
    "                        struct launch launch, __global const uint *table, int first_row)\n"   \
    "{\n"                                                                                          \
    "    if (launch.dry_run)\n"                                                                    \
    "        return;\n"                                                                            \
    "    __global const uint *row = table + first_row + 3 * get_group_id(1);\n"                    \
    "    size_t words = row[2], item = get_global_id(0), items = get_global_size(0);\n"            \
    "    from += row[0];\n"                                                                        \
    "    to += row[1];\n"                                                                          \
    "#if LANES == 1\n"                                                                             \
    "    for (size_t i = item; i < words; i += items)\n"                                           \
    "#else\n"                                                                                      \
    "    for (size_t i = words * item / items, end = words * (item + 1) / items; i < end; i++)\n"  \
    "#endif\n"                                                                                     \
    "        to[i] = from[i];\n"                                                                   \
    "}\n"

enum { WORDS_AN_ITEM = 16 };

static tulle_status build(struct opencl *cl, tulle_error *error)
{
    char text[sizeof TEXT + 16];
    snprintf(text, sizeof text, TEXT, sizeof(struct launch) / sizeof(int) - 1);
    cl->copier.info = (struct kernel_info){.name = "copy_rows", .array_count = 2};
    cl->copier.takes_rows = true;
    return tl_cl_build_text(cl, (struct kernel_run){&cl->copier, 1, ""}, text, BUILD_ALWAYS, error);
}

tulle_status tl_cl_copy_rows(struct backend *backend, int from, int to, struct rows rows,
                             tulle_error *error)
{
    struct opencl *cl = opencl_of(backend);
    struct device_kernel *copier = &cl->copier;
    if (!copier->handle)
        TRY(build(cl, error));
    copier->info.arrays[0] = from;
    copier->info.arrays[1] = to;
    copier->bound_capacity[0] = copier->bound_capacity[1] = 0;
    rows.largest = tl_cl_group_count(cl, copier, rows.largest / WORDS_AN_ITEM + 1);
    return tl_cl_enqueue_rows(cl, copier, rows, NULL, error);
}
