/* Carries an appearance over to other triangles, and out to the public API. Each call allocates
 * from the pool, and is false where memory ran out. */
#ifndef TL_IO_APPEARANCE_TRIANGLES_H
#define TL_IO_APPEARANCE_TRIANGLES_H

#include "io/polygons.h"

#include <tulle/appearance.h>

/* For the triangles that the faces are cut into, face after face, with their corners in any order.
 */
bool tl_appearance_of_triangles(const struct polygons *mesh, const uint32_t *triangles,
                                struct pool *pool, struct appearance *made);

/* Where a triangle lies in one of another mesh. */
struct origin {
    uint32_t triangle;
    float weights[3][3]; /* of each corner: barycentric, there */
};

/* `source` is of triangles. The result always has its `face_materials`. */
bool tl_appearance_at(const struct appearance *source, const struct origin *origins, size_t count,
                      struct pool *pool, struct appearance *made);

/* `source` is of `count` triangles, whose first `uvs` are 6 each, or NULL. */
bool tl_show_appearance(const struct appearance *source, const double *uvs, size_t count,
                        struct pool *pool, tulle_appearance *shown);

#endif
