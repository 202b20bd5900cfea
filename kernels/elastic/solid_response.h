/* The neo-Hookean's forces and stiffness, for a tetrahedron or for a vertex's star.
 *
 * The stiffness is that of linear elasticity about the present shape. With the shape functions'
 * spatial gradients r = F⁻ᵀ ∇N, the block of particles i and j is
 *
 *     s μ (r_i · r_j I + r_j r_iᵀ) + λ J² r_i r_jᵀ
 *
 * It is the Hessian at rest, and no rotation strains it. s makes it a bound under stretch. */
#ifndef TL_KERNELS_ELASTIC_SOLID_RESPONSE_H
#define TL_KERNELS_ELASTIC_SOLID_RESPONSE_H

#include "kernels/elastic/tetrahedron_energy.h"
#include "kernels/linear/edges.h"

/* Under this share of its volume, a tetrahedron's spatial gradients no longer span all motions. */
#define FLATTENED 0.6f

struct solid_response {
    struct neo_hookean law;
    vec3 column[3]; /* of F */
    real mu;
    mat3 stress;
    real shear, bulk; /* s μ / J² and λ: the stiffness's factors of J r */
};

INLINE struct solid_response solid_response_of(const vec3 *f, struct moduli moduli)
{
    struct solid_response response;
    response.law = neo_hookean_of(f, moduli.mu, moduli.lambda);
    response.mu = moduli.mu;
    /* The stress's two terms nearly cancel. Summed first, as the symmetric Cauchy stress, their
     * rounding leaves no net force or torque. A flattened tetrahedron has no such stress. */
    mat3 square = mat3_diagonal((real)0.0f);
    FOR_UNROLLED (k, 3) {
        response.column[k] = f[k];
        square = mat3_add_outer(square, f[k], f[k]);
    }
    response.stress = mat3_madd(mat3_diagonal(response.law.pressure), square,
                                moduli.mu / real_max(response.law.volume, (real)FLATTENED));
    real clamped = real_max(response.law.volume, (real)MIN_VOLUME_RATIO);
    response.shear =
        moduli.mu * real_max(response.law.squares - 2.0f, (real)1.0f) / (clamped * clamped);
    response.bulk = moduli.lambda * real_max(2.0f - 1.0f / clamped, (real)1.0f);
    return response;
}

/* N: on the particle whose shape function has this gradient. `swell` is its J r. */
INLINE vec3 solid_force(const struct solid_response *response, vec3 shape_gradient, vec3 swell)
{
    vec3 flattened =
        vec3_madd(vec3_scale(matrix_times(response->column, shape_gradient), response->mu), swell,
                  response->law.pressure);
    return vec3_scale(vec3_select(response->law.volume > FLATTENED,
                                  mat3_times(response->stress, swell), flattened),
                      (real)-1.0f);
}

#endif
