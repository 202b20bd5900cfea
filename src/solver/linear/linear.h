/* The linear module: the sparse matrix of the implicit step, and its solve on the device. */
#ifndef TL_SOLVER_LINEAR_LINEAR_H
#define TL_SOLVER_LINEAR_LINEAR_H

#include "base/workspace.h"
#include "solver/module.h"

struct linear {
    int edge_count, levels;
    int expected_iterations;    /* decides how many launches are enqueued, and no result */
    struct solve_status status; /* of the last solve */
    struct workspace workspace; /* for finding the pattern; kept only if a solid has been cut */
};

static inline struct linear *linear_of(const struct solver *solver)
{
    return solver->modules[MODULE_linear];
}

struct neighbour {
    int particle;
    int edge; /* to it, as kernels/linear/edges.h names them */
};

/* Which particles are coupled, as each body particle's list of neighbours. */
struct sparsity {
    int count;                    /* of the bodies' particles */
    int *first;                   /* for each, and one more */
    struct neighbour *neighbours; /* by rising edge */
    int *ground_edges;            /* of each */
    int edge_count;
    int (*ends)[2]; /* of edge 1 and on. The ground is `count`, and comes second. */
};

/* sparsity.c: finds the pattern of all modules' couplings, and uploads each element's edges. */
tulle_status tl_find_sparsity(struct solver *solver, struct pool *pool, struct sparsity *sparsity,
                              tulle_error *error);

/* hierarchy.c: orders the particles into rows, groups and nodes, and uploads those. */
tulle_status tl_build_hierarchy(struct solver *solver, const struct sparsity *sparsity,
                                struct pool *pool, tulle_error *error);

#endif
