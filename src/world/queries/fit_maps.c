/* Fit maps: a body's strain, stress and contact pressure. */
#include "solver/diagnostics/fit_maps.h"

#include "base/check.h"
#include "world/world.h"

#include <string.h>

tulle_status tulle_get_fit(tulle_world *world, tulle_object body, tulle_fit what, tulle_domain per,
                           double *values, size_t count, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_body(world, body, &found, error));
    if ((unsigned)what > TULLE_FIT_PRESSURE)
        return REFUSE(error, "%s: what is %d, which is no TULLE_FIT_ value", found->label,
                      (int)what);
    bool is_softbody = found->model.is_softbody;
    if (per != TULLE_PER_VERTEX && per != (is_softbody ? TULLE_PER_TET : TULLE_PER_TRIANGLE))
        return REFUSE(error, "%s: its fit is by vertex or by %s", found->label,
                      is_softbody ? "tetrahedron" : "triangle");
    if (count != tl_element_count(found, per))
        return REFUSE(error, "%s: count is %zu, but its fit has %zu values", found->label, count,
                      tl_element_count(found, per));
    if (count == 0)
        return TULLE_OK;
    REQUIRE(values, error);
    memset(values, 0, count * sizeof *values);
    if (found->is_away)
        return TULLE_OK;
    struct placement at;
    TRY(tl_world_find(world, found, &at, error));
    return tl_solver_fit(at.solver, at.model, at.object, what, per == TULLE_PER_VERTEX, values,
                         error);
}

double tulle_scale_fit(double *values, size_t count, double full)
{
    bool automatic = !(full > 0);
    full = automatic ? 0 : full;
    for (size_t i = 0; values && automatic && i < count; i++)
        full = fmax(full, values[i]);
    for (size_t i = 0; values && i < count; i++)
        values[i] = full > 0 ? fmin(fmax(values[i] / full, 0), 1) : 0;
    return full;
}
