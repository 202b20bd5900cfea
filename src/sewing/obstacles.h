/* What garments are sewn around and worn on, as copies in a sewing world. */
#ifndef TL_SEWING_OBSTACLES_H
#define TL_SEWING_OBSTACLES_H

#include "mesh/spatial/bvh.h"

#include <tulle/garment.h>
#include <tulle/skin.h>

/* All of them as one mesh, for queries on the host. A plane has no triangles. */
struct obstacles {
    struct raw_mesh mesh;
    struct bvh tree; /* only where the mesh has triangles */
};

/* Gives the def a list of its own: its obstacles, or else all that collide, without `left_out`. */
tulle_status tl_list_obstacles(const tulle_world *world, const tulle_object *left_out, size_t count,
                               struct pool *pool, tulle_sewing_def *def, tulle_error *error);

/* Copies the def's obstacles into an empty world, as colliders that stand still and face outward.
 * Their friction is 1, so that the cloth's decides. */
tulle_status tl_copy_obstacles(tulle_world *world, const tulle_sewing_def *def,
                               tulle_world *sewing_world, struct pool *pool,
                               struct obstacles *obstacles, tulle_error *error);

/* Its unit normal. */
v3 tl_face_normal(const struct obstacles *obstacles, int triangle);

/* capsule_mesh.c: gives the def a mesh that closely encloses each capsule. False where memory ran
 * out. */
bool tl_mesh_capsules(struct pool *pool, const tulle_capsule *capsules, size_t count,
                      tulle_object_def *def);

#endif
