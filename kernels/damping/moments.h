/* The moments of a piece's mass and momentum, and the spin that they give it as a rigid body. */
#ifndef TL_KERNELS_DAMPING_MOMENTS_H
#define TL_KERNELS_DAMPING_MOMENTS_H

#include "kernels/damping/records.h"
#include "kernels/launch/work.h"

/* The least pivot of an inertia tensor whose trace is 1. A straight rope has no moment about its
 * axis. */
#define LEAST_MOMENT 1e-5f

#define NEXT_AXIS(k) (((k) + 1) % 3)
#define LAST_AXIS(k) (((k) + 2) % 3)

/* Component k of the cross product. */
INLINE scalar cross_component(const scalar *a, const scalar *b, int k)
{
    return a[NEXT_AXIS(k)] * b[LAST_AXIS(k)] - a[LAST_AXIS(k)] * b[NEXT_AXIS(k)];
}

INLINE void add_to_moments(struct moments *sum, scalar m, const scalar *r, const scalar *v)
{
    sum->mass += m;
    FOR_UNROLLED (k, 3) {
        sum->first[k] += m * r[k];
        sum->squares[k] += m * r[k] * r[k];
        sum->products[k] += m * r[NEXT_AXIS(k)] * r[LAST_AXIS(k)];
        sum->momentum[k] += m * v[k];
        sum->angular_momentum[k] += m * cross_component(r, v, k);
    }
}

/* A piece's moments for each unit of its mass. */
INLINE struct moments mean_moments(GLOBAL const struct moments *strips, int count)
{
    struct moments mean = {0};
    for (int s = 0; s < count; s++)
        mean.mass += strips[s].mass;
    scalar scale = mean.mass > 0.0f ? 1.0f / mean.mass : 0.0f;
    for (int s = 0; s < count; s++) {
        FOR_UNROLLED (k, 3) {
            mean.first[k] += scale * strips[s].first[k];
            mean.squares[k] += scale * strips[s].squares[k];
            mean.products[k] += scale * strips[s].products[k];
            mean.momentum[k] += scale * strips[s].momentum[k];
            mean.angular_momentum[k] += scale * strips[s].angular_momentum[k];
        }
    }
    return mean;
}

/* Component k, about the centre of mass. */
INLINE scalar central_angular_momentum(const struct moments *mean, int k)
{
    return mean->angular_momentum[k] - cross_component(mean->first, mean->momentum, k);
}

/* Moves the moments to the centre of mass, and solves I ω = L by an LDLᵀ factorisation. */
INLINE void find_spin(const struct moments *mean, scalar *spin)
{
    scalar variance[3], diagonal[3], off[3], b[3];
    FOR_UNROLLED (k, 3)
        variance[k] = mean->squares[k] - mean->first[k] * mean->first[k];
    scalar trace = 2.0f * (variance[0] + variance[1] + variance[2]);
    scalar scale = trace > TINY ? 1.0f / trace : 0.0f;
    FOR_UNROLLED (k, 3) {
        diagonal[k] = scale * (variance[NEXT_AXIS(k)] + variance[LAST_AXIS(k)]);
        /* The entry whose row and column are not k. */
        off[k] =
            scale * (mean->first[NEXT_AXIS(k)] * mean->first[LAST_AXIS(k)] - mean->products[k]);
        b[k] = scale * central_angular_momentum(mean, k);
    }
    scalar d0 = fmax(diagonal[0], (scalar)LEAST_MOMENT), l10 = off[2] / d0, l20 = off[1] / d0;
    scalar d1 = fmax(diagonal[1] - l10 * off[2], (scalar)LEAST_MOMENT);
    scalar l21 = (off[0] - l20 * off[2]) / d1;
    scalar d2 = fmax(diagonal[2] - l20 * off[1] - l21 * l21 * d1, (scalar)LEAST_MOMENT);
    b[1] -= l10 * b[0];
    spin[2] = (b[2] - l20 * b[0] - l21 * b[1]) / d2;
    spin[1] = b[1] / d1 - l21 * spin[2];
    spin[0] = b[0] / d0 - l10 * spin[1] - l20 * spin[2];
}

#endif
