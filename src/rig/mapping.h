/* Embeds points, such as a render mesh's vertices, in a coarse simulated mesh that then deforms
 * them. */
#ifndef TL_RIG_MAPPING_H
#define TL_RIG_MAPPING_H

#include "base/affine.h"
#include "mesh/surface/surface.h"

#include <tulle/mapping.h>

/* The closest point of the coarse mesh, in barycentric coordinates. */
struct embedding {
    int corners[3];
    float weights[3];
};

/* The coarse mesh, the points and the normals outlive it. */
struct mapping {
    struct raw_mesh coarse;
    const double *points, *normals; /* at rest; the normals may be NULL */
    size_t count;

    int *lowest; /* for each coarse vertex: the one that it is welded to, or itself */
    struct embedding *embeddings;
    struct affine
        *gradients; /* scratch: the deformation gradients at each coarse vertex, weighted by area */
    double *areas;
};

/* The caller fills `coarse`, `points`, `normals` and `count`. */
tulle_status tl_mapping_bind(struct mapping *mapping, struct pool *pool, tulle_error *error);
void tl_mapping_apply(const struct mapping *mapping, const double *positions, double *points,
                      double *normals);
/* At rest: from the closest point of the coarse mesh to a point. */
v3 tl_mapping_offset(const struct mapping *mapping, size_t point);
/* The coarse vertex that moves a point most. */
uint32_t tl_mapping_nearest(const struct mapping *mapping, size_t point);

#endif
