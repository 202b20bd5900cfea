/* Cutting and tearing. The solver computes the new vertices and elements, and this file applies
 * them to the body. */
#include "base/check.h"
#include "world/attributes/attributes.h"
#include "world/cutting/cutting.h"
#include "world/cutting/moving_disc.h"
#include "world/shared.h"
#include "world/topology/body.h"

#include <string.h>
#include <tulle/diagnostics.h>

/* For one body. Each tear repacks it, so a longer crack continues in the next frame. */
enum { MOST_TEARS_A_FRAME = 4 };

static tulle_status replace_triangles(struct object *cloth, const struct cut *cut,
                                      tulle_error *error)
{
    struct raw_mesh *mesh = &cloth->model.mesh, old = *mesh;
    size_t count = (size_t)cut->element_count;
    double *uvs = old.uvs ? tl_shared_new(count, 6 * sizeof *uvs) : NULL;
    mesh->uvs = uvs;
    mesh->triangles = tl_shared_copy(cut->elements, count, 3 * sizeof *cut->elements);
    mesh->triangle_count = cut->element_count;
    REPLACE_SHARED(mesh->welded_to, NULL);
    REPLACE_SHARED(mesh->is_dropped, NULL);
    bool done = mesh->triangles && (uvs || !old.uvs);
    for (size_t i = 0; done && uvs && i < count; i++)
        tl_inherit_uvs(&old, cut->parents[i], mesh, i, uvs);
    done = done && tl_inherit_rest(cloth, &old, cut->parents, error) == TULLE_OK;
    tl_shared_drop(old.triangles);
    tl_shared_drop(old.uvs);
    return done ? tl_body_inherit_lists(cloth, cut->parents, count, error) : OUT_OF_MEMORY(error);
}

/* Whether the cut made the tetrahedron or exposed one of its sides. The children of one parent are
 * consecutive. */
static bool is_at_cut(const struct object *solid, const struct object *before,
                      const struct cut *cut, size_t tet)
{
    uint32_t parent = cut->parents[tet];
    return (tet > 0 && cut->parents[tet - 1] == parent) ||
           (tet + 1 < tet_count_of(solid) && cut->parents[tet + 1] == parent) ||
           solid->boundary_sides[tet] != before->boundary_sides[parent];
}

/* Removes the tetrahedra at the cut that have fewer face neighbours than "min_neighbors". It makes
 * one pass only, since repeating it could erode a whole body from its corners. */
static tulle_status drop_loose_tets(const tulle_world *world, struct object *solid,
                                    const struct object *before, const struct cut *cut,
                                    tulle_error *error)
{
    double least = tl_number_now(world, solid, ATTRIBUTE_MIN_NEIGHBORS);
    if (least == 0)
        return TULLE_OK;
    size_t count = tet_count_of(solid), kept = 0;
    struct cut rest = {0};
    rest.elements = TAKE(&rest.pool, uint32_t, 4 * count);
    rest.parents = TAKE(&rest.pool, uint32_t, count);
    tulle_status status = rest.elements && rest.parents ? TULLE_OK : OUT_OF_MEMORY(error);
    for (size_t tet = 0; status == TULLE_OK && tet < count; tet++) {
        if ((double)(4 - side_count(solid->boundary_sides[tet])) < least &&
            is_at_cut(solid, before, cut, tet))
            continue;
        memcpy(rest.elements + 4 * kept, solid->model.tets + 4 * tet, 4 * sizeof *rest.elements);
        rest.parents[kept++] = (uint32_t)tet;
    }
    rest.element_count = (int)kept;
    if (status == TULLE_OK && kept < count)
        status = tl_replace_tetrahedra(solid, &rest, error);
    tl_pool_free(&rest.pool);
    return status;
}

static tulle_status apply(tulle_world *world, struct object *body, const struct object *before,
                          const struct cut *cut, tulle_error *error)
{
    size_t old_count = vertex_count_of(body), added = (size_t)cut->added;
    if (old_count + added > MOST_ELEMENTS || cut->element_count > MOST_ELEMENTS)
        return FAIL(error, TULLE_NO_MEMORY, "%s: the cut would leave more than %d elements",
                    body->label, MOST_ELEMENTS);
    TRY(tl_body_add_vertices(body, cut->vertex_parents, added, error));
    if (body->model.is_softbody) {
        TRY(tl_replace_tetrahedra(body, cut, error));
        TRY(drop_loose_tets(world, body, before, cut, error));
    } else {
        TRY(replace_triangles(body, cut, error));
    }
    TRY(tl_follow_topology(world, before, body, old_count, error));
    body->was_cut = true;
    tl_object_revise(world, body);
    return TULLE_OK;
}

tulle_status tl_body_apply_cut(tulle_world *world, struct object *body, const struct cut *cut,
                               tulle_error *error)
{
    struct object before = tl_edit_begin(body);
    return tl_edit_end(world, body, &before, apply(world, body, &before, cut, error));
}

static bool has_elements(const struct object *body)
{
    return triangle_count_of(body) > 0;
}

static tulle_status cut_body(tulle_world *world, struct object *body, enum cut_mode mode,
                             const struct disc *disc, tulle_error *error)
{
    if (!has_elements(body) || world->fast_forwarding)
        return TULLE_OK;
    struct placement at;
    TRY(tl_world_find(world, body, &at, error));
    struct cut cut = {0};
    tulle_status status = tl_solver_cut(at.solver, at.model, at.object, mode, disc, &cut, error);
    if (status == TULLE_OK && cut.changed)
        status = tl_body_apply_cut(world, body, &cut, error);
    tl_pool_free(&cut.pool);
    return status;
}

tulle_status tl_cut_onward(tulle_world *world, tulle_object body, tulle_cut_mode mode,
                           const tulle_disc *disc, v3 travel, tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_body(world, body, &found, error));
    TRY(tl_check_present(found, error));
    REQUIRE(disc, error);
    if (found->model.is_rope)
        return REFUSE(error, "%s: a rope cannot be cut", found->label);
    if (mode != TULLE_CUT_SPLIT && mode != TULLE_CUT_REMOVE)
        return REFUSE(error, "%s: mode is %d, which is no TULLE_CUT_ value", found->label,
                      (int)mode);
    struct disc blade = {
        .centre = v3_at(disc->center, 0), .radius = disc->radius, .travel = travel};
    TRY(tl_check_point(found->label, "the disc's center", disc->center, error));
    TRY(tl_take_normal(found->label, disc->normal, &blade.normal, error));
    TRY(tl_check_number(found->label, "the disc's radius", disc->radius, LEAST_METRES, MOST_METRES,
                        error));
    return cut_body(world, found, mode == TULLE_CUT_SPLIT ? CUT_SPLIT : CUT_REMOVE, &blade, error);
}

tulle_status tulle_cut(tulle_world *world, tulle_object body, tulle_cut_mode mode,
                       const tulle_disc *disc, tulle_error *error)
{
    return tl_cut_onward(world, body, mode, disc, (v3){0, 0, 0}, error);
}

tulle_status tulle_get_revision(const tulle_world *world, tulle_object body, uint64_t *revision,
                                tulle_error *error)
{
    struct object *found = NULL;
    TRY(tl_find_body(world, body, &found, error));
    REQUIRE(revision, error);
    *revision = found->revision;
    return TULLE_OK;
}

static bool can_tear(const struct object *object)
{
    const struct attribute_setting *limit =
        &object
             ->settings[object->model.is_softbody ? ATTRIBUTE_TEAR_STRESS : ATTRIBUTE_TEAR_TENSION];
    for (size_t i = 0; i < limit->count; i++)
        if (limit->now[i] > 0)
            return !object->is_away && has_elements(object);
    return false;
}

tulle_status tl_world_tear(tulle_world *world, double seconds, tulle_error *error)
{
    for (size_t i = 0; i < world->contents.object_count; i++) {
        struct object *body = &world->contents.objects[i];
        if (!can_tear(body))
            continue;
        struct placement at;
        TRY(tl_world_find(world, body, &at, error));
        if (!at.was_stepped)
            continue;
        const tulle_step_stats *step = tl_solver_stats(at.solver);
        /* The effective substep of projection, for its residual strain. */
        double dt = step->is_implicit ? 0 : seconds / fmax(1, step->substeps * sqrt(step->passes));
        struct disc discs[MOST_TEARS_A_FRAME];
        int count = 0;
        TRY(tl_solver_find_tears(at.solver, at.model, at.object, dt, discs, MOST_TEARS_A_FRAME,
                                 &count, error));
        for (int tear = 0; tear < count; tear++)
            TRY(cut_body(world, body, CUT_TEAR, &discs[tear], error));
    }
    return TULLE_OK;
}
