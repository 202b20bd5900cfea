/* Uploads a frame's capsule tables: each collision body's capsules after each substep. */
#include "solver/character/character.h"
#include "solver/character/rig.h"
#include "solver/particles/kinematics.h"

#include <limits.h>

struct tables {
    index4 *bodies;
    scalar4 *bounds, *surfaces, *ends;
    size_t total; /* capsules */
};

int tl_model_capsules(const struct model *model)
{
    size_t count = 0;
    for (int i = 0; i < model->object_count; i++)
        count += capsule_count_of(model->objects[i]);
    return count < INT_MAX ? (int)count : INT_MAX;
}

void tl_put_capsule(const v3 *points, const double *radii, scalar4 *first, scalar4 *second)
{
    bool nested = v3_distance(points[1], points[0]) <= fabs(radii[1] - radii[0]);
    int larger = radii[1] > radii[0], one = nested ? larger : 0, other = nested ? larger : 1;
    *first = SCALAR4(points[one].x, points[one].y, points[one].z, radii[one]);
    *second = SCALAR4(points[other].x, points[other].y, points[other].z, radii[other]);
}

/* `posed` holds the body's ends in each of its poses. */
static void place_capsules(const struct kinematics *kinematics, const struct model_object *object,
                           const v3 *posed, int substep, scalar4 *ends, size_t total)
{
    struct instant instant = instant_of(kinematics, substep);
    struct blend blend = tl_blend_at(object->rig.pending, instant);
    struct affine keys = tl_transform_at(&object->motion, instant.time);
    keys.shift = v3_sub(keys.shift, kinematics->solver->layout.origin);
    size_t count = object->rig.vertex_count;
    const v3 *from = posed + blend.poses[0] * count, *to = posed + blend.poses[1] * count;
    for (size_t c = 0; c < count / 2; c++) {
        v3 points[2];
        for (size_t k = 0, end = 2 * c; k < 2; k++, end++)
            points[k] = affine_point(
                &keys, v3_add(from[end], v3_scale(v3_sub(to[end], from[end]), blend.weight)));
        tl_put_capsule(points, object->rig.radii + 2 * c, ends + c, ends + total + c);
    }
}

static v3 point_of(scalar4 end)
{
    return (v3){end.x, end.y, end.z};
}

/* A sphere that bounds `runs` runs of `count` end spheres. The runs start `total` apart. */
static scalar4 bounding_sphere(const scalar4 *ends, int count, size_t runs, size_t total)
{
    v3 centre = {0, 0, 0};
    for (size_t run = 0; run < runs; run++) {
        for (int c = 0; c < count; c++)
            centre = v3_add(centre, point_of(ends[run * total + c]));
    }
    centre = v3_scale(centre, 1.0 / (double)(runs * count));
    double radius = 0;
    for (size_t run = 0; run < runs; run++) {
        for (int c = 0; c < count; c++) {
            scalar4 end = ends[run * total + c];
            double distance = v3_distance(point_of(end), centre) + end.w;
            radius = distance > radius ? distance : radius;
        }
    }
    return SCALAR4(centre.x, centre.y, centre.z, radius);
}

static tulle_status fill_body(struct kinematics *kinematics, const struct tables *tables, int body,
                              tulle_error *error)
{
    struct capsule_body record = capsule_body_of(tables->bodies[1 + body]);
    const struct model_object *object = kinematics->model->objects[record.object];
    size_t count = object->rig.vertex_count, places = count * (object->rig.pending + 1);
    v3 *posed = TAKE(&kinematics->pool, v3, places);
    if (!posed)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < places; i++)
        posed[i] = tl_skinned_place(object, i % count, (int)(i / count));
    scalar4 *ends = tables->ends + record.first,
            surface = tl_collider_surface(object, record.object);
    for (int substep = 0; substep <= kinematics->substeps; substep++)
        place_capsules(kinematics, object, posed, substep, ends + 2 * tables->total * substep,
                       tables->total);
    for (int c = 0; c < record.count; c++)
        tables->surfaces[record.first + c] = SCALAR4(surface.x, surface.y, c, surface.w);
    tables->bounds[body] =
        bounding_sphere(ends, record.count, 2 * ((size_t)kinematics->substeps + 1), tables->total);
    tables->bounds[body].w += CULLED_GAPS * surface.x;
    return TULLE_OK;
}

static tulle_status fill_tables(struct kinematics *kinematics, const struct tables *tables,
                                tulle_error *error)
{
    int bodies = 0, first = 0;
    for (int i = 0; i < kinematics->model->object_count; i++) {
        int count = capsule_count_of(kinematics->model->objects[i]);
        if (count == 0)
            continue;
        tables->bodies[1 + bodies] = make_capsule_body(first, count, i);
        TRY(fill_body(kinematics, tables, bodies++, error));
        first += count;
    }
    tables->bodies[0] = INDEX4(bodies, first, kinematics->solver->layout.body_clusters, 0);
    return TULLE_OK;
}

tulle_status tl_send_capsules(struct kinematics *kinematics, tulle_error *error)
{
    struct solver *solver = kinematics->solver;
    size_t total = tl_model_capsules(kinematics->model);
    if (total == 0)
        return TULLE_OK;
    /* Lanes read up to a block past the last of each list. */
    size_t bodies = (size_t)kinematics->model->object_count + BLOCK;
    size_t ends = 2 * total * (kinematics->substeps + 1) + BLOCK;
    if (ends > INT_MAX)
        return FAIL(error, TULLE_NO_MEMORY, "too many capsules for %d substeps",
                    kinematics->substeps);
    struct tables tables = {
        TAKE(&kinematics->pool, index4, bodies), TAKE(&kinematics->pool, scalar4, bodies),
        TAKE(&kinematics->pool, scalar4, total), TAKE(&kinematics->pool, scalar4, ends), total};
    if (!tables.bodies || !tables.bounds || !tables.surfaces || !tables.ends)
        return OUT_OF_MEMORY(error);
    TRY(fill_tables(kinematics, &tables, error));
    solver->extents[DOMAIN_CAPSULE_BODIES] = (int)bodies;
    solver->extents[DOMAIN_CAPSULES] = (int)total;
    solver->extents[DOMAIN_CAPSULE_ENDS] = (int)ends;
    solver->extents[DOMAIN_CAPSULE_CLUSTERS] = solver->layout.body_clusters;
    solver->extents[DOMAIN_CAPSULE_CORRECTIONS] = solver->extents[DOMAIN_BODY_PARTICLES];
    TRY(tl_array_write(solver->backend, ARRAY_capsule_body, 0, bodies, tables.bodies, error));
    TRY(tl_array_write(solver->backend, ARRAY_capsule_bound, 0, bodies, tables.bounds, error));
    TRY(tl_array_write(solver->backend, ARRAY_capsule_surface, 0, total, tables.surfaces, error));
    return tl_array_write(solver->backend, ARRAY_capsule_end, 0, ends, tables.ends, error);
}
