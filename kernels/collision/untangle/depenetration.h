/* Depenetration: finds the particles that a mesh's "depth" or "push_out" must move through its
 * surface.
 *
 * A particle is tested against the closest triangle in range alone, whose normal says which side it
 * is on. It is listed as an intersection, with a speed toward its closest point on that triangle,
 * and contour_minimisation.cl turns that into a displacement. */
#ifndef TL_KERNELS_COLLISION_UNTANGLE_DEPENETRATION_H
#define TL_KERNELS_COLLISION_UNTANGLE_DEPENETRATION_H

#include "kernels/collision/untangle/intersection_list.h"

/* Whether the object depenetrates the cloth's particles at all. */
INLINE bool depenetrates(const struct arrays *arrays, const struct launch *launch, int cloth,
                         int object)
{
    return cloth != object && (object_flags(arrays, cloth) & OBJECT_BODY) &&
           object_depenetration_range(arrays, object) > 0.0f &&
           (objects_collide(arrays, launch, cloth, object) ||
            pushes_out(arrays, launch, object, cloth));
}

/* The speed, in m per substep, of a particle that is `height` in front of its closest triangle. It
 * is the greater of that from the triangle's "depth" and that from "push_out", which may act to
 * either side. */
INLINE real depenetration_speed(const struct arrays *arrays, const struct launch *launch,
                                const struct intersection_lanes *intersection, real height)
{
    real distance = real_abs(height), travel = distance +
                                               material_radius(intersection->material[0]) +
                                               material_radius(intersection->material[1]);
    lane_index faces = lane_index_from(intersection->face);
    real depth = gather_reals(arrays->face_depth, &faces);
    real ramp = ramp_at(
        gather_object_row(arrays, material_object(intersection->material[1]), OBJECT_DEPTH_SPEED).v,
        distance / (depth + TINY));
    real speed = ((height < 0.0f) & (distance <= depth))
                     ? real_min(ramp * launch->island.dt,
                                travel / (scalar)launch->collision.rebuild_interval)
                     : (real)0.0f;

    /* "push_out" is a share of the distance at the frame's start, of which some is already covered.
     */
    struct object_settings settings =
        gather_object_settings(arrays, material_object(intersection->material[1]));
    real share = real_abs(settings.push_out);
    real left = real_max((scalar)launch->island.substeps - share * (scalar)launch->island.substep,
                         (real)1.0f);
    mask pushed = (height * settings.push_out < 0.0f) & (distance <= settings.push_out_radius);
    return real_max(speed, pushed ? travel * share / left : (real)0.0f);
}

/* The first search pass finds each particle's closest triangle, by an atomic maximum of keys. The
 * second lists the particle against that triangle. */
OUTLINE void test_vertices(const struct arrays *arrays, const struct launch *launch,
                           struct candidates *queue)
{
    struct intersection_lanes intersection;
    load_candidates(arrays, launch, queue, false, &intersection);
    vec3 point[4] = {intersection.position[0].v, intersection.position[2].v,
                     intersection.position[3].v, intersection.position[4].v};
    struct proximity closest = proximity_of(PAIR_VERTEX_TRIANGLE, point);
    real facing = vec3_dot(
        closest.normal,
        vec3_normalize(vec3_cross(vec3_sub(point[2], point[1]), vec3_sub(point[3], point[1]))));
    /* Of triangles that share the closest edge, the one that faces the particle most squarely wins.
     */
    real rank = closest.distance * (1.01f - 0.01f * real_abs(facing));
    real edge = finer_edge(arrays, launch, intersection.indices, intersection.indices);
    lane_int key = TO_INT(1e9f / (1.0f + rank / edge));
    intersection.live = intersection.live & (INVERSE_MASS(intersection.position[0]) > 0.0f);
    if (launch->collision.search_pass == 0) {
        lane_index keys = lane_index_from(key);
        FOR_EACH_BIT (lane, bits_of(intersection.live))
            atomic_max(mark_of(arrays, intersection.indices[0].lane[lane], MARK_NEAREST),
                       (int)keys.lane[lane]);
        return;
    }
    intersection.material[0] = gather(arrays->contact_material, &intersection.indices[0]);
    intersection.material[1] = gather(arrays->contact_material, &intersection.indices[2]);
    real speed = depenetration_speed(arrays, launch, &intersection,
                                     facing < 0.0f ? -closest.distance : closest.distance);
    /* A particle beside an open mesh's border is behind nothing. */
    intersection.live = intersection.live & (speed > 0.0f) & (real_abs(facing) > 0.5f) &
                        (key == gather_ints(arrays->intersection_mark + MARK_NEAREST,
                                            &intersection.indices[0], MARK_FIELDS));
    vec4 rows[INTERSECTION_ROWS];
    rows[INTERSECTION_PLACE] = vec4_of(vec((real)0.0f, -closest.weight[2], -closest.weight[3]),
                                       closest.distance + 1.5f * edge);
    rows[INTERSECTION_DIRECTION] = vec4_of(vec3_scale(closest.normal, (real)-1.0f), (real)1.0f);
    rows[INTERSECTION_EXIT] = rows[INTERSECTION_DIRECTION];
    rows[INTERSECTION_SPEED] = vec4_of(vec(speed, (real)0.0f, (real)0.0f), (real)0.0f);
    if (bits_of(intersection.live))
        list_intersections(arrays, launch, &intersection,
                           TO_INT(material_object(intersection.material[1])) + CAUSE_OBJECT, rows);
}

#endif
