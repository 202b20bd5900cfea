/* Finds the material that is at, or nearest to, a point in space. */
#include "base/check.h"
#include "mesh/spatial/nearest.h"
#include "mesh/tets/boundary.h"
#include "world/world.h"

static bool weigh_in_tet(const double *positions, const uint32_t *tet, v3 point, double *weights)
{
    double six_volumes = 6 * tet_volume(positions, tet);
    bool is_inside = six_volumes > 0;
    for (int k = 0; is_inside && k < 4; k++) {
        uint32_t side[3];
        tet_side(tet, k, side);
        weights[k] =
            v3_dot(face_normal(positions, side), v3_sub(v3_at(positions, side[0]), point)) /
            six_volumes;
        is_inside = weights[k] > -1e-9;
    }
    return is_inside;
}

static struct material_point nearest_material(const struct model_object *body,
                                              const double *positions, v3 point)
{
    double weights[4];
    for (size_t t = 0; t < (size_t)body->tet_count; t++)
        if (weigh_in_tet(positions, body->tets + 4 * t, point, weights))
            return tl_point_in_element(body, t, weights);
    struct raw_mesh mesh = body->mesh;
    mesh.positions = positions;
    struct mesh_point nearest = tl_nearest_in_triangle(&mesh, 0, point);
    for (int t = 1; t < mesh.triangle_count; t++) {
        struct mesh_point found = tl_nearest_in_triangle(&mesh, t, point);
        nearest = found.distance < nearest.distance ? found : nearest;
    }
    const uint32_t *corners = mesh.triangles + 3 * (size_t)nearest.triangle;
    return (struct material_point){
        .corners = {corners[0], corners[1], corners[2]},
        .weights = {nearest.weights[0], nearest.weights[1], nearest.weights[2]}};
}

tulle_status tl_locate(tulle_world *world, const struct object *body, v3 point, struct pool *pool,
                       struct located *found, tulle_error *error)
{
    TRY(tl_check_present(body, error));
    if (triangle_count_of(body) == 0)
        return REFUSE(error, "%s: nothing is left of it to hold", body->label);
    double *positions = TAKE(pool, double, 3 * vertex_count_of(body));
    if (!positions)
        return OUT_OF_MEMORY(error);
    TRY(tl_world_read(world, body, QUANTITY_POSITION, 0, vertex_count_of(body), positions, error));
    found->positions = positions;
    found->material = nearest_material(&body->model, positions, point);
    found->place = tl_point_position(&found->material, positions);
    return TULLE_OK;
}
