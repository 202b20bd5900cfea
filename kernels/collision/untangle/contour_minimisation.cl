/* Untangling by intersection contour minimisation (ICM), after Volino and Magnenat-Thalmann 2006,
 * "Resolving Surface Collisions through Intersection Contour Minimization".
 *
 * find_intersections.cl gives each edge-triangle intersection a gradient G. One alone mostly
 * reflects the triangulation, so they are summed, as in the source's global scheme. Here the sum is
 * over a contour side: the connected particles along one side of a contour, found by union-find. A
 * particle's displacement in each step is then
 *
 *     dx = the mean, over its intersections, of speed normalize(sum(G))
 *
 * with G negated on the triangle's side. `integrate` keeps it out of the velocity, and
 * `hold_intersections` stops other loads from undoing it. */
#ifndef TL_KERNELS_COLLISION_UNTANGLE_CONTOUR_MINIMISATION_CL
#define TL_KERNELS_COLLISION_UNTANGLE_CONTOUR_MINIMISATION_CL

#define RARELY_RUN
#include "kernels/collision/broad_phase/swept_bounds.cl"
#include "kernels/collision/pairs.h"
#include "kernels/collision/union_find.h"
#include "kernels/collision/untangle/marks.h"

/* Fixed-point units in a gradient of length 1: few enough that a million can be summed. */
#define GRADIENT_UNITS 256.0f
#define FEW_INTERSECTIONS 4

struct intersection {
    lane_index index, indices[5];
    mask live;
    lane_int cause;
    vec4 rows[INTERSECTION_ROWS];
};

INLINE void load_intersections(const struct arrays *arrays, int first, int count,
                               struct intersection *intersection)
{
    lane_int index = first + LANE_NUMBERS;
    index = index < count ? index : (lane_int)(count - 1);
    intersection->live = first_lanes(count - first);
    lane_index indices = lane_index_from(index);
    FOR_ROLLED (k, 5)
        intersection->indices[k] =
            lane_index_from(gather_ints(arrays->intersection_indices + k, &indices, 6));
    intersection->cause = gather_ints(arrays->intersection_indices + 5, &indices, 6);
    intersection->index = lane_index_from(index * INTERSECTION_ROWS);
    FOR_ROLLED (row, INTERSECTION_ROWS)
        intersection->rows[row] = gather(arrays->intersection + row, &intersection->index);
}

/* The signed weights of the point on the edge, and of the point on the triangle. */
INLINE void intersection_weights(const struct intersection *intersection, real *weight)
{
    vec3 place = intersection->rows[INTERSECTION_PLACE].v;
    weight[0] = 1.0f - place.x;
    weight[1] = place.x;
    weight[2] = place.y + place.z - 1.0f;
    weight[3] = -place.y;
    weight[4] = -place.z;
}

/* An intersection is held while it is being untangled, and its two points are still near. */
INLINE mask is_held(const struct arrays *arrays, const struct intersection *intersection)
{
    real weight[5];
    intersection_weights(intersection, weight);
    vec3 apart = vec3_splat(0, 0, 0);
    FOR_ROLLED (k, 5)
        apart = vec3_madd(apart, gather(arrays->position, &intersection->indices[k]).v, weight[k]);
    real speed =
        intersection_speed(intersection->rows, 0) + intersection_speed(intersection->rows, 1);
    return intersection->live & (vec3_length(apart) < intersection_range(intersection->rows)) &
           (speed > 0.0f);
}

/* Part of `solve_contacts`: a one-sided constraint, with mass splitting, that stops the point on
 * the edge from moving against the untangling direction, relative to the point on the triangle. */
INLINE void hold_intersections(const struct arrays *arrays, const struct launch *launch)
{
    FOR_EACH_BATCH (i, FRAME_COUNTERS->intersections) {
        struct intersection intersection;
        load_intersections(arrays, i, FRAME_COUNTERS->intersections, &intersection);
        vec3 direction = intersection.rows[INTERSECTION_DIRECTION].v;
        real weight[5], share[5], loss = (real)0.0f, inverse_effective_mass = (real)TINY,
                                  bias = intersection_layer_bias(intersection.rows);
        intersection_weights(&intersection, weight);
        FOR_ROLLED (k, 5) {
            const lane_index *particle = &intersection.indices[k];
            vec4 displacement = gather(arrays->displacement, particle);
            share[k] = weight[k] * INVERSE_MASS(gather(arrays->position, particle)) *
                       layer_share(k < 2 ? bias : -bias);
            loss -= weight[k] *
                    vec3_dot(vec3_sub(displacement.v, gather(arrays->compensation, particle).v),
                             direction);
            inverse_effective_mass += real_abs(share[k]) * CONTACT_WEIGHT_SUM(displacement);
        }
        mask held = is_held(arrays, &intersection);
        /* In its first substep an intersection only adds to the weight sums, as a new contact does.
         */
        real correction = launch->collision.since_rebuild + launch->collision.step_done > 0
                              ? real_max(loss, (real)0.0f) / inverse_effective_mass
                              : (real)0.0f;
        FOR_ROLLED (k, 5)
            add_corrections(launch, own_corrections(arrays, launch), &intersection.indices[k],
                            vec3_scale(direction, share[k] * correction), real_abs(weight[k]),
                            held & (share[k] != 0.0f));
    }
}

INLINE lane_index contour_sides_of(const struct arrays *arrays, const lane_index *particles)
{
    lane_index roots;
    FOR_ROLLED (lane, LANES)
        roots.lane[lane] = (unsigned)set_root(arrays->intersection_mark + MARK_CONTOUR_SIDE,
                                              MARK_FIELDS, (int)particles->lane[lane]);
    return roots;
}

INLINE vec4 gather_sums(const struct launch *launch, GLOBAL const index4 *sums,
                        const lane_index *which)
{
    index4 each[LANES];
    FOR_EACH_LANE (lane)
        each[lane] = sums[which->lane[lane]];
    return from_fixed_point(launch, each);
}

/* Each term also adds one unit of weight, so a sum's weight counts its intersections. */
INLINE void sum_gradients(const struct arrays *arrays, const struct launch *launch,
                          const struct intersection *intersection)
{
    FOR_ROLLED (side, 2) {
        lane_index contour_sides = contour_sides_of(arrays, &intersection->indices[2 * side]);
        vec3 gradient = vec3_scale(
            intersection->rows[INTERSECTION_DIRECTION].v,
            (real)((side ? -GRADIENT_UNITS : GRADIENT_UNITS) * launch->island.correction_unit));
        share_corrections(launch, arrays->untangle_sum, &contour_sides, gradient, (real)0.0f,
                          intersection->live & (intersection->cause == CAUSE_EDGE));
    }
}

/* An intersection follows the sum of the smaller of its two contour sides, which belongs to fewer
 * contours. Where a fold intersects itself the two sides are one set and their gradients cancel, so
 * the intersection follows its own gradient. */
INLINE vec3 untangle_direction(const struct arrays *arrays, const struct launch *launch,
                               const struct intersection *intersection)
{
    lane_index first = contour_sides_of(arrays, &intersection->indices[0]),
               second = contour_sides_of(arrays, &intersection->indices[2]);
    vec4 edge = gather_sums(launch, arrays->untangle_sum, &first),
         face = gather_sums(launch, arrays->untangle_sum, &second);
    vec3 shared = vec3_select(edge.w <= face.w, edge.v, vec3_scale(face.v, (real)-1.0f));
    shared = vec3_scale(shared, (real)(1.0f / (GRADIENT_UNITS * launch->island.correction_unit)));
    mask two_sides = LOAD((const int *)first.lane) != LOAD((const int *)second.lane);
    vec3 direction = vec3_select(two_sides & (intersection->cause == CAUSE_EDGE), shared,
                                 intersection->rows[INTERSECTION_DIRECTION].v);
    /* A contour of a few intersections has no useful gradient, so the shortest way out is added. */
    mask few = real_min(edge.w, face.w) < (FEW_INTERSECTIONS + 0.5f) * WEIGHT_UNIT;
    return vec3_normalize(
        vec3_select(few, vec3_add(direction, intersection->rows[INTERSECTION_EXIT].v), direction));
}

INLINE void sum_untangle_moves(const struct arrays *arrays, const struct launch *launch,
                               const struct intersection *intersection)
{
    vec3 direction = untangle_direction(arrays, launch, intersection);
    real edge_speed = intersection_speed(intersection->rows, 0),
         face_speed = intersection_speed(intersection->rows, 1);
    scatter_where(arrays->intersection + INTERSECTION_DIRECTION, &intersection->index,
                  vec4_of(direction, intersection_layer_bias(intersection->rows)),
                  intersection->live);
    lane_index causes = lane_index_from(intersection->cause);
    FOR_ROLLED (k, 5) {
        mask takes_part =
            intersection->live & ((intersection->cause == CAUSE_EDGE) | in_all_lanes(k == 0));
        share_corrections(
            launch, arrays->untangle_sum + launch->all_particles, &intersection->indices[k],
            vec3_scale(direction, k < 2 ? edge_speed : -face_speed), (real)1.0f, takes_part);
        FOR_EACH_BIT (lane, bits_of(takes_part)) {
            int other = PARTICLE_OBJECT(
                arrays->particle_info[intersection->indices[k < 2 ? 2 : 0].lane[lane]]);
            if (causes.lane[lane] != CAUSE_EDGE ||
                (object_flags(arrays, other) & OBJECT_TRAPPED_CHECK))
                atomic_max(mark_of(arrays, intersection->indices[k].lane[lane], MARK_CAUSE),
                           (int)causes.lane[lane]);
        }
    }
}

INLINE void average_moves(const struct arrays *arrays, const struct launch *launch)
{
    FOR_EACH_BATCH (i, launch->all_particles) {
        lane_index run = lane_index_from(i + LANE_NUMBERS);
        vec4 sum = gather_sums(launch, arrays->untangle_sum + launch->all_particles, &run);
        real cause =
            TO_REAL(gather_ints(arrays->intersection_mark + MARK_CAUSE, &run, MARK_FIELDS));
        store_run(arrays->untangle_move + i,
                  vec4_of(vec3_scale(sum.v, 1.0f / (sum.w + TINY)), cause));
    }
}

INLINE void count_intersections(const struct arrays *arrays, const struct launch *launch, int count)
{
    GLOBAL struct frame_counters *frame = FRAME_COUNTERS;
    GLOBAL const struct substep_counters *counters =
        SUBSTEP_COUNTERS(launch->collision.counters_row);
    frame->intersections = count;
    frame->edge_intersections = counters->edge_intersections;
    frame->first_edge_intersections = launch->island.substep == 0 ? counters->edge_intersections
                                                                  : frame->first_edge_intersections;
    frame->most_intersections = max(frame->most_intersections, counters->intersections);
    frame->most_cluster_pairs = max(frame->most_cluster_pairs, counters->cluster_pairs);
    frame->overflowed = counters->intersections > launch->collision.intersection_capacity ||
                        counters->cluster_pairs > launch->collision.cluster_pair_capacity;
}

/* It is 0 where the search was not due. */
INLINE int intersections_found(const struct arrays *arrays, const struct launch *launch)
{
    return min(SUBSTEP_COUNTERS(launch->collision.counters_row)->intersections,
               launch->collision.intersection_capacity);
}

KERNEL(sum_contours)
{
    int count = intersections_found(arrays, launch);
    FOR_EACH_BATCH (i, count) {
        struct intersection intersection;
        load_intersections(arrays, i, count, &intersection);
        sum_gradients(arrays, launch, &intersection);
    }
}

KERNEL(find_untangle_moves)
{
    int count = intersections_found(arrays, launch);
    FOR_EACH_BATCH (i, count) {
        struct intersection intersection;
        load_intersections(arrays, i, count, &intersection);
        sum_untangle_moves(arrays, launch, &intersection);
    }
}

KERNEL(average_untangle_moves)
{
    int count = intersections_found(arrays, launch);
    if (count > 0)
        average_moves(arrays, launch);
    if (ITEM == 0 && search_is_due(arrays, launch))
        count_intersections(arrays, launch, count);
}

#endif
