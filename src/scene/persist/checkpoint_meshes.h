/* The meshes that are generated while a scene loads. A checkpoint holds them, and a resumed run
 * takes them from there, so it does not depend on what the meshers would give now.
 *
 * A mesh is stored as the sections "mesh.OBJECT.KIND.ARRAY". Its "source" section is a hash of what
 * it was generated from. A scene that was edited to give another source gets a new mesh. */
#ifndef TL_SCENE_PERSIST_CHECKPOINT_MESHES_H
#define TL_SCENE_PERSIST_CHECKPOINT_MESHES_H

#include "base/files/sections.h"
#include "io/inputs.h"
#include "scene/spec.h"

/* A scene's generated meshes, as the sections that its checkpoints will hold. */
struct generated_meshes {
    struct pool *pool;
    const struct sections *checkpoint; /* to take meshes from while loading, or NULL */
    struct mesh_section *first, *last;
};

/* This thread's loading uses them from now on, or none for NULL. Returns those used before. */
struct generated_meshes *tl_use_generated_meshes(struct generated_meshes *meshes);
void tl_store_generated_meshes(const struct generated_meshes *meshes,
                               struct section_writer *writer);
/* Adds those in use to the key of a cooked step that depends on them. */
void tl_key_add_generated_meshes(struct cook_key *key);

enum mesh_difference { MESHES_SAME, MESHES_MOVED, MESHES_RECONNECTED };

/* How loading with this checkpoint would change the meshes: not at all, in their coordinates only,
 * or in their counts or indices too. */
enum mesh_difference tl_compare_generated_meshes(const struct generated_meshes *meshes,
                                                 const struct sections *checkpoint);

/* Sources are stored, so how each is hashed must not change. */

/* The last file that was read for the scene, or NULL. */
const struct input *tl_last_input(void);
/* Of the files read after `last`, and of the object's placement. */
uint64_t tl_source_of_files(const struct input *last, const struct object_spec *object);
uint64_t tl_source_add(uint64_t source, const void *data, size_t size);

/* A mesh that is being stored or read. One function lists its arrays for both directions. */
struct mesh_archive {
    bool is_reading;
    bool is_optional;    /* older checkpoints lack the arrays that are listed from now on */
    tulle_status status; /* after a failure, further calls do nothing */
    struct pool *pool;   /* holds what is read */
    tulle_error *error;
    struct generated_meshes *meshes;
    size_t object;
    const char *kind;
};

/* When reading, sets `*count` to the number of records in an array of that record size. */
void tl_mesh_count(struct mesh_archive *archive, const char *array, size_t record_size,
                   size_t *count);
/* When reading: false for a checkpoint that is older than the array. */
bool tl_mesh_has(const struct mesh_archive *archive, const char *array);
/* When reading, these check that numbers are finite and that indices are below `end`. */
void tl_mesh_numbers(struct mesh_archive *archive, const char *array, double **numbers,
                     size_t count);
void tl_mesh_indices(struct mesh_archive *archive, const char *array, uint32_t **indices,
                     size_t count, size_t end);
void tl_mesh_bytes(struct mesh_archive *archive, const char *array, void **bytes, size_t size);
/* Fails the archive, and blames the array, unless `is_valid`. Returns whether it is still sound. */
bool tl_mesh_check(struct mesh_archive *archive, const char *array, bool is_valid);
/* Zeroed memory from the pool. NULL once the archive has failed. */
void *tl_mesh_take(struct mesh_archive *archive, size_t count, size_t size);

struct mesher {
    const char *kind;
    /* NULL where `work` already holds a mesh, which a stored one replaces. */
    tulle_status (*generate)(void *work, tulle_error *error);
    void (*list)(struct mesh_archive *archive, void *work);
};

/* Fills `work` from the checkpoint, or else generates it, and notes it for the next checkpoint. */
tulle_status tl_generate_mesh(const struct mesher *mesher, size_t object, uint64_t source,
                              void *work, tulle_error *error);

/* checkpoint_cloth.c */

/* Passes the triangles of a cloth's polygons through tl_generate_mesh. `node` is the object, whose
 * files were read after `last`. */
tulle_status tl_keep_triangulation(const struct node *node, const struct input *last,
                                   struct object_spec *object);
/* As tulle_stitch, for a cloth that has just been added. */
tulle_status tl_stitch_from_spec(tulle_world *world, const struct scene_spec *spec,
                                 struct object_spec *cloth, tulle_error *error);

#endif
