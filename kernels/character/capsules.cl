/* Projection of the cloth's vertices, edges and faces out of tapered capsules.
 *
 * Each point (capsule_points.h) is held outside the tangent plane of the substep's start, so it
 * cannot tunnel at any speed. A penetration of depth d is removed along the normal n, with Coulomb
 * friction:
 *
 *     Δx_k = n d b_k w_k / max(Σ b² w, max b w), where w is the inverse mass
 *
 * `collide_capsules` culls the capsules for each cluster, and finds the corrections from its edges
 * and faces. A particle keeps the largest along each signed axis, a rule that is this project's
 * own. `apply_capsule_corrections` applies those, and then projects each vertex exactly.
 *
 * The implicit step has these contacts in its solve (assemble_capsules.cl). There this pass only
 * guards a share of the gap, and frees vertices that start inside. */
#ifndef TL_KERNELS_CHARACTER_CAPSULES_CL
#define TL_KERNELS_CHARACTER_CAPSULES_CL

#include "kernels/character/capsule_culling.h"
#include "kernels/character/rig.h"
#include "kernels/sensors/capsule_wrench.h"

/* The fraction of an edge's or a face's missing gap that a substep restores. Restoring all of it at
 * once would cause jitter. */
#define CAPSULE_RECOVERY_RATE 0.1f

/* Keeps the largest correction along each signed axis. A sum would overshoot, and a maximum does
 * not depend on the contacts' order. */
INLINE void merge_capsule_correction(const struct arrays *arrays, const struct launch *launch,
                                     const lane_index *which, vec3 correction, mask chosen)
{
    real component[3] = {correction.x, correction.y, correction.z};
    FOR_UNROLLED (axis, 3) {
        lane_index fixed = lane_index_from(
            TO_INT(real_clamp(component[axis] / launch->island.correction_unit, -1e9f, 1e9f)));
        FOR_EACH_BIT (lane, bits_of(chosen)) {
            GLOBAL int *fields =
                arrays->capsule_correction + (size_t)which->lane[lane] * CAPSULE_CORRECTION_FIELDS;
            int value = (int)fixed.lane[lane];
            atomic_max(fields + (value < 0 ? CAPSULE_NEGATIVE : CAPSULE_POSITIVE) + axis,
                       max(value, -value));
            if (axis == 0)
                atomic_or(fields + CAPSULE_CORRECTED, 1);
        }
    }
}

/* m: how far a point that starts within its gap is pushed out in this substep. */
INLINE real depenetration_step(const struct arrays *arrays, const struct launch *launch,
                               struct capsule_material surface, int row, real share)
{
    scalar4 speeds = object_row(arrays, surface.object, row);
    return launch->island.dt * ramp_at(vec3_splat(speeds.x, speeds.y, speeds.z), share);
}

INLINE real offset_step(const struct arrays *arrays, const struct launch *launch,
                        struct capsule_material surface, real distance, real gap)
{
    return depenetration_step(arrays, launch, surface, OBJECT_OFFSET_SPEED,
                              1.0f - distance / (gap + TINY));
}

/* How far the point of an edge or a face is to be lifted. */
INLINE real primitive_depth(const struct arrays *arrays, const struct launch *launch,
                            struct capsule_material surface, const struct cone *cone,
                            const struct primitives *primitives, int end,
                            struct capsule_point *point)
{
    real gap = gap_at(primitives, point, surface.half_thickness), distance = point->plane.distance;
    if (launch->island.is_implicit)
        return guarded_depth(cone, primitives, end, GUARDED_GAP_SHARE * gap, point);
    real recovery = real_min(offset_step(arrays, launch, surface, distance, gap),
                             CAPSULE_RECOVERY_RATE * real_max(gap - distance, (real)0.0f));
    return shape_depth(&point->plane, point->displacement, gap, recovery);
}

INLINE void collide_primitive_point(const struct arrays *arrays, const struct launch *launch,
                                    int capsule, const struct cone *cone,
                                    const struct primitives *primitives, int end)
{
    struct capsule_point point = starting_point(arrays, launch, capsule, cone, primitives, end);
    if (!launch->island.is_implicit && !bits_of(point.is_interior))
        return;
    struct capsule_material surface = capsule_material_of(arrays, capsule);
    real depth = primitive_depth(arrays, launch, surface, cone, primitives, end, &point);
    mask in_contact = point.is_interior & (depth > 0.0f);
    if (!bits_of(in_contact))
        return;
    in_contact = in_contact & collides_with_capsule(arrays, launch, primitives, surface.object);
    real inverse_effective_mass = (real)TINY, largest_share = (real)0.0f;
    for (int k = 0; k < primitives->corners; k++) {
        real share = point.weight[k] * primitives->inverse_mass[k];
        inverse_effective_mass += point.weight[k] * share;
        largest_share = real_max(largest_share, share);
    }
    /* The guard gets no second try, so it may move a corner twice as far as said below. */
    largest_share *= launch->island.is_implicit ? 0.5f : 1.0f;
    /* No corner moves further than the depth, however small its weight. Friction acts on each
     * corner's own slip, so that the primitives which share it agree. */
    for (int k = 0; k < primitives->corners; k++) {
        real lift = depth * point.weight[k] * primitives->inverse_mass[k] /
                    real_max(inverse_effective_mass, largest_share);
        vec3 friction = coulomb_friction(
            vec3_sub(primitives->displacement[k], point.plane.surface_displacement),
            point.plane.normal,
            sqrt(material_friction(primitives->material[k]) * surface.friction) * lift);
        merge_capsule_correction(arrays, launch, &primitives->indices[k],
                                 vec3_sub(vec3_scale(point.plane.normal, lift), friction),
                                 in_contact & (primitives->inverse_mass[k] > 0.0f));
    }
}

INLINE void collide_primitives(const struct arrays *arrays, const struct launch *launch,
                               int cluster, int corners, int first)
{
    struct primitives primitives;
    load_primitives(arrays, cluster, corners, first, &primitives);
    for (int n = 0; n < near_capsule_count(arrays, cluster); n++) {
        int capsule = near_capsule(arrays, cluster, n);
        struct cone cone = load_cone(arrays, launch, capsule, false);
        for (int end = 0; end < points_per_capsule(&primitives); end++)
            collide_primitive_point(arrays, launch, capsule, &cone, &primitives, end);
    }
}

KERNEL(collide_capsules)
{
    FOR_EACH (cluster, capsule_count(arrays, CAPSULE_CLUSTERS)) {
        list_near_capsules(arrays, launch, cluster);
        if (near_capsule_count(arrays, cluster) == 0)
            continue;
        for (int edge = 0; edge < primitive_count(arrays, cluster, LEAF_EDGES); edge += LANES)
            collide_primitives(arrays, launch, cluster, 2, edge);
        for (int face = 0; face < primitive_count(arrays, cluster, LEAF_TRIANGLES); face += LANES)
            collide_primitives(arrays, launch, cluster, 3, face);
    }
}

INLINE vec3 take_capsule_corrections(const struct arrays *arrays, const struct launch *launch,
                                     const lane_index *which, mask corrected)
{
    if (!bits_of(corrected))
        return vec3_splat(0, 0, 0);
    real component[3];
    FOR_UNROLLED (axis, 3)
        component[axis] = TO_REAL(gather_ints(arrays->capsule_correction + CAPSULE_POSITIVE + axis,
                                              which, CAPSULE_CORRECTION_FIELDS) -
                                  gather_ints(arrays->capsule_correction + CAPSULE_NEGATIVE + axis,
                                              which, CAPSULE_CORRECTION_FIELDS));
    FOR_EACH_BIT (lane, bits_of(corrected)) {
        FOR_UNROLLED (field, CAPSULE_CORRECTION_FIELDS)
            arrays->capsule_correction[(size_t)which->lane[lane] * CAPSULE_CORRECTION_FIELDS +
                                       field] = 0;
    }
    return vec3_scale(vec(component[0], component[1], component[2]),
                      (real)launch->island.correction_unit);
}

/* Returns the lanes in contact. A vertex that starts inside is pushed out at `depth_speed`. */
INLINE mask collide_capsule_vertex(const struct arrays *arrays, const struct launch *launch,
                                   int capsule, const struct primitives *points,
                                   struct particle_motion *motion)
{
    struct capsule_material surface = capsule_material_of(arrays, capsule);
    struct cone cone = load_cone(arrays, launch, capsule, false);
    struct primitives moved = *points;
    moved.displacement[0] = motion->displacement;
    struct capsule_point point = starting_point(arrays, launch, capsule, &cone, &moved, 0);
    struct shape_contact contact = point.plane;
    real gap = material_radius(points->material[0]) + surface.half_thickness;
    real recovery =
        contact.distance < 0.0f
            ? depenetration_step(arrays, launch, surface, OBJECT_DEPTH_SPEED,
                                 -contact.distance / real_max(cone.end[0].w, cone.end[1].w))
            : offset_step(arrays, launch, surface, contact.distance, gap);
    real depth = shape_depth(&contact, motion->displacement, gap, recovery);
    if (launch->island.is_implicit) {
        real guarded = guarded_depth(&cone, &moved, 0, GUARDED_GAP_SHARE * gap, &point);
        depth = contact.distance < 0.0f ? depth : guarded;
        contact = point.plane;
    }
    mask in_contact = (depth > 0.0f) & (points->inverse_mass[0] > 0.0f);
    if (!bits_of(in_contact))
        return in_contact;
    in_contact = in_contact & collides_with_shape(arrays, launch, &points->indices[0],
                                                  points->cloth, surface.object);
    depth = in_contact ? depth : (real)0.0f;
    stop_at_surface(motion, contact.normal, depth, contact.surface_displacement);
    vec3 slip = vec3_sub(vec3_sub(motion->displacement, motion->compensation),
                         contact.surface_displacement);
    motion->displacement = vec3_sub(
        motion->displacement,
        coulomb_friction(slip, contact.normal,
                         sqrt(material_friction(points->material[0]) * surface.friction) * depth));
    return in_contact;
}

INLINE void correct_cluster_vertices(const struct arrays *arrays, const struct launch *launch,
                                     int cluster, int vertex)
{
    lane_index which = member_lane_index(arrays, cluster, CLUSTER_VERTEX, vertex);
    mask own = first_lanes(primitive_count(arrays, cluster, LEAF_VERTICES) - vertex);
    mask changed = own & (gather_ints(arrays->capsule_correction + CAPSULE_CORRECTED, &which,
                                      CAPSULE_CORRECTION_FIELDS) != 0);
    if (near_capsule_count(arrays, cluster) == 0 && !bits_of(changed))
        return;
    struct primitives points;
    load_primitives(arrays, cluster, 1, vertex, &points);
    vec3 compensation = gather(arrays->compensation, &which).v;
    struct particle_motion motion = {
        vec3_add(points.displacement[0], take_capsule_corrections(arrays, launch, &which, changed)),
        compensation};
    for (int n = 0; n < near_capsule_count(arrays, cluster); n++) {
        int capsule = near_capsule(arrays, cluster, n);
        mask in_contact = own & collide_capsule_vertex(arrays, launch, capsule, &points, &motion);
        FOR_EACH_BIT (lane, reports_contacts(launch) ? bits_of(in_contact) : 0)
            report_contact(arrays, which.lane[lane], capsule_material_of(arrays, capsule).object);
        changed = changed | in_contact;
    }
    if (!bits_of(changed))
        return;
    vec3 change = vec3_sub(vec3_sub(motion.displacement, points.displacement[0]),
                           vec3_sub(motion.compensation, compensation));
    vec3 force = vec3_madd(gather(arrays->contact_force, &which).v, change, force_share(launch));
    if (has_sensors(launch))
        sense_capsules(arrays, launch, &which, vec3_scale(change, force_share(launch)), changed);
    scatter_where(arrays->displacement, &which,
                  vec4_of(motion.displacement, gather(arrays->displacement, &which).w), changed);
    scatter_where(arrays->compensation, &which, vec4_of(motion.compensation, (real)0.0f), changed);
    scatter_where(arrays->contact_force, &which, vec4_of(force, (real)0.0f), changed);
}

KERNEL(apply_capsule_corrections)
{
    FOR_EACH (cluster, capsule_count(arrays, CAPSULE_CLUSTERS)) {
        for (int vertex = 0; vertex < primitive_count(arrays, cluster, LEAF_VERTICES);
             vertex += LANES)
            correct_cluster_vertices(arrays, launch, cluster, vertex);
    }
}

#endif
