#include "solver/diagnostics/comparisons.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Any number may be off by this share of its own size, or of its vector's, */
#define OWN_ROUNDING (8 * FLT_EPSILON)
/* by this share of the largest in its column, where the reference's cancels exactly, */
#define COLUMN_ROUNDING FLT_EPSILON
/* and by this many times the most that a perturbation moved it. */
#define MARGIN 4
/* Numbers beyond this stand for "none", and set no scale. */
#define LARGEST_MEANT 1e20

/* Outliers are few if they are at most FEW, which is one vector. They are no failure at all if they
 * are one among NEGLIGIBLE_AMONG, or one among NEAR_AMONG and within NEARLY times their tolerances.
 */
enum { FEW = 4, NEARLY = 4, NEAR_AMONG = 20, NEGLIGIBLE_AMONG = 10000 };

enum { MOST_COLUMNS = 32, RUN = 64 };

/* A number that differs; or for a list as a set, a column's mean distance (Wasserstein). */
struct difference {
    size_t word;
    double values[2]; /* of each side */
    double error, rounding, spread, scale;
};

struct differences {
    struct difference *list;
    size_t count, failing;
};

struct comparison {
    struct outcome outcome;
    size_t words, columns;
    bool has_vectors, is_plain;      /* plain numbers are one column, unless marked as in blocks */
    size_t *changed;                 /* the words that either side changed, column by column */
    size_t column_end[MOST_COLUMNS]; /* among those */
    double *sorted[2], *sorting;     /* their values, for a list */
    struct differences in_place, as_sets;
};

static bool is_whole(const struct outcome *outcome)
{
    return tl_arrays[outcome->array].word == WORD_INT;
}

/* Float32 has no number past FLT_MAX, and a NaN is unlike any number. */
static double word_at(const struct comparison *comparison, const void *items, size_t word)
{
    const struct outcome *outcome = &comparison->outcome;
    if (!is_whole(outcome)) {
        double number = ((const double *)items)[word];
        return isnan(number)            ? 2.0 * FLT_MAX
               : fabs(number) > FLT_MAX ? copysign(FLT_MAX, number)
                                        : number;
    }
    double sum = 0;
    for (size_t copy = 0; copy < (size_t)outcome->workers; copy++)
        sum += ((const int *)items)[copy * comparison->words + word];
    return sum;
}

static bool has_changed(const struct comparison *comparison, const void *items, size_t word)
{
    return word_at(comparison, items, word) !=
           word_at(comparison, comparison->outcome.before, word);
}

/* Lanes store whole vectors, also where the reference's items end within a block. */
static bool is_padding(const struct comparison *comparison, size_t word)
{
    if (!comparison->is_plain || !comparison->outcome.has_lanes || word % BLOCK == 0)
        return false;
    for (; word % BLOCK > 0 && word < comparison->words; word++) {
        if (has_changed(comparison, comparison->outcome.reference, word))
            return false;
    }
    return true;
}

static bool is_compared(const struct comparison *comparison, size_t word)
{
    return has_changed(comparison, comparison->outcome.reference, word) ||
           has_changed(comparison, comparison->outcome.device, word);
}

/* Most of a list's room stays as it was, so whole runs of words are passed over by their bytes. */
static bool is_untouched(const struct comparison *comparison, size_t first, size_t count)
{
    const struct outcome *outcome = &comparison->outcome;
    size_t size = is_whole(outcome) ? sizeof(int) : sizeof(double);
    const char *before = (const char *)outcome->before + first * size;
    return outcome->workers == 1 &&
           memcmp(before, (const char *)outcome->device + first * size, count * size) == 0 &&
           memcmp(before, (const char *)outcome->reference + first * size, count * size) == 0;
}

/* A counting sort by column. The first pass, while `changed` is NULL, only counts. */
static void list_changes(struct comparison *comparison)
{
    for (size_t first = 0; first < comparison->words; first += RUN) {
        size_t end = first + RUN < comparison->words ? first + RUN : comparison->words;
        for (size_t word = is_untouched(comparison, first, end - first) ? end : first; word < end;
             word++) {
            if (!is_compared(comparison, word))
                continue;
            size_t place =
                comparison->column_end[(comparison->outcome.in_blocks ? word / BLOCK : word) %
                                       comparison->columns]++;
            if (comparison->changed)
                comparison->changed[place] = word;
        }
    }
}

static size_t count_changes(struct comparison *comparison)
{
    size_t total = 0;
    list_changes(comparison);
    for (size_t column = 0; column < comparison->columns; column++) {
        size_t count = comparison->column_end[column];
        comparison->column_end[column] = total;
        total += count;
    }
    return total;
}

static size_t column_start(const struct comparison *comparison, size_t column)
{
    return column > 0 ? comparison->column_end[column - 1] : 0;
}

/* Of the reference's number, or of its vector's largest part. */
static double size_at(const struct comparison *comparison, size_t word)
{
    bool is_part = comparison->has_vectors && word % 4 < 3;
    size_t first = is_part ? word / 4 * 4 : word, end = first + (is_part ? 3 : 1);
    double size = 0;
    for (size_t i = first; i < end; i++) {
        double own = fabs(word_at(comparison, comparison->outcome.reference, i));
        size = own > size && (own < LARGEST_MEANT || i == word) ? own : size;
    }
    return size;
}

static double scale_of(const struct comparison *comparison, size_t column)
{
    double scale = 0;
    for (size_t i = column_start(comparison, column); i < comparison->column_end[column]; i++) {
        double size = size_at(comparison, comparison->changed[i]),
               before =
                   fabs(word_at(comparison, comparison->outcome.before, comparison->changed[i]));
        scale = size > scale && size < LARGEST_MEANT ? size : scale;
        scale = before > scale && before < LARGEST_MEANT ? before : scale;
    }
    return scale;
}

static double tolerance_of(const struct comparison *comparison, const struct difference *difference)
{
    return comparison->outcome.slack * (difference->rounding + MARGIN * difference->spread);
}

static void count_failing(const struct comparison *comparison, struct differences *differences)
{
    differences->failing = 0;
    for (size_t i = 0; i < differences->count; i++)
        differences->failing +=
            differences->list[i].error > tolerance_of(comparison, &differences->list[i]);
}

static void compare_in_place(struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    struct differences *found = &comparison->in_place;
    for (size_t column = 0; column < comparison->columns; column++) {
        double scale = scale_of(comparison, column);
        for (size_t i = column_start(comparison, column); i < comparison->column_end[column]; i++) {
            size_t word = comparison->changed[i];
            if (is_padding(comparison, word))
                continue;
            double reference = word_at(comparison, outcome->reference, word),
                   device = word_at(comparison, outcome->device, word);
            double rounding = OWN_ROUNDING * size_at(comparison, word) + COLUMN_ROUNDING * scale +
                              TINY + outcome->least_tolerance;
            found->list[found->count++] =
                (struct difference){.word = word,
                                    .values = {reference, device},
                                    .error = fabs(device - reference),
                                    .rounding = is_whole(outcome) ? 0 : rounding,
                                    .scale = scale > 0 ? scale : 1};
        }
    }
    count_failing(comparison, found);
}

static int rising(const void *one, const void *other)
{
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static void sort_column(const struct comparison *comparison, const void *items, size_t column,
                        double *sorted)
{
    size_t first = column_start(comparison, column), end = comparison->column_end[column];
    for (size_t i = first; i < end; i++)
        sorted[i] = word_at(comparison, items, comparison->changed[i]);
    qsort(sorted + first, end - first, sizeof *sorted, rising);
}

static double distance_as_sets(const struct comparison *comparison, enum side side,
                               const void *items, size_t column)
{
    size_t first = column_start(comparison, column), end = comparison->column_end[column];
    sort_column(comparison, items, column, comparison->sorting);
    double sum = 0;
    for (size_t i = first; i < end; i++) {
        double one = comparison->sorting[i], other = comparison->sorted[side][i];
        sum += fmin(one, other) > LARGEST_MEANT && one < 2 * other && other < 2 * one
                   ? 0
                   : fabs(one - other);
    }
    return sum / (double)(end - first);
}

static void compare_as_sets(struct comparison *comparison)
{
    struct differences *found = &comparison->as_sets;
    for (size_t column = 0; column < comparison->columns; column++) {
        if (column_start(comparison, column) == comparison->column_end[column])
            continue;
        double scale = scale_of(comparison, column);
        sort_column(comparison, comparison->outcome.reference, column,
                    comparison->sorted[OF_REFERENCE]);
        sort_column(comparison, comparison->outcome.device, column, comparison->sorted[OF_DEVICE]);
        found->list[found->count++] = (struct difference){
            .word = column,
            .error = distance_as_sets(comparison, OF_REFERENCE, comparison->outcome.device, column),
            .rounding = is_whole(&comparison->outcome) ? 0 : COLUMN_ROUNDING * scale + TINY,
            .scale = scale > 0 ? scale : 1};
    }
    count_failing(comparison, found);
}

struct comparison *tl_compare(const struct outcome *outcome, struct pool *pool)
{
    struct comparison *made = TAKE(pool, struct comparison, 1);
    if (!made)
        return NULL;
    const struct array_info *info = &tl_arrays[outcome->array];
    const char *type = tl_array_names[outcome->array].type;
    size_t item_words = info->item_size / (is_whole(outcome) ? sizeof(int) : sizeof(double));
    made->outcome = *outcome;
    made->words = outcome->items * item_words / (size_t)outcome->workers;
    made->has_vectors = strcmp(type, "scalar4") == 0;
    made->is_plain = strcmp(type, "scalar") == 0 || strcmp(type, "int") == 0;
    made->columns = made->has_vectors ? 4 : 1;
    if ((!made->is_plain || outcome->in_blocks) && item_words <= MOST_COLUMNS)
        made->columns = item_words;
    size_t count = count_changes(made);
    made->changed = TAKE(pool, size_t, count);
    made->in_place.list = TAKE(pool, struct difference, count);
    if (pool->failed)
        return NULL;
    list_changes(made);
    compare_in_place(made);
    if (!outcome->is_set || made->in_place.failing == 0)
        return made;
    made->sorted[OF_REFERENCE] = TAKE(pool, double, count);
    made->sorted[OF_DEVICE] = TAKE(pool, double, count);
    made->sorting = TAKE(pool, double, count);
    made->as_sets.list = TAKE(pool, struct difference, made->columns);
    if (pool->failed)
        return NULL;
    compare_as_sets(made);
    return made;
}

/* A list that is filled anew may come in another order each time. One that is updated does not. */
static bool is_in_order(const struct comparison *comparison, enum side side, const void *items)
{
    const struct differences *found = &comparison->in_place;
    size_t moved = 0;
    for (const struct difference *own = found->list; own < found->list + found->count; own++)
        moved += fabs(word_at(comparison, items, own->word) - own->values[side]) >
                 0.01 * fabs(own->values[side]) + own->rounding;
    return moved * 10 <= found->count;
}

void tl_comparison_sample(struct comparison *comparison, enum side side, const void *result)
{
    bool keeps_order = !comparison->outcome.is_set || is_in_order(comparison, side, result);
    for (size_t i = 0; keeps_order && i < comparison->in_place.count; i++) {
        struct difference *own = &comparison->in_place.list[i];
        double moved = fabs(word_at(comparison, result, own->word) - own->values[side]);
        own->spread = moved > own->spread ? moved : own->spread;
    }
    for (size_t i = 0; i < comparison->as_sets.count; i++) {
        struct difference *own = &comparison->as_sets.list[i];
        own->spread = fmax(own->spread, distance_as_sets(comparison, side, result, own->word));
    }
    count_failing(comparison, &comparison->in_place);
    count_failing(comparison, &comparison->as_sets);
}

/* A list may agree in place, or as a set. */
static const struct differences *judged(const struct comparison *comparison)
{
    const struct differences *in_place = &comparison->in_place;
    if (in_place->failing == 0 || !comparison->as_sets.list)
        return in_place;
    bool is_nearer = comparison->as_sets.failing > 0 && in_place->failing <= FEW;
    return is_nearer ? in_place : &comparison->as_sets;
}

bool tl_comparison_agrees(const struct comparison *comparison)
{
    return judged(comparison)->failing == 0;
}

/* The fewest members of a set that could make up its distance. */
static double strangers_in(const struct comparison *comparison, const struct difference *difference)
{

    size_t column = difference->word;
    return difference->error / difference->scale *
           (double)(comparison->column_end[column] - column_start(comparison, column));
}

void tl_comparison_add_errors(const struct comparison *comparison, struct errors *errors)
{
    const struct differences *found = judged(comparison);
    double outliers = 0, count = (double)comparison->column_end[comparison->columns - 1];
    bool are_near = true;
    for (const struct difference *own = found->list; own < found->list + found->count; own++) {
        double reference = fabs(own->values[OF_REFERENCE]), scale = fmax(own->scale, reference);
        double tolerance = tolerance_of(comparison, own);
        scale = fmax(scale, own->error);
        struct worst worst = {own->error / scale, tolerance / scale, comparison->outcome.array};
        errors->count++;
        keep_worse(own->error > tolerance ? &errors->beyond : &errors->within, worst);
        if (own->error > tolerance) {
            outliers = found == &comparison->in_place
                           ? outliers + 1
                           : fmax(outliers, strangers_in(comparison, own));
            are_near &= own->error <= NEARLY * tolerance;
        } else {
            errors->squares += worst.error * worst.error;
            errors->tolerance_squares += worst.tolerance * worst.tolerance;
        }
    }
    enum failure failure =
        outliers <= FEW + count / NEGLIGIBLE_AMONG ? FEW_OUTLIERS : MANY_OUTLIERS;
    bool is_negligible = count >= NEGLIGIBLE_AMONG && outliers * NEGLIGIBLE_AMONG <= count;
    if (is_negligible || (are_near && outliers <= FEW + count / NEAR_AMONG))
        failure = NO_FAILURE;
    errors->numbers += count;
    errors->failure = failure > errors->failure ? failure : errors->failure;
}

void tl_perturb(const double *numbers, size_t count, double size, uint64_t seed, double *perturbed)
{
    memcpy(perturbed, numbers, count * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        double number = numbers[i], share = tl_random_share(&seed);
        if (number != 0 && fabs(number) < LARGEST_MEANT &&
            (fabs(number) >= 0x1p24 || number != (int)number))
            perturbed[i] = (float)(number * (1 + size * share));
    }
}
