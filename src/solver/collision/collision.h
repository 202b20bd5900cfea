/* The collision module: broad phase, contact response, CCD and untangling. */
#ifndef TL_SOLVER_COLLISION_COLLISION_H
#define TL_SOLVER_COLLISION_COLLISION_H

#include "solver/module.h"

struct collision {
    int class_count;       /* of the exclusions; 0 for none */
    bool has_weak_contact; /* some "collide_strength" may be under 1; at 0 it is an exclusion */
    bool depenetrates;     /* some collider has `depth` or `push_out` */
};

static inline struct collision *collision_of(const struct solver *solver)
{
    return solver->modules[MODULE_collision];
}

/* Work for a kernel over the pairs. The host knows only how many there is room for. */
static inline int pair_work(const struct run *run)
{
    return run->launch.collision.cluster_count ? run->launch.collision.pair_capacity : 0;
}

static inline bool has_contact(const struct run *run)
{
    return run->launch.collision.cluster_count > 0 || run->launch.collision.shape_count > 0;
}

/* The clusters that the broad phase searches: all, or none where no meshes can collide. */
int tl_searched_clusters(const struct solver *solver, const struct model *model);

tulle_status tl_pack_object(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_faces(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_clusters(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_lips(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_exclusions(struct solver *solver, const struct model *model,
                                tulle_error *error);

/* Whether a sphere or capsule is too wide to slip between vertices, so that it needs no proxy mesh.
 */
bool tl_is_large_round(const struct model_object *object, double edge);
double tl_face_offset(const struct packing *packing, int triangle);
/* The distance within which an object depenetrates particles, in m; 0 where it does not. */
double tl_depenetration_range(const struct model_object *object);

/* Whether the last solve's move makes deep hits (kernels/collision/response/trial_move.cl). Where
 * that may be so, it waits for the device. */
tulle_status tl_find_missed_contacts(struct run *run, bool *found);

#endif
