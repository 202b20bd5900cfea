/* One object's data. Each pointer in it is NULL or a shared block (world/shared.h), so a copy is
 * cheap. A call that may fail half way keeps a copy to go back to: see tl_edit_begin. */
#ifndef TL_WORLD_OBJECT_H
#define TL_WORLD_OBJECT_H

#include "base/motion.h"
#include "world/attributes/setting.h"
#include "world/jumps/history.h"

enum { LABEL_SIZE = 160 };

struct object {
    tulle_object handle;
    unsigned owner;         /* one TULLE_ON_ bit */
    char label[LABEL_SIZE]; /* the prefix of error messages: cloth "dress" */
    /* Its `attributes` point into `settings`, and are valid only from tl_object_update_attributes
     * until a setting changes. The keys of `pin_motions` lie in the same block as the motions. */
    struct model_object model;
    const double *sweep_end; /* a copy of the last kinematic target, made in advance so that
                                finishing a step cannot fail */
    struct attribute_setting settings[ATTRIBUTE_COUNT];
    uint64_t revision; /* of its topology and UVs */
    bool was_cut;
    void *user_data; /* the caller's pointer; not a shared block */

    /* The keyed transform as the user gave it. `model.motion` is the same, or a single key of it
     * while the pins are halted, which is when "pins_follow" is off. */
    tulle_motion motion;
    bool pins_halted;
    struct motion_history history;
    struct reaction wrench; /* on a force sensor, in the last step */

    const double *start[2]; /* by enum quantity; see tulle_set_start */
    size_t start_count;

    bool is_away;          /* taken out of the simulation by tulle_set_present */
    const double *held[2]; /* positions and velocities while it is away, by enum quantity */

    /* For a soft body. Its triangles are the boundary sides, ordered by tetrahedron and then by
     * side. */
    const int32_t *regions;
    const uint8_t *boundary_sides; /* for each tetrahedron, a bit for each side on the boundary */
    const uint8_t *face_kinds;     /* a tulle_face_kind for each triangle */
    const double *vertex_uvs, *corner_uvs;
};

/* Call after copying the struct, to make the copy an owner of the blocks. */
void tl_object_keep(const struct object *object);
void tl_object_drop(const struct object *object);

/* Copies the mesh into an object that has none, as its rest shape and its base. */
tulle_status tl_object_set_mesh(struct object *object, const struct raw_mesh *given,
                                tulle_error *error);
/* Gives a box, sphere or capsule its proxy mesh. Does nothing to a mesh or a plane. */
tulle_status tl_object_add_proxy_mesh(struct object *object, tulle_error *error);

/* Copy on write: replaces `base` with a writable copy, and returns it. NULL where memory ran out.
 */
double *tl_object_edit_base(struct object *object, uint64_t revision);

/* Counts as the user sees them, which exclude a primitive's proxy mesh. */
static inline size_t vertex_count_of(const struct object *object)
{
    return object->model.shape == TULLE_SHAPE_MESH ? (size_t)object->model.mesh.vertex_count : 0;
}

static inline size_t triangle_count_of(const struct object *object)
{
    return object->model.shape == TULLE_SHAPE_MESH ? (size_t)object->model.mesh.triangle_count : 0;
}

static inline size_t tet_count_of(const struct object *object)
{
    return (size_t)object->model.tet_count;
}

/* Refuses a range of vertices that the object does not have. */
tulle_status tl_check_range(const struct object *object, size_t first, size_t count,
                            tulle_error *error);

/* How many values an attribute's list has; 0 where there can be none. */
size_t tl_element_count(const struct object *object, tulle_domain domain);

/* The motion of a vertex's pin, or NULL for a free vertex. */
static inline const tulle_motion *pin_motion_of(const struct object *object, size_t vertex)
{
    const struct model_object *model = &object->model;
    if (!model->pin_of || model->pin_of[vertex] < 0)
        return NULL;
    return &model->pin_motions[model->pin_of[vertex]];
}

#endif
