/* A scene tags each constraint that it makes, so that it can remove it later. A tag is part of a
 * saved state, whereas a handle that the scene kept would not be. */
#ifndef TL_WORLD_CONSTRAINTS_TAGS_H
#define TL_WORLD_CONSTRAINTS_TAGS_H

#include <tulle/constraint.h>

/* A scene's tags count from 1, and those of garments' fasteners from here. */
enum { FIRST_FASTENER_TAG = 1 << 30 };

struct constraint;
struct model_constraint;

/* NULL where there is none. */
const struct model_constraint *tl_find_tagged(const tulle_world *world, size_t tag);
/* Adds the constraint, or gives its attachments to the one that has its tag. Where they are the
 * same, the world is not revised. */
tulle_status tl_set_tagged(tulle_world *world, const struct constraint *constraint,
                           tulle_error *error);

/* Tags the constraint that was added last. `tag` is not 0. */
void tl_tag_last_constraint(tulle_world *world, size_t tag);
void tl_remove_tagged(tulle_world *world, size_t tag);

#endif
