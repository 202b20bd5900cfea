/* The objects of the coverage scenes. Each call adds one, which becomes the stage's `last`, and
 * gives it settings in the form of tl_stage_set. */
#ifndef BENCH_COVERAGE_OBJECTS_H
#define BENCH_COVERAGE_OBJECTS_H

#include "base/error.h"
#include "base/pool.h"
#include "bench/coverage/coverage.h"

#include <tulle/tulle.h>

/* A grid of `side` by `side` vertices about a centre, each up to `roughness` m out of place. */
struct sheet {
    v3 centre, across, along;
    uint32_t side;
    double roughness;
};

/* An ellipsoid of 6 `side`² + 2 vertices. */
struct ball {
    v3 centre, radii;
    uint32_t side;
};

enum role { AS_CLOTH, AS_COLLIDER };

/* The same for the same seed, with each part from -1 to 1. */
v3 tl_random_vector(uint64_t seed);

tulle_status tl_add_sheet(struct stage *stage, enum role role, struct sheet sheet,
                          const char *settings, tulle_error *error);
tulle_status tl_add_ball(struct stage *stage, enum role role, struct ball ball,
                         const char *settings, tulle_error *error);
/* A soft block of `cells`³ cells, tilted by `tilt` rad. */
tulle_status tl_add_block(struct stage *stage, v3 centre, v3 size, uint32_t cells, double tilt,
                          const char *settings, tulle_error *error);
/* An analytic collider. `shape` needs only its own members. */
tulle_status tl_add_primitive(struct stage *stage, tulle_object_def shape, const char *settings,
                              tulle_error *error);
tulle_status tl_add_rope(struct stage *stage, v3 from, v3 to, const char *settings,
                         tulle_error *error);

/* These change the last object. */
/* Velocities of `mean`, a turn of `spin` rad/s about its first vertex, and up to `noise` more. */
tulle_status tl_throw(const struct stage *stage, v3 mean, v3 spin, double noise,
                      tulle_error *error);
/* Moves each vertex by up to `noise` m from its rest position. */
tulle_status tl_crumple(const struct stage *stage, double noise, tulle_error *error);
/* A steady keyed motion, in m/s and °/s about `pivot`. */
tulle_status tl_drive(const struct stage *stage, v3 velocity, v3 turn, v3 pivot,
                      tulle_error *error);
/* Gives each vertex its own value of an attribute. */
tulle_status tl_vary(const struct stage *stage, const char *name, double least, double most,
                     tulle_error *error);
tulle_status tl_pin_first(const struct stage *stage, uint32_t count, tulle_error *error);

enum { MOST_VERTICES = 1024 }; /* of one object */

#endif
