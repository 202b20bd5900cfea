/* One pass of a blade: cutting a body along the ribbons that its edge has swept since the last. */
#ifndef TL_SOLVER_CUTTING_SWEEP_H
#define TL_SOLVER_CUTTING_SWEEP_H

#include "kernels/cutting/records.h"
#include "solver/cutting/cut.h"
#include "solver/cutting/ribbons.h"

/* Lengths are in m. */
struct sweep {
    const struct tissue *tissue;
    const struct patch *patch;
    const struct ribbons *ribbons;
    const struct sweep_mark *marks; /* of the body's first `mark_count` vertices */
    size_t mark_count;
    double overlap;       /* how far the ribbons reach back over the last pass's */
    double lead;          /* how far they reach ahead of the edge */
    double ahead, behind; /* how far along the blade's path a face may open, beyond the ribbons */
    double least_depth;   /* of a wound */
};

struct sweep_result {
    struct cut cut;
    bool has_reached;         /* some element, even if the wound was open there already */
    struct sweep_mark *marks; /* for each vertex after the cut, in its pool */
};

/* `result` starts as all zeros, and its cut's pool is the caller's to free, even on failure. */
tulle_status tl_solver_sweep(const struct sweep *sweep, struct sweep_result *result,
                             tulle_error *error);

#endif
