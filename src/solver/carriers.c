/* The keyed motions that carry the anchors of soft pins and locks. */
#include "solver/core.h"
#include "solver/rig.h"

#include <limits.h>
#include <stdlib.h>

static void fill_carrier(const struct solver *solver, const struct model *model,
                         const struct model_constraint *constraint, double time, quad *rows)
{
    const struct layout *layout = &solver->layout;
    ptrdiff_t index = tl_layout_find(layout, constraint->objects[1]) - layout->placements;
    struct transform own = tl_transform_at(&constraint->motion, time);
    struct transform object = tl_transform_at(&model->objects[index].motion, time);
    struct transform both = tl_transform_then(&own, &object);
    double shift[3];
    v3_put(shift, 0, v3_sub(tl_transform_point(&both, layout->origin), layout->origin));
    for (int k = 0; k < 3; k++)
        rows[k] = QUAD(both.rows[k].x, both.rows[k].y, both.rows[k].z, shift[k]);
}

tulle_status tl_carry_anchors(struct solver *solver, const struct model *model, double seconds,
                              int substeps, tulle_error *error)
{
    const struct model_constraints *constraints = &model->constraints;
    size_t slots = (size_t)substeps + 1, count = slots; /* carrier 0 is all zeros */
    for (int i = 0; i < constraints->count; i++)
        count += constraints->list[i].anchored ? slots : 0;
    solver->extents[EXTENT_CARRIERS] = 0;
    if (count == slots)
        return TULLE_OK;
    quad *rows = count <= INT_MAX / 3 ? calloc(count, 3 * sizeof *rows) : NULL;
    if (!rows)
        return OUT_OF_MEMORY(error);
    quad *next = rows + 3 * slots;
    for (int i = 0; i < constraints->count; i++)
        for (int slot = 0; constraints->list[i].anchored && slot <= substeps; slot++, next += 3)
            fill_carrier(solver, model, &constraints->list[i],
                         tl_instant(model, seconds, substeps, slot).time, next);
    solver->extents[EXTENT_CARRIERS] = (int)count;
    tulle_status status = tl_array_write(solver->backend, ARRAY_carrier, 0, count, rows, error);
    free(rows);
    return status;
}
