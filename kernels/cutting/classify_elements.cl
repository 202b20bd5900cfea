/* Classifies whole elements, after their vertices.
 *
 * An element whose corners are all snapped to the plane takes the side of a face neighbour, in
 * passes that repeat as a flood fill. Under RULE_REMOVE, an element is marked for deletion if the
 * disc overlaps its cross-section, the convex hull of its points in the plane. Both rules are this
 * project's own. */
#ifndef TL_KERNELS_CUTTING_CLASSIFY_ELEMENTS_CL
#define TL_KERNELS_CUTTING_CLASSIFY_ELEMENTS_CL

#include "kernels/cutting/mesh.h"

/* A bit for corners above the plane, and one for corners below. */
enum { CUT_ABOVE = 1, CUT_BELOW = 2 };

INLINE int cut_sides_spanned(const struct arrays *arrays, GLOBAL const int *corners)
{
    int spanned = 0;
    FOR_CORNERS (k) {
        int side = corners[k] < arrays->cut_job->vertices ? arrays->cut_side[corners[k]] : 0;
        spanned |= side > 0 ? CUT_ABOVE : side < 0 ? CUT_BELOW : 0;
    }
    return spanned;
}

/* The side of an element, or of a piece of it. 0 if it spans the plane, or has no side yet. */
INLINE int cut_side_of(const struct arrays *arrays, GLOBAL const int *corners, int element)
{
    int spanned = cut_sides_spanned(arrays, corners);
    return spanned ? (spanned == CUT_ABOVE) - (spanned == CUT_BELOW)
                   : arrays->cut_side[arrays->cut_job->vertices + element];
}

/* An element with every corner in the plane joins a neighbour, so that it is not cut loose by
 * itself. It prefers the side that its centroid is on. */
INLINE int cut_choose_side(const struct arrays *arrays, int element)
{
    long height = 0;
    FOR_CORNERS (k)
        height += arrays->cut_point[cut_corners(arrays, element)[k]].z;
    int own = height < 0 ? -1 : 1, offered = 0;
    if (arrays->cut_job->rule == RULE_CENTROID)
        return own;
    FOR_CORNERS (k) {
        int other = cut_neighbour(arrays, element, k);
        int side = other < 0 ? 0 : cut_side_of(arrays, cut_corners(arrays, other), other);
        offered = side == own || offered == 0 ? side : offered;
    }
    return offered;
}

INLINE fixed3 cut_nearest_to_centre(fixed3 a, fixed3 b)
{
    long x = b.x - a.x, y = b.y - a.y, length = x * x + y * y;
    return cut_lerp(a, b, cut_fraction(-(x * a.x + y * a.y), length));
}

/* Whether the disc overlaps the hull of some points in its plane. */
INLINE bool cut_hull_overlaps_disc(const struct arrays *arrays, const fixed3 *points, int count)
{
    bool surrounds = true;
    for (int i = 0; i < count; i++) {
        bool turns = false;
        for (int j = 0; j < count; j++) {
            if (j > i && cut_within_rim(arrays, cut_nearest_to_centre(points[i], points[j])))
                return true;
            turns |= (long)points[i].x * points[j].y < (long)points[i].y * points[j].x;
        }
        surrounds &= turns;
    }
    return surrounds;
}

/* Of two elements that share a face in the plane, only the upper one counts as overlapped. */
INLINE bool cut_element_overlaps_disc(const struct arrays *arrays, int element)
{
    GLOBAL const int *corners = cut_corners(arrays, element);
    fixed3 section[4];
    int count = 0, apex = 0, spanned = cut_sides_spanned(arrays, corners);
    FOR_CORNERS (k) {
        int side = arrays->cut_side[corners[k]];
        if (arrays->cut_near[corners[k]] == CUT_PASSED)
            return false;
        if (side == 0)
            section[count++] = arrays->cut_point[corners[k]];
        apex = side > 0 ? k : apex;
        FOR_CORNERS (j) {
            if (side > 0 && arrays->cut_side[corners[j]] < 0)
                section[count++] = cut_crossing(arrays, corners[k], corners[j]);
        }
    }
    bool stands_on_a_face = spanned == CUT_ABOVE && count == arrays->cut_job->corners - 1 &&
                            cut_neighbour(arrays, element, apex) >= 0;
    return (spanned == (CUT_ABOVE | CUT_BELOW) || stands_on_a_face) &&
           cut_hull_overlaps_disc(arrays, section, count);
}

KERNEL(cut_classify_elements)
{
    (void)launch;
    int vertices = arrays->cut_job->vertices;
    FOR_EACH (e, arrays->cut_job->elements) {
        if (!cut_is_near(arrays, e) || arrays->cut_side[vertices + e])
            continue;
        int side = 0;
        if (arrays->cut_job->rule == RULE_REMOVE)
            side = cut_element_overlaps_disc(arrays, e);
        else if (cut_sides_spanned(arrays, cut_corners(arrays, e)) == 0)
            side = cut_choose_side(arrays, e);
        if (side) {
            arrays->cut_next_side[vertices + e] = side;
            atomic_add(&arrays->cut_counters[CUT_COUNT_CHANGES], 1);
        }
    }
}

#endif
