/* The character module: skinning, skin constraints and capsule colliders. */
#ifndef TL_SOLVER_CHARACTER_CHARACTER_H
#define TL_SOLVER_CHARACTER_CHARACTER_H

#include "solver/module.h"
#include "solver/particles/kinematics.h"

tulle_status tl_pack_skin(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_skin_constraints(const struct packing *packing, tulle_error *error);

/* Within the stage `contact_assembly`. */
tulle_status tl_assemble_capsules(struct run *run);

/* poses.c */
int tl_model_rig_flags(const struct model *model);
tulle_status tl_send_rigs(struct kinematics *kinematics, tulle_error *error);

/* capsules.c */

/* Writes a capsule's two end spheres. One that lies within the other is replaced by it, as no cone
 * joins the two. */
void tl_put_capsule(const v3 *points, const double *radii, scalar4 *first, scalar4 *second);
int tl_model_capsules(const struct model *model);
tulle_status tl_send_capsules(struct kinematics *kinematics, tulle_error *error);

#endif
