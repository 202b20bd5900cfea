/* A cloth's `subdivide` and `solidify`: a render mesh that is made from the cloth as it stands,
 * cuts and all. */
#ifndef TL_SCENE_OBJECTS_FINISH_H
#define TL_SCENE_OBJECTS_FINISH_H

#include "mesh/subdivision/smooth_surface.h"
#include "scene/objects/appearance.h"

struct finish {
    bool is_solid;
    double thickness; /* m; 0 takes the cloth's own */

    /* For the cloth's revision. The surface has the front's vertices and triangles, and if it is
     * solid then the back's, and then the rims' triangles. */
    struct pool pool;
    struct smooth_surface smooth;
    tulle_surface surface;
    struct appearance appearance;
    tulle_appearance shown; /* without its `materials` until it is asked for */
    double *positions, *normals;
};

/* Brings the surface to the current frame. Unless `velocities` is NULL, it gets 3 numbers a vertex,
 * from the pool. */
tulle_status tl_shape_finish(tulle_world *world, const struct object_spec *cloth, struct pool *pool,
                             double **velocities, tulle_error *error);

/* Only brings its triangles and their appearance up to date. */
tulle_status tl_update_finish(tulle_world *world, const struct object_spec *cloth,
                              tulle_error *error);

#endif
