/* The part of the OBJ reader that gathers materials' names and vertices' colours. Each call
 * allocates from the pool, and is false where memory ran out. */
#ifndef TL_IO_SURFACE_OBJ_APPEARANCE_H
#define TL_IO_SURFACE_OBJ_APPEARANCE_H

#include "io/polygons.h"

#include <jansson.h>

/* All zeros at first. The caller releases `indices` and `scratch`. */
struct obj_appearance {
    struct pool scratch;
    json_t *indices;  /* of the materials, by name */
    const char *name; /* of the last `usemtl`; NULL once a face has taken it */
    uint32_t material;
    float *colors; /* sRGB, 3 a vertex; NULL until one has any */
    size_t library_count;
};

/* `rest` is what follows `mtllib`. */
bool tl_obj_add_library(struct obj_appearance *gathered, const char *rest, struct pool *pool,
                        struct polygons *mesh);
/* Gives the face the current material. */
bool tl_obj_add_face(struct obj_appearance *gathered, size_t face, struct pool *pool,
                     struct polygons *mesh);
bool tl_obj_add_color(struct obj_appearance *gathered, size_t vertex, const double color[3],
                      const struct polygons *mesh);
/* Call once all faces are read. */
bool tl_obj_finish_appearance(const struct obj_appearance *gathered, struct pool *pool,
                              struct polygons *mesh);

#endif
