/* The prescribed motion of pins and colliders. */
#ifndef TL_KERNELS_PARTICLES_KINEMATIC_POSITION_H
#define TL_KERNELS_PARTICLES_KINEMATIC_POSITION_H

#include "kernels/launch/work.h"
#include "kernels/particles/records.h"

/* Where pins and colliders are at a substep's end: a blend of two poses, transformed. */
INLINE vec3 kinematic_position(const struct arrays *arrays, const struct launch *launch, int i,
                               int substep)
{
    lane_index rows, from, to;
    FOR_EACH_LANE (lane) {
        int row = (substep - 1) * launch->particles.transform_count +
                  PARTICLE_TRANSFORM(arrays->particle_info[i + lane]);
        rows.lane[lane] = (unsigned)row * KINEMATIC_ROWS;
        from.lane[lane] = (unsigned)(i + lane + arrays->kinematic_poses[(size_t)row * 2]);
        to.lane[lane] = (unsigned)(i + lane + arrays->kinematic_poses[(size_t)row * 2 + 1]);
    }
    vec3 pose = gather(arrays->pose, &from).v;
    pose = vec3_madd(pose, vec3_sub(gather(arrays->pose, &to).v, pose),
                     gather(arrays->kinematic_transform + KINEMATIC_BLEND, &rows).w);
    real place[3];
    FOR_UNROLLED (axis, 3) {
        vec4 row = gather(arrays->kinematic_transform + KINEMATIC_TRANSFORM + axis, &rows);
        place[axis] = vec3_dot(row.v, pose) + row.w;
    }
    return vec(place[0], place[1], place[2]);
}

#endif
