#include "bench/coverage/coverage.h"

#include "base/pool.h"

#include <string.h>

/* Each is one island, so that its objects share their launches and their solves. */
/* clang-format off */
#define BY_BOTH_METHODS(name, frames, projected, implicit) \
    {#name "-projection", 0, tl_build_##name, frames, \
     "solver.islands=0 solver.method=1 solver.substeps=" #projected}, \
    {#name "-implicit", 0, tl_build_##name, frames, \
     "solver.islands=0 solver.method=2 solver.substeps=" #implicit}

static const struct bench_scene scenes[] = {
    BY_BOTH_METHODS(fabrics, 2, 6, 2),
    {"both-methods", 0, tl_build_both_methods, 3, NULL},
    BY_BOTH_METHODS(forces, 2, 6, 2),
    BY_BOTH_METHODS(contact, 4, 6, 2),
    BY_BOTH_METHODS(impacts, 2, 2, 1),
    BY_BOTH_METHODS(bounce, 4, 2, 2),
    BY_BOTH_METHODS(tangles, 3, 3, 2),
    BY_BOTH_METHODS(pinch, 6, 2, 2),
    BY_BOTH_METHODS(character, 3, 4, 2),
    BY_BOTH_METHODS(guide, 2, 4, 2),
    BY_BOTH_METHODS(tools, 2, 4, 2),
    BY_BOTH_METHODS(cuts, 2, 8, 1),
    BY_BOTH_METHODS(blades, 3, 4, 2),
};
/* clang-format on */

const struct bench_scene *tl_coverage_scene_at(size_t index)
{
    return index < COUNT_OF(scenes) ? &scenes[index] : NULL;
}

const struct bench_scene *tl_find_coverage_scene(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        if (strcmp(name, scenes[i].name) == 0)
            return &scenes[i];
    return NULL;
}
