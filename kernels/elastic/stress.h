/* An element's stress, for tearing and for the fit maps.
 *
 *     tetrahedron:  the Cauchy stress σ = −Σ f_k x_kᵀ / V, from the forces f_k on its corners
 *     triangle:     σ₁ = (σ_u + σ_v) / 2 + √(((σ_u − σ_v) / 2)² + τ²), by Mohr's circle
 *
 * In the implicit step a neo-Hookean has most of its stress at the vertices (nodal_strain.cl). A
 * tetrahedron bears its own, and the mean of its corners'. */
#ifndef TL_KERNELS_ELASTIC_STRESS_H
#define TL_KERNELS_ELASTIC_STRESS_H

#include "kernels/elastic/curved_edges.h"
#include "kernels/elastic/tetrahedron_energy.h"

/* The larger eigenvalue of the symmetric matrix with the diagonal x and y, and z beside it. */
INLINE real major_principal_value(vec3 matrix)
{
    return 0.5f * (matrix.x + matrix.y) +
           vec3_length(vec(0.5f * (matrix.x - matrix.y), matrix.z, (real)0.0f));
}

/* Pa: above any material's. */
#define HUGE_MODULUS 1e20f

/* Of the tetrahedra of a vertex's star. */
struct star_sums {
    struct moduli least; /* Pa */
    real most_mu;
    real volume;    /* m³ at rest */
    vec3 column[3]; /* the sum of F times that volume */
};

INLINE struct star_sums empty_star(void)
{
    vec3 zero = vec3_splat(0, 0, 0);
    struct star_sums star = {
        {(real)HUGE_MODULUS, (real)HUGE_MODULUS}, (real)0.0f, (real)0.0f, {zero, zero, zero}};
    return star;
}

/* A tetrahedron's moduli in Pa, and its volume at rest. */
INLINE void add_star_moduli(struct star_sums *star, struct moduli moduli, scalar rest)
{
    star->least.mu = real_min(star->least.mu, moduli.mu);
    star->least.lambda = real_min(star->least.lambda, moduli.lambda);
    star->most_mu = real_max(star->most_mu, moduli.mu);
    star->volume += rest;
}

/* `side` leads from its corner 0 to the others. */
INLINE void add_to_star(struct star_sums *star, const vec3 *side, const real *field, scalar rest)
{
    real immovable[4] = {(real)0.0f, (real)0.0f, (real)0.0f, (real)0.0f};
    struct deformation d = deformation_of(side, field, immovable);
    struct moduli moduli = {field[TET_MU] / rest, field[TET_LAMBDA] / rest};
    add_star_moduli(star, moduli, rest);
    FOR_UNROLLED (k, 3)
        star->column[k] = vec3_madd(star->column[k], d.column[k], (real)rest);
}

/* Pa: a star's moduli and the columns of its Cauchy stress, or their means over four corners. */
struct nodal_stress {
    struct moduli moduli;
    vec3 column[3];
};

INLINE void neo_hookean_stress(const vec3 *f, struct moduli moduli, vec3 *stress)
{
    struct neo_hookean law = neo_hookean_of(f, moduli.mu, moduli.lambda);
    vec3 rows[3] = {vec(f[0].x, f[1].x, f[2].x), vec(f[0].y, f[1].y, f[2].y),
                    vec(f[0].z, f[1].z, f[2].z)};
    FOR_UNROLLED (k, 3)
        stress[k] = vec3_scale(matrix_times(f, rows[k]),
                               moduli.mu / real_max(law.volume, (real)MIN_VOLUME_RATIO));
    stress[0].x += law.pressure;
    stress[1].y += law.pressure;
    stress[2].z += law.pressure;
}

INLINE struct nodal_stress star_stress(const struct star_sums *star)
{
    struct nodal_stress nodal;
    vec3 f[3];
    FOR_UNROLLED (k, 3)
        f[k] = vec3_scale(star->column[k], 1.0f / (star->volume + TINY));
    nodal.moduli = star_moduli(star->least, star->most_mu);
    neo_hookean_stress(f, nodal.moduli, nodal.column);
    return nodal;
}

INLINE struct nodal_stress no_nodal_stress(void)
{
    vec3 zero = vec3_splat(0, 0, 0);
    struct nodal_stress none = {{(real)0.0f, (real)0.0f}, {zero, zero, zero}};
    return none;
}

INLINE void add_corner_stress(struct nodal_stress *mean, const struct nodal_stress *corner)
{
    mean->moduli.mu += 0.25f * corner->moduli.mu;
    mean->moduli.lambda += 0.25f * corner->moduli.lambda;
    FOR_UNROLLED (k, 3)
        mean->column[k] = vec3_madd(mean->column[k], corner->column[k], (real)0.25f);
}

/* Pa: the columns of the stress that one pass of projection applies. `side` leads from corner 0 to
 * the others, whose volume is `volume`. */
INLINE void projected_tet_stress(int kind, const vec3 *side, const real *field,
                                 const real *inverse_mass, scalar dt2, scalar volume, vec3 *stress)
{
    vec3 correction[4];
    if (kind == ELEMENT_NEO_HOOKEAN)
        neo_hookean_corrections(side, field, inverse_mass, dt2, correction);
    else
        edge_and_volume_corrections(side, field, inverse_mass, dt2, correction);
    vec3 parts[3] = {vec(side[0].x, side[1].x, side[2].x), vec(side[0].y, side[1].y, side[2].y),
                     vec(side[0].z, side[1].z, side[2].z)};
    FOR_UNROLLED (k, 3)
        stress[k] = vec3_scale(matrix_times(correction + 1, parts[k]), (real)(-1 / (volume * dt2)));
}

/* The same for the material itself, as the implicit step applies it. A pass that moves no corner
 * has no numerical compliance. `nodal` is the mean of a neo-Hookean's corners. */
INLINE void tet_stress(int kind, const vec3 *side, const real *field, scalar rest, scalar volume,
                       const struct nodal_stress *nodal, vec3 *stress)
{
    real immovable[4] = {(real)0.0f, (real)0.0f, (real)0.0f, (real)0.0f};
    if (kind != ELEMENT_NEO_HOOKEAN) {
        projected_tet_stress(kind, side, field, immovable, 1.0f, volume, stress);
        return;
    }
    struct deformation d = deformation_of(side, field, immovable);
    struct moduli whole = {field[TET_MU] / rest, field[TET_LAMBDA] / rest};
    neo_hookean_stress(d.column, element_moduli(whole, nodal->moduli), stress);
    FOR_UNROLLED (k, 3)
        stress[k] = vec3_add(stress[k], nodal->column[k]);
}

#endif
