/* Sewing patterns: flat panels, and the seams that join their edges. Calls copy what they are
 * given. <tulle/garment.h> makes cloth of a pattern. */
#ifndef TULLE_PATTERN_H
#define TULLE_PATTERN_H

#include <tulle/status.h>

typedef struct tulle_pattern tulle_pattern;

TULLE_API tulle_status tulle_pattern_create(tulle_pattern **pattern, tulle_error *error);
/* From a GarmentCode specification, or a DXF. Panels and seams keep the file's order. */
TULLE_API tulle_status tulle_pattern_read(const char *path, tulle_pattern **pattern,
                                          tulle_error *error);
TULLE_API void tulle_pattern_destroy(tulle_pattern *pattern);

typedef enum tulle_curve_kind {
    TULLE_CURVE_STRAIGHT = 0,
    TULLE_CURVE_QUADRATIC = 1, /* a Bézier curve with one control point */
    TULLE_CURVE_CUBIC = 2,     /* with two */
    TULLE_CURVE_CIRCULAR = 3   /* the arc that passes through the first control point */
} tulle_curve_kind;

typedef struct tulle_curve {
    tulle_curve_kind kind;
    double controls[2][2]; /* m: x and y in the panel */
} tulle_curve;

/* Edge k runs from corner k to the next, and the last one back to the first. A dart is a notch of
 * two edges that are sewn to each other. */
typedef struct tulle_panel_def {
    size_t size;      /* set by tulle_default_panel_def */
    const char *name; /* 1 to 200 bytes, without control characters */

    size_t point_count;
    const double *points; /* m: x and y of each */

    /* An outline: the points are its corners, unless `corners` lists some of them, rising from 0.
     * An edge then runs through all the points from one corner to the next. */
    const tulle_curve *curves; /* from each point to the next, or NULL for straight lines */

    /* Or a mesh of the points, which is kept. Its corners are points on its border, listed in the
     * direction in which its triangles wind. */
    size_t triangle_count;
    const uint32_t *triangles; /* 3 a triangle */
    size_t corner_count;
    const uint32_t *corners;

    double grain; /* degrees by which the fabric's u and v are turned from x and y, anticlockwise */

    /* Its placement before sewing. It lies at z = 0, and is curled, rotated about the origin by X,
     * then Y, then Z, and translated. */
    double curl;         /* 1/m: wraps it round an axis along y, at x = 0 and z = -1 / curl */
    double rotate[3];    /* degrees */
    double translate[3]; /* m */

    size_t notch_count;
    const double *notches; /* m: x and y of each. They are marks, and do not change the mesh. */
    double interfacing;    /* times the fabric's bending stiffness; 1 by default */
    /* A patch lies on the panel to whose lines it is sewn: on its front, or, if this is not 0, on
     * its back. */
    int inside;
    int unused; /* in place of padding */
} tulle_panel_def;

TULLE_API void tulle_init_panel_def(tulle_panel_def *def, size_t size);

static inline tulle_panel_def tulle_default_panel_def(void)
{
    tulle_panel_def def;
    tulle_init_panel_def(&def, sizeof def);
    return def;
}

/* Panels count from 0 in the order of these calls. */
TULLE_API tulle_status tulle_pattern_add_panel(tulle_pattern *pattern, const tulle_panel_def *def,
                                               tulle_error *error);

typedef enum tulle_line_kind {
    TULLE_LINE_INNER = 0, /* the mesh follows it */
    TULLE_LINE_HOLE = 1,  /* a closed line whose inside is cut out */
    TULLE_LINE_MARK = 2   /* only drawn: it may lie anywhere, and takes no seam and no fold */
} tulle_line_kind;

/* A line in a panel that has an outline. It may end on the outline, and meet or cross other lines.
 * Its edge k runs from point k to the next. A panel's edges are numbered through its outline, and
 * then through each of its lines, so that whatever takes an edge takes a line's too. */
typedef struct tulle_line_def {
    size_t size;      /* set by tulle_default_line_def */
    const char *name; /* as a panel's; no two lines of a panel share one */
    tulle_line_kind kind;
    int closed; /* not 0: a last edge leads back to the first point. A hole is always closed. */
    size_t point_count;
    const double *points;      /* m: x and y of each */
    const tulle_curve *curves; /* one an edge, or NULL for straight edges */

    /* Degrees at rest, within ±180: 0 is no fold, and positive folds toward the front. A panel is
     * placed folded along each fold that divides it. */
    double fold;
    double fold_strength; /* times the bending stiffness across the fold; 10 by default */
    double interfacing;   /* times the bending stiffness within a closed line; 1 by default */
} tulle_line_def;

TULLE_API void tulle_init_line_def(tulle_line_def *def, size_t size);

static inline tulle_line_def tulle_default_line_def(void)
{
    tulle_line_def def;
    tulle_init_line_def(&def, sizeof def);
    return def;
}

/* A panel's lines count from 0 in the order of these calls. */
TULLE_API tulle_status tulle_pattern_add_line(tulle_pattern *pattern, size_t panel,
                                              const tulle_line_def *def, tulle_error *error);

typedef enum tulle_edge_direction {
    TULLE_EDGE_AS_PLACED = 0, /* the way that joins it to its neighbours in the list */
    TULLE_EDGE_FORWARD = 1,
    TULLE_EDGE_BACKWARD = 2
} tulle_edge_direction;

typedef struct tulle_pattern_edge {
    uint32_t panel, edge;
    tulle_edge_direction direction; /* along a seam's side */
} tulle_pattern_edge;

/* Edges of any panels, in order along a seam. */
typedef struct tulle_seam_side {
    size_t edge_count;
    const tulle_pattern_edge *edges;
} tulle_seam_side;

typedef enum tulle_seam_direction {
    TULLE_SEAM_UNTWISTED = 0,    /* the way that leaves no twist, as the panels are placed */
    TULLE_SEAM_START_TO_END = 1, /* the first side's start meets each other side's end */
    TULLE_SEAM_START_TO_START = 2
} tulle_seam_direction;

/* An edge is in at most one seam. Longer sides are gathered evenly to the length of the shortest.
 */
typedef struct tulle_seam_def {
    size_t size; /* set by tulle_default_seam_def */
    uint32_t panels[2], edges[2];
    tulle_seam_direction direction;
    int unused; /* in place of padding, where a later field would not change the size */

    /* In place of `panels` and `edges`: two or more layers, of one or more edges each. */
    size_t side_count;
    const tulle_seam_side *sides;
    /* Times the fabric's bending stiffness, in a strip 1 cm wide along it; 1 by default. */
    double stiffening;

    /* A name makes it a zip of two sides, which is not welded, and which tulle_fasten opens. */
    const char *zip;
    double
        shut; /* the share of a zip that starts shut, from its first side's start; 1 by default */

    /* As a line's, across a seam of two borders. A panel that has no other seam starts folded. */
    double fold, fold_strength;
} tulle_seam_def;

TULLE_API void tulle_init_seam_def(tulle_seam_def *def, size_t size);

static inline tulle_seam_def tulle_default_seam_def(void)
{
    tulle_seam_def def;
    tulle_init_seam_def(&def, sizeof def);
    return def;
}

TULLE_API tulle_status tulle_pattern_add_seam(tulle_pattern *pattern, const tulle_seam_def *def,
                                              tulle_error *error);

/* A band along an edge, which gathers it. */
typedef struct tulle_elastic_def {
    size_t size; /* set by tulle_default_elastic_def */
    uint32_t panel, edge;
    double ratio;     /* the band's length at rest over the edge's, 0.2 to 1; 0.75 by default */
    double stiffness; /* N: its tension at twice its length; 20 by default */
} tulle_elastic_def;

TULLE_API void tulle_init_elastic_def(tulle_elastic_def *def, size_t size);

static inline tulle_elastic_def tulle_default_elastic_def(void)
{
    tulle_elastic_def def;
    tulle_init_elastic_def(&def, sizeof def);
    return def;
}

TULLE_API tulle_status tulle_pattern_add_elastic(tulle_pattern *pattern,
                                                 const tulle_elastic_def *def, tulle_error *error);

/* A place on the pattern, which is the same at every edge length. */
typedef struct tulle_place {
    size_t panel;
    double point[2]; /* m: x and y in the panel */
} tulle_place;

/* A row of buttons. Each holds a place of `over` on the front of its place of `under`. */
typedef struct tulle_buttons_def {
    size_t size;      /* set by tulle_default_buttons_def */
    const char *name; /* as a panel's; no two rows or zips share one */
    size_t count;
    const tulle_place *over, *under;
    double shut; /* the share of them that starts shut, from the first; 1 by default */
} tulle_buttons_def;

TULLE_API void tulle_init_buttons_def(tulle_buttons_def *def, size_t size);

static inline tulle_buttons_def tulle_default_buttons_def(void)
{
    tulle_buttons_def def;
    tulle_init_buttons_def(&def, sizeof def);
    return def;
}

TULLE_API tulle_status tulle_pattern_add_buttons(tulle_pattern *pattern,
                                                 const tulle_buttons_def *def, tulle_error *error);

/* Reading a pattern back. Each def is as it was added, and NULL past the last. It lasts until the
 * pattern is next changed. A seam always has its `sides`, and the first edges of its first two
 * sides in `panels` and `edges`. */
TULLE_API size_t tulle_pattern_panel_count(const tulle_pattern *pattern);
TULLE_API const tulle_panel_def *tulle_pattern_panel_at(const tulle_pattern *pattern, size_t index);
/* `first_edge`, which may be NULL, gets the number of the line's first edge in its panel. */
TULLE_API const tulle_line_def *tulle_pattern_line_at(const tulle_pattern *pattern, size_t panel,
                                                      size_t index, uint32_t *first_edge);
TULLE_API const tulle_seam_def *tulle_pattern_seam_at(const tulle_pattern *pattern, size_t index);
TULLE_API const tulle_elastic_def *tulle_pattern_elastic_at(const tulle_pattern *pattern,
                                                            size_t index);
TULLE_API const tulle_buttons_def *tulle_pattern_buttons_at(const tulle_pattern *pattern,
                                                            size_t index);
/* m in a unit of the file that it was read from, and otherwise 1. */
TULLE_API double tulle_pattern_unit(const tulle_pattern *pattern);

/* An edge as a polyline, with its curve traced: x, y and 0 of each of `*count` points (m). NULL
 * past the last edge. */
TULLE_API const double *tulle_pattern_edge_points(const tulle_pattern *pattern, size_t panel,
                                                  size_t edge, size_t *count);

/* Where a place lies in the world (m), with its panel placed but not folded. */
TULLE_API tulle_status tulle_pattern_position(const tulle_pattern *pattern,
                                              const tulle_place *place, double position[3],
                                              tulle_error *error);

/* Gives a panel another placement, as in tulle_panel_def. */
TULLE_API tulle_status tulle_pattern_move_panel(tulle_pattern *pattern, size_t panel, double curl,
                                                const double rotate[3], const double translate[3],
                                                tulle_error *error);

#endif
