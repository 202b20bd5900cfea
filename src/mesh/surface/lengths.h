/* The edges of a mesh as it was given, without welding, and quantiles of their lengths and strains.
 */
#ifndef TL_MESH_SURFACE_LENGTHS_H
#define TL_MESH_SURFACE_LENGTHS_H

#include "mesh/surface/surface.h"

struct edge_list {
    int count;
    int (*ends)[2];
};

/* Each edge once. A triangle that repeats a vertex adds none. */
bool tl_edges_list(struct pool *pool, const struct raw_mesh *mesh, struct edge_list *edges);

/* Each vertex's local edge length: the mean at rest of the edges that meet there, or of all the
 * surface's where none do. NULL where memory ran out. */
double *tl_local_edges(struct pool *pool, const struct surface *surface);

/* All zeros where there are no values. Ranks between two values are interpolated. */
struct quantiles {
    double least, median, p99, most;
};

bool tl_length_quantiles(const struct edge_list *edges, const double *positions,
                         struct quantiles *quantiles);

/* Of |length / rest length - 1|. Edges without a rest length are left out. */
bool tl_strain_quantiles(const struct edge_list *edges, const double *rest, const double *positions,
                         struct quantiles *quantiles);

#endif
