/* A bounding volume hierarchy (BVH) of axis-aligned boxes over a mesh's triangles: a binary tree,
 * built top-down, with a stack for depth-first traversal.
 *
 * A query returns the first of equally good triangles that it visits, and adds up sums in that
 * order. So a change to a split or to the order of traversal changes results, and with them the
 * meshes that checkpoints of version 1 generate anew. */
#ifndef TL_MESH_SPATIAL_BVH_H
#define TL_MESH_SPATIAL_BVH_H

#include "base/box.h"
#include "mesh/spatial/kd_order.h"
#include "mesh/surface/surface.h"

enum { BVH_MOST_DEPTH = 60 };

struct bvh_node {
    struct box box;
    int first, count; /* its triangles, as a range of `order` */
    int children;     /* the first of two adjacent nodes, or 0 for a leaf */
};

struct bvh {
    const struct raw_mesh *mesh;
    struct bvh_node *nodes; /* the root first, and each node before its children */
    int node_count;
    int *order; /* triangle indices */
};

/* For both builders the mesh has a triangle, and outlives the BVH. False where memory ran out.
 * This one splits each box at the midpoint of its longest side. */
bool tl_bvh_build(struct pool *pool, const struct raw_mesh *mesh, struct bvh *bvh);

/* Splits each node at the median of `centres`, which has a point for each triangle, in any one
 * scale, and is left in the BVH's order. */
bool tl_bvh_build_balanced(struct pool *pool, const struct raw_mesh *mesh, struct kd_point *centres,
                           struct bvh *bvh);

static inline v3 triangle_corner(const struct raw_mesh *mesh, int triangle, int corner)
{
    return v3_at(mesh->positions, mesh->triangles[3 * (size_t)triangle + (size_t)corner]);
}

/* Twice the area, along the normal. */
static inline v3 triangle_area_normal(const struct raw_mesh *mesh, int triangle)
{
    v3 first = triangle_corner(mesh, triangle, 0);
    return v3_cross(v3_sub(triangle_corner(mesh, triangle, 1), first),
                    v3_sub(triangle_corner(mesh, triangle, 2), first));
}

/* The nodes that a traversal has yet to visit. */
struct bvh_stack {
    int height, nodes[BVH_MOST_DEPTH + 2];
};

static inline void bvh_push_root(struct bvh_stack *stack)
{
    stack->height = 1;
    stack->nodes[0] = 0;
}

static inline int bvh_pop(struct bvh_stack *stack)
{
    return stack->nodes[--stack->height];
}

/* Pushes a node's children, so that the second is visited first, and returns 0. For a leaf it
 * returns the number of triangles. */
static inline int bvh_descend(struct bvh_stack *stack, const struct bvh_node *node)
{
    if (!node->children)
        return node->count;
    stack->nodes[stack->height++] = node->children;
    stack->nodes[stack->height++] = node->children + 1;
    return 0;
}

/* Pushes an inner node's children, so that child 0 or 1 is visited first. */
static inline void bvh_descend_toward(struct bvh_stack *stack, const struct bvh_node *node,
                                      int child)
{
    stack->nodes[stack->height++] = node->children + 1 - child;
    stack->nodes[stack->height++] = node->children + child;
}

#endif
