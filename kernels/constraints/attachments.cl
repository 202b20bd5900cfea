/* Attachments: damped springs, and locks, which are hard attachments. Each holds one particle to a
 * target (records.h).
 *
 * A spring is an XPBD constraint with damping and λ = 0, from Macklin, Müller and Chentanez 2016,
 * "XPBD: Position-Based Simulation of Compliant Constrained Dynamics". Let d be the vector from the
 * particle to its target, Δd its change in this substep, and w = Σ weight² · inverse mass. With
 * stiffness k, damping c and rest length L:
 *
 *     correction = (k dt² (d − L d / |d|) + c dt Δd) / (1 + (k dt² + c dt) w)
 *
 * Each particle moves by −weight · inverse mass · correction. Where L > 0, only the part of Δd
 * along d is damped. A lock sets its particle's displacement, and does not move its target. */
#ifndef TL_KERNELS_CONSTRAINTS_ATTACHMENTS_CL
#define TL_KERNELS_CONSTRAINTS_ATTACHMENTS_CL

#include "kernels/constraints/attachment.h"

/* One implicit step of the spring and its damper, so that neither overshoots at any strength. */
INLINE void project_spring(const struct arrays *arrays, const struct launch *launch, int e)
{
    struct attachment_lanes attachment;
    load_attachment(arrays, launch, e, &attachment);
    real length = ATTACHMENT_FIELD(ATTACHMENT_LENGTH), inverse_effective_mass = (real)0.0f;
    FOR_UNROLLED (k, ATTACHMENT_PARTICLES)
        inverse_effective_mass +=
            attachment.weight[k] * attachment.weight[k] * INVERSE_MASS(attachment.position[k]);
    real stiffness =
        ATTACHMENT_FIELD(ATTACHMENT_STIFFNESS) * ((scalar)launch->island.dt * launch->island.dt);
    real fine_stiffness =
        ATTACHMENT_FIELD(ATTACHMENT_FINE_STIFFNESS_RATIO) * stiffness * inverse_effective_mass;
    stiffness *= ATTACHMENT_FIELD(ATTACHMENT_FINE_STIFFNESS_RATIO) > 0.0f
                     ? fine_stiffness / (1.0f + fine_stiffness)
                     : (real)1.0f;
    real damping = ATTACHMENT_FIELD(ATTACHMENT_DAMPING) * (scalar)launch->island.dt;
    real share = 1.0f / (1.0f + (stiffness + damping) * inverse_effective_mass);
    vec3 direction = vec3_normalize(attachment.offset);
    vec3 offset_change = vec3_select(
        length > 0.0f, vec3_scale(direction, vec3_dot(direction, attachment.offset_change)),
        attachment.offset_change);
    vec3 correction =
        vec3_madd(vec3_scale(vec3_madd(attachment.offset, direction, -length), stiffness * share),
                  offset_change, damping * share);
    FOR_UNROLLED (k, ATTACHMENT_PARTICLES) {
        real by = -attachment.weight[k] * INVERSE_MASS(attachment.position[k]);
        scatter_where(arrays->displacement, &attachment.particle[k],
                      vec4_of(vec3_madd(attachment.displacement[k].v, correction, by),
                              CONTACT_WEIGHT_SUM(attachment.displacement[k])),
                      by != 0.0f);
    }
}

KERNEL(project_springs)
{
    index4 patch = arrays->attachment_run[launch->first_patch + arrays->group];
    for (int c = PATCH_FIRST_COLOUR(patch); c < PATCH_END_COLOUR(patch); c++) {
        index4 colour = arrays->attachment_run[c];
        FOR_GROUP_BATCH (i, COLOUR_SIZE(colour))
            project_spring(arrays, launch, COLOUR_FIRST(colour) + i);
        GROUP_BARRIER();
    }
}

INLINE vec3 side_from_first_corner(const struct attachment_lanes *attachment, int corner)
{
    return vec3_add(vec3_sub(attachment->position[ATTACHMENT_CORNER + corner].v,
                             attachment->position[ATTACHMENT_CORNER].v),
                    vec3_sub(attachment->displacement[ATTACHMENT_CORNER + corner].v,
                             attachment->displacement[ATTACHMENT_CORNER].v));
}

/* A locked particle's inverse mass is 0 from the first substep to the frame's end, so that no other
 * constraint or contact moves it. */
KERNEL(project_locks)
{
    index4 locks = arrays->attachment_run[ATTACHMENT_RUN_LOCKS];
    FOR_EACH_BATCH (i, COLOUR_SIZE(locks)) {
        int e = COLOUR_FIRST(locks) + i;
        struct attachment_lanes attachment;
        load_attachment(arrays, launch, e, &attachment);
        vec3 normal = vec3_normalize(vec3_cross(side_from_first_corner(&attachment, 1),
                                                side_from_first_corner(&attachment, 2)));
        vec4 displacement = attachment.displacement[ATTACHMENT_HELD],
             position = attachment.position[ATTACHMENT_HELD];
        displacement.v = vec3_madd(vec3_add(displacement.v, attachment.offset), normal,
                                   ATTACHMENT_FIELD(ATTACHMENT_LENGTH));
        scatter(arrays->displacement, &attachment.particle[ATTACHMENT_HELD], displacement);
        if (launch->island.substep == 1) {
            STORE(arrays->locked_inverse_mass + e, INVERSE_MASS(position));
            scatter(arrays->position, &attachment.particle[ATTACHMENT_HELD],
                    vec4_of(position.v, (real)0.0f));
        }
    }
}

KERNEL(restore_locked_masses)
{
    (void)launch;
    index4 locks = arrays->attachment_run[ATTACHMENT_RUN_LOCKS];
    FOR_EACH_BATCH (i, COLOUR_SIZE(locks)) {
        int e = COLOUR_FIRST(locks) + i;
        lane_index held =
            BLOCK_LANE_INDEX(arrays->attachment_indices, e, ATTACHMENT_HELD, ATTACHMENT_INDICES);
        scatter(arrays->position, &held,
                vec4_of(gather(arrays->position, &held).v, LOAD(arrays->locked_inverse_mass + e)));
    }
}

#endif
