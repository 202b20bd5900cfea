/* A smooth surface over a mesh, as a height along the normal at each of its subdivided vertices. */
#ifndef TL_MESH_SUBDIVISION_SMOOTH_SURFACE_H
#define TL_MESH_SUBDIVISION_SMOOTH_SURFACE_H

#include "mesh/subdivision/subdivision.h"

struct smooth_surface {
    struct subdivision subdivision;
    bool *is_corner; /* of each of the finest vertices: a border turns there at rest */
    bool *is_sharp;  /* of each of the first level's: it is on a joint, or on a crease at rest */

    /* The result, for each of the finest vertices. */
    double *bases;   /* 3 each: its place on the mesh's flat triangles */
    double *normals; /* 3 each, of unit length */
    double *heights;

    /* Room for the work. */
    double *controls, *shares;
    struct ring *rings;
};

/* The raw mesh is at rest. False where memory ran out. */
bool tl_smooth_surface_open(struct pool *pool, const struct raw_mesh *raw, int depth,
                            struct smooth_surface *surface);

/* `positions` are of the raw mesh's vertices. */
void tl_smooth_surface_shape(const struct smooth_surface *surface, const double *positions);

/* Unit vertex normals. Each face counts by its angle there, so a fold's normal halves the fold. */
void tl_level_normals(const struct level *level, const double *points, double *normals);

#endif
