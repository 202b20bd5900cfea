/* Packs a soft body's tetrahedra and lumps their masses, from its rest shape and material. The
 * energies are in kernels/elastic/tetrahedron_energy.h. */
#include "solver/elastic/elastic.h"

/* Six edge springs of stiffness this * mu * volume / length² have the shear modulus mu, on average
 * over their directions. Their first Lamé parameter is mu as well. */
#define EDGE_STIFFNESS_FACTOR 2.5

/* Tetrahedra are sent in chunks, since new memory for all of them costs more than packing them. */
enum { TETS_PER_CHUNK = 256 * BLOCK };

static void tet_sides(const struct topology *topology, int t, v3 *sides)
{
    for (int k = 0; k < 3; k++)
        sides[k] = v3_sub(topology->surface.rest[topology->tets[t][k + 1]],
                          topology->surface.rest[topology->tets[t][0]]);
}

void tl_add_tet_masses(const struct packing *packing, double *masses)
{
    const struct topology *topology = packing->range->topology;
    for (int t = 0; t < packing->object->tet_count; t++) {
        v3 sides[3];
        tet_sides(topology, t, sides);
        double density = attribute_number(packing->object->attributes[ATTRIBUTE_SOLID_DENSITY],
                                          topology->element_source[0][t], 0);
        double share = density * v3_dot(sides[0], v3_cross(sides[1], sides[2])) / 24;
        for (int k = 0; k < 4; k++)
            masses[topology->tets[t][k]] += share;
    }
}

int tl_tet_kind(const struct model_object *solid)
{
    return solid->is_softbody && object_number(solid, ATTRIBUTE_SOLID_MODEL) != 0
               ? ELEMENT_EDGES_AND_VOLUME
               : ELEMENT_NEO_HOOKEAN;
}

double tl_tet_sides(const struct model_object *solid, const double *positions, size_t user_tet,
                    v3 *sides)
{
    const uint32_t *corners = solid->tets + 4 * user_tet;
    for (int k = 0; k < 3; k++)
        sides[k] = v3_sub(v3_at(positions, corners[k + 1]), v3_at(positions, corners[0]));
    return v3_dot(sides[0], v3_cross(sides[1], sides[2])) / 6;
}

double tl_scale_tet_sides(const struct model_object *solid, size_t user_tet, v3 *sides)
{
    struct attribute_value value = solid->attributes[ATTRIBUTE_SOLID_REST_SCALE];
    v3 scale = v3_at(value.numbers + user_tet * value.stride, 0);
    for (int k = 0; k < 3; k++)
        sides[k] = (v3){sides[k].x * scale.x, sides[k].y * scale.y, sides[k].z * scale.z};
    return v3_dot(sides[0], v3_cross(sides[1], sides[2])) / 6;
}

struct moduli tl_tet_moduli(const struct model_object *solid, size_t user_tet)
{
    double young = attribute_number(solid->attributes[ATTRIBUTE_YOUNG], user_tet, 0);
    double poisson = attribute_number(solid->attributes[ATTRIBUTE_POISSON], user_tet, 0);
    double mu = young / (2 * (1 + poisson));
    return (struct moduli){mu, 2 * mu * poisson / (1 - 2 * poisson)};
}

void tl_tet_fields(const struct model_object *solid, size_t user_tet, const v3 *sides,
                   double *fields)
{
    struct moduli moduli = tl_tet_moduli(solid, user_tet);
    double six_volumes = v3_dot(sides[0], v3_cross(sides[1], sides[2]));
    double mu = moduli.mu * six_volumes / 6, lambda = moduli.lambda * six_volumes / 6;
    if (tl_tet_kind(solid) == ELEMENT_NEO_HOOKEAN) {
        for (int k = 0; k < 3; k++)
            v3_put(fields + TET_SHAPE_GRADIENTS, k,
                   v3_scale(v3_cross(sides[(k + 1) % 3], sides[(k + 2) % 3]), 1 / six_volumes));
        fields[TET_MU] = mu;
        fields[TET_LAMBDA] = lambda;
        return;
    }
    const v3 rest[4] = {{0, 0, 0}, sides[0], sides[1], sides[2]};
    for (int edge = 0; edge < 6; edge++)
        fields[TET_INVERSE_SQUARES + edge] =
            pow(v3_distance(rest[EDGE_TO(edge)], rest[EDGE_FROM(edge)]), -2);
    fields[TET_INVERSE_VOLUME] = 1 / six_volumes;
    fields[TET_MU] = EDGE_STIFFNESS_FACTOR * mu;
    /* Edge springs cannot detect inversion, so the volume always has some stiffness. */
    fields[TET_LAMBDA] = fmax(lambda - mu, 2 * mu);
}

static void fill_chunk(const struct packing *packing, const int *members, int count, int *indices,
                       double *values)
{
    const struct object_range *range = packing->range;
    for (int e = 0; e < count; e++) {
        double fields[TET_FIELDS] = {0};
        v3 sides[3];
        tet_sides(range->topology, members[e], sides);
        size_t user_tet = (size_t)range->topology->element_source[0][members[e]];
        tl_scale_tet_sides(packing->object, user_tet, sides);
        tl_tet_fields(packing->object, user_tet, sides, fields);
        for (int k = 0; k < 4; k++)
            indices[BLOCK_INDEX(e, k, 4)] =
                range->first[DOMAIN_PARTICLES] + range->topology->tets[members[e]][k];
        for (int k = 0; k < TET_FIELDS; k++)
            values[BLOCK_INDEX(e, k, TET_FIELDS)] = fields[k];
    }
}

tulle_status tl_pack_tets(const struct packing *packing, index4 *colours, tulle_error *error)
{
    const struct object_range *range = packing->range;
    const struct topology *topology = range->topology;
    int kind = tl_tet_kind(packing->object);
    struct places places;
    TRY(tl_schedule_places(&topology->elements, 0, kind, range->first[DOMAIN_TETS], colours,
                           packing->pool, &places, error));
    int *indices = TAKE(packing->pool, int, (size_t)TETS_PER_CHUNK * 4);
    double *values = TAKE(packing->pool, double, (size_t)TETS_PER_CHUNK *TET_FIELDS);
    if (!indices || !values)
        return OUT_OF_MEMORY(error);
    for (int done = 0; done < places.count; done += TETS_PER_CHUNK) {
        int count = places.count - done < TETS_PER_CHUNK ? places.count - done : TETS_PER_CHUNK;
        size_t first = (size_t)range->first[DOMAIN_TETS] + done;
        fill_chunk(packing, places.member + done, count, indices, values);
        TRY(tl_array_write(packing->solver->backend, ARRAY_tet_indices, first, count, indices,
                           error));
        TRY(tl_array_write(packing->solver->backend, ARRAY_tet, first, count, values, error));
    }
    return TULLE_OK;
}
