/* Gives each vertex near a blade a side of the wound, and finds the elements that the edge has
 * reached. The wound is the zero set of a level set on the vertices, which grows with the crack, as
 * in the extended finite element method. The rules here are this project's own.
 *
 * A vertex's height is its signed distance from the swept surface, at the edge's closest approach
 * so far. Ahead of the edge that is a prediction, which later passes revise. Any choice of sides
 * separates a mesh by a closed surface, so an error in a height can roughen the wound but leaves no
 * bridge. Two rules make the passes agree:
 *
 * - A vertex that was put on the wound stays on it.
 * - A lip, which is a vertex of the open wound, keeps its side. A neighbour whose height puts it on
 *   the other side is snapped to the wound. */
#ifndef TL_KERNELS_CUTTING_SWEEP_SIDES_CL
#define TL_KERNELS_CUTTING_SWEEP_SIDES_CL

#include "kernels/cutting/mesh.h"
#include "kernels/cutting/ribbon.h"

/* A vertex forgets the stroke at this many times its longest edge, or the cell, from the edge. So
 * a blade that comes round again meets an old wound like any other. */
#define SWEEP_REACH 3

INLINE long sweep_longest_edge(const struct arrays *arrays, int v)
{
    long longest = (long)arrays->cut_job->cell * arrays->cut_job->cell;
    FOR_RING (entry, v) {
        FOR_CORNERS (k) {
            int other = cut_corners(arrays, arrays->cut_ring[entry])[k];
            fixed3 edge =
                fixed3_sub(arrays->sweep_vertex[other].place, arrays->sweep_vertex[v].place);
            long length = fixed3_dot(edge, edge);
            longest = length > longest ? length : longest;
        }
    }
    return long_sqrt(longest);
}

/* Updates the marks of the vertices from `first_vertex` on. */
KERNEL(sweep_measure)
{
    (void)launch;
    GLOBAL const struct cut_job *job = arrays->cut_job;
    FOR_EACH (i, job->vertices - job->first_vertex) {
        GLOBAL struct sweep_vertex *vertex = arrays->sweep_vertex + job->first_vertex + i;
        int reach = (int)long_clamp(SWEEP_REACH * sweep_longest_edge(arrays, job->first_vertex + i),
                                    0, CUT_MAX_COORDINATE);
        struct ribbon_offset offset =
            offset_from_sweep(arrays, vertex->place, vertex->moved, reach, false);
        struct sweep_mark mark = vertex->mark;
        int distance = long_sqrt(offset.squared);
        if (distance >= reach) {
            mark = (struct sweep_mark){0, 0, 0};
        } else if (!(mark.flags & MARK_MEASURED) || distance <= mark.distance + job->cell / 64) {
            /* In a tight curve the edge first passes a vertex from afar, and then comes round. */
            if (distance < mark.distance - job->cell / 16 && !(mark.flags & MARK_ON_WOUND))
                mark.flags &= ~MARK_SWEPT;
            mark.distance = distance;
            mark.height = offset.height;
            mark.flags |= MARK_MEASURED;
        }
        if (SWEEP_REACH * distance < reach && distance <= mark.distance + job->cell / 4 &&
            is_swept_at(arrays, offset))
            mark.flags |= MARK_SWEPT;
        vertex->mark = mark;
    }
}

INLINE int sweep_lip_side(int flags)
{
    return flags & MARK_UPPER_LIP ? 1 : flags & MARK_LOWER_LIP ? -1 : 0;
}

/* Whether a vertex is so close to the surface that the wound should run through it. */
INLINE bool sweep_snaps(const struct arrays *arrays, int v)
{
    GLOBAL const struct sweep_vertex *own = arrays->sweep_vertex + v;
    int side = sign_of(own->mark.height);
    struct cut_neighbourhood around = cut_no_neighbours(own->mark.height);
    FOR_RING (entry, v) {
        FOR_CORNERS (k) {
            int other = cut_corners(arrays, arrays->cut_ring[entry])[k];
            struct sweep_mark mark = arrays->sweep_vertex[other].mark;
            if (sweep_lip_side(mark.flags) == -side)
                return true;
            if (other != v)
                cut_add_neighbour(&around,
                                  fixed3_sub(arrays->sweep_vertex[other].place, own->place),
                                  mark.flags & MARK_ON_WOUND ? 0 : (long)side * mark.height);
        }
    }
    return cut_is_close(arrays, around, long_abs(own->mark.height));
}

INLINE int sweep_side_of(const struct arrays *arrays, int v)
{
    struct sweep_mark mark = arrays->sweep_vertex[v].mark;
    if (sweep_lip_side(mark.flags))
        return sweep_lip_side(mark.flags);
    if (mark.flags & MARK_ON_WOUND || mark.height == 0)
        return 0;
    return arrays->cut_near[v] && sweep_snaps(arrays, v) ? 0 : sign_of(mark.height);
}

KERNEL(sweep_classify_vertices)
{
    (void)launch;
    int vertices = arrays->cut_job->vertices;
    FOR_EACH (i, vertices + arrays->cut_job->elements) {
        arrays->cut_side[i] = arrays->cut_next_side[i] =
            i < vertices ? sweep_side_of(arrays, i) : 0;
        if (i < vertices)
            arrays->cut_point[i] = (fixed3){0, 0, arrays->sweep_vertex[i].mark.height};
    }
}

/* Whether the blade has swept the point at which the wound crosses an edge. */
INLINE bool sweep_has_crossed(const struct arrays *arrays, int low, int high)
{
    GLOBAL const struct sweep_vertex *from = arrays->sweep_vertex + low,
                                     *to = arrays->sweep_vertex + high;
    if (low > high || arrays->cut_side[low] * arrays->cut_side[high] >= 0 ||
        !((from->mark.flags | to->mark.flags) & MARK_CORE))
        return false;
    fixed3 edge = fixed3_sub(to->place, from->place);
    int length = long_sqrt(fixed3_dot(edge, edge)), weight = cut_weight(arrays, low, high);
    /* Heights that differ by far more than the edge's length belong to two sheets of the sweep. */
    if (from->mark.flags & to->mark.flags & MARK_SWEPT)
        return long_abs((long)from->mark.height - to->mark.height) <= 2L * length;
    return is_swept_at(arrays,
                       offset_from_sweep(arrays, cut_lerp(from->place, to->place, weight),
                                         cut_lerp(from->moved, to->moved, weight), length, false));
}

INLINE bool sweep_has_reached(const struct arrays *arrays, int element)
{
    GLOBAL const int *corners = cut_corners(arrays, element);
    FOR_CORNERS (k) {
        if (sweep_is_due(arrays, corners[k]))
            return true;
        FOR_CORNERS (j) {
            if (sweep_has_crossed(arrays, corners[k], corners[j]))
                return true;
        }
    }
    return false;
}

/* Flags each element with a swept point of the wound at a corner or on an edge. All its cut edges
 * get vertices, so that the wound can open at that point. */
KERNEL(sweep_find_reached)
{
    (void)launch;
    FOR_EACH (e, arrays->cut_job->elements) {
        arrays->sweep_flag[e] = cut_is_near(arrays, e) && sweep_has_reached(arrays, e);
        if (arrays->sweep_flag[e])
            atomic_or(&arrays->cut_counters[CUT_ANY_OVERLAP], 1);
    }
}

/* Keeps each vertex's side for the later stages, and puts those of the reached elements that have
 * none on the wound for good. */
KERNEL(sweep_commit_sides)
{
    (void)launch;
    FOR_EACH (v, arrays->cut_job->vertices) {
        GLOBAL struct sweep_vertex *vertex = arrays->sweep_vertex + v;
        vertex->side = arrays->cut_side[v];
        FOR_RING (entry, v) {
            if (vertex->side == 0 && arrays->sweep_flag[arrays->cut_ring[entry]])
                vertex->mark.flags |= MARK_ON_WOUND;
        }
    }
}

#endif
