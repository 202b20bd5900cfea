/* Subdivides one element by successive edge bisection: each cut edge splits every piece that
 * contains it in two. Edges are taken in the order of their vertices' indices, so two elements
 * divide a shared face alike, and the mesh stays conforming without a table of cases. */
#ifndef TL_KERNELS_CUTTING_BISECT_H
#define TL_KERNELS_CUTTING_BISECT_H

#include "kernels/cutting/mesh.h"

enum { CUT_MAX_EDGES = 4, CUT_MAX_PIECES = 6 };

/* Points 0 to 3 are the element's corners, and point 4 + i lies on cut edge i. */
struct bisection {
    int edge_count, piece_count;
    int edges[CUT_MAX_EDGES][2];
    int pieces[CUT_MAX_PIECES][4];
};

INLINE void cut_bisect_edge(struct bisection *bisection, int low, int high)
{
    int point = 4 + bisection->edge_count, before = bisection->piece_count;
    bisection->edges[bisection->edge_count][0] = low;
    bisection->edges[bisection->edge_count++][1] = high;
    for (int p = 0; p < before; p++) {
        /* A corner keeps its index within every piece, which also preserves the orientation. */
        if (bisection->pieces[p][low] != low || bisection->pieces[p][high] != high)
            continue;
        for (int k = 0; k < 4; k++)
            bisection->pieces[bisection->piece_count][k] =
                k == low ? point : bisection->pieces[p][k];
        bisection->pieces[p][high] = point;
        bisection->piece_count++;
    }
}

OUTLINE void cut_bisect_near(const struct arrays *arrays, int element, struct bisection *bisection)
{
    GLOBAL const int *corners = cut_corners(arrays, element);
    int rising[4] = {0, 1, 2, 3};
    FOR_CORNERS (k) {
        int rank = 0;
        FOR_CORNERS (j)
            rank += corners[j] < corners[k];
        rising[rank] = k;
    }
    FOR_CORNERS (i) {
        FOR_CORNERS (j) {
            if (cut_divides(arrays, corners[rising[i]], corners[rising[j]]))
                cut_bisect_edge(bisection, rising[i], rising[j]);
        }
    }
}

INLINE void cut_bisect(const struct arrays *arrays, int element, struct bisection *bisection)
{
    bisection->edge_count = 0;
    bisection->piece_count = !cut_removes(arrays, element);
    for (int k = 0; k < 4; k++)
        bisection->pieces[0][k] = k;
    if (cut_subdivides(arrays) && cut_is_near(arrays, element))
        cut_bisect_near(arrays, element, bisection);
}

#endif
