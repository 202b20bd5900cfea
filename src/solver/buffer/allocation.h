/* The arrays' memory on the device. */
#ifndef TL_SOLVER_BUFFER_ALLOCATION_H
#define TL_SOLVER_BUFFER_ALLOCATION_H

#include "solver/core.h"

/* Items that kernels may use. Any pair may enter the contact cache, so that has room for all. */
static inline size_t tl_array_room(const struct solver *solver, enum array_id array)
{
    enum array_domain domain = tl_arrays[array].domain;
    return solver->extents[domain == DOMAIN_CACHED_CONTACTS ? DOMAIN_PAIRS : domain];
}

/* The same, also for the arrays that the cutter reserves as it goes. */
static inline size_t tl_array_in_use(const struct solver *solver, enum array_id array)
{
    return tl_arrays[array].domain == DOMAIN_CUT ? solver->cut_items[array]
                                                 : tl_array_room(solver, array);
}

/* Gives every array its room. A scene that the device cannot hold is refused here with its size,
 * since drivers put off allocating and would fail only later, with no figures. */
tulle_status tl_reserve_arrays(struct solver *solver, tulle_error *error);

/* Kernels leave sums and lists at 0 for the next launch, but not if the frame stops half way. The
 * first call notes that this has happened, and the second clears those arrays. */
void tl_note_dirty(struct solver *solver);
tulle_status tl_clear_dirty(struct solver *solver, tulle_error *error);

#endif
