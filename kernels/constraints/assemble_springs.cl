/* The forces and stiffness of springs and soft pins for the implicit step, by the method of
 * kernels/elastic/assembly.h. With o the offset from the held particle to its target, and L the
 * rest length, the tension is k (|o| − L) + c d|o|/dt. A spring of no length acts on all of o.
 *
 * A rope's wider bending springs only make up for projection's softness, and take no part. */
#ifndef TL_KERNELS_CONSTRAINTS_ASSEMBLE_SPRINGS_CL
#define TL_KERNELS_CONSTRAINTS_ASSEMBLE_SPRINGS_CL

#include "kernels/constraints/attachment.h"
#include "kernels/linear/edges.h"

/* A spring of no length has no soft direction for rounding to spoil, so a given stiffness holds to
 * this many times the rigid one. The bending of a stiff rope needs that. */
#define ISOTROPIC_MARGIN 1e3f

INLINE void assemble_spring(const struct arrays *arrays, const struct launch *launch, int e)
{
    struct attachment_lanes spring;
    load_attachment(arrays, launch, e, &spring);
    real length = ATTACHMENT_FIELD(ATTACHMENT_LENGTH), inverse_mass = (real)0.0f,
         to_ground = (real)0.0f;
    vec3 change = spring.offset_change;
    FOR_UNROLLED (k, ATTACHMENT_PARTICLES) {
        inverse_mass += spring.weight[k] * spring.weight[k] * INVERSE_MASS(spring.position[k]);
        to_ground -= spring.weight[k];
        change = vec3_madd(change, gather(arrays->compensation, &spring.particle[k]).v,
                           -spring.weight[k]);
    }
    real most = ATTACHMENT_FIELD(ATTACHMENT_FINE_STIFFNESS_RATIO) > 0.0f
                    ? (real)0.0f
                    : rigid_stiffness(launch, inverse_mass);
    real given = ATTACHMENT_FIELD(ATTACHMENT_STIFFNESS);
    mask has_length = length > 0.0f;
    most *= (has_length | (given >= RIGID_SPRING)) ? (real)1.0f : (real)ISOTROPIC_MARGIN;
    real stiffness = real_min(given, most), rigid_damper = most * rigid_damping(launch);
    real damper = given > most ? rigid_damper
                               : real_min(ATTACHMENT_FIELD(ATTACHMENT_DAMPING) / launch->island.dt,
                                          rigid_damper);
    real now = vec3_length(spring.offset), start = vec3_length(vec3_sub(spring.offset, change));
    vec3 direction = vec3_normalize(spring.offset);
    vec3 pull = vec3_select(
        has_length, vec3_scale(direction, stiffness * (now - length) + damper * (now - start)),
        vec3_madd(vec3_scale(spring.offset, stiffness), change, damper));
    real across = has_length ? stiffness * real_max(start - length, (real)0.0f) / (start + TINY)
                             : stiffness + damper;
    mat3 zero = mat3_diagonal((real)0.0f);
    mat3 block = mat3_add_outer(mat3_diagonal(across),
                                vec3_scale(direction, stiffness + damper - across), direction);
    FOR_ROLLED (k, ATTACHMENT_PARTICLES)
        add_force(arrays, &spring.particle[k],
                  spring.weight[k] != 0.0f ? INVERSE_MASS(spring.position[k]) : (real)0.0f,
                  vec3_scale(pull, -spring.weight[k]));
    int pair = 0;
    FOR_ROLLED (i, ATTACHMENT_PARTICLES) {
        for (int j = i + 1; j < ATTACHMENT_PARTICLES; j++, pair++)
            add_to_edge(arrays, BLOCK_FIELD(arrays->spring_edges, e, pair, SPRING_PAIRS),
                        mat3_madd(zero, block, spring.weight[i] * spring.weight[j]));
    }
    add_to_edge(arrays, BLOCK_FIELD(arrays->spring_edges, e, pair, SPRING_PAIRS),
                mat3_madd(zero, block, -to_ground));
}

KERNEL(assemble_springs)
{
    index4 patch = arrays->attachment_run[launch->first_patch + arrays->group];
    for (int c = PATCH_FIRST_COLOUR(patch); c < PATCH_END_COLOUR(patch); c++) {
        index4 colour = arrays->attachment_run[c];
        FOR_GROUP_BATCH (i, COLOUR_SIZE(colour))
            assemble_spring(arrays, launch, COLOUR_FIRST(colour) + i);
        GROUP_BARRIER();
    }
}

#endif
