/* The model is the solver's view of a world: everything that the user has set, checked, in the
 * user's order. The world owns all of it, and it is valid for one call to the solver. The solver
 * owns the motion that results.
 *
 * A revision is a number that changes with the data beside it, and is never reused. The solver
 * compares revisions to learn what it must pack again. */
#ifndef TL_MODEL_H
#define TL_MODEL_H

#include "base/wrench.h"
#include "mesh/surface/surface.h"
#include "solver/attribute_list.h"
#include "solver/blades/model.h"
#include "solver/constraints/model.h"
#include "solver/plugins/model.h"
#include "solver/tools/model.h"

#include <tulle/motion.h>

/* An attribute's current value: a constant, a list over mesh elements, or a ramp's stops. */
struct attribute_value {
    const double *numbers;
    size_t stride; /* 0 for a constant; otherwise its components, or a ramp's stops */
};

static inline double attribute_number(struct attribute_value value, size_t element,
                                      size_t component)
{
    return value.numbers[element * value.stride + component];
}

/* Where an appended vertex came from: `weight` of the way from one lower vertex to another.
 * A plain copy names its parent twice. */
struct vertex_parents {
    uint32_t ends[2];
    double weight;
};

enum crease_field { CREASE_ANGLE, CREASE_WEIGHT, CREASE_RESISTANCE, CREASE_FIELDS };

/* The radius of a sphere's or capsule's proxy mesh, as a fraction of its own. */
#define PROXY_MESH_SHARE 0.9

/* A skin, and the poses of its bones. All zeros where there is none. */
struct model_rig {
    int vertex_count; /* when the skin was set; later vertices inherit from their parents */
    int bone_count;   /* the last is the character's root */
    int influences, morph_count;
    const uint32_t *joints;           /* `influences` a vertex, at least 1 */
    const double *weights;            /* likewise, with a sum of 1 */
    const double *positions, *morphs; /* as in tulle_skin_def; a pinned vertex is bound at `base` */
    const double *radii;              /* where the vertices are the ends of capsules */
    const double *poses;              /* each the bones' matrices, and then the morphs' weights */
    int present;                      /* the index of the current pose */
    int pending;                      /* how many poses after it the next step passes through */
};

/* The velocity of a character's root: m/s at its pivot, and rad/s about that. */
struct frame_velocity {
    v3 linear, angular;
};

struct model_object {
    uint64_t id; /* never reused; rising through the model's list */
    const char *name;
    bool is_cloth, is_softbody; /* a collider is neither */
    bool has_default_damping;   /* its "damping" was never set */
    bool is_rope;               /* a cloth whose triangles are segments, held by rigid springs */

    uint64_t mesh_revision;
    tulle_shape shape;
    struct raw_mesh mesh; /* the rest shape, or a primitive's proxy mesh; empty for a plane */
    /* Of each vertex from `original_count` on. */
    const struct vertex_parents *vertex_parents;
    int original_count;
    /* A solid's tetrahedra, 4 vertices each, of positive volume. Its `mesh` has all its vertices,
     * none weldable, and its boundary, facing outward, as triangles. */
    const uint32_t *tets;
    int tet_count;
    v3 point, normal, end, half_size; /* as in tulle_object_def; `normal` has unit length */
    double radius;

    uint64_t pin_revision;
    const int *pin_of; /* for each vertex: an index into `pin_motions`, or -1; NULL for no pins */
    const tulle_motion *pin_motions;
    int pin_motion_count;
    tulle_motion motion;

    /* Each vertex's position before its pin's motion and then `motion` are applied. It places all
     * vertices of a new object, and afterwards only the kinematic ones: pins and colliders. */
    uint64_t base_revision;
    const double *base;
    const double *
        sweep; /* kinematic targets: `sweep_count` values that `base` passes through in this step */
    int sweep_count;
    bool deforms; /* it has ever been given kinematic targets */
    /* NULL, or each vertex's guide at this step's start, and then each one's at its end. */
    const double *guide;

    struct model_rig rig; /* skins `base` before the motions; a new one changes `pin_revision` */
    struct frame_velocity frame_velocity; /* a cloth's, in the last substep */

    const struct blade_contact *blade_contacts; /* set only during a step */
    int blade_contact_count;

    uint64_t attribute_revision;
    const double *creases; /* as in tulle_crease, for the side that faces each corner; or NULL */
    struct attribute_value attributes[ATTRIBUTE_COUNT]; /* the default where none was set */
};

/* A body is a simulated object: a cloth or a soft body, and not a collider. */
static inline bool is_body(const struct model_object *object)
{
    return object->is_cloth || object->is_softbody;
}

static inline double object_number(const struct model_object *object, enum attribute_id id)
{
    return attribute_number(object->attributes[id], 0, 0);
}

/* Whether the attribute may differ from `from` anywhere. A list is assumed to, and is not read. */
static inline bool may_differ(const struct model_object *object, enum attribute_id id, double from)
{
    return object->attributes[id].stride > 0 || object_number(object, id) != from;
}

static inline enum attribute_id thickness_attribute(const struct model_object *object)
{
    if (!is_body(object))
        return ATTRIBUTE_COLLIDER_THICKNESS;
    return object->is_cloth ? ATTRIBUTE_THICKNESS : ATTRIBUTE_SOLID_THICKNESS;
}

enum quality { QUALITY_PRECISE, QUALITY_FAST };

static inline bool is_fast(const struct model_object *object)
{
    return object_number(object, ATTRIBUTE_QUALITY) == QUALITY_FAST;
}

static inline bool meets_itself(const struct model_object *object)
{
    return is_body(object) && !is_fast(object) &&
           object_number(object, ATTRIBUTE_SELF_COLLIDE) != 0;
}

/* A maximum-distance constraint between two vertices. `length` is in m. */
struct model_tie {
    uint64_t objects[2];
    int vertices[2];
    double length;
};

/* Nothing on one side collides with anything on the other. */
struct model_exclusion {
    uint64_t objects[2];
    const uint32_t *vertices[2]; /* NULL for the whole object */
    int counts[2];
};

/* A pre-roll step. The clock is stopped, and kinematic targets and poses advance only from the
 * fraction `from` to `to`. */
struct run_up {
    bool is_on;
    double from, to;
};

struct model {
    double time;
    struct run_up run_up;
    struct attribute_value attributes[ATTRIBUTE_COUNT];
    const struct model_object *const *objects; /* the world's own; none that is away */
    int object_count;
    uint64_t tie_revision;
    const struct model_tie *ties;
    int tie_count;
    struct model_constraints constraints;
    struct model_plugins plugins;
    struct model_tools tools;
    uint64_t exclusion_revision;
    const struct model_exclusion *exclusions;
    int exclusion_count;
};

static inline double world_number(const struct model *model, enum attribute_id id)
{
    return attribute_number(model->attributes[id], 0, 0);
}

#endif
