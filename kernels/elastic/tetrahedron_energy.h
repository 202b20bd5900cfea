/* The two materials of a linear tetrahedron, and one implicit step of each.
 *
 * Neo-Hookean. The compressible energy of Bonet and Wood 1997, "Nonlinear Continuum Mechanics for
 * Finite Element Analysis", with (J − 1)² in place of its (ln J)². F is the deformation gradient:
 *
 *     Ψ = ½ μ (tr FᵀF − 3) − μ ln J + ½ λ (J − 1)²,   J = det F
 *     P = μ F + (λ (J − 1) − μ / J) cof F
 *
 * Edges and volume. After Teschner, Heidelberger, Müller and Gross 2004, "A Versatile and Robust
 * Model for Geometrically Complex Deformable Solids", but with Green strain on the edges:
 *
 *     E = Σ ½ k_edge ((l² / L² − 1) / 2)² + ½ k_volume (V / V₀ − 1)²
 *
 * The steps are the project's own, and are described at their functions. Each returns corrections
 * with no net force or torque: corner k moves by its inverse mass times correction[k]. */
#ifndef TL_KERNELS_ELASTIC_TETRAHEDRON_ENERGY_H
#define TL_KERNELS_ELASTIC_TETRAHEDRON_ENERGY_H

#include "kernels/elastic/records.h"
#include "kernels/simd/vec3.h"

/* Below this J the pressure is extrapolated linearly, so that it stays finite through inversion. */
#define MIN_VOLUME_RATIO 0.1f
/* The value of tr FᵀF, which is 3 at rest, beyond which the term μ F takes a longer step. */
#define LARGE_STRETCH 6.0f

struct deformation {
    vec3 shape_gradient[4]; /* of each corner's shape function, at rest */
    vec3 column[3];         /* of the deformation gradient */
    /* An upper bound on the largest eigenvalue of Σ w g gᵀ, for inverse masses w and those
     * gradients g. */
    real inverse_effective_mass;
};

/* `side` leads from corner 0 to the other three. */
INLINE struct deformation deformation_of(const vec3 *side, const real *field,
                                         const real *inverse_mass)
{
    struct deformation d;
    d.shape_gradient[0] = d.column[0] = d.column[1] = d.column[2] = vec3_splat(0, 0, 0);
    FOR_UNROLLED (k, 3) {
        vec3 shape_gradient =
            vec(field[TET_SHAPE_GRADIENTS + 3 * k], field[TET_SHAPE_GRADIENTS + 3 * k + 1],
                field[TET_SHAPE_GRADIENTS + 3 * k + 2]);
        d.shape_gradient[k + 1] = shape_gradient;
        d.shape_gradient[0] = vec3_sub(d.shape_gradient[0], shape_gradient);
        d.column[0] = vec3_madd(d.column[0], side[k], shape_gradient.x);
        d.column[1] = vec3_madd(d.column[1], side[k], shape_gradient.y);
        d.column[2] = vec3_madd(d.column[2], side[k], shape_gradient.z);
    }
    vec3 diagonal = vec3_splat(0, 0, 0), off = vec3_splat(0, 0, 0);
    FOR_UNROLLED (k, 4) {
        vec3 s = d.shape_gradient[k], weighted = vec3_scale(s, inverse_mass[k]);
        diagonal = vec3_add(diagonal, vec(weighted.x * s.x, weighted.y * s.y, weighted.z * s.z));
        off = vec3_add(off, vec(weighted.x * s.y, weighted.y * s.z, weighted.z * s.x));
    }
    /* The Frobenius norm, scaled by the trace so that its squares stay within float range. */
    real trace = diagonal.x + diagonal.y + diagonal.z, scale = 1.0f / (trace + TINY);
    diagonal = vec3_scale(diagonal, scale);
    off = vec3_scale(off, scale);
    real squares = vec3_dot(diagonal, diagonal) + 2.0f * vec3_dot(off, off);
    d.inverse_effective_mass = trace * squares * real_rsqrt(squares);
    return d;
}

INLINE vec3 matrix_times(const vec3 *column, vec3 a)
{
    return vec3_madd(vec3_madd(vec3_scale(column[0], a.x), column[1], a.y), column[2], a.z);
}

/* The first Piola–Kirchhoff stress is μ F + pressure · cof F. */
struct neo_hookean {
    vec3 cofactor[3];
    real volume;  /* J */
    real squares; /* tr FᵀF */
    real pressure;
    real bulk; /* the pressure's derivative by J */
};

INLINE struct neo_hookean neo_hookean_of(const vec3 *f, real mu, real lambda)
{
    struct neo_hookean law;
    FOR_UNROLLED (k, 3)
        law.cofactor[k] = vec3_cross(f[(k + 1) % 3], f[(k + 2) % 3]);
    law.volume = vec3_dot(f[0], law.cofactor[0]);
    real clamped = real_max(law.volume, (real)MIN_VOLUME_RATIO), inverse = 1.0f / clamped;
    law.bulk = lambda + mu * inverse * inverse;
    law.pressure = lambda * (clamped - 1.0f) - mu * inverse + law.bulk * (law.volume - clamped);
    law.squares = vec3_dot(f[0], f[0]) + vec3_dot(f[1], f[1]) + vec3_dot(f[2], f[2]);
    return law;
}

/* Lamé's parameters: in Pa, or in J where they are times a volume. */
struct moduli {
    real mu, lambda;
};

/* The share of μ that the implicit step takes at the vertices (nodal_strain.cl). */
#define NODAL_SHARE 0.7f

/* The most λ that a tetrahedron takes for each μ that its corners leave it: more would lock it. */
#define ELEMENT_LAMBDA 4.0f

/* A star's moduli, from the least of its tetrahedra's and their greatest μ. Its mean deformation
 * says little of either side of a border between materials, so there it leaves more to them. */
INLINE struct moduli star_moduli(struct moduli least, real most_mu)
{
    real evenness = least.mu / real_max(most_mu, least.mu);
    struct moduli own = {
        NODAL_SHARE * evenness * least.mu,
        real_max(least.lambda - ELEMENT_LAMBDA * (1.0f - evenness) * least.mu, (real)0.0f)};
    return own;
}

/* What a tetrahedron keeps, given the mean of its corners' moduli. Within one material that is the
 * rest of μ, and no λ. */
INLINE struct moduli element_moduli(struct moduli whole, struct moduli nodal)
{
    real most = ELEMENT_LAMBDA * (whole.mu - nodal.mu / NODAL_SHARE);
    struct moduli own = {whole.mu - nodal.mu,
                         real_max(real_min(whole.lambda - nodal.lambda, most), (real)0.0f)};
    return own;
}

/* The material is free of stress at rest, bulges when pressed, and is finite and restoring when
 * inverted. This takes one Newton step of backward Euler for the element alone:
 *
 *     (M / relaxation + bulk ∇J ∇Jᵀ) Δx = −dt² ∇E
 *
 * The volume's stiffness is exact, and is inverted by the Sherman–Morrison formula. The rest of the
 * Hessian is replaced by an upper bound in `relaxation`, so that the step never overshoots. */
INLINE void neo_hookean_corrections(const vec3 *side, const real *field, const real *inverse_mass,
                                    scalar dt2, vec3 *correction)
{
    struct deformation d = deformation_of(side, field, inverse_mass);
    const vec3 *f = d.column;
    real mu = field[TET_MU] * dt2;
    struct neo_hookean law = neo_hookean_of(f, mu, field[TET_LAMBDA] * dt2);
    const vec3 *cofactor = law.cofactor;
    vec3 stress[3], volume_gradient[4];
    real bulk = law.bulk, pressure = law.pressure, squares = law.squares;
    real longest2 = real_max(squares - 2.0f, squares * (1.0f / 3));
    real relaxation = 1.0f / (1.0f + (mu + real_abs(pressure) * longest2 * real_rsqrt(longest2)) *
                                         d.inverse_effective_mass);

    /* A high pressure shortens the step. The term μ F, which contracts a needle-shaped element, is
     * stable with a longer one. Without that, a small fragment that is struck hard flies apart. */
    real boost = 1.0f / (relaxation * (1.0f + 2.0f * mu * d.inverse_effective_mass)) - 1.0f;
    real stiffness = mu * (1.0f + real_max(boost, (real)0.0f) *
                                      real_clamp(squares / LARGE_STRETCH - 1.0f, 0, 1));
    FOR_UNROLLED (k, 3)
        stress[k] = vec3_madd(vec3_scale(f[k], stiffness), cofactor[k], pressure);
    real volume_change = (real)0.0f, volume_inverse_mass = (real)0.0f;
    FOR_UNROLLED (k, 4) {
        correction[k] = matrix_times(stress, d.shape_gradient[k]);
        volume_gradient[k] = matrix_times(cofactor, d.shape_gradient[k]);
        volume_change += inverse_mass[k] * vec3_dot(volume_gradient[k], correction[k]);
        volume_inverse_mass += inverse_mass[k] * vec3_dot(volume_gradient[k], volume_gradient[k]);
    }
    real rank_one =
        bulk * relaxation / (1.0f + bulk * relaxation * volume_inverse_mass) * volume_change;
    FOR_UNROLLED (k, 4)
        correction[k] =
            vec3_scale(vec3_madd(correction[k], volume_gradient[k], -rank_one), -relaxation);
}

/* The corners of edge 0 to 5. */
#define EDGE_FROM(edge) ((edge) < 3 ? 0 : (edge)-2)
#define EDGE_TO(edge) ((edge) < 3 ? (edge) + 1 : (edge) == 5 ? 1 : (edge)-1)

/* Returns the volume over the rest volume, and gives its gradient at each corner. `scale` is
 * TET_INVERSE_VOLUME. */
INLINE real volume_gradients(const vec3 *side, real scale, vec3 *gradient)
{
    FOR_UNROLLED (k, 3)
        gradient[1 + k] = vec3_scale(vec3_cross(side[(k + 1) % 3], side[(k + 2) % 3]), scale);
    gradient[0] =
        vec3_scale(vec3_add(vec3_add(gradient[1], gradient[2]), gradient[3]), (real)-1.0f);
    return vec3_dot(side[0], gradient[1]);
}

/* A spring on each edge's squared length, which needs no square root, and an XPBD constraint on the
 * signed volume. All are applied at once (Jacobi), so the edges' step is scaled by a bound on their
 * joint stiffness. */
INLINE void edge_and_volume_corrections(const vec3 *side, const real *field,
                                        const real *inverse_mass, scalar dt2, vec3 *correction)
{
    vec3 point[4] = {vec3_splat(0, 0, 0), side[0], side[1], side[2]}, volume_gradient[4];
    real stiffness = field[TET_MU] * dt2, inverse_effective_mass = (real)0.0f;
    FOR_UNROLLED (k, 4)
        correction[k] = vec3_splat(0, 0, 0);
    FOR_UNROLLED (edge, 6) {
        int from = EDGE_FROM(edge), to = EDGE_TO(edge);
        vec3 offset = vec3_sub(point[to], point[from]);
        real inverse = field[TET_INVERSE_SQUARES + edge],
             ratio = vec3_dot(offset, offset) * inverse;
        real tension = (ratio - 1.0f) * inverse;
        inverse_effective_mass +=
            (inverse_mass[from] + inverse_mass[to]) * inverse * real_max(ratio, (real)1.0f);
        correction[from] = vec3_madd(correction[from], offset, tension);
        correction[to] = vec3_madd(correction[to], offset, -tension);
    }
    real edge_scale = 0.5f * stiffness / (1.0f + stiffness * inverse_effective_mass);
    real bulk = field[TET_LAMBDA] * dt2, volume_inverse_mass = (real)0.0f;
    real volume = volume_gradients(side, field[TET_INVERSE_VOLUME], volume_gradient);
    FOR_UNROLLED (k, 4)
        volume_inverse_mass += inverse_mass[k] * vec3_dot(volume_gradient[k], volume_gradient[k]);
    real pressure = (1.0f - volume) * bulk / (1.0f + bulk * volume_inverse_mass);
    FOR_UNROLLED (k, 4)
        correction[k] =
            vec3_madd(vec3_scale(correction[k], edge_scale), volume_gradient[k], pressure);
}

#endif
