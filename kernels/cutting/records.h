/* The layouts of the cutting module's arrays, for the host and the kernels. */
#ifndef TL_KERNELS_CUTTING_RECORDS_H
#define TL_KERNELS_CUTTING_RECORDS_H

/* Fixed point: 1 as a weight along an edge, 1 in an axis, and the largest coordinate. */
#define CUT_WEIGHT_ONE 65536
#define CUT_AXIS_ONE (1 << 22)
#define CUT_MAX_COORDINATE (1 << 29)
/* The `least_trim` of a blade's first round of trimming. */
#define SWEEP_FIRST_TRIM (CUT_WEIGHT_ONE / 8)
/* Counts that one work-item of a prefix sum adds up. */
#define CUT_CHUNK 256

/* A point in fixed point, in units of 1 / `cut_job.scale` m. */
typedef struct fixed3 {
    int x, y, z;
} fixed3;

/* A new vertex lies `weight` / CUT_WEIGHT_ONE of the way between two vertices of lower index. */
struct cut_vertex_parents {
    int from, to, weight;
};

/* How vertices and elements are assigned to the sides of the plane. */
enum cut_rule {
    RULE_SPLIT,      /* snap the vertices close to the plane, and subdivide the other cut edges */
    RULE_REMOVE,     /* snap nothing, and delete the elements that the disc overlaps */
    RULE_NEARER_END, /* snap the nearer end of each cut edge, and subdivide nothing */
    RULE_CENTROID,   /* by each element's centroid: rougher, but it always separates a ring with
                        centroids on both sides */
    /* The stages of a blade's pass: */
    RULE_SWEEP, /* subdivide the elements that the edge has reached, along the wound */
    RULE_TRIM,  /* subdivide the wound's faces where they leave the blade's path */
    RULE_OPEN   /* subdivide nothing, and separate the swept faces */
};

/* Where the swept surface goes on past a ribbon's border. */
enum ribbon_joint { JOINT_AT_START = 1, JOINT_AT_END = 2, JOINT_BEHIND = 4 };

/* The surface that one segment of a blade's edge has swept; see ribbon.h. */
struct sweep_ribbon {
    fixed3 start, side;   /* the segment as it is now */
    fixed3 travel[2];     /* of its ends */
    fixed3 normal;        /* of length CUT_WEIGHT_ONE */
    fixed3 ahead, behind; /* how it is expected to go on, and to have come */
    fixed3 low, high;     /* its box */
    int joints;
    int width, margins[2]; /* across its travel: its own, and the swept surface's beyond each end */
};

enum sweep_mark_flag {
    MARK_MEASURED = 1,
    MARK_SWEPT = 2, /* the edge has passed over it, at whatever height */
    MARK_ON_WOUND = 4,
    MARK_UPPER_LIP = 8,
    MARK_LOWER_LIP = 16,
    MARK_PARTED = 32, /* this stroke duplicated it */
    MARK_KEPT = 63,   /* those that outlast a pass */
    MARK_CORE = 64    /* the rings of all its neighbours are in the patch */
};

/* What a vertex remembers of a blade's stroke; see sweep_sides.cl. All zeros is nothing. */
struct sweep_mark {
    int distance, height; /* at the closest approach */
    int flags;
};

struct sweep_vertex {
    fixed3 place, moved; /* now, and since the last pass */
    struct sweep_mark mark;
    int outside; /* as `least_piece`: what hangs on it outside the patch */
    int side;
    int opens;     /* not 0 if the wound opens here in this pass */
    fixed3 beside; /* from the blade's path, along the wound; see sweep_find_overshoot */
};

/* Lengths are in units of 1 / `scale` m. */
struct cut_job {
    long centre[3];
    int axes[3][3]; /* two in the disc's plane, and its normal */
    int radius;
    int previous_centre[2]; /* in the plane: where a moving disc last cut; zeros if it has not */
    int cell;               /* the body's typical edge before any cut */
    float scale;            /* a power of two, so that every device rounds alike */
    int rule;
    int vertices, elements;
    int corners; /* of an element */
    /* For blades: */
    int ribbons;
    int first_vertex; /* to measure */
    int extension;    /* the longer of the ribbons' `ahead` and `behind` */
    int least_depth;  /* of a trimmed face */
    int least_trim;   /* the weight that this round of trimming keeps from an opening vertex */
    int least_piece;  /* the volume or area of one that may come loose, in cells / CUT_WEIGHT_ONE */
    /* For tears: */
    float dt;           /* s: projection's last substep; 0 after an implicit step */
    int first_membrane; /* of the object in `membrane_excess`, or -1 where that is empty */
    int tet_kind;       /* an element_kind */
    int has_stars;      /* not 0 if `cut_star_stress` is filled */
};

/* The entries of `cut_counters`. The first three are the totals of the prefix sums, which lie in
 * `cut_offset` in this order. */
enum cut_counter {
    CUT_COUNT_EDGES,   /* cut edges, counted at their lower vertex */
    CUT_COUNT_PIECES,  /* of each element */
    CUT_COUNT_COPIES,  /* of each node */
    CUT_ANY_OVERLAP,   /* not 0 if the disc overlaps any element's box, or a blade reaches one */
    CUT_COUNT_CHANGES, /* changes of side, by the passes that repeat until there are none */
    CUT_COUNT_TEARS,
    CUT_COUNTERS
};

enum cut_scan_pass { SCAN_SUM_CHUNKS, SCAN_ACROSS_CHUNKS, SCAN_WITHIN_CHUNKS, SCAN_PASSES };

enum cut_material_field {
    CUT_LIMIT = 0, /* the stress or tension at which it tears; 0 for never */
    /* A tetrahedron's: */
    CUT_VOLUME = 1, /* m³, at rest */
    CUT_TET = 2,    /* each tet_field */
    /* A triangle's: */
    CUT_MODULI = 1,  /* N/m: warp, weft and shear */
    CUT_WEIGHTS = 4, /* as from MEMBRANE_U1 to MEMBRANE_V2 */
    CUT_SLACK = 8,   /* as in `membrane_slack` */
    CUT_CURVE = 11,  /* each curve_field */
    CUT_MATERIAL_FIELDS = 17
};

enum cut_tear_field {
    TEAR_RATIO = 0, /* stress over the limit */
    TEAR_RADIUS = 1,
    TEAR_CENTRE = 2,
    TEAR_NORMAL = 5,
    CUT_TEAR_FIELDS = 8
};

#endif
