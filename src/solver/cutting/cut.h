/* Cutting a solid or a cloth with a disc, and finding where one tears. The kernels compute the new
 * topology from the present positions and change nothing. The world applies it to the object. */
#ifndef TL_SOLVER_CUTTING_CUT_H
#define TL_SOLVER_CUTTING_CUT_H

#include "solver/solver.h"

enum cut_mode {
    CUT_SPLIT,  /* subdivide so that new faces lie on the disc, and separate along them */
    CUT_REMOVE, /* delete each element that the disc overlaps */
    CUT_TEAR    /* separate along the existing faces nearest to the disc; no subdivision */
};

struct disc {
    v3 centre, normal; /* in the world; the normal has unit length */
    double radius;
    v3 travel; /* of a moving disc, in its plane since it last cut; what it has passed is not
                  removed */
};

/* Elements are tetrahedra, or a cloth's triangles, in the user's numbering. */
struct cut {
    struct pool pool;
    bool changed; /* otherwise the rest is empty */
    int added;
    struct vertex_parents *vertex_parents; /* of the vertices to append */
    int element_count;
    uint32_t *elements; /* 4 or 3 vertices each, in their parents' orientation */
    uint32_t *parents;  /* the old element that each lies in */
};

/* `cut` starts as all zeros, and its pool is the caller's to free, even on failure. */
tulle_status tl_solver_cut(struct solver *solver, const struct model *model, int object,
                           enum cut_mode mode, const struct disc *disc, struct cut *cut,
                           tulle_error *error);

/* Small discs across the largest principal stress of the elements that are furthest past their
 * "material.tear", worst first and apart from each other. Writes at most `capacity`.
 * `dt` is the length of projection's last substep, or 0 after an implicit step. */
tulle_status tl_solver_find_tears(struct solver *solver, const struct model *model, int object,
                                  double dt, struct disc *discs, int capacity, int *count,
                                  tulle_error *error);

#endif
