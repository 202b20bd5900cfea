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

/* Packs the model, and fills in the job's counts. `scratch` is the caller's to free, even on
 * failure. */
tulle_status tl_cutting_find(struct solver *solver, const struct model *model, int object,
                             struct cutting *cutting, tulle_error *error);
/* The same, and sends the object's elements unless the device has them, and sets the cell. */
tulle_status tl_cutting_open(struct solver *solver, const struct model *model, int object,
                             struct cutting *cutting, tulle_error *error);
/* m: the side of a cube with the object's volume per original vertex, or of a square with its area.
 */
tulle_status tl_cutting_cell(const struct cutting *cutting, double *cell);
void tl_cutting_set_cell(struct cutting *cutting, double cell);
/* Sends as many elements, of 4 vertices each, and rest positions as the job counts. */
tulle_status tl_cutting_send_mesh(struct cutting *cutting, const int *elements, const double *rest);
/* Sends the job, and clears the counters. */
tulle_status tl_cutting_begin(struct cutting *cutting);
tulle_status tl_cutting_reserve(struct cutting *cutting, enum array_id array, size_t items);
tulle_status tl_cutting_write(struct cutting *cutting, enum array_id array, size_t items,
                              const void *data);
tulle_status tl_cutting_launch(struct cutting *cutting, enum kernel_id kernel, int work);
tulle_status tl_cutting_read_counters(struct cutting *cutting);

/* The vertex that stands for all those welded to this one. */
int tl_cutting_vertex(const struct cutting *cutting, uint32_t vertex);
/* An element's corners as `cut_element` has them. */
void tl_cutting_element(const struct cutting *cutting, size_t element, int corners[4]);
/* The volume or area at rest of an element with such corners. */
double tl_element_measure(const struct model_object *body, const int *corners);

#endif
