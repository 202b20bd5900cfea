/* Gathers and scatters between memory, which is an array of scalar4s (AoS), and lanes, where each
 * component is a `real` (SoA). On a CPU, loading whole items and transposing them is several times
 * faster than the gather instructions. */
#ifndef TL_KERNELS_SIMD_GATHER_H
#define TL_KERNELS_SIMD_GATHER_H

#include "kernels/simd/vec3.h"

typedef struct {
    vec3 v;
    real w;
} vec4;

/* An index for each lane. */
typedef struct {
    unsigned lane[LANES];
} lane_index;

INLINE vec4 vec4_of(vec3 v, real w)
{
    vec4 made = {v, w};
    return made;
}

/* a + b * by, in all four parts. */
INLINE scalar4 madd4(scalar4 a, scalar4 b, scalar by)
{
#ifdef __OPENCL_C_VERSION__
    return a + b * by;
#else
    return SCALAR4(a.x + b.x * by, a.y + b.y * by, a.z + b.z * by, a.w + b.w * by);
#endif
}

INLINE scalar4 scale4(scalar4 a, scalar by)
{
    return madd4(SCALAR4(0.0f, 0.0f, 0.0f, 0.0f), a, by);
}

/* Of x, y and z. */
INLINE scalar dot3(scalar4 a, scalar4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

#if LANES == 1
INLINE vec4 into_lanes(const scalar4 *q)
{
    return vec4_of(vec(q->x, q->y, q->z), q->w);
}

INLINE void out_of_lanes(vec4 a, scalar4 *q)
{
    *q = SCALAR4(a.v.x, a.v.y, a.v.z, a.w);
}
#else
/* Clang's own shuffle gives one instruction for each line below, where the standard function and
 * swizzles give two or three. `pattern` is a macro that expands to `count` indices. */
#ifdef __clang__
#define SHUFFLE(one, other, count, pattern) __builtin_shufflevector(one, other, pattern)
#else
#define SHUFFLE(one, other, count, pattern) shuffle2(one, other, (JOIN(uint, count))(pattern))
#endif
#define FOUR_AT(n, a, b, c, d) (n) + (a), (n) + (b), (n) + (c), (n) + (d)
#define PATTERN_4(a, b, c, d) FOUR_AT(0, a, b, c, d)
#define PATTERN_8(a, b, c, d) PATTERN_4(a, b, c, d), FOUR_AT(4, a, b, c, d)
#define PATTERN_16(a, b, c, d)                                                                     \
    PATTERN_8(a, b, c, d), FOUR_AT(8, a, b, c, d), FOUR_AT(12, a, b, c, d)
#define IN_FOURS(one, other, a, b, c, d)                                                           \
    SHUFFLE(one, other, LANES, JOIN(PATTERN_, LANES)(a, b, c, d))
#define EIGHT_OF(one, other) SHUFFLE(one, other, 8, PATTERN_8(0, 1, 2, 3))

/* Transposes the 4×4 block in each group of four lanes of four reals. */
INLINE void transpose(real *r)
{
    real low01 = IN_FOURS(r[0], r[1], 0, LANES, 1, LANES + 1);
    real high01 = IN_FOURS(r[0], r[1], 2, LANES + 2, 3, LANES + 3);
    real low23 = IN_FOURS(r[2], r[3], 0, LANES, 1, LANES + 1);
    real high23 = IN_FOURS(r[2], r[3], 2, LANES + 2, 3, LANES + 3);
    r[0] = IN_FOURS(low01, low23, 0, 1, LANES, LANES + 1);
    r[1] = IN_FOURS(low01, low23, 2, 3, LANES + 2, LANES + 3);
    r[2] = IN_FOURS(high01, high23, 0, 1, LANES, LANES + 1);
    r[3] = IN_FOURS(high01, high23, 2, 3, LANES + 2, LANES + 3);
}

INLINE vec4 into_lanes(const scalar4 *q)
{
    real r[4];
    FOR_UNROLLED (k, 4) {
#if LANES == 4
        r[k] = q[k];
#elif LANES == 8
        r[k] = EIGHT_OF(q[k], q[k + 4]);
#else
        r[k] = SHUFFLE(EIGHT_OF(q[k], q[k + 4]), EIGHT_OF(q[k + 8], q[k + 12]), 16,
                       PATTERN_16(0, 1, 2, 3));
#endif
    }
    transpose(r);
    return vec4_of(vec(r[0], r[1], r[2]), r[3]);
}

INLINE void out_of_lanes(vec4 a, scalar4 *q)
{
    real r[4] = {a.v.x, a.v.y, a.v.z, a.w};
    transpose(r);
    FOR_UNROLLED (k, 4) {
        q[k] = r[k].s0123;
#if LANES >= 8
        q[k + 4] = r[k].s4567;
#endif
#if LANES == 16
        q[k + 8] = r[k].s89ab;
        q[k + 12] = r[k].scdef;
#endif
    }
}
#endif

INLINE lane_index lane_index_at(GLOBAL const int *indices)
{
    lane_index made;
    FOR_EACH_LANE (lane)
        made.lane[lane] = (unsigned)indices[lane];
    return made;
}

INLINE lane_index lane_index_from(lane_int indices)
{
    int each[LANES];
    STORE(each, indices);
    lane_index made;
    FOR_EACH_LANE (lane)
        made.lane[lane] = (unsigned)each[lane];
    return made;
}

INLINE lane_int gather_ints(GLOBAL const int *array, const lane_index *which, int stride)
{
    int each[LANES];
    FOR_EACH_LANE (lane)
        each[lane] = array[(size_t)which->lane[lane] * stride];
    return LOAD(each);
}

INLINE real gather_reals(GLOBAL const scalar *array, const lane_index *which)
{
    scalar each[LANES];
    FOR_EACH_LANE (lane)
        each[lane] = array[which->lane[lane]];
    return LOAD(each);
}

INLINE void scatter_reals(GLOBAL scalar *array, const lane_index *which, real value)
{
    scalar each[LANES];
    STORE(each, value);
    FOR_EACH_LANE (lane)
        array[which->lane[lane]] = each[lane];
}

INLINE vec4 gather(GLOBAL const scalar4 *array, const lane_index *which)
{
    scalar4 q[LANES];
    FOR_EACH_LANE (lane)
        q[lane] = array[which->lane[lane]];
    return into_lanes(q);
}

INLINE void scatter(GLOBAL scalar4 *array, const lane_index *which, vec4 value)
{
    scalar4 q[LANES];
    out_of_lanes(value, q);
    FOR_EACH_LANE (lane)
        array[which->lane[lane]] = q[lane];
}

INLINE void scatter_where(GLOBAL scalar4 *array, const lane_index *which, vec4 value, mask chosen)
{
    unsigned bits = bits_of(chosen);
    if (bits == (1U << LANES) - 1) {
        scatter(array, which, value);
        return;
    }
    scalar4 q[LANES];
    out_of_lanes(value, q);
    FOR_EACH_BIT (lane, bits)
        array[which->lane[lane]] = q[lane];
}

/* Loads LANES consecutive items, one for each lane. */
INLINE vec4 load_run(GLOBAL const scalar4 *first)
{
    scalar4 q[LANES];
    FOR_EACH_LANE (lane)
        q[lane] = first[lane];
    return into_lanes(q);
}

INLINE void store_run(GLOBAL scalar4 *first, vec4 value)
{
    scalar4 q[LANES];
    out_of_lanes(value, q);
    FOR_EACH_LANE (lane)
        first[lane] = q[lane];
}

/* One row of an affine map, applied to a point. */
INLINE real row_times(scalar4 row, vec3 point)
{
    return row.x * point.x + row.y * point.y + row.z * point.z + row.w;
}

#endif
