/* A scene that is set up and can be stepped, whether it is built in or a file. */
#ifndef BENCH_STAGE_H
#define BENCH_STAGE_H

#include "base/pool.h"
#include "bench/shapes/shape.h"

#include <tulle/blade.h>
#include <tulle/cut.h>
#include <tulle/scene.h>
#include <tulle/softbody.h>

enum { BENCH_FPS = 60, CROWD = 100, MOST_BODIES = 16 };

struct stage {
    tulle_world *world;
    tulle_scene *file;          /* owns the world, where the scene comes from a file */
    uint32_t size;              /* the cloth's vertices along a metre */
    size_t vertices, triangles; /* of the bodies added so far */
    tulle_object cloths[CROWD], figures[CROWD];
    size_t cloth_count;
    tulle_object solid; /* where there are tetrahedra */
    size_t tets;
    tulle_disc disc;                        /* cuts it after the frames, if it has a radius */
    tulle_blade blade;                      /* or all zeros */
    double blade_speed;                     /* m/s */
    tulle_object bodies[MOST_BODIES], last; /* of a coverage scene */
    size_t body_count;
    tulle_status (*before_step)(const struct stage *stage, tulle_error *error); /* or NULL */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of its short tables */
struct bench_scene {
    const char *name; /* a path, where `build` is NULL */
    uint32_t default_size;
    tulle_status (*build)(struct stage *stage, tulle_error *error);
    int frames;           /* of a coverage scene, which has no size; otherwise 0 */
    const char *settings; /* of the world, or NULL */
};

/* Builds the scene and prepares its world. Close the stage whatever the status. */
tulle_status tl_stage_open(const struct bench_scene *scene, uint32_t size,
                           const tulle_world_def *def, struct stage *stage, tulle_error *error);
tulle_status tl_stage_step(const struct stage *stage, tulle_error *error);
/* Without `before_step`. */
tulle_status tl_stage_step_alone(const struct stage *stage, tulle_error *error);
void tl_stage_close(struct stage *stage);

/* The largest strain that 99% of a body's elements stay within, over the bodies. */
tulle_status tl_stage_strain(const struct stage *stage, double *strain, tulle_error *error);

/* Mixes into `digest` the bits of the bodies' motion and contacts, and of the last
 * step's figures. */
tulle_status tl_stage_digest(const struct stage *stage, uint64_t *digest, tulle_error *error);

/* For a scene's `build`. */
/* Sets attributes, from text such as "friction=0.5 material.stretch=30,50". */
tulle_status tl_stage_set(const struct stage *stage, tulle_object object, const char *settings,
                          tulle_error *error);
/* The tetrahedra of a cube from 0 to 1, of `cells`³ cells. It is empty where the pool has failed.
 */
tulle_softbody_def tl_cube_def(uint32_t cells, struct pool *pool);
tulle_status tl_stage_use_projection(const struct stage *stage, tulle_error *error);
tulle_status tl_stage_add_cloth(struct stage *stage, const char *name, const struct shape *shape,
                                tulle_error *error);
tulle_status tl_stage_add_figure(struct stage *stage, const struct shape *shape,
                                 tulle_error *error);

#endif
