/* Finds the tangent planes of the true skin that soft_skin.cl holds each vertex of a body outside,
 * at the interval's end. One is of the nearest triangle that has yielded, and one of the nearest
 * that faces another way.
 *
 * A triangle counts only for a vertex that lies over it, and no deeper than it has yielded. That
 * leaves out the far side of a limb. */
#ifndef TL_KERNELS_YIELD_SKIN_PLANES_CL
#define TL_KERNELS_YIELD_SKIN_PLANES_CL

#include "kernels/collision/filter.h"
#include "kernels/collision/proximity.h"
#include "kernels/collision/response/stiffness_scale.h"
#include "kernels/yield/bvh.h"

/* Normals whose cosine is above this belong to one side of a pinch. */
#define SAME_SIDE_COSINE 0.4f
/* A vertex lies over a triangle if it is no further aside than this share of its height, plus its
 * reach. */
#define OVER_SLOPE 0.7f
/* A plane lies up to this many ROOM_FACETS above the skin, so that ridges do not show between the
 * vertices. */
#define LIFT_FACETS 2.0f

struct skin_plane {
    vec3 normal;
    real distance2; /* to the triangle */
    real level;     /* n · x on the plane */
    real speed;     /* m/s along n */
};

/* Some vertices of one body, where they would be at the interval's end. */
struct covering {
    lane_index particles;
    mask live;
    vec3 point;
    real radius;
    scalar facets; /* m: see ROOM_FACETS */
};

/* Makes a triangle the `best` in the lanes where it is nearer, and faces away from `spurned`. */
INLINE void offer_triangle(const struct arrays *arrays, const struct launch *launch,
                           const struct covering *cloth, GLOBAL const int *corners, vec3 spurned,
                           struct skin_plane *best)
{
    int own[3];
    scalar depths[3];
    FOR_UNROLLED (k, 3) {
        own[k] = corners[(size_t)k * BLOCK] - launch->body_particles;
        depths[k] = dot3(arrays->yield_target[own[k]], arrays->yield_target[own[k]]);
    }
    if (depths[0] + depths[1] + depths[2] == 0.0f)
        return;
    vec3 point[4] = {cloth->point, splat_of(arrays->yield_skin[own[0]]),
                     splat_of(arrays->yield_skin[own[1]]), splat_of(arrays->yield_skin[own[2]])};
    struct proximity closest;
    vertex_triangle_weights(point, &closest);
    vec3 apart = weighted(closest.weight, point);
    real distance2 = vec3_dot(apart, apart);
    scalar radius = arrays->contact_material[*corners].x;
    real reach = cloth->radius + radius + LIFT_FACETS * cloth->facets;
    real farthest = reach + sqrt(fmax(depths[0], fmax(depths[1], depths[2])));
    mask counts = cloth->live & (distance2 < real_min(best->distance2, farthest * farthest));
    if (!bits_of(counts))
        return;
    vec3 inward = vec3_splat(0, 0, 0), start = inward;
    real depth = (real)0.0f;
    FOR_UNROLLED (k, 3) {
        int particle = own[k] + launch->body_particles;
        real weight = -closest.weight[k + 1];
        inward = vec3_madd(inward, splat_of(arrays->yield_inward[own[k]]), weight);
        start = vec3_madd(
            start,
            splat_of(madd4(arrays->position[particle], arrays->yield_offset[particle], -1.0f)),
            weight);
        depth += weight * sqrt(depths[k]);
    }
    vec3 normal = vec3_normalize(vec3_scale(inward, (real)-1.0f));
    real height = vec3_dot(apart, normal), aside = OVER_SLOPE * real_abs(height) + reach;
    counts = counts & (height > -depth - reach) & (distance2 < height * height + aside * aside) &
             (vec3_dot(normal, spurned) < SAME_SIDE_COSINE);
    if (launch->collision.class_count > 0 && bits_of(counts)) {
        lane_index indices[4] = {cloth->particles};
        FOR_UNROLLED (k, 3)
            indices[k + 1] = lane_index_from((lane_int)corners[(size_t)k * BLOCK]);
        counts = counts & !sides_excluded(arrays, launch, indices, 1, 4);
    }
    vec3 skin = vec3_sub(cloth->point, apart);
    real lift = cloth->radius + radius + real_min(depth, (real)(LIFT_FACETS * cloth->facets));
    best->normal = vec3_select(counts, normal, best->normal);
    best->distance2 = counts ? distance2 : best->distance2;
    best->level = counts ? vec3_dot(normal, skin) + lift : best->level;
    best->speed =
        counts ? vec3_dot(normal, vec3_sub(skin, start)) / launch->yield.seconds : best->speed;
}

OUTLINE struct skin_plane nearest_skin(const struct arrays *arrays, const struct launch *launch,
                                       int cluster, const struct covering *cloth, vec3 spurned)
{
    struct skin_plane best = {vec3_splat(0, 0, 0), (real)HUGE_LENGTH, (real)-HUGE_LENGTH,
                              (real)0.0f};
    FOR_OVERLAPS(other, yield_box_of(arrays, launch, 0, cluster), launch->yield.body_clusters,
                 launch->collision.cluster_count)
    {
        int object = cluster_object(arrays, other);
        struct covering near = *cloth;
        near.live = cloth->live & reaches_box(cloth->point, cloth->radius,
                                              yield_box_of(arrays, launch, 0, other));
        if (!bits_of(near.live) ||
            !objects_collide(arrays, launch, cluster_object(arrays, cluster), object) ||
            object_collide_strength(arrays, object) == 0.0f)
            continue;
        FOR_ROLLED (t, primitive_count(arrays, other, LEAF_TRIANGLES))
            offer_triangle(arrays, launch, &near, cluster_field(arrays, other, CLUSTER_CORNER) + t,
                           spurned, &best);
    }
    return best;
}

KERNEL(find_skin_planes)
{
    FOR_EACH_BATCH (slot, launch->yield.body_clusters * BLOCK) {
        int cluster = slot / BLOCK, lane = slot % BLOCK;
        scalar4 room = arrays->body_room[cluster_object(arrays, cluster)];
        struct covering cloth;
        cloth.particles = lane_index_at(cluster_field(arrays, cluster, CLUSTER_VERTEX) + lane);
        cloth.live = first_lanes(primitive_count(arrays, cluster, LEAF_VERTICES) - lane) &
                     (strength_of(arrays->particle_info, &cloth.particles) > 0.0f);
        cloth.point =
            vec3_madd(gather(arrays->position, &cloth.particles).v,
                      gather(arrays->velocity, &cloth.particles).v, (real)launch->yield.seconds);
        cloth.radius = material_radius(gather(arrays->contact_material, &cloth.particles));
        cloth.facets = ROOM_FACETS(room);
        struct skin_plane planes[2];
        vec3 spurned = vec3_splat(0, 0, 0);
        FOR_ROLLED (k, 2) {
            planes[k] = nearest_skin(arrays, launch, cluster, &cloth, spurned);
            store_run(skin_plane_row(arrays, slot, PLANE_NEAREST + k),
                      vec4_of(planes[k].normal, planes[k].level));
            spurned = planes[k].normal;
            cloth.live = cloth.live & (planes[k].distance2 < HUGE_LENGTH);
        }
        real softness =
            planes[0].distance2 < HUGE_LENGTH ? cloth.radius + cloth.facets : (real)0.0f;
        store_run(skin_plane_row(arrays, slot, PLANES_MOTION),
                  vec4_of(vec(planes[0].speed, planes[1].speed, (real)0.0f), softness));
    }
}

#endif
