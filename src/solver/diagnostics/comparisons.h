/* How far one array on the device lies from the reference's, and whether rounding explains that.
 *
 * The tolerances come from Monte Carlo arithmetic (Parker 1997), on the inputs alone. The launch is
 * run again from inputs that are perturbed by a few float32 roundings, and each number of the
 * result may differ by a small multiple of what that moves it. So a number that cancellation or a
 * threshold makes sensitive gets the tolerance that it needs, and no other number does. */
#ifndef TL_SOLVER_DIAGNOSTICS_COMPARISONS_H
#define TL_SOLVER_DIAGNOSTICS_COMPARISONS_H

#include "base/pool.h"
#include "solver/device/arrays.h"

/* One array, in the host's form, around some launches. */
struct outcome {
    enum array_id array;
    size_t items;
    int workers;    /* copies of the sums, where the array has WORKER_SUMS */
    bool is_set;    /* the order of its items may depend on timing */
    bool in_blocks; /* its fields lie as kernels/launch/blocks.h has them */
    bool has_lanes; /* the device has, and so may write past the last item of a block */
    double least_tolerance;
    double slack; /* multiplies the tolerances */
    const void *before, *device, *reference;
};

/* Both are shares of the array's largest changed number. */
struct worst {
    double error, tolerance;
    enum array_id array;
};

/* Now and then a tie is decided otherwise in float32, or among lanes, however it is perturbed. */
enum failure { NO_FAILURE, FEW_OUTLIERS, MANY_OUTLIERS };

struct errors {
    struct worst within, beyond;              /* their tolerances */
    double squares, tolerance_squares, count; /* of those within */
    double numbers;                           /* that changed */
    enum failure failure;
};

struct comparison;

/* NULL where memory ran out. It lasts as long as the pool and the outcome's arrays do. */
struct comparison *tl_compare(const struct outcome *outcome, struct pool *pool);
enum side { OF_REFERENCE, OF_DEVICE };

/* Widens the tolerances by one side's result from perturbed inputs. */
void tl_comparison_sample(struct comparison *comparison, enum side side, const void *result);
bool tl_comparison_agrees(const struct comparison *comparison);
void tl_comparison_add_errors(const struct comparison *comparison, struct errors *errors);

/* From -1 to 1. */
static inline double tl_random_share(uint64_t *state)
{
    *state = (*state ^ *state >> 29) * 0xbf58476d1ce4e5b9U + 0x9e3779b97f4a7c15U;
    return (double)(*state >> 11) * 0x1p-52 - 1;
}

/* Copies an array of scalars, with each number off by a random share of up to `size`. Whole
 * numbers stay, since they may be indices or flags. */
void tl_perturb(const double *numbers, size_t count, double size, uint64_t seed, double *perturbed);

static inline void keep_worse(struct worst *kept, struct worst other)
{
    if (other.error > kept->error)
        *kept = other;
}

#endif
