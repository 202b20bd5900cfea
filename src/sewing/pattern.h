/* A sewing pattern whose panels and seams have been checked. */
#ifndef TL_PATTERN_H
#define TL_PATTERN_H

#include "base/error.h"
#include "base/motion.h"
#include "sewing/polyline.h"

enum { MOST_PANELS = 1 << 12, MOST_PANEL_EDGES = 1 << 12, MOST_PANEL_POINTS = 1 << 21 };
enum { MOST_FASTENERS = 1 << 12 };

/* Triangles in a panel's plane. */
struct flat_mesh {
    int point_count, triangle_count;
    v3 *points;
    int *corners; /* 3 a triangle, anticlockwise */
};

/* m. A line that ends this near another edge ends on it. */
#define LINE_TOLERANCE 1e-3

struct line {
    tulle_line_def def;
    const char *label; /* panel "front", line "pocket" */
    int first_edge, edge_count;
};

struct panel {
    tulle_panel_def def;
    const char *name, *label; /* the label begins each message about it: panel "yoke" */
    /* The outline's edges, and then those of the lines up to `all_edge_count`. */
    int edge_count, all_edge_count, edge_room;
    struct polyline *edges;
    int *seam_of; /* for each edge, or -1 */
    struct line *lines;
    size_t line_count, line_room;

    /* Of one that came as a mesh. */
    struct flat_mesh mesh;
    int **edge_points; /* for each point of each edge: the mesh's */

    double area; /* m²; negative where it was given clockwise */
    v3 centre;
    double grain, curl; /* radians, 1/m */
    struct affine placement;
};

/* The pool holds all of it, this struct too. */
struct tulle_pattern {
    struct pool pool;
    struct panel *panels;
    tulle_seam_def *seams;
    tulle_elastic_def *elastics;
    tulle_buttons_def *buttons;
    size_t panel_count, panel_room, seam_count, seam_room;
    size_t elastic_count, elastic_room, buttons_count, buttons_room;
    double unit;             /* m */
    const char *pieces_path; /* the DXF that its file names, or NULL */
};

static inline const struct polyline *seam_edge(const tulle_pattern *pattern,
                                               const tulle_seam_def *seam, int side)
{
    return &pattern->panels[seam->panels[side]].edges[seam->edges[side]];
}

static inline const struct polyline *polyline_of(const tulle_pattern *pattern,
                                                 tulle_pattern_edge edge)
{
    return &pattern->panels[edge.panel].edges[edge.edge];
}

/* NULL for an edge of the outline. */
static inline const struct line *line_of(const struct panel *panel, int edge)
{
    for (size_t i = panel->line_count; i-- > 0;)
        if (edge >= panel->lines[i].first_edge)
            return &panel->lines[i];
    return NULL;
}

static inline tulle_line_kind kind_of_edge(const struct panel *panel, int edge)
{
    const struct line *line = line_of(panel, edge);
    return line ? line->def.kind : TULLE_LINE_HOLE;
}

static inline bool is_meshed(const struct panel *panel, int edge)
{
    return kind_of_edge(panel, edge) != TULLE_LINE_MARK;
}

/* Whether the cloth ends there: at the outline, or at a hole. */
static inline bool is_border(const struct panel *panel, int edge)
{
    return kind_of_edge(panel, edge) == TULLE_LINE_HOLE;
}

static inline bool has_fold(const struct panel *panel)
{
    bool found = false;
    for (size_t i = 0; i < panel->line_count; i++)
        found |= panel->lines[i].def.fold != 0;
    return found;
}

/* An edge's name in a message: panel "front", edge 2; or panel "front", line "pocket", edge 0. */
struct edge_label {
    char text[480];
};

struct edge_label tl_edge_label(const struct panel *panel, int edge);

/* A copy in the pool; NULL for NULL, and where memory ran out. */
void *tl_pattern_copy(struct pool *pool, const void *items, size_t count, size_t size);
/* The list, or a longer copy of it, with room for one more than `count`. NULL where memory ran out.
 */
void *tl_pattern_grow(struct pool *pool, void *items, size_t count, size_t *room, size_t size);
/* `owner` says what has the name, for the message. */
tulle_status tl_check_pattern_name(const char *owner, const char *name, tulle_error *error);
tulle_status tl_check_flat_points(const char *label, const char *what, const double *points,
                                  size_t count, tulle_error *error);
tulle_status tl_check_panel(const tulle_pattern *pattern, const char *owner, size_t panel,
                            tulle_error *error);
/* Checks and traces the edges between points, of which the last leads back to the first if there
 * are as many edges as points. */
tulle_status tl_trace_edges(struct pool *pool, const char *label, const tulle_line_def *def,
                            int edge_count, struct polyline *edges, tulle_error *error);
/* Whether a point is within the outline and in no hole, or within the tolerance of a border. */
bool tl_panel_holds(const struct panel *panel, v3 point);

#define MOST_STIFFENING 1e4
/* Degrees. A fold is placed this far open, so that its layers start apart. */
#define SHARPEST_PLACED_FOLD 162.0

/* A panel's point in world space, as placed before sewing. z is its height above the panel. */
v3 tl_panel_place(const struct panel *panel, v3 point);

/* These two give a labelled panel its edges, area and centre, from points that are checked. */
tulle_status tl_take_outline(struct pool *pool, const tulle_panel_def *def, struct panel *panel,
                             tulle_error *error);
tulle_status tl_take_flat_mesh(struct pool *pool, const tulle_panel_def *def, struct panel *panel,
                               tulle_error *error);

/* Scales the whole pattern about the world's origin, and then shifts it. */
tulle_status tl_read_garmentcode(const char *path, double scale, v3 shift, tulle_pattern **pattern,
                                 tulle_error *error);

#endif
