/* Counts the crossings of the last frame, and sets apart those where a body passes through itself.
 *
 * Cloth that keeps its side there must cross the skin, out of sight. A crossing is of that kind if
 * the skin nearest to it is buried in the same body, or closely faces another part of it. */
#include "scene/verdict/checks.h"

#include <tulle/drawing.h>

/* Of the diagonal of the body's box: how near a facing part must be. 4 cm on an adult. */
#define OVERLAP_REACH 0.02
/* The largest cosine between the normals of two parts that face each other. */
#define FACING_COSINE (-0.2)

static v3 normal_of(const struct raw_mesh *mesh, int triangle)
{
    return v3_unit(triangle_area_normal(mesh, triangle));
}

static v3 place_of(const struct raw_mesh *mesh, const struct mesh_point *point)
{
    v3 place = {0, 0, 0};
    for (int k = 0; k < 3; k++)
        place =
            v3_add(place, v3_scale(triangle_corner(mesh, point->triangle, k), point->weights[k]));
    return place;
}

struct overlap_search {
    const struct bvh *tree;
    double reach;
    double outward; /* 1, or -1 for a body that is inside out */
    int *triangles; /* room for all */
};

static double orientation_of(const struct posed_collider *body)
{
    v3 centre = v3_scale(v3_add(body->box.low, body->box.high), 0.5), arms[3];
    double volume = 0;
    for (int t = 0; t < body->mesh.triangle_count; t++) {
        for (int k = 0; k < 3; k++)
            arms[k] = v3_sub(triangle_corner(&body->mesh, t, k), centre);
        volume += v3_dot(arms[0], v3_cross(arms[1], arms[2]));
    }
    return volume < 0 ? -1 : 1;
}

static bool is_in_overlap(const struct overlap_search *search, v3 point)
{
    const struct raw_mesh *mesh = search->tree->mesh;
    struct mesh_point skin =
        tl_nearest_within(search->tree, point, &(struct nearest_limits){.distance = search->reach});
    if (skin.triangle < 0)
        return false;
    v3 normal = v3_scale(normal_of(mesh, skin.triangle), search->outward);
    v3 outside = v3_add(place_of(mesh, &skin), v3_scale(normal, 1e-4 * search->reach));
    struct mesh_point hit =
        tl_first_hit(search->tree, outside, normal, &(struct nearest_limits){.distance = INFINITY});
    if (hit.triangle >= 0 && search->outward * v3_dot(normal_of(mesh, hit.triangle), normal) > 0)
        return true;
    int count = tl_triangles_near(search->tree, outside, search->reach, search->triangles);
    for (int i = 0; i < count; i++) {
        struct mesh_point other = tl_nearest_in_triangle(mesh, search->triangles[i], outside);
        if (search->outward * v3_dot(normal_of(mesh, other.triangle), normal) < FACING_COSINE &&
            v3_dot(v3_sub(place_of(mesh, &other), outside), normal) > 0)
            return true;
    }
    return false;
}

/* Removes the points that lie in the body's overlaps from the list. */
static bool drop_overlapped(struct pool *pool, struct posed_collider *body, double *points,
                            size_t *count)
{
    struct overlap_search search = {
        &body->tree, OVERLAP_REACH * v3_distance(body->box.low, body->box.high),
        orientation_of(body), TAKE(pool, int, body->mesh.triangle_count)};
    if (!search.triangles || (!body->tree.nodes && !tl_bvh_build(pool, &body->mesh, &body->tree)))
        return false;
    for (size_t i = *count; i-- > 0;)
        if (is_in_overlap(&search, v3_at(points, i)))
            v3_put(points, i, v3_at(points, --*count));
    return true;
}

static bool deforms(const struct evaluation *evaluation, size_t collider)
{
    const struct object_spec *object =
        &evaluation->scene->spec.objects[evaluation->colliders[collider].object];
    return (object->animation.points || object->character) &&
           evaluation->now.colliders[collider].mesh.triangle_count > 0;
}

/* The solver's count follows the collision filters, but is against the colliders as they have
 * yielded. The exact count is against their skins, and ignores the filters. */
tulle_status tl_check_crossings(struct evaluation *evaluation, tulle_error *error)
{
    const tulle_scene *scene = evaluation->scene;
    bool is_start = tulle_scene_frame(scene) == 0, any_deforms = false;
    for (size_t i = 0; i < evaluation->collider_count; i++)
        any_deforms |= deforms(evaluation, i);
    size_t exact = 0;
    if (is_start || any_deforms)
        TRY(tulle_world_find_crossings(scene->world, NULL, 0, &exact, error));
    size_t crossings = is_start ? exact : scene->totals.last_intersections, open = exact;
    if (any_deforms && exact > 0) {
        double *points = TAKE(&evaluation->pool, double, 3 * exact);
        if (!points)
            return OUT_OF_MEMORY(error);
        TRY(tulle_world_find_crossings(scene->world, points, exact, &open, error));
        for (size_t i = 0; i < evaluation->collider_count; i++)
            if (deforms(evaluation, i) &&
                !drop_overlapped(&evaluation->pool, &evaluation->now.colliders[i], points, &open))
                return OUT_OF_MEMORY(error);
    }
    evaluation->verdict.crossings = (uint32_t)(open < exact && open < crossings ? open : crossings);
    evaluation->verdict.overlap_crossings = exact - open;
    return TULLE_OK;
}
