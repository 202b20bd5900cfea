/* Packs the forces module's per-particle arrays, if the model uses any force that needs them. */
#include "mesh/buckets.h"
#include "solver/collision/collision.h"
#include "solver/constraints/constraints.h"
#include "solver/forces/forces.h"
#include "solver/particles/particles.h"

static tulle_status send_particles(const struct packing *packing, enum array_id array,
                                   const void *items, tulle_error *error)
{
    const struct object_range *range = packing->range;
    return tl_array_write(packing->solver->backend, array, range->first[DOMAIN_PARTICLES],
                          range->count[DOMAIN_PARTICLES], items, error);
}

static tulle_status pack_surface_material(const struct packing *packing, tulle_error *error)
{
    scalar4 *material = TAKE(packing->pool, scalar4, packing->range->count[DOMAIN_PARTICLES]);
    if (!material)
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < packing->range->topology->surface.vertex_count; v++)
        material[v] = make_surface_material(vertex_field(packing, ATTRIBUTE_BOUNCE, v),
                                            vertex_field(packing, ATTRIBUTE_STICKINESS, v),
                                            vertex_field(packing, ATTRIBUTE_FIELD_MAGNITUDE, v));
    return send_particles(packing, ARRAY_surface_material, material, error);
}

/* A cloth's triangles or a solid's tetrahedra. Each names two neighbours of each of its corners. */
struct corners {
    const int *vertices;
    int count, width;
};

static struct corners corners_of(const struct packing *packing)
{
    const struct topology *topology = packing->range->topology;
    if (packing->object->is_softbody)
        return (struct corners){(const int *)topology->tets, 4 * packing->object->tet_count, 4};
    return (struct corners){(const int *)topology->surface.triangles,
                            3 * topology->surface.triangle_count, 3};
}

/* 1/m for each vertex, and 0 off a rope: times the air's speed squared, it is an acceleration. */
static void find_rope_drag(const struct packing *packing, double *drag)
{
    const struct surface *surface = &packing->range->topology->surface;
    double density = object_number(packing->object, ATTRIBUTE_LINE_DENSITY);
    for (int corner = 0; density > 0 && corner < 3 * surface->triangle_count; corner++) {
        int v = surface->triangles[corner / 3][corner % 3];
        if (surface->flat[corner / 3])
            drag[v] = AIR_DENSITY / 2 * vertex_field(packing, ATTRIBUTE_AIR_DRAG, v) *
                      vertex_field(packing, ATTRIBUTE_THICKNESS, v) /
                      (density * vertex_field(packing, ATTRIBUTE_MASS_SCALE, v));
    }
}

static tulle_status pack_force_weights(const struct packing *packing, tulle_error *error)
{
    const struct surface *surface = &packing->range->topology->surface;
    if (!packing->range->is_body)
        return TULLE_OK;
    scalar4 *force_weight = TAKE(packing->pool, scalar4, packing->range->count[DOMAIN_PARTICLES]);
    int *neighbours = TAKE(packing->pool, int, surface->vertex_count);
    double *masses = tl_vertex_masses(packing), mean = 0;
    double *drag = TAKE(packing->pool, double, surface->vertex_count);
    if (!force_weight || !drag || !neighbours || !masses)
        return OUT_OF_MEMORY(error);
    struct corners corners = corners_of(packing);
    for (int i = 0; i < corners.count; i++)
        neighbours[corners.vertices[i]] += 2;
    for (int v = 0; v < surface->vertex_count; v++)
        mean += masses[v] / surface->vertex_count;
    find_rope_drag(packing, drag);
    for (int v = 0; v < surface->vertex_count; v++)
        force_weight[v] =
            make_force_weight(vertex_field(packing, ATTRIBUTE_RELATIVE_DAMPING, v),
                              masses[v] / fmax(neighbours[v], 1), masses[v] / mean, drag[v]);
    return send_particles(packing, ARRAY_force_weight, force_weight, error);
}

static tulle_status pack_one_rings(const struct packing *packing, tulle_error *error)
{
    const struct surface *surface = &packing->range->topology->surface;
    struct corners corners = corners_of(packing);
    int first = packing->range->first[DOMAIN_PARTICLES];
    int *used = &packing->solver->extents[DOMAIN_ONE_RINGS];
    int(*ranges)[2] =
        tl_pool_take(packing->pool, packing->range->count[DOMAIN_PARTICLES], sizeof *ranges);
    int(*one_rings)[2] = tl_pool_take(packing->pool, corners.count, sizeof *one_rings);
    struct buckets around;
    if (!ranges || !one_rings ||
        !tl_buckets_fill(packing->pool, corners.vertices, corners.count, surface->vertex_count,
                         &around))
        return OUT_OF_MEMORY(error);
    for (int v = 0; v < surface->vertex_count; v++) {
        ranges[v][0] = *used + around.start[v];
        ranges[v][1] = bucket_size(&around, v);
    }
    for (int i = 0; i < corners.count; i++) {
        int own = around.items[i] % corners.width;
        const int *element = corners.vertices + around.items[i] - own;
        one_rings[i][0] = first + element[(own + 1) % corners.width];
        one_rings[i][1] = first + element[(own + corners.width - 1) % corners.width];
    }
    TRY(tl_array_write(packing->solver->backend, ARRAY_one_ring, *used, corners.count, one_rings,
                       error));
    *used += corners.count;
    return send_particles(packing, ARRAY_one_ring_range, ranges, error);
}

static tulle_status pack_objects(struct solver *solver, const struct model *model,
                                 struct pool *pool, tulle_error *error)
{
    struct forces *forces = forces_of(solver);
    bool wants_one_rings = forces->uses.one_rings && !forces->has_one_rings;
    if (wants_one_rings)
        solver->extents[DOMAIN_ONE_RINGS] = 0;
    for (int i = 0; i < model->object_count; i++) {
        struct packing packing = {solver, model->objects[i], &solver->layout.ranges[i], i, pool};
        TRY(pack_surface_material(&packing, error));
        if (forces->uses.one_rings || forces->uses.fields)
            TRY(pack_force_weights(&packing, error));
        if (wants_one_rings && packing.range->is_body)
            TRY(pack_one_rings(&packing, error));
        tl_pool_free(pool);
    }
    forces->has_one_rings |= wants_one_rings;
    return tl_pack_force_parameters(solver, model, pool, error);
}

static tulle_status send_settings(struct solver *solver, tulle_error *error)
{
    const struct forces *forces = forces_of(solver);
    struct force_settings settings = {solver->layout.count, forces->field_sources,
                                      forces->uses.fields, forces->uses.gusts,
                                      has_adhesion(&solver->layout)};
    int has_local_wind = uses_local_wind(&forces->uses);
    TRY(tl_array_write(solver->backend, ARRAY_force_settings, 0, 1, &settings, error));
    return tl_array_write(solver->backend, ARRAY_has_local_wind, 0, 1, &has_local_wind, error);
}

tulle_status tl_pack_forces(struct solver *solver, const struct model *model, tulle_error *error)
{
    struct forces *forces = forces_of(solver);
    bool gusts = world_number(model, ATTRIBUTE_GUST_SPEED) > 0;
    if (forces->is_packed && forces->uses.gusts == gusts)
        return TULLE_OK;
    struct force_uses uses = {.gusts = gusts, .one_rings = damps_impacts(&solver->layout)};
    for (int i = 0; i < model->object_count; i++)
        tl_note_force_uses(model->objects[i], &uses);
    bool any = uses.local_gravity || uses.one_rings || uses.fields || uses_local_wind(&uses) ||
               uses.restitution || collision_of(solver)->has_weak_contact;
    *forces = (struct forces){.has_one_rings = forces->has_one_rings, .uses = uses};
    solver->extents[DOMAIN_FORCE_PARTICLES] = any ? solver->layout.extents[DOMAIN_PARTICLES] : 0;
    solver->extents[DOMAIN_FORCE_OBJECTS] = any ? model->object_count : 0;
    solver->extents[DOMAIN_FIELD_SOURCE_BOXES] = 0;
    struct pool pool = {0};
    tulle_status status = any ? pack_objects(solver, model, &pool, error) : TULLE_OK;
    tl_pool_free(&pool);
    TRY(status);
    TRY(send_settings(solver, error));
    forces->is_packed = true;
    return TULLE_OK;
}
