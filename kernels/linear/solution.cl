/* Hands a finished solve's result to the particles, and measures it for the host. These kernels are
 * enqueued after each batch of iterations, and pass over the components that are not done. */
#ifndef TL_KERNELS_LINEAR_SOLUTION_CL
#define TL_KERNELS_LINEAR_SOLUTION_CL

#include "kernels/linear/rows.h"

/* Copies each row's solution to its particle, and to `direction` for its neighbours to read. It
 * adds the translation that cancels the residual's net force, so that a free body keeps its
 * momentum however early its solve stops. */
KERNEL(scatter_solution)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    if (arrays->cg_state[arrays->group].is_done == 0.0f)
        return;
    scalar sums[4];
    FOR_ROLLED (k, 4)
        sums[k] = sum_of_system(arrays, launch, group, k < 3 ? SUM_FORCE + k : SUM_TRANSLATION);
    vec3 shift = vec3_scale(vec3_splat(sums[0], sums[1], sums[2]), (real)(1.0f / (sums[3] + TINY)));
    FOR_ROWS (row, group) {
        lane_index which = particles_of_rows(arrays, row);
        vec4 solution = vec4_of(vec3_madd(load_three(ROW_VALUE(row, ROW_SOLUTION)), shift,
                                          LOAD(ROW_VALUE(row, ROW_IS_FREE))),
                                (real)0.0f);
        scatter_where(arrays->solution, &which, solution, LOAD(arrays->row_particle + row) >= 0);
        store_run(arrays->direction + row, solution);
    }
}

INLINE void report_largest(GLOBAL int *largest, real square)
{
    int value = (int)(sqrt(-min_over_lanes(-real_clamp(square, 0, 1e6f))) / TURN_UNIT);
    if (value > 0)
        atomic_max(largest, value);
}

/* The *turn* is the solution's largest gradient: about the angle through which it turns an element.
 * The error of having linearised is half its square. The *reach* is its largest length, over the
 * mean distance to the row's neighbours. */
KERNEL(measure_solution)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    if (arrays->cg_state[arrays->group].is_done == 0.0f)
        return;
    real turn = (real)0.0f, reach = (real)0.0f;
    FOR_ROWS (row, group) {
        vec3 own = load_run(arrays->direction + row).v,
             place = load_run(arrays->row_position + row).v;
        real change = (real)0.0f, length = (real)0.0f, shift = (real)0.0f;
        FOR_NEIGHBOUR_SLOTS (slot, row) {
            lane_index column = lane_index_at(arrays->slot_column + slot);
            vec3 moved = vec3_sub(gather(arrays->direction, &column).v, own);
            vec3 apart = vec3_sub(gather(arrays->row_position, &column).v, place);
            change += vec3_dot(moved, moved);
            length += vec3_dot(apart, apart);
            shift += vec3_dot(apart, apart) > 0.0f ? vec3_dot(own, own) : (real)0.0f;
        }
        scalar least = 0.1f * launch->island.edge;
        length = real_min(length, LOAD(arrays->row_span + row)) + least * least;
        turn = real_max(turn, change / length);
        reach = real_max(reach, shift / length);
    }
    report_largest(&arrays->solve_status->turn, turn);
    report_largest(&arrays->solve_status->reach, reach);
}

#endif
