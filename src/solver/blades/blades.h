/* The blades module: where a blade presses a body, and with what force. */
#ifndef TL_SOLVER_BLADES_BLADES_H
#define TL_SOLVER_BLADES_BLADES_H

#include "solver/cutting/sweep.h"

/* A blade and a body at a step's start. The tissue's `before` is where it is now, and its `now` is
 * where its velocity would take it. The travel is that of the coming step. */
struct pressing {
    const struct tissue *tissue;
    const struct patch *patch;
    const struct blade_travel *travel;
    const v3 *back_from; /* the back at the step's start, or NULL where the flat pushes nothing */
    double thickness;
    const struct sweep_mark *marks;
    size_t mark_count;
    const struct blade_contact *last; /* the last step's, with their depths at its end */
    size_t last_count;
    double seconds; /* of the step */
};

/* A boundary face of the patch, or an edge of a cloth's. */
struct facet {
    const int *corners; /* of its element */
    int apex;           /* the one that it lacks */
    v3 normal;          /* outward; a cloth's lies in its triangle */
    uint32_t source;
};

struct facets {
    struct facet *list;
    int count;
};

/* The cosine within which a facet counts as parallel to a blade. */
#define PARALLEL_FACET 0.7

static inline v3 patch_point(const struct pressing *pressing, int vertex)
{
    return v3_at(pressing->tissue->before, pressing->patch->vertices[vertex]);
}

static inline v3 patch_motion(const struct pressing *pressing, int vertex)
{
    return v3_sub(v3_at(pressing->tissue->now, pressing->patch->vertices[vertex]),
                  patch_point(pressing, vertex));
}

static inline const struct model_object *pressed_body(const struct pressing *pressing)
{
    return pressing->tissue->model->objects[pressing->tissue->object];
}

static inline enum attribute_id toughness_attribute(const struct model_object *body)
{
    return body->is_softbody ? ATTRIBUTE_SOLID_TOUGHNESS : ATTRIBUTE_CLOTH_TOUGHNESS;
}

/* contacts.c */

tulle_status tl_find_blade_contacts(const struct pressing *pressing, struct pool *pool,
                                    struct blade_contact **contacts, size_t *count,
                                    tulle_error *error);

/* edge_contacts.c and flat_contacts.c fill a list with an entry for each of the patch's vertices.
 * One without stiffness is no contact. `last` is such a list too. */

tulle_status tl_press_with_edge(const struct pressing *pressing, struct facets facets,
                                const struct blade_contact *last, struct pool *pool,
                                struct blade_contact *contacts, tulle_error *error);
void tl_press_with_flat(const struct pressing *pressing, struct facets facets,
                        const struct blade_contact *last, struct blade_contact *contacts);

/* module.c */

/* Straight after a step: the mean force of each of an object's contacts, in N. */
tulle_status tl_read_blade_forces(struct solver *solver, const struct model *model, int object,
                                  struct pool *pool, double *forces, tulle_error *error);

#endif
