/* Reading an attachment: a particle that is held to a point of an element, or to a moving target.
 */
#ifndef TL_KERNELS_CONSTRAINTS_ATTACHMENT_H
#define TL_KERNELS_CONSTRAINTS_ATTACHMENT_H

#include "kernels/constraints/records.h"
#include "kernels/launch/schedule.h"
#include "kernels/launch/work.h"
#include "kernels/particles/records.h"

#define ATTACHMENT_FIELD(field) BLOCK_FIELD(arrays->attachment, e, field, ATTACHMENT_FIELDS)

struct attachment_lanes {
    lane_index particle[ATTACHMENT_PARTICLES];
    vec4 position[ATTACHMENT_PARTICLES], displacement[ATTACHMENT_PARTICLES];
    real weight[ATTACHMENT_PARTICLES]; /* -1 for the held particle */
    vec3 offset;        /* from the held particle to its target, at the substep's end */
    vec3 offset_change; /* the change of `offset` in this substep */
};

/* Where an attachment's anchor is at the end of a substep. Substep 0 is the frame's start. */
INLINE vec3 anchor_position(const struct arrays *arrays, const struct launch *launch, int e,
                            int substep)
{
    lane_int target_transform =
        BLOCK_FIELD(arrays->attachment_indices, e, ATTACHMENT_TARGET_TRANSFORM, ATTACHMENT_INDICES);
    lane_index rows =
        lane_index_from((target_transform * (launch->island.substeps + 1) + substep) * 3);
    vec3 anchor = vec(ATTACHMENT_FIELD(ATTACHMENT_TARGET), ATTACHMENT_FIELD(ATTACHMENT_TARGET + 1),
                      ATTACHMENT_FIELD(ATTACHMENT_TARGET + 2));
    real place[3];
    FOR_UNROLLED (axis, 3) {
        vec4 row = gather(arrays->target_transform + axis, &rows);
        place[axis] = vec3_dot(row.v, anchor) + row.w;
    }
    return vec(place[0], place[1], place[2]);
}

INLINE void load_attachment(const struct arrays *arrays, const struct launch *launch, int e,
                            struct attachment_lanes *attachment)
{
    vec3 none = vec3_splat(0, 0, 0), before = none, target_displacement = none;
    FOR_UNROLLED (k, ATTACHMENT_PARTICLES) {
        attachment->particle[k] =
            BLOCK_LANE_INDEX(arrays->attachment_indices, e, k, ATTACHMENT_INDICES);
        attachment->position[k] = gather(arrays->position, &attachment->particle[k]);
        attachment->displacement[k] = gather(arrays->displacement, &attachment->particle[k]);
        /* No stage writes the displacements of static colliders. */
        mask moves = BLOCK_FIELD(arrays->attachment_indices, e, k, ATTACHMENT_INDICES) <
                     (lane_int)launch->moving_particles;
        attachment->displacement[k].v = vec3_select(moves, attachment->displacement[k].v, none);
    }
    attachment->weight[ATTACHMENT_HELD] = (real)-1.0f;
    FOR_UNROLLED (k, ATTACHMENT_CORNERS) {
        real weight = attachment->weight[ATTACHMENT_CORNER + k] =
            ATTACHMENT_FIELD(ATTACHMENT_WEIGHT + k);
        before = vec3_madd(before,
                           vec3_sub(attachment->position[ATTACHMENT_CORNER + k].v,
                                    attachment->position[ATTACHMENT_HELD].v),
                           weight);
        target_displacement = vec3_madd(target_displacement,
                                        attachment->displacement[ATTACHMENT_CORNER + k].v, weight);
    }
    mask anchored = BLOCK_FIELD(arrays->attachment_indices, e, ATTACHMENT_TARGET_TRANSFORM,
                                ATTACHMENT_INDICES) > (lane_int)0;
    if (bits_of(anchored)) {
        vec3 from = anchor_position(arrays, launch, e, launch->island.substep - 1);
        vec3 to = anchor_position(arrays, launch, e, launch->island.substep);
        before =
            vec3_select(anchored, vec3_sub(from, attachment->position[ATTACHMENT_HELD].v), before);
        target_displacement = vec3_select(anchored, vec3_sub(to, from), target_displacement);
    }
    attachment->offset_change =
        vec3_sub(target_displacement, attachment->displacement[ATTACHMENT_HELD].v);
    attachment->offset = vec3_add(before, attachment->offset_change);
}

#endif
