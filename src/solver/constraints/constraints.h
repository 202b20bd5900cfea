/* The constraints module: attachments (springs, locks and soft pins), velocity limits and impact
 * damping. */
#ifndef TL_SOLVER_CONSTRAINTS_CONSTRAINTS_H
#define TL_SOLVER_CONSTRAINTS_CONSTRAINTS_H

#include "solver/module.h"

/* Attachments on the device. They change without a new layout. */
struct attachments {
    uint64_t revision;
    struct pool pool;
    struct phases springs;
    int lock_count;
};

static inline struct attachments *attachments_of(const struct solver *solver)
{
    return solver->modules[MODULE_constraints];
}

static inline bool damps_impacts(const struct layout *layout)
{
    return layout->options[MODULE_constraints];
}

tulle_status tl_pack_attachments(struct solver *solver, const struct model *model,
                                 tulle_error *error);

/* Uploads the transforms that move the attachments' targets through this frame. */
tulle_status tl_send_target_transforms(struct solver *solver, const struct model *model,
                                       double seconds, int substeps, tulle_error *error);

/* The point about which a constraint's anchors are stored. */
static inline v3 anchor_origin(const struct layout *layout,
                               const struct model_constraint *constraint)
{
    return constraint->attachment_count > 0
               ? origin_for(constraint->attachments->anchor, layout->origin)
               : layout->origin;
}

#endif
