/* Adding an element's stiffness and forces to the linear system.
 *
 * The stiffness matrix is assembled as one 3 x 3 block for each *edge*: a pair of particles that
 * some element couples. Elastic energy is invariant under translation, so a diagonal block is minus
 * the sum of its row's other blocks, and is not assembled. Elements of one colour share no
 * particle, and so no edge. */
#ifndef TL_KERNELS_LINEAR_EDGES_H
#define TL_KERNELS_LINEAR_EDGES_H

#include "kernels/launch/work.h"
#include "kernels/linear/records.h"

typedef struct {
    vec3 row[3];
} mat3;

INLINE mat3 mat3_diagonal(real value)
{
    real zero = (real)0.0f;
    mat3 made = {{vec(value, zero, zero), vec(zero, value, zero), vec(zero, zero, value)}};
    return made;
}

/* m + a b^T */
INLINE mat3 mat3_add_outer(mat3 m, vec3 a, vec3 b)
{
    mat3 made = {
        {vec3_madd(m.row[0], b, a.x), vec3_madd(m.row[1], b, a.y), vec3_madd(m.row[2], b, a.z)}};
    return made;
}

/* m + n * by */
INLINE mat3 mat3_madd(mat3 m, mat3 n, real by)
{
    FOR_UNROLLED (k, 3)
        m.row[k] = vec3_madd(m.row[k], n.row[k], by);
    return m;
}

INLINE vec3 mat3_times(mat3 m, vec3 a)
{
    return vec(vec3_dot(m.row[0], a), vec3_dot(m.row[1], a), vec3_dot(m.row[2], a));
}

INLINE mat3 transposed_where(mask chosen, mat3 m)
{
    const vec3 *r = m.row;
    mat3 made = {{vec(r[0].x, chosen ? r[1].x : r[0].y, chosen ? r[2].x : r[0].z),
                  vec(chosen ? r[0].y : r[1].x, r[1].y, chosen ? r[2].y : r[1].z),
                  vec(chosen ? r[0].z : r[2].x, chosen ? r[1].z : r[2].y, r[2].z)}};
    return made;
}

/* An edge is named by its number from 1, negated where its particles are in the other order. 0
 * names no edge, and its block stays zero. */
INLINE lane_index edge_place(lane_int edge)
{
    /* The plain absolute value becomes an LLVM intrinsic that Oclgrind lacks. */
    return lane_index_from(edge * (edge < 0 ? (lane_int)-EDGE_ROWS : (lane_int)EDGE_ROWS));
}

INLINE void fetch_edge(const struct arrays *arrays, lane_int edge)
{
    lane_index place = edge_place(edge);
    FOR_EACH_LANE (lane)
        fetch_soon(arrays->edge_block + place.lane[lane] + 1, 1);
}

INLINE mat3 load_edge(const struct arrays *arrays, lane_int edge)
{
    lane_index place = edge_place(edge);
    mat3 block;
    FOR_UNROLLED (k, 3)
        block.row[k] = gather(arrays->edge_block + k, &place).v;
    return transposed_where(edge < 0, block);
}

/* Adds to x, y and z of some items. All are read before any is written, so a lane that repeats
 * another, as padding does, adds nothing more. */
INLINE void add_where(GLOBAL scalar4 *array, const lane_index *which, vec3 value, mask chosen)
{
    scalar4 sums[LANES];
    out_of_lanes(vec4_of(value, (real)0.0f), sums);
    FOR_EACH_LANE (lane)
        sums[lane] = madd4(array[which->lane[lane]], sums[lane], 1.0f);
    unsigned bits = bits_of(chosen);
    if (bits == (1U << LANES) - 1) {
        FOR_EACH_LANE (lane)
            array[which->lane[lane]] = sums[lane];
        return;
    }
    FOR_EACH_LANE (lane)
        if (bits >> lane & 1)
            array[which->lane[lane]] = sums[lane];
}

INLINE void add_to_block(GLOBAL scalar4 *blocks, lane_int edge, mat3 block)
{
    lane_index place = edge_place(edge);
    block = transposed_where(edge < 0, block);
    FOR_UNROLLED (k, 3)
        add_where(blocks + k, &place, block.row[k], edge != 0);
}

/* `block` is the energy's second derivative by the edge's first particle and then its second. */
INLINE void add_to_edge(const struct arrays *arrays, lane_int edge, mat3 block)
{
    add_to_block(arrays->edge_block, edge, block);
}

/* The same for a term that stays until the lagged terms are next cleared. */
INLINE void add_to_lagged_edge(const struct arrays *arrays, lane_int edge, mat3 block)
{
    add_to_block(arrays->lagged_block, edge, block);
}

/* s: a rigid constraint does not stiffen in steps that are shorter than this, since that would
 * multiply the energy of one that is under load. */
#define RIGID_STEP ((scalar)1 / 240)

/* The stiffness in N/m that stands for a rigid constraint, given its inverse effective mass. With
 * its damper, a greater one would hide the inertia from float32. */
INLINE real rigid_stiffness(const struct launch *launch, real inverse_mass)
{
    scalar dt = fmax((scalar)launch->island.dt, RIGID_STEP);
    return inverse_mass > 0.0f ? 1e5f / (inverse_mass * (dt * dt)) : (real)0.0f;
}

/* The time constant of a rigid constraint's damper, in steps. A step that turns the constraint
 * stretches it, and taking that back in one step would throw a heavy load. */
INLINE scalar rigid_damping(const struct launch *launch)
{
    return 3 * fmax(RIGID_STEP / launch->island.dt, (scalar)1);
}

/* In N. Kinematic particles take none, and may be shared within a colour. */
INLINE void add_force(const struct arrays *arrays, const lane_index *particle, real inverse_mass,
                      vec3 force)
{
    add_where(arrays->load, particle, force, inverse_mass > 0.0f);
}

#endif
