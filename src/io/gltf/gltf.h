/* What the parts of the glTF reader share. */
#ifndef TL_GLTF_H
#define TL_GLTF_H

#include "io/rig.h"
#include "io/stream/file.h"
#include "io/stream/node.h"

enum { MOST_GLTF_NODES = 1 << 16, MOST_GLTF_BUFFERS = 1 << 12, MOST_GLTF_VERTICES = 1 << 26 };

struct gltf {
    struct document document; /* its pool is the rig's */
    struct node top;
    struct pool scratch;
    struct bytes chunk;            /* a GLB's own buffer */
    struct bytes *buffers, *views; /* each is loaded when it is first used */
    struct buffer_file *files;
    size_t bytes_read, numbers_taken;
    bool requires_draco, requires_meshopt; /* so what is compressed has no fallback */
    const char *const *parts;
    struct affine *worlds;   /* of each node, in the pose that the meshes were made in */
    struct affine *sheared;  /* the same with the shear of the nodes' matrices, which poses lack */
    struct affine *placings; /* of each skin: from its meshes as stored, to the world */
};

/* values.c */

/* An item of a list at the top of the file. It holds its parent, so it must not be copied. */
struct entry {
    struct node list, node;
};

/* The item of `list` whose index the reference holds. */
tulle_status tl_gltf_follow(const struct gltf *gltf, const struct node *reference, const char *list,
                            struct entry *entry);
/* A member that holds an index. Early exporters of VRM write -1 for one that is absent. */
struct node tl_gltf_optional(const struct node *node, const char *key);
/* The node's name, or else the kind and the node's index. NULL where memory ran out. */
const char *tl_gltf_name(const struct node *node, const char *kind);
/* A list of exactly `count` numbers. An absent one changes nothing. */
tulle_status tl_gltf_list(const struct node *node, size_t count, double *numbers);
/* A member that counts bytes or items. One that is not required is 0 where it is absent. */
tulle_status tl_gltf_size(const struct node *parent, const char *key, bool required, size_t *size);
/* Compression, instances, shared accessors and sparse ones all unpack to more than the file holds.
 * This refuses `count` more numbers where the total would pass the limit for the file's size. */
tulle_status tl_gltf_spend(struct gltf *gltf, const struct node *node, size_t count);

/* container.c */

/* Parses the file and checks what it requires. The caller releases `top.json` and `scratch`. */
tulle_status tl_gltf_open(struct gltf *gltf);
/* The bytes that a node's "buffer", "byteOffset" and "byteLength" give. */
tulle_status tl_gltf_slice(struct gltf *gltf, const struct node *node, struct bytes *bytes);
/* The buffer view that `user` names, decompressed. */
tulle_status tl_gltf_view(struct gltf *gltf, const struct node *user, struct entry *view,
                          struct bytes *bytes);

/* One of the file's images, as one of the appearance's pictures. */
tulle_status tl_gltf_image(struct gltf *gltf, const struct node *image,
                           struct appearance *appearance, struct picture **picture);

/* extensions.c */

/* Refuses a file that requires an extension which may change the geometry and is not read. */
tulle_status tl_gltf_check_extensions(struct gltf *gltf);

/* meshopt.c: `node` is a buffer view's extension. */
tulle_status tl_gltf_decode_meshopt(struct gltf *gltf, const struct node *node,
                                    struct bytes *bytes);

/* meshopt_attributes.c: version 1 of the attribute codec. False for a damaged stream. `stride` is a
 * multiple of 4, up to 256. */
bool tl_meshopt_decode_version_1(struct bytes stream, size_t count, size_t stride,
                                 unsigned char *items);

/* accessor.c */

struct numbers {
    double *values; /* all finite */
    size_t count, width;
    bool quantised; /* they were stored as integers */
};

/* Some of an accessor's items, in rising order, or all of them where `items` is NULL. */
struct subset {
    size_t total; /* the items that the accessor must have */
    const double *items;
    size_t count;
};

/* The accessor that the reference names, whose items must be `width` wide unless that is 0. */
tulle_status tl_gltf_numbers(struct gltf *gltf, const struct node *reference, size_t width,
                             struct pool *pool, struct numbers *numbers);
/* The same for a subset, in scratch memory, and with no check that the numbers are finite. */
tulle_status tl_gltf_subset(struct gltf *gltf, const struct node *reference, size_t width,
                            const struct subset *subset, struct numbers *numbers);
tulle_status tl_gltf_check_finite(const struct node *reference, const struct numbers *numbers);
/* Refuses any number that is no index into `count` things. */
tulle_status tl_gltf_check_indices(const struct node *reference, const struct numbers *numbers,
                                   size_t count);

struct accessor_form {
    size_t count, width;
    double unit; /* the stored integer that means 1 */
};

tulle_status tl_gltf_form(const struct gltf *gltf, const struct node *reference, size_t width,
                          struct accessor_form *form);

/* draco.c */

struct draco {
    struct node extension;
    struct draco_mesh *mesh; /* NULL for a primitive that is read from its accessors */
    size_t vertex_count;
    struct numbers indices;
};

/* The caller closes it, also after a failure. */
tulle_status tl_gltf_open_draco(struct gltf *gltf, const struct node *primitive,
                                struct draco *draco);
void tl_gltf_close_draco(struct draco *draco);
/* Leaves `numbers` alone if the stream lacks the attribute whose accessor `reference` names. */
tulle_status tl_gltf_draco_attribute(struct gltf *gltf, const struct draco *draco,
                                     const struct node *reference, size_t width,
                                     struct numbers *numbers);

/* nodes.c */

/* Leaves in `worlds` where the nodes stand in the file, and in `sheared` each one's place in its
 * parent. tl_gltf_read_skins then brings both to the pose that the meshes were made in. */
tulle_status tl_gltf_read_nodes(struct gltf *gltf, struct rig *rig);
struct affine tl_gltf_matrix(const double *columns);

/* skins.c: the joints, with room for one more a node, and the pose that the meshes were made in. */
tulle_status tl_gltf_read_skins(struct gltf *gltf, struct rig *rig);

/* texture_transform.c: turns a primitive's quantised UVs into the real ones. */
tulle_status tl_gltf_dequantise_uvs(const struct gltf *gltf, const struct node *primitive,
                                    const struct numbers *uvs);

/* primitive.c */

/* A primitive in its mesh's own space. Nodes and instances may share it. */
struct primitive {
    struct numbers positions, normals, uvs, colours; /* without values where absent */
    struct numbers more_uvs[MOST_UV_SETS - 1];
    size_t more_uv_sets;
    struct influences influences; /* into the skin's joints */
    uint32_t *triangles;
    size_t triangle_count, morph_count;
    double *morphs, *morph_weights; /* as a submesh has them */
};

/* What a primitive's reading depends on, beside its own JSON. */
struct primitive_use {
    struct node morph_weights;
    size_t joint_count;   /* 0 without a skin */
    bool shares_vertices; /* with others of its mesh, so it keeps only those that it uses */
};

/* Points and lines leave it no triangles. */
tulle_status tl_gltf_read_primitive(struct gltf *gltf, const struct node *node,
                                    const struct primitive_use *use, struct primitive *primitive);

/* assembly.c */

enum { SUBMESH_NAMES = 3 };

/* A primitive at one place in the world. */
struct placement {
    struct submesh submesh;            /* its names, its node and whether it is skinned */
    const struct primitive *primitive; /* NULL for one that is left out, and only lends names */
    struct affine placing;
    size_t material; /* its index plus 1, or 0 */
    size_t first_joint;
    struct placement *next;
};

/* Makes the rig's one mesh of them all. */
tulle_status tl_gltf_assemble(struct gltf *gltf, struct placement *first, struct rig *rig);

/* materials.c: the assembled mesh's materials, colours and further UVs. */
tulle_status tl_gltf_read_appearance(struct gltf *gltf, const struct placement *first,
                                     struct polygons *mesh);

tulle_status tl_gltf_read_meshes(struct gltf *gltf, struct rig *rig);
tulle_status tl_gltf_read_clips(struct gltf *gltf, struct rig *rig);

#endif
