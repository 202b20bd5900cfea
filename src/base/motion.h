/* The rigid transforms that keys give. */
#ifndef TL_MOTION_H
#define TL_MOTION_H

#include "base/affine.h"

#include <tulle/motion.h>

/* Of a motion that has keys. */
tulle_key tl_key_at(const tulle_motion *motion, double time);
/* The identity where `motion` has no keys. */
struct affine tl_transform_at(const tulle_motion *motion, double time);

#endif
