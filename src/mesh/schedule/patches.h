/* The two levels of scheduling: partitioning constraints into patches, and colouring each patch. */
#ifndef TL_MESH_SCHEDULE_PATCHES_H
#define TL_MESH_SCHEDULE_PATCHES_H

#include "mesh/buckets.h"
#include "mesh/schedule/schedule.h"

enum { MOST_ARITY = 6, MOST_PHASES = 4, BATCH_LANES = 16 };

/* Two constraints are adjacent where they share a vertex. */
struct constraint_graph {
    const struct constraint_set *sets;
    int set_count, vertex_count;
};

struct partition {
    int phase_count, patch_count;
    int phase_patches[MOST_PHASES + 1];
    int *patch_of[SCHEDULE_KINDS]; /* for each constraint; no patch is empty */
};

static inline const int *constraint_vertices(const struct constraint_set *set, int index)
{
    return set->vertices + (size_t)set->arity * index;
}

bool tl_partition_constraints(struct pool *pool, const struct constraint_graph *graph,
                              int patch_size, struct partition *partition);

/* Scratch memory for colouring, reused from one patch to the next. */
struct colour_workspace {
    uint64_t *colours_at; /* for each vertex, a bit for each of the first 64 colours */
    int *overflow_at;     /* for each vertex, how many colours past those it rules out */
    int *vertices;        /* of the patch */
    int *colour_of, *order, *sizes;
};

bool tl_colour_workspace_prepare(struct pool *pool, int vertex_count, int most_members,
                                 struct colour_workspace *workspace);

/* Sorts rising `members` by colour, and returns the number of colours. None is empty, and their
 * sizes are left in `workspace->sizes`. */
int tl_colour_members(struct colour_workspace *workspace, const struct constraint_set *set,
                      int *members, int count);

#endif
