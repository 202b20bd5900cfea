/* The world's part of a checkpoint. It holds only what the simulation decided: motion, topology and
 * attachments. The rest comes back when the same calls are made again on a world that is
 * fast-forwarding. */
#ifndef TL_WORLD_PERSIST_CHECKPOINT_H
#define TL_WORLD_PERSIST_CHECKPOINT_H

#include "base/files/sections.h"

#include <tulle/world.h>

void tl_world_set_fast_forward(tulle_world *world, bool on);
/* Changes with each edit of the world's objects or settings. */
uint64_t tl_world_revision(const tulle_world *world);
/* Lays the world out, as the next step would, and builds no kernel. */
tulle_status tl_world_pack(tulle_world *world, tulle_error *error);
/* Swaps all that two worlds hold, but `world` keeps its callbacks. */
void tl_world_exchange(tulle_world *world, tulle_world *other);

tulle_status tl_world_store(tulle_world *world, struct section_writer *writer, tulle_error *error);

/* For a world that was fast-forwarded to the checkpoint's time, in a last step that `began` at that
 * time. A failure may leave it half loaded. */
tulle_status tl_world_load(tulle_world *world, const struct sections *sections, double began,
                           tulle_error *error);

/* checkpoint_constraints.c: the parts of those two for springs, locks and soft pins. */
tulle_status tl_store_attachments(const tulle_world *world, struct section_writer *writer,
                                  tulle_error *error);
tulle_status tl_load_attachments(tulle_world *world, const struct sections *sections,
                                 tulle_error *error);

/* checkpoint_blades.c: those for the blades' strokes. */
tulle_status tl_store_blades(const tulle_world *world, struct section_writer *writer,
                             tulle_error *error);
tulle_status tl_load_blades(tulle_world *world, const struct sections *sections,
                            tulle_error *error);

/* checkpoint_welds.c: those for the welding of the world's object `index`. */
struct object;
tulle_status tl_store_weld(const struct object *cloth, size_t index, struct section_writer *writer,
                           tulle_error *error);
tulle_status tl_load_weld(tulle_world *world, struct object *cloth, size_t index,
                          const struct sections *sections, tulle_error *error);

#endif
