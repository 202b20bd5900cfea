/* Factors the multilevel preconditioner of the matrix A, which matrix.cl describes.
 *
 * The preconditioner is additive: M^-1 = D^-1 + sum over aggregates and nodes of P (P^T A P)^-1
 * P^T, where D is A's block diagonal and P's twelve columns are the affine motions of that set of
 * rows. It is multilevel diagonal scaling (Zhang 1992, "Multilevel Schwarz methods") over
 * unsmoothed aggregates. The affine motions hold the rigid ones, which cost a stiff shell or a
 * slender solid no energy, and which block Jacobi alone is slowest to find. */
#ifndef TL_KERNELS_LINEAR_PRECONDITIONER_CL
#define TL_KERNELS_LINEAR_PRECONDITIONER_CL

#include "kernels/linear/cholesky.h"
#include "kernels/linear/terms.h"

/* Added to the diagonal of a linear basis function, as a share of the three's sum. A coordinate
 * that is only rounding, as across a flat sheet, then drops out. */
#define FLATNESS 1e-6f

/* The sum of a row's blocks, each times coordinate b of the vector to its column's particle. */
INLINE GLOBAL scalar *row_moment(const struct arrays *arrays, int row, int b)
{
    return arrays->row_moments + BLOCK_INDEX(row, MATRIX_FIELDS * b, 3 * MATRIX_FIELDS);
}

INLINE void add_moments(mat3 *moments, mat3 block, vec3 apart)
{
    moments[0] = mat3_madd(moments[0], block, apart.x);
    moments[1] = mat3_madd(moments[1], block, apart.y);
    moments[2] = mat3_madd(moments[2], block, apart.z);
}

INLINE mat3 load_symmetric(const struct arrays *arrays, const struct launch *launch, int plane,
                           int row)
{
    vec3 on = load_run(row_plane(arrays, launch, plane) + row).v,
         off = load_run(row_plane(arrays, launch, plane + 1) + row).v;
    mat3 made = {{vec(on.x, off.z, off.y), vec(off.z, on.y, off.x), vec(off.y, off.x, on.z)}};
    return made;
}

/* Finds a row's moments, and factors its diagonal block. */
INLINE void factor_row(const struct arrays *arrays, const struct launch *launch, int row,
                       scalar4 origin)
{
    vec4 own = load_run(arrays->row_position + row);
    mat3 zero = mat3_diagonal((real)0.0f), moments[3] = {zero, zero, zero};
    fetch_slot(arrays, first_slot(arrays, row));
    FETCH_BLOCK(arrays->row_moments, row, 3 * MATRIX_FIELDS, 1);
    FOR_NEIGHBOUR_SLOTS (slot, row) {
        fetch_slot(arrays, slot);
        lane_index column = lane_index_at(arrays->slot_column + slot);
        add_moments(moments, load_slot(arrays, slot),
                    vec3_sub(gather(arrays->row_position, &column).v, own.v));
    }
    FOR_UNROLLED (b, 3)
        store_mat3(row_moment(arrays, row, b), moments[b]);
    store_three(ROW_VALUE(row, ROW_OFFSET),
                vec3_sub(own.v, vec3_splat(origin.x, origin.y, origin.z)));
    mat3 diagonal = load_symmetric(arrays, launch, PLANE_DIAGONAL, row);
    store_three(ROW_VALUE(row, ROW_FACTOR),
                vec(diagonal.row[0].x, diagonal.row[1].x, diagonal.row[1].y));
    store_three(ROW_VALUE(row, ROW_FACTOR + 3), diagonal.row[2]);
    cholesky_factor(ROW_VALUE(row, ROW_FACTOR), 3, true);
}

/* Each aggregate's share of P^T A P for its own set at one level. */
INLINE void sum_galerkin(const struct arrays *arrays, const struct launch *launch, int level,
                         int aggregate)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    vec3 origin = aggregate_origin(arrays, group, aggregate);
    if (level > 0) {
        scalar4 shift = between_origins(arrays, group->node[1], group->node[level]);
        origin = vec3_splat(shift.x, shift.y, shift.z);
    }
    GLOBAL scalar *matrix = galerkin_at(arrays, launch, level, arrays->group) + aggregate;
    FOR_ROLLED (k, FACTOR_FIELDS)
        STORE(matrix + (size_t)k * BLOCK, (real)0.0f);
    FOR_MEMBERS (row, group, aggregate) {
        vec3 offset = vec3_sub(load_three(ROW_VALUE(row, ROW_OFFSET)), origin);
        real basis[4] = {(real)1.0f, offset.x, offset.y, offset.z};
        /* The row of A P is its product with all of space's affine motions, less that with the
         * columns outside the set. */
        mat3 sum = load_slot(arrays, first_slot(arrays, row)), moments[3];
        FOR_UNROLLED (b, 3)
            moments[b] = load_mat3(row_moment(arrays, row, b));
        if (launch->linear.has_terms) {
            sum = mat3_madd(sum, load_symmetric(arrays, launch, PLANE_HELD, row), (real)1.0f);
            real reach = load_run(row_plane(arrays, launch, PLANE_JOINED) + row).w;
            sum = mat3_madd(sum, load_symmetric(arrays, launch, PLANE_JOINED, row),
                            reach > (scalar)level ? (real)1.0f : (real)0.0f);
        }
        vec3 position = load_run(arrays->row_position + row).v;
        FOR_NEIGHBOUR_SLOTS (slot, row) {
            mask outside = LOAD(arrays->slot_level + slot) > level;
            if (!bits_of(outside))
                break;
            lane_index column = lane_index_at(arrays->slot_column + slot);
            real sign = outside ? (real)-1.0f : (real)0.0f;
            mat3 block = load_slot(arrays, slot);
            sum = mat3_madd(sum, block, sign);
            add_moments(
                moments, block,
                vec3_scale(vec3_sub(gather(arrays->row_position, &column).v, position), sign));
        }
        FOR_UNROLLED (b, 4) {
            mat3 product = b == 0 ? sum : mat3_madd(moments[b - (b > 0)], sum, basis[b]);
            FOR_UNROLLED (i, AFFINE_UNKNOWNS) {
                real parts[3] = {product.row[i % 3].x, product.row[i % 3].y, product.row[i % 3].z};
                FOR_UNROLLED (d, 3) {
                    GLOBAL scalar *entry = TRIANGLE_ENTRY(matrix, i, 3 * b + d);
                    if (3 * b + d <= i)
                        STORE(entry, LOAD(entry) + basis[i / 3] * parts[d]);
                }
            }
        }
    }
}

INLINE void factor_affine(GLOBAL scalar *matrix)
{
    real sum = (real)0.0f;
    FOR_ROLLED (k, AFFINE_UNKNOWNS - 3)
        sum += LOAD(TRIANGLE_ENTRY(matrix, 3 + k, 3 + k));
    FOR_ROLLED (k, AFFINE_UNKNOWNS - 3) {
        GLOBAL scalar *entry = TRIANGLE_ENTRY(matrix, 3 + k, 3 + k);
        STORE(entry, LOAD(entry) + (FLATNESS / 3) * sum);
    }
    cholesky_factor(matrix, AFFINE_UNKNOWNS, false);
}

INLINE scalar coupling_of(const struct arrays *arrays, const struct launch *launch, int group)
{
    return launch->linear.has_terms && arrays->is_coupled[arrays->row_group[group].first_group]
               ? 1.0f
               : 0.0f;
}

/* What the iteration needs to know of a group. */
INLINE void describe_group(const struct arrays *arrays, const struct launch *launch,
                           GLOBAL const struct row_group *group)
{
    FOR_ROWS (row, group)
        STORE(ROW_VALUE(row, ROW_TERM), load_run(arrays->row_position + row).w);
    scalar inertia = sum_of_rows(arrays, group);
    FOR_ROWS (row, group) {
        mat3 sum = load_slot(arrays, first_slot(arrays, row));
        real own = LOAD(ROW_VALUE(row, ROW_TERM));
        real held = (sum.row[0].x - own) + (sum.row[1].y - own) + (sum.row[2].z - own);
        if (launch->linear.has_terms)
            held += vec3_dot(load_run(row_plane(arrays, launch, PLANE_HELD) + row).v,
                             vec3_splat(1, 1, 1));
        STORE(ROW_VALUE(row, ROW_TERM), held);
    }
    scalar held = sum_of_rows(arrays, group);
    FOR_GROUP (i, group->members * BLOCK) {
        int row = group->first_block * BLOCK + i;
        index4 range = launch->linear.has_terms ? arrays->row_entries[row] : INDEX4(0, 0, 0, 0);
        *ROW_VALUE(row, ROW_TERM) = (scalar)(END_ENTRY(range) - FIRST_ENTRY(range));
    }
    scalar entries = sum_of_rows(arrays, group);
    if (LOCAL_ID == 0) {
        partial_sums(arrays, launch, SUM_INERTIA)[arrays->group] = inertia;
        partial_sums(arrays, launch, SUM_TRANSLATION)[arrays->group] = inertia + fabs(held);
        partial_sums(arrays, launch, SUM_IS_COUPLED)[arrays->group] =
            coupling_of(arrays, launch, arrays->group);
        arrays->cg_state[arrays->group].entries = entries;
        partial_sums(arrays, launch, SUM_ENTRIES)[arrays->group] = entries;
        arrays->cg_state[arrays->group].is_done = 0.0f;
    }
}

KERNEL(factor_groups)
{
    GLOBAL const struct row_group *group = arrays->row_group + arrays->group;
    FOR_ROWS (row, group)
        factor_row(arrays, launch, row, origin_of(arrays, group->node[1]));
    describe_group(arrays, launch, group);
    FOR_GROUP_BATCH (job, group->levels * BLOCK)
        sum_galerkin(arrays, launch, job / BLOCK, job % BLOCK);
    GROUP_BARRIER();
    FOR_GROUP_BATCH (aggregate, BLOCK)
        factor_affine(galerkin_at(arrays, launch, 0, arrays->group) + aggregate);
    /* The group's share of each ancestor's matrix is left in the first lane. */
    FOR_GROUP (job, (group->levels - 1) * FACTOR_FIELDS) {
        GLOBAL scalar *entry = galerkin_at(arrays, launch, 1 + job / FACTOR_FIELDS, arrays->group) +
                               (size_t)(job % FACTOR_FIELDS) * BLOCK;
        scalar sum = 0.0f;
        FOR_UNROLLED (k, BLOCK)
            sum += entry[k];
        entry[0] = sum;
    }
}

/* A work-group for each block of nodes. */
KERNEL(factor_nodes)
{
    GLOBAL scalar *matrices = galerkin_at(arrays, launch, launch->linear.levels, arrays->group);
    FOR_GROUP (job, FACTOR_FIELDS * BLOCK) {
        struct tree_node node = arrays->tree_node[arrays->group * BLOCK + job % BLOCK];
        scalar sum = 0.0f;
        for (int g = node.first_group; g < node.first_group + node.group_count; g++)
            sum += galerkin_at(arrays, launch, node.level, g)[job - job % BLOCK];
        matrices[job] = sum;
    }
    FOR_GROUP (i, BLOCK) {
        int index = arrays->group * BLOCK + i;
        partial_sums(arrays, launch, SUM_NODE_IS_COUPLED)[index] =
            coupling_of(arrays, launch, arrays->tree_node[index].first_group);
    }
    GROUP_BARRIER();
    FOR_GROUP_BATCH (lane, BLOCK)
        factor_affine(matrices + lane);
}

#endif
