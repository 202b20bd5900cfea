/* Applies the summed contact corrections to each particle, and collides it with the analytic
 * shapes.
 *
 * The corrections are those of solve_contacts.cl, which gives their equation. The shapes
 * (shapes/collide_shapes.h) come last.
 *
 * In a step's last substep, it then readies the step's whole move for the broad phase and CCD. */
#ifndef TL_KERNELS_COLLISION_RESPONSE_APPLY_CONTACTS_CL
#define TL_KERNELS_COLLISION_RESPONSE_APPLY_CONTACTS_CL

#include "kernels/character/keep_out_of_capsules.h"
#include "kernels/collision/broad_phase/swept_bounds.cl"
#include "kernels/collision/response/pinch.h"
#include "kernels/collision/shapes/collide_shapes.h"
#include "kernels/sensors/capsule_wrench.h"

/* A weight sum keeps at least this share of its last value, so that stiffness does not flicker. */
#define WEIGHT_SUM_DECAY 0.9f

/* Returns the displacement with its corrections added, and in w the next substep's weight sum. */
INLINE vec4 corrected_displacement(const struct arrays *arrays, const struct launch *launch,
                                   const lane_index *run, vec4 displacement)
{
    vec4 correction = take_corrections(arrays, launch, run, launch->workers);
    return vec4_of(vec3_add(displacement.v, correction.v),
                   real_max(real_max(correction.w, (real)1.0f),
                            WEIGHT_SUM_DECAY * CONTACT_WEIGHT_SUM(displacement)));
}

INLINE vec4 body_response(const struct arrays *arrays, const struct launch *launch, int i,
                          vec4 position, vec4 displacement)
{
    lane_index run;
    FOR_EACH_LANE (lane)
        run.lane[lane] = (unsigned)(i + lane);
    vec3 before_contact = displacement.v;
    lane_int key = LOAD(arrays->dominant_key + i);
    if (launch->collision.cluster_count && !launch->island.is_implicit)
        displacement = corrected_displacement(arrays, launch, &run, displacement);
    vec3 push = vec3_sub(displacement.v, before_contact);
    mask is_pushed = vec3_dot(push, push) > 0.0f;
    if (bits_of(is_pushed)) {
        vec3 kept = kept_out_of_capsules(arrays, launch, &run, position.v, displacement.v);
        if (has_sensors(launch))
            sense_capsules(arrays, launch, &run,
                           vec3_scale(vec3_sub(kept, displacement.v), force_share(launch)),
                           is_pushed);
        displacement.v = vec3_select(is_pushed, kept, displacement.v);
    }
    for (int s = 0; s < launch->collision.shape_count; s++) {
        GLOBAL const scalar4 *shape = shape_now(arrays, launch, s);
        vec3 kept = collide_with_shape(arrays, launch, shape, &run, position, displacement.v, &key);
        if (has_sensors(launch))
            sense_particles(arrays, shape_object(shape), &run,
                            vec3_scale(vec3_sub(kept, displacement.v), force_share(launch)));
        displacement.v = kept;
    }
    bool may_be_held = !ends_step(launch) || update_dominant_normals(arrays, launch, i, key);
    if (may_be_held && launch->collision.shape_count > 1)
        displacement.v =
            vec3_select(INVERSE_MASS(position) > 0.0f,
                        kept_out_of_shapes(arrays, launch, &run, position.v, displacement.v, true),
                        displacement.v);

    if (FRAME_COUNTERS->pinches)
        age_pinches(arrays, launch, i);

    vec3 change = vec3_sub(displacement.v, before_contact);
    if (bits_of(vec3_dot(change, change) > 0.0f))
        store_run(
            arrays->contact_force + i,
            vec4_of(vec3_madd(load_run(arrays->contact_force + i).v, change, force_share(launch)),
                    (real)0.0f));
    return displacement;
}

/* Takes the particles back to the step's start, and makes their displacement the step's whole move.
 * The earlier substeps' part goes into the compensation term, so `advance` still finds the last
 * substep's velocity. */
INLINE void rewind_step(const struct arrays *arrays, int i, vec4 *position, vec4 *displacement)
{
    vec3 earlier = load_run(arrays->step_move + i).v;
    position->v = vec3_sub(position->v, earlier);
    displacement->v = vec3_add(displacement->v, earlier);
    store_run(arrays->position + i, *position);
    store_run(arrays->compensation + i,
              vec4_of(vec3_add(load_run(arrays->compensation + i).v, earlier), (real)0.0f));
}

/* It adds the move as `advance` will round it. */
INLINE void add_to_step_move(const struct arrays *arrays, int i, vec3 position, vec3 displacement)
{
    vec4 move = load_run(arrays->step_move + i);
    move.v = vec3_add(move.v, vec3_sub(vec3_add(position, displacement), position));
    store_run(arrays->step_move + i, move);
}

KERNEL(apply_contacts)
{
    bool left_bound = false;
    FOR_EACH_BATCH (i, launch->moving_particles) {
        vec4 position = load_run(arrays->position + i),
             displacement = load_run(arrays->displacement + i);
        if (i < launch->body_particles)
            displacement = body_response(arrays, launch, i, position, displacement);
        if (!ends_step(launch)) {
            add_to_step_move(arrays, i, position.v, displacement.v);
        } else if (launch->collision.cluster_count) {
            if (launch->collision.step_substeps > 1)
                rewind_step(arrays, i, &position, &displacement);
            left_bound |= bits_of(margin_used(arrays, launch, i, position.v, displacement.v) >
                                  MARGIN_TRIGGER) != 0;
            STORE(arrays->ccd_shift + i, (real)0.0f);
        }
        store_run(arrays->displacement + i, displacement);
    }
    if (left_bound)
        atomic_or(&SUBSTEP_COUNTERS(launch->collision.step)->left_bounds, 1);
}

#endif
