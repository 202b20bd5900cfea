/* Keeps the corrections of contact and CCD from taking particles into a character's capsules. */
#ifndef TL_KERNELS_CHARACTER_KEEP_OUT_OF_CAPSULES_H
#define TL_KERNELS_CHARACTER_KEEP_OUT_OF_CAPSULES_H

#include "kernels/character/capsule_yielding.h"

INLINE void keep_out_of_capsule(const struct arrays *arrays, const struct launch *launch,
                                int capsule, struct primitives *particles)
{
    struct cone cone = load_cone(arrays, launch, capsule, false);
    struct capsule_material surface = capsule_material_of(arrays, capsule);
    struct capsule_point point = starting_point(arrays, launch, capsule, &cone, particles, 0);
    real gap = GUARDED_GAP_SHARE * gap_at(particles, &point, surface.half_thickness);
    real depth = guarded_depth(&cone, particles, 0, gap, &point);
    FOR_EACH_BIT (lane, bits_of(depth > 0.0f)) {
        particles->cloth = object_of_particle(arrays, particles->indices[0].lane[lane]);
        mask collides = (LANE_NUMBERS == (lane_int)(int)lane) &
                        collides_with_capsule(arrays, launch, particles, surface.object);
        particles->displacement[0] = vec3_madd(particles->displacement[0], point.plane.normal,
                                               collides ? depth : (real)0.0f);
    }
}

/* Returns the displacements, changed just enough to keep a share of the gap from each capsule. */
INLINE vec3 kept_out_of_capsules(const struct arrays *arrays, const struct launch *launch,
                                 const lane_index *which, vec3 position, vec3 displacement)
{
    if (capsule_count(arrays, CAPSULE_BODIES) == 0)
        return displacement;
    struct primitives particles;
    particles.corners = 1;
    particles.cluster = -1;
    particles.indices[0] = *which;
    particles.point[0] = position;
    particles.displacement[0] = displacement;
    particles.material[0] = gather(arrays->contact_material, which);
    real reach = vec3_length(displacement) + material_radius(particles.material[0]);
    for (int b = 0; b < capsule_count(arrays, CAPSULE_BODIES); b++) {
        scalar4 bound = arrays->capsule_bound[b];
        vec3 apart = vec3_sub(particles.point[0], vec3_splat(bound.x, bound.y, bound.z));
        if (!bits_of(vec3_dot(apart, apart) < (bound.w + reach) * (bound.w + reach)))
            continue;
        struct capsule_body body = capsule_body_of(arrays->capsule_body[1 + b]);
        for (int capsule = body.first; capsule < body.first + body.count; capsule++)
            keep_out_of_capsule(arrays, launch, capsule, &particles);
    }
    return particles.displacement[0];
}

#endif
