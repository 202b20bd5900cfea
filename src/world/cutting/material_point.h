/* Points of a body's material, and finding them again once its topology has changed. */
#ifndef TL_WORLD_CUTTING_MATERIAL_POINT_H
#define TL_WORLD_CUTTING_MATERIAL_POINT_H

#include "mesh/buckets.h"
#include "solver/model.h"

/* The weighted sum of an element's corners. Where the last weight is 0, the first three corners are
 * a triangle, which on a solid faces out of the point's tetrahedron. If two of those are the same,
 * the point is on a vertex or an edge, and stays with those vertices through a cut. */
struct material_point {
    uint32_t corners[4];
    double weights[4];
    bool is_lost; /* its material was deleted; a snapshot may bring it back */
};

/* A change of one body's topology. Set the first three members, and leave the rest zeros. */
struct topology_change {
    const struct model_object *before, *after;
    /* The vertices that the two have in common, from the first. A cut keeps all. */
    size_t common;

    /* The caller frees it. It has failed if memory ran out, and the results are then void. */
    struct pool pool;
    uint32_t *first_ancestor;   /* of each vertex of `after` */
    struct buckets by_ancestor; /* its elements, by their corners' lowest */
};

/* From a weight for each corner of a solid's tetrahedron or a cloth's triangle. */
struct material_point tl_point_in_element(const struct model_object *body, size_t element,
                                          const double *weights);
v3 tl_point_position(const struct material_point *point, const double *positions);

/* Rewrites a point of `before` for `after`: it is put in the element that now has its place at
 * rest, and on the side of a cut that it was on. It keeps its bits if its element is unchanged.
 * Returns false if it is gone for good, as with a snapshot of another mesh. */
bool tl_follow_point(struct topology_change *change, struct material_point *point);

/* The same for a vertex. One that `after` lacks becomes the nearest corner of its element. */
bool tl_follow_vertex(struct topology_change *change, uint32_t *vertex);

#endif
