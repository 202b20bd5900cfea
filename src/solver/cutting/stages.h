/* The stages that a disc's cut and a blade's pass have in common, in their order. */
#ifndef TL_SOLVER_CUTTING_STAGES_H
#define TL_SOLVER_CUTTING_STAGES_H

#include "solver/cutting/cut.h"
#include "solver/cutting/mesh.h"

/* How many elements deep a side spreads through those that lie flat in the cut. */
enum { MAX_SIDE_PASSES = 32 };

/* The result of subdivision and duplication, as the kernels number it. */
struct pieces {
    int added, count;
    struct cut_vertex_parents *vertex_parents;
    int *corners; /* 4 a piece */
    int *parents;
};

/* Each pass reads `cut_side` and writes `cut_next_side`. They repeat until one changes nothing. */
tulle_status tl_cutting_iterate_sides(struct cutting *cutting, enum kernel_id kernel,
                                      int max_passes);
tulle_status tl_cutting_count_pieces(struct cutting *cutting);
tulle_status tl_cutting_subdivide(struct cutting *cutting);
tulle_status tl_cutting_count_copies(struct cutting *cutting);
tulle_status tl_cutting_read_pieces(struct cutting *cutting, struct pool *pool,
                                    struct pieces *pieces);
/* Packs a cloth's pieces into threes, and restores the user's indices of welded corners. */
void tl_cutting_finish(const struct cutting *cutting, struct cut *cut);

#endif
