/* The sensors module: the force and torque of contact on colliders. */
#ifndef TL_SOLVER_SENSORS_SENSORS_H
#define TL_SOLVER_SENSORS_SENSORS_H

#include "solver/solver.h"

static inline bool is_sensor(const struct model_object *object)
{
    return !is_body(object) && object_number(object, ATTRIBUTE_FORCE_SENSOR) != 0;
}

int tl_count_sensors(const struct model *model);

/* Straight after a step: adds the wrench on the solver's object i to `sums[places[i]]`. */
tulle_status tl_add_sensed_wrenches(struct solver *solver, const int *places, struct reaction *sums,
                                    tulle_error *error);

#endif
