/* The forces and stiffness of tetrahedra, by the method of assembly.h. Their energies are in
 * tetrahedron_energy.h.
 *
 * A neo-Hookean's tetrahedra keep only a part of its moduli, and nodal_strain.cl has the rest.
 *
 * Its geometric stiffness cannot come from its stress, which for steel is mostly rounding. But
 * without any, a body that spins about its pins gains energy. So it is that of the mean centrifugal
 * tension, were the whole body to move as the tetrahedron does in the guess:
 *
 *     σ = ρ tr(Ḟ Q Ḟᵀ) / 2,   Q = the mean of r rᵀ at rest, about the pins
 */
#ifndef TL_KERNELS_ELASTIC_ASSEMBLE_SOLID_CL
#define TL_KERNELS_ELASTIC_ASSEMBLE_SOLID_CL

#include "kernels/elastic/assembly.h"
#include "kernels/elastic/solid_response.h"
#include "kernels/particles/records.h"

INLINE void add_tet_edge(const struct arrays *arrays, int e, int edge, mat3 block)
{
    add_to_edge(arrays, BLOCK_FIELD(arrays->tet_edges, e, edge, 6), block);
}

/* tr(Ḟ Q Ḟᵀ). All lanes are of one object. */
INLINE real mean_squared_speed(const struct arrays *arrays, const struct launch *launch,
                               const struct element_points *points, const real *field)
{
    GLOBAL const scalar4 *q =
        arrays->gyration +
        3 * (size_t)PARTICLE_OBJECT(arrays->particle_info[points->particle[0].lane[0]]);
    vec3 moved[3];
    FOR_UNROLLED (k, 3)
        moved[k] = vec3_sub(points->guess[k + 1], points->start[k + 1]);
    struct deformation change = deformation_of(moved, field, points->inverse_mass);
    real sum = (real)0.0f;
    FOR_UNROLLED (k, 3)
        sum += vec3_dot(change.column[k],
                        matrix_times(change.column, vec3_splat(q[k].x, q[k].y, q[k].z)));
    return sum / (launch->island.dt * launch->island.dt);
}

INLINE void assemble_neo_hookean(const struct arrays *arrays, const struct launch *launch, int e,
                                 const struct element_points *points, const real *field)
{
    struct deformation d = deformation_of(points->guess + 1, field, points->inverse_mass);
    const vec3 *g = d.shape_gradient;
    vec3 nodal = vec3_splat(0, 0, 0), swell[4];
    FOR_UNROLLED (k, 4)
        nodal = vec3_add(nodal, gather(arrays->nodal_material, &points->particle[k]).v);
    nodal = vec3_scale(nodal, 1.0f / (24.0f * real_abs(vec3_dot(g[1], vec3_cross(g[2], g[3])))));
    struct moduli whole = {field[TET_MU], field[TET_LAMBDA]}, at_corners = {nodal.x, nodal.y};
    struct solid_response response = solid_response_of(d.column, element_moduli(whole, at_corners));
    if (min_over_lanes(whole.mu * (response.law.volume - MIN_VOLUME_RATIO)) < 0)
        atomic_or(&FRAME_COUNTERS->crushed_tets,
                  (launch->island.substep == 1 ? CRUSHED_FIRST : 0) |
                      (launch->island.is_last_substep ? CRUSHED_LAST : 0));
    FOR_UNROLLED (k, 4) {
        swell[k] = matrix_times(response.law.cofactor, g[k]);
        add_force(arrays, &points->particle[k], points->inverse_mass[k],
                  solid_force(&response, g[k], swell[k]));
    }
    real isotropic = whole.mu * real_clamp(2.0f * (1.0f - response.law.volume / FLATTENED), 0, 1) +
                     0.5f * nodal.z * mean_squared_speed(arrays, launch, points, field);
    FOR_UNROLLED (edge, 6) {
        int i = EDGE_FROM(edge), j = EDGE_TO(edge);
        mat3 block = mat3_diagonal(response.shear * vec3_dot(swell[i], swell[j]) +
                                   isotropic * vec3_dot(g[i], g[j]));
        block = mat3_add_outer(block, vec3_scale(swell[j], response.shear), swell[i]);
        add_tet_edge(arrays, e, edge,
                     mat3_add_outer(block, vec3_scale(swell[i], response.bulk), swell[j]));
    }
}

INLINE void assemble_edges_and_volume(const struct arrays *arrays, int e,
                                      const struct element_points *points, const real *field)
{
    vec3 swell[4], force[4];
    real bulk = field[TET_LAMBDA];
    real pressure =
        bulk * (1.0f - volume_gradients(points->guess + 1, field[TET_INVERSE_VOLUME], swell));
    FOR_UNROLLED (k, 4)
        force[k] = vec3_scale(swell[k], pressure);
    FOR_UNROLLED (edge, 6) {
        int i = EDGE_FROM(edge), j = EDGE_TO(edge);
        vec3 apart = vec3_sub(points->guess[j], points->guess[i]);
        vec3 before = vec3_sub(points->start[j], points->start[i]);
        real inverse = field[TET_INVERSE_SQUARES + edge], spring = field[TET_MU] * inverse;
        real pull = 0.5f * spring * (vec3_dot(apart, apart) * inverse - 1.0f);
        real geometric =
            0.5f * spring * real_max(vec3_dot(before, before) * inverse - 1.0f, (real)0.0f);
        force[i] = vec3_madd(force[i], apart, pull);
        force[j] = vec3_madd(force[j], apart, -pull);
        mat3 block =
            mat3_add_outer(mat3_diagonal(-geometric), vec3_scale(apart, -spring * inverse), apart);
        add_tet_edge(arrays, e, edge, mat3_add_outer(block, vec3_scale(swell[i], bulk), swell[j]));
    }
    FOR_UNROLLED (k, 4)
        add_force(arrays, &points->particle[k], points->inverse_mass[k], force[k]);
}

KERNEL(assemble_solids)
{
    index4 patch = arrays->patch[launch->first_patch + arrays->group];
    for (int c = PATCH_FIRST_COLOUR(patch); c < PATCH_END_COLOUR(patch); c++) {
        index4 colour = arrays->colour[c];
        FOR_GROUP_BATCH (i, COLOUR_KIND(colour) >= ELEMENT_NEO_HOOKEAN ? COLOUR_SIZE(colour) : 0) {
            int e = COLOUR_FIRST(colour) + i;
            struct element_points points;
            real field[TET_FIELDS];
            load_points(arrays, arrays->tet_indices, e, 4, &points);
            FOR_UNROLLED (k, TET_FIELDS)
                field[k] = BLOCK_FIELD(arrays->tet, e, k, TET_FIELDS);
            if (COLOUR_KIND(colour) == ELEMENT_NEO_HOOKEAN)
                assemble_neo_hookean(arrays, launch, e, &points, field);
            else
                assemble_edges_and_volume(arrays, e, &points, field);
        }
        GROUP_BARRIER();
    }
}

#endif
