/* Meshing each panel, so that the mesh follows its lines and the sides of each seam agree. */
#ifndef TL_PIECES_H
#define TL_PIECES_H

#include "sewing/seam_layout.h"

struct meshed_edge {
    int count;         /* of points; 0 for a mark's edge */
    double *shares;    /* of its length, at each */
    int *points;       /* of the panel's mesh */
    int first_of_seam; /* how many of its seam's points come before it */
};

struct meshed_panel {
    struct flat_mesh mesh;
    struct meshed_edge *edges;
};

static inline struct meshed_edge *meshed_edge_of(const struct meshed_panel *meshed_panels,
                                                 tulle_pattern_edge edge)
{
    return &meshed_panels[edge.panel].edges[edge.edge];
}

/* Which of an edge's points is its `step`th in the seam's direction. */
static inline int index_along(const struct laid_edge *laid, const struct meshed_edge *edge,
                              int step)
{
    return laid->edge.direction == TULLE_EDGE_BACKWARD ? edge->count - 1 - step : step;
}

struct panel_mesher {
    struct pool *pool;
    const tulle_pattern *pattern;
    const struct panel_orientation *orientation;
    double edge_length;
    struct meshed_panel *meshed_panels; /* one for each of the pattern's panels, to be filled */
    tulle_error *error;
};

tulle_status tl_mesh_panels(const struct panel_mesher *mesher);

/* folding.c: the mesh's points, with the panel folded but not yet placed. NULL where memory ran
 * out. */
const v3 *tl_fold_panel(struct pool *pool, const struct panel *panel,
                        const struct meshed_panel *meshed, bool face_down);

#endif
