/* Selections of vertices for scenes, whose indices are those of the meshes as they were loaded. */
#ifndef TL_WORLD_CUTTING_DESCENDANTS_H
#define TL_WORLD_CUTTING_DESCENDANTS_H

#include "base/pool.h"

#include <tulle/contact.h>

/* Adds each vertex that cuts have made between two of a part's own, or as a copy of one. */
tulle_status tl_add_descendants(const tulle_world *world, struct pool *pool, tulle_part *part,
                                tulle_error *error);

#endif
