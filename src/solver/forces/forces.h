/* The forces module's host side: which forces a model uses, beyond gravity and the world's wind.
 * A force that is not in use gets no memory and no launch. */
#ifndef TL_SOLVER_FORCES_FORCES_H
#define TL_SOLVER_FORCES_FORCES_H

#include "solver/module.h"

struct force_uses {
    bool local_gravity, one_rings, fields;
    bool gusts, local_wind, wind_obstacles; /* an obstacle has a wind shadow or a wake */
    bool restitution;                       /* some "bounce" or "stickiness" */
    bool stickiness;
};

struct forces {
    bool is_packed, has_one_rings; /* the one-rings outlast a change of attributes */
    struct force_uses uses;
    int field_sources;
    bool has_vertex_drag, has_triangle_drag;
    int other_iterations; /* that the linear module expected of the solve that is not the next */
};

static inline struct forces *forces_of(const struct solver *solver)
{
    return solver->modules[MODULE_forces];
}

/* Whether anything may be sticky. */
static inline bool has_adhesion(const struct layout *layout)
{
    return layout->options[MODULE_forces];
}

static inline bool uses_local_wind(const struct force_uses *uses)
{
    return uses->gusts || uses->local_wind || uses->wind_obstacles;
}

/* Launches the kernels that add adhesion's terms, as a part of the stage `contact_assembly`. */
tulle_status tl_assemble_adhesion(struct run *run);

/* adhesion.c */
int tl_needs_adhesion(const struct model *model);
tulle_status tl_remap_adhesion(struct remap *remap, tulle_error *error);

/* pack_particles.c: after the objects are packed. */
tulle_status tl_pack_forces(struct solver *solver, const struct model *model, tulle_error *error);

/* pack_parameters.c */
void tl_note_force_uses(const struct model_object *object, struct force_uses *uses);
tulle_status tl_pack_force_parameters(struct solver *solver, const struct model *model,
                                      struct pool *pool, tulle_error *error);

/* ramps.c */

struct ramp_ids {
    enum attribute_id kind, distance, values, places, easing;
};

/* `unit` is the most metres that a unit of the distance stands for. Lists of unequal length are
 * refused only here, because the user sets them one at a time. */
tulle_status tl_make_falloff(const struct model_object *object, const struct ramp_ids *names,
                             double unit, struct falloff *falloff, tulle_error *error);

/* gas_links.c: sets the count of rounds, and for the implicit step uploads each object's link. */
tulle_status tl_link_gases(struct run *run);

/* gusts.c: uploads the Fourier modes, with their phases at the model's time. */
tulle_status tl_send_gusts(struct solver *solver, const struct model *model, tulle_error *error);

#endif
