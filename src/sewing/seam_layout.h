/* Where each edge of a seam lies along it, and which way it runs. */
#ifndef TL_SEWING_SEAM_LAYOUT_H
#define TL_SEWING_SEAM_LAYOUT_H

#include "sewing/pattern.h"

struct laid_edge {
    tulle_pattern_edge edge; /* FORWARD or BACKWARD along the seam */
    double from, to;         /* shares of the side's length */
};

/* Its edges are in order from the seam's start. */
struct laid_side {
    int count;
    struct laid_edge *edges;
    double length; /* m */
};

struct panel_orientation {
    bool *face_down;          /* for each panel: its front is on the side of -z */
    struct laid_side **sides; /* for each seam */
};

/* The share of an edge's own length at a share of its side. */
static inline double share_of_edge(const struct laid_edge *laid, double along)
{
    double share = (along - laid->from) / (laid->to - laid->from);
    return laid->edge.direction == TULLE_EDGE_BACKWARD ? 1 - share : share;
}

/* Whether it joins just two edges of outlines, whose direction follows from their panels' fronts.
 */
bool tl_is_plain_seam(const tulle_pattern *pattern, const tulle_seam_def *seam);

/* What the seam leaves open is decided by the panels' placement. NULL where memory ran out. */
struct laid_side *tl_lay_out_seam(struct pool *pool, const tulle_pattern *pattern,
                                  const tulle_seam_def *seam);

/* panel_orientation.c. False where memory ran out. */
bool tl_orient_panels(struct pool *pool, const tulle_pattern *pattern,
                      struct panel_orientation *orientation);

#endif
