/* Broad phase, step 2: a hierarchical spatial hash finds the clusters whose swept boxes overlap.
 * Step 1 is swept_bounds.cl, and step 3 mid_phase.cl.
 *
 * After Eitz and Gu 2007, "Hierarchical Spatial Hashing for Real-time Collision Detection". The
 * items here are clusters of up to 16 triangles. Cells double in size from level to level, and a
 * cluster goes on the lowest level whose cells are as wide as it is:
 *
 *     cell = floor(centre / (2^level SMALLEST_CELL))
 *
 * It is entered in that one cell alone, not in all that it overlaps, so the table cannot overflow.
 * It queries the cells about it on its own level and above, so sizes may differ by any factor.
 * The highest level is a single cell, for what fits no other. */
#ifndef TL_KERNELS_COLLISION_BROAD_PHASE_SPATIAL_HASH_CL
#define TL_KERNELS_COLLISION_BROAD_PHASE_SPATIAL_HASH_CL

#include "kernels/collision/broad_phase/lips.h"
#include "kernels/collision/filter.h"
#include "kernels/collision/response/contact_cache.cl"
#include "kernels/collision/untangle/marks.h"

#define SMALLEST_CELL 0x1p-12f /* m */
#define HASH_LEVELS 31
/* Cells from the origin, beyond which rounding could put a cluster in the wrong one. */
#define FARTHEST_CELL 65536.0f

/* The AABB of a cluster over the rest of the rebuild interval, in cells of level 0. The grid moves
 * with the island's overall velocity, so that common motion does not enlarge it. */
struct cell_extent {
    scalar centre[3], radius[3];
};

INLINE void load_cluster_box(const struct arrays *arrays, int cluster, scalar *box)
{
    FOR_UNROLLED (k, 4) {
        scalar4 corner = arrays->cluster_box[(size_t)cluster * 4 + k];
        box[3 * k] = corner.x;
        box[3 * k + 1] = corner.y;
        box[3 * k + 2] = corner.z;
    }
}

/* Whether any of its particles' bounds is new. */
INLINE bool cluster_has_moved(const struct arrays *arrays, int cluster)
{
    return arrays->cluster_box[(size_t)cluster * 4].w != 0.0f;
}

INLINE struct cell_extent extent_of(const struct launch *launch, const scalar *box)
{
    struct cell_extent extent;
    scalar scale = 0.5f / SMALLEST_CELL;
    FOR_UNROLLED (k, 3) {
        scalar drift = launch->collision.discrete
                           ? 0.0f
                           : launch->island.drift[k] * (scalar)(launch->collision.rebuild_interval -
                                                                launch->collision.since_rebuild);
        scalar low = box[k] < box[6 + k] - drift ? box[k] : box[6 + k] - drift;
        scalar high = box[3 + k] > box[9 + k] - drift ? box[3 + k] : box[9 + k] - drift;
        extent.centre[k] = (high + low) * scale;
        extent.radius[k] = (high - low) * scale;
    }
    return extent;
}

/* Returns HASH_LEVELS for a cluster that has diverged, which the kernel `measure` will report. */
INLINE int level_of(const struct cell_extent *extent)
{
    int level = 0;
    FOR_UNROLLED (k, 3) {
        if (!(extent->radius[k] >= 0.0f && fabs(extent->centre[k]) + extent->radius[k] < 1e15f))
            return HASH_LEVELS;
        scalar width = fmax(2.0f * extent->radius[k], fabs(extent->centre[k]) / FARTHEST_CELL);
        while (level + 1 < HASH_LEVELS && width > (scalar)(1 << level))
            level++;
    }
    return level;
}

INLINE int cell_index(scalar place, int level)
{
    return level + 1 < HASH_LEVELS ? (int)floor(place / (scalar)(1 << level)) : 0;
}

INLINE int bucket_of(const struct launch *launch, index4 cell)
{
    unsigned mixed = (unsigned)cell.y * 0x9E3779B1U + (unsigned)cell.z * 0x85EBCA77U +
                     (unsigned)cell.w * 0xC2B2AE3DU;
    return (int)(((mixed ^ mixed >> 15) + (unsigned)cell.x) &
                 (unsigned)(launch->collision.bucket_count - 1));
}

/* Computes and stores the cluster's swept box. */
INLINE void bound_cluster(const struct arrays *arrays, const struct launch *launch, int cluster,
                          scalar *bound)
{
    real box[BOX_FIELDS];
    empty_box(box);
    mask moved = (mask)0;
    for (int i = 0; i < BLOCK; i += LANES) {
        FOR_UNROLLED (k, 3) {
            lane_index corner = BLOCK_LANE_INDEX(arrays->cluster_indices, cluster * BLOCK + i,
                                                 CLUSTER_CORNER + k, CLUSTER_FIELDS);
            moved = moved | grow_box(arrays, launch, cluster_object(arrays, cluster), &corner, box);
        }
    }
    FOR_UNROLLED (k, BOX_FIELDS)
        bound[k] = k % 6 < 3 ? min_over_lanes(box[k]) : -min_over_lanes(-box[k]);
    FOR_UNROLLED (k, 4)
        arrays->cluster_box[(size_t)cluster * 4 + k] =
            SCALAR4(bound[3 * k], bound[3 * k + 1], bound[3 * k + 2], bits_of(moved) ? 1.0f : 0.0f);
}

INLINE void insert_clusters(const struct arrays *arrays, const struct launch *launch)
{
    int levels[CLASS_COUNT] = {0, 0, 0, 0};
    FOR_EACH (cluster, launch->collision.cluster_count) {
        scalar box[BOX_FIELDS];
        bound_cluster(arrays, launch, cluster, box);
        arrays->cluster_is_buried[cluster] = is_buried(arrays, launch, cluster);
        int class = cluster_has_moved(arrays, cluster) ? CLASS_MOVED : 0;
        class |=
            object_flags(arrays, cluster_object(arrays, cluster)) & OBJECT_BODY ? CLASS_BODY : 0;
        struct cell_extent extent = extent_of(launch, box);
        int level = level_of(&extent);
        index4 cell = INDEX4(0, 0, 0, -1);
        if (level < HASH_LEVELS) {
            cell = INDEX4(cell_index(extent.centre[0], level), cell_index(extent.centre[1], level),
                          cell_index(extent.centre[2], level), level * CLASS_COUNT + class);
            arrays->cluster_next[cluster] =
                atomic_xchg(arrays->bucket + bucket_of(launch, cell), cluster + 1);
            levels[class] |= 1 << level;
        }
        arrays->cluster_cell[cluster] = cell;
    }
    for (int class = 0; class < CLASS_COUNT; class ++) {
        if (levels[class])
            atomic_or(&SUBSTEP_COUNTERS(launch->collision.counters_row)->levels[class],
                      levels[class]);
    }
}

KERNEL(hash_clusters)
{
    if (!search_is_due(arrays, launch))
        return;
    insert_clusters(arrays, launch);
    if (launch->collision.discrete)
        clear_intersection_marks(arrays, launch);
    else
        retire_pairs(arrays, launch);
}

INLINE bool cluster_boxes_overlap(const scalar *one, const scalar *other)
{
    bool parted = false;
    FOR_UNROLLED (k, 3) {
        parted |= (one[k] > other[3 + k]) & (one[6 + k] > other[9 + k]);
        parted |= (other[k] > one[3 + k]) & (other[6 + k] > one[9 + k]);
    }
    return !parted;
}

/* One cluster's query. It buffers what it finds, to list several cluster pairs with one atomic. */
struct query {
    int cluster, level;
    scalar box[BOX_FIELDS];
    struct cell_extent extent;
    int found[8], found_count;
};

INLINE void list_cluster_pairs(const struct arrays *arrays, const struct launch *launch,
                               struct query *query)
{
    int first = atomic_add(&SUBSTEP_COUNTERS(launch->collision.counters_row)->cluster_pairs,
                           query->found_count);
    for (int i = 0; i < query->found_count && first + i < launch->collision.cluster_pair_capacity;
         i++) {
        arrays->cluster_pair[(size_t)(first + i) * 2] = query->cluster;
        arrays->cluster_pair[(size_t)(first + i) * 2 + 1] = query->found[i];
    }
    query->found_count = 0;
}

/* A solid's own faces may intersect slightly, and are not untangled. */
INLINE bool clusters_need_pairs(const struct arrays *arrays, const struct launch *launch, int one,
                                int other)
{
    if (launch->collision.colliders_only &&
        (object_flags(arrays, one) & object_flags(arrays, other) & OBJECT_BODY))
        return false;
    return objects_need_pairs(arrays, launch, one, other) &&
           !(launch->collision.discrete && is_same_solid(arrays, one, other));
}

INLINE void visit_cell(const struct arrays *arrays, const struct launch *launch,
                       struct query *query, index4 cell)
{
    int least = cell.w / CLASS_COUNT == query->level ? query->cluster : 0;
    for (int link = arrays->bucket[bucket_of(launch, cell)]; link;
         link = arrays->cluster_next[link - 1]) {
        int other = link - 1;
        index4 its = arrays->cluster_cell[other];
        if ((other < least) | (its.x != cell.x) | (its.y != cell.y) | (its.z != cell.z) |
            (its.w != cell.w))
            continue;
        if ((arrays->cluster_is_buried[query->cluster] | arrays->cluster_is_buried[other]) &&
            cluster_object(arrays, query->cluster) == cluster_object(arrays, other))
            continue;
        scalar box[BOX_FIELDS];
        load_cluster_box(arrays, other, box);
        if (!cluster_boxes_overlap(query->box, box) ||
            !clusters_need_pairs(arrays, launch, cluster_object(arrays, query->cluster),
                                 cluster_object(arrays, other)))
            continue;
        query->found[query->found_count++] = other;
        if (query->found_count == 8)
            list_cluster_pairs(arrays, launch, query);
    }
}

INLINE void visit_level(const struct arrays *arrays, const struct launch *launch,
                        struct query *query, int level, int class)
{
    int low[3], high[3];
    FOR_UNROLLED (k, 3) {
        scalar reach = query->extent.radius[k] + 0.52f * (scalar)(1 << level);
        low[k] = cell_index(query->extent.centre[k] - reach, level);
        high[k] = cell_index(query->extent.centre[k] + reach, level);
    }
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++)
                visit_cell(arrays, launch, query, INDEX4(x, y, z, level * CLASS_COUNT + class));
}

/* Lists the overlapping pairs of clusters in which at least one is simulated and one has moved. */
INLINE void query_clusters(const struct arrays *arrays, const struct launch *launch)
{
    FOR_EACH_IN_TURN (cluster, launch->collision.cluster_count) {
        int place = arrays->cluster_cell[cluster].w;
        if (place < 0)
            continue;
        struct query query;
        query.cluster = cluster;
        query.level = place / CLASS_COUNT;
        query.found_count = 0;
        load_cluster_box(arrays, cluster, query.box);
        query.extent = extent_of(launch, query.box);
        for (int class = 0; class < CLASS_COUNT; class ++) {
            if ((class | place % CLASS_COUNT) != (CLASS_MOVED | CLASS_BODY))
                continue;
            int levels = SUBSTEP_COUNTERS(launch->collision.counters_row)->levels[class];
            for (int level = query.level; levels >> level; level++) {
                if (levels >> level & 1)
                    visit_level(arrays, launch, &query, level, class);
            }
        }
        if (query.found_count)
            list_cluster_pairs(arrays, launch, &query);
    }
}

KERNEL(find_cluster_pairs)
{
    if (!search_is_due(arrays, launch))
        return;
    query_clusters(arrays, launch);
    if (launch->collision.discrete)
        return;
    link_cached_contacts(arrays, launch);
    if (ITEM == 0 && launch->collision.full_rebuild)
        FRAME_COUNTERS->pairs[PAIR_VERTEX_TRIANGLE] = FRAME_COUNTERS->pairs[PAIR_EDGE_EDGE] = 0;
}

#endif
