/* The layouts of the linear solver's arrays, for the host that builds them and the kernels.
 *
 * A row is a particle's three equations. The rows of each connected component of the matrix are
 * split by position into groups, one for each work-group, and each group into BLOCK aggregates. Row
 * `BLOCK * member + aggregate` of a group is that member of that aggregate, so a lane stays within
 * one aggregate. Above the groups stands a tree of nodes, with up to four children each. */
#ifndef TL_KERNELS_LINEAR_RECORDS_H
#define TL_KERNELS_LINEAR_RECORDS_H

enum {
    MOST_MEMBERS = 16,      /* of an aggregate */
    MOST_ITERATIONS = 1000, /* a solve that needs more is given up: shorter steps are cheaper */
    MOST_LEVELS = 12,       /* level 0 is the aggregates, and level 1 the groups */
    /* An aggregate or a node moves affinely. Unknown 3 a + c is component c of the coefficient of
     * basis function a, which is 1, x, y or z. */
    AFFINE_UNKNOWNS = 12,
    FACTOR_FIELDS = AFFINE_UNKNOWNS * (AFFINE_UNKNOWNS + 1) / 2,
    EDGE_ROWS = 3,    /* scalar4s that hold an edge's 3 x 3 block */
    MATRIX_FIELDS = 9 /* the same, row by row, in the matrix */
};

struct row_group {
    int first_block, members;
    int first_group, group_count; /* of its component */
    int first_node, node_count;   /* likewise */
    int levels;
    int node[MOST_LEVELS]; /* its ancestor at each level from 1 */
};

struct tree_node {
    int first_group, group_count;
    int level;
    int origin_row; /* whose position is the origin of its basis functions */
};

/* Each vector has three fields. */
enum row_field {
    ROW_SOLUTION = 0,
    ROW_RESIDUAL = 3,
    ROW_PRODUCT = 6,        /* of the matrix and the search direction */
    ROW_PRECONDITIONED = 9, /* the residual's block-Jacobi term */
    ROW_OFFSET = 12,        /* m: from its group's origin */
    ROW_IS_FREE = 15,       /* 1, or 0 for a kinematic particle and for padding */
    ROW_TERM,               /* two: its terms of sums that are being taken */
    ROW_OTHER_TERM,
    ROW_FACTOR, /* six: the Cholesky factor of its diagonal block */
    ROW_FIELDS = ROW_FACTOR + 6
};

/* The parts of `row_planes`. A symmetric block takes two: xx, yy and zz, and then yz, zx and xy. */
enum row_plane {
    PLANE_DIAGONAL = 0, /* the row's diagonal block */
    PLANE_JOINED = 2,   /* its terms with two free sides, lumped; w: the highest of their levels */
    PLANE_HELD = 4,     /* its other terms, lumped */
    PLANE_LOAD = 6,     /* one: its load without the terms, where it has any */
    PLANES = 7
};

/* The scalar4s of a term (terms.h). */
enum term_value {
    TERM_WEIGHTS, /* 0 for a kinematic particle */
    TERM_NORMAL,  /* n; w: k, in N/m */
    TERM_FORCE,   /* f, in N; w: k_t */
    TERM_PUSH,    /* x: g, in N; the rest is its maker's */
    TERM_VALUES
};

/* The same for the iteration, in blocks. */
enum packed_field {
    PACKED_WEIGHTS = 0,
    PACKED_NORMAL = 4,
    PACKED_STIFFNESS = 7,
    PACKED_TANGENTIAL,
    PACKED_PUSH,      /* g − k n · u, at the present iterate */
    PACKED_SLOPE,     /* how much that falls in a whole step along p */
    PACKED_CURVATURE, /* its part of p · A p */
    PACKED_FIELDS
};

/* The level of a term that has free particles on only one side. */
enum { ONE_SIDED = MOST_LEVELS + 1 };

enum entry_list { LIST_OWNED, LIST_OTHERS, ENTRY_LISTS };
enum term_count { COUNT_TERMS, COUNT_ENTRIES, COUNT_PLACES, TERM_COUNTS };

/* What a group knows of its component's iteration. Each group keeps a copy, so none writes to
 * what another reads. */
struct cg_state {
    scalar product; /* r . z, where z is the preconditioned residual */
    scalar first_product;
    scalar inertia, has_terms; /* of all that shares the iteration */
    scalar is_done;
    scalar step;    /* the last α */
    scalar entries; /* of terms, in this group */
};

/* Sums that a group leaves for its component. Each kind has a value for every group or node. */
enum partial_sum {
    SUM_INERTIA,
    SUM_TRANSLATION, /* a bound on the stiffness against translation: the inertia, if nothing holds
                        it */
    SUM_ENTRIES,     /* of terms */
    SUM_CURVATURE,   /* p · A p */
    SUM_DESCENT,     /* p · r */
    SUM_SWITCHED,    /* twice the energy of the terms that a step opened or closed */
    SUM_MOTION,      /* x · x, weighed by the inertia */
    SUM_IS_COUPLED,  /* no sum, but 1 where the component is coupled, and otherwise 0 */
    SUM_NODE_IS_COUPLED,
    SUM_NODE_PRODUCT,
    SUM_LOCAL_PRODUCT,
    SUM_FORCE,                 /* three: of the residual */
    SUM_SPARE = SUM_FORCE + 3, /* thirteen, for the stages that follow a solve */
    SUM_KINDS = SUM_SPARE + 13
};

/* Residuals are counted in this share of the first one. */
#define RESIDUAL_UNIT 1e-6f

/* What the host reads back of a solve. */
struct solve_status {
    int done_groups;
    int iterations;  /* of the component that took most */
    int residual;    /* the largest, in RESIDUAL_UNITs */
    int failed;      /* not 0 where it diverged, or ran out of iterations */
    int turn, reach; /* of the solution, in TURN_UNITs; see solution.cl */
};

#endif
