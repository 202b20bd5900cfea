#include "base/sorted.h"

#include <stdlib.h>

static int compare_values(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void tl_sort_numbers(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare_values);
}

double tl_quantile(const double *sorted, size_t count, double share)
{
    double rank = share * (double)(count - 1);
    size_t below = (size_t)rank, above = below + (below + 1 < count);
    return sorted[below] + (rank - (double)below) * (sorted[above] - sorted[below]);
}

double tl_value_at_share(double *values, size_t count, double share)
{
    tl_sort_numbers(values, count);
    return count > 0 ? values[(size_t)(share * (double)(count - 1))] : 0;
}

size_t tl_key_before(const double *times, size_t stride, size_t count, double time)
{
    size_t low = 0, high = count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (*(const double *)((const char *)times + middle * stride) <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}
