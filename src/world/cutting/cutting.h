/* Changes of a body's topology. A call that takes an object and no world may fail half way, so make
 * it within an edit: see tl_edit_begin. */
#ifndef TL_WORLD_CUTTING_CUTTING_H
#define TL_WORLD_CUTTING_CUTTING_H

#include "solver/cutting/cut.h"
#include "world/cutting/material_point.h"
#include "world/world.h"

/* inherit.c */

/* Appends vertices, and interpolates all per-vertex data from their parents. A parent may be an
 * earlier one of the new vertices. */
tulle_status tl_body_add_vertices(struct object *body, const struct vertex_parents *vertex_parents,
                                  size_t added, tulle_error *error);
/* Remaps per-element attribute lists to `count` new elements, each of which takes its parent's
 * value. */
tulle_status tl_body_inherit_lists(struct object *body, const uint32_t *parents, size_t count,
                                   tulle_error *error);
/* A new shared block that holds, for each of `layers` lists, the `size` bytes of each new element's
 * parent. NULL where memory ran out. */
void *tl_gather(const void *block, size_t old_count, const uint32_t *parents, size_t count,
                size_t layers, size_t size);

/* follow.c */

/* Carries the world's constraints, ties and exclusions from a body as it was to the body as it will
 * be. The two have their first `common` vertices in common. It changes nothing if it fails, and
 * undoing an edit does not undo it, so it must be the edit's last call that can fail. */
tulle_status tl_follow_topology(tulle_world *world, const struct object *before,
                                const struct object *after, size_t common, tulle_error *error);

/* follow_attachments.c */

tulle_status tl_follow_attachments(tulle_world *world, tulle_object body,
                                   struct topology_change *change, struct constraint *constraint,
                                   tulle_error *error);

/* replace_tetrahedra.c */

/* Gives a solid the cut's tetrahedra, once it has the cut's vertices. */
tulle_status tl_replace_tetrahedra(struct object *solid, const struct cut *cut, tulle_error *error);

/* cut.c */

/* Applies a cut as one edit: where it fails, nothing has changed. */
tulle_status tl_body_apply_cut(tulle_world *world, struct object *body, const struct cut *cut,
                               tulle_error *error);
/* Tears the bodies that are past their limits. */
tulle_status tl_world_tear(tulle_world *world, double seconds, tulle_error *error);

#endif
