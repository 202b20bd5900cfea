/* The distance field of a smooth union of tapered capsules. */
#ifndef BENCH_LIMBS_H
#define BENCH_LIMBS_H

#include "base/vector.h"

struct limb {
    v3 from, to;
    double from_radius, to_radius;
    double blend; /* m over which it melts into the limbs before it */
};

static inline double limb_distance(const struct limb *limb, v3 point)
{
    v3 axis = v3_sub(limb->to, limb->from), offset = v3_sub(point, limb->from);
    double along = fmin(fmax(v3_dot(offset, axis) / v3_dot(axis, axis), 0), 1);
    double radius = limb->from_radius + along * (limb->to_radius - limb->from_radius);
    return v3_distance(offset, v3_scale(axis, along)) - radius;
}

static inline double smooth_minimum(double a, double b, double blend)
{
    double overlap = fmax(blend - fabs(a - b), 0);
    return fmin(a, b) - overlap * overlap / (4 * blend);
}

static inline double blend_in(double distance, const struct limb *limbs, size_t count, v3 point)
{
    for (size_t i = 0; i < count; i++)
        distance = smooth_minimum(distance, limb_distance(&limbs[i], point), limbs[i].blend);
    return distance;
}

/* A rounded |x| leaves no crease down the middle. */
static inline v3 mirrored(v3 point, double rounding)
{
    return (v3){sqrt(point.x * point.x + rounding * rounding), point.y, point.z};
}

#endif
