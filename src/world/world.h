/* A world's data, and the internal calls that all features share. Each subfolder has a header for
 * its own calls. */
#ifndef TL_WORLD_H
#define TL_WORLD_H

#include "solver/islands/islands.h"
#include "world/blades/blades.h"
#include "world/collision/exclusions.h"
#include "world/constraints/constraints.h"
#include "world/object.h"
#include "world/plugins/instances.h"
#include "world/tools/tools.h"

#include <tulle/clock.h>

/* Everything that the user has put into a world. A saved state is a copy of this and of the
 * solver's state. */
struct contents {
    double time;
    double time_rounding; /* Kahan compensation term of `time` */
    double last_time, frame_size, substep_size;
    struct object whole; /* holds the world's own attributes */

    struct object *objects; /* by rising id */
    size_t object_count, object_room;
    /* Ids only rise, so an object with a higher id than these has not yet been passed to the
     * solver, or has not yet been stepped. */
    uint64_t last_packed_id, last_stepped_id;

    struct model_tie *ties;
    size_t tie_count, tie_room;
    uint64_t tie_revision;

    struct exclusions exclusions;
    struct constraint_list constraints;
    struct blade_list blades;
    struct plugin_instances instances;
    struct tool_list tools;
};

struct tulle_world {
    struct islands *islands;
    struct solver *solver; /* the first island's, which has the device and the diagnostics */
    const char *fallback;  /* as tulle_world_fallback */
    struct contents contents;

    /* Restoring a state does not reset these, so no handle or revision is ever given twice. */
    uint32_t last_generation;
    uint64_t last_revision;
    /* A shared block. Each state keeps it, so that a later world cannot get the same address. */
    const void *identity;

    /* The solver's view of the contents: see tl_world_update_model. */
    struct model model;
    const struct model_object **model_objects;
    size_t model_room;
    struct pool model_pool; /* the lists that `model` does not share with the contents */
    bool model_is_current;

    /* While events are replayed up to a checkpoint: time passes, but nothing is solved, cut or
     * torn. */
    bool fast_forwarding;

    tulle_step_callback *before_step, *after_step;
    void *step_context;
    tulle_sewing_callback *on_sewing;
    void *sewing_context;
    bool stepping;
    bool is_listed; /* while a list of worlds is checked for repeats */

    struct surface_cache
        *surface_caches; /* a list, with an entry for each body whose surface was requested */
};

/* Returns an unused revision for data that has changed, and marks the model as out of date. */
static inline uint64_t new_revision(tulle_world *world)
{
    world->model_is_current = false;
    return ++world->last_revision;
}

static inline bool is_packed(const tulle_world *world, const struct object *object)
{
    return object->model.id <= world->contents.last_packed_id;
}

static inline bool is_stepped(const tulle_world *world, const struct object *object)
{
    return object->model.id <= world->contents.last_stepped_id;
}

/* contents.c */

/* Grows a list to hold `count` items, and returns its new address. NULL where memory ran out. */
void *tl_make_room(void *list, size_t *room, size_t count, size_t size);
tulle_status tl_contents_copy(const struct contents *from, struct contents *to, tulle_error *error);
void tl_contents_free(struct contents *contents);

/* handles.c */

/* NULL where no object has this id. */
struct object *tl_object_with_id(const struct contents *contents, uint64_t id);
/* These look a handle up, and refuse a stale one, the wrong kind of object, or a NULL world. */
tulle_status tl_find_object(const tulle_world *world, tulle_object handle, struct object **object,
                            tulle_error *error);
tulle_status tl_find_cloth(const tulle_world *world, tulle_object handle, struct object **cloth,
                           tulle_error *error);
tulle_status tl_find_solid(const tulle_world *world, tulle_object handle, struct object **solid,
                           tulle_error *error);
tulle_status tl_find_body(const tulle_world *world, tulle_object handle, struct object **body,
                          tulle_error *error);

/* model.c */

/* Points `object->model.attributes` at the current values of its settings. */
void tl_object_update_attributes(struct object *object);
/* Brings `world->model` up to date. It points into the contents, so it is valid only until they
 * next change: call this just before each call to the solver. */
tulle_status tl_world_update_model(tulle_world *world, tulle_error *error);
/* The index of a present object in the model, which must be up to date. */
int tl_model_index(const tulle_world *world, const struct object *object);
/* Brings the model up to date, and finds a present object in its island. */
tulle_status tl_world_find(tulle_world *world, const struct object *object,
                           struct placement *placement, tulle_error *error);
/* These read and write the positions or velocities of a range of vertices: in the solver, or in the
 * object itself while it is away. */
tulle_status tl_world_read(tulle_world *world, const struct object *object, enum quantity quantity,
                           size_t first, size_t count, double *numbers, tulle_error *error);
tulle_status tl_world_write(tulle_world *world, struct object *object, enum quantity quantity,
                            size_t first, size_t count, const double *numbers, tulle_error *error);

/* edit.c */

/* Opens an edit of an object in place, and returns the object as it was. */
struct object tl_edit_begin(const struct object *object);
/* Keeps the edit where `status` is TULLE_OK, and otherwise undoes it. Returns `status`. */
tulle_status tl_edit_end(tulle_world *world, struct object *object, const struct object *before,
                         tulle_status status);
/* Gives every part of an object a new revision, so that the solver packs all of it again. */
void tl_object_revise(tulle_world *world, struct object *object);

/* presence.c */

/* Refuses an object that is away: see tulle_set_present. */
tulle_status tl_check_present(const struct object *object, tulle_error *error);

#endif
