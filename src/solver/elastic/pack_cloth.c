/* Packs a cloth's membrane and bending elements, from its rest shape and material. The energies are
 * in kernels/elastic/membrane_energy.h and bending_energy.h. */
#include "kernels/elastic/curved_edges.h"
#include "kernels/launch/schedule.h"
#include "solver/elastic/elastic.h"
#include "solver/elastic/rest_shape.h"
#include "solver/particles/particles.h"

/* N/m: keeps the compliance finite for a fabric with no shear stiffness. */
#define MIN_STIFFNESS 1e-9

static double material(const struct packing *packing, enum attribute_id id, int triangle,
                       int component)
{
    return attribute_number(packing->object->attributes[id],
                            packing->range->topology->surface.user_triangle[triangle], component);
}

vec3 tl_membrane_stiffness(const struct model_object *cloth, int user_triangle)
{
    const struct attribute_value *attributes = cloth->attributes;
    return vec(
        attribute_number(attributes[ATTRIBUTE_STRETCH], user_triangle, 0),
        attribute_number(attributes[ATTRIBUTE_STRETCH], user_triangle, 1),
        fmax(attribute_number(attributes[ATTRIBUTE_SHEAR], user_triangle, 0), MIN_STIFFNESS));
}

static void membrane_fields(const struct packing *packing, int t, double *fields)
{
    struct rest_shape shape = tl_rest_shape(packing->object, &packing->range->topology->surface, t);
    double area = shape.area;
    fields[MEMBRANE_U1] = rest_shape_gradient(&shape, 1, 0);
    fields[MEMBRANE_U2] = rest_shape_gradient(&shape, 2, 0);
    fields[MEMBRANE_V1] = rest_shape_gradient(&shape, 1, 1);
    fields[MEMBRANE_V2] = rest_shape_gradient(&shape, 2, 1);
    vec3 stiffness =
        tl_membrane_stiffness(packing->object, packing->range->topology->surface.user_triangle[t]);
    fields[MEMBRANE_COMPLIANCE_U] = 1 / (area * stiffness.x);
    fields[MEMBRANE_COMPLIANCE_V] = 1 / (area * stiffness.y);
    fields[MEMBRANE_COMPLIANCE_SHEAR] = 1 / (area * stiffness.z);
}

struct membrane_curve tl_membrane_curve(const struct model_object *cloth, int user_triangle)
{
    static const enum attribute_id ids[2][2] = {
        {ATTRIBUTE_STRETCH_QUADRATIC, ATTRIBUTE_SHEAR_QUADRATIC},
        {ATTRIBUTE_STRETCH_CUBIC, ATTRIBUTE_SHEAR_CUBIC}};
    vec3 terms[2];
    for (int k = 0; k < 2; k++)
        terms[k] = vec(attribute_number(cloth->attributes[ids[k][0]], user_triangle, 0),
                       attribute_number(cloth->attributes[ids[k][0]], user_triangle, 1),
                       attribute_number(cloth->attributes[ids[k][1]], user_triangle, 0));
    return (struct membrane_curve){terms[0], terms[1]};
}

static bool is_nonzero(struct attribute_value pair)
{
    return pair.stride || attribute_number(pair, 0, 0) != 0 || attribute_number(pair, 0, 1) != 0;
}

static bool has_curve(const struct model_object *object)
{
    return object->is_cloth && (is_nonzero(object->attributes[ATTRIBUTE_STRETCH_QUADRATIC]) ||
                                is_nonzero(object->attributes[ATTRIBUTE_STRETCH_CUBIC]) ||
                                may_differ(object, ATTRIBUTE_SHEAR_QUADRATIC, 0) ||
                                may_differ(object, ATTRIBUTE_SHEAR_CUBIC, 0));
}

static void curve_fields(const struct packing *packing, int t, double *fields)
{
    struct membrane_curve curve =
        tl_membrane_curve(packing->object, packing->range->topology->surface.user_triangle[t]);
    const vec3 terms[2] = {curve.quadratic, curve.cubic};
    for (int k = 0; k < 2; k++) {
        double *term = fields + (k ? CURVE_CUBIC : CURVE_QUADRATIC);
        term[0] = terms[k].x;
        term[1] = terms[k].y;
        term[2] = terms[k].z;
    }
}

/* Entry (i, j) of M in the bending energy E = ½ θᵀ M θ. `roots` holds √Bu and √Bv.
 *
 * The shape operator is S = Σ θ length / (2 area) t tᵀ over the sides, where t lies across the
 * side. E = ½ area (Bu Suu² + Bv Svv² + 2 √(Bu Bv) Suv²), and the bracket is the squared norm of S
 * once the u and v of each t are scaled by the fourth roots of Bu and Bv. */
static double hinge_coupling(const struct rest_shape *shape, const double *roots, int i, int j)
{
    const double *one = shape->sides[i], *other = shape->sides[j];
    double shared = roots[0] * one[1] * other[1] + roots[1] * one[0] * other[0];
    return shared * shared /
           (4 * shape->area * rest_side_length(shape, i) * rest_side_length(shape, j));
}

static void bending_fields(const struct packing *packing, int t, double *fields)
{
    const struct surface *surface = &packing->range->topology->surface;
    struct rest_shape shape = tl_rest_shape(packing->object, surface, t);
    const double roots[2] = {sqrt(material(packing, ATTRIBUTE_BEND, t, 0)),
                             sqrt(material(packing, ATTRIBUTE_BEND, t, 1))};
    struct rest_dihedral dihedrals[3] = {{0}};
    for (int k = 0; k < 3; k++)
        if (surface->opposite_vertices[t][k] >= 0)
            dihedrals[k] = tl_rest_dihedral(packing->object, surface, t, k);
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        fields[BENDING_REST_COS + k] = cos(dihedrals[k].angle);
        fields[BENDING_REST_SIN + k] = sin(dihedrals[k].angle);
        fields[BENDING_DIAGONAL + k] =
            dihedrals[k].resistance * hinge_coupling(&shape, roots, k, k);
        fields[BENDING_COUPLING + k] = sqrt(dihedrals[i].resistance * dihedrals[j].resistance) *
                                       hinge_coupling(&shape, roots, i, j);
    }
}

int tl_damping_flags(const struct model_object *object)
{
    if (!object->is_cloth)
        return 0;
    bool membrane = may_differ(object, ATTRIBUTE_STRETCH_DAMPING, 0) ||
                    may_differ(object, ATTRIBUTE_SHEAR_DAMPING, 0);
    bool aerodynamics =
        may_differ(object, ATTRIBUTE_AIR_DRAG, 0) &&
        (may_differ(object, ATTRIBUTE_AIR_LIFT, 1) || may_differ(object, ATTRIBUTE_AIR_MODEL, 0));
    return (membrane ? DAMPS_MEMBRANE : 0) | (aerodynamics ? HAS_AERODYNAMICS : 0) |
           (may_differ(object, ATTRIBUTE_BEND_DAMPING, 0) ? DAMPS_BENDING : 0);
}

static void membrane_damping_fields(const struct packing *packing, int t, double *fields)
{
    const struct surface *surface = &packing->range->topology->surface;
    double drag = 0;
    for (int k = 0; k < 3; k++)
        drag += attribute_number(packing->object->attributes[ATTRIBUTE_AIR_DRAG],
                                 surface->user_vertex[surface->triangles[t][k]], 0);
    fields[DAMPING_STRETCH] = material(packing, ATTRIBUTE_STRETCH_DAMPING, t, 0);
    fields[DAMPING_SHEAR] = material(packing, ATTRIBUTE_SHEAR_DAMPING, t, 0);
    fields[DAMPING_DRAG] = AIR_DENSITY / 2 * drag / 3;
    fields[DAMPING_LIFT] = material(packing, ATTRIBUTE_AIR_LIFT, t, 0);
}

static void bending_damping_fields(const struct packing *packing, int t, double *fields)
{
    fields[0] = material(packing, ATTRIBUTE_BEND_DAMPING, t, 0);
}

/* A side has no slack at a border, nor where its two triangles make a concave quadrilateral. */
void tl_rest_slack(const struct surface *surface, int t, double *fields)
{
    for (int k = 0; k < 3; k++) {
        fields[k] = HUGE_LENGTH;
        if (surface->opposite_vertices[t][k] < 0)
            continue;
        const int vertices[4] = {surface->triangles[t][(k + 1) % 3],
                                 surface->triangles[t][(k + 2) % 3], surface->triangles[t][k],
                                 surface->opposite_vertices[t][k]};
        vec3 points[4];
        for (int i = 0; i < 4; i++)
            points[i] = vec(surface->rest[vertices[i]].x, surface->rest[vertices[i]].y,
                            surface->rest[vertices[i]].z);
        vec3 hinge = vec3_sub(points[3], points[2]);
        if (vec3_dot(vec3_cross(hinge, vec3_sub(points[0], points[2])),
                     vec3_cross(hinge, vec3_sub(points[1], points[2]))) < 0)
            fields[k] = edge_slack(points[0], points[1], points[2], points[3]);
    }
}

static void slack_fields(const struct packing *packing, int t, double *fields)
{
    tl_rest_slack(&packing->range->topology->surface, t, fields);
}

struct record_form {
    enum array_id array;
    int field_count;
    void (*fill)(const struct packing *packing, int triangle, double *fields);
};

static const struct element_form {
    enum array_id indices;
    int arity;
    struct record_form values, damping;
} forms[SCHEDULE_KINDS] = {
    [ELEMENT_MEMBRANE] = {ARRAY_membrane_indices,
                          3,
                          {ARRAY_membrane, MEMBRANE_FIELDS, membrane_fields},
                          {ARRAY_membrane_damping, DAMPING_FIELDS, membrane_damping_fields}},
    [ELEMENT_BENDING] = {ARRAY_bending_indices,
                         6,
                         {ARRAY_bending, BENDING_FIELDS, bending_fields},
                         {ARRAY_bending_damping, 1, bending_damping_fields}},
};

static tulle_status pack_records(const struct packing *packing, int kind, struct places places,
                                 const struct record_form *form, tulle_error *error)
{
    double *values = tl_packing_take(packing, form->array);
    if (!values)
        return OUT_OF_MEMORY(error);
    for (int e = 0; e < places.count; e++) {
        double fields[BENDING_FIELDS];
        form->fill(packing, packing->range->topology->element_source[kind][places.member[e]],
                   fields);
        for (int k = 0; k < form->field_count; k++)
            values[BLOCK_INDEX(e, k, form->field_count)] = fields[k];
    }
    return tl_packing_send(packing, form->array, values, error);
}

static tulle_status pack_indices(const struct packing *packing, int kind, struct places places,
                                 enum array_id array, int arity, tulle_error *error)
{
    const struct object_range *range = packing->range;
    const struct topology *topology = range->topology;
    int *indices = tl_packing_take(packing, array);
    if (!indices)
        return OUT_OF_MEMORY(error);
    for (int e = 0; e < places.count; e++)
        for (int k = 0; k < arity; k++)
            indices[BLOCK_INDEX(e, k, arity)] = range->first[DOMAIN_PARTICLES] +
                                                element_vertex(topology, kind, places.member[e], k);
    return tl_packing_send(packing, array, indices, error);
}

static tulle_status pack_kind(const struct packing *packing, int kind, index4 *colours,
                              tulle_error *error)
{
    const struct element_form *form = &forms[kind];
    const struct object_range *range = packing->range;
    const struct topology *topology = range->topology;
    struct places places;
    TRY(tl_schedule_places(&topology->elements, kind, kind,
                           range->first[tl_arrays[form->indices].domain], colours, packing->pool,
                           &places, error));
    TRY(pack_indices(packing, kind, places, form->indices, form->arity, error));
    if (tl_damping_flags(packing->object))
        TRY(pack_records(packing, kind, places, &form->damping, error));
    static const struct record_form slack = {ARRAY_membrane_slack, 3, slack_fields};
    static const struct record_form curve = {ARRAY_membrane_curve, CURVE_FIELDS, curve_fields};
    if (kind == ELEMENT_MEMBRANE && has_curve(packing->object))
        TRY(pack_records(packing, kind, places, &curve, error));
    if (kind == ELEMENT_MEMBRANE && range->count[DOMAIN_CURVED_MEMBRANES] > 0) {
        TRY(pack_indices(packing, kind, places, ARRAY_membrane_stencil, 6, error));
        TRY(pack_records(packing, kind, places, &slack, error));
    }
    return pack_records(packing, kind, places, &form->values, error);
}

tulle_status tl_membrane_places(const struct topology *topology, struct pool *pool,
                                int **of_triangle, tulle_error *error)
{
    index4 *colours = TAKE(pool, index4, topology->elements.colour_count);
    *of_triangle = TAKE(pool, int, topology->surface.triangle_count);
    if (!colours || !*of_triangle)
        return OUT_OF_MEMORY(error);
    struct places places;
    TRY(tl_schedule_places(&topology->elements, ELEMENT_MEMBRANE, ELEMENT_MEMBRANE, 0, colours,
                           pool, &places, error));
    /* Backward, since the padding after a colour repeats one of its members. */
    for (int e = places.count - 1; e >= 0; e--)
        (*of_triangle)[topology->element_source[ELEMENT_MEMBRANE][places.member[e]]] = e;
    return TULLE_OK;
}

tulle_status tl_pack_elements(const struct packing *packing, tulle_error *error)
{
    int colour_count = packing->range->topology->elements.colour_count;
    index4 *colours = TAKE(packing->pool, index4, colour_count);
    if (!colours)
        return OUT_OF_MEMORY(error);
    if (packing->object->is_softbody)
        TRY(tl_pack_tets(packing, colours, error));
    for (int kind = 0; packing->object->is_cloth && kind < SCHEDULE_KINDS; kind++)
        TRY(pack_kind(packing, kind, colours, error));
    for (int c = 0; c < colour_count; c++)
        COLOUR_FLAGS(colours[c]) =
            tl_damping_flags(packing->object) | (has_curve(packing->object) ? HAS_CURVE : 0);
    return tl_array_write(packing->solver->backend, ARRAY_colour,
                          packing->range->first[DOMAIN_COLOURS], colour_count, colours, error);
}
