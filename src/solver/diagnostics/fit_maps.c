#include "solver/diagnostics/fit_maps.h"

#include "kernels/elastic/stress.h"
#include "solver/core.h"
#include "solver/elastic/elastic.h"
#include "solver/elastic/rest_shape.h"

#include <string.h>

struct fitting {
    struct pool pool;
    const struct model_object *object;
    const struct surface *surface;
    tulle_fit what;
    const uint32_t *corners;
    size_t arity, element_count;
    double *positions;
    double *excess;                /* of a cloth's membranes, as in `membrane_excess` */
    int *membrane_of;              /* for each triangle of its surface */
    struct star_sums *stars;       /* of a solid's vertices */
    double *of_elements, *sizes;   /* in the user's order */
    double *of_particles, *shares; /* in the surface's; each of the first is times the second */
};

static vec3 as_vec3(v3 a)
{
    return vec(a.x, a.y, a.z);
}

/* The largest eigenvalue of a symmetric matrix, from the cubic's trigonometric root. */
static double largest_of_three(const v3 *rows)
{
    double mean = (rows[0].x + rows[1].y + rows[2].z) / 3;
    v3 x = v3_sub(rows[0], (v3){mean, 0, 0}), y = v3_sub(rows[1], (v3){0, mean, 0});
    v3 z = v3_sub(rows[2], (v3){0, 0, mean});
    double size = sqrt((v3_dot(x, x) + v3_dot(y, y) + v3_dot(z, z)) / 6);
    if (size < 1e-12)
        return mean;
    double cosine = v3_dot(x, v3_cross(y, z)) / (2 * size * size * size);
    return mean + 2 * size * cos(acos(fmin(fmax(cosine, -1), 1)) / 3);
}

/* A fold across an edge shortens its chord but not the cloth, so the membrane is unfolded first. */
static void fit_triangle(struct fitting *fitting, int t)
{
    const struct surface *surface = fitting->surface;
    int own = surface->user_triangle[t];
    struct rest_shape rest = tl_rest_shape(fitting->object, surface, t);
    struct membrane m;
    for (int k = 1; k < 3; k++) {
        m.u[k] = rest_shape_gradient(&rest, k, 0);
        m.v[k] = rest_shape_gradient(&rest, k, 1);
    }
    v3 first = v3_at(fitting->positions, stencil_vertex(surface, t, 0));
    vec3 points[6], stiffness = tl_membrane_stiffness(fitting->object, own);
    for (int k = 0; k < 6; k++)
        points[k] =
            as_vec3(v3_sub(v3_at(fitting->positions, stencil_vertex(surface, t, k)), first));
    double slack[3], excess[3];
    for (int k = 0; k < 3; k++)
        excess[k] = fitting->excess[BLOCK_INDEX(fitting->membrane_of[t], k, 3)];
    tl_rest_slack(surface, t, slack);
    membrane_measure(&m, points[1], points[2], (const double[3]){0});
    membrane_unfold(&m, points, slack, stiffness, excess);

    struct membrane_curve curve = tl_membrane_curve(fitting->object, own);
    vec3 metric = vec(m.stretch_u * m.stretch_u, m.stretch_v * m.stretch_v,
                      m.shear * m.stretch_u * m.stretch_v);
    fitting->sizes[own] = rest.area;
    fitting->of_elements[own] =
        fitting->what == TULLE_FIT_STRAIN
            ? sqrt(major_principal_value(metric)) - 1
            : major_principal_value(membrane_stress(membrane_strain(&m), stiffness, &curve));
}

struct fitted_tet {
    v3 rest[3], now[3];
    double rest_volume, volume;
    double fields[TET_FIELDS];
};

static struct fitted_tet tet_at(const struct fitting *fitting, size_t index)
{
    const struct model_object *solid = fitting->object;
    struct fitted_tet tet = {0};
    tl_tet_sides(solid, solid->mesh.positions, index, tet.rest);
    tet.rest_volume = tl_scale_tet_sides(solid, index, tet.rest);
    tet.volume = tl_tet_sides(solid, fitting->positions, index, tet.now);
    tl_tet_fields(solid, index, tet.rest, tet.fields);
    return tet;
}

static double solid_strain(const struct fitted_tet *tet)
{
    v3 columns[3] = {{0, 0, 0}}, squared[3];
    for (int k = 0; k < 3; k++) {
        v3 slope = v3_scale(v3_cross(tet->rest[(k + 1) % 3], tet->rest[(k + 2) % 3]),
                            1 / (6 * tet->rest_volume));
        columns[0] = v3_add(columns[0], v3_scale(tet->now[k], slope.x));
        columns[1] = v3_add(columns[1], v3_scale(tet->now[k], slope.y));
        columns[2] = v3_add(columns[2], v3_scale(tet->now[k], slope.z));
    }
    for (int k = 0; k < 3; k++)
        squared[k] = (v3){v3_dot(columns[k], columns[0]), v3_dot(columns[k], columns[1]),
                          v3_dot(columns[k], columns[2])};
    return sqrt(largest_of_three(squared)) - 1;
}

static double solid_stress(const struct fitting *fitting, const struct fitted_tet *tet,
                           const uint32_t *corners)
{
    struct nodal_stress nodal = no_nodal_stress();
    for (int k = 0; k < 4; k++) {
        struct nodal_stress corner = star_stress(&fitting->stars[corners[k]]);
        add_corner_stress(&nodal, &corner);
    }
    vec3 sides[3] = {as_vec3(tet->now[0]), as_vec3(tet->now[1]), as_vec3(tet->now[2])}, stress[3];
    tet_stress(tl_tet_kind(fitting->object), sides, tet->fields, tet->rest_volume,
               fmax(tet->volume, MIN_VOLUME_RATIO * tet->rest_volume), &nodal, stress);
    v3 rows[3];
    for (int k = 0; k < 3; k++)
        rows[k] = (v3){stress[k].x, stress[k].y, stress[k].z};
    return largest_of_three(rows);
}

static void fit_tets(struct fitting *fitting)
{
    bool is_stress = fitting->what == TULLE_FIT_STRESS;
    for (int v = 0; v < fitting->object->mesh.vertex_count; v++)
        fitting->stars[v] = empty_star();
    for (size_t t = 0; is_stress && t < fitting->element_count; t++) {
        struct fitted_tet tet = tet_at(fitting, t);
        vec3 sides[3] = {as_vec3(tet.now[0]), as_vec3(tet.now[1]), as_vec3(tet.now[2])};
        for (int k = 0; k < 4; k++)
            add_to_star(&fitting->stars[fitting->corners[4 * t + k]], sides, tet.fields,
                        tet.rest_volume);
    }
    for (size_t t = 0; t < fitting->element_count; t++) {
        struct fitted_tet tet = tet_at(fitting, t);
        fitting->sizes[t] = tet.rest_volume;
        fitting->of_elements[t] =
            is_stress ? solid_stress(fitting, &tet, fitting->corners + 4 * t) : solid_strain(&tet);
    }
}

static double at_vertex(const struct fitting *fitting, size_t vertex)
{
    int v = fitting->surface->vertex_of[vertex];
    return v >= 0 && fitting->shares[v] > 0 ? fitting->of_particles[v] / fitting->shares[v] : 0;
}

/* An element that has no size yet, such as one of a sheet's back, takes its corners' mean. */
static void fit_by_corners(struct fitting *fitting)
{
    for (size_t corner = 0; corner < fitting->arity * fitting->element_count; corner++)
        if (fitting->sizes[corner / fitting->arity] == 0)
            fitting->of_elements[corner / fitting->arity] +=
                at_vertex(fitting, fitting->corners[corner]) / (double)fitting->arity;
}

static void fit_elements(struct fitting *fitting)
{
    const struct surface *surface = fitting->surface;
    if (fitting->object->is_softbody)
        fit_tets(fitting);
    for (int t = 0; fitting->object->is_cloth && t < surface->triangle_count; t++)
        if (!surface->flat[t])
            fit_triangle(fitting, t);
    for (size_t corner = 0; corner < fitting->arity * fitting->element_count; corner++) {
        size_t element = corner / fitting->arity;
        int v = surface->vertex_of[fitting->corners[corner]];
        if (v < 0)
            continue;
        fitting->of_particles[v] += fitting->sizes[element] * fitting->of_elements[element];
        fitting->shares[v] += fitting->sizes[element];
    }
    fit_by_corners(fitting);
}

/* A vertex's force, along the normals of its triangles, over a third of their area. */
static void press(struct fitting *fitting, const double *forces)
{
    const struct surface *surface = fitting->surface;
    for (int t = 0; t < surface->triangle_count; t++) {
        const int *corners = surface->triangles[t];
        v3 places[3];
        for (int k = 0; k < 3; k++)
            places[k] = v3_at(fitting->positions, surface->user_vertex[corners[k]]);
        v3 third =
            v3_scale(v3_cross(v3_sub(places[1], places[0]), v3_sub(places[2], places[0])), 1.0 / 6);
        for (int k = 0; k < 3; k++) {
            v3 force = v3_at(forces, surface->user_vertex[corners[k]]);
            fitting->of_particles[corners[k]] += fabs(v3_dot(force, third));
            fitting->shares[corners[k]] += v3_length(third);
        }
    }
    for (int v = 0; v < surface->vertex_count; v++)
        fitting->shares[v] *= fitting->shares[v];
    fit_by_corners(fitting);
}

static tulle_status fit_pressure(struct fitting *fitting, struct solver *solver,
                                 const struct model *model, int object, tulle_error *error)
{
    size_t count = (size_t)fitting->object->mesh.vertex_count;
    double *forces = TAKE(&fitting->pool, double, 3 * count);
    uint64_t *others = TAKE(&fitting->pool, uint64_t, count);
    if (!forces || !others)
        return OUT_OF_MEMORY(error);
    TRY(tl_solver_contacts(solver, model, object, 0, count, forces, NULL, others, error));
    for (size_t v = 0; v < count; v++) {
        const struct object_range *other = tl_layout_find(&solver->layout, others[v]);
        if (!other || other->is_body)
            v3_put(forces, v, (v3){0, 0, 0});
    }
    press(fitting, forces);
    return TULLE_OK;
}

static tulle_status read_excess(struct fitting *fitting, struct solver *solver,
                                const struct object_range *range, tulle_error *error)
{
    size_t first = range->first[DOMAIN_MEMBRANES], end = first + range->count[DOMAIN_MEMBRANES];
    double *excess = TAKE(&fitting->pool, double, 3 * end);
    if (!excess)
        return OUT_OF_MEMORY(error);
    fitting->excess = excess + 3 * first;
    TRY(tl_host_copies_send(solver, error));
    TRY(tl_array_read(solver->backend, ARRAY_membrane_excess,
                      range->count[DOMAIN_CURVED_MEMBRANES] > 0 ? end : 0, excess, error));
    return tl_membrane_places(range->topology, &fitting->pool, &fitting->membrane_of, error);
}

static tulle_status fit(struct fitting *fitting, struct solver *solver, const struct model *model,
                        int object, tulle_error *error)
{
    size_t count = (size_t)fitting->object->mesh.vertex_count;
    fitting->positions = TAKE(&fitting->pool, double, 3 * count);
    fitting->of_elements = TAKE(&fitting->pool, double, fitting->element_count);
    fitting->sizes = TAKE(&fitting->pool, double, fitting->element_count);
    fitting->of_particles = TAKE(&fitting->pool, double, count);
    fitting->shares = TAKE(&fitting->pool, double, count);
    fitting->stars =
        TAKE(&fitting->pool, struct star_sums, fitting->object->is_softbody ? count : 0);
    if (fitting->pool.failed)
        return OUT_OF_MEMORY(error);
    TRY(tl_solver_read(solver, model, object, QUANTITY_POSITION, 0, count, fitting->positions,
                       error));
    fitting->surface = &solver->layout.ranges[object].topology->surface;
    if (fitting->what == TULLE_FIT_PRESSURE)
        return fit_pressure(fitting, solver, model, object, error);
    if (fitting->object->is_cloth)
        TRY(read_excess(fitting, solver, &solver->layout.ranges[object], error));
    fit_elements(fitting);
    return TULLE_OK;
}

tulle_status tl_solver_fit(struct solver *solver, const struct model *model, int object,
                           tulle_fit what, bool by_vertex, double *values, tulle_error *error)
{
    const struct model_object *body = model->objects[object];
    struct fitting fitting = {
        .object = body,
        .what = what,
        .corners = body->is_softbody ? body->tets : body->mesh.triangles,
        .arity = body->is_softbody ? 4 : 3,
        .element_count = (size_t)(body->is_softbody ? body->tet_count : body->mesh.triangle_count),
    };
    tulle_status status = fit(&fitting, solver, model, object, error);
    for (int v = 0; status == TULLE_OK && by_vertex && v < body->mesh.vertex_count; v++)
        values[v] = at_vertex(&fitting, (size_t)v);
    if (status == TULLE_OK && !by_vertex)
        memcpy(values, fitting.of_elements, fitting.element_count * sizeof *values);
    tl_pool_free(&fitting.pool);
    TRY(status);
    /* A run's last map is its verdict's, whose next checks need the memory. */
    TRY(tl_host_copies_send(solver, error));
    tl_host_copies_drop(solver->host_copies);
    return TULLE_OK;
}
