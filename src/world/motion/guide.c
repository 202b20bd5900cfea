/* A cloth's guide for the next step. tl_world_finish_targets ends it. */
#include "world/motion/guide.h"

#include "base/check.h"
#include "world/shared.h"
#include "world/world.h"

#include <string.h>

static void fill_pose(const struct model_object *cloth, const double *given, size_t count,
                      double *pose)
{
    memcpy(pose, given, 3 * count * sizeof *pose);
    for (size_t v = count; v < (size_t)cloth->mesh.vertex_count; v++) {
        const struct vertex_parents *parents = &cloth->vertex_parents[v - cloth->original_count];
        v3_put(pose, v,
               v3_between(v3_at(pose, parents->ends[0]), v3_at(pose, parents->ends[1]),
                          parents->weight));
    }
}

tulle_status tl_guide_first_vertices(tulle_world *world, tulle_object cloth, const double *from,
                                     const double *to, size_t count, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_cloth(world, cloth, &found, error));
    REQUIRE(from, error);
    REQUIRE(to, error);
    size_t total = vertex_count_of(found);
    TRY(tl_check_count(found->label, "the count of guided vertices", count,
                       (size_t)found->model.original_count, total, error));
    TRY(tl_check_vertices(found->label, "the guide's start", from, 0, count, error));
    TRY(tl_check_vertices(found->label, "the guide's end", to, 0, count, error));
    double *guide = tl_shared_new(2 * total, 3 * sizeof *guide);
    if (!guide)
        return OUT_OF_MEMORY(error);
    fill_pose(&found->model, from, count, guide);
    fill_pose(&found->model, to, count, guide + 3 * total);
    REPLACE_SHARED(found->model.guide, guide);
    world->model_is_current = false;
    return TULLE_OK;
}

tulle_status tulle_guide(tulle_world *world, tulle_object cloth, const double *from,
                         const double *to, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_cloth(world, cloth, &found, error));
    return tl_guide_first_vertices(world, cloth, from, to, vertex_count_of(found), error);
}
