/* An appearance's materials, as a glTF file has them. */
#ifndef TL_IO_GLTF_MATERIAL_WRITER_H
#define TL_IO_GLTF_MATERIAL_WRITER_H

#include "io/polygons.h"

struct gltf_materials {
    const char *json;       /* the top level's members, from "materials" on, but for "images" */
    struct picture *images; /* PNG or JPEG, in the order of their indices */
};

/* A mesh without materials gets a plain one. It allocates from the pool. */
tulle_status tl_gltf_compose_materials(const struct polygons *mesh, struct pool *pool,
                                       struct gltf_materials *composed, tulle_error *error);

#endif
