/* One object's mesh on the device, and the launches of the cutting kernels on it. */
#ifndef TL_SOLVER_CUTTING_MESH_H
#define TL_SOLVER_CUTTING_MESH_H

#include "solver/cutting/cutting.h"

struct cutting {
    struct solver *solver;
    const struct model_object *object;
    const struct object_range *range;
    struct pool scratch;
    struct run run; /* of its launches */
    struct cut_job job;
    int counters[CUT_COUNTERS]; /* as last read */
    tulle_error *error;
};

/* Packs the model, sends the object's elements unless the device has them, and fills in all of
 * the job but the disc and the rule. `scratch` is the caller's to free, even on failure. */
tulle_status tl_cutting_open(struct solver *solver, const struct model *model, int object,
                             struct cutting *cutting, tulle_error *error);
/* Sends the job, and clears the counters. */
tulle_status tl_cutting_begin(struct cutting *cutting);
tulle_status tl_cutting_reserve(struct cutting *cutting, enum array_id array, size_t items);
tulle_status tl_cutting_write(struct cutting *cutting, enum array_id array, size_t items,
                              const void *data);
tulle_status tl_cutting_launch(struct cutting *cutting, enum kernel_id kernel, int work);
tulle_status tl_cutting_read_counters(struct cutting *cutting);

/* The vertex that stands for all those welded to this one. */
int tl_cutting_vertex(const struct cutting *cutting, uint32_t vertex);

#endif
