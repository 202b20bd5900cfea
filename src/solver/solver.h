/* Steps the model of one island. Each call that takes the model first packs whatever has changed
 * in it, and keeps the motion of the objects that remain. */
#ifndef TL_SOLVER_H
#define TL_SOLVER_H

#include "base/files/sections.h"
#include "solver/model.h"

#include <tulle/diagnostics.h>
#include <tulle/tuning.h>

struct solver;
struct solver_state;

enum quantity { QUANTITY_POSITION, QUANTITY_VELOCITY };

tulle_status tl_solver_create(const tulle_world_def *def, struct solver **solver,
                              tulle_error *error);
/* On another slice of the same device. */
tulle_status tl_solver_create_beside(const struct solver *other, struct solver **solver,
                                     tulle_error *error);
bool tl_solver_is_beside(const struct solver *one, const struct solver *other);
/* Drops the patch size that a new solver has from the other, which a checkpoint may have set. */
void tl_solver_take_device_sizes(struct solver *solver);
/* As tl_run_together, for the device of this solver. */
void tl_solver_run_together(const struct solver *solver, int count, void (*run)(void *, int),
                            void *context);
/* Has a solver validate and profile as another does. The validator stays the other's. */
void tl_solver_share_diagnostics(const struct solver *from, struct solver *to);
/* As tulle_visit_programs. `plugin` is a plug-in's source, or NULL. */
tulle_status tl_solver_visit_programs(const tulle_world_def *def, const char *plugin,
                                      tulle_program_visitor *visit, void *context,
                                      tulle_error *error);
tulle_status tl_solver_compile_programs(const tulle_world_def *def, const char *const *names,
                                        tulle_error *error);
void tl_solver_destroy(struct solver *solver);
const tulle_device_info *tl_solver_device(const struct solver *solver);
tulle_status tl_solver_store_sizes(const struct solver *solver, tulle_error *error);

/* Brings the layout and the MODEL arrays up to date. */
tulle_status tl_solver_pack(struct solver *solver, const struct model *model, tulle_error *error);
tulle_status tl_solver_prepare(struct solver *solver, const struct model *model,
                               tulle_error *error);

/* From `model->time`. On TULLE_NOT_FINITE the message names the object, and nothing has moved. */
tulle_status tl_solver_step(struct solver *solver, const struct model *model, double seconds,
                            tulle_error *error);

/* Straight after a step: goes back to its start. */
tulle_status tl_solver_undo_step(struct solver *solver, tulle_error *error);

/* `object` is an index into the model's list, and the vertices are in range. A vertex that no
 * triangle uses reads as its transformed base, at rest, and writing to it does nothing. */
tulle_status tl_solver_read(struct solver *solver, const struct model *model, int object,
                            enum quantity quantity, size_t first, size_t count, double *numbers,
                            tulle_error *error);
tulle_status tl_solver_write(struct solver *solver, const struct model *model, int object,
                             enum quantity quantity, size_t first, size_t count,
                             const double *numbers, tulle_error *error);

/* Of the last step, for a cloth's vertices. Any output may be NULL. `forces` (N, 3 each) are means
 * over the step. `counts` are the contacts at its end, and `others` the id of an object touched, a
 * collider before a cloth, or 0. That object may since have been removed. */
tulle_status tl_solver_contacts(struct solver *solver, const struct model *model, int object,
                                size_t first, size_t count, double *forces, uint32_t *counts,
                                uint64_t *others, tulle_error *error);

/* As tl_solver_read, but of the last step's start, while the solver has that state. It leaves the
 * numbers of a vertex that no triangle uses as they are. */
bool tl_solver_has_previous_state(const struct solver *solver);
tulle_status tl_solver_read_previous(struct solver *solver, int object, enum quantity quantity,
                                     size_t first, size_t count, double *numbers,
                                     tulle_error *error);

/* Moves the device's origin to the bodies, if all are far from it. A step does so once a second. */
tulle_status tl_solver_recentre(struct solver *solver, const struct model *model,
                                tulle_error *error);

/* Drops all motion, so that every object is placed anew. */
void tl_solver_forget(struct solver *solver);

/* A state is restored with the model as it was at the save, revisions included. */
tulle_status tl_solver_save(struct solver *solver, const struct model *model,
                            struct solver_state **state, tulle_error *error);
tulle_status tl_solver_restore(struct solver *solver, const struct model *model,
                               const struct solver_state *state, tulle_error *error);
void tl_solver_state_destroy(struct solver_state *state);

/* The same through a checkpoint, which is loaded with a model of the same objects and topology. */
tulle_status tl_solver_store(struct solver *solver, const struct model *model,
                             struct section_writer *writer, tulle_error *error);
tulle_status tl_solver_load(struct solver *solver, const struct model *model,
                            const struct sections *sections, tulle_error *error);

const tulle_step_stats *tl_solver_stats(const struct solver *solver);
const tulle_kernel_time *tl_solver_kernel_time(const struct solver *solver, size_t row);
const tulle_kernel_event *tl_solver_kernel_event(const struct solver *solver, size_t row);
tulle_status tl_solver_repeat_kernel(struct solver *solver, const char *name, uint32_t repeats,
                                     tulle_error *error);
tulle_status tl_solver_time_copy(struct solver *solver, size_t bytes, double *rate,
                                 tulle_error *error);
tulle_status tl_solver_set_validation(struct solver *solver, bool on, tulle_error *error);
tulle_status tl_solver_validate_only(struct solver *solver, const char *name, tulle_error *error);
const tulle_stage_error *tl_solver_stage_error(const struct solver *solver, size_t row);
const tulle_stage_error *tl_solver_kernel_error(const struct solver *solver, size_t row);

#endif
