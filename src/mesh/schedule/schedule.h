/* Two-level graph colouring for parallel Gauss-Seidel: the order in which constraints are
 * projected, as data that every back end follows. The constraints are partitioned into patches,
 * which are grouped into phases, and each patch is then coloured on its own.
 *
 * A phase is one launch, and its patches run at once: no two of them share a vertex.
 * A patch is one work-group, and its colours run in turn.
 * A colour's constraints share no vertex, so they run at once. */
#ifndef TL_MESH_SCHEDULE_SCHEDULE_H
#define TL_MESH_SCHEDULE_SCHEDULE_H

#include "base/error.h"
#include "base/pool.h"

enum { SCHEDULE_KINDS = 2 };

/* Constraints of one kind. */
struct constraint_set {
    int count;
    int arity;           /* up to 6 */
    const int *vertices; /* `arity` a constraint; -1 for none, or for one that is never written */
    /* For each constraint, its place in an order in which near places are near on the mesh, such
     * as its triangle's index. It never falls from one constraint to the next. */
    const int *place;
};

struct colour {
    int kind;         /* which set */
    int first, count; /* in `members[kind]` */
};

struct schedule {
    struct pool pool;
    int phase_count, patch_count, colour_count;
    int *phase_patches; /* phase p has the patches from [p] up to [p + 1] */
    int *patch_colours; /* likewise; within a patch, kind 0 comes first */
    struct colour *colours;
    int *members[SCHEDULE_KINDS]; /* each constraint of the set once; rising within a colour */
};

/* For local constraints: few phases, with patches that span about `patch_size` places. */
tulle_status tl_schedule_patches(const struct constraint_set *sets, int set_count, int vertex_count,
                                 int patch_size, struct schedule *schedule, tulle_error *error);

/* For chains of links, whose colours are twice their direction, 0 or 1, plus their parity. Each
 * direction is a phase, whose patches take whole chains until they have `patch_size` links. */
tulle_status tl_schedule_chains(const struct constraint_set *links, const int *colour_of,
                                int vertex_count, int patch_size, struct schedule *schedule,
                                tulle_error *error);
void tl_schedule_free(struct schedule *schedule);

#endif
