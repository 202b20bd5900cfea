/* The wrenches on the colliders that are force sensors. */
#ifndef TL_WORLD_COLLISION_SENSORS_H
#define TL_WORLD_COLLISION_SENSORS_H

#include "world/world.h"

/* Straight after the islands' step: keeps each sensor's wrench with its object. */
tulle_status tl_read_sensors(tulle_world *world, struct pool *pool, tulle_error *error);

#endif
