/* Checks a caller's mesh, and views it as a raw_mesh. */
#ifndef TL_INTAKE_H
#define TL_INTAKE_H

#include "base/intake_rules.h"
#include "mesh/surface/surface.h"

#include <tulle/object.h>

static inline enum welding welding_of_cloth(void)
{
    return tl_reads_as_1_0() ? WELD_BORDERS : WELD_ALL;
}

/* The result points into the def. */
static inline struct raw_mesh raw_mesh_of(const tulle_object_def *def)
{
    return (struct raw_mesh){.vertex_count = (int)def->vertex_count,
                             .triangle_count = (int)def->triangle_count,
                             .positions = def->positions,
                             .triangles = def->triangles,
                             .uvs = def->uvs};
}

/* m: over the triangles' sides; 0 without any. */
double tl_mean_side(const struct raw_mesh *mesh);

/* As raw_mesh_of, after checking the def's mesh. */
tulle_status tl_take_mesh(const char *label, const tulle_object_def *def, struct raw_mesh *mesh,
                          tulle_error *error);

#endif
