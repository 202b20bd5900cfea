#include "bench/timing.h"

#include "base/sorted.h"
#include "base/stopwatch.h"

double tl_bench_now_ms(void)
{
    return 1e3 * seconds_now();
}

double tl_bench_quantile(double *values, size_t count, double share)
{
    tl_sort_numbers(values, count);
    return tl_quantile(values, count, share);
}

struct summary tl_bench_summarise(double *values, size_t count)
{
    double median = tl_bench_quantile(values, count, 0.5);
    return (struct summary){median, values[0], values[count - 1]};
}
