/* What a DXF draws: paths, points and text on numbered layers, in blocks. */
#ifndef TL_IO_DXF_DRAWING_H
#define TL_IO_DXF_DRAWING_H

#include "io/dxf/groups.h"
#include "io/dxf/path.h"

/* The layers of ASTM D6673, of which AAMA 292 has those below 80. */
enum {
    DXF_BOUNDARY = 1,
    DXF_TURN_POINTS = 2,
    DXF_CURVE_POINTS = 3,
    DXF_NOTCHES = 4,
    DXF_MIRROR_LINE = 6,
    DXF_GRAIN_LINE = 7,
    DXF_INNER_LINES = 8,
    DXF_CUT_OUTS = 11,
    DXF_SEAM_LINE = 14,
    DXF_FIRST_SHAPED_NOTCH = 80,
    DXF_LAST_SHAPED_NOTCH = 83
};

static inline bool is_notch_layer(int layer)
{
    return layer == DXF_NOTCHES ||
           (layer >= DXF_FIRST_SHAPED_NOTCH && layer <= DXF_LAST_SHAPED_NOTCH);
}

/* A POINT, or a text. */
struct dxf_mark {
    int layer;
    v3 at;
    const char *text; /* NULL for a point */
    /* The last path before it in the file, but for notches and validation curves; or NULL. */
    const struct dxf_path *after;
    struct dxf_mark *next;
};

struct dxf_block {
    const char *name;
    struct dxf_path *paths;
    struct dxf_mark *marks;
    struct dxf_block *next;
};

/* Lengths are in metres. */
struct dxf_drawing {
    struct dxf_block *blocks;
    struct dxf_block loose; /* what is in no block */
};

/* `unit` is in metres, or 0 to take the file's. */
tulle_status tl_read_dxf_drawing(const char *path, double unit, struct pool *pool,
                                 struct dxf_drawing *drawing, tulle_error *error);

/* What follows "KEY:" in a text, whatever the key's case; NULL for any other text. */
const char *tl_dxf_value(const char *text, const char *key);

/* entities.c */

/* The groups from one with code 0 up to the next. */
struct dxf_entity {
    const struct dxf_group *groups;
    const char *path;
    struct pool *pool;
    v3 scale; /* m for a unit of x and of y */
    tulle_error *error;
};

bool tl_dxf_is(const struct dxf_group *entity, const char *type);
const struct dxf_group *tl_dxf_next(const struct dxf_group *entity);
/* The first value with that code, or "". */
const char *tl_dxf_text(const struct dxf_group *entity, int code);
/* Likewise, or `absent`. */
double tl_dxf_number(const struct dxf_group *entity, int code, double absent);
v3 tl_dxf_point(const struct dxf_entity *entity, int code);

/* Leaves the path empty for an entity that is no line or curve. */
tulle_status tl_dxf_trace(const struct dxf_entity *entity, struct dxf_path *path);

#endif
