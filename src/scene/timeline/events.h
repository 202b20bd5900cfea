/* A scene's timed events: cuts, blades, removals, returns, teleports and resets. */
#ifndef TL_SCENE_TIMELINE_EVENTS_H
#define TL_SCENE_TIMELINE_EVENTS_H

#include "scene/spec.h"

#include <tulle/blade.h>

enum { EVENT_CUT, EVENT_BLADE, EVENT_REMOVE, EVENT_RETURN, EVENT_TELEPORT, EVENT_RESET };

struct event {
    int kind, mode;
    size_t index; /* in the file */
    double time;
    size_t *targets; /* indices into the spec's objects */
    size_t target_count;
    tulle_disc disc;
    tulle_motion motion;   /* of a blade; a teleport has one key */
    tulle_blade_def shape; /* of a blade that is no disc: its edge, back and thickness */
    const char *name;      /* of a blade in the report's forces; NULL for a disc without one */
    tulle_blade blade;     /* in the world; a disc that removes has none */
};

/* The top level's `events`. Call it once the spec has its objects. */
tulle_status tl_read_events(const struct node *list, struct scene_spec *spec);

/* Adds the events' blades to a world that has the spec's objects. */
tulle_status tl_add_blades(tulle_world *world, struct scene_spec *spec, tulle_error *error);

/* How many discs sample `seconds` of a blade's path from keyframe `key` to the next. */
double tl_blade_discs(const struct event *blade, size_t key, double seconds);

/* The frame whose step would pass this time. */
double tl_frame_of_event(const struct scene_spec *spec, double time);

#endif
