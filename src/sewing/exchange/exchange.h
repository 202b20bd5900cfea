/* Patterns in other programs' formats. */
#ifndef TL_SEWING_EXCHANGE_H
#define TL_SEWING_EXCHANGE_H

#include "base/files/disk.h"
#include "io/dxf/pieces.h"
#include "io/stream/node.h"
#include "io/stream/sink.h"
#include "sewing/pattern.h"

#include <tulle/pattern_exchange.h>

/* dxf_pattern.c */

/* The path, size and units that a pattern file's `pieces` gives. */
tulle_status tl_read_pieces(const struct node *node, tulle_dxf_def *def);

/* Reads a pattern file, or a DXF as the pattern file that names it and no more. A file with
 * `pieces` is given its panels' shapes, so that it reads as any other. The caller releases `*json`,
 * even if this fails. `dxf` may be NULL. */
tulle_status tl_read_pattern_json(const struct document *document, const tulle_dxf_def *dxf,
                                  json_t **json);

/* garmentcode.c: tl_read_garmentcode, with that `dxf`. */
tulle_status tl_read_pattern_file(const char *path, const tulle_dxf_def *dxf, double scale,
                                  v3 shift, tulle_pattern **pattern, tulle_error *error);

/* dxf_panel.c */

/* Gives the panel's node the keys of the shape that it lacks. `scale` is units in a metre, and its
 * x is negative for a mirrored copy. */
tulle_status tl_fill_panel(const struct node *panel, const struct dxf_shape *shape, v3 scale);

/* layout.c */

/* Puts boxes in rows. Each offset moves its box to its place. Returns the size of all. */
v3 tl_lay_out_boxes(const struct box *boxes, size_t count, v3 *offsets);

/* A pattern as it is drawn. */
struct sheet {
    const tulle_pattern *pattern;
    const char *name;
    struct box *boxes; /* of each panel, in its own plane */
    v3 *offsets;
    v3 extent;
    struct pool pool;
};

/* The points of an edge that keep it within 0.02 mm, from its start up to but without its end. */
void tl_thin_edge(struct pool *pool, const struct polyline *edge, struct dxf_path *path);
/* The same for each of a line's edges, and then the last point of one that is open. */
struct dxf_path tl_thin_line(struct pool *pool, const struct panel *panel, const struct line *line);
/* The ends of a panel's grain line, which lies along the fabric's v. */
void tl_grain_line(const struct sheet *sheet, size_t panel, v3 ends[2]);
/* The unit vector that points into the panel, from the place on its outline nearest to `point`. */
v3 tl_inward(const struct panel *panel, v3 point);

/* dxf_writer.c and svg_writer.c. Where memory runs out, the sheet's pool has failed. */

void tl_write_dxf(struct sheet *sheet, struct sink *sink);
void tl_write_svg(struct sheet *sheet, struct sink *sink);

#endif
