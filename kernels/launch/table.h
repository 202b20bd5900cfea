/* The table through which one launch serves many islands. It is an array of 32-bit words. A launch
 * has a row for each island, and its second dimension runs over the rows. */
#ifndef TL_KERNELS_LAUNCH_TABLE_H
#define TL_KERNELS_LAUNCH_TABLE_H

/* A kernel's row: where the table has the island's `struct launch` and an offset into each of the
 * kernel's arrays, and the island's count of work-groups. */
enum { TABLE_LAUNCH, TABLE_OFFSETS, TABLE_SIZE, TABLE_ROW_WORDS };
/* A copy's row has the first word of each array in place of those two, and a count of words. */
enum { TABLE_FROM, TABLE_TO };

/* Bytes. It is the alignment of OpenCL's widest type. */
#define TABLE_OFFSET_UNIT 128
#define TABLE_SHIFTED(type, array, units)                                                          \
    ((__global type *)((__global char *)(array) + (size_t)(units)*TABLE_OFFSET_UNIT))

#endif
