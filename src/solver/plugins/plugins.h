/* Running plug-ins. A job is one plug-in on one body. */
#ifndef TL_SOLVER_PLUGINS_PLUGINS_H
#define TL_SOLVER_PLUGINS_PLUGINS_H

#include "solver/module.h"

struct plugin_jobs {
    struct pool pool;
    struct model_plugins model; /* of the frame being run */
    double time;
    struct plugin_job *jobs;
    scalar4 *input, *output; /* the host's copies, with room for any job */
    double *numbers;         /* the arrays that a C function is passed */
    struct backend *opencl;  /* runs source on the reference's behalf; NULL until then */
};

static inline struct plugin_jobs *plugins_of(const struct solver *solver)
{
    return solver->modules[MODULE_plugins];
}

enum plugin_kind { PLUGIN_FORCES, PLUGIN_CONSTRAINTS };

/* Runs the stage `plugins` for each job of one kind, in order. */
tulle_status tl_run_plugins(struct run *run, enum plugin_kind kind);

/* Runs the constraints after a solve of the implicit step. `holds` tells whether they have added to
 * the linear system, which must then be solved again before the next round. */
tulle_status tl_run_constraint_round(struct run *run, int round, bool *holds);

/* Uploads a frame's jobs. */
tulle_status tl_pack_plugins(struct solver *solver, const struct model *model, tulle_error *error);

/* Computes the output of job `launch->plugins.job` from its input. */
tulle_status tl_run_plugin(struct solver *solver, const struct launch *launch, tulle_error *error);

#endif
