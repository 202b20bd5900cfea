/* Chooses where an object tears, among the elements that the kernel finds past their limit:
 * greedily, worst first, skipping any whose disc could overlap one that is already chosen. */
#include "solver/cutting/cut.h"
#include "solver/cutting/mesh.h"
#include "solver/elastic/elastic.h"
#include "solver/elastic/rest_shape.h"

#include <stdlib.h>

struct tear {
    const double *fields;
    int element;
};

static void solid_materials(const struct model_object *object, double *materials)
{
    for (size_t e = 0; e < (size_t)object->tet_count; e++) {
        double *own = materials + e * CUT_MATERIAL_FIELDS;
        v3 sides[3];
        own[CUT_LIMIT] = attribute_number(object->attributes[ATTRIBUTE_TEAR_STRESS], e, 0);
        tl_tet_sides(object, object->mesh.positions, e, sides);
        own[CUT_VOLUME] = tl_scale_tet_sides(object, e, sides);
        tl_tet_fields(object, e, sides, own + CUT_TET);
    }
}

static void put_parts(double *parts, vec3 value)
{
    v3_put(parts, 0, (v3){value.x, value.y, value.z});
}

/* Triangles that carry no membrane keep a limit of 0. */
static void cloth_materials(const struct model_object *object, const struct surface *surface,
                            const int *places, double *materials, int *stencils)
{
    for (int t = 0; t < surface->triangle_count; t++) {
        if (surface->flat[t])
            continue;
        size_t e = surface->user_triangle[t];
        double *own = materials + e * CUT_MATERIAL_FIELDS;
        own[CUT_LIMIT] = attribute_number(object->attributes[ATTRIBUTE_TEAR_TENSION], e, 0);
        vec3 stiffness = tl_membrane_stiffness(object, (int)e);
        struct membrane_curve curve = tl_membrane_curve(object, (int)e);
        put_parts(own + CUT_MODULI, stiffness);
        put_parts(own + CUT_CURVE + CURVE_QUADRATIC, curve.quadratic);
        put_parts(own + CUT_CURVE + CURVE_CUBIC, curve.cubic);
        tl_rest_slack(surface, t, own + CUT_SLACK);
        for (int k = 0; k < 3; k++)
            stencils[4 * e + k] = stencil_vertex(surface, t, 3 + k);
        stencils[4 * e + 3] = places[t];
        struct rest_shape rest_shape = tl_rest_shape(object, surface, t);
        for (int k = 0; k < 4; k++)
            own[CUT_WEIGHTS + k] = rest_shape_gradient(&rest_shape, 1 + k % 2, k / 2);
    }
}

static tulle_status send_materials(struct cutting *cutting, tulle_error *error)
{
    const struct model_object *object = cutting->object;
    struct cut_cache *cache = cut_cache_of(cutting->solver);
    size_t count = cutting->job.elements;
    if (cache->has_materials && cache->attribute_revision == object->attribute_revision)
        return TULLE_OK;
    double *materials = TAKE(&cutting->scratch, double, count *CUT_MATERIAL_FIELDS);
    size_t triangles = object->is_softbody ? 0 : count;
    int *stencils = TAKE(&cutting->scratch, int, 4 * triangles);
    if (!materials || !stencils)
        return OUT_OF_MEMORY(error);
    int *places = NULL;
    if (!object->is_softbody)
        TRY(tl_membrane_places(cutting->range->topology, &cutting->scratch, &places, error));
    if (object->is_softbody)
        solid_materials(object, materials);
    else
        cloth_materials(object, &cutting->range->topology->surface, places, materials, stencils);
    cache->has_materials = false;
    TRY(tl_cutting_write(cutting, ARRAY_cut_material, count, materials));
    TRY(tl_cutting_write(cutting, ARRAY_cut_stencil, triangles, stencils));
    cache->has_materials = true;
    cache->attribute_revision = object->attribute_revision;
    return TULLE_OK;
}

static int worst_first(const void *first, const void *second)
{
    const struct tear *a = first, *b = second;
    double difference = a->fields[TEAR_RATIO] - b->fields[TEAR_RATIO];
    return difference != 0 ? (difference > 0 ? -1 : 1) : a->element - b->element;
}

static tulle_status list_tears(struct cutting *cutting, struct tear **tears, tulle_error *error)
{
    struct backend *backend = cutting->solver->backend;
    TRY(send_materials(cutting, error));
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_tear, cutting->job.elements));
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_torn, cutting->job.elements));
    TRY(tl_cutting_reserve(cutting, ARRAY_cut_star_stress, cutting->job.vertices));
    cutting->job.first_membrane = cutting->range->count[DOMAIN_CURVED_MEMBRANES] > 0
                                      ? cutting->range->first[DOMAIN_CURVED_MEMBRANES]
                                      : -1;
    TRY(tl_cutting_begin(cutting));
    if (cutting->job.has_stars)
        TRY(tl_cutting_launch(cutting, KERNEL_cut_measure_stars, cutting->job.vertices));
    TRY(tl_cutting_launch(cutting, KERNEL_cut_find_tears, cutting->job.elements));
    TRY(tl_cutting_read_counters(cutting));

    size_t count = cutting->counters[CUT_COUNT_TEARS];
    double *fields = TAKE(&cutting->scratch, double, count *CUT_TEAR_FIELDS);
    int *elements = TAKE(&cutting->scratch, int, count);
    *tears = TAKE(&cutting->scratch, struct tear, count);
    if (!fields || !elements || !*tears)
        return OUT_OF_MEMORY(error);
    TRY(tl_array_read(backend, ARRAY_cut_tear, count, fields, error));
    TRY(tl_array_read(backend, ARRAY_cut_torn, count, elements, error));
    for (size_t i = 0; i < count; i++)
        (*tears)[i] = (struct tear){fields + i * CUT_TEAR_FIELDS, elements[i]};
    qsort(*tears, count, sizeof **tears, worst_first);
    return TULLE_OK;
}

static bool is_apart(const struct disc *disc, const struct disc *others, int count)
{
    for (int i = 0; i < count; i++) {
        if (v3_distance(disc->centre, others[i].centre) < disc->radius + others[i].radius)
            return false;
    }
    return true;
}

static bool can_tear(const struct model_object *object)
{
    struct attribute_value limit =
        object->attributes[object->is_softbody ? ATTRIBUTE_TEAR_STRESS : ATTRIBUTE_TEAR_TENSION];
    return limit.stride > 0 || limit.numbers[0] > 0;
}

tulle_status tl_solver_find_tears(struct solver *solver, const struct model *model, int object,
                                  double dt, struct disc *discs, int capacity, int *count,
                                  tulle_error *error)
{
    *count = 0;
    if (!can_tear(model->objects[object]))
        return TULLE_OK;
    struct cutting cutting;
    struct tear *tears = NULL;
    tulle_status status = tl_cutting_open(solver, model, object, &cutting, error);
    cutting.job.dt = (float)dt;
    cutting.job.tet_kind = tl_tet_kind(cutting.object);
    cutting.job.has_stars =
        dt == 0 && cutting.object->is_softbody && cutting.job.tet_kind == ELEMENT_NEO_HOOKEAN;
    if (status == TULLE_OK && cutting.job.elements > 0)
        status = list_tears(&cutting, &tears, error);
    int listed = status == TULLE_OK && tears ? cutting.counters[CUT_COUNT_TEARS] : 0;
    for (int i = 0; i < listed && *count < capacity; i++) {
        const double *fields = tears[i].fields;
        struct disc disc = {.centre = v3_add(v3_at(fields + TEAR_CENTRE, 0), solver->layout.origin),
                            .normal = v3_unit(v3_at(fields + TEAR_NORMAL, 0)),
                            .radius = fields[TEAR_RADIUS]};
        if (is_apart(&disc, discs, *count))
            discs[(*count)++] = disc;
    }
    tl_pool_free(&cutting.scratch);
    return status;
}
