/* The point at which a vertex, an edge or a face of the cloth meets a tapered capsule.
 *
 * A triangle is nearest to a capsule at a corner, on an edge, or under one of the capsule's ends.
 * Each such point x = Σ b_k x_k is held outside a tangent plane of the capsule, as with the
 * analytic colliders. */
#ifndef TL_KERNELS_CHARACTER_CAPSULE_POINTS_H
#define TL_KERNELS_CHARACTER_CAPSULE_POINTS_H

#include "kernels/character/capsule_distance.h"
#include "kernels/character/records.h"
#include "kernels/collision/shapes/collide_shapes.h"

/* A row of `capsule_surface`, which the host makes with `tl_collider_surface`. Its z is the
 * capsule's place in its object. */
struct capsule_material {
    scalar half_thickness, friction;
    int object;
};

INLINE struct capsule_material capsule_material_of(const struct arrays *arrays, int capsule)
{
    scalar4 row = arrays->capsule_surface[capsule];
    struct capsule_material material = {row.x, row.y, (int)row.w};
    return material;
}

INLINE int capsule_count(const struct arrays *arrays, int which)
{
    return ((GLOBAL const int *)arrays->capsule_body)[which];
}

/* For a cluster of -1, all capsules are near. */
INLINE int near_capsule_count(const struct arrays *arrays, int cluster)
{
    return cluster < 0 ? capsule_count(arrays, CAPSULE_TOTAL)
                       : arrays->near_capsule[(size_t)cluster * NEAR_CAPSULE_FIELDS];
}

INLINE int near_capsule(const struct arrays *arrays, int cluster, int index)
{
    return cluster >= 0 && near_capsule_count(arrays, cluster) < NEAR_CAPSULE_FIELDS
               ? arrays->near_capsule[(size_t)cluster * NEAR_CAPSULE_FIELDS + 1 + index]
               : index;
}

/* Capsule `first` in every lane, or a `run` of them from there. */
INLINE struct cone load_cone(const struct arrays *arrays, const struct launch *launch, int first,
                             bool run)
{
    size_t total = capsule_count(arrays, CAPSULE_TOTAL);
    vec4 indices[4];
    FOR_UNROLLED (k, 4) {
        GLOBAL const scalar4 *end =
            arrays->capsule_end + (2 * (launch->island.substep - 1) + k) * total + first;
        indices[k] =
            run ? load_run(end) : vec4_of(vec3_splat(end->x, end->y, end->z), (real)end->w);
    }
    return cone_of(indices, indices + 2);
}

INLINE lane_index member_lane_index(const struct arrays *arrays, int cluster, int field, int lane)
{
    return lane_index_at(arrays->cluster_indices +
                         ((size_t)cluster * CLUSTER_FIELDS + field) * BLOCK + lane);
}

/* A vertex, an edge or a triangle in each lane. */
struct primitives {
    int cloth, corners;
    int cluster; /* whose list of near capsules holds for them, or -1 */
    lane_index indices[3];
    vec3 point[3], displacement[3];
    vec4 material[3];
    real inverse_mass[3];
};

INLINE int count_with_corners(const struct arrays *arrays, int cluster, int corners)
{
    return primitive_count(arrays, cluster,
                           corners == 1   ? LEAF_VERTICES
                           : corners == 2 ? LEAF_EDGES
                                          : LEAF_TRIANGLES);
}

/* A cluster's vertices, edges or faces, by their count of `corners`, from the `first` on. */
INLINE void load_primitives(const struct arrays *arrays, int cluster, int corners, int first,
                            struct primitives *primitives)
{
    int field = corners == 1   ? CLUSTER_VERTEX
                : corners == 3 ? CLUSTER_CORNER
                               : CLUSTER_END + first / BLOCK * 2;
    primitives->cloth = cluster_object(arrays, cluster);
    primitives->corners = corners;
    primitives->cluster = cluster;
    for (int k = 0; k < corners; k++) {
        primitives->indices[k] = member_lane_index(arrays, cluster, field + k, first % BLOCK);
        vec4 position = gather(arrays->position, &primitives->indices[k]);
        primitives->point[k] = position.v;
        primitives->inverse_mass[k] = position.w;
        primitives->displacement[k] = gather(arrays->displacement, &primitives->indices[k]).v;
        primitives->material[k] = gather(arrays->contact_material, &primitives->indices[k]);
    }
}

INLINE vec3 interpolate_primitives(const struct primitives *primitives, const vec3 *values,
                                   const real *weight)
{
    vec3 sum = vec3_splat(0, 0, 0);
    for (int k = 0; k < primitives->corners; k++)
        sum = vec3_madd(sum, values[k], weight[k]);
    return sum;
}

struct capsule_point {
    real weight[3];
    mask is_interior; /* or else the point belongs to an edge or a vertex of the primitive */
    struct shape_contact plane;
    vec3 displacement;
};

/* A face has a point for each of the capsule's ends. */
INLINE int points_per_capsule(const struct primitives *primitives)
{
    return primitives->corners == 3 ? 2 : 1;
}

/* The point that is nearest when the corners are at `corner`. */
INLINE struct capsule_point nearest_point(const struct cone *cone,
                                          const struct primitives *primitives, const vec3 *corner,
                                          int end)
{
    struct capsule_point point;
    point.weight[0] = (real)1.0f;
    point.weight[1] = point.weight[2] = (real)0.0f;
    point.is_interior = in_all_lanes(true);
    if (primitives->corners == 2) {
        point.weight[1] = nearest_on_edge(cone, corner[0], vec3_sub(corner[1], corner[0]));
        point.weight[0] = 1.0f - point.weight[1];
        point.is_interior = real_min(point.weight[0], point.weight[1]) > 0.0f;
    } else if (primitives->corners == 3) {
        projected_barycentrics(corner, end ? cone->end[1].v : cone->end[0].v, point.weight);
        point.is_interior =
            real_min(point.weight[0], real_min(point.weight[1], point.weight[2])) > 0.0f;
        FOR_UNROLLED (k, 3)
            point.weight[k] = real_max(point.weight[k], (real)0.0f);
        real scale = 1.0f / (point.weight[0] + point.weight[1] + point.weight[2]);
        FOR_UNROLLED (k, 3)
            point.weight[k] *= scale;
    }
    point.plane = cone_contact(cone, interpolate_primitives(primitives, corner, point.weight));
    point.displacement = interpolate_primitives(primitives, primitives->displacement, point.weight);
    return point;
}

INLINE real gap_at(const struct primitives *primitives, const struct capsule_point *point,
                   scalar half_thickness)
{
    real gap = (real)half_thickness;
    for (int k = 0; k < primitives->corners; k++)
        gap += material_radius(primitives->material[k]) * point->weight[k];
    return gap;
}

INLINE vec3 relative_motion(const struct capsule_point *point)
{
    return vec3_sub(point->displacement, point->plane.surface_displacement);
}

INLINE void select_point(mask chosen, const struct capsule_point *from, struct capsule_point *to)
{
    if (!bits_of(chosen))
        return;
    FOR_UNROLLED (k, 3)
        to->weight[k] = chosen ? from->weight[k] : to->weight[k];
    to->is_interior = (chosen & from->is_interior) | ((!chosen) & to->is_interior);
    to->displacement = vec3_select(chosen, from->displacement, to->displacement);
    to->plane.normal = vec3_select(chosen, from->plane.normal, to->plane.normal);
    to->plane.distance = chosen ? from->plane.distance : to->plane.distance;
    to->plane.surface_displacement =
        vec3_select(chosen, from->plane.surface_displacement, to->plane.surface_displacement);
    to->plane.is_pinched = to->plane.is_pinched | chosen;
}

/* For a long step: moves the point and its plane on to where the primitive would end, or would
 * first come within half its gap, as `sweep_shape_contact` does. The distance becomes that of the
 * new point's start from the new plane. */
OUTLINE void sweep_capsule_point(const struct cone *cone, const struct primitives *primitives,
                                 int end, const real *gap, struct capsule_point *point)
{
    real reach = (real)0.0f;
    for (int k = 0; k < primitives->corners; k++) {
        vec3 motion = vec3_sub(primitives->displacement[k], point->plane.surface_displacement);
        reach = real_max(reach, vec3_dot(motion, motion));
    }
    reach = sqrt(reach) + vec3_length(vec3_sub(cone->displacement[1], cone->displacement[0]));
    if (!bits_of(point->plane.distance - reach < 2.0f * *gap))
        return;
    struct capsule_point start = *point;
    real time = (real)0.0f, least = 0.5f * real_min(*gap, point->plane.distance);
    FOR_ROLLED (i, 3) {
        real closing = real_max(-vec3_dot(point->plane.normal, relative_motion(point)), (real)TINY);
        time +=
            real_min(real_max(point->plane.distance - least, (real)0.0f) / closing, 1.0f - time);
        vec3 corner[3];
        for (int k = 0; k < primitives->corners; k++)
            corner[k] = vec3_madd(primitives->point[k], primitives->displacement[k], time);
        struct cone later = cone_after(cone, time);
        *point = nearest_point(&later, primitives, corner, end);
        if (!bits_of(time < 1.0f))
            break;
    }
    point->plane.distance -= time * vec3_dot(point->plane.normal, relative_motion(point));
    select_point(start.plane.is_pinched, &start, point);
}

/* How far the point would end within `gap`, or within its distance at the start if that is less. */
INLINE real guarded_depth(const struct cone *cone, const struct primitives *primitives, int end,
                          real gap, struct capsule_point *point)
{
    gap = real_min(gap, point->plane.distance);
    real swept_gap = real_max(2.0f * gap, (real)0.0f);
    sweep_capsule_point(cone, primitives, end, &swept_gap, point);
    return shape_depth(&point->plane, point->displacement, gap, (real)HUGE_LENGTH);
}

/* The lanes whose corners the filters and exclusions all let collide with a capsule's object. */
INLINE mask collides_with_capsule(const struct arrays *arrays, const struct launch *launch,
                                  const struct primitives *primitives, int object)
{
    mask collides = in_all_lanes(true);
    for (int k = 0; k < primitives->corners; k++)
        collides = collides & collides_with_shape(arrays, launch, &primitives->indices[k],
                                                  primitives->cloth, object);
    return collides;
}

#endif
