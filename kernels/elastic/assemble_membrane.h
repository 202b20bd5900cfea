/* A membrane's forces and stiffness, by the method of assembly.h. Its energy is in
 * membrane_energy.h and curved_edges.h. */
#ifndef TL_KERNELS_ELASTIC_ASSEMBLE_MEMBRANE_H
#define TL_KERNELS_ELASTIC_ASSEMBLE_MEMBRANE_H

#include "kernels/elastic/assembly.h"
#include "kernels/elastic/curved_edges.h"

/* Each edge keeps the excess over its chord that it had at the step's start, so a fold across it
 * grows by creep. Taken at the guess, the excess would coast on, and crumple the mesh.
 *
 * An edge gives its excess up only when it is pulled, as a wrinkle does. So each update lowers the
 * energy. Taking it away as the hinge flattens would strain the membrane with no work done, and the
 * cloth would flutter for ever. */
INLINE void assemble_membrane(const struct arrays *arrays, const struct launch *launch, int e,
                              int flags)
{
    FETCH_BLOCK(arrays->membrane_stencil, e, 6, 2);
    FETCH_BLOCK(arrays->membrane, e, MEMBRANE_FIELDS, 1);
    FETCH_BLOCK(arrays->membrane_slack, e, 3, 1);
    FETCH_BLOCK(arrays->membrane_excess, e, 3, 1);
    FETCH_BLOCK(arrays->membrane_edges, e, 3, 2);
    FOR_UNROLLED (k, 3)
        fetch_edge(arrays, BLOCK_FIELD(arrays->membrane_edges, e, k, 3));
    struct element_points points;
    load_points(arrays, arrays->membrane_stencil, e, 6, &points);
    struct membrane m, start;
    real dt = (real)launch->island.dt, rest_slack[3];
    vec3 compliance = vec3_scale(load_membrane(arrays, launch, e, &m), dt * dt);
    vec3 stiffness = vec(1.0f / compliance.x, 1.0f / compliance.y, 1.0f / compliance.z);
    FOR_UNROLLED (k, 3)
        rest_slack[k] = BLOCK_FIELD(arrays->membrane_slack, e, k, 3);
    start = m;
    membrane_measure(&m, points.guess[1], points.guess[2], points.inverse_mass);
    membrane_measure(&start, points.start[1], points.start[2], points.inverse_mass);
    GLOBAL scalar *kept = arrays->membrane_excess + BLOCK_INDEX(e, 0, 3);
    real excess[3];
    FOR_UNROLLED (k, 3)
        excess[k] = LOAD(kept + (size_t)k * BLOCK);
    vec3 added = curved_strain(&start, points.start, rest_slack, stiffness, excess);
    FOR_UNROLLED (k, 3)
        STORE(kept + (size_t)k * BLOCK, excess[k]);
    membrane_add_strain(&start, added);
    membrane_add_strain(&m, added);

    struct membrane_curve curve = load_membrane_curve(arrays, flags, e);
    vec3 strain = membrane_strain(&m), start_strain = membrane_strain(&start);
    vec3 stress = membrane_stress(strain, stiffness, &curve),
         before = membrane_stress(start_strain, stiffness, &curve);
    /* The step may end nearer to either state, so the steeper of their tangents is taken. */
    vec3 steepest = vec(real_max(strain.x, start_strain.x), real_max(strain.y, start_strain.y),
                        real_max(real_abs(strain.z), real_abs(start_strain.z)));
    vec3 tangent = membrane_tangent(steepest, stiffness, &curve);
    if (flags & DAMPS_MEMBRANE) {
        real stretch = BLOCK_FIELD(arrays->membrane_damping, e, DAMPING_STRETCH, DAMPING_FIELDS),
             shear = BLOCK_FIELD(arrays->membrane_damping, e, DAMPING_SHEAR, DAMPING_FIELDS);
        vec3 damper = vec3_mul(stiffness, vec3_scale(vec(stretch, stretch, shear), 1.0f / dt));
        stress = vec3_add(stress, vec3_mul(damper, vec3_sub(strain, start_strain)));
        tangent = vec3_add(tangent, damper);
    }
    real tension[3] = {stress.x, stress.y, stress.z},
         modulus[3] = {tangent.x, tangent.y, tangent.z};
    /* The shear's geometric stiffness is indefinite, and is bounded by adding it to both. */
    real geometric_u = (real_max(before.x, (real)0.0f) + real_abs(before.z)) /
                       real_max(start.stretch_u, (real)0.1f);
    real geometric_v = (real_max(before.y, (real)0.0f) + real_abs(before.z)) /
                       real_max(start.stretch_v, (real)0.1f);

    vec3 shear_u, shear_v, gradient[3][3];
    membrane_shear_gradient(&m, &shear_u, &shear_v);
    FOR_UNROLLED (k, 3) {
        gradient[0][k] = vec3_scale(m.warp, m.u[k]);
        gradient[1][k] = vec3_scale(m.weft, m.v[k]);
        gradient[2][k] = vec3_madd(vec3_scale(shear_u, m.u[k]), shear_v, m.v[k]);
        vec3 force = vec3_splat(0, 0, 0);
        FOR_UNROLLED (r, 3)
            force = vec3_madd(force, gradient[r][k], -tension[r]);
        add_force(arrays, &points.particle[k], points.inverse_mass[k], force);
    }
    FOR_UNROLLED (k, 3) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        mat3 block = mat3_diagonal(geometric_u * m.u[i] * m.u[j] + geometric_v * m.v[i] * m.v[j]);
        FOR_UNROLLED (r, 3)
            block = mat3_add_outer(block, vec3_scale(gradient[r][i], modulus[r]), gradient[r][j]);
        add_to_edge(arrays, BLOCK_FIELD(arrays->membrane_edges, e, k, 3), block);
    }
}

#endif
