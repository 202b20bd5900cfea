/* Uploads the keyed transforms that move the anchors of soft pins and locks, for each substep. */
#include "solver/character/rig.h"
#include "solver/constraints/constraints.h"
#include "solver/particles/kinematics.h"

#include <limits.h>
#include <stdlib.h>

static void fill_target_transform(const struct solver *solver, const struct model *model,
                                  const struct model_constraint *constraint, double time,
                                  scalar4 *rows)
{
    const struct layout *layout = &solver->layout;
    ptrdiff_t index = tl_layout_find(layout, constraint->objects[1]) - layout->ranges;
    struct affine own = tl_transform_at(&constraint->motion, time);
    struct affine object = tl_transform_at(&model->objects[index]->motion, time);
    struct affine both = tl_affine_product(&object, &own);
    both.shift = v3_sub(affine_point(&both, anchor_origin(layout, constraint)), layout->origin);
    tl_put_rows(&both, rows);
}

tulle_status tl_send_target_transforms(struct solver *solver, const struct model *model,
                                       double seconds, int substeps, tulle_error *error)
{
    const struct model_constraints *constraints = &model->constraints;
    size_t per_transform = (size_t)substeps + 1,
           count = per_transform; /* transform 0 is all zeros */
    for (int i = 0; i < constraints->count; i++)
        count += constraints->list[i].anchored ? per_transform : 0;
    solver->extents[DOMAIN_TARGET_TRANSFORMS] = 0;
    if (count == per_transform)
        return TULLE_OK;
    scalar4 *rows = count <= INT_MAX / 3 ? calloc(count, 3 * sizeof *rows) : NULL;
    if (!rows)
        return OUT_OF_MEMORY(error);
    scalar4 *next = rows + 3 * per_transform;
    for (int i = 0; i < constraints->count; i++)
        for (int substep = 0; constraints->list[i].anchored && substep <= substeps;
             substep++, next += 3)
            fill_target_transform(solver, model, &constraints->list[i],
                                  tl_instant(model, seconds, substeps, substep).time, next);
    solver->extents[DOMAIN_TARGET_TRANSFORMS] = (int)count;
    tulle_status status =
        tl_array_write(solver->backend, ARRAY_target_transform, 0, count, rows, error);
    free(rows);
    return status;
}
