/* The arrays and kernels of forces, for the two main lists. Their extents are 0 in a scene that has
 * no use for them. */
#ifndef TL_FORCE_LISTS_H
#define TL_FORCE_LISTS_H

#include "kernels/forces/records.h"

/* clang-format off */
#define FORCE_ARRAYS(X) \
    X(glue_ends, ids, INT, GLUED, 1, STATE)         /* what a particle is stuck to */ \
    X(glue_place, scalar4, SCALAR, GLUED, 1, STATE)    /* and where, in that thing's own frame */ \
    X(force_job, struct force_job, INT, ONE, 1, MODEL) \
    X(gale_blows, int, INT, ONE, 1, MODEL)          /* not 0 where `gale` is in use */ \
    X(gust, struct gust_wave, SCALAR, ONE, GUST_WAVES, MODEL) \
    X(forcing, struct forcing, SCALAR, FORCINGS, 1, MODEL) \
    X(forcing_span, int, INT, FORCINGS, 2, MODEL)         /* first particle, count */ \
    X(emitter, struct emitter, INT, FORCINGS, 2, MODEL) \
    X(coating, scalar4, SCALAR, FORCED, 1, MODEL)      /* bounce, stickiness, field magnitude, strength */ \
    X(force_weight, scalar4, SCALAR, FORCED, 1, MODEL)         /* damp; mass for each neighbour; mass over the mean; a rope's drag */ \
    X(fan_span, int, INT, FORCED, 2, MODEL)         /* first, count */ \
    X(fan, int, INT, FANS, 2, MODEL)                /* the corners beside a particle in each of its elements */ \
    X(emitter_box, scalar4, SCALAR, EMITTER_BOXES, 2, WORK) \
    X(gale, scalar4, SCALAR, FORCED, 1, WORK)          /* m/s: added to the world's wind */ \
    X(field_pull, scalar4, SCALAR, FORCED, 1, WORK)    /* m/s² */ \
    X(gas_area, scalar4, SCALAR, FORCED, 1, WORK)      /* the volume's gradient; w: its share of it */ \
    X(gas_sum, scalar4, SCALAR, FORCINGS, GAS_STRIPS, WORK) /* volume, mobility */ \
    X(graze_ends, ids, INT, FORCED, 1, WORK)        /* x: not 0 for a demand; a triangle's corners */ \
    X(graze_weights, scalar4, SCALAR, FORCED, 1, WORK) /* of those; all 0 for an analytic collider */ \
    X(graze_demand, scalar4, SCALAR, FORCED, 1, WORK) \
    X(graze_sum, ids, INT, FORCED, 1, WORK)         /* pushes in fixed point; w: the crowd */ \
    X(graze_first, int, INT, FORCED, 1, LIST)       /* chains a particle's touching pairs, from 1 */ \
    X(graze_next, int, INT, GRAZES, 1, LIST) \
    X(graze_gap, scalar, SCALAR, GRAZES, 1, LIST)

#define FORCE_KERNELS(X) \
    X(fit_emitters, ITEMS) \
    X(find_gale, ITEMS) \
    X(find_field_pull, ITEMS) \
    X(apply_forces, ITEMS) \
    X(weigh_gas, ITEMS) \
    X(press_gas, ITEMS) \
    X(soften_pairs, ITEMS) \
    X(list_grazes, ITEMS) \
    X(choose_grazes, ITEMS) \
    X(share_grazes, ITEMS) \
    X(take_grazes, ITEMS)

#define WIND_USES(X) X(gale) X(gale_blows)
#define EMITTER_USES(X) X(force_job) X(emitter) X(emitter_box) X(position) X(velocity) X(cluster_ends)
#define FORCING_USES(X) EMITTER_USES(X) X(forcing) X(trait) X(cluster) X(shape) X(coating)
#define GRAZE_USES(X) X(position) X(graze_ends) X(graze_weights) X(graze_demand) X(graze_sum)

#define fit_emitters_USES(X) EMITTER_USES(X)
#define find_gale_USES(X) FORCING_USES(X) X(gust) X(gale)
#define find_field_pull_USES(X) FORCING_USES(X) X(skin) X(force_weight) X(field_pull)
#define apply_forces_USES(X) X(force_job) X(forcing) X(forcing_span) X(trait) X(position) X(velocity) \
    X(move) X(field_pull) X(force_weight) X(fan_span) X(fan) X(gas_area) X(air) WIND_USES(X)
#define weigh_gas_USES(X) X(force_job) X(forcing) X(forcing_span) X(position) X(gas_area) X(gas_sum)
#define press_gas_USES(X) X(forcing) X(trait) X(position) X(move) X(gas_area) X(gas_sum)
#define soften_pairs_USES(X) X(control) X(tally) X(near) X(pair_ends) X(pair_claim) X(coating)
#define list_grazes_USES(X) X(control) X(tally) X(near) X(pair_ends) X(pair_skin) X(position) \
    X(move) X(graze_first) X(graze_next) X(graze_gap)
#define choose_grazes_USES(X) GRAZE_USES(X) FILTER_USES(X) X(object_class) X(force_job) X(forcing) \
    X(coating) X(skin) X(trait) X(shape) X(move) X(carry) X(velocity) X(pair_ends) X(pair_skin) \
    X(graze_first) X(graze_next) X(graze_gap) X(glue_ends) X(glue_place)
#define share_grazes_USES(X) GRAZE_USES(X)
#define take_grazes_USES(X) X(graze_sum) X(move) X(contact_force)
/* clang-format on */

#endif
