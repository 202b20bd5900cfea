/* What there is to see of a scene that has not loaded because of its sewing. */
#ifndef VIEWER_SEWING_H
#define VIEWER_SEWING_H

#include "base/pool.h"

#include <tulle/sewing.h>

enum sewing_state {
    SEWING_DONE,
    SEWING_UNDER_WAY,
    SEWING_HELD,       /* at the panels as they are placed, while the user arranges them */
    SEWING_LEFT_OPEN,  /* the scene was refused for a seam */
    SEWING_INTERRUPTED /* by a command that would load the scene again */
};

/* A garment's triangles in their panels. */
struct panel_triangles {
    size_t panel_count;
    size_t *ends;   /* the triangle after each panel's last */
    double *places; /* m, x and y of each corner */
};

/* Where memory runs out, the pool has failed. */
void panel_triangles_copy(struct panel_triangles *mesh, const tulle_garment *garment,
                          struct pool *pool);

/* A copy of the latest frame of sewing. All zeros is none. */
struct sewing {
    struct pool pool;
    enum sewing_state state;
    tulle_sewing_frame frame;    /* without its garment */
    struct panel_triangles mesh; /* it has no panels for a cloth without a pattern */
    bool is_shown;               /* the cloth is the one whose pattern is shown */
    tulle_error refusal;         /* under SEWING_LEFT_OPEN */
};

/* `shown` is the cloth's pattern if that is the one shown, whose numbers the seams then take; or
 * NULL. False where memory ran out. */
bool sewing_copy(struct sewing *sewing, const tulle_sewing_frame *frame,
                 const tulle_pattern *shown);

/* The first seam that has one of `count` of a panel's edges, or -1. */
int seam_of(const tulle_pattern *pattern, size_t panel, size_t first, size_t count);

#endif
