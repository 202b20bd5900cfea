/* Finds the pairs of collider primitives that face each other near cloth, for demands.h.
 *
 * The lanes hold a cluster's vertices or edges, and meet each triangle or edge of every cluster
 * whose box overlaps theirs. No pair is listed, so nothing can overflow. */
#ifndef TL_KERNELS_YIELD_SEPARATION_CL
#define TL_KERNELS_YIELD_SEPARATION_CL

#include "kernels/collision/shapes/analytic.h"
#include "kernels/yield/demands.h"

/* Edges shorter than this many gaps cannot cross far between their vertices' own pairs. */
#define SHORT_EDGE_GAPS 2.0f
/* The squared sine of the angle below which two edges have no reliable normal. */
#define SKEW_SINE2 0.05f
/* One side lies over the other if it is less than this share of the tight gap aside. */
#define ASIDE_SHARE 0.5f

INLINE struct near_cloth find_near_cloth(const struct arrays *arrays, const struct launch *launch,
                                         int cluster, int other_object)
{
    struct near_cloth cloth = {-1, 0.0f, 0.0f};
    FOR_OVERLAPS(leaf, yield_box_of(arrays, launch, 0, cluster), 0, launch->yield.body_clusters)
    {
        int body = cluster_object(arrays, leaf);
        scalar4 room = arrays->body_room[body];
        if (ROOM_LOOSE_GAP(room) <= cloth.loose_gap ||
            !objects_collide(arrays, launch, body, cluster_object(arrays, cluster)) ||
            !objects_collide(arrays, launch, body, other_object))
            continue;
        cloth.particle = *cluster_field(arrays, leaf, CLUSTER_CORNER);
        cloth.thickness = ROOM_THICKNESS(room);
        cloth.loose_gap = ROOM_LOOSE_GAP(room);
        if (cloth.loose_gap >= 0.999f * launch->yield.widest_gap)
            break;
    }
    return cloth;
}

INLINE int piece_of(const struct arrays *arrays, const struct launch *launch, int cluster)
{
    return arrays
        ->far_corners[*cluster_field(arrays, cluster, CLUSTER_CORNER) - launch->body_particles]
        .w;
}

/* Whether some direction in the cone may be opposed to one within `spread` of `way`. */
INLINE mask may_oppose(scalar4 cone, vec3 way, real spread)
{
    vec3 sum = vec3_add(way, vec3_splat(cone.x, cone.y, cone.z));
    real longest = OPPOSED_SUM + cone.w + spread;
    return vec3_dot(sum, sum) < longest * longest;
}

/* Two clusters, and what lies between them. */
struct meeting {
    int own, other, first_lane;
    bool is_one_piece;
    struct near_cloth cloth;
};

/* A pair's four particles, while it is being tested. */
struct corners {
    lane_int particle[4]; /* in COLLIDER_PARTICLES */
    vec3 point[4];
    vec4 normal[4];
};

INLINE void load_lanes(const struct arrays *arrays, const struct launch *launch,
                       struct corners *corners, int k, GLOBAL const int *particles)
{
    corners->particle[k] = LOAD(particles) - launch->body_particles;
    lane_index own = lane_index_from(corners->particle[k]);
    corners->point[k] = gather(arrays->yield_point, &own).v;
    corners->normal[k] = gather(arrays->yield_normal, &own);
}

/* The same particle in every lane. */
INLINE void load_one(const struct arrays *arrays, const struct launch *launch,
                     struct corners *corners, int k, int particle)
{
    int own = particle - launch->body_particles;
    scalar4 point = arrays->yield_point[own], normal = arrays->yield_normal[own];
    corners->particle[k] = (lane_int)own;
    corners->point[k] = vec3_splat(point.x, point.y, point.z);
    corners->normal[k] = vec4_of(vec3_splat(normal.x, normal.y, normal.z), (real)normal.w);
}

INLINE real radius_of_lanes(const struct arrays *arrays, GLOBAL const int *particles)
{
    lane_index which = lane_index_at(particles);
    return material_radius(gather(arrays->contact_material, &which));
}

INLINE mask are_opposed(const struct corners *corners, const real *weight)
{
    vec3 sum = vec3_splat(0, 0, 0);
    real longest = (real)OPPOSED_SUM;
    FOR_UNROLLED (k, 4) {
        sum = vec3_madd(sum, corners->normal[k].v, real_abs(weight[k]));
        longest += real_abs(weight[k]) * NORMAL_SPREAD(corners->normal[k]);
    }
    return vec3_dot(sum, sum) < longest * longest;
}

/* Where one side lies over the other, the normal is `across` both, which is 0 for parallel edges.
 * Elsewhere it joins the closest points, and only a pair within the gap can matter. */
INLINE bool separate_pair(const struct arrays *arrays, const struct launch *launch,
                          const struct meeting *meeting, const struct corners *corners,
                          const real *weight, vec3 across, real radii, mask live)
{
    vec3 apart = weighted(weight, corners->point);
    real gap = meeting->cloth.loose_gap + radii;
    real distance2 = vec3_dot(apart, apart), size2 = vec3_dot(across, across),
         height = vec3_dot(apart, across);
    real aside = ASIDE_SHARE * TIGHT_SHARE * (meeting->cloth.thickness + radii);
    mask is_over = 1.001f * height * height > (distance2 - aside * aside) * size2;
    live = live & (is_over | (distance2 < gap * gap));
    if (bits_of(live) && meeting->is_one_piece)
        live = live & are_opposed(corners, weight);
    if (!bits_of(live))
        return false;
    struct yield_pair pair;
    FOR_UNROLLED (k, 4) {
        pair.particle[k] = corners->particle[k];
        pair.weight[k] = weight[k];
    }
    pair.normal = vec3_normalize(vec3_select(is_over, across, apart));
    pair.height = vec3_dot(apart, pair.normal);
    pair.is_over = is_over;
    pair.is_one_piece = meeting->is_one_piece;
    pair.radii = radii;
    return demand_room(arrays, launch, &pair, meeting->cloth, live);
}

/* The lanes' vertices are the first of `corners`. */
INLINE bool separate_vertices(const struct arrays *arrays, const struct launch *launch,
                              const struct meeting *meeting, struct corners *corners, real radius,
                              real reach)
{
    mask live =
        first_lanes(primitive_count(arrays, meeting->own, LEAF_VERTICES) - meeting->first_lane) &
        reaches_box(corners->point[0], reach, yield_box_of(arrays, launch, 0, meeting->other));
    if (meeting->is_one_piece)
        live = live & may_oppose(arrays->yield_cone[meeting->other], corners->normal[0].v,
                                 NORMAL_SPREAD(corners->normal[0]));
    int count = bits_of(live) ? primitive_count(arrays, meeting->other, LEAF_TRIANGLES) : 0;
    bool found = false;
    FOR_ROLLED (t, count) {
        GLOBAL const int *triangle = cluster_field(arrays, meeting->other, CLUSTER_CORNER) + t;
        FOR_UNROLLED (k, 3)
            load_one(arrays, launch, corners, k + 1, triangle[(size_t)k * BLOCK]);
        struct proximity closest;
        vertex_triangle_weights(corners->point, &closest);
        vec3 across = vec3_cross(vec3_sub(corners->point[2], corners->point[1]),
                                 vec3_sub(corners->point[3], corners->point[1]));
        found |= separate_pair(arrays, launch, meeting, corners, closest.weight, across,
                               radius + arrays->contact_material[*triangle].x, live);
    }
    return found;
}

INLINE GLOBAL const int *edge_end(const struct arrays *arrays, int cluster, int edge, int end)
{
    return cluster_field(arrays, cluster, CLUSTER_END + edge / BLOCK * 2 + end) + edge % BLOCK;
}

OUTLINE bool separate_edges(const struct arrays *arrays, const struct launch *launch,
                            const struct meeting *meeting)
{
    int count = primitive_count(arrays, meeting->own, LEAF_EDGES);
    bool found = false;
    for (int first = meeting->first_lane; first < count; first += BLOCK) {
        struct corners corners;
        FOR_UNROLLED (k, 2)
            load_lanes(arrays, launch, &corners, k, edge_end(arrays, meeting->own, first, k));
        real radius = radius_of_lanes(arrays, edge_end(arrays, meeting->own, first, 0));
        vec3 one = vec3_sub(corners.point[1], corners.point[0]);
        FOR_ROLLED (edge, primitive_count(arrays, meeting->other, LEAF_EDGES)) {
            FOR_UNROLLED (k, 2)
                load_one(arrays, launch, &corners, k + 2,
                         *edge_end(arrays, meeting->other, edge, k));
            vec3 other = vec3_sub(corners.point[3], corners.point[2]);
            vec3 across = vec3_cross(one, other);
            mask is_skew =
                vec3_dot(across, across) > SKEW_SINE2 * vec3_dot(one, one) * vec3_dot(other, other);
            struct proximity closest;
            edge_edge_weights(corners.point, &closest);
            found |= separate_pair(
                arrays, launch, meeting, &corners, closest.weight,
                vec3_select(is_skew, across, vec3_splat(0, 0, 0)),
                radius + arrays->contact_material[*edge_end(arrays, meeting->other, edge, 0)].x,
                first_lanes(count - first));
        }
    }
    return found;
}

INLINE bool has_long_edges(const struct arrays *arrays, const struct launch *launch,
                           const struct meeting *meeting)
{
    int own = *cluster_field(arrays, meeting->own, CLUSTER_CORNER) - launch->body_particles;
    int other = *cluster_field(arrays, meeting->other, CLUSTER_CORNER) - launch->body_particles;
    scalar gap = DEFORMS(arrays->yield_inward[own]) * DEFORMS(arrays->yield_inward[other]) > 0.0f
                     ? meeting->cloth.loose_gap
                     : TIGHT_SHARE * meeting->cloth.thickness;
    return fmin(LEAF_LONGEST_EDGE(yield_box_of(arrays, launch, 0, meeting->own)),
                LEAF_LONGEST_EDGE(yield_box_of(arrays, launch, 0, meeting->other))) >
           SHORT_EDGE_GAPS * gap;
}

/* An analytic shape does not yield to a mesh, so the vertices give all the room. */
OUTLINE bool separate_from_shapes(const struct arrays *arrays, const struct launch *launch,
                                  int cluster, const struct corners *corners, real radius,
                                  real reach, mask live)
{
    bool found = false;
    FOR_ROLLED (s, launch->collision.shape_count) {
        GLOBAL const scalar4 *shape = last_shape(arrays, launch, s);
        struct shape_contact contact = shape_contact_of(shape, corners->point[0]);
        struct yield_pair pair;
        pair.normal = contact.normal;
        pair.height = contact.distance - vec3_dot(contact.normal, contact.surface_displacement);
        pair.is_over = (mask)0;
        pair.is_one_piece = false;
        pair.radii = radius + shape_half_thickness(shape);
        mask close = live & (pair.height < pair.radii + reach);
        if (shape_object(shape) == cluster_object(arrays, cluster) || !bits_of(close))
            continue;
        FOR_UNROLLED (k, 4) {
            pair.particle[k] = corners->particle[0];
            pair.weight[k] = (real)(k == 0 ? 1.0f : 0.0f);
        }
        struct near_cloth cloth = find_near_cloth(arrays, launch, cluster, shape_object(shape));
        if (cloth.particle >= 0)
            found |= demand_room(arrays, launch, &pair, cloth, close);
    }
    return found;
}

INLINE bool can_yield(const struct arrays *arrays, const struct launch *launch, int cluster)
{
    return LEAF_DEPTH(yield_box_of(arrays, launch, 0, cluster)) > 0.0f;
}

INLINE bool separate_cluster(const struct arrays *arrays, const struct launch *launch,
                             struct meeting *meeting)
{
    int own = meeting->own, object = cluster_object(arrays, own);
    meeting->cloth = find_near_cloth(arrays, launch, own, object);
    if (meeting->cloth.particle < 0)
        return false;
    struct corners corners;
    GLOBAL const int *vertices = cluster_field(arrays, own, CLUSTER_VERTEX) + meeting->first_lane;
    load_lanes(arrays, launch, &corners, 0, vertices);
    lane_index lanes = lane_index_from(corners.particle[0]);
    real radius = radius_of_lanes(arrays, vertices),
         reach = REACH(gather(arrays->yield_start, &lanes));
    scalar4 cone = arrays->yield_cone[own];
    bool is_proxy = object_flags(arrays, object) & OBJECT_SHAPE; /* see proxies.cl */
    bool found = launch->collision.shape_count > 0 && !is_proxy &&
                 separate_from_shapes(arrays, launch, own, &corners, radius, reach,
                                      first_lanes(primitive_count(arrays, own, LEAF_VERTICES) -
                                                  meeting->first_lane));
    bool is_rigid = DEFORMS(arrays->yield_inward[lanes.lane[0]]) == 0.0f;
    int piece = piece_of(arrays, launch, own), other_object = object;
    FOR_OVERLAPS(other, yield_box_of(arrays, launch, 0, own), launch->yield.body_clusters,
                 launch->collision.cluster_count)
    {
        meeting->other = other;
        meeting->is_one_piece = piece == piece_of(arrays, launch, other);
        if ((is_rigid && cluster_object(arrays, other) == object) ||
            (is_proxy && object_flags(arrays, cluster_object(arrays, other)) & OBJECT_SHAPE) ||
            !(can_yield(arrays, launch, own) || can_yield(arrays, launch, other)) ||
            (meeting->is_one_piece &&
             !bits_of(may_oppose(arrays->yield_cone[other], vec3_splat(cone.x, cone.y, cone.z),
                                 (real)cone.w))))
            continue;
        if (cluster_object(arrays, other) != other_object) {
            other_object = cluster_object(arrays, other);
            meeting->cloth = find_near_cloth(arrays, launch, own, other_object);
        }
        if (meeting->cloth.particle < 0)
            continue;
        found |= separate_vertices(arrays, launch, meeting, &corners, radius, reach);
        if (other >= own && has_long_edges(arrays, launch, meeting))
            found |= separate_edges(arrays, launch, meeting);
    }
    return found;
}

KERNEL(separate_colliders)
{
    FOR_EACH_BATCH (i, (launch->collision.cluster_count - launch->yield.body_clusters) * BLOCK) {
        struct meeting meeting;
        meeting.own = launch->yield.body_clusters + i / BLOCK;
        meeting.first_lane = i % BLOCK;
        if (launch->yield.pass > 0 && !arrays->yield_is_close[meeting.own])
            continue;
        if (separate_cluster(arrays, launch, &meeting) && launch->yield.pass == 0)
            atomic_or(arrays->yield_is_close + meeting.own, 1);
    }
}

#endif
