/* The blades module's hooks and stages. */
#include "solver/module.h"

#include "solver/blades/blades.h"

static int contacts_before(const struct model *model, int object)
{
    int count = 0;
    for (int i = 0; i < object; i++)
        count += model->objects[i]->blade_contact_count;
    return count;
}

static tulle_status configure(struct run *run)
{
    run->launch.blades.count = contacts_before(run->model, run->model->object_count);
    return TULLE_OK;
}

static struct blade_plane plane_of(const struct blade_contact *contact, v3 origin)
{
    struct blade_plane plane = {
        .advance = contact->advance, .stiffness = contact->stiffness, .limit = contact->limit};
    v3_put(plane.point, 0,
           v3_add(v3_sub(contact->point, origin), v3_scale(contact->normal, contact->depth)));
    v3_put(plane.normal, 0, contact->normal);
    return plane;
}

static tulle_status send_contacts(struct run *run, struct pool *pool)
{
    struct solver *solver = run->solver;
    int count = run->launch.blades.count, next = 0;
    struct blade_link *links = TAKE(pool, struct blade_link, count);
    struct blade_plane *planes = TAKE(pool, struct blade_plane, count);
    struct blade_force *forces = TAKE(pool, struct blade_force, count);
    int *last_of = TAKE(pool, int, solver->extents[DOMAIN_BODY_PARTICLES]); /* from 1 */
    if (pool->failed)
        return OUT_OF_MEMORY(run->error);
    for (int i = 0; i < run->model->object_count; i++) {
        const struct model_object *body = run->model->objects[i];
        for (int k = 0; k < body->blade_contact_count; k++, next++) {
            int particle = particle_of(&solver->layout.ranges[i], body->blade_contacts[k].vertex);
            planes[next] = plane_of(body->blade_contacts + k, solver->layout.origin);
            links[next] = (struct blade_link){particle, particle >= 0 && !last_of[particle], -1};
            if (particle >= 0 && last_of[particle])
                links[last_of[particle] - 1].next = next;
            if (particle >= 0)
                last_of[particle] = next + 1;
        }
    }
    TRY(tl_array_write(solver->backend, ARRAY_blade_link, 0, count, links, run->error));
    TRY(tl_array_write(solver->backend, ARRAY_blade_force, 0, count, forces, run->error));
    return tl_array_write(solver->backend, ARRAY_blade_plane, 0, count, planes, run->error);
}

static tulle_status begin_frame(struct run *run)
{
    struct pool pool = {0};
    run->solver->extents[DOMAIN_BLADE_CONTACTS] = run->launch.blades.count;
    tulle_status status = run->launch.blades.count > 0 ? send_contacts(run, &pool) : TULLE_OK;
    tl_pool_free(&pool);
    return status;
}

const struct module tl_blades_module = {.configure = configure, .begin_frame = begin_frame};

tulle_status tl_stage_blade_assembly(struct run *run)
{
    return tl_launch(run, KERNEL_assemble_blades, run->launch.blades.count);
}

tulle_status tl_stage_blade_forces(struct run *run)
{
    return tl_launch(run, KERNEL_sense_blades, run->launch.blades.count);
}

tulle_status tl_stage_blades(struct run *run)
{
    return tl_launch(run, KERNEL_project_blades, run->launch.blades.count);
}

tulle_status tl_read_blade_forces(struct solver *solver, const struct model *model, int object,
                                  struct pool *pool, double *forces, tulle_error *error)
{
    int first = contacts_before(model, object), end = contacts_before(model, object + 1);
    if (end > solver->extents[DOMAIN_BLADE_CONTACTS])
        return TULLE_OK;
    struct blade_force *all = TAKE(pool, struct blade_force, end);
    if (!all)
        return OUT_OF_MEMORY(error);
    TRY(tl_array_read(solver->backend, ARRAY_blade_force, end, all, error));
    for (int i = first; i < end; i++)
        forces[i - first] = all[i].mean;
    return TULLE_OK;
}
