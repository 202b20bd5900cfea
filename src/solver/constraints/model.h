/* Springs, locks and soft pins as the solver sees them. */
#ifndef TL_SOLVER_CONSTRAINTS_MODEL_H
#define TL_SOLVER_CONSTRAINTS_MODEL_H

#include "base/vector.h"

#include <tulle/motion.h>

/* Holds one vertex of a constraint's first object to a target on its second. */
struct model_attachment {
    uint32_t vertex;
    /* The target, unless the constraint is anchored: a material point, as in
     * world/cutting/material_point.h. The last corner counts only if it has a weight. */
    uint32_t corners[4], is_lost;
    double weights[4];
    v3 anchor;     /* before the constraint's transform, and then the second object's */
    double length; /* m: a spring's at rest; a lock's height over its triangle */
    double stiffness, damping;
    /* Above 0, this is a coarse spring that stands in for finer ones, which are this many times as
     * stiff. It supplies only the share of its stiffness that they lose to numerical compliance. */
    double fine_stiffness_ratio;
};

struct model_constraint {
    uint64_t objects[2];
    bool locks, anchored;
    const struct model_attachment *attachments;
    int attachment_count;
    tulle_motion motion;
};

/* A change of an object's id, vertices or presence makes a new layout, and needs no new revision.
 */
struct model_constraints {
    uint64_t revision;
    const struct model_constraint *list;
    int count;
};

#endif
