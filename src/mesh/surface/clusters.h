/* Groups triangles into small connected clusters (meshlets), and orders these for locality. */
#ifndef TL_MESH_SURFACE_CLUSTERS_H
#define TL_MESH_SURFACE_CLUSTERS_H

#include "mesh/spatial/kd_order.h"
#include "mesh/surface/edges.h"

#include <stdint.h>

/* Triangles in an order that keeps near ones near. */
struct ordered_faces {
    struct faces faces;
    const struct kd_point *centres;
    const int *across;    /* for each side: another triangle on its edge, or -1 */
    const uint8_t *kinds; /* of each triangle. A group has one, and `across` joins no two. */
};

struct grouping {
    int count;
    int *group_of; /* each triangle's */
    /* In a group, each triangle after the first shares a vertex with one before it. */
    struct buckets members;
};

/* Groups of up to CLUSTER_TRIANGLES, compact and mostly full. */
bool tl_groups_grow(struct pool *pool, const struct ordered_faces *ordered,
                    struct grouping *groups);

/* For each group, the others that lie `across` a side of one of its triangles. */
bool tl_groups_adjacent(struct pool *pool, const struct grouping *groups, const int *across,
                        struct buckets *adjacent);

/* The groups' indices along a path that fills the surface region by region, or NULL. */
int *tl_groups_order(struct pool *pool, const struct ordered_faces *ordered,
                     const struct grouping *groups);

#endif
