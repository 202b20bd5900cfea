/* Finds a particle's closest contact, among its touching vertex-triangle pairs and the analytic
 * colliders. Restitution and adhesion act at that contact alone. */
#ifndef TL_KERNELS_FORCES_CLOSEST_CONTACT_H
#define TL_KERNELS_FORCES_CLOSEST_CONTACT_H

#include "kernels/forces/base.h"

#include "kernels/collision/shapes/collide_shapes.h"

struct closest_contact {
    mask found;
    lane_index corners[3]; /* of a triangle, or else the particle itself */
    vec3 weights;          /* barycentric; all 0 for an analytic collider */
    lane_int shape;        /* that collider's id, or 0 */
    lane_int object;       /* the collider's index, if the other side is one */
    real gap;              /* distance less thickness */
    real reach;            /* the gap up to which it touches */
    vec3 normal;
    vec3 displacement, velocity; /* relative to the other side */
    real friction;
    struct restitution_material other; /* the other side's */
    vec3 local_position; /* where the particle would rest, in the other side's frame */
};

INLINE real touching_reach(real thickness, real edge)
{
    return 0.05f * thickness + 1e-3f * edge;
}

/* Whether the sides touch at the substep's start or end. An implicit step is too long for the
 * tangent plane to tell the second. */
INLINE mask touches_in_substep(const struct launch *launch, real gap, real reach, real separation)
{
    real closing = launch->island.is_implicit ? (real)0.0f : real_min(separation, (real)0.0f);
    return gap + closing < reach;
}

/* Ties go by the triangle's indices, so the result does not depend on the list's order. */
INLINE bool is_closer_pair(const struct arrays *arrays, int pair, int other)
{
    index4 a = arrays->pair_indices[pair], b = arrays->pair_indices[other];
    if (arrays->touching_gap[pair] != arrays->touching_gap[other])
        return arrays->touching_gap[pair] < arrays->touching_gap[other];
    return a.y != b.y ? a.y < b.y : a.z != b.z ? a.z < b.z : a.w < b.w;
}

/* Empties a particle's list of touching pairs, and returns the closest, or -1. */
INLINE int pop_closest_pair(const struct arrays *arrays, int particle)
{
    int best = -1;
    for (int link = arrays->touching_first[particle]; link; link = arrays->touching_next[link - 1])
        best = best < 0 || is_closer_pair(arrays, link - 1, best) ? link - 1 : best;
    arrays->touching_first[particle] = 0;
    return best;
}

INLINE void set_triangle_corners(lane_index *corners, int lane, bool has, index4 indices,
                                 int particle)
{
    corners[0].lane[lane] = (unsigned)(has ? indices.y : particle);
    corners[1].lane[lane] = (unsigned)(has ? indices.z : particle);
    corners[2].lane[lane] = (unsigned)(has ? indices.w : particle);
}

INLINE vec3 interpolate_corners(GLOBAL const scalar4 *array, const lane_index *corners,
                                vec3 weights)
{
    vec3 sum = vec3_scale(gather(array, corners).v, weights.x);
    sum = vec3_madd(sum, gather(array, corners + 1).v, weights.y);
    return vec3_madd(sum, gather(array, corners + 2).v, weights.z);
}

/* A run's values, less the triangles' values interpolated at `weights`. */
INLINE vec3 relative_to_triangle(GLOBAL const scalar4 *array, int i, const lane_index *corners,
                                 vec3 weights)
{
    return vec3_sub(load_run(array + i).v, interpolate_corners(array, corners, weights));
}

/* An offset as multiples of the edges `one` and `other`, and a height along the unit normal. */
INLINE vec3 in_triangle_frame(vec3 offset, vec3 one, vec3 other)
{
    vec3 normal = vec3_cross(one, other);
    real inverse = 1.0f / (vec3_dot(normal, normal) + TINY);
    return vec(vec3_dot(vec3_cross(offset, other), normal) * inverse,
               vec3_dot(vec3_cross(one, offset), normal) * inverse,
               vec3_dot(offset, vec3_normalize(normal)));
}

INLINE struct closest_contact closest_mesh_contact(const struct arrays *arrays, int i)
{
    struct closest_contact closest;
    scalar4 materials[LANES];
    FOR_ROLLED (lane, LANES) {
        int pair = pop_closest_pair(arrays, i + lane);
        materials[lane] = pair < 0 ? SCALAR4(0.0f, 0.0f, 0.0f, 0.0f) : arrays->pair_material[pair];
        set_triangle_corners(closest.corners, lane, pair >= 0,
                             pair < 0 ? INDEX4(0, 0, 0, 0) : arrays->pair_indices[pair], i + lane);
    }
    struct pair_material material = unpack_pair_material(into_lanes(materials));
    vec3 point[4];
    point[0] = load_run(arrays->position + i).v;
    FOR_UNROLLED (k, 3)
        point[k + 1] = gather(arrays->position, closest.corners + k).v;
    struct proximity near = proximity_of(PAIR_VERTEX_TRIANGLE, point);
    closest.found = material.thickness > 0.0f;
    closest.weights = vec(-near.weight[1], -near.weight[2], -near.weight[3]);
    closest.shape = (lane_int)0;
    closest.object = TO_INT(material.object);
    closest.gap = near.distance - material.thickness;
    closest.reach = touching_reach(material.thickness, run_edge(arrays, i));
    closest.normal = near.normal;
    closest.displacement =
        vec3_sub(relative_to_triangle(arrays->displacement, i, closest.corners, closest.weights),
                 relative_to_triangle(arrays->compensation, i, closest.corners, closest.weights));
    closest.velocity = relative_to_triangle(arrays->velocity, i, closest.corners, closest.weights);
    closest.other = restitution_material_of(
        interpolate_corners(arrays->surface_material, closest.corners, closest.weights));
    closest.friction = material.friction;
    closest.local_position =
        in_triangle_frame(vec3_madd(vec3_sub(point[0], point[1]), near.normal, -closest.gap),
                          vec3_sub(point[2], point[1]), vec3_sub(point[3], point[1]));
    return closest;
}

/* Replaces the closest contact in the lanes where the analytic collider is closer. */
INLINE void update_closest_with_shape(const struct arrays *arrays, const struct launch *launch,
                                      GLOBAL const scalar4 *shape, int i,
                                      struct closest_contact *closest)
{
    int object = shape_object(shape);
    vec4 position = load_run(arrays->position + i);
    vec4 material = load_run(arrays->contact_material + i);
    struct shape_contact contact = shape_contact_of(shape, position.v);
    vec3 displacement = vec3_sub(
        vec3_sub(load_run(arrays->displacement + i).v, load_run(arrays->compensation + i).v),
        contact.surface_displacement);
    real gap = contact.distance - material_radius(material) - shape_half_thickness(shape);
    real reach = touching_reach(material_radius(material) + shape_half_thickness(shape),
                                run_edge(arrays, i));
    mask is_closer =
        touches_in_substep(launch, gap, reach, vec3_dot(displacement, contact.normal)) &
        (position.w > 0.0f) & ((closest->found == 0) | (gap < closest->gap));
    if (!bits_of(is_closer))
        return;
    lane_index run = lane_index_from(i + LANE_NUMBERS);
    is_closer = is_closer & collides_with_shape(arrays, launch, &run,
                                                PARTICLE_OBJECT(arrays->particle_info[i]), object);
    closest->found = closest->found | is_closer;
    closest->weights = vec3_select(is_closer, vec3_splat(0, 0, 0), closest->weights);
    closest->shape = is_closer ? (lane_int)object_id(arrays, object) : closest->shape;
    closest->object = is_closer ? (lane_int)object : closest->object;
    closest->gap = is_closer ? gap : closest->gap;
    closest->reach = is_closer ? reach : closest->reach;
    closest->normal = vec3_select(is_closer, contact.normal, closest->normal);
    closest->displacement = vec3_select(is_closer, displacement, closest->displacement);
    closest->velocity =
        vec3_select(is_closer,
                    vec3_madd(load_run(arrays->velocity + i).v, contact.surface_displacement,
                              (real)(-1.0f / (scalar)launch->island.dt)),
                    closest->velocity);
    closest->other.bounce =
        is_closer ? (real)arrays->force_parameters[object].bounce : closest->other.bounce;
    closest->other.stickiness =
        is_closer ? (real)arrays->force_parameters[object].stickiness : closest->other.stickiness;
    closest->friction =
        is_closer ? sqrt(material_friction(material) * shape_friction(shape)) : closest->friction;
    closest->local_position = vec3_select(
        is_closer, map_point(shape + SHAPE_FRAME, vec3_madd(position.v, contact.normal, -gap)),
        closest->local_position);
}

#endif
