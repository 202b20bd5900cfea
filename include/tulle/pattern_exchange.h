/* Patterns to and from other programs: DXF in the layout of AAMA 292 and ASTM D6673, and SVG.
 * tulle_pattern_read takes a DXF too, in its sample size. */
#ifndef TULLE_PATTERN_EXCHANGE_H
#define TULLE_PATTERN_EXCHANGE_H

#include <tulle/pattern.h>

typedef struct tulle_dxf_def {
    size_t size;             /* set by tulle_default_dxf_def */
    const char *path;        /* of the DXF */
    const char *graded_size; /* one of the file's sizes, or NULL for its sample size */
    const char *units;       /* "mm", "cm", "m" or "in", or NULL for those that the file gives */
} tulle_dxf_def;

TULLE_API void tulle_init_dxf_def(tulle_dxf_def *def, size_t size);

static inline tulle_dxf_def tulle_default_dxf_def(void)
{
    tulle_dxf_def def;
    tulle_init_dxf_def(&def, sizeof def);
    return def;
}

/* A panel for each copy of each piece, side by side in the plane z = 0, and no seams. */
TULLE_API tulle_status tulle_dxf_read(const tulle_dxf_def *def, tulle_pattern **pattern,
                                      tulle_error *error);

/* The size that `def` gives, and all that the file has, split by commas. Each text has `room`
 * bytes, and is cut short to fit them. Both are empty for a file that names no sizes. */
TULLE_API tulle_status tulle_dxf_get_sizes(const tulle_dxf_def *def, char *chosen, char *all,
                                           size_t room, tulle_error *error);

/* Writes a pattern file that names the DXF and those panels, for seams and placements to be added
 * to. */
TULLE_API tulle_status tulle_dxf_write_pattern(const tulle_dxf_def *def, const char *path,
                                               tulle_error *error);

/* Writes the flat panels at their true size, as DXF or SVG by the path's ending. */
TULLE_API tulle_status tulle_pattern_write(const tulle_pattern *pattern, const char *path,
                                           tulle_error *error);

/* Where those files put the panels: in rows, from the top left down to the origin. `offsets` gets
 * x and y (m) of each panel's origin, and `extent` the width and height of all. */
TULLE_API tulle_status tulle_pattern_lay_out(const tulle_pattern *pattern, double *offsets,
                                             double extent[2], tulle_error *error);

#endif
