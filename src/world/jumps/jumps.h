/* Jumps: prescribed moves so sudden that they are taken as cuts between shots. What jumps is put in
 * its new place with the bodies that it holds, and touches nothing on the way. */
#ifndef TL_WORLD_JUMPS_JUMPS_H
#define TL_WORLD_JUMPS_JUMPS_H

#include "world/world.h"

/* A sample of an object's kinematic points, at the start and the end of the coming step. */
struct path_sample {
    size_t count;
    v3 *from, *to;
    struct affine turn; /* the first point's change of keyed transform */
};

/* What the coming step does to one of the model's objects. */
struct move {
    struct path_sample sample; /* empty where nothing is prescribed to move */
    struct pace pace;
    bool jumps;   /* it makes a jump, or the small part of one that keys leave to this step */
    bool is_told; /* it makes a jump */
    v3 velocity_before, velocity_after; /* m/s: of an object that jumps */
    bool keeps_velocity; /* the velocity after is not known, and is the one before, turned */
    /* Objects that jump together, and the bodies that they carry, have the index of one of them as
     * their `leader`, and one rigid map. For other objects it is -1. */
    int leader;
    struct affine map;
};

static inline struct object *object_at(const tulle_world *world, int model_index)
{
    return tl_object_with_id(&world->contents, world->model.objects[model_index]->id);
}

/* detection.c. The model is up to date. */

/* Fills a move for each of the model's objects, all but its `leader` and `map`. */
tulle_status tl_find_moves(tulle_world *world, double seconds, struct pool *pool,
                           struct move *moves, tulle_error *error);
void tl_record_moves(tulle_world *world, const struct move *moves);
/* The keyed transform that has put the object where it is. */
struct affine tl_keys_in_force(const tulle_world *world, const struct object *object);

/* carrying.c */

/* Gives a leader to each body that is held by what jumps, or rests on it. */
tulle_status tl_find_carried(tulle_world *world, struct pool *pool, struct move *moves,
                             tulle_error *error);

/* jump_step.c */

/* Takes the solver's step where something jumps. On failure nothing has moved. */
tulle_status tl_step_over_jumps(tulle_world *world, double seconds, struct pool *pool,
                                struct move *moves, tulle_error *error);

#endif
