/* Box tests between the primitives of two clusters, for the mid phase and the search for
 * intersections.
 *
 * A leaf is a cluster loaded into local memory, with a swept box for each vertex, triangle and
 * edge. The boxes are computed on loading, since stored ones would cost as much to read back.
 *
 * They are quantised on a grid over the smaller cluster of the pair, which rounds outward. A corner
 * takes one int, with nine bits and a guard bit for each axis. Subtracting a low corner from a high
 * one then compares all three axes: a guard stays set where its axis does not part them. The top
 * two bits are a fourth axis, which parts two boxes if neither has a new bound. */
#ifndef TL_KERNELS_COLLISION_BROAD_PHASE_LEAF_BOXES_H
#define TL_KERNELS_COLLISION_BROAD_PHASE_LEAF_BOXES_H

#include "kernels/collision/broad_phase/spatial_hash.cl"

enum { GRID_CELLS = 512, AXIS_BITS = 10, EACH_AXIS = 0x100401, MOVED_BIT = 1 << 30 };
#define GUARD_BITS (GRID_CELLS * EACH_AXIS | (-0x7FFFFFFF - 1))
/* Cells beside the cluster's box, which take all that is outside it. */
#define BORDER_CELLS 2.0f

/* Now, and at the end of the rebuild interval. */
struct grid {
    scalar origin[2][3], scale[2][3];
};

INLINE struct grid grid_over(const struct arrays *arrays, int cluster)
{
    scalar box[BOX_FIELDS];
    load_cluster_box(arrays, cluster, box);
    struct grid grid;
    FOR_UNROLLED (end, 2) {
        FOR_UNROLLED (k, 3) {
            grid.origin[end][k] = box[6 * end + k];
            grid.scale[end][k] = (GRID_CELLS - 2 * BORDER_CELLS - 1) /
                                 (box[6 * end + 3 + k] - box[6 * end + k] + 1e-12f);
        }
    }
    return grid;
}

/* A high corner is raised a little, against rounding, and has its guard bits set. */
INLINE void quantise_box(const struct grid *grid, const real *box, mask moved, lane_int *corners)
{
    FOR_UNROLLED (c, BOX_CORNERS) {
        corners[c] = c % 2 ? (moved ? (lane_int)(GUARD_BITS | MOVED_BIT) : (lane_int)GUARD_BITS)
                           : (moved ? (lane_int)0 : (lane_int)MOVED_BIT);
        FOR_UNROLLED (k, 3) {
            real cell = (box[3 * c + k] - grid->origin[c / 2][k]) * grid->scale[c / 2][k] +
                        (c % 2 ? BORDER_CELLS + 0.05f : BORDER_CELLS);
            corners[c] |= TO_INT(real_clamp(cell, 0, GRID_CELLS - 1)) << AXIS_BITS * k;
        }
    }
}

/* It wraps round, as the top guard needs. */
INLINE lane_int corner_difference(lane_int high, lane_int low)
{
#ifdef __OPENCL_C_VERSION__
    return AS_LANES(int, AS_LANES(uint, high) - AS_LANES(uint, low));
#else
    return (int)((unsigned)high - (unsigned)low);
#endif
}

/* Two swept boxes are disjoint if one axis separates them, in the same order, at both times. */
INLINE mask boxes_overlap(const lane_int *one, const lane_int *other)
{
    return ((corner_difference(one[1], other[0]) | corner_difference(one[3], other[2])) &
            (corner_difference(other[1], one[0]) | corner_difference(other[3], one[2])) &
            GUARD_BITS) == GUARD_BITS;
}

/* What a work-group keeps from one cluster pair to the next. */
struct loaded_pair {
    int held; /* the smaller cluster, which stays in the first leaf; or -1 */
    struct grid grid;
    /* By side. The lower cluster is first, so that a pair's particles always come in one order. */
    int clusters[2];
    LOCAL const struct leaf *leaves[2];
    lane_int boxes[2][BOX_CORNERS];
};

INLINE void fill_leaf(const struct arrays *arrays, const struct launch *launch, int cluster,
                      const struct grid *grid, LOCAL struct leaf *leaf)
{
    FOR_GROUP_BATCH (i, LEAF_EDGES * BLOCK + primitive_count(arrays, cluster, LEAF_EDGES)) {
        int block = i / BLOCK, element = cluster * BLOCK + i % BLOCK;
        int field = block == LEAF_VERTICES    ? CLUSTER_VERTEX
                    : block == LEAF_TRIANGLES ? CLUSTER_CORNER
                                              : CLUSTER_END + 2 * (block - LEAF_EDGES);
        int corners = block == LEAF_VERTICES ? 1 : block == LEAF_TRIANGLES ? 3 : 2;
        real box[BOX_FIELDS];
        empty_box(box);
        mask moved = (mask)0;
        for (int k = 0; k < corners; k++) {
            lane_index which =
                BLOCK_LANE_INDEX(arrays->cluster_indices, element, field + k, CLUSTER_FIELDS);
            moved = moved | grow_box(arrays, launch, cluster_object(arrays, cluster), &which, box);
        }
        FOR_UNROLLED (k, 3)
            STORE(leaf->indices[k] + i, BLOCK_FIELD(arrays->cluster_indices, element,
                                                    field + min(k, corners - 1), CLUSTER_FIELDS));
        lane_int quantised[BOX_CORNERS];
        quantise_box(grid, box, moved, quantised);
        FOR_UNROLLED (k, BOX_CORNERS)
            STORE(leaf->box[k] + i, quantised[k]);
    }
}

/* Which of a leaf's `count` primitives from `first` on overlap a box. */
INLINE unsigned primitives_near(LOCAL const struct leaf *leaf, int first, int count,
                                const lane_int *other)
{
    unsigned set = 0;
    FOR_ROLLED (batch, (count + LANES - 1) / LANES) {
        lane_int box[BOX_CORNERS];
        FOR_UNROLLED (k, BOX_CORNERS)
            box[k] = LOAD(leaf->box[k] + first + (size_t)batch * LANES);
        set |= bits_of(boxes_overlap(box, other) & first_lanes(count - batch * LANES))
               << batch * LANES;
    }
    return set;
}

/* All primitives of one kind in one leaf (the rows) against those of one kind in another (the
 * columns). Rows are taken one at a time, and columns in SIMD lanes. */
struct block_test {
    LOCAL const struct leaf *rows, *columns;
    int first_row, first_column, column_count;
    int column_cluster;
    unsigned row_set; /* this work-item's rows that are near the other side's cluster */
    int row_corners, column_corners; /* particles that one may share with the other */
    bool later_columns_only;         /* a leaf's edges against its own */
};

/* The columns that overlap the row and share no particle with it, where at least one of the two has
 * a new bound. */
INLINE unsigned overlapping_columns(const struct block_test *test, int row)
{
    LOCAL const struct leaf *rows = test->rows, *columns = test->columns;
    int r = test->first_row + row;
    lane_int box[BOX_CORNERS];
    FOR_UNROLLED (k, BOX_CORNERS)
        box[k] = (lane_int)rows->box[k][r];
    unsigned set = 0;
    FOR_ROLLED (batch, (test->column_count + LANES - 1) / LANES) {
        int c = test->first_column + batch * LANES;
        lane_int other[BOX_CORNERS];
        FOR_UNROLLED (k, BOX_CORNERS)
            other[k] = LOAD(columns->box[k] + c);
        mask found = boxes_overlap(box, other);
        FOR_UNROLLED (k, 3) {
            lane_int indices = LOAD(columns->indices[k] + c);
            FOR_UNROLLED (own, 2)
                if (k < test->column_corners && own < test->row_corners)
                    found = found & (indices != rows->indices[own][r]);
        }
        set |= bits_of(found) << batch * LANES;
    }
    return set & ~0U >> (32 - test->column_count) & (test->later_columns_only ? ~1U << row : ~0U);
}

/* Loads both clusters of a cluster pair, and returns whether they may meet. */
INLINE bool load_cluster_pair(const struct arrays *arrays, const struct launch *launch,
                              int cluster_pair, struct loaded_pair *loaded)
{
    int one = arrays->cluster_pair[(size_t)cluster_pair * 2],
        other = arrays->cluster_pair[(size_t)cluster_pair * 2 + 1];
    GROUP_BARRIER();
    if (one != loaded->held)
        loaded->grid = grid_over(arrays, one);
    scalar bound[BOX_FIELDS];
    load_cluster_box(arrays, other, bound);
    real box[BOX_FIELDS];
    FOR_UNROLLED (k, BOX_FIELDS)
        box[k] = (real)bound[k];
    lane_int others[BOX_CORNERS];
    quantise_box(&loaded->grid, box, in_all_lanes(cluster_has_moved(arrays, other)), others);

    /* Only a group of one item can test the first leaf before a barrier. */
    bool meet = true;
    FOR_ROLLED (side, 2) {
        if (LANES > 1 ? side == 1 : false)
            meet = primitives_near(arrays->scratch->leaves, LEAF_TRIANGLES * BLOCK,
                                   primitive_count(arrays, one, LEAF_TRIANGLES), others) != 0;
        if (side == 0 ? one != loaded->held : one != other && meet)
            fill_leaf(arrays, launch, side ? other : one, &loaded->grid,
                      arrays->scratch->leaves + side);
    }
    GROUP_BARRIER();
    loaded->held = one;
    loaded->clusters[0] = min(one, other);
    loaded->clusters[1] = max(one, other);
    loaded->leaves[0] = arrays->scratch->leaves + (one > other);
    loaded->leaves[1] = arrays->scratch->leaves + (one < other);
    FOR_UNROLLED (c, BOX_CORNERS) {
        int cell = c % 2 ? GRID_CELLS - (int)BORDER_CELLS - 1 : (int)BORDER_CELLS;
        lane_int own = (lane_int)(cell * EACH_AXIS | (c % 2 ? GUARD_BITS : 0) |
                                  (cluster_has_moved(arrays, one) == c % 2 ? MOVED_BIT : 0));
        loaded->boxes[0][c] = one < other ? own : others[c];
        loaded->boxes[1][c] = one < other ? others[c] : own;
    }
    return meet;
}

/* The rows come from the leaf on `side`, and the columns from the other. */
INLINE struct block_test block_test_of(const struct arrays *arrays,
                                       const struct loaded_pair *loaded, int side, int row_block,
                                       int column_block)
{
    struct block_test test;
    test.rows = side ? loaded->leaves[1] : loaded->leaves[0];
    test.columns = side ? loaded->leaves[0] : loaded->leaves[1];
    test.first_row = row_block * BLOCK;
    test.first_column = column_block * BLOCK;
    test.column_cluster = loaded->clusters[1 - side];
    test.column_count = primitive_count(arrays, test.column_cluster, column_block);
    test.row_corners = row_block == LEAF_VERTICES ? 1 : 2;
    test.column_corners = row_block == LEAF_EDGES && column_block == LEAF_EDGES ? 2 : 3;
    test.later_columns_only =
        loaded->clusters[0] == loaded->clusters[1] && row_block == column_block;
    lane_int other[BOX_CORNERS];
    FOR_UNROLLED (c, BOX_CORNERS)
        other[c] = side ? loaded->boxes[0][c] : loaded->boxes[1][c];
    int rows =
        test.column_count > 0 ? primitive_count(arrays, loaded->clusters[side], row_block) : 0;
    test.row_set = 0;
    FOR_GROUP_BATCH (row, rows)
        test.row_set |=
            primitives_near(test.rows, test.first_row + row, min(rows - row, LANES), other) << row;
    return test;
}

/* The `enum collide_mode` of each cluster against the other. */
INLINE void collide_modes(const struct arrays *arrays, const int *clusters, int *modes)
{
    int one = cluster_object(arrays, clusters[0]), other = cluster_object(arrays, clusters[1]);
    int shift = one == other ? OBJECT_SELF_MODE_SHIFT : OBJECT_MODE_SHIFT;
    modes[0] = object_flags(arrays, one) >> shift & 3;
    modes[1] = object_flags(arrays, other) >> shift & 3;
}

/* Returns this work-group's next cluster pair after `cluster_pair`, or its first after -1. Groups
 * take turns at short runs of the list, which keeps a cluster loaded and balances the work. */
INLINE int next_cluster_pair(const struct arrays *arrays, int cluster_pair)
{
    const int run = LOCAL_SIZE > 1 ? 2 : 32;
    if (cluster_pair < 0)
        return arrays->group * run;
    return (cluster_pair + 1) % run ? cluster_pair + 1
                                    : cluster_pair + 1 + (arrays->groups - 1) * run;
}

/* Leaves the hash empty for the next search. */
INLINE void empty_buckets(const struct arrays *arrays, const struct launch *launch)
{
    FOR_EACH (i, launch->collision.bucket_count)
        arrays->bucket[i] = 0;
}

#endif
