/* A solver's life, and keeping what the device holds in step with the model. */
#include "solver/buffer/allocation.h"
#include "solver/device/slices/slices.h"
#include "solver/diagnostics/validate.h"
#include "solver/frame.h"
#include "solver/module.h"

#include <stdlib.h>

static void free_modules(struct solver *solver)
{
    for (int m = 0; m < MODULE_COUNT; m++) {
        if (solver->modules[m] && tl_modules[m]->free)
            tl_modules[m]->free(solver);
        free(solver->modules[m]);
    }
}

static tulle_status create_modules(struct solver *solver, tulle_error *error)
{
    FOR_MODULES_WITH (m, data_size) {
        solver->modules[m] = calloc(1, tl_modules[m]->data_size);
        if (!solver->modules[m])
            return OUT_OF_MEMORY(error);
    }
    return TULLE_OK;
}

static tulle_status open_device(const tulle_world_def *def, struct backend **slice,
                                tulle_error *error)
{
    tulle_device_info info = {.size = sizeof info};
    TRY(tulle_device_describe(def->device, &info, error));
    struct backend_def backend = {def, tl_kernels, KERNEL_COUNT, BACKEND_ARRAYS, tl_array_names};
    struct backend *device = NULL;
    TRY(info.kind == TULLE_DEVICE_KIND_REFERENCE ? tl_reference_create(&backend, &device, error)
                                                 : tl_opencl_create(&backend, &device, error));
    return tl_first_slice(device, &backend, slice, error);
}

/* Takes the slice over, even on failure. */
static tulle_status create_on(struct backend *slice, struct solver **solver, tulle_error *error)
{
    struct solver *made = calloc(1, sizeof *made);
    if (!made) {
        slice->calls->destroy(slice);
        return OUT_OF_MEMORY(error);
    }
    made->backend = slice;
    tulle_status status = create_modules(made, error);
    if (status == TULLE_OK)
        *solver = made;
    else
        tl_solver_destroy(made);
    return status;
}

tulle_status tl_solver_create(const tulle_world_def *def, struct solver **solver,
                              tulle_error *error)
{
    struct backend *slice = NULL;
    TRY(open_device(def, &slice, error));
    return create_on(slice, solver, error);
}

tulle_status tl_solver_create_beside(const struct solver *other, struct solver **solver,
                                     tulle_error *error)
{
    struct backend *slice = NULL;
    TRY(tl_further_slice(other->backend, &slice, error));
    return create_on(slice, solver, error);
}

bool tl_solver_is_beside(const struct solver *one, const struct solver *other)
{
    return tl_slice_device(one->backend) == tl_slice_device(other->backend);
}

void tl_solver_take_device_sizes(struct solver *solver)
{
    solver->backend->sizes = tl_slice_device(solver->backend)->sizes;
}

void tl_solver_run_together(const struct solver *solver, int count, void (*run)(void *, int),
                            void *context)
{
    tl_run_together(solver->backend, count, run, context);
}

void tl_solver_share_diagnostics(const struct solver *from, struct solver *to)
{
    to->validator = from->validator;
    to->repeated = from->repeated;
    to->repeats = from->repeats;
}

tulle_status tl_solver_visit_programs(const tulle_world_def *def, const char *plugin,
                                      tulle_program_visitor *visit, void *context,
                                      tulle_error *error)
{
    struct backend_def backend = {def, tl_kernels, KERNEL_COUNT, BACKEND_ARRAYS, tl_array_names};
    return tl_opencl_visit(&backend, plugin, visit, context, error);
}

tulle_status tl_solver_compile_programs(const tulle_world_def *def, const char *const *names,
                                        tulle_error *error)
{
    struct backend_def backend = {def, tl_kernels, KERNEL_COUNT, BACKEND_ARRAYS, tl_array_names};
    return tl_opencl_compile(&backend, names, error);
}

void tl_solver_destroy(struct solver *solver)
{
    if (!solver)
        return;
    tl_validator_destroy(solver->validator);
    solver->backend->calls->destroy(solver->backend);
    tl_host_copies_drop(solver->host_copies);
    free_modules(solver);
    tl_layout_free(&solver->layout);
    free(solver);
}

const tulle_device_info *tl_solver_device(const struct solver *solver)
{
    return &solver->backend->device;
}

tulle_status tl_solver_store_sizes(const struct solver *solver, tulle_error *error)
{
    return tl_store_sizes(solver->backend, error);
}

const tulle_step_stats *tl_solver_stats(const struct solver *solver)
{
    return &solver->stats;
}

const tulle_kernel_time *tl_solver_kernel_time(const struct solver *solver, size_t row)
{
    return row < KERNEL_COUNT && solver->backend->times ? &solver->backend->times[row] : NULL;
}

static tulle_status run_packers(const struct packer *packers, struct packing packing, int changes,
                                tulle_error *error)
{
    for (const struct packer *packer = packers; packer->pack; packer++) {
        if (!(changes & (packer->on | CHANGED_LAYOUT)))
            continue;
        struct pool pool = {0};
        packing.pool = &pool;
        tulle_status status = packer->pack(&packing, error);
        tl_pool_free(&pool);
        TRY(status);
    }
    return TULLE_OK;
}

static tulle_status pack_object(struct solver *solver, const struct model *model, int index,
                                tulle_error *error)
{
    const struct model_object *object = model->objects[index];
    struct object_range *range = &solver->layout.ranges[index];
    int changes =
        (range->packed ? 0 : CHANGED_LAYOUT) |
        (range->attribute_revision == object->attribute_revision ? 0 : CHANGED_ATTRIBUTES) |
        (range->base_revision == object->base_revision ? 0 : CHANGED_BASE);
    if (!changes)
        return TULLE_OK;
    FOR_MODULES_WITH (m, packers)
        TRY(run_packers(tl_modules[m]->packers,
                        (struct packing){solver, object, range, index, NULL}, changes, error));
    if (changes & CHANGED_ATTRIBUTES)
        solver->controller.known_clear = false;
    solver->changes |= changes;
    range->packed = true;
    range->attribute_revision = range->topology->attribute_revision = object->attribute_revision;
    range->base_revision = object->base_revision;
    return TULLE_OK;
}

static tulle_status open_layout(struct solver *solver, tulle_error *error)
{
    const struct layout *layout = &solver->layout;
    TRY(tl_reserve_arrays(solver, error));
    return tl_array_write(solver->backend, ARRAY_patch, 0, layout->extents[DOMAIN_PATCHES],
                          layout->patches, error);
}

tulle_status tl_solver_pack(struct solver *solver, const struct model *model, tulle_error *error)
{
    if (!tl_layout_suits(&solver->layout, model))
        TRY(tl_relayout(solver, model, error));
    if (solver->changes & CHANGED_LAYOUT)
        TRY(open_layout(solver, error));
    for (int i = 0; i < model->object_count; i++)
        TRY(pack_object(solver, model, i, error));

    int changes = solver->changes;
    if (solver->exclusion_revision != model->exclusion_revision) {
        changes |= CHANGED_EXCLUSIONS;
        solver->controller.known_clear = false;
    }
    solver->changes = CHANGED_LAYOUT; /* should a module fail, all start afresh the next time */
    FOR_MODULES_WITH (m, pack)
        TRY(tl_modules[m]->pack(solver, model, changes, error));
    solver->changes = 0;
    solver->exclusion_revision = model->exclusion_revision;
    return TULLE_OK;
}

tulle_status tl_solver_prepare(struct solver *solver, const struct model *model, tulle_error *error)
{
    TRY(tl_solver_pack(solver, model, error));
    TRY(tl_host_copies_send(solver, error));
    TRY(tl_ready_kernels(solver, model, error));
    return solver->backend->calls->finish(solver->backend, error);
}
