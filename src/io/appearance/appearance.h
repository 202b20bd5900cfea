/* A mesh's materials, and what its corners carry beside their first UVs. Materials follow glTF's
 * metallic-roughness model, and keep what else their own format said of them. */
#ifndef TL_IO_APPEARANCE_H
#define TL_IO_APPEARANCE_H

#include "base/files/disk.h"

#include <math.h>
#include <stdint.h>

enum { MOST_UV_SETS = 8 };

/* An image file's bytes. */
struct picture {
    struct bytes bytes;
    uint64_t hash;
    const char *extension; /* by its first bytes */
    int channels;          /* 0 where it is of a kind that cannot be decoded */
    size_t number;         /* among its mesh's, from 0 */
    struct picture *next;
};

enum map_role {
    MAP_COLOR,
    MAP_OPACITY,
    MAP_ROUGHNESS,
    MAP_METALLIC,
    MAP_EMISSION,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_OF_MTL, /* any other statement of an MTL file */
    MAP_OF_GLTF /* a texture of a glTF extension */
};

enum wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR };
enum channel_name { RED, GREEN, BLUE, ALPHA };

/* A texture of a material. UVs have v upward, and are scaled, turned and then offset. */
struct map {
    enum map_role role;
    const char *key;       /* of the last two roles: the statement, or the extension's member */
    const char *extension; /* of MAP_OF_GLTF */
    const struct picture *picture;
    enum channel_name channel; /* of a role that takes one number */
    size_t uv_set;
    double scale[2], rotation, offset[2]; /* the rotation is counterclockwise, rad */
    enum wrap wraps[2];
    double strength; /* of normals or occlusion */
    struct map *next;
};

enum alpha_mode { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND };

/* Colours are linear. Each number multiplies its map. */
struct material {
    const char *name;
    const char *word, *identifier; /* for OBJ and for USD; see tl_name_materials */
    bool has_color;                /* false where nothing gave a colour or its texture */
    double color[3], opacity, roughness, metallic, emission[3];
    enum alpha_mode alpha_mode;
    double alpha_cutoff;
    struct map *maps;
    const char *mtl_statements;  /* whole lines of numbers, or NULL */
    const char *gltf_extensions; /* as JSON, without their textures; or NULL */
};

/* All zeros is a mesh without any. */
struct appearance {
    size_t material_count;
    struct material *materials;
    uint32_t *face_materials; /* NULL where all faces have the first */
    struct picture *pictures;

    /* For each corner: a linear colour, if it has one, and then the UV sets after the first. */
    float *corner_values;
    bool has_colors;
    size_t more_uv_sets;

    const char *libraries;     /* an OBJ's `mtllib` statements, a line each; or NULL */
    struct side_input *inputs; /* the MTL and image files that were read */
    const char *notice;        /* of the first file or part that could not be read, or NULL */
    const char *stem; /* of the files beside the written frames; NULL where there are none */
};

struct side_input {
    const char *path;
    struct side_input *next;
};

static inline size_t values_a_corner(const struct appearance *appearance)
{
    return (appearance->has_colors ? 3 : 0) + 2 * appearance->more_uv_sets;
}

/* Where a set from 1 up begins among a corner's values. */
static inline size_t place_of_uv_set(const struct appearance *appearance, size_t set)
{
    return (appearance->has_colors ? 3 : 0) + 2 * (set - 1);
}

static inline uint32_t material_of(const struct appearance *appearance, size_t face)
{
    return appearance->face_materials ? appearance->face_materials[face] : 0;
}

static inline struct material plain_material(const char *name)
{
    return (struct material){
        .name = name, .color = {0.8, 0.8, 0.8}, .opacity = 1, .roughness = 1, .alpha_cutoff = 0.5};
}

static inline struct map plain_map(enum map_role role)
{
    return (struct map){.role = role, .scale = {1, 1}, .strength = 1};
}

static inline bool is_transformed(const struct map *map)
{
    return map->scale[0] != 1 || map->scale[1] != 1 || map->rotation != 0 || map->offset[0] != 0 ||
           map->offset[1] != 0;
}

static inline double linear_of_srgb(double x)
{
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

static inline double srgb_of_linear(double x)
{
    return x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
}

/* NULL where it has none. */
const struct map *tl_find_map(const struct material *material, enum map_role role);

/* These allocate from the pool. Those that return bool are false where memory ran out. */

/* Appends a copy. */
bool tl_add_map(struct material *material, struct map map, struct pool *pool);

/* Keeps a copy of an image's bytes, unless the mesh has the same already. Refuses anything that is
 * no image, so that a mesh cannot have another file copied into a run's output. */
tulle_status tl_add_picture(struct appearance *appearance, const char *name, struct bytes bytes,
                            struct pool *pool, struct picture **picture, tulle_error *error);
/* The same for a file. It is no part of the inputs' hashes, since it changes no motion. */
tulle_status tl_read_picture(struct appearance *appearance, const char *path, struct pool *pool,
                             struct picture **picture, tulle_error *error);

bool tl_note_side_file(struct appearance *appearance, const char *path, struct pool *pool);

/* Makes bad input the appearance's notice, and returns any other status. */
tulle_status tl_excuse(struct appearance *appearance, tulle_status status, struct pool *pool,
                       tulle_error *error);

/* Gives each material a `word` and an `identifier` that no other has, and sets the stem from
 * `name`. */
bool tl_name_materials(struct appearance *appearance, const char *name, struct pool *pool);

bool tl_appearance_has_input(const struct appearance *appearance, const char *path);

#endif
