/* The layouts of the linear solver's arrays, for the host that builds them and the kernels.
 *
 * A row is a particle's three equations. The rows of each connected component of the matrix are
 * split by position into groups, one for each work-group, and each group into BLOCK aggregates. Row
 * `BLOCK * member + aggregate` of a group is that member of that aggregate, so a lane stays within
 * one aggregate. Above the groups stands a tree of nodes, with up to four children each. */
#ifndef TL_KERNELS_LINEAR_RECORDS_H
#define TL_KERNELS_LINEAR_RECORDS_H

enum {
    MOST_MEMBERS = 16, /* of an aggregate */
    MOST_LEVELS = 12,  /* level 0 is the aggregates, and level 1 the groups */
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
    ROW_TERM,               /* its term of a sum that is being taken */
    ROW_FACTOR,             /* six: the Cholesky factor of its diagonal block */
    ROW_FIELDS = ROW_FACTOR + 6
};

/* The parts of `row_planes`. A symmetric block takes two: xx, yy and zz, and then yz, zx and xy. */
enum row_plane {
    PLANE_DIAGONAL = 0, /* the row's diagonal block */
    PLANE_REMOTE = 2,   /* its remote terms, lumped; w: the highest of their levels */
    PLANES = 4
};

/* The scalar4s of a term (terms.h). */
enum term_value {
    TERM_WEIGHTS, /* 0 for a kinematic particle */
    TERM_NORMAL,  /* w: k_n, in N/m */
    TERM_FORCE,   /* N; w: k_t */
    TERM_VALUES
};

enum entry_list { LIST_OWNED, LIST_REMOTE, LIST_LOCAL, ENTRY_LISTS };
enum term_count { COUNT_TERMS, COUNT_ENTRIES, TERM_COUNTS };

/* What a group knows of its component's iteration. Each group keeps a copy, so none writes to
 * what another reads. */
struct cg_state {
    scalar product; /* r . z, where z is the preconditioned residual */
    scalar first_product, threshold;
    scalar is_done;
    scalar has_remote_terms; /* in this group */
};

/* Sums that a group leaves for its component. Each kind has a value for every group or node. */
enum partial_sum {
    SUM_INERTIA,
    SUM_TRANSLATION, /* a bound on the stiffness against translation: the inertia, if nothing holds
                        it */
    SUM_CURVATURE,
    SUM_IS_COUPLED, /* no sum, but 1 where the component is coupled, and otherwise 0 */
    SUM_NODE_IS_COUPLED,
    SUM_NODE_PRODUCT,
    SUM_LOCAL_PRODUCT,
    SUM_FORCE,                 /* three: of the residual */
    SUM_SPARE = SUM_FORCE + 3, /* six, for the stages that follow a solve */
    SUM_KINDS = SUM_SPARE + 6
};

/* Residuals are counted in this share of the first one. */
#define RESIDUAL_UNIT 1e-6f

/* What the host reads back of a solve. */
struct solve_status {
    int done_groups;
    int iterations; /* of the component that took most */
    int residual;   /* the largest, in RESIDUAL_UNITs */
    int broke_down; /* not 0 where a sum was not finite */
};

#endif
