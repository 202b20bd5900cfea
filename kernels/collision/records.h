/* The layouts of collision's arrays, for the host that packs them and the kernels. */
#ifndef TL_KERNELS_COLLISION_RECORDS_H
#define TL_KERNELS_COLLISION_RECORDS_H

/* The blocks of a cluster's `cluster_indices`: its vertices, its triangles' corners, and its edges'
 * endpoints. */
enum cluster_field {
    CLUSTER_VERTEX = 0,
    CLUSTER_CORNER = 1,
    CLUSTER_END = 4,      /* both endpoints of the first block of edges, then of the second */
    CLUSTER_OPPOSITE = 8, /* likewise, opposite vertices; on a border, the first endpoint */
    CLUSTER_FIELDS = 12
};

/* The scalar4s of an analytic collider in one substep. All are rounded boxes, or planes. */
enum shape_row {
    SHAPE_FRAME = 0,   /* 3 rows: from the world into the shape, at the substep's start */
    SHAPE_MOTION = 3,  /* 3 rows: from a point to its displacement in the substep */
    SHAPE_SIZE = 6,    /* half sizes, and the radius of rounding */
    SHAPE_SURFACE = 7, /* half thickness, friction, 1 for a plane, object */
    SHAPE_ROWS = 8
};

/* The shapes that a particle can touch at once in the implicit solve. */
enum { SHAPE_SLOTS = 3 };

enum pair_kind { PAIR_VERTEX_TRIANGLE, PAIR_EDGE_EDGE, PAIR_KINDS };

/* A frozen contact of projection. The fields from FROZEN_SLIP to FROZEN_LAST_DISTANCE change in
 * each substep. Lengths are in m. */
enum frozen_field {
    FROZEN_WEIGHT = 0,
    FROZEN_NORMAL = 4,
    FROZEN_BEFORE = 7, /* the frozen distance at the step's start */
    FROZEN_OFFSET,     /* from that to the true one */
    FROZEN_PROGRESS,   /* 1/m: from the relative move to the share of the offset that is gone */
    FROZEN_THICKNESS = FROZEN_PROGRESS + 3,
    FROZEN_FRICTION,
    FROZEN_LAYER_BIAS,
    FROZEN_FADE,
    FROZEN_RECOVERY, /* what "offset_speed" covers in a substep */
    FROZEN_SLIP,     /* the friction anchor, less the sides' relative move in the step */
    FROZEN_GAP = FROZEN_SLIP + 3,
    FROZEN_SPLIT_WEIGHT,
    FROZEN_LAST_DISTANCE, /* a substep ago */
    FROZEN_STRENGTH,
    FROZEN_FIELDS
};

/* Few candidate pairs touch, so there is room for fewer frozen contacts. */
enum { PAIRS_PER_FROZEN = 2 };
#define FROZEN_CAPACITY(pair_capacity) ((pair_capacity) / PAIRS_PER_FROZEN)

/* `impact_counts` has these totals, and then a row for each launch (ccd/stages.h): the counts of
 * its stage, and the state of the control flow before it. */
enum impact_total { TOTAL_MEMBERS, TOTAL_ESCAPED, LARGEST_SHIFT, IMPACT_TOTALS };
enum stage_count { COUNT_HITS, COUNT_LISTED = COUNT_HITS + PAIR_KINDS, STAGE_COUNTS };
enum { MOST_WIDE_STAGES = 256, STAGE_WORDS = 2 * STAGE_COUNTS + 5 };

enum object_flag {
    OBJECT_BODY = 1, /* simulated: a cloth or a solid */
    OBJECT_SELF_COLLIDES = 2,
    OBJECT_COLLIDES = 4,
    OBJECT_TRAPPED_CHECK =
        8, /* "trapped_check": contact is suppressed for what is on its wrong side */
    OBJECT_SOLID = 16,
    OBJECT_SENSOR = 32, /* "force_sensor" */
    OBJECT_SHAPE = 64,  /* analytic; any mesh that it has is its proxy */
    OBJECT_MOVES = 128,
    OBJECT_MODE_SHIFT = 8,
    OBJECT_SELF_MODE_SHIFT = 10
};

enum collide_mode { MODE_FACE, MODE_EDGE, MODE_VERTEX };

/* The scalar4s of an object's `object_values`. A ramp is three speeds in m/s. */
enum object_row {
    OBJECT_SETTINGS,     /* layer, crossover_push, push_out, push_out_radius */
    OBJECT_OFFSET_SPEED, /* a ramp; w: collide_strength */
    OBJECT_DEPTH_SPEED,  /* a ramp; w: the range of depenetration, in m */
    OBJECT_ROWS
};

/* The scalar4s of an intersection: an edge through a triangle, or a particle behind one. Each is a
 * point on the edge (or the particle) and a point on the triangle, with a direction between them.
 */
enum intersection_row {
    INTERSECTION_PLACE, /* edge parameter, weights of corners 1 and 2; w: range of the hold, in m */
    INTERSECTION_DIRECTION, /* in which the edge must move; w: the layer bias */
    INTERSECTION_EXIT,      /* pulls the nearer endpoint back through; longer the shallower it is */
    INTERSECTION_SPEED,     /* m per substep; x: of the edge, y: of the triangle */
    INTERSECTION_ROWS
};

/* A particle's pinch state. See response/pinch.h. */
enum pinch_field {
    PINCH_OBJECT, /* the id of the collider that it was forced through, or 0 */
    PINCH_SIDE,   /* 2 * the contact's packed normal, + 1 if it belongs at the collider's front */
    PINCH_LIFE,   /* microseconds left, or 0 at first */
    PINCH_FIELDS
};

/* Clusters are hashed by class, so that a query skips those that it cannot pair with. A cluster has
 * moved if any of its particles has a new swept bound. */
enum cluster_class { CLASS_MOVED = 1, CLASS_BODY = 2, CLASS_COUNT = 4 };

/* See broad_phase/lips.h. */
enum { LIP_TWINS = 4 };

struct lip_pair {
    int particles[4]; /* as in `pair_indices` */
    int twin;         /* the triangle's corner that is the vertex's twin */
    int clusters[2];  /* that have the vertex and the triangle */
};

#endif
