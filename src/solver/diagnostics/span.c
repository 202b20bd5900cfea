#include "solver/diagnostics/span.h"

#include "solver/buffer/allocation.h"

#include <float.h>
#include <string.h>

/* The perturbations double every second sample, up to the largest. Sampling ends once all agrees.
 * A threshold that rounding crossed is crossed again by about every second sample.
 *
 * The first samples are the reference's. But perturbed inputs do not show what is lost within a
 * kernel, as in a Cholesky factor, so after those the device takes every second one. That measures
 * its noise, and excuses no bias. A device whose results vary without a cause gets no samples. */
#define FIRST_PERTURBATION (2 * FLT_EPSILON)
#define LARGEST_PERTURBATION (16 * FLT_EPSILON)
enum { REFERENCE_SAMPLES = 6, MOST_SAMPLES = 32 };

/* Several launches are judged only for their links, and a wrong link does gross harm. */
enum { CHAIN_SLACK = 30 };

enum compared { AS_DECLARED, AS_SET, AS_BLOCKS, AS_LINKS, AS_PLACES, AS_WORKER_SUMS };

static const enum compared compared_as[ARRAY_COUNT] = {
#define TL_COMPARED(array, how) [ARRAY_##array] = AS_##how,
#include "kernels/modules.def"
};

static size_t bytes_of(const struct span *span, enum array_id array)
{
    return span->arrays[array].items * tl_arrays[array].item_size;
}

static tulle_status fetch(struct span *span, struct backend *backend, bool is_after,
                          tulle_error *error)
{
    struct transfer list[ARRAY_COUNT];
    int count = 0;
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        struct span_array *own = &span->arrays[array];
        if (own->items == 0)
            continue;
        void *items = tl_pool_take(&span->pool, own->items, tl_arrays[array].item_size);
        if (!items)
            return OUT_OF_MEMORY(error);
        *(is_after ? &own->after : &own->before) = items;
        list[count++] =
            (struct transfer){(int)array, 0, tl_device_bytes(backend, array, own->items), items};
    }
    return tl_arrays_read(backend, list, count, error);
}

tulle_status tl_span_record(struct span *span, struct solver *solver,
                            const struct span_launch *launch, size_t terms, tulle_error *error)
{
    struct backend *backend = solver->backend;
    const struct kernel_info *kernel = &tl_kernels[launch->kernel];
    span->launches[span->count++] = *launch;
    for (int i = 0; i < kernel->array_count; i++) {
        enum array_id array = kernel->arrays[i];
        size_t items = tl_array_in_use(solver, array);
        TRY(tl_array_reserve(backend, array, items, error));
        span->arrays[array].items =
            tl_arrays[array].domain == DOMAIN_TERMS && terms < items ? terms : items;
    }
    TRY(fetch(span, backend, false, error));
    TRY(backend->calls->launch(backend, (int)launch->kernel, launch->work, &launch->launch, error));
    return fetch(span, backend, true, error);
}

bool tl_span_changes_anything(const struct span *span)
{
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        const struct span_array *own = &span->arrays[array];
        if (own->items > 0 && memcmp(own->before, own->after, bytes_of(span, array)) != 0)
            return true;
    }
    return false;
}

bool tl_span_leads_to(const struct span *span, const struct span *next)
{
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        const struct span_array *own = &span->arrays[array], *later = &next->arrays[array];
        if (own->items > 0 && later->items > 0 &&
            (own->items != later->items ||
             memcmp(own->after, later->before, bytes_of(span, array)) != 0))
            return false;
    }
    return span->count + next->count <= MOST_SPAN_LAUNCHES;
}

tulle_status tl_span_append(struct span *span, const struct span *next, tulle_error *error)
{
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        struct span_array *own = &span->arrays[array];
        size_t bytes = bytes_of(next, array);
        if (bytes == 0)
            continue;
        if (own->items == 0) {
            void *before = tl_pool_take(&span->pool, bytes, 1),
                 *after = tl_pool_take(&span->pool, bytes, 1);
            if (!before || !after)
                return OUT_OF_MEMORY(error);
            *own = (struct span_array){next->arrays[array].items,
                                       memcpy(before, next->arrays[array].before, bytes), after};
        }
        memcpy(own->after, next->arrays[array].after, bytes);
    }
    for (int i = 0; i < next->count; i++)
        span->launches[span->count++] = next->launches[i];
    return TULLE_OK;
}

void tl_span_clear(struct span *span)
{
    tl_pool_free(&span->pool);
    span->count = 0;
    memset(span->arrays, 0, sizeof span->arrays);
}

struct judging {
    const struct span *span;
    const struct solver *solver;
    struct backend *backends[2]; /* of each side */
    struct pool pool;
    void *scratch;                               /* as large as any array */
    struct comparison *comparisons[ARRAY_COUNT]; /* of those that changed */
    double *start, *end; /* the positions around the last run, where the span has compensation */
    struct span kept;    /* the device's arrays while it takes samples */
    tulle_error *error;
};

static bool is_set(enum array_id array)
{
    return compared_as[array] == AS_SET || tl_arrays[array].lifetime == LIFETIME_LIST;
}

/* Some kernels round a displacement to the positions' precision, and moving a position by whole
 * roundings does not change how. */
static void jitter_displacements(const struct judging *judging, uint64_t seed)
{
    const struct span_array *position = &judging->span->arrays[ARRAY_position],
                            *own = &judging->span->arrays[ARRAY_displacement];
    if (position->items != own->items ||
        memcmp(own->before, own->after, bytes_of(judging->span, ARRAY_displacement)) == 0)
        return;
    for (size_t i = 0; i < 4 * own->items; i++)
        ((double *)judging->scratch)[i] +=
            i % 4 < 3 ? FLT_EPSILON * ((const double *)position->before)[i] * tl_random_share(&seed)
                      : 0;
}

/* Sample 0 has the device's own inputs. */
static tulle_status replay(const struct judging *judging, enum side side, int sample)
{
    const struct span *span = judging->span;
    struct backend *backend = judging->backends[side];
    double size = fmin(ldexp(FIRST_PERTURBATION, (sample - 1) / 2), LARGEST_PERTURBATION);
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        const struct span_array *own = &span->arrays[array];
        bool perturbs = sample > 0 && tl_arrays[array].word == WORD_SCALAR;
        if (own->items == 0)
            continue;
        /* A kernel tests these two for equality, so they are perturbed alike. */
        enum array_id like = array == ARRAY_solution ? ARRAY_displacement : array;
        if (perturbs)
            tl_perturb(own->before, bytes_of(span, array) / sizeof(double), size,
                       (uint64_t)sample * ARRAY_COUNT + like, judging->scratch);
        if (perturbs && side == OF_DEVICE && array == ARRAY_displacement)
            jitter_displacements(judging, sample);
        const void *input = perturbs ? judging->scratch : own->before;
        if (array == ARRAY_position && judging->start)
            memcpy(judging->start, input, bytes_of(span, array));
        TRY(tl_array_write(backend, array, 0, own->items, input, judging->error));
    }
    for (const struct span_launch *one = span->launches; one < span->launches + span->count; one++)
        TRY(backend->calls->launch(backend, (int)one->kernel, one->work, &one->launch,
                                   judging->error));
    return TULLE_OK;
}

/* Compensation holds a position's rounding error, which the reference does not make. So it is found
 * anew: as the rest of the run's whole motion, after the device's. */
static tulle_status restate_compensation(const struct judging *judging, enum side side)
{
    const struct span_array *position = &judging->span->arrays[ARRAY_position];
    const double *start = judging->start, *end = judging->end, *before = position->before,
                 *after = position->after;
    TRY(tl_array_read(judging->backends[side], ARRAY_position, position->items, judging->end,
                      judging->error));
    for (size_t i = 0; i < 4 * position->items; i++)
        ((double *)judging->scratch)[i] +=
            i % 4 < 3 ? (end[i] - start[i]) - (after[i] - before[i]) : 0;
    return TULLE_OK;
}

static tulle_status read_result(const struct judging *judging, enum side side, enum array_id array)
{
    TRY(tl_array_read(judging->backends[side], array, judging->span->arrays[array].items,
                      judging->scratch, judging->error));
    return array == ARRAY_compensation && judging->start ? restate_compensation(judging, side)
                                                         : TULLE_OK;
}

static const char *const domain_names[DOMAIN_COUNT] = {
#define TL_DOMAIN(name) #name,
#include "kernels/modules.def"
};

/* Each object's particles are padded to whole blocks. What a kernel leaves there means nothing, and
 * differs among the forms, so the reference's result takes the device's. */
static void copy_padding(const struct judging *judging, enum array_id array)
{
    const struct layout *layout = &judging->solver->layout;
    const struct span_array *own = &judging->span->arrays[array];
    size_t all = layout->extents[DOMAIN_PARTICLES], bodies = layout->extents[DOMAIN_BODY_PARTICLES],
           size = tl_arrays[array].item_size;
    const char *domain = domain_names[tl_arrays[array].domain];
    bool of_colliders = strstr(domain, "COLLIDER_PARTICLES") && own->items == all - bodies;
    if (is_set(array) || !(of_colliders || (strstr(domain, "PARTICLES") &&
                                            (own->items == all || own->items == bodies))))
        return;
    for (const struct object_range *range = layout->ranges; range < layout->ranges + layout->count;
         range++) {
        size_t first = range->first[DOMAIN_PARTICLES] - (of_colliders ? bodies : 0),
               count = range->count[DOMAIN_PARTICLES];
        if (count == 0 || (of_colliders ? range->is_body : first >= own->items))
            continue;
        size_t used = range->topology->surface.vertex_count, offset = (first + used) * size;
        memcpy((char *)judging->scratch + offset, (const char *)own->after + offset,
               (count - used) * size);
    }
}

/* m. `step_move` is a difference of rounded positions, which no perturbation moves. */
static double position_rounding(const struct span *span)
{
    const scalar4 *position = span->arrays[ARRAY_position].before;
    double reach = 0;
    for (size_t i = 0; i < span->arrays[ARRAY_position].items; i++)
        reach = fmax(reach, fabs(position[i].x) + fabs(position[i].y) + fabs(position[i].z));
    return FLT_EPSILON * reach;
}

static tulle_status compare_array(struct judging *judging, enum array_id array,
                                  struct verdict *verdict)
{
    const struct span_array *own = &judging->span->arrays[array];
    size_t bytes = bytes_of(judging->span, array);
    TRY(read_result(judging, OF_REFERENCE, array));
    copy_padding(judging, array);
    bool are_equal = memcmp(own->after, judging->scratch, bytes) == 0;
    if (are_equal && memcmp(own->after, own->before, bytes) == 0)
        return TULLE_OK;
    bool is_link = compared_as[array] == AS_LINKS ||
                   (compared_as[array] == AS_PLACES && judging->span->count > 1);
    if (is_link && !are_equal) {
        verdict->links_differ = true;
        verdict->errors.count++;
        return TULLE_OK;
    }
    void *result = tl_pool_take(&judging->pool, bytes, 1);
    if (!result)
        return OUT_OF_MEMORY(judging->error);
    const struct backend *device = judging->backends[OF_DEVICE];
    struct outcome outcome = {.array = array,
                              .items = own->items,
                              .workers = compared_as[array] == AS_WORKER_SUMS ? device->workers : 1,
                              .least_tolerance =
                                  array == ARRAY_step_move ? position_rounding(judging->span) : 0,
                              .slack = judging->span->count > 1 ? CHAIN_SLACK : 1,
                              .is_set = is_set(array),
                              .in_blocks = compared_as[array] == AS_BLOCKS,
                              .has_lanes = device->sizes.lanes > 1,
                              .before = own->before,
                              .device = own->after,
                              .reference = memcpy(result, judging->scratch, bytes)};
    judging->comparisons[array] = tl_compare(&outcome, &judging->pool);
    return judging->comparisons[array] ? TULLE_OK : OUT_OF_MEMORY(judging->error);
}

/* The first array from `array` on that does not agree yet, or ARRAY_COUNT. */
static enum array_id next_open(const struct judging *judging, enum array_id array)
{
    while (array < ARRAY_COUNT &&
           (!judging->comparisons[array] || tl_comparison_agrees(judging->comparisons[array])))
        array++;
    return array;
}

#define FOR_OPEN_ARRAYS(judging)                                                                   \
    for (enum array_id array = next_open(judging, 0); array < ARRAY_COUNT;                         \
         array = next_open(judging, array + 1))

static tulle_status take_sample(struct judging *judging, enum side side, int sample)
{
    if (next_open(judging, 0) == ARRAY_COUNT)
        return TULLE_OK;
    TRY(replay(judging, side, sample));
    FOR_OPEN_ARRAYS(judging)
    {
        TRY(read_result(judging, side, array));
        tl_comparison_sample(judging->comparisons[array], side, judging->scratch);
    }
    return TULLE_OK;
}

static tulle_status sample_both_sides(struct judging *judging)
{
    bool repeats = true;
    TRY(replay(judging, OF_DEVICE, 0));
    FOR_OPEN_ARRAYS(judging)
    {
        TRY(read_result(judging, OF_DEVICE, array));
        repeats &= is_set(array) || compared_as[array] == AS_WORKER_SUMS ||
                   memcmp(judging->scratch, judging->span->arrays[array].after,
                          bytes_of(judging->span, array)) == 0;
    }
    for (int sample = REFERENCE_SAMPLES + 1; sample <= MOST_SAMPLES; sample++)
        TRY(take_sample(judging, repeats && sample % 2 ? OF_DEVICE : OF_REFERENCE, sample));
    return TULLE_OK;
}

static tulle_status sample_until_all_agrees(struct judging *judging)
{
    struct backend *device = judging->backends[OF_DEVICE];
    struct span *kept = &judging->kept;
    for (int sample = 1; sample <= REFERENCE_SAMPLES; sample++)
        TRY(take_sample(judging, OF_REFERENCE, sample));
    if (next_open(judging, 0) == ARRAY_COUNT)
        return TULLE_OK;
    for (enum array_id array = 0; array < ARRAY_COUNT; array++)
        kept->arrays[array].items = judging->span->arrays[array].items;
    TRY(fetch(kept, device, true, judging->error));
    TRY(sample_both_sides(judging));
    for (enum array_id array = 0; array < ARRAY_COUNT; array++)
        TRY(tl_array_write(device, array, 0, kept->arrays[array].items, kept->arrays[array].after,
                           judging->error));
    return TULLE_OK;
}

static tulle_status judge(struct judging *judging, struct verdict *verdict)
{
    size_t most = 0;
    for (enum array_id array = 0; array < ARRAY_COUNT; array++)
        most = bytes_of(judging->span, array) > most ? bytes_of(judging->span, array) : most;
    judging->scratch = tl_pool_take(&judging->pool, most, 1);

    size_t particles = judging->span->arrays[ARRAY_position].items;
    if (particles > 0 && judging->span->arrays[ARRAY_compensation].items > 0) {
        judging->start = TAKE(&judging->pool, double, 4 * particles);
        judging->end = TAKE(&judging->pool, double, 4 * particles);
    }
    if (judging->pool.failed)
        return OUT_OF_MEMORY(judging->error);
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        if (judging->span->arrays[array].items > 0)
            TRY(tl_array_reserve(judging->backends[OF_REFERENCE], array,
                                 tl_array_in_use(judging->solver, array), judging->error));
    }
    TRY(replay(judging, OF_REFERENCE, 0));
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        if (judging->span->arrays[array].items > 0)
            TRY(compare_array(judging, array, verdict));
    }
    TRY(sample_until_all_agrees(judging));
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        if (judging->comparisons[array])
            tl_comparison_add_errors(judging->comparisons[array], &verdict->errors);
    }
    return TULLE_OK;
}

tulle_status tl_span_judge(const struct span *span, const struct solver *solver,
                           struct backend *reference, struct verdict *verdict, tulle_error *error)
{
    struct judging judging = {
        .span = span, .solver = solver, .backends = {reference, solver->backend}, .error = error};
    *verdict = (struct verdict){0};
    tulle_status status = judge(&judging, verdict);
    tl_pool_free(&judging.pool);
    tl_pool_free(&judging.kept.pool);
    return status;
}
