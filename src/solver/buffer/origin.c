/* Moves the device's origin after bodies that have left it, since float32 is fine only near it. */
#include "base/box.h"
#include "solver/module.h"

static v3 place_of(const struct solver *solver, int particle)
{
    return v3_add(host_vector(solver, ARRAY_position, particle),
                  host_vector(solver, ARRAY_compensation, particle));
}

/* The middle of the bodies, if all of them are beyond `reach`. Otherwise 0. */
static v3 wanted_shift(const struct solver *solver, double reach)
{
    struct box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < solver->layout.count; i++) {
        const struct object_range *range = &solver->layout.ranges[i];
        for (int v = 0; range->is_body && v < range->topology->surface.vertex_count; v++) {
            v3 place = place_of(solver, range->first[DOMAIN_PARTICLES] + v);
            box = box_with(box, (struct box){place, place});
        }
    }
    struct box near = {{-reach, -reach, -reach}, {reach, reach, reach}};
    if (box.low.x > box.high.x || boxes_meet(&box, &near))
        return (v3){0, 0, 0};
    return nearest_origin(v3_scale(v3_add(box.low, box.high), 0.5));
}

tulle_status tl_move_origin(struct solver *solver, double reach, tulle_error *error)
{
    TRY(tl_host_copies_fetch_some(solver, (enum array_id[]){ARRAY_position, ARRAY_compensation}, 2,
                                  error));
    v3 shift = wanted_shift(solver, reach);
    if (v3_length(shift) == 0)
        return TULLE_OK;
    struct layout *layout = &solver->layout;
    scalar4 *position = solver->host_copies[ARRAY_position].items,
            *compensation = solver->host_copies[ARRAY_compensation].items;
    for (int i = 0; i < layout->count; i++) {
        struct object_range *range = &layout->ranges[i];
        int first = range->first[DOMAIN_PARTICLES];
        for (int p = first; p < first + range->topology->surface.vertex_count; p++)
            tl_host_copy_place(solver->backend, v3_sub(place_of(solver, p), shift), position + p,
                               compensation + p);
        range->packed = false;
    }
    tl_host_copy_edited(solver, ARRAY_position, 0, layout->extents[DOMAIN_PARTICLES]);
    tl_host_copy_edited(solver, ARRAY_compensation, 0, layout->extents[DOMAIN_PARTICLES]);
    layout->origin = v3_add(layout->origin, shift);
    solver->changes |= CHANGED_LAYOUT;
    solver->couplings_changed = true;
    solver->has_previous_state = false;
    solver->controller.known_clear = false;
    return TULLE_OK;
}

tulle_status tl_solver_recentre(struct solver *solver, const struct model *model,
                                tulle_error *error)
{
    TRY(tl_solver_pack(solver, model, error));
    return tl_move_origin(solver, ORIGIN_REACH, error);
}
