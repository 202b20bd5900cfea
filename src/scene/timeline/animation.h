/* Objects that a point cache animates. */
#ifndef TL_SCENE_TIMELINE_ANIMATION_H
#define TL_SCENE_TIMELINE_ANIMATION_H

#include "scene/spec.h"

/* Reads the cache that the node names, and times it in the scene's frames. */
tulle_status tl_load_cache(const struct node *node, const char **path,
                           struct point_cache *channels);

/* The channel that the node names, with `width` numbers for each of the object's vertices. Where
 * the node is absent, the one channel that can be the object's positions. */
tulle_status tl_choose_channel(const struct node *node, const struct point_cache *channels,
                               size_t width, const struct object_spec *object,
                               const struct point_cache **chosen);

/* Aligns the objects' caches in time by their files' start frames, and adds notices of what that
 * assumes. Call it once the spec has its objects and its `start_frame`. */
tulle_status tl_time_animations(const struct node *top, struct scene_spec *spec);

/* The scaled and translated pose at a time in frames. The last sample is held. */
void tl_pose_at(const struct object_spec *object, double frame, double *positions);

/* Gives the world the poses of the step that starts at `frame`. */
tulle_status tl_feed_animation(tulle_world *world, const struct object_spec *object, uint32_t frame,
                               double seconds, tulle_error *error);

#endif
