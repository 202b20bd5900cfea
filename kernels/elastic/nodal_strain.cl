/* The part of a neo-Hookean's energy that is taken at the vertices (Puso and Solberg 2006, "A
 * stabilized nodally integrated tetrahedral").
 *
 * A mesh has about five tetrahedra for each vertex, so their volumes lock it, and their shear makes
 * it too stiff in bending. So all of λ and NODAL_SHARE of μ act on the mean deformation of each
 * vertex's *star*, the tetrahedra around it. With the means g of its members' shape gradients:
 *
 *     F = Σ x gᵀ,   E = Ψ(F) Σ V_tet / 4
 *
 * That alone would be too soft, and have modes of no energy. The two errors nearly cancel (Liu,
 * Nguyen-Thoi and Lam 2008, "A novel alpha finite element method for exact solution to mechanics
 * problems using triangular and tetrahedral elements").
 *
 * The stiffness couples every two members of a star. Each such pair sums its own terms, so no
 * colouring is needed. */
#ifndef TL_KERNELS_ELASTIC_NODAL_STRAIN_CL
#define TL_KERNELS_ELASTIC_NODAL_STRAIN_CL

#include "kernels/elastic/solid_response.h"

/* One member of each lane's star. A star that has no more gives member 0, which is in no star
 * and has a gradient of 0. */
struct star_members {
    mask exists;
    lane_index member, particle;
};

INLINE struct star_members star_members_at(const struct arrays *arrays, int s, int number)
{
    lane_index star = lane_index_from(s + LANE_NUMBERS);
    lane_int member = gather_ints(arrays->star, &star, 2) + number;
    struct star_members at;
    at.exists = member < gather_ints(arrays->star + 1, &star, 2);
    at.member = lane_index_from(at.exists ? member : (lane_int)0);
    at.particle = lane_index_from(gather_ints(arrays->star_member, &at.member, 2));
    return at;
}

/* Gives each member its force, and its J r times the root of the response's `shear`. The w of that
 * is `bulk` over `shear`. The centre is the first member. */
KERNEL(measure_stars)
{
    FOR_EACH_BATCH (s, launch->elastic.star_count) {
        struct star_members at = star_members_at(arrays, s, 0);
        vec3 centre = gather(arrays->position, &at.particle).v;
        vec3 step = gather(arrays->displacement, &at.particle).v;
        vec4 material = gather(arrays->nodal_material, &at.particle);
        vec3 f[3] = {vec3_splat(0, 0, 0), vec3_splat(0, 0, 0), vec3_splat(0, 0, 0)};
        int most = 0;
        for (; bits_of(at.exists); at = star_members_at(arrays, s, ++most)) {
            vec3 g = gather(arrays->star_shape, &at.member).v;
            vec3 offset = vec3_add(vec3_sub(gather(arrays->position, &at.particle).v, centre),
                                   vec3_sub(gather(arrays->displacement, &at.particle).v, step));
            f[0] = vec3_madd(f[0], offset, g.x);
            f[1] = vec3_madd(f[1], offset, g.y);
            f[2] = vec3_madd(f[2], offset, g.z);
        }
        struct moduli moduli = {material.v.x * material.w, material.v.y * material.w};
        struct solid_response response = solid_response_of(f, moduli);
        real inverse_root = real_rsqrt(response.shear);
        for (int number = 0; number < most; number++) {
            at = star_members_at(arrays, s, number);
            vec3 g = gather(arrays->star_shape, &at.member).v;
            vec3 swell = matrix_times(response.law.cofactor, g);
            scatter_where(arrays->star_force, &at.member,
                          vec4_of(solid_force(&response, g, swell), (real)0.0f), at.exists);
            scatter_where(arrays->star_gradient, &at.member,
                          vec4_of(vec3_scale(swell, response.shear * inverse_root),
                                  response.bulk * inverse_root * inverse_root),
                          at.exists);
        }
    }
}

KERNEL(assemble_stars)
{
    FOR_EACH (s, launch->elastic.star_count) {
        GLOBAL const int *members = arrays->star + 2 * (size_t)s;
        GLOBAL scalar4 *load = arrays->load + arrays->star_member[2 * (size_t)members[0]];
        scalar4 sum = *load;
        for (int m = members[0]; m < members[1]; m++)
            sum = madd4(sum, arrays->star_force[arrays->star_member[2 * (size_t)m + 1]], 1.0f);
        *load = sum;
    }
    FOR_EACH (pair, launch->elastic.star_pair_count) {
        scalar4 x = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f), y = x, z = x;
        scalar diagonal = 0.0f;
        GLOBAL const int *terms = arrays->star_pair_terms + 2 * (size_t)pair;
        for (int t = terms[0]; t < terms[1]; t++) {
            scalar4 a = arrays->star_gradient[arrays->star_term[2 * (size_t)t]];
            scalar4 b = arrays->star_gradient[arrays->star_term[2 * (size_t)t + 1]];
            scalar4 bulk = scale4(b, a.w);
            x = madd4(madd4(x, a, b.x), bulk, a.x);
            y = madd4(madd4(y, a, b.y), bulk, a.y);
            z = madd4(madd4(z, a, b.z), bulk, a.z);
            diagonal += dot3(a, b);
        }
        GLOBAL scalar4 *block = arrays->edge_block + ((size_t)pair + 1) * EDGE_ROWS;
        block[0] = madd4(block[0], SCALAR4(x.x + diagonal, x.y, x.z, 0.0f), 1.0f);
        block[1] = madd4(block[1], SCALAR4(y.x, y.y + diagonal, y.z, 0.0f), 1.0f);
        block[2] = madd4(block[2], SCALAR4(z.x, z.y, z.z + diagonal, 0.0f), 1.0f);
    }
}

#endif
