/* Keeps a surface that is displaced from a simulated cloth out of all else. */
#ifndef TL_SCENE_OBJECTS_CLEARANCE_H
#define TL_SCENE_OBJECTS_CLEARANCE_H

#include "mesh/subdivision/retraction.h"
#include "mesh/subdivision/smooth_surface.h"

#include <tulle/query.h>

struct surroundings {
    tulle_world *world;
    tulle_object cloth;
    tulle_query *query; /* of all objects */
};

/* Each of the finest vertices has an interval of heights along its normal: 2 numbers, the lower
 * first. This shifts it into the room that other surfaces leave there, and narrows it where that is
 * too little. Unless `allowed` is NULL, it has a height for each that always counts as free. */
tulle_status tl_keep_clear(const struct surroundings *around, const struct smooth_surface *surface,
                           const double *allowed, double *intervals, tulle_error *error);

/* For what crosses between the vertices: tl_retract, among the other objects' meshes. */
tulle_status tl_retract_among(const struct surroundings *around, const struct displaced_mesh *mesh,
                              double *shares, tulle_error *error);

#endif
