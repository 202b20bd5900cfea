/* Classifies each vertex as above the disc's plane, below it, or in it, by its height
 * h = n · (x − centre).
 *
 * A vertex close to the plane is snapped: it counts as in the plane, so the cut runs through it
 * instead of leaving a sliver beside it. Snapping is combined with subdivision as in Steinemann,
 * Harders, Gross and Székely 2006, "Hybrid Cutting of Deformable Solids". Here a snapped vertex
 * does not move, and the thresholds in `cut_is_close` are this project's own. */
#ifndef TL_KERNELS_CUTTING_CLASSIFY_VERTICES_CL
#define TL_KERNELS_CUTTING_CLASSIFY_VERTICES_CL

#include "kernels/cutting/mesh.h"

/* Transforms each vertex into the disc's frame, in fixed point. */
KERNEL(cut_locate)
{
    (void)launch;
    GLOBAL const struct cut_job *job = arrays->cut_job;
    FOR_EACH (v, job->vertices) {
        int particle = arrays->cut_particle[v], point[3];
        scalar4 position = particle < 0 ? SCALAR4(0, 0, 0, 0) : arrays->position[particle];
        long x = cut_to_fixed(arrays, position.x) - job->centre[0],
             y = cut_to_fixed(arrays, position.y) - job->centre[1],
             z = cut_to_fixed(arrays, position.z) - job->centre[2];
        for (int k = 0; k < 3; k++)
            point[k] = (int)long_clamp(
                (x * job->axes[k][0] + y * job->axes[k][1] + z * job->axes[k][2]) / CUT_AXIS_ONE,
                -CUT_MAX_COORDINATE, CUT_MAX_COORDINATE);
        if (long_abs(point[2]) <= CUT_PLANE_TOLERANCE)
            point[2] = 0;
        arrays->cut_point[v] = (fixed3){point[0], point[1], point[2]};
        arrays->cut_near[v] = particle >= 0 && long_abs(point[2]) <= job->cell / 2;
    }
}

INLINE bool cut_box_overlaps_disc(const struct arrays *arrays, GLOBAL const int *corners)
{
    fixed3 low = arrays->cut_point[corners[0]], high = low;
    FOR_CORNERS (k) {
        fixed3 point = arrays->cut_point[corners[k]];
        low = (fixed3){min(low.x, point.x), min(low.y, point.y), min(low.z, point.z)};
        high = (fixed3){max(high.x, point.x), max(high.y, point.y), max(high.z, point.z)};
    }
    fixed3 nearest = (fixed3){min(max(0, low.x), high.x), min(max(0, low.y), high.y), 0};
    return low.z <= 0 && high.z >= 0 && cut_within_rim(arrays, nearest);
}

/* Marks the vertices of each element whose bounding box overlaps the disc. */
KERNEL(cut_mark_near)
{
    (void)launch;
    FOR_EACH (e, arrays->cut_job->elements) {
        GLOBAL const int *corners = cut_corners(arrays, e);
        if (corners[0] < 0 || !cut_box_overlaps_disc(arrays, corners))
            continue;
        atomic_or(&arrays->cut_counters[CUT_ANY_OVERLAP], 1);
        FOR_CORNERS (k)
            atomic_or(&arrays->cut_near[corners[k]], 1);
    }
}

INLINE struct cut_neighbourhood cut_neighbourhood_of(const struct arrays *arrays, int v)
{
    fixed3 own = arrays->cut_point[v];
    struct cut_neighbourhood around = cut_no_neighbours(own.z);
    FOR_RING (entry, v) {
        FOR_CORNERS (k) {
            int other = cut_corners(arrays, arrays->cut_ring[entry])[k];
            fixed3 point = arrays->cut_point[other];
            if (other != v)
                cut_add_neighbour(&around, fixed3_sub(point, own), own.z < 0 ? -point.z : point.z);
        }
    }
    return around;
}

INLINE bool cut_snaps(const struct arrays *arrays, int v)
{
    int rule = arrays->cut_job->rule;
    if (rule == RULE_REMOVE || rule == RULE_CENTROID)
        return rule == RULE_CENTROID;
    struct cut_neighbourhood around = cut_neighbourhood_of(arrays, v);
    long height = long_abs(arrays->cut_point[v].z);
    if (rule == RULE_NEARER_END)
        return height < around.opposite ||
               (height == around.opposite && arrays->cut_point[v].z > 0);
    return cut_is_close(arrays, around, height);
}

INLINE bool cut_has_previous_disc(const struct arrays *arrays)
{
    return arrays->cut_job->previous_centre[0] != 0 || arrays->cut_job->previous_centre[1] != 0;
}

/* A vertex's coordinates relative to the centre at which a moving disc last cut. */
INLINE fixed3 cut_point_in_previous_disc(const struct arrays *arrays, int v)
{
    fixed3 point = arrays->cut_point[v];
    return (fixed3){point.x - arrays->cut_job->previous_centre[0],
                    point.y - arrays->cut_job->previous_centre[1], point.z};
}

/* Whether no corner of the vertex's elements lies ahead of the disc as it last cut. */
INLINE bool cut_has_passed(const struct arrays *arrays, int v)
{
    GLOBAL const int *previous_centre = arrays->cut_job->previous_centre;
    if (!cut_has_previous_disc(arrays))
        return false;
    FOR_RING (entry, v) {
        FOR_CORNERS (k) {
            fixed3 before =
                cut_point_in_previous_disc(arrays, cut_corners(arrays, arrays->cut_ring[entry])[k]);
            if ((long)before.x * previous_centre[0] + (long)before.y * previous_centre[1] < 0 &&
                !cut_within_rim(arrays, before))
                return false;
        }
    }
    return true;
}

KERNEL(cut_classify_vertices)
{
    (void)launch;
    int vertices = arrays->cut_job->vertices;
    FOR_EACH (i, vertices + arrays->cut_job->elements) {
        int side = i < vertices ? sign_of(arrays->cut_point[i].z) : 0;
        if (side != 0 && arrays->cut_near[i] && cut_snaps(arrays, i))
            side = 0;
        arrays->cut_side[i] = arrays->cut_next_side[i] = side;
        if (i < vertices && arrays->cut_near[i] && cut_has_passed(arrays, i))
            arrays->cut_near[i] = CUT_PASSED;
    }
}

#endif
