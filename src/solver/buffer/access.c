/* Reading and writing positions and velocities in the user's order, and saving and restoring the
 * state. */
#include "solver/buffer/relayout.h"
#include "solver/buffer/state.h"
#include "solver/particles/kinematics.h"

#include <stdlib.h>
#include <string.h>

/* From a particle's skin, which is what the user sets and reads, to where it has yielded. */
static v3 yield_offset(const struct solver *solver, int particle)
{
    return is_yielding(&solver->layout, particle)
               ? host_vector(solver, ARRAY_yield_offset, particle)
               : (v3){0, 0, 0};
}

static tulle_status fetch(struct solver *solver, const struct model *model, enum quantity quantity,
                          tulle_error *error)
{
    TRY(tl_solver_pack(solver, model, error));
    if (quantity == QUANTITY_VELOCITY)
        return tl_host_copy_fetch(solver, ARRAY_velocity, error);
    static const enum array_id arrays[] = {ARRAY_position, ARRAY_compensation, ARRAY_yield_offset};
    return tl_host_copies_fetch_some(solver, arrays, solver->layout.options[MODULE_yield] ? 3 : 2,
                                     error);
}

tulle_status tl_solver_read(struct solver *solver, const struct model *model, int object,
                            enum quantity quantity, size_t first, size_t count, double *numbers,
                            tulle_error *error)
{
    TRY(fetch(solver, model, quantity, error));
    for (size_t i = 0; i < count; i++) {
        int particle = particle_of(&solver->layout.ranges[object], first + i);
        v3 value = {0, 0, 0};
        if (quantity == QUANTITY_VELOCITY)
            value = particle < 0 ? value : host_vector(solver, ARRAY_velocity, particle);
        else if (particle < 0)
            value = tl_placed_vertex(model->objects[object], first + i, model->time);
        else
            value = v3_add(v3_sub(solver->layout.origin, yield_offset(solver, particle)),
                           v3_add(host_vector(solver, ARRAY_position, particle),
                                  host_vector(solver, ARRAY_compensation, particle)));
        v3_put(numbers, i, value);
    }
    return TULLE_OK;
}

static void write_particle(struct solver *solver, enum quantity quantity, int particle, v3 value)
{
    struct host_copy *host_copies = solver->host_copies;
    solver->controller.was_implicit = false; /* BDF2's history does not lead to the new state */
    if (quantity == QUANTITY_VELOCITY) {
        scalar4 *velocity = (scalar4 *)host_copies[ARRAY_velocity].items + particle;
        *velocity = SCALAR4(value.x, value.y, value.z, velocity->w);
        tl_host_copy_edited(solver, ARRAY_velocity, particle, 1);
        return;
    }
    value = v3_add(value, yield_offset(solver, particle));
    tl_host_copy_place(solver->backend, v3_sub(value, solver->layout.origin),
                       (scalar4 *)host_copies[ARRAY_position].items + particle,
                       (scalar4 *)host_copies[ARRAY_compensation].items + particle);
    tl_host_copy_edited(solver, ARRAY_position, particle, 1);
    tl_host_copy_edited(solver, ARRAY_compensation, particle, 1);
    solver->controller.known_clear = false;
}

tulle_status tl_solver_write(struct solver *solver, const struct model *model, int object,
                             enum quantity quantity, size_t first, size_t count,
                             const double *numbers, tulle_error *error)
{
    TRY(fetch(solver, model, quantity, error));
    solver->has_previous_state = false;
    for (size_t i = 0; i < count; i++) {
        int particle = particle_of(&solver->layout.ranges[object], first + i);
        if (particle >= 0)
            write_particle(solver, quantity, particle, v3_at(numbers, i));
    }
    return TULLE_OK;
}

tulle_status tl_solver_contacts(struct solver *solver, const struct model *model, int object,
                                size_t first, size_t count, double *forces, uint32_t *counts,
                                uint64_t *others, tulle_error *error)
{
    TRY(fetch(solver, model, QUANTITY_POSITION, error));
    TRY(tl_host_copies_fetch_some(
        solver, (enum array_id[]){ARRAY_contact_force, ARRAY_contact_report}, 2, error));
    for (size_t i = 0; i < count; i++) {
        int particle = particle_of(&solver->layout.ranges[object], first + i);
        double inverse_mass =
            particle < 0 ? 0
                         : ((const scalar4 *)solver->host_copies[ARRAY_position].items)[particle].w;
        index4 touch =
            particle < 0
                ? INDEX4(0, 0, 0, 0)
                : ((const index4 *)solver->host_copies[ARRAY_contact_report].items)[particle];
        if (forces)
            v3_put(forces, i,
                   inverse_mass > 0 ? v3_scale(host_vector(solver, ARRAY_contact_force, particle),
                                               1 / inverse_mass)
                                    : (v3){0, 0, 0});
        if (counts)
            counts[i] = touch.x;
        if (others)
            others[i] = touch.x == 0 ? 0 : touch.z ? touch.z : touch.y;
    }
    return TULLE_OK;
}

/* An array starts from 0 if its length differs, as the membranes' does under another patch size. */
static tulle_status copy_host_copies(const struct host_copy *from, const int *from_extents,
                                     const int *extents, struct host_copy *to, tulle_error *error)
{
    for (enum array_id array = 0; array < ARRAY_COUNT; array++) {
        if (!from[array].items)
            continue;
        enum array_domain domain = tl_arrays[array].domain;
        int count = domain == DOMAIN_CACHED_CONTACTS ? from_extents[domain] : extents[domain];
        size_t bytes = count * tl_arrays[array].item_size;
        to[array].items = calloc(bytes + 1, 1);
        if (!to[array].items) {
            tl_host_copies_drop(to);
            return OUT_OF_MEMORY(error);
        }
        if (count == from_extents[domain])
            memcpy(to[array].items, from[array].items, bytes);
    }
    return TULLE_OK;
}

tulle_status tl_solver_save(struct solver *solver, const struct model *model,
                            struct solver_state **state, tulle_error *error)
{
    TRY(tl_solver_pack(solver, model, error));
    TRY(tl_host_copies_fetch(solver, error));
    struct solver_state *saved = calloc(1, sizeof *saved);
    if (!saved)
        return OUT_OF_MEMORY(error);
    memcpy(saved->extents, solver->extents, sizeof saved->extents);
    saved->controller = solver->controller;
    saved->origin = solver->layout.origin;
    tulle_status status = copy_host_copies(solver->host_copies, saved->extents, saved->extents,
                                           saved->host_copies, error);
    if (status == TULLE_OK)
        *state = saved;
    else
        free(saved);
    return status;
}

tulle_status tl_solver_restore(struct solver *solver, const struct model *model,
                               const struct solver_state *state, tulle_error *error)
{
    struct layout layout;
    struct host_copy host_copies[ARRAY_COUNT] = {{0}};
    tulle_status status =
        tl_layout_build(model, &solver->layout, tl_topology_sizes(solver), &layout, error);
    if (status == TULLE_OK)
        status = copy_host_copies(state->host_copies, state->extents, layout.extents, host_copies,
                                  error);
    if (status == TULLE_OK) {
        layout.origin = state->origin;
        solver->controller = state->controller;
        /* As at the save, so that an edit before the next step shows as one. */
        for (int i = 0; i < layout.count; i++)
            layout.ranges[i].attribute_revision = model->objects[i]->attribute_revision;
        solver->exclusion_revision = model->exclusion_revision;
        tl_adopt_layout(solver, &layout, host_copies, state->extents[DOMAIN_CACHED_CONTACTS]);
    }
    tl_layout_free(&layout);
    return status;
}

void tl_solver_state_destroy(struct solver_state *state)
{
    if (state)
        tl_host_copies_drop(state->host_copies);
    free(state);
}
