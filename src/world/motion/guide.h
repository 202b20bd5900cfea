/* Guides, for a scene. It knows only the vertices that a cloth was added with. */
#ifndef TL_WORLD_MOTION_GUIDE_H
#define TL_WORLD_MOTION_GUIDE_H

#include <tulle/motion.h>

/* As tulle_guide, for the first `count` vertices. Those that stitching or cuts have appended since
 * are guided between their parents. */
tulle_status tl_guide_first_vertices(tulle_world *world, tulle_object cloth, const double *from,
                                     const double *to, size_t count, tulle_error *error);

#endif
