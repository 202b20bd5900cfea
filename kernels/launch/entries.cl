/* The end of each OpenCL program: an entry point for each kernel, which passes the arrays that the
 * kernel uses to its body. The host defines the lists ARRAYS and KERNELS ahead of the program's
 * text.
 *
 * Where the launch has rows, each work-group takes its parameters and its part of the arrays from
 * its island's row (table.h). The body cannot tell the difference. */
#define X(name, type) typedef type name##_item;
ARRAYS(X)
#undef X

/* A program may define another type for its work-groups' local memory. */
#ifndef SCRATCH
#define SCRATCH union scratch
#endif

#define PARAMETER(name) __global name##_item *name##_array,
#define HAND_OVER(name) arrays.name = name##_array;
#define SHIFT(name) arrays.name = TABLE_SHIFTED(name##_item, arrays.name, *offsets++);
#define ENTRY(name)                                                                                \
    __kernel void name(name##_USES(PARAMETER) struct launch given, __global const uint *table,     \
                       int first_row)                                                              \
    {                                                                                              \
        __local SCRATCH scratch;                                                                   \
        struct arrays arrays = {0};                                                                \
        name##_USES(HAND_OVER);                                                                    \
        arrays.scratch = (__local union scratch *)&scratch;                                        \
        arrays.group = (int)get_group_id(0);                                                       \
        arrays.groups = (int)get_num_groups(0);                                                    \
        struct launch launch = given;                                                              \
        if (first_row >= 0) {                                                                      \
            __global const uint *row = table + first_row + TABLE_ROW_WORDS * get_group_id(1);      \
            __global const uint *offsets = table + row[TABLE_OFFSETS];                             \
            launch = *(__global const struct launch *)(table + row[TABLE_LAUNCH]);                 \
            name##_USES(SHIFT);                                                                    \
            arrays.groups = (int)row[TABLE_SIZE];                                                  \
        }                                                                                          \
        if (!launch.dry_run && arrays.group < arrays.groups)                                       \
            name##_body(&arrays, &launch);                                                         \
    }
KERNELS(ENTRY)
