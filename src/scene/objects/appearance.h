/* An object's materials and corner values, for its surface as it stands after any cuts. */
#ifndef TL_SCENE_OBJECTS_APPEARANCE_H
#define TL_SCENE_OBJECTS_APPEARANCE_H

#include "io/appearance/triangles.h"
#include "mesh/surface/surface.h"
#include "scene/spec.h"

struct object_appearance {
    /* The triangles that the file gave it for, at rest. A volume file gives none. */
    struct raw_mesh source;
    struct appearance of_source;
    /* A soft body's tags, rising. After the file's materials it has one for each tag, for each kind
     * of face from `first_kind` on. */
    int32_t *regions;
    size_t region_count, first_region_material;
    int first_kind;

    /* For the surface last asked about. */
    struct pool pool;
    uint64_t revision;
    size_t triangle_count;
    struct appearance of_surface;
    tulle_appearance shown; /* without its `materials` until it is asked for */
};

/* Call once the spec is whole. The scene's colours and textures fill what the files leave open. */
tulle_status tl_prepare_appearances(struct scene_spec *spec, tulle_error *error);
/* Frees what was made for surfaces, their finishes too. */
void tl_free_appearances(const struct scene_spec *spec);

/* For a body's surface, as tulle_get_surface has just given it. It lasts until the next call. */
tulle_status tl_appearance_of_surface(const tulle_world *world, const struct object_spec *body,
                                      const tulle_surface *surface,
                                      const struct appearance **appearance, tulle_error *error);

#endif
