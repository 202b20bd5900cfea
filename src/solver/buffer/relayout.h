/* Moving the state from one layout to the next, bit for bit, when objects or topology change. */
#ifndef TL_SOLVER_BUFFER_RELAYOUT_H
#define TL_SOLVER_BUFFER_RELAYOUT_H

#include "solver/core.h"

/* A state on its way to another numbering of the particles. */
struct remap {
    const struct host_copy *from;
    const int *from_extents;
    const struct layout *from_layout; /* NULL where the topology is the same */
    const int *new_particle;          /* for each old one, or -1 */

    const struct layout *layout;
    struct host_copy *to; /* zeroed, with room for the larger of the old and the new extent */
    int cached_contacts;  /* in `to` */
    struct pool *pool;
};

/* Copies one item of each STATE array of a domain. */
void tl_remap_item(const struct remap *remap, enum array_domain domain, int from, int to);
/* Carries over a domain whose items follow each object's topology. An object whose topology has
 * changed starts afresh, and so does a checkpoint with another count of items. */
void tl_remap_objects(const struct remap *remap, enum array_domain domain);

/* The same for all items of a domain that has the first so many particles. */
void tl_remap_particles(const struct remap *remap, enum array_domain domain);

/* Renumbers a particle's index, and returns whether that particle remains. */
static inline bool remap_particle(const struct remap *remap, int *particle)
{
    *particle = remap->new_particle[*particle];
    return *particle >= 0;
}

/* Lays the model out anew, and carries the state of what remains over. */
tulle_status tl_relayout(struct solver *solver, const struct model *model, tulle_error *error);
/* Lays a new solver's model out, with the topologies that `lender` has. An object gets its state
 * from the last of the sources that holds it, or else starts where the model places it. */
tulle_status tl_inherit(struct solver *solver, const struct model *model,
                        const struct layout *lender, struct solver *const *sources, int count,
                        tulle_error *error);
/* origin.c: moves the origin to the bodies, if all are more than `reach` metres from it. */
tulle_status tl_move_origin(struct solver *solver, double reach, tulle_error *error);
/* Swaps `layout` for the solver's own, and takes over `host_copies` as its state. */
void tl_adopt_layout(struct solver *solver, struct layout *layout, struct host_copy *host_copies,
                     int cached_contacts);

#endif
