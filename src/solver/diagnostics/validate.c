/* Each launch is compared alone, so that a wrong kernel is named and the tolerances are tight. But
 * links into a list depend on the order in which it was filled. So a launch whose links differ
 * starts a *chain*, in which the reference goes on from its own links through the next launches,
 * which read them. */
#include "solver/diagnostics/validate.h"

#include "solver/buffer/allocation.h"
#include "solver/diagnostics/profile.h"
#include "solver/diagnostics/span.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_COMPARED = 4, /* launches of a kernel in one stage */
    THEN_ONE_IN = 9,
    IDLE_ONE_IN = 3,    /* of the launches in which the device writes nothing */
    LARGE_LAUNCH = 500, /* numbers that it changes */
    FIRST_TERMS = 1024,
    CHAIN_READERS = 9 /* launches that a chain goes on for after its last links */
};

struct row {
    tulle_stage_error shown;
    double squares, tolerance_squares, count;
};

struct error_rows {
    struct row kernels[KERNEL_COUNT], stages[STAGE_COUNT + 1];
};

struct validator {
    struct solver *solver; /* of the island that launched last */
    struct backend *reference;
    size_t terms; /* more than any step has had */
    struct error_rows rows, before_frame;
    enum stage_id stage;
    int launches[KERNEL_COUNT]; /* in this stage */
    unsigned idle_launches[KERNEL_COUNT];
    struct span single, chain;
    struct {
        enum stage_id stage;
        bool wrote_links;
    } chained[MOST_SPAN_LAUNCHES];
    bool is_limited, is_chosen[KERNEL_COUNT];
    bool has_overflowed; /* in this try at a frame */
    int readers;         /* since the chain's last links */
};

static const char *const stage_names[STAGE_COUNT] = {
#define TL_STAGE(name) #name,
#include "kernels/modules.def"
};

static bool has_failed(const struct row *row)
{
    return row->shown.largest > row->shown.tolerance;
}

static void show(struct row *row, struct worst worst)
{
    bool fails = worst.error > worst.tolerance;
    if (fails != has_failed(row) ? !fails : worst.error <= row->shown.largest)
        return;
    row->shown.largest = worst.error;
    row->shown.tolerance = worst.tolerance;
    row->shown.array = tl_array_names[worst.array].name;
}

static void note(struct row *row, const struct errors *errors, bool fails)
{
    show(row, fails ? errors->beyond : errors->within);
    row->shown.comparisons++;
    row->shown.outliers += errors->failure == FEW_OUTLIERS;
    row->squares += errors->squares;
    row->tolerance_squares += errors->tolerance_squares;
    row->count += errors->count;
    row->shown.rms = sqrt(row->squares / fmax(row->count, 1));
    row->shown.rms_tolerance = sqrt(row->tolerance_squares / fmax(row->count, 1));
}

/* Its launches agreed one by one, so a chain that fails is the fault of those that wrote links. */
static tulle_status end_chain(struct validator *validator, tulle_error *error)
{
    struct span *chain = &validator->chain;
    struct verdict verdict = {0};
    tulle_status status = chain->count > 1 ? tl_span_judge(chain, validator->solver,
                                                           validator->reference, &verdict, error)
                                           : TULLE_OK;
    for (int i = 0; verdict.errors.failure == MANY_OUTLIERS && i < chain->count; i++) {
        if (!validator->chained[i].wrote_links)
            continue;
        show(&validator->rows.kernels[chain->launches[i].kernel], verdict.errors.beyond);
        show(&validator->rows.stages[validator->chained[i].stage], verdict.errors.beyond);
    }
    tl_span_clear(chain);
    return status;
}

static tulle_status extend_chain(struct validator *validator, bool wrote_links, tulle_error *error)
{
    struct span *chain = &validator->chain;
    if (!tl_span_leads_to(chain, &validator->single))
        TRY(end_chain(validator, error));
    if (chain->count == 0 && !wrote_links)
        return TULLE_OK;
    validator->chained[chain->count].stage = validator->stage;
    validator->chained[chain->count].wrote_links = wrote_links;
    TRY(tl_span_append(chain, &validator->single, error));
    validator->readers = wrote_links ? 0 : validator->readers + 1;
    return validator->readers == CHAIN_READERS ? end_chain(validator, error) : TULLE_OK;
}

/* Makes room for the counted terms, and returns whether there was too little. Each group of rows
 * pads its terms to a block. */
static bool grow_terms(const struct solver *solver, const int *counts)
{
    size_t needed =
        (size_t)counts[COUNT_TERMS] + (size_t)BLOCK * solver->extents[DOMAIN_ROW_GROUPS];
    if (needed <= solver->validator->terms)
        return false;
    solver->validator->terms = 2 * needed;
    return true;
}

/* The launches that made a kernel's terms need not have been compared. */
static tulle_status count_terms(struct run *run, enum kernel_id kernel)
{
    struct solver *solver = run->solver;
    bool has_terms = false;
    for (int i = 0; i < tl_kernels[kernel].array_count; i++)
        has_terms |= tl_arrays[tl_kernels[kernel].arrays[i]].domain == DOMAIN_TERMS;
    if (!has_terms || tl_array_in_use(solver, ARRAY_term_counts) == 0)
        return TULLE_OK;
    int counts[TERM_COUNTS];
    TRY(tl_array_reserve(solver->backend, ARRAY_term_counts, 1, run->error));
    TRY(tl_array_read(solver->backend, ARRAY_term_counts, 1, counts, run->error));
    return grow_terms(solver, counts) ? end_chain(solver->validator, run->error) : TULLE_OK;
}

/* The cutter's kernels in fixed point round alike on every device, and so have no ties. */
static bool is_exact(enum kernel_id kernel)
{
    for (int i = 0; i < tl_kernels[kernel].array_count; i++) {
        enum array_id array = tl_kernels[kernel].arrays[i];
        if (tl_arrays[array].domain != DOMAIN_CUT || tl_arrays[array].word == WORD_SCALAR)
            return false;
    }
    return true;
}

/* Among many numbers there are more ties, and one in a resting contact comes again in each step. */
static uint64_t outliers_allowed(const struct row *row, const struct errors *errors)
{
    return errors->numbers < LARGE_LAUNCH ? 1 + row->shown.comparisons / 10
                                          : 2 + row->shown.comparisons / 3;
}

static tulle_status compare_launch(struct run *run, enum kernel_id kernel, int work)
{
    struct validator *validator = run->solver->validator;
    struct span *single = &validator->single;
    TRY(count_terms(run, kernel));
    TRY(tl_span_record(single, run->solver, &(struct span_launch){kernel, work, run->launch},
                       validator->terms, run->error));
    const int *counts = single->arrays[ARRAY_term_counts].after;
    if (counts && grow_terms(run->solver, counts))
        return end_chain(validator, run->error); /* this launch was not kept whole */
    const struct frame_counters *counters = single->arrays[ARRAY_frame_counters].after;
    validator->has_overflowed = counters && counters->overflowed;
    if (validator->has_overflowed) {
        tl_span_clear(&validator->chain);
        return TULLE_OK;
    }
    if (!tl_span_changes_anything(single) && validator->idle_launches[kernel]++ % IDLE_ONE_IN > 0)
        return extend_chain(validator, false, run->error);
    struct verdict verdict;
    TRY(tl_span_judge(single, run->solver, validator->reference, &verdict, run->error));
    struct row *row = &validator->rows.kernels[kernel];
    enum failure failure = verdict.errors.failure;
    bool fails =
        failure == MANY_OUTLIERS || (is_exact(kernel) && verdict.errors.beyond.error > 0) ||
        (failure == FEW_OUTLIERS && row->shown.outliers >= outliers_allowed(row, &verdict.errors));
    note(&validator->rows.stages[validator->stage], &verdict.errors, fails);
    if (verdict.errors.count > 0)
        note(row, &verdict.errors, fails);
    /* A tie that is excused here would spread through a chain. */
    return verdict.errors.beyond.error > 0
               ? end_chain(validator, run->error)
               : extend_chain(validator,
                              verdict.links_differ &&
                                  (!validator->is_limited || validator->is_chosen[kernel]),
                              run->error);
}

tulle_status tl_validate_launch(struct run *run, enum kernel_id kernel, int work)
{
    struct validator *validator = run->solver->validator;
    struct backend *backend = run->solver->backend;
    validator->solver = run->solver;
    int earlier = validator->launches[kernel]++;
    bool is_wanted =
        !validator->is_limited || validator->is_chosen[kernel] || validator->chain.count > 0;
    bool is_due = run->checked && is_wanted && !validator->has_overflowed &&
                  (earlier < FIRST_COMPARED || earlier % THEN_ONE_IN == 0);
    if (!is_due || has_failed(&validator->rows.kernels[kernel])) {
        TRY(validator->chain.count > 0 ? end_chain(validator, run->error) : TULLE_OK);
        return backend->calls->launch(backend, (int)kernel, work, &run->launch, run->error);
    }
    tulle_status status = compare_launch(run, kernel, work);
    tl_span_clear(&validator->single);
    return status;
}

void tl_validate_begin_stage(struct validator *validator, enum stage_id stage)
{
    validator->stage = stage;
    memset(validator->launches, 0, sizeof validator->launches);
}

void tl_validate_begin_frame(struct validator *validator)
{
    tl_span_clear(&validator->chain);
    validator->has_overflowed = false;
    validator->before_frame = validator->rows;
}

/* What a list without room keeps depends on timing, and the frame is run again. */
tulle_status tl_validate_end_frame(struct run *run)
{
    struct validator *validator = run->solver->validator;
    struct frame_counters counters;
    TRY(end_chain(validator, run->error));
    TRY(tl_array_read(run->solver->backend, ARRAY_frame_counters, 1, &counters, run->error));
    validator->has_overflowed = false;
    if (counters.overflowed)
        validator->rows = validator->before_frame;
    return TULLE_OK;
}

void tl_validator_destroy(struct validator *validator)
{
    if (!validator)
        return;
    if (validator->reference)
        validator->reference->calls->destroy(validator->reference);
    tl_span_clear(&validator->chain);
    free(validator);
}

static tulle_stage_error empty_row(const char *name)
{
    return (tulle_stage_error){.name = name, .unit = "of the array's largest", .array = ""};
}

tulle_status tl_solver_set_validation(struct solver *solver, bool on, tulle_error *error)
{
    struct validator *made = on ? calloc(1, sizeof *made) : NULL;
    if (on && !made)
        return OUT_OF_MEMORY(error);
    if (made) {
        tulle_world_def world = {.size = sizeof world, .device = TULLE_DEVICE_REFERENCE};
        tulle_status status = tl_reference_create(
            &(struct backend_def){&world, tl_kernels, KERNEL_COUNT, ARRAY_COUNT, NULL},
            &made->reference, error);
        if (status != TULLE_OK) {
            free(made);
            return status;
        }

        made->terms = FIRST_TERMS;
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            made->rows.stages[stage].shown = empty_row(stage_names[stage]);
        for (int kernel = 0; kernel < KERNEL_COUNT; kernel++)
            made->rows.kernels[kernel].shown = empty_row(tl_kernels[kernel].name);
    }
    tl_validator_destroy(solver->validator);
    solver->validator = made;
    return TULLE_OK;
}

tulle_status tl_solver_validate_only(struct solver *solver, const char *name, tulle_error *error)
{
    if (!solver->validator)
        return FAIL(error, TULLE_BAD_INPUT, "validation is not switched on");
    enum kernel_id kernel;
    TRY(tl_find_kernel(name, &kernel, error));
    solver->validator->is_limited = solver->validator->is_chosen[kernel] = true;
    return TULLE_OK;
}

const tulle_stage_error *tl_solver_stage_error(const struct solver *solver, size_t row)
{
    return solver->validator && row < STAGE_COUNT ? &solver->validator->rows.stages[row].shown
                                                  : NULL;
}

const tulle_stage_error *tl_solver_kernel_error(const struct solver *solver, size_t row)
{
    return solver->validator && row < KERNEL_COUNT ? &solver->validator->rows.kernels[row].shown
                                                   : NULL;
}
