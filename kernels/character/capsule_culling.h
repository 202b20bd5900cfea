/* Lists the capsules that a cluster of the cloth may come near in a substep. That is within a
 * loose gap, since from there on others yield to them. */
#ifndef TL_KERNELS_CHARACTER_CAPSULE_CULLING_H
#define TL_KERNELS_CHARACTER_CAPSULE_CULLING_H

#include "kernels/character/capsule_yielding.h"

/* A bounding box that translates with a cluster. The cluster's surface stays
 * within `margin` of it through the substep. */
struct cluster_box {
    vec3 centre, half_size, displacement;
    real margin;
    real thickness; /* the most */
};

INLINE struct cluster_box cluster_box_of(const struct arrays *arrays, int cluster)
{
    scalar4 first =
        arrays->displacement[member_lane_index(arrays, cluster, CLUSTER_CORNER, 0).lane[0]];
    vec3 displacement = vec3_splat(first.x, first.y, first.z);
    real low[3] = {(real)HUGE_LENGTH, (real)HUGE_LENGTH, (real)HUGE_LENGTH};
    real high[3] = {-low[0], -low[0], -low[0]}, margin = (real)0.0f, thickest = margin;
    for (int lane = 0; lane < primitive_count(arrays, cluster, LEAF_TRIANGLES); lane += LANES) {
        FOR_ROLLED (k, 3) {
            lane_index corner = member_lane_index(arrays, cluster, CLUSTER_CORNER + k, lane);
            vec3 position = gather(arrays->position, &corner).v;
            real component[3] = {position.x, position.y, position.z};
            FOR_UNROLLED (axis, 3) {
                low[axis] = real_min(low[axis], component[axis]);
                high[axis] = real_max(high[axis], component[axis]);
            }
            margin = real_max(margin, vec3_length(vec3_sub(gather(arrays->displacement, &corner).v,
                                                           displacement)));
            thickest =
                real_max(thickest, material_radius(gather(arrays->contact_material, &corner)));
        }
    }
    vec3 least = vec3_splat(min_over_lanes(low[0]), min_over_lanes(low[1]), min_over_lanes(low[2]));
    vec3 most =
        vec3_splat(-min_over_lanes(-high[0]), -min_over_lanes(-high[1]), -min_over_lanes(-high[2]));
    struct cluster_box box = {
        between(least, most, (real)0.5f), vec3_scale(vec3_sub(most, least), (real)0.5f),
        displacement, (real)-min_over_lanes(-margin), (real)(-2.0f * min_over_lanes(-thickest))};
    return box;
}

INLINE int list_capsules_of_body(const struct arrays *arrays, const struct launch *launch,
                                 struct capsule_body body, const struct cluster_box *box,
                                 GLOBAL int *list, int count)
{
    for (int first = 0; first < body.count; first += LANES) {
        struct cone cone = load_cone(arrays, launch, body.first + first, true);
        struct shape_contact contact = cone_contact(&cone, box->centre);
        vec3 direction =
            vec(real_abs(contact.normal.x), real_abs(contact.normal.y), real_abs(contact.normal.z));
        real cull_distance =
            vec3_dot(direction, box->half_size) + box->margin +
            loose_gap_of(box->thickness, mean_radius(&cone)) +
            2.0f * capsule_material_of(arrays, body.first).half_thickness +
            real_max(vec3_length(vec3_sub(cone.displacement[0], box->displacement)),
                     vec3_length(vec3_sub(cone.displacement[1], box->displacement)));
        mask close = first_lanes(body.count - first) & (contact.distance < cull_distance);
        FOR_EACH_BIT (lane, bits_of(close)) {
            if (++count < NEAR_CAPSULE_FIELDS)
                list[count] = body.first + first + (int)lane;
        }
    }
    return count;
}

INLINE void list_near_capsules(const struct arrays *arrays, const struct launch *launch,
                               int cluster)
{
    GLOBAL int *list = arrays->near_capsule + (size_t)cluster * NEAR_CAPSULE_FIELDS;
    struct cluster_box box = cluster_box_of(arrays, cluster);
    real radius = vec3_length(box.half_size) + vec3_length(box.displacement) + box.margin +
                  LOOSE_LAYERS * box.thickness;
    int bodies = capsule_count(arrays, CAPSULE_BODIES), count = 0;
    for (int first = 0; first < bodies; first += LANES) {
        vec4 bound = load_run(arrays->capsule_bound + first);
        vec3 apart = vec3_sub(bound.v, box.centre);
        mask close = vec3_dot(apart, apart) < (bound.w + radius) * (bound.w + radius);
        FOR_EACH_BIT (lane, bits_of(first_lanes(bodies - first) & close)) {
            struct capsule_body body = capsule_body_of(arrays->capsule_body[1 + first + lane]);
            if (objects_collide(arrays, launch, cluster_object(arrays, cluster), body.object))
                count = list_capsules_of_body(arrays, launch, body, &box, list, count);
        }
    }
    list[0] = count < NEAR_CAPSULE_FIELDS ? count : capsule_count(arrays, CAPSULE_TOTAL);
}

#endif
