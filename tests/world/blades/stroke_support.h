/* Slabs and sheets for blades to cut, and the measures of their wounds. */
#ifndef TL_TESTS_WORLD_BLADES_STROKE_SUPPORT_H
#define TL_TESTS_WORLD_BLADES_STROKE_SUPPORT_H

#include "tests/solver/cutting/specimen_support.h"
#include "tests/solver/sensors/tissue_support.h"

enum { SLAB_CELLS = 8, MOST_PATH_POINTS = 64 };
#define SLAB_WIDTH (SLAB_CELLS * CELL)

/* A square about the y axis whose top is at y = 0: `layers` cells deep, or a cloth for 0. Unless
 * `seed` is 0, its mesh is irregular. It is frozen, so it keeps its rest shape. */
tulle_object add_slab(tulle_world *world, int layers, uint32_t seed);

struct stroke_path {
    int count;
    v3 points[MOST_PATH_POINTS];
};

/* From an angle in rad, through `turns`. */
struct stroke_path make_arc(v3 centre, double radius, double angle, double turns, int count);
double path_length(const struct stroke_path *path);
/* An upright wire from above the top to `depth`, which starts on the path now. */
tulle_blade add_wire(tulle_world *world, const struct stroke_path *path, double depth,
                     double speed);
/* Adds it, steps until it is at the path's end, and removes it. */
void cut_along(tulle_world *world, const struct stroke_path *path, double depth, double speed);

/* With the body's present positions as its rest shape. Free its pool. */
struct specimen specimen_of(tulle_world *world, tulle_object body);

struct wounds {
    double measure;  /* the volume, or a cloth's area */
    double boundary; /* the surface's area, or the length of a cloth's border */
    int pieces;
    double smallest; /* the measure of the smallest */
    double least_height;
};

/* Fails the test unless a solid's surface is closed. */
struct wounds wounds_of(tulle_world *world, tulle_object body);

#endif
