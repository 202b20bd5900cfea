/* Questions about what acts on a model's bodies. */
#ifndef TL_SOLVER_ISLANDS_INPUTS_H
#define TL_SOLVER_ISLANDS_INPUTS_H

#include "solver/model.h"

/* How many numbers an attribute's value has. */
size_t tl_value_count(const struct model_object *object, enum attribute_id id);

/* Whether a collider has anything that could move it. */
bool tl_can_move(const struct model_object *collider);
/* Whether it has a field, a wind shadow or a wake. */
bool tl_acts_afar(const struct model_object *object);
/* False only where the filters keep two objects from acting on each other. */
bool tl_may_interact(const struct model *model, const struct model_object *one,
                     const struct model_object *other);

/* m: a bound on how far keys take a point within `radius` of their pivot. It is 0 only where they
 * hold still. */
double tl_keyed_travel(const tulle_motion *motion, double time, double seconds, double radius);
/* Whether something in the model changes during the next step. */
bool tl_is_driven(const struct model *model, double seconds);

/* A hash of all in the model that decides how its bodies move now. It is of values, and so is the
 * same after a resume. */
uint64_t tl_input_hash(const struct model *model);
/* A far cheaper hash, of revisions. It changes whenever that one may have. */
uint64_t tl_input_stamp(const struct model *model);

#endif
