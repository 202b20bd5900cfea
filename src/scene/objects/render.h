/* A cloth's `render`: a finer mesh that follows it. */
#ifndef TL_SCENE_OBJECTS_RENDER_H
#define TL_SCENE_OBJECTS_RENDER_H

#include "mesh/subdivision/smooth_surface.h"
#include "rig/mapping.h"
#include "scene/spec.h"

struct render_spec {
    struct object_spec fine; /* its name is that of its files */
    struct finish
        *finish; /* NULL, or else it makes the mesh, and of the rest only the name is used */
    double *rest_normals;
    double *alphas; /* a vertex of 0 keeps its plain skinning */
    struct mapping mapping;
    bool follows_cage; /* and not the mapping */
    /* The mapping is bound to this surface over the cloth, unless its depth is 0. */
    struct smooth_surface smooth;
    double *rest_heights, *intervals, *kept_shares, *smoothed;

    /* The result of tl_shape_render, and room for the work. */
    double *points, *normals;
    double *coarse, *coarse_velocities, *morph_weights;
    struct affine *bones;
    tulle_surface surface;
};

/* `render`, `subdivide` and `solidify`, of the object at `node`. Call once it has its character. */
tulle_status tl_read_render(const struct node *node, const struct scene_spec *spec,
                            struct object_spec *cloth);
/* Vertex normals: the file's where it has them, and otherwise area-weighted means of the faces',
 * which stay sharp where vertices are split. */
void tl_render_normals(const struct object_spec *fine, const double *positions, double *normals);
/* Call once the cloth is sewn. */
tulle_status tl_bind_render(const struct scene_spec *spec, const struct object_spec *cloth,
                            tulle_error *error);

/* Brings the points and normals to the current frame. Writes 3 velocities a vertex, unless
 * `velocities` is NULL. */
tulle_status tl_shape_render(const tulle_scene *scene, const struct object_spec *cloth,
                             double *velocities, tulle_error *error);

#endif
