/* The forces and stiffness of membranes and bending, by the method of assembly.h. The energy of
 * bending is in bending_energy.h. Its stiffness costs most to assemble and changes only as the
 * cloth turns, so it is a lagged term: a few steps share it. */
#ifndef TL_KERNELS_ELASTIC_ASSEMBLE_CLOTH_CL
#define TL_KERNELS_ELASTIC_ASSEMBLE_CLOTH_CL

#include "kernels/elastic/assemble_membrane.h"

INLINE vec3 measure_bending(const struct arrays *arrays, int e, const vec3 *point,
                            struct hinge *hinge)
{
    real rest[6];
    FOR_UNROLLED (k, 6)
        rest[k] = BLOCK_FIELD(arrays->bending, e, BENDING_REST_COS + k, BENDING_FIELDS);
    return hinges_measure(point, rest, rest + 3, hinge);
}

/* The terms that couple two hinges would couple their opposite vertices, and make each row half as
 * long again. They are bounded by terms on the diagonal instead. */
INLINE void add_bending_stiffness(const struct arrays *arrays, int e, const struct hinge *hinge,
                                  vec3 face, const real *diagonal, const real *coupling, real scale)
{
    mat3 sides[3];
    FOR_UNROLLED (k, 3)
        sides[k] = mat3_diagonal((real)0.0f);
    FOR_UNROLLED (k, 3) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        real root = real_rsqrt(diagonal[k]) * diagonal[k];
        real stiffness =
            scale * (diagonal[k] + root * (real_abs(coupling[j]) * real_rsqrt(diagonal[i]) +
                                           real_abs(coupling[i]) * real_rsqrt(diagonal[j])));
        vec3 opposite = hinge[k].opposite_gradient, slope[3];
        slope[k] = vec3_scale(face, hinge[k].corner_gradient);
        vec3 far_end =
            vec3_madd(vec3_scale(opposite, hinge[k].opposite_foot), slope[k], hinge[k].corner_foot);
        slope[j] = vec3_scale(far_end, (real)-1.0f);
        slope[i] = vec3_sub(far_end, vec3_add(opposite, slope[k]));
        FOR_UNROLLED (c, 3) {
            sides[c] = mat3_add_outer(sides[c], vec3_scale(slope[(c + 1) % 3], stiffness),
                                      slope[(c + 2) % 3]);
            add_to_lagged_edge(arrays,
                               BLOCK_FIELD(arrays->bending_edges, e, 3 + 3 * k + c, BENDING_PAIRS),
                               mat3_add_outer(mat3_diagonal((real)0.0f),
                                              vec3_scale(opposite, stiffness), slope[c]));
        }
    }
    FOR_UNROLLED (k, 3)
        add_to_lagged_edge(arrays, BLOCK_FIELD(arrays->bending_edges, e, k, BENDING_PAIRS),
                           sides[k]);
}

INLINE void assemble_bending(const struct arrays *arrays, const struct launch *launch, int e,
                             int damping)
{
    FETCH_BLOCK(arrays->bending_indices, e, 6, 2);
    FETCH_BLOCK(arrays->bending, e, BENDING_FIELDS, 1);
    struct element_points points;
    load_points(arrays, arrays->bending_indices, e, 6, &points);
    real diagonal[3], coupling[3], damper = (real)0.0f;
    FOR_UNROLLED (k, 3) {
        diagonal[k] = BLOCK_FIELD(arrays->bending, e, BENDING_DIAGONAL + k, BENDING_FIELDS);
        coupling[k] = BLOCK_FIELD(arrays->bending, e, BENDING_COUPLING + k, BENDING_FIELDS);
    }
    struct hinge hinge[3], start[3];
    vec3 face = measure_bending(arrays, e, points.guess, hinge);
    if (damping & DAMPS_BENDING) {
        damper = LOAD(arrays->bending_damping + e) / launch->island.dt;
        struct element_points again; /* so that only this branch reads the step's start */
        load_points(arrays, arrays->bending_indices, e, 6, &again);
        measure_bending(arrays, e, again.start, start);
        FOR_UNROLLED (k, 3)
            hinge[k].angle += damper * real_clamp(hinge[k].angle - start[k].angle, -1, 1);
    }
    vec3 gradient[6];
    hinges_gradient(hinge, face, diagonal, coupling, gradient);
    FOR_UNROLLED (k, 6)
        add_force(arrays, &points.particle[k], points.inverse_mass[k],
                  vec3_scale(gradient[k], (real)-1.0f));
    if (launch->elastic.refreshes_bending)
        add_bending_stiffness(arrays, e, hinge, face, diagonal, coupling, 1.0f + damper);
}

KERNEL(assemble_cloth)
{
    index4 patch = arrays->patch[launch->first_patch + arrays->group];
    for (int c = PATCH_FIRST_COLOUR(patch); c < PATCH_END_COLOUR(patch); c++) {
        index4 colour = arrays->colour[c];
        FOR_GROUP_BATCH (i, COLOUR_KIND(colour) == ELEMENT_MEMBRANE ? COLOUR_SIZE(colour) : 0)
            assemble_membrane(arrays, launch, COLOUR_FIRST(colour) + i, COLOUR_FLAGS(colour));
        FOR_GROUP_BATCH (i, COLOUR_KIND(colour) == ELEMENT_BENDING ? COLOUR_SIZE(colour) : 0)
            assemble_bending(arrays, launch, COLOUR_FIRST(colour) + i, COLOUR_FLAGS(colour));
        GROUP_BARRIER();
    }
}

#endif
