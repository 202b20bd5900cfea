/* Reading a pattern file: GarmentCode's keys in garmentcode.c, and tulle's own in
 * construction_keys.c. */
#ifndef TL_SEWING_PATTERN_FILE_H
#define TL_SEWING_PATTERN_FILE_H

#include "io/stream/node.h"
#include "sewing/pattern.h"

struct reading {
    tulle_pattern *pattern;
    double unit; /* m */
    v3 shift;
    int absolute_controls;
};

/* garmentcode.c */

/* The points and curves of a node's `vertices` and `edges`, which form a loop if it is closed. */
tulle_status tl_read_edges(const struct reading *reading, const struct node *node,
                           tulle_line_def *def);

/* construction_keys.c */

/* [x, y], in units of `unit` m. */
tulle_status tl_read_flat_point(const struct node *node, double unit, double *point);
/* A list of them. An absent one is empty. */
tulle_status tl_read_flat_points(const struct node *list, double unit, size_t *count,
                                 const double **points);
/* The node's `panel`, by name. */
tulle_status tl_read_panel_name(const tulle_pattern *pattern, const struct node *node,
                                uint32_t *panel);
/* A line of the panel, by name. */
tulle_status tl_read_line_name(const struct panel *panel, const struct node *name,
                               const struct line **line);
/* The edges that a node names by `panel` with `edge`, `edges` or `line`, or a list of such. */
tulle_status tl_read_side(const tulle_pattern *pattern, const struct node *node,
                          tulle_seam_side *side);

/* A panel's `grain`, `curl_radius`, `notches`, `interfacing` and `inside`. */
tulle_status tl_read_panel_options(const struct reading *reading, const struct node *node,
                                   tulle_panel_def *def);
/* The `lines` and `holes` of the panel that was added last. */
tulle_status tl_read_lines(const struct reading *reading, const struct node *node);
/* The pattern's `stitches`, `zips`, `elastics` and `buttons`. */
tulle_status tl_read_joins(const struct reading *reading, const struct node *node);

#endif
