/* What a viewer needs to draw a surface as its file has it: base colours and their textures. */
#ifndef TULLE_APPEARANCE_H
#define TULLE_APPEARANCE_H

#include <tulle/mesh.h>
#include <tulle/scene.h>

typedef struct tulle_material {
    const char *name;
    bool has_color;    /* false where the file gives only a name */
    double color[3];   /* linear; the texture and the corners' colours multiply it */
    const void *image; /* the base colour's texture as a file's bytes, in sRGB; or NULL */
    size_t image_size;
    uint64_t image_hash; /* of those bytes */
} tulle_material;

/* Owned by the library, which may add fields at the end. */
typedef struct tulle_appearance {
    size_t material_count; /* 0 for a surface without any */
    const tulle_material *materials;
    size_t triangle_count;
    const uint32_t *triangle_materials; /* one a triangle; NULL without materials */
    /* 6 a triangle: where its corners lie in its material's image, with v upward. The image's own
     * set of UVs and its transform are applied. NULL without images. */
    const double *uvs;
    const double *colors; /* 9 a triangle: each corner's, linear; or NULL */
} tulle_appearance;

/* Of the object at `index`, as it stands now: for the triangles of tulle_scene_get_render if
 * `of_render`, and else for those of tulle_get_surface without options, or of a collider's mesh.
 * The scene owns it, and the next step or such call for this object may change it. */
TULLE_API tulle_status tulle_scene_get_appearance(tulle_scene *scene, size_t index, bool of_render,
                                                  const tulle_appearance **appearance,
                                                  tulle_error *error);

/* For a mesh from tulle_mesh_read, which owns the result. An OBJ's MTL files are read now. */
TULLE_API tulle_status tulle_mesh_get_appearance(tulle_mesh *mesh,
                                                 const tulle_appearance **appearance,
                                                 tulle_error *error);

#endif
