/* A copy of the pattern that is shown, with its panels laid out side by side. Lengths are in
 * metres, as in the pattern's file and before the scene scales it. */
#ifndef VIEWER_FLAT_PATTERN_H
#define VIEWER_FLAT_PATTERN_H

#include "viewer/live/frame.h"
#include "viewer/live/session.h"

/* An edge of an outline, or a whole line. */
struct flat_edge {
    struct edge_choice choice;
    const char *name;
    tulle_line_kind kind; /* of a line */
    int seam;             /* or -1 */
    v3 *points;
    size_t count;
    double length;
    v3 middle, inward; /* the second is a unit vector */
};

struct flat_panel {
    const char *name;
    struct placement placement;
    struct box box;
    v3 *notches;
    size_t notch_count;
};

struct flat_triangle {
    v3 corners[3];
    size_t panel;
    float values[3]; /* as a figure's corners have them */
};

struct flat_pattern {
    size_t garment; /* its object */
    double scale;   /* of that object */
    v3 shift;       /* likewise */
    v3 extent;
    struct flat_panel *panels;
    struct flat_edge *edges;
    struct flat_triangle *triangles;
    size_t panel_count, edge_count, triangle_count;
    bool is_mapped;
};

/* It goes in the frame's pool, and takes the frame's map. Where memory runs out, that pool has
 * failed. */
void flat_pattern_capture(struct flat_pattern *flat, const struct session *session,
                          struct frame *frame);

#endif
