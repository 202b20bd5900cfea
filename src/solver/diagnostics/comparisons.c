#include "solver/diagnostics/comparisons.h"

#include "base/vector.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static void note(struct errors *errors, double error)
{
    errors->largest = error <= errors->largest ? errors->largest : isnan(error) ? INFINITY : error;
    errors->squares += error * error;
    errors->samples++;
}

static double distance(scalar4 a, scalar4 b)
{
    return v3_length((v3){a.x - b.x, a.y - b.y, a.z - b.z});
}

/* Each particle's error, as a share of the largest change that the stage made. A stage that did
 * next to nothing is judged against `least` instead. */
static void compare_vectors(const struct outcome *outcome, double least, struct errors *errors)
{
    const scalar4 *before = outcome->before, *device = outcome->device,
                  *reference = outcome->reference;
    double effect = least;
    for (size_t i = 0; i < outcome->count; i++)
        effect = fmax(effect, distance(reference[i], before[i]));
    for (size_t i = 0; i < outcome->count; i++)
        note(errors, distance(device[i], reference[i]) / effect);
}

static void compare_lengths(const struct outcome *outcome, struct errors *errors)
{
    compare_vectors(outcome, 200 * outcome->noise, errors);
}

static void compare_speeds(const struct outcome *outcome, struct errors *errors)
{
    compare_vectors(outcome, outcome->noise / outcome->launch->island.dt, errors);
}

static void compare_places(const struct outcome *outcome, struct errors *errors)
{
    const scalar4 *reference = outcome->reference;
    double extent = FLT_MIN;
    for (size_t i = 0; i < outcome->count; i++)
        extent = fmax(extent, distance(reference[i], SCALAR4(0, 0, 0, 0)));
    compare_vectors(outcome, extent, errors);
}

static void compare_directions(const struct outcome *outcome, struct errors *errors)
{
    compare_vectors(outcome, 1, errors);
}

static void compare_inverse_masses(const struct outcome *outcome, struct errors *errors)
{
    const scalar4 *device = outcome->device, *reference = outcome->reference;
    for (size_t i = 0; i < outcome->count; i++)
        note(errors, fabs(device[i].w - reference[i].w) / fmax(reference[i].w, FLT_MIN));
}

/* For what is found anew each time, such as a wind: shares of the largest, or of 1 in its unit.
 * Pins and padding feel no force, and padding lies all in one place, which may be on a tie. */
static void compare_sizes(const struct outcome *outcome, struct errors *errors)
{
    const scalar4 *device = outcome->device, *reference = outcome->reference;
    double largest = 1;
    for (size_t i = 0; i < outcome->count; i++) {
        if (outcome->position[i].w > 0)
            largest = fmax(largest, distance(reference[i], SCALAR4(0, 0, 0, 0)));
    }
    for (size_t i = 0; i < outcome->count; i++) {
        if (outcome->position[i].w > 0)
            note(errors, distance(device[i], reference[i]) / largest);
    }
}

static int compare_ids(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(index4));
}

/* Lists are filled in any order, so they are compared as sets. Unused entries are all 0. */
static void compare_sets(const struct outcome *outcome, struct errors *errors)
{
    index4 *one = outcome->device, *other = outcome->reference;
    size_t count = outcome->count, i = 0, j = 0;
    qsort(one, count, sizeof *one, compare_ids);
    qsort(other, count, sizeof *other, compare_ids);
    double shared = 0, unmatched = 0;
    while (i < count || j < count) {
        int order = i == count ? 1 : j == count ? -1 : compare_ids(one + i, other + j);
        index4 entry = order <= 0 ? one[i] : other[j];
        *(order == 0 ? &shared : &unmatched) += entry.x != entry.w;
        i += order <= 0;
        j += order >= 0;
    }
    /* A few pairs always sit on the edge of being listed. */
    note(errors, unmatched / (shared + unmatched + 200));
}

static void compare_strains(const struct outcome *outcome, struct errors *errors)
{
    const struct frame_counters *device = outcome->device, *reference = outcome->reference;
    for (int bin = 0; bin < STRAIN_BINS; bin++)
        note(errors,
             abs(device->strain[bin] - reference->strain[bin]) / (reference->strain[0] + 200.0));
}

static void compare_phase_steps(const struct outcome *outcome, struct errors *errors)
{
    const struct frame_counters *device = outcome->device, *reference = outcome->reference;
    note(errors, TURN_UNIT * (double)abs(device->phase_step - reference->phase_step));
}

/* For an array that a stage fills anew: each vector's error as a share of the longest. */
static void compare_shares(const struct outcome *outcome, struct errors *errors)
{
    const scalar4 *device = outcome->device, *reference = outcome->reference;
    double longest = FLT_MIN;
    for (size_t i = 0; i < outcome->count; i++)
        longest = fmax(longest, distance(reference[i], SCALAR4(0, 0, 0, 0)));
    for (size_t i = 0; i < outcome->count; i++)
        note(errors, distance(device[i], reference[i]) / longest);
}

const struct comparison tl_by_shares = {"of the largest", compare_shares};
const struct comparison tl_by_lengths = {"of the change", compare_lengths};
const struct comparison tl_by_speeds = {"of the change", compare_speeds};
const struct comparison tl_by_velocities = {"m/s, or of the change", compare_directions};
const struct comparison tl_by_places = {"of the extent", compare_places};
const struct comparison tl_by_directions = {"rad", compare_directions};
const struct comparison tl_by_inverse_masses = {"of the mass", compare_inverse_masses};
const struct comparison tl_by_sizes = {"of the largest", compare_sizes};
const struct comparison tl_by_phase_steps = {"rad", compare_phase_steps};
const struct comparison tl_by_sets = {"of the pairs", compare_sets};
const struct comparison tl_by_strains = {"of the edges", compare_strains};
