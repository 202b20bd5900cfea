/* A particle's corrections from a character's capsules are merged before they are applied, so the
 * reaction to them all goes to the collider that has the nearest capsule. */
#ifndef TL_KERNELS_SENSORS_CAPSULE_WRENCH_H
#define TL_KERNELS_SENSORS_CAPSULE_WRENCH_H

#include "kernels/character/capsule_yielding.h"
#include "kernels/sensors/wrench.h"

OUTLINE int object_of_nearest_capsule(const struct arrays *arrays, const struct launch *launch,
                                      scalar4 point)
{
    int total = capsule_count(arrays, CAPSULE_TOTAL), nearest = 0;
    GLOBAL const scalar4 *ends =
        arrays->capsule_end + 2 * (size_t)launch->island.substep * (size_t)total;
    scalar least = HUGE_LENGTH;
    FOR_ROLLED (capsule, total) {
        scalar4 axis = madd4(ends[total + capsule], ends[capsule], -1.0f);
        scalar along = dot3(madd4(point, ends[capsule], -1.0f), axis) / (dot3(axis, axis) + TINY);
        scalar4 sphere = madd4(ends[capsule], axis, fmin(fmax(along, (scalar)0), (scalar)1));
        scalar4 apart = madd4(point, sphere, -1.0f);
        scalar distance = sqrt(dot3(apart, apart)) - sphere.w;
        nearest = distance < least ? capsule : nearest;
        least = fmin(distance, least);
    }
    return capsule_material_of(arrays, nearest).object;
}

INLINE void sense_capsules(const struct arrays *arrays, const struct launch *launch,
                           const lane_index *particles, vec3 acceleration, mask chosen)
{
    scalar4 each[LANES];
    out_of_lanes(vec4_of(acceleration, (real)0.0f), each);
    FOR_EACH_BIT (lane, bits_of(chosen) & nonzero_lanes(acceleration)) {
        unsigned particle = particles->lane[lane];
        sense_particle(arrays,
                       object_of_nearest_capsule(arrays, launch, arrays->position[particle]),
                       particle, each[lane]);
    }
}

#endif
