/* Affine transforms, and the rigid ones that keys give. */
#ifndef TL_TRANSFORM_H
#define TL_TRANSFORM_H

#include "base/vector.h"

#include <tulle/motion.h>

struct transform {
    v3 rows[3]; /* of the linear part */
    v3 shift;
};

/* Of a motion that has keys. */
tulle_key tl_key_at(const tulle_motion *motion, double time);
extern const struct transform tl_transform_identity;

/* The identity where `motion` has no keys. */
struct transform tl_transform_at(const tulle_motion *motion, double time);
/* `first`, and then `second`. */
struct transform tl_transform_then(const struct transform *first, const struct transform *second);
v3 tl_transform_point(const struct transform *transform, v3 point);
v3 tl_transform_direction(const struct transform *transform, v3 direction);
/* Only for a rigid one. */
v3 tl_transform_undo(const struct transform *transform, v3 point);
/* False where it is flat, and has no inverse. */
bool tl_transform_invert(const struct transform *transform, struct transform *inverse);
/* Each number, `weight` of the way. */
struct transform tl_transform_mix(const struct transform *from, const struct transform *to,
                                  double weight);

/* As three rows of four numbers. */
struct transform tl_transform_read(const double *matrix);
void tl_transform_write(const struct transform *transform, double *matrix);

#endif
