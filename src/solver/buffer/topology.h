/* What is derived once from each mesh: its welded surface, its long-range constraints and their
 * schedules. It depends only on its own object, so it outlasts layouts. */
#ifndef TL_SOLVER_BUFFER_TOPOLOGY_H
#define TL_SOLVER_BUFFER_TOPOLOGY_H

#include "mesh/geodesic/long_range.h"
#include "mesh/geodesic/tethers.h"
#include "mesh/schedule/schedule.h"
#include "mesh/spatial/interior.h"
#include "solver/collision/lips.h"
#include "solver/elastic/tiling.h"
#include "solver/model.h"

struct topology_sizes {
    int patch;     /* triangles */
    int tile_size; /* 0 for none */
};

struct topology {
    int users; /* layouts that hold it */
    uint64_t id, mesh_revision, pin_revision;
    uint64_t attribute_revision; /* of the last attributes that it was found to suit */
    bool bends;
    struct topology_sizes sizes;
    int user_vertex_count;

    struct surface surface;
    struct pool pool;
    int *pinned_by; /* for each vertex: the user's vertex that is pinned, or has max_distance 0; or
                       -1 */
    int (*normal_stencil)[4];
    int *border_hops; /* edges from each vertex to the nearest border, up to a bound */
    const struct interior_point *interior; /* a collider's; NULL until they are wanted */

    /* The rest is not for colliders. */
    /* The triangle of each membrane and bending element, or the user's index of each of `tets`. */
    int *element_source[SCHEDULE_KINDS];
    int (*tets)[4];
    int *piece_of; /* for each vertex of a solid: the lowest that its tetrahedra connect it to */
    struct lips lips;
    const double *local_edges; /* m: a solid's, at each vertex, as before its cuts; or NULL */
    struct schedule elements;
    struct tiling tiling;
    struct long_range_set long_range;
    int scale_count; /* scales that have long-range constraints */
    struct schedule long_range_schedule;
    const struct tether *tethers; /* NULL until they are wanted */
};

/* The user's vertex whose target this one follows. */
static inline int leading_vertex(const struct topology *topology, int v)
{
    return topology->pinned_by[v] >= 0 ? topology->pinned_by[v] : topology->surface.user_vertex[v];
}

/* A vertex of a cloth's element: the corners, then the opposite vertex across each hinge. A corner
 * stands in for one that is missing. */
static inline int element_vertex(const struct topology *topology, int kind, int element, int k)
{
    int t = topology->element_source[kind][element],
        opposite = k < 3 ? -1 : topology->surface.opposite_vertices[t][k - 3];
    return opposite >= 0 ? opposite : topology->surface.triangles[t][k % 3];
}

tulle_status tl_topology_create(const struct model_object *object, struct topology_sizes sizes,
                                struct topology **topology, tulle_error *error);
bool tl_topology_suits(const struct topology *topology, const struct model_object *object);
/* A solid's surface, with its inner vertices added, and its tetrahedra's schedule. */
tulle_status tl_solid_topology(struct topology *topology, const struct model_object *object,
                               struct pool *scratch, tulle_error *error);
/* crease_stencils.c: for a solid that has its `normal_stencil`. */
tulle_status tl_mend_crease_stencils(struct topology *topology, struct pool *scratch,
                                     tulle_error *error);
void tl_topology_release(struct topology *topology);

#endif
