/* One object at one instant, as the writers take it. It refers to nothing that a step changes. */
#ifndef TL_FRAME_H
#define TL_FRAME_H

#include "io/axes.h"
#include "io/polygons.h"

#include <tulle/surface.h>

/* A number for each vertex or face, such as strain. */
struct scalars {
    const char *name; /* letters and underscores */
    float *of_vertices;
    float *of_faces; /* or NULL */
};

enum { MOST_SCALARS = 8 };

struct frame {
    struct polygons mesh; /* its positions and groups are not used */
    uint64_t topology;    /* differs where the faces do */
    float *points;        /* 3 a vertex */
    float *velocities;    /* 3 a vertex, or NULL */

    size_t normal_count;
    float *normals;           /* 3 each */
    uint32_t *corner_normals; /* NULL without normals */

    /* Named runs of faces, rising and apart. OBJ has them as groups. */
    const struct face_group *labels;
    size_t label_count;

    struct scalars scalars[MOST_SCALARS];
    size_t scalar_count;
};

static inline v3 v3_of_floats(const float *numbers, size_t index)
{
    return (v3){numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]};
}

static inline void v3_put_floats(float *numbers, size_t index, v3 a)
{
    numbers[3 * index] = (float)a.x;
    numbers[3 * index + 1] = (float)a.y;
    numbers[3 * index + 2] = (float)a.z;
}

/* The lowest corner and then the highest; zeros without points. */
void tl_bound(const float *points, size_t count, float bounds[6]);

/* These allocate from the pool. */

/* Fails with TULLE_NOT_FINITE where a number is too large for a float. */
tulle_status tl_narrow(const double *numbers, size_t count, struct pool *pool, float **floats,
                       tulle_error *error);

struct surface_style {
    bool normals;
    bool sorted;                         /* by their kind, their region and then their material */
    const struct appearance *appearance; /* of the surface's triangles, or NULL */
};

tulle_status tl_frame_of_surface(const tulle_surface *surface, struct surface_style style,
                                 struct pool *pool, struct frame *frame, tulle_error *error);

/* Turns `frame` into the one at `share` of the way to it from `before`, `seconds` earlier. Both
 * have velocities. */
tulle_status tl_frame_between(const struct frame *before, double seconds, double share,
                              struct pool *pool, struct frame *frame, tulle_error *error);

/* Gives the frame new points, velocities and normals, in a file's axes. */
tulle_status tl_frame_convert(struct axes axes, struct pool *pool, struct frame *frame,
                              tulle_error *error);

#endif
