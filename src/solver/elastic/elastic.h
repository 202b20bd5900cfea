/* The elastic module: membranes, bending, tetrahedra, long-range constraints and ties. */
#ifndef TL_SOLVER_ELASTIC_ELASTIC_H
#define TL_SOLVER_ELASTIC_ELASTIC_H

#include "kernels/elastic/membrane_energy.h"
#include "kernels/elastic/tetrahedron_energy.h"
#include "solver/elastic/stars.h"

struct elastic {
    bool has_damping; /* some cloth damps its elements, or has aerodynamics by triangle */

    /* Ties are maximum-distance constraints. They follow the layout's long-range constraints in the
     * same arrays, and change without a new layout. */
    uint64_t tie_revision;
    struct pool tie_pool;
    struct phases rope_tie_phases; /* those that a rope's springs imply: for projection only */
    struct phases tie_phases;      /* the others, which follow them */
    int first_tie;                 /* of the others, among the long-range constraints */

    /* The stars of nodal_strain.cl are packed only for the implicit step. */
    bool stars_are_stale;
    struct stars stars;
    int star_count, star_pair_count;
    uint64_t star_signature; /* of the objects that have some */
};

static inline struct elastic *elastic_of(const struct solver *solver)
{
    return solver->modules[MODULE_elastic];
}

tulle_status tl_pack_elements(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_tiling(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_long_range(const struct packing *packing, tulle_error *error);
tulle_status tl_pack_tets(const struct packing *packing, index4 *colours, tulle_error *error);
/* ELEMENT_NEO_HOOKEAN or ELEMENT_EDGES_AND_VOLUME. */
int tl_tet_kind(const struct model_object *solid);
/* The vectors from a tetrahedron's first corner to the others. Returns its volume. */
double tl_tet_sides(const struct model_object *solid, const double *positions, size_t user_tet,
                    v3 *sides);
/* Applies "rest_scale" to the sides of its rest shape, and returns their volume. */
double tl_scale_tet_sides(const struct model_object *solid, size_t user_tet, v3 *sides);
/* In Pa. */
struct moduli tl_tet_moduli(const struct model_object *solid, size_t user_tet);
/* Each tet_field, from the sides at rest. */
void tl_tet_fields(const struct model_object *solid, size_t user_tet, const v3 *sides,
                   double *fields);
void tl_add_tet_masses(const struct packing *packing, double *masses);
/* Raises `scales` to the object's largest "rest_scale" along u and v. A long-range constraint or a
 * tether may cross any part of the cloth, and must never be shorter than the cloth under it. */
void tl_find_longest_scales(const struct model_object *object, double *scales);
tulle_status tl_pack_stars(struct solver *solver, const struct model *model, tulle_error *error);
/* The two particles of each pair of the packed stars. The pairs are the matrix's first edges. */
void tl_list_star_pairs(const struct solver *solver, int (*ends)[2]);
tulle_status tl_pack_ties(struct solver *solver, const struct model *model, tulle_error *error);

/* For each triangle of a cloth's surface that is not flat: its place among the cloth's membranes.
 */
tulle_status tl_membrane_places(const struct topology *topology, struct pool *pool,
                                int **of_triangle, tulle_error *error);
/* N/m: along u and v, and in shear, at zero strain. */
vec3 tl_membrane_stiffness(const struct model_object *cloth, int user_triangle);
/* m²: the slack of a triangle's three sides at rest (kernels/elastic/curved_edges.h). */
void tl_rest_slack(const struct surface *surface, int t, double *fields);
struct membrane_curve tl_membrane_curve(const struct model_object *cloth, int user_triangle);

/* A cloth's cloth_flag bits for damping and aerodynamics; 0 for anything else. */
int tl_damping_flags(const struct model_object *object);

#endif
