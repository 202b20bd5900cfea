/* Decides where a blade's wound opens, once the mesh conforms to it. The rules are this project's
 * own.
 *
 * A face between the two sides is cut if the blade has swept one of its corners. So the wound would
 * reach a whole element past the blade's ends. Such faces are first *trimmed*: their edges get a
 * vertex where they leave the swept surface. That is how a blade cuts less than an element. */
#ifndef TL_KERNELS_CUTTING_SWEEP_OPENING_CL
#define TL_KERNELS_CUTTING_SWEEP_OPENING_CL

#include "kernels/cutting/classify_elements.cl"
#include "kernels/cutting/ribbon.h"

/* A piece of more elements than this is no crumb. */
enum { SWEEP_MOST_CRUMB_ELEMENTS = 128 };

/* Restores the committed sides. */
KERNEL(sweep_load_sides)
{
    (void)launch;
    int vertices = arrays->cut_job->vertices;
    FOR_EACH (i, vertices + arrays->cut_job->elements) {
        arrays->cut_side[i] = arrays->cut_next_side[i] =
            i < vertices ? arrays->sweep_vertex[i].side : 0;
        if (i < vertices)
            arrays->cut_point[i] = (fixed3){0, 0, arrays->sweep_vertex[i].mark.height};
    }
}

/* Flags the swept vertices of the wound that have no element across it. */
KERNEL(sweep_find_opening)
{
    (void)launch;
    FOR_EACH (v, arrays->cut_job->vertices) {
        bool opens = sweep_is_due(arrays, v);
        FOR_RING (entry, v) {
            opens =
                opens && cut_sides_spanned(arrays, cut_corners(arrays, arrays->cut_ring[entry])) !=
                             (CUT_ABOVE | CUT_BELOW);
        }
        arrays->sweep_vertex[v].opens = opens;
    }
}

/* Sides for trimming: 1 where the wound opens, and -1 at its vertices beyond the blade's path. The
 * heights make sliver avoidance snap the latter, which leaves their edges whole. Each later round
 * tries those again, further from the opening. The x of a vertex's point is its `least_trim`. */
KERNEL(sweep_find_overshoot)
{
    (void)launch;
    FOR_EACH (v, arrays->cut_job->vertices) {
        if (arrays->cut_job->least_trim > SWEEP_FIRST_TRIM &&
            (arrays->cut_point[v].z >= 0 || arrays->cut_side[v] != 0))
            continue;
        GLOBAL struct sweep_vertex *vertex = arrays->sweep_vertex + v;
        bool is_border = false;
        FOR_RING (entry, v) {
            FOR_CORNERS (k)
                is_border |=
                    arrays->sweep_vertex[cut_corners(arrays, arrays->cut_ring[entry])[k]].opens;
        }
        is_border &= vertex->side == 0 && !(vertex->mark.flags & MARK_SWEPT);
        fixed3 beside = {0, 0, 0};
        if (is_border)
            beside =
                offset_from_sweep(arrays, vertex->place, vertex->moved, CUT_MAX_COORDINATE, true)
                    .beside;
        vertex->beside = beside;
        long least = arrays->cut_job->cell / 16;
        int side = vertex->opens ? 1 : fixed3_dot(beside, beside) > least * least ? -1 : 0;
        arrays->cut_side[v] = arrays->cut_next_side[v] = side;
        arrays->cut_point[v] = (fixed3){arrays->cut_job->least_trim, 0, side > 0 ? 2 : side};
    }
}

/* Lists the neighbours that each element stays joined to, and -1 for its other faces. */
KERNEL(sweep_link_elements)
{
    (void)launch;
    FOR_EACH (e, arrays->cut_job->elements) {
        arrays->sweep_flag[e] = 0;
        for (int k = 0; k < 4; k++) {
            int other = k < arrays->cut_job->corners ? cut_neighbour(arrays, e, k) : -1;
            arrays->sweep_link[4 * e + k] =
                other >= 0 && !sweep_parts(arrays, e, other) ? other : -1;
        }
    }
}

/* An element's volume or area as it is now, in cells over CUT_WEIGHT_ONE. */
INLINE long sweep_measure_of(const struct arrays *arrays, int element)
{
    GLOBAL const int *corners = cut_corners(arrays, element);
    long cell = arrays->cut_job->cell, sides[3][3] = {{0}};
    for (int k = 1; k < arrays->cut_job->corners; k++) {
        fixed3 side = fixed3_sub(arrays->sweep_vertex[corners[k]].place,
                                 arrays->sweep_vertex[corners[0]].place);
        sides[k - 1][0] = long_clamp(side.x * 256L / cell, -(1L << 14), 1L << 14);
        sides[k - 1][1] = long_clamp(side.y * 256L / cell, -(1L << 14), 1L << 14);
        sides[k - 1][2] = long_clamp(side.z * 256L / cell, -(1L << 14), 1L << 14);
    }
    long squared = 0, volume = 0;
    for (int k = 0; k < 3; k++) {
        long normal = sides[0][(k + 1) % 3] * sides[1][(k + 2) % 3] -
                      sides[0][(k + 2) % 3] * sides[1][(k + 1) % 3];
        squared += normal * normal;
        volume += normal * sides[2][k];
    }
    return arrays->cut_job->corners == 3 ? long_sqrt(squared) / 2 : long_abs(volume) / (6L * 256);
}

/* A breadth-first search of the element's piece, which ends once that is larger than a crumb. */
INLINE bool sweep_is_in_crumb(const struct arrays *arrays, int element)
{
    int found[SWEEP_MOST_CRUMB_ELEMENTS], count = 1;
    long measure = 0;
    found[0] = element;
    for (int done = 0; done < count; done++) {
        measure += sweep_measure_of(arrays, found[done]);
        FOR_CORNERS (k) {
            int v = cut_corners(arrays, found[done])[k];
            if (measure + arrays->sweep_vertex[v].outside >= arrays->cut_job->least_piece)
                return false;
            int other = arrays->sweep_link[4 * found[done] + k];
            bool is_new = other >= 0;
            for (int i = 0; is_new && i < count; i++)
                is_new = found[i] != other;
            if (is_new && count == SWEEP_MOST_CRUMB_ELEMENTS)
                return false;
            if (is_new)
                found[count++] = other;
        }
    }
    return true;
}

/* Flags the elements at the opening that would come loose as a crumb. Their faces are not cut. */
KERNEL(sweep_find_crumbs)
{
    (void)launch;
    FOR_EACH (e, arrays->cut_job->elements) {
        bool opens = false;
        FOR_CORNERS (k)
            opens |= arrays->sweep_vertex[cut_corners(arrays, e)[k]].opens;
        arrays->sweep_flag[e] = opens && sweep_is_in_crumb(arrays, e);
    }
}

#endif
