/* The layouts of the character module's arrays, for the host that packs them and the kernels. */
#ifndef TL_KERNELS_CHARACTER_RECORDS_H
#define TL_KERNELS_CHARACTER_RECORDS_H

#include "kernels/launch/blocks.h"
#include "kernels/simd/lanes.h"

enum rig_flag {
    RIG_SKINNED = 1,
    RIG_MAX_DISTANCE = 2,
    RIG_BACKSTOP = 4,
    RIG_PULL = 8,
    RIG_TETHERS = 16,
    RIG_ROOT_MOTION = 32, /* an inertia scale is not 1, so root motion moves the cloth directly */
    RIG_PRE_SOLVE = RIG_PULL | RIG_TETHERS | RIG_ROOT_MOTION,
    RIG_LIMITS = RIG_MAX_DISTANCE | RIG_BACKSTOP,
    RIG_ASSEMBLED = RIG_PULL | RIG_TETHERS | RIG_LIMITS /* in the implicit step's matrix */
};

/* What one object's skinning and skin constraints need in a frame. */
struct rig_record {
    int flags;
    int first_particle, particles;
    int transform; /* its index in `kinematic_transform`, within a substep */
    /* Offsets from a particle's index into `pose`: for the frame's start, and for the first of the
     * `sweeps` poses that follow. */
    int start_pose, next_pose, sweeps;
    int first_bind, morphs;
    int first_influence, influences;
    int first_bone, bones; /* a pose has 3 rows for each bone, then one for each morph weight */
    int first_root_motion; /* 3 rows for each substep, from the one before the frame */
};

/* An item of `skin_constraint`. The first three are in m, and `pull_rate` is in 1/s.
 * skin_constraints.cl has the accessor. */
INLINE scalar4 make_skin_constraint(scalar max_distance, scalar backstop, scalar backstop_radius,
                                    scalar pull_rate)
{
    return SCALAR4(max_distance, backstop, backstop_radius, pull_rate);
}

/* An item of `tether`: a length in m, and a stiffness from 0 to 1. */
INLINE scalar4 make_tether(scalar length, scalar stiffness)
{
    return SCALAR4(length, stiffness, 0.0f, 0.0f);
}

/* The counts in the first row of `capsule_body`. A row for each body follows. */
enum capsule_count { CAPSULE_BODIES, CAPSULE_TOTAL, CAPSULE_CLUSTERS };

/* A collision body: a range of capsules, and the object that they belong to. */
struct capsule_body {
    int first, count, object;
};

INLINE index4 make_capsule_body(int first, int count, int object)
{
    return INDEX4(first, count, object, 0);
}

INLINE struct capsule_body capsule_body_of(index4 row)
{
    struct capsule_body body = {row.x, row.y, row.z};
    return body;
}

/* A cluster's row of `near_capsule` is a count and then the capsules. If more are near than fit,
 * the cluster is tested against all capsules. */
#define NEAR_CAPSULE_FIELDS 16

/* Culling keeps the capsules within this many gaps, which covers the implicit step's near terms. */
#define CULLED_GAPS 1.25f

/* The contacts that a vertex, an edge or a face may have in the implicit step. A cluster has up to
 * a block of vertices, one of faces and two of edges. */
enum {
    CAPSULE_SLOTS = 2,
    CLUSTER_PRIMITIVES = 4 * BLOCK,
    CLUSTER_CAPSULE_SLOTS = CAPSULE_SLOTS * CLUSTER_PRIMITIVES
};

/* The x of such a contact's `term_key`. Its `term_source` is its slot of `capsule_force`. */
enum { CAPSULE_KEY = -2 };

/* A particle's row of `capsule_correction`: the largest positive and the largest negative
 * correction on each axis, as magnitudes; the sum of capsule_resting.cl; and a flag that it has any
 * of these. */
enum capsule_correction_field {
    CAPSULE_POSITIVE = 0,
    CAPSULE_NEGATIVE = 3,
    CAPSULE_RESTING_WEIGHT = 6,
    CAPSULE_CORRECTED = 7,
    CAPSULE_CORRECTION_FIELDS
};

#endif
