/* Steps a model as islands: sets of objects that cannot touch one another's bodies. Each island is
 * a whole solver, over a slice of one device. docs/internals/islands.md has the design.
 *
 * The calls are those of solver.h, for all islands together. */
#ifndef TL_SOLVER_ISLANDS_ISLANDS_H
#define TL_SOLVER_ISLANDS_ISLANDS_H

#include "solver/solver.h"

struct islands;
struct islands_state;

/* `first` stays the caller's, and is the first island's solver for good. The others take their
 * device, their validation and their profiling from it. */
tulle_status tl_islands_create(struct solver *first, struct islands **islands, tulle_error *error);
void tl_islands_destroy(struct islands *islands);
const tulle_work_sizes *tl_islands_sizes(struct islands *islands);

/* An object as its island's solver knows it. It is valid as long as the model is. */
struct placement {
    struct solver *solver;
    const struct model *model;
    int object;
    bool was_stepped; /* in the last step, and so not asleep then */
};

/* For a collider, which several islands may hold, it gives one of them. */
tulle_status tl_islands_find(struct islands *islands, const struct model *model, int object,
                             struct placement *placement, tulle_error *error);
/* The substeps of an object's last step. `object` is its place in that step's model. */
int tl_islands_substeps(const struct islands *islands, int object);

tulle_status tl_islands_pack(struct islands *islands, const struct model *model,
                             tulle_error *error);
/* `seconds` is the likely length of the next step. */
tulle_status tl_islands_prepare(struct islands *islands, const struct model *model, double seconds,
                                tulle_error *error);
tulle_status tl_islands_step(struct islands *islands, const struct model *model, double seconds,
                             tulle_error *error);
tulle_step_stats *tl_islands_stats(struct islands *islands);
/* Straight after a step: adds the wrench on each sensor to its place in `sums`, one an object. */
tulle_status tl_islands_sense(struct islands *islands, struct reaction *sums, tulle_error *error);
/* Likewise: fills in the outcome of each point of the model's tools. */
tulle_status tl_islands_read_outcomes(struct islands *islands, const struct model *model,
                                      struct point_outcome *outcomes, tulle_error *error);

tulle_status tl_islands_read(struct islands *islands, const struct model *model, int object,
                             enum quantity quantity, size_t first, size_t count, double *numbers,
                             tulle_error *error);
tulle_status tl_islands_write(struct islands *islands, const struct model *model, int object,
                              enum quantity quantity, size_t first, size_t count,
                              const double *numbers, tulle_error *error);
tulle_status tl_islands_recentre(struct islands *islands, const struct model *model,
                                 tulle_error *error);
void tl_islands_forget(struct islands *islands);

tulle_status tl_islands_save(struct islands *islands, const struct model *model,
                             struct islands_state **state, tulle_error *error);
tulle_status tl_islands_restore(struct islands *islands, const struct model *model,
                                const struct islands_state *state, tulle_error *error);
void tl_islands_state_destroy(struct islands_state *state);

tulle_status tl_islands_store(struct islands *islands, const struct model *model,
                              struct section_writer *writer, tulle_error *error);
tulle_status tl_islands_load(struct islands *islands, const struct model *model,
                             const struct sections *sections, tulle_error *error);

#endif
