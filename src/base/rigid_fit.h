/* The rigid map that takes points nearest to their targets, in least squares. */
#ifndef TL_BASE_RIGID_FIT_H
#define TL_BASE_RIGID_FIT_H

#include "base/affine.h"

/* `count` is at least 1. Where the points leave the rotation open, as those on a line do, it is the
 * one nearest to that of `hint`. */
struct affine tl_rigid_fit(const v3 *from, const v3 *to, size_t count, const struct affine *hint);

#endif
