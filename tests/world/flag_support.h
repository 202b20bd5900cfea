/* A fixture: a world on the reference with one cloth, "flag", of 3 × 3 vertices. */
#ifndef TESTS_FLAG_SUPPORT_H
#define TESTS_FLAG_SUPPORT_H

#include "tests/world/world_support.h"

extern tulle_world *world;
extern struct sheet sheet;
extern tulle_object cloth;

void make_flag_world(void);
void destroy_flag_world(void);

#endif
