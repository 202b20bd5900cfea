/* Sorting numbers, and looking things up in sorted ones. */
#ifndef TL_SORTED_H
#define TL_SORTED_H

#include <stddef.h>

void tl_sort_numbers(double *numbers, size_t count);

/* Of at least one number. Ranks between two are interpolated. */
double tl_quantile(const double *sorted, size_t count, double share);

/* Sorts the values, and gives the one at or below that rank. 0 where there are none. */
double tl_value_at_share(double *values, size_t count, double share);

/* The last key at or before `time`, or the first of all. Their times lie `stride` bytes apart. */
size_t tl_key_before(const double *times, size_t stride, size_t count, double time);

#endif
