/* The solver's own data. What belongs to one feature is in that feature's module. */
#ifndef TL_SOLVER_CORE_H
#define TL_SOLVER_CORE_H

#include "solver/buffer/host_copy.h"
#include "solver/buffer/layout.h"
#include "solver/controller.h"
#include "solver/solver.h"

enum kernel_id {
#define TL_KERNEL(name, ...) KERNEL_##name,
#include "kernels/modules.def"
    KERNEL_COUNT
};

extern const struct kernel_info tl_kernels[KERNEL_COUNT];

struct solver {
    struct backend *backend;
    struct layout layout;
    struct controller controller;
    int extents[DOMAIN_COUNT]; /* items in use: the layout's, and what each frame adds */
    struct host_copy host_copies[ARRAY_COUNT];
    void *modules[MODULE_COUNT]; /* each module's host data, or NULL */

    int changes;                   /* that the modules' `pack` hooks have yet to see */
    uint64_t exclusion_revision;   /* of the model, when it was last packed */
    bool couplings_changed;        /* since the implicit step's sparsity pattern was found */
    size_t dirty[ARRAY_COUNT];     /* items that an abandoned frame may have left other than 0 */
    size_t cut_items[ARRAY_COUNT]; /* the most that the cutter has reserved */
    bool has_previous_state;       /* the backups hold the last step's start, with no edit since */
    struct controller previous_controller; /* at that start */
    int previous_contacts;
    tulle_step_stats stats;
    struct validator *validator; /* NULL unless validating */
    enum kernel_id repeated;
    uint32_t repeats; /* of each launch of that kernel */
};

static inline struct topology_sizes tl_topology_sizes(const struct solver *solver)
{
    return (struct topology_sizes){solver->backend->sizes.patch_size, solver->backend->tile_size};
}

/* From a host copy that has been fetched. */
static inline v3 host_vector(const struct solver *solver, enum array_id array, int particle)
{
    scalar4 value = ((const scalar4 *)solver->host_copies[array].items)[particle];
    return (v3){value.x, value.y, value.z};
}

#endif
