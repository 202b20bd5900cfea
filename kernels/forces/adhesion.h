/* Adhesive bonds. A bond holds a particle at a fixed point in the frame of a triangle or an
 * analytic collider, as a position constraint that pulls and leaves the pushing to contact:
 *
 *     Δx = e − n max(e · n, 0), with e the vector from the predicted position to that point
 *
 * A bond forms at a contact whose stickinesses sum to BONDING_STICKINESS, and is released when they
 * no longer do or the objects stop colliding. The model is this project's own. */
#ifndef TL_KERNELS_FORCES_ADHESION_H
#define TL_KERNELS_FORCES_ADHESION_H

#include "kernels/forces/closest_contact.h"

/* In local edge lengths. A particle this far from its bonded point was moved by the user, and is
 * released. */
#define ADHESION_BREAK_DISTANCE 4.0f
/* No bond forms at larger coordinates in a triangle's frame, which only a sliver gives. */
#define ADHESION_MAX_COORDINATE 8.0f

/* m/s²: the acceleration that stickinesses summing to 1 can resist. */
#define STICKY_ACCELERATION 9.81f

/* The change that each particle of a run needs in its displacement, relative to a triangle or to an
 * immovable analytic collider. A bond's is the whole of e. */
struct contact_corrections {
    mask live;
    lane_index corners[3];
    vec3 weights, change;
    vec3 normal;     /* toward the particle */
    lane_int object; /* as in struct closest_contact */
};

INLINE mask is_bonding(real one, real other)
{
    return one + other >= 0.99999f * BONDING_STICKINESS;
}

/* m/s²: it diverges as `sum` nears BONDING_STICKINESS. */
INLINE real sticky_acceleration(real sum)
{
    return STICKY_ACCELERATION * sum / real_max(BONDING_STICKINESS - sum, (real)1e-9f);
}

/* The part of a force or a change that holds a particle to a surface, which is all but a push away
 * from it. */
INLINE vec3 holding_part(vec3 force, vec3 outward)
{
    return vec3_madd(force, outward, -real_max(vec3_dot(force, outward), (real)0.0f));
}

INLINE void add_bond_correction(const struct arrays *arrays, int i, mask bonded, vec3 error,
                                vec3 displacement, vec3 normal, lane_int object,
                                struct contact_corrections *corrections)
{
    bonded = bonded & (vec3_length(error) <
                       vec3_length(displacement) + ADHESION_BREAK_DISTANCE * run_edge(arrays, i));
    corrections->live = corrections->live | bonded;
    corrections->change = vec3_select(bonded, error, corrections->change);
    corrections->normal = vec3_select(bonded, normal, corrections->normal);
    corrections->object = bonded ? object : corrections->object;
}

INLINE vec3 predicted_edge(const struct arrays *arrays, const lane_index *from,
                           const lane_index *to)
{
    return vec3_add(
        vec3_sub(gather(arrays->position, to).v, gather(arrays->position, from).v),
        vec3_sub(gather(arrays->displacement, to).v, gather(arrays->displacement, from).v));
}

INLINE void solve_triangle_bonds(const struct arrays *arrays, const struct launch *launch, int i,
                                 struct contact_corrections *corrections)
{
    lane_index run = lane_index_from(i + LANE_NUMBERS);
    const lane_index *corners = corrections->corners;
    int holds[LANES];
    FOR_ROLLED (lane, LANES) {
        index4 indices = arrays->adhesion_indices[i + lane];
        holds[lane] = indices.x == ADHESION_TRIANGLE &&
                      objects_collide(arrays, launch, PARTICLE_OBJECT(arrays->particle_info[i]),
                                      PARTICLE_OBJECT(arrays->particle_info[indices.y]));
        set_triangle_corners(corrections->corners, lane, holds[lane], indices, i + lane);
    }
    mask bonded = LOAD(holds) != 0;
    if (!bits_of(bonded))
        return;
    vec3 local_position = load_run(arrays->adhesion_place + i).v;
    vec3 one = predicted_edge(arrays, corners, corners + 1);
    vec3 other = predicted_edge(arrays, corners, corners + 2),
         normal = vec3_normalize(vec3_cross(one, other));
    vec3 target = vec3_madd(vec3_madd(vec3_scale(one, local_position.x), other, local_position.y),
                            normal, local_position.z);
    vec3 weights =
        vec(1.0f - local_position.x - local_position.y, local_position.x, local_position.y);
    bonded =
        bonded & is_bonding(run_restitution_material(arrays, i).stickiness,
                            restitution_material_of(
                                interpolate_corners(arrays->surface_material, corners, weights))
                                .stickiness);
    add_bond_correction(arrays, i, bonded, vec3_sub(target, predicted_edge(arrays, corners, &run)),
                        relative_to_triangle(arrays->displacement, i, corners, weights),
                        vec3_scale(normal, with_sign_of((real)1.0f, local_position.z)),
                        TO_INT(material_object(gather(arrays->contact_material, corners))),
                        corrections);
    corrections->weights = vec3_select(corrections->live, weights, corrections->weights);
}

INLINE void solve_shape_bonds(const struct arrays *arrays, const struct launch *launch,
                              GLOBAL const scalar4 *shape, int i,
                              struct contact_corrections *corrections)
{
    int object = shape_object(shape);
    lane_index run = lane_index_from(i + LANE_NUMBERS);
    GLOBAL const int *indices = (GLOBAL const int *)arrays->adhesion_indices;
    mask bonded = gather_ints(indices, &run, 4) == (lane_int)ADHESION_SHAPE;
    bonded &= gather_ints(indices + 1, &run, 4) == (lane_int)object_id(arrays, object);
    if (!bits_of(bonded))
        return;
    bonded = bonded &
             collides_with_shape(arrays, launch, &run, PARTICLE_OBJECT(arrays->particle_info[i]),
                                 object) &
             is_bonding(run_restitution_material(arrays, i).stickiness,
                        (real)arrays->force_parameters[object].stickiness);
    GLOBAL const scalar4 *frame = shape + SHAPE_FRAME;
    vec3 local_position = load_run(arrays->adhesion_place + i).v;
    vec3 target = vec3_scale(splat_xyz(frame[0]), local_position.x - frame[0].w);
    target = vec3_madd(target, splat_xyz(frame[1]), local_position.y - frame[1].w);
    target = vec3_madd(target, splat_xyz(frame[2]), local_position.z - frame[2].w);
    struct shape_contact contact = shape_contact_of(shape, target);
    vec3 displacement =
        vec3_sub(load_run(arrays->displacement + i).v, contact.surface_displacement);
    add_bond_correction(arrays, i, bonded,
                        vec3_sub(vec3_sub(target, load_run(arrays->position + i).v), displacement),
                        displacement, contact.normal, (lane_int)object, corrections);
}

/* Releases the bonds that are not `held`, and makes a new one at each contact that is sticky
 * enough. */
INLINE void update_adhesive_bonds(const struct arrays *arrays, int i, mask held,
                                  const struct closest_contact *closest)
{
    mask on_shape = closest->shape != 0;
    mask is_near = real_abs(closest->local_position.x) + real_abs(closest->local_position.y) <
                   ADHESION_MAX_COORDINATE;
    mask is_valid =
        on_shape | (is_near & (vec3_dot(closest->local_position, closest->local_position) > 0.0f));
    unsigned made = bits_of(
        closest->found & is_valid &
        is_bonding(run_restitution_material(arrays, i).stickiness, closest->other.stickiness));
    lane_index shapes = lane_index_from(closest->shape);
    scalar4 places[LANES];
    out_of_lanes(vec4_of(closest->local_position, (real)0.0f), places);
    FOR_EACH_BIT (lane, bits_of(held == 0)) {
        index4 indices =
            INDEX4(ADHESION_TRIANGLE, (int)closest->corners[0].lane[lane],
                   (int)closest->corners[1].lane[lane], (int)closest->corners[2].lane[lane]);
        indices =
            shapes.lane[lane] ? INDEX4(ADHESION_SHAPE, (int)shapes.lane[lane], 0, 0) : indices;
        bool is_made = made >> lane & 1;
        arrays->adhesion_indices[i + lane] = is_made ? indices : INDEX4(ADHESION_NONE, 0, 0, 0);
        arrays->adhesion_place[i + lane] = is_made ? places[lane] : SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
    }
}

/* Returns the corrections of a run's bonds, and finds its closest contacts, which may make new
 * ones. */
INLINE struct contact_corrections find_bonds(const struct arrays *arrays,
                                             const struct launch *launch, int i,
                                             struct closest_contact *closest)
{
    bool has_adhesion = arrays->force_settings->has_adhesion;
    lane_index run = lane_index_from(i + LANE_NUMBERS);
    vec3 zero = vec3_splat(0, 0, 0);
    struct contact_corrections corrections = {(mask)0, {run, run, run}, zero, zero,
                                              zero,    (lane_int)0};
    *closest = closest_mesh_contact(arrays, i);
    if (has_adhesion)
        solve_triangle_bonds(arrays, launch, i, &corrections);
    for (int s = 0; s < launch->collision.shape_count; s++) {
        update_closest_with_shape(arrays, launch, shape_now(arrays, launch, s), i, closest);
        if (has_adhesion)
            solve_shape_bonds(arrays, launch, shape_now(arrays, launch, s), i, &corrections);
    }
    if (has_adhesion)
        update_adhesive_bonds(arrays, i, corrections.live, closest);
    return corrections;
}

/* Gives the chosen lanes that have no bond a `change` at their closest contact. */
INLINE void add_closest(const struct closest_contact *closest, mask chosen, vec3 change,
                        struct contact_corrections *corrections)
{
    mask added = chosen & (corrections->live == 0);
    FOR_EACH_BIT (lane, bits_of(added)) {
        FOR_UNROLLED (k, 3)
            corrections->corners[k].lane[lane] = closest->corners[k].lane[lane];
    }
    corrections->weights = vec3_select(added, closest->weights, corrections->weights);
    corrections->change = vec3_select(added, change, corrections->change);
    corrections->normal = vec3_select(added, closest->normal, corrections->normal);
    corrections->object = added ? closest->object : corrections->object;
    corrections->live = corrections->live | added;
}

#endif
