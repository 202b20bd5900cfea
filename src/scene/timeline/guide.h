/* A cloth that a coarse preview's cache guides. */
#ifndef TL_SCENE_TIMELINE_GUIDE_H
#define TL_SCENE_TIMELINE_GUIDE_H

#include "rig/mapping.h"
#include "scene/spec.h"

struct guide_spec {
    const struct point_cache *cache;
    struct axes axes; /* it is in world space, as a run writes it */
    struct mapping mapping;
    uint32_t *cached_vertex; /* for each of the mapping's coarse vertices */

    /* Room for poses: of the cache, of those vertices, and of the fine cloth. */
    double *cached[2], *coarse, *first, *targets[2];
};

/* guide_spec.c: the `guide` of the object at `node`. Call it once that has its attributes. */
tulle_status tl_read_guide(const struct node *node, struct scene_spec *spec,
                           struct object_spec *cloth);

/* s: when the preview ends. 0 without one. */
double tl_end_of_guide(const struct scene_spec *spec, const struct object_spec *object);

/* Prepares the step that starts at `frame`. It does nothing for an object without a guide. */
tulle_status tl_feed_guide(const tulle_scene *scene, size_t object, uint32_t frame,
                           tulle_error *error);

#endif
