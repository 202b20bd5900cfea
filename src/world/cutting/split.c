/* Changing a cloth's topology by copying vertices. */
#include "base/check.h"
#include "world/cutting/cutting.h"
#include "world/shared.h"

#include <stdlib.h>

static bool descends(const struct model_object *model, uint32_t vertex, uint32_t ancestor)
{
    uint32_t first_copy = (uint32_t)model->original_count;
    while (vertex > ancestor && vertex >= first_copy)
        vertex = model->vertex_parents[vertex - first_copy].ends[0];
    return vertex == ancestor;
}

/* A corner may change only to a copy of its vertex, so that the triangle's rest shape, UVs and
 * painted values stay valid. */
static tulle_status check_corners(const struct object *cloth, const uint32_t *triangles,
                                  tulle_error *error)
{
    const uint32_t *old = cloth->model.mesh.triangles;
    for (size_t i = 0; i < 3 * triangle_count_of(cloth); i++)
        if (!descends(&cloth->model, triangles[i], old[i]))
            return REFUSE(error,
                          "%s: corner %zu of triangle %zu would change from vertex %u to %u, "
                          "which is no copy of it",
                          cloth->label, i % 3, i / 3, old[i], triangles[i]);
    return TULLE_OK;
}

static tulle_status apply(tulle_world *world, struct object *cloth, const struct object *before,
                          const struct vertex_parents *vertex_parents, size_t added,
                          const uint32_t *triangles, tulle_error *error)
{
    struct model_object *model = &cloth->model;
    TRY(tl_body_add_vertices(cloth, vertex_parents, added, error));
    TRY(check_corners(cloth, triangles, error));
    REPLACE_SHARED(model->mesh.triangles,
                   tl_shared_copy(triangles, triangle_count_of(cloth), 3 * sizeof *triangles));
    if (!model->mesh.triangles)
        return OUT_OF_MEMORY(error);
    TRY(tl_follow_topology(world, before, cloth, vertex_count_of(before), error));
    tl_object_revise(world, cloth);
    return TULLE_OK;
}

tulle_status tulle_split_vertices(tulle_world *world, tulle_object cloth, const uint32_t *parents,
                                  size_t added, const uint32_t *triangles, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_cloth(world, cloth, &found, error));
    TRY(tl_check_present(found, error));
    REQUIRE(triangles, error);
    if (added > 0)
        REQUIRE(parents, error);
    size_t count = vertex_count_of(found);
    TRY(tl_check_count(found->label, "added", added, 0, MOST_ELEMENTS - count, error));
    TRY(tl_check_indices(found->label, "parents", parents, added, count, error));
    TRY(tl_check_triangles(found->label, triangles, triangle_count_of(found), count + added,
                           error));
    struct vertex_parents *vertex_parents = calloc(added + 1, sizeof *vertex_parents);
    if (!vertex_parents)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < added; i++)
        vertex_parents[i] = (struct vertex_parents){{parents[i], parents[i]}, 0};
    struct object before = tl_edit_begin(found);
    tulle_status status = apply(world, found, &before, vertex_parents, added, triangles, error);
    free(vertex_parents);
    return tl_edit_end(world, found, &before, status);
}
