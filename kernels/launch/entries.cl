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

/* A CPU is faster with the parameters left in memory, as a choice of address leaves them. A GPU
 * must have them in registers, and not on a stack. */
#if LANES == 1
#define PARAMETERS_OF(has_row, own, given) (&(own))
#else
#define PARAMETERS_OF(has_row, own, given) ((has_row) ? &(own) : &(given))
#endif

#define PARAMETER(name) __global name##_item *name##_array,
#define HAND_OVER(name)                                                                            \
    arrays.name = TABLE_SHIFTED(name##_item, name##_array, first_row >= 0 ? *offsets++ : 0);
#define ENTRY(name)                                                                                \
    __kernel void name(name##_USES(PARAMETER) struct launch given, __global const uint *table,     \
                       int first_row)                                                              \
    {                                                                                              \
        __local SCRATCH scratch;                                                                   \
        struct arrays arrays = {0};                                                                \
        arrays.scratch = (__local union scratch *)&scratch;                                        \
        arrays.group = (int)get_group_id(0);                                                       \
        arrays.groups = (int)get_num_groups(0);                                                    \
        __global const uint *offsets = table;                                                      \
        struct launch own = given;                                                                 \
        if (first_row >= 0) {                                                                      \
            __global const uint *row = table + first_row + TABLE_ROW_WORDS * get_group_id(1);      \
            offsets += row[TABLE_OFFSETS];                                                         \
            own = *(__global const struct launch *)(table + row[TABLE_LAUNCH]);                    \
            arrays.groups = (int)row[TABLE_SIZE];                                                  \
        }                                                                                          \
        name##_USES(HAND_OVER);                                                                    \
        if (!given.dry_run && arrays.group < arrays.groups)                                        \
            name##_body(&arrays, PARAMETERS_OF(first_row >= 0, own, given));                       \
    }
KERNELS(ENTRY)
