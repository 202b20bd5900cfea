/* Counts edges that pass through triangles, by brute force and with none of the solver's code. */
#ifndef TL_TESTS_SOLVER_INTERSECTION_SUPPORT_H
#define TL_TESTS_SOLVER_INTERSECTION_SUPPORT_H

#include "tests/world/world_support.h"

/* Within and between the sheets. An edge counts once for each triangle that has it as a side.
 * Coordinates are snapped to 2^-36 m, or to 2^-38 of the sheets' extent where that is coarser; the
 * rest is exact. */
int count_crossings(const struct sheet *sheets, size_t count);

/* Gives the sheet the object's present positions. */
void follow_object(tulle_world *world, tulle_object object, struct sheet *sheet);

#endif
