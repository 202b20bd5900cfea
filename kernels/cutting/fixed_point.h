/* Vectors in fixed point, for the host and the kernels. */
#ifndef TL_KERNELS_CUTTING_FIXED_POINT_H
#define TL_KERNELS_CUTTING_FIXED_POINT_H

#include "kernels/cutting/records.h"
#include "kernels/simd/lanes.h"

/* On a device the plain form becomes an LLVM intrinsic that Oclgrind lacks. */
INLINE long long_abs(long a)
{
#ifdef __OPENCL_C_VERSION__
    return (long)abs(a);
#else
    return a < 0 ? -a : a;
#endif
}

INLINE long long_clamp(long a, long low, long high)
{
    return a < low ? low : a > high ? high : a;
}

INLINE int sign_of(long a)
{
    return (a > 0) - (a < 0);
}

/* Rounded down. The estimate differs between devices, and the result does not. */
INLINE int long_sqrt(long a)
{
    long root = (long)sqrt((scalar)a);
    while (root * root > a)
        root--;
    while ((root + 1) * (root + 1) <= a)
        root++;
    return (int)root;
}

/* part / whole as a weight, clamped to between 0 and 1. */
INLINE long cut_fraction(long part, long whole)
{
    long coarse = 1 + (whole >> 40);
    return whole > 0 ? long_clamp(part, 0, whole) / coarse * CUT_WEIGHT_ONE / (whole / coarse) : 0;
}

INLINE fixed3 fixed3_add(fixed3 a, fixed3 b)
{
    return (fixed3){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE fixed3 fixed3_sub(fixed3 a, fixed3 b)
{
    return (fixed3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE long fixed3_dot(fixed3 a, fixed3 b)
{
    return (long)a.x * b.x + (long)a.y * b.y + (long)a.z * b.z;
}

/* a + b · weight / CUT_WEIGHT_ONE */
INLINE fixed3 fixed3_madd(fixed3 a, fixed3 b, long weight)
{
    return (fixed3){a.x + (int)(b.x * weight / CUT_WEIGHT_ONE),
                    a.y + (int)(b.y * weight / CUT_WEIGHT_ONE),
                    a.z + (int)(b.z * weight / CUT_WEIGHT_ONE)};
}

INLINE fixed3 cut_lerp(fixed3 a, fixed3 b, long weight)
{
    return fixed3_madd(a, fixed3_sub(b, a), weight);
}

#endif
