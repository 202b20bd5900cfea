/* The contact report of a body's vertices: forces, counts and the objects touched. */
#include "base/check.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>
#include <tulle/contact.h>

static void report_none(size_t count, double *forces, uint32_t *counts, tulle_object *touched)
{
    if (forces)
        memset(forces, 0, 3 * count * sizeof *forces);
    if (counts)
        memset(counts, 0, count * sizeof *counts);
    if (touched)
        memset(touched, 0, count * sizeof *touched);
}

tulle_status tulle_get_contacts(tulle_world *world, tulle_object cloth, size_t first, size_t count,
                                double *forces, uint32_t *counts, tulle_object *touched,
                                tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_body(world, cloth, &found, error));
    TRY(tl_check_range(found, first, count, error));
    if (count == 0)
        return TULLE_OK;
    if (found->is_away) {
        report_none(count, forces, counts, touched);
        return TULLE_OK;
    }
    struct placement at;
    TRY(tl_world_find(world, found, &at, error));
    uint64_t *ids = touched ? calloc(count, sizeof *ids) : NULL;
    if (touched && !ids)
        return OUT_OF_MEMORY(error);
    tulle_status status = tl_solver_contacts(at.solver, at.model, at.object, first, count, forces,
                                             counts, ids, error);
    for (size_t i = 0; touched && status == TULLE_OK && i < count; i++) {
        const struct object *other = tl_object_with_id(&world->contents, ids[i]);
        touched[i] = other ? other->handle : (tulle_object){0, 0};
    }
    free(ids);
    return status;
}
