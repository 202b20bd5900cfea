/* The pattern pieces of a DXF in the layout of AAMA 292 and ASTM D6673. */
#ifndef TL_IO_DXF_PIECES_H
#define TL_IO_DXF_PIECES_H

#include "io/dxf/drawing.h"

/* One piece in one size. */
struct dxf_piece {
    const char *name, *size; /* the size may be "" */
    int quantities[2];       /* to cut as drawn, and mirrored; at least one in all */
    struct dxf_block block;
    struct dxf_piece *next;
};

struct dxf_style {
    struct dxf_piece *pieces; /* in the file's order, all in one size, and no two of one name */
    const char *size;
    const char *sizes; /* all that the file has, split by commas */
};

/* `size` is NULL for the sample size. `unit` is in metres, or 0 to take the file's. */
tulle_status tl_read_dxf_style(const char *path, const char *size, double unit, struct pool *pool,
                               struct dxf_style *style, tulle_error *error);

/* A whole piece as it is sewn, in metres. It is turned by quarters until its grain line points most
 * nearly along y, and the middle of its bounds is at the origin. */
struct dxf_shape {
    struct dxf_path outline; /* the seam line, or else the cut line; it starts at a corner */
    bool *is_corner;         /* for each of its points; at least two are */
    struct dxf_path notches; /* points on the outline */
    struct dxf_path *lines;  /* within the outline */
    struct dxf_path *holes;  /* closed */
    double grain;            /* degrees from y to the grain line, anticlockwise */
};

/* `path` is for messages. */
tulle_status tl_dxf_shape(const char *path, const struct dxf_piece *piece, struct pool *pool,
                          struct dxf_shape *shape, tulle_error *error);

/* The parts of those two. */

/* grading.c: gives a size the points that only the sample size has, each at its like place. */
void tl_carry_points(struct pool *pool, const struct dxf_block *sample, struct dxf_block *size);

/* seam_line.c: the closed line to sew on, which is `cut` where the piece has no other. Those of
 * `seams` that take no part in it are appended to `lines`. */
struct dxf_path tl_seam_line(struct pool *pool, const struct dxf_path *cut,
                             const struct dxf_path *seams, struct dxf_path **lines);

/* unfolding.c */

bool tl_is_on_line(v3 point, const v3 line[2]);
/* Whether the closed path lies on one side of the line, and along it in part. */
bool tl_is_half(const struct dxf_path *path, const v3 mirror[2]);
/* The whole of such a half. What is cut into it from the line is appended to `cut_outs`. */
struct dxf_path tl_unfold(struct pool *pool, const struct dxf_path *half, const v3 mirror[2],
                          struct dxf_path **cut_outs);
/* The paths and their images, joined where they meet on the line. */
struct dxf_path *tl_mirror_paths(struct pool *pool, const struct dxf_path *paths,
                                 const v3 mirror[2]);

#endif
