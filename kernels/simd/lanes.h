/* SIMD types that let one source be both C and OpenCL C.
 *
 * A `real` holds one number for each of LANES elements: a double on the reference, a float on a
 * GPU, and a vector of floats on a CPU device. A `lane_int` holds an int for each. A `scalar` is
 * one number of the same precision, and a `scalar4` or an `index4` is one item of an array in
 * memory. Comparing reals gives a `mask`. Combine masks with & | and !, and select with ?:, never
 * with `if`. */
#ifndef TL_KERNELS_SIMD_LANES_H
#define TL_KERNELS_SIMD_LANES_H

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

#ifdef __OPENCL_C_VERSION__
#define GLOBAL __global
#define LOCAL __local
/* A program that defines RARELY_RUN leaves inlining to a CPU's compiler, which halves its time. */
#if defined(RARELY_RUN) && LANES > 1
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
/* For large functions that rarely run. Inlining them would double the time to compile. */
#if LANES > 1
#define OUTLINE static __attribute__((noinline))
#else
#define OUTLINE INLINE
#endif
typedef float scalar;
typedef float4 scalar4;
typedef int4 index4;
#define SCALAR4(x, y, z, w) ((scalar4)(x, y, z, w))
#define INDEX4(x, y, z, w) ((index4)(x, y, z, w))
#else
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#define LANES 1
#define GLOBAL
#define LOCAL
#define INLINE static inline
#define UNROLL
#define ROLLED
#define OUTLINE static inline
typedef double scalar;
typedef struct {
    scalar x, y, z, w;
} scalar4;
typedef struct {
    int x, y, z, w;
} index4;
#define SCALAR4(x, y, z, w) ((scalar4){x, y, z, w})
#define INDEX4(x, y, z, w) ((index4){x, y, z, w})
#endif

#if LANES == 1
typedef scalar real;
typedef int lane_int;
#define LOAD(pointer) (*(pointer))
#define STORE(pointer, value) (*(pointer) = (value))
#define LANE_NUMBERS 0
#define TO_INT(a) ((lane_int)(a))
#define AS_LANES(type, a) JOIN(as_, type)(a)
#define TO_REAL(a) ((real)(a))
#else
typedef JOIN(float, LANES) real;
typedef JOIN(int, LANES) lane_int;
#define LOAD(pointer) JOIN(vload, LANES)(0, pointer)
#define STORE(pointer, value) JOIN(vstore, LANES)(value, 0, pointer)
#define TO_INT(a) JOIN(convert_int, LANES)(a)
#define AS_LANES(type, a) JOIN(JOIN(as_, type), LANES)(a)
#define TO_REAL(a) JOIN(convert_float, LANES)(a)
#define NUMBERS_4 (int4)(0, 1, 2, 3)
#define NUMBERS_8 (int8)(NUMBERS_4, NUMBERS_4 + 4)
#define NUMBERS_16 (int16)(NUMBERS_8, NUMBERS_8 + 8)
#define LANE_NUMBERS JOIN(NUMBERS_, LANES)
#endif
typedef lane_int mask;

#define TINY 1e-30f
#define HUGE_LENGTH 1e30f

/* A mask as an integer, with bit i for lane i (movemask). It is 0 if no lane is set. */
INLINE unsigned bits_of(mask set)
{
#if LANES == 1
    return set != 0;
#elif LANES == 16 && defined(__AVX512DQ__)
    return (ushort)__builtin_ia32_cvtd2mask512(set);
#elif LANES == 8 && defined(__AVX__)
    return __builtin_ia32_movmskps256(as_float8(set));
#elif LANES == 16 && defined(__AVX__)
    return __builtin_ia32_movmskps256(as_float8(set.lo)) |
           __builtin_ia32_movmskps256(as_float8(set.hi)) << 8;
#else
    lane_int bits = set & ((lane_int)1 << LANE_NUMBERS);
#if LANES == 16
    int4 folded = bits.s0123 | bits.s4567 | bits.s89ab | bits.scdef;
#elif LANES == 8
    int4 folded = bits.lo | bits.hi;
#else
    int4 folded = bits;
#endif
    return folded.x | folded.y | folded.z | folded.w;
#endif
}

#ifdef __OPENCL_C_VERSION__
#define LOWEST_BIT(bits) (31 - (int)clz((bits) & -(bits)))
#else
#define LOWEST_BIT(bits) __builtin_ctz(bits)
#endif
#if LANES == 1
#define LOWEST_LANE(bits) 0
#define COUNT_BITS(bits) ((int)(bits))
#else
#define LOWEST_LANE(bits) LOWEST_BIT(bits)
#define COUNT_BITS(bits) ((int)popcount(bits))
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name being declared */
#define FOR_UNROLLED(i, count) UNROLL for (int i = 0; i < (count); i++)
#define FOR_ROLLED(i, count) ROLLED for (int i = 0; i < (count); i++)
#define FOR_EACH_LANE(lane) FOR_UNROLLED (lane, LANES)
#define FOR_SET(i, bits, lowest)                                                                   \
    for (unsigned i##s_ = (bits), i; i##s_ && (((i) = lowest(i##s_)), true); i##s_ &= i##s_ - 1)
/* Over the lanes of a mask's bits, and over the members of any set of up to 32. */
#define FOR_EACH_BIT(lane, bits) FOR_SET(lane, bits, LOWEST_LANE)
#define FOR_EACH_MEMBER(i, set) FOR_SET(i, set, LOWEST_BIT)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Asks a CPU's cache for some bytes, which need not exist. Its own prefetcher is misled where the
 * lanes read half of each line of a block, and then the other half. */
INLINE void fetch_soon(GLOBAL const void *first, int bytes)
{
#if LANES > 1 && (defined(__x86_64__) || defined(__aarch64__))
    FOR_UNROLLED (line, (bytes + 63) / 64)
        __builtin_prefetch((const char *)((size_t)first + 64 * line));
#else
    (void)first;
    (void)bytes;
#endif
}

/* The mask of lanes 0 to count - 1. */
INLINE mask first_lanes(int count)
{
    return LANE_NUMBERS < (lane_int)count;
}

/* Broadcasts a bool to a mask. */
INLINE mask in_all_lanes(bool truth)
{
    return first_lanes(truth ? LANES : 0);
}

INLINE real real_min(real a, real b)
{
    return a < b ? a : b;
}

INLINE real real_max(real a, real b)
{
    return a > b ? a : b;
}

INLINE real real_abs(real a)
{
    return real_max(a, -a);
}

INLINE real real_clamp(real a, scalar low, scalar high)
{
    return real_min(real_max(a, (real)low), (real)high);
}

/* The minimum over the lanes. */
INLINE scalar min_over_lanes(real a)
{
#if LANES == 1
    return a;
#else
#if LANES == 16
    float8 eight = a.lo < a.hi ? a.lo : a.hi;
#elif LANES == 8
    float8 eight = a;
#else
    float8 eight = (float8)(a, a);
#endif
    float4 four = eight.lo < eight.hi ? eight.lo : eight.hi;
    float2 two = four.lo < four.hi ? four.lo : four.hi;
    return two.x < two.y ? two.x : two.y;
#endif
}

/* 1 / sqrt(a), and finite at 0. */
INLINE real real_rsqrt(real a)
{
    a += TINY;
#if LANES == 16 && defined(__AVX512F__)
    /* The estimate and one Newton step take a quarter of the time of a root and a division. */
    real guess = __builtin_ia32_rsqrt14ps512_mask(a, a, (ushort)-1);
    return guess + 0.5f * guess * (1.0f - a * guess * guess);
#elif LANES == 1 && defined(__OPENCL_C_VERSION__)
    return rsqrt(a);
#else
    return 1.0f / sqrt(a);
#endif
}

#endif
