/* Collision of particles with analytic shapes, with Coulomb friction.
 *
 * A particle is projected out of the shape's tangent plane at the start of the substep, as a
 * position constraint against a body of infinite mass. With that plane's distance d and normal n, u
 * the particle's displacement relative to the surface, and T the projection onto the plane,
 *
 *     depth = strength max(min(gap - d, recovery) - n . u, 0)
 *     dx += depth n - clamp(T(u), mu depth)
 *
 * where clamp limits a length, and `recovery` is what "offset_speed" covers in a substep. Shapes
 * come after the meshes and are solved exactly, so their friction needs no anchor. */
#ifndef TL_KERNELS_COLLISION_SHAPES_COLLIDE_SHAPES_H
#define TL_KERNELS_COLLISION_SHAPES_COLLIDE_SHAPES_H

#include "kernels/collision/response/contact_report.h"
#include "kernels/collision/response/dominant_normal.h"
#include "kernels/collision/response/friction.h"
#include "kernels/collision/response/stiffness_scale.h"
#include "kernels/collision/shapes/shape_contacts.h"

/* Returns the displacements, changed just enough to go no deeper into any shape or, with
 * `dominant_only`, into the shapes that agree with the particle's dominant normal. */
INLINE vec3 kept_out_of_shapes(const struct arrays *arrays, const struct launch *launch,
                               const lane_index *which, vec3 position, vec3 displacement,
                               bool dominant_only)
{
    for (int s = 0; s < launch->collision.shape_count; s++) {
        GLOBAL const scalar4 *shape = shape_now(arrays, launch, s);
        struct shape_contact contact = yielding_shape_contact(arrays, launch, shape, which,
                                                              position, displacement, (real)0.0f);
        real depth = shape_depth(&contact, displacement, (real)0.0f, (real)0.0f);
        if (dominant_only)
            depth = vec3_dot(gather(arrays->dominant_normal, which).v, contact.normal) >
                            SAME_SURFACE_COSINE
                        ? depth
                        : (real)0.0f;
        FOR_EACH_BIT (lane, bits_of(depth > 0.0f)) {
            mask own = LANE_NUMBERS == (lane_int)(int)lane;
            int cloth = object_of_particle(arrays, which->lane[lane]);
            mask collides =
                own & collides_with_shape(arrays, launch, which, cloth, shape_object(shape));
            displacement = vec3_madd(displacement, contact.normal, collides ? depth : (real)0.0f);
        }
    }
    return displacement;
}

/* m/s */
INLINE real shape_recovery_speed(const struct arrays *arrays, int object, real distance, real gap)
{
    scalar4 speeds = object_row(arrays, object, OBJECT_OFFSET_SPEED);
    return ramp_at(vec3_splat(speeds.x, speeds.y, speeds.z), 1.0f - distance / (gap + TINY));
}

/* The implicit step has the gap in its solve, and afterwards keeps only this share of it. */
#define GUARDED_GAP_SHARE 0.2f

/* Returns the displacements after contact with one shape, and raises `key` to that contact's key.
 */
INLINE vec3 collide_with_shape(const struct arrays *arrays, const struct launch *launch,
                               GLOBAL const scalar4 *shape, const lane_index *run, vec4 position,
                               vec3 displacement, lane_int *key)
{
    int i = (int)run->lane[0], object = shape_object(shape);
    vec4 material = load_run(arrays->contact_material + i);
    real gap = material_radius(material) + shape_half_thickness(shape);
    struct shape_contact contact =
        yielding_shape_contact(arrays, launch, shape, run, position.v, displacement, gap);
    real recovery = shape_recovery_speed(arrays, object, contact.distance, gap) * launch->island.dt;
    if (launch->island.is_implicit) {
        gap = real_min(GUARDED_GAP_SHARE * gap, contact.distance);
        recovery = (real)HUGE_LENGTH;
        sweep_shape_contact(shape, position.v, displacement, real_max(2.0f * gap, (real)0.0f),
                            &contact);
    }
    real depth = shape_depth(&contact, displacement, gap, recovery);
    mask collides = (depth > 0.0f) & (INVERSE_MASS(position) > 0.0f);
    if (!bits_of(collides))
        return displacement;
    collides = collides & collides_with_shape(arrays, launch, run,
                                              PARTICLE_OBJECT(arrays->particle_info[i]), object);
    depth *= object_collide_strength(arrays, object) * strength_of(arrays->particle_info, run);
    lane_int own_key = dominant_key_of(launch, contact.normal, contact.distance);
    *key = (collides & (own_key > *key)) ? own_key : *key;
    FOR_EACH_BIT (lane, reports_contacts(launch) ? bits_of(collides) : 0)
        report_contact(arrays, run->lane[lane], object);
    vec3 slip = vec3_sub(vec3_sub(displacement, contact.surface_displacement),
                         load_run(arrays->compensation + i).v);
    vec3 friction = coulomb_friction(
        slip, contact.normal, sqrt(material_friction(material) * shape_friction(shape)) * depth);
    return vec3_select(collides, vec3_sub(vec3_madd(displacement, contact.normal, depth), friction),
                       displacement);
}

#endif
