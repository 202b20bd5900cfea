/* Builds the rows of the matrix A from the assembled edges.
 *
 * A is kept in difference form: (A p)_i = S_i p_i + sum_j A_ij (p_j - p_i). The row sum S_i holds
 * the inertia and the blocks to kinematic particles. So no stiffness can round the inertia away. */
#ifndef TL_KERNELS_LINEAR_MATRIX_CL
#define TL_KERNELS_LINEAR_MATRIX_CL

#include "kernels/linear/rows.h"

/* A step's edges start from the lagged terms, or from 0 where those are to be assembled anew. */
KERNEL(start_edges)
{
    FOR_EACH (i, launch->linear.edge_count * EDGE_ROWS) {
        if (!launch->linear.keeps_lagged)
            arrays->lagged_block[i] = SCALAR4(0.0f, 0.0f, 0.0f, 0.0f);
        arrays->edge_block[i] = arrays->lagged_block[i];
    }
}

KERNEL(add_lagged_edges)
{
    FOR_EACH (i, launch->linear.edge_count * EDGE_ROWS)
        arrays->edge_block[i] = madd4(arrays->edge_block[i], arrays->lagged_block[i], 1.0f);
}

/* Copies the particles' positions and inertias to their rows. */
KERNEL(gather_rows)
{
    FOR_EACH_BATCH (row, launch->linear.row_count) {
        lane_index which = particles_of_rows(arrays, row);
        vec4 position = gather(arrays->position, &which);
        mask is_free = (LOAD(arrays->row_particle + row) >= 0) & (position.w > 0.0f);
        real inertia = is_free ? gather(arrays->load, &which).w : (real)0.0f;
        store_run(arrays->row_position + row, vec4_of(position.v, inertia));
        STORE(ROW_VALUE(row, ROW_IS_FREE), is_free ? (real)1.0f : (real)0.0f);
    }
}

INLINE void build_row(const struct arrays *arrays, const struct launch *launch, int row)
{
    real is_free = LOAD(ROW_VALUE(row, ROW_IS_FREE));
    mat3 ground = load_edge(arrays, LOAD(arrays->slot_edge + first_slot(arrays, row)));
    mat3 sum = mat3_madd(mat3_diagonal(load_run(arrays->row_position + row).w), ground, -is_free);
    mat3 diagonal = sum;
    FOR_NEIGHBOUR_SLOTS (slot, row) {
        fetch_slot(arrays, slot);
        mat3 block = load_edge(arrays, LOAD(arrays->slot_edge + slot));
        lane_index column = lane_index_at(arrays->slot_column + slot);
        mask couples = gather(arrays->row_position, &column).w * is_free > 0.0f;
        diagonal = mat3_madd(diagonal, block, -is_free);
        if (bits_of(!couples)) {
            sum = mat3_madd(sum, block, couples ? (real)0.0f : -is_free);
            block = mat3_madd(mat3_diagonal((real)0.0f), block, couples ? (real)1.0f : (real)0.0f);
        }
        store_slot(arrays, slot, block);
    }
    store_slot(arrays, first_slot(arrays, row), sum);
    store_run(row_plane(arrays, launch, PLANE_DIAGONAL) + row,
              vec4_of(vec(diagonal.row[0].x, diagonal.row[1].y, diagonal.row[2].z), (real)0.0f));
    store_run(row_plane(arrays, launch, PLANE_DIAGONAL + 1) + row,
              vec4_of(vec(diagonal.row[2].y, diagonal.row[2].x, diagonal.row[1].x), (real)0.0f));
}

KERNEL(build_rows)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    FOR_ROWS (row, group)
        build_row(arrays, launch, row);
}

#endif
